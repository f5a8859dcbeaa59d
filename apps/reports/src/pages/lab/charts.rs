//! The geometry of the page's curves and shot maps.

use setpiece_lab::{Estimate, ShotMap, StudyResult};
use setpiece_playbook::Printable;
use setpiece_sim::{Pitch, SetupError};

use crate::lab::document::SweepCurve;
use crate::lab::wording::numbers::grouped;

/// The left, top, right and bottom of a curve's plot, in a drawing of 480 by 240.
const PLOT_EDGES: [f64; 4] = [56.0, 16.0, 450.0, 210.0];
/// The least distance between two labels along the foot of a curve.
const LABEL_GAP: f64 = 56.0;

/// A curve, in the units of its drawing.
pub struct CurveChart {
    pub line: String,
    pub band: String,
    pub dots: Vec<[f64; 2]>,
    pub labels: Vec<(f64, String)>,
    /// Where the playbook's own value is, if the sweep takes it in.
    pub today: Option<f64>,
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

impl CurveChart {
    pub fn of(SweepCurve { points, today, axis }: &SweepCurve) -> Self {
        let [left, top, right, bottom] = PLOT_EDGES;
        let (first, last) = (points[0].0, points[points.len() - 1].0);
        let x =
            |value: f64| tenths(left + (right - left) * (value - first) / (last - first).max(1e-9));
        let trace = |of: fn(&Estimate) -> f64| {
            let y = move |value| tenths(bottom - (bottom - top) * axis.place(value));
            points.iter().map(move |(value, _, found)| [x(*value), y(of(found))])
        };
        let path = |dots: Vec<[f64; 2]>| dots.iter().map(|[x, y]| format!("{x},{y} ")).collect();
        let labels =
            points.iter().map(|(value, label, _)| (x(*value), Printable(label).to_string()));
        let mut labels: Vec<_> = labels.collect();
        labels.dedup_by(|next, kept| next.0 - kept.0 < LABEL_GAP);
        Self {
            line: path(trace(|it| it.value).collect()),
            band: path(trace(|it| it.high).chain(trace(|it| it.low).rev()).collect()),
            dots: trace(|it| it.value).collect(),
            labels,
            today: (first..=last).contains(today).then(|| x(*today)),
        }
    }
}

/// The attacking half in studs, with the middle of the goal line at the origin.
pub struct ShotMapChart {
    pub label: String,
    pub caption: String,
    pub pitch: Pitch,
    pub discs: Vec<ShotDisc>,
}

/// The shots from one square. Its discs have areas in proportion to the shots and the goals.
pub struct ShotDisc {
    pub at: [f64; 2],
    pub radii: [f64; 2],
    pub counts: [u64; 2],
}

/// A map for each of these playbooks that has shots, all to one scale.
pub fn maps(
    result: &StudyResult,
    shown: &[(usize, String)],
) -> Result<Vec<ShotMapChart>, SetupError> {
    let squares = |index: usize| result.shots()[index].squares();
    let busiest = shown.iter().flat_map(|it| squares(it.0)).map(|it| it.1[0]).max();
    let Some(busiest) = busiest else { return Ok(Vec::new()) };
    let map = |(index, label): &(usize, String)| {
        let pitch = result.study().pitch(*index)?;
        let half_width = f64::from(pitch.half_width);
        let width = 2.0 * half_width / ShotMap::COLUMNS as f64;
        let depth = f64::from(pitch.half_length) / ShotMap::ROWS as f64;
        let discs = squares(*index).map(|([column, row], counts)| ShotDisc {
            at: [(column as f64 + 0.5) * width - half_width, (row as f64 + 0.5) * depth]
                .map(tenths),
            radii: counts.map(|count| tenths(0.6 * width * (count as f64 / busiest as f64).sqrt())),
            counts,
        });
        let total =
            |at: usize| grouped(squares(*index).fold(0, |sum, it| it.1[at].saturating_add(sum)));
        let caption = format!("{} shots, of which {} scored", total(0), total(1));
        Ok(ShotMapChart { label: label.clone(), caption, pitch, discs: discs.collect() })
    };
    shown.iter().map(map).collect()
}
