//! Cuts a file that does not parse into its headers and its `key = value` statements.

use std::ops::Range;

use setpiece_playbook::limits::MAX_NESTING;
use toml_parser::lexer::{Token, TokenKind};

/// A header, or a key with its value, which may run over several lines.
pub(super) struct TomlStatement {
    /// From its first token to its last, without a closing comment.
    pub span: Range<usize>,
    /// For a header, how many keys its path has.
    pub header: Option<usize>,
}

/// The statements, found only as they are asked for.
pub(super) fn split(text: &str) -> impl Iterator<Item = TomlStatement> {
    let mut tokens = toml_parser::Source::new(text).lex();
    let (mut current, mut open) = (None::<TomlStatement>, Vec::new());
    std::iter::from_fn(move || {
        while let Some(line) = TokenLine::next(text, &mut tokens) {
            let mut finished = None;
            match &mut current {
                Some(previous) if continues(text, previous, &open, &line.start) => {
                    previous.span.end = line.span.end;
                }
                _ => {
                    open.clear();
                    let is_header = is_meant_as_header(&text[line.span.clone()]);
                    let header = is_header.then_some(line.dots + 1);
                    finished = current.replace(TomlStatement { span: line.span, header });
                }
            }
            open.truncate(open.len().saturating_sub(line.closes));
            open.extend(line.opens);
            if finished.is_some() {
                return finished;
            }
        }
        current.take()
    })
}

/// What matters of a line that is not blank.
#[derive(Default)]
struct TokenLine {
    span: Range<usize>,
    /// Its first tokens: enough to see past any brackets that it starts with.
    start: Vec<Token>,
    dots: usize,
    /// How many brackets of earlier lines it closes, and which of its own it leaves open.
    closes: usize,
    opens: Vec<TokenKind>,
}

impl TokenLine {
    fn next(text: &str, tokens: &mut impl Iterator<Item = Token>) -> Option<Self> {
        let mut line = Self::default();
        for token in tokens {
            match token.kind() {
                TokenKind::Whitespace => continue,
                // A comment is only at fault if it holds a control character.
                TokenKind::Comment if !source(text, &token).contains(is_forbidden) => continue,
                TokenKind::Newline | TokenKind::Eof if line.start.is_empty() => continue,
                TokenKind::Newline | TokenKind::Eof => return Some(line),
                TokenKind::Dot => line.dots += 1,
                kind @ (TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket) => {
                    line.opens.push(kind);
                }
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                    line.closes += usize::from(line.opens.pop().is_none());
                }
                _ => {}
            }
            if line.start.len() <= MAX_NESTING {
                line.start.push(token);
            }
            line.span = line.start[0].span().start()..token.span().end();
        }
        None
    }
}

fn is_meant_as_header(line: &str) -> bool {
    let lost_its_bracket = line.starts_with("moves.") || line.starts_with("categories.");
    line.starts_with('[') || (lost_its_bracket && !line.contains('='))
}

/// Whether `line` carries on inside `open` brackets, rather than showing that they were left open.
fn continues(text: &str, previous: &TomlStatement, open: &[TokenKind], line: &[Token]) -> bool {
    let Some(&innermost) = open.last() else { return false };
    let is_header = match line {
        [first, rest @ ..] if first.kind() == TokenKind::LeftSquareBracket => rest
            .iter()
            .find(|token| token.kind() != TokenKind::LeftSquareBracket)
            .is_some_and(|token| source(text, token).starts_with(char::is_alphabetic)),
        _ => false,
    };
    let is_key = line.get(1).is_some_and(|token| token.kind() == TokenKind::Equals);
    previous.header.is_none()
        && !is_header
        && !(is_key && innermost == TokenKind::LeftSquareBracket)
}

fn source<'a>(text: &'a str, token: &Token) -> &'a str {
    &text[token.span().start()..token.span().end()]
}

fn is_forbidden(c: char) -> bool {
    c.is_ascii_control() && c != '\t'
}
