//! Carries profiles and saves between players and storage, which the driver owns.

use setpiece_protocol::limits::{MAX_MESSAGE_BYTES, MAX_WAITING_SAVES};
use setpiece_protocol::profile::{check, wire_size};
use setpiece_protocol::wire::lobby::{ProfileNews, Save};
use setpiece_protocol::{Access, PeerId, Profile, SaveError};

use crate::training::check_slots;
use crate::{Hub, HubEvent};

/// What the hub knows of one player's profile.
#[derive(Debug, Default)]
pub(crate) struct Locker {
    /// As last told to the player.
    access: Option<Access>,
    /// The serial numbers of saves that storage has not answered.
    waiting: Vec<u32>,
}

impl Hub {
    /// Gives a player their profile, with the names of settings that went back to their defaults.
    ///
    /// Call it again whenever the access or the content changes other than by the player's own
    /// save. A profile that no message can hold arrives read-only, without its slots.
    pub fn send_profile(
        &mut self,
        id: PeerId,
        profile: &Profile,
        mut access: Access,
        mut corrected: Vec<String>,
    ) {
        let Some(peer) = self.peers.get_mut(&id).filter(|peer| peer.account().is_some()) else {
            return;
        };
        let fits = |profile: &Profile| wire_size(&(profile, &corrected)) + 2 <= MAX_MESSAGE_BYTES;
        let mut profile = profile.clone();
        if !fits(&profile) {
            access = Access::ReadOnly;
            profile.slots.clear();
        }
        if !fits(&profile) {
            (profile, corrected) = Default::default();
        }
        peer.locker.access = Some(access);
        peer.outbox.send(&ProfileNews::Loaded { profile, access, corrected });
    }

    /// Answers [`HubEvent::SaveProfile`]. Say that it worked only once it is committed.
    pub fn answer_save(&mut self, id: PeerId, serial: u32, result: Result<(), SaveError>) {
        if let Some(peer) = self.peers.get_mut(&id)
            && let Some(at) = peer.locker.waiting.iter().position(|&each| each == serial)
        {
            peer.locker.waiting.remove(at);
            peer.outbox.send(&ProfileNews::Saved { serial, result });
        }
    }

    pub(crate) fn on_save(&mut self, id: PeerId, Save { serial, changes }: Save, in_rate: bool) {
        let now = self.now();
        let Some(peer) = self.peers.get_mut(&id) else { return };
        let Some((key, guest)) = peer.account().map(|it| (it.key, it.guest)) else { return };
        let result = match peer.locker.access {
            None if guest || !self.config.storage => Err(SaveError::NotKept),
            None => Err(SaveError::Unavailable),
            Some(Access::ReadOnly) => Err(SaveError::ReadOnly),
            _ if !in_rate || peer.locker.waiting.len() >= MAX_WAITING_SAVES => Err(SaveError::Busy),
            _ => check(&changes),
        };
        let result = result.and_then(|()| check_slots(&changes, &mut peer.meter, now));
        if result.is_ok() {
            peer.locker.waiting.push(serial);
            self.shared.events.push(HubEvent::SaveProfile { peer: id, key, serial, changes });
        } else {
            peer.outbox.send(&ProfileNews::Saved { serial, result });
        }
    }
}
