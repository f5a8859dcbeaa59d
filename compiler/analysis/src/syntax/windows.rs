//! Tries a long text a window at a time.
//!
//! The parser spends 50 bytes on each token before it reports anything, so megabytes that are not
//! TOML must be turned away before it sees them whole.

use std::ops::Range;

use toml::de::DeTable;
use toml_parser::lexer::TokenKind;

use super::tree;

/// The most text that is given to the parser unseen.
pub(super) const WINDOW: usize = 32 * 1024;

/// Something that is not TOML.
pub(super) struct SyntaxError {
    pub span: Option<Range<usize>>,
    pub message: String,
}

impl SyntaxError {
    pub fn is_repeat(&self) -> bool {
        self.message == "duplicate key"
    }
}

/// What is wrong in each window, in order. Only the first flaw is sure to be one in the whole text,
/// and a key is seen to be repeated only within a window.
pub(super) fn syntax_errors(text: &str) -> impl Iterator<Item = SyntaxError> {
    windows(text).flat_map(|TextWindow { span, before, after }| {
        let window = format!("{before}{}{after}", &text[span.clone()]);
        let (root, errors) = DeTable::parse_recoverable(&window);
        let place = |at: usize| (span.start + at.saturating_sub(before.len())).min(span.end);
        let found = errors.iter().map(|error| (error.span(), error.message()));
        let number = tree::malformed(root.get_ref()).map(|at| (Some(at), "this is not a number"));
        let error = |(at, message): (Option<Range<usize>>, &str)| SyntaxError {
            span: at.map(|at| place(at.start)..place(at.end)),
            message: message.to_owned(),
        };
        found.chain(number).map(error).collect::<Vec<_>>()
    })
}

/// A piece of text, with what opens and closes the brackets that it is inside.
struct TextWindow {
    span: Range<usize>,
    before: String,
    after: String,
}

/// Cuts between statements, or between the items of a long one.
fn windows(text: &str) -> impl Iterator<Item = TextWindow> {
    // A text that fits in one has no place to be cut, and so need not be read here.
    let mut tokens = toml_parser::Source::new(if text.len() < WINDOW { "" } else { text }).lex();
    let (mut start, mut open) = (0, String::new());
    std::iter::from_fn(move || {
        let before = open.chars().map(|it| if it == '{' { "{k=" } else { "[" }).collect::<String>();
        let before = before.strip_suffix("k=").unwrap_or(&before);
        let before = if open.is_empty() { String::new() } else { format!("k={before}") };
        let mut words = 0;
        let cut = tokens.find(|token| {
            let is_full = token.span().end() - start >= WINDOW;
            match token.kind() {
                TokenKind::Newline => return is_full && open.is_empty(),
                TokenKind::Comma if is_full && !open.is_empty() => return true,
                TokenKind::Whitespace | TokenKind::Comment | TokenKind::Eof => return false,
                TokenKind::LeftSquareBracket => open.push('['),
                TokenKind::LeftCurlyBracket => open.push('{'),
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => drop(open.pop()),
                _ => {}
            }
            // TOML that is not nested too deeply has a place to cut long before this.
            words += usize::from(is_full);
            words > WINDOW
        });
        let end = cut.map_or(text.len(), |token| token.span().end());
        let closers = open.chars().rev().map(|it| if it == '{' { '}' } else { ']' });
        let after = if cut.is_some() { closers.collect() } else { String::new() };
        let span = std::mem::replace(&mut start, end)..end;
        (!span.is_empty() || !before.is_empty()).then(|| {
            if cut.is_none() {
                open.clear();
            }
            TextWindow { span, before, after }
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_text_has_a_flaw_only_where_it_is_broken() {
        let moves: String =
            (0..9000).map(|at| format!("M{at} = {{ a = [[1, 2], 3] }}, ")).collect();
        let lines: String = (0..9000).map(|at| format!("[moves.M{at}]\na = [\n1, 2]\n")).collect();
        for text in [format!("moves = {{ {moves} }}"), lines] {
            assert!(windows(&text).count() > 5);
            assert_eq!(syntax_errors(&text).next().map(|error| error.message), None);

            let at = text.rfind("2]").unwrap();
            let broken = format!("{}1_a{}", &text[..at], &text[at + 1..]);
            assert_eq!(syntax_errors(&broken).next().unwrap().span, Some(at..at + 3));
        }
    }
}
