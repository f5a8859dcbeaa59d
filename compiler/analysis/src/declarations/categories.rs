//! Reads the `categories` of `balance.toml`: the eight, and those that a team adds to them.

use setpiece_playbook::limits::{MAX_NAME_CHARS, MAX_TEAM_CATEGORIES};
use setpiece_playbook::{Category, Named, fold_case, is_word};

use crate::diagnostic::{Code, ProblemReport, SourcePlace};
use crate::syntax::{LayeredTable, TomlDocument, TomlEntry, TomlTable};
use crate::text::{Truncated, one_of};
use crate::timing::TimingField;

/// A `[categories.name]` table, with any that variants lay over it.
pub(crate) struct DeclaredCategory<'a> {
    pub name: &'a str,
    /// Its first header.
    pub header: Option<TomlEntry<'a>>,
    /// The one of the eight that it is or extends, unless that has an error.
    pub base: Option<Category>,
    pub table: LayeredTable<'a>,
    /// The keys that an error may have hidden, so that they are not reported as missing.
    doubtful: Vec<&'static str>,
    /// The same for the whole category.
    in_doubt: bool,
}

/// The eight categories, and then the team's own in the order of the source.
pub(crate) struct DeclaredCategories<'a> {
    pub all: Vec<DeclaredCategory<'a>>,
    /// Whether an error may have hidden one of the team's.
    pub partial: bool,
}

impl<'a> DeclaredCategory<'a> {
    fn new(name: &'a str, base: Option<Category>) -> Self {
        let (header, table, doubtful, in_doubt) = Default::default();
        Self { name, header, base, table, doubtful, in_doubt }
    }
}

impl<'a> DeclaredCategories<'a> {
    pub fn new() -> Self {
        let eight = Category::ALL.iter().map(|&it| DeclaredCategory::new(it.name(), Some(it)));
        Self { all: eight.collect(), partial: false }
    }

    /// The position of the category that is spelt exactly so.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.all.iter().position(|category| category.name == name)
    }

    /// The same, in any letter case.
    pub fn find_folded(&self, name: &str) -> Option<usize> {
        let name = fold_case(name);
        self.all.iter().position(|category| fold_case(category.name) == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + Clone + '_ {
        self.all.iter().map(|category| category.name)
    }

    /// A category, and then the one that it takes the rest from, if it is the team's.
    pub fn with_base(&self, at: usize) -> impl Iterator<Item = usize> + use<> {
        let base = self.all[at].base.map(Named::index).filter(|&base| base != at);
        std::iter::once(at).chain(base)
    }

    /// Keeps the category with this name, or every one, from being reported as missing.
    pub fn excuse(&mut self, name: Option<&str>) {
        let named = self.all.iter_mut().filter(|it| name.is_none_or(|name| it.name == name));
        named.for_each(|category| category.in_doubt = true);
        self.partial |= name.is_none();
    }

    /// Adds the table under `header`, which is one of `siblings`. It gives the category's position,
    /// and whether its `moves` may have been lost to a slip.
    pub fn add(
        &mut self,
        header: TomlEntry<'a>,
        siblings: TomlTable<'a>,
        document: &TomlDocument<'a>,
        report: &mut ProblemReport,
    ) -> Option<(usize, bool)> {
        let lost_key = document.lost_key_of(header);
        let at =
            self.find(header.name).or_else(|| self.declare(header, siblings, lost_key, report));
        self.partial |= at.is_none();
        let (category, is_teams) = (&mut self.all[at?], at? >= Category::COUNT);
        category.header.get_or_insert(header);
        category.in_doubt |= lost_key || header.as_table().is_none();
        let table = header.table(report)?;
        category.table.push(table);

        let others = ["moves", "fields"].into_iter().chain(is_teams.then_some("extends"));
        let known = TimingField::NAMES.iter().copied().chain(others);
        let mut lost_moves = false;
        for entry in table.iter() {
            if entry.name == "extends" && is_teams {
                category.base = base(entry, report);
            } else if entry.name == "extends" {
                let message = format!("`{}` is one of the eight, and extends none", category.name);
                report.add(Code::UnknownKey, entry.key, message).help("remove it");
            } else if !known.clone().any(|key| key == entry.name) {
                let meant = entry.unknown_key("a category", known.clone(), report);
                lost_moves |= meant == Some("moves");
                category.doubtful.extend(meant);
            }
        }
        Some((at?, lost_moves))
    }

    /// The position for a name that is new: of a category of the team's, or of one that is misspelt.
    fn declare(
        &mut self,
        header: TomlEntry<'a>,
        siblings: TomlTable<'a>,
        lost_key: bool,
        report: &mut ProblemReport,
    ) -> Option<usize> {
        let (name, mut keys) =
            (Truncated(header.name), header.as_table().unwrap_or_default().iter());
        let extends = keys.any(|it| report.closest(it.name, ["extends"]).is_some());
        if (!extends && !lost_key) || self.find_folded(header.name).is_some() {
            let meant = report.closest(header.name, self.names());
            let eight = one_of(Category::NAMES.iter().copied());
            report
                .add(Code::UnknownCategory, header.key, format!("there is no category `{name}`"))
                .suggest(meant)
                .remedy(meant.map(|meant| header.respell_key(meant)))
                .help(format!("for one of your own, add `extends` with {eight}"));
            // A slip for a category that is otherwise missing is read as that category.
            let at = self.find(meant.filter(|meant| siblings.get(meant).is_none())?)?;
            return self.all[at].header.is_none().then_some(at);
        }
        if !is_word(header.name) || header.name.chars().nth(MAX_NAME_CHARS).is_some() {
            let help =
                format!("use up to {MAX_NAME_CHARS} letters, digits and `_`, with a letter first");
            report
                .add(Code::BadName, header.key, format!("`{name}` cannot name a category"))
                .help(help);
        }
        if self.all.len() == Category::COUNT + MAX_TEAM_CATEGORIES {
            let message =
                format!("a team's own categories are past the limit of {MAX_TEAM_CATEGORIES}");
            if !self.partial {
                report.add(Code::LimitExceeded, header.key, message).note("the first too many");
            }
            return None;
        }
        self.all.push(DeclaredCategory::new(header.name, None));
        Some(self.all.len() - 1)
    }

    /// Reports each of the eight that is missing or lacks a value, and says whether any is missing.
    /// `file` is where they belong.
    pub fn report_missing(&self, file: SourcePlace, report: &mut ProblemReport) -> bool {
        let mut is_any_missing = false;
        for (declared, &category) in self.all.iter().zip(Category::ALL).filter(|it| !it.0.in_doubt)
        {
            let required = TimingField::ALL.iter().filter(|field| field.is_required());
            let line =
                |field: &TimingField| format!("{} = {}", field.name(), field.suggested(category));
            let Some(header) = declared.header else {
                let values = required.map(line).collect::<Vec<_>>().join(", ");
                report
                    .add(
                        Code::MissingCategory,
                        file,
                        format!("the category `{category}` is not defined"),
                    )
                    .help(format!(
                        "all eight are needed; add `[categories.{category}]` with {values}"
                    ));
                is_any_missing = true;
                continue;
            };
            for field in required {
                let name = field.name();
                if declared.table.get(name).is_none() && !declared.doubtful.contains(&name) {
                    let message = format!("the category `{category}` has no `{name}`");
                    report
                        .add(Code::MissingKey, header.key, message)
                        .help(format!("add a line such as `{}`", line(field)));
                }
            }
        }
        is_any_missing
    }
}

fn base(entry: TomlEntry<'_>, report: &mut ProblemReport) -> Option<Category> {
    let at = entry.position_or(Category::NAMES, Code::UnknownCategory, report, |name| {
        let help = format!("use {}", one_of(Category::NAMES.iter().copied()));
        (format!("`{name}` is not one of the eight categories"), help)
    });
    at.map(|at| Category::ALL[at])
}
