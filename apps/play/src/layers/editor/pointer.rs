//! What the mouse does on the pitch: places, selects, and drags pieces or the gizmo.

use eframe::egui::{self, Color32, CursorIcon, LayerId, Order, Pos2, Rect, Stroke, StrokeKind};
use glam::{Vec2, Vec3};
use setpiece_client::internal::Selection;
use setpiece_presentation::training_pieces;
use setpiece_sim::training::{Routine, RoutineEdit};
use transform_gizmo::GizmoInteraction;

use super::TrainingEditor;
use crate::layers::layer::LayerContext;

/// Points that the pointer must travel for a click to become a drag.
const DRAG_THRESHOLD: f32 = 4.0;

/// What is being dragged.
#[derive(Clone, Copy)]
pub enum Drag {
    Gizmo,
    /// The selection, pressed at this place on the screen, with the pointer on a level this high.
    Pieces(Pos2, f32),
    /// A box that is being drawn from this corner.
    Box(Pos2),
}

impl TrainingEditor {
    pub(super) fn handle_pointer(&mut self, context: &mut LayerContext<'_>, routine: &Routine) {
        let (ctx, screen, camera) = (context.frame.ctx, context.frame.rect, context.camera);
        let Some(client) = context.client.as_deref_mut() else { return };
        let (pointer, keys) = ctx.input(|input| (input.pointer.clone(), input.modifiers));
        let at = pointer.latest_pos().unwrap_or(screen.min);
        let is_on_pitch = pointer.has_pointer()
            && ctx.layer_id_at(at).is_none_or(|layer| layer.order == Order::Background);
        let pressed = is_on_pitch && pointer.primary_pressed();
        let (on_grid, adding) = (!keys.alt, keys.shift || keys.command);
        let share = |at: Pos2| Vec2::from(<[f32; 2]>::from((at - screen.min) / screen.size()));
        let on_level = |at: Pos2, height: f32| {
            let (from, along) = camera.ray(share(at));
            let distance = (height - from.y) / along.y;
            (distance > 0.0 && distance.is_finite()).then(|| from + along * distance)
        };
        if pointer.secondary_pressed() {
            self.cancel_edit();
        }

        if let Some(mut piece) = self.placing {
            let Some(spot) = camera.on_ground(share(at)).filter(|_| is_on_pitch) else { return };
            piece.position = spot;
            piece = if on_grid { piece.snapped() } else { piece.normalized() };
            training_pieces::draw(context.shapes, &piece, 0.5);
            client.view().inspect(|view| {
                training_pieces::draw_path(context.shapes, view.game, &piece, true)
            });
            if pressed {
                client.edit(&RoutineEdit::Place(vec![piece]));
                self.placing.take_if(|_| !adding);
            }
            return;
        }

        let painter = ctx.layer_painter(LayerId::new(Order::Background, egui::Id::unique("gizmo")));
        let mut is_on_gizmo = false;
        if let Some(centre) = self.selection.centre(routine)
            && matches!(self.drag, None | Some(Drag::Gizmo))
            && self.sent.is_none()
        {
            let selected = self.selection.pieces(routine);
            self.gizmo.place(
                ctx,
                screen,
                &camera,
                selected.iter().all(|it| it.kind.highest() > 0.0),
            );
            let interaction = GizmoInteraction {
                cursor_pos: at.into(),
                hovered: is_on_pitch && !adding,
                drag_started: pressed,
                dragging: pointer.primary_down() && (pressed || self.drag.is_some()),
            };
            if let Some((shift, degrees)) = self.gizmo.drag(centre, interaction) {
                self.drag = Some(Drag::Gizmo);
                if !pressed {
                    self.show_preview(self.selection.moved(routine, shift, degrees, on_grid));
                }
            }
            self.gizmo.paint(&painter);
            is_on_gizmo = self.gizmo.is_under_pointer();
        }

        let (from, along) = camera.ray(share(at));
        let under = Selection::pick(routine.pieces().iter().copied(), from, along);
        if is_on_pitch && (is_on_gizmo || under.is_some()) {
            ctx.set_cursor_icon(if self.drag.is_some() {
                CursorIcon::Grabbing
            } else {
                CursorIcon::Grab
            });
        }
        if pressed && self.drag.is_none() {
            if adding || under.is_none_or(|id| !self.selection.contains(id)) {
                self.selection.click(under, adding);
            }
            self.drag = match under.and_then(|id| routine.get(id)) {
                Some(_) if adding => None,
                Some(piece) => Some(Drag::Pieces(at, piece.position.y + piece.height() / 2.0)),
                None => Some(Drag::Box(at)),
            };
        }

        match self.drag {
            Some(Drag::Pieces(start, height))
                if start.distance(at) > DRAG_THRESHOLD || !self.preview.is_empty() =>
            {
                if let Some((from, to)) = on_level(start, height).zip(on_level(at, height)) {
                    self.show_preview(self.selection.moved(routine, to - from, 0.0, on_grid));
                }
            }
            Some(Drag::Box(corner)) if corner.distance(at) > DRAG_THRESHOLD => {
                let (area, edge) =
                    (Rect::from_two_pos(corner, at), Stroke::new(1.0, Color32::WHITE));
                painter.rect(area, 0.0, Color32::from_white_alpha(24), edge, StrokeKind::Inside);
                for piece in routine.pieces().iter().filter(|_| !pointer.primary_down()) {
                    let middle = camera.project(piece.position + Vec3::Y * piece.height() / 2.0);
                    let place =
                        middle.map(|it| screen.min + egui::vec2(it.x, it.y) * screen.size());
                    if place.is_some_and(|it| area.contains(it))
                        && !self.selection.contains(piece.id)
                    {
                        self.selection.click(Some(piece.id), true);
                    }
                }
            }
            _ => {}
        }
        if !pointer.primary_down() && self.drag.take().is_some() {
            self.commit(client);
        }
    }
}
