//! Sweeps a player's limbs and body against the moving ball, over the whole tick.

use glam::Vec3;

use super::{Claim, Scene};
use crate::ball::goal;
use crate::geometry::first_touch;
use crate::player::{BODY_EXTENT, Skeleton, Stance, TRUNK_RADIUS};
use crate::{MovePhase, Phase, PlayerId, Running, Segment, flat, runners};

/// The most that a part turns while it is treated as moving in a straight line. At the end of an
/// outstretched arm, that line is within a twentieth of a stud of the arc.
const SLICE_RADIANS: f32 = 0.3;
const MAX_SLICES: u32 = 64;

/// Something going in a straight line between two times within the tick.
pub(super) struct Path {
    pub start: f32,
    pub end: f32,
    line: Segment,
}

impl Path {
    pub fn new(start: f32, from: Vec3, ticks: f32, to: Vec3) -> Self {
        Self { start, end: start + ticks, line: Segment::new(from, to) }
    }

    fn at(&self, time: f32) -> Vec3 {
        self.line.at((time - self.start) / (self.end - self.start).max(1e-9))
    }
}

/// The ball meeting a player.
pub(super) struct Hit {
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
pub(super) struct Slice {
    pub start: f32,
    pub end: f32,
    pub first: Skeleton,
    pub last: Skeleton,
}

impl Slice {
    pub fn time(&self, share: f32) -> f32 {
        self.start + (self.end - self.start) * share
    }
}

/// Cuts the times from `start` to `end` into slices, so that a fast limb follows its arc.
pub(super) fn slices(
    before: &Stance,
    after: &Stance,
    start: f32,
    end: f32,
) -> impl Iterator<Item = Slice> {
    let count = ((before.swing(after) * (end - start) / SLICE_RADIANS) as u32 + 1).min(MAX_SLICES);
    let time = move |slice: u32| start + (end - start) * (slice as f32 / count as f32);
    (0..count).map(move |slice| {
        let (start, end) = (time(slice), time(slice + 1));
        Slice {
            start,
            end,
            first: before.toward(after, start).skeleton(),
            last: before.toward(after, end).skeleton(),
        }
    })
}

/// A volume that the ball's centre touches by entering it.
struct Hitbox {
    radius: f32,
    /// How far it is stretched to each side of the body.
    width: f32,
    /// The farthest from the body's axis that it counts.
    reach: f32,
}

impl Hitbox {
    fn sweep(
        &self,
        slice: &Slice,
        core: impl Fn(&Skeleton) -> Segment,
        path: &Path,
    ) -> Option<Hit> {
        let ball = Segment::new(path.at(slice.start), path.at(slice.end));
        let (cores, axes) =
            ([core(&slice.first), core(&slice.last)], [slice.first.axis(), slice.last.axis()]);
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
        let shift = ball.to - ball.from;
        let travel = cores[0].travel(cores[1], shift).max(axes[0].travel(axes[1], shift));
        let gap = |share| (outward(share).length() - self.radius).max(distance(share) - self.reach);
        first_touch(travel, gap).map(|share| Hit {
            time: slice.time(share),
            at: ball.at(share),
            normal: outward(share).normalize_or_zero(),
            distance: distance(share),
        })
    }
}

impl Scene<'_> {
    /// The first way in which a player meets the ball along `path`.
    #[inline]
    pub(super) fn claim(&self, player: PlayerId, path: &Path) -> Option<Claim> {
        let (before, after) = (
            self.motions[player.index()].before.position,
            self.players[player.index()].body.position,
        );
        let reach = self.game.rules().possession.reach.max(TRUNK_RADIUS + self.game.physics.radius);
        // The sum of a displacement's parts is at least its length, and needs no square root.
        let closing = (after - before).abs().element_sum()
            + (path.line.to - path.line.from).abs().element_sum();
        let near = BODY_EXTENT + reach + closing;
        if flat(path.line.from - after).length_squared() > near * near {
            return None;
        }
        self.claim_nearby(player, path)
    }

    fn claim_nearby(&self, player: PlayerId, path: &Path) -> Option<Claim> {
        if self.ball.in_goal || !self.may_play(player) {
            return None;
        }
        let armed = self.armed(player).and_then(|running| self.sweep_limbs(player, running, path));
        let unarmed = (self.phase == Phase::Playing && self.is_solid(player))
            .then(|| self.sweep_trunk(player, path))
            .flatten();
        let claim = match (armed, unarmed) {
            (Some(limb), Some(trunk)) if trunk.time < limb.time => {
                Claim { player, armed: false, hit: trunk }
            }
            (Some(hit), _) => Claim { player, armed: true, hit },
            (None, hit) => Claim { player, armed: false, hit: hit? },
        };
        // It is a goal the moment that the ball is in, whoever is waiting behind the line.
        (!goal::holds(self.game.pitch(), self.game.physics.radius, claim.hit.at)).then_some(claim)
    }

    pub(super) fn may_play(&self, player: PlayerId) -> bool {
        self.players[player.index()].is_playing()
            && self.phase.lets_play(player, self.game.place(player).team)
    }

    /// The move with which a player can play the ball on this tick.
    pub(super) fn armed(&self, player: PlayerId) -> Option<Running> {
        let running = self.players[player.index()].moves.current?;
        (self.motions[player.index()].known && running.is_armed(self.game)).then_some(running)
    }

    /// Whether the ball comes off a player's unarmed body.
    fn is_solid(&self, player: PlayerId) -> bool {
        /// A slower ball waits for the kick that a player has begun, instead of bouncing off them.
        const WAITS: f32 = 12.0;
        let (ball, current) = (&*self.ball, self.players[player.index()].moves.current);
        let about_to_play = current.is_some_and(|running| {
            running.spent == 0
                && running.phase(self.game) != MovePhase::Recovery
                && !running.limbs(self.game).is_empty()
        });
        let clearing = ball.clearing > 0 && ball.toucher == Some(player);
        !(ball.owner == Some(player) || clearing || about_to_play && ball.velocity.length() < WAITS)
    }

    fn sweep_limbs(&self, player: PlayerId, running: Running, path: &Path) -> Option<Hit> {
        let (id, limbs) = (running.id, running.limbs(self.game));
        let (motion, runner) = (&self.motions[player.index()], runners::of(self.game, id));
        let hitbox = Hitbox {
            radius: self.game.playbook()[id].form.hitbox + self.game.physics.radius,
            width: runner.width(),
            reach: self.game.rules().possession.reach,
        };
        let after = self.players[player.index()].stance();
        let hit = slices(&motion.before, &after, path.start, path.end).find_map(|slice| {
            let hits =
                limbs.iter().filter_map(|part| hitbox.sweep(&slice, |body| body.limb(part), path));
            hits.min_by(|a, b| a.time.total_cmp(&b.time))
        })?;
        let before_foul = motion.foul.is_none_or(|foul| hit.time <= foul.0);
        let clearance = hit.at.y - self.game.physics.radius;
        (before_foul && runner.accepts(clearance, self.ball.velocity.dot(hit.normal) < 0.0))
            .then_some(hit)
    }

    fn sweep_trunk(&self, player: PlayerId, path: &Path) -> Option<Hit> {
        let hitbox = Hitbox {
            radius: TRUNK_RADIUS + self.game.physics.radius,
            width: 0.0,
            reach: f32::INFINITY,
        };
        let (before, after) = (&self.motions[player.index()].before, &self.players[player.index()]);
        let hit = slices(before, &after.stance(), path.start, path.end)
            .find_map(|slice| hitbox.sweep(&slice, Skeleton::trunk, path))?;
        ((self.ball.velocity - after.body.velocity).dot(hit.normal) < 0.0).then_some(hit)
    }
}
