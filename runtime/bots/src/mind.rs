//! One bot's round of looking, planning, and pressing when the moment comes.

use setpiece_playbook::Ticks;
use setpiece_sim::internal::PlayerRng;
use setpiece_sim::{Foot, Game, Input, Phase, PlayerId, State};

use crate::attempt::{Attempt, Shortlist};
use crate::merit::Wish;
use crate::picture::{GLANCE, Picture};
use crate::positioning::{Errand, formation};
use crate::view::View;
use crate::{defending, keeper, on_ball, set_pieces};

/// Glances between the plans of a player who is away from the ball.
const IDLE_GLANCES: u32 = 5;
/// The share of bots who prefer their left foot.
const LEFT_FOOTED: f32 = 0.25;

/// Where to go, and what to do if the ball comes within reach on the way.
pub(crate) type Plan = (Errand, Option<Wish>);

#[derive(Clone, Debug)]
pub(crate) struct Mind {
    /// Until this tick, and the next glance, the standing input needs no thought.
    settled_until: Ticks,
    standing: Input,
    id: PlayerId,
    foot: Foot,
    seed: u64,
    errand: Option<Errand>,
    /// Whether the last plan was about the ball, and so is made again at every glance.
    involved: bool,
    shortlist: Shortlist,
    /// The move that it has pressed, and the tick on which it did.
    pressed: Option<(Attempt, Ticks)>,
}

impl Mind {
    pub fn new(id: PlayerId, seed: u64) -> Self {
        let (standing, shortlist) = Default::default();
        let is_left_footed = PlayerRng::new(seed, Ticks(u32::MAX), id).share(0) < LEFT_FOOTED;
        Self {
            settled_until: Ticks(0),
            standing,
            id,
            foot: if is_left_footed { Foot::Left } else { Foot::Right },
            seed,
            errand: None,
            involved: true,
            shortlist,
            pressed: None,
        }
    }

    /// The input that it gave last.
    pub fn standing(&self) -> Input {
        self.standing
    }

    /// Changes `input`, which is the one that it gave last, if it has reason to.
    #[inline(always)]
    pub fn think(&mut self, game: &Game, state: &State, picture: &Picture, input: &mut Input) {
        if state.tick() >= self.settled_until
            || picture.is_fresh && self.must_plan(game, state, picture)
        {
            *input = self.wake(game, state, picture);
        }
    }

    #[inline(never)]
    fn wake(&mut self, game: &Game, state: &State, picture: &Picture) -> Input {
        let &mut Self { id, foot, seed, .. } = self;
        if let Some(me) = state.players().get(id.index()) {
            let team = game.place(id).team;
            self.standing = self.decide(&View { game, state, picture, id, team, me, foot, seed });
        }
        self.standing
    }

    fn must_plan(&self, game: &Game, state: &State, picture: &Picture) -> bool {
        let side = &picture.sides[game.place(self.id).team.index()];
        // Each player takes a different glance, which spreads the work and keeps lines from moving as one.
        self.involved
            || side.race.is_some_and(|race| race.winner == self.id)
            || (state.tick().0 / GLANCE + u32::from(self.id.0)).is_multiple_of(IDLE_GLANCES)
    }

    fn decide(&mut self, view: &View<'_>) -> Input {
        let tick = view.state.tick();
        self.settled_until = Ticks(0);
        // The id is checked against the state because a playbook swap renumbers the moves.
        if let Some((attempt, since)) = self.pressed {
            if view.me.moves.current.is_some_and(|now| now.id == attempt.id) {
                let age = tick.0.saturating_sub(since.0).max(1);
                let go_on = || attempt.input(view.game, view.me, view.ball(), age);
                return attempt.abandon(view, since).unwrap_or_else(go_on);
            }
            (self.pressed, self.errand) = (None, None);
        }
        let errand = match self.errand {
            Some(errand)
                if !(view.picture.is_fresh
                    && self.must_plan(view.game, view.state, view.picture)) =>
            {
                errand
            }
            _ => self.plan(view),
        };
        if let Some(attempt) = self.shortlist.ready(view) {
            self.pressed = Some((attempt, tick));
            return attempt.input(view.game, view.me, view.ball(), 0);
        }
        let (input, ticks) = errand.input(view);
        if self.shortlist.is_empty() {
            self.settled_until = Ticks(tick.0.saturating_add(ticks));
        }
        input
    }

    #[inline(never)]
    fn plan(&mut self, view: &View<'_>) -> Errand {
        let chases = view.ours().race.filter(|race| race.winner == view.id);
        let (errand, wish) = match (view.state.phase(), chases) {
            _ if !view.me.is_playing() => (Errand::Stand(view.at()), None),
            (Phase::Restart(piece), _) => set_pieces::plan(view, piece),
            (Phase::Playing, _) if view.me.is_keeper() => keeper::plan(view),
            (Phase::Playing, Some(race)) if view.owners() == Some(view.team.other()) => {
                defending::plan(view, race)
            }
            (Phase::Playing, Some(race)) => on_ball::plan(view, race),
            (Phase::Playing, None) => (Errand::Stand(formation(view)), defending::in_the_way(view)),
            _ => (Errand::Stand(view.at()), None),
        };
        debug_assert!(errand.spot().is_finite(), "{errand:?}");
        let guards = view.me.is_keeper() && view.picture.focus.x * view.team.attack() < 0.0;
        self.involved = wish.is_some() || chases.is_some() || guards;
        self.shortlist.draw_up(view, wish);
        *self.errand.insert(errand)
    }
}
