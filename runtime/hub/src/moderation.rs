//! Carries out kicks, bans, mutes and promotions.
//!
//! Standings have one owner. Without storage that is the hub's ledger. With it, the hub changes no
//! standing by itself: it passes orders on, and holds only what it is told of those who are here.

use std::collections::BTreeMap;
use std::time::Duration;

use setpiece_protocol::limits::MAX_RECORDS;
use setpiece_protocol::wire::lobby::LobbyNews;
use setpiece_protocol::{
    Audit, Authority, Ban, Close, CloseCode, Command, Level, Line, Notice, Order, PeerId,
    PlayerKey, Refusal, Standing, Term,
};

use crate::peer::Stage;
use crate::{Hub, HubEvent};

/// What a hub without storage remembers of players for as long as it runs.
#[derive(Debug, Default)]
pub(crate) struct Ledger(BTreeMap<PlayerKey, Record>);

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
    /// Carries out an order that storage has allowed, which leaves its target with this standing.
    pub fn enforce(&mut self, order: &Order, standing: &Standing) {
        let Order { target, command, reason, .. } = order;
        if *command == Command::Kick {
            let reason = format!("a moderator removed you{}", reason.as_reason());
            return self.throw_out(*target, &Close::new(CloseCode::KICKED, reason));
        }
        self.impose(*target, standing, matches!(command, Command::Mute(_)).then(|| reason.clone()));
    }

    /// Tells a player what was done about their order, or why nothing was.
    pub fn answer_order(&mut self, id: PeerId, outcome: Result<Order, Refusal>) {
        let Some(peer) = self.peers.get_mut(&id).filter(|peer| peer.account().is_some()) else {
            return;
        };
        match outcome {
            Ok(order) => peer.outbox.send(&order),
            Err(refusal) => peer.refuse(refusal),
        }
    }

    /// Brings a player into line with a change that was made elsewhere. It is not audited.
    pub fn set_standing(&mut self, key: PlayerKey, standing: Standing) {
        self.impose(key, &standing, None);
    }

    pub fn on_order(&mut self, id: PeerId, order: Order) -> Result<(), Refusal> {
        let Some(account) = self.peers.get(&id).and_then(|peer| peer.account()) else {
            return Ok(());
        };
        let by = Authority::Player { key: account.key, level: account.level };
        let by_name = Some(account.name.clone());
        let target_name = self.account(order.target).map(|account| account.name.clone());
        let allowed = self.check_order(by, &order);
        let refused = allowed.as_ref().err().copied();
        let mut audit = Audit { by, by_name, order, target_name, refused };
        if self.config.storage && allowed.is_ok() {
            self.shared.events.push(HubEvent::OrderRequested { peer: id, request: audit });
            return Ok(());
        }
        let longer = allowed.as_ref().ok().and_then(|it| it.outlasting(audit.order.command));
        audit.order.command = longer.unwrap_or(audit.order.command);
        let order = audit.order.clone();
        self.shared.events.push(HubEvent::Audit(audit));
        self.enforce(&order, &allowed?.after(&order));
        self.answer_order(id, Ok(order));
        Ok(())
    }

    /// Returns the target's standing before the order. With storage, they must be here.
    fn check_order(
        &mut self,
        by: Authority,
        &Order { target, command, .. }: &Order,
    ) -> Result<Standing, Refusal> {
        let now = self.now();
        let standing = match self.account(target) {
            Some(account) => Some(account.standing(now)),
            None if command == Command::Kick || self.config.storage => None,
            None => Some(self.ledger.standing(target, now)),
        };
        by.may(command, standing.as_ref().map_or(Level::Player, |standing| standing.level))?;
        if matches!(command, Command::Ban(_) | Command::Mute(_) | Command::Promote(_)) {
            self.ledger.make_room(target, now)?;
        }
        standing.ok_or(Refusal::NoSuchPlayer)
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
    pub(crate) fn throw_out(&mut self, key: PlayerKey, close: &Close) {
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
