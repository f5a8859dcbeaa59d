//! The training editor. It shows what the server has accepted, and sends each edit when its drag ends.

mod gizmo;
mod panels;
mod pointer;
mod slots;

use std::collections::BTreeMap;

use eframe::egui::{Key, Modifiers};
use glam::Vec3;
use setpiece_client::internal::{Selection, Training};
use setpiece_client::{Client, Event};
use setpiece_presentation::{GameControl, training_pieces};
use setpiece_sim::training::{GRID_DEGREES, Piece, PieceId, RoutineEdit};

use self::gizmo::SelectionGizmo;
use self::pointer::Drag;
use self::slots::SlotStore;
use crate::layers::layer::{Layer, LayerContext};

/// Seconds for which a message stays, and for which an edit is shown without an answer.
const MESSAGE_SECONDS: f32 = 5.0;
const PREVIEW_TIMEOUT_SECONDS: f32 = 2.0;
/// Seconds for which a piece lights up when it acts.
const FLASH_SECONDS: f32 = 0.35;

/// A line for the player, and whether it is a refusal.
type EditorMessage = Result<String, String>;

#[derive(Default)]
pub struct TrainingEditor {
    is_open: bool,
    selection: Selection,
    /// The piece from the palette that follows the pointer.
    placing: Option<Piece>,
    drag: Option<Drag>,
    gizmo: SelectionGizmo,
    /// Pieces as they are being changed, or as they were sent.
    preview: Vec<Piece>,
    /// How long the preview has waited for the server.
    sent: Option<f32>,
    slots: SlotStore,
    message: Option<(EditorMessage, f32)>,
    /// Where each piece was last drawn, and how lit up it is.
    drawn: BTreeMap<PieceId, (Vec3, f32)>,
}

impl TrainingEditor {
    fn show_message(&mut self, message: EditorMessage) {
        self.message = Some((message, 0.0));
    }

    fn cancel_edit(&mut self) {
        (self.placing, self.drag, self.sent) = (None, None, None);
        self.preview.clear();
    }

    /// Sends the preview, which stays on screen until the server has answered.
    fn commit(&mut self, client: &mut Client) {
        if !self.preview.is_empty() && self.sent.is_none() {
            client.edit(&RoutineEdit::Change(self.preview.clone()));
            self.sent = Some(0.0);
        }
    }

    fn show_preview(&mut self, pieces: Vec<Piece>) {
        (self.preview, self.sent) = (pieces, None);
    }

    /// A piece of the routine as the player has it now.
    fn shown(&self, piece: &Piece) -> Piece {
        *self.preview.iter().find(|changed| changed.id == piece.id).unwrap_or(piece)
    }

    fn advance_timers(&mut self, seconds: f32) {
        self.message.iter_mut().for_each(|message| message.1 += seconds);
        self.message.take_if(|message| message.1 > MESSAGE_SECONDS);
        self.sent.iter_mut().for_each(|waited| *waited += seconds);
        if self.sent.take_if(|waited| *waited > PREVIEW_TIMEOUT_SECONDS).is_some() {
            self.preview.clear();
        }
    }

    fn shortcuts(&mut self, ctx: &eframe::egui::Context, client: &mut Client, training: &Training) {
        let pressed = |modifiers, key| ctx.input_mut(|input| input.consume_key(modifiers, key));
        let (routine, none, command) = (&training.routine, Modifiers::NONE, Modifiers::COMMAND);
        let has_selection = self.selection.centre(routine).is_some();
        if pressed(command | Modifiers::SHIFT, Key::Z) || pressed(command, Key::Y) {
            client.edit(&RoutineEdit::Redo);
        } else if pressed(command, Key::Z) {
            client.edit(&RoutineEdit::Undo);
        } else if pressed(command, Key::A) {
            self.selection = routine.pieces().iter().map(|piece| piece.id).collect();
        } else if has_selection && pressed(command, Key::D) {
            client.edit(&self.selection.duplicate(routine));
        } else if has_selection && (pressed(none, Key::Delete) || pressed(none, Key::Backspace)) {
            client.edit(&self.selection.remove(routine));
        }
        let back = pressed(Modifiers::SHIFT, Key::R);
        if back || pressed(none, Key::R) {
            let degrees = if back { -GRID_DEGREES } else { GRID_DEGREES };
            if let Some(piece) = &mut self.placing {
                piece.facing += degrees;
            } else if self.drag.is_none() {
                self.show_preview(self.selection.moved(routine, Vec3::ZERO, degrees, true));
                self.commit(client);
            }
        }
    }

    fn draw(&mut self, context: &mut LayerContext<'_>, training: &Training, seconds: f32) {
        let Some(view) = context.client.as_deref().and_then(Client::view) else { return };
        // A piece moves once a tick, which in slow motion is several frames.
        let easing = (seconds * 60.0 / f32::from(training.slowdown)).min(1.0);
        self.drawn.retain(|&id, _| training.routine.get(id).is_some());
        for (mut live, placed) in view.game.pieces(view.state).zip(training.routine.pieces()) {
            let (at, glow) = self.drawn.entry(live.id).or_insert((live.position, 0.0));
            *at = at.lerp(live.position, easing);
            *glow = (*glow - seconds / FLASH_SECONDS).max(0.0);
            let glow = *glow;
            live.position = *at;
            if !self.is_open {
                training_pieces::draw(context.shapes, &live, glow);
                continue;
            }
            let piece = self.shown(placed);
            training_pieces::draw(context.shapes, &piece, glow);
            training_pieces::draw_path(
                context.shapes,
                view.game,
                &piece,
                self.selection.contains(piece.id),
            );
            if piece == *placed && live.position.distance(piece.position) > 0.5 {
                training_pieces::draw_ghost(context.shapes, &live);
            }
        }
    }
}

impl Layer for TrainingEditor {
    fn update(&mut self, context: &mut LayerContext<'_>) {
        let training = context.client.as_deref().and_then(Client::training).cloned();
        let Some(training) = training else {
            (self.is_open, self.slots) = Default::default();
            return self.cancel_edit();
        };
        let (ctx, seconds) = (context.frame.ctx, context.frame.ctx.input(|input| input.stable_dt));
        self.advance_timers(seconds);
        if context.is_live
            && !context.is_lesson
            && let Some(client) = context.client.as_deref_mut()
        {
            let plays = client.view().is_some_and(|view| view.player.is_some());
            let pressed = |control| plays && context.frame.pressed_tool(control);
            if pressed(GameControl::Editor) {
                self.is_open = !self.is_open;
                self.cancel_edit();
                // Tab would otherwise also walk the keyboard's focus onto a button.
                ctx.memory_mut(|memory| memory.move_focus(eframe::egui::FocusDirection::None));
            }
            if pressed(GameControl::SlowMotion) {
                let slower = training.slowdown * 2;
                client.set_slowdown(if slower > Training::MAX_SLOWDOWN { 1 } else { slower });
            }
            if pressed(GameControl::FetchBall) {
                client.fetch_ball();
            }
            self.status(&context.frame, client, &training);
            if self.is_open {
                self.panels(ctx, client, context.home, &training);
                if !ctx.text_edit_focused() {
                    self.shortcuts(ctx, client, &training);
                }
                self.handle_pointer(context, &training.routine);
            }
        }
        self.draw(context, &training, seconds);
    }

    fn event(&mut self, event: &Event, _: &Client) {
        match event {
            Event::Edited { pieces, displaced, .. } => {
                if !pieces.is_empty() {
                    self.selection = pieces.iter().copied().collect();
                }
                if *displaced {
                    self.show_message(Ok(
                        "That place was taken, so it went to the first free spot.".into(),
                    ));
                }
            }
            Event::Saved { serial, result, .. } => {
                self.slots
                    .answer(*serial, result.is_ok())
                    .into_iter()
                    .for_each(|it| self.show_message(it));
            }
            Event::Played { events, .. } => {
                for event in events {
                    if let setpiece_sim::Event::Piece(id, _) = event {
                        self.drawn.entry(*id).and_modify(|drawn| drawn.1 = 1.0);
                    }
                }
            }
            Event::MatchStarted => self.selection = Selection::default(),
            _ => {}
        }
        if matches!(event, Event::Edited { .. } | Event::Refused(_)) && self.sent.take().is_some() {
            self.preview.clear();
        }
    }

    fn is_editing(&self) -> bool {
        self.is_open
    }
}
