//! One bot's loop: plan when that is due, press a move when it would connect, and otherwise run.

use std::sync::Arc;

use setpiece_playbook::{Hash, Ticks};
use setpiece_sim::internal::PlayerRng;
use setpiece_sim::{Foot, Game, Input, MAX_PLAYERS, PlayerId, State, lanes};

use crate::intent::MoveTarget;
use crate::moves::{self, MoveCatalog, PlannedMove, Shortlist};
use crate::perception::{PitchAnalysis, PlayerView, TRY_INTERVAL};
use crate::{BotSkill, Habit, Style, roles};

/// The share of bots who prefer their left foot.
const LEFT_FOOTED: f32 = 0.25;

/// What every bot in a match knows alike, so that a squad works it out once.
#[derive(Clone, Debug)]
pub(crate) struct SharedKnowledge {
    analysis: PitchAnalysis,
    /// The playbook that it has worked out the moves and speeds for.
    studied: Option<Hash>,
    pub catalog: Option<Arc<MoveCatalog>>,
    pub styles: [Style; 2],
    pub skill: BotSkill,
}

impl SharedKnowledge {
    pub fn new(seed: u64) -> Self {
        let (analysis, styles) = (PitchAnalysis::default(), Style::usual_for(seed));
        Self { analysis, studied: None, catalog: None, styles, skill: BotSkill::NORMAL }
    }

    #[inline]
    pub fn update(&mut self, game: &Game, state: &State) {
        let is_new_playbook = self.studied != Some(game.playbook().hash());
        if is_new_playbook {
            self.study(game);
        }
        self.analysis.update(game, state, &self.skill, is_new_playbook);
    }

    #[cold]
    fn study(&mut self, game: &Game) {
        let known = self.catalog.take().filter(|it| it.is_of(game.playbook()));
        let catalog = known.unwrap_or_else(|| Arc::new(MoveCatalog::new(game)));
        for (side, style) in self.analysis.teams.iter_mut().zip(&self.styles) {
            side.top_speed = catalog.top_speed(game, style);
        }
        (self.catalog, self.studied) = (Some(catalog), Some(game.playbook().hash()));
    }
}

/// When each of a squad's controllers has reason to think, so that a tick visits only those.
#[derive(Clone, Debug, Default)]
pub(crate) struct Schedule {
    input_valid_until: [Ticks; Self::LANES],
    involved: u32,
}

impl Schedule {
    const LANES: usize = MAX_PLAYERS.next_multiple_of(lanes::WIDTH);

    /// Takes note of a controller that may have changed.
    pub fn note(&mut self, controller: &BotController) {
        let id = controller.id;
        self.input_valid_until[id.index()] = controller.input_valid_until;
        self.involved = self.involved & !(1 << id.0) | u32::from(controller.involved) << id.0;
    }

    /// A bit for each controller that [`BotController::think`] would not pass over, and for each
    /// place that has none.
    #[inline(never)]
    pub fn due(&self, tick: Ticks, shared: &SharedKnowledge) -> u32 {
        let expired =
            lanes::bits_where::<{ Self::LANES }>(|at| tick.0 >= self.input_valid_until[at].0);
        expired
            | if shared.analysis.is_fresh { self.involved | shared.analysis.planners } else { 0 }
    }
}

/// What one bot remembers from tick to tick.
#[derive(Clone, Debug)]
pub(crate) struct BotController {
    /// The last input stays valid until this tick, unless a new analysis calls for a plan.
    input_valid_until: Ticks,
    id: PlayerId,
    foot: Foot,
    seed: u64,
    target: Option<MoveTarget>,
    /// Whether the last plan was about the ball, and so is made again after every analysis.
    involved: bool,
    shortlist: Shortlist,
    /// The move that it has settled on, and the tick on which its first input is given.
    chosen: Option<(PlannedMove, Ticks)>,
}

impl BotController {
    pub fn new(id: PlayerId, seed: u64) -> Self {
        let is_left_footed = PlayerRng::new(seed, Ticks(u32::MAX), id).share(0) < LEFT_FOOTED;
        Self {
            input_valid_until: Ticks(0),
            id,
            foot: if is_left_footed { Foot::Left } else { Foot::Right },
            seed,
            target: None,
            involved: true,
            shortlist: Shortlist::default(),
            chosen: None,
        }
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
        if state.tick() >= self.input_valid_until || analysis.is_fresh && self.must_plan(analysis) {
            self.next_input(game, state, shared, input);
        }
    }

    /// The same when it is known to have reason. Returning an input would stall on copying it.
    #[inline(never)]
    pub fn next_input(
        &mut self,
        game: &Game,
        state: &State,
        shared: &SharedKnowledge,
        input: &mut Input,
    ) {
        let SharedKnowledge { analysis, catalog, styles, skill, studied: _ } = shared;
        let &mut Self { id, foot, seed, .. } = self;
        let foot = if game.has_weak_foot() { Foot::Right } else { foot };
        if let Some((me, catalog)) = state.players().get(id.index()).zip(catalog.as_deref()) {
            let team = game.place(id).team;
            let style = &styles[team.index()];
            let view = PlayerView {
                game,
                state,
                analysis,
                catalog,
                style,
                skill,
                id,
                team,
                me,
                foot,
                seed,
            };
            self.decide(&view, input);
        }
    }

    fn must_plan(&self, analysis: &PitchAnalysis) -> bool {
        self.involved || analysis.planners >> self.id.0 & 1 == 1
    }

    fn decide(&mut self, view: &PlayerView<'_>, input: &mut Input) {
        let tick = view.state.tick();
        self.input_valid_until = Ticks(0);
        if self.play_chosen(view, input) {
            return;
        }
        let is_due = || {
            // Someone who has not seen the last kick yet carries on as they were.
            view.analysis.is_fresh && view.has_reacted() && self.must_plan(view.analysis)
        };
        if self.target.is_none() || is_due() {
            self.plan(view);
        }
        let Some(target) = self.target else { return };
        let has_habits = !view.style.habits.is_empty();
        if self.chosen.is_none() {
            let spammed = || has_habits.then(|| moves::spam(view)).flatten();
            if let Some(planned) = self.shortlist.ready(view).or_else(spammed) {
                let (planned, late) = planned.with_errors(view);
                self.chosen = Some((planned, Ticks(tick.0.saturating_add(late))));
                if late == 0 {
                    *input = planned.input(view.game, view.me, view.ball(), 0);
                    return;
                }
            }
        }
        let was_holding = input.held.is_some();
        let mut ticks = target.steer(view, input);
        let travels = has_habits && view.style.moves_with(Habit::Travel).next().is_some();
        if travels {
            // A move that was held on the last tick would not count as pressed again.
            if self.chosen.is_none() && !was_holding {
                moves::travel(view, target, input);
            }
            ticks = if input.run.is_some() { 1 } else { ticks };
        }
        if self.chosen.is_some() {
            return;
        }
        // In a large match outfielders all steer on the ticks on which they try moves, so that the
        // ticks between have little to do.
        let keeps_in_step = view.analysis.is_large && !travels;
        let in_step = |ticks: u32| {
            tick.0.saturating_add(ticks).checked_next_multiple_of(TRY_INTERVAL).unwrap_or(u32::MAX)
        };
        self.input_valid_until = Ticks(match (self.shortlist.is_empty(), keeps_in_step) {
            (true, true) => in_step(ticks),
            (true, false) => tick.0.saturating_add(ticks),
            (false, true) if !view.me.is_keeper() => in_step(1),
            (false, _) => 0,
        });
    }

    /// Plays the move that it has settled on, from its first tick until it is done with. Says
    /// whether it did.
    fn play_chosen(&mut self, view: &PlayerView<'_>, input: &mut Input) -> bool {
        let Some((planned, since)) = &self.chosen else { return false };
        let Some(age) = view.state.tick().0.checked_sub(since.0) else { return false };
        let is_starting = age <= u32::from(planned.jumps);
        // The id is checked against the state because a playbook swap renumbers the moves.
        let is_running = view.me.moves.current.is_some_and(|now| now.id == planned.id);
        let has_sent_it = view.analysis.played > *since
            && view.ball().toucher == Some(view.id)
            && view.ball().owner.is_none();
        if !is_starting && (!is_running || has_sent_it) {
            (self.chosen, self.target) = (None, None);
            return false;
        }
        if !is_starting && let Some(ending) = planned.abandon(view, *since) {
            *input = ending;
        } else {
            *input = planned.input(view.game, view.me, view.ball(), age);
        }
        true
    }

    #[inline(never)]
    fn plan(&mut self, view: &PlayerView<'_>) {
        let (target, intent) = &roles::plan(view);
        debug_assert!(target.spot().is_finite(), "{target:?}");
        self.involved = intent.is_some() || !matches!(target, MoveTarget::Stand(_));
        self.shortlist.rebuild(view, intent);
        self.target = Some(*target);
    }
}
