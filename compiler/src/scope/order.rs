//! Orders formulas so that each follows its inputs, and shows any cycle among them.

use std::collections::HashMap;

use setpiece_playbook::{Category, Named};

use super::{Bound, Scope, Symbol};
use crate::diagnostic::{Code, Place, Report};

/// Steps of one cycle that are spelt out.
const MAX_STEPS_SHOWN: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    NotYet,
    /// On the path, at this depth.
    Open(usize),
    Done,
}

/// A formula on the search's path, and how many of its inputs have been followed.
struct Frame {
    at: usize,
    followed: usize,
}

/// Positions in `formulas`. The search keeps its own stack, as a chain can be thousands long.
pub(super) fn inputs_first(
    symbols: &[Symbol],
    formulas: &[Bound<'_>],
    scope: &Scope<'_>,
    report: &mut Report,
) -> Vec<usize> {
    let position: HashMap<_, _> = symbols.iter().copied().zip(0..).collect();
    let mut visits = vec![Visit::NotYet; symbols.len()];
    let mut reported = vec![false; symbols.len()];
    let (mut order, mut path) = (Vec::with_capacity(symbols.len()), Vec::new());
    for root in 0..symbols.len() {
        if visits[root] == Visit::NotYet {
            visits[root] = Visit::Open(0);
            path.push(Frame { at: root, followed: 0 });
        }
        while let Some(frame) = path.last_mut() {
            let Some((input, _)) = formulas[frame.at].inputs.get(frame.followed) else {
                visits[frame.at] = Visit::Done;
                order.push(frame.at);
                path.pop();
                continue;
            };
            frame.followed += 1;
            let Some(&next) = position.get(input) else { continue };
            match visits[next] {
                Visit::NotYet => {
                    visits[next] = Visit::Open(path.len());
                    path.push(Frame { at: next, followed: 0 });
                }
                Visit::Open(depth) if !std::mem::replace(&mut reported[next], true) => {
                    let steps =
                        path[depth..].iter().map(|it| formulas[it.at].inputs[it.followed - 1]);
                    cycle(symbols[next], steps, scope, report);
                }
                _ => {}
            }
        }
    }
    order
}

/// Reports the cycle from `start`, in which each step is a reference and what it means.
fn cycle(
    start: Symbol,
    steps: impl ExactSizeIterator<Item = (Symbol, Place)>,
    scope: &Scope<'_>,
    report: &mut Report,
) {
    let hidden = steps.len().saturating_sub(MAX_STEPS_SHOWN);
    let steps: Vec<_> = steps.take(MAX_STEPS_SHOWN).collect();
    let mut names = vec![scope.name(start)];
    names.extend(steps.iter().map(|&(symbol, _)| scope.name(symbol)));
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
    if let (Symbol::Cooldown(member), 1) = (start, steps.len()) {
        let category = scope.balance.category(member).unwrap_or(Category::ALL[0]);
        problem.help(format!("to start from its category's, write `{category}.cooldown`"));
    }
    problem.help("give one of them a value that does not need the others");
}
