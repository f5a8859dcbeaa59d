//! Writes a state for the network, and rebuilds a checked one from what arrives.

use arrayvec::ArrayVec;
use setpiece_playbook::{MoveId, Ticks};

use super::{BitReader, BitWriter, Coded, Coder, WireError, delta};
use crate::player::OVERHOLD;
use crate::{Ball, Game, MoveState, Phase, Player, PlayerId, Record, Referee, Rig, Running, State};

/// The most ticks for which another player's limbs are sprung to catch up with a snapshot.
const MAX_CATCH_UP: usize = 32;

impl Player {
    /// What a snapshot tells everyone else of this player. The rest has its default value.
    fn as_seen(&self) -> Self {
        let Self { body, rig: _, moves, duty, record } = self;
        let &MoveState {
            current,
            prone,
            equipped: _,
            foot: _,
            aim: _,
            held: _,
            pressed: _,
            cooldowns: _,
        } = moves;
        let &Record { booked, fouls: _, recent: _ } = record;
        Self {
            body: body.as_seen(),
            rig: Rig::default(),
            moves: MoveState { current, prone, ..MoveState::default() },
            duty: *duty,
            record: Record { booked, ..Record::default() },
        }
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
            None => write(&self.blank_state()),
        };
    }

    /// Appends the part of a state that makes one player's prediction exact.
    #[doc(hidden)]
    pub fn write_own(&self, state: &State, base: Option<&State>, id: PlayerId, out: &mut Vec<u8>) {
        let _ = code_own(&mut state[id].clone(), state.tick, base, id, &mut BitWriter::new(out));
    }

    /// Reads a state that is safe to step, given the `base` that it was written against.
    ///
    /// Other players' limbs are not sent. They are rebuilt from `previous`.
    #[doc(hidden)]
    pub fn read_state(
        &self,
        shared_part: &[u8],
        own: Option<(PlayerId, &[u8])>,
        base: Option<&State>,
        previous: Option<&State>,
    ) -> Result<State, WireError> {
        let mut state = self.blank_state();
        read_fully(shared_part, |reader| match base {
            Some(base) => delta::shared(&mut state, base, reader),
            None => delta::shared(&mut state, &self.blank_state(), reader),
        })?;
        if let Some((id, bytes)) = own {
            let player = state.players.get_mut(id.index()).ok_or(WireError::Invalid("player"))?;
            read_fully(bytes, |reader| code_own(player, state.tick, base, id, reader))?;
        }
        self.validate(&state)?;

        let previous = previous
            .filter(|previous| previous.tick <= state.tick && self.validate(previous).is_ok());
        let ticks =
            previous.map_or(MAX_CATCH_UP, |previous| (state.tick.0 - previous.tick.0) as usize);
        for (at, player) in state.players.iter_mut().enumerate() {
            if own.is_none_or(|own| own.0.index() != at) {
                self.rebuild_limbs(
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
        let State { players, tick: _, score: _, phase: _, referee: _, balls: _, routine_state: _ } =
            state;
        for (_, player) in players.iter_mut().enumerate().filter(|each| each.0 != me.index()) {
            let mut seen = player.as_seen();
            let played =
                seen.moves.current.map(|running| usize::from(running.age + running.charge) + 1);
            self.rebuild_limbs(
                &mut seen,
                None,
                played.map_or(MAX_CATCH_UP, |ticks| ticks.min(MAX_CATCH_UP)),
            );
            *player = seen;
        }
    }

    /// The baseline of a full state.
    fn blank_state(&self) -> State {
        State {
            tick: Ticks(0),
            score: [0, 0],
            phase: Phase::Playing,
            referee: Default::default(),
            players: self.setup().lineup.iter().map(|_| Player::default()).collect(),
            balls: ArrayVec::new(),
            routine_state: Default::default(),
        }
    }

    /// Rebuilds a player's limbs, which are not sent, by replaying the last `ticks` of their move.
    fn rebuild_limbs(&self, player: &mut Player, previous: Option<&Player>, ticks: usize) {
        let now = player.moves.current;
        let was_idle =
            previous.is_none_or(|was| was.rig.is_at_rest() && was.moves.current.is_none());
        if was_idle && now.is_none() && player.moves.prone == 0 {
            return;
        }
        let back = std::iter::successors(now, |running| running.earlier(self.timeline(running.id)));
        let known: ArrayVec<Running, MAX_CATCH_UP> = back.take(ticks).collect();
        let mut before = previous.and_then(|previous| previous.moves.current);
        player.rig = previous.map(|previous| previous.rig).unwrap_or_default();
        for ago in (0..ticks).rev() {
            before = before.and_then(|mut running| {
                running.advance(self.timeline(running.id), true).then_some(running)
            });
            player.moves.current = if ago == 0 { now } else { known.get(ago).copied().or(before) };
            player.pose(self);
        }
    }

    /// Refuses a state that names a player or a move that this game lacks.
    fn validate(&self, state: &State) -> Coded {
        let (playbook, lineup) = (self.playbook(), self.setup().lineup.len());
        let is_player = |player: PlayerId| player.index() < lineup;
        let is_move = |id: MoveId| playbook.get(id).is_some();
        let State { phase, referee, players, balls, tick: _, score: _, routine_state: _ } = state;
        let are_balls_valid = balls.iter().all(|ball| {
            let &Ball {
                owner,
                held,
                toucher,
                played,
                position: _,
                velocity: _,
                spin: _,
                timer: _,
                clearing: _,
                in_goal: _,
            } = ball;
            let named = [owner, toucher, played.map(|play| play.player)];
            named.into_iter().flatten().all(is_player)
                && played.is_none_or(|play| is_move(play.id))
                && (owner.is_some() || !held)
        });
        let is_possible = |running: Running| {
            let timeline = self.timeline(running.id);
            let may_charge = timeline.full_charge > 0 && running.age >= timeline.window.start;
            running.age < timeline.duration
                && running.charge <= if may_charge { timeline.full_charge + OVERHOLD } else { 0 }
                && (!running.charging || running.charge > 0 && running.age == timeline.window.start)
        };
        let are_moves_valid =
            players.iter().all(|Player { moves, body: _, rig: _, duty: _, record: _ }| {
                let MoveState {
                    equipped,
                    current,
                    held,
                    pressed,
                    cooldowns,
                    foot: _,
                    aim: _,
                    prone: _,
                } = moves;
                let named =
                    [*held, pressed.map(|press| press.id), current.map(|running| running.id)];
                named.into_iter().flatten().chain(cooldowns.iter().map(|each| each.id)).all(is_move)
                    && usize::from(equipped.0) < playbook.movesets().len()
                    && current.is_none_or(is_possible)
            });
        let &Referee {
            call,
            advantage,
            taker,
            purpose,
            undo,
            shoot_out,
            second_half: _,
            extra_halves: _,
            ballot: _,
            officials: _,
            everyone: _,
            stopped: _,
            advice: _,
            overtime: _,
            offside: _,
        } = referee;
        let named = [
            phase.set_piece().map(|piece| piece.taker),
            call.and_then(|call| call.0.offender),
            advantage.and_then(|call| call.0.offender),
            taker,
            purpose.map(|purpose| purpose.1),
            undo.and_then(|undo| undo.stand_in),
            shoot_out.map(|it| it.taker.max(it.keepers[0]).max(it.keepers[1])),
        ];
        let checks = [
            (named.into_iter().flatten().all(is_player), "player"),
            (players.len() == lineup, "line-up"),
            (are_balls_valid && !balls.is_empty(), "ball"),
            (are_moves_valid, "move"),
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

fn read_fully(bytes: &[u8], read: impl FnOnce(&mut BitReader<'_>) -> Coded) -> Coded {
    let mut reader = BitReader::new(bytes);
    read(&mut reader)?;
    if reader.rest().is_empty() { Ok(()) } else { Err(WireError::Invalid("length")) }
}
