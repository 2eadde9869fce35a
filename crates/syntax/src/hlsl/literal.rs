//! The values of numbers, characters and strings.

use std::num::IntErrorKind;

use crate::hex_float::{hex_digits, hex_float};

/// A numeric literal. Its type is left to the caller, as that depends on the language version.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Int {
        value: u64,
        is_unsigned: bool,
        /// The suffix has `l`, but not `ll`.
        is_long: bool,
        is_long_long: bool,
        is_decimal: bool,
    },
    Float {
        value: f64,
        /// `f`, `h` or `l`, which also stands for `lf`.
        suffix: Option<char>,
    },
}

/// Reads a token of kind `Number`.
pub fn parse_number(text: &str) -> Result<Number, String> {
    let (radix, body) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        [b'0', ..] => (8, text),
        _ => (10, text),
    };
    let end = body.find(|it: char| !it.is_digit(radix.max(10))).unwrap_or(body.len());
    let (digits, suffix) = body.split_at(end);
    let invalid = || format!("`{text}` is not a valid number");
    let length = suffix.strip_prefix(['u', 'U']).or(suffix.strip_suffix(['u', 'U']));
    let is_unsigned = length.is_some();
    let (is_long, is_long_long) = match length.unwrap_or(suffix) {
        "" => (false, false),
        "l" | "L" => (true, false),
        "ll" | "LL" => (false, true),
        _ => return parse_float(text).ok_or_else(invalid),
    };
    let value = u64::from_str_radix(digits, radix).map_err(|error| match error.kind() {
        IntErrorKind::PosOverflow => format!("`{text}` does not fit in 64 bits"),
        _ => invalid(),
    })?;
    let is_decimal = radix == 10 || (radix == 8 && digits == "0");
    Ok(Number::Int { value, is_unsigned, is_long, is_long_long, is_decimal })
}

fn parse_float(text: &str) -> Option<Number> {
    let (value, suffix) = match text.strip_prefix("1.#INF") {
        Some(suffix) => (f64::INFINITY, suffix),
        None => {
            let digits = text.trim_end_matches(char::is_alphabetic);
            let value = match hex_digits(digits) {
                Some(hex) => is_hex_float(hex).then(|| hex_float(hex))?,
                None => digits.parse().ok()?,
            };
            (value, &text[digits.len()..])
        }
    };
    let suffix = match suffix {
        "" => None,
        "f" | "F" => Some('f'),
        "h" | "H" => Some('h'),
        "l" | "L" | "lf" | "LF" => Some('l'),
        _ => return None,
    };
    Some(Number::Float { value, suffix })
}

/// Unlike WGSL's, it must have an exponent.
fn is_hex_float(text: &str) -> bool {
    text.split_once(['p', 'P']).is_some_and(|(digits, exponent)| {
        exponent.parse::<i32>().is_ok()
            && digits.replacen('.', "", 1).bytes().all(|it| it.is_ascii_hexdigit())
    })
}

/// Reads a token of kind `Char`. As in clang, up to four bytes make a big-endian number.
pub fn parse_char(text: &str) -> Result<u32, String> {
    let bytes = unescape(text);
    if !(1..=4).contains(&bytes.len()) {
        return Err("a character literal must hold one to four bytes".into());
    }
    Ok(bytes.into_iter().fold(0, |value, byte| value << 8 | u32::from(byte)))
}

/// Reads a token of kind `String`. Escaped bytes that are not UTF-8 become U+FFFD.
pub fn parse_string(text: &str) -> String {
    String::from_utf8_lossy(&unescape(text)).into_owned()
}

fn unescape(quoted: &str) -> Vec<u8> {
    let [_, inside @ .., _] = quoted.as_bytes() else { return Vec::new() };
    let mut rest = inside.iter().copied().peekable();
    let mut bytes = Vec::with_capacity(inside.len());
    while let Some(byte) = rest.next() {
        let Some(escape) = rest.next_if(|_| byte == b'\\') else {
            bytes.push(byte);
            continue;
        };
        let mut number = |first: u8, radix: u32, most: usize| {
            let digits = (0..most).map_while(|_| {
                char::from(rest.next_if(|&it| char::from(it).is_digit(radix))?).to_digit(radix)
            });
            digits.fold(u32::from(first), |value, digit| value.wrapping_mul(radix) + digit)
        };
        let byte = match escape {
            b'a' => 0x07,
            b'b' => 0x08,
            b'f' => 0x0c,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            b'v' => 0x0b,
            b'0'..=b'7' => number(escape - b'0', 8, 2) as u8,
            b'x' => number(0, 16, usize::MAX) as u8,
            b'u' | b'U' => {
                let code = number(0, 16, if escape == b'u' { 4 } else { 8 });
                let character = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
                bytes.extend(character.encode_utf8(&mut [0; 4]).bytes());
                continue;
            }
            other => other,
        };
        bytes.push(byte);
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers() {
        for (text, value, [is_unsigned, is_long, is_long_long, is_decimal]) in [
            ("0", 0, [false, false, false, true]),
            ("017u", 15, [true, false, false, false]),
            ("0x1fL", 31, [false, true, false, false]),
            ("0b101llu", 5, [true, false, true, false]),
            ("18446744073709551615ULL", u64::MAX, [true, false, true, true]),
        ] {
            let expected = Number::Int { value, is_unsigned, is_long, is_long_long, is_decimal };
            assert_eq!(parse_number(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn floats() {
        for (text, value, suffix) in [
            ("1.F", 1.0, Some('f')),
            (".5", 0.5, None),
            ("1e3", 1000.0, None),
            ("25.e-2lf", 0.25, Some('l')),
            ("09h", 9.0, Some('h')),
            ("1.#INF", f64::INFINITY, None),
            ("0x1.8p-1f", 0.75, Some('f')),
        ] {
            assert_eq!(parse_number(text), Ok(Number::Float { value, suffix }), "{text}");
        }
    }

    #[test]
    fn bad_numbers() {
        for text in ["08", "0x", "0b2", "1e", "1e+", "1.0u", "1uu", "1.2.3", "0x1.0", "1_0"] {
            assert_eq!(parse_number(text), Err(format!("`{text}` is not a valid number")));
        }
        let message = "`0x10000000000000000` does not fit in 64 bits";
        assert_eq!(parse_number("0x10000000000000000"), Err(message.into()));
    }

    #[test]
    fn escapes() {
        assert_eq!(parse_string(r#""a\n\"\\\x41\1012\u00e9é""#), "a\n\"\\AA2éé");
        assert_eq!(parse_char(r"'\xff'"), Ok(255));
        assert_eq!(parse_char("'ab'"), Ok(0x6162));
        assert_eq!(parse_char("''").ok(), None);
    }
}
