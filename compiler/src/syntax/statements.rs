//! Cuts a file that does not parse into its headers and its `key = value` statements.

use std::ops::Range;

use toml_parser::lexer::{Token, TokenKind};

/// A header, or a key with its value, which may run over several lines.
pub(super) struct Statement {
    /// From its first token to its last, without a closing comment.
    pub span: Range<usize>,
    /// For a header, how many keys its path has.
    pub header: Option<usize>,
}

pub(super) fn split(text: &str) -> Vec<Statement> {
    let mut statements = Vec::<Statement>::new();
    let mut open = Vec::new();
    let mut line = Vec::new();
    for token in toml_parser::Source::new(text).lex() {
        match token.kind() {
            TokenKind::Whitespace => continue,
            // A comment is only at fault if it holds a control character.
            TokenKind::Comment if !source(text, &token).contains(is_forbidden) => continue,
            TokenKind::Newline | TokenKind::Eof => {}
            _ => {
                line.push(token);
                continue;
            }
        }
        let (Some(first), Some(last)) = (line.first(), line.last()) else { continue };
        let span = first.span().start()..last.span().end();
        match statements.last_mut() {
            Some(previous) if continues(text, previous, &open, &line) => {
                previous.span.end = span.end;
            }
            _ => {
                open.clear();
                let dots = line.iter().filter(|token| token.kind() == TokenKind::Dot).count();
                let header = is_meant_as_header(&text[span.clone()]).then_some(dots + 1);
                statements.push(Statement { span, header });
            }
        }
        for token in line.drain(..) {
            match token.kind() {
                kind @ (TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket) => {
                    open.push(kind);
                }
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => drop(open.pop()),
                _ => {}
            }
        }
    }
    statements
}

fn is_meant_as_header(line: &str) -> bool {
    let lost_its_bracket = line.starts_with("moves.") || line.starts_with("categories.");
    line.starts_with('[') || (lost_its_bracket && !line.contains('='))
}

/// Whether `line` carries on inside `open` brackets, rather than showing that they were left open.
fn continues(text: &str, previous: &Statement, open: &[TokenKind], line: &[Token]) -> bool {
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
