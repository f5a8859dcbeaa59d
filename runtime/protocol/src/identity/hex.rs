//! Keys and hashes as people copy them: 64 hexadecimal digits.

/// Reads digits in either case, with or without the colons that OpenSSL puts between them.
pub fn read(text: &str) -> Option<[u8; 32]> {
    let mut digits = text.chars().filter(|&c| c != ':').map(|c| c.to_digit(16));
    let mut bytes = [0; 32];
    for byte in &mut bytes {
        *byte = (digits.next()?? << 4 | digits.next()??) as u8;
    }
    digits.next().is_none().then_some(bytes)
}

/// Writes them in lower case.
pub fn write(bytes: &[u8; 32]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}
