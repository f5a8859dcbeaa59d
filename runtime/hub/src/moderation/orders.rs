//! Checks an order, passes it to storage or audits it, and carries it out.

use setpiece_protocol::known::KnownCommand;
use setpiece_protocol::{
    Audit, Authority, Close, CloseCode, Command, Level, Line, Notice, Order, PeerId, PlayerKey,
    Refusal, Standing,
};

use crate::{Hub, HubEvent};

impl Hub {
    /// Carries out an order that storage has allowed, which leaves its target with this standing.
    pub fn enforce(&mut self, order: &Order, standing: &Standing) {
        let Order { target, command, reason, .. } = order;
        if *command == Command::Kick {
            let reason = format!("a moderator removed you{}", reason.as_reason());
            return self.expel_key(*target, &Close::new(CloseCode::KICKED, reason));
        }
        self.apply_standing(
            *target,
            standing,
            matches!(command, Command::Mute(_)).then(|| reason.clone()),
        );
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

    /// Applies a change of standing that was made elsewhere. It is not audited.
    pub fn set_standing(&mut self, key: PlayerKey, standing: Standing) {
        self.apply_standing(key, &standing, None);
    }

    pub(crate) fn on_order(&mut self, id: PeerId, order: Order) -> Result<(), Refusal> {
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
            self.events.push(HubEvent::OrderRequested { peer: id, request: audit });
            return Ok(());
        }
        let longer = allowed.as_ref().ok().and_then(|it| it.outlasting(audit.order.command));
        audit.order.command = longer.unwrap_or(audit.order.command);
        let order = audit.order.clone();
        self.events.push(HubEvent::Audit(audit));
        self.enforce(&order, &allowed?.after(&order));
        self.answer_order(id, Ok(order));
        Ok(())
    }

    /// Returns the target's standing before the order. With storage, they must be connected or
    /// have a held place.
    fn check_order(
        &mut self,
        by: Authority,
        &Order { target, command, .. }: &Order,
    ) -> Result<Standing, Refusal> {
        let now = self.now;
        let standing = match self.account(target) {
            Some(account) => Some(account.standing(now)),
            None if command == Command::Kick || self.config.storage => None,
            None => Some(self.standings.standing(target, now)),
        };
        by.may(command, standing.as_ref().map_or(Level::Player, |standing| standing.level))?;
        match command.known() {
            KnownCommand::Ban(_) | KnownCommand::Mute(_) | KnownCommand::Promote(_) => {
                self.standings.reserve(target, now)?
            }
            KnownCommand::Kick | KnownCommand::Unban | KnownCommand::Unmute => {}
        }
        standing.ok_or(Refusal::NoSuchPlayer)
    }

    /// `new_mute` is the reason for a mute that has just been ordered.
    fn apply_standing(&mut self, key: PlayerKey, standing: &Standing, new_mute: Option<Line>) {
        let now = self.now;
        if !self.config.storage {
            self.standings.set(key, standing, now);
        }
        if let Err(close) = self.check_standing(key, standing) {
            return self.expel_key(key, &close);
        }
        let Some(account) = self.account_mut(key) else { return };
        let before = account.standing(now);
        account.set_standing(standing, now);
        let tenure = account.tenure();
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
            notices.for_each(|notice| self.notify(id, notice));
        }
        if let Some((level, room)) = level.zip(self.room_of(key)) {
            self.with_room(room, |room, context| {
                room.set_tenure(key, tenure);
                room.set_level(key, level, context);
            });
        }
    }
}
