//! Lists every place where a key is written.
//!
//! The parser's tree keeps one place for a table, though each header and dotted key beneath it
//! repeats its name. Renaming it must change them all.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::{HashMap, HashMapExt};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// The id of the table at the top of a file.
pub(crate) const ROOT_TABLE: usize = 0;

/// One part of a header or of a key.
pub(crate) struct KeyUse<'a> {
    /// The id of the table that has the key.
    pub table: usize,
    /// The id of its value. Each row of a list of tables has its own.
    pub id: usize,
    pub name: Cow<'a, str>,
    pub span: Range<usize>,
}

/// The keys of `text`, which is valid TOML, in the order written.
pub(crate) fn key_uses(text: &str) -> Vec<KeyUse<'_>> {
    use TokenKind::*;
    let source = Source::new(text);
    let (mut uses, mut ids) = (Vec::<KeyUse>::new(), HashMap::new());
    // The table that a statement starts in, and the one that its key has led to so far.
    let (mut table, mut reached) = (ROOT_TABLE, ROOT_TABLE);
    // The open brackets of a value, each with the table around it.
    let mut open = Vec::new();
    let (mut expects_key, mut header_brackets) = (true, 0);
    for token in source.lex() {
        let span = token.span().start()..token.span().end();
        // No two tokens end at one offset, so it serves as a new id.
        let new_id = span.end;
        match token.kind() {
            Newline if open.is_empty() => (reached, expects_key) = (table, true),
            Comma => {
                (reached, expects_key) = (table, matches!(open.last(), Some((LeftCurlyBracket, _))))
            }
            Equals => expects_key = false,
            LeftSquareBracket if expects_key => {
                (reached, header_brackets) = (ROOT_TABLE, header_brackets + 1)
            }
            RightSquareBracket if open.is_empty() => {
                if let Some(last) = uses.last().filter(|_| header_brackets == 2) {
                    reached = new_id;
                    ids.insert((last.table, last.name.clone()), new_id);
                }
                (table, header_brackets) = (reached, 0);
            }
            kind @ (LeftSquareBracket | LeftCurlyBracket) => {
                if matches!(open.last(), Some((LeftSquareBracket, _))) {
                    reached = new_id;
                }
                open.push((kind, std::mem::replace(&mut table, reached)));
                expects_key = kind == LeftCurlyBracket;
            }
            RightSquareBracket | RightCurlyBracket => {
                (table, expects_key) = (open.pop().map_or(table, |(_, outer)| outer), false);
            }
            Atom | BasicString | LiteralString if expects_key => {
                let mut name = Cow::Borrowed("");
                source.get(token).inspect(|raw| raw.decode_key(&mut name, &mut ()));
                let id = *ids.entry((reached, name.clone())).or_insert(new_id);
                uses.push(KeyUse { table: std::mem::replace(&mut reached, id), id, name, span });
            }
            _ => {}
        }
    }
    uses
}
