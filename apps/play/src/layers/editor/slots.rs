//! The six slots: in the server's profile if it keeps one, or else in the player's own folder.

use std::collections::BTreeMap;

use setpiece_client::internal::Slot;
use setpiece_client::{Client, Home};
use setpiece_sim::training::Routine;

use super::EditorMessage;

/// What a slot holds, or why it cannot be read.
pub type SlotContents = Result<Option<Routine>, String>;

#[derive(Default)]
pub struct SlotStore {
    /// What has been read of the folder, so that a frame does not touch the disk.
    read: BTreeMap<Slot, SlotContents>,
    /// Saves that the server has not answered, by serial number.
    waiting: BTreeMap<u32, Slot>,
}

impl SlotStore {
    pub fn get(&mut self, slot: Slot, client: &Client, home: &Home) -> SlotContents {
        if let Some((profile, _)) = client.profile() {
            return profile.routine(slot).map_err(|why| format!("Cannot load slot {slot}: {why}."));
        }
        let read = || home.routine(slot).map_err(|why| format!("Cannot load slot {slot}: {why}."));
        self.read.entry(slot).or_insert_with(read).clone()
    }

    /// Saves a routine, and says how that went unless the server has yet to.
    pub fn save(
        &mut self,
        slot: Slot,
        routine: &Routine,
        client: &mut Client,
        home: &Home,
    ) -> Option<EditorMessage> {
        if client.profile().is_some() {
            self.waiting.insert(client.save_profile(vec![slot.change(Some(routine))]), slot);
            return None;
        }
        self.read.remove(&slot);
        let kept = home.keep_routine(slot, routine);
        Some(
            kept.map_or_else(
                |why| Err(format!("Slot {slot} was not saved: {why}.")),
                |()| saved(slot),
            ),
        )
    }

    /// Takes the server's answer. The window shows the reason for any save that is refused.
    pub fn answer(&mut self, serial: u32, is_saved: bool) -> Option<EditorMessage> {
        let slot = self.waiting.remove(&serial)?;
        Some(if is_saved { saved(slot) } else { Err(format!("Slot {slot} was not saved.")) })
    }
}

fn saved(slot: Slot) -> EditorMessage {
    Ok(format!("Saved in slot {slot}."))
}
