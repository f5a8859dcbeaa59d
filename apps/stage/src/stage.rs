//! One moment of a live match or a replay, made into shapes.

use glam::{Quat, Vec3};
use setpiece_protocol::Starter;
use setpiece_replay::{self as replay, Header, Pose};
use setpiece_sim::internal::flat;
use setpiece_sim::{Ball, Game, Player};

use crate::figure::{Figure, Gait, Kit, dress};
use crate::{Colour, Finish, Mesh, Shapes, stadium};

/// How long a fast ball's trail is, in seconds of its flight.
const TRAIL: f32 = 0.11;
/// The speed from which a ball leaves one.
const TRAIL_FROM: f32 = 45.0;
/// Faster than this, it was put there.
const TELEPORT: f32 = 400.0;

/// The ground, the kits and the names of a live match, as a replay of it would have them.
pub fn header_of(game: &Game, lineup: &[Starter]) -> Header {
    let mut header = Header::new(game);
    for (look, starter) in header.cast.iter_mut().zip(lineup) {
        look.name = starter.name.to_string();
    }
    header
}

/// Where everything is.
#[derive(Clone, Debug, Default)]
pub struct Moment {
    /// Each body, and whether it keeps goal.
    figures: Vec<(Figure, bool)>,
    balls: Vec<Vec3>,
}

impl Moment {
    /// A moment of a live match.
    pub fn live(players: &[Player], balls: &[Ball]) -> Self {
        Self {
            figures: players.iter().map(|it| (Figure::of(it), it.is_keeper())).collect(),
            balls: balls.iter().map(|ball| ball.position).collect(),
        }
    }

    /// A moment of a replay.
    pub fn recorded(stage: &replay::PlaybackScene<'_>) -> Self {
        let figures = stage.figures.iter().zip(&stage.frame.players).map(|(it, pose)| {
            let figure = Figure { position: it.position, forward: it.forward, parts: it.parts };
            (figure, pose.flags & Pose::KEEPER != 0)
        });
        Self { figures: figures.collect(), balls: stage.balls.clone() }
    }

    /// The match ball.
    pub fn ball(&self) -> Vec3 {
        self.balls.first().copied().unwrap_or_default()
    }

    /// The point under each player's hips.
    pub fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.figures.iter().map(|it| it.0.position)
    }

    /// The middle of each player's head.
    pub fn heads(&self) -> impl Iterator<Item = Vec3> {
        self.figures.iter().map(|it| it.0.parts[0].to)
    }
}

/// What is only for show, and is carried from frame to frame: strides, and the roll of each ball.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    gaits: Vec<Gait>,
    rolls: Vec<(Vec3, Quat)>,
}

impl Stage {
    /// Adds the stadium, the players and the balls, `seconds` of play after the last call.
    pub fn set(
        &mut self,
        shapes: &mut Shapes,
        header: &Header,
        moment: &Moment,
        eye: Vec3,
        seconds: f32,
    ) {
        stadium::build(shapes, header, eye);
        self.gaits.resize(moment.figures.len(), Gait::default());
        let cast = moment.figures.iter().zip(&header.cast).zip(&mut self.gaits).enumerate();
        for (looks, ((&(ref figure, is_keeper), look), gait)) in cast {
            let club = header.club(look.side);
            let shirt = if is_keeper { club.keeper } else { club.shirt }.into();
            let kit =
                Kit { shirt, shorts: club.shorts.into(), is_keeper, number: look.number, looks };
            gait.follow(figure.position, seconds);
            dress(shapes, figure, kit, *gait);
        }

        let radius = header.ground.ball;
        self.rolls.resize(moment.balls.len(), (Vec3::ZERO, Quat::IDENTITY));
        for (&ball, (last, turn)) in moment.balls.iter().zip(&mut self.rolls) {
            let moved = ball - std::mem::replace(last, ball);
            let roll = Vec3::Y.cross(flat(moved)) / (radius + ball.y.max(radius)).max(0.1);
            *turn = (Quat::from_scaled_axis(roll) * *turn).normalize();
            // Far away, a true-sized ball is too few pixels to follow.
            let size = radius * (eye.distance(ball) / 45.0).clamp(1.15, 2.2);
            let (centre, axes) =
                (ball.with_y(ball.y.max(size)), Vec3::AXES.map(|it| *turn * it * size));
            shapes.add(Mesh::Sphere, centre, axes, Colour::WHITE, Finish::Ball);
            // Straight below it, whatever the sun does, so that its height can be judged.
            shapes.disc(ball, size * 1.25 + ball.y * 0.02, Colour::rgb(0, 16, 0).alpha(0.55));
            let speed = moved.length() / seconds;
            if (TRAIL_FROM..TELEPORT).contains(&speed) {
                let tail = centre - moved / seconds * TRAIL;
                shapes.cone(centre, tail, size * 0.8, Colour::WHITE.alpha(0.3));
            }
        }
    }
}
