//! The team sheet of a match: who played, for how long, and what they did.

use std::time::Duration;

use setpiece_protocol::{PlayerKey, PlayerStatistics, Role, Starter, Tenure};
use setpiece_sim::{Event, Game, PlayerId};

use super::statistics::StatisticsCounter;
use crate::Appearance;

#[derive(Debug)]
pub(crate) struct TeamSheet {
    lineup: Vec<Appearance>,
    tenure: Tenure,
    ticks: u32,
    /// By position in the line-up, those of the ticks that a stand-in played.
    covered: Vec<u32>,
    counter: StatisticsCounter,
    /// By position in the line-up, the sum of the pings that were measured, and their number.
    pings: Vec<(Duration, u32)>,
}

impl TeamSheet {
    pub fn new(
        lineup: &[Starter],
        key: impl Fn(&Starter) -> Option<PlayerKey>,
        tenure: Tenure,
    ) -> Self {
        let appearance = |starter: &Starter| {
            let Role::Player { team, keeper } = starter.role else { return None };
            Some(Appearance {
                key: key(starter),
                name: starter.name.clone(),
                team,
                keeper,
                statistics: PlayerStatistics::default(),
                left: false,
            })
        };
        let lineup: Vec<_> = lineup.iter().filter_map(appearance).collect();
        let (count, ticks) = (lineup.len(), 0);
        let (counter, pings) = (StatisticsCounter::new(count), vec![Default::default(); count]);
        Self { covered: vec![0; count], lineup, tenure, ticks, counter, pings }
    }

    /// The tenure of the most established player at the start.
    pub fn tenure(&self) -> Tenure {
        self.tenure
    }

    pub fn lineup(&self) -> Vec<Appearance> {
        let judged = |((each, covered), statistics): ((&Appearance, &u32), _)| Appearance {
            left: each.left || *covered > self.ticks / 2,
            statistics,
            ..each.clone()
        };
        self.lineup.iter().zip(&self.covered).zip(self.statistics()).map(judged).collect()
    }

    pub fn statistics(&self) -> Vec<PlayerStatistics> {
        let mut all = self.counter.players().to_vec();
        for (each, &(sum, count)) in all.iter_mut().zip(&self.pings) {
            let mean = sum.checked_div(count);
            each.ping_ms = mean.map(|it| it.as_millis().try_into().unwrap_or(u16::MAX));
        }
        all
    }

    pub(super) fn note_ping(&mut self, player: PlayerId, ping: Duration) {
        let (sum, count) = &mut self.pings[player.index()];
        (*sum, *count) = (sum.saturating_add(ping), count.saturating_add(1));
    }

    /// Notes that a player has gone for good.
    pub(super) fn note_left(&mut self, player: PlayerId) {
        self.lineup[player.index()].left = true;
    }

    pub(super) fn record(
        &mut self,
        game: &Game,
        events: &[Event],
        is_stand_in: impl Fn(PlayerId) -> bool,
    ) {
        self.ticks += 1;
        for (player, covered) in (0..).map(PlayerId).zip(&mut self.covered) {
            *covered += u32::from(is_stand_in(player));
        }
        for &event in events {
            self.counter.record(game, event, &is_stand_in);
        }
    }
}
