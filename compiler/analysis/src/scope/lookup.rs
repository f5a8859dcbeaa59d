//! Decides what a reference means: a category's value, a move's, or a rule.
//!
//! A move may be named like a category, as `Dribble` is like `dribble`. A category's own spelling,
//! with no quotes, always means the category. Any other spelling means the move if there is one.

use std::ops::Range;

use setpiece_playbook::{Category, Named, is_word};

use super::{FieldOwner, FormulaScope, Variable};
use crate::declarations::REMOVED_HELP;
use crate::diagnostic::{Code, ProblemReport};
use crate::formula::FormulaReference;
use crate::syntax::TomlEntry;
use crate::text::{Truncated, one_of};
use crate::timing::TimingField;

/// What comes before the dot, by its position among those declared.
#[derive(Clone, Copy)]
enum Owner {
    Category(usize),
    Move(usize),
}

/// A name in a formula.
pub(crate) struct Mention<'a> {
    /// The TOML string that holds the formula.
    pub string: TomlEntry<'a>,
    /// The name's bytes in the formula, once the string's escapes are undone.
    pub part: Range<usize>,
    pub target: Mentioned,
}

/// What a name in a formula stands for.
pub(crate) enum Mentioned {
    Category(usize),
    Move(usize),
    /// A team's field, whoever's value of it is meant.
    Field(usize),
    Value(Variable),
}

/// Why a reference leads to no value.
enum NoValue {
    /// An error elsewhere, which has been reported, hides it.
    Hidden,
    /// Its owner has nothing of that name.
    Unknown,
    /// It is the field at this position, of which the owner has no single number.
    NotANumber(usize),
}

/// A move's name as a message shows it in a formula.
pub(crate) fn formula_spelling(name: &str) -> String {
    match is_word(name) && Category::from_name(name).is_none() {
        true => Truncated(name).to_string(),
        false => format!("'{}'", Truncated(name)),
    }
}

/// A move's name as a formula must write it. One with both sorts of quote cannot be written.
pub(crate) fn written_in_formula(name: &str, is_category: bool) -> Option<String> {
    if is_word(name) && !is_category {
        return Some(name.to_owned());
    }
    let quote = ['\'', '"'].into_iter().find(|&quote| !name.contains(quote))?;
    Some(format!("{quote}{name}{quote}"))
}

impl<'a> FormulaScope<'a> {
    /// The value that `reference` means, or nothing after an error here or in what it names.
    /// It is at the bytes `part` of the formula in `entry`.
    pub(super) fn lookup(
        &self,
        reference: FormulaReference<'_>,
        entry: TomlEntry<'a>,
        part: &Range<usize>,
        report: &mut ProblemReport,
    ) -> Option<Variable> {
        let (owner, found) = self.find(reference);
        match found {
            Ok(_) | Err(NoValue::Hidden) => {}
            Err(NoValue::Unknown) => self.unknown(reference, owner, entry, part, report),
            Err(NoValue::NotANumber(field)) => {
                let (owner, name) = (Truncated(reference.owner), Truncated(reference.field));
                let message = format!("`{owner}` has no number in `{name}` to refer to");
                report
                    .add(Code::UnknownReference, entry.within(part.clone()), message)
                    .also(self.fields.all[field].header.key, "the field is declared here")
                    .help("a formula can use a number or an integer that has a value, and no list");
            }
        }

        let [owner_part, field_part] = reference.parts(part);
        if let Some(Owner::Move(_)) = owner {
            let respell = |now: &str| {
                let is_category = self.balance.categories.find(now).is_some();
                let written = written_in_formula(now, is_category);
                entry.respell_part(
                    owner_part.clone(),
                    &written.unwrap_or_else(|| formula_spelling(now)),
                )
            };
            self.declared.warn_if_former(
                reference.owner,
                entry.within(owner_part.clone()),
                respell,
                report,
            );
        }
        let owner = owner.map(|it| match it {
            Owner::Category(at) => Mentioned::Category(at),
            Owner::Move(at) => Mentioned::Move(at),
        });
        let found = found.ok();
        let field = found.and_then(|variable| match variable {
            Variable::Field(_, field) => Some(Mentioned::Field(field)),
            _ => None,
        });
        let last_word = field_part.start + reference.field.find('.').map_or(0, |at| at + 1);
        let named = [
            (owner_part, owner),
            (last_word..field_part.end, field),
            (field_part, found.map(Mentioned::Value)),
        ];
        let mention =
            |(part, target): (_, Option<_>)| Some(Mention { string: entry, part, target: target? });
        self.mentions.borrow_mut().extend(named.into_iter().filter_map(mention));
        found
    }

    fn find(&self, reference: FormulaReference<'_>) -> (Option<Owner>, Result<Variable, NoValue>) {
        let rule = self.rules.find(reference.owner, reference.field);
        let rule = rule.filter(|&at| self.rules.all[at].number.is_some());
        // In `keeper.parry_min`, `keeper` is a section of the rules and not the category.
        let owner = self.owner(reference).filter(|_| rule.is_none());
        let found = match (rule, owner) {
            (Some(rule), _) => Ok(Variable::Rule(rule)),
            (None, Some(owner)) => self.value_of(owner, reference.field),
            (None, None) if self.may_hide_owner(reference) => Err(NoValue::Hidden),
            (None, None) => Err(NoValue::Unknown),
        };
        (owner, found)
    }

    /// Each word that gives a value after `owner` and a dot, with that value unless an error hides it.
    pub fn offered(&self, owner: &str, quoted: bool) -> Vec<(String, Option<Variable>)> {
        let found = self.owner(FormulaReference { owner, quoted, field: "" });
        let offer =
            |field: String| match self.find(FormulaReference { owner, quoted, field: &field }).1 {
                Ok(variable) => Some((field, Some(variable))),
                Err(NoValue::Hidden) => Some((field, None)),
                Err(NoValue::Unknown | NoValue::NotANumber(_)) => None,
            };
        self.values_of(owner, found).into_iter().filter_map(offer).collect()
    }

    fn owner(&self, FormulaReference { owner, quoted, .. }: FormulaReference<'_>) -> Option<Owner> {
        let categories = Some(&self.balance.categories).filter(|_| !quoted);
        (categories.and_then(|it| it.find(owner)).map(Owner::Category))
            .or_else(|| self.declared.find(owner).map(Owner::Move))
            .or_else(|| categories?.find_folded(owner).map(Owner::Category))
    }

    /// Whether an error may have hidden the move or the category that `reference` is to.
    fn may_hide_owner(&self, reference: FormulaReference<'_>) -> bool {
        let is_section =
            self.rules.all.iter().any(|it| it.section.eq_ignore_ascii_case(reference.owner));
        (self.declared.partial || self.balance.categories.partial)
            && !reference.field.is_empty()
            && !is_section
    }

    fn value_of(&self, owner: Owner, written: &str) -> Result<Variable, NoValue> {
        let lower = written.to_ascii_lowercase();
        if let Some(field) = TimingField::from_name(&lower) {
            let variable = match owner {
                Owner::Category(at) => self.category_timing(at, field),
                Owner::Move(at) => self.move_timing(at, field),
            };
            return variable.ok_or(NoValue::Hidden);
        }
        if lower.starts_with("fields.") {
            return self.field_of(owner, &written["fields.".len()..]);
        }
        let Owner::Move(at) = owner else { return Err(NoValue::Unknown) };
        let declared = &self.declared.moves[at];
        match declared.number_keys().find(|(key, _)| key.name == lower) {
            Some(_) if lower == "weak_foot" && declared.table.get(&lower).is_none() => {
                self.rules.find("body", &lower).map(Variable::Rule).ok_or(NoValue::Unknown)
            }
            Some((key, _)) => Ok(Variable::MoveKey(at, key.name)),
            None if declared.kind().is_none() && !declared.is_external() => Err(NoValue::Hidden),
            None => Err(NoValue::Unknown),
        }
    }

    fn field_of(&self, owner: Owner, name: &str) -> Result<Variable, NoValue> {
        let missing = if self.fields.partial { NoValue::Hidden } else { NoValue::Unknown };
        let field = self.fields.find(name).ok_or(missing)?;
        let definition = self.fields.all[field].definition.as_ref().ok_or(NoValue::Hidden)?;
        self.fields.all[field].single_measure().ok_or(NoValue::NotANumber(field))?;
        let owners = self.field_owners(match owner {
            Owner::Category(at) => FieldOwner::Category(at),
            Owner::Move(at) => FieldOwner::Move(at),
        });
        let mut owners = owners.ok_or(NoValue::Hidden)?.into_iter();
        match owners.find(|&it| self.field_entry(it, field).is_some()) {
            Some(source) => Ok(Variable::Field(source, field)),
            None if definition.is_required && matches!(owner, Owner::Move(_)) => {
                Err(NoValue::Hidden)
            }
            None => Err(NoValue::NotANumber(field)),
        }
    }

    /// All that may follow the dot after `name`.
    fn values_of(&self, name: &str, owner: Option<Owner>) -> Vec<String> {
        let mut known: Vec<&str> = Vec::new();
        known.extend(TimingField::NAMES.iter().filter(|_| owner.is_some()));
        if let Some(Owner::Move(at)) = owner {
            known.extend(self.declared.moves[at].number_keys().map(|(key, _)| key.name));
        }
        let rules = self.rules.all.iter().filter(|it| it.number.is_some());
        known
            .extend(rules.filter(|it| it.section.eq_ignore_ascii_case(name)).map(|it| it.key.name));
        let fields = self.fields.all.iter().filter(|it| owner.and(it.single_measure()).is_some());
        let fields = fields.map(|field| format!("fields.{}", field.header.name));
        known.into_iter().map(str::to_owned).chain(fields).collect()
    }

    fn unknown(
        &self,
        reference: FormulaReference<'_>,
        found: Option<Owner>,
        entry: TomlEntry<'_>,
        part: &Range<usize>,
        report: &mut ProblemReport,
    ) {
        let (place, [owner_part, field_part]) = (entry.within(part.clone()), reference.parts(part));
        let (owner, field) = (Truncated(reference.owner), Truncated(reference.field));
        let known = self.values_of(reference.owner, found);
        let known = || known.iter().map(String::as_str);

        if reference.field.is_empty() {
            let help = match known().next() {
                Some(first) => format!("say which of its values, such as `{owner}.{first}`"),
                None => "write a number, or a reference such as `dribble.cooldown`".to_owned(),
            };
            report
                .add(Code::UnknownReference, place, format!("`{owner}` is not a value"))
                .help(help);
        } else if let Some(removal) =
            self.declared.removal(reference.owner).filter(|_| found.is_none())
        {
            report
                .add(Code::UnknownReference, place, format!("there is no move `{owner}`"))
                .also(removal, "it is removed here")
                .help(REMOVED_HELP);
        } else if known().next().is_none() {
            let sections = self.rules.all.iter().map(|rule| rule.section);
            let others = self.balance.categories.names().chain(sections);
            let meant = report.closest(reference.owner, others).map(str::to_owned);
            let meant = meant.or_else(|| {
                report.closest(reference.owner, self.declared.names()).map(formula_spelling)
            });
            let help = match reference.owner {
                "fields" => format!("say whose, as in `Shoot.fields.{field}`"),
                _ => "a name with spaces or signs goes in single quotes: `'Power Shot'.cooldown`"
                    .into(),
            };
            let message = format!("there is no category, move or section of the rules `{owner}`");
            report
                .add(Code::UnknownReference, place, message)
                .remedy(
                    meant
                        .as_ref()
                        .map(|it| entry.respell_part(owner_part, it).with_certainty(false)),
                )
                .suggest(meant.map(|meant| format!("{meant}.{field}")).as_deref())
                .help(help);
        } else {
            let in_fields = known().find(|it| it.strip_prefix("fields.") == Some(reference.field));
            let meant = in_fields.or_else(|| report.closest(reference.field, known()));
            report
                .add(
                    Code::UnknownReference,
                    place,
                    format!("`{owner}` has no `{field}` to refer to"),
                )
                .suggest(meant)
                .remedy(meant.map(|meant| entry.respell_part(field_part, meant)))
                .help(format!("use {}", one_of(known())));
        }
    }
}
