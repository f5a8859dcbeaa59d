//! Turns key presses into one [`Input`] a tick.

use std::collections::VecDeque;

use glam::Vec3;
use setpiece_playbook::{self as playbook, Chord, Kind, MoveId, MovesetId};
use setpiece_sim::{Aim, Foot, Game, Heading, Input, MovePhase, PlayerId, State};

use crate::assist::{Attempt, PATIENCE};
use crate::{Action, Binds, Control, Key, Keys};

/// Presses and releases that can wait for a tick. Past this the oldest takes effect unheard.
const MAX_STROKES: usize = 64;

/// Where the player is looking.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Look {
    /// The direction along the ground that is up the screen.
    pub ahead: Vec3,
    /// The point under the pointer.
    pub aim: Option<Vec3>,
    /// Whether presses are helped to meet the ball.
    pub assist: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self { ahead: Vec3::X, aim: None, assist: true }
    }
}

/// A move that was asked for, until it is over and its keys are up.
#[derive(Clone, Copy, Debug)]
struct Wish {
    id: MoveId,
    chord: Chord,
    /// Whether its press has gone out.
    sent: bool,
    /// Whether its release has.
    released: bool,
    /// Ticks for which its press or its release has been kept back.
    waited: u32,
    /// Whether it comes from a key that was kept down, and so is played only if it connects.
    repeat: bool,
}

impl Wish {
    fn new(id: MoveId, chord: Chord) -> Self {
        Self { id, chord, sent: false, released: false, waited: 0, repeat: false }
    }
}

/// The state of one player's hands. However short a tap is, a tick hears it.
#[derive(Clone, Debug, Default)]
pub struct Controls {
    strokes: VecDeque<(Key, bool)>,
    down: Keys,
    /// Keys that went down as part of a move's chord, and do nothing else until they come up.
    taken: Keys,
    wish: Option<Wish>,
    /// The move that the last input held.
    held: Option<MoveId>,
    /// Repeated until the state agrees, since an input can be lost.
    moveset: Option<MovesetId>,
    foot: Option<Foot>,
    /// The moveset that was equipped for a throw, and the one to go back to.
    lent: Option<[MovesetId; 2]>,
    was_keeper: bool,
    playbook: Option<playbook::Hash>,
}

impl Controls {
    /// Notes that a key went down or came up.
    pub fn stroke(&mut self, key: Key, down: bool) {
        if self.strokes.len() == MAX_STROKES
            && let Some((key, down)) = self.strokes.pop_front()
        {
            self.down.set(key, down);
        }
        self.strokes.push_back((key, down));
    }

    /// Lets go of everything, as when a menu opens or the window loses the keyboard.
    pub fn let_go(&mut self) {
        self.strokes.clear();
        (self.down, self.taken, self.wish) = Default::default();
    }

    /// Equips the next moveset, or with a negative number an earlier one.
    pub fn cycle(&mut self, binds: &Binds, steps: isize) {
        let order = binds.movesets();
        if let Some(at) = order.iter().position(|it| Some(it.0) == self.moveset) {
            self.moveset =
                Some(order[(at as isize + steps).rem_euclid(order.len() as isize) as usize].0);
        }
    }

    /// The input for the tick after `state`. `binds` must be for the game's playbook.
    pub fn input(
        &mut self,
        game: &Game,
        state: &State,
        me: PlayerId,
        binds: &Binds,
        look: Look,
    ) -> Input {
        let (playbook, moves) = (game.playbook(), &state[me].moves);
        if self.playbook.replace(playbook.hash()) != Some(playbook.hash()) {
            (self.wish, self.lent) = (None, None);
            self.moveset = self.moveset.filter(|it| usize::from(it.0) < playbook.movesets().len());
        }
        self.equip(game, state, me, binds);

        let touched = self.listen(game, state, me, binds);
        let on = |control| {
            binds.control(control).is_some_and(|chord| touched.hold(chord) || self.down.hold(chord))
        };
        let axis = |plus, minus| f32::from(i8::from(on(plus)) - i8::from(on(minus)));
        let run = look.ahead * axis(Control::Forward, Control::Back)
            + look.ahead.cross(Vec3::Y) * axis(Control::Right, Control::Left);
        let mut input = Input::default();
        input.run = (run != Vec3::ZERO).then(|| Heading::of(run));
        input.sprint = on(Control::Sprint);
        let is_free = |control| binds.control(control).is_some_and(|it| !self.taken.hold(it));
        input.jump = on(Control::Jump) && is_free(Control::Jump);
        input.cancel = on(Control::Cancel) && is_free(Control::Cancel);
        input.equip = self.moveset.filter(|&it| it != moves.equipped);
        input.foot = self.foot.filter(|&it| it != moves.foot);
        input.brake = moves.current.is_some_and(|running| match &playbook[running.id].action {
            playbook::Action::Dive(dive) => dive.brake_input.is_some_and(|it| self.down.hold(it)),
            _ => false,
        });
        if input.cancel {
            self.wish = None;
        }
        // Only a move reads the aim, so between moves it is not worth its bytes.
        if self.wish.is_some() || moves.current.is_some() {
            input.aim = look.aim.map(Aim::at).filter(|&aim| aim != moves.aim);
        }

        if let Some(wish) = self.wish {
            let attempt = Attempt { game, state, me, id: wish.id, input, is_dribble: wish.repeat };
            (input, self.wish) = self.pursue(wish, &attempt, look.assist);
        }
        self.held = input.held;
        input
    }

    /// Chooses a moveset for a player who has none, has gone in goal, or has the ball in their hands.
    fn equip(&mut self, game: &Game, state: &State, me: PlayerId, binds: &Binds) {
        let playbook = game.playbook();
        let in_order = || binds.movesets().iter().map(|it| it.0);
        let has = |moveset, kinds: &[Kind], usable: &dyn Fn(MoveId) -> bool| {
            let mut moves = playbook.iter().filter(|(_, it)| it.moveset == moveset);
            moves.any(|(id, it)| kinds.contains(&it.kind()) && usable(id))
        };
        let is_keeper = state[me].is_keeper();
        if std::mem::replace(&mut self.was_keeper, is_keeper) != is_keeper || self.moveset.is_none()
        {
            let gloves = in_order().find(|&it| has(it, &[Kind::Dive, Kind::Catch], &|_| is_keeper));
            self.moveset = gloves.or(in_order().next());
        }
        let Some(chosen) = self.moveset else { return };
        if state.ball().held && state.ball().owner == Some(me) {
            // A moveset that cannot let go of the ball is of no use.
            let can_throw = |&it: &_| has(it, &[Kind::Throw], &|id| game.can_start(state, me, id));
            let thrower = [chosen].into_iter().chain(in_order()).find(can_throw);
            if let Some(thrower) = thrower.filter(|&it| it != chosen) {
                (self.moveset, self.lent) = (Some(thrower), Some([thrower, chosen]));
            }
        } else if let Some([thrower, own]) = self.lent.take()
            && chosen == thrower
        {
            self.moveset = Some(own);
        }
    }

    /// Takes in the strokes up to the first that asks for a move. Returns the keys that went down.
    fn listen(&mut self, game: &Game, state: &State, me: PlayerId, binds: &Binds) -> Keys {
        let mut touched = Keys::default();
        while let Some((key, down)) = self.strokes.pop_front() {
            let is_new = down && !self.down.has(key);
            self.down.set(key, down);
            if !is_new {
                self.taken.set(key, down && self.taken.has(key));
                continue;
            }
            touched.set(key, true);
            let keys = self.down;
            let completes = |chord: Option<Chord>| chord.filter(|&it| keys.complete(it, key));
            if let Some(&(id, _)) = binds.movesets().iter().find(|it| completes(it.1).is_some()) {
                self.moveset = Some(id);
            }
            if completes(binds.control(Control::SwapFoot)).is_some() {
                let was_right = self.foot.unwrap_or(state[me].moves.foot) == Foot::Right;
                self.foot = Some(if was_right { Foot::Left } else { Foot::Right });
            }

            // Of the moves on these keys: one that can start, then the longest chord, then the one
            // that asks most of the moment. If none can start, the plainest waits for its turn.
            let equipped =
                game.playbook().iter().filter(|(_, it)| Some(it.moveset) == self.moveset);
            let asked = equipped.filter_map(|(id, it)| {
                let chord = completes(binds.of(Action::Move(id)))?;
                let (ready, needs) =
                    (game.can_start(state, me, id), it.conditions().iter().count());
                let fit = if ready { needs as isize } else { -(needs as isize) };
                Some(((ready, chord.codes().len(), fit), Wish::new(id, chord)))
            });
            if let Some((_, wish)) = asked.max_by_key(|it| it.0) {
                self.wish = Some(wish);
                self.taken.take_in(wish.chord);
                break;
            }
        }
        touched
    }

    /// This tick's input for a wish, and what is left of the wish.
    fn pursue(&self, mut wish: Wish, attempt: &Attempt<'_>, assist: bool) -> (Input, Option<Wish>) {
        let (game, current) = (attempt.game, attempt.state[attempt.me].moves.current);
        let (is_down, definition) = (self.down.hold(wish.chord), &game.playbook()[wish.id]);
        let charges = matches!(&definition.action, playbook::Action::Shot(it) if it.charge > 0.0);
        let is_hopeful = assist && attempt.is_hopeful();
        let may_wait = is_hopeful && wish.waited < PATIENCE;
        let mut input = attempt.input;

        if !wish.sent {
            // A move is pressed on the tick that it comes to be held, so one tick must not hold it.
            let is_stuck = self.held == Some(wish.id);
            let is_ready = || game.can_start(attempt.state, attempt.me, wish.id);
            let is_timely = || !is_stuck && is_ready() && (charges || attempt.connects());
            if is_stuck || (may_wait || wish.repeat) && !is_timely() {
                wish.waited += 1;
                let chases = is_hopeful || wish.repeat && attempt.is_own_run();
                let input = if chases { attempt.steered() } else { input };
                return (input, Some(wish).filter(|_| is_down || !wish.repeat));
            }
            input.held = Some(wish.id);
            return (input, Some(Wish { sent: true, waited: 0, ..wish }));
        }

        let is_under_way = attempt.is_under_way();
        if is_under_way && is_hopeful {
            input = attempt.steered();
        }
        if !is_down && !wish.released {
            let is_drawn_back = current.is_some_and(|it| it.phase(game) != MovePhase::Active);
            let keeps = charges && is_under_way && is_drawn_back && may_wait && !attempt.connects();
            wish.waited += 1;
            wish.released = !keeps;
        }
        input.held = Some(wish.id).filter(|_| !wish.released);
        if is_down && assist && !is_under_way && definition.kind() == Kind::Knock {
            // Keeping the key down dribbles.
            return (input, Some(Wish { repeat: true, ..Wish::new(wish.id, wish.chord) }));
        }
        (input, Some(wish).filter(|_| is_under_way || !wish.released))
    }
}
