//! A seeded simulation of hubs and their storage services in virtual time, over a database that
//! fails, stalls and rejects, disks that fill, and processes that are killed.
//!
//! All but the sockets, the clock and the disk is the real code, down to the SQL.

mod faults;
mod history;
mod players;
mod process;
mod random_run;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::io::Write;
use std::ops::Range;

use tokio::time::Instant;

pub(super) use self::faults::MachineLink;
use self::history::{Invariant, RunHistory};
use self::random_run::StorageSimulation;

/// The wall clock at the start of every run.
const START: i64 = 1_000_000_000;

thread_local!(static STARTED: Cell<Option<Instant>> = const { Cell::new(None) });

/// The wall clock of the simulation that this thread is running, if it is running one.
pub(super) fn now() -> Option<i64> {
    STARTED.get().map(|started| START + started.elapsed().as_millis() as i64)
}

/// A fault that is planted to prove a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PlantedBug {
    /// The disk acknowledges files that it has not written.
    DiskForgets,
    /// A server's reads leave out those who are only banned.
    BansAreNotRead,
    /// An order by name goes to whoever is connected under it.
    NameMeansWhoeverUsesIt,
    /// A server never notices that the standings have changed.
    RevisionIsStuck,
}

impl PlantedBug {
    /// The SQL that it replaces, and with what.
    fn in_sql(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::BansAreNotRead => Some(("level > 0 OR banned_until > $1", "level > 0")),
            Self::RevisionIsStuck => Some(("SELECT revision FROM", "SELECT 0 FROM")),
            Self::DiskForgets | Self::NameMeansWhoeverUsesIt => None,
        }
    }
}

fn run(seed: u64, bug: Option<PlantedBug>) -> RunHistory {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_time().start_paused(true).build().unwrap().block_on(async {
        STARTED.set(Some(Instant::now()));
        let history = StorageSimulation::run(seed, bug).await;
        STARTED.set(None);
        history
    })
}

/// Runs each seed, on every core, and returns how often each thing happened.
fn all_hold(seeds: Range<u64>) -> BTreeMap<&'static str, u64> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let share = |first| {
        let outcome = |seed| {
            let RunHistory { failures, counts, .. } = run(seed, None);
            (seed, failures, counts)
        };
        seeds.clone().skip(first).step_by(threads).map(outcome).collect::<Vec<_>>()
    };
    let outcomes: Vec<_> = std::thread::scope(|scope| {
        let running: Vec<_> = (0..threads).map(|first| scope.spawn(move || share(first))).collect();
        running.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    let failed = outcomes.iter().filter(|(_, failures, _)| !failures.is_empty());
    let failed: Vec<_> = failed.map(|(seed, why, _)| format!("seed {seed}: {why:?}")).collect();
    assert!(failed.is_empty(), "{} seeds failed:\n{}", failed.len(), failed.join("\n"));
    let mut totals = BTreeMap::new();
    for (what, count) in outcomes.into_iter().flat_map(|(.., counts)| counts) {
        *totals.entry(what).or_default() += count;
    }
    totals
}

/// With `SEEDS=0..10000`, it runs those as well.
#[test]
fn seeds_hold_and_meet_every_kind_of_event() {
    let totals = all_hold(0..12);
    assert_eq!(totals.len(), 11, "{totals:?}");
    if let Ok(seeds) = std::env::var("SEEDS") {
        let (from, to) = seeds.split_once("..").expect("SEEDS is FROM..TO");
        let totals = all_hold(from.parse().unwrap()..to.parse().unwrap());
        writeln!(std::io::stdout(), "{totals:#?}").unwrap();
    }
}

#[test]
fn a_seed_always_gives_the_same_run() {
    assert_eq!(format!("{:?}", run(7, None)), format!("{:?}", run(7, None)));
}

#[test]
fn each_check_catches_a_planted_bug() {
    for (bug, check) in [
        (PlantedBug::DiskForgets, Invariant::NoAcknowledgedWriteIsLost),
        (PlantedBug::BansAreNotRead, Invariant::NoBannedKeyIsAdmitted),
        (PlantedBug::NameMeansWhoeverUsesIt, Invariant::NoOrderReachesAnotherKey),
        (PlantedBug::RevisionIsStuck, Invariant::AllAgreeAfterHealing),
    ] {
        let seed = (0..50).find(|&seed| run(seed, Some(bug)).failures.contains_key(&check));
        let seed = seed.unwrap_or_else(|| panic!("{check:?} missed {bug:?}"));
        assert!(run(seed, None).failures.is_empty(), "seed {seed} fails without {bug:?} too");
    }
}
