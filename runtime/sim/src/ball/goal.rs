//! The posts, bar and net that a ball can hit, and the space inside them.

use glam::Vec3;

use super::BallPhysics;
use crate::geometry::{first_touch, rebound};
use crate::{Ball, DT, Pitch, Segment};

/// The ball meeting part of a goal.
#[derive(Clone, Copy)]
pub(crate) struct GoalHit {
    /// In ticks from now.
    pub after: f32,
    pub woodwork: bool,
    normal: Vec3,
}

impl GoalHit {
    pub fn rebound(self, physics: &BallPhysics, ball: &mut Ball) {
        const NET_BOUNCE: f32 = 0.1;
        const NET_KEEPS: f32 = 0.5;
        let (bounce, keeps) =
            if self.woodwork { (physics.rules.frame_bounce, 1.0) } else { (NET_BOUNCE, NET_KEEPS) };
        // The nudge keeps a dead rebound from meeting the same surface again at once.
        ball.velocity = rebound(ball.velocity, self.normal, bounce) * keeps + self.normal * 0.01;
        ball.spin *= 0.5;
    }
}

/// The far top corner of the net at the +X end, through the middle of the posts and the bar.
fn corner(pitch: &Pitch) -> Vec3 {
    Vec3::new(
        pitch.half_length + pitch.goal_depth,
        pitch.goal_height + Pitch::POST_RADIUS,
        pitch.goal_half_width + Pitch::POST_RADIUS,
    )
}

/// Whether the whole ball is over the line, inside a net.
///
/// A ball cannot pass through the net, so one that is in there came in between the posts.
pub(crate) fn holds(pitch: &Pitch, radius: f32, at: Vec3) -> bool {
    at.x.abs() > pitch.half_length + radius && at.abs().cmplt(corner(pitch)).all()
}

/// Whether a ball has come to rest on top of a goal, where nobody could play it.
pub(crate) fn is_lodged(pitch: &Pitch, ball: &Ball) -> bool {
    let at = ball.position.abs();
    at.x >= pitch.half_length && at.y > pitch.goal_height && ball.velocity.length_squared() < 1.0
}

/// Whether a ball that goes between two points stays too far from both goal lines to meet a goal.
#[inline(always)]
pub(crate) fn is_short_of_both(pitch: &Pitch, radius: f32, from: Vec3, to: Vec3) -> bool {
    let limit = pitch.half_length - radius - Pitch::POST_RADIUS;
    from.x.abs() < limit && to.x.abs() < limit
}

/// The first part of a goal that the ball meets within `ticks`, going straight.
pub(crate) fn first_hit(pitch: &Pitch, radius: f32, ball: &Ball, ticks: f32) -> Option<GoalHit> {
    // Work at the +X end, and mirror the answer back.
    let end = Vec3::new(1f32.copysign(ball.position.x), 1.0, 1.0);
    let path =
        Segment::new(ball.position * end, (ball.position + ball.velocity * (ticks * DT)) * end);
    let line = pitch.half_length;
    if path.from.x.max(path.to.x) < line - radius - Pitch::POST_RADIUS {
        return None;
    }
    let far = corner(pitch);
    let [left, right] = [-far.z, far.z].map(|z| Vec3::new(line, far.y, z));
    let frame = [
        Segment::new(left.with_y(0.0), left),
        Segment::new(right.with_y(0.0), right),
        Segment::new(left, right),
    ];
    let woodwork = frame.into_iter().filter_map(|bar| Some((meet_bar(bar, radius, path)?, true)));
    let panels = [(0, far.x), (1, far.y), (2, far.z), (2, -far.z)];
    let net = panels.into_iter().filter_map(|(axis, plane)| {
        let met = meet_plane(axis, plane, radius, path)?;
        let at = path.at(met.0);
        // Each panel reaches a radius past its edges, which seals the seams. The frame seals the front.
        (at.x >= line && at.abs().cmple(far + radius + 1e-3).all()).then_some((met, false))
    });
    let ((share, normal), woodwork) = woodwork.chain(net).min_by(|a, b| a.0.0.total_cmp(&b.0.0))?;
    Some(GoalHit { after: share * ticks, woodwork, normal: normal * end })
}

fn meet_bar(bar: Segment, radius: f32, path: Segment) -> Option<(f32, Vec3)> {
    let (shift, outward) = (path.to - path.from, |at: Vec3| at - bar.nearest(at));
    // The distance from a line to a segment is convex: a ball that is leaving never comes back.
    if shift.dot(outward(path.from)) >= 0.0 {
        return None;
    }
    let share = first_touch(shift.length(), |share| {
        bar.distance(path.at(share)) - radius - Pitch::POST_RADIUS
    })?;
    Some((share, outward(path.at(share)).normalize_or_zero()))
}

fn meet_plane(axis: usize, plane: f32, radius: f32, path: Segment) -> Option<(f32, Vec3)> {
    let side = 1f32.copysign(path.from[axis] - plane);
    let [from, to] = [path.from, path.to].map(|at| (at[axis] - plane) * side - radius);
    (to < from && to < 0.0).then(|| ((from / (from - to)).max(0.0), Vec3::AXES[axis] * side))
}
