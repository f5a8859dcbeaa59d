//! Two players run at one ball from opposite sides and press the same move, again and again.

use std::ops::AddAssign;
use std::sync::Arc;
use std::time::Duration;

use setpiece_hub::HubEvent;
use setpiece_playbook::{Kind, MoveId, Playbook, TICK_RATE, Ticks};
use setpiece_prediction::View;
use setpiece_protocol::time::{Epoch, Tick};
use setpiece_protocol::wire::frame;
use setpiece_protocol::wire::frame::Channel;
use setpiece_protocol::wire::inputs::{Inputs, Intent};
use setpiece_sim::{
    Ball, Event as Happening, Events, Game, Heading, Input, MoveEvent, Place, PlayerId, Setup,
    State, Team, Vec3,
};

use crate::link::Faults;
use crate::testbed::{Hands, Terminal, Testbed, TrialError};

/// Duels in one match. Each match has clocks and luck of its own, and the next swaps sides.
const ROUND: u32 = 50;
/// Ticks for which both run before the press.
const RUN_UP: u32 = 8;
/// Ticks after the press within which a touch counts.
const OUTCOME_TICKS: u32 = 2 * TICK_RATE;

/// A series of contested balls between player A and player B.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Duel {
    /// A's connection, and B's.
    pub links: [Faults; 2],
    /// How many ticks before A that B presses, each on their own prediction.
    pub head_start: u8,
    /// How many balls.
    pub count: u32,
    /// The same seed gives the same result.
    pub seed: u64,
    /// Whether to play the control: no clock lead, and inputs applied as they arrive.
    pub control: bool,
}

/// How a [`Duel`] came out. Each pair is A's, then B's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Duels {
    /// The balls that were played for.
    pub count: u32,
    /// The balls that each touched first.
    pub wins: [u32; 2],
    /// Claims that were flagged.
    pub flagged: u32,
    /// Claims that were denied.
    pub denied: u64,
    /// Presses that came late, and had their wind-up shortened.
    pub late_presses: u64,
}

impl AddAssign for Duels {
    fn add_assign(&mut self, Self { count, wins, flagged, denied, late_presses }: Self) {
        self.count += count;
        self.wins = [self.wins[0] + wins[0], self.wins[1] + wins[1]];
        self.flagged += flagged;
        self.denied += denied;
        self.late_presses += late_presses;
    }
}

/// Why a duel could not be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DuelError {
    /// No move suits.
    #[error(
        "the playbook has no move with which a running outfield player can play a ball at rest"
    )]
    NoMove,
    /// The match broke down.
    #[error(transparent)]
    Trial(#[from] TrialError),
}

impl Duel {
    /// `count` balls with no head start.
    pub fn new(links: [Faults; 2], count: u32) -> Self {
        Self { links, head_start: 0, count, seed: 0, control: false }
    }

    /// The move that both press.
    pub fn contested_move(playbook: &Arc<Playbook>) -> Result<MoveId, DuelError> {
        Drill::find(playbook).map(|drill| drill.id)
    }

    /// How many matches the balls are spread over: as many with A at home as away.
    pub fn rounds(&self) -> u32 {
        self.count.div_ceil(ROUND).next_multiple_of(2)
    }

    /// Plays one of the [`rounds`](Self::rounds). They can run on any threads, in any order.
    pub fn play(&self, playbook: &Arc<Playbook>, round: u32) -> Result<Duels, DuelError> {
        self.play_with(playbook, round, &mut |_, _, _| {})
    }

    /// As [`Self::play`], while `meddle` is given B's end after each of its ticks, with the time
    /// and the tick on which it is to press.
    pub fn play_with(
        &self,
        playbook: &Arc<Playbook>,
        round: u32,
        meddle: Meddler<'_>,
    ) -> Result<Duels, DuelError> {
        let (drill, b) = (Drill::find(playbook)?, (round % 2) as usize);
        let links = if b == 1 { self.links } else { [self.links[1], self.links[0]] };
        let seed = self.seed.wrapping_mul(0x9e37_79b9).wrapping_add(round.into());
        let mut bed = Testbed::kick_off(playbook, &links, false, seed)?;
        let mut rivals = Rivals { drill, duel: self, b, press: u32::MAX, meddle };
        // Long enough for both to hear of the new ball, with room for bad luck.
        let notice = links.iter().map(|link| link.ping + 2 * link.jitter + link.stall).max();
        let notice = notice.unwrap_or(0) as u32 * TICK_RATE / 1000 + 24;

        let count = (self.count + round) / self.rounds();
        let mut result = Duels { count, ..Duels::default() };
        for _ in 0..count {
            let now = bed.state().ok_or(TrialError::Stuck)?.tick().0;
            rivals.press = now + notice + RUN_UP.max(self.head_start.into());
            bed.stage(|state| drill.stage(state));
            for _ in now..rivals.press + OUTCOME_TICKS {
                bed.tick_with(&mut rivals)?;
                if let Some(play) = bed.state().and_then(|state| state.ball().played) {
                    let team =
                        bed.clients().find_map(|it| Some(it.view()?.game.place(play.player).team));
                    result.wins[usize::from(team == Some(Team::BOTH[b]))] += 1;
                    break;
                }
            }
            // Nothing that was meant for this ball may act on the next. The control's inputs lag.
            let lag = if self.control { notice } else { 0 };
            let quiet = Ticks(rivals.press + drill.follow_through + lag);
            while bed.state().is_some_and(|state| state.tick() < quiet) {
                bed.tick_with(&mut rivals)?;
            }
            while let Some(event) = bed.poll_event() {
                result.flagged += u32::from(matches!(event, HubEvent::Drift { flagged: true, .. }));
            }
        }
        let counts = bed.hub.input_counts();
        Ok(Duels { denied: counts.denied, late_presses: counts.graced, ..result })
    }
}

pub type Meddler<'a> = &'a mut dyn FnMut(&mut Terminal, Duration, Ticks);

/// A contest that is exactly level: the two ends are the same, turned about the centre spot.
#[derive(Clone, Copy, Debug)]
struct Drill {
    id: MoveId,
    /// From each player to the ball, at the start.
    distance: f32,
    /// Ticks for which they keep running after the press.
    follow_through: u32,
}

impl Drill {
    /// With no network, the first move that two presses on one tick make a dead heat of, from the
    /// middle of the distances at which the press and not the run decides.
    fn find(playbook: &Arc<Playbook>) -> Result<Self, DuelError> {
        let setup = Setup::new(Team::BOTH.map(|team| Place { team, keeper: false }).into());
        let game = Game::new(Arc::clone(playbook), setup).map_err(|_| DuelError::NoMove)?;
        let mut moves: Vec<_> = playbook.iter().collect();
        moves.sort_by_key(|(_, each)| (each.kind() != Kind::Pass, each.timing.duration.ticks()));
        let found = moves.into_iter().find_map(|(id, each)| {
            let follow_through = each.timing.duration.ticks().0.div_ceil(2);
            let drills = (4..80).map(|quarters| Self {
                id,
                distance: quarters as f32 / 4.0,
                follow_through,
            });
            let is_contest = |drill: &Self| {
                let [level, ahead] = [0, 1].map(|head_start| drill.rehearse(&game, head_start));
                level.is_some_and(|it| it.1)
                    && ahead.zip(level).is_some_and(|(ahead, level)| ahead.0 < level.0)
            };
            let contests: Vec<_> = drills.filter(is_contest).collect();
            contests.get(contests.len() / 2).copied()
        });
        found.ok_or(DuelError::NoMove)
    }

    /// The tick of the first touch, and whether it beat another on that tick.
    fn rehearse(self, game: &Game, head_start: u32) -> Option<(u32, bool)> {
        let (mut state, mut events) = (game.start(), Events::default());
        self.stage(&mut state);
        let duration = game.playbook()[self.id].timing.duration.ticks().0;
        (0..RUN_UP + duration.min(OUTCOME_TICKS)).find_map(|tick| {
            let inputs = [0, 1]
                .map(|at| self.input(game, PlayerId(at), tick, RUN_UP, head_start * u32::from(at)));
            game.step(&mut state, &inputs, &mut events);
            let beat =
                events.iter().any(|event| matches!(event, Happening::Move(_, MoveEvent::Beaten)));
            state.ball().played.map(|_| (tick, beat))
        })
    }

    fn stage(self, state: &mut State) {
        for (player, facing) in [(0, Heading::FORWARD), (1, Heading::BACKWARD)] {
            state.place_player(
                PlayerId(player),
                facing.forward() * -self.distance,
                Vec3::ZERO,
                facing,
            );
        }
        state.place_ball(Ball::new(Vec3::ZERO, Vec3::ZERO));
    }

    fn input(self, game: &Game, player: PlayerId, tick: u32, press: u32, head_start: u32) -> Input {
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

struct Rivals<'a, 'b> {
    drill: Drill,
    duel: &'a Duel,
    /// B's seat.
    b: usize,
    /// The tick on which A presses.
    press: u32,
    meddle: Meddler<'b>,
}

impl Rivals<'_, '_> {
    fn input_at(&self, seat: usize, view: &View<'_>, tick: u32) -> Input {
        let head_start = if seat == self.b { self.duel.head_start.into() } else { 0 };
        view.player.map_or_else(Input::default, |me| {
            self.drill.input(view.game, me, tick, self.press, head_start)
        })
    }
}

/// The epoch of a hub's first match.
const EPOCH: Epoch = Epoch(1);

impl Hands for Rivals<'_, '_> {
    fn input(&mut self, seat: usize, view: &View<'_>) -> Input {
        self.input_at(seat, view, view.state.tick().0)
    }

    fn before_sending(&mut self, seat: usize, terminal: &mut Terminal, now: Duration) {
        if seat == self.b {
            (self.meddle)(terminal, now, Ticks(self.press - u32::from(self.duel.head_start)));
        }
        // The control's players act on the newest snapshot, which is two ticks' worth.
        if let Some(view) = terminal.client.confirmed().filter(|_| self.duel.control) {
            let tick = view.state.tick().0;
            let [first, second] = [tick, tick + 1].map(|tick| self.input_at(seat, &view, tick));
            let input = if first.held.is_some() { first } else { second };
            if let Ok(outbox) = terminal.client.outbox() {
                write_one(0, input, outbox.new_datagram(0));
            }
        }
    }

    fn on_arrival(&mut self, datagram: &mut Vec<u8>, tick: Ticks) {
        if self.duel.control
            && let Ok(Some(frame)) = frame::read(&mut datagram.as_slice())
            && frame.channel == Channel::Inputs
            && let Some((_, intent)) =
                Inputs::decode(frame.payload).ok().and_then(|it| it.newest_first().next())
        {
            datagram.clear();
            write_one(tick.0 as Tick, intent.input, datagram);
        }
    }
}

fn write_one(tick: Tick, input: Input, datagram: &mut Vec<u8>) {
    Inputs::write_all(tick, [Intent { epoch: EPOCH, input, claim: None }].into_iter(), datagram);
}
