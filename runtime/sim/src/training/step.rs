//! Training's part of the state and of each tick: pieces move and fire, and balls are cleared.

use std::f32::consts::TAU;

use glam::Vec3;
use setpiece_playbook::TICK_RATE;

use super::{MAX_KEEPERS, Piece, PieceKind, PieceParameter, Routine};
use crate::ball::goal;
use crate::player::MAX_PUSH;
use crate::{Ball, DT, Event, Events, Game, Heading, Phase, Pitch, PlayerId, State, Team, flat};

/// Steps in a stud, for a keeper's place on its line.
const KEEPER_STEPS: f32 = 256.0;
/// Ticks for which a ball lies in the net.
const IN_NET: u16 = TICK_RATE as u16;
/// A keeper goes for a ball that will reach its line within this many seconds.
const KEEPER_LOOKAHEAD: f32 = 1.5;
/// How far in front of a player a fetched ball is put.
const AT_FEET: f32 = 2.5;

/// What a routine remembers from one tick to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RoutineState {
    /// How far to its right each keeper stands.
    pub keepers: [i16; MAX_KEEPERS],
    pub hits: u16,
}

impl RoutineState {
    /// Each piece, moved to where it stands at the start of a tick.
    pub(super) fn standing<'a>(
        &'a self,
        routine: &'a Routine,
        tick: u32,
    ) -> impl Iterator<Item = Piece> + 'a {
        let mut keepers = self.keepers.iter();
        routine.0.iter().map(move |&(mut piece)| {
            let swing = || {
                let turn = (tick % piece.interval()) as f32 / piece.interval() as f32;
                libm::sinf(turn * TAU) * piece.get(PieceParameter::Span) / 2.0
            };
            piece.position += match piece.kind {
                PieceKind::Defender => piece.forward() * swing(),
                PieceKind::Target => piece.right() * swing(),
                PieceKind::Keeper => {
                    piece.right() * keepers.next().map_or(0.0, |&at| f32::from(at) / KEEPER_STEPS)
                }
                PieceKind::Launcher | PieceKind::Cone | PieceKind::Wall => Vec3::ZERO,
            };
            piece
        })
    }
}

impl State {
    /// How many times a ball that a player played has hit a target, in training.
    #[doc(hidden)]
    pub fn targets_hit(&self) -> u16 {
        self.routine_state.hits
    }
}

impl Game {
    /// The routine's pieces, each moved to where it stands in `state`. A match has none.
    #[doc(hidden)]
    pub fn pieces<'a>(&'a self, state: &'a State) -> impl Iterator<Item = Piece> + 'a {
        self.routine()
            .into_iter()
            .flat_map(|routine| state.routine_state.standing(routine, state.tick.0))
    }

    /// Puts the match ball at a player's feet, or as near to them as the lines allow.
    #[doc(hidden)]
    pub fn fetch_ball(&self, state: &mut State, player: PlayerId) {
        let Some(body) = state.players.get(player.index()).map(|player| player.body) else {
            return;
        };
        let (pitch, clear) = (self.pitch(), self.rules().body.radius + self.physics.radius);
        let apart = AT_FEET.max(clear + 1.0);
        // Someone on or behind a line gets it well inside, where it cannot come off them and go in.
        let margin =
            if pitch.inside(body.position, apart) == body.position { 1.0 } else { 2.0 * apart };
        let at = pitch.inside(body.position + body.facing.forward() * apart, margin);
        state.balls[0] = Ball::new(at.with_y(self.physics.radius), Vec3::ZERO);
    }

    /// Stands the players side by side, a little way from the goal that they face, and each keeper in
    /// their own goal.
    pub(crate) fn line_up_for_training(&self, state: &mut State) {
        for (player, place) in self.setup().players() {
            let across = f32::from(player.0.div_ceil(2)) * [4.0, -4.0][player.index() % 2];
            let (at, facing) = match place.keeper {
                true => (self.formation_spot(player), Heading::of(Vec3::X * place.team.attack())),
                false => (Vec3::new(self.pitch().half_length * 0.3, 0.0, across), Heading::FORWARD),
            };
            state.place_player(player, at, Vec3::ZERO, facing);
        }
        self.fetch_ball(state, PlayerId(0));
    }
}

/// Moves keepers, fires launchers and pushes players out of pieces, before the balls' step.
#[cold]
pub(crate) fn step_pieces(game: &Game, routine: &Routine, state: &mut State, events: &mut Events) {
    for (keeper, place) in routine.keepers().zip(&mut state.routine_state.keepers) {
        *place = keep_goal(keeper, *place, &state.balls);
    }
    let (routine_state, next) = (state.routine_state, state.tick.0.saturating_add(1));
    for piece in routine_state.standing(routine, next) {
        match piece.kind {
            PieceKind::Launcher if next % piece.interval() == 0 => {
                state.add_ball(piece.launch());
                events.push(Event::Piece(piece.id, piece.kind));
            }
            PieceKind::Wall | PieceKind::Defender | PieceKind::Keeper => {
                push_players_out(game, &piece, state)
            }
            PieceKind::Launcher | PieceKind::Cone | PieceKind::Target => {}
        }
    }
}

/// A keeper's next place: toward where the soonest ball will cross its line, or else the middle.
fn keep_goal(keeper: &Piece, place: i16, balls: &[Ball]) -> i16 {
    let (forward, right) = (keeper.forward(), keeper.right());
    let half = keeper.get(PieceParameter::Span) / 2.0;
    let crossings = balls.iter().filter(|ball| !ball.in_goal).filter_map(|ball| {
        let (offset, closing) = (ball.position - keeper.position, -ball.velocity.dot(forward));
        let time = offset.dot(forward) / closing;
        let across = (offset + ball.velocity * time).dot(right);
        let is_threat = closing > 0.0 && (0.0..KEEPER_LOOKAHEAD).contains(&time);
        (is_threat && across.abs() < half + 2.0 * keeper.height()).then_some((time, across))
    });
    let wanted = crossings.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |soonest| soonest.1);
    let (at, stride) = (f32::from(place) / KEEPER_STEPS, keeper.get(PieceParameter::Force) * DT);
    let next = (at + (wanted - at).clamp(-stride, stride)).clamp(-half, half);
    libm::roundf(next * KEEPER_STEPS) as i16
}

/// Pushes players out of a piece.
fn push_players_out(game: &Game, piece: &Piece, state: &mut State) {
    let (spine, apart) = (piece.spine(), piece.radius() + game.rules().body.radius);
    for body in state.players.iter_mut().map(|player| &mut player.body) {
        let offset = flat(body.position - spine.nearest(body.position));
        if offset.length() < apart && body.position.y < piece.height() {
            let depth = (apart - offset.length()).min(MAX_PUSH);
            body.shift(game, offset.normalize_or(piece.forward()) * depth);
        }
    }
}

/// Runs in place of the referee: counts goals, and clears away the balls that are out of play.
#[cold]
pub(crate) fn finish_tick(game: &Game, state: &mut State, events: &mut Events) {
    let pitch = game.pitch();
    for ball in state.balls.iter_mut().filter(|ball| ball.in_goal) {
        // Once it is in the net a ball is nobody's, and its timer is free to count its time there.
        if ball.owner.take().is_some() {
            (ball.held, ball.timer) = (false, 0);
        }
        if ball.timer == 0 && ball.toucher.is_some() {
            let team = if ball.position.x > 0.0 { Team::Home } else { Team::Away };
            state.score[team.index()] = state.score[team.index()].saturating_add(1);
            events.push(Event::Goal { team, by: ball.played });
        }
        ball.timer = ball.timer.saturating_add(1);
    }
    let is_gone = |ball: &Ball| {
        ball.in_goal && ball.timer >= IN_NET
            || ball.position.x.abs() > pitch.half_length + Pitch::RUN_OFF
            || ball.position.z.abs() > pitch.half_width + Pitch::RUN_OFF
            || goal::is_lodged(pitch, ball)
    };
    if is_gone(state.ball()) {
        game.fetch_ball(state, state.ball().toucher.unwrap_or_default());
    }
    let mut is_first = true;
    state.balls.retain(|ball| std::mem::take(&mut is_first) || !is_gone(ball));
    if state.tick >= game.setup().length {
        state.phase = Phase::FullTime;
        events.push(Event::FullTime);
    }
}
