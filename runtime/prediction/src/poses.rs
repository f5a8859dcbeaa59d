//! Cosmetic poses on the client: its own on the way out, and everyone's as they are drawn.

use std::time::Duration;

use setpiece_playbook::{Named, Part};
use setpiece_protocol::limits::{POSE_INTERVAL, POSE_REFRESH, POSE_STALE};
use setpiece_protocol::wire::{Bend, JOINTS, PoseUpdate};
use setpiece_sim::PlayerId;

/// A joint on its way from one angle to another, which it set out on at a time.
#[derive(Clone, Copy, Debug, Default)]
struct Joint {
    from: f32,
    to: f32,
    since: Duration,
}

impl Joint {
    /// One that has not been heard of for a while is swept back to rest.
    fn angle(&self, now: Duration) -> f32 {
        let eased = |time: Duration| time.div_duration_f32(POSE_INTERVAL).min(1.0);
        let age = now.saturating_sub(self.since);
        (self.from + (self.to - self.from) * eased(age))
            * (1.0 - eased(age.saturating_sub(POSE_STALE)))
    }
}

#[derive(Debug)]
pub(crate) struct PoseBlender {
    shown: Vec<[Joint; JOINTS]>,
    wanted: [Bend; JOINTS],
    waiting: [Option<Bend>; JOINTS],
    /// The joint to send first, so that none waits for ever behind eight that keep changing.
    first: usize,
    next_send: Duration,
    next_refresh: Duration,
}

impl PoseBlender {
    pub fn new(players: usize) -> Self {
        let (wanted, waiting, first, next_send, next_refresh) = Default::default();
        let shown = vec![Default::default(); players];
        Self { shown, wanted, waiting, first, next_send, next_refresh }
    }

    pub fn set(&mut self, part: Part, angles: [f32; 2]) {
        for (joint, bend) in (2 * part.index()..).zip(angles.map(Bend::of)) {
            if std::mem::replace(&mut self.wanted[joint], bend) != bend {
                self.waiting[joint] = Some(bend);
            }
        }
    }

    /// Adds the joints that have changed, or would go stale, to a datagram that is leaving anyway.
    pub fn send(&mut self, me: PlayerId, now: Duration, datagram: &mut Vec<u8>) {
        if now >= self.next_refresh {
            self.next_refresh = now + POSE_REFRESH;
            for (waiting, &bend) in self.waiting.iter_mut().zip(&self.wanted) {
                *waiting = waiting.or(Some(bend).filter(|&bend| bend != Bend::default()));
            }
        }
        if now >= self.next_send
            && let Some(pose) = PoseUpdate::take(None, &mut self.waiting, self.first)
        {
            self.first = pose.joints.last().map_or(0, |last| usize::from(last.0) + 1);
            self.next_send = now + POSE_INTERVAL;
            self.show(me, &pose, now);
            pose.write(datagram);
        }
    }

    pub fn show(&mut self, player: PlayerId, pose: &PoseUpdate, now: Duration) {
        let Some(joints) = self.shown.get_mut(player.index()) else { return };
        for &(at, bend) in &pose.joints {
            let joint = &mut joints[usize::from(at)];
            *joint = Joint { from: joint.angle(now), to: bend.radians(), since: now };
        }
    }

    pub fn angles(&self, player: usize, part: Part, now: Duration) -> [f32; 2] {
        [0, 1].map(|axis| self.shown[player][2 * part.index() + axis].angle(now))
    }
}
