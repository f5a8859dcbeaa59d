//! The values that formulas can refer to, each worked out once and after those it depends on.

mod lookup;
mod order;
mod variable;

use std::cell::RefCell;

use foldhash::HashMap;
pub(crate) use lookup::{Mention, Mentioned, formula_spelling, written_in_formula};
use setpiece_playbook::settings::Range;
use setpiece_playbook::{Category, Hertz, Micros, Named, Timing};
pub(crate) use variable::{FieldOwner, Variable};

use crate::declarations::{Balance, DeclaredFields, DeclaredMoves, StatedRules};
use crate::diagnostic::{ProblemReport, SourcePlace};
use crate::formula::{Formula, Measure, round};
use crate::syntax::{TomlEntry, TomlValue};
use crate::timing::TimingField;

/// A formula, with what each of its references means and where it is.
struct BoundFormula<'a> {
    formula: Formula<'a>,
    inputs: Vec<(Variable, SourcePlace)>,
}

/// A line that gives a variable its value.
type StatedVariable<'a> = (Variable, TomlEntry<'a>, Measure<'a>);

pub(crate) struct FormulaScope<'a> {
    pub declared: &'a DeclaredMoves<'a>,
    pub balance: &'a Balance<'a>,
    pub rules: &'a StatedRules<'a>,
    pub fields: &'a DeclaredFields<'a>,
    /// Before rounding. A variable is absent if it has an error, or depends on one that does.
    values: HashMap<Variable, (f64, Measure<'a>)>,
    /// Every name that a formula has used so far.
    pub mentions: RefCell<Vec<Mention<'a>>>,
}

impl<'a> FormulaScope<'a> {
    /// Works out every named value.
    pub fn resolve(
        declared: &'a DeclaredMoves<'a>,
        balance: &'a Balance<'a>,
        rules: &'a StatedRules<'a>,
        fields: &'a DeclaredFields<'a>,
        report: &mut ProblemReport,
    ) -> Self {
        let (values, mentions) = Default::default();
        let mut scope = Self { declared, balance, rules, fields, values, mentions };
        let mut stated = scope.stated_timing();
        stated.extend(scope.stated_rules());
        stated.extend(scope.stated_by_moves());
        // In the order of the source, so that a cycle is shown from its first line.
        stated.sort_by_key(|(_, entry, _)| entry.key);

        let (named, formulas): (Vec<_>, Vec<_>) = stated
            .into_iter()
            .filter_map(|(variable, entry, measure)| {
                Some(((variable, measure), scope.bind(entry, report)?))
            })
            .unzip();
        let variables: Vec<_> = named.iter().map(|(variable, _)| *variable).collect();
        for at in order::inputs_first(&variables, &formulas, &scope, report) {
            let (variable, measure) = named[at];
            if let Some(value) = scope.evaluate(&formulas[at], measure, report) {
                scope.values.insert(variable, (value, measure));
            }
        }
        for &(entry, field) in &balance.unclaimed {
            scope.number(entry, field.range(), report);
        }
        scope
    }

    /// It also gives their defaults to the values that need no line.
    fn stated_timing(&mut self) -> Vec<StatedVariable<'a>> {
        let mut stated = Vec::new();
        for category in 0..self.balance.categories.all.len() {
            for &field in TimingField::ALL {
                let (variable, measure) = (Variable::Timing(category, field), field.range().into());
                match self.balance.timing(category, field) {
                    Some(entry) => stated.push((variable, entry, measure)),
                    None if field.is_required() || category >= Category::COUNT => {}
                    None => _ = self.values.insert(variable, (0.0, measure)),
                }
            }
        }
        for at in 0..self.declared.moves.len() {
            stated.extend(TimingField::OWN.into_iter().filter_map(|field| {
                Some((Variable::Own(at, field), self.balance.own(at, field)?, field.range().into()))
            }));
        }
        stated
    }

    /// The same for the rules.
    fn stated_rules(&mut self) -> Vec<StatedVariable<'a>> {
        let mut stated = Vec::new();
        for (at, rule) in self.rules.all.iter().enumerate() {
            match (rule.number, rule.stated) {
                (Some((range, _)), Some(it)) => stated.push((Variable::Rule(at), it, range.into())),
                (Some((range, default)), None) if !self.rules.partial => {
                    self.values.insert(Variable::Rule(at), (default, range.into()));
                }
                _ => {}
            }
        }
        stated
    }

    /// The keys that are written in quotes, and each field that holds one number.
    fn stated_by_moves(&self) -> Vec<StatedVariable<'a>> {
        let mut stated = Vec::new();
        for (at, declared) in self.declared.moves.iter().enumerate().filter(|it| !it.1.is_plain()) {
            let texts = declared.table.iter().filter(|entry| entry.as_text().is_some());
            for entry in texts.filter(|entry| !["kind", "input"].contains(&entry.name)) {
                let key = declared.number_keys().find(|(key, _)| key.name == entry.name);
                stated.extend(
                    key.map(|(key, it)| (Variable::MoveKey(at, key.name), entry, it.into())),
                );
            }
        }
        for (field, declared) in self.fields.all.iter().enumerate() {
            let Some(measure) = declared.single_measure() else { continue };
            stated.extend(self.all_field_owners().filter_map(|owner| {
                Some((Variable::Field(owner, field), self.field_entry(owner, field)?, measure))
            }));
        }
        stated
    }

    /// Works out a value that is no variable.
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
        self.exact(entry, range.into(), report).map(|value| round(value) as f32)
    }

    /// As [`Self::number`], before it is rounded and narrowed.
    pub fn exact(
        &self,
        entry: TomlEntry<'a>,
        measure: Measure<'_>,
        report: &mut ProblemReport,
    ) -> Option<f64> {
        self.evaluate(&self.bind(entry, report)?, measure, report)
    }

    /// A named value as the playbook will hold it.
    pub fn rounded(&self, variable: Variable) -> Option<f64> {
        self.values.get(&variable).map(|&(value, _)| round(value))
    }

    /// A named time as the playbook will hold it.
    pub fn time(&self, variable: Variable) -> Option<Micros> {
        self.rounded(variable).map(Micros::from_seconds)
    }

    /// A named frequency as the playbook will hold it.
    pub fn frequency(&self, variable: Variable) -> Option<Hertz> {
        self.rounded(variable).map(Hertz::new)
    }

    /// A category's timing and its shared cooldown.
    pub fn timing(&self, category: usize) -> Option<(Timing, Micros)> {
        let variable = |field| self.category_timing(category, field);
        let timing = Timing {
            cooldown: self.time(variable(TimingField::Cooldown)?)?,
            duration: self.time(variable(TimingField::Duration)?)?,
            frequency: self.frequency(variable(TimingField::Frequency)?)?,
        };
        Some((timing, self.time(variable(TimingField::SharedCooldown)?)?))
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
        measure: Measure<'_>,
        report: &mut ProblemReport,
    ) -> Option<f64> {
        let quantity = |&(variable, _): &(Variable, SourcePlace)| {
            let (value, measure) = match (self.values.get(&variable), variable) {
                (Some(&known), _) => known,
                (None, Variable::MoveKey(at, key)) => {
                    self.plain_key(at, key).map(|(value, range)| (value, range.into()))?
                }
                (None, _) => return None,
            };
            Some(measure.quantity(value))
        };
        let inputs: Vec<_> = bound.inputs.iter().map(quantity).collect::<Option<_>>()?;
        bound.formula.evaluate(&inputs, measure, report)
    }
}
