//! The client's side of the protocol: the handshake, the lobby, and the match that it is in.

mod in_match;
mod training;

use std::sync::Arc;
use std::time::Duration;

use setpiece_playbook::Playbook;
use setpiece_protocol::limits::REPORT_INTERVAL;
use setpiece_protocol::time::TICK;
use setpiece_protocol::wire::{
    Channel, ChatRequest, ClipUpdate, ControlMessage, Hello, Inbox, LobbyUpdate, MatchUpdate,
    MessageFrame, PROTOCOL_VERSION, PlaybookUpdate, ProfileUpdate, Welcome, preamble,
};
use setpiece_protocol::{
    Access, Change, Chat, Close, Introduction, Level, Line, LobbyRequest, Name, Notice, Order,
    Outbox, PeerId, PlayerStatistics, Profile, Roster, Violation,
};
use setpiece_sim::Input;

use crate::clip_download::ClipDownload;
use crate::event::EventQueue;
use crate::playbook_download::PlaybookCache;
use crate::profile::ProfileCopy;
use crate::running_match::RunningMatch;
use crate::slow_motion::SlowMotion;
use crate::{Event, PlayStats, View};

/// A client: takes what the server sent and the time, and fills its outbox.
#[derive(Debug)]
pub struct ClientCore {
    inbox: Inbox,
    outbox: Outbox,
    events: EventQueue,
    welcome: Option<Welcome>,
    profile: ProfileCopy,
    next_report_at: Option<Duration>,
    playbooks: PlaybookCache,
    roster: Option<Roster>,
    running: Option<RunningMatch>,
    statistics: Vec<PlayerStatistics>,
    clips: ClipDownload,
    stats: PlayStats,
    advanced_at: Duration,
    slow_motion: SlowMotion,
}

impl ClientCore {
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
            profile: ProfileCopy::default(),
            next_report_at: None,
            playbooks: PlaybookCache::new(playbook),
            roster: None,
            running: None,
            statistics: Vec::new(),
            clips: ClipDownload::default(),
            stats: PlayStats::default(),
            advanced_at: Duration::ZERO,
            slow_motion: SlowMotion::default(),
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
        self.outbox.send(&ChatRequest { team_only, text });
    }

    /// Queues an order about another player.
    pub fn moderate(&mut self, order: &Order) {
        self.outbox.send(order);
    }

    /// Queues changes to the profile, and returns the number that [`Event::Saved`] will carry.
    pub fn save_profile(&mut self, changes: Vec<Change>) -> u32 {
        let result = self.profile.save(changes, &mut self.outbox);
        let serial = self.profile.last_serial;
        if result.is_err() {
            self.events.push(Event::Saved { serial, result });
        }
        serial
    }

    /// Queues a request. The answer comes as an [`Event`]. Make none before the welcome.
    pub fn request(&mut self, request: &LobbyRequest) {
        self.outbox.send(request);
    }

    /// When to call [`advance`](Self::advance) next.
    pub fn next_tick(&self) -> Duration {
        // Never later than a tick from the last call, since the server may have news before then.
        let poll = self.advanced_at + TICK;
        let due = self
            .running
            .as_ref()
            .and_then(RunningMatch::next_tick)
            .and_then(|it| self.slow_motion.outside(it));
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
        if let Some(running) = &mut self.running {
            let now = self.slow_motion.in_match(now);
            running.advance(now, controls, &mut self.outbox, &mut self.stats, &mut self.events);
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
        self.profile.stored.as_ref().map(|(profile, access)| (profile, *access))
    }

    /// The playbook that the server wants, unless it is still on its way.
    pub fn playbook(&self) -> Option<&Arc<Playbook>> {
        self.playbooks.wanted()
    }

    /// The room that the client is in.
    pub fn roster(&self) -> Option<&Roster> {
        self.roster.as_ref()
    }

    /// The match as of the server's newest snapshot.
    pub fn confirmed(&self) -> Option<View<'_>> {
        self.running.as_ref()?.confirmed()
    }

    /// The match as this client should show it: predicted for a player, confirmed for a watcher.
    pub fn view(&self) -> Option<View<'_>> {
        self.running.as_ref()?.view()
    }

    /// Whether the server has stopped the match for this player.
    pub fn is_paused(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.is_paused)
    }

    /// The latest match's figures as they were last sent, in the order of its line-up.
    pub fn statistics(&self) -> &[PlayerStatistics] {
        &self.statistics
    }

    /// Totals over every match on this connection.
    pub fn stats(&self) -> PlayStats {
        self.stats
    }

    fn handle(
        &mut self,
        MessageFrame { channel, payload }: MessageFrame<'_>,
    ) -> Result<(), Violation> {
        match (channel, self.peer()) {
            (Channel::Session, None) => self.welcome = Some(Welcome::decode(payload)?),
            (_, None) => return Err(Violation::Unexpected("the first message must be a welcome")),
            (Channel::Lobby, _) => self.on_lobby(LobbyUpdate::decode(payload)?),
            (Channel::Chat, _) => self.events.push(Event::Chat(Chat::decode(payload)?)),
            (Channel::Powers, _) => self.events.push(Event::Ordered(Order::decode(payload)?)),
            (Channel::Profile, _) => {
                self.events.push(self.profile.receive(ProfileUpdate::decode(payload)?));
            }
            (Channel::Playbook, _) => self.on_playbook(&PlaybookUpdate::decode(payload)?)?,
            (Channel::Match, Some(me)) => self.on_match(MatchUpdate::decode(payload)?, me)?,
            (Channel::Events, _) => {
                let running =
                    self.running.as_mut().ok_or(Violation::Unexpected("no match is on"))?;
                running.receive_events(payload, &mut self.events)?;
            }
            (Channel::Cues, _) => self.on_cue(payload)?,
            (Channel::Training, _) => self.on_training(payload)?,
            (Channel::Clips, _) => {
                if let Some(event) = self.clips.receive(&ClipUpdate::decode(payload)?)? {
                    self.events.push(event);
                }
            }
            (
                Channel::Session
                | Channel::Inputs
                | Channel::Snapshot
                | Channel::Own
                | Channel::Poses
                | Channel::Telemetry,
                _,
            ) => return Err(Violation::Unexpected("a server cannot send that on the stream")),
        }
        Ok(())
    }

    fn on_lobby(&mut self, update: LobbyUpdate) {
        self.events.push(match update {
            LobbyUpdate::Rooms(rooms) => Event::Rooms(rooms),
            LobbyUpdate::Roster(roster) => Event::Roster(self.roster.insert(roster).clone()),
            LobbyUpdate::Refused(refusal) => Event::Refused(refusal),
            LobbyUpdate::Left => {
                (self.roster, self.running) = (None, None);
                Event::Left
            }
            LobbyUpdate::Removed(why) => {
                (self.roster, self.running) = (None, None);
                Event::Removed(why)
            }
            LobbyUpdate::Notice(notice) => {
                if let (Notice::Level(level), Some(welcome)) = (&notice, &mut self.welcome) {
                    welcome.level = *level;
                }
                Event::Notice(notice)
            }
        });
    }

    fn on_playbook(&mut self, update: &PlaybookUpdate<'_>) -> Result<(), Violation> {
        let (loaded, downloaded) = match *update {
            PlaybookUpdate::Offer(offer) => {
                (self.playbooks.on_offer(offer, &mut self.outbox), false)
            }
            PlaybookUpdate::Chunk(bytes) => {
                (self.playbooks.on_chunk(bytes, &mut self.outbox)?, true)
            }
        };
        if let Some(playbook) = loaded {
            self.events.push(Event::Playbook { playbook, downloaded });
        }
        self.load_games()
    }

    fn on_match(&mut self, update: MatchUpdate, me: PeerId) -> Result<(), Violation> {
        match (update, &mut self.running) {
            (MatchUpdate::Start(setup, era), None) => {
                self.running = Some(RunningMatch::new(setup, era, me));
                self.statistics.clear();
                self.events.push(Event::MatchStarted);
            }
            (MatchUpdate::Swap(era), Some(running)) => running.announce(era)?,
            (MatchUpdate::Paused(is_paused), Some(running)) => running.is_paused = is_paused,
            (MatchUpdate::Statistics(players), Some(_)) => self.statistics = players,
            (MatchUpdate::End(outcome), Some(_)) => {
                self.running = None;
                self.events.push(Event::MatchEnded(outcome));
            }
            _ => return Err(Violation::Unexpected("a match starts, swaps and ends in that order")),
        }
        self.follow_slowdown();
        self.load_games()
    }

    /// A match may be announced before its playbook arrives, or after.
    fn load_games(&mut self) -> Result<(), Violation> {
        self.running.as_mut().map_or(Ok(()), |running| running.schedule.load(&self.playbooks))
    }
}
