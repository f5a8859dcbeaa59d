//! Turns what a bot wants into a move that will meet the ball if it is pressed now.

use std::ops::Range;

use setpiece_playbook::{Action, Kind, Move, MoveId};
use setpiece_sim::{Aim, Event, Events, Heading, Input, Luck, MoveEvent, PlayerId, Vec3, flat};

use crate::approach::{Approach, FORESIGHT};
use crate::positioning::close_in;
use crate::view::View;

/// Moves that a bot plays forward on one tick, at most.
const MAX_TRIALS: usize = 4;
/// The longest that it charges a shot, in ticks.
const MAX_CHARGE: f32 = 24.0;

/// Something that a bot would like to do with the ball.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wish {
    /// The kinds that would do it, the best first.
    pub kinds: &'static [Kind],
    pub aim: Vec3,
    /// Chooses among the moves of a kind, and stays the same until the next plan.
    pub taste: Luck,
}

/// A move, and how to press it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attempt {
    pub id: MoveId,
    aim: Vec3,
    /// Ticks for which the input is held.
    hold: u32,
}

impl Wish {
    pub fn new(view: &View<'_>, kinds: &'static [Kind], aim: Vec3) -> Self {
        Self { kinds, aim, taste: view.luck }
    }

    /// The best move for this wish that can start now and would come off.
    pub fn attempt(self, view: &View<'_>) -> Option<Attempt> {
        let (ball, body) = (view.ball(), &view.me.body);
        let closing = (ball.velocity - body.velocity).length();
        if flat(ball.position - body.position).length() > 12.0 + closing * 0.6
            || view.me.moves.current.is_some()
        {
            return None;
        }
        let approach = Approach::new(view);
        let mut ranked: Vec<_> = (view.game.playbook().iter())
            .filter_map(|(id, each)| {
                Some((self.kinds.iter().position(|&kind| kind == each.kind())?, id, each))
            })
            .map(|(rank, id, each)| (rank, self.with(id, each), each))
            .filter(|&(_, attempt, each)| approach.allows(view, each, attempt.ticks(each)))
            .filter(|(_, attempt, _)| view.game.can_start(view.state, view.id, attempt.id))
            .map(|(rank, attempt, each)| {
                (
                    rank as f32
                        + self.taste.share(attempt.id.0.into()) * 1.5
                        + self.misfit(view, each),
                    attempt,
                )
            })
            .collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked
            .into_iter()
            .take(MAX_TRIALS)
            .map(|each| each.1)
            .find(|attempt| attempt.comes_off(view))
    }

    fn with(&self, id: MoveId, each: &Move) -> Attempt {
        let windup = each.form.window(each.timing.duration.ticks()).start;
        let charge = windup + (self.taste.share(u64::MAX) * MAX_CHARGE) as u32;
        Attempt { id, aim: self.aim, hold: if each.kind() == Kind::Shot { 1 + charge } else { 1 } }
    }

    /// How badly a move's values suit this wish.
    fn misfit(&self, view: &View<'_>, each: &Move) -> f32 {
        let (wanted, gravity) =
            (flat(self.aim - view.ball().position), view.game.playbook().rules().ball.gravity);
        let short_by = |speed: f32| {
            (wanted.length() * gravity / (speed * speed).max(1.0) - 0.6).max(0.0) * 8.0
        };
        match &each.action {
            Action::Knock(knock) => {
                let natural = view.me.body.facing.turned(knock.direction).forward();
                let runs_loose =
                    knock.speed * knock.carry / view.room(view.at(), self.aim).max(1.0);
                3.0 * (1.0 - natural.dot(wanted.normalize_or_zero())) + runs_loose - knock.carry
            }
            Action::Pass(pass) => short_by(pass.speed),
            Action::Lob(lob) => short_by(lob.speed) + lob.spread / 10.0,
            Action::Throw(throw) => short_by(throw.speed),
            _ => 0.0,
        }
    }
}

impl Attempt {
    /// The input for a tick of this attempt, counted from the press.
    pub fn input(&self, view: &View<'_>, tick: u32) -> Input {
        let Some(each) = view.game.playbook().get(self.id) else { return Input::default() };
        let toward = Heading::of(self.aim - view.ball().position);
        let mut input = close_in(view);
        // These kinds go by the way that the player sets out, and not by the aim.
        match &each.action {
            Action::Knock(knock) if tick == 0 => input.run = Some(toward.turned(-knock.direction)),
            Action::Flick(_) | Action::Skill(_) if tick == 0 => input.run = Some(toward),
            Action::Dive(_) | Action::Throw(_) | Action::Block(_) => input.run = None,
            _ => {}
        }
        input.equip = (tick == 0).then_some(each.moveset);
        input.aim = (tick == 0).then(|| Aim::at(self.aim));
        input.held = (tick < self.hold).then_some(self.id);
        input
    }

    /// The ticks after the press on which it should meet the ball.
    fn ticks(&self, each: &Move) -> Range<u32> {
        // A touch on the last ticks of the window is the first thing that a surprise undoes.
        let window = each.form.window(each.timing.duration.ticks());
        let charge = (self.hold - 1).saturating_sub(window.start);
        charge + window.start
            ..(charge + window.end - (window.end - window.start) / 4).min(FORESIGHT as u32)
    }

    /// Plays the attempt forward, with everyone else carrying on as they are.
    fn comes_off(&self, view: &View<'_>) -> bool {
        let each = &view.game.playbook()[self.id];
        if each.form.limbs.is_empty() {
            return true;
        }
        let (mut state, mut events) = (view.state.clone(), Events::default());
        for tick in 0..self.ticks(each).end {
            let input = self.input(&View { state: &state, me: &state[view.id], ..*view }, tick);
            view.game.predict(&mut state, view.id, input, &mut events);
            if let Some(verdict) = events.iter().find_map(|event| verdict(event, view.id)) {
                return verdict;
            }
        }
        false
    }
}

/// Whether an event shows that an attempt has worked, or that it has failed.
fn verdict(event: &Event, me: PlayerId) -> Option<bool> {
    match *event {
        Event::Move(play, MoveEvent::Touched) if play.player == me => Some(true),
        Event::Move(_, MoveEvent::Shielded) | Event::Foul { .. } | Event::Goal { .. } => {
            Some(false)
        }
        _ => None,
    }
}
