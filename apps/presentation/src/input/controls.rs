//! Turns key presses into one [`Input`] a tick.

use std::collections::VecDeque;

use glam::Vec3;
use setpiece_playbook::{self as playbook, Chord, MoveId, MovesetId};
use setpiece_sim::{Aim, Foot, Game, Heading, Input, MovePhase, PlayerId, State};

use super::assist::{AssistedMove, MAX_WAIT_TICKS};
use super::binds::{BindAction, Binds, GameControl};
use super::keys::{InputKey, KeySet};
use super::move_handling::{MoveGroup, MoveHandling};

/// Presses and releases that can wait for a tick. Past this the oldest only updates which keys are down.
const MAX_KEY_EVENTS: usize = 64;

/// What the controls need to know of the camera, the pointer and the settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ControlContext {
    /// The direction along the ground that is up the screen.
    pub ahead: Vec3,
    /// The point under the pointer.
    pub aim: Option<Vec3>,
    /// Whether presses are helped to meet the ball.
    pub assist: bool,
}

impl Default for ControlContext {
    fn default() -> Self {
        Self { ahead: Vec3::X, aim: None, assist: true }
    }
}

/// A move that was asked for, until it is over and its keys are up.
#[derive(Clone, Copy, Debug)]
struct PendingMove {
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

impl PendingMove {
    fn new(id: MoveId, chord: Chord) -> Self {
        Self { id, chord, sent: false, released: false, waited: 0, repeat: false }
    }
}

/// One player's keys and pending move. Key events are queued, so a tap between two ticks is not lost.
#[derive(Clone, Debug, Default)]
pub struct Controls {
    key_events: VecDeque<(InputKey, bool)>,
    down: KeySet,
    /// Keys that went down as part of a move's chord, and do nothing else until they come up.
    consumed: KeySet,
    request: Option<PendingMove>,
    /// The move that the last input held.
    held: Option<MoveId>,
    /// Repeated until the state agrees, since an input can be lost.
    moveset: Option<MovesetId>,
    foot: Option<Foot>,
    /// The moveset that was equipped for a throw, and the one to go back to.
    throw_swap: Option<[MovesetId; 2]>,
    was_keeper: bool,
    playbook: Option<playbook::Hash>,
}

impl Controls {
    /// Notes that a key went down or came up.
    pub fn key_event(&mut self, key: InputKey, down: bool) {
        if self.key_events.len() == MAX_KEY_EVENTS
            && let Some((key, down)) = self.key_events.pop_front()
        {
            self.down.set(key, down);
        }
        self.key_events.push_back((key, down));
    }

    /// Releases every key, as when a menu opens or the window loses the keyboard.
    pub fn release_all(&mut self) {
        self.key_events.clear();
        (self.down, self.consumed, self.request) = Default::default();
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
        context: ControlContext,
    ) -> Input {
        let (playbook, moves) = (game.playbook(), &state[me].moves);
        if self.playbook.replace(playbook.hash()) != Some(playbook.hash()) {
            (self.request, self.throw_swap) = (None, None);
            self.moveset = self.moveset.filter(|it| usize::from(it.0) < playbook.movesets().len());
        }
        self.choose_moveset(game, state, me, binds);

        let pressed = self.read_key_events(game, state, me, binds);
        let on = |control| {
            binds
                .control(control)
                .is_some_and(|chord| pressed.has_all(chord) || self.down.has_all(chord))
        };
        let axis = |plus, minus| f32::from(i8::from(on(plus)) - i8::from(on(minus)));
        let run = context.ahead * axis(GameControl::Forward, GameControl::Back)
            + context.ahead.cross(Vec3::Y) * axis(GameControl::Right, GameControl::Left);
        let mut input = Input::default();
        input.run = (run != Vec3::ZERO).then(|| Heading::of(run));
        input.sprint = on(GameControl::Sprint);
        let is_free = |control| binds.control(control).is_some_and(|it| !self.consumed.has_all(it));
        input.jump = on(GameControl::Jump) && is_free(GameControl::Jump);
        input.cancel = on(GameControl::Cancel) && is_free(GameControl::Cancel);
        input.equip = self.moveset.filter(|&it| it != moves.equipped);
        input.foot = self.foot.filter(|&it| it != moves.foot);
        let brake = moves.current.and_then(|it| MoveHandling::of(&playbook[it.id].action).brake);
        input.brake = brake.is_some_and(|chord| self.down.has_all(chord));
        if input.cancel {
            self.request = None;
        }
        // Only a move reads the aim, so it is not sent between moves.
        if self.request.is_some() || moves.current.is_some() {
            input.aim = context.aim.map(Aim::at).filter(|&aim| aim != moves.aim);
        }

        if let Some(request) = self.request {
            let assisted =
                AssistedMove { game, state, me, id: request.id, input, is_dribble: request.repeat };
            (input, self.request) = self.advance_request(request, &assisted, context.assist);
        }
        self.held = input.held;
        input
    }

    /// Chooses a moveset for a player who has none, has gone in goal, or has the ball in their hands.
    fn choose_moveset(&mut self, game: &Game, state: &State, me: PlayerId, binds: &Binds) {
        let playbook = game.playbook();
        let in_order = || binds.movesets().iter().map(|it| it.0);
        let has = |moveset, is_wanted: &dyn Fn(MoveId, MoveHandling) -> bool| {
            let mut moves = playbook.iter().filter(|(_, it)| it.moveset == moveset);
            moves.any(|(id, it)| is_wanted(id, MoveHandling::of(&it.action)))
        };
        let is_keeper = state[me].is_keeper();
        if std::mem::replace(&mut self.was_keeper, is_keeper) != is_keeper || self.moveset.is_none()
        {
            let saves = |&it: &_| has(it, &|_, handling| handling.group == MoveGroup::Keeping);
            let saving = in_order().find(saves).filter(|_| is_keeper);
            self.moveset = saving.or(in_order().next());
        }
        let Some(chosen) = self.moveset else { return };
        if state.ball().held && state.ball().owner == Some(me) {
            // Only a throw releases a held ball, so switch to a moveset that has one.
            let can_throw =
                |&it: &_| has(it, &|id, handling| handling.throws && game.can_start(state, me, id));
            let thrower = [chosen].into_iter().chain(in_order()).find(can_throw);
            if let Some(thrower) = thrower.filter(|&it| it != chosen) {
                (self.moveset, self.throw_swap) = (Some(thrower), Some([thrower, chosen]));
            }
        } else if let Some([thrower, own]) = self.throw_swap.take()
            && chosen == thrower
        {
            self.moveset = Some(own);
        }
    }

    /// Consumes key events up to the first that asks for a move. Returns the keys that went down.
    fn read_key_events(
        &mut self,
        game: &Game,
        state: &State,
        me: PlayerId,
        binds: &Binds,
    ) -> KeySet {
        let mut pressed = KeySet::default();
        while let Some((key, down)) = self.key_events.pop_front() {
            let is_new = down && !self.down.has(key);
            self.down.set(key, down);
            if !is_new {
                self.consumed.set(key, down && self.consumed.has(key));
                continue;
            }
            pressed.set(key, true);
            let keys = self.down;
            let completes =
                |chord: Option<Chord>| chord.filter(|&it| keys.is_completed_by(it, key));
            if let Some(&(id, _)) = binds.movesets().iter().find(|it| completes(it.1).is_some()) {
                self.moveset = Some(id);
            }
            if completes(binds.control(GameControl::SwapFoot)).is_some() {
                let was_right = self.foot.unwrap_or(state[me].moves.foot) == Foot::Right;
                self.foot = Some(if was_right { Foot::Left } else { Foot::Right });
            }

            // Of the moves on these keys: one that can start, then the longest chord, then the one
            // with most conditions. If none can start, the one with fewest waits until it can.
            let equipped =
                game.playbook().iter().filter(|(_, it)| Some(it.moveset) == self.moveset);
            let asked = equipped.filter_map(|(id, it)| {
                let chord = completes(binds.of(BindAction::Move(id)))?;
                let (ready, needs) =
                    (game.can_start(state, me, id), it.conditions().iter().count());
                let fit = if ready { needs as isize } else { -(needs as isize) };
                Some(((ready, chord.codes().len(), fit), PendingMove::new(id, chord)))
            });
            if let Some((_, request)) = asked.max_by_key(|it| it.0) {
                self.request = Some(request);
                self.consumed.add_chord(request.chord);
                break;
            }
        }
        pressed
    }

    /// This tick's input for a requested move, and the request if it is not finished.
    fn advance_request(
        &self,
        mut request: PendingMove,
        assisted: &AssistedMove<'_>,
        assist: bool,
    ) -> (Input, Option<PendingMove>) {
        let (game, current) = (assisted.game, assisted.state[assisted.me].moves.current);
        let is_down = self.down.has_all(request.chord);
        let MoveHandling { charges, repeats, .. } =
            MoveHandling::of(&game.playbook()[request.id].action);
        let can_assist = assist && assisted.can_assist();
        let may_wait = can_assist && request.waited < MAX_WAIT_TICKS;
        let mut input = assisted.input;

        if !request.sent {
            // The simulation sees a press when `held` changes, so a second press needs a tick between.
            let is_still_held = self.held == Some(request.id);
            let is_ready = || game.can_start(assisted.state, assisted.me, request.id);
            let is_timely = || !is_still_held && is_ready() && (charges || assisted.connects());
            if is_still_held || (may_wait || request.repeat) && !is_timely() {
                request.waited += 1;
                let chases = can_assist || request.repeat && assisted.is_own_touch();
                let input = if chases { assisted.steered() } else { input };
                return (input, Some(request).filter(|_| is_down || !request.repeat));
            }
            input.held = Some(request.id);
            return (input, Some(PendingMove { sent: true, waited: 0, ..request }));
        }

        let is_under_way = assisted.is_under_way();
        if is_under_way && can_assist {
            input = assisted.steered();
        }
        if !is_down && !request.released {
            let is_drawn_back = current.is_some_and(|it| it.phase(game) != MovePhase::Active);
            let keeps =
                charges && is_under_way && is_drawn_back && may_wait && !assisted.connects();
            request.waited += 1;
            request.released = !keeps;
        }
        input.held = Some(request.id).filter(|_| !request.released);
        if is_down && assist && !is_under_way && repeats {
            // Keeping the key down dribbles.
            return (
                input,
                Some(PendingMove { repeat: true, ..PendingMove::new(request.id, request.chord) }),
            );
        }
        (input, Some(request).filter(|_| is_under_way || !request.released))
    }
}
