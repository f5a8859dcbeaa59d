//! Shielding: an owner's body between a challenger and the ball denies the challenge.

use glam::Vec3;
use setpiece_playbook::MoveId;
use setpiece_playbook::kinds::KindRole;

use super::BallStep;
use super::sweep::PlayerHit;
use crate::player::{Stance, TRUNK_RADIUS};
use crate::{Ball, Game, PlayerId, Segment, flat};

/// Where the rays start on the challenger: above their feet, and to the side of their line to the ball.
const HEIGHTS: [f32; 5] = [0.5, 1.6, 2.7, 3.8, 4.9];
const SIDES: [f32; 3] = [-0.9, 0.0, 0.9];

impl BallStep<'_> {
    /// `with` is the challenger's move, unless the ball only met their body.
    pub(super) fn is_shielded(
        &self,
        challenger: PlayerId,
        with: Option<MoveId>,
        hit: &PlayerHit,
    ) -> bool {
        let (team, keeper) =
            (self.game.place(challenger).team, self.players[challenger.index()].is_keeper());
        self.ball.owner.filter(|&owner| !keeper && self.game.place(owner).team != team).is_some_and(
            |owner| {
                let from = self.stance(challenger, hit.time).position;
                with.is_some_and(|id| needs_a_tackle(self.game, self.ball, id))
                    || is_screened(
                        &self.stance(owner, hit.time),
                        from,
                        hit.at,
                        self.game.physics.radius,
                    )
            },
        )
    }
}

/// Whether the rules keep a move off an opponent's ball, wherever the owner's body is.
pub(super) fn needs_a_tackle(game: &Game, ball: &Ball, id: MoveId) -> bool {
    let is_challenge = match game.playbook()[id].kind().role() {
        KindRole::Challenge | KindRole::Deflect | KindRole::Catch => true,
        KindRole::Strike | KindRole::Pass | KindRole::Control | KindRole::Feint => false,
    };
    game.rules().possession.tackles_only && ball.timer == 0 && !is_challenge
}

/// Whether any ray from a challenger's position meets the owner before the ball.
pub(super) fn is_screened(owner: &Stance, from: Vec3, ball: Vec3, radius: f32) -> bool {
    cast(owner, from, ball, radius).any(|ray| ray.1)
}

/// Each ray from a challenger's position, with whether it meets the owner before the ball.
pub(super) fn cast(
    owner: &Stance,
    from: Vec3,
    ball: Vec3,
    radius: f32,
) -> impl Iterator<Item = (Segment, bool)> + use<> {
    let trunk = owner.skeleton().trunk();
    rays(from, ball, radius).map(move |ray| (ray, ray.separation(trunk) < TRUNK_RADIUS))
}

/// The rays from a challenger's position, each ending where it meets the ball.
fn rays(from: Vec3, ball: Vec3, radius: f32) -> impl Iterator<Item = Segment> {
    let right = flat(ball - from).normalize_or(Vec3::X).cross(Vec3::Y);
    let starts = HEIGHTS
        .into_iter()
        .flat_map(move |up| SIDES.map(|side| from + Vec3::Y * up + right * side));
    starts.map(move |start| Segment::new(start, ball - (ball - start).clamp_length_max(radius)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fifteen_rays_from_five_heights_and_three_sides_end_on_the_ball() {
        let ball = Vec3::new(3.0, 0.5, 0.0);
        let rays: Vec<_> = rays(Vec3::ZERO, ball, 0.5).collect();
        let distinct = |axis: usize| {
            let values: std::collections::BTreeSet<_> =
                rays.iter().map(|ray| ray.from[axis].to_bits()).collect();
            values.len()
        };
        assert_eq!((rays.len(), distinct(1), distinct(2)), (15, 5, 3));
        assert!(rays.iter().all(|ray| (ray.to.distance(ball) - 0.5).abs() < 1e-5));
    }
}
