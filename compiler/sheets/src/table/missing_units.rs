//! Refuses a number with no unit when a reader could as well take it in another.

use setpiece_analysis::{TimingField, WrittenUnit, round};
use setpiece_playbook::{Micros, Named};

use crate::amount::Amount;
use crate::columns::SheetColumn;
use crate::file::grid::GridRow;
use crate::remark::Remark;
use crate::table::Sheet;

/// A bare time this large is more likely to be milliseconds than seconds.
const LONG: f64 = 100.0;
/// A value within this factor of the one that it replaces is in the same unit.
const NEAR: f64 = 10.0;

/// How a column's times are written.
#[derive(Clone, Debug)]
pub(crate) struct ColumnScale {
    /// The middle one of those that are not zero, in seconds.
    usual: Option<f64>,
    /// The unit that a bare number may be in, if not in seconds.
    other: WrittenUnit,
}

impl ColumnScale {
    pub fn of(sheet: &Sheet, field: TimingField) -> Option<Self> {
        let milliseconds = WrittenUnit::named("ms", field.range().unit)?;
        let cells = sheet.rows.iter().filter_map(|row| sheet.amount(row, field).ok()?);
        let mut cells: Vec<_> = cells.filter(|amount| amount.value > 0.0).collect();
        cells.sort_by(|a, b| a.value.total_cmp(&b.value));
        let usual = cells.get(cells.len().saturating_sub(1) / 2).map(|amount| amount.value);
        let other = cells.into_iter().find_map(|it| it.unit.filter(|unit| unit.size < 1.0));
        Some(Self { usual, other: other.unwrap_or(milliseconds) })
    }
}

impl Sheet {
    /// Refuses an `amount` that a playbook cannot hold, or whose unit is in doubt. `before` is the
    /// value that it replaces.
    pub(crate) fn checked(
        &self,
        row: &GridRow,
        field: TimingField,
        amount: Amount,
        before: Option<f64>,
    ) -> Result<Amount, Remark> {
        let place = |problem| self.at(row.number, SheetColumn::Timing(field), problem);
        let doubt = self.column_scales[field.index()].as_ref().filter(|_| amount.unit.is_none());
        match doubt.and_then(|column_scale| {
            ambiguity(amount.value, self.scale(field), column_scale, before)
        }) {
            Some((number, unit)) => Err(place(
                Remark::new(format!(
                    "`{number}` is ambiguous: it can be {number}s or {number}{unit}"
                ))
                .help(format!(
                    "write the one that you mean, or head the column `{0} (s)` or `{0} (ms)` \
                        and keep to that",
                    field.name()
                )),
            )),
            None => amount.within_range(field).map_err(place),
        }
    }
}

/// The number as it was typed and the unit other than seconds that it may be in, if both are likely.
fn ambiguity(
    seconds: f64,
    heading: Option<&WrittenUnit>,
    column_scale: &ColumnScale,
    before: Option<f64>,
) -> Option<(f64, String)> {
    let tick = Micros::TICK.seconds();
    if seconds <= 0.0 || before.is_some_and(|it| seconds <= it * NEAR && it <= seconds * NEAR) {
        return None;
    }
    let (is_doubtful, number, unit) = match heading {
        Some(unit) => (unit.size < 1.0 && seconds < tick * 0.9, seconds / unit.size, unit),
        None => {
            let other = seconds * column_scale.other.size;
            let fits = |usual: f64| (other / usual).ln().abs() < (seconds / usual).ln().abs();
            let mut neighbours =
                column_scale.usual.into_iter().chain(before.filter(|it| *it > 0.0));
            (
                seconds >= LONG || (other >= tick && neighbours.any(fits)),
                seconds,
                &column_scale.other,
            )
        }
    };
    let space = if unit.spelling.trim().len() > 2 { " " } else { "" };
    is_doubtful.then(|| (round(number), format!("{space}{}", unit.spelling.trim())))
}
