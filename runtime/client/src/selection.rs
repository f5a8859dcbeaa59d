//! The pieces that an editor has selected, and the edits that it can make of them.

use setpiece_sim::Vec3;
use setpiece_sim::internal::flat;
use setpiece_sim::training::{GRID, GRID_DEGREES, Piece, PieceId, Routine, RoutineEdit};

/// How far from a piece a ray may pass and still pick it, as a share of the ray's length.
const PICK_SLACK: f32 = 0.01;
/// Steps along a ray before it has missed, and the studs that it may travel.
const PICK_STEPS: usize = 64;
const PICK_RANGE: f32 = 2000.0;

/// The selected pieces of a routine. Any that the routine has lost are passed over.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection(Vec<PieceId>);

impl FromIterator<PieceId> for Selection {
    fn from_iter<I: IntoIterator<Item = PieceId>>(ids: I) -> Self {
        Self(ids.into_iter().collect())
    }
}

impl Selection {
    /// The first of `pieces` that a ray meets. `direction` is a unit vector.
    pub fn pick(
        pieces: impl IntoIterator<Item = Piece>,
        origin: Vec3,
        direction: Vec3,
    ) -> Option<PieceId> {
        let meet = |piece: Piece| {
            let mut along = 0.0;
            for _ in 0..PICK_STEPS {
                let gap = piece.distance(origin + direction * along);
                if gap <= along * PICK_SLACK {
                    return (along < PICK_RANGE).then_some((along, piece.id));
                }
                along += gap;
            }
            None
        };
        pieces.into_iter().filter_map(meet).min_by(|a, b| a.0.total_cmp(&b.0)).map(|hit| hit.1)
    }

    /// Whether a piece is selected.
    pub fn contains(&self, id: PieceId) -> bool {
        self.0.contains(&id)
    }

    /// Takes a click on a piece, or on none. While `adding`, the rest stay selected, and a piece
    /// that was selected is let go.
    pub fn click(&mut self, on: Option<PieceId>, adding: bool) {
        match on {
            _ if !adding => self.0 = on.into_iter().collect(),
            Some(id) if self.contains(id) => self.0.retain(|&other| other != id),
            _ => self.0.extend(on),
        }
    }

    /// The selected pieces, in the routine's order.
    pub fn pieces(&self, routine: &Routine) -> Vec<Piece> {
        routine.pieces().iter().filter(|piece| self.contains(piece.id)).copied().collect()
    }

    /// The point that they turn about, unless none is selected.
    pub fn centre(&self, routine: &Routine) -> Option<Vec3> {
        let pieces = self.pieces(routine);
        let sum: Vec3 = pieces.iter().map(|piece| piece.position).sum();
        (!pieces.is_empty()).then(|| sum / pieces.len() as f32)
    }

    /// The selected pieces, turned to the right about their centre and then shifted, as one.
    ///
    /// `on_grid` turns them by whole steps, and puts the first on the grid. The others keep their
    /// places beside it, so that a group never loses its shape.
    pub fn moved(&self, routine: &Routine, shift: Vec3, degrees: f32, on_grid: bool) -> Vec<Piece> {
        let (mut pieces, centre) = (self.pieces(routine), self.centre(routine).unwrap_or_default());
        let Some(&first) = pieces.first() else { return pieces };
        let degrees = if on_grid && degrees != 0.0 {
            ((first.facing + degrees) / GRID_DEGREES).round() * GRID_DEGREES - first.facing
        } else {
            degrees
        };
        let (sin, cos) = degrees.to_radians().sin_cos();
        let place = |at: Vec3| {
            let arm = flat(at - centre);
            at - arm + arm * cos + arm.cross(Vec3::Y) * sin + shift
        };
        let free = place(first.position);
        let snap = if on_grid { (free / GRID).round() * GRID - free } else { Vec3::ZERO };
        for piece in &mut pieces {
            (piece.position, piece.facing) = (place(piece.position) + snap, piece.facing + degrees);
            *piece = piece.normalized();
        }
        pieces
    }

    /// The edit that puts a copy of each beside it.
    pub fn duplicate(&self, routine: &Routine) -> RoutineEdit {
        let mut pieces = self.pieces(routine);
        if pieces.len() > 1 {
            // Each would find its own free spot, and the copy would not have the group's shape.
            let edges = pieces.iter().flat_map(|piece| {
                let spine = piece.spine();
                let [low, high] = [spine.from.z.min(spine.to.z), spine.from.z.max(spine.to.z)];
                [low - piece.radius(), high + piece.radius()]
            });
            let width = edges.clone().fold(f32::MIN, f32::max) - edges.fold(f32::MAX, f32::min);
            let shift = ((width / GRID).ceil() + 1.0) * GRID;
            pieces.iter_mut().for_each(|piece| piece.position.z += shift);
        }
        RoutineEdit::Place(pieces)
    }

    /// The edit that takes them away.
    pub fn remove(&self, routine: &Routine) -> RoutineEdit {
        RoutineEdit::Remove(self.pieces(routine).iter().map(|piece| piece.id).collect())
    }
}
