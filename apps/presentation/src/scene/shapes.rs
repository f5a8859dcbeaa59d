//! What a frame draws: a few unit meshes, each placed many times.

use glam::Vec3;

/// Red, green, blue and opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    /// White.
    pub const WHITE: Self = Self::rgb(255, 255, 255);

    /// A solid colour.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self([red, green, blue, u8::MAX])
    }

    /// This colour with an opacity from 0 to 1.
    #[must_use]
    pub fn alpha(mut self, opacity: f32) -> Self {
        self.0[3] = (opacity * 255.0) as u8;
        self
    }
}

impl From<[u8; 3]> for Colour {
    fn from([red, green, blue]: [u8; 3]) -> Self {
        Self::rgb(red, green, blue)
    }
}

/// A solid that spans -1 to 1 on each axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mesh {
    /// A ball.
    Sphere,
    /// A cylinder along Y.
    Tube,
    /// A cone with its tip at +Y.
    Cone,
    /// A box.
    Block,
    /// A square across X and Z, seen from both sides.
    Sheet,
}

impl Mesh {
    /// Every mesh.
    pub const ALL: [Self; 5] = [Self::Sphere, Self::Tube, Self::Cone, Self::Block, Self::Sheet];
}

/// How a surface is painted. The numbers are the ones that the window's shader knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Material {
    /// In the sun, with a shadow.
    Lit = 0,
    /// In its own colour.
    Flat = 1,
    /// A football's panels.
    Ball = 2,
    /// Cords with gaps between.
    Net = 3,
    /// Rows of people.
    Crowd = 4,
    /// A circle's outline.
    Ring = 5,
    /// A filled circle with a soft edge.
    Disc = 6,
    /// In the sun, with no shadow.
    Scenery = 7,
}

/// One mesh, put somewhere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshInstance {
    /// Which mesh.
    pub mesh: Mesh,
    /// Where its middle goes.
    pub centre: Vec3,
    /// Where its X, Y and Z go. They are at right angles, and right-handed.
    pub axes: [Vec3; 3],
    /// Its colour.
    pub colour: Colour,
    /// How it is painted.
    pub material: Material,
}

impl MeshInstance {
    /// Whether what is behind it shows through.
    pub fn is_transparent(&self) -> bool {
        self.colour.0[3] < u8::MAX || self.mesh == Mesh::Sheet
    }
}

/// Everything in a frame but the sky and the grass.
#[derive(Clone, Debug, Default)]
pub struct Shapes(pub Vec<MeshInstance>);

impl Shapes {
    const LINE_RADIUS: f32 = 0.05;

    /// Adds a mesh.
    pub(crate) fn add(
        &mut self,
        mesh: Mesh,
        centre: Vec3,
        mut axes: [Vec3; 3],
        colour: Colour,
        material: Material,
    ) {
        let volume = axes[0].cross(axes[1]).dot(axes[2]);
        if volume.is_normal() && centre.is_finite() {
            // Every mesh is its own mirror image in Z, so this only turns it right side out.
            axes[2] *= volume.signum();
            self.0.push(MeshInstance { mesh, centre, axes, colour, material });
        }
    }

    fn along(
        &mut self,
        mesh: Mesh,
        [from, to]: [Vec3; 2],
        radius: f32,
        colour: Colour,
        material: Material,
    ) {
        let half = (to - from) / 2.0;
        let (x, z) = half.normalize_or(Vec3::Y).any_orthonormal_pair();
        self.add(mesh, from + half, [x * radius, half, z * radius], colour, material);
    }

    /// A ball.
    pub fn sphere(&mut self, centre: Vec3, radius: f32, colour: Colour) {
        self.add(Mesh::Sphere, centre, Vec3::AXES.map(|it| it * radius), colour, Material::Lit);
    }

    /// A cylinder with flat ends.
    pub(crate) fn tube(&mut self, from: Vec3, to: Vec3, radius: f32, colour: Colour) {
        self.along(Mesh::Tube, [from, to], radius, colour, Material::Lit);
    }

    /// A cylinder with round ends.
    pub(crate) fn capsule(&mut self, from: Vec3, to: Vec3, radius: f32, colour: Colour) {
        self.sphere(from, radius, colour);
        if from != to {
            self.tube(from, to, radius, colour);
            self.sphere(to, radius, colour);
        }
    }

    /// A cone.
    pub fn cone(&mut self, base: Vec3, tip: Vec3, radius: f32, colour: Colour) {
        self.along(Mesh::Cone, [base, tip], radius, colour, Material::Lit);
    }

    /// A box, from its middle to the middles of three faces.
    pub(crate) fn block(&mut self, centre: Vec3, half_axes: [Vec3; 3], colour: Colour) {
        self.add(Mesh::Block, centre, half_axes, colour, Material::Lit);
    }

    /// A thin line that ignores the light.
    pub(crate) fn line(&mut self, from: Vec3, to: Vec3, colour: Colour) {
        self.along(Mesh::Block, [from, to], Self::LINE_RADIUS, colour, Material::Flat);
    }

    /// A circle's outline on the grass under a point.
    pub fn ring(&mut self, centre: Vec3, radius: f32, colour: Colour) {
        self.mark(centre, radius, colour, Material::Ring);
    }

    /// A filled circle on the grass under a point.
    pub fn disc(&mut self, centre: Vec3, radius: f32, colour: Colour) {
        self.mark(centre, radius, colour, Material::Disc);
    }

    fn mark(&mut self, centre: Vec3, radius: f32, colour: Colour, material: Material) {
        self.add(
            Mesh::Sheet,
            centre.with_y(0.02),
            Vec3::AXES.map(|it| it * radius),
            colour,
            material,
        );
    }
}
