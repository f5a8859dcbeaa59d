//! What a client can ask for in a training room, and slots for a server that keeps no profiles.

use std::path::PathBuf;
use std::{fs, io};

use setpiece_files::Draft;
use setpiece_protocol::{Slot, Training};
use setpiece_sim::training::{Routine, RoutineEdit};

use crate::home::failed;
use crate::{Client, Error, Home};

/// Bytes that are read of a routine's file, which is far more than a routine takes.
const MAX_FILE_BYTES: u64 = 64 * 1024;

#[doc(hidden)]
impl Client {
    /// The session that is running, in a room made with
    /// [`RoomSettings::training`](crate::RoomSettings::training()).
    pub fn training(&self) -> Option<&Training> {
        self.core.training()
    }

    /// Asks for an edit of the routine. The answer is [`Event::Edited`](crate::Event::Edited),
    /// by when [`training`](Self::training) shows it, or [`Event::Refused`](crate::Event::Refused).
    pub fn edit(&mut self, edit: &RoutineEdit) {
        self.core.edit(edit);
    }

    /// Asks for the whole session to run this many times slower than life.
    pub fn set_slowdown(&mut self, slowdown: u8) {
        self.core.set_slowdown(slowdown);
    }

    /// Asks for the ball at this player's feet.
    pub fn fetch_ball(&mut self) {
        self.core.fetch_ball();
    }
}

#[doc(hidden)]
impl Home {
    /// The routine that is kept in this folder's own slot, unless that is empty.
    pub fn routine(&self, slot: Slot) -> Result<Option<Routine>, Error> {
        let (path, mut bytes) = (self.slot_path(slot), Vec::new());
        let read = fs::File::open(&path).and_then(|file| {
            io::Read::read_to_end(&mut io::Read::take(file, MAX_FILE_BYTES), &mut bytes)
        });
        match read {
            Err(problem) if problem.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(failed(&path))?,
        };
        let advice = "restore it from a backup, or save another routine in its slot";
        let routine = Routine::from_bytes(&bytes);
        routine.map(Some).map_err(|why| Error::Damaged { path, problem: why.to_string(), advice })
    }

    /// Keeps a routine in this folder's own slot, for servers that keep no [`Profile`](crate::Profile).
    pub fn keep_routine(&self, slot: Slot, routine: &Routine) -> Result<(), Error> {
        let path = self.slot_path(slot);
        Draft::private(&path, &routine.to_bytes()).and_then(Draft::replace).map_err(failed(&path))
    }

    fn slot_path(&self, slot: Slot) -> PathBuf {
        self.folder().join(format!("slot-{slot}.routine"))
    }
}
