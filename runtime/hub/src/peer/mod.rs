//! One connection as the hub sees it: how far its handshake has got, and its queues.

mod clip_queue;
mod playbook_transfer;
mod save_queue;
pub(crate) mod telemetry;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use setpiece_playbook::Playbook;
use setpiece_protocol::guard::ChannelLimiter;
use setpiece_protocol::limits::{HELLO_TIMEOUT, LIST_INTERVAL, WARNING_INTERVAL};
use setpiece_protocol::wire::{Inbox, LobbyUpdate, PREAMBLE_BYTES, check_preamble};
use setpiece_protocol::{
    ChannelBinding, Close, CloseCode, Introduction, Outbox, Refusal, Removal, RoomId, Violation,
};

use self::clip_queue::ClipQueue;
use self::playbook_transfer::PlaybookTransfer;
use self::save_queue::SaveQueue;
use self::telemetry::Telemetry;
use crate::account::Account;

/// How far a connection has got.
#[derive(Debug)]
pub(crate) enum PeerState {
    AwaitingHello,
    /// Its key is proved, and storage has until then to answer.
    AwaitingAdmission {
        who: Introduction,
        until: Duration,
    },
    Admitted(Account),
    Closed,
}

#[derive(Debug)]
pub(crate) struct Peer {
    pub inbox: Inbox,
    pub outbox: Outbox,
    pub meter: ChannelLimiter,
    pub state: PeerState,
    pub address: IpAddr,
    pub binding: ChannelBinding,
    pub saves: SaveQueue,
    pub telemetry: Option<Box<Telemetry>>,
    pub room: Option<RoomId>,
    pub playbook: PlaybookTransfer,
    pub wants_list: bool,
    /// Whether its room has changed since it was last sent the roster.
    pub roster_is_stale: bool,
    pub clips: ClipQueue,
    pub closed: Option<Close>,
    pub connected_at: Duration,
    preamble: Vec<u8>,
    next_list_at: Duration,
    next_warning_at: Duration,
}

impl Peer {
    pub fn new(now: Duration, address: IpAddr, binding: ChannelBinding) -> Self {
        Self {
            inbox: Inbox::default(),
            outbox: Outbox::default(),
            meter: ChannelLimiter::default(),
            state: PeerState::AwaitingHello,
            address,
            binding,
            saves: SaveQueue::default(),
            telemetry: None,
            room: None,
            playbook: PlaybookTransfer::default(),
            wants_list: false,
            roster_is_stale: false,
            clips: ClipQueue::default(),
            closed: None,
            connected_at: now,
            preamble: Vec::new(),
            next_list_at: Duration::ZERO,
            next_warning_at: Duration::ZERO,
        }
    }

    pub fn account(&self) -> Option<&Account> {
        if let PeerState::Admitted(account) = &self.state { Some(account) } else { None }
    }

    pub fn account_mut(&mut self) -> Option<&mut Account> {
        if let PeerState::Admitted(account) = &mut self.state { Some(account) } else { None }
    }

    /// Turns a request down, and notes that for the moderation panel.
    pub fn refuse(&mut self, refusal: Refusal) {
        self.outbox.send(&LobbyUpdate::Refused(refusal));
        if let Some(Account { conduct, .. }) = self.account_mut() {
            (conduct.refusals, conduct.last_refusal) = (conduct.refusals + 1, Some(refusal));
        }
    }

    /// Says that a message was over its allowance, at most once in each [`WARNING_INTERVAL`].
    pub fn warn_too_fast(&mut self, now: Duration) {
        if now >= self.next_warning_at {
            self.next_warning_at = now + WARNING_INTERVAL;
            self.refuse(Refusal::TooFast);
        }
    }

    /// Forgets its room, which it returns.
    pub fn leave_room(&mut self) -> Option<RoomId> {
        self.clips = ClipQueue::default();
        self.room.take()
    }

    /// Puts it back in the lobby, where `playbook` is the one to hold, and tells it why.
    pub fn remove_from_room(&mut self, why: Removal, playbook: &Arc<Playbook>) {
        self.leave_room();
        self.outbox.send(&LobbyUpdate::Removed(why));
        self.offer_playbook(playbook);
    }

    pub fn is_open(&self) -> bool {
        self.closed.is_none()
    }

    /// Takes what is left of the preamble off the front of `bytes`, and checks it once it is whole.
    pub fn after_preamble<'a>(&mut self, bytes: &'a [u8]) -> Result<&'a [u8], Violation> {
        let missing = PREAMBLE_BYTES - self.preamble.len();
        let (part, rest) = bytes.split_at(missing.min(bytes.len()));
        self.preamble.extend_from_slice(part);
        if missing > 0 && part.len() == missing {
            check_preamble(&self.preamble)?;
        }
        Ok(rest)
    }

    /// Fails if its hello or its admission is overdue, or it has left too much unread.
    pub fn check_deadlines(&self, now: Duration) -> Result<(), Close> {
        match self.state {
            PeerState::AwaitingHello if now >= self.connected_at + HELLO_TIMEOUT => {
                let reason = format!("no hello came within {} s", HELLO_TIMEOUT.as_secs());
                Err(Close::new(CloseCode::SILENT, reason))
            }
            PeerState::AwaitingAdmission { until, .. } if now >= until => {
                let reason = "the server cannot look players up just now; try again in a moment";
                Err(Close::new(CloseCode::UNAVAILABLE, reason))
            }
            PeerState::AwaitingHello
            | PeerState::AwaitingAdmission { .. }
            | PeerState::Admitted(_)
            | PeerState::Closed => self.outbox.check(),
        }
    }

    /// Whether to send it the list of rooms now.
    pub fn take_list_turn(&mut self, now: Duration) -> bool {
        let due = self.wants_list && now >= self.next_list_at;
        if due {
            (self.wants_list, self.next_list_at) = (false, now + LIST_INTERVAL);
        }
        due
    }

    /// Tells an admitted peer that it needs this playbook, unless it has been told.
    pub fn offer_playbook(&mut self, playbook: &Arc<Playbook>) {
        if self.account().is_some() {
            self.playbook.offer(playbook, &mut self.outbox);
        }
    }
}
