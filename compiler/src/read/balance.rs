//! Reads `balance.toml`: the categories, which moves are in each, and single moves' cooldowns.

use setpiece_playbook::limits::{COOLDOWN, DURATION, FREQUENCY};
use setpiece_playbook::settings::Range;
use setpiece_playbook::{Category, Named};

use super::Roster;
use crate::diagnostic::{Code, Place, Report, Shown, one_of};
use crate::syntax::{Document, Entry};

/// One of the three values that a category gives its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Field {
    Cooldown,
    Duration,
    Frequency,
}

impl Named for Field {
    const ALL: &'static [Self] = &[Self::Cooldown, Self::Duration, Self::Frequency];
    const NAMES: &'static [&'static str] = &crate::resolved::TIMING;

    fn index(self) -> usize {
        self as usize
    }

    fn about(self) -> &'static str {
        match self {
            Self::Cooldown => "The time from a move's start until the same move can start again.",
            Self::Duration => {
                "How long a move takes. Its wind-up, active window and pose stretch to fit."
            }
            Self::Frequency => {
                "How stiff the joint springs are. A higher one gets a limb to its pose sooner."
            }
        }
    }
}

impl Field {
    pub fn range(self) -> Range {
        [COOLDOWN, DURATION, FREQUENCY][self.index()]
    }

    /// This value of a category's suggested timing.
    pub fn suggested(self, category: Category) -> f64 {
        let timing = category.suggested();
        [timing.cooldown.seconds(), timing.duration.seconds(), timing.frequency.get()][self.index()]
    }
}

/// What `balance.toml` says about one move.
#[derive(Clone, Copy, Default)]
struct Listing<'a> {
    listed: Option<(Category, Place)>,
    /// Whether a list with an error in it probably meant this move.
    in_doubt: bool,
    /// Whether its list has repeated it, which is said only once.
    repeated: bool,
    cooldown: Option<Entry<'a>>,
}

/// `balance.toml`, with its names looked up and its values not yet worked out.
#[derive(Default)]
pub(crate) struct Balance<'a> {
    timing: [[Option<Entry<'a>>; 3]; Category::COUNT],
    /// One for each of the roster's moves.
    listings: Vec<Listing<'a>>,
    /// Cooldowns that no move takes, whose values are still worth checking.
    pub unclaimed: Vec<Entry<'a>>,
    /// Whether an error may have hidden a list, so that a move in none proves nothing.
    partial: bool,
}

impl<'a> Balance<'a> {
    pub fn read(document: &'a Document<'a>, roster: &Roster<'a>, report: &mut Report) -> Self {
        let listings = vec![Listing::default(); roster.members.len()];
        let mut balance = Self { listings, partial: document.lost_anything(), ..Self::default() };
        // Which categories need no complaint that they are missing.
        let mut seen = [document.partial; Category::COUNT];
        for entry in document.root().iter() {
            match entry.name {
                "categories" => balance.categories(entry, document, roster, &mut seen, report),
                "cooldowns" => balance.cooldowns(entry, roster, report),
                _ => balance.misplaced(entry, &mut seen, report),
            }
        }
        for &category in Category::ALL.iter().filter(|category| !seen[category.index()]) {
            let values =
                Field::ALL.iter().map(|f| format!("{} = {}", f.name(), f.suggested(category)));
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
    pub fn timing(&self, category: Category, field: Field) -> Option<Entry<'a>> {
        self.timing[category.index()][field.index()]
    }

    /// A move's entry in `[cooldowns]`.
    pub fn cooldown(&self, member: usize) -> Option<Entry<'a>> {
        self.listings[member].cooldown
    }

    /// A move's category, unless an error leaves it in doubt.
    pub fn category(&self, member: usize) -> Option<Category> {
        let unlisted = self.is_unlisted(member).then_some(Category::Light);
        self.listings[member].listed.map(|(category, _)| category).or(unlisted)
    }

    /// Where a category lists a move.
    pub fn listed(&self, member: usize) -> Option<Place> {
        self.listings[member].listed.map(|(_, place)| place)
    }

    /// Whether it is certain that no category lists a move.
    pub fn is_unlisted(&self, member: usize) -> bool {
        let listing = &self.listings[member];
        listing.listed.is_none() && !listing.in_doubt && !self.partial
    }

    fn misplaced(&mut self, entry: Entry<'a>, seen: &mut [bool], report: &mut Report) {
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
        entry: Entry<'a>,
        document: &Document<'a>,
        roster: &Roster<'a>,
        seen: &mut [bool],
        report: &mut Report,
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
                let message = format!("there is no category `{}`", Shown(entry.name));
                let all = one_of(Category::NAMES.iter().copied());
                report
                    .add(Code::UnknownCategory, entry.key, message)
                    .suggest(meant)
                    .help(format!("the eight are fixed: use {all}"));
                Category::from_name(meant.filter(|meant| table.get(meant).is_none())?)
            });
            match category
                .filter(|category| self.timing[category.index()].iter().all(Option::is_none))
            {
                Some(category) => {
                    seen[category.index()] = true;
                    self.one_category(category, entry, document, roster, report);
                }
                None => self.partial = true,
            }
        }
    }

    fn one_category(
        &mut self,
        category: Category,
        header: Entry<'a>,
        document: &Document<'a>,
        roster: &Roster<'a>,
        report: &mut Report,
    ) {
        let Some(table) = header.table(report) else {
            self.partial = true;
            return;
        };
        let mut misspelt = Vec::new();
        for entry in table.iter() {
            if let Some(field) = Field::from_name(entry.name) {
                self.timing[category.index()][field.index()] = Some(entry);
            } else if entry.name == "moves" {
                let items = entry.list(report);
                self.partial |= items.is_none();
                items
                    .into_iter()
                    .flatten()
                    .for_each(|item| self.list(category, item, roster, report));
            } else {
                let known = Field::NAMES.iter().copied().chain(["moves"]);
                misspelt.extend(entry.unknown_key("a category", known, report));
            }
        }
        self.partial |= misspelt.contains(&"moves");
        for field in Field::ALL {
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
        item: Entry<'a>,
        roster: &Roster<'a>,
        report: &mut Report,
    ) {
        let Some(name) = item.text(report) else { return };
        let Some(member) = roster.find(name) else {
            if let Some(meant) = roster.unknown(name, item.place, report) {
                self.listings[meant].in_doubt = true;
            }
            return;
        };
        let (first, earlier) = *self.listings[member].listed.get_or_insert((category, item.place));
        let name = Shown(name);
        if first != category {
            let message = format!("`{name}` is in two categories, `{first}` and `{category}`");
            report
                .add(Code::TwoCategories, item.place, message)
                .note(format!("listed under `{category}`"))
                .also(earlier, format!("listed under `{first}`"))
                .help("a move has one category; remove it from the other");
        } else if earlier != item.place
            && !std::mem::replace(&mut self.listings[member].repeated, true)
        {
            report
                .add(Code::ListedTwice, item.place, format!("`{category}` lists `{name}` twice"))
                .also(earlier, "first listed here")
                .help("remove one");
        }
    }

    fn cooldowns(&mut self, entry: Entry<'a>, roster: &Roster<'a>, report: &mut Report) {
        for entry in entry.table(report).unwrap_or_default().iter() {
            let Some(member) = roster.find(entry.name) else {
                roster.unknown(entry.name, entry.key, report);
                self.unclaimed.push(entry);
                continue;
            };
            let first = *self.listings[member].cooldown.get_or_insert(entry);
            if first.key != entry.key {
                let message = format!("`{}` is given two cooldowns", Shown(entry.name));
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
