//! Orders formulas so that each follows its inputs, and shows any cycle among them.

use foldhash::HashMap;

use super::{BoundFormula, FormulaScope, Variable};
use crate::diagnostic::{Code, ProblemReport, SourcePlace};

/// Steps of one cycle that are spelt out.
const MAX_STEPS_SHOWN: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum VisitState {
    NotYet,
    /// On the path, at this depth.
    Open(usize),
    Done,
}

/// A formula on the search's path, and how many of its inputs have been followed.
struct SearchFrame {
    at: usize,
    followed: usize,
}

/// Positions in `formulas`. The search keeps its own stack, as a chain can be thousands long.
pub(super) fn inputs_first(
    variables: &[Variable],
    formulas: &[BoundFormula<'_>],
    scope: &FormulaScope<'_>,
    report: &mut ProblemReport,
) -> Vec<usize> {
    let position: HashMap<_, _> = variables.iter().copied().zip(0..).collect();
    let mut visits = vec![VisitState::NotYet; variables.len()];
    let mut reported = vec![false; variables.len()];
    let (mut order, mut path) = (Vec::with_capacity(variables.len()), Vec::new());
    for root in 0..variables.len() {
        if visits[root] == VisitState::NotYet {
            visits[root] = VisitState::Open(0);
            path.push(SearchFrame { at: root, followed: 0 });
        }
        while let Some(frame) = path.last_mut() {
            let Some((input, _)) = formulas[frame.at].inputs.get(frame.followed) else {
                visits[frame.at] = VisitState::Done;
                order.push(frame.at);
                path.pop();
                continue;
            };
            frame.followed += 1;
            let Some(&next) = position.get(input) else { continue };
            match visits[next] {
                VisitState::NotYet => {
                    visits[next] = VisitState::Open(path.len());
                    path.push(SearchFrame { at: next, followed: 0 });
                }
                VisitState::Open(depth) if !std::mem::replace(&mut reported[next], true) => {
                    let steps =
                        path[depth..].iter().map(|it| formulas[it.at].inputs[it.followed - 1]);
                    cycle(variables[next], steps, scope, report);
                }
                VisitState::Open(_) | VisitState::Done => {}
            }
        }
    }
    order
}

/// Reports the cycle from `start`, in which each step is a reference and what it means.
fn cycle(
    start: Variable,
    steps: impl ExactSizeIterator<Item = (Variable, SourcePlace)>,
    scope: &FormulaScope<'_>,
    report: &mut ProblemReport,
) {
    let hidden = steps.len().saturating_sub(MAX_STEPS_SHOWN);
    let steps: Vec<_> = steps.take(MAX_STEPS_SHOWN).collect();
    let mut names = vec![scope.name(start)];
    names.extend(steps.iter().map(|&(variable, _)| scope.name(variable)));
    let mut route = names.join(" -> ");
    if hidden > 0 {
        route += &format!(" -> ({hidden} more steps) -> {}", names[0]);
    }
    let message = format!("`{}` depends on itself: {route}", names[0]);
    let note = |at: usize| format!("`{}` needs `{}`", names[at], names[at + 1]);
    let problem = report.add(Code::Cycle, steps[0].1, message).note(note(0));
    for (at, &(_, place)) in steps.iter().enumerate().skip(1) {
        problem.also(place, note(at));
    }
    if let (Variable::Own(move_index, field), 1) = (start, steps.len()) {
        let category = scope.balance.category(move_index).unwrap_or(0);
        let name = scope.name(Variable::Timing(category, field));
        problem.help(format!("to start from its category's, write `{name}`"));
    }
    problem.help("give one of them a value that does not need the others");
}
