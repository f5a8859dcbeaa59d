//! Applies a change to files' bytes, keeping their encoding, byte order mark and line ends.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::decode::with_line_feeds;
use super::sources::{FileContents, Sources};
use crate::source_change::{SourceChange, SourceEditError, TextEdit};

/// A file's text with its own line ends, and what is needed to encode it again.
struct EncodedText<'a> {
    byte_order_mark: &'a [u8],
    encoding: &'static Encoding,
    text: Cow<'a, str>,
}

impl Sources {
    /// Makes every edit of `change`, or none if any cannot be made.
    #[doc(hidden)]
    pub fn apply(&mut self, change: &SourceChange) -> Result<(), SourceEditError> {
        let mut edited = Vec::new();
        for (path, edits) in &change.files {
            let file = self.encoded_text(path)?;
            let text = with_edits(&file.text, edits).ok_or_else(|| {
                SourceEditError::new(path, "the edits overlap, or do not fit its text")
            })?;
            edited.push((path, file.encode(&text)));
        }
        edited.into_iter().for_each(|(path, bytes)| self.add(path, bytes));
        Ok(())
    }

    /// The text that a [`TextEdit`] counts its offsets in.
    #[doc(hidden)]
    pub fn decoded_text(&self, path: &str) -> Result<Cow<'_, str>, SourceEditError> {
        Ok(with_line_feeds(self.encoded_text(path)?.text))
    }

    fn encoded_text(&self, path: &str) -> Result<EncodedText<'_>, SourceEditError> {
        let bytes = match self.contents(path) {
            None => &[],
            Some(FileContents::Bytes(bytes)) => bytes.as_slice(),
            Some(FileContents::Unread(_) | FileContents::Unreadable(_)) => {
                return Err(SourceEditError::new(path, "it has not been read"));
            }
        };
        let (encoding, length) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        let (byte_order_mark, rest) = bytes.split_at(length);
        match encoding.decode_without_bom_handling_and_without_replacement(rest) {
            Some(text) => Ok(EncodedText { byte_order_mark, encoding, text }),
            None => Err(SourceEditError::new(path, format!("it is not {} text", encoding.name()))),
        }
    }
}

impl EncodedText<'_> {
    /// `text` as this file would hold it.
    fn encode(&self, text: &str) -> Vec<u8> {
        let mut bytes = self.byte_order_mark.to_vec();
        match self.encoding {
            it if it == UTF_16LE => bytes.extend(text.encode_utf16().flat_map(u16::to_le_bytes)),
            it if it == UTF_16BE => bytes.extend(text.encode_utf16().flat_map(u16::to_be_bytes)),
            _ => bytes.extend(text.bytes()),
        }
        bytes
    }
}

/// `text` after `edits`, unless they do not fit it. New lines end as its first line does.
fn with_edits(text: &str, edits: &[TextEdit]) -> Option<String> {
    let first_end = &text[text.find(['\r', '\n']).unwrap_or(text.len())..];
    let line_end = ["\r\n", "\r"].into_iter().find(|it| first_end.starts_with(it)).unwrap_or("\n");
    // In an edit's offsets a CRLF is one byte. These are the offsets that have one.
    let crlfs: Vec<_> = text.match_indices("\r\n").zip(0..).map(|((at, _), n)| at - n).collect();
    let in_file = |offset: usize| offset.checked_add(crlfs.partition_point(|&at| at < offset));

    let mut edits: Vec<_> = edits.iter().collect();
    // A key that came after a new header would be in the wrong table.
    let opens_table = |edit: &TextEdit| edit.text.starts_with("\n\n[");
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end, opens_table(edit)));
    let (mut edited, mut copied) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        let (start, end) = (in_file(edit.range.start)?, in_file(edit.range.end)?);
        text.get(start..end)?;
        edited += text.get(copied..start)?;
        edited += &edit.text.replace('\n', line_end);
        copied = end;
    }
    Some(edited + &text[copied..])
}
