//! Where players and balls are drawn between two ticks, and the smoothing of corrections.

use std::time::Duration;

use setpiece_playbook::{Named, Part};
use setpiece_sim::{Ball, Heading, Player, Vec3};

/// Anything that moves farther than this between two states was put there, and is not slid there.
const JUMP: f32 = 20.0;
/// A launched ball is taken for one in an earlier state that is no more than this much flight away.
const LAUNCHED_SECONDS: f32 = 0.1;
/// A correction is half gone after this long.
const HALF_LIFE: Duration = Duration::from_millis(50);

/// How far something is drawn from where it is, since corrections moved it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CorrectionOffset {
    by: Vec3,
    since: Duration,
}

impl CorrectionOffset {
    pub fn at(&self, now: Duration) -> Vec3 {
        self.by * (-now.saturating_sub(self.since).div_duration_f32(HALF_LIFE)).exp2()
    }

    /// Keeps something drawn where it was, though a correction has moved it from there.
    pub fn absorb(&mut self, from: Vec3, to: Vec3, now: Duration) {
        if from != to {
            let by = self.at(now) + from - to;
            *self = Self { by: if by.length() <= JUMP { by } else { Vec3::ZERO }, since: now };
        }
    }
}

pub(crate) fn player_between(from: &Player, to: &Player, share: f32) -> Player {
    let mut player = if share < 0.5 { from } else { to }.clone();
    if from.body.position.distance(to.body.position) <= JUMP {
        let turn = f32::from(to.body.facing.0.wrapping_sub(from.body.facing.0) as i8) * share;
        player.body.facing = Heading(from.body.facing.0.wrapping_add_signed(turn.round() as i8));
        player.body.position = from.body.position.lerp(to.body.position, share);
        for &part in Part::ALL {
            let [first, last] = [from, to].map(|each| each.rig.angles(part));
            player.rig.bend(part, [0, 1].map(|at| first[at] + (last[at] - first[at]) * share));
        }
    }
    player
}

pub(crate) fn balls_between(from: &[Ball], to: &[Ball], share: f32) -> Vec<Ball> {
    let mut balls = to.to_vec();
    for (at, ball) in balls.iter_mut().enumerate() {
        // When a launched ball goes, each later one moves up the list, and a new one has no past.
        let seconds =
            |from: &Ball| from.position.distance(ball.position) / (ball.velocity.length() + JUMP);
        let launched = from.iter().skip(at).filter(|from| seconds(from) < LAUNCHED_SECONDS);
        let was = if at == 0 {
            from.first()
        } else {
            launched.min_by(|a, b| seconds(a).total_cmp(&seconds(b)))
        };
        if let Some(from) = was
            && from.position.distance(ball.position) <= JUMP
        {
            ball.position = from.position.lerp(ball.position, share);
        }
    }
    balls
}
