//! Everything about a match that changes.

use std::ops::Index;

use arrayvec::ArrayVec;
use glam::Vec3;
use setpiece_playbook::Ticks;

use crate::player::Roster;
use crate::training::{MAX_LAUNCHED, RoutineState};
use crate::{Ball, Body, Heading, Period, Phase, Player, PlayerId, Referee};

/// Balls in play at once: the match ball, and those that training's launchers fire.
pub const MAX_BALLS: usize = 1 + MAX_LAUNCHED;

/// A match between two ticks. It holds nothing on the heap, so a clone is a plain copy.
#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub(crate) tick: Ticks,
    pub(crate) score: [u16; 2],
    pub(crate) phase: Phase,
    pub(crate) referee: Referee,
    pub(crate) players: Roster,
    /// Never empty. The first is the match ball.
    pub(crate) balls: ArrayVec<Ball, MAX_BALLS>,
    pub(crate) routine_state: RoutineState,
}

impl State {
    /// How many steps have been taken.
    pub fn tick(&self) -> Ticks {
        self.tick
    }

    /// The time on the match clock: the ticks, less those of decisions, breaks and a shoot-out.
    pub fn clock(&self) -> Ticks {
        Ticks(self.tick.0.saturating_sub(self.referee.stopped))
    }

    /// The half, the call in hand and any vote.
    pub fn referee(&self) -> &Referee {
        &self.referee
    }

    /// The home team's goals, then the away team's.
    pub fn score(&self) -> [u16; 2] {
        self.score
    }

    /// The part of the match that is being played. In a break, it is the one that has just ended.
    pub fn period(&self) -> Period {
        self.referee.period()
    }

    /// Whether the ball is in play, and if not, why.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// Whether the match has ended.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.phase == Phase::FullTime
    }

    /// The players, in the order of the line-up.
    pub fn players(&self) -> &[Player] {
        &self.players
    }

    /// The match ball.
    pub fn ball(&self) -> &Ball {
        &self.balls[0]
    }

    /// Every ball, the match ball first.
    #[doc(hidden)]
    pub fn balls(&self) -> &[Ball] {
        &self.balls
    }

    /// Whether a player's move played the ball `ago` ticks back, as far as this state can show.
    #[doc(hidden)]
    pub fn shows_touch(&self, player: PlayerId, ago: Ticks) -> bool {
        match self[player].moves.current {
            Some(running) if u32::from(running.age + running.charge) + 1 >= ago.0 => running.landed,
            _ => self.ball().toucher == Some(player),
        }
    }

    /// Puts a player somewhere, to stage a situation.
    pub fn place_player(
        &mut self,
        player: PlayerId,
        position: Vec3,
        velocity: Vec3,
        facing: Heading,
    ) {
        self.players[player.index()].body = Body::new(position, velocity, facing);
    }

    /// Replaces the match ball and puts it in play, to stage a situation.
    pub fn place_ball(&mut self, ball: Ball) {
        self.balls[0] = Ball::spinning(ball.position, ball.velocity, ball.spin);
        if !self.is_over() {
            self.phase = Phase::Playing;
            let referee = &mut self.referee;
            (referee.call, referee.ballot, referee.undo) = (None, None, None);
            referee.forget_play();
        }
    }

    /// Adds a ball that can be played but scores nothing. Past [`MAX_BALLS`], the oldest such goes.
    #[doc(hidden)]
    pub fn add_ball(&mut self, ball: Ball) {
        if self.balls.is_full() {
            self.balls.remove(1);
        }
        self.balls.push(Ball::spinning(ball.position, ball.velocity, ball.spin));
    }
}

impl Index<PlayerId> for State {
    type Output = Player;

    fn index(&self, player: PlayerId) -> &Player {
        &self.players[player.index()]
    }
}
