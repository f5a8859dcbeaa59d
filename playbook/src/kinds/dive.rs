//! The `dive` kind: its keys, conditions and default form.

use super::default_forms::{base_form, held_pose};
use super::definition::{KindDefinition, KindRole};
use crate::Part::{Head, LeftArm, RightArm, Torso};
use crate::settings::{Shape, Unit, number};
use crate::{Category, Chord, Condition, Form, Named, Part, Set, Sound};

names! {
    /// Which way a keeper dives, as they face the pitch.
    pub enum DiveSide, known as KnownDiveSide {
        /// Toward the aim.
        Aim = "aim",
        /// To their left.
        Left = "left",
        /// To their right.
        Right = "right",
    }
}

names! {
    /// Which row of the dive table gives the flight.
    pub enum DiveHeight, known as KnownDiveHeight {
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
}

impl KindDefinition for Dive {
    const ROLE: KindRole = KindRole::Deflect;
    const USUAL_CATEGORY: Category = Category::Keeper;
    const NEEDS: &'static [Condition] = &[Condition::Keeper, Condition::EmptyHanded];
    const FIXED_LIMBS: Option<&'static [Part]> = None;

    fn default_form() -> Form {
        Form {
            windup: 0.06,
            active: 0.69,
            limbs: Set::of(&[Head, Torso, LeftArm, RightArm]),
            hitbox: 1.0,
            mobility: 0.3,
            sound: Sound::Glove,
            pose: held_pose(&[
                (Torso, [0.0, 75.0]),
                (LeftArm, [170.0, 8.0]),
                (RightArm, [170.0, 8.0]),
            ]),
            ..base_form()
        }
    }

    fn brake_input(&self) -> Option<Chord> {
        self.brake_input
    }
}
