//! Turns presses of keys and buttons into one [`Input`] a tick.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use setpiece_playbook::controls::GameControl;
use setpiece_playbook::{Chord, MoveId, MovesetId, Playbook, Ticks};
use setpiece_sim::internal::Hindrance;
use setpiece_sim::{Aim, Foot, Game, Heading, Input, MovePhase, PlayerId, State};

use super::aiming::aim_ahead;
use super::assist::{AssistedMove, MAX_WAIT_TICKS};
use super::binds::{BindAction, Binds};
use super::keys::{InputKey, KeySet};
use super::move_handling::{MoveGroup, MoveHandling};
use super::pad::PadButton;

/// The keys that stand in for the mouse's buttons.
const CLICKS: [(GameControl, &str); 3] = [
    (GameControl::Click, "MouseLeft"),
    (GameControl::RightClick, "MouseRight"),
    (GameControl::MiddleClick, "MouseMiddle"),
];

/// Presses and releases that can wait for a tick. Past this the oldest only updates which keys are down.
const MAX_KEY_EVENTS: usize = 64;

/// What the controls need to know of the camera, the pointer and the settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ControlContext {
    /// The direction along the ground that is up the screen.
    pub ahead: Vec3,
    /// The point under the pointer. Without one, a move is aimed by the way that the player steers.
    pub aim: Option<Vec3>,
    /// The gamepad's left stick, rightward and up the screen.
    pub stick: Vec2,
    /// Whether presses are helped to meet the ball.
    pub assist: bool,
}

impl Default for ControlContext {
    fn default() -> Self {
        Self { ahead: Vec3::X, aim: None, stick: Vec2::ZERO, assist: true }
    }
}

/// A move that was asked for, until it is over and its keys are up.
#[derive(Clone, Copy, Debug)]
struct PendingMove {
    id: MoveId,
    keys: KeySet,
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
    fn new(id: MoveId, keys: KeySet) -> Self {
        Self { id, keys, sent: false, released: false, waited: 0, repeat: false }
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
    /// The playbook that the ids above are in.
    playbook: Option<Arc<Playbook>>,
    /// For each of [`CLICKS`], the key that is holding that button down.
    clicking: [Option<InputKey>; CLICKS.len()],
    /// A press that could not start its move, and the ticks for which it still may.
    doubtful: Option<(MoveId, Hindrance, u32)>,
    refusal: Option<(MoveId, Hindrance)>,
    steered_aim: Option<Vec3>,
}

impl Controls {
    /// Notes that a key went down or came up.
    pub fn key_event(&mut self, key: InputKey, down: bool) {
        if self.key_events.len() >= MAX_KEY_EVENTS
            && let Some((key, down)) = self.key_events.pop_front()
        {
            self.down.set(key, down);
        }
        self.key_events.push_back((key, down));
    }

    /// Releases every key, as when a menu opens or the window loses the keyboard.
    pub fn release_all(&mut self) {
        self.key_events.clear();
        (self.down, self.consumed, self.request, self.clicking) = Default::default();
    }

    /// The moveset that a press is for. The state shows it only once play has begun.
    pub fn moveset(&self, playbook: &Playbook) -> Option<MovesetId> {
        self.moveset
            .filter(|_| self.playbook.as_ref().is_some_and(|it| it.hash() == playbook.hash()))
    }

    /// The latest press that started nothing, with the reason, if it has not been taken.
    pub fn take_refusal(&mut self) -> Option<(MoveId, Hindrance)> {
        self.refusal.take()
    }

    /// Where the move in hand is aimed, if that is by the way that the player steers.
    pub fn steered_aim(&self) -> Option<Vec3> {
        self.steered_aim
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
        self.follow_playbook(playbook);
        self.choose_moveset(game, state, me, binds);

        let pressed = self.read_key_events(game, state, me, binds);
        let is_down = |keys: KeySet| pressed.includes(keys) || self.down.includes(keys);
        let on_pad =
            |control| PadButton::of(control).is_some_and(|it| is_down(KeySet::only(it.into())));
        let on_keys = |control| binds.control(control).map(KeySet::of).filter(|&it| is_down(it));
        let on = |control| on_keys(control).is_some() || on_pad(control);
        let axis = |plus, minus| f32::from(i8::from(on(plus)) - i8::from(on(minus)));
        let run = context.ahead * (axis(GameControl::Forward, GameControl::Back) + context.stick.y)
            + context.ahead.cross(Vec3::Y)
                * (axis(GameControl::Right, GameControl::Left) + context.stick.x);
        let mut input = Input::default();
        input.run = (run != Vec3::ZERO).then(|| Heading::of(run));
        input.sprint = on(GameControl::Sprint);
        let on_alone = |control| {
            on_keys(control).is_some_and(|it| !self.consumed.includes(it)) || on_pad(control)
        };
        input.jump = on_alone(GameControl::Jump);
        input.cancel = on_alone(GameControl::Cancel);
        input.equip = self.moveset.filter(|&it| it != moves.equipped);
        input.foot = self.foot.filter(|&it| it != moves.foot);
        let brake = moves.current.and_then(|it| MoveHandling::of(&playbook[it.id].action).brake);
        input.brake =
            brake.is_some_and(|chord| self.down.has_all(chord) || on_pad(GameControl::Cancel));
        if input.cancel {
            (self.request, self.doubtful) = (None, None);
        }
        // Only a move reads the aim, so it is not sent between moves.
        let in_hand = self.request.map(|it| it.id).or(moves.current.map(|it| it.id));
        self.steered_aim = (in_hand.filter(|_| context.aim.is_none()))
            .map(|id| aim_ahead(game, state, me, run, playbook[id].kind()));
        let aim = in_hand.and(context.aim.or(self.steered_aim));
        input.aim = aim.map(Aim::at).filter(|&aim| aim != moves.aim);

        if let Some(request) = self.request {
            let assisted =
                AssistedMove { game, state, me, id: request.id, input, is_dribble: request.repeat };
            (input, self.request) = self.advance_request(request, &assisted, context.assist);
        }
        self.watch_press(game, state, me, input.held.filter(|&id| self.held != Some(id)));
        self.held = input.held;
        input
    }

    /// After a reload, finds the chosen moveset again by its name.
    fn follow_playbook(&mut self, playbook: &Arc<Playbook>) {
        if self.playbook.as_ref().is_some_and(|it| it.hash() == playbook.hash()) {
            return;
        }
        let old = self.playbook.replace(Arc::clone(playbook));
        let name = old.as_ref().zip(self.moveset).map(|(old, id)| &old[id]);
        let place = playbook.movesets().iter().position(|it| Some(it.as_str()) == name);
        self.moveset = place.map(|at| MovesetId(at as u16));
        (self.request, self.throw_swap, self.doubtful, self.refusal) = Default::default();
    }

    /// Notes why a press started nothing, once the simulation has stopped keeping it for later.
    fn watch_press(&mut self, game: &Game, state: &State, me: PlayerId, press: Option<MoveId>) {
        let buffer = Ticks::from_seconds(game.playbook().rules().body.press_buffer).0;
        let has_begun = |id| state[me].moves.current.is_some_and(|it| it.id == id && it.age <= 1);
        self.doubtful = match (press, self.doubtful) {
            (Some(id), _) => game.hindrance(state, me, id).map(|why| (id, why, buffer + 1)),
            (None, Some((id, why, left))) if !has_begun(id) => {
                self.refusal = if left == 0 { Some((id, why)) } else { self.refusal };
                left.checked_sub(1).map(|left| (id, why, left))
            }
            (None, _) => None,
        };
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
        if state.balls().iter().any(|ball| ball.held && ball.owner == Some(me)) {
            // Only a throw releases a held ball, so switch to a moveset that has one.
            let may_throw = |id| {
                let hindrance = game.hindrance(state, me, id);
                matches!(hindrance, None | Some(Hindrance::Busy(_) | Hindrance::Cooling(_)))
            };
            let can_throw = |&it: &_| has(it, &|id, handling| handling.throws && may_throw(id));
            let thrower = [chosen].into_iter().chain(in_order()).find(can_throw);
            if let Some(thrower) = thrower.filter(|&it| it != chosen) {
                let own = self.throw_swap.filter(|it| it[0] == chosen).map_or(chosen, |it| it[1]);
                (self.moveset, self.throw_swap) = (Some(thrower), Some([thrower, own]));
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
                let at = self.clicking.iter().position(|&it| it == Some(key)).filter(|_| !down);
                at.into_iter().for_each(|at| self.click(at, None));
                continue;
            }
            pressed.set(key, true);
            let keys = self.down;
            let completes =
                |chord: Option<Chord>| chord.is_some_and(|it| keys.is_completed_by(it, key));
            let sets_off = |control| {
                completes(binds.control(control))
                    || PadButton::of(control).map(Into::into) == Some(key)
            };
            if let Some(&(id, _)) = binds.movesets().iter().find(|it| completes(it.1)) {
                self.moveset = Some(id);
            }
            let steps = |button: PadButton| isize::from(key == button.into());
            self.cycle(binds, steps(PadButton::Right) - steps(PadButton::Left));
            if sets_off(GameControl::SwapFoot) {
                let was_right = self.foot.unwrap_or(state[me].moves.foot) == Foot::Right;
                self.foot = Some(if was_right { Foot::Left } else { Foot::Right });
            }
            if let Some(request) = self.move_asked_by(key, game, state, me, binds) {
                self.request = Some(request);
                self.consumed.add(request.keys);
                break;
            } else if let Some(at) = CLICKS.iter().position(|it| sets_off(it.0)) {
                self.click(at, Some(key));
            }
        }
        pressed
    }

    /// Presses one of [`CLICKS`] for as long as a key is down, or with none lets it go.
    fn click(&mut self, at: usize, key: Option<InputKey>) {
        self.clicking[at] = key;
        if let Some(button) = InputKey::named(CLICKS[at].1) {
            self.key_events.push_front((button, key.is_some()));
        }
    }

    /// Of the equipped moves that a key completes: one that can start, then the longest chord, then
    /// the one with most conditions. If none can start, the one with fewest waits until it can.
    fn move_asked_by(
        &self,
        key: InputKey,
        game: &Game,
        state: &State,
        me: PlayerId,
        binds: &Binds,
    ) -> Option<PendingMove> {
        let bumpers =
            [PadButton::LeftBumper, PadButton::RightBumper].map(|it| self.down.has(it.into()));
        let button = PadButton::ALL.iter().find(|it| key == it.0.into());
        let on_pad = button.and_then(|it| it.0.input(bumpers));
        let equipped = game.playbook().iter().filter(|(_, it)| Some(it.moveset) == self.moveset);
        let asked = equipped.filter_map(|(id, it)| {
            let (keys, length) = match binds.of(BindAction::Move(id)) {
                _ if on_pad.is_some() && binds.pad(id) == on_pad => (KeySet::only(key), 1),
                Some(chord) if self.down.is_completed_by(chord, key) => {
                    (KeySet::of(chord), chord.codes().len())
                }
                _ => return None,
            };
            let (ready, needs) = (game.can_start(state, me, id), it.conditions().iter().count());
            let fit = if ready { needs as isize } else { -(needs as isize) };
            Some(((ready, length, fit), PendingMove::new(id, keys)))
        });
        asked.max_by_key(|it| it.0).map(|it| it.1)
    }

    /// This tick's input for a requested move, and the request if it is not finished.
    fn advance_request(
        &self,
        mut request: PendingMove,
        assisted: &AssistedMove<'_>,
        assist: bool,
    ) -> (Input, Option<PendingMove>) {
        let (game, current) = (assisted.game, assisted.state[assisted.me].moves.current);
        let is_down = self.down.includes(request.keys);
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
                Some(PendingMove { repeat: true, ..PendingMove::new(request.id, request.keys) }),
            );
        }
        (input, Some(request).filter(|_| is_under_way || !request.released))
    }
}
