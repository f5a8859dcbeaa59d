//! The values that a search may move, what an edit of them costs, and where to look first.

use crate::search::Dice;

/// What one more edited line costs, beside how far it moves. It is that of a change by 28%.
const COST_OF_A_LINE: f64 = 0.25;
/// A point of the survey moves about this many values. With more, play would be too far from today's
/// for their effects to add up.
const MOVED_AT_ONCE: f64 = 5.0;
/// And it leaves at least this share as they are, since a good answer leaves most so.
const LEFT_ALONE: f64 = 0.25;
/// The most passes over the axes from one start.
const MAX_PASSES: usize = 6;

/// The values that one number may take.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// Its name.
    pub key: String,
    /// In rising order.
    pub values: Vec<AxisValue>,
    /// Which of them the playbook has.
    pub today: usize,
    /// The least and the most that it may move to. Today's value may be outside those.
    pub ends: [usize; 2],
}

/// One value of an [`Axis`].
#[derive(Clone, Debug, PartialEq)]
pub struct AxisValue {
    /// In seconds, hertz, studs and degrees.
    pub number: f64,
    /// As a file would have it.
    pub text: String,
    /// Where it is on a scale on which a small step is a relative change.
    pub place: f64,
}

/// Which value each axis has.
pub type Point = Vec<usize>;

impl Axis {
    fn distance(&self, one: usize, other: usize) -> f64 {
        (self.values[one].place - self.values[other].place).abs()
    }

    /// How far apart two of its values are, where its ends are 1 apart.
    pub(super) fn apart(&self, one: usize, other: usize) -> f64 {
        self.distance(one, other) / self.distance(0, self.values.len() - 1).max(f64::MIN_POSITIVE)
    }
}

pub(super) fn today(axes: &[Axis]) -> Point {
    axes.iter().map(|axis| axis.today).collect()
}

/// The size of the edit that leads to a point.
pub fn edit_size(axes: &[Axis], point: &[usize]) -> f64 {
    let moved = axes.iter().zip(point).filter(|(axis, at)| axis.today != **at);
    moved.map(|(axis, &at)| COST_OF_A_LINE + axis.distance(at, axis.today)).sum()
}

/// Points that try each axis evenly along its length, in chance company with the others.
pub(super) fn survey(axes: &[Axis], count: usize, seed: u64) -> Vec<Point> {
    let (mut points, mut dice) = (vec![today(axes); count], Dice::new(seed));
    let share = (MOVED_AT_ONCE / axes.len() as f64).min(1.0 - LEFT_ALONE);
    let moved = if axes.len() == 1 { count } else { (share * count as f64).ceil() as usize };
    for (index, axis) in axes.iter().enumerate() {
        let mut order: Vec<_> = (0..count).map(|at| (dice.signed(), at)).collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (rank, (_, at)) in order.into_iter().take(moved).enumerate() {
            let along = rank as f64 / (moved.max(2) - 1) as f64;
            points[at][index] = (along * (axis.values.len() - 1) as f64).round() as usize;
        }
    }
    points
}

/// From `start`, moves one of the `free` axes at a time to where the loss is least. `loss` is given
/// the least so far, and may give up once it has passed that.
pub(super) fn descend(
    axes: &[Axis],
    free: &[usize],
    start: Point,
    loss: &impl Fn(&Point, f64) -> f64,
) -> (f64, Point) {
    let along_each = |mut best: (f64, Point), kept: Option<usize>| {
        for &index in free.iter().filter(|&&index| Some(index) != kept) {
            let mut point = best.1.clone();
            for at in 0..axes[index].values.len() {
                point[index] = at;
                let found = loss(&point, best.0);
                if found < best.0 {
                    best = (found, point.clone());
                }
            }
        }
        best
    };
    let mut best = (loss(&start, f64::INFINITY), start);
    for _ in 0..MAX_PASSES {
        let before = best.0;
        best = along_each(best, None);
        // One edit may do the work of two, which no step along a single axis would show.
        for &index in free {
            if best.1[index] != axes[index].today {
                let mut without = best.1.clone();
                without[index] = axes[index].today;
                let found = along_each((loss(&without, f64::INFINITY), without), Some(index));
                best = if found.0 < best.0 { found } else { best };
            }
        }
        if best.0 >= before {
            break;
        }
    }
    best
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// Each has 21 values from 0 to 2, and is at the middle one.
    pub fn axes(count: usize) -> Vec<Axis> {
        let places = (0..21).map(|at| f64::from(at) / 10.0);
        let values = places.map(|place| AxisValue { number: place, text: String::new(), place });
        vec![Axis { key: String::new(), values: values.collect(), today: 10, ends: [0, 20] }; count]
    }

    #[test]
    fn a_survey_reaches_both_ends_of_every_axis_and_moves_few_at_once() {
        for (count, points) in [(1, 8), (4, 20), (25, 125)] {
            let points = survey(&axes(count), points, 3);
            for (index, end) in (0..count).flat_map(|index| [(index, 0), (index, 20)]) {
                assert!(points.iter().any(|point| point[index] == end));
            }
            let moved = points.iter().flatten().filter(|&&at| at != 10).count();
            assert!(moved <= 5 * points.len());
        }
    }

    #[test]
    fn one_edit_replaces_two_that_share_its_work() {
        let axes = axes(2);
        let loss = |point: &Point, _| {
            edit_size(&axes, point)
                + 10.0 * (30.0 - (2 * point[0] + point[1]) as f64 + 8.0).max(0.0)
        };
        assert_eq!(descend(&axes, &[0, 1], vec![12, 14], &loss).1, [14, 10]);
        assert_eq!(descend(&axes, &[1], vec![10, 10], &loss).1, [10, 18]);
    }
}
