//! Where a player with no pointer aims: by the way that they steer, and by what the move is for.

use glam::Vec3;
use setpiece_playbook::Kind;
use setpiece_playbook::kinds::KindRole;
use setpiece_sim::internal::flat;
use setpiece_sim::training::PieceKind;
use setpiece_sim::{Game, PlayerId, State};

/// A cosine. A pass looks for a team-mate within about 40 degrees of the way that is steered.
const PASS_CONE: f32 = 0.76;
/// Studs of distance that count against a team-mate as much as a radian off that way.
const STUDS_PER_RADIAN: f32 = 200.0;
/// How far ahead of a running team-mate a pass is aimed, in seconds.
const LEAD_SECONDS: f32 = 0.35;
/// A cosine. A strike is for the goal unless it is steered more than about 105 degrees from it.
const GOALWARD: f32 = -0.25;
/// How far inside a post a strike that is steered hard to one side is aimed, in studs.
const INSIDE_POST: f32 = 2.0;

/// `steering` is the way that the keys or the stick point along the ground, or else zero.
pub(crate) fn aim_ahead(
    game: &Game,
    state: &State,
    me: PlayerId,
    steering: Vec3,
    kind: Kind,
) -> Vec3 {
    let (pitch, body, team) = (game.pitch(), &state[me].body, game.place(me).team);
    let (at, way) = (flat(body.position), steering.normalize_or(body.facing.forward()));
    let ahead = |studs: f32| at + way * studs;
    match kind.role() {
        KindRole::Strike => {
            let attack = if game.routine().is_some() && !state[me].is_keeper() {
                at.x.signum()
            } else {
                team.attack()
            };
            let steering = steering.normalize_or_zero();
            let side = (steering.z * 1.5).clamp(-1.0, 1.0) * (pitch.goal_half_width - INSIDE_POST);
            let mouth = Vec3::new(attack * pitch.half_length, pitch.goal_height / 3.0, side);
            if steering.x * attack > GOALWARD { mouth } else { ahead(60.0) }
        }
        KindRole::Pass => {
            let mates =
                game.side(state, team).filter(|&mate| mate != me).map(|mate| state[mate].body);
            let targets = game.pieces(state).filter(|piece| piece.kind == PieceKind::Target);
            let spots = (mates.map(|it| it.position + it.velocity * LEAD_SECONDS))
                .chain(targets.map(|piece| piece.position))
                .map(flat);
            let cost =
                |spot: Vec3| way.angle_between(spot - at) + spot.distance(at) / STUDS_PER_RADIAN;
            let best = spots
                .filter(|&spot| (spot - at).normalize_or_zero().dot(way) > PASS_CONE)
                .min_by(|&a, &b| cost(a).total_cmp(&cost(b)));
            best.unwrap_or(ahead(if kind == Kind::Lob { 70.0 } else { 35.0 }))
        }
        KindRole::Control
        | KindRole::Feint
        | KindRole::Challenge
        | KindRole::Deflect
        | KindRole::Catch => ahead(30.0),
    }
}
