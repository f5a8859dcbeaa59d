//! Turns each tick of the simulation into the replay's own frames, events and sounds.

use setpiece_playbook::{self as playbook, Named};
use setpiece_sim::{self as sim, Call, Card, Decision, Game, MoveEvent, Phase, Play, State, Vec3};

use crate::limits::{FRAME_INTERVAL, MAX_BALLS, MAX_CAST, TICKS_PER_SECOND};
use crate::{BallPose, Event, Frame, Header, Kind, Pose, Sound, Status, Verdict, Writer};

/// Studs that a push or a touch can add to a tick's travel. Farther than that, a thing was placed.
const NUDGE: f32 = 2.5;

/// What one tick adds to a replay.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Take {
    /// The tick.
    pub tick: u32,
    /// On every fourth tick, and on the first and the last.
    pub frame: Option<Frame>,
    /// What happened.
    pub events: Vec<Event>,
    /// What was heard.
    pub sounds: Vec<Sound>,
}

/// Follows one body or ball from tick to tick, to tell travelling from being put somewhere.
#[derive(Clone, Copy, Debug, Default)]
struct Track {
    position: Vec3,
    speed: f32,
    moved: bool,
}

impl Track {
    fn follow(&mut self, position: Vec3, velocity: Vec3) {
        let speed = velocity.length();
        let reach = self.speed.max(speed) / TICKS_PER_SECOND as f32 + NUDGE;
        self.moved |= position.distance_squared(self.position) > reach * reach;
        (self.position, self.speed) = (position, speed);
    }
}

/// Watches one match.
#[derive(Clone, Debug, Default)]
pub struct Camera {
    players: [Track; MAX_CAST],
    balls: [Track; MAX_BALLS],
    /// The tick and status of the last frame.
    last: Option<(u32, Status)>,
    /// Events from outside the simulation, for the next tick.
    notes: Vec<Event>,
}

impl Camera {
    /// Adds something that the simulation does not know of, such as a player leaving.
    pub fn note(&mut self, kind: Kind, player: Option<sim::PlayerId>) {
        self.notes.push(Event { player: player.map(|id| id.0), ..Event::new(0, kind) });
    }

    /// Takes in the state and events that one step left.
    pub fn shoot(&mut self, game: &Game, state: &State, events: &[sim::Event]) -> Take {
        let tick = state.tick().0;
        let mut take = Take { tick, ..Take::default() };
        take.events.extend(self.notes.drain(..).map(|note| Event { tick, ..note }));
        let mut scene = Scene { game, state, take: &mut take };
        events.iter().filter(|event| event.fits(game)).for_each(|&event| scene.watch(event));

        for (track, player) in self.players.iter_mut().zip(state.players()) {
            track.follow(player.body.position, player.body.velocity);
        }
        for (track, ball) in self.balls.iter_mut().zip(state.balls()) {
            track.follow(ball.position, ball.velocity);
        }
        let is_due = self.last.is_none_or(|(last, status)| {
            let on_the_beat = tick.is_multiple_of(FRAME_INTERVAL) || state.is_over();
            tick > last && status != Status::FullTime && on_the_beat
        });
        take.frame = is_due.then(|| self.frame(game, state));
        take
    }

    fn frame(&mut self, game: &Game, state: &State) -> Frame {
        let status = match state.phase() {
            Phase::Restart(_) => Status::Restart,
            Phase::Goal { .. } => Status::Goal,
            Phase::Deciding { .. } => Status::Deciding,
            Phase::Review { .. } => Status::Review,
            Phase::FullTime => Status::FullTime,
            _ => Status::Playing,
        };
        self.last = Some((state.tick().0, status));
        let players = game.setup().players().zip(&mut self.players).map(|((id, _), track)| {
            let player = &state[id];
            let flags = [
                (Pose::MOVED, std::mem::take(&mut track.moved)),
                (Pose::KEEPER, player.is_keeper()),
                (Pose::ON_THE_BALL, state.ball().owner == Some(id)),
                (Pose::BOOKED, player.record.booked),
                (Pose::SENT_OFF, !player.is_playing()),
            ];
            Pose::of(player, flags.iter().filter(|flag| flag.1).map(|flag| flag.0).sum())
        });
        let balls = state.balls().iter().zip(&mut self.balls);
        Frame {
            tick: state.tick().0,
            clock: state.clock().0,
            score: state.score(),
            half: u8::from(game.setup().halves) + u8::from(state.referee().second_half),
            status,
            players: players.collect(),
            balls: balls
                .map(|(ball, track)| BallPose::at(ball.position, std::mem::take(&mut track.moved)))
                .collect(),
        }
    }
}

/// One tick being put into words and sounds.
struct Scene<'a> {
    game: &'a Game,
    state: &'a State,
    take: &'a mut Take,
}

impl Scene<'_> {
    fn watch(&mut self, event: sim::Event) {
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
                    self.tell(Kind::Move, Some(play));
                }
            }
            sim::Event::Shot { by, on_target } => {
                self.tell(if on_target { Kind::ShotOnTarget } else { Kind::Shot }, Some(by));
            }
            sim::Event::Save(keeper) => self.tell(Kind::Save, None).player = Some(keeper.0),
            sim::Event::Deflected(_) => self.hear(playbook::Sound::Thud.name(), ball),
            sim::Event::Woodwork => {
                self.tell(Kind::Woodwork, None);
                self.hear("post", ball);
            }
            sim::Event::Goal { team, by } => {
                self.tell(Kind::Goal, by).side = Some(team.into());
                self.hear("cheer", ball);
            }
            sim::Event::Referee(call, verdict) => self.report(call, verdict),
            sim::Event::Booked(call) => self.show_card(call),
            sim::Event::HalfTime | sim::Event::FullTime => {
                let is_over = event == sim::Event::FullTime;
                self.tell(if is_over { Kind::FullTime } else { Kind::HalfTime }, None);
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
            sim::Verdict::Advised | sim::Verdict::Referred => Some(Verdict::Referred),
            sim::Verdict::Unattended => Some(Verdict::Unattended),
            sim::Verdict::Dismissed => Some(Verdict::Dismissed),
            sim::Verdict::Reviewing => Some(Verdict::Reviewing),
            sim::Verdict::Upheld => Some(Verdict::Upheld),
            sim::Verdict::Overturned => Some(Verdict::Overturned),
            _ => return,
        };
        let kind = match call.decision {
            Decision::Goal => Kind::Goal,
            Decision::ThrowIn => Kind::ThrowIn,
            Decision::Corner => Kind::Corner,
            Decision::GoalKick => Kind::GoalKick,
            Decision::Offside => Kind::Offside,
            Decision::Foul | Decision::SecondTouch => Kind::Foul,
            Decision::Penalty => Kind::Penalty,
            _ => return,
        };
        let (side, player) = (Some(call.team.into()), call.offender.map(|id| id.0));
        let event = Event { side, player, verdict, ..Event::new(self.take.tick, kind) };
        self.take.events.push(event);
        if verdict.is_none() {
            self.show_card(call);
        }
        if verdict.is_none() && matches!(kind, Kind::Offside | Kind::Foul | Kind::Penalty) {
            self.hear("whistle", call.spot.point());
        }
    }

    fn show_card(&mut self, call: Call) {
        let kind = match call.card {
            None => return,
            Some(Card::Yellow) => Kind::YellowCard,
            Some(Card::SecondYellow) => Kind::SecondYellow,
            Some(_) => Kind::RedCard,
        };
        self.tell(kind, None).player = call.offender.map(|id| id.0);
    }

    fn tell(&mut self, kind: Kind, by: Option<Play>) -> &mut Event {
        let with = by.map(|play| self.game.playbook()[play.id].name.clone());
        let (player, events) = (by.map(|play| play.player.0), &mut self.take.events);
        events.push_mut(Event { player, with, ..Event::new(self.take.tick, kind) })
    }

    fn hear(&mut self, name: &str, at: Vec3) {
        let at = [at.x, at.z].map(|studs| studs.round() as i16);
        self.take.sounds.push(Sound { tick: self.take.tick, name: name.to_owned(), at });
    }
}

/// Records a whole match as a replay file, in memory.
#[derive(Debug)]
pub struct Recorder {
    camera: Camera,
    writer: Writer,
}

impl Recorder {
    /// Starts a file. The header's cast must be the match's line-up.
    pub fn new(header: &Header) -> Self {
        Self { camera: Camera::default(), writer: Writer::new(header) }
    }

    /// Call this after every step, with the state and the events that it left.
    pub fn record(&mut self, game: &Game, state: &State, events: &[sim::Event]) {
        self.writer.add(&self.camera.shoot(game, state, events));
    }

    /// The whole file.
    pub fn finish(self) -> Vec<u8> {
        self.writer.finish()
    }
}
