//! The checks that span several values, run only on values that were read without error.
//!
//! The errors come from the playbook crate, so that the loader refuses the same things. This module
//! finds their places, and adds the warnings.

use std::f64::consts::TAU;

use setpiece_playbook::check::{self, Fault, FaultKind};
use setpiece_playbook::{Category, Form, Part, Rules, Ticks};

use crate::declarations::StatedRules;
use crate::diagnostic::{Code, ProblemReport, Remedy, SourcePlace};
use crate::read::StatedMove;
use crate::scope::{FormulaScope, Variable};
use crate::syntax::{TomlEntry, TomlValue};
use crate::text::Truncated;
use crate::timing::TimingField;

/// The share of its way that an armed limb should cover before the active window ends.
const ARRIVED: f64 = 0.9;

/// The ωt at which a critically damped spring has covered [`ARRIVED`] of its way.
const ARRIVAL: f64 = 3.889_720_169_867_429;

/// Checks the move at position `move_index` among the declared moves.
pub(crate) fn check_move(
    move_index: usize,
    stated: &StatedMove<'_>,
    scope: &FormulaScope<'_>,
    report: &mut ProblemReport,
) {
    let (name, header) = (Truncated(stated.header.name), stated.header.key);
    if stated.form.input.is_none() && stated.trusts(&["input"]) {
        report
            .add(Code::NoInput, header, format!("`{name}` has no input, so only bots can use it"))
            .help("add a line such as `input = \"E\"`");
    }
    let duplicate = scope.declared.moves[move_index].duplicate;
    if scope.balance.is_unlisted(move_index) && !duplicate {
        let message = format!("no category lists `{name}`, so it gets the timing of `light`");
        let remedy = Remedy::ListMove { name: stated.header.name.to_owned() };
        report.add(Code::UnlistedMove, header, message).remedy(Some(remedy)).help(format!(
            "in balance.toml, add \"{name}\" to a category's `moves`; `light` will do if that is meant"
        ));
    }

    let Some(action) = &stated.action else { return };
    let category = scope.balance.category(move_index).filter(|_| !duplicate);
    let duration = category.and_then(|it| scope.time(Variable::Timing(it, TimingField::Duration)));
    let duration = duration.map(|duration| duration.ticks());
    let faults = check::move_faults(&stated.form, action, duration);
    for fault in faults.iter().filter(|fault| stated.trusts(fault.keys)) {
        let mut places: Vec<_> =
            fault.keys.iter().filter_map(|key| stated.table.get(key)).map(involved).collect();
        if places.is_empty() {
            places.push((header, String::new()));
        }
        if fault.kind == FaultKind::EmptyWindow {
            places.extend(category.and_then(|it| timing_place(it, TimingField::Duration, scope)));
        }
        report_fault(fault, format!("in `{name}`, {}", fault.message), places, report);
    }
    if let Some((category, duration)) = category.zip(duration)
        && faults.is_empty()
        && stated.trusts(&["pose", "limbs", "windup", "active"])
    {
        spring(stated, category, duration, scope, report);
    }
}

fn involved(entry: TomlEntry<'_>) -> (SourcePlace, String) {
    // A label shows one line and a list can have many, so point at its key.
    (if matches!(entry.value, TomlValue::List(_)) { entry.key } else { entry.place }, String::new())
}

fn timing_place(
    category: Category,
    field: TimingField,
    scope: &FormulaScope<'_>,
) -> Option<(SourcePlace, String)> {
    let entry = scope.balance.timing(category, field)?;
    Some((entry.place, format!("the {} of `{category}`", entry.name)))
}

fn report_fault(
    fault: &Fault,
    message: String,
    places: Vec<(SourcePlace, String)>,
    report: &mut ProblemReport,
) {
    let code = match fault.kind {
        FaultKind::EmptyWindow => Code::EmptyWindow,
        FaultKind::Inconsistent => Code::Inconsistent,
    };
    let mut places = places.into_iter();
    let Some((first, note)) = places.next() else { return };
    let problem = report.add(code, first, message).note(note).help(fault.help);
    for (place, note) in places {
        problem.also(place, note);
    }
}

fn spring(
    stated: &StatedMove<'_>,
    category: Category,
    duration: Ticks,
    scope: &FormulaScope<'_>,
    report: &mut ProblemReport,
) {
    let Some(frequency) = scope.frequency(category) else { return };
    let Some((part, ticks)) = shortest_swing(&stated.form, duration) else { return };
    let seconds = f64::from(ticks.seconds());
    let phase = frequency.angular() * seconds;
    let covered = 1.0 - (1.0 + phase) * (-phase).exp();
    if covered >= ARRIVED {
        return;
    }
    let message = format!(
        "in `{}`, `{part}` is only {}% of the way to its pose when the active window ends",
        Truncated(stated.header.name),
        (covered * 100.0).floor()
    );
    let place = stated.table.get("pose").map_or(stated.header.key, |pose| pose.key);
    let needed = (ARRIVAL / (TAU * seconds) * 10.0).ceil() / 10.0;
    let problem = report
        .add(Code::SlowSpring, place, message)
        .note(format!("the swing has {} of the move's {} ticks", ticks.0, duration.0));
    if let Some((place, note)) = timing_place(category, TimingField::Frequency, scope) {
        problem.also(place, note);
    }
    let otherwise = "start the swing earlier, or lengthen `active` or the duration";
    problem.help(match TimingField::Frequency.range().holds(needed) {
        true => format!("raise the frequency to {needed}Hz, {otherwise}"),
        false => otherwise.to_owned(),
    });
}

/// The armed limb that is last given a new target before the window ends, and the time it has.
fn shortest_swing(form: &Form, duration: Ticks) -> Option<(Part, Ticks)> {
    let end = form.window(duration).end;
    let swing = |part| {
        let (mut target, mut start) = ([0.0; 2], None);
        for key in &form.pose {
            let at = duration.times(key.at).0;
            if let Some(new) = key.target(part).filter(|new| *new != target && at < end) {
                (target, start) = (new, Some(at));
            }
        }
        Some((part, Ticks(end - start?)))
    };
    form.limbs.iter().filter_map(swing).min_by_key(|&(_, ticks)| ticks)
}

/// Reports the moves that one press could not choose between. Each comes with its moveset.
pub(crate) fn inputs(moves: &[(&str, &StatedMove<'_>)], report: &mut ProblemReport) {
    let bindings = moves.iter().map(|&(moveset, stated)| {
        let needs = stated.action.as_ref().map(|action| action.kind().needs());
        let input = stated.form.input.filter(|_| needs.is_some() && stated.trusts(&["when"]));
        (moveset, input, needs.map_or(stated.form.when, |needs| needs.union(stated.form.when)))
    });
    for pair in check::input_conflicts(bindings) {
        let [first, second] = [pair.0, pair.1].map(|at| moves[at].1);
        let [a, b] = [first, second].map(|stated| Truncated(stated.header.name));
        let place =
            |it: &StatedMove<'_>| it.table.get("input").map_or(it.header.key, |input| input.place);
        let chord = second.form.input.map(|chord| chord.to_string()).unwrap_or_default();
        let message =
            format!("`{a}` and `{b}` are both on `{chord}`, and one press could mean either");
        report
            .add(Code::InputConflict, place(second), message)
            .note(format!("the input of `{b}`"))
            .also(place(first), format!("the input of `{a}`"))
            .help(
                "change one input, or set them apart with `when`, such as `when = [\"airborne\"]`",
            );
    }
}

/// Checks the rules as a whole. `failed` is the positions of those that could not be read.
pub(crate) fn rules(
    rules: &Rules,
    stated: &StatedRules<'_>,
    failed: &[usize],
    report: &mut ProblemReport,
) {
    for fault in check::rule_faults(rules) {
        let position = |key: &&str| key.split_once('.').and_then(|(a, b)| stated.find(a, b));
        let keys: Vec<_> = fault.keys.iter().filter_map(position).collect();
        if stated.partial || keys.iter().any(|at| failed.contains(at)) {
            continue;
        }
        let mut places: Vec<_> =
            keys.iter().filter_map(|&at| stated.all[at].stated).map(involved).collect();
        // A value that is left to its default is half of the conflict, and has no line to show.
        let defaults = keys.iter().map(|&at| &stated.all[at]).filter(|rule| rule.stated.is_none());
        let defaults = defaults.filter_map(|rule| {
            let (range, default) = rule.number?;
            Some(format!("`{}` is {}", rule.key.name, range.unit.show(default)))
        });
        let defaults: Vec<_> = defaults.collect();
        if let Some((_, note)) = places.first_mut().filter(|_| !defaults.is_empty()) {
            *note = format!("by default, {}", defaults.join(" and "));
        }
        report_fault(&fault, fault.message.clone(), places, report);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_advised_frequency_is_the_one_that_just_arrives() {
        assert!((1.0 - (1.0 + ARRIVAL) * (-ARRIVAL).exp() - ARRIVED).abs() < 1e-9);
    }
}
