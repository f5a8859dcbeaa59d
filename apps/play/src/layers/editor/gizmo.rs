//! The 3D gizmo: arrows and a square to move the selection by, and a ring to turn it.

use eframe::egui::{self, Mesh, Rgba};
use glam::Vec3;
use setpiece_presentation::Camera;
use transform_gizmo::math::{DMat4, DQuat, DVec3, Pos2, Transform};
use transform_gizmo::{
    Gizmo, GizmoConfig, GizmoInteraction, GizmoMode, GizmoVisuals, Rect, enum_set,
};

#[derive(Default)]
pub struct SelectionGizmo {
    gizmo: Gizmo,
    /// Where a drag has taken the gizmo so far.
    pose: Option<Transform>,
}

impl SelectionGizmo {
    /// Sets the gizmo's camera and handles. It has an upward arrow only if the selection `can_rise`.
    pub fn place(
        &mut self,
        ctx: &egui::Context,
        screen: egui::Rect,
        camera: &Camera,
        can_rise: bool,
    ) {
        // The gizmo has its own versions of glam and of egui's geometry.
        let matrix = |it: glam::Mat4| DMat4::from_cols_array(&it.to_cols_array().map(f64::from));
        let [min, max] = [screen.min, screen.max].map(|at| Pos2::new(at.x, at.y));
        let mut modes = enum_set!(
            GizmoMode::TranslateX
                | GizmoMode::TranslateZ
                | GizmoMode::TranslateXZ
                | GizmoMode::RotateY
        );
        modes.extend(can_rise.then_some(GizmoMode::TranslateY));
        self.gizmo.update_config(GizmoConfig {
            view_matrix: matrix(camera.view()).into(),
            projection_matrix: matrix(camera.projection()).into(),
            viewport: Rect { min, max },
            modes,
            pixels_per_point: ctx.pixels_per_point(),
            visuals: GizmoVisuals {
                y_color: transform_gizmo::Color32::from_rgb(255, 220, 60),
                z_color: transform_gizmo::Color32::from_rgb(90, 200, 255),
                inactive_alpha: 0.9,
                gizmo_size: 100.0,
                stroke_width: 5.0,
                ..GizmoVisuals::default()
            },
            ..GizmoConfig::default()
        });
    }

    /// While a handle is dragged, how far it has shifted `centre` and how many degrees to the right.
    pub fn drag(&mut self, centre: Vec3, interaction: GizmoInteraction) -> Option<(Vec3, f32)> {
        let start = DVec3::from_array(centre.to_array().map(f64::from));
        let rest = Transform::from_scale_rotation_translation(DVec3::ONE, DQuat::IDENTITY, start);
        let moved = self.gizmo.update(interaction, &[self.pose.unwrap_or(rest)]);
        self.pose = moved.and_then(|(_, poses)| poses.first().copied());
        let pose = self.pose?;
        let (shift, forward) =
            (DVec3::from(pose.translation) - start, DQuat::from(pose.rotation) * DVec3::X);
        let degrees = forward.z.atan2(forward.x).to_degrees() as f32;
        Some((Vec3::from_array(shift.to_array().map(|axis| axis as f32)), degrees))
    }

    pub fn is_under_pointer(&self) -> bool {
        self.gizmo.is_focused()
    }

    pub fn paint(&self, painter: &egui::Painter) {
        let data = self.gizmo.draw();
        let mut mesh = Mesh { indices: data.indices, ..Mesh::default() };
        for (at, [red, green, blue, alpha]) in data.vertices.into_iter().zip(data.colors) {
            let colour = Rgba::from_rgba_premultiplied(red, green, blue, alpha).into();
            mesh.vertices.push(egui::epaint::Vertex::untextured(at.into(), colour));
        }
        painter.add(mesh);
    }
}
