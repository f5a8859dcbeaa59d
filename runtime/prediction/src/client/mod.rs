//! The client's side of the protocol: the handshake, the lobby, and the match that it is in.

mod clips;
mod clock;
mod event;
mod library;
mod netcode;
mod play;
mod poses;
mod prediction;
mod profile;
mod scene;
mod schedule;
mod snapshots;
mod touches;
mod training;

use std::sync::Arc;
use std::time::Duration;

use setpiece_playbook::Playbook;
use setpiece_protocol::close::Violation;
use setpiece_protocol::limits::REPORT_INTERVAL;
use setpiece_protocol::outbox::EventQueue;
use setpiece_protocol::time::TICK;
use setpiece_protocol::wire::control::{ClipNews, Control, MatchNews, PlaybookNews};
use setpiece_protocol::wire::frame::{Channel, Frame, Inbox};
use setpiece_protocol::wire::lobby::{Hello, LobbyNews, ProfileNews, Say, Welcome};
use setpiece_protocol::wire::preamble::{PROTOCOL_VERSION, preamble};
use setpiece_protocol::{
    Access, Change, Chat, Close, Introduction, Level, Line, Name, Notice, Order, Outbox, PeerId,
    Profile, Request, Roster,
};
use setpiece_sim::Input;

use self::clips::ClipInbox;
pub use self::event::Event;
use self::library::Library;
use self::play::Play;
pub use self::play::{PlayStats, View};
use self::profile::Keeper;
pub use self::scene::Scene;
use self::training::Pace;

/// A client: takes what the server sent and the time, and fills its outbox.
#[derive(Debug)]
pub struct Client {
    inbox: Inbox,
    outbox: Outbox,
    events: EventQueue<Event>,
    welcome: Option<Welcome>,
    keeper: Keeper,
    next_report_at: Option<Duration>,
    library: Library,
    roster: Option<Roster>,
    play: Option<Play>,
    clips: ClipInbox,
    stats: PlayStats,
    advanced_at: Duration,
    pace: Pace,
}

impl Client {
    /// A client with its hello queued. It fetches the server's playbook unless that is `playbook`.
    pub fn new(introduction: Introduction, playbook: Option<Arc<Playbook>>) -> Self {
        let mut outbox = Outbox::default();
        outbox.send_bytes(&preamble(PROTOCOL_VERSION));
        outbox.start_counting();
        outbox.send(&Hello { introduction, playbook: playbook.as_ref().map(|held| held.hash().0) });
        Self {
            inbox: Inbox::default(),
            outbox,
            events: EventQueue::default(),
            welcome: None,
            keeper: Keeper::default(),
            next_report_at: None,
            library: Library::new(playbook),
            roster: None,
            play: None,
            clips: ClipInbox::default(),
            stats: PlayStats::default(),
            advanced_at: Duration::ZERO,
            pace: Pace::default(),
        }
    }

    /// Takes the next bytes of the reliable lane. After an error, close the connection.
    pub fn receive_stream(&mut self, bytes: &[u8]) -> Result<(), Close> {
        let mut inbox = std::mem::take(&mut self.inbox);
        inbox.each(bytes, |frame| self.handle(frame))?;
        self.inbox = inbox;
        Ok(())
    }

    /// Queues a line of chat for the room, or for this client's side of it.
    pub fn say(&mut self, text: Line, team_only: bool) {
        self.outbox.send(&Say { team_only, text });
    }

    /// Queues an order about another player.
    pub fn moderate(&mut self, order: &Order) {
        self.outbox.send(order);
    }

    /// Queues changes to the profile, and returns the number that [`Event::Saved`] will carry.
    pub fn save_profile(&mut self, changes: Vec<Change>) -> u32 {
        let result = self.keeper.save(changes, &mut self.outbox);
        let serial = self.keeper.last_serial;
        if result.is_err() {
            self.events.push(Event::Saved { serial, result });
        }
        serial
    }

    /// Queues a request. The answer comes as an [`Event`]. Make none before the welcome.
    pub fn request(&mut self, request: &Request) {
        self.outbox.send(request);
    }

    /// When to call [`advance`](Self::advance) next.
    pub fn next_tick(&self) -> Duration {
        // Never later than a tick from the last call, since the server may have news before then.
        let poll = self.advanced_at + TICK;
        let due = self.play.as_ref().and_then(Play::next_tick).map(|it| self.pace.outside(it));
        due.filter(|&due| due > self.advanced_at && due < poll + TICK / 2).unwrap_or(poll)
    }

    /// Predicts each tick that is due, with an input from `controls`, and queues those inputs.
    pub fn advance(&mut self, now: Duration, controls: impl FnMut(&View<'_>) -> Input) {
        self.advanced_at = now;
        if self.welcome.is_some()
            && now >= *self.next_report_at.get_or_insert(now + REPORT_INTERVAL)
        {
            self.next_report_at = Some(now + REPORT_INTERVAL);
            self.outbox.send_report();
        }
        if let Some(play) = &mut self.play {
            let now = self.pace.in_match(now);
            play.advance(now, controls, &mut self.outbox, &mut self.stats, &mut self.events);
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
        self.welcome.as_ref().map(|welcome| welcome.peer)
    }

    /// The name that the server knows this client by.
    pub fn name(&self) -> Option<&Name> {
        self.welcome.as_ref().map(|welcome| &welcome.name)
    }

    /// The player's power on this server.
    pub fn level(&self) -> Level {
        self.welcome.as_ref().map_or(Level::Player, |welcome| welcome.level)
    }

    /// Whether the server gave this connection the place that the player's last one had.
    pub fn resumed(&self) -> bool {
        self.welcome.as_ref().is_some_and(|welcome| welcome.resumed)
    }

    /// The profile as it is stored, once it has arrived.
    pub fn profile(&self) -> Option<(&Profile, Access)> {
        self.keeper.profile.as_ref().map(|(profile, access)| (profile, *access))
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
        match (channel, self.peer()) {
            (Channel::Session, None) => self.welcome = Some(Welcome::decode(payload)?),
            (_, None) => return Err(Violation::Unexpected("the first message must be a welcome")),
            (Channel::Lobby, _) => self.on_lobby(LobbyNews::decode(payload)?),
            (Channel::Chat, _) => self.events.push(Event::Chat(Chat::decode(payload)?)),
            (Channel::Powers, _) => self.events.push(Event::Ordered(Order::decode(payload)?)),
            (Channel::Profile, _) => {
                self.events.push(self.keeper.receive(ProfileNews::decode(payload)?));
            }
            (Channel::Playbook, _) => self.on_playbook(&PlaybookNews::decode(payload)?)?,
            (Channel::Match, Some(me)) => self.on_match(MatchNews::decode(payload)?, me)?,
            (Channel::Events, _) => {
                let play = self.play.as_mut().ok_or(Violation::Unexpected("no match is on"))?;
                play.receive_events(payload, &mut self.events)?;
            }
            (Channel::Cues, _) => self.on_cue(payload)?,
            (Channel::Training, _) => self.on_training(payload)?,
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
            LobbyNews::Removed(why) => {
                (self.roster, self.play) = (None, None);
                Event::Removed(why)
            }
            LobbyNews::Notice(notice) => {
                if let (Notice::Level(level), Some(welcome)) = (&notice, &mut self.welcome) {
                    welcome.level = *level;
                }
                Event::Notice(notice)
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
        self.keep_pace();
        self.load_games()
    }

    /// A match may be announced before its playbook arrives, or after.
    fn load_games(&mut self) -> Result<(), Violation> {
        self.play.as_mut().map_or(Ok(()), |play| play.schedule.load(&self.library))
    }
}
