//! The checks that span several values, run only on values that were read without error.
//!
//! The errors come from the playbook crate, so that the loader refuses the same things. This module
//! finds their places, and adds the warnings.

use std::f64::consts::TAU;

use setpiece_playbook::check::{self, Fault, FaultKind};
use setpiece_playbook::controls::taken_key;
use setpiece_playbook::{Form, Hertz, Named, Part, Rules, Ticks};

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

/// The duration and the frequency of each category, worked out once for all of its moves.
pub(crate) struct MoveTimings(Vec<(Option<Ticks>, Option<Hertz>)>);

impl MoveTimings {
    pub fn of(scope: &FormulaScope<'_>) -> Self {
        let of_category = |at| Self::values(|field| scope.category_timing(at, field), scope);
        Self((0..scope.balance.categories.all.len()).map(of_category).collect())
    }

    fn of_move(&self, at: usize, scope: &FormulaScope<'_>) -> (Option<Ticks>, Option<Hertz>) {
        let follows = |field| scope.balance.own(at, field).is_none();
        match scope.balance.category(at) {
            Some(category) if follows(TimingField::Duration) && follows(TimingField::Frequency) => {
                self.0[category]
            }
            Some(_) | None => Self::values(|field| scope.move_timing(at, field), scope),
        }
    }

    fn values(
        variable: impl Fn(TimingField) -> Option<Variable>,
        scope: &FormulaScope<'_>,
    ) -> (Option<Ticks>, Option<Hertz>) {
        (
            variable(TimingField::Duration).and_then(|it| scope.time(it)).map(|it| it.ticks()),
            variable(TimingField::Frequency).and_then(|it| scope.frequency(it)),
        )
    }
}

/// Checks the move at position `move_index` among the declared moves.
pub(crate) fn check_move(
    move_index: usize,
    stated: &StatedMove<'_>,
    timings: &MoveTimings,
    scope: &FormulaScope<'_>,
    report: &mut ProblemReport,
) {
    let (entry, table) = (stated.declared.entry, &stated.declared.table);
    let (name, header, duplicate) = (Truncated(entry.name), entry.key, stated.declared.duplicate);
    let has_input = stated.input.is_some() || stated.pad.is_some();
    if !has_input && !stated.is_external && stated.trusts(&["input", "pad"]) {
        report
            .add(Code::NoInput, header, format!("`{name}` has no input, so only bots can use it"))
            .help("add a line such as `input = \"E\"`");
    }
    if let Some((key, label)) = stated.input.filter(|_| !stated.is_external).and_then(taken_key) {
        let message = format!("`{name}` shares `{key}` with the game's own control \"{label}\"");
        report
            .add(Code::TakenInput, table.get("input").map_or(header, |it| it.place), message)
            .help("one press does both. Free keys include Q, E, R, T, F, G, Z, X, C, V, B and the mouse's buttons, alone or with Shift, Ctrl or Alt");
    }
    let is_a_slip = stated.declared.layers[0] > 0 && stated.kind.is_none() && !stated.is_external;
    if scope.balance.is_unlisted(move_index) && !duplicate && !is_a_slip {
        let message = format!("no category lists `{name}`, so it gets the timing of `light`");
        let remedy = Remedy::ListMove { name: entry.name.to_owned() };
        report.add(Code::UnlistedMove, header, message).remedy(Some(remedy)).help(format!(
            "in balance.toml, add \"{name}\" to a category's `moves`; `light` will do if that is meant"
        ));
    }

    let (ticks, hertz) = timings.of_move(move_index, scope);
    let ticks = ticks.filter(|_| !duplicate);
    let timing = ticks.zip(hertz).filter(|_| stated.is_cached());
    if timing.is_some_and(|(ticks, frequency)| stated.passed.is(ticks, frequency)) {
        return;
    }
    let before = report.count();
    let duration = scope.move_timing(move_index, TimingField::Duration).filter(|_| !duplicate);
    let frequency = scope.move_timing(move_index, TimingField::Frequency);
    let faults = match stated.action() {
        action if stated.is_external => check::external_faults(stated.form(), action),
        Some(action) => check::move_faults(stated.form(), action, ticks),
        None => return,
    };
    for fault in faults.iter().filter(|fault| stated.trusts(fault.keys)) {
        let mut places: Vec<_> =
            fault.keys.iter().filter_map(|key| table.get(key)).map(involved).collect();
        if places.is_empty() {
            places.push((header, String::new()));
        }
        if fault.kind == FaultKind::EmptyWindow {
            places.extend(duration.and_then(|it| timing_place(it, scope)));
        }
        report_fault(fault, format!("in `{name}`, {}", fault.message), places, report);
    }
    if let Some((frequency, ticks)) = frequency.zip(ticks)
        && faults.is_empty()
        && !stated.is_external
        && stated.trusts(&["pose", "limbs", "windup", "active"])
    {
        spring(stated, frequency, ticks, scope, report);
    }
    if let Some((ticks, frequency)) = timing.filter(|_| report.count() == before) {
        stated.passed.set(ticks, frequency);
    }
}

fn involved(entry: TomlEntry<'_>) -> (SourcePlace, String) {
    // A label shows one line and a list can have many, so point at its key.
    (if matches!(entry.value, TomlValue::List(_)) { entry.key } else { entry.place }, String::new())
}

/// The line that gives a timing value, with a note on whose it is.
fn timing_place(variable: Variable, scope: &FormulaScope<'_>) -> Option<(SourcePlace, String)> {
    match variable {
        Variable::Timing(at, field) => {
            let name = scope.balance.categories.all[at].name;
            Some((
                scope.balance.timing(at, field)?.place,
                format!("the {} of `{name}`", field.name()),
            ))
        }
        Variable::Own(at, field) => {
            Some((scope.balance.own(at, field)?.place, format!("its own {}", field.name())))
        }
        Variable::MoveKey(..) | Variable::Field(..) | Variable::Rule(_) => None,
    }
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
    variable: Variable,
    duration: Ticks,
    scope: &FormulaScope<'_>,
    report: &mut ProblemReport,
) {
    let Some(frequency) = scope.frequency(variable) else { return };
    let Some((part, ticks)) = shortest_swing(stated.form(), duration) else { return };
    let seconds = f64::from(ticks.seconds());
    let phase = frequency.angular() * seconds;
    let covered = 1.0 - (1.0 + phase) * (-phase).exp();
    if covered >= ARRIVED {
        return;
    }
    let message = format!(
        "in `{}`, `{part}` is only {}% of the way to its pose when the active window ends",
        Truncated(stated.declared.entry.name),
        (covered * 100.0).floor()
    );
    let place =
        stated.declared.table.get("pose").map_or(stated.declared.entry.key, |pose| pose.key);
    let needed = (ARRIVAL / (TAU * seconds) * 10.0).ceil() / 10.0;
    let problem = report
        .add(Code::SlowSpring, place, message)
        .note(format!("the swing has {} of the move's {} ticks", ticks.0, duration.0));
    if let Some((place, note)) = timing_place(variable, scope) {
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

/// Reports the moves that one press could not choose between.
pub(crate) fn inputs(moves: &[&StatedMove<'_>], report: &mut ProblemReport) {
    conflicts(moves, "input", |stated| stated.input, report);
    conflicts(moves, "pad", |stated| stated.pad.map(Named::name), report);
}

fn conflicts<I: Ord + Copy + ToString>(
    moves: &[&StatedMove<'_>],
    key: &str,
    input_of: impl Fn(&StatedMove<'_>) -> Option<I>,
    report: &mut ProblemReport,
) {
    let bindings = moves.iter().map(|stated| {
        let input = input_of(stated).filter(|_| stated.kind.is_some() && stated.trusts(&["when"]));
        (stated.declared.moveset_id, input, stated.conditions)
    });
    for pair in check::input_conflicts(bindings) {
        let [first, second] = [pair.0, pair.1].map(|at| moves[at]);
        let [a, b] = [first, second].map(|stated| Truncated(stated.declared.entry.name));
        let place = |it: &StatedMove<'_>| {
            it.declared.table.get(key).map_or(it.declared.entry.key, |input| input.place)
        };
        let chord = input_of(second).map(|chord| chord.to_string()).unwrap_or_default();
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
