//! A move's shares of its duration, worked out once a match as ticks and joint targets.

use std::ops::Range;

use setpiece_playbook::{Condition, Move, Named, Part, Playbook, Set};

use crate::player::{Angles, REST, SpringId, mirror};

/// One move's phases, touches and pose keys, in ticks from its start.
pub(crate) struct MoveTimeline {
    /// The longer of its own cooldown and its category's shared one.
    pub cooldown: u16,
    pub shared_cooldown: u16,
    pub duration: u16,
    pub spring: SpringId,
    /// The ticks on which the limbs are armed.
    pub window: Range<u16>,
    /// The ticks that a full charge takes. Zero for a move that does not charge.
    pub full_charge: u16,
    pub conditions: Set<Condition>,
    /// The tick from which each touch can be made.
    touches: Vec<u16>,
    /// Each pose key's tick, with every joint's target from then on: as written, and mirrored.
    keys: Vec<(u16, [Angles; 2])>,
}

impl MoveTimeline {
    pub fn new(playbook: &Playbook, of: &Move, spring: SpringId) -> Self {
        let duration = of.timing.duration.ticks();
        let tick = |share| duration.times(share).0 as u16;
        let window = of.form.window(duration);
        let mut targets = REST;
        let keys = of.form.pose.iter().map(|key| {
            for &part in Part::ALL {
                if let Some(degrees) = key.target(part) {
                    targets[part.index()] = degrees.map(f32::to_radians);
                }
            }
            (tick(key.at), [targets, mirror(targets)])
        });
        Self {
            cooldown: playbook.effective_cooldown(of).ticks().0 as u16,
            shared_cooldown: playbook[of.listed_in].shared_cooldown.ticks().0 as u16,
            spring,
            duration: duration.0 as u16,
            window: window.start as u16..window.end as u16,
            full_charge: tick(of.action.full_charge()),
            conditions: of.conditions(),
            touches: of.action.touch_times().into_iter().map(tick).collect(),
            keys: keys.collect(),
        }
    }

    /// How many touches have come due by a tick of the move.
    pub fn touches_due(&self, age: u16) -> u8 {
        self.touches.iter().filter(|&&from| from <= age).count() as u8
    }

    /// Every joint's target from each pose key on, as written.
    pub fn poses(&self) -> impl Iterator<Item = &Angles> {
        self.keys.iter().map(|key| &key.1[0])
    }

    /// Where the springs pull on a tick of the move.
    pub fn targets(&self, age: u16, mirrored: bool) -> &Angles {
        let key = self.keys.iter().rfind(|key| key.0 <= age);
        key.map_or(&REST, |key| &key.1[usize::from(mirrored)])
    }
}
