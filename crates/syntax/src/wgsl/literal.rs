//! The values of numeric literals.

use crate::hex_float::{hex_digits, hex_float};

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
