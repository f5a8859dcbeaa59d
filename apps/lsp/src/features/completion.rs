//! Offers the keys and values that may be written at the cursor.

use std::collections::HashSet;
use std::ops::Range;

use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionParams, CompletionResponse, TextEdit,
};
use setpiece_compiler::analysis::{
    OutlinePiece, PathStep, PieceRole, Symbol, name_key, outline, toml_key, toml_string,
};
use setpiece_compiler::{GuideEntry, KeyGuide, NameSort, shown};
use setpiece_playbook::{Chord, Kind, Named, Printable};

use super::{OpenFile, formula_completion};

/// Typed at the cursor before the text is read, so that there is a word there even on an empty line.
const PLACEHOLDER: &str = "x";

/// One thing that may be written.
pub(super) struct Offer {
    pub name: String,
    pub kind: CompletionItemKind,
    /// Its value, or the like.
    pub detail: Option<String>,
    pub about: String,
}

impl Offer {
    pub fn new(name: &str, kind: CompletionItemKind) -> Self {
        Self { name: name.to_owned(), kind, detail: None, about: String::new() }
    }

    /// The offer, with its name as the text to write.
    pub fn with_own_name(self) -> (Self, String) {
        let name = self.name.clone();
        (self, name)
    }
}

/// The bytes that an offer replaces, and each offer with the text that takes their place.
type Replacements = (Range<usize>, Vec<(Offer, String)>);

pub fn completion(file: &OpenFile<'_>, asked: &CompletionParams) -> Option<CompletionResponse> {
    let (text, cursor) =
        (file.lines.text, file.lines.offset(asked.text_document_position_params.position));
    let typed = format!("{}{PLACEHOLDER}{}", &text[..cursor], &text[cursor..]);
    let pieces = outline(&typed);
    let piece = pieces.iter().find(|it| it.span.contains(&cursor))?;
    // A closing quote sets completion off too.
    if typed[..piece.span.start].ends_with(['"', '\'']) {
        return None;
    }
    let guide = file.guide(file.role);
    let word = piece.span.start..piece.span.end - PLACEHOLDER.len();
    let site = Site { file, guide: &guide, pieces: &pieces, piece, typed: &typed, word, cursor };
    let (range, offers) = match piece.role {
        PieceRole::Header | PieceRole::Key => site.keys()?,
        PieceRole::Value => site.values()?,
    };
    // An edit of several lines is not allowed here.
    let is_quoted = text[range.clone()].starts_with(['"', '\'']);
    let range = Some(file.lines.range(range)).filter(|it| it.start.line == it.end.line)?;
    let items = offers.into_iter().enumerate().map(|(at, (offer, written))| CompletionItem {
        label: Printable(&offer.name).to_string(),
        kind: Some(offer.kind),
        detail: offer.detail,
        documentation: (!offer.about.is_empty()).then(|| offer.about.into()),
        sort_text: Some(format!("{at:05}")),
        filter_text: Some(if is_quoted { written.clone() } else { offer.name }),
        text_edit: Some(TextEdit::new(range, written).into()),
        ..Default::default()
    });
    Some(items.collect::<Vec<_>>().into())
}

/// Where the cursor is. The pieces are of the text with the placeholder, and `word` is of the file's own.
struct Site<'a> {
    file: &'a OpenFile<'a>,
    guide: &'a KeyGuide,
    pieces: &'a [OutlinePiece<'a>],
    piece: &'a OutlinePiece<'a>,
    typed: &'a str,
    word: Range<usize>,
    cursor: usize,
}

impl Site<'_> {
    fn entry(&self, path: &[PathStep<'_>]) -> Option<GuideEntry<'_>> {
        self.guide.at(path, self.file.kind_at(path))
    }

    /// The word's quote, and whether it has a second. A string with none runs to the end of its line.
    fn quote(&self) -> Option<(char, bool)> {
        let word = &self.file.lines.text[self.word.clone()];
        let quote = word.chars().next().filter(|it| ['"', '\''].contains(it))?;
        // In `["Sh, "Pass"]` the second quote opens the next item.
        let opens_next = self.file.lines.text[self.word.end..].starts_with(char::is_alphanumeric);
        Some((quote, self.cursor < self.word.end && word.ends_with(quote) && !opens_next))
    }

    /// The other pieces with this role in the same table or list.
    fn siblings(&self, role: PieceRole) -> impl Iterator<Item = &OutlinePiece<'_>> {
        let table = self.piece.path.split_last().map(|it| it.1);
        let others =
            self.pieces.iter().filter(move |it| it.role == role && it.span != self.piece.span);
        others.filter(move |it| it.path.split_last().map(|it| it.1) == table)
    }

    fn keys(&self) -> Option<Replacements> {
        let (_, path) = self.piece.path.split_last()?;
        let (table, is_header) = (self.entry(path)?, self.piece.role == PieceRole::Header);
        let fixed = table.keys().map(|(name, entry)| Offer {
            detail: entry.default().filter(|it| !it.is_array()).map(|it| format!("default {it}")),
            about: entry.about().to_owned(),
            ..Offer::new(name, CompletionItemKind::Property)
        });
        let mut offers: Vec<_> = fixed.collect();
        let named = table.keys_name().map_or(Vec::new(), |sort| self.names(sort));
        offers.extend(named.into_iter().filter(|it| table.keys().all(|(name, _)| name != it.name)));

        let taken = self.siblings(PieceRole::Key).filter_map(|it| it.path.last()?.key());
        let taken: HashSet<_> = taken.map(name_key).collect();
        let has_more = self.typed[self.piece.span.end..]
            .trim_start_matches([' ', '\t'])
            .starts_with(['=', '.']);
        let (kind, quote) = (self.file.kind_at(path), self.quote());
        let written = offers.into_iter().filter_map(|offer| {
            let entry = self
                .guide
                .at(&[path, &[PathStep::Key(offer.name.as_str().into())]].concat(), kind)?;
            let fits = match is_header {
                true => entry.is_table() || entry.item().is_some_and(GuideEntry::is_table),
                false => entry.is_table() || !taken.contains(&name_key(&offer.name)),
            };
            let key =
                if quote.is_some() { toml_string(&offer.name) } else { toml_key(&offer.name) };
            let end = if is_header || has_more || entry.is_table() { "" } else { " = " };
            fits.then(|| (offer, key + end))
        });
        let end = if quote.is_some_and(|(_, is_closed)| !is_closed) {
            self.cursor
        } else {
            self.word.end
        };
        Some((self.word.start..end, written.collect()))
    }

    fn values(&self) -> Option<Replacements> {
        let whole = self.entry(&self.piece.path)?;
        let entry = whole.item().unwrap_or(whole);
        let Some((quote, is_closed)) = self.quote() else {
            let bare = ["true", "false"].into_iter().filter(|_| entry.is_switch());
            let bare = bare.map(|it| (Offer::new(it, CompletionItemKind::Keyword), it.to_owned()));
            let texts = self.texts(entry).into_iter().map(|it| (toml_string(&it.name), it));
            let offers = bare.chain(texts.map(|(text, it)| (it, text)));
            let in_list = |(offer, text)| {
                (offer, if whole.item().is_some() { format!("[{text}]") } else { text })
            };
            return Some((self.word.clone(), offers.map(in_list).collect()));
        };
        let inside = self.word.start + 1..if is_closed { self.word.end - 1 } else { self.cursor };
        let text = self.file.lines.text;
        let (before, after) =
            (text.get(inside.start..self.cursor)?, text.get(self.cursor..inside.end)?);
        let texts = || self.texts(entry).into_iter().map(Offer::with_own_name).collect();
        let (range, offers) = match (entry.units(), entry.text_names()) {
            (Some(units), _) => {
                let ([typed, rest], offers) =
                    formula_completion::offers(self.file, [before, after], &units);
                (self.cursor - typed..self.cursor + rest, offers)
            }
            (None, Some(NameSort::Input)) => {
                let typed = before.rsplit('+').next().unwrap_or_default().trim_start().len();
                let rest = after.find('+').unwrap_or(after.len());
                (self.cursor - typed..self.cursor + rest, texts())
            }
            (None, Some(NameSort::Move | NameSort::Category) | None) => (inside, texts()),
        };
        let escaped = |(offer, text): (Offer, String)| match quote {
            '"' => {
                Some((offer, toml_string(&text).strip_prefix('"')?.strip_suffix('"')?.to_owned()))
            }
            _ => (!text.contains(quote)).then_some((offer, text)),
        };
        Some((range, offers.into_iter().filter_map(escaped).collect()))
    }

    /// The texts that a value may be, but for those that its list has already.
    fn texts(&self, entry: GuideEntry<'_>) -> Vec<Offer> {
        let is_kind = self.piece.path.len() == 3 && self.piece.path[2].key() == Some("kind");
        let choices = entry.choices().map(|name| Offer {
            about: Kind::from_name(name).filter(|_| is_kind).map_or("", Kind::about).to_owned(),
            ..Offer::new(name, CompletionItemKind::EnumMember)
        });
        let names = entry.text_names().map_or(Vec::new(), |sort| self.names(sort));
        let items = self
            .siblings(PieceRole::Value)
            .filter(|it| matches!(it.path.last(), Some(PathStep::Item(_))));
        let listed: HashSet<_> = items
            .map(|it| name_key(self.typed[it.span.clone()].trim_matches(['"', '\''])))
            .collect();
        choices.chain(names).filter(|it| !listed.contains(&name_key(&it.name))).collect()
    }

    /// Moves that no category lists come first, as they are the likeliest to be wanted.
    fn names(&self, sort: NameSort) -> Vec<Offer> {
        let analysis = self.file.analysis;
        match sort {
            NameSort::Input => Chord::KEYS
                .iter()
                .map(|it| Offer::new(it, CompletionItemKind::EnumMember))
                .collect(),
            NameSort::Category => analysis
                .categories()
                .iter()
                .map(|it| Offer::new(it, CompletionItemKind::Class))
                .collect(),
            NameSort::Move => {
                let offers = analysis.moves().iter().map(|name| {
                    let category = Symbol::MoveKey(name.clone(), "category");
                    let detail = analysis
                        .assignment(&category)
                        .and_then(|_| shown::value(analysis, &category));
                    Offer { detail, ..Offer::new(name, CompletionItemKind::Function) }
                });
                let mut offers: Vec<_> = offers.collect();
                offers.sort_by_key(|it| it.detail.is_some());
                offers
            }
        }
    }
}
