//! Carries out kicks, bans, mutes and promotions, and writes each to the audit log.

use std::collections::BTreeMap;
use std::time::Duration;

use super::peer::Stage;
use super::{Hub, HubEvent};
use crate::limits::MAX_RECORDS;
use crate::wire::lobby::LobbyNews;
use crate::{
    Audit, Authority, Ban, Close, CloseCode, Command, Level, Line, Notice, Order, PeerId,
    PlayerKey, Refusal, Standing, Term,
};

/// What a hub without storage remembers of players for as long as it runs.
#[derive(Debug, Default)]
pub(super) struct Ledger(BTreeMap<PlayerKey, Record>);

/// Times are on the hub's clock.
#[derive(Debug, Default)]
struct Record {
    level: Level,
    muted_until: Duration,
    banned_until: Duration,
    ban_reason: String,
}

impl Ledger {
    pub fn standing(&self, key: PlayerKey, now: Duration) -> Standing {
        self.0.get(&key).map(|record| record.standing(now)).unwrap_or_default()
    }

    pub fn set(&mut self, key: PlayerKey, standing: &Standing, now: Duration) {
        if *standing == Standing::default() {
            self.0.remove(&key);
            return;
        }
        let Standing { level, mute, ban } = standing;
        let record = Record {
            level: *level,
            muted_until: mute.map_or(now, |term| term.end(now)),
            banned_until: ban.as_ref().map_or(now, |ban| ban.term.end(now)),
            ban_reason: ban.as_ref().map(|ban| ban.reason.clone()).unwrap_or_default(),
        };
        self.0.insert(key, record);
    }

    fn make_room(&mut self, key: PlayerKey, now: Duration) -> Result<(), Refusal> {
        self.0.retain(|_, record| record.standing(now) != Standing::default());
        let fits = self.0.len() < MAX_RECORDS || self.0.contains_key(&key);
        if fits { Ok(()) } else { Err(Refusal::TooManyRecords) }
    }
}

impl Record {
    fn standing(&self, now: Duration) -> Standing {
        let ban = |term| Ban { term, reason: self.ban_reason.clone() };
        let mute = Term::left(self.muted_until, now);
        Standing { level: self.level, mute, ban: Term::left(self.banned_until, now).map(ban) }
    }
}

impl Hub {
    /// Carries out an order if `by` has the power, and either way emits [`HubEvent::Audit`].
    ///
    /// `level_if_absent` is the target's stored level, for when the hub does not know them.
    pub fn moderate(
        &mut self,
        by: Authority,
        order: Order,
        level_if_absent: Level,
    ) -> Result<(), Refusal> {
        self.try_order(by, order, Some(level_if_absent))
    }

    /// Brings a player into line with a change that was made elsewhere. It is not audited.
    pub fn set_standing(&mut self, key: PlayerKey, standing: Standing) {
        self.impose(key, &standing, None);
    }

    pub(super) fn on_order(&mut self, id: PeerId, order: Order) -> Result<(), Refusal> {
        let Some(account) = self.peers.get(&id).and_then(|peer| peer.account()) else {
            return Ok(());
        };
        let by = Authority::Player { key: account.key, level: account.level };
        // With storage, only the admin API knows the level of someone who is not here.
        self.try_order(by, order.clone(), None)?;
        if let Some(peer) = self.peers.get_mut(&id) {
            peer.outbox.send(&order);
        }
        Ok(())
    }

    fn try_order(
        &mut self,
        by: Authority,
        order: Order,
        stored: Option<Level>,
    ) -> Result<(), Refusal> {
        let name = |key| self.account(key).map(|account| account.name.clone());
        let by_name = if let Authority::Player { key, .. } = by { name(key) } else { None };
        let target_name = name(order.target);
        let allowed = self.check_order(by, &order, stored);
        let refused = allowed.as_ref().err().copied();
        // Logged first, so that storage hears of a ban before it hears of the departure.
        let audit = Audit { by, by_name, order: order.clone(), target_name, refused };
        self.shared.events.push(HubEvent::Audit(audit));
        self.carry_out(order, allowed?);
        Ok(())
    }

    /// Returns the target's standing before the order.
    fn check_order(
        &mut self,
        by: Authority,
        &Order { target, command, .. }: &Order,
        stored: Option<Level>,
    ) -> Result<Standing, Refusal> {
        let now = self.now();
        let standing = match self.account(target) {
            Some(account) => Some(account.standing(now)),
            None if command == Command::Kick => None,
            None if self.config.storage => stored.map(|level| Standing { level, ..<_>::default() }),
            None => Some(self.ledger.standing(target, now)),
        };
        by.may(command, standing.as_ref().map_or(Level::Player, |standing| standing.level))?;
        if matches!(command, Command::Ban(_) | Command::Mute(_) | Command::Promote(_)) {
            self.ledger.make_room(target, now)?;
        }
        standing.ok_or(Refusal::NoSuchPlayer)
    }

    fn carry_out(&mut self, Order { target, command, reason }: Order, mut standing: Standing) {
        match command {
            Command::Kick => {
                let reason = format!("a moderator removed you{}", reason.as_reason());
                return self.throw_out(target, &Close::new(CloseCode::KICKED, reason));
            }
            Command::Ban(term) => standing.ban = Some(Ban { term, reason: reason.to_string() }),
            Command::Unban => standing.ban = None,
            Command::Mute(term) => standing.mute = Some(term),
            Command::Unmute => standing.mute = None,
            Command::Promote(level) => standing.level = level,
        }
        self.impose(target, &standing, matches!(command, Command::Mute(_)).then_some(reason));
    }

    /// `new_mute` is the reason for a mute that has just been ordered.
    fn impose(&mut self, key: PlayerKey, standing: &Standing, new_mute: Option<Line>) {
        let now = self.now();
        if !self.config.storage {
            self.ledger.set(key, standing, now);
        }
        if let Err(close) = self.check_standing(key, standing) {
            return self.throw_out(key, &close);
        }
        let Some(account) = self.account_mut(key) else { return };
        let before = account.standing(now);
        account.set_standing(standing, now);
        let level = Some(standing.level).filter(|&level| level != before.level);
        let mute = match (before.mute, standing.mute) {
            (Some(_), None) => Some(Notice::Unmuted),
            (was, Some(term)) if was.is_none() || new_mute.is_some() => {
                Some(Notice::Muted(term, new_mute.unwrap_or_default()))
            }
            _ => None,
        };
        if let Some(id) = self.peer_of(key) {
            let notices = level.map(Notice::Level).into_iter().chain(mute);
            notices.for_each(|notice| self.tell(id, &LobbyNews::Notice(notice)));
        }
        if let Some((level, room)) = level.zip(self.room_of(key)) {
            self.in_room(room, |room, peers, shared| room.set_level(key, level, peers, shared));
        }
    }

    /// Ends a key's connections, even one that storage is still thinking about, and frees its place.
    fn throw_out(&mut self, key: PlayerKey, close: &Close) {
        let has_key = |stage: &Stage| match stage {
            Stage::Waiting { who, .. } => who.key == key,
            Stage::Admitted(account) => account.key == key,
            Stage::Silent | Stage::Gone => false,
        };
        let theirs = self.peers.iter().filter(|(_, peer)| has_key(&peer.stage));
        for id in theirs.map(|(&id, _)| id).collect::<Vec<_>>() {
            self.expel(id, close.clone());
        }
        if let Some(room) = self.room_of(key) {
            self.in_room(room, |room, peers, shared| room.give_up(key, peers, shared));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pardon_leaves_no_record() {
        let (mut ledger, key) = (Ledger::default(), PlayerKey::from([1; 32]));
        ledger.set(
            key,
            &Standing { mute: Some(Term::Forever), ..Standing::default() },
            Duration::ZERO,
        );
        for key in [key, [2; 32].into()] {
            ledger.set(key, &Standing::default(), Duration::ZERO);
        }
        assert!(ledger.0.is_empty());
    }
}
