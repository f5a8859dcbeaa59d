//! What a client tells its caller.

use std::collections::VecDeque;
use std::sync::Arc;

use setpiece_playbook::{Playbook, Ticks};
use setpiece_protocol::limits::MAX_QUEUED_EVENTS;
use setpiece_protocol::{
    Access, Chat, Listing, Notice, Order, Outcome, PeerId, Profile, Refusal, Removal, Roster,
    SaveError,
};
use setpiece_replay::{ClipId, ClipReason, Replay};
use setpiece_sim::training::PieceId;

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
    /// The client is out of its room, though it did not ask.
    Removed(Removal),
    /// The server turned a request down.
    Refused(Refusal),
    /// Someone in the room typed a line. A client hears its own too.
    Chat(Chat),
    /// The server has something to tell the player.
    Notice(Notice),
    /// This client's order was carried out.
    Ordered(Order),
    /// The player's profile has arrived, or has changed other than by their own save.
    #[non_exhaustive]
    Profile {
        /// All of it.
        profile: Profile,
        /// Whether it can be saved. Tell the player if not.
        access: Access,
        /// Settings whose stored value was out of bounds, and which are back at their defaults.
        corrected: Vec<String>,
    },
    /// A save is committed, or was refused whole.
    #[non_exhaustive]
    Saved {
        /// The number that the save was given.
        serial: u32,
        /// Whether it is committed.
        result: Result<(), SaveError>,
    },
    /// The room has a match on: it has just locked, or the client came to watch or came back.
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
    /// This player's move has met the ball. Play its sound now, and not when it is in
    /// [`Played`](Self::Played).
    ///
    /// It comes as soon as the prediction shows the touch, or else with the server's word of it.
    #[non_exhaustive]
    Touch {
        /// The tick. The server's event for it has the same, unless the prediction was corrected.
        tick: Ticks,
        /// The move.
        play: setpiece_sim::Play,
        /// Whether the prediction showed it. If not, the server has already given it.
        predicted: bool,
    },
    /// The server did not give a touch that was predicted, and the ball is being corrected.
    #[non_exhaustive]
    TouchLost {
        /// The tick of that touch.
        tick: Ticks,
    },
    /// A member of the room sent a cue.
    #[non_exhaustive]
    Cue {
        /// Who sent it.
        from: PeerId,
        /// The cue, which the server has checked.
        cue: setpiece_protocol::Cue,
    },
    /// This client's edit of a training routine was made.
    #[doc(hidden)]
    #[non_exhaustive]
    Edited {
        /// The pieces that it placed or changed.
        pieces: Vec<PieceId>,
        /// Whether any was put on another, and went to a free spot instead.
        displaced: bool,
    },
    /// The match is over, and the room is gathering again.
    MatchEnded(Outcome),
    /// A clip has arrived: of a goal, of a call under review, or one that was asked for.
    #[doc(hidden)]
    #[non_exhaustive]
    Clip {
        /// Which clip of its match. A goal's comes again if the goal is reviewed.
        id: ClipId,
        /// Why it is worth watching.
        reason: ClipReason,
        /// The clip, ready to play.
        replay: Arc<Replay>,
    },
}

/// Events for the caller, oldest first. If the caller never polls, the oldest are dropped.
#[derive(Debug, Default)]
pub(crate) struct EventQueue(VecDeque<Event>);

impl EventQueue {
    pub fn push(&mut self, event: Event) {
        if self.0.len() == MAX_QUEUED_EVENTS {
            self.0.pop_front();
        }
        self.0.push_back(event);
    }

    pub fn pop(&mut self) -> Option<Event> {
        self.0.pop_front()
    }
}
