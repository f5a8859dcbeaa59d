//! What stays fixed during a match.

use std::sync::Arc;

use glam::Vec3;
use setpiece_playbook::{Category, MoveId, Named, Playbook, Rules, Ticks};

use crate::ball::BallPhysics;
use crate::lanes::set_bits;
use crate::move_timeline::MoveTimeline;
use crate::player::{BodyPhysics, Hindrance, PlayerContext, Spring, SpringId};
use crate::referee::RefereeStep;
use crate::training::{self, Routine, RoutineState};
use crate::{
    Ball, Events, Input, Phase, Pitch, Place, Player, PlayerId, PlayerRng, Referee, Setup,
    SetupError, State, Team,
};

/// A playbook and a set-up, with the tables that are derived from them.
pub struct Game {
    playbook: Arc<Playbook>,
    setup: Setup,
    pitch: Pitch,
    timelines: Vec<MoveTimeline>,
    /// For each move, whether each team may use it.
    allowed: Vec<[bool; 2]>,
    /// The eight categories' springs, and then one for each other frequency that a move has.
    springs: Vec<Spring>,
    has_weak_foot: bool,
    pub(crate) physics: BallPhysics,
    pub(crate) body_physics: BodyPhysics,
    formation_spots: Vec<Vec3>,
    members: [u32; 2],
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
        let mut frequencies: Vec<_> =
            Category::ALL.iter().map(|&it| playbook.timing(it).frequency).collect();
        let timelines = playbook.moves().iter().map(|each| {
            let (base, wanted) = (each.category.index(), each.timing.frequency);
            let mut known = std::iter::once(base).chain(Category::COUNT..frequencies.len());
            let spring = known.find(|&at| frequencies[at] == wanted).unwrap_or_else(|| {
                frequencies.push(wanted);
                frequencies.len() - 1
            });
            MoveTimeline::new(&playbook, each, SpringId(spring as u16))
        });
        Ok(Self {
            pitch,
            allowed,
            body_physics: BodyPhysics::new(&playbook.rules().body, &pitch),
            formation_spots: setup
                .players()
                .map(|(id, _)| pitch.formation_spot(&setup, id))
                .collect(),
            members: Team::BOTH.map(|team| {
                setup.players().filter(|each| each.1.team == team).map(|each| 1 << each.0.0).sum()
            }),
            timelines: timelines.collect(),
            springs: frequencies.into_iter().map(Spring::new).collect(),
            has_weak_foot: playbook.rules().body.weak_foot_spread > 0.0
                || playbook.moves().iter().any(|it| playbook.weak_foot_power(it) < 1.0),
            physics: BallPhysics::new(&playbook.rules().ball),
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

    /// Whether any move is worse with the left foot.
    #[doc(hidden)]
    pub fn has_weak_foot(&self) -> bool {
        self.has_weak_foot
    }

    /// A state from a peer or from another playbook may name a spring that this one lacks.
    #[inline]
    pub(crate) fn spring(&self, id: SpringId) -> &Spring {
        self.springs.get(usize::from(id.0)).unwrap_or(&self.springs[0])
    }

    /// The set-up that the match was made with.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The pitch, at the size for these teams.
    pub fn pitch(&self) -> &Pitch {
        &self.pitch
    }

    /// A player's team, and whether they started in goal. The player must be in the line-up.
    pub fn place(&self, player: PlayerId) -> Place {
        self.setup.lineup[player.index()]
    }

    /// Where a player stands in the formation, with the team in its own half.
    #[doc(hidden)]
    pub fn formation_spot(&self, player: PlayerId) -> Vec3 {
        self.formation_spots[player.index()]
    }

    /// A bit for each of a team's places in the line-up.
    #[inline]
    #[doc(hidden)]
    pub fn members(&self, team: Team) -> u32 {
        self.members[team.index()]
    }

    /// The players of a team who have not been sent off.
    pub fn side(&self, state: &State, team: Team) -> impl Iterator<Item = PlayerId> + Clone {
        let players = set_bits(self.members(team) & state.players.everyone());
        players.filter(|&at| state.players[at].is_playing()).map(|at| PlayerId(at as u8))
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
            routine_state: RoutineState::default(),
        };
        if self.routine.is_some() {
            self.line_up_for_training(&mut state);
            return state;
        }
        RefereeStep { game: self, state: &mut state, events: &mut Events::default() }
            .kick_off(self.first_kick_off());
        state
    }

    /// The team that wins the toss.
    pub(crate) fn first_kick_off(&self) -> Team {
        Team::BOTH[usize::from(self.rng(Ticks(0), PlayerId(u8::MAX)).share(0) < 0.5)]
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
    #[inline]
    pub fn can_start(&self, state: &State, player: PlayerId, id: MoveId) -> bool {
        state[player].can_start(&self.idle_context(state, player), id)
    }

    /// What makes [`Self::can_start`] false.
    #[doc(hidden)]
    pub fn hindrance(&self, state: &State, player: PlayerId, id: MoveId) -> Option<Hindrance> {
        state[player].hindrance(&self.idle_context(state, player), id)
    }

    #[inline]
    fn idle_context<'a>(&'a self, state: &'a State, id: PlayerId) -> PlayerContext<'a> {
        let (team, input) = (self.place(id).team, Input::default());
        PlayerContext { game: self, id, team, input, balls: &state.balls }
    }

    /// How many steps from now a player can next start a move, if nothing else stops it. Unlike
    /// [`MoveState::cooldown`](crate::MoveState::cooldown), it counts a shared cooldown that another
    /// move began.
    #[inline]
    #[doc(hidden)]
    pub fn cooldown(&self, state: &State, player: PlayerId, id: MoveId) -> Ticks {
        state[player].moves.wait(self, id)
    }

    /// Where a ball will be on each tick to come if it meets only the air and the grass.
    pub fn flight(&self, ball: &Ball) -> impl Iterator<Item = Ball> {
        let mut ball = *ball;
        std::iter::repeat_with(move || {
            self.physics.fly(&mut ball);
            ball
        })
    }

    /// Adds the next `ticks` of [`Self::flight`] to a path, from its last ball.
    #[doc(hidden)]
    pub fn extend_flight(&self, path: &mut Vec<Ball>, ticks: usize) {
        let Some(mut ball) = path.last().copied() else { return };
        for _ in 0..ticks {
            self.physics.fly(&mut ball);
            path.push(ball);
        }
    }

    pub(crate) fn rules(&self) -> &Rules {
        self.playbook.rules()
    }

    pub(crate) fn timeline(&self, id: MoveId) -> &MoveTimeline {
        &self.timelines[usize::from(id.0)]
    }

    pub(crate) fn rng(&self, tick: Ticks, player: PlayerId) -> PlayerRng {
        PlayerRng::new(self.setup.seed, tick, player)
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
