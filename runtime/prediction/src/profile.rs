//! The client's copy of its profile, which changes only when the server has committed a save.

use std::collections::BTreeMap;

use setpiece_protocol::limits::MAX_WAITING_SAVES;
use setpiece_protocol::profile::check;
use setpiece_protocol::wire::{ProfileUpdate, SaveRequest};
use setpiece_protocol::{Access, Change, Outbox, Profile, SaveError};

use crate::Event;

#[derive(Debug, Default)]
pub(crate) struct ProfileCopy {
    pub stored: Option<(Profile, Access)>,
    pub last_serial: u32,
    waiting: BTreeMap<u32, Vec<Change>>,
}

impl ProfileCopy {
    /// Sends a save under a new [`Self::last_serial`], unless the server is sure to refuse it.
    pub fn save(&mut self, changes: Vec<Change>, outbox: &mut Outbox) -> Result<(), SaveError> {
        self.last_serial = self.last_serial.wrapping_add(1);
        check(&changes)?;
        if self.waiting.len() >= MAX_WAITING_SAVES {
            return Err(SaveError::Busy);
        }
        let save = SaveRequest { serial: self.last_serial, changes };
        outbox.send(&save);
        self.waiting.insert(save.serial, save.changes);
        Ok(())
    }

    pub fn receive(&mut self, update: ProfileUpdate) -> Event {
        match update {
            ProfileUpdate::Loaded { profile, access, corrected } => {
                self.stored = Some((profile.clone(), access));
                Event::Profile { profile, access, corrected }
            }
            ProfileUpdate::Saved { serial, result } => {
                let changes = self.waiting.remove(&serial).filter(|_| result.is_ok());
                if let Some((changes, (profile, _))) = changes.zip(self.stored.as_mut()) {
                    profile.write(&changes);
                }
                Event::Saved { serial, result }
            }
        }
    }
}
