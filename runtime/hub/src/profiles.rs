//! Carries profiles and saves between players and storage, which the driver owns.

use std::time::Duration;

use setpiece_protocol::guard::ChannelLimiter;
use setpiece_protocol::limits::MAX_MESSAGE_BYTES;
use setpiece_protocol::profile::{check, wire_size};
use setpiece_protocol::wire::{Channel, ProfileUpdate, SaveRequest};
use setpiece_protocol::{Access, Change, PeerId, Profile, SaveError, Slot};
use setpiece_sim::training::Routine;

use crate::{Hub, HubEvent};

/// Tokens of the training bucket that a save to a slot takes.
const SLOT_SAVE_COST: u32 = 20;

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
        peer.saves.access = Some(access);
        peer.outbox.send(&ProfileUpdate::Loaded { profile, access, corrected });
    }

    /// Answers [`HubEvent::SaveProfile`]. Say that it worked only once it is committed.
    pub fn answer_save(&mut self, id: PeerId, serial: u32, result: Result<(), SaveError>) {
        if let Some(peer) = self.peers.get_mut(&id)
            && peer.saves.remove(serial)
        {
            peer.outbox.send(&ProfileUpdate::Saved { serial, result });
        }
    }

    pub(crate) fn on_save(
        &mut self,
        id: PeerId,
        SaveRequest { serial, changes }: SaveRequest,
        in_rate: bool,
    ) {
        let now = self.now;
        let Some(peer) = self.peers.get_mut(&id) else { return };
        let Some((key, guest)) = peer.account().map(|it| (it.key, it.guest)) else { return };
        let result = match peer.saves.access {
            None if guest || !self.config.storage => Err(SaveError::NotKept),
            None => Err(SaveError::Unavailable),
            Some(Access::ReadOnly) => Err(SaveError::ReadOnly),
            Some(_) if !in_rate || peer.saves.is_full() => Err(SaveError::Busy),
            Some(_) => check(&changes),
        };
        let result = result.and_then(|()| check_slots(&changes, &mut peer.meter, now));
        if result.is_ok() {
            peer.saves.push(serial);
            self.events.push(HubEvent::SaveProfile { peer: id, key, serial, changes });
        } else {
            peer.outbox.send(&ProfileUpdate::Saved { serial, result });
        }
    }
}

/// Charges for the routines in a save, and refuses any that is not a routine in a slot.
fn check_slots(
    changes: &[Change],
    meter: &mut ChannelLimiter,
    now: Duration,
) -> Result<(), SaveError> {
    let mut saves = 0;
    for change in changes {
        let Change::Slot(name, Some(bytes)) = change else { continue };
        let is_slot = Slot::all().any(|slot| slot.to_string() == *name);
        if !is_slot || Routine::from_bytes(bytes).is_err() {
            return Err(SaveError::OutOfBounds(name.clone()));
        }
        saves += 1;
    }
    let is_paid = saves == 0 || meter.spend(Channel::Training, saves * SLOT_SAVE_COST, now);
    if is_paid { Ok(()) } else { Err(SaveError::Busy) }
}
