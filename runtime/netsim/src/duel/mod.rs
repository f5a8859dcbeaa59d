//! Two players run at one ball from opposite sides and press the same move, again and again.

mod contest;
mod players;

use std::ops::AddAssign;
use std::sync::Arc;
use std::time::Duration;

use setpiece_hub::HubEvent;
use setpiece_playbook::{MoveId, Playbook, TICK_RATE, Ticks};
use setpiece_sim::Team;

use self::contest::{Contest, OUTCOME_TICKS, RUN_UP};
use self::players::DuelPlayers;
use crate::link::Faults;
use crate::testbed::{SimulatedClient, Testbed, TestbedError};

/// Duels in one match. Each match has clocks and faults of its own, and the next swaps sides.
const DUELS_PER_ROUND: u32 = 50;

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
pub struct DuelResults {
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

impl AddAssign for DuelResults {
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
    Testbed(#[from] TestbedError),
}

impl Duel {
    /// `count` balls with no head start.
    pub fn new(links: [Faults; 2], count: u32) -> Self {
        Self { links, head_start: 0, count, seed: 0, control: false }
    }

    /// The move that both press.
    pub fn contested_move(playbook: &Arc<Playbook>) -> Result<MoveId, DuelError> {
        Contest::find(playbook).map(|contest| contest.id).ok_or(DuelError::NoMove)
    }

    /// How many matches the balls are spread over: as many with A at home as away.
    pub fn rounds(&self) -> u32 {
        self.count.div_ceil(DUELS_PER_ROUND).next_multiple_of(2)
    }

    /// Plays one of the [`rounds`](Self::rounds). They can run on any threads, in any order.
    pub fn play(&self, playbook: &Arc<Playbook>, round: u32) -> Result<DuelResults, DuelError> {
        self.play_tampered(playbook, round, &mut |_, _, _| {})
    }

    /// As [`Self::play`], while `tamper` is given B's end after each of its ticks, with the time
    /// and the tick on which it is to press.
    pub fn play_tampered(
        &self,
        playbook: &Arc<Playbook>,
        round: u32,
        tamper: &mut dyn FnMut(&mut SimulatedClient, Duration, Ticks),
    ) -> Result<DuelResults, DuelError> {
        let (contest, b) =
            (Contest::find(playbook).ok_or(DuelError::NoMove)?, (round % 2) as usize);
        let links = if b == 1 { self.links } else { [self.links[1], self.links[0]] };
        let seed = self.seed.wrapping_mul(0x9e37_79b9).wrapping_add(round.into());
        let mut testbed = Testbed::kick_off(playbook, &links, false, seed)?;
        let mut players = DuelPlayers { contest, duel: self, b, press: u32::MAX, tamper };
        // Long enough for both to hear of the new ball, with room for bad luck.
        let notice = links.iter().map(|link| link.ping + 2 * link.jitter + link.stall).max();
        let notice = notice.unwrap_or(0) as u32 * TICK_RATE / 1000 + 24;

        let count = (self.count + round) / self.rounds();
        let mut result = DuelResults { count, ..DuelResults::default() };
        for _ in 0..count {
            let now = testbed.state().ok_or(TestbedError::Stuck)?.tick().0;
            players.press = now + notice + RUN_UP.max(self.head_start.into());
            testbed.set_scenario(&contest.scenario());
            for _ in now..players.press + OUTCOME_TICKS {
                testbed.tick_with(&mut players)?;
                if let Some(play) = testbed.state().and_then(|state| state.ball().played) {
                    let team = testbed
                        .clients()
                        .find_map(|it| Some(it.view()?.game.place(play.player).team));
                    result.wins[usize::from(team == Some(Team::BOTH[b]))] += 1;
                    break;
                }
            }
            // Nothing that was meant for this ball may act on the next. The control's inputs lag.
            let lag = if self.control { notice } else { 0 };
            let quiet = Ticks(players.press + contest.follow_through + lag);
            while testbed.state().is_some_and(|state| state.tick() < quiet) {
                testbed.tick_with(&mut players)?;
            }
            while let Some(event) = testbed.poll_event() {
                result.flagged += u32::from(matches!(event, HubEvent::Drift { flagged: true, .. }));
            }
        }
        let counts = testbed.hub().input_counts();
        Ok(DuelResults { denied: counts.denied, late_presses: counts.graced, ..result })
    }
}
