//! What a replay says once: the ground, the two clubs and who played.

use serde::{Deserialize, Serialize};
use setpiece_sim::{Game, Team};

use crate::limits::{MAX_CAST, MAX_MEASURE};

/// One of the two teams. Home attacks +X.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// The first in a score.
    Home,
    /// The second.
    Away,
}

impl From<Team> for Side {
    fn from(team: Team) -> Self {
        match team {
            Team::Home => Self::Home,
            Team::Away => Self::Away,
        }
    }
}

/// A team's name and colours, as red, green and blue.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Club {
    /// What it is called.
    pub name: String,
    /// Its outfield shirt.
    pub shirt: [u8; 3],
    /// Its shorts.
    pub shorts: [u8; 3],
    /// Its keeper's shirt.
    pub keeper: [u8; 3],
}

/// What it takes to show a player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerLook {
    /// What they are called.
    pub name: String,
    /// Whose kit they wear.
    pub side: Side,
    /// The number on their shirt.
    pub number: u8,
}

/// The pitch and the ball, in studs. The centre spot is the origin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ground {
    /// From goal line to goal line.
    pub length: f32,
    /// From touchline to touchline.
    pub width: f32,
    /// Between the posts.
    pub goal_width: f32,
    /// Under the bar.
    pub goal_height: f32,
    /// From the goal line to the back of the net.
    pub goal_depth: f32,
    /// From the goal line to the edge of the penalty area.
    pub area_length: f32,
    /// Across the penalty area.
    pub area_width: f32,
    /// The radius of the centre circle.
    pub circle: f32,
    /// The radius of the ball.
    pub ball: f32,
}

/// What does not change during a replay.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReplayHeader {
    /// What the match or the clip is called.
    pub title: String,
    /// The release that recorded it.
    pub release: String,
    /// The hash of the playbook at the kick-off.
    pub playbook: String,
    /// Where it was played.
    pub ground: Ground,
    /// Home, then away.
    pub clubs: [Club; 2],
    /// The players, in the order of a frame's poses.
    pub cast: Vec<PlayerLook>,
}

impl ReplayHeader {
    /// A header for a match between Home and Away, whose players go by their numbers.
    pub fn new(game: &Game) -> Self {
        let club = |name: &str, shirt, shorts, keeper| Club {
            name: name.to_owned(),
            shirt,
            shorts,
            keeper,
        };
        let clubs = [
            club("Home", [226, 56, 56], [245, 245, 245], [250, 204, 21]),
            club("Away", [56, 132, 255], [16, 32, 72], [214, 120, 255]),
        ];
        let mut numbers = [0; 2];
        let look = |place: &setpiece_sim::Place| {
            let number = &mut numbers[place.team.index()];
            *number += 1;
            let name = format!("{} {number}", clubs[place.team.index()].name);
            PlayerLook { name, side: place.team.into(), number: *number }
        };
        let cast = game.setup().lineup.iter().map(look).collect();
        let (pitch, size) = (game.pitch(), game.setup().team_size());
        Self {
            title: format!("{size} v {size}"),
            release: env!("CARGO_PKG_VERSION").to_owned(),
            playbook: game.playbook().hash().to_string(),
            ground: Ground {
                length: 2.0 * pitch.half_length,
                width: 2.0 * pitch.half_width,
                goal_width: 2.0 * pitch.goal_half_width,
                goal_height: pitch.goal_height,
                goal_depth: pitch.goal_depth,
                area_length: pitch.area_length,
                area_width: 2.0 * pitch.area_half_width,
                circle: pitch.circle,
                ball: game.playbook().rules().ball.radius,
            },
            clubs,
            cast,
        }
    }

    /// A side's name and colours.
    pub fn club(&self, side: Side) -> &Club {
        &self.clubs[side as usize]
    }

    /// The look of a player that an event names.
    pub fn look(&self, player: Option<u8>) -> Option<&PlayerLook> {
        self.cast.get(usize::from(player?))
    }

    pub(crate) fn is_within_limits(&self) -> bool {
        let it = self.ground;
        let goal = [it.goal_width, it.goal_height, it.goal_depth];
        let marks = [it.area_length, it.area_width, it.circle, it.ball];
        self.cast.len() <= MAX_CAST
            && [it.length, it.width].iter().all(|side| (1.0..=MAX_MEASURE).contains(side))
            && goal.iter().chain(&marks).all(|measure| (0.0..=MAX_MEASURE).contains(measure))
    }
}
