//! Spots that players mark on the pitch for their team, which have no effect on the match.

use glam::Vec3;
use setpiece_protocol::{Cue, PeerId, Value};

use super::shapes::{Colour, Shapes};

/// How long a marker stays, in seconds.
pub const MARKER_SECONDS: f32 = 4.0;
const MARKER_CUE: &str = "marker";

/// The cue that marks a spot for the sender's team.
pub fn marker_cue(spot: Vec3) -> Cue {
    let mut cue = Cue::new(MARKER_CUE, Value::Vector(spot.with_y(0.0)));
    cue.team_only = true;
    cue
}

/// The markers on the pitch: the latest from each sender.
#[derive(Clone, Debug, Default)]
pub struct Markers(Vec<(PeerId, Vec3, f32)>);

impl Markers {
    /// Replaces the sender's marker. Any other cue is ignored.
    pub fn receive(&mut self, from: PeerId, cue: &Cue) {
        if let (MARKER_CUE, &Value::Vector(spot)) = (cue.name.as_str(), &cue.value) {
            self.0.retain(|it| it.0 != from);
            self.0.push((from, spot.with_y(0.0), 0.0));
        }
    }

    /// Who marked where.
    pub fn iter(&self) -> impl Iterator<Item = (PeerId, Vec3)> {
        self.0.iter().map(|it| (it.0, it.1))
    }

    /// Ages the markers by `seconds`, draws them, and drops those that have expired.
    pub fn show(&mut self, shapes: &mut Shapes, seconds: f32) {
        let colour = Colour::rgb(80, 230, 255);
        self.0.retain_mut(|(_, spot, age)| {
            *age += seconds;
            let tip = *spot + Vec3::Y * (1.5 + (*age * 6.0).sin() * 0.5);
            shapes.cone(tip + Vec3::Y * 2.6, tip, 1.1, colour);
            shapes.ring(*spot, 2.0 + 3.0 * age.fract(), colour.alpha(1.0 - age.fract()));
            *age < MARKER_SECONDS
        });
    }
}
