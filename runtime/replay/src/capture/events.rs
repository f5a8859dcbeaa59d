//! Turns the simulation's events into the replay's own events and sounds.

use setpiece_playbook::{self as playbook, Named};
use setpiece_sim::internal::{KnownCard, KnownDecision, KnownVerdict};
use setpiece_sim::{self as sim, Call, Game, MoveEvent, Play, State, Vec3};

use crate::{CallStatus, EventKind, ReplayEvent, ReplaySound};

/// Adds the events and sounds of one tick to two lists.
pub(super) struct EventTranslator<'a> {
    pub game: &'a Game,
    pub state: &'a State,
    pub events: &'a mut Vec<ReplayEvent>,
    pub sounds: &'a mut Vec<ReplaySound>,
}

impl EventTranslator<'_> {
    pub fn translate(&mut self, event: sim::Event) {
        let ball = self.state.ball().position;
        match event {
            sim::Event::Move(play, what @ (MoveEvent::Started | MoveEvent::Touched)) => {
                let sound = self.game.playbook()[play.id].form.sound;
                let is_early = sound.plays_at_start();
                if sound != playbook::Sound::None && is_early == (what == MoveEvent::Started) {
                    self.add_sound(sound.name(), self.state[play.player].body.position);
                }
                if what == MoveEvent::Started {
                    self.add_event(EventKind::Move, Some(play));
                }
            }
            sim::Event::Shot { by, on_target } => {
                self.add_event(
                    if on_target { EventKind::ShotOnTarget } else { EventKind::Shot },
                    Some(by),
                );
            }
            sim::Event::Save(keeper) => {
                self.add_event(EventKind::Save, None).player = Some(keeper.0)
            }
            sim::Event::Deflected(_) => self.add_sound(playbook::Sound::Thud.name(), ball),
            sim::Event::Woodwork => {
                self.add_event(EventKind::Woodwork, None);
                self.add_sound("post", ball);
            }
            sim::Event::Goal { team, by } => {
                self.add_event(EventKind::Goal, by).side = Some(team.into());
                self.add_sound("cheer", ball);
            }
            sim::Event::Referee(call, verdict) => self.add_call(call, verdict),
            sim::Event::Booked(call) => self.add_card(call),
            sim::Event::HalfTime => self.add_end(EventKind::HalfTime),
            sim::Event::ExtraTime => self.add_end(EventKind::ExtraTime),
            sim::Event::ShootOut => self.add_end(EventKind::ShootOut),
            sim::Event::FullTime => self.add_end(EventKind::FullTime),
            sim::Event::ShootOutKick { by, scored } => {
                let kind = if scored { EventKind::ShootOutGoal } else { EventKind::ShootOutMiss };
                let side = self.game.place(by).team.into();
                let event = self.add_event(kind, None);
                (event.player, event.side) = (Some(by.0), Some(side));
                if scored {
                    self.add_sound("cheer", ball);
                }
            }
            _ => {}
        }
    }

    /// Adds the end of a period.
    fn add_end(&mut self, kind: EventKind) {
        self.add_event(kind, None);
        self.add_sound("final_whistle", self.state.ball().position);
    }

    fn add_call(&mut self, call: Call, verdict: sim::Verdict) {
        let verdict = match verdict.known() {
            // The goal's own event follows, with its scorer.
            KnownVerdict::Given if call.decision.known() == KnownDecision::Goal => return,
            KnownVerdict::Given => None,
            KnownVerdict::Advised | KnownVerdict::Referred => Some(CallStatus::Referred),
            KnownVerdict::Unattended => Some(CallStatus::Unattended),
            KnownVerdict::Dismissed => Some(CallStatus::Dismissed),
            KnownVerdict::Reviewing => Some(CallStatus::Reviewing),
            KnownVerdict::Upheld => Some(CallStatus::Upheld),
            KnownVerdict::Overturned => Some(CallStatus::Overturned),
        };
        let kind = match call.decision.known() {
            KnownDecision::Goal => EventKind::Goal,
            KnownDecision::ThrowIn => EventKind::ThrowIn,
            KnownDecision::Corner => EventKind::Corner,
            KnownDecision::GoalKick => EventKind::GoalKick,
            KnownDecision::Offside => EventKind::Offside,
            KnownDecision::Foul | KnownDecision::SecondTouch => EventKind::Foul,
            KnownDecision::Penalty => EventKind::Penalty,
        };
        let (side, player) = (Some(call.team.into()), call.offender.map(|id| id.0));
        let event =
            ReplayEvent { side, player, verdict, ..ReplayEvent::new(self.state.tick().0, kind) };
        self.events.push(event);
        if verdict.is_none() {
            self.add_card(call);
        }
        if verdict.is_none()
            && matches!(kind, EventKind::Offside | EventKind::Foul | EventKind::Penalty)
        {
            self.add_sound("whistle", call.spot.point());
        }
    }

    fn add_card(&mut self, call: Call) {
        let kind = match call.card.map(sim::Card::known) {
            None => return,
            Some(KnownCard::Yellow) => EventKind::YellowCard,
            Some(KnownCard::SecondYellow) => EventKind::SecondYellow,
            Some(KnownCard::Red) => EventKind::RedCard,
        };
        self.add_event(kind, None).player = call.offender.map(|id| id.0);
    }

    fn add_event(&mut self, kind: EventKind, by: Option<Play>) -> &mut ReplayEvent {
        let with = by.map(|play| self.game.playbook()[play.id].name.clone());
        let tick = self.state.tick().0;
        let (player, events) = (by.map(|play| play.player.0), &mut *self.events);
        events.push_mut(ReplayEvent { player, with, ..ReplayEvent::new(tick, kind) })
    }

    fn add_sound(&mut self, name: &str, at: Vec3) {
        let at = [at.x, at.z].map(|studs| studs.round() as i16);
        self.sounds.push(ReplaySound { tick: self.state.tick().0, name: name.to_owned(), at });
    }
}
