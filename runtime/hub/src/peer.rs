//! One connection as the hub sees it: its handshake, its queues and its copy of the playbook.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use setpiece_playbook::Playbook;
use setpiece_protocol::close::Violation;
use setpiece_protocol::guard::Meter;
use setpiece_protocol::limits::{CHUNK_BYTES, HELLO_TIMEOUT, LIST_INTERVAL, WARNING_INTERVAL};
use setpiece_protocol::wire::control::{HashBytes, Offer, PlaybookNews};
use setpiece_protocol::wire::frame::Inbox;
use setpiece_protocol::wire::lobby::LobbyNews;
use setpiece_protocol::wire::preamble;
use setpiece_protocol::wire::preamble::PREAMBLE_BYTES;
use setpiece_protocol::{
    Binding, Close, CloseCode, Introduction, Level, Name, Outbox, PeerId, PlayerKey, Refusal,
    Removal, RoomId, Standing, Tenure, Term,
};

use crate::clips::ClipQueue;
use crate::panel::Telemetry;
use crate::profiles::Locker;

pub(crate) type Peers = BTreeMap<PeerId, Peer>;

/// How far a connection has got.
#[derive(Debug)]
pub(crate) enum Stage {
    /// No hello has come.
    Silent,
    /// Its key is proved, and storage has until then to answer.
    Waiting {
        who: Introduction,
        until: Duration,
    },
    Admitted(Account),
    /// It is closed.
    Gone,
}

/// An admitted player. It follows them from one connection to the next while their place is held.
#[derive(Clone, Debug)]
pub(crate) struct Account {
    pub key: PlayerKey,
    pub name: Name,
    pub folded: String,
    pub guest: bool,
    pub level: Level,
    pub conduct: Conduct,
    /// What storage said of them when it confirmed their name, which it may have yet to do.
    pub confirmed: Option<Tenure>,
    muted_until: Duration,
}

/// What the moderation panel shows against a player.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Conduct {
    pub refusals: u64,
    pub last_refusal: Option<Refusal>,
    pub drift_warnings: u64,
    pub flags: u64,
}

impl Account {
    pub fn new(key: PlayerKey, name: Name, guest: bool) -> Self {
        let (level, conduct, muted_until) = Default::default();
        Self {
            key,
            folded: name.folded(),
            name,
            guest,
            level,
            conduct,
            confirmed: None,
            muted_until,
        }
    }

    pub fn tenure(&self) -> Tenure {
        match self.guest {
            true => Tenure::Guest,
            false if self.level > Level::Player => Tenure::Regular,
            false => self.confirmed.unwrap_or(Tenure::Newcomer),
        }
    }

    pub fn standing(&self, now: Duration) -> Standing {
        Standing { level: self.level, mute: Term::left(self.muted_until, now), ban: None }
    }

    pub fn set_standing(&mut self, standing: &Standing, now: Duration) {
        self.level = standing.level;
        self.muted_until = standing.mute.map_or(now, |term| term.end(now));
    }
}

#[derive(Debug)]
pub(crate) struct Peer {
    pub inbox: Inbox,
    pub outbox: Outbox,
    pub meter: Meter,
    pub stage: Stage,
    pub address: IpAddr,
    pub binding: Binding,
    pub locker: Locker,
    pub telemetry: Option<Box<Telemetry>>,
    pub room: Option<RoomId>,
    /// The playbook that it last said it holds.
    pub holds: Option<HashBytes>,
    pub wants_list: bool,
    /// Whether its room has changed since it was last sent the roster.
    pub roster_is_stale: bool,
    pub clips: ClipQueue,
    pub closed: Option<Close>,
    pub connected_at: Duration,
    preamble: Vec<u8>,
    /// Shared with the hub, so a download costs only the chunks on their way.
    offered: Option<Arc<Playbook>>,
    offer_serial: u32,
    /// Offers that it has not answered.
    unanswered: u32,
    next_chunk: u32,
    next_list_at: Duration,
    next_warning_at: Duration,
}

impl Peer {
    pub fn new(now: Duration, address: IpAddr, binding: Binding) -> Self {
        Self {
            inbox: Inbox::default(),
            outbox: Outbox::default(),
            meter: Meter::default(),
            stage: Stage::Silent,
            address,
            binding,
            locker: Locker::default(),
            telemetry: None,
            room: None,
            holds: None,
            wants_list: false,
            roster_is_stale: false,
            clips: ClipQueue::default(),
            closed: None,
            connected_at: now,
            preamble: Vec::new(),
            offered: None,
            offer_serial: 0,
            unanswered: 0,
            next_chunk: 0,
            next_list_at: Duration::ZERO,
            next_warning_at: Duration::ZERO,
        }
    }

    pub fn account(&self) -> Option<&Account> {
        if let Stage::Admitted(account) = &self.stage { Some(account) } else { None }
    }

    pub fn account_mut(&mut self) -> Option<&mut Account> {
        if let Stage::Admitted(account) = &mut self.stage { Some(account) } else { None }
    }

    /// Turns a request down, and notes that for the panel.
    pub fn refuse(&mut self, refusal: Refusal) {
        self.outbox.send(&LobbyNews::Refused(refusal));
        if let Some(Account { conduct, .. }) = self.account_mut() {
            (conduct.refusals, conduct.last_refusal) = (conduct.refusals + 1, Some(refusal));
        }
    }

    /// Says that a message was over its allowance, but not so often as to answer a flood in kind.
    pub fn slow_down(&mut self, now: Duration) {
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
    pub fn remove(&mut self, why: Removal, playbook: &Arc<Playbook>) {
        self.leave_room();
        self.outbox.send(&LobbyNews::Removed(why));
        self.offer(playbook);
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
            preamble::check(&self.preamble)?;
        }
        Ok(rest)
    }

    /// Fails if the peer has kept the hub waiting too long, to hear from it or to be heard.
    pub fn check(&self, now: Duration) -> Result<(), Close> {
        match self.stage {
            Stage::Silent if now >= self.connected_at + HELLO_TIMEOUT => {
                let reason = format!("no hello came within {} s", HELLO_TIMEOUT.as_secs());
                Err(Close::new(CloseCode::SILENT, reason))
            }
            Stage::Waiting { until, .. } if now >= until => {
                let reason = "the server cannot look players up just now; try again in a moment";
                Err(Close::new(CloseCode::UNAVAILABLE, reason))
            }
            _ => self.outbox.check(),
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

    /// Tells the peer that it needs this playbook, unless it knows. Returns whether it holds it.
    pub fn offer(&mut self, playbook: &Arc<Playbook>) -> bool {
        let hash = playbook.hash();
        let is_news = self.offered.as_ref().is_none_or(|offered| offered.hash() != hash);
        if is_news && self.account().is_some() {
            self.offered = Some(Arc::clone(playbook));
            self.offer_serial = self.offer_serial.wrapping_add(1);
            (self.unanswered, self.next_chunk) = (self.unanswered.saturating_add(1), 0);
            let bytes = playbook.as_bytes().len() as u32;
            let offer = Offer { serial: self.offer_serial, hash: hash.0, bytes };
            self.outbox.send(&PlaybookNews::Offer(offer));
        }
        self.holds == Some(hash.0)
    }

    /// Takes its word that it holds a playbook, once for each offer. The word is not metered and
    /// changes a roster, so with no such limit it could stop every countdown.
    pub fn confirm(&mut self, hash: HashBytes) -> Result<(), Violation> {
        let unasked = Violation::Unexpected("each offer is answered once");
        (self.unanswered, self.holds) =
            (self.unanswered.checked_sub(1).ok_or(unasked)?, Some(hash));
        Ok(())
    }

    /// Answers a request for part of the playbook on offer.
    pub fn send_chunk(&mut self, serial: u32, chunk: u32) -> Result<(), Violation> {
        let Some(playbook) = self.offered.as_ref().filter(|_| serial == self.offer_serial) else {
            return Ok(());
        };
        // So a few bytes of requests cannot keep the server uploading for ever.
        if chunk != self.next_chunk {
            return Err(Violation::Unexpected("each chunk is fetched once, in order"));
        }
        self.next_chunk += 1;
        let bytes = playbook.as_bytes().chunks(CHUNK_BYTES).nth(chunk as usize);
        let bytes = bytes.ok_or(Violation::Unexpected("the playbook has no such chunk"))?;
        // A peer that asks for more than it reads is on its way out, and is not worth the copy.
        if self.outbox.check().is_ok() {
            self.outbox.send(&PlaybookNews::Chunk(bytes));
        }
        Ok(())
    }
}
