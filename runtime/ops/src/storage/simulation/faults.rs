//! The faults of one server's database connection and of its disk.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fastrand::Rng;
use setpiece_store::{FaultInjector, InjectedFaults, StoreError};
use tokio::time::sleep;

use super::PlantedBug;
use crate::storage::waiting_folder::FileUpdate;
use crate::storage::{lock, now};

/// How long a real store waits before it gives up.
const TIMEOUT_MS: u64 = 5000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DatabaseCondition {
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

impl DatabaseCondition {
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
    pub condition: DatabaseCondition,
    pub is_disk_full: bool,
    pub files: BTreeMap<u64, String>,
    /// The number of the process that is running. What a dead one begins never happens.
    pub process: u64,
    pub bug: Option<PlantedBug>,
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

impl FaultInjector for MachineLink {
    fn now(&self) -> i64 {
        now()
    }

    fn inject(&self, statements: &mut [&mut String]) -> InjectedFaults {
        let Machine { condition, process, bug, rng, name_writes, .. } = &mut *lock(&self.machine);
        let ms = Duration::from_millis;
        let outage = || Some(StoreError::Unavailable("simulated".to_owned()));
        if *process != self.process {
            return InjectedFaults {
                before: Duration::from_secs(3600),
                refusal: outage(),
                ..InjectedFaults::default()
            };
        }
        if let Some((right, wrong)) = bug.and_then(PlantedBug::in_sql) {
            statements.iter_mut().for_each(|sql| **sql = sql.replace(right, wrong));
        }
        let is_write = statements.iter().any(|sql| !sql.starts_with("SELECT"));
        let has = |text: &str| statements.iter().any(|sql| sql.contains(text));
        let mut injected = InjectedFaults {
            before: ms(rng.u64(..20)),
            after: ms(rng.u64(..20)),
            ..InjectedFaults::default()
        };
        match *condition {
            DatabaseCondition::Healthy => {}
            DatabaseCondition::Down => injected.refusal = outage(),
            DatabaseCondition::Stalled => {
                let before = rng.u64(..TIMEOUT_MS);
                (injected.before, injected.after) = (ms(before), ms(TIMEOUT_MS - before));
                injected.is_unanswered = true;
            }
            DatabaseCondition::Slow => {
                (injected.before, injected.after) = (ms(rng.u64(..1500)), ms(rng.u64(..1500)))
            }
            DatabaseCondition::Lossy => injected.is_unanswered = rng.u8(..3) == 0,
            DatabaseCondition::Locked if is_write => {
                (injected.before, injected.refusal) = (ms(TIMEOUT_MS), outage())
            }
            DatabaseCondition::Rejecting(table) if has(table) && rng.bool() => {
                let kind = if rng.bool() { StoreError::Damaged } else { StoreError::Unusable };
                injected.refusal = Some(kind("simulated".to_owned()));
            }
            DatabaseCondition::Locked | DatabaseCondition::Rejecting(_) => {}
        }
        if is_write && has("folded") {
            name_writes.push(now() + injected.before.as_millis() as i64 + 1);
        }
        injected
    }
}

impl MachineLink {
    pub fn read(&self) -> Vec<(u64, io::Result<Vec<u8>>)> {
        let machine = lock(&self.machine);
        machine.files.iter().map(|(number, text)| (*number, Ok(text.clone().into()))).collect()
    }

    /// A crash can come between any two files.
    pub async fn update(&self, updates: Vec<FileUpdate>) -> Vec<io::Result<()>> {
        let mut outcomes = Vec::new();
        for (number, text) in updates {
            let delay = lock(&self.machine).rng.u64(..150);
            sleep(Duration::from_millis(delay)).await;
            let mut machine = lock(&self.machine);
            let fails = machine.process != self.process || machine.is_disk_full && text.is_some();
            outcomes.push(if fails { Err(io::ErrorKind::StorageFull.into()) } else { Ok(()) });
            match text {
                _ if fails || machine.bug == Some(PlantedBug::DiskForgets) => {}
                Some(text) => _ = machine.files.insert(number, text),
                None => _ = machine.files.remove(&number),
            }
        }
        outcomes
    }
}

/// The checks' own way to the database, on which nothing goes wrong.
pub struct Faultless;

impl FaultInjector for Faultless {
    fn now(&self) -> i64 {
        now()
    }

    fn inject(&self, _: &mut [&mut String]) -> InjectedFaults {
        InjectedFaults::default()
    }
}
