//! Decides what a reference means: a category's value, a move's, or a rule.
//!
//! A move may be named like a category, as `Dribble` is like `dribble`. A category's own spelling,
//! in lower case with no quotes, always means the category. Any other spelling means the move if
//! there is one.

use std::ops::Range;

use setpiece_playbook::{Category, Named};

use super::{FormulaScope, Variable};
use crate::diagnostic::{Code, ProblemReport, SourcePlace};
use crate::formula::FormulaReference;
use crate::syntax::TomlEntry;
use crate::text::{Truncated, one_of};
use crate::timing::TimingField;

/// What comes before the dot of a timing value.
#[derive(Clone, Copy)]
enum TimingOwner {
    Category(Category),
    Move(usize),
}

/// A name in a formula.
pub(crate) struct Mention {
    /// The TOML string that holds the formula.
    pub string: SourcePlace,
    /// The name's bytes in the formula, once the string's escapes are undone.
    pub part: Range<usize>,
    pub target: Mentioned,
}

/// What a name in a formula stands for.
pub(crate) enum Mentioned {
    Category(Category),
    Move(usize),
    Value(Variable),
}

/// A move's name as a formula must write it.
pub(crate) fn formula_spelling(name: &str) -> String {
    let is_word = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    match is_word && Category::from_name(name).is_none() {
        true => Truncated(name).to_string(),
        false => format!("'{}'", Truncated(name)),
    }
}

impl FormulaScope<'_> {
    /// The value that `reference` means, or nothing after an error here or in what it names.
    /// It is at the bytes `part` of the formula in `entry`.
    pub(super) fn lookup(
        &self,
        reference: FormulaReference<'_>,
        entry: TomlEntry<'_>,
        part: &Range<usize>,
        report: &mut ProblemReport,
    ) -> Option<Variable> {
        let field = TimingField::from_name(&reference.field.to_ascii_lowercase());
        let owner = self.owner(reference);
        let found = match (owner, field) {
            (Some(TimingOwner::Category(category)), Some(field)) => {
                Some(Variable::Timing(category, field))
            }
            (Some(TimingOwner::Move(move_index)), Some(TimingField::Cooldown))
                if self.balance.cooldown(move_index).is_some() =>
            {
                Some(Variable::Cooldown(move_index))
            }
            (Some(TimingOwner::Move(move_index)), Some(field)) => {
                self.balance.category(move_index).map(|category| Variable::Timing(category, field))
            }
            (owner, _) => {
                let rule = self.rules.find(reference.owner, reference.field);
                let rule = rule.filter(|&at| self.rules.all[at].number.is_some());
                let may_be_hidden = self.declared.partial && field.is_some();
                if rule.is_none() && !may_be_hidden {
                    self.unknown(reference, owner.is_some(), entry, part, report);
                }
                rule.map(Variable::Rule)
            }
        };
        // In `keeper.parry_min`, `keeper` is a section of the rules and not the category.
        let owner =
            owner.filter(|_| !matches!(found, Some(Variable::Rule(_)))).map(|it| match it {
                TimingOwner::Category(category) => Mentioned::Category(category),
                TimingOwner::Move(move_index) => Mentioned::Move(move_index),
            });
        let named = reference.parts(part).into_iter().zip([owner, found.map(Mentioned::Value)]);
        self.mentions.borrow_mut().extend(
            named.filter_map(|(part, it)| Some(Mention { string: entry.place, part, target: it? })),
        );
        found
    }

    fn owner(
        &self,
        FormulaReference { owner, quoted, .. }: FormulaReference<'_>,
    ) -> Option<TimingOwner> {
        let category =
            |name: &str| Category::from_name(name).filter(|_| !quoted).map(TimingOwner::Category);
        category(owner)
            .or_else(|| self.declared.find(owner).map(TimingOwner::Move))
            .or_else(|| category(&owner.to_ascii_lowercase()))
    }

    fn unknown(
        &self,
        reference: FormulaReference<'_>,
        has_timing: bool,
        entry: TomlEntry<'_>,
        part: &Range<usize>,
        report: &mut ProblemReport,
    ) {
        let (place, [owner_part, field_part]) = (entry.within(part.clone()), reference.parts(part));
        let (owner, field) = (Truncated(reference.owner), Truncated(reference.field));
        let rules = self.rules.all.iter().filter(|rule| rule.number.is_some());
        let in_section =
            rules.clone().filter(|it| it.section.eq_ignore_ascii_case(reference.owner));
        let timing = TimingField::NAMES.iter().copied().filter(|_| has_timing);
        let fields: Vec<_> = timing.chain(in_section.map(|rule| rule.key.name)).collect();

        if reference.field.is_empty() {
            let help = match fields.first() {
                Some(first) => format!("say which of its values, such as `{owner}.{first}`"),
                None => "write a number, or a reference such as `dribble.cooldown`".to_owned(),
            };
            report
                .add(Code::UnknownReference, place, format!("`{owner}` is not a value"))
                .help(help);
        } else if fields.is_empty() {
            let others = Category::NAMES.iter().copied().chain(rules.map(|rule| rule.section));
            let meant = report.closest(reference.owner, others.clone()).map(str::to_owned);
            let meant = meant.or_else(|| {
                report.closest(reference.owner, self.declared.names()).map(formula_spelling)
            });
            let message = format!("there is no category, move or section of the rules `{owner}`");
            report
                .add(Code::UnknownReference, place, message)
                .remedy(meant.as_ref().map(|it| entry.respell_part(owner_part, it).uncertain()))
                .suggest(meant.map(|meant| format!("{meant}.{field}")).as_deref())
                .help("a name with spaces or signs goes in single quotes: `'Power Shot'.cooldown`");
        } else {
            let meant = report.closest(reference.field, fields.iter().copied());
            report
                .add(
                    Code::UnknownReference,
                    place,
                    format!("`{owner}` has no `{field}` to refer to"),
                )
                .suggest(meant)
                .remedy(meant.map(|meant| entry.respell_part(field_part, meant)))
                .help(format!("use {}", one_of(fields)));
        }
    }
}
