//! Offers what may come next inside a formula: a unit, a name, or one of that name's values.

use lsp_types::CompletionItemKind;
use setpiece_compiler::shown;
use setpiece_playbook::{Rules, is_word};

use super::OpenFile;
use super::completion::Offer;

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn is_in_unit(c: char) -> bool {
    c.is_alphabetic() || c == '/'
}

/// How many bytes on each side of the cursor an offer replaces, and each offer with its text.
pub(super) fn offers(
    file: &OpenFile<'_>,
    [before, after]: [&str; 2],
    units: &[&str],
) -> ([usize; 2], Vec<(Offer, String)>) {
    let (number, unit) = before.split_at(before.trim_end_matches(is_in_unit).len());
    let rest = |is_part: fn(char) -> bool| after.len() - after.trim_start_matches(is_part).len();
    if let Some(open) = open_quote(before) {
        let quote = before[open..].chars().next();
        let rest = quote.and_then(|it| after.find(it)).map_or(0, |at| at + 1);
        ([before.len() - open, rest], owners(file, quote))
    } else if ends_with_number(number.trim_end()) && !unit.starts_with('/') {
        // Digits alone may be only the start of a number.
        let units = units.iter().filter(|_| !before.ends_with(|c: char| c.is_ascii_digit()));
        let offer = |unit: &&str| (Offer::new(unit, CompletionItemKind::Unit), (*unit).to_owned());
        ([unit.len(), rest(|c| is_in_unit(c) || "^2".contains(c))], units.map(offer).collect())
    } else {
        let (typed, offers) = names(file, before);
        ([typed, rest(is_in_word)], offers)
    }
}

/// The length of the word that `before` ends with, and what that may be.
fn names(file: &OpenFile<'_>, before: &str) -> (usize, Vec<(Offer, String)>) {
    let (head, word) = before.split_at(before.trim_end_matches(is_in_word).len());
    let Some(head) = head.strip_suffix('.') else {
        let head = head.trim_end();
        let is_operand = head.is_empty() || head.ends_with(['+', '-', '*', '/', '(', '×', '÷']);
        return (word.len(), if is_operand { owners(file, None) } else { Vec::new() });
    };
    let (head, prefix) = head.strip_suffix(".fields").map_or((head, ""), |head| (head, "fields."));
    let Some((owner, is_quoted)) = last_name(head) else { return (0, Vec::new()) };
    let words =
        file.analysis.formula_words(owner, is_quoted).into_iter().filter_map(|(name, symbol)| {
            let name = name.strip_prefix(prefix)?;
            let detail = symbol.and_then(|it| shown::value(file.analysis, &it));
            Some((
                Offer { detail, ..Offer::new(name, CompletionItemKind::Property) },
                name.to_owned(),
            ))
        });
    (word.len(), words.collect())
}

/// Where a quoted name starts that has not ended.
fn open_quote(text: &str) -> Option<usize> {
    let step = |open: Option<(usize, char)>, (at, c)| match open {
        None => ['\'', '"'].contains(&c).then_some((at, c)),
        Some((_, quote)) => open.filter(|_| c != quote),
    };
    text.char_indices().fold(None, step).map(|(at, _)| at)
}

fn ends_with_number(text: &str) -> bool {
    let word = &text[text.trim_end_matches(is_in_word).len()..];
    !word.is_empty() && word.chars().all(|c| c.is_ascii_digit())
}

/// The name that `text` ends with, and whether it is in quotes.
fn last_name(text: &str) -> Option<(&str, bool)> {
    match text.strip_suffix(['\'', '"']) {
        Some(rest) => Some((&rest[open_quote(rest)? + 1..], true)),
        None => Some((&text[text.trim_end_matches(is_in_word).len()..], false))
            .filter(|it| is_word(it.0)),
    }
}

/// The categories, the sections of the rules and the moves. After a `quote`, only a move can come.
fn owners(file: &OpenFile<'_>, quote: Option<char>) -> Vec<(Offer, String)> {
    let analysis = file.analysis;
    let moves = analysis.moves().iter().filter_map(|name| {
        let written = match quote {
            Some(quote) => (!name.contains(quote)).then(|| format!("{quote}{name}{quote}"))?,
            None => analysis.in_formula(name)?,
        };
        Some((Offer::new(name, CompletionItemKind::Function), written))
    });
    let categories =
        analysis.categories().iter().map(|it| Offer::new(it, CompletionItemKind::Class));
    let rules = Rules::default();
    let sections = rules.sections().into_iter().map(|(name, about, _)| Offer {
        about: about.to_owned(),
        ..Offer::new(name, CompletionItemKind::Module)
    });
    let sections = sections.filter(|it| analysis.categories().iter().all(|name| **name != it.name));
    let words = categories.chain(sections).filter(|_| quote.is_none());
    words.map(Offer::with_own_name).chain(moves).collect()
}
