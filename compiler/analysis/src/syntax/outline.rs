//! Says which table each key and value of a file belongs to, even in text that is half typed.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::{HashMap, HashMapExt};
use setpiece_playbook::limits::MAX_NESTING;
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::statements;

/// One step from a table or a list to what it holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum PathStep<'a> {
    /// A table's key.
    Key(Cow<'a, str>),
    /// A list's item, from 0.
    Item(usize),
}

impl PathStep<'_> {
    /// The key, unless it is an item.
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Key(name) => Some(name),
            Self::Item(_) => None,
        }
    }
}

/// What a piece of TOML is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PieceRole {
    /// One part of a header.
    Header,
    /// A key, or one part of a dotted one.
    Key,
    /// A string, a number or a bare word.
    Value,
}

/// A key or a single value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutlinePiece<'a> {
    /// What it is.
    pub role: PieceRole,
    /// The way to it from the top of the file. A key's ends with that key.
    pub path: Vec<PathStep<'a>>,
    /// Its bytes, with any quotes.
    pub span: Range<usize>,
    /// The bytes of the header or the `key = value` that it is in.
    pub statement: Range<usize>,
}

/// The pieces of `text`, in the order written. A statement is followed no deeper than a playbook's can go.
pub fn outline(text: &str) -> Vec<OutlinePiece<'_>> {
    let (mut pieces, mut table, mut rows) = (Vec::new(), Vec::new(), HashMap::new());
    for statement in statements::split(text) {
        if statement.header.is_none() {
            walk(text, statement.span, PieceRole::Key, table.clone(), &mut pieces);
            continue;
        }
        let is_row = text[statement.span.clone()].starts_with("[[");
        table = walk(text, statement.span, PieceRole::Header, Vec::new(), &mut pieces);
        if is_row {
            let row = rows.entry(table.clone()).and_modify(|row| *row += 1).or_insert(0);
            table.push(PathStep::Item(*row));
        }
    }
    pieces
}

/// Adds one statement's pieces, and gives the path that it ends at.
fn walk<'a>(
    text: &'a str,
    statement: Range<usize>,
    key_role: PieceRole,
    mut path: Vec<PathStep<'a>>,
    pieces: &mut Vec<OutlinePiece<'a>>,
) -> Vec<PathStep<'a>> {
    use TokenKind::*;
    let source = Source::new(&text[statement.clone()]);
    // Each open bracket, with the length of the path to it and the commas after it.
    let (mut open, mut expects_key) = (Vec::<(TokenKind, usize, usize)>::new(), true);
    for token in source.lex() {
        let span = statement.start + token.span().start()..statement.start + token.span().end();
        let role = match token.kind() {
            _ if path.len().max(open.len()) > MAX_NESTING => break,
            Atom | BasicString | LiteralString if expects_key => {
                let mut name = Cow::Borrowed("");
                source.get(token).inspect(|raw| raw.decode_key(&mut name, &mut ()));
                path.push(PathStep::Key(name));
                key_role
            }
            _ if key_role == PieceRole::Header => continue,
            Atom | Dot | BasicString | LiteralString | MlBasicString | MlLiteralString
                if !expects_key =>
            {
                // The lexer cuts `1.5` into three.
                let is_bare = |start: usize| !text[start..].starts_with(['"', '\'']);
                match pieces
                    .last_mut()
                    .filter(|it| it.role == PieceRole::Value && is_bare(it.span.start))
                {
                    Some(last) if last.span.end == span.start && is_bare(span.start) => {
                        last.span.end = span.end;
                        continue;
                    }
                    Some(_) | None => PieceRole::Value,
                }
            }
            kind => {
                match kind {
                    Equals => expects_key = false,
                    LeftSquareBracket | LeftCurlyBracket => open.push((kind, path.len(), 0)),
                    Comma => _ = open.last_mut().map(|(_, _, commas)| *commas += 1),
                    RightSquareBracket | RightCurlyBracket => {
                        path.truncate(open.pop().map_or(path.len(), |(_, length, _)| length));
                        expects_key = false;
                    }
                    _ => {}
                }
                if let (
                    LeftSquareBracket | LeftCurlyBracket | Comma,
                    Some(&(bracket, length, at)),
                ) = (kind, open.last())
                {
                    path.truncate(length);
                    expects_key = bracket == LeftCurlyBracket;
                    path.extend((!expects_key).then_some(PathStep::Item(at)));
                }
                continue;
            }
        };
        pieces.push(OutlinePiece { role, path: path.clone(), span, statement: statement.clone() });
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str) -> Vec<String> {
        let step = |step: &PathStep<'_>| match step {
            PathStep::Key(name) => name.to_string(),
            PathStep::Item(at) => at.to_string(),
        };
        let values = outline(text).into_iter().filter(|it| it.role == PieceRole::Value);
        let line = |it: OutlinePiece<'_>| {
            format!("{}={}", it.path.iter().map(step).collect::<Vec<_>>().join("/"), &text[it.span])
        };
        values.map(line).collect()
    }

    #[test]
    fn each_way_to_write_a_table_gives_its_values_their_paths() {
        let text = "[a.'b c']\nd.e = 1.5 # f = 2\ng = [{ h = [3, 4], i = 5 },\n { h = \"6\" }]\n\
                    [[a.j]]\nk = 7\n[[a.j]]\nk = 8";
        let expected = [
            "a/b c/d/e=1.5",
            "a/b c/g/0/h/0=3",
            "a/b c/g/0/h/1=4",
            "a/b c/g/0/i=5",
            "a/b c/g/1/h=\"6\"",
            "a/j/0/k=7",
            "a/j/1/k=8",
        ];
        assert_eq!(values(text), expected);
    }

    #[test]
    fn what_is_left_open_does_not_swallow_the_lines_after_it() {
        let text = "[a\nb = \"open\nc = [1,\nd = 2\n[e]\nf = 3";
        assert_eq!(values(text), ["a/b=\"open", "a/c/0=1", "a/d=2", "e/f=3"]);
    }

    #[test]
    fn no_path_is_longer_than_a_playbook_can_have() {
        let text = format!("{}\nb = {}", "[a".repeat(1000), "[{a=".repeat(1000));
        assert!(outline(&text).iter().all(|it| it.path.len() <= MAX_NESTING + 1));
    }
}
