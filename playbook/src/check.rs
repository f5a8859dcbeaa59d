//! The checks that span more than one value, which the compiler and the loader both run.
//!
//! This module is shared with the compiler and is not a stable interface.

pub use crate::fault::{Fault, FaultKind};
use crate::kinds::KindRole;
use crate::limits::MAX_UNIT_CHARS;
use crate::{
    Action, Condition, FieldDefinition, FieldType, Form, Kind, Named, Rules, Set, Ticks, fold_case,
    is_word,
};

/// Everything wrong with one move. `duration` is absent when its category's could not be read.
pub fn move_faults(form: &Form, action: &Action, duration: Option<Ticks>) -> Vec<Fault> {
    let kind = action.kind();
    let mut faults = Vec::new();
    faults.extend(limb_fault(form, kind));
    if let Some((a, b)) = contradiction(form.when.union(kind.needs())) {
        let message = format!("it needs both `{a}` and `{b}`, so it can never start");
        faults.push(Fault::inconsistent(
            &["when"],
            message,
            "remove one; a kind brings conditions of its own",
        ));
    }
    if form.when.contains(Condition::WindingUp) && kind.role() != KindRole::Feint {
        let message = "only a feint can start during another move's wind-up".to_owned();
        faults.push(Fault::inconsistent(&["when"], message, "remove `winding_up`"));
    }
    faults.extend(external_faults(form, Some(action)));
    if let Some(duration) = duration.filter(|_| !overruns(form)) {
        faults.extend(window_fault(form, action, duration));
    }
    faults
}

/// What is wrong with a move on any engine, and so all that is asked of an external one.
pub fn external_faults(form: &Form, action: Option<&Action>) -> Vec<Fault> {
    let mut faults = Vec::new();
    faults.extend(Fault::unless_in_order(&["pose"], form.pose.iter().map(|key| key.at)));
    faults.extend(action.into_iter().flat_map(Action::faults));
    if overruns(form) {
        let message = format!(
            "`windup` ({}) and `active` ({}) add up to more than the whole duration",
            form.windup, form.active
        );
        faults.push(Fault::inconsistent(
            &["active", "windup"],
            message,
            "they are shares: keep their sum within 1",
        ));
    }
    faults
}

fn overruns(form: &Form) -> bool {
    // Shares are exact in millionths, so anything past this is a real overrun.
    form.windup + form.active > 1.000_000_5
}

/// Whether a field may have this name. An export's `apply` sets fields beside a move's timing.
pub fn is_field_name(name: &str) -> bool {
    const TIMING: [&str; 5] =
        ["cooldown", "duration", "frequency", "angularfrequency", "sharedcooldown"];
    is_word(name) && !TIMING.contains(&fold_case(name).replace('_', "").as_str())
}

/// Whether a field's unit may be spelt so: briefly, and with nothing that could end a line of text.
pub fn is_unit_spelling(unit: &str) -> bool {
    unit.chars().count() <= MAX_UNIT_CHARS
        && unit.trim() == unit
        && unit.chars().all(|c| c.is_alphanumeric() || " %°/^²_-".contains(c))
}

/// Everything wrong with one field, but for its default. A fault with no keys is in its name.
pub fn field_faults(field: &FieldDefinition) -> Vec<Fault> {
    let (is_numeric, [min, max]) = (field.field_type.is_numeric(), field.bounds());
    let is_choice = field.field_type == FieldType::Choice;
    let mut choices: Vec<_> = field.choices.iter().collect();
    choices.sort_unstable();
    let has_number_keys =
        !field.unit.is_empty() || field.min.or(field.max).is_some() || field.better.is_some();
    let checks: [(bool, &'static [&'static str], &str, &'static str); 8] = [
        (
            is_word(&field.name),
            &[],
            "a field's name is letters, digits and `_`",
            "rename it, with a letter first",
        ),
        (
            !is_word(&field.name) || is_field_name(&field.name),
            &[],
            "a field cannot have the name of a timing value",
            "timing belongs in balance.toml; for anything else, choose another name",
        ),
        (
            is_numeric || !has_number_keys,
            &["unit", "min", "max", "better", "type"],
            "only a number or an integer has `unit`, `min`, `max` and `better`",
            "remove it, or change the `type`",
        ),
        (
            is_unit_spelling(&field.unit),
            &["unit"],
            "the unit is over the limit of 16 characters, or has a sign that no unit has",
            "write a short one, such as \"ms\", \"studs/s\" or \"points\"",
        ),
        (min <= max, &["min", "max"], "`min` is above `max`", "swap them"),
        (
            is_choice || choices.is_empty(),
            &["choices", "type"],
            "only a choice has `choices`",
            "remove them, or write `type = \"choice\"`",
        ),
        (
            !is_choice || !choices.is_empty(),
            &["choices", "type"],
            "a choice needs `choices`",
            "add a line such as `choices = [\"common\", \"rare\"]`",
        ),
        (choices.is_sorted_by(|a, b| a < b), &["choices"], "a choice is given twice", "remove one"),
    ];
    let failed = checks.into_iter().filter(|check| !check.0);
    failed.map(|(_, keys, message, help)| Fault::inconsistent(keys, message.into(), help)).collect()
}

fn limb_fault(form: &Form, kind: Kind) -> Option<Fault> {
    let (message, help) = match kind.fixed_limbs() {
        Some(fixed) if fixed == form.limbs => return None,
        Some(fixed) if fixed.is_empty() => (format!("a {kind} arms no limbs"), "remove `limbs`"),
        Some(fixed) => {
            let parts: Vec<_> = fixed.iter().map(Named::name).collect();
            (format!("a {kind} arms only the {}", parts.join(" and the ")), "remove `limbs`")
        }
        None if form.limbs.is_empty() => {
            ("it arms no limbs, so it can never touch the ball".to_owned(), "name at least one")
        }
        None => return None,
    };
    Some(Fault::inconsistent(&["limbs"], message, help))
}

fn window_fault(form: &Form, action: &Action, duration: Ticks) -> Option<Fault> {
    let window = form.window(duration);
    if window.is_empty() {
        return Some(Fault {
            kind: FaultKind::EmptyWindow,
            keys: &["active", "windup"],
            message: format!(
                "its active window has no ticks: {} of a {}-tick duration",
                form.active, duration.0
            ),
            help: "raise `active`, or the category's duration",
        });
    }
    let times = action.touch_times();
    let starts = times.iter().map(|&at| duration.times(at).0);
    let ends = starts.clone().skip(1).chain([window.end]);
    let ordered = times.is_sorted_by(|a, b| a < b);
    let empty =
        starts.zip(ends).position(|(start, end)| start.max(window.start) >= end.min(window.end));
    empty.filter(|_| ordered).map(|at| Fault {
        kind: FaultKind::EmptyWindow,
        keys: &["touches", "active", "windup"],
        message: format!("touch {} has no ticks inside the active window", at + 1),
        help: "spread the touches over the active window, or raise the category's duration",
    })
}

/// Whether none of `conditions` rules out another.
pub fn can_hold_together(conditions: Set<Condition>) -> bool {
    contradiction(conditions).is_none()
}

fn contradiction(conditions: Set<Condition>) -> Option<(Condition, Condition)> {
    Condition::OPPOSITES
        .into_iter()
        .find(|&(a, b)| conditions.contains(a) && conditions.contains(b))
}

/// How a move is chosen: its moveset, input and conditions.
pub type Binding<M, I> = (M, Option<I>, Set<Condition>);

/// The pairs of moves that one press could not choose between, as `(earlier, later)` positions.
///
/// Two moves of a moveset may share an input if their conditions exclude each other, or if one
/// has all of the other's and more, which makes it the special case.
pub fn input_conflicts<M: Ord, I: Ord + Copy>(
    bindings: impl Iterator<Item = Binding<M, I>>,
) -> Vec<(usize, usize)> {
    let mut bound: Vec<_> = bindings
        .enumerate()
        .filter_map(|(at, (moveset, input, when))| Some(((moveset, input?), at, when)))
        .collect();
    // In two steps, as the first finds nothing to do when each moveset's moves come together.
    bound.sort_by(|a, b| a.0.0.cmp(&b.0.0));
    for moveset in bound.chunk_by_mut(|a, b| a.0.0 == b.0.0) {
        moveset.sort_by_key(|each| each.0.1);
    }
    let mut conflicts = Vec::new();
    for group in bound.chunk_by(|a, b| a.0 == b.0) {
        for (count, &(_, later, b)) in group.iter().enumerate() {
            let clashes = |a: Set<Condition>| {
                a.includes(b) == b.includes(a) && contradiction(a.union(b)).is_none()
            };
            let earlier = group[..count].iter().find(|other| clashes(other.2));
            conflicts.extend(earlier.map(|other| (other.1, later)));
        }
    }
    conflicts
}

/// Everything wrong with the rules as a whole.
pub fn rule_faults(rules: &Rules) -> Vec<Fault> {
    let Rules { pitch, body, keeper, .. } = rules;
    let steered = keeper.steer_outward
        / (keeper.steer_outward * keeper.steer_outward
            + keeper.steer_lateral * keeper.steer_lateral)
            .sqrt();
    let checks: [(bool, &'static [&'static str], &str); 7] = [
        (
            pitch.goal_width <= pitch.width
                && pitch.goal_width * pitch.smallest_goal <= pitch.width * pitch.smallest,
            &["pitch.goal_width", "pitch.width", "pitch.smallest_goal", "pitch.smallest"],
            "the goal is wider than the pitch, at full size or for the smallest teams",
        ),
        (
            pitch.area_width <= pitch.width,
            &["pitch.area_width", "pitch.width"],
            "the penalty area is wider than the pitch",
        ),
        (
            pitch.area_length * 2.0 <= pitch.length,
            &["pitch.area_length", "pitch.length"],
            "the penalty area is longer than half the pitch",
        ),
        (
            pitch.circle * 2.0 <= pitch.width.min(pitch.length),
            &["pitch.circle", "pitch.width", "pitch.length"],
            "the centre circle does not fit on the pitch",
        ),
        (
            body.run_speed <= body.sprint_speed,
            &["body.run_speed", "body.sprint_speed"],
            "running is faster than sprinting",
        ),
        (
            keeper.parry_min <= keeper.parry_max,
            &["keeper.parry_min", "keeper.parry_max"],
            "`parry_min` is above `parry_max`",
        ),
        (
            steered >= keeper.outward_share,
            &["keeper.outward_share", "keeper.steer_outward", "keeper.steer_lateral"],
            "a parry that is steered wide would still point out less than `outward_share`",
        ),
    ];
    let failed = checks.into_iter().filter(|check| !check.0);
    failed
        .map(|(_, keys, message)| {
            Fault::inconsistent(keys, message.to_owned(), "change one of them")
        })
        .collect()
}
