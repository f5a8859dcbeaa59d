//! Helps a press meet the ball: it steers the last few steps, and waits for the tick that connects.
//!
//! It only chooses inputs that a person could have sent, so the server knows nothing of it.

use glam::Vec3;
use setpiece_playbook::{Kind, MoveId, TICK_RATE};
use setpiece_sim::internal::flat;
use setpiece_sim::{Ball, Game, Heading, Input, MovePhase, Player, PlayerId, State};

/// The most ticks that a press or a release waits for the ball.
pub(crate) const PATIENCE: u32 = 40;
/// Steering more than about 100 degrees from the ball is not an attempt at it.
const WILLING: f32 = -0.2;
/// Where the ball is met, in studs from the body.
const STANDOFF: f32 = 1.9;
/// How far a dribbler goes after their own touch, in studs.
const OWN_RUN: f32 = 16.0;
/// How far ahead of a moving ball to run, in seconds.
const LEAD: f32 = 0.15;

/// A dribbler wants to turn when the ball is running more than about 20 degrees off their keys.
const STRAIGHT: f32 = 0.94;

/// A dribbler sprints after a ball that is this many studs away, as it is after a sharp turn.
const LOOSE: f32 = 5.5;

/// One player's attempt to play the ball with one move.
pub(crate) struct Attempt<'a> {
    pub game: &'a Game,
    pub state: &'a State,
    pub me: PlayerId,
    pub id: MoveId,
    /// The input as the player's own keys make it.
    pub input: Input,
    /// Whether the move's key has been kept down since its last touch.
    pub is_dribble: bool,
}

impl Attempt<'_> {
    fn ball(&self) -> &Ball {
        let at = self.state[self.me].body.position;
        let distance = |ball: &&Ball| ball.position.distance_squared(at);
        let nearest = self.state.balls().iter().min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.unwrap_or(self.state.ball())
    }

    /// Whether the move is one to help, and the ball can be had within [`PATIENCE`].
    pub fn is_hopeful(&self) -> bool {
        use Kind::{Block, Catch, Dive, Feint, Slide, Tackle, Throw};
        let (playbook, ball) = (self.game.playbook(), self.ball());
        let (rules, body) = (playbook.rules(), &self.state[self.me].body);
        // Defending is a matter of timing against another person, so that is left to the player.
        if matches!(playbook[self.id].kind(), Block | Catch | Dive | Feint | Slide | Tackle | Throw)
            || ball.held
            || !self.state.phase().lets_play(self.me, self.game.place(self.me).team)
        {
            return false;
        }
        let pace = if self.input.sprint { rules.body.sprint_speed } else { rules.body.run_speed };
        self.game.flight(ball).zip(0..PATIENCE).step_by(4).any(|(ball, ticks)| {
            let run = pace * ticks as f32 / TICK_RATE as f32;
            flat(ball.position - body.position).length() <= rules.possession.reach + run
        })
    }

    /// Whether the ball is still running on from this player's last touch.
    pub fn is_own_run(&self) -> bool {
        let ball = self.ball();
        let away = ball.position.distance(self.state[self.me].body.position);
        ball.toucher == Some(self.me) && away <= OWN_RUN
    }

    /// The player's input, steered to the ball unless they are plainly going elsewhere.
    pub fn steered(&self) -> Input {
        self.steer(&self.state[self.me], self.ball())
    }

    fn steer(&self, player: &Player, ball: &Ball) -> Input {
        let (mut input, gap) = (self.input, flat(ball.position - player.body.position));
        let toward = gap + flat(ball.velocity) * LEAD;
        let is_off = |along: Vec3, least: f32| {
            input.run.is_some_and(|run| run.forward().dot(flat(along).normalize_or_zero()) <= least)
        };
        let is_turning = self.is_dribble && self.is_own_run() && is_off(ball.velocity, STRAIGHT);
        if is_turning || !is_off(gap, WILLING) {
            // Only a touch turns the ball, so the next one is hurried.
            input.sprint |= is_turning && player.moves.current.is_none();
            input.sprint |= self.is_dribble && input.run.is_some() && gap.length() > LOOSE;
            // Stopping takes room, or the body would run over the ball.
            let closing = (player.body.velocity - ball.velocity).dot(gap.normalize_or_zero());
            let braking = 2.0 * self.game.playbook().rules().body.acceleration;
            let room = STANDOFF + closing.max(0.0).powi(2) / braking;
            input.run = (gap.length() > room).then(|| Heading::of(toward));
        }
        input
    }

    /// Whether the move plays the ball if it is pressed now or, if it has started, let go now.
    pub fn connects(&self) -> bool {
        let staged;
        let state = if std::ptr::eq(self.ball(), self.state.ball()) {
            self.state
        } else {
            // Only the match ball can be rehearsed with.
            let mut copy = self.state.clone();
            copy.place_ball(*self.ball());
            staged = copy;
            &staged
        };
        let ticks = self.game.playbook()[self.id].timing.duration.ticks().0 + 1;
        let is_new = self.state[self.me].moves.current.is_none();
        self.game.rehearse(state, self.me, ticks, |tick, player, ball| {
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
