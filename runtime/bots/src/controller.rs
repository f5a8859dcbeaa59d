//! One bot's loop: plan when that is due, press a move when it would connect, and otherwise run.

use setpiece_playbook::Ticks;
use setpiece_sim::internal::PlayerRng;
use setpiece_sim::{Foot, Game, Input, PlayerId, State};

use crate::intent::MoveTarget;
use crate::moves::{MoveCatalog, PlannedMove, Shortlist};
use crate::perception::{ANALYSIS_INTERVAL, PitchAnalysis, PlayerView};
use crate::roles;

/// A player who is away from the ball plans once in this many analyses.
const IDLE_PLAN_INTERVAL: u32 = 5;
/// The share of bots who prefer their left foot.
const LEFT_FOOTED: f32 = 0.25;

/// What every bot in a match knows alike, so that a squad works it out once.
#[derive(Clone, Debug, Default)]
pub(crate) struct SharedKnowledge {
    analysis: PitchAnalysis,
    catalog: MoveCatalog,
}

impl SharedKnowledge {
    #[inline]
    pub fn update(&mut self, game: &Game, state: &State) {
        let is_new_playbook = self.catalog.update(game);
        self.analysis.update(game, state, is_new_playbook);
    }
}

/// What one bot remembers from tick to tick.
#[derive(Clone, Debug)]
pub(crate) struct BotController {
    /// The last input stays valid until this tick, unless a new analysis calls for a plan.
    input_valid_until: Ticks,
    last_input: Input,
    id: PlayerId,
    foot: Foot,
    seed: u64,
    target: Option<MoveTarget>,
    /// Whether the last plan was about the ball, and so is made again after every analysis.
    involved: bool,
    shortlist: Shortlist,
    /// The move that it has pressed, and the tick on which it did.
    pressed: Option<(PlannedMove, Ticks)>,
}

impl BotController {
    pub fn new(id: PlayerId, seed: u64) -> Self {
        let (last_input, shortlist) = Default::default();
        let is_left_footed = PlayerRng::new(seed, Ticks(u32::MAX), id).share(0) < LEFT_FOOTED;
        Self {
            input_valid_until: Ticks(0),
            last_input,
            id,
            foot: if is_left_footed { Foot::Left } else { Foot::Right },
            seed,
            target: None,
            involved: true,
            shortlist,
            pressed: None,
        }
    }

    /// The input that it gave last.
    pub fn last_input(&self) -> Input {
        self.last_input
    }

    /// Changes `input`, which is the one that it gave last, if it has reason to.
    #[inline(always)]
    pub fn think(
        &mut self,
        game: &Game,
        state: &State,
        shared: &SharedKnowledge,
        input: &mut Input,
    ) {
        let analysis = &shared.analysis;
        if state.tick() >= self.input_valid_until
            || analysis.is_fresh && self.must_plan(game, state, analysis)
        {
            *input = self.next_input(game, state, shared);
        }
    }

    #[inline(never)]
    fn next_input(&mut self, game: &Game, state: &State, shared: &SharedKnowledge) -> Input {
        let SharedKnowledge { analysis, catalog } = shared;
        let &mut Self { id, foot, seed, .. } = self;
        if let Some(me) = state.players().get(id.index()) {
            let team = game.place(id).team;
            self.last_input = self
                .decide(&PlayerView { game, state, analysis, id, team, me, foot, seed }, catalog);
        }
        self.last_input
    }

    fn must_plan(&self, game: &Game, state: &State, analysis: &PitchAnalysis) -> bool {
        let side = &analysis.teams[game.place(self.id).team.index()];
        // Players plan after different analyses, which spreads the work and stops a line moving as one.
        self.involved
            || side.interception.is_some_and(|interception| interception.player == self.id)
            || (state.tick().0 / ANALYSIS_INTERVAL + u32::from(self.id.0))
                .is_multiple_of(IDLE_PLAN_INTERVAL)
    }

    fn decide(&mut self, view: &PlayerView<'_>, catalog: &MoveCatalog) -> Input {
        let tick = view.state.tick();
        self.input_valid_until = Ticks(0);
        // The id is checked against the state because a playbook swap renumbers the moves.
        if let Some((planned, since)) = self.pressed {
            if view.me.moves.current.is_some_and(|now| now.id == planned.id) {
                let age = tick.0.saturating_sub(since.0).max(1);
                let carry_on = || planned.input(view.game, view.me, view.ball(), age);
                return planned.abandon(view, since).unwrap_or_else(carry_on);
            }
            (self.pressed, self.target) = (None, None);
        }
        let target = match self.target {
            Some(target)
                if !(view.analysis.is_fresh
                    && self.must_plan(view.game, view.state, view.analysis)) =>
            {
                target
            }
            _ => self.plan(view, catalog),
        };
        if let Some(planned) = self.shortlist.ready(view) {
            self.pressed = Some((planned, tick));
            return planned.input(view.game, view.me, view.ball(), 0);
        }
        let (input, ticks) = target.input(view);
        if self.shortlist.is_empty() {
            self.input_valid_until = Ticks(tick.0.saturating_add(ticks));
        }
        input
    }

    #[inline(never)]
    fn plan(&mut self, view: &PlayerView<'_>, catalog: &MoveCatalog) -> MoveTarget {
        let (target, intent) = roles::plan(view);
        debug_assert!(target.spot().is_finite(), "{target:?}");
        let guards = view.me.is_keeper() && view.analysis.focus.x * view.team.attack() < 0.0;
        self.involved = intent.is_some() || view.my_interception().is_some() || guards;
        self.shortlist.rebuild(view, catalog, intent);
        *self.target.insert(target)
    }
}
