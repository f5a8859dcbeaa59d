//! Segments, the distances between them, and the first time that two moving shapes meet.

use glam::Vec3;

/// A vector's part along the ground.
pub fn flat(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.z)
}

/// `vector` turned to the right about the vertical.
pub(crate) fn turn_right(vector: Vec3, radians: f32) -> Vec3 {
    let (sin, cos) = libm::sincosf(radians);
    Vec3::new(vector.x * cos - vector.z * sin, vector.y, vector.z * cos + vector.x * sin)
}

/// `velocity` after it meets a surface, keeping a share of its speed into it.
pub(crate) fn rebound(velocity: Vec3, normal: Vec3, share: f32) -> Vec3 {
    velocity - normal * (velocity.dot(normal).min(0.0) * (1.0 + share))
}

/// The line between two points: the core of a limb, a post or a ray.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Segment {
    /// One end. In a limb, the one nearer the body.
    pub from: Vec3,
    /// The other end.
    pub to: Vec3,
}

impl Segment {
    /// The segment between two points.
    pub fn new(from: Vec3, to: Vec3) -> Self {
        Self { from, to }
    }

    pub(crate) fn point(at: Vec3) -> Self {
        Self::new(at, at)
    }

    pub(crate) fn at(self, share: f32) -> Vec3 {
        self.from + (self.to - self.from) * share
    }

    /// The point of this segment that is nearest to `point`.
    #[inline(always)]
    pub fn nearest(self, point: Vec3) -> Vec3 {
        let along = self.to - self.from;
        self.at(((point - self.from).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0))
    }

    /// How far `point` is from this segment.
    #[inline(always)]
    pub fn distance(self, point: Vec3) -> f32 {
        self.nearest(point).distance(point)
    }

    /// The least distance between two segments.
    pub(crate) fn separation(self, other: Self) -> f32 {
        let (mine, theirs) = (self.to - self.from, other.to - other.from);
        let across = mine.cross(theirs);
        // Start where the two lines come closest. Parallel lines are as close everywhere.
        let share =
            (other.from - self.from).cross(theirs).dot(across) / across.length_squared().max(1e-12);
        self.distance(other.nearest(self.at(share.clamp(0.0, 1.0))))
    }

    /// This segment on its way to `later`, each end moving in a straight line.
    pub(crate) fn toward(self, later: Self, share: f32) -> Self {
        Self::new(
            Self::new(self.from, later.from).at(share),
            Self::new(self.to, later.to).at(share),
        )
    }

    /// The farthest that any point of this segment travels on the way to `later`, as seen from
    /// something that moves by `shift`.
    pub(crate) fn travel(self, later: Self, shift: Vec3) -> f32 {
        (later.from - self.from).distance(shift).max((later.to - self.to).distance(shift))
    }
}

/// The first time from 0 to 1 at which `gap` closes, given that it changes by at most `travel`.
///
/// This is conservative advancement (Mirtich, 1996): no step is longer than the gap, so nothing is
/// stepped over at any speed. A least step bounds the work, and can miss only a graze of half it.
pub(crate) fn first_touch(travel: f32, gap: impl Fn(f32) -> f32) -> Option<f32> {
    const LEAST_STEP: f32 = 0.02;
    /// Enough for 40 studs in a tick, which is more than twice what the speed limits allow.
    const MAX_STEPS: usize = 2000;

    let (mut time, mut open) = (0.0, gap(0.0));
    if open <= 0.0 {
        return Some(0.0);
    }
    for _ in 0..MAX_STEPS {
        if time >= 1.0 || open > travel * (1.0 - time) {
            break;
        }
        let next = (time + open.max(LEAST_STEP) / travel).min(1.0);
        let left = gap(next);
        if left <= 0.0 {
            return Some(time + (next - time) * open / (open - left));
        }
        (time, open) = (next, left);
    }
    None
}

#[cfg(test)]
mod tests {
    use setpiece_playbook::Ticks;

    use super::*;
    use crate::{PlayerId, PlayerRng};

    #[test]
    fn separation_agrees_with_a_search_along_the_segment() {
        for case in 0..500 {
            let rng = PlayerRng::new(1, Ticks(case), PlayerId(0));
            let point =
                |n: u64| Vec3::new(rng.signed(n), rng.signed(n + 10), rng.signed(n + 20)) * 4.0;
            let a = Segment::new(point(0), point(1));
            let b = match case % 3 {
                0 => Segment::new(point(2), point(3)),
                1 => Segment::new(point(2), point(2) + a.to - a.from),
                _ => Segment::point(point(2)),
            };
            let searched =
                (0..=2000).map(|n| b.distance(a.at(n as f32 / 2000.0))).fold(f32::MAX, f32::min);
            assert!((a.separation(b) - searched).abs() < 0.01, "case {case}");
        }
    }
}
