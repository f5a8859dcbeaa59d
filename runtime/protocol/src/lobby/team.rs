//! What a room's teams are called, and what they wear.

use serde::{Deserialize, Serialize};
use setpiece_replay::Club;
use setpiece_sim::Team;

use crate::Name;

/// A team's colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is the colour of its shirt")]
pub enum Kit {
    Red,
    Blue,
    Yellow,
    Orange,
    Purple,
    Sky,
    White,
    Black,
}

impl Kit {
    /// Every kit. None is green, which would be lost against the grass.
    pub const ALL: &'static [Self] = &[
        Self::Red,
        Self::Blue,
        Self::Yellow,
        Self::Orange,
        Self::Purple,
        Self::Sky,
        Self::White,
        Self::Black,
    ];

    /// Its shirt, as red, green and blue.
    pub fn shirt(self) -> [u8; 3] {
        self.colours()[0]
    }

    fn colours(self) -> [[u8; 3]; 2] {
        let (white, navy, black) = ([245, 245, 245], [16, 32, 72], [30, 30, 36]);
        match self {
            Self::Red => [[226, 56, 56], white],
            Self::Blue => [[56, 132, 255], navy],
            Self::Yellow => [[250, 204, 21], navy],
            Self::Orange => [[255, 138, 30], black],
            Self::Purple => [[214, 120, 255], white],
            Self::Sky => [[140, 220, 245], white],
            Self::White => [white, black],
            Self::Black => [black, black],
        }
    }
}

/// One of a room's two teams.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TeamSettings {
    /// What it is called, in at most [`MAX_NAME_BYTES`](Self::MAX_NAME_BYTES) of UTF-8.
    pub name: Name,
    /// What it wears, which the other team may not.
    pub kit: Kit,
}

impl TeamSettings {
    /// Less than other names have, since the list of rooms carries two for each.
    pub const MAX_NAME_BYTES: usize = 32;

    /// Home in red, and Away in blue.
    pub(crate) fn usual() -> [Self; 2] {
        [(Team::Home, Kit::Red), (Team::Away, Kit::Blue)]
            .map(|(team, kit)| Self { name: Name::of_team(team), kit })
    }

    /// Both teams as a replay has them. Each keeper wears a kit that nobody else does.
    #[doc(hidden)]
    pub fn clubs(teams: &[Self; 2]) -> [Club; 2] {
        let mut spare = [Kit::Yellow, Kit::Purple, Kit::Black, Kit::White]
            .into_iter()
            .filter(|&kit| teams.iter().all(|team| team.kit != kit));
        teams.each_ref().map(|team| {
            let ([shirt, shorts], keeper) = (team.kit.colours(), spare.next().unwrap_or(team.kit));
            Club { name: team.name.to_string(), shirt, shorts, keeper: keeper.shirt() }
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn any_two_kits_put_four_different_shirts_on_the_pitch() {
        for (at, &home) in Kit::ALL.iter().enumerate() {
            for &away in &Kit::ALL[..at] {
                let mut teams = TeamSettings::usual();
                (teams[0].kit, teams[1].kit) = (home, away);
                let shirts = TeamSettings::clubs(&teams).map(|club| [club.shirt, club.keeper]);
                assert_eq!(BTreeSet::from_iter(shirts.as_flattened()).len(), 4);
            }
        }
    }
}
