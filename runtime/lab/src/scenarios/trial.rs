//! One playing of a scenario: its pitch, its seeded start, and its ticks.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use setpiece_playbook::{MoveId, Playbook, Rules, Ticks};
use setpiece_sim::internal::PlayerRng;
use setpiece_sim::{
    Ball, Event, Events, Game, Heading, Input, MoveEvent, Phase, Place, Play, PlayerId, Ruling,
    Setup, SetupError, State, Team, Vec3,
};

use super::repertoire::{MoveUse, MovesByUse};

/// The home players, who attack +X.
pub(super) const ATTACKER: PlayerId = PlayerId(0);
pub(super) const MATE: PlayerId = PlayerId(1);
/// The away players. Two more stand by, so that the pitch has its size for five a side.
pub(super) const KEEPER: PlayerId = PlayerId(2);
pub(super) const DEFENDER: PlayerId = PlayerId(3);
pub(super) const COVER: PlayerId = PlayerId(4);
const PLAYERS: usize = 7;
/// Idle ticks between the starts of trials that share a game. A kick strays by a hash of the tick,
/// so trials that began on the same one would stray alike.
const TICKS_BETWEEN_STARTS: u32 = 20;

/// Consecutive trials of one scenario on one playbook.
pub(super) struct TrialSeries<'a> {
    game: Game,
    /// Everyone beside the pitch, with no move begun.
    idle: State,
    moves: &'a MovesByUse,
    seed: u64,
}

impl<'a> TrialSeries<'a> {
    pub fn new(
        playbook: &Arc<Playbook>,
        moves: &'a MovesByUse,
        seed: u64,
        first: u32,
    ) -> Result<Self, SetupError> {
        let place = |at| Place {
            team: if at < KEEPER.index() { Team::Home } else { Team::Away },
            keeper: at == KEEPER.index(),
        };
        let mut setup = Setup::new((0..PLAYERS).map(place).collect());
        setup.seed = PlayerRng::new(seed, Ticks(first), MATE).bits();
        let game = Game::new(Arc::clone(playbook), setup)?;
        let (mut idle, pitch) = (game.start(), game.pitch());
        for (id, _) in game.setup().players() {
            // The last of them are behind the away goal line, which keeps every attacker onside.
            let x = pitch.half_length + 14.0 - 7.0 * (PLAYERS - 1 - id.index()) as f32;
            let spot = Vec3::new(x, 0.0, pitch.half_width + 14.0);
            idle.place_player(id, spot, Vec3::ZERO, Heading::FORWARD);
        }
        idle.place_ball(Ball::default());
        Ok(Self { game, idle, moves, seed })
    }

    /// The trial with this number. Each move that starts in it is added to `started`.
    pub fn trial<'b>(&'b mut self, number: u32, started: &'b mut BTreeSet<MoveId>) -> Trial<'b> {
        let (mut events, inputs) = (Events::default(), [Input::default(); PLAYERS]);
        for _ in 0..TICKS_BETWEEN_STARTS {
            self.game.step(&mut self.idle, &inputs, &mut events);
        }
        Trial {
            game: &self.game,
            state: self.idle.clone(),
            now: 0,
            served: None,
            inputs,
            events,
            moves: self.moves,
            seed: PlayerRng::new(self.seed, Ticks(number), ATTACKER).bits(),
            draws: 0,
            started,
        }
    }
}

/// A trial in progress.
pub(super) struct Trial<'a> {
    pub game: &'a Game,
    pub state: State,
    /// Ticks since it began.
    pub now: u32,
    /// When the ball was last served.
    pub served: Option<u32>,
    inputs: [Input; PLAYERS],
    events: Events,
    moves: &'a MovesByUse,
    seed: u64,
    draws: u32,
    started: &'a mut BTreeSet<MoveId>,
}

impl<'a> Trial<'a> {
    pub fn rules(&self) -> &'a Rules {
        self.game.playbook().rules()
    }

    /// The trial's next random numbers. A situation draws in the same order on both playbooks.
    pub fn rng(&mut self) -> PlayerRng {
        self.draws += 1;
        PlayerRng::new(self.seed, Ticks(self.draws), ATTACKER)
    }

    pub fn between(&mut self, range: Range<f32>) -> f32 {
        range.start + (range.end - range.start) * self.rng().share(0)
    }

    /// A number from a range, or as often its negative.
    pub fn either_side(&mut self, range: Range<f32>) -> f32 {
        self.between(range).copysign(self.rng().signed(0))
    }

    /// A player's moves for a use, the favourite first, unless the playbook has none.
    pub fn repertoire(&mut self, wanted: MoveUse) -> Option<Vec<MoveId>> {
        self.moves.repertoire(wanted, self.rng())
    }

    /// Puts a player on the pitch, going the way that they face.
    pub fn place(&mut self, player: PlayerId, at: Vec3, facing: Heading, speed: f32) {
        self.state.place_player(player, at, facing.forward() * speed, facing);
    }

    pub fn position(&self, player: PlayerId) -> Vec3 {
        self.state[player].body.position
    }

    /// Puts the ball where everyone has already seen it.
    pub fn place_ball(&mut self, at: Vec3, velocity: Vec3) {
        let height = at.y.max(self.rules().ball.radius);
        self.state.place_ball(Ball::new(at.with_y(height), velocity));
    }

    /// Sends the ball on a course that the players have yet to react to.
    pub fn serve(&mut self, from: Vec3, velocity: Vec3) {
        self.place_ball(from, velocity);
        self.served = Some(self.now);
    }

    /// Serves the ball through the air, to be at `to` after `seconds` but for drag.
    pub fn serve_to(&mut self, from: Vec3, to: Vec3, seconds: f32) {
        let lift = Vec3::Y * (self.rules().ball.gravity * seconds / 2.0);
        self.serve(from, (to - from) / seconds + lift);
    }

    /// Gives a player's input for the coming tick.
    pub fn send(&mut self, player: PlayerId, input: Input) {
        self.inputs[player.index()] = input;
    }

    pub fn step(&mut self) {
        self.step_ruled(&[]);
    }

    /// Plays a tick after which a player's move cannot touch the ball, however long it lasts.
    pub fn step_and_miss(&mut self, player: PlayerId) {
        self.step_ruled(&[Ruling::Deny(player)]);
    }

    fn step_ruled(&mut self, rulings: &[Ruling]) {
        self.game.step_ruled(&mut self.state, &self.inputs, rulings, &mut self.events);
        self.now += 1;
        for event in self.events.iter() {
            if let Event::Move(play, MoveEvent::Started) = event {
                self.started.insert(play.id);
            }
        }
    }

    /// Whether the ball is in play, and the trial is less than `seconds` old.
    pub fn runs_within(&self, seconds: f32) -> bool {
        self.state.phase() == Phase::Playing && Ticks(self.now).seconds() < seconds
    }

    /// The moves that played the ball on the last tick.
    pub fn touches(&self) -> impl Iterator<Item = Play> {
        self.events.iter().filter_map(|event| {
            if let Event::Move(play, MoveEvent::Touched) = *event { Some(play) } else { None }
        })
    }

    /// The move with which a player played the ball on the last tick.
    pub fn touch_by(&self, player: PlayerId) -> Option<MoveId> {
        self.touches().find(|play| play.player == player).map(|play| play.id)
    }

    /// Whether an away outfielder played the ball on the last tick.
    pub fn was_tackled(&self) -> bool {
        self.touches().any(|play| [DEFENDER, COVER].contains(&play.player))
    }

    pub fn is_goal(&self) -> bool {
        self.state.score()[Team::Home.index()] > 0
    }
}
