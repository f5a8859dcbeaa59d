//! The values that formulas can refer to, each worked out once and after those it depends on.

mod lookup;
mod order;

use std::collections::HashMap;

use setpiece_playbook::settings::Range;
use setpiece_playbook::{Category, Hertz, Micros, Named, Timing};

use crate::diagnostic::{Place, Report};
use crate::formula::{Formula, Quantity, round};
use crate::read::{Balance, Field, Roster, StatedRules};
use crate::syntax::{Entry, Node};

/// A value with a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Symbol {
    Timing(Category, Field),
    /// The entry in `[cooldowns]` of the move at this position in the roster.
    Cooldown(usize),
    /// The rule at this position.
    Rule(usize),
}

/// A formula, with what each of its references means and where it is.
struct Bound<'a> {
    formula: Formula<'a>,
    inputs: Vec<(Symbol, Place)>,
}

pub(crate) struct Scope<'a> {
    pub roster: &'a Roster<'a>,
    pub balance: &'a Balance<'a>,
    pub rules: &'a StatedRules<'a>,
    /// Before rounding. A symbol is absent if it has an error, or depends on one that does.
    values: HashMap<Symbol, (f64, Range)>,
}

impl<'a> Scope<'a> {
    /// Works out every named value.
    pub fn resolve(
        roster: &'a Roster<'a>,
        balance: &'a Balance<'a>,
        rules: &'a StatedRules<'a>,
        report: &mut Report,
    ) -> Self {
        let mut scope = Self { roster, balance, rules, values: HashMap::new() };
        let mut stated = Vec::new();
        for &category in Category::ALL {
            for &field in Field::ALL {
                let symbol = Symbol::Timing(category, field);
                stated
                    .extend(balance.timing(category, field).map(|it| (symbol, it, field.range())));
            }
        }
        let cooldown = Field::Cooldown.range();
        for member in 0..roster.members.len() {
            stated.extend(
                balance.cooldown(member).map(|it| (Symbol::Cooldown(member), it, cooldown)),
            );
        }
        for (at, rule) in rules.all.iter().enumerate() {
            match (rule.number, rule.stated) {
                (Some((range, _)), Some(entry)) => stated.push((Symbol::Rule(at), entry, range)),
                (Some((range, default)), None) if !rules.partial => {
                    scope.values.insert(Symbol::Rule(at), (default, range));
                }
                _ => {}
            }
        }
        // In the order of the source, so that a cycle is shown from its first line.
        stated.sort_by_key(|(_, entry, _)| entry.key);

        let (named, formulas): (Vec<_>, Vec<_>) = stated
            .into_iter()
            .filter_map(|(symbol, entry, range)| {
                Some(((symbol, range), scope.bind(entry, report)?))
            })
            .unzip();
        let symbols: Vec<_> = named.iter().map(|(symbol, _)| *symbol).collect();
        for at in order::inputs_first(&symbols, &formulas, &scope, report) {
            let (symbol, range) = named[at];
            if let Some(value) = scope.evaluate(&formulas[at], range, report) {
                scope.values.insert(symbol, (value, range));
            }
        }
        for &entry in &balance.unclaimed {
            scope.number(entry, cooldown, report);
        }
        scope
    }

    /// Works out a value that nothing can refer to.
    pub fn number(&self, entry: Entry<'a>, range: Range, report: &mut Report) -> Option<f32> {
        // Most values are plain numbers in range, which need no formula built for them.
        if let Node::Number(number) = *entry.value
            && range.holds(round(number))
        {
            return Some(round(number) as f32);
        }
        self.exact(entry, range, report).map(|value| round(value) as f32)
    }

    /// As [`Self::number`], before it is rounded and narrowed.
    pub fn exact(&self, entry: Entry<'a>, range: Range, report: &mut Report) -> Option<f64> {
        self.evaluate(&self.bind(entry, report)?, range, report)
    }

    /// A named value as the playbook will hold it.
    pub fn rounded(&self, symbol: Symbol) -> Option<f64> {
        self.values.get(&symbol).map(|&(value, _)| round(value))
    }

    /// A named time as the playbook will hold it.
    pub fn time(&self, symbol: Symbol) -> Option<Micros> {
        self.rounded(symbol).map(Micros::from_seconds)
    }

    /// A category's spring frequency.
    pub fn frequency(&self, category: Category) -> Option<Hertz> {
        self.rounded(Symbol::Timing(category, Field::Frequency)).map(Hertz::new)
    }

    /// All three of a category's values.
    pub fn timing(&self, category: Category) -> Option<Timing> {
        Some(Timing {
            cooldown: self.time(Symbol::Timing(category, Field::Cooldown))?,
            duration: self.time(Symbol::Timing(category, Field::Duration))?,
            frequency: self.frequency(category)?,
        })
    }

    /// What a formula refers to.
    pub fn inputs(&self, entry: Entry<'a>) -> Vec<Symbol> {
        let bound = self.bind(entry, &mut Report::default());
        bound.into_iter().flat_map(|bound| bound.inputs).map(|(symbol, _)| symbol).collect()
    }

    /// How a formula would refer to `symbol`.
    pub fn name(&self, symbol: Symbol) -> String {
        match symbol {
            Symbol::Timing(category, field) => format!("{category}.{}", field.name()),
            Symbol::Cooldown(member) => {
                format!("{}.cooldown", lookup::spelling(self.roster.members[member].entry.name))
            }
            Symbol::Rule(at) => {
                format!("{}.{}", self.rules.all[at].section, self.rules.all[at].key.name)
            }
        }
    }

    fn bind(&self, entry: Entry<'a>, report: &mut Report) -> Option<Bound<'a>> {
        let formula = Formula::read(entry, report)?;
        // Every reference is looked up before any failure ends the work.
        let inputs: Vec<_> = formula
            .references()
            .map(|(reference, place)| Some((self.lookup(reference, place, report)?, place)))
            .collect();
        Some(Bound { inputs: inputs.into_iter().collect::<Option<_>>()?, formula })
    }

    fn evaluate(&self, bound: &Bound<'a>, range: Range, report: &mut Report) -> Option<f64> {
        let quantity = |(symbol, _): &(Symbol, Place)| {
            self.values.get(symbol).map(|&(value, range)| Quantity::new(value, range.unit))
        };
        let inputs: Vec<_> = bound.inputs.iter().map(quantity).collect::<Option<_>>()?;
        bound.formula.evaluate(&inputs, range, report)
    }
}
