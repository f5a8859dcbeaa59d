//! One player's saves that wait for storage, and whether they may make another.

use setpiece_protocol::Access;
use setpiece_protocol::limits::MAX_WAITING_SAVES;

#[derive(Debug, Default)]
pub(crate) struct SaveQueue {
    /// The access that the player was last told they have to their profile.
    pub access: Option<Access>,
    /// The serial numbers of saves that storage has not answered.
    waiting: Vec<u32>,
}

impl SaveQueue {
    pub fn is_full(&self) -> bool {
        self.waiting.len() >= MAX_WAITING_SAVES
    }

    pub fn push(&mut self, serial: u32) {
        self.waiting.push(serial);
    }

    /// Returns whether that save was waiting.
    pub fn remove(&mut self, serial: u32) -> bool {
        let at = self.waiting.iter().position(|&each| each == serial);
        at.map(|at| self.waiting.remove(at)).is_some()
    }
}
