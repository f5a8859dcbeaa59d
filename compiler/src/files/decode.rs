//! Turns a file's bytes into text, or names the encoding that stands in the way.

use std::borrow::Cow;

use crate::diagnostic::{Code, Place, Report};

const SAVE_AS_UTF8: &str = "save the file again with the encoding UTF-8";

/// The text with no byte order mark and `\n` line ends, and whether it can be trusted.
pub(super) fn text<'a>(bytes: &'a [u8], file: usize, report: &mut Report) -> (Cow<'a, str>, bool) {
    let decoded = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Err("UTF-32"),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0, 1..=255, ..] | [1..=255, 0, ..] => Err("UTF-16 with no byte order mark"),
        _ => match str::from_utf8(bytes) {
            Ok(text) => Ok(Cow::Borrowed(text)),
            Err(error) => return (not_utf8(bytes, error.valid_up_to(), file, report), false),
        },
    };
    match decoded {
        Ok(text) => (tidy(text), true),
        Err(encoding) => {
            let message = format!("the file is saved as {encoding}");
            report.add(Code::Encoding, Place::whole(file), message).help(SAVE_AS_UTF8);
            (Cow::Borrowed(""), false)
        }
    }
}

/// Reports the byte after the `valid` ones, and returns text that is good enough to show it in.
fn not_utf8<'a>(bytes: &'a [u8], valid: usize, file: usize, report: &mut Report) -> Cow<'a, str> {
    let at = tidy(String::from_utf8_lossy(&bytes[..valid])).len();
    let message = "the file is not UTF-8; it looks like Windows-1252 (ANSI) or a similar encoding";
    report
        .add(Code::Encoding, Place::new(file, at..at + 1), message)
        .note(format!("this is the byte 0x{:02X}", bytes[valid]))
        .help(SAVE_AS_UTF8);
    tidy(String::from_utf8_lossy(bytes))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, &'static str> {
    let (pairs, odd) = bytes.as_chunks();
    let text: Result<String, _> = char::decode_utf16(pairs.iter().copied().map(unit)).collect();
    text.ok().filter(|_| odd.is_empty()).map(Cow::Owned).ok_or("UTF-16, but damaged")
}

fn tidy(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.starts_with('\u{feff}') && !text.contains('\r') {
        return text;
    }
    Cow::Owned(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}
