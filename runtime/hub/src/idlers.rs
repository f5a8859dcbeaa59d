//! Those who keep a room from starting: its creator removes them, or is replaced for being one.

use std::collections::VecDeque;
use std::time::Duration;

use setpiece_protocol::limits::{BARRED_FOR, CREATOR_IDLE_AFTER, MAX_MEMBERS, WAVERING_FOR};
use setpiece_protocol::{Level, Member, PeerId, Phase, PlayerKey, Refusal, Removal};

use crate::peer::Peers;
use crate::room::{Room, Shared};

#[derive(Debug, Default)]
pub(crate) struct Idlers {
    /// Those whom the creator removed.
    barred: Marks,
    /// Those who stopped a countdown.
    waverers: Marks,
    /// The creator who is keeping ready players waiting, and since when they have been silent.
    awaited: Option<(PeerId, Duration)>,
}

/// Keys, each until a time, the latest first.
#[derive(Debug, Default)]
struct Marks(VecDeque<(PlayerKey, Duration)>);

impl Marks {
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

    /// Notes that someone is at their keyboard.
    pub fn hear_from(&mut self, peer: PeerId) {
        self.awaited.take_if(|awaited| awaited.0 == peer);
    }
}

impl Room {
    pub fn remove_idler(
        &mut self,
        by: PeerId,
        idler: PeerId,
        peers: &mut Peers,
        shared: &mut Shared,
    ) -> Result<(), Refusal> {
        self.check_creator(by)?;
        let own_level = self.member(by)?.level;
        let &mut Member { key, level, role, ready, has_playbook, .. } =
            self.member(idler).map_err(|_| Refusal::NoSuchPlayer)?;
        if self.play.is_some() {
            return Err(Refusal::Locked);
        } else if ready && has_playbook && !self.idlers.waverers.has(key, shared.now) || idler == by
        {
            return Err(Refusal::NotIdle);
        } else if role.team().is_none() && level >= Level::Official && level >= own_level {
            // They hold nothing up, and a room must not be able to shut its moderators out.
            return Err(Refusal::Outranked);
        }
        self.idlers.barred.add(key, shared.now + BARRED_FOR);
        self.send_away(idler, key, Removal::Idle, peers, shared);
        Ok(())
    }

    /// Marks a player who has just stopped being ready during a countdown. Otherwise one who was
    /// ready again at once could stop every countdown, and never be seen to idle.
    pub fn note_wavering(&mut self, id: PeerId, now: Duration) {
        if matches!(self.roster.phase, Phase::Countdown { .. })
            && let Ok(&mut Member { key, ready: false, .. }) = self.member(id)
        {
            self.idlers.waverers.add(key, now + WAVERING_FOR);
        }
    }

    /// Hands the room to the first who is ready, once a creator who is not has been silent for too
    /// long. One who is still waiting for players keeps it, as does a league's official.
    pub fn replace_idle_creator(&mut self, shared: &Shared) {
        let (roster, creator) = (&self.roster, self.roster.creator);
        let is_idle = |it: &Member| it.peer == creator && !it.ready && it.level < Level::Official;
        let is_awaited = roster.phase == Phase::Gathering
            && roster.players().count() >= roster.settings.min_players.into()
            && roster.members.iter().any(is_idle);
        let heir = is_awaited.then(|| roster.players().find(|it| it.ready)).flatten();
        self.idlers.awaited.take_if(|awaited| heir.is_none() || awaited.0 != creator);
        let Some(heir) = heir.map(|it| it.peer) else { return };
        let (_, since) = *self.idlers.awaited.get_or_insert((creator, shared.now));
        if shared.now >= since + CREATOR_IDLE_AFTER {
            self.roster.creator = heir;
            self.on_change(shared);
        }
    }
}
