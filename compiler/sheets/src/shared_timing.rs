//! Chooses the value that a category's moves share, and refuses a move that differs from it.

use std::collections::BTreeMap;

use setpiece_analysis::{TimingField, Truncated};
use setpiece_playbook::Named;

use crate::amount::show;
use crate::remark::Remark;

/// The value that most of `values` share, and how many do. A tie goes to `preferred`, and then to
/// the first.
pub(crate) fn commonest(
    values: impl IntoIterator<Item = f64>,
    preferred: Option<f64>,
) -> Option<(f64, usize)> {
    let mut counts = BTreeMap::new();
    for (at, value) in values.into_iter().enumerate() {
        counts.entry(value.to_bits()).or_insert((value, 0, at)).1 += 1;
    }
    let rank = |&(value, count, at): &_| (count, Some(value) == preferred, usize::MAX - at);
    counts.into_values().max_by_key(rank).map(|(value, count, _)| (value, count))
}

/// Refuses a move's own shared cooldown.
pub(crate) fn not_shared(
    name: &str,
    category: &str,
    field: TimingField,
    values: [f64; 2],
) -> Remark {
    let (name, what, [own, shared]) =
        (Truncated(name), field.name(), values.map(|it| show(field, it)));
    Remark::new(format!(
        "`{name}` has a {what} of {own}, but its category `{category}` has {shared}"
    ))
    .help(format!(
        "a category's moves share one {what}: give every `{category}` row the same, \
            or put `{name}` in another category"
    ))
}
