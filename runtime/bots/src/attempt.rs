//! Turns what a bot wants into a move that will meet the ball if it is pressed now.

use std::ops::Range;

use arrayvec::ArrayVec;
use setpiece_playbook::{Action, Kind, MoveId, TICK_RATE, Ticks};
use setpiece_sim::internal::flat;
use setpiece_sim::{Aim, Ball, Foot, Game, Heading, Input, MovePhase, Player, Vec3};

use crate::merit::{Occasion, Wish, sidedness};
use crate::picture::GLANCE;
use crate::positioning::close_in;
use crate::repertoire::Entry;
use crate::view::View;

/// Moves that a bot has in mind at once. A keeper needs a dive for each side and height.
const SHORTLIST: usize = 8;
/// How much merit a bot will give up to play a move that is ready, in place of one that is not.
const COMPROMISE: f32 = 1.2;
/// The longest that it charges a shot, in ticks.
const MAX_CHARGE: f32 = 20.0;
/// The most ticks that a move is rehearsed for.
const MAX_REHEARSAL: u32 = 60;
/// Ticks from the ball going elsewhere until a bot cancels or brakes the move that was meant for it.
const SECOND_THOUGHTS: u32 = 8;

/// A move, and how to press it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attempt {
    pub id: MoveId,
    aim: Vec3,
    foot: Foot,
    /// Ticks for which the input is held after the press.
    hold: u32,
}

#[derive(Clone, Debug)]
struct Candidate {
    attempt: Attempt,
    merit: f32,
    entry: Entry,
}

/// The moves that would grant a bot's wish, the best first.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shortlist(ArrayVec<Candidate, SHORTLIST>);

impl Shortlist {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn draw_up(&mut self, view: &View<'_>, wish: Option<Wish>) {
        self.0.clear();
        let Some(wish) = wish else { return };
        let (occasion, taste) = (Occasion::new(view, wish), view.whim());
        for (rank, &kind) in wish.kinds.iter().enumerate() {
            for entry in view.picture.repertoire.of_kind(kind) {
                let is_cooling = view.me.moves.cooldown(entry.id).0 > 2 * GLANCE;
                if is_cooling || !view.game.allows(view.team, entry.id) {
                    continue;
                }
                let merit = occasion.merit(view, entry, &view.game.playbook()[entry.id])
                    - rank as f32 * 0.4
                    + taste.share(entry.id.0.into());
                debug_assert!(merit.is_finite() && wish.aim.is_finite(), "{merit} for {wish:?}");
                let at = self.0.partition_point(|other| other.merit >= merit);
                if at < SHORTLIST {
                    let charge = (taste.share(u64::MAX) * MAX_CHARGE) as u32;
                    let hold = if kind == Kind::Shot { entry.window.start + charge } else { 0 };
                    self.0.truncate(SHORTLIST - 1);
                    self.0.insert(
                        at,
                        Candidate {
                            attempt: Attempt { id: entry.id, aim: wish.aim, foot: view.foot, hold },
                            merit,
                            entry: Entry {
                                always: entry.always || wish.in_advance,
                                ..entry.clone()
                            },
                        },
                    );
                }
            }
        }
    }

    /// The best move that can start now and would come off.
    pub fn ready(&self, view: &View<'_>) -> Option<Attempt> {
        // A keeper has few ticks to spare, and tries anything. Anyone else can wait for two.
        let desperate = view.me.is_keeper();
        if self.is_empty()
            || view.me.moves.current.is_some()
            || !view.state.tick().0.is_multiple_of(if desperate { 2 } else { 3 })
        {
            return None;
        }
        let (mut bar, mut rehearsals) = (f32::MIN, if desperate { SHORTLIST } else { 2 });
        for Candidate { attempt, merit, entry } in &self.0 {
            let charge = attempt.hold.saturating_sub(entry.window.start);
            let ticks = charge + entry.window.start..charge + entry.window.end;
            if *merit < bar || rehearsals == 0 {
                break;
            }
            let near = if entry.always { Nearness::Now } else { nearness(view, entry, &ticks) };
            if near == Nearness::Never || !view.game.can_start(view.state, view.id, attempt.id) {
                continue;
            }
            if !desperate {
                bar = bar.max(merit - COMPROMISE);
            }
            if near == Nearness::Now {
                rehearsals -= 1;
                let input =
                    |tick, me: &Player, ball: &Ball| attempt.input(view.game, me, ball, tick);
                if entry.always
                    || view.game.rehearse(view.state, view.id, ticks.end.min(MAX_REHEARSAL), input)
                {
                    return Some(*attempt);
                }
            }
        }
        None
    }
}

#[derive(PartialEq, Eq)]
enum Nearness {
    /// The ball will be at the wrong height, or on the wrong side.
    Never,
    Later,
    Now,
}

/// A rough test of whether a move could meet the ball, which saves rehearsing most.
fn nearness(view: &View<'_>, entry: &Entry, ticks: &Range<u32>) -> Nearness {
    let (rules, ball, body) = (view.game.playbook().rules(), view.ball(), &view.me.body);
    let (offset, closing) =
        (flat(ball.position - body.position), flat(ball.velocity - body.velocity));
    let [first, last] = [ticks.start + 1, ticks.end].map(|tick| tick as f32 / TICK_RATE as f32);
    let time = (-offset.dot(closing) / closing.length_squared().max(1.0)).min(last).max(first);
    // A bounce is taken as a mirror, which is near enough.
    let height = (ball.position.y + (ball.velocity.y - rules.ball.gravity * time / 2.0) * time)
        .max(-ball.velocity.y * time * 0.3);
    let reach = rules.possession.reach * 0.75
        + entry.thrown * last * 0.6
        + rules.body.acceleration * last * last / 10.0;
    let wrong_way = (offset + closing * time).z * view.team.attack() * entry.side < -1.0;
    if wrong_way || !entry.heights.contains(&(height - body.position.y)) {
        Nearness::Never
    } else if (offset + closing * time).length_squared() < reach * reach {
        Nearness::Now
    } else {
        Nearness::Later
    }
}

impl Attempt {
    /// The input for a tick of this attempt, counted from the press.
    pub fn input(&self, game: &Game, me: &Player, ball: &Ball, tick: u32) -> Input {
        let mut input = Input::default();
        let Some(each) = game.playbook().get(self.id) else { return input };
        let toward = || Heading::of(self.aim - ball.position);
        input.sprint = true;
        input.run = match &each.action {
            // These kinds go by the way that the player sets out, and not by the aim.
            Action::Knock(knock) if tick == 0 => {
                Some(toward().turned(-knock.direction * sidedness(each, self.foot)))
            }
            Action::Flick(_) | Action::Skill(_) if tick == 0 => Some(toward()),
            Action::Dive(_) | Action::Throw(_) | Action::Block(_) => None,
            _ => close_in(game, &me.body, ball),
        };
        if tick == 0 {
            (input.equip, input.aim) = (Some(each.moveset), Some(Aim::at(self.aim)));
            input.foot = Some(self.foot).filter(|&foot| foot != me.moves.foot);
        }
        input.held = (tick <= self.hold).then_some(self.id);
        input
    }

    /// The input that gives this attempt up, once the ball has gone and there is a way to.
    pub fn abandon(&self, view: &View<'_>, since: Ticks) -> Option<Input> {
        let (running, played) = (view.me.moves.current?, view.picture.played);
        let (ball, body) = (view.ball(), &view.me.body);
        let offset = flat(ball.position - body.position);
        if played <= since
            || view.state.tick().0 < played.0 + SECOND_THOUGHTS
            || offset.dot(ball.velocity) < 0.0
            || offset.length() < view.game.playbook().rules().possession.reach
        {
            return None;
        }
        let mut input = Input::default();
        match (&view.game.playbook().get(self.id)?.action, running.phase(view.game)) {
            (_, MovePhase::WindUp | MovePhase::Charging) => input.cancel = true,
            (Action::Dive(dive), _) if dive.brake && !body.is_grounded() => {
                (input.run, input.brake) = (Some(Heading::of(-body.velocity)), true);
            }
            _ => return None,
        }
        Some(input)
    }
}
