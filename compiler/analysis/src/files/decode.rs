//! Turns a file's bytes into text, or says that they are not.

use std::borrow::Cow;

use encoding_rs::UTF_8;

use crate::diagnostic::{Code, ProblemReport, SourcePlace};

/// The text with `\n` line ends, and whether it can be trusted.
pub(super) fn text<'a>(
    bytes: &'a [u8],
    file: usize,
    report: &mut ProblemReport,
) -> (Cow<'a, str>, bool) {
    let (text, encoding, is_damaged) = UTF_8.decode(bytes);
    let text = with_line_feeds(text);
    let mark = if is_damaged { char::REPLACEMENT_CHARACTER } else { '\0' };
    let Some(at) = text.find(mark) else { return (text, true) };
    let message = format!("the file is not {} text", encoding.name());
    report
        .add(Code::Encoding, SourcePlace::new(file, at..at + mark.len_utf8()), message)
        .note("this is not a character")
        .help("save the file again with the encoding UTF-8");
    (text, false)
}

/// `text` with each CRLF, and each CR on its own, as `\n`.
pub(super) fn with_line_feeds(text: Cow<'_, str>) -> Cow<'_, str> {
    if !text.contains('\r') {
        return text;
    }
    let mut bytes = text.into_owned().into_bytes();
    let mut last = 0;
    bytes.retain(|&byte| (std::mem::replace(&mut last, byte), byte) != (b'\r', b'\n'));
    bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
    String::from_utf8(bytes).unwrap_or_default().into()
}
