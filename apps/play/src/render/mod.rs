//! Draws a scene with OpenGL: the ground, the shadows, the solids, then what is see-through.

mod meshes;

use std::sync::{Arc, Mutex};

use anyhow::Result;
use eframe::{egui, egui_glow, glow};
use glam::{Vec2, Vec3};
use setpiece_presentation::{Camera, Material, Mesh, MeshInstance, Shapes};
use setpiece_replay::Ground;
use three_d::core::{
    Blend, ClearState, Context, Cull, DepthTest, ElementBuffer, InstanceBuffer, Mat4, Program,
    RenderStates, RenderTarget, ScissorBox, VertexBuffer, Viewport, WriteMask, vec2, vec3, vec4,
};

use self::meshes::Triangles;

/// Toward the sun.
const SUN: Vec3 = Vec3::new(-0.33, 0.85, 0.41);
const GRASS: &str = include_str!("grass.glsl");
const SOLID: &str = include_str!("solid.vert");

type InstanceField<T> = fn(&MeshInstance) -> T;

/// All that is needed to draw one view of the pitch.
#[derive(Clone)]
pub struct RenderScene {
    pub camera: Camera,
    pub ground: Ground,
    pub shapes: Shapes,
    /// Whether the ground, and so the sun, is turned about the centre spot.
    pub has_changed_ends: bool,
}

#[derive(Clone)]
pub struct SceneRenderer(Arc<Mutex<Gpu>>);

impl SceneRenderer {
    pub fn new(gl: Arc<glow::Context>) -> Result<Self> {
        let context = Context::from_gl_context(gl)?;
        let on_grass =
            |vertex, fragment| Program::from_source(&context, vertex, &[GRASS, fragment].concat());
        let mesh_buffers = |mesh| {
            let made = Triangles::of(mesh);
            MeshBuffers {
                positions: VertexBuffer::new_with_data(&context, &made.positions),
                normals: VertexBuffer::new_with_data(&context, &made.normals),
                indices: ElementBuffer::new_with_data(&context, &made.indices),
            }
        };
        Ok(Self(Arc::new(Mutex::new(Gpu {
            ground: on_grass(include_str!("ground.vert"), include_str!("ground.frag"))?,
            shadow: on_grass(SOLID, include_str!("shadow.frag"))?,
            solid: Program::from_source(&context, SOLID, include_str!("solid.frag"))?,
            corners: VertexBuffer::new_with_data(
                &context,
                &[[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]],
            ),
            meshes: Mesh::ALL.map(mesh_buffers),
            context: context.clone(),
        }))))
    }

    /// The shape that draws a scene in a part of the window.
    pub fn shape(&self, rect: egui::Rect, render_scene: RenderScene) -> egui::Shape {
        let gpu = Arc::clone(&self.0);
        let draw = egui_glow::CallbackFn::new(move |info, _| {
            let at = info.viewport_in_pixels();
            let [width, height] = [at.width_px, at.height_px].map(|pixels| pixels.max(1) as u32);
            if let Ok(gpu) = gpu.lock() {
                gpu.draw(
                    &render_scene,
                    Viewport { x: at.left_px, y: at.from_bottom_px, width, height },
                );
            }
        });
        egui::PaintCallback { rect, callback: Arc::new(draw) }.into()
    }
}

struct MeshBuffers {
    positions: VertexBuffer<[f32; 3]>,
    normals: VertexBuffer<[f32; 3]>,
    indices: ElementBuffer<u16>,
}

struct Gpu {
    context: Context,
    ground: Program,
    shadow: Program,
    solid: Program,
    corners: VertexBuffer<[f32; 2]>,
    meshes: [MeshBuffers; Mesh::ALL.len()],
}

impl Gpu {
    fn draw(&self, render_scene: &RenderScene, viewport: Viewport) {
        let (camera, ground) = (render_scene.camera, render_scene.ground);
        let vector = |it: Vec3| vec3(it.x, it.y, it.z);
        let sun = if render_scene.has_changed_ends { (-SUN).with_y(SUN.y) } else { SUN };
        let matrix = Mat4::from((camera.projection() * camera.view()).to_cols_array_2d());
        for program in [&self.ground, &self.shadow, &self.solid] {
            let pitch = vec4(ground.length, ground.width, ground.circle * 2.0, ground.goal_width);
            program.use_uniform_if_required("pitch", pitch / 2.0);
            program
                .use_uniform_if_required("area", vec2(ground.area_length, ground.area_width / 2.0));
            program.use_uniform_if_required("eye", vector(camera.eye));
            program.use_uniform_if_required("sun", vector(sun));
            program.use_uniform_if_required("viewProjection", matrix);
        }
        self.shadow.use_uniform("flatten", 1.0_f32);
        self.solid.use_uniform("flatten", 0.0_f32);
        let screen = RenderTarget::screen(&self.context, viewport.width, viewport.height);
        screen.clear_partially(ScissorBox::from(viewport), ClearState::depth(1.0));

        let under = RenderStates {
            write_mask: WriteMask::COLOR,
            depth_test: DepthTest::Always,
            blend: Blend::Disabled,
            cull: Cull::Back,
        };
        // The corners are all as far from the eye, so their directions lie in one plane.
        let [corner, right, down] = [Vec2::ZERO, Vec2::X, Vec2::Y].map(|it| camera.ray(it).1);
        self.ground.use_uniform("topLeft", vector(corner));
        self.ground.use_uniform("rightward", vector(right - corner));
        self.ground.use_uniform("downward", vector(down - corner));
        self.ground.use_vertex_attribute("corner", &self.corners);
        self.ground.draw_arrays(under, viewport, 3);

        let solid = RenderStates { cull: Cull::Back, ..RenderStates::default() };
        let clear =
            RenderStates { depth_test: DepthTest::Less, blend: Blend::TRANSPARENCY, ..under };
        let hidden = RenderStates { depth_test: DepthTest::Greater, ..clear };
        let sheets = RenderStates { cull: Cull::None, ..clear };
        let passes: [(_, _, f32, InstanceField<bool>); 6] = [
            (&self.shadow, under, 1.0, |it| it.material == Material::Lit && !it.is_transparent()),
            (&self.solid, solid, 1.0, |it| !it.is_transparent() && it.material != Material::Ball),
            // A ball at a player's feet is behind their legs, so it shows through.
            (&self.solid, hidden, 0.6, |it| it.material == Material::Ball),
            (&self.solid, solid, 1.0, |it| it.material == Material::Ball),
            (&self.solid, sheets, 1.0, |it| it.mesh == Mesh::Sheet),
            (&self.solid, clear, 1.0, |it| it.is_transparent() && it.mesh != Mesh::Sheet),
        ];
        for (program, states, opacity, takes) in passes {
            program.use_uniform_if_required("opacity", opacity);
            for (mesh, mesh_buffers) in Mesh::ALL.into_iter().zip(&self.meshes) {
                let all = render_scene.shapes.0.iter();
                let batch: Vec<_> = all.filter(|it| it.mesh == mesh && takes(it)).collect();
                if !batch.is_empty() {
                    self.draw_batch(program, states, viewport, mesh_buffers, &batch);
                }
            }
        }
    }

    fn draw_batch(
        &self,
        program: &Program,
        states: RenderStates,
        viewport: Viewport,
        mesh_buffers: &MeshBuffers,
        batch: &[&MeshInstance],
    ) {
        let columns: [(_, InstanceField<[f32; 4]>); 5] = [
            ("centre", |it| it.centre.extend(f32::from(it.material as u8)).into()),
            ("axisX", |it| it.axes[0].extend(0.0).into()),
            ("axisY", |it| it.axes[1].extend(0.0).into()),
            ("axisZ", |it| it.axes[2].extend(0.0).into()),
            ("colour", |it| it.colour.0.map(|part| f32::from(part) / 255.0)),
        ];
        // They must outlive the draw. A driver leaves out whatever a program does not use.
        let _buffers = columns.map(|(name, column)| {
            program.requires_attribute(name).then(|| {
                let values: Vec<_> = batch.iter().map(|it| column(it)).collect();
                let buffer = InstanceBuffer::new_with_data(&self.context, &values);
                program.use_instance_attribute(name, &buffer);
                buffer
            })
        });
        for (name, buffer) in
            [("position", &mesh_buffers.positions), ("normal", &mesh_buffers.normals)]
        {
            if program.requires_attribute(name) {
                program.use_vertex_attribute(name, buffer);
            }
        }
        program.draw_elements_instanced(
            states,
            viewport,
            &mesh_buffers.indices,
            batch.len() as u32,
        );
    }
}
