//! What players and operators were told, and the checks of the servers against that.

use std::collections::BTreeMap;

use setpiece_protocol::{Command, PlayerKey, Term};
use setpiece_store::{AuditEntry, FOREVER, Store};

use crate::storage::now;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Invariant {
    NoAcknowledgedWriteIsLost,
    NoBannedKeyIsAdmitted,
    NoOrderReachesAnotherKey,
    AllAgreeAfterHealing,
}

/// An order. Its reason is its position in [`RunHistory::orders`].
#[derive(Debug)]
pub struct GivenOrder {
    pub server: usize,
    pub target: PlayerKey,
    pub command: Command,
    pub may_shorten: bool,
    pub began: i64,
    /// When it was answered, or its server died.
    pub ended: Option<i64>,
    /// Whether the answer said that it would survive a crash.
    pub is_kept: bool,
    pub is_stored: bool,
}

/// What a server had been able to keep on disk of a match.
#[derive(Debug)]
pub struct PlayedMatch {
    pub server: usize,
    /// When its start and its end were reported, while it is not known that the disk has those.
    pub unsure: Vec<(i64, bool)>,
    pub must_be_stored: bool,
    pub must_be_finished: bool,
}

#[derive(Debug, Default)]
pub struct RunHistory {
    pub orders: Vec<GivenOrder>,
    /// Each receipt that was sent, for an item named after it, and whether it was acknowledged.
    pub receipts: Vec<(PlayerKey, bool)>,
    /// The settings whose save was acknowledged.
    pub saves: Vec<(PlayerKey, String)>,
    /// By seed.
    pub matches: BTreeMap<u64, PlayedMatch>,
    /// Who held each name, from each time on.
    pub owners: Vec<(i64, BTreeMap<String, String>)>,
    /// The first failure of each check.
    pub failures: BTreeMap<Invariant, String>,
    /// How often each thing happened, to show that the checks had something to check.
    pub counts: BTreeMap<&'static str, u64>,
}

impl RunHistory {
    pub fn check(&mut self, check: Invariant, holds: bool, describe: impl FnOnce() -> String) {
        if !holds {
            self.failures.entry(check).or_insert_with(|| format!("at {}: {}", now(), describe()));
        }
    }

    pub fn count(&mut self, what: &'static str) {
        *self.counts.entry(what).or_default() += 1;
    }

    pub fn give(
        &mut self,
        server: usize,
        target: PlayerKey,
        command: Command,
        may_shorten: bool,
    ) -> usize {
        let (began, ended, is_kept, is_stored) = (now(), None, false, false);
        self.orders.push(GivenOrder {
            server,
            target,
            command,
            may_shorten,
            began,
            ended,
            is_kept,
            is_stored,
        });
        self.orders.len() - 1
    }

    /// Whether a server must refuse this key: for a ban that it acknowledged itself, or for one that
    /// was stored by `read_by`. No unban may have been under way since.
    pub fn is_banned(&self, key: PlayerKey, server: usize, read_by: Option<i64>) -> bool {
        let about = || self.orders.iter().filter(|it| it.target == key);
        let is_lifted = |ban: &GivenOrder| {
            about()
                .any(|it| it.command == Command::Unban && it.ended.is_none_or(|at| at >= ban.began))
        };
        let is_known = |ban: &GivenOrder| {
            ban.is_kept && ban.server == server || ban.is_stored && ban.ended < read_by
        };
        about().any(|it| matches!(it.command, Command::Ban(_)) && is_known(it) && !is_lifted(it))
    }

    /// Whether a name has been this key's or nobody's, at any time since then.
    pub fn was_open_to(&self, name: &str, key: PlayerKey, since: i64) -> bool {
        let from = self.owners.partition_point(|(time, _)| *time <= since).saturating_sub(1);
        let key = key.to_string();
        self.owners[from..].iter().any(|(_, owners)| owners.get(name).is_none_or(|it| *it == key))
    }

    /// Everything that was acknowledged is in the database, and has had its effect.
    pub async fn check_database(&mut self, store: &Store, keys: &[PlayerKey]) {
        let mut lost = Vec::new();
        let log = store.audit_log(None, 1000).await.unwrap();
        let number = |entry: &AuditEntry| entry.detail.rsplit(' ').next()?.parse::<usize>().ok();
        let carried_out = log.iter().rev().filter(|entry| entry.allowed);
        let logged: Vec<_> =
            carried_out.filter_map(|entry| Some((number(entry)?, entry))).collect();
        for (number, order) in self.orders.iter().enumerate() {
            let times = logged.iter().filter(|(each, _)| *each == number).count();
            if times > 1 || order.is_kept && times == 0 {
                lost.push(format!("{order:?} is logged {times} times"));
            }
        }
        let strayed =
            logged.iter().find(|(at, it)| self.orders[*at].target.to_string() != it.target);
        self.check(Invariant::NoOrderReachesAnotherKey, strayed.is_none(), || {
            format!("{strayed:?}")
        });

        for key in keys {
            let text = key.to_string();
            let stored = store.player(&text).await.unwrap().unwrap_or_default();
            let orders =
                logged.iter().map(|(at, _)| &self.orders[*at]).filter(|it| it.target == *key);
            let (mut level, mut ban, mut mute) = (0, None, None);
            for GivenOrder { command, may_shorten, .. } in orders {
                let longer = |held, term| match held {
                    Some(Term::Forever) if !may_shorten => held,
                    _ => Some(term),
                };
                match *command {
                    Command::Promote(to) => level = to as u8,
                    Command::Ban(term) => ban = longer(ban, term),
                    Command::Mute(term) => mute = longer(mute, term),
                    Command::Unban => ban = None,
                    Command::Unmute => mute = None,
                    _ => {}
                }
            }
            let holds = |term, until: i64| match term {
                Some(Term::Forever) => until == FOREVER,
                Some(Term::For(_)) => until > now(),
                None => until == 0,
            };
            if level != stored.level
                || !holds(ban, stored.banned_until)
                || !holds(mute, stored.muted_until)
            {
                lost.push(format!("{stored:?} should have {level}, {ban:?} and {mute:?}"));
            }

            let holdings = store.holdings(&text).await.unwrap();
            for (item, (_, is_acknowledged)) in
                self.receipts.iter().enumerate().filter(|it| it.1.0 == *key)
            {
                let held = holdings.iter().find(|it| it.0 == item.to_string()).map_or(0, |it| it.1);
                if held > 1 || *is_acknowledged && held == 0 {
                    lost.push(format!("receipt {item} granted {held}"));
                }
            }
            let profile = store.profile(&text).await.unwrap();
            let saved =
                self.saves.iter().filter(|it| it.0 == *key).map(|it| format!("settings.{}", it.1));
            lost.extend(saved.filter(|setting| !profile.entries().contains_key(setting)));
        }

        let results = store.results(None, 1000).await.unwrap();
        for (seed, played) in &self.matches {
            let result = results.iter().find(|it| it.id == format!("{seed:016x}"));
            if result.map_or(played.must_be_stored, |it| it.abandoned && played.must_be_finished) {
                lost.push(format!("{played:?} has the result {result:?}"));
            }
        }
        for result in &results {
            self.count(if result.abandoned { "abandoned results" } else { "finished results" });
        }
        self.check(Invariant::NoAcknowledgedWriteIsLost, lost.is_empty(), || lost.join("; "));
    }
}
