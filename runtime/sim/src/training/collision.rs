//! The space that a piece takes up, and what it does to a ball that meets it.

use glam::Vec3;

use super::{Piece, PieceKind, PieceParameter, Routine, RoutineState};
use crate::geometry::{first_touch, rebound};
use crate::{Ball, DT, Game, Segment, flat, parry};

impl Piece {
    /// How tall it is.
    pub fn height(&self) -> f32 {
        match self.kind {
            PieceKind::Launcher => 2.5,
            PieceKind::Cone => 1.6,
            PieceKind::Wall | PieceKind::Defender => 6.0,
            PieceKind::Keeper => 7.0,
            PieceKind::Target => 4.0,
        }
    }

    /// How far it reaches from its [`spine`](Self::spine), seen from above.
    pub fn radius(&self) -> f32 {
        match self.kind {
            PieceKind::Launcher => 1.25,
            PieceKind::Cone => 0.5,
            PieceKind::Wall | PieceKind::Target => 0.25,
            PieceKind::Defender => 1.0,
            PieceKind::Keeper => 0.75,
        }
    }

    /// The line through its base from left to right. For a round piece it is a point.
    pub fn spine(&self) -> Segment {
        let half = self.right() * self.half_width();
        Segment::new(self.position - half, self.position + half)
    }

    /// How far a point is from its surface. Inside it, that is negative.
    pub fn distance(&self, point: Vec3) -> f32 {
        self.outward(self.right(), point).length() - self.radius()
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        let [mine, theirs] = [self, other]
            .map(|piece| piece.spine())
            .map(|spine| Segment::new(flat(spine.from), flat(spine.to)));
        self.position.y < other.position.y + other.height()
            && other.position.y < self.position.y + self.height()
            // Pieces may touch, and rounding must not make that an overlap.
            && mine.separation(theirs) < self.radius() + other.radius() - 1e-3
    }

    fn half_width(&self) -> f32 {
        match self.kind {
            PieceKind::Wall => self.get(PieceParameter::Span) / 2.0 - self.radius(),
            PieceKind::Target => self.height() / 2.0 - self.radius(),
            PieceKind::Keeper => 1.0,
            PieceKind::Launcher | PieceKind::Cone | PieceKind::Defender => 0.0,
        }
    }

    /// From the nearest point of its core, an upright disc or rectangle, to `point`.
    fn outward(&self, right: Vec3, point: Vec3) -> Vec3 {
        let (offset, half) = (point - self.position, self.half_width());
        if self.kind == PieceKind::Target {
            let offset = offset - Vec3::Y * (self.height() / 2.0);
            let in_plane = right * offset.dot(right) + Vec3::Y * offset.y;
            return offset - in_plane.clamp_length_max(half);
        }
        let up = offset.y.clamp(0.0, self.height() - self.radius());
        offset - right * offset.dot(right).clamp(-half, half) - Vec3::Y * up
    }
}

/// A ball meeting a piece.
pub(crate) struct PieceHit {
    /// In ticks from now.
    pub after: f32,
    pub piece: Piece,
    velocity: Vec3,
    normal: Vec3,
}

impl PieceHit {
    pub fn rebound(&self, game: &Game, ball: &mut Ball, routine_state: &mut RoutineState) {
        let (piece, force) = (&self.piece, self.piece.get(PieceParameter::Force));
        let bounced =
            |share| self.velocity + rebound(ball.velocity - self.velocity, self.normal, share);
        let velocity = match piece.kind {
            // One that comes from behind is not a shot, and only bounces.
            PieceKind::Keeper if ball.velocity.dot(piece.forward()) < 0.0 => {
                parry(&game.rules().keeper, piece.forward(), ball.velocity, self.normal, 0.0, 0.0)
            }
            PieceKind::Wall => bounced(0.7) + flat(self.normal) * force,
            PieceKind::Defender => bounced(0.3) + flat(self.normal) * force,
            PieceKind::Keeper | PieceKind::Launcher | PieceKind::Cone | PieceKind::Target => {
                bounced(0.2)
            }
        };
        // Every rebound leaves the surface, so that the ball does not meet it again at once.
        let leaving = (velocity - self.velocity).dot(self.normal);
        ball.send(velocity + self.normal * (0.05 - leaving).max(0.0), ball.spin * 0.5);
        let takes_possession = match piece.kind {
            PieceKind::Defender | PieceKind::Keeper => true,
            PieceKind::Launcher | PieceKind::Cone | PieceKind::Wall | PieceKind::Target => false,
        };
        if takes_possession && !ball.in_goal {
            (ball.owner, ball.timer) = (None, 0);
        }
        // A target counts once for each time that a player plays the ball.
        if piece.kind == PieceKind::Target && ball.played.take().is_some() {
            routine_state.hits = routine_state.hits.saturating_add(1);
        }
    }

    /// Whether the ball hits hard enough to be an event, and is not just resting on the piece.
    pub fn is_audible(&self, ball: &Ball) -> bool {
        (self.velocity - ball.velocity).dot(self.normal) > 2.0
    }
}

/// The first piece that a ball meets within `ticks`, starting `now` into the step of `tick`.
pub(crate) fn first_hit(
    (game, routine, routine_state): (&Game, &Routine, &RoutineState),
    (tick, now): (u32, f32),
    ball: &Ball,
    ticks: f32,
) -> Option<PieceHit> {
    let solid = routine_state
        .standing(routine, tick)
        .zip(routine_state.standing(routine, tick.saturating_add(1)));
    let hits =
        solid.filter(|each| each.0.kind != PieceKind::Launcher).filter_map(|(piece, next)| {
            let velocity = (next.position - piece.position) / DT;
            // As seen from the piece, so that neither can pass through the other.
            let from = ball.position - velocity * (now * DT);
            let shift = (ball.velocity - velocity) * (ticks * DT);
            let reach = piece.radius() + game.physics.radius;
            if flat(from - piece.position).length() > piece.half_width() + reach + shift.length() {
                return None;
            }
            let right = piece.right();
            let outward = |share: f32| piece.outward(right, from + shift * share);
            // The distance to a convex shape is convex: a ball that is leaving never comes back.
            if shift.dot(outward(0.0)) >= 0.0 {
                return None;
            }
            let share = first_touch(shift.length(), |share| outward(share).length() - reach)?;
            let normal = outward(share).normalize_or_zero();
            Some(PieceHit { after: share * ticks, piece, velocity, normal })
        });
    hits.min_by(|a, b| a.after.total_cmp(&b.after))
}
