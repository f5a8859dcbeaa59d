//! Each kind's default phases, limbs and pose, which make `kind` the only required key.

use crate::Part::{Head, LeftArm, LeftLeg, RightArm, RightLeg, Torso};
use crate::{Face, Form, Kind, Part, PoseKey, Set, Sound};

const WINDUP: f32 = 0.3;

/// The right leg drawn back, then swung through to `forward` degrees when the wind-up ends.
fn kick(back: f32, forward: f32, spread: f32) -> Vec<PoseKey> {
    vec![
        PoseKey::new(0.0, &[(RightLeg, [-back, 0.0]), (LeftArm, [20.0, 45.0])]),
        PoseKey::new(WINDUP, &[(RightLeg, [forward, spread]), (RightArm, [-25.0, 25.0])]),
    ]
}

/// One key, held for the whole move.
fn hold(targets: &[(Part, [f32; 2])]) -> Vec<PoseKey> {
    vec![PoseKey::new(0.0, targets)]
}

fn arms(angles: [f32; 2]) -> [(Part, [f32; 2]); 2] {
    [(LeftArm, angles), (RightArm, angles)]
}

impl Kind {
    /// The form of a move of this kind that sets none of its own.
    pub fn form(self) -> Form {
        let limbs = self.fixed_limbs().unwrap_or(Set::of(&[RightLeg]));
        let base = || Form { windup: WINDUP, limbs, ..Form::default() };
        let touch =
            || Form { windup: 0.1, active: 0.7, mobility: 1.0, sound: Sound::Tap, ..base() };
        match self {
            Self::Shot => Form { sound: Sound::Blast, pose: kick(55.0, 60.0, 0.0), ..base() },
            Self::Curl => Form { pose: kick(45.0, 55.0, -15.0), ..base() },
            Self::Volley => {
                Form { hitbox: 1.4, sound: Sound::Blast, pose: kick(35.0, 90.0, 10.0), ..base() }
            }
            Self::Acrobatic => Form {
                hitbox: 1.6,
                face: Face::Away,
                mobility: 0.2,
                jump: 13.0,
                sound: Sound::Blast,
                pose: vec![
                    PoseKey::new(0.0, &[(Torso, [-115.0, 0.0]), (LeftLeg, [40.0, 0.0])]),
                    PoseKey::new(WINDUP, &[(RightLeg, [75.0, 0.0]), (LeftLeg, [-20.0, 0.0])]),
                ],
                ..base()
            },
            Self::Header => Form {
                hitbox: 1.3,
                sound: Sound::Thud,
                pose: vec![
                    PoseKey::new(0.0, &[(Torso, [-12.0, 0.0]), (Head, [-25.0, 0.0])]),
                    PoseKey::new(WINDUP, &[(Torso, [18.0, 0.0]), (Head, [30.0, 0.0])]),
                ],
                ..base()
            },
            Self::Pass => Form { mobility: 0.9, pose: kick(30.0, 45.0, 5.0), ..base() },
            Self::Lob => Form { pose: kick(50.0, 65.0, 0.0), ..base() },
            Self::Throw => Form {
                face: Face::Aim,
                mobility: 0.4,
                sound: Sound::Whoosh,
                pose: vec![
                    PoseKey::new(0.0, &arms([175.0, 5.0])),
                    PoseKey::new(WINDUP, &arms([80.0, 5.0])),
                ],
                ..base()
            },
            Self::Trap => Form {
                hitbox: 1.4,
                mobility: 0.6,
                pose: hold(&[(RightLeg, [35.0, 0.0])]),
                ..touch()
            },
            Self::Knock => Form { pose: hold(&[(RightLeg, [38.0, 0.0])]), ..touch() },
            Self::Flick => Form { pose: hold(&[(RightLeg, [48.0, 0.0])]), ..touch() },
            Self::Skill => Form {
                windup: 0.15,
                active: 0.8,
                limbs: Set::of(&[LeftLeg, RightLeg]),
                hitbox: 1.5,
                pose: vec![
                    PoseKey::new(0.0, &[(RightLeg, [38.0, 12.0])]),
                    PoseKey::new(0.5, &[(RightLeg, [20.0, -10.0]), (LeftLeg, [38.0, 0.0])]),
                ],
                ..touch()
            },
            Self::Feint => Form {
                face: Face::Run,
                sound: Sound::Whoosh,
                pose: vec![
                    PoseKey::new(0.0, &[(RightLeg, [40.0, -15.0]), (Torso, [5.0, 10.0])]),
                    PoseKey::new(0.45, &[(RightLeg, [20.0, 35.0]), (Torso, [5.0, -8.0])]),
                ],
                ..touch()
            },
            Self::Tackle => Form {
                windup: 0.15,
                active: 0.35,
                lunge: 20.0,
                mobility: 0.6,
                pose: hold(&[(RightLeg, [45.0, 0.0]), (Torso, [-8.0, 0.0])]),
                ..base()
            },
            Self::Slide => Form {
                windup: 0.1,
                active: 0.6,
                hitbox: 1.1,
                sound: Sound::Scrape,
                pose: hold(&[
                    (Torso, [-68.0, 0.0]),
                    (RightLeg, [10.0, 0.0]),
                    (LeftArm, [-40.0, 30.0]),
                ]),
                ..base()
            },
            Self::Block => Form {
                windup: 0.1,
                active: 0.7,
                limbs: Set::of(&[Torso, LeftLeg, RightLeg]),
                hitbox: 0.9,
                mobility: 0.3,
                sound: Sound::Thud,
                pose: hold(&[(LeftLeg, [0.0, 18.0]), (RightLeg, [0.0, 18.0])]),
                ..base()
            },
            Self::Dive => Form {
                windup: 0.06,
                active: 0.69,
                limbs: Set::of(&[Head, Torso, LeftArm, RightArm]),
                hitbox: 1.0,
                mobility: 0.3,
                sound: Sound::Glove,
                pose: hold(&[
                    (Torso, [0.0, 75.0]),
                    (LeftArm, [170.0, 8.0]),
                    (RightArm, [170.0, 8.0]),
                ]),
                ..base()
            },
            Self::Catch => Form {
                windup: 0.05,
                active: 0.5,
                limbs: Set::of(&[Torso, LeftArm, RightArm]),
                hitbox: 1.6,
                mobility: 0.6,
                sound: Sound::Glove,
                pose: hold(&[
                    (Torso, [25.0, 0.0]),
                    (LeftArm, [60.0, 0.0]),
                    (RightArm, [60.0, 0.0]),
                ]),
                ..base()
            },
        }
    }
}
