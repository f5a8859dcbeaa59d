//! A player's move state: what is equipped, pressed, running and cooling down.

use arrayvec::ArrayVec;
use setpiece_playbook::{MoveId, MovesetId, Part, Set, TICK_RATE, Ticks};

use super::{Angles, is_feint};
use crate::move_timeline::MoveTimeline;
use crate::{Aim, Foot, Game, Heading};

/// Cooldowns that one player can have running. One more ends whichever was about to end first,
/// unless a category is still waiting for it.
pub(crate) const MAX_COOLDOWNS: usize = 32;
/// Ticks for which a full charge can be held before the shot goes by itself.
pub(crate) const OVERHOLD: u16 = TICK_RATE as u16;

/// How far a move has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MovePhase {
    /// Its limbs are not armed yet, and it can be cancelled.
    WindUp,
    /// It is a shot, held at the end of its wind-up. It can be cancelled.
    Charging,
    /// Its limbs are armed.
    Active,
    /// Its active window has closed.
    Recovery,
}

/// A move in progress.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Running {
    /// Which move.
    pub id: MoveId,
    /// The tick of the move that was last played, from 0. It stands still during a charge.
    pub age: u16,
    /// Ticks spent charging.
    pub charge: u16,
    /// Whether left and right are swapped.
    pub mirrored: bool,
    /// The way that the player set out.
    pub heading: Heading,
    pub(crate) charging: bool,
    /// The touches that were due when it last met the ball. It is unarmed until another is.
    pub(crate) spent: u8,
    /// Whether it has played the ball or fouled. A slide can foul only until then.
    pub(crate) landed: bool,
    /// Whether a late press started it. It then gives way to any other move in the same tick.
    pub(crate) late: bool,
}

impl Running {
    pub(crate) fn new(id: MoveId, heading: Heading, mirrored: bool) -> Self {
        let (charging, landed, late) = (false, false, false);
        Self { id, age: 0, charge: 0, mirrored, heading, charging, spent: 0, landed, late }
    }

    /// How far this move has got.
    #[inline]
    pub fn phase(&self, game: &Game) -> MovePhase {
        let window = &game.timeline(self.id).window;
        match self.age {
            _ if self.charging => MovePhase::Charging,
            age if age < window.start => MovePhase::WindUp,
            age if age < window.end => MovePhase::Active,
            _ => MovePhase::Recovery,
        }
    }

    /// Whether it can play the ball: it is active, and has a touch left.
    #[inline]
    pub fn is_armed(&self, game: &Game) -> bool {
        self.phase(game) == MovePhase::Active
            && game.timeline(self.id).touches_due(self.age) > self.spent
    }

    /// The charge so far, from 0 to 1. It is 1 for a move that does not charge.
    pub fn power(&self, game: &Game) -> f32 {
        match game.timeline(self.id).full_charge {
            0 => 1.0,
            full => f32::from(self.charge.min(full)) / f32::from(full),
        }
    }

    /// The parts that it arms, on the side that it is played.
    pub fn limbs(&self, game: &Game) -> Set<Part> {
        let named = game.playbook()[self.id].form.limbs;
        if self.mirrored {
            named.iter().fold(Set::EMPTY, |set, part| set.with(part.mirrored()))
        } else {
            named
        }
    }

    /// 1, or -1 if left and right are swapped.
    pub(crate) fn side(&self) -> f32 {
        if self.mirrored { -1.0 } else { 1.0 }
    }

    /// The heading that is `degrees` to the right of the way the player set out.
    pub(crate) fn bearing(&self, degrees: f32) -> Heading {
        self.heading.turned(degrees * self.side())
    }

    pub(crate) fn can_cancel(&self, game: &Game) -> bool {
        matches!(self.phase(game), MovePhase::WindUp | MovePhase::Charging)
    }

    pub(crate) fn spend(&mut self, game: &Game) {
        self.spent = game.timeline(self.id).touches_due(self.age);
    }

    pub(crate) fn targets<'a>(&self, game: &'a Game) -> &'a Angles {
        game.timeline(self.id).targets(self.age.saturating_sub(self.charging.into()), self.mirrored)
    }

    /// Goes on to the next tick, and says whether there is one.
    pub(crate) fn advance(&mut self, timeline: &MoveTimeline, held: bool) -> bool {
        self.age += u16::from(!self.charging);
        self.open(timeline, held);
        self.age < timeline.duration
    }

    /// Holds the active window shut for as long as a shot is charged.
    pub(crate) fn open(&mut self, timeline: &MoveTimeline, held: bool) {
        let charges = timeline.full_charge > 0 && self.age == timeline.window.start;
        self.charging = charges && held && self.charge < timeline.full_charge + OVERHOLD;
        self.charge += u16::from(self.charging);
    }

    /// This move as it was a tick earlier, unless it had not started.
    pub(crate) fn earlier(mut self, timeline: &MoveTimeline) -> Option<Self> {
        self.charge -= u16::from(self.charging);
        self.charging = self.age == timeline.window.start && self.charge > 0;
        self.age = self.age.checked_sub((!self.charging).into())?;
        Some(self)
    }
}

/// A press that is waiting for its move to become available.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Press {
    pub id: MoveId,
    /// Further ticks that it will wait.
    pub left: u8,
}

/// The wait since one move started. A shared cooldown is the first part of it, and has no entry of
/// its own: so cancelling the move returns both, however many moves its category has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cooldown {
    pub id: MoveId,
    pub left: u16,
}

impl Cooldown {
    /// The ticks for which it still holds back the rest of its category.
    fn shared_left(&self, game: &Game) -> u16 {
        let timeline = game.timeline(self.id);
        self.left.saturating_sub(timeline.cooldown - timeline.shared_cooldown)
    }
}

/// What a player is doing, and what they may do next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveState {
    /// The moveset whose moves can start.
    pub equipped: MovesetId,
    /// The foot that they have chosen.
    pub foot: Foot,
    /// Where they aim.
    pub aim: Aim,
    /// The move in progress.
    pub current: Option<Running>,
    /// Ticks that they have left to lie on the ground.
    pub prone: u16,
    pub(crate) held: Option<MoveId>,
    pub(crate) pressed: Option<Press>,
    pub(crate) cooldowns: ArrayVec<Cooldown, MAX_COOLDOWNS>,
}

impl MoveState {
    /// How many steps from now a move can next start, if nothing else stops it. Another move of a
    /// category with a shared cooldown is one thing that can: [`Game::can_start`] counts that too.
    #[inline]
    pub fn cooldown(&self, id: MoveId) -> Ticks {
        Ticks(self.cooldowns.iter().find(|each| each.id == id).map_or(0, |each| each.left.into()))
    }

    /// As [`Self::cooldown`], with any shared cooldown that another move began.
    #[inline]
    pub(crate) fn wait(&self, game: &Game, id: MoveId) -> Ticks {
        match game.timeline(id).shared_cooldown {
            0 => self.cooldown(id),
            _ => self.cooldown(id).max(self.shared_wait(game, id)),
        }
    }

    fn shared_wait(&self, game: &Game, id: MoveId) -> Ticks {
        let playbook = game.playbook();
        // A feint cancels a wind-up, and with it the shared cooldown that the wind-up began.
        let cancelled = self
            .current
            .filter(|now| is_feint(game, id) && !is_feint(game, now.id) && now.can_cancel(game));
        let siblings = self.cooldowns.iter().filter(|each| {
            playbook[each.id].listed_in == playbook[id].listed_in
                && cancelled.is_none_or(|now| now.id != each.id)
        });
        Ticks(siblings.map(|each| each.shared_left(game)).max().unwrap_or(0).into())
    }

    pub(crate) fn count_down(&mut self, grounded: bool) {
        self.prone = self.prone.saturating_sub(grounded.into());
        self.pressed = self
            .pressed
            .and_then(|press| Some(Press { left: press.left.checked_sub(1)?, ..press }));
        self.cool_down();
    }

    pub(crate) fn is_cooling(&self) -> bool {
        !self.cooldowns.is_empty()
    }

    #[inline]
    pub(crate) fn cool_down(&mut self) {
        // Most players have one or two, and a loop that can stop early is not padded out for more.
        let running = self.cooldowns.iter_mut().take_while(|each| each.left > 1);
        let counted = running.map(|each| each.left -= 1).count();
        if counted < self.cooldowns.len() {
            self.end_cooldowns(counted);
        }
    }

    /// Counts down the cooldowns from `first` on, and drops those that end.
    #[cold]
    fn end_cooldowns(&mut self, first: usize) {
        self.cooldowns[first..].iter_mut().for_each(|each| each.left = each.left.saturating_sub(1));
        self.cooldowns.retain(|each| each.left > 0);
    }

    pub(crate) fn begin(&mut self, running: Running, game: &Game) {
        let timeline = game.timeline(running.id);
        (self.current, self.pressed) = (Some(running), None);
        if timeline.cooldown == 0 {
            return;
        }
        if self.cooldowns.is_full() {
            let rank = |each: Cooldown| (each.shared_left(game) > 0, each.left);
            let soonest = (0..MAX_COOLDOWNS).min_by_key(|&at| rank(self.cooldowns[at]));
            self.cooldowns.remove(soonest.unwrap_or(0));
        }
        self.cooldowns.push(Cooldown { id: running.id, left: timeline.cooldown });
    }

    /// Ends a move that is winding up or charging, returns its cooldown, and says which it was.
    pub(crate) fn cancel(&mut self, game: &Game) -> Option<MoveId> {
        let id = self.current.take_if(|running| running.can_cancel(game))?.id;
        self.cooldowns.retain(|each| each.id != id);
        Some(id)
    }

    /// Knocks the player down, whatever they were doing.
    pub(crate) fn trip(&mut self, ticks: Ticks) {
        (self.current, self.pressed, self.prone) = (None, None, self.prone.max(ticks.0 as u16));
    }

    /// Ends whatever the player is doing. Their cooldowns run on.
    pub(crate) fn stop(&mut self) {
        (self.current, self.pressed, self.prone) = (None, None, 0);
    }

    /// Forgets every move, and keeps the player's choices.
    pub(crate) fn reset(&mut self) {
        *self = Self {
            equipped: self.equipped,
            foot: self.foot,
            aim: self.aim,
            held: self.held,
            ..Self::default()
        };
    }
}
