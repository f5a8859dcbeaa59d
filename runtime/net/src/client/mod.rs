//! The client's side of the protocol: the handshake, the lobby, and the match that it is in.

mod clips;
mod clock;
mod library;
mod play;
mod prediction;
mod schedule;

use std::sync::Arc;
use std::time::Duration;

use setpiece_playbook::{Playbook, Ticks};
use setpiece_replay::{ClipId, Reason, Replay};
use setpiece_sim::Input;

use self::clips::ClipInbox;
use self::library::Library;
use self::play::Play;
pub use self::play::{PlayStats, View};
use crate::close::Violation;
use crate::outbox::EventQueue;
use crate::time::TICK;
use crate::wire::control::{ClipNews, Control, Hello, LobbyNews, MatchNews, PlaybookNews, Welcome};
use crate::wire::frame::{self, Channel, Frame, Inbox};
use crate::wire::play::Snapshot;
use crate::wire::preamble::{PROTOCOL_VERSION, preamble};
use crate::{Close, Listing, Name, Outbox, Outcome, PeerId, Refusal, Request, Roster};

/// News from the server, in the order that it was sent.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// The playbook that the server wants is loaded and checked, so a player may be ready.
    #[non_exhaustive]
    Playbook {
        /// The playbook.
        playbook: Arc<Playbook>,
        /// Whether it had to be fetched.
        downloaded: bool,
    },
    /// The list of rooms that was asked for.
    Rooms(Vec<Listing>),
    /// The client joined a room, or its room changed.
    Roster(Roster),
    /// The client is out of its room, as it asked.
    Left,
    /// The server turned a request down.
    Refused(Refusal),
    /// The room has a match on: it has just locked, or the client came to watch.
    MatchStarted,
    /// One tick's moves, touches, goals and calls, as the server settled them.
    #[non_exhaustive]
    Played {
        /// The tick.
        tick: Ticks,
        /// What happened.
        events: Vec<setpiece_sim::Event>,
        /// The playbook that the events' moves are in.
        playbook: Arc<Playbook>,
    },
    /// The match is over, and the room is gathering again.
    MatchEnded(Outcome),
    /// A clip has arrived: of a goal, of a call under review, or one that was asked for.
    #[non_exhaustive]
    Clip {
        /// Which clip of its match. A goal's comes again if the goal is reviewed.
        id: ClipId,
        /// Why it is worth watching.
        reason: Reason,
        /// The clip, to play on a stage of its own.
        replay: Arc<Replay>,
    },
}

/// A client: takes what the server sent and the time, and fills its outbox.
#[derive(Debug)]
pub struct Client {
    inbox: Inbox,
    outbox: Outbox,
    events: EventQueue<Event>,
    peer: Option<PeerId>,
    library: Library,
    roster: Option<Roster>,
    play: Option<Play>,
    clips: ClipInbox,
    stats: PlayStats,
    advanced_at: Duration,
}

impl Client {
    /// A client with its hello queued. It fetches the server's playbook unless that is `playbook`.
    pub fn new(name: Name, playbook: Option<Arc<Playbook>>) -> Self {
        let mut outbox = Outbox::default();
        outbox.send_bytes(&preamble(PROTOCOL_VERSION));
        outbox.send(&Hello { name, playbook: playbook.as_ref().map(|held| held.hash().0) });
        Self {
            inbox: Inbox::default(),
            outbox,
            events: EventQueue::new(),
            peer: None,
            library: Library::new(playbook),
            roster: None,
            play: None,
            clips: ClipInbox::default(),
            stats: PlayStats::default(),
            advanced_at: Duration::ZERO,
        }
    }

    /// Takes the next bytes of the reliable lane. After an error, close the connection.
    pub fn receive_stream(&mut self, bytes: &[u8]) -> Result<(), Close> {
        let mut inbox = std::mem::take(&mut self.inbox);
        inbox.each(bytes, |frame| self.handle(frame))?;
        self.inbox = inbox;
        Ok(())
    }

    /// Takes a datagram. After an error, close the connection.
    pub fn receive_datagram(&mut self, now: Duration, datagram: &[u8]) -> Result<(), Close> {
        let (mut shared, mut own) = (None, None);
        frame::each_in_datagram(datagram, |frame| {
            match frame.channel {
                Channel::Snapshot => shared = Some(frame.payload),
                Channel::Own => own = Some(frame.payload),
                _ => return Err(Violation::Unexpected("a server's datagrams hold snapshots")),
            }
            Ok(())
        })?;
        if let (Some(play), Some(shared)) = (&mut self.play, shared) {
            play.receive(now, &Snapshot::decode(shared, own)?, &mut self.stats)?;
        }
        Ok(())
    }

    /// Queues a request. The answer comes as an [`Event`].
    pub fn request(&mut self, request: &Request) {
        self.outbox.send(request);
    }

    /// When to call [`advance`](Self::advance) next.
    pub fn next_tick(&self) -> Duration {
        // Never later than a tick from the last call, since the server may have news before then.
        let poll = self.advanced_at + TICK;
        let due = self.play.as_ref().and_then(Play::next_tick);
        due.filter(|&due| due > self.advanced_at && due < poll + TICK / 2).unwrap_or(poll)
    }

    /// Predicts each tick that is due, with an input from `controls`, and queues those inputs.
    pub fn advance(&mut self, now: Duration, controls: impl FnMut(&View<'_>) -> Input) {
        self.advanced_at = now;
        if let Some(play) = &mut self.play {
            play.advance(now, controls, &mut self.outbox, &mut self.stats);
        }
    }

    /// What to send, or why to close the connection.
    pub fn outbox(&mut self) -> Result<&mut Outbox, Close> {
        self.outbox.check().map(|()| &mut self.outbox)
    }

    /// The oldest event that has not been polled.
    pub fn poll_event(&mut self) -> Option<Event> {
        self.events.pop()
    }

    /// Who the server knows this client as, once it has answered the hello.
    pub fn peer(&self) -> Option<PeerId> {
        self.peer
    }

    /// The playbook that the server wants, unless it is still on its way.
    pub fn playbook(&self) -> Option<&Arc<Playbook>> {
        self.library.wanted()
    }

    /// The room that the client is in.
    pub fn roster(&self) -> Option<&Roster> {
        self.roster.as_ref()
    }

    /// The match as of the server's newest snapshot.
    pub fn confirmed(&self) -> Option<View<'_>> {
        self.play.as_ref()?.confirmed()
    }

    /// The match as this client should show it: predicted for a player, confirmed for a watcher.
    pub fn view(&self) -> Option<View<'_>> {
        self.play.as_ref()?.view()
    }

    /// Totals over every match on this connection.
    pub fn stats(&self) -> PlayStats {
        self.stats
    }

    fn handle(&mut self, Frame { channel, payload }: Frame<'_>) -> Result<(), Violation> {
        match (channel, self.peer) {
            (Channel::Session, None) => self.peer = Some(Welcome::decode(payload)?.peer),
            (_, None) => return Err(Violation::Unexpected("the first message must be a welcome")),
            (Channel::Lobby, _) => self.on_lobby(LobbyNews::decode(payload)?),
            (Channel::Playbook, _) => self.on_playbook(&PlaybookNews::decode(payload)?)?,
            (Channel::Match, Some(me)) => self.on_match(MatchNews::decode(payload)?, me)?,
            (Channel::Events, _) => {
                let play = self.play.as_ref().ok_or(Violation::Unexpected("no match is on"))?;
                if let Some(event) = play.read_events(payload)? {
                    self.events.push(event);
                }
            }
            (Channel::Clips, _) => {
                if let Some(event) = self.clips.receive(&ClipNews::decode(payload)?)? {
                    self.events.push(event);
                }
            }
            _ => return Err(Violation::Unexpected("a server cannot send that on the stream")),
        }
        Ok(())
    }

    fn on_lobby(&mut self, news: LobbyNews) {
        self.events.push(match news {
            LobbyNews::Rooms(rooms) => Event::Rooms(rooms),
            LobbyNews::Roster(roster) => Event::Roster(self.roster.insert(roster).clone()),
            LobbyNews::Refused(refusal) => Event::Refused(refusal),
            LobbyNews::Left => {
                (self.roster, self.play) = (None, None);
                Event::Left
            }
        });
    }

    fn on_playbook(&mut self, news: &PlaybookNews<'_>) -> Result<(), Violation> {
        let (loaded, downloaded) = match *news {
            PlaybookNews::Offer(offer) => (self.library.on_offer(offer, &mut self.outbox), false),
            PlaybookNews::Chunk(bytes) => (self.library.on_chunk(bytes, &mut self.outbox)?, true),
        };
        if let Some(playbook) = loaded {
            self.events.push(Event::Playbook { playbook, downloaded });
        }
        self.load_games()
    }

    fn on_match(&mut self, news: MatchNews, me: PeerId) -> Result<(), Violation> {
        match (news, &mut self.play) {
            (MatchNews::Start(fixture, era), None) => {
                self.play = Some(Play::new(fixture, era, me));
                self.events.push(Event::MatchStarted);
            }
            (MatchNews::Swap(era), Some(play)) => play.announce(era)?,
            (MatchNews::End(outcome), Some(_)) => {
                self.play = None;
                self.events.push(Event::MatchEnded(outcome));
            }
            _ => return Err(Violation::Unexpected("a match starts, swaps and ends in that order")),
        }
        self.load_games()
    }

    /// A match may be announced before its playbook arrives, or after.
    fn load_games(&mut self) -> Result<(), Violation> {
        self.play.as_mut().map_or(Ok(()), |play| play.schedule.load(&self.library))
    }
}
