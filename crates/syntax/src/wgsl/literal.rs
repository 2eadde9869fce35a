//! The values of numeric literals.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suffix {
    None,
    I,
    U,
    F,
    H,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Literal {
    Bool(bool),
    Int(i64, Suffix),
    /// The bits of an `f64`, which may be infinite.
    Float(u64, Suffix),
    /// A hexadecimal float, which a suffix requires to be exact.
    HexFloat(u64, Suffix),
    /// An integer beyond 63 bits.
    TooLarge,
}

impl Literal {
    pub(super) fn int(text: &str) -> Self {
        let (digits, suffix) = match text.as_bytes().last() {
            Some(b'i') => (&text[..text.len() - 1], Suffix::I),
            Some(b'u') => (&text[..text.len() - 1], Suffix::U),
            _ => (text, Suffix::None),
        };
        let value = match hex_digits(digits) {
            Some(digits) => i64::from_str_radix(digits, 16),
            None => digits.parse(),
        };
        value.map_or(Self::TooLarge, |value| Self::Int(value, suffix))
    }

    pub(super) fn float(text: &str) -> Self {
        // Without an exponent, a final `f` of a hexadecimal float is a digit.
        let may_have_suffix = hex_digits(text).is_none_or(|digits| digits.contains(['p', 'P']));
        let (number, suffix) = match text.as_bytes().last() {
            Some(b'f') if may_have_suffix => (&text[..text.len() - 1], Suffix::F),
            Some(b'h') => (&text[..text.len() - 1], Suffix::H),
            _ => (text, Suffix::None),
        };
        match hex_digits(number) {
            Some(digits) => Self::HexFloat(hex_float(digits).to_bits(), suffix),
            None => Self::Float(number.parse().unwrap_or(f64::INFINITY).to_bits(), suffix),
        }
    }
}

fn hex_digits(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

fn hex_float(text: &str) -> f64 {
    let (digits, exponent) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let saturated = if exponent.starts_with('-') { i32::MIN } else { i32::MAX };
    let mut exponent = i64::from(exponent.parse().unwrap_or(saturated));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    exponent -= 4 * fraction.len() as i64;

    let mut significand = 0u64;
    for digit in whole.chars().chain(fraction.chars()).filter_map(|c| c.to_digit(16)) {
        if significand >> 60 == 0 {
            significand = significand << 4 | u64::from(digit);
        } else {
            significand |= u64::from(digit != 0);
            exponent += 4;
        }
    }
    // Two exact factors, as the whole power of two may be out of range.
    let exponent = exponent.clamp(-2000, 2000);
    let power = |exponent: i64| f64::from_bits(((exponent + 1023) as u64) << 52);
    significand as f64 * power(exponent / 2) * power(exponent - exponent / 2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hexadecimal_floats() {
        let value = |number: f64, suffix| Literal::HexFloat(number.to_bits(), suffix);
        assert_eq!(Literal::float("0x1.8p1h"), value(3.0, Suffix::H));
        assert_eq!(Literal::float("0x.f"), value(0.9375, Suffix::None));
        assert_eq!(Literal::float("0x1p-1074"), value(5e-324, Suffix::None));
        assert_eq!(Literal::float("0x1.fffffffffffffp1023"), value(f64::MAX, Suffix::None));
        assert_eq!(Literal::float("0x1p99999999999f"), value(f64::INFINITY, Suffix::F));
    }

    #[test]
    fn integers() {
        assert_eq!(Literal::int("0xffu"), Literal::Int(255, Suffix::U));
        assert_eq!(Literal::int("9223372036854775808"), Literal::TooLarge);
    }
}
