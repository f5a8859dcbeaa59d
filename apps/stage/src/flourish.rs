//! Celebrations and tactical markers: what players show each other, with no effect on the match.

use std::f32::consts::TAU;

use glam::Vec3;
use setpiece_playbook::Part;
use setpiece_protocol::{Cue, PeerId, Value};

use crate::{Colour, Shapes};

/// How long a celebration lasts, in seconds.
pub const CELEBRATION: f32 = 3.0;
/// How long a marker stays, in seconds.
pub const MARKER: f32 = 4.0;
const MARKER_CUE: &str = "marker";

/// A part's angles in radians, `seconds` into a player's `count`th celebration.
pub fn celebration(count: usize, seconds: f32, part: Part) -> [f32; 2] {
    let beat = (seconds * TAU * 1.5).sin();
    let degrees = match (count % 3, part) {
        _ if !(0.0..CELEBRATION).contains(&seconds) => [0.0; 2],
        // Both arms aloft.
        (0, Part::LeftArm | Part::RightArm) => [170.0, 28.0 + 14.0 * beat],
        (0, Part::Head) => [-22.0, 0.0],
        // The aeroplane.
        (1, Part::LeftArm | Part::RightArm) => [0.0, 85.0],
        (1, Part::Torso) => [10.0, 18.0 * (seconds * TAU * 0.6).sin()],
        // A fist to the crowd.
        (2, Part::RightArm) => [135.0 + 35.0 * beat, 10.0],
        (2, Part::LeftArm) => [-25.0, 20.0],
        _ => [0.0; 2],
    };
    degrees.map(f32::to_radians)
}

/// The cue that marks a spot for the sender's team.
pub fn marker(spot: Vec3) -> Cue {
    let mut cue = Cue::new(MARKER_CUE, Value::Vector(spot.with_y(0.0)));
    cue.team_only = true;
    cue
}

/// The markers on the pitch: the latest from each sender.
#[derive(Clone, Debug, Default)]
pub struct Markers(Vec<(PeerId, Vec3, f32)>);

impl Markers {
    /// Takes in a cue, if it is a marker.
    pub fn hear(&mut self, from: PeerId, cue: &Cue) {
        if let (MARKER_CUE, &Value::Vector(spot)) = (cue.name.as_str(), &cue.value) {
            self.0.retain(|it| it.0 != from);
            self.0.push((from, spot.with_y(0.0), 0.0));
        }
    }

    /// Who marked where.
    pub fn iter(&self) -> impl Iterator<Item = (PeerId, Vec3)> {
        self.0.iter().map(|it| (it.0, it.1))
    }

    /// Lets time pass, and adds those that are left.
    pub fn show(&mut self, shapes: &mut Shapes, seconds: f32) {
        let colour = Colour::rgb(80, 230, 255);
        self.0.retain_mut(|(_, spot, age)| {
            *age += seconds;
            let tip = *spot + Vec3::Y * (1.5 + (*age * 6.0).sin() * 0.5);
            shapes.cone(tip + Vec3::Y * 2.6, tip, 1.1, colour);
            shapes.ring(*spot, 2.0 + 3.0 * age.fract(), colour.alpha(1.0 - age.fract()));
            *age < MARKER
        });
    }
}
