//! Hints of what the game's own functions do with the tables, from their tokens alone.

use std::collections::HashMap;

use full_moon::tokenizer::{Token, TokenKind};

use crate::keys::KeyMeaning;

/// Tokens of one line that are looked through for what a timing value is set from.
const MAX_LINE_TOKENS: usize = 64;

/// By the names of tables and classes.
#[derive(Default)]
pub(crate) struct Uses {
    /// The timing key that is set straight from a table, as in `t.cooldown = own[move]`.
    pub lookups: HashMap<String, KeyMeaning>,
    /// The line on which timing is worked out from a table, as in `t.cooldown *= scale[move]`.
    pub factors: HashMap<String, u32>,
    /// The key in each `or classes.basic`.
    pub fallbacks: Vec<String>,
}

impl Uses {
    pub fn of(tokens: &[Token]) -> Self {
        let is = |at: usize, symbols: &[&str]| {
            let symbol = tokens.get(at).filter(|it| it.token_kind() == TokenKind::Symbol);
            symbol.is_some_and(|it| symbols.contains(&&*it.to_string()))
        };
        let is_arithmetic = |at| is(at, &["*", "/", "+", "-", "*=", "/=", "+=", "-="]);
        // The last name of `a.b.c`, which starts at `at`.
        let last_name =
            |at: usize| (at..tokens.len()).step_by(2).take(8).find(|&at| !is(at + 1, &["."]));
        let mut uses = Self::default();
        for at in 1..tokens.len() {
            if is(at, &["or"]) {
                let key = last_name(at + 1).filter(|&name| name > at + 1);
                uses.fallbacks.extend(key.map(|key| tokens[key].to_string()));
            }
            let key = is(at, &["=", "*=", "/=", "+=", "-="]).then(|| tokens[at - 1].to_string());
            let Some(meaning) =
                key.and_then(|it| KeyMeaning::of_key(&it)).filter(|it| it.timing().is_some())
            else {
                continue;
            };
            let line = tokens[at].start_position().line();
            let is_rest = |&next: &usize| {
                tokens[next].start_position().line() == line && !is(next, &["=", ",", "}"])
            };
            let rest: Vec<_> =
                (at + 1..tokens.len()).take(MAX_LINE_TOKENS).take_while(is_rest).collect();
            if is_arithmetic(at) || rest.iter().any(|&it| is_arithmetic(it)) {
                let indexed = rest.into_iter().filter(|&it| is(it + 1, &["["]));
                uses.factors.extend(indexed.map(|it| (tokens[it].to_string(), line as u32)));
            } else if let Some(name) = last_name(at + 1)
                && is(name + 1, &["["])
                && is(name + 3, &["]"])
                && !is(name + 4, &["."])
            {
                uses.lookups.insert(tokens[name].to_string(), meaning);
            }
        }
        uses
    }
}
