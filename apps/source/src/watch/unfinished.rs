//! Spots files that look like a save cut short, which can compile as well as a finished one.

use std::collections::HashMap;

use setpiece_compiler::Sources;

/// Why a file may not have been saved in full.
#[derive(Debug, PartialEq)]
pub enum UnfinishedSign<'a> {
    Emptied(&'a str),
    Gone(&'a str),
    CutShort(&'a str),
}

impl std::fmt::Display for UnfinishedSign<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Emptied(file) => write!(f, "`{file}` is now empty"),
            Self::Gone(file) => write!(f, "`{file}` is gone"),
            Self::CutShort(file) => write!(f, "`{file}` has lost its end"),
        }
    }
}

/// The most serious sign that `now` is an unfinished save, given the files as they were when they were last `good`.
pub fn sign<'a>(good: &'a Sources, now: &Sources) -> Option<UnfinishedSign<'a>> {
    let now: HashMap<_, _> = now.files().collect();
    let signs = good.files().filter_map(|(path, before)| match now.get(path) {
        None => Some(UnfinishedSign::Gone(path)),
        Some(after) if is_blank(after) && !is_blank(before) => Some(UnfinishedSign::Emptied(path)),
        Some(after) => is_cut_short(before, after).then_some(UnfinishedSign::CutShort(path)),
    });
    signs.min_by_key(|sign| !matches!(sign, UnfinishedSign::Emptied(_)))
}

/// Whether there is nothing but space, or the zeros that a crash can leave.
fn is_blank(bytes: &[u8]) -> bool {
    encoding_rs::UTF_8.decode(bytes).0.chars().all(|c| c.is_whitespace() || c == '\0')
}

/// Whether the old last line is missing, and not just edited. The rest may have changed too, since
/// the part that was written can hold the edit.
fn is_cut_short(before: &[u8], after: &[u8]) -> bool {
    let lines = |text: &[u8]| text.trim_ascii_end().split(|&byte| byte == b'\n').count();
    let last = before.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    let stops_in_a_line = before.ends_with(b"\n") && !after.ends_with(b"\n");
    !after.trim_ascii_end().ends_with(last) && (lines(after) < lines(before) || stops_in_a_line)
}

#[cfg(test)]
mod tests {
    use super::*;

    const RULES: &str = "[ball]\ndrag = 0.004\n\n[body]\nrun_speed = 19.5\n";

    fn after(text: Option<&str>) -> Option<String> {
        let sources = |text: Option<&str>| text.map(|it| ("rules.toml", it)).into_iter().collect();
        sign(&sources(Some(RULES)), &sources(text)).map(|sign| sign.to_string())
    }

    #[test]
    fn every_beginning_of_an_edited_file_looks_unfinished() {
        let edited = RULES.replace("0.004", "0.00512345");
        for end in 0..edited.trim_end().len() {
            assert!(after(Some(&edited[..end])).is_some(), "{:?}", &edited[..end]);
        }
        assert_eq!(after(Some("\u{feff}\r\n")).unwrap(), "`rules.toml` is now empty");
        assert_eq!(after(None).unwrap(), "`rules.toml` is gone");
    }

    #[test]
    fn ordinary_edits_are_not() {
        for edited in [
            RULES.replace("19.5", "9"),
            RULES.replace("drag = 0.004\n", ""),
            RULES.replace('\n', "\r\n"),
            RULES.trim_end().to_owned(),
            format!("{RULES}radius = 1\n"),
        ] {
            assert_eq!(after(Some(&edited)), None, "{edited:?}");
        }
    }
}
