//! One room: its members and settings, the countdown, and its match.
//!
//! Each method takes its inputs as arguments and leaves its outputs in a [`RoomContext`].

mod chat;
mod creator;
mod idlers;
mod match_lifecycle;
mod match_messages;
mod members;
mod seating;
#[cfg(test)]
mod tests;
mod training;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use setpiece_playbook::{Playbook, Ticks};
use setpiece_protocol::guard::{Rate, Subnet, TokenBucket};
use setpiece_protocol::wire::HashBytes;
use setpiece_protocol::{
    Listing, Password, PeerId, Phase, PlayerKey, Role, RoomId, RoomSettings, Roster,
};
use setpiece_replay::Clip;
use setpiece_sim::State;
use setpiece_sim::training::RoutineEditor;

use self::idlers::Idlers;
pub(crate) use self::members::Entrant;
use self::members::{HeldPlace, MemberDetails};
use crate::live_match::LiveMatch;
use crate::room_io::{PeerOutput, RoomContext};

/// A roster is long and goes to everyone, so changes that come faster than this share one.
const ROSTER_RATE: Rate = Rate::new(100, Duration::from_secs(20));

#[derive(Debug)]
pub(crate) struct Room {
    roster: Roster,
    /// One for each member of the roster.
    details: BTreeMap<PlayerKey, MemberDetails>,
    /// One for each member who is away.
    held: Vec<HeldPlace>,
    /// There is one exactly while the roster's phase is [`Phase::Locked`].
    live_match: Option<LiveMatch>,
    /// The latest match's clips, which are kept until the next match starts.
    clips: Vec<Clip>,
    password: Option<Password>,
    idlers: Idlers,
    origin: Option<Subnet>,
    /// A training room's routine, which outlasts its sessions.
    routine_editor: RoutineEditor,
    /// Whether the roster has changed since its members were last told so.
    roster_changed: bool,
    roster_allowance: TokenBucket,
}

impl Room {
    pub fn new(
        room: RoomId,
        settings: RoomSettings,
        creator: PeerId,
        origin: Option<Subnet>,
        password: Option<Password>,
    ) -> Self {
        Self {
            roster: Roster::new(room, settings, creator, password.is_some()),
            details: BTreeMap::new(),
            held: Vec::new(),
            live_match: None,
            clips: Vec::new(),
            password,
            idlers: Idlers::default(),
            origin,
            routine_editor: RoutineEditor::default(),
            roster_changed: false,
            roster_allowance: TokenBucket::new(ROSTER_RATE),
        }
    }

    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    pub fn listing(&self) -> Listing {
        self.roster.listing()
    }

    pub fn password(&self) -> Option<Password> {
        self.password
    }

    /// Where it was made from, unless that was this machine. It counts against that address's share
    /// of rooms for as long as it lasts, whoever leaves.
    pub fn origin(&self) -> Option<Subnet> {
        self.origin
    }

    /// The state of its match, if one is on.
    pub fn state(&self) -> Option<&State> {
        self.live_match.as_ref().map(LiveMatch::state)
    }

    pub fn tick(&mut self, context: &mut RoomContext<'_>) {
        self.free_expired_places(context);
        self.replace_idle_creator(context);
        if self.live_match.is_some() {
            self.step_match(context);
        } else if let Phase::Countdown { left, .. } = &mut self.roster.phase {
            match left.0.checked_sub(1) {
                Some(ticks) => left.0 = ticks,
                None => self.start_match(context),
            }
        }
        if self.roster_changed && self.roster_allowance.take(1, context.now) {
            self.roster_changed = false;
            context.out.push_to_each(&self.roster.members, || PeerOutput::RosterChanged);
        }
    }

    /// Every change to the roster comes through here, to start or stop the countdown.
    pub fn on_roster_change(&mut self, context: &RoomContext<'_>) {
        self.roster_changed = true;
        let Roster { creator, members, .. } = &mut self.roster;
        if !members.iter().any(|member| member.peer == *creator) {
            *creator = members.first().map_or(PeerId::NOBODY, |member| member.peer);
        }
        // Between matches everyone must be able to see who will referee, so a place at the desk is
        // kept only through a match.
        if self.live_match.is_none() {
            let Roster { appointed, members, .. } = &mut self.roster;
            appointed.take_if(|key| {
                !members.iter().any(|it| it.key == *key && it.role == Role::Official)
            });
        }
        let can_start = seating::can_start(&self.roster) && !context.draining;
        if can_start && self.roster.phase == Phase::Gathering {
            let is_training = self.roster.settings.training;
            self.roster.phase =
                Phase::countdown(if is_training { Ticks(0) } else { context.config.countdown });
        } else if !can_start && self.live_match.is_none() {
            self.roster.phase = Phase::Gathering;
        }
    }

    /// Offers every member the playbook that the room needs, and notes who has loaded it.
    pub fn offer_playbook(&mut self, context: &mut RoomContext<'_>) {
        let needed = self.needed_playbook(context);
        context
            .out
            .push_to_each(&self.roster.members, || PeerOutput::NeedsPlaybook(Arc::clone(&needed)));
        let mut changed = false;
        for member in self.roster.members.iter_mut().filter(|member| !member.away) {
            let has_it = self.details.get(&member.key).is_some_and(|it| it.has_loaded(&needed));
            changed |= std::mem::replace(&mut member.has_playbook, has_it) != has_it;
        }
        if changed {
            self.on_roster_change(context);
        }
    }

    pub fn on_playbook_loaded(
        &mut self,
        id: PeerId,
        hash: HashBytes,
        context: &mut RoomContext<'_>,
    ) {
        let member = self.roster.members.iter().find(|member| member.peer == id);
        if let Some(details) = member.and_then(|member| self.details.get_mut(&member.key)) {
            details.loaded_playbook = Some(hash);
        }
        self.offer_playbook(context);
    }

    /// The match's own playbook, unless there is no match or a tuning room is free to swap.
    fn needed_playbook(&self, context: &RoomContext<'_>) -> Arc<Playbook> {
        let is_fixed = |it: &&LiveMatch| it.is_swapping() || !self.roster.settings.tuning;
        Arc::clone(
            self.live_match.as_ref().filter(is_fixed).map_or(context.playbook, LiveMatch::playbook),
        )
    }
}

#[cfg(feature = "fault-injection")]
impl Room {
    pub fn corrupt_roster(&mut self) {
        self.roster.has_password ^= true;
    }

    pub fn corrupt_match(&mut self) {
        self.live_match.iter_mut().for_each(LiveMatch::corrupt);
    }
}
