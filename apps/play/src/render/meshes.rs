//! The triangles of each unit mesh.

use std::f32::consts::{PI, TAU};

use glam::Vec3;
use setpiece_presentation::Mesh;

const SIDES: u16 = 12;
const SPHERE_BANDS: u16 = 8;

#[derive(Debug, Default)]
pub struct Triangles {
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    /// Anticlockwise from outside.
    pub indices: Vec<u16>,
}

impl Triangles {
    pub fn of(mesh: Mesh) -> Self {
        let mut triangles = Self::default();
        let base = [[0.0, -1.0, 0.0, -1.0], [1.0, -1.0, 0.0, -1.0]];
        match mesh {
            Mesh::Sphere => {
                let band = |at| (f32::from(at) / f32::from(SPHERE_BANDS) * PI).sin_cos();
                let outline = (0..=SPHERE_BANDS).map(band).map(|(sin, cos)| [sin, -cos, sin, -cos]);
                triangles.revolve(&outline.collect::<Vec<_>>());
            }
            Mesh::Tube => {
                triangles.revolve(&base);
                triangles.revolve(&[[1.0, -1.0, 1.0, 0.0], [1.0, 1.0, 1.0, 0.0]]);
                triangles.revolve(&[[1.0, 1.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]]);
            }
            Mesh::Cone => {
                triangles.revolve(&base);
                triangles.revolve(&[[1.0, -1.0, 2.0, 1.0], [0.0, 1.0, 2.0, 1.0]]);
            }
            Mesh::Block => {
                for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
                    triangles.square(normal, normal);
                }
            }
            Mesh::Sheet => triangles.square(Vec3::ZERO, Vec3::Y),
        }
        triangles
    }

    /// Revolves an outline about Y. Each point, from the bottom, is a radius, a height and their normal.
    fn revolve(&mut self, outline: &[[f32; 4]]) {
        for (row, &[radius, height, outward, upward]) in outline.iter().enumerate() {
            let first = self.positions.len() as u16;
            for side in 0..SIDES {
                let (sin, cos) = (f32::from(side) / f32::from(SIDES) * TAU).sin_cos();
                self.positions.push([radius * cos, height, radius * sin]);
                self.normals.push([outward * cos, upward, outward * sin]);
                let [this, next] = [first + side, first + (side + 1) % SIDES];
                if row > 0 {
                    self.indices.extend([
                        this,
                        next,
                        this - SIDES,
                        this - SIDES,
                        next,
                        next - SIDES,
                    ]);
                }
            }
        }
    }

    fn square(&mut self, centre: Vec3, normal: Vec3) {
        let across = Vec3::new(normal.y, normal.z, normal.x);
        let (along, first) = (normal.cross(across), self.positions.len() as u16);
        for corner in [across + along, along - across, -across - along, across - along] {
            self.positions.push((centre + corner).into());
            self.normals.push(normal.into());
        }
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|at| first + at));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_triangle_faces_the_way_of_its_normals() {
        for mesh in Mesh::ALL {
            let triangles = Triangles::of(mesh);
            assert!(!triangles.indices.is_empty());
            for triangle in triangles.indices.chunks(3) {
                let [a, b, c] =
                    [0, 1, 2].map(|at| Vec3::from(triangles.positions[usize::from(triangle[at])]));
                let normal = Vec3::from(triangles.normals[usize::from(triangle[0])]);
                assert!((b - a).cross(c - a).dot(normal) > -1e-6, "{mesh:?}");
            }
        }
    }
}
