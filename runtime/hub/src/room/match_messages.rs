//! Passes members' messages to the match: datagrams, cues, appeals, pauses, and requests for clips
//! and statistics.

use std::time::Duration;

use setpiece_protocol::wire::cues::CueRequest;
use setpiece_protocol::wire::{ControlMessage, MatchUpdate};
use setpiece_protocol::{Appeal, PeerId, Refusal, Violation};

use super::Room;
use crate::Scenario;
use crate::replication::DatagramMessage;
use crate::room_io::{PeerOutput, RoomContext};

impl Room {
    /// With no match on, the message is a late one from a match that is over, and is ignored.
    pub fn receive_datagram(&mut self, from: PeerId, message: &DatagramMessage) {
        if let Some(live_match) = &mut self.live_match {
            live_match.receive(from, message);
        }
    }

    /// Passes a cue on, and returns whether it was valid.
    pub fn cue(
        &mut self,
        from: PeerId,
        request: &CueRequest<'_>,
        context: &mut RoomContext<'_>,
    ) -> Result<bool, Violation> {
        let Some(live_match) = &mut self.live_match else { return Ok(false) };
        live_match.cue(from, request, &self.roster.members, context.out)
    }

    pub fn appeal(&mut self, from: PeerId, appeal: Appeal) -> Result<(), Refusal> {
        let refereed = self.live_match.as_mut().filter(|it| it.setup().training.is_none());
        refereed.ok_or(Refusal::NoMatch)?.appeal(from, appeal)
    }

    pub fn fetch_clips(&self, from: PeerId, context: &mut RoomContext<'_>) -> Result<(), Refusal> {
        context.out.push(from, PeerOutput::KeptClips(self.clips.clone()));
        if self.clips.is_empty() { Err(Refusal::NoClips) } else { Ok(()) }
    }

    /// With no match on, the request is a late one, and is ignored.
    pub fn pause(&mut self, is_paused: bool, context: &mut RoomContext<'_>) -> Result<(), Refusal> {
        if is_paused
            && self.live_match.is_some()
            && (self.roster.members.len() > 1 || context.draining)
        {
            return Err(Refusal::NotAlone);
        }
        self.set_paused(is_paused, context);
        Ok(())
    }

    pub(super) fn set_paused(&mut self, is_paused: bool, context: &mut RoomContext<'_>) {
        if let Some(live_match) = self.live_match.as_mut().filter(|it| it.is_paused != is_paused) {
            live_match.is_paused = is_paused;
            context.out.broadcast(&self.roster.members, &MatchUpdate::Paused(is_paused).to_frame());
        }
    }

    pub fn send_statistics(&self, to: PeerId, context: &mut RoomContext<'_>) {
        if let Some(live_match) = &self.live_match {
            context.out.send(to, &live_match.statistics());
        }
    }

    pub fn note_ping(&mut self, peer: PeerId, ping: Duration) {
        if let Some(live_match) = &mut self.live_match {
            live_match.note_ping(peer, ping);
        }
    }

    pub fn set_scenario(&mut self, scenario: &Scenario) {
        if let Some(live_match) = &mut self.live_match {
            live_match.set_scenario(scenario);
        }
    }
}
