//! What stands between one server and its database, and its disk, as they fail.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fastrand::Rng;
use setpiece_store::{Error, Fate, Faults};
use tokio::time::sleep;

use super::Bug;
use crate::office::spool::Update;
use crate::office::{lock, now};

/// How long a real store waits before it gives up.
const TIMEOUT_MS: u64 = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Condition {
    Healthy,
    /// The database's process is gone.
    Down,
    /// Every operation times out, and may have been committed all the same.
    Stalled,
    Slow,
    /// Some answers are lost.
    Lossy,
    /// Reads work, and writes time out.
    Locked,
    /// Some writes to this table are refused, or meet damage.
    Rejecting(&'static str),
}

impl Condition {
    pub const FAULTY: [Self; 9] = [
        Self::Down,
        Self::Down,
        Self::Stalled,
        Self::Slow,
        Self::Lossy,
        Self::Locked,
        Self::Rejecting("INTO audit"),
        Self::Rejecting("INTO results"),
        Self::Rejecting("UPDATE profiles SET document"),
    ];

    pub fn reads_promptly(self) -> bool {
        matches!(self, Self::Healthy | Self::Locked | Self::Rejecting(_))
    }
}

/// One server's machine, which outlasts its processes.
pub struct Machine {
    pub condition: Condition,
    pub is_disk_full: bool,
    pub files: BTreeMap<u64, String>,
    /// The number of the process that is running. What a dead one begins never happens.
    pub process: u64,
    pub bug: Option<Bug>,
    pub rng: Rng,
    /// When each write of a name that is on its way will have run.
    pub name_writes: Vec<i64>,
}

/// One process's way to its machine's disk, and to the database.
#[derive(Clone)]
pub struct MachineLink {
    pub machine: Arc<Mutex<Machine>>,
    pub process: u64,
}

impl Faults for MachineLink {
    fn now(&self) -> i64 {
        now()
    }

    fn fate(&self, statements: &mut [&mut String]) -> Fate {
        let Machine { condition, process, bug, rng, name_writes, .. } = &mut *lock(&self.machine);
        let ms = Duration::from_millis;
        let outage = || Some(Error::Unavailable("simulated".to_owned()));
        if *process != self.process {
            return Fate {
                before: Duration::from_secs(3600),
                refusal: outage(),
                ..Fate::default()
            };
        }
        if let Some((right, wrong)) = bug.and_then(Bug::in_sql) {
            statements.iter_mut().for_each(|sql| **sql = sql.replace(right, wrong));
        }
        let is_write = statements.iter().any(|sql| !sql.starts_with("SELECT"));
        let has = |text: &str| statements.iter().any(|sql| sql.contains(text));
        let mut fate =
            Fate { before: ms(rng.u64(..20)), after: ms(rng.u64(..20)), ..Fate::default() };
        match *condition {
            Condition::Healthy => {}
            Condition::Down => fate.refusal = outage(),
            Condition::Stalled => {
                let before = rng.u64(..TIMEOUT_MS);
                (fate.before, fate.after) = (ms(before), ms(TIMEOUT_MS - before));
                fate.is_unanswered = true;
            }
            Condition::Slow => {
                (fate.before, fate.after) = (ms(rng.u64(..1500)), ms(rng.u64(..1500)))
            }
            Condition::Lossy => fate.is_unanswered = rng.u8(..3) == 0,
            Condition::Locked if is_write => {
                (fate.before, fate.refusal) = (ms(TIMEOUT_MS), outage())
            }
            Condition::Rejecting(table) if has(table) && rng.bool() => {
                let kind = if rng.bool() { Error::Damaged } else { Error::Unusable };
                fate.refusal = Some(kind("simulated".to_owned()));
            }
            Condition::Locked | Condition::Rejecting(_) => {}
        }
        if is_write && has("folded") {
            name_writes.push(now() + fate.before.as_millis() as i64 + 1);
        }
        fate
    }
}

impl MachineLink {
    pub fn read(&self) -> Vec<(u64, io::Result<Vec<u8>>)> {
        let machine = lock(&self.machine);
        machine.files.iter().map(|(number, text)| (*number, Ok(text.clone().into()))).collect()
    }

    /// A crash can come between any two files.
    pub async fn update(&self, updates: Vec<Update>) -> Vec<io::Result<()>> {
        let mut outcomes = Vec::new();
        for (number, text) in updates {
            let delay = lock(&self.machine).rng.u64(..150);
            sleep(Duration::from_millis(delay)).await;
            let mut machine = lock(&self.machine);
            let fails = machine.process != self.process || machine.is_disk_full && text.is_some();
            outcomes.push(if fails { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) });
            match text {
                _ if fails || machine.bug == Some(Bug::DiskForgets) => {}
                Some(text) => _ = machine.files.insert(number, text),
                None => _ = machine.files.remove(&number),
            }
        }
        outcomes
    }
}

/// The checks' own way to the database, on which nothing goes wrong.
pub struct Faultless;

impl Faults for Faultless {
    fn now(&self) -> i64 {
        now()
    }

    fn fate(&self, _: &mut [&mut String]) -> Fate {
        Fate::default()
    }
}
