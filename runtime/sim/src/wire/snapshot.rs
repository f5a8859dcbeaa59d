//! Writes a state for the network, and rebuilds a checked one from what arrives.

use arrayvec::ArrayVec;
use setpiece_playbook::{MoveId, Ticks};

use super::bits::Hasher;
use super::state::{private, shared};
use super::{BitReader, BitWriter, Coded, Coder, WireError, delta};
use crate::player::OVERHOLD;
use crate::{Ball, Game, Phase, Player, PlayerId, Running, State};

/// The most ticks for which another player's limbs are sprung to catch up with a snapshot.
const MAX_CATCH_UP: usize = 32;

impl State {
    /// A hash of everything in the state, which is the same on every machine.
    pub fn hash(&self) -> u64 {
        let (mut state, mut hasher) = (self.clone(), Hasher::default());
        let coded = shared(&mut state, &mut hasher).and_then(|()| {
            state.players.iter_mut().try_for_each(|player| private(player, &mut hasher))
        });
        debug_assert!(coded.is_ok() && state == *self, "the wire form lost part of the state");
        hasher.0
    }
}

// Only reading can fail, so the writers have no result to give.
impl Game {
    /// Appends the part of a state that everyone sees, for a reader who holds `base`.
    #[doc(hidden)]
    pub fn write_shared(&self, state: &State, base: Option<&State>, out: &mut Vec<u8>) {
        let mut write =
            |base: &State| delta::shared(&mut state.clone(), base, &mut BitWriter::new(out));
        let _ = match base {
            Some(base) => write(base),
            None => write(&self.blank()),
        };
    }

    /// Appends the part of a state that makes one player's prediction exact.
    #[doc(hidden)]
    pub fn write_own(&self, state: &State, base: Option<&State>, id: PlayerId, out: &mut Vec<u8>) {
        let _ = code_own(&mut state[id].clone(), state.tick, base, id, &mut BitWriter::new(out));
    }

    /// Reads a state that is safe to step, given the `base` that it was written against.
    ///
    /// The limbs of every player but `own`'s are sprung on from `previous`.
    #[doc(hidden)]
    pub fn read_state(
        &self,
        shared_part: &[u8],
        own: Option<(PlayerId, &[u8])>,
        base: Option<&State>,
        previous: Option<&State>,
    ) -> Result<State, WireError> {
        let mut state = self.blank();
        whole(shared_part, |reader| match base {
            Some(base) => delta::shared(&mut state, base, reader),
            None => delta::shared(&mut state, &self.blank(), reader),
        })?;
        if let Some((id, bytes)) = own {
            let player = state.players.get_mut(id.index()).ok_or(WireError::Invalid("player"))?;
            whole(bytes, |reader| code_own(player, state.tick, base, id, reader))?;
        }
        self.check(&state)?;

        let previous =
            previous.filter(|previous| previous.tick <= state.tick && self.check(previous).is_ok());
        let ticks =
            previous.map_or(MAX_CATCH_UP, |previous| (state.tick.0 - previous.tick.0) as usize);
        for (at, player) in state.players.iter_mut().enumerate() {
            if own.is_none_or(|own| own.0.index() != at) {
                self.catch_up(
                    player,
                    previous.map(|previous| &previous.players[at]),
                    ticks.min(MAX_CATCH_UP),
                );
            }
        }
        Ok(state)
    }

    /// Leaves only what one snapshot tells player `me`, which is what they predict from.
    ///
    /// The server's state and the one that was read from it end up equal, whatever else was lost.
    #[doc(hidden)]
    pub fn narrow(&self, state: &mut State, me: PlayerId) {
        for (_, player) in state.players.iter_mut().enumerate().filter(|each| each.0 != me.index())
        {
            let mut seen =
                Player { body: player.body.as_seen(), duty: player.duty, ..Player::default() };
            seen.record.booked = player.record.booked;
            (seen.moves.current, seen.moves.prone) = (player.moves.current, player.moves.prone);
            let played =
                seen.moves.current.map(|running| usize::from(running.age + running.charge) + 1);
            self.catch_up(
                &mut seen,
                None,
                played.map_or(MAX_CATCH_UP, |ticks| ticks.min(MAX_CATCH_UP)),
            );
            *player = seen;
        }
    }

    /// Gives a player a touch that they predicted, if the ball is in play and they are not down.
    #[doc(hidden)]
    pub fn impose_touch(&self, state: &mut State, me: PlayerId, ball: Ball) {
        if state.phase == Phase::Playing
            && let Some(running) = &mut state.players[me.index()].moves.current
        {
            running.spend(self);
            running.landed = true;
            state.balls[0] = ball;
        }
    }

    /// The baseline of a full state.
    fn blank(&self) -> State {
        State {
            tick: Ticks(0),
            score: [0, 0],
            phase: Phase::Playing,
            referee: Default::default(),
            players: self.setup().lineup.iter().map(|_| Player::default()).collect(),
            balls: ArrayVec::new(),
            drill: Default::default(),
        }
    }

    /// Springs a player's limbs through the last `ticks`, from what their moves must have been.
    fn catch_up(&self, player: &mut Player, previous: Option<&Player>, ticks: usize) {
        let now = player.moves.current;
        let was_idle =
            previous.is_none_or(|was| was.rig.is_at_rest() && was.moves.current.is_none());
        if was_idle && now.is_none() && player.moves.prone == 0 {
            return;
        }
        let back = std::iter::successors(now, |running| running.earlier(self.script(running.id)));
        let known: ArrayVec<Running, MAX_CATCH_UP> = back.take(ticks).collect();
        let mut before = previous.and_then(|previous| previous.moves.current);
        player.rig = previous.map(|previous| previous.rig).unwrap_or_default();
        for ago in (0..ticks).rev() {
            before = before.and_then(|mut running| {
                running.advance(self.script(running.id), true).then_some(running)
            });
            player.moves.current = if ago == 0 { now } else { known.get(ago).copied().or(before) };
            player.pose(self);
        }
    }

    /// Refuses a state that names a player or a move that this game lacks.
    fn check(&self, state: &State) -> Coded {
        let (playbook, players) = (self.playbook(), self.setup().lineup.len());
        let is_move = |id: MoveId| playbook.get(id).is_some();
        let balls = state.balls.iter().all(|ball| {
            let named = [ball.owner, ball.toucher, ball.played.map(|play| play.player)];
            named.into_iter().flatten().all(|player| player.index() < players)
                && ball.played.is_none_or(|play| is_move(play.id))
                && (ball.owner.is_some() || !ball.held)
        });
        let is_possible = |running: Running| {
            let script = self.script(running.id);
            let may_charge = script.full_charge > 0 && running.age >= script.window.start;
            running.age < script.duration
                && running.charge <= if may_charge { script.full_charge + OVERHOLD } else { 0 }
                && (!running.charging || running.charge > 0 && running.age == script.window.start)
        };
        let moves = state.players.iter().map(|player| &player.moves).all(|moves| {
            let named = [
                moves.held,
                moves.pressed.map(|press| press.id),
                moves.current.map(|running| running.id),
            ];
            named
                .into_iter()
                .flatten()
                .chain(moves.cooldowns.iter().map(|each| each.id))
                .all(is_move)
                && usize::from(moves.equipped.0) < playbook.movesets().len()
                && moves.current.is_none_or(is_possible)
        });
        let referee = &state.referee;
        let named = [
            state.phase.set_piece().map(|piece| piece.taker),
            referee.call.and_then(|call| call.0.offender),
            referee.advantage.and_then(|call| call.0.offender),
            referee.taker,
            referee.purpose.map(|purpose| purpose.1),
            referee.undo.and_then(|undo| undo.stand_in),
        ];
        let checks = [
            (named.into_iter().flatten().all(|player| player.index() < players), "player"),
            (state.players.len() == players, "line-up"),
            (balls && !state.balls.is_empty(), "ball"),
            (moves, "move"),
        ];
        checks
            .into_iter()
            .find(|check| !check.0)
            .map_or(Ok(()), |(_, name)| Err(WireError::Invalid(name)))
    }
}

fn code_own(
    player: &mut Player,
    tick: Ticks,
    base: Option<&State>,
    id: PlayerId,
    coder: &mut impl Coder,
) -> Coded {
    match base {
        Some(base) => delta::own(player, &base[id], tick.0.saturating_sub(base.tick.0), coder),
        None => delta::own(player, &Player::default(), 0, coder),
    }
}

fn whole(bytes: &[u8], read: impl FnOnce(&mut BitReader<'_>) -> Coded) -> Coded {
    let mut reader = BitReader::new(bytes);
    read(&mut reader)?;
    if reader.rest().is_empty() { Ok(()) } else { Err(WireError::Invalid("length")) }
}
