//! How players began the tick, and which are sliding. The ball's step needs both.

use arrayvec::ArrayVec;
use setpiece_playbook::limits::{MAX_BALL_SPEED, MAX_BODY_SPEED};

use crate::lanes::set_bits;
use crate::player::{BODY_EXTENT, MAX_PUSH, Stance, TRUNK_RADIUS};
use crate::{DT, Game, MAX_PLAYERS, MovePhase, Player, PlayerId, State, runners};

/// How a player who is near a ball began the tick.
pub(super) struct Motion {
    pub player: PlayerId,
    pub before: Stance,
    /// Whether their input is known. A prediction does not guess at other players' moves.
    pub known: bool,
}

/// A slide that has met nothing yet.
pub(super) struct ActiveSlide {
    pub player: PlayerId,
    /// When it meets an opponent in this tick, and whom.
    pub foul: Option<(f32, PlayerId)>,
}

/// What the players' step records for the ball's step.
#[derive(Default)]
pub(crate) struct Motions {
    near: ArrayVec<Motion, MAX_PLAYERS>,
    pub(super) slides: ArrayVec<ActiveSlide, MAX_PLAYERS>,
}

/// How far along the ground a player can start from a ball, and still touch it within the tick.
fn contact_range(game: &Game) -> f32 {
    /// A run, a feint's sway on top of it, and a push.
    const BODY_TRAVEL: f32 = 1.5 * MAX_BODY_SPEED * DT + MAX_PUSH;
    let reach = game.rules().possession.reach.max(TRUNK_RADIUS + game.physics.radius);
    BODY_EXTENT + reach + BODY_TRAVEL + MAX_BALL_SPEED * DT
}

impl Motions {
    /// Remembers how each player stands before their step, if they own a ball or are near one.
    #[inline(never)]
    pub fn note(&mut self, game: &Game, state: &mut State, is_known: impl Fn(PlayerId) -> bool) {
        let (contact_range, mut near) = (contact_range(game), 0u32);
        for ball in &state.balls {
            near |= state.players.within(ball.position, contact_range);
            near |= ball.owner.map_or(0, |owner| 1 << owner.0);
        }
        for player in set_bits(near).map(|at| PlayerId(at as u8)) {
            if state[player].is_playing() {
                let (before, known) = (state[player].stance(), is_known(player));
                self.near.push(Motion { player, before, known });
            }
        }
    }

    /// Remembers a player who, after their step, is in a slide that could still foul.
    pub fn note_slide(&mut self, game: &Game, id: PlayerId, player: &Player) {
        let sliding = player.moves.current.is_some_and(|running| {
            !running.landed
                && running.phase(game) == MovePhase::Active
                && runners::of(game, running.id).can_foul()
        });
        self.slides.extend(sliding.then_some(ActiveSlide { player: id, foul: None }));
    }

    pub(super) fn near(&self) -> &[Motion] {
        &self.near
    }

    pub(super) fn of(&self, player: PlayerId) -> Option<&Motion> {
        self.near.iter().find(|motion| motion.player == player)
    }

    /// How a player began the tick. One who is far from every ball is taken to have had their limbs
    /// where they are now.
    pub(super) fn before(&self, id: PlayerId, player: &Player) -> Stance {
        let estimate = || Stance {
            position: player.body.position - player.body.velocity * DT,
            ..player.stance()
        };
        self.of(id).map_or_else(estimate, |motion| motion.before)
    }

    pub(super) fn foul_time(&self, player: PlayerId) -> Option<f32> {
        Some(self.slides.iter().find(|slide| slide.player == player)?.foul?.0)
    }
}
