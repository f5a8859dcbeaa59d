//! The timing assist: steers the last few steps to the ball, and finds the tick on which a move connects.
//!
//! It only chooses inputs that a person could have sent, so the server needs no support for it.

use glam::Vec3;
use setpiece_playbook::{MoveId, TICK_RATE};
use setpiece_sim::internal::flat;
use setpiece_sim::{Ball, Game, Heading, Input, MovePhase, Player, PlayerId, State};

use super::move_handling::MoveHandling;

/// The most ticks that a press or a release waits for the ball.
pub(crate) const MAX_WAIT_TICKS: u32 = 40;
/// A cosine. A player who steers more than about 100 degrees from the ball is not helped.
const MIN_ALIGNMENT: f32 = -0.2;
/// Where the ball is met, in studs from the body.
const CONTACT_DISTANCE: f32 = 1.9;
/// How far a dribbler goes after their own touch, in studs.
const MAX_CHASE_DISTANCE: f32 = 16.0;
/// How far ahead of a moving ball to run, in seconds.
const LEAD_SECONDS: f32 = 0.15;

/// A cosine. A dribbler is turning when the ball is running more than about 20 degrees off their keys.
const STRAIGHT_ALIGNMENT: f32 = 0.94;

/// A dribbler sprints after a ball that is this many studs away, as it is after a sharp turn.
const SPRINT_DISTANCE: f32 = 5.5;

/// One player's attempt to play the ball with one move.
pub(crate) struct AssistedMove<'a> {
    pub game: &'a Game,
    pub state: &'a State,
    pub me: PlayerId,
    pub id: MoveId,
    /// The input as the player's own keys make it.
    pub input: Input,
    /// Whether the move's key has been kept down since its last touch.
    pub is_dribble: bool,
}

impl AssistedMove<'_> {
    fn ball(&self) -> &Ball {
        let at = self.state[self.me].body.position;
        let distance = |ball: &&Ball| ball.position.distance_squared(at);
        let nearest = self.state.balls().iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.unwrap_or(self.state.ball())
    }

    /// Whether the move is of an assisted kind, and the ball can be reached within [`MAX_WAIT_TICKS`].
    pub fn can_assist(&self) -> bool {
        let (playbook, ball) = (self.game.playbook(), self.ball());
        let (rules, body) = (playbook.rules(), &self.state[self.me].body);
        if !MoveHandling::of(&playbook[self.id].action).is_assisted
            || ball.held
            || !self.state.phase().lets_play(self.me, self.game.place(self.me).team)
        {
            return false;
        }
        let pace = if self.input.sprint { rules.body.sprint_speed } else { rules.body.run_speed };
        self.game.flight(ball).zip(0..MAX_WAIT_TICKS).step_by(4).any(|(ball, ticks)| {
            let run = pace * ticks as f32 / TICK_RATE as f32;
            flat(ball.position - body.position).length() <= rules.possession.reach + run
        })
    }

    /// Whether the ball is still running on from this player's last touch.
    pub fn is_own_touch(&self) -> bool {
        let ball = self.ball();
        let away = ball.position.distance(self.state[self.me].body.position);
        ball.toucher == Some(self.me) && away <= MAX_CHASE_DISTANCE
    }

    /// The player's input, steered to the ball unless they are plainly going elsewhere.
    pub fn steered(&self) -> Input {
        self.steer(&self.state[self.me], self.ball())
    }

    fn steer(&self, player: &Player, ball: &Ball) -> Input {
        let (mut input, gap) = (self.input, flat(ball.position - player.body.position));
        let toward = gap + flat(ball.velocity) * LEAD_SECONDS;
        let is_off = |along: Vec3, least: f32| {
            input.run.is_some_and(|run| run.forward().dot(flat(along).normalize_or_zero()) <= least)
        };
        let is_turning =
            self.is_dribble && self.is_own_touch() && is_off(ball.velocity, STRAIGHT_ALIGNMENT);
        if is_turning || !is_off(gap, MIN_ALIGNMENT) {
            // The ball turns only when it is touched, so sprint to the next touch.
            input.sprint |= is_turning && player.moves.current.is_none();
            input.sprint |=
                self.is_dribble && input.run.is_some() && gap.length() > SPRINT_DISTANCE;
            // Stop running at the braking distance, or the body would run over the ball.
            let closing = (player.body.velocity - ball.velocity).dot(gap.normalize_or_zero());
            let braking = 2.0 * self.game.playbook().rules().body.acceleration;
            let room = CONTACT_DISTANCE + closing.max(0.0).powi(2) / braking;
            input.run = (gap.length() > room).then(|| Heading::of(toward));
        }
        input
    }

    /// Whether the move plays the ball if it is pressed now or, if it has started, let go now.
    pub fn connects(&self) -> bool {
        let with_nearest_ball;
        let state = if std::ptr::eq(self.ball(), self.state.ball()) {
            self.state
        } else {
            // `rehearse` simulates only the match ball, so put the nearest ball in its place.
            let mut copy = self.state.clone();
            copy.place_ball(*self.ball());
            with_nearest_ball = copy;
            &with_nearest_ball
        };
        let ticks = self.game.playbook()[self.id].timing.duration.ticks().0 + 1;
        let is_new = self.state[self.me].moves.current.is_none();
        self.game.dry_run_move(state, self.me, ticks, |tick, player, ball| {
            let is_press = is_new && tick == 0;
            // A knock goes the way that the player is steering as it starts.
            let mut input = if is_press { self.input } else { self.steer(player, ball) };
            input.held = is_press.then_some(self.id);
            input
        })
    }

    /// Whether the move has started, and has yet to play the ball or miss it.
    pub fn is_under_way(&self) -> bool {
        self.state[self.me].moves.current.is_some_and(|running| {
            let phase = running.phase(self.game);
            let is_early = matches!(phase, MovePhase::WindUp | MovePhase::Charging);
            running.id == self.id && (is_early || running.is_armed(self.game))
        })
    }
}
