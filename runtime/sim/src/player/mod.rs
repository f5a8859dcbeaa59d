//! One player's step: their move, then their body, then their limbs.

mod batch;
mod body;
mod conditions;
mod ground_vectors;
mod hindrance;
mod late_press;
mod moves;
mod neighbours;
mod rig;
mod roster;
mod separation;
mod skeleton;

pub use body::Body;
pub(crate) use body::{BodyPhysics, Drive};
pub use hindrance::Hindrance;
pub use late_press::MAX_LATENESS;
pub(crate) use moves::{Cooldown, MAX_COOLDOWNS, OVERHOLD, Press};
pub use moves::{MovePhase, MoveState, Running};
pub use rig::Rig;
pub(crate) use rig::{Angles, REST, Spring, SpringId, mirror};
pub(crate) use roster::Roster;
pub(crate) use separation::{MAX_PUSH, push_apart};
pub(crate) use skeleton::{
    BODY_EXTENT, HEAD_HEIGHT, HIP_WIDTH, LEG_RADIUS, Skeleton, Stance, TRUNK_RADIUS,
};

use setpiece_playbook::kinds::KindRole;
use setpiece_playbook::{Face, KnownFace, MoveId, Part, Ticks};

use crate::runners::{self, MoveTick};
use crate::{
    Aim, Ball, Event, Events, Foot, Game, Heading, Input, MoveEvent, Place, Play, PlayerId, Record,
    Segment, Team, flat,
};

/// A player.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Player {
    /// Where they are.
    pub body: Body,
    /// How their limbs are bent.
    pub rig: Rig,
    /// What they are doing, and what they may do next.
    pub moves: MoveState,
    /// Whether they are in goal, out of it, or sent off.
    pub duty: Duty,
    /// Their fouls and cards.
    pub record: Record,
}

/// A player's part in the match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Duty {
    /// On the pitch, and not in goal.
    #[default]
    Outfield,
    /// In goal.
    Keeper,
    /// Beside the pitch, with no further part.
    SentOff,
}

/// What a player's step can see. It holds no other player, which is what lets a client predict it.
pub(crate) struct PlayerContext<'a> {
    pub game: &'a Game,
    pub id: PlayerId,
    pub team: Team,
    pub input: Input,
    pub balls: &'a [Ball],
}

impl PlayerContext<'_> {
    /// The ball nearest to a body.
    pub fn ball(&self, body: &Body) -> &Ball {
        let distance = |ball: &Ball| ball.position.distance_squared(body.position);
        self.balls[1..].iter().fold(&self.balls[0], |best, ball| {
            if distance(ball) < distance(best) { ball } else { best }
        })
    }

    fn event(&self, id: MoveId, what: MoveEvent) -> Event {
        Event::Move(Play { player: self.id, id }, what)
    }
}

impl Player {
    pub(crate) fn new(game: &Game, place: Place) -> Self {
        let mut player = Self {
            duty: if place.keeper { Duty::Keeper } else { Duty::Outfield },
            ..Self::default()
        };
        player.moves.aim = Aim::at(game.pitch().goal_of(place.team.other()));
        player
    }

    /// Whether they are in goal.
    pub fn is_keeper(&self) -> bool {
        self.duty == Duty::Keeper
    }

    /// Whether they have not been sent off.
    pub fn is_playing(&self) -> bool {
        self.duty != Duty::SentOff
    }

    /// The core of the hitbox that a part has when it is armed.
    pub fn limb(&self, part: Part) -> Segment {
        self.stance().skeleton().limb(part)
    }

    pub(crate) fn stance(&self) -> Stance {
        Stance { position: self.body.position, facing: self.body.facing, angles: self.rig.angles }
    }

    pub(crate) fn step(&mut self, context: &PlayerContext<'_>, events: &mut Events) {
        self.moves.count_down(self.body.is_grounded());
        self.advance_move(context);
        self.read_input(context, events);
        self.start_pressed(context, events);
        let mut drive = Drive::steering(&context.game.rules().body, &context.input);
        self.drive(context, events, &mut drive);
        self.body.step(context.game, &drive);
        self.pose(context.game);
    }

    /// Takes the running move to its next tick, or finishes it.
    fn advance_move(&mut self, context: &PlayerContext<'_>) {
        let Some(running) = &mut self.moves.current else { return };
        let timeline = context.game.timeline(running.id);
        // An input has one held move, so a feint's press hides the shot's. That is not a release.
        let input = context.input;
        let held = input.cancel
            || input.held.is_some_and(|id| id == running.id || is_feint(context.game, id));
        if !running.advance(timeline, held) {
            let prone = runners::of(context.game, running.id).prone();
            self.moves.prone = Ticks(timeline.duration.into()).times(prone).0 as u16;
            self.moves.current = None;
        }
    }

    /// Takes the choices in an input, and buffers a new press.
    fn read_input(&mut self, context: &PlayerContext<'_>, events: &mut Events) {
        if context.input.cancel {
            self.moves.pressed = None;
            self.cancel(context, events);
        }
        let (input, moves, playbook) = (context.input, &mut self.moves, context.game.playbook());
        moves.aim = input.aim.unwrap_or(moves.aim);
        moves.foot = input.foot.unwrap_or(moves.foot);
        if let Some(moveset) =
            input.equip.filter(|id| usize::from(id.0) < playbook.movesets().len())
        {
            moves.equipped = moveset;
        }

        let held = input.held.filter(|&id| playbook.get(id).is_some());
        if let Some(id) = held.filter(|&id| moves.held != Some(id)) {
            let left = Ticks::from_seconds(context.game.rules().body.press_buffer).0 as u8;
            moves.pressed = Some(Press { id, left });
        }
        moves.held = held;
    }

    /// Ends a move that is winding up, and takes back any of its leap that a plain jump would not give.
    fn cancel(&mut self, context: &PlayerContext<'_>, events: &mut Events) {
        if let Some(id) = self.moves.cancel(context.game) {
            events.push(context.event(id, MoveEvent::Cancelled));
            self.body.velocity.y = self.body.velocity.y.min(context.game.rules().body.jump_speed);
        }
    }

    fn start_pressed(&mut self, context: &PlayerContext<'_>, events: &mut Events) {
        let Some(Press { id, .. }) = self.moves.pressed else { return };
        let (game, definition) = (context.game, &context.game.playbook()[id]);
        if definition.moveset != self.moves.equipped || !self.can_start(context, id) {
            return;
        }
        // Only a feint gets this far during another move, which it cancels.
        self.cancel(context, events);
        events.push(context.event(id, MoveEvent::Started));
        let heading = context.input.run.unwrap_or(self.body.facing);
        let mirrored = definition.form.mirror && self.moves.foot == Foot::Left;
        let mut running = Running::new(id, heading, mirrored);
        running.open(game.timeline(id), context.input.held == Some(id));
        self.body.jump(definition.form.jump);
        runners::of(game, id).start(&mut MoveTick::new(
            context,
            &mut self.body,
            &mut running,
            self.moves.aim,
        ));
        self.moves.begin(running, game);
    }

    /// Changes the way that the player steers, if they are down or their move takes over.
    fn drive(&mut self, context: &PlayerContext<'_>, events: &mut Events, drive: &mut Drive) {
        let (game, input) = (context.game, &context.input);
        if self.moves.prone > 0 {
            *drive = Drive::default();
            return;
        }
        let aim = self.moves.aim;
        let Some(running) = &mut self.moves.current else {
            if input.jump {
                self.body.jump(game.rules().body.jump_speed);
            }
            return;
        };
        let (form, timeline) = (&game.playbook()[running.id].form, game.timeline(running.id));
        // Extra pace waits for the end of the wind-up, which could be cancelled for free.
        let mobility =
            if running.can_cancel(game) { form.mobility.min(1.0) } else { form.mobility };
        drive.wanted = drive.wanted.map(|velocity| velocity * mobility);
        if running.age < timeline.window.end {
            drive.face = facing_target(context, &self.body, form.face, aim).or(drive.face);
        }
        let mut tick = MoveTick::new(context, &mut self.body, running, aim);
        if tick.opens() {
            tick.body.lunge(form.lunge);
        }
        let runner = runners::of(game, tick.running.id);
        if runner.brakes(&tick) {
            events.push(context.event(running.id, MoveEvent::Braked));
            self.moves.current = None;
            self.body.brake();
            *drive = Drive::steering(&game.rules().body, input);
            return;
        }
        runner.drive(&mut tick, drive);
    }

    /// Pulls the joints toward the running move's pose, or else to the ground or to rest.
    pub(crate) fn pose(&mut self, game: &Game) {
        let targets = match self.moves.current {
            Some(running) => {
                self.rig.spring = game.timeline(running.id).spring;
                Some(running.targets(game))
            }
            None => (self.moves.prone > 0).then(|| self.rig.lying()),
        };
        self.rig.step(game.spring(self.rig.spring), targets);
    }
}

fn is_feint(game: &Game, id: MoveId) -> bool {
    game.playbook().get(id).is_some_and(|each| each.kind().role() == KindRole::Feint)
}

/// Which way a move has its player turn, unless it leaves that to their run.
fn facing_target(
    context: &PlayerContext<'_>,
    body: &Body,
    face: Face,
    aim: Aim,
) -> Option<Heading> {
    /// Nearer than this, a point has no direction worth turning to.
    const UNDERFOOT: f32 = 0.5;
    let ball = context.ball(body);
    let [to_ball, to_aim] = [ball.position, aim.point()].map(|point| flat(point - body.position));
    let toward = match face.known() {
        KnownFace::Ball
            if !ball.held && to_ball.length() < 2.0 * context.game.rules().possession.reach =>
        {
            to_ball
        }
        KnownFace::Ball | KnownFace::Aim => to_aim,
        KnownFace::Away => -to_aim,
        KnownFace::Run => return None,
    };
    Some(if toward.length() < UNDERFOOT { body.facing } else { Heading::of(toward) })
}
