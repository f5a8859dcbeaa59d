//! The values of Luau's numbers and strings, which the parser leaves as they were written.

/// `1_000`, `0x1F`, `0b101` or `2.5e-1`.
pub(crate) fn number(written: &str) -> Option<f64> {
    let digits = written.replace('_', "").to_ascii_lowercase();
    match digits.split_at_checked(2) {
        Some(("0x", digits)) => u64::from_str_radix(digits, 16).ok().map(|it| it as f64),
        Some(("0b", digits)) => u64::from_str_radix(digits, 2).ok().map(|it| it as f64),
        _ => digits.parse().ok(),
    }
}

/// The text between two quotes, with its escapes undone, unless that is not UTF-8.
pub(crate) fn unescaped(mut rest: &str) -> Option<String> {
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some((plain, escaped)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let letter = escaped.chars().next()?;
        rest = &escaped[letter.len_utf8()..];
        match letter {
            'z' => rest = rest.trim_ascii_start(),
            'x' => {
                let digits;
                (digits, rest) = rest.split_at_checked(2)?;
                bytes.push(u8::from_str_radix(digits, 16).ok()?);
            }
            'u' => {
                let digits;
                (digits, rest) = rest.strip_prefix('{')?.split_once('}')?;
                bytes.extend(
                    char::from_u32(u32::from_str_radix(digits, 16).ok()?)?.to_string().bytes(),
                );
            }
            '0'..='9' => {
                let digits;
                (digits, rest) = escaped
                    .split_at(escaped.bytes().take(3).take_while(u8::is_ascii_digit).count());
                bytes.push(digits.parse().ok()?);
            }
            _ => {
                let control = "abtnvfr".find(letter).map(|at| char::from(7 + at as u8));
                bytes.extend(control.unwrap_or(letter).to_string().bytes());
            }
        }
    }
    bytes.extend(rest.bytes());
    String::from_utf8(bytes).ok()
}
