//! Members who keep a room from starting. The creator can remove them, and an idle creator is
//! replaced.

use std::collections::VecDeque;
use std::time::Duration;

use setpiece_protocol::limits::{BARRED_FOR, CREATOR_IDLE_AFTER, IDLE_AFTER_UNREADY, MAX_MEMBERS};
use setpiece_protocol::{Level, Member, PeerId, Phase, PlayerKey, Refusal, Removal};

use super::Room;
use crate::room_io::RoomContext;

#[derive(Debug, Default)]
pub(super) struct Idlers {
    /// Those whom the creator removed.
    barred: ExpiringKeys,
    /// Those who stopped a countdown.
    stopped_countdown: ExpiringKeys,
    /// The creator who is keeping ready players waiting, and since when they have been silent.
    idle_creator: Option<(PeerId, Duration)>,
}

/// Keys, each until a time, the latest first.
#[derive(Debug, Default)]
struct ExpiringKeys(VecDeque<(PlayerKey, Duration)>);

impl ExpiringKeys {
    fn add(&mut self, key: PlayerKey, until: Duration) {
        self.0.retain(|mark| mark.0 != key);
        self.0.push_front((key, until));
        self.0.truncate(MAX_MEMBERS);
    }

    fn has(&self, key: PlayerKey, now: Duration) -> bool {
        self.0.iter().any(|&(marked, until)| marked == key && now < until)
    }
}

impl Idlers {
    pub fn is_barred(&self, key: PlayerKey, now: Duration) -> bool {
        self.barred.has(key, now)
    }
}

impl Room {
    /// Notes that someone is at their keyboard.
    pub fn note_activity(&mut self, peer: PeerId) {
        self.idlers.idle_creator.take_if(|idle| idle.0 == peer);
    }

    pub fn remove_idler(
        &mut self,
        by: PeerId,
        idler: PeerId,
        context: &mut RoomContext<'_>,
    ) -> Result<(), Refusal> {
        self.check_creator(by)?;
        let own_level = self.member(by)?.level;
        let &mut Member { key, level, role, ready, has_playbook, .. } =
            self.member(idler).map_err(|_| Refusal::NoSuchPlayer)?;
        if self.live_match.is_some() {
            return Err(Refusal::Locked);
        } else if ready && has_playbook && !self.idlers.stopped_countdown.has(key, context.now)
            || idler == by
        {
            return Err(Refusal::NotIdle);
        } else if role.team().is_none() && level >= Level::Official && level >= own_level {
            // They hold nothing up, and a room must not be able to shut its moderators out.
            return Err(Refusal::Outranked);
        }
        self.idlers.barred.add(key, context.now + BARRED_FOR);
        self.remove_member(idler, key, Removal::Idle, context);
        Ok(())
    }

    /// Marks a player who has just stopped being ready during a countdown. Otherwise one who was
    /// ready again at once could stop every countdown, and never be seen to idle.
    pub(super) fn note_stopped_countdown(&mut self, id: PeerId, now: Duration) {
        if matches!(self.roster.phase, Phase::Countdown { .. })
            && let Ok(&mut Member { key, ready: false, .. }) = self.member(id)
        {
            self.idlers.stopped_countdown.add(key, now + IDLE_AFTER_UNREADY);
        }
    }

    /// Hands the room to the first who is ready, once a creator who is not has been silent for too
    /// long. One who is still waiting for players keeps it, as does a league's official.
    pub(super) fn replace_idle_creator(&mut self, context: &RoomContext<'_>) {
        let (roster, creator) = (&self.roster, self.roster.creator);
        let is_idle = |it: &Member| {
            it.peer == creator && !it.ready && self.level_here(it.key, it.level) < Level::Official
        };
        let is_holding_up = roster.phase == Phase::Gathering
            && roster.players().count() >= roster.settings.min_players.into()
            && roster.members.iter().any(is_idle);
        let successor = is_holding_up.then(|| roster.players().find(|it| it.ready)).flatten();
        self.idlers.idle_creator.take_if(|idle| successor.is_none() || idle.0 != creator);
        let Some(successor) = successor.map(|it| it.peer) else { return };
        let (_, since) = *self.idlers.idle_creator.get_or_insert((creator, context.now));
        if context.now >= since + CREATOR_IDLE_AFTER {
            self.roster.creator = successor;
            self.on_roster_change(context);
        }
    }
}
