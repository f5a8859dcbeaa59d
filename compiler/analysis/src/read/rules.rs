//! Gives the rules the values that `rules.toml` states.

use setpiece_playbook::Rules;
use setpiece_playbook::settings::Value;

use super::values::read_value;
use crate::diagnostic::ProblemReport;
use crate::scope::{FormulaScope, Variable};

/// The rules with their stated values, and the positions of those that could not be read.
pub(crate) fn read_rules(
    scope: &FormulaScope<'_>,
    report: &mut ProblemReport,
) -> (Rules, Vec<usize>) {
    let (mut rules, mut failed) = (Rules::default(), Vec::new());
    for (at, rule) in scope.rules.all.iter().enumerate() {
        let Some(entry) = rule.stated else { continue };
        let value = match rule.number {
            Some(_) => scope.rounded(Variable::Rule(at)).map(|n| Value::Number(n as f32)),
            None => read_value(entry, rule.key, scope, report),
        };
        match (value, rules.section_mut(rule.section)) {
            (Some(value), Some(section)) => section.set(rule.key, value),
            _ => failed.push(at),
        }
    }
    (rules, failed)
}
