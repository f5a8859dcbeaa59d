//! What happened in any number of matches, in a fixed amount of memory.

use std::ops::Add;

use serde::{Deserialize, Serialize};
use setpiece_playbook::Ticks;
use setpiece_sim::{MoveTally, State, Tally, Team, TeamTally};

/// Declares a struct of counts that add up, most of which come straight from a match's tally.
macro_rules! counts {
    ($(#[$meta:meta])* $name:ident from $tally:ident { $($field:ident),+ } $(and { $(#[$doc:meta] $extra:ident),+ })?) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        pub struct $name {
            $(#[doc = concat!("The sum of [`", stringify!($tally), "::", stringify!($field), "`].")] pub $field: u64,)+
            $($(#[$doc] pub $extra: u64,)+)?
        }

        impl From<&$tally> for $name {
            fn from(tally: &$tally) -> Self {
                Self { $($field: tally.$field.into(),)+ $($($extra: 0,)+)? }
            }
        }

        impl Add for $name {
            type Output = Self;

            fn add(self, other: Self) -> Self {
                Self { $($field: self.$field + other.$field,)+ $($($extra: self.$extra + other.$extra,)+)? }
            }
        }
    };
}

counts! {
    /// What one move did.
    MoveTotals from MoveTally { uses, contacts, shielded, fouls, goals }
}

counts! {
    /// What one team did.
    TeamTotals from TeamTally {
        shots, shots_on_target, passes, passes_completed, saves, corners, penalties, fouls, offsides,
        yellow_cards, red_cards
    } and {
        /// Goals that counted for it.
        goals,
        /// Matches that it won.
        wins
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Ticks")]
struct StoredTicks(u32);

/// What happened in some matches on one playbook.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchTotals {
    /// How many matches.
    pub matches: u64,
    /// The ticks played.
    pub ticks: u64,
    /// The wrapping sum of each match's final [`State::hash`], which no order changes.
    pub state_hash: u64,
    /// The longest that any match went with no move playing the ball.
    #[serde(with = "StoredTicks")]
    pub longest_lull: Ticks,
    /// The home teams, then the away teams.
    pub teams: [TeamTotals; 2],
    /// Each move, in the playbook's order.
    pub moves: Vec<MoveTotals>,
}

impl MatchTotals {
    pub(crate) fn of_match(end: &State, tally: &Tally, longest_lull: Ticks) -> Self {
        let team = |team: Team| {
            let [goals, conceded] = [team, team.other()].map(|side| end.score()[side.index()]);
            TeamTotals {
                goals: goals.into(),
                wins: (goals > conceded).into(),
                ..tally.team(team).into()
            }
        };
        Self {
            matches: 1,
            ticks: end.tick().0.into(),
            state_hash: end.hash(),
            longest_lull,
            teams: Team::BOTH.map(team),
            moves: tally.moves().iter().map(MoveTotals::from).collect(),
        }
    }

    /// Both teams together.
    pub fn both(&self) -> TeamTotals {
        self.teams[0] + self.teams[1]
    }
}

impl Add for MatchTotals {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.moves.resize(self.moves.len().max(other.moves.len()), MoveTotals::default());
        self.moves.iter_mut().zip(other.moves).for_each(|(sum, each)| *sum = *sum + each);
        Self {
            matches: self.matches + other.matches,
            ticks: self.ticks + other.ticks,
            state_hash: self.state_hash.wrapping_add(other.state_hash),
            longest_lull: self.longest_lull.max(other.longest_lull),
            teams: [0, 1].map(|side| self.teams[side] + other.teams[side]),
            moves: self.moves,
        }
    }
}
