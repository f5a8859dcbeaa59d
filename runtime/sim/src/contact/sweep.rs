//! Sweeps a player's limbs and body against the moving ball, over the whole tick.

use glam::Vec3;

use super::{BallStep, ContactCandidate, Motion};
use crate::ball::goal;
use crate::geometry::first_touch;
use crate::player::{BODY_EXTENT, Skeleton, Stance, TRUNK_RADIUS};
use crate::{Game, MovePhase, Phase, PlayerId, Running, Segment, flat, runners};

/// The most that a part turns while it is treated as moving in a straight line. At the end of an
/// outstretched arm, that line is within a twentieth of a stud of the arc.
const SLICE_RADIANS: f32 = 0.3;
const MAX_SLICES: u32 = 64;
/// A slower ball does not bounce off a player who has begun a move to play it.
pub(super) const SLOW_BALL_SPEED: f32 = 12.0;

/// The ball going in a straight line between two times within the tick.
pub(super) struct BallPath {
    pub start: f32,
    pub end: f32,
    line: Segment,
}

impl BallPath {
    pub fn new(start: f32, from: Vec3, ticks: f32, to: Vec3) -> Self {
        Self { start, end: start + ticks, line: Segment::new(from, to) }
    }

    /// A distance that a body's axis keeps from this path, at least, as it goes between two stances.
    #[inline]
    pub fn clearance(&self, [before, after]: [&Stance; 2]) -> f32 {
        let moved = flat(after.position - before.position).length();
        let passing =
            Segment::new(flat(self.line.from), flat(self.line.to)).distance(flat(after.position));
        passing - moved - before.extent().max(after.extent())
    }

    fn at(&self, time: f32) -> Vec3 {
        self.line.at((time - self.start) / (self.end - self.start).max(1e-9))
    }
}

/// The ball meeting a player.
pub(super) struct PlayerHit {
    /// Within the tick, from 0 to 1.
    pub time: f32,
    /// The ball's centre.
    pub at: Vec3,
    /// From the contact to the ball's centre. It is zero if they coincide.
    pub normal: Vec3,
    /// From the body's axis to the ball's centre.
    pub distance: f32,
}

/// A part of a tick over which every part of a body moves nearly straight.
pub(super) struct TickSlice<'a> {
    pub start: f32,
    pub end: f32,
    pub first: &'a Skeleton,
    pub last: &'a Skeleton,
}

impl TickSlice<'_> {
    pub fn time(&self, share: f32) -> f32 {
        self.start + (self.end - self.start) * share
    }
}

/// Cuts the times from `start` to `end` into slices, so that a fast limb follows its arc, and gives
/// the first thing that `find` finds in one.
#[inline(always)]
pub(super) fn find_in_slices<T>(
    [before, after]: [&Stance; 2],
    [start, end]: [f32; 2],
    mut find: impl FnMut(&TickSlice<'_>) -> Option<T>,
) -> Option<T> {
    let count = ((before.swing(after) * (end - start) / SLICE_RADIANS) as u32 + 1).min(MAX_SLICES);
    // A tick's two ends are its stances as they stand, and each slice starts where the last ended.
    let skeleton = |time: f32| match time {
        ..=0.0 => before.skeleton(),
        1.0.. => after.skeleton(),
        _ => before.toward(after, time).skeleton(),
    };
    let (mut from, mut first) = (start, skeleton(start));
    for slice in 1..count + 1 {
        let to = start + (end - start) * (slice as f32 / count as f32);
        let last = skeleton(to);
        if let Some(found) = find(&TickSlice { start: from, end: to, first: &first, last: &last }) {
            return Some(found);
        }
        (from, first) = (to, last);
    }
    None
}

/// A volume that the ball's centre touches by entering it.
struct SweptVolume {
    radius: f32,
    /// How far it is stretched to each side of the body.
    width: f32,
    /// The farthest from the body's axis that it counts.
    reach: f32,
}

impl SweptVolume {
    /// Where the ball first enters the volume round any of `cores`, each at a slice's two ends.
    #[inline(always)]
    fn sweep(
        &self,
        slice: &TickSlice<'_>,
        cores: impl Iterator<Item = [Segment; 2]>,
        path: &BallPath,
    ) -> Option<PlayerHit> {
        /// Far more than the rounding of any distance on a pitch.
        const SLACK: f32 = 0.01;
        let ball = Segment::new(path.at(slice.start), path.at(slice.end));
        let (axes, shift) = ([slice.first.axis(), slice.last.axis()], ball.to - ball.from);
        let axis_travel = axes[0].travel(axes[1], shift);
        // Over the slice, a distance can dip below the mean of its two ends by only half its travel.
        let stays_out = |distances: [f32; 2], travel: f32, limit: f32| {
            (distances[0] + distances[1] - travel) / 2.0 > limit + SLACK
        };
        let distances =
            |ends: [Segment; 2]| [ends[0].distance(ball.from), ends[1].distance(ball.to)];
        if stays_out(distances(axes), axis_travel, self.reach) {
            return None;
        }
        let mut first: Option<PlayerHit> = None;
        for cores in cores {
            let travel = cores[0].travel(cores[1], shift);
            if !stays_out(distances(cores), travel, self.radius + self.width)
                && let Some(hit) = self.search(slice, ball, [cores, axes], travel.max(axis_travel))
                && first.as_ref().is_none_or(|first| hit.time.total_cmp(&first.time).is_lt())
            {
                first = Some(hit);
            }
        }
        first
    }

    #[inline(never)]
    fn search(
        &self,
        slice: &TickSlice<'_>,
        ball: Segment,
        [cores, axes]: [[Segment; 2]; 2],
        travel: f32,
    ) -> Option<PlayerHit> {
        let outward = |share: f32| {
            let (at, core) = (ball.at(share), cores[0].toward(cores[1], share));
            if self.width == 0.0 {
                return at - core.nearest(at);
            }
            let right = slice.last.right;
            let at = at - right * (at - core.nearest(at)).dot(right).clamp(-self.width, self.width);
            at - core.nearest(at)
        };
        let distance = |share: f32| axes[0].toward(axes[1], share).distance(ball.at(share));
        let gap = |share| (outward(share).length() - self.radius).max(distance(share) - self.reach);
        first_touch(travel, gap).map(|share| PlayerHit {
            time: slice.time(share),
            at: ball.at(share),
            normal: outward(share).normalize_or_zero(),
            distance: distance(share),
        })
    }
}

/// The first of a move's armed limbs to meet a ball that the move can play.
pub(super) fn sweep_limbs(
    game: &Game,
    [before, after]: [&Stance; 2],
    running: Running,
    path: &BallPath,
    velocity: Vec3,
) -> Option<PlayerHit> {
    let (runner, limbs) = (runners::of(game, running.id), running.limbs(game));
    let hitbox = SweptVolume {
        radius: game.playbook()[running.id].form.hitbox + game.physics.radius,
        width: runner.width(),
        reach: game.rules().possession.reach,
    };
    let hit = find_in_slices([before, after], [path.start, path.end], |slice| {
        let cores = limbs.iter().map(|part| [slice.first.limb(part), slice.last.limb(part)]);
        hitbox.sweep(slice, cores, path)
    })?;
    runner.accepts(hit.at.y - game.physics.radius, velocity.dot(hit.normal) < 0.0).then_some(hit)
}

/// Where a ball that is moving at `closing`, relative to a body, runs into it.
pub(super) fn sweep_trunk(
    game: &Game,
    [before, after]: [&Stance; 2],
    path: &BallPath,
    closing: Vec3,
) -> Option<PlayerHit> {
    let hitbox = SweptVolume {
        radius: TRUNK_RADIUS + game.physics.radius,
        width: 0.0,
        reach: f32::INFINITY,
    };
    let hit = find_in_slices([before, after], [path.start, path.end], |slice| {
        hitbox.sweep(slice, std::iter::once([slice.first.trunk(), slice.last.trunk()]), path)
    })?;
    (closing.dot(hit.normal) < 0.0).then_some(hit)
}

impl BallStep<'_> {
    /// A cheap test with no square root, which rules out most of the players who are near a ball
    /// that goes straight between two points.
    #[inline(always)]
    pub(super) fn may_meet(&self, motion: &Motion, from: Vec3, to: Vec3) -> bool {
        let (before, after) = (&motion.before, &self.players[motion.player.index()]);
        let span =
            if after.moves.current.is_some() { self.game.rules().possession.reach } else { 0.0 };
        let extent = if after.rig.is_at_rest() { before.extent() } else { BODY_EXTENT };
        let moved = (before.position - after.body.position).abs().element_sum();
        let bound = span.max(TRUNK_RADIUS + self.game.physics.radius)
            + extent
            + (to - from).abs().element_sum()
            + moved;
        let is_armed = || after.moves.current.as_ref().is_some_and(|it| it.is_armed(self.game));
        flat(from - after.body.position).length_squared() <= bound * bound
            && (*self.phase == Phase::Playing && !self.passes_through(motion.player) || is_armed())
    }

    /// The first way in which a player meets the ball along `path`.
    pub(super) fn candidate(&self, motion: &Motion, path: &BallPath) -> Option<ContactCandidate> {
        self.may_meet(motion, path.line.from, path.line.to).then(|| self.swept(motion, path))?
    }

    /// The same, for a player who has not been ruled out.
    #[inline]
    pub(super) fn swept(&self, motion: &Motion, path: &BallPath) -> Option<ContactCandidate> {
        let (player, before, after) =
            (motion.player, &motion.before, &self.players[motion.player.index()]);
        let stances = [before, &after.stance()];
        let gap = path.clearance(stances);
        let armed = self.armed(player).filter(|_| gap <= self.game.rules().possession.reach);
        let solid = gap <= TRUNK_RADIUS + self.game.physics.radius
            && *self.phase == Phase::Playing
            && self.is_solid(player);
        if armed.is_none() && !solid || self.ball.in_goal || !self.may_play(player) {
            return None;
        }
        let armed = armed
            .and_then(|running| sweep_limbs(self.game, stances, running, path, self.ball.velocity));
        let armed =
            armed.filter(|hit| self.motions.foul_time(player).is_none_or(|time| hit.time <= time));
        let unarmed = solid
            .then(|| {
                sweep_trunk(self.game, stances, path, self.ball.velocity - after.body.velocity)
            })
            .flatten();
        let candidate = match (armed, unarmed) {
            (Some(limb), Some(trunk)) if trunk.time < limb.time => {
                ContactCandidate { player, armed: false, hit: trunk }
            }
            (Some(hit), _) => ContactCandidate { player, armed: true, hit },
            (None, hit) => ContactCandidate { player, armed: false, hit: hit? },
        };
        // It is a goal the moment that the ball is in, whoever is waiting behind the line.
        (!goal::holds(self.game.pitch(), self.game.physics.radius, candidate.hit.at))
            .then_some(candidate)
    }

    pub(super) fn may_play(&self, player: PlayerId) -> bool {
        self.players[player.index()].is_playing()
            && self.phase.lets_play(player, self.game.place(player).team)
    }

    /// The move with which a player can play the ball on this tick.
    pub(super) fn armed(&self, player: PlayerId) -> Option<Running> {
        let running = self.players[player.index()].moves.current?;
        (running.is_armed(self.game) && self.motions.of(player).is_some_and(|motion| motion.known))
            .then_some(running)
    }

    /// Whether the ball comes off a player's unarmed body.
    fn is_solid(&self, player: PlayerId) -> bool {
        let (ball, current) = (&*self.ball, self.players[player.index()].moves.current);
        let about_to_play = current.is_some_and(|running| {
            running.spent == 0
                && running.phase(self.game) != MovePhase::Recovery
                && !running.limbs(self.game).is_empty()
        });
        !(self.passes_through(player) || about_to_play && ball.velocity.length() < SLOW_BALL_SPEED)
    }

    /// Whether the ball is a player's own, or has only just left them.
    fn passes_through(&self, player: PlayerId) -> bool {
        let ball = &*self.ball;
        ball.owner == Some(player) || ball.clearing > 0 && ball.toucher == Some(player)
    }
}

#[cfg(test)]
mod tests {
    use setpiece_playbook::{Named, Part, Ticks};

    use super::*;
    use crate::{Heading, PlayerRng};

    #[test]
    fn ruling_a_limb_out_loses_no_hit() {
        let mut hits = 0;
        for case in 0..20_000 {
            let rng = PlayerRng::new(1, Ticks(case), PlayerId(0));
            let any = |n: u64| Vec3::new(rng.signed(n), rng.share(n + 1), rng.signed(n + 2));
            let [first, last] = [0.0, 0.3].map(|swing| {
                let angle =
                    |n: usize| rng.signed(20 + n as u64) + swing * rng.signed(40 + n as u64);
                let angles = std::array::from_fn(|part| [angle(2 * part), angle(2 * part + 1)]);
                Stance { position: any(0) * swing, facing: Heading(case as u8), angles }.skeleton()
            });
            let slice = TickSlice { start: 0.0, end: 1.0, first: &first, last: &last };
            let path = BallPath::new(0.0, any(3) * 6.0, 1.0, any(3) * 6.0 + any(6) * 3.0);
            let volume = SweptVolume { radius: 1.5, width: (case % 2) as f32, reach: 3.0 };
            let part = Part::ALL[case as usize / 2 % Part::COUNT];
            let (cores, axes) = ([first.limb(part), last.limb(part)], [first.axis(), last.axis()]);

            let ball = Segment::new(path.at(0.0), path.at(1.0));
            let travel = |ends: [Segment; 2]| ends[0].travel(ends[1], ball.to - ball.from);
            let searched =
                volume.search(&slice, ball, [cores, axes], travel(cores).max(travel(axes)));
            let swept = volume.sweep(&slice, std::iter::once(cores), &path);
            hits += u32::from(swept.is_some());
            assert_eq!(swept.map(|hit| hit.time), searched.map(|hit| hit.time), "case {case}");
        }
        assert!((1000..15_000).contains(&hits), "{hits}");
    }
}
