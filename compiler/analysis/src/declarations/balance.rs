//! Reads `balance.toml`: the categories, which moves are in each, and single moves' cooldowns.

use setpiece_playbook::{Category, Named};

use super::DeclaredMoves;
use crate::diagnostic::{Code, ProblemReport, SourcePlace};
use crate::syntax::{TomlDocument, TomlEntry};
use crate::text::{Truncated, one_of};
use crate::timing::TimingField;

/// What `balance.toml` says about one move.
#[derive(Clone, Copy, Default)]
struct MoveListing<'a> {
    listed: Option<(Category, SourcePlace)>,
    /// Whether a list with an error in it probably meant this move.
    in_doubt: bool,
    /// Whether its list has repeated it, which is said only once.
    repeated: bool,
    cooldown: Option<TomlEntry<'a>>,
}

/// `balance.toml`, with its names looked up and its values not yet worked out.
#[derive(Default)]
pub(crate) struct Balance<'a> {
    timing: [[Option<TomlEntry<'a>>; TimingField::COUNT]; Category::COUNT],
    /// One for each of the declared moves.
    listings: Vec<MoveListing<'a>>,
    /// Cooldowns that no move takes, whose values are still worth checking.
    pub unclaimed: Vec<TomlEntry<'a>>,
    /// Whether an error may have hidden a list, so that a move in no list is not reported.
    partial: bool,
}

impl<'a> Balance<'a> {
    pub fn read(
        document: &'a TomlDocument<'a>,
        declared: &DeclaredMoves<'a>,
        report: &mut ProblemReport,
    ) -> Self {
        let listings = vec![MoveListing::default(); declared.moves.len()];
        let mut balance = Self { listings, partial: document.lost_anything(), ..Self::default() };
        // Which categories need no complaint that they are missing.
        let mut seen = [document.partial; Category::COUNT];
        for entry in document.root().iter() {
            match entry.name {
                "categories" => balance.categories(entry, document, declared, &mut seen, report),
                "cooldowns" => balance.cooldowns(entry, declared, report),
                _ => balance.misplaced(entry, &mut seen, report),
            }
        }
        for &category in Category::ALL.iter().filter(|category| !seen[category.index()]) {
            let values = TimingField::ALL
                .iter()
                .filter(|f| f.is_required())
                .map(|f| format!("{} = {}", f.name(), f.suggested(category)));
            let values = values.collect::<Vec<_>>().join(", ");
            let message = format!("the category `{category}` is not defined");
            report
                .add(Code::MissingCategory, document.place(), message)
                .help(format!("all eight are needed; add `[categories.{category}]` with {values}"));
            balance.partial = true;
        }
        balance
    }

    /// Where a category's value is written.
    pub fn timing(&self, category: Category, field: TimingField) -> Option<TomlEntry<'a>> {
        self.timing[category.index()][field.index()]
    }

    /// A move's entry in `[cooldowns]`.
    pub fn cooldown(&self, move_index: usize) -> Option<TomlEntry<'a>> {
        self.listings[move_index].cooldown
    }

    /// A move's category, unless an error leaves it in doubt.
    pub fn category(&self, move_index: usize) -> Option<Category> {
        let unlisted = self.is_unlisted(move_index).then_some(Category::Light);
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

    fn misplaced(&mut self, entry: TomlEntry<'a>, seen: &mut [bool], report: &mut ProblemReport) {
        if let Some(category) = Category::from_name(entry.name) {
            let message = format!("`{category}` belongs under `categories`");
            report
                .add(Code::UnknownKey, entry.key, message)
                .help(format!("write `[categories.{category}]`"));
            seen[category.index()] = true;
            self.partial = true;
        } else if entry.unknown_key("balance.toml", ["categories", "cooldowns"].into_iter(), report)
            != Some("cooldowns")
        {
            let inner = entry.as_table().unwrap_or_default().iter();
            inner
                .filter_map(|inner| Category::from_name(inner.name))
                .for_each(|category| seen[category.index()] = true);
            self.partial = true;
        }
    }

    fn categories(
        &mut self,
        entry: TomlEntry<'a>,
        document: &TomlDocument<'a>,
        declared: &DeclaredMoves<'a>,
        seen: &mut [bool],
        report: &mut ProblemReport,
    ) {
        let Some(table) = entry.table(report) else {
            seen.fill(true);
            self.partial = true;
            return;
        };
        for entry in table.iter() {
            let known = Category::from_name(entry.name);
            // A slip for a category that is otherwise missing is read as that category.
            let category = known.or_else(|| {
                let meant = report.closest(entry.name, Category::NAMES.iter().copied());
                let message = format!("there is no category `{}`", Truncated(entry.name));
                let all = one_of(Category::NAMES.iter().copied());
                report
                    .add(Code::UnknownCategory, entry.key, message)
                    .suggest(meant)
                    .remedy(meant.map(|meant| entry.respell_key(meant)))
                    .help(format!("the eight are fixed: use {all}"));
                Category::from_name(meant.filter(|meant| table.get(meant).is_none())?)
            });
            match category
                .filter(|category| self.timing[category.index()].iter().all(Option::is_none))
            {
                Some(category) => {
                    seen[category.index()] = true;
                    self.one_category(category, entry, document, declared, report);
                }
                None => self.partial = true,
            }
        }
    }

    fn one_category(
        &mut self,
        category: Category,
        header: TomlEntry<'a>,
        document: &TomlDocument<'a>,
        declared: &DeclaredMoves<'a>,
        report: &mut ProblemReport,
    ) {
        let Some(table) = header.table(report) else {
            self.partial = true;
            return;
        };
        let mut misspelt = Vec::new();
        for entry in table.iter() {
            if let Some(field) = TimingField::from_name(entry.name) {
                self.timing[category.index()][field.index()] = Some(entry);
            } else if entry.name == "moves" {
                let items = entry.list(report);
                self.partial |= items.is_none();
                items
                    .into_iter()
                    .flatten()
                    .for_each(|item| self.list(category, item, declared, report));
            } else {
                let known = TimingField::NAMES.iter().copied().chain(["moves"]);
                misspelt.extend(entry.unknown_key("a category", known, report));
            }
        }
        self.partial |= misspelt.contains(&"moves");
        for field in TimingField::ALL.iter().filter(|field| field.is_required()) {
            let name = field.name();
            if table.get(name).is_none()
                && !misspelt.contains(&name)
                && !document.lost_key_of(header)
            {
                let message = format!("the category `{category}` has no `{name}`");
                report
                    .add(Code::MissingKey, header.key, message)
                    .help(format!("add a line such as `{name} = {}`", field.suggested(category)));
            }
        }
    }

    fn list(
        &mut self,
        category: Category,
        item: TomlEntry<'a>,
        declared: &DeclaredMoves<'a>,
        report: &mut ProblemReport,
    ) {
        let Some(name) = item.text(report) else { return };
        let Some(move_index) = declared.find(name) else {
            if let Some(meant) = declared.unknown_item(name, item, report) {
                self.listings[meant].in_doubt = true;
            }
            return;
        };
        let (first, earlier) =
            *self.listings[move_index].listed.get_or_insert((category, item.place));
        let name = Truncated(name);
        if first != category {
            let message = format!("`{name}` is in two categories, `{first}` and `{category}`");
            report
                .add(Code::TwoCategories, item.place, message)
                .note(format!("listed under `{category}`"))
                .also(earlier, format!("listed under `{first}`"))
                .help("a move has one category; remove it from the other");
        } else if earlier != item.place
            && !std::mem::replace(&mut self.listings[move_index].repeated, true)
        {
            report
                .add(Code::ListedTwice, item.place, format!("`{category}` lists `{name}` twice"))
                .also(earlier, "first listed here")
                .help("remove one");
        }
    }

    fn cooldowns(
        &mut self,
        entry: TomlEntry<'a>,
        declared: &DeclaredMoves<'a>,
        report: &mut ProblemReport,
    ) {
        for entry in entry.table(report).unwrap_or_default().iter() {
            let Some(move_index) = declared.find(entry.name) else {
                declared.unknown_key(entry, report);
                self.unclaimed.push(entry);
                continue;
            };
            let first = *self.listings[move_index].cooldown.get_or_insert(entry);
            if first.key != entry.key {
                let message = format!("`{}` is given two cooldowns", Truncated(entry.name));
                report
                    .add(Code::DuplicateKey, entry.key, message)
                    .note("given again here")
                    .also(first.key, "first given here")
                    .help("remove one; letter case does not make another move");
                self.unclaimed.push(entry);
            }
        }
    }
}
