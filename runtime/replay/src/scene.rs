//! Turns the simulation's events into the replay's own events and sounds.

use setpiece_playbook::{self as playbook, Named};
use setpiece_sim::{self as sim, Call, Card, Decision, Game, MoveEvent, Play, State, Vec3};

use crate::{CallStatus, CapturedTick, Event, EventKind, Sound};

/// One tick being put into words and sounds.
pub(crate) struct Scene<'a> {
    pub game: &'a Game,
    pub state: &'a State,
    pub take: &'a mut CapturedTick,
}

impl Scene<'_> {
    pub fn watch(&mut self, event: sim::Event) {
        let ball = self.state.ball().position;
        match event {
            sim::Event::Move(play, what @ (MoveEvent::Started | MoveEvent::Touched)) => {
                let sound = self.game.playbook()[play.id].form.sound;
                // These two are made by the body, and the others by the ball.
                let is_early = matches!(sound, playbook::Sound::Whoosh | playbook::Sound::Scrape);
                if sound != playbook::Sound::None && is_early == (what == MoveEvent::Started) {
                    self.hear(sound.name(), self.state[play.player].body.position);
                }
                if what == MoveEvent::Started {
                    self.tell(EventKind::Move, Some(play));
                }
            }
            sim::Event::Shot { by, on_target } => {
                self.tell(
                    if on_target { EventKind::ShotOnTarget } else { EventKind::Shot },
                    Some(by),
                );
            }
            sim::Event::Save(keeper) => self.tell(EventKind::Save, None).player = Some(keeper.0),
            sim::Event::Deflected(_) => self.hear(playbook::Sound::Thud.name(), ball),
            sim::Event::Woodwork => {
                self.tell(EventKind::Woodwork, None);
                self.hear("post", ball);
            }
            sim::Event::Goal { team, by } => {
                self.tell(EventKind::Goal, by).side = Some(team.into());
                self.hear("cheer", ball);
            }
            sim::Event::Referee(call, verdict) => self.report(call, verdict),
            sim::Event::Booked(call) => self.show_card(call),
            sim::Event::HalfTime | sim::Event::FullTime => {
                let is_over = event == sim::Event::FullTime;
                self.tell(if is_over { EventKind::FullTime } else { EventKind::HalfTime }, None);
                self.hear("final_whistle", ball);
            }
            _ => {}
        }
    }

    fn report(&mut self, call: Call, verdict: sim::Verdict) {
        let verdict = match verdict {
            // The goal's own event follows, with its scorer.
            sim::Verdict::Given if call.decision == Decision::Goal => return,
            sim::Verdict::Given => None,
            sim::Verdict::Advised | sim::Verdict::Referred => Some(CallStatus::Referred),
            sim::Verdict::Unattended => Some(CallStatus::Unattended),
            sim::Verdict::Dismissed => Some(CallStatus::Dismissed),
            sim::Verdict::Reviewing => Some(CallStatus::Reviewing),
            sim::Verdict::Upheld => Some(CallStatus::Upheld),
            sim::Verdict::Overturned => Some(CallStatus::Overturned),
            _ => return,
        };
        let kind = match call.decision {
            Decision::Goal => EventKind::Goal,
            Decision::ThrowIn => EventKind::ThrowIn,
            Decision::Corner => EventKind::Corner,
            Decision::GoalKick => EventKind::GoalKick,
            Decision::Offside => EventKind::Offside,
            Decision::Foul | Decision::SecondTouch => EventKind::Foul,
            Decision::Penalty => EventKind::Penalty,
            _ => return,
        };
        let (side, player) = (Some(call.team.into()), call.offender.map(|id| id.0));
        let event = Event { side, player, verdict, ..Event::new(self.take.tick, kind) };
        self.take.events.push(event);
        if verdict.is_none() {
            self.show_card(call);
        }
        if verdict.is_none()
            && matches!(kind, EventKind::Offside | EventKind::Foul | EventKind::Penalty)
        {
            self.hear("whistle", call.spot.point());
        }
    }

    fn show_card(&mut self, call: Call) {
        let kind = match call.card {
            None => return,
            Some(Card::Yellow) => EventKind::YellowCard,
            Some(Card::SecondYellow) => EventKind::SecondYellow,
            Some(_) => EventKind::RedCard,
        };
        self.tell(kind, None).player = call.offender.map(|id| id.0);
    }

    fn tell(&mut self, kind: EventKind, by: Option<Play>) -> &mut Event {
        let with = by.map(|play| self.game.playbook()[play.id].name.clone());
        let (player, events) = (by.map(|play| play.player.0), &mut self.take.events);
        events.push_mut(Event { player, with, ..Event::new(self.take.tick, kind) })
    }

    fn hear(&mut self, name: &str, at: Vec3) {
        let at = [at.x, at.z].map(|studs| studs.round() as i16);
        self.take.sounds.push(Sound { tick: self.take.tick, name: name.to_owned(), at });
    }
}
