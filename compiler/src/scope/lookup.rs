//! Decides what a reference means: a category's value, a move's, or a rule.
//!
//! A move may be named like a category, as `Dribble` is like `dribble`. A category's own spelling,
//! in lower case with no quotes, always means the category. Any other spelling means the move if
//! there is one.

use setpiece_playbook::{Category, Named};

use super::{Scope, Symbol};
use crate::diagnostic::{Code, Place, Report, Shown, one_of};
use crate::formula::Reference;
use crate::read::Field;

enum Owner {
    Category(Category),
    Move(usize),
}

/// A move's name as a formula must write it.
pub(super) fn spelling(name: &str) -> String {
    let is_word = name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    match is_word && Category::from_name(name).is_none() {
        true => Shown(name).to_string(),
        false => format!("'{}'", Shown(name)),
    }
}

impl Scope<'_> {
    /// The value that `reference` means, or nothing after an error here or in what it names.
    pub(super) fn lookup(
        &self,
        reference: Reference<'_>,
        place: Place,
        report: &mut Report,
    ) -> Option<Symbol> {
        let field = Field::from_name(&reference.field.to_ascii_lowercase());
        match (self.owner(reference), field) {
            (Some(Owner::Category(category)), Some(field)) => Some(Symbol::Timing(category, field)),
            (Some(Owner::Move(member)), Some(Field::Cooldown))
                if self.balance.cooldown(member).is_some() =>
            {
                Some(Symbol::Cooldown(member))
            }
            (Some(Owner::Move(member)), Some(field)) => {
                Some(Symbol::Timing(self.balance.category(member)?, field))
            }
            (owner, _) => {
                let rule = self.rules.find(reference.owner, reference.field);
                let rule = rule.filter(|&at| self.rules.all[at].number.is_some());
                let may_be_hidden = self.roster.partial && field.is_some();
                if rule.is_none() && !may_be_hidden {
                    self.unknown(reference, owner.is_some(), place, report);
                }
                rule.map(Symbol::Rule)
            }
        }
    }

    fn owner(&self, Reference { owner, quoted, .. }: Reference<'_>) -> Option<Owner> {
        let category =
            |name: &str| Category::from_name(name).filter(|_| !quoted).map(Owner::Category);
        category(owner)
            .or_else(|| self.roster.find(owner).map(Owner::Move))
            .or_else(|| category(&owner.to_ascii_lowercase()))
    }

    fn unknown(
        &self,
        reference: Reference<'_>,
        has_timing: bool,
        place: Place,
        report: &mut Report,
    ) {
        let (owner, field) = (Shown(reference.owner), Shown(reference.field));
        let rules = self.rules.all.iter().filter(|rule| rule.number.is_some());
        let in_section =
            rules.clone().filter(|it| it.section.eq_ignore_ascii_case(reference.owner));
        let timing = Field::NAMES.iter().copied().filter(|_| has_timing);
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
            let meant = meant
                .or_else(|| report.closest(reference.owner, self.roster.names()).map(spelling));
            let message = format!("there is no category, move or section of the rules `{owner}`");
            report
                .add(Code::UnknownReference, place, message)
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
                .help(format!("use {}", one_of(fields)));
        }
    }
}
