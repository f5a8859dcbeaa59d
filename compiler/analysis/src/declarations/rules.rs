//! Matches the lines of `rules.toml` to the rules, whose numbers formulas may refer to.

use setpiece_playbook::Rules;
use setpiece_playbook::settings::{KeySpec, Range, Shape, Value};

use crate::diagnostic::{Code, ProblemReport};
use crate::formula::widen;
use crate::syntax::{TomlDocument, TomlEntry};

/// One key of one section.
pub(crate) struct StatedRule<'a> {
    pub section: &'static str,
    pub key: &'static KeySpec,
    /// Its range and default, if it is a number.
    pub number: Option<(Range, f64)>,
    pub stated: Option<TomlEntry<'a>>,
}

/// Every rule, with the line that sets it.
pub(crate) struct StatedRules<'a> {
    pub all: Vec<StatedRule<'a>>,
    /// Whether an error may have hidden a line, so that the defaults cannot be trusted.
    pub partial: bool,
}

impl<'a> StatedRules<'a> {
    /// `documents` are the farthest parent's first, and the last to set a rule gives its value.
    pub fn read(documents: &[&'a TomlDocument<'a>], report: &mut ProblemReport) -> Self {
        let defaults = Rules::default();
        let sections = defaults.sections();
        let mut all = Vec::new();
        for &(section, _, table) in &sections {
            let entries = table.entries();
            all.extend(table.keys().iter().map(|key| {
                let default = entries.iter().find(|(other, _)| other.name == key.name);
                let number = match (key.shape, default) {
                    (Shape::Number(range), Some((_, Value::Number(n)))) => Some((range, widen(*n))),
                    _ => None,
                };
                StatedRule { section, key, number, stated: None }
            }));
        }
        let mut rules = Self { all, partial: documents.iter().any(|it| it.lost_anything()) };

        for header in documents.iter().flat_map(|document| document.root().iter()) {
            let Some(&(section, _, table)) = sections.iter().find(|it| it.0 == header.name) else {
                rules.misplaced(header, "rules.toml", sections.iter().map(|it| it.0), report);
                continue;
            };
            for entry in header.table(report).unwrap_or_default().iter() {
                match rules
                    .find(section, entry.name)
                    .filter(|&at| rules.all[at].key.name == entry.name)
                {
                    Some(at) => rules.all[at].stated = Some(entry),
                    None => {
                        let known = table.keys().iter().map(|key| key.name);
                        rules.misplaced(entry, &format!("`[{section}]`"), known, report);
                    }
                }
            }
        }
        rules
    }

    /// The position of `section.key`, in any letter case.
    pub fn find(&self, section: &str, key: &str) -> Option<usize> {
        self.all.iter().position(|rule| {
            rule.section.eq_ignore_ascii_case(section) && rule.key.name.eq_ignore_ascii_case(key)
        })
    }

    fn misplaced(
        &mut self,
        entry: TomlEntry<'a>,
        owner: &str,
        known: impl Iterator<Item = &'static str> + Clone,
        report: &mut ProblemReport,
    ) {
        self.partial = true;
        match self.all.iter().find(|rule| rule.key.name == entry.name) {
            Some(rule) => {
                report
                    .add(
                        Code::UnknownKey,
                        entry.key,
                        format!("{owner} has no key `{}`", entry.name),
                    )
                    .help(format!("move it under `[{}]`", rule.section));
            }
            None => drop(entry.unknown_key(owner, known, report)),
        }
    }
}
