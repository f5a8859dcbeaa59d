//! The client's calls for a running match: its datagrams, the scene, poses and cues.

use std::time::Duration;

use setpiece_playbook::Part;
use setpiece_protocol::wire::cues::{CueRequest, CueUpdate};
use setpiece_protocol::wire::{Channel, ControlMessage, PoseUpdate, Snapshot, cues, frame};
use setpiece_protocol::{Close, Cue, CueError, Violation};
use setpiece_sim::PlayerId;

use crate::{ClientCore, Event, Scene};

impl ClientCore {
    /// Takes a datagram. After an error, close the connection.
    pub fn receive_datagram(&mut self, now: Duration, datagram: &[u8]) -> Result<(), Close> {
        let (mut shared, mut own, now) = (None, None, self.slow_motion.in_match(now));
        frame::each_in_datagram(datagram, |frame| {
            match frame.channel {
                Channel::Snapshot => shared = Some(frame.payload),
                Channel::Own => own = Some(frame.payload),
                Channel::Poses => {
                    let pose = PoseUpdate::decode(frame.payload)?;
                    if let (Some(running), Some(player)) = (&mut self.running, pose.player) {
                        running.poses.show(player, &pose, now);
                    }
                }
                Channel::Session
                | Channel::Lobby
                | Channel::Playbook
                | Channel::Match
                | Channel::Events
                | Channel::Inputs
                | Channel::Clips
                | Channel::Cues
                | Channel::Chat
                | Channel::Powers
                | Channel::Profile
                | Channel::Telemetry
                | Channel::Training => {
                    return Err(Violation::Unexpected("a server cannot send that in a datagram"));
                }
            }
            Ok(())
        })?;
        if let (Some(running), Some(shared)) = (&mut self.running, shared) {
            running.receive(now, &Snapshot::decode(shared, own)?, &mut self.stats)?;
        }
        Ok(())
    }

    /// What to draw at `now`, which may be any time since the last [`advance`](Self::advance).
    pub fn scene(&self, now: Duration) -> Option<Scene<'_>> {
        self.running.as_ref()?.scene(self.slow_motion.in_match(now))
    }

    /// Bends a part of this player's body, in radians, for show. Zeros put it back.
    pub fn set_pose(&mut self, part: Part, angles: [f32; 2]) {
        self.running.iter_mut().for_each(|running| running.poses.set(part, angles));
    }

    /// Queues a cue, which comes back as an [`Event::Cue`] if the server passes it on.
    pub fn send_cue(&mut self, cue: &Cue) -> Result<(), CueError> {
        // Encoding goes first, since it is what limits the nesting.
        let bytes = cues::encode(cue)?;
        cue.check(Some(self.confirmed().ok_or(CueError::NoMatch)?.state))?;
        self.outbox.send(&CueRequest::Send(&bytes));
        Ok(())
    }

    /// As an official, asks for a player's poses to go to everyone.
    pub fn set_spotlight(&mut self, player: Option<PlayerId>) {
        self.outbox.send(&CueRequest::Spotlight(player.map(|player| player.0)));
    }

    pub(super) fn on_cue(&mut self, payload: &[u8]) -> Result<(), Violation> {
        let running = self.running.as_mut().ok_or(Violation::Unexpected("no match is on"))?;
        let invalid = || Violation::Unexpected("a cue has a bad value");
        match CueUpdate::decode(payload)? {
            CueUpdate::Cue(from, bytes) => {
                let cue = cues::decode(bytes)?.cue(None).map_err(|_| invalid())?;
                self.events.push(Event::Cue { from, cue });
            }
            CueUpdate::Spotlight(player) => running.spotlight = player.map(PlayerId),
        }
        Ok(())
    }
}
