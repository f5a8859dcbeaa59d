//! Builds the shapes of the stadium, the players and the balls, for a live match or a replay.

use glam::{Quat, Vec3};
use setpiece_protocol::{Roster, Starter, TeamSettings};
use setpiece_replay::{self as replay, PlayerPose, ReplayHeader};
use setpiece_sim::internal::flat;
use setpiece_sim::{Ball, Game, Period, Player};

use super::player_model::{BodyPose, Gait, Kit, add_player};
use super::shapes::{Colour, Material, Mesh, Shapes};
use super::stadium;

/// How long a fast ball's trail is, in seconds of its flight.
const TRAIL_SECONDS: f32 = 0.11;
/// The speed from which a ball leaves one.
const TRAIL_MIN_SPEED: f32 = 45.0;
/// A ball that seems faster than this was placed, and leaves no trail.
const TELEPORT_SPEED: f32 = 400.0;

/// The ground, the kits and the names of a live match, as a replay of it would have them.
pub fn live_header(game: &Game, lineup: &[Starter], roster: Option<&Roster>) -> ReplayHeader {
    let mut header = ReplayHeader::new(game);
    if let Some(roster) = roster {
        header.clubs = TeamSettings::clubs(&roster.settings.teams);
    }
    for (look, starter) in header.cast.iter_mut().zip(lineup) {
        look.name = starter.name.to_string();
    }
    header
}

/// Whether white would be hard to read on this colour.
pub fn is_pale(colour: [u8; 3]) -> bool {
    Vec3::from(colour.map(f32::from)).dot(Vec3::new(0.3, 0.59, 0.11)) > 170.0
}

/// Where every player and ball is at one instant.
#[derive(Clone, Debug, Default)]
pub struct ScenePose {
    /// Each body, and whether it keeps goal.
    bodies: Vec<(BodyPose, bool)>,
    balls: Vec<Vec3>,
    /// Whether the ground is turned about the centre spot, around the players.
    pub has_changed_ends: bool,
}

impl ScenePose {
    /// An instant of a live match.
    pub fn live(players: &[Player], balls: &[Ball], period: Period) -> Self {
        Self {
            bodies: players.iter().map(|it| (BodyPose::of(it), it.is_keeper())).collect(),
            balls: balls.iter().map(|ball| ball.position).collect(),
            has_changed_ends: period.has_changed_ends(),
        }
    }

    /// An instant of a replay.
    pub fn recorded(scene: &replay::PlaybackScene<'_>) -> Self {
        let bodies = scene.players.iter().zip(&scene.frame.players).map(|(it, pose)| {
            let body = BodyPose { position: it.position, forward: it.forward, parts: it.parts };
            (body, pose.flags & PlayerPose::KEEPER != 0)
        });
        Self {
            bodies: bodies.collect(),
            balls: scene.balls.clone(),
            has_changed_ends: scene.frame.has_changed_ends(),
        }
    }

    /// The match ball.
    pub fn ball(&self) -> Vec3 {
        self.balls.first().copied().unwrap_or_default()
    }

    /// The point under each player's hips.
    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.bodies.iter().map(|it| it.0.position)
    }

    /// The middle of each player's head.
    pub fn heads(&self) -> impl Iterator<Item = Vec3> {
        self.bodies.iter().map(|it| it.0.parts[0].to)
    }
}

/// Builds each frame's shapes, and keeps the animation state between frames: strides and ball spin.
#[derive(Clone, Debug, Default)]
pub struct SceneBuilder {
    gaits: Vec<Gait>,
    rolls: Vec<(Vec3, Quat)>,
}

impl SceneBuilder {
    /// Adds the stadium, the players and the balls, `seconds` of play after the last call.
    pub fn build(
        &mut self,
        shapes: &mut Shapes,
        header: &ReplayHeader,
        poses: &ScenePose,
        eye: Vec3,
        seconds: f32,
    ) {
        stadium::build(shapes, header, eye, poses.has_changed_ends);
        self.gaits.resize(poses.bodies.len(), Gait::default());
        let cast = poses.bodies.iter().zip(&header.cast).zip(&mut self.gaits).enumerate();
        for (appearance, ((&(ref body, is_keeper), look), gait)) in cast {
            let club = header.club(look.side);
            let shirt = if is_keeper { club.keeper } else { club.shirt };
            let kit = Kit {
                shirt: shirt.into(),
                is_pale: is_pale(shirt),
                shorts: club.shorts.into(),
                is_keeper,
                number: look.number,
                appearance,
            };
            gait.follow(body.position, seconds);
            add_player(shapes, body, kit, *gait);
        }

        let radius = header.ground.ball;
        self.rolls.resize(poses.balls.len(), (Vec3::ZERO, Quat::IDENTITY));
        for (&ball, (last, turn)) in poses.balls.iter().zip(&mut self.rolls) {
            let moved = ball - std::mem::replace(last, ball);
            let roll = Vec3::Y.cross(flat(moved)) / (radius + ball.y.max(radius)).max(0.1);
            *turn = (Quat::from_scaled_axis(roll) * *turn).normalize();
            // Far away, a true-sized ball is too few pixels to follow.
            let size = radius * (eye.distance(ball) / 45.0).clamp(1.15, 2.2);
            let (centre, axes) =
                (ball.with_y(ball.y.max(size)), Vec3::AXES.map(|it| *turn * it * size));
            shapes.add(Mesh::Sphere, centre, axes, Colour::WHITE, Material::Ball);
            // A shadow straight below it, whatever the direction of the sun, so that its height can be judged.
            shapes.disc(ball, size * 1.25 + ball.y * 0.02, Colour::rgb(0, 16, 0).alpha(0.55));
            let speed = moved.length() / seconds;
            if (TRAIL_MIN_SPEED..TELEPORT_SPEED).contains(&speed) {
                let tail = centre - moved / seconds * TRAIL_SECONDS;
                shapes.cone(centre, tail, size * 0.8, Colour::WHITE.alpha(0.3));
            }
        }
    }
}
