//! Reads `balance.toml`: which moves are in each category, and single moves' own timing.

use setpiece_playbook::{Category, Named};

use super::{DeclaredCategories, DeclaredMoves};
use crate::diagnostic::{Code, ProblemReport, SourcePlace};
use crate::syntax::{TomlDocument, TomlEntry};
use crate::text::Truncated;
use crate::timing::TimingField;

/// What `balance.toml` says about one move.
#[derive(Clone, Default)]
struct MoveListing<'a> {
    /// The category's position, and the item in its list.
    listed: Option<(usize, SourcePlace)>,
    /// Whether a list with an error in it probably meant this move.
    in_doubt: bool,
    /// Whether its list has repeated it, which is said only once.
    repeated: bool,
    /// By field. Few moves have any.
    own: Option<Box<[Option<TomlEntry<'a>>; TimingField::OWN.len()]>>,
}

/// `balance.toml`, with its names looked up and its values not yet worked out.
pub(crate) struct Balance<'a> {
    pub categories: DeclaredCategories<'a>,
    /// One for each of the declared moves.
    listings: Vec<MoveListing<'a>>,
    /// Timing that no move takes, whose values are still worth checking.
    pub unclaimed: Vec<(TomlEntry<'a>, TimingField)>,
    /// Whether an error may have hidden a list, so that a move in no list is not reported.
    partial: bool,
}

impl<'a> Balance<'a> {
    /// `documents` are the farthest parent's first. There is at least one.
    pub fn read(
        documents: &[&'a TomlDocument<'a>],
        declared: &DeclaredMoves<'a>,
        report: &mut ProblemReport,
    ) -> Self {
        let mut balance = Self {
            categories: DeclaredCategories::new(),
            listings: vec![MoveListing::default(); declared.moves.len()],
            unclaimed: Vec::new(),
            partial: documents.iter().any(|document| document.lost_anything()),
        };
        for &document in documents {
            if document.partial {
                balance.categories.excuse(None);
            }
            for entry in document.root().iter() {
                let own =
                    TimingField::OWN.into_iter().find(|it| it.own_table() == Some(entry.name));
                match own {
                    Some(field) => balance.own_values(entry, field, declared, report),
                    None if entry.name == "categories" => {
                        balance.add_categories(entry, document, declared, report);
                    }
                    None => balance.misplaced(entry, report),
                }
            }
        }
        balance.partial |= balance.categories.report_missing(documents[0].place(), report);
        balance
    }

    /// The category whose line gives the one at `category` its `field`: itself, or the one that it
    /// extends. It is nothing if an error hides which.
    pub fn source_of(&self, category: usize, field: TimingField) -> Option<usize> {
        let mut chain = self.categories.with_base(category);
        chain.find(|&at| at < Category::COUNT || self.timing(at, field).is_some())
    }

    /// Where a category's own value is written.
    pub fn timing(&self, category: usize, field: TimingField) -> Option<TomlEntry<'a>> {
        self.categories.all[category].table.get(field.name())
    }

    /// A move's entry in `[cooldowns]`, `[durations]` or `[frequencies]`.
    pub fn own(&self, move_index: usize, field: TimingField) -> Option<TomlEntry<'a>> {
        *self.listings[move_index].own.as_ref()?.get(field.index())?
    }

    /// The position of a move's category, unless an error leaves it in doubt.
    pub fn category(&self, move_index: usize) -> Option<usize> {
        let unlisted = self.is_unlisted(move_index).then_some(Category::Light.index());
        self.listings[move_index].listed.map(|(category, _)| category).or(unlisted)
    }

    /// Where a category lists a move.
    pub fn listed(&self, move_index: usize) -> Option<SourcePlace> {
        self.listings[move_index].listed.map(|(_, place)| place)
    }

    /// Whether it is certain that no category lists a move.
    pub fn is_unlisted(&self, move_index: usize) -> bool {
        let listing = &self.listings[move_index];
        listing.listed.is_none() && !listing.in_doubt && !self.partial
    }

    fn misplaced(&mut self, entry: TomlEntry<'a>, report: &mut ProblemReport) {
        let (name, table) = (entry.name, entry.as_table().unwrap_or_default());
        let own_tables = TimingField::OWN.into_iter().filter_map(TimingField::own_table);
        if self.categories.find(name).is_some() || table.get("extends").is_some() {
            let name = Truncated(name);
            report
                .add(Code::UnknownKey, entry.key, format!("`{name}` belongs under `categories`"))
                .help(format!("write `[categories.{name}]`"));
            self.categories.excuse(Some(entry.name));
            self.partial = true;
        } else if entry
            .unknown_key("balance.toml", ["categories"].into_iter().chain(own_tables), report)
            .is_none_or(|meant| meant == "categories")
        {
            table.iter().for_each(|inner| self.categories.excuse(Some(inner.name)));
            self.partial = true;
        }
    }

    fn add_categories(
        &mut self,
        entry: TomlEntry<'a>,
        document: &TomlDocument<'a>,
        declared: &DeclaredMoves<'a>,
        report: &mut ProblemReport,
    ) {
        let Some(table) = entry.table(report) else {
            self.categories.excuse(None);
            self.partial = true;
            return;
        };
        for header in table.iter() {
            let Some((category, lost_moves)) = self.categories.add(header, table, document, report)
            else {
                self.partial = true;
                continue;
            };
            let list = header.as_table().and_then(|it| it.get("moves")).map(|it| it.list(report));
            self.partial |= lost_moves || matches!(list, Some(None));
            for item in list.flatten().into_iter().flatten() {
                self.list(category, item, declared, report);
            }
        }
    }

    fn list(
        &mut self,
        category: usize,
        item: TomlEntry<'a>,
        declared: &DeclaredMoves<'a>,
        report: &mut ProblemReport,
    ) {
        let name = item.text(report).filter(|name| !declared.is_removed_after(name, item.place));
        let Some(name) = name else { return };
        let listing = match declared.named_by_item(name, item, report) {
            Ok(move_index) => &mut self.listings[move_index],
            Err(unknown) => {
                unknown.meant.inspect(|&meant| self.listings[meant].in_doubt = true);
                return;
            }
        };
        // A variant that lists a move takes it out of its parent's list.
        listing.listed.take_if(|(_, earlier)| earlier.file != item.place.file);
        let (first, earlier) = *listing.listed.get_or_insert((category, item.place));
        let name = Truncated(name);
        let [first_name, this] =
            [first, category].map(|at| Truncated(self.categories.all[at].name));
        if first != category {
            let message = format!("`{name}` is in two categories, `{first_name}` and `{this}`");
            report
                .add(Code::TwoCategories, item.place, message)
                .note(format!("listed under `{this}`"))
                .also(earlier, format!("listed under `{first_name}`"))
                .help("a move has one category; remove it from the other");
        } else if earlier != item.place && !std::mem::replace(&mut listing.repeated, true) {
            report
                .add(Code::ListedTwice, item.place, format!("`{this}` lists `{name}` twice"))
                .also(earlier, "first listed here")
                .help("remove one");
        }
    }

    fn own_values(
        &mut self,
        header: TomlEntry<'a>,
        field: TimingField,
        declared: &DeclaredMoves<'a>,
        report: &mut ProblemReport,
    ) {
        let entries = header.table(report).unwrap_or_default().iter();
        for entry in entries.filter(|entry| !declared.is_removed_after(entry.name, entry.key)) {
            let Ok(move_index) = declared.named_by_key(entry, report) else {
                self.unclaimed.push((entry, field));
                continue;
            };
            let own = &mut self.listings[move_index].own.get_or_insert_default()[field.index()];
            own.take_if(|earlier| earlier.key.file != entry.key.file);
            let first = *own.get_or_insert(entry);
            if first.key != entry.key {
                let message = format!("`{}` is given two {}", Truncated(entry.name), header.name);
                report
                    .add(Code::DuplicateKey, entry.key, message)
                    .note("given again here")
                    .also(first.key, "first given here")
                    .help("remove one; letter case does not make another move");
                self.unclaimed.push((entry, field));
            }
        }
    }
}
