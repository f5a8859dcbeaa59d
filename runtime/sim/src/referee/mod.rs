//! The referee: watches each tick, makes calls, and stops and starts play.

mod advantage;
mod call;
mod clock;
mod desk;
mod discipline;
mod offside;
mod out_of_play;
mod restart;
mod review;
mod shoot_out;
mod shots_and_passes;

pub use call::{Call, Card, Decision, Mode, Panel, Ruling, Verdict};
pub use clock::Period;
pub(crate) use discipline::BookingUndo;
pub use discipline::Record;
pub(crate) use restart::{cleared_radius, keep_distance};
pub use review::{Ballot, MAX_SEATS};
pub use shoot_out::ShootOut;
pub use shots_and_passes::GoalLineCrossing;
pub(crate) use shots_and_passes::KickPurpose;

use setpiece_playbook::Ticks;
use setpiece_playbook::rules::RefereeRules;

use crate::contact::Incidents;
use crate::{Event, Events, Game, Phase, PlayerId, Restart, State, Team};

/// What the referee remembers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Referee {
    /// Whether half-time has passed.
    pub second_half: bool,
    /// The halves of extra time that have begun.
    pub(crate) extra_halves: u8,
    /// The shoot-out, once it has begun.
    pub shoot_out: Option<ShootOut>,
    /// The call that is in hand, or that led to this stoppage, and where it has got to.
    pub call: Option<(Call, Verdict)>,
    /// The vote that is open.
    pub ballot: Option<Ballot>,
    /// How many officials are at the desk.
    pub officials: u8,
    /// How many people can take part in a public vote.
    pub everyone: u8,
    /// The player who took the last restart, for as long as they may not play the ball again.
    pub taker: Option<PlayerId>,
    /// A foul that is waiting for a shot to end, and the ticks that it will still wait.
    pub(crate) advantage: Option<(Call, u8)>,
    /// Ticks for which the clock has stood still.
    pub(crate) stopped: u32,
    /// Ticks for which an advised call can still be confirmed.
    pub(crate) advice: u16,
    /// Ticks for which a penalty that has just been taken holds up the end of a half.
    pub(crate) overtime: u16,
    /// A bit for each player who was in an offside position at their team's last touch.
    pub(crate) offside: u32,
    /// What the ball in flight was played for.
    pub(crate) purpose: Option<(KickPurpose, PlayerId)>,
    /// What the call in hand changed for its offender.
    pub(crate) undo: Option<BookingUndo>,
}

impl Referee {
    /// Forgets what only matters while the ball stays in play.
    pub(crate) fn forget_play(&mut self) {
        (self.offside, self.overtime, self.purpose, self.taker, self.advantage) =
            Default::default();
    }

    /// Whether a player would be penalised for playing the ball now.
    pub fn is_offside(&self, player: PlayerId) -> bool {
        self.offside.checked_shr(player.0.into()).is_some_and(|bits| bits & 1 == 1)
    }
}

/// What the referee's part of a tick reads and changes.
pub(crate) struct RefereeStep<'a> {
    pub game: &'a Game,
    pub state: &'a mut State,
    pub events: &'a mut Events,
}

impl RefereeStep<'_> {
    /// Judges the tick that has just been played.
    #[inline]
    pub fn judge_tick(&mut self, incidents: &Incidents) {
        if self.state.referee.shoot_out.is_some() {
            return self.judge_shoot_out(incidents);
        } else if self.is_quiet(incidents) {
            self.age_advice();
        } else {
            self.judge_phase(incidents);
        }
        self.keep_time();
    }

    /// Whether play goes on with nothing to judge, as it does on most ticks.
    #[inline]
    fn is_quiet(&self, incidents: &Incidents) -> bool {
        self.state.phase == Phase::Playing
            && incidents.touches.is_empty()
            && incidents.fouls.is_empty()
            && self.state.referee.advantage.is_none()
            && self.flagged().all(|id| self.state[id].moves.current.is_none())
            && !self.is_ball_out()
    }

    #[inline(never)]
    fn judge_phase(&mut self, incidents: &Incidents) {
        match self.state.phase {
            Phase::Restart(piece) if !incidents.touches.is_empty() => {
                self.resume(piece, incidents.touches[0].player);
                self.judge_play(incidents, Some(piece.kind));
            }
            Phase::Restart(piece) => self.await_restart(piece),
            Phase::Playing => self.judge_play(incidents, None),
            Phase::Goal { team, left: 0 | 1 } => self.kick_off(team.other()),
            Phase::Goal { team, left } => self.state.phase = Phase::Goal { team, left: left - 1 },
            Phase::Deciding { left } => self.await_desk(left),
            Phase::Review { left } => self.await_votes(left),
            Phase::Break { .. } | Phase::FullTime => {}
        }
    }

    fn judge_play(&mut self, incidents: &Incidents, mut restart: Option<Restart>) {
        self.age_advice();
        let mut offence = None;
        for touch in &incidents.touches {
            let restart = restart.take();
            let again = if restart.is_none() { self.judge_second_touch(touch) } else { None };
            offence = offence.or(self.judge_touch(touch, restart)).or(again);
            self.classify(touch);
        }
        let (offence, stoppage) = (offence.or_else(|| self.judge_challenges()), self.judge_lines());
        let foul = self.foul_to_call(&incidents.fouls, offence.or(stoppage));
        // In manual mode an offence is only advice, and the ball can still have gone out.
        for call in [foul.or(offence), stoppage].into_iter().flatten() {
            if self.state.phase == Phase::Playing {
                self.raise(call);
            }
        }
    }

    fn rules(&self) -> &RefereeRules {
        &self.game.rules().referee
    }

    fn team(&self, player: PlayerId) -> Team {
        self.game.place(player).team
    }

    /// The players of a team who have not been sent off.
    fn side(&self, team: Team) -> impl Iterator<Item = PlayerId> + Clone {
        self.game.side(self.state, team)
    }

    fn announce(&mut self, call: Call, verdict: Verdict) {
        self.state.referee.call = Some((call, verdict));
        self.events.push(Event::Referee(call, verdict));
    }
}

/// A pause in the rules, which is at most a minute, in ticks.
fn pause_ticks(seconds: f32) -> u16 {
    Ticks::from_seconds(seconds).0 as u16
}
