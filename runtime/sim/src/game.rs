//! What stays fixed during a match, and the step that the server and prediction share.

use std::sync::Arc;

use glam::Vec3;
use setpiece_playbook::{Category, MoveId, Named, Playbook, Rules, Ticks};

use crate::ball::Physics;
use crate::contact::{self, Motions, Touches};
use crate::player::{self, Legs, Spring, Turn};
use crate::referee::Whistle;
use crate::script::Script;
use crate::training::{self, Drill, Routine};
use crate::{
    Ball, Events, Input, Luck, Phase, Pitch, Place, Play, Player, PlayerId, Referee, Ruling, Setup,
    SetupError, State, Team,
};

/// A playbook and a set-up, with the tables that are derived from them.
pub struct Game {
    playbook: Arc<Playbook>,
    setup: Setup,
    pitch: Pitch,
    scripts: Vec<Script>,
    /// For each move, whether each team may use it.
    allowed: Vec<[bool; 2]>,
    pub(crate) springs: [Spring; Category::COUNT],
    pub(crate) physics: Physics,
    pub(crate) legs: Legs,
    stations: Vec<Vec3>,
    routine: Option<Routine>,
}

impl Game {
    /// Prepares a match.
    pub fn new(playbook: Arc<Playbook>, setup: Setup) -> Result<Self, SetupError> {
        Self::prepare(playbook, setup, None)
    }

    /// Prepares a training session, which has no referee and ends only at the set-up's length.
    #[doc(hidden)]
    pub fn training(
        playbook: Arc<Playbook>,
        setup: Setup,
        routine: Routine,
    ) -> Result<Self, SetupError> {
        Self::prepare(playbook, setup, Some(routine))
    }

    fn prepare(
        playbook: Arc<Playbook>,
        setup: Setup,
        routine: Option<Routine>,
    ) -> Result<Self, SetupError> {
        setup.check(playbook.moves().len())?;
        let size = if routine.is_some() { training::PITCH_FOR } else { setup.team_size() };
        let pitch = Pitch::new(&playbook.rules().pitch, size);
        let mut allowed = vec![[true; 2]; playbook.moves().len()];
        for (team, moves) in setup.denied.iter().enumerate() {
            moves.iter().for_each(|id| allowed[usize::from(id.0)][team] = false);
        }
        Ok(Self {
            pitch,
            allowed,
            legs: Legs::new(&playbook.rules().body, &pitch),
            stations: setup.players().map(|(id, _)| pitch.station(&setup, id)).collect(),
            scripts: playbook.moves().iter().map(Script::new).collect(),
            springs: std::array::from_fn(|at| {
                Spring::new(playbook.timing(Category::ALL[at]).frequency)
            }),
            physics: Physics::new(&playbook.rules().ball),
            playbook,
            setup,
            routine,
        })
    }

    /// The routine, if this is training and not a match.
    #[inline]
    #[doc(hidden)]
    pub fn routine(&self) -> Option<&Routine> {
        self.routine.as_ref()
    }

    /// Changes a training session's routine between two steps. A match stays a match.
    #[doc(hidden)]
    pub fn set_routine(&mut self, routine: &Routine) {
        self.routine.iter_mut().for_each(|old| old.clone_from(routine));
    }

    /// The playbook that the match is played from.
    pub fn playbook(&self) -> &Arc<Playbook> {
        &self.playbook
    }

    /// The set-up that the match was made with.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The pitch, at the size for these teams.
    pub fn pitch(&self) -> &Pitch {
        &self.pitch
    }

    /// A player's team, and whether they started in goal.
    pub fn place(&self, player: PlayerId) -> Place {
        self.setup.lineup[player.index()]
    }

    /// Where a player stands in the formation, with the team in its own half.
    #[doc(hidden)]
    pub fn station(&self, player: PlayerId) -> Vec3 {
        self.stations[player.index()]
    }

    /// The players of a team who have not been sent off.
    pub fn side(&self, state: &State, team: Team) -> impl Iterator<Item = PlayerId> + Clone {
        let players = self.setup.players().zip(state.players());
        players
            .filter(move |((_, place), player)| place.team == team && player.is_playing())
            .map(|each| each.0.0)
    }

    /// The state before the first tick: lined up for the kick-off.
    pub fn start(&self) -> State {
        let mut state = State {
            tick: Ticks(0),
            score: [0, 0],
            phase: Phase::Playing,
            referee: Referee::default(),
            players: self.setup.lineup.iter().map(|&place| Player::new(self, place)).collect(),
            balls: [Ball::default()].into_iter().collect(),
            drill: Drill::default(),
        };
        if self.routine.is_some() {
            self.line_up_to_train(&mut state);
            return state;
        }
        Whistle { game: self, state: &mut state, events: &mut Events::default() }
            .kick_off(self.first_kick_off());
        state
    }

    /// The team that wins the toss.
    pub(crate) fn first_kick_off(&self) -> Team {
        Team::BOTH[usize::from(self.luck(Ticks(0), PlayerId(u8::MAX)).share(0) < 0.5)]
    }

    /// Plays one tick, with one input for each player. A player with none stands still.
    ///
    /// `state` must be this game's. `events` is cleared, then filled. After full time only the
    /// tick goes on.
    pub fn step(&self, state: &mut State, inputs: &[Input], events: &mut Events) {
        self.step_ruled(state, inputs, &[], events);
    }

    /// As [`Self::step`], after the referee has heard from officials and voters.
    pub fn step_ruled(
        &self,
        state: &mut State,
        inputs: &[Input],
        rulings: &[Ruling],
        events: &mut Events,
    ) {
        events.clear();
        // Training has no referee to hear them.
        let rulings = if self.routine.is_some() { &[] } else { rulings };
        let nothing = Input::default();
        let input_of = |player: PlayerId| inputs.get(player.index()).unwrap_or(&nothing);
        for &ruling in rulings {
            Whistle { game: self, state, events }.hear(ruling);
            if let Ruling::LatePress { play: Play { player: id, id: pressed }, ticks } = ruling
                && !state.is_over()
                && let Some(player) = state.players.get_mut(id.index())
            {
                let (team, input) =
                    (self.place(id).team, Input { held: Some(pressed), ..*input_of(id) });
                player.start_late(
                    &Turn { game: self, id, team, input, balls: &state.balls },
                    ticks,
                    events,
                );
            }
        }
        self.advance(state, rulings, events, inputs, |player| Some(input_of(player)));
    }

    /// Plays one tick knowing only one player's input. The others carry on as they were going.
    ///
    /// While nobody else gets involved, that player and the ball end exactly as in [`Self::step`].
    #[doc(hidden)]
    pub fn predict(&self, state: &mut State, player: PlayerId, input: Input, events: &mut Events) {
        events.clear();
        self.advance(state, &[], events, &[], |each| (each == player).then_some(&input));
    }

    /// `inputs` are those of `input_of` that are at hand as a list, which is only quicker.
    fn advance<'a>(
        &self,
        state: &mut State,
        rulings: &[Ruling],
        events: &mut Events,
        inputs: &[Input],
        input_of: impl Fn(PlayerId) -> Option<&'a Input>,
    ) {
        if state.is_over() {
            state.tick.0 = state.tick.0.saturating_add(1);
            return;
        }
        let mut motions = Motions::default();
        motions.note(self, state, |id| input_of(id).is_some());
        let everyone = (1 << state.players.len()) - 1;
        for at in player::members(everyone ^ player::run_together(self, &mut state.players, inputs))
        {
            let (id, player, balls) = (PlayerId(at as u8), &mut state.players[at], &state.balls);
            match input_of(id) {
                _ if !player.is_playing() => {}
                Some(&input) => {
                    let team = self.place(id).team;
                    player.step(&Turn { game: self, id, team, input, balls }, events);
                    motions.note_slide(self, id, player);
                }
                None => player.body.coast(self),
            }
        }
        player::push_apart(self, state);
        for ruling in rulings {
            if let Ruling::Deny(id) = ruling
                && let Some(player) = state.players.get_mut(id.index())
                && let Some(running) = &mut player.moves.current
            {
                running.spend(self);
            }
        }
        if let Some(routine) = &self.routine {
            training::prepare(self, routine, state, events);
        }
        let mut touches = Touches::new();
        let incidents = contact::settle(self, state, &mut motions, events, &mut touches);
        state.tick.0 = state.tick.0.saturating_add(1);
        match self.routine {
            None => Whistle { game: self, state, events }.watch(&incidents),
            Some(_) => training::watch(self, state, events),
        }
    }

    /// Makes a state from the same line-up under another playbook into one of this game's.
    ///
    /// Moves and cooldowns are cleared, since they were the other playbook's.
    #[doc(hidden)]
    pub fn adopt(&self, state: &mut State) {
        for (player, place) in state.players.iter_mut().zip(&self.setup.lineup) {
            player.moves.reset();
            (player.moves.equipped, player.moves.held) = Default::default();
            player.body.shift(self, Vec3::ZERO);
            player.moves.aim = Player::new(self, *place).moves.aim;
        }
        for ball in &mut state.balls {
            ball.played = None;
            // A shorter pitch must not put its net around the ball.
            if !ball.in_goal {
                ball.position = self.pitch.inside(ball.position, 0.0);
                ball.round();
            }
        }
    }

    /// Whether the playbook has a move, and the set-up lets a team use it.
    #[inline]
    pub fn allows(&self, team: Team, id: MoveId) -> bool {
        self.allowed.get(usize::from(id.0)).is_some_and(|teams| teams[team.index()])
    }

    /// Whether a move would start if its moveset were equipped and it were pressed now.
    pub fn can_start(&self, state: &State, player: PlayerId, id: MoveId) -> bool {
        let (team, input) = (self.place(player).team, Input::default());
        state[player]
            .can_start(&Turn { game: self, id: player, team, input, balls: &state.balls }, id)
    }

    /// Where a ball will be on each tick to come if it meets only the air and the grass.
    pub fn flight(&self, ball: &Ball) -> impl Iterator<Item = Ball> {
        let mut ball = *ball;
        std::iter::repeat_with(move || {
            self.physics.fly(&mut ball);
            ball
        })
    }

    pub(crate) fn rules(&self) -> &Rules {
        self.playbook.rules()
    }

    pub(crate) fn script(&self, id: MoveId) -> &Script {
        &self.scripts[usize::from(id.0)]
    }

    pub(crate) fn luck(&self, tick: Ticks, player: PlayerId) -> Luck {
        Luck::new(self.setup.seed, tick, player)
    }
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Game")
            .field("playbook", &self.playbook)
            .field("setup", &self.setup)
            .finish()
    }
}
