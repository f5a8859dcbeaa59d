//! Finds the move and the distance that make a duel exactly level, and scripts its inputs.

use std::sync::Arc;

use setpiece_hub::Scenario;
use setpiece_playbook::{Kind, MoveId, Playbook, TICK_RATE};
use setpiece_sim::{
    Event, Events, Game, Heading, Input, MoveEvent, Place, PlayerId, Setup, Team, Vec3,
};

/// Ticks for which both run before the press.
pub(super) const RUN_UP: u32 = 8;
/// Ticks after the press within which a touch counts.
pub(super) const OUTCOME_TICKS: u32 = 2 * TICK_RATE;

/// A contest that is exactly level: the two ends are the same, turned about the centre spot.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contest {
    pub id: MoveId,
    /// From each player to the ball, at the start.
    distance: f32,
    /// Ticks for which they keep running after the press.
    pub follow_through: u32,
}

impl Contest {
    /// With no network, the first move that two presses on one tick make a dead heat of, from the
    /// middle of the distances at which the press and not the run decides.
    pub fn find(playbook: &Arc<Playbook>) -> Option<Self> {
        let setup = Setup::new(Team::BOTH.map(|team| Place { team, keeper: false }).into());
        let game = Game::new(Arc::clone(playbook), setup).ok()?;
        let mut moves: Vec<_> = playbook.iter().collect();
        moves.sort_by_key(|(_, each)| (each.kind() != Kind::Pass, each.timing.duration.ticks()));
        moves.into_iter().find_map(|(id, each)| {
            let follow_through = each.timing.duration.ticks().0.div_ceil(2);
            let candidates = (4..80).map(|quarters| Self {
                id,
                distance: quarters as f32 / 4.0,
                follow_through,
            });
            let is_contest = |contest: &Self| {
                let [level, ahead] = [0, 1].map(|head_start| contest.simulate(&game, head_start));
                level.is_some_and(|it| it.1)
                    && ahead.zip(level).is_some_and(|(ahead, level)| ahead.0 < level.0)
            };
            let contests: Vec<_> = candidates.filter(is_contest).collect();
            contests.get(contests.len() / 2).copied()
        })
    }

    /// The tick of the first touch, and whether it beat another on that tick.
    fn simulate(self, game: &Game, head_start: u32) -> Option<(u32, bool)> {
        let (mut state, mut events) = (game.start(), Events::default());
        self.scenario().apply(&mut state);
        let duration = game.playbook()[self.id].timing.duration.ticks().0;
        (0..RUN_UP + duration.min(OUTCOME_TICKS)).find_map(|tick| {
            let inputs = [0, 1]
                .map(|at| self.input(game, PlayerId(at), tick, RUN_UP, head_start * u32::from(at)));
            game.step(&mut state, &inputs, &mut events);
            let beat =
                events.iter().any(|event| matches!(event, Event::Move(_, MoveEvent::Beaten)));
            state.ball().played.map(|_| (tick, beat))
        })
    }

    pub fn scenario(self) -> Scenario {
        let start = |facing: Heading| facing.forward() * -self.distance;
        Scenario::ball_at(Vec3::ZERO)
            .with_player(PlayerId(0), start(Heading::FORWARD), Heading::FORWARD)
            .with_player(PlayerId(1), start(Heading::BACKWARD), Heading::BACKWARD)
    }

    /// What a player does on `tick`, if they press `head_start` ticks before the tick `press`.
    pub fn input(
        self,
        game: &Game,
        player: PlayerId,
        tick: u32,
        press: u32,
        head_start: u32,
    ) -> Input {
        let mut input = Input::default();
        if (press - RUN_UP..press.saturating_add(self.follow_through)).contains(&tick) {
            input.run = Some([Heading::FORWARD, Heading::BACKWARD][player.index()]);
        }
        if tick == press - head_start {
            (input.held, input.equip) = (Some(self.id), Some(game.playbook()[self.id].moveset));
        }
        input
    }
}
