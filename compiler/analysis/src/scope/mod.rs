//! The values that formulas can refer to, each worked out once and after those it depends on.

mod lookup;
mod order;

use std::cell::RefCell;
use std::collections::HashMap;

pub(crate) use lookup::{Mention, Mentioned, formula_spelling};
use setpiece_playbook::settings::Range;
use setpiece_playbook::{Category, Hertz, Micros, Named, Timing};

use crate::declarations::{Balance, DeclaredMoves, StatedRules};
use crate::diagnostic::{ProblemReport, SourcePlace};
use crate::formula::{Formula, Quantity, round};
use crate::syntax::{TomlEntry, TomlValue};
use crate::timing::TimingField;

/// A value that a formula can refer to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Variable {
    Timing(Category, TimingField),
    /// The entry in `[cooldowns]` of the move at this position among the declared moves.
    Cooldown(usize),
    /// The rule at this position.
    Rule(usize),
}

/// A formula, with what each of its references means and where it is.
struct BoundFormula<'a> {
    formula: Formula<'a>,
    inputs: Vec<(Variable, SourcePlace)>,
}

pub(crate) struct FormulaScope<'a> {
    pub declared: &'a DeclaredMoves<'a>,
    pub balance: &'a Balance<'a>,
    pub rules: &'a StatedRules<'a>,
    /// Before rounding. A symbol is absent if it has an error, or depends on one that does.
    values: HashMap<Variable, (f64, Range)>,
    /// Every name that a formula has used so far.
    pub mentions: RefCell<Vec<Mention>>,
}

impl<'a> FormulaScope<'a> {
    /// Works out every named value.
    pub fn resolve(
        declared: &'a DeclaredMoves<'a>,
        balance: &'a Balance<'a>,
        rules: &'a StatedRules<'a>,
        report: &mut ProblemReport,
    ) -> Self {
        let mut scope =
            Self { declared, balance, rules, values: HashMap::new(), mentions: RefCell::default() };
        let mut stated = Vec::new();
        for &category in Category::ALL {
            for &field in TimingField::ALL {
                let variable = Variable::Timing(category, field);
                match balance.timing(category, field) {
                    Some(entry) => stated.push((variable, entry, field.range())),
                    None if field.is_required() => {}
                    None => _ = scope.values.insert(variable, (0.0, field.range())),
                }
            }
        }
        let cooldown = TimingField::Cooldown.range();
        for move_index in 0..declared.moves.len() {
            stated.extend(
                balance
                    .cooldown(move_index)
                    .map(|it| (Variable::Cooldown(move_index), it, cooldown)),
            );
        }
        for (at, rule) in rules.all.iter().enumerate() {
            match (rule.number, rule.stated) {
                (Some((range, _)), Some(entry)) => stated.push((Variable::Rule(at), entry, range)),
                (Some((range, default)), None) if !rules.partial => {
                    scope.values.insert(Variable::Rule(at), (default, range));
                }
                _ => {}
            }
        }
        // In the order of the source, so that a cycle is shown from its first line.
        stated.sort_by_key(|(_, entry, _)| entry.key);

        let (named, formulas): (Vec<_>, Vec<_>) = stated
            .into_iter()
            .filter_map(|(variable, entry, range)| {
                Some(((variable, range), scope.bind(entry, report)?))
            })
            .unzip();
        let variables: Vec<_> = named.iter().map(|(variable, _)| *variable).collect();
        for at in order::inputs_first(&variables, &formulas, &scope, report) {
            let (variable, range) = named[at];
            if let Some(value) = scope.evaluate(&formulas[at], range, report) {
                scope.values.insert(variable, (value, range));
            }
        }
        for &entry in &balance.unclaimed {
            scope.number(entry, cooldown, report);
        }
        scope
    }

    /// Works out a value that nothing can refer to.
    pub fn number(
        &self,
        entry: TomlEntry<'a>,
        range: Range,
        report: &mut ProblemReport,
    ) -> Option<f32> {
        // Most values are plain numbers in range, which need no formula built for them.
        if let TomlValue::Number(number) = *entry.value
            && range.holds(round(number))
        {
            return Some(round(number) as f32);
        }
        self.exact(entry, range, report).map(|value| round(value) as f32)
    }

    /// As [`Self::number`], before it is rounded and narrowed.
    pub fn exact(
        &self,
        entry: TomlEntry<'a>,
        range: Range,
        report: &mut ProblemReport,
    ) -> Option<f64> {
        self.evaluate(&self.bind(entry, report)?, range, report)
    }

    /// A named value as the playbook will hold it.
    pub fn rounded(&self, variable: Variable) -> Option<f64> {
        self.values.get(&variable).map(|&(value, _)| round(value))
    }

    /// A named time as the playbook will hold it.
    pub fn time(&self, variable: Variable) -> Option<Micros> {
        self.rounded(variable).map(Micros::from_seconds)
    }

    /// A category's spring frequency.
    pub fn frequency(&self, category: Category) -> Option<Hertz> {
        self.rounded(Variable::Timing(category, TimingField::Frequency)).map(Hertz::new)
    }

    /// The three values that a category must state.
    pub fn timing(&self, category: Category) -> Option<Timing> {
        Some(Timing {
            cooldown: self.time(Variable::Timing(category, TimingField::Cooldown))?,
            duration: self.time(Variable::Timing(category, TimingField::Duration))?,
            frequency: self.frequency(category)?,
        })
    }

    /// How a formula would refer to `symbol`.
    pub fn name(&self, variable: Variable) -> String {
        match variable {
            Variable::Timing(category, field) => format!("{category}.{}", field.name()),
            Variable::Cooldown(move_index) => {
                format!("{}.cooldown", formula_spelling(self.declared.moves[move_index].entry.name))
            }
            Variable::Rule(at) => {
                format!("{}.{}", self.rules.all[at].section, self.rules.all[at].key.name)
            }
        }
    }

    fn bind(&self, entry: TomlEntry<'a>, report: &mut ProblemReport) -> Option<BoundFormula<'a>> {
        let formula = Formula::read(entry, report)?;
        // Every reference is looked up before any failure ends the work.
        let inputs: Vec<_> = formula
            .references()
            .map(|(reference, part)| {
                Some((self.lookup(reference, entry, &part, report)?, entry.within(part)))
            })
            .collect();
        Some(BoundFormula { inputs: inputs.into_iter().collect::<Option<_>>()?, formula })
    }

    fn evaluate(
        &self,
        bound: &BoundFormula<'a>,
        range: Range,
        report: &mut ProblemReport,
    ) -> Option<f64> {
        let quantity = |(variable, _): &(Variable, SourcePlace)| {
            self.values.get(variable).map(|&(value, range)| Quantity::new(value, range.unit))
        };
        let inputs: Vec<_> = bound.inputs.iter().map(quantity).collect::<Option<_>>()?;
        bound.formula.evaluate(&inputs, range, report)
    }
}
