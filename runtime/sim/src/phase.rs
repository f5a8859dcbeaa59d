//! Goals, kick-offs, the ball leaving the pitch, and full time.

use glam::Vec3;
use setpiece_playbook::Ticks;

use crate::ball::goal;
use crate::{Ball, Body, Event, Events, Game, Heading, Rig, State, Team, flat};

/// How a stopped ball comes back into play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Restart {
    /// From the centre spot.
    KickOff,
    /// From where it crossed the touchline.
    KickIn,
    /// From the corner, after a defender put it over the goal line.
    Corner,
    /// From in front of the goal, after an attacker put it over the goal line.
    GoalKick,
}

/// Whether the ball is in play, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Anyone can play the ball.
    Playing,
    /// Only one team can play the ball, and the other keeps its distance.
    Restart {
        /// Which restart.
        kind: Restart,
        /// The team that takes it.
        team: Team,
        /// Ticks until the ball is anyone's.
        left: u16,
    },
    /// A goal is being celebrated.
    Goal {
        /// The team that scored.
        team: Team,
        /// Ticks until the line-up for the kick-off.
        left: u16,
    },
    /// The match is over.
    FullTime,
}

impl Phase {
    /// Whether a team's players can touch the match ball.
    pub fn lets_play(self, side: Team) -> bool {
        match self {
            Self::Playing => true,
            Self::Restart { team, .. } => team == side,
            Self::Goal { .. } | Self::FullTime => false,
        }
    }
}

/// Moves on to the phase that the tick just played has led to.
pub(crate) fn advance(game: &Game, state: &mut State, events: &mut Events) {
    if let Phase::Restart { left, .. } = &mut state.phase {
        *left = left.saturating_sub(1);
        if *left == 0 || state.balls[0].toucher.is_some() {
            state.phase = Phase::Playing;
        }
    }
    match &mut state.phase {
        Phase::Playing => judge(game, state, events),
        &mut Phase::Goal { team, left: 0 | 1 } => {
            let team = kick_off(game, state, team.other());
            events.push(Event::Restart(Restart::KickOff, team));
        }
        Phase::Goal { left, .. } => *left -= 1,
        Phase::Restart { .. } | Phase::FullTime => {}
    }
    if state.tick >= game.setup().length {
        state.phase = Phase::FullTime;
        events.push(Event::FullTime);
    }
}

/// Looks for a goal, or a ball that is out of play.
fn judge(game: &Game, state: &mut State, events: &mut Events) {
    let (pitch, ball, radius) = (game.pitch(), *state.ball(), game.physics.radius);
    let at = ball.position;
    let attackers = if at.x > 0.0 { Team::Home } else { Team::Away };
    if ball.in_goal {
        let goals = &mut state.score[attackers.index()];
        *goals = goals.saturating_add(1);
        let left = Ticks::from_seconds(game.rules().referee.celebration).0 as u16;
        state.phase = Phase::Goal { team: attackers, left };
        return events.push(Event::Goal { team: attackers, by: ball.played });
    }
    let over_end = at.x.abs() > pitch.half_length + radius || goal::is_lodged(pitch, &ball);
    if !over_end && at.z.abs() <= pitch.half_width + radius {
        return;
    }
    let awarded = ball.toucher.map_or(attackers, |player| game.place(player).team).other();
    let (kind, spot) = match (over_end, awarded == attackers) {
        (false, _) => (Restart::KickIn, flat(at)),
        (true, true) => (Restart::Corner, Vec3::new(at.x, 0.0, pitch.half_width.copysign(at.z))),
        (true, false) => (
            Restart::GoalKick,
            pitch.goal_of(awarded) + Vec3::X * (awarded.attack() * pitch.area_length / 2.0),
        ),
    };
    let team = restart(game, state, kind, awarded, pitch.inside(spot, 2.0));
    events.push(Event::Restart(kind, team));
}

/// Places the ball for `team`, or for the other if `team` has no players, and says which.
fn restart(game: &Game, state: &mut State, kind: Restart, team: Team, spot: Vec3) -> Team {
    let present = game.setup().lineup.iter().any(|place| place.team == team);
    let team = if present { team } else { team.other() };
    state.balls[0] = Ball::new(spot + Vec3::Y * game.physics.radius, Vec3::ZERO);
    let left = Ticks::from_seconds(game.rules().referee.restart_limit).0 as u16;
    state.phase = Phase::Restart { kind, team, left };
    team
}

/// Lines both teams up, with one player at the ball, and says whose kick-off it is.
pub(crate) fn kick_off(game: &Game, state: &mut State, team: Team) -> Team {
    const BEHIND_BALL: f32 = 3.0;
    let team = restart(game, state, Restart::KickOff, team, Vec3::ZERO);
    let own = game.setup().players().filter(|each| each.1.team == team);
    let taker = own.max_by_key(|&(id, place)| (!place.keeper, id)).map(|each| each.0);
    for (player, (id, place)) in state.players.iter_mut().zip(game.setup().players()) {
        let forward = Vec3::X * place.team.attack();
        let spot = if Some(id) == taker {
            forward * -(BEHIND_BALL + game.physics.radius)
        } else {
            game.station(id)
        };
        player.body = Body::new(spot, Vec3::ZERO, Heading::of(forward));
        player.rig = Rig::default();
        player.moves.reset();
    }
    team
}
