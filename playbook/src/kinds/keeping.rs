//! The keys of the kinds that only keepers use.

use crate::settings::{BALL_SPEED, SHARE, Shape, Unit, number};
use crate::{Chord, Named};

names! {
    /// Which way a keeper dives, as they face the pitch.
    #[non_exhaustive]
    pub enum DiveSide {
        /// Toward the aim.
        Aim = "aim",
        /// To their left.
        Left = "left",
        /// To their right.
        Right = "right",
    }

    /// Which row of the dive table gives the flight.
    #[non_exhaustive]
    pub enum DiveHeight {
        /// The row for the aim's height.
        Aim = "aim",
        /// Along the ground.
        Low = "low",
        /// At waist height.
        Middle = "middle",
        /// Toward the bar.
        High = "high",
    }
}

tables! {
    /// The keys of a `dive`.
    pub struct Dive {
        /// Which way the keeper goes. Write the pose for a dive to the right: it is mirrored for
        /// the left.
        side: DiveSide = DiveSide::Aim, Shape::Choice(DiveSide::NAMES);
        /// Which row of the `dives` table in rules.toml gives the flight.
        height: DiveHeight = DiveHeight::Aim, Shape::Choice(DiveHeight::NAMES);
        /// A multiple of that row's speeds.
        power: f32 = 1.0, number(Unit::Plain, 0.0, 3.0);
        /// Added to the speed of a parry.
        bonus: f32 = 0.0, number(Unit::Speed, -100.0, 100.0);
        /// Whether the keeper can end the dive in mid-flight.
        brake: bool = true, Shape::Flag;
        /// The input that brakes. Without one, steering the opposite way does.
        brake_input: Option<Chord> = None, Shape::Chord;
    }

    /// The keys of a `catch`.
    pub struct Catch {
        /// The fastest ball that can be held.
        hold_speed: f32 = 70.0, BALL_SPEED;
        /// The share of its speed that a spilled ball keeps.
        spill: f32 = 0.2, SHARE;
    }
}
