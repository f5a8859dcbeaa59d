//! The `feint` kind: its keys, conditions and default form.

use super::default_forms::close_control_form;
use super::definition::{KindDefinition, KindRole};
use crate::Part::{RightLeg, Torso};
use crate::settings::{Unit, number};
use crate::{Category, Condition, Face, Form, Part, PoseKey, Sound};

tables! {
    /// The keys of a `feint`.
    pub struct Feint {
        /// The speed of the body's sway to the right and back. Negative is to the left.
        sway: f32 = 8.0, number(Unit::Speed, -40.0, 40.0);
    }
}

impl KindDefinition for Feint {
    const ROLE: KindRole = KindRole::Feint;
    const USUAL_CATEGORY: Category = Category::Light;
    const NEEDS: &'static [Condition] = &[Condition::EmptyHanded];
    const FIXED_LIMBS: Option<&'static [Part]> = Some(&[]);

    fn default_form() -> Form {
        Form {
            face: Face::Run,
            sound: Sound::Whoosh,
            pose: vec![
                PoseKey::new(0.0, &[(RightLeg, [40.0, -15.0]), (Torso, [5.0, 10.0])]),
                PoseKey::new(0.45, &[(RightLeg, [20.0, 35.0]), (Torso, [5.0, -8.0])]),
            ],
            ..close_control_form()
        }
    }
}
