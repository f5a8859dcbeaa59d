//! The geometry of a move's three charts, in the units of their SVG.

use setpiece_playbook::{FrameData, Micros, Move};

use crate::pages::scene::SpringCurve;

/// The plot inside the 200 by 120 `viewBox` of `page.html`.
const LEFT: f32 = 30.0;
const WIDTH: f32 = 162.0;
const BOTTOM: f32 = 100.0;
const HEIGHT: f32 = 90.0;

/// The least that an axis of studs shows, so that a nudge does not look like a long ball.
const MIN_STUDS: f32 = 4.0;

pub struct MoveChart {
    pub title: &'static str,
    /// What it shows, in words, for under it and for a screen reader.
    pub caption: String,
    pub points: String,
    /// The last point, where a ball comes to.
    pub ball: Option<[f32; 2]>,
    /// The left edge and the width of the active window.
    pub band: Option<[f32; 2]>,
    /// The labels of each axis's two ends.
    pub x: [String; 2],
    pub y: [String; 2],
}

/// How far a joint has come towards a new pose, over the move's duration.
pub fn spring(each: &Move) -> MoveChart {
    let duration = each.timing.duration.ticks();
    let SpringCurve { reached, arrival } = SpringCurve::of(each.timing);
    let spans = reached.len() as f32 - 1.0;
    let window = each.form.window(duration);
    let [start, end] = [window.start, window.end].map(|tick| tick as f32 / duration.0 as f32);
    let hertz = each.timing.frequency.get();
    MoveChart {
        title: "Spring",
        caption: format!("{hertz} Hz: 90% in {arrival:.0} ms"),
        points: line(reached.into_iter().enumerate().map(|(at, share)| [at as f32 / spans, share])),
        ball: None,
        band: Some([tenths(LEFT + start * WIDTH), tenths((end - start) * WIDTH)]),
        x: ["0".to_owned(), format!("{} ms", millis(&each.timing.duration))],
        y: ["0".to_owned(), "100%".to_owned()],
    }
}

/// Height against distance along the ground.
pub fn from_the_side(flight: &[[f32; 3]], caption: String) -> MoveChart {
    let [ahead, _, right] = flight.first().copied().unwrap_or_default();
    let points: Vec<_> =
        flight.iter().map(|[x, y, z]| [(x - ahead).hypot(z - right), *y]).collect();
    let [far, high] = [0, 1].map(|axis| axis_end(points.iter().map(|point| point[axis])));
    MoveChart {
        x: ["0".to_owned(), format!("{far} studs")],
        y: ["0".to_owned(), high.to_string()],
        ..path("Ball, from the side", caption, points.iter().map(|[x, y]| [x / far, y / high]))
    }
}

/// The path over the ground, with the player facing right.
pub fn from_above(flight: &[[f32; 3]]) -> MoveChart {
    let front = axis_end(flight.iter().map(|at| at[0]));
    let is_behind = flight.iter().any(|at| at[0] < 0.0);
    let back = if is_behind { axis_end(flight.iter().map(|at| -at[0])) } else { 0.0 };
    let wide = axis_end(flight.iter().map(|at| at[2].abs()));
    let [ahead, _, right] = flight.last().copied().unwrap_or_default();
    let way = |studs: f32, [less, more]: [&str; 2]| {
        format!("{} {}", FrameData::rounded(studs.abs()), if studs < 0.0 { less } else { more })
    };
    let mut caption = format!("Ends {}", way(ahead, ["behind", "ahead"]));
    if right.abs() >= 0.05 {
        caption += &format!(", {}", way(right, ["left", "right"]));
    }
    let points = flight.iter().map(|[x, _, z]| [(x + back) / (front + back), 0.5 - z / wide / 2.0]);
    MoveChart {
        x: [if is_behind { format!("−{back}") } else { "0".to_owned() }, format!("{front} studs")],
        y: [format!("{wide} R"), format!("{wide} L")],
        ..path("Ball, from above", caption, points)
    }
}

fn path(
    title: &'static str,
    caption: String,
    shares: impl Iterator<Item = [f32; 2]> + Clone,
) -> MoveChart {
    let (ball, points) = (shares.clone().last().map(place), line(shares));
    MoveChart {
        title,
        caption,
        points,
        ball,
        band: None,
        x: Default::default(),
        y: Default::default(),
    }
}

/// A round number that is at least each of `studs`.
fn axis_end(studs: impl Iterator<Item = f32>) -> f32 {
    let most = studs.fold(MIN_STUDS, f32::max);
    let step = (10_f32.powf(most.log10().floor()) / 2.0).max(1.0);
    (most / step).ceil() * step
}

/// From shares of the plot's width and height.
fn place([x, y]: [f32; 2]) -> [f32; 2] {
    [tenths(LEFT + x * WIDTH), tenths(BOTTOM - y * HEIGHT)]
}

fn line(shares: impl Iterator<Item = [f32; 2]>) -> String {
    shares.map(place).map(|[x, y]| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
}

fn tenths(number: f32) -> f32 {
    (number * 10.0).round() / 10.0
}

/// Milliseconds, to a tenth.
pub fn millis(time: &Micros) -> f64 {
    (f64::from(time.0) / 100.0).round() / 10.0
}
