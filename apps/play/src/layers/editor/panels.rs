//! The editor's cards: the session's status, the palette, the properties and the slots.

use eframe::egui::{self, Align2, Button, Context, RichText, Slider, Ui};
use glam::Vec3;
use setpiece_client::internal::{Slot, Training};
use setpiece_client::{Client, Home};
use setpiece_presentation::{GameControl, training_pieces};
use setpiece_sim::training::{MAX_PIECES, Piece, PieceKind, PieceParameter, Routine, RoutineEdit};

use super::TrainingEditor;
use crate::frame_context::FrameContext;
use crate::theme;

const HINTS: &str = "Drag to move · Alt: no grid · Shift or a box: select several · R: turn · \
    WASD, arrows and wheel: camera";
const PLACING_HINTS: &str = "Click to place · Shift: keep placing · Alt: no grid · R: turn · \
    Right click: put it down";

impl TrainingEditor {
    /// The goals, targets and training keys, where a match has its scoreboard.
    pub(super) fn status(&self, frame: &FrameContext<'_>, client: &Client, training: &Training) {
        let Some(view) = client.view() else { return };
        let (goals, hits) = (
            view.state.score().iter().copied().map(u32::from).sum::<u32>(),
            view.state.targets_hit(),
        );
        theme::tool_card(frame.ctx, "training", Align2::CENTER_TOP, [0.0, 14.0], |ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new("Training").strong().size(18.0));
                ui.label(format!("   Goals {goals}    Targets {hits}"));
                if training.slowdown > 1 {
                    ui.colored_label(theme::ACCENT, format!("   1/{} speed", training.slowdown));
                }
            });
            if view.player.is_some() {
                let tools = [
                    (GameControl::Editor, if self.is_open { "play" } else { "edit" }),
                    (GameControl::Overlays, "overlays"),
                    (GameControl::SlowMotion, "slow motion"),
                    (GameControl::FetchBall, "fetch ball"),
                ];
                let tools = tools.map(|(control, does)| format!("{}: {does}", frame.keys(control)));
                theme::faint(ui, tools.join(" · "));
            }
        });
    }

    pub(super) fn panels(
        &mut self,
        ctx: &Context,
        client: &mut Client,
        home: &Home,
        training: &Training,
    ) {
        theme::tool_card(ctx, "palette", Align2::LEFT_CENTER, [14.0, 0.0], |ui| {
            ui.set_width(190.0);
            self.palette(ui, client, training);
            ui.separator();
            self.slot_rows(ui, client, home, &training.routine);
        });
        if self.placing.is_none() && self.selection.centre(&training.routine).is_some() {
            theme::tool_card(ctx, "properties", Align2::RIGHT_TOP, [-14.0, 48.0], |ui| {
                self.properties(ui, client, &training.routine);
            });
        }
        theme::tool_card(ctx, "hints", Align2::CENTER_BOTTOM, [0.0, -14.0], |ui| {
            match &self.message {
                Some((Ok(text), _)) => ui.colored_label(theme::ACCENT, text),
                Some((Err(why), _)) => ui.colored_label(theme::DANGER, why),
                None if self.placing.is_some() => ui.label(PLACING_HINTS),
                None if training.routine.pieces().is_empty() => {
                    ui.label("Choose a piece on the left, then click the grass.")
                }
                None => ui.label(HINTS),
            };
        });
    }

    fn palette(&mut self, ui: &mut Ui, client: &mut Client, training: &Training) {
        let wide = |text: &str| Button::new(text).min_size(egui::vec2(92.0, 26.0));
        let count = training.routine.pieces().len();
        ui.strong(format!("Pieces: {count} of {MAX_PIECES}"));
        for pair in PieceKind::ALL.chunks(2) {
            ui.horizontal(|ui| {
                for &kind in pair {
                    let (is_held, (name, job)) = (
                        self.placing.is_some_and(|it| it.kind == kind),
                        training_pieces::describe(kind),
                    );
                    if ui.add(wide(name).selected(is_held)).on_hover_text(job).clicked() {
                        // A player starts out facing +X, and most pieces should face them.
                        let facing = if kind == PieceKind::Defender { 90.0 } else { 180.0 };
                        self.placing = (!is_held).then(|| Piece::new(kind, Vec3::ZERO, facing));
                    }
                }
            });
        }
        ui.separator();
        let steps = [
            ("Undo", training.undo, "Ctrl+Z", RoutineEdit::Undo),
            ("Redo", training.redo, "Ctrl+Y", RoutineEdit::Redo),
        ];
        ui.horizontal(|ui| {
            for (name, left, keys, edit) in steps {
                if ui.add_enabled(left > 0, wide(name)).on_hover_text(keys).clicked() {
                    client.edit(&edit);
                }
            }
        });
        if ui
            .add_enabled(count > 0, wide("Clear the pitch").min_size(egui::vec2(190.0, 26.0)))
            .clicked()
        {
            client.edit(&RoutineEdit::Load(Routine::default()));
        }
    }

    fn slot_rows(&mut self, ui: &mut Ui, client: &mut Client, home: &Home, routine: &Routine) {
        ui.strong(if client.profile().is_some() {
            "Slots in your profile"
        } else {
            "Slots on this machine"
        });
        for slot in Slot::all() {
            let contents = self.slots.get(slot, client, home);
            let label = match &contents {
                Ok(None) => "empty".to_owned(),
                Ok(Some(kept)) => pieces(kept.pieces().len()),
                Err(_) => "unreadable".to_owned(),
            };
            ui.horizontal(|ui| {
                let load =
                    Button::new(format!("{slot}: {label}")).min_size(egui::vec2(112.0, 24.0));
                if ui.add_enabled(contents != Ok(None), load).on_hover_text("Load it").clicked() {
                    match contents.clone() {
                        Ok(kept) => {
                            client.edit(&RoutineEdit::Load(kept.unwrap_or_default()));
                            self.show_message(Ok(format!(
                                "Loaded slot {slot}. Ctrl+Z brings back what was here."
                            )));
                        }
                        Err(why) => self.show_message(Err(why)),
                    }
                }
                // A save cannot be undone, so one that would lose a routine asks first.
                let asked = ui.scope_id().with(("replace", slot));
                let was_asked = ui.data(|data| data.get_temp(asked).unwrap_or(false));
                let text = if was_asked { "Replace" } else { "Save" };
                let save = Button::new(text).selected(was_asked).min_size(egui::vec2(72.0, 24.0));
                let save = ui.add_enabled(!routine.pieces().is_empty(), save);
                let is_sure = was_asked || contents == Ok(None);
                let asking = save.hovered() && if save.clicked() { !is_sure } else { was_asked };
                ui.data_mut(|data| data.insert_temp(asked, asking));
                if save.clicked() && is_sure {
                    self.slots
                        .save(slot, routine, client, home)
                        .into_iter()
                        .for_each(|it| self.show_message(it));
                }
            });
        }
    }

    /// The first piece's values. A change is made to every selected piece that has that value.
    fn properties(&mut self, ui: &mut Ui, client: &mut Client, routine: &Routine) {
        let before: Vec<_> =
            self.selection.pieces(routine).iter().map(|it| self.shown(it)).collect();
        let (mut after, first, mut is_held) = (before.clone(), before[0], false);
        let alike = before.iter().all(|piece| piece.kind == first.kind);
        ui.strong(if before.len() == 1 {
            training_pieces::describe(first.kind).0.to_owned()
        } else {
            pieces(before.len())
        });
        ui.spacing_mut().slider_width = 90.0;
        egui::Grid::new("parameters").spacing([6.0, 4.0]).show(ui, |ui| {
            let mut row = |name: &str, mut value: f32, range, step: f64, unit: &str| {
                let label = ui.label(name);
                let slider =
                    Slider::new(&mut value, range).step_by(step).suffix(unit).max_decimals(2);
                let slider =
                    slider.clamping(egui::SliderClamping::Edits).update_while_editing(false);
                let response = ui.add(slider).labelled_by(label.id);
                ui.end_row();
                is_held |= response.is_pointer_button_down_on() || response.dragged();
                response.changed().then_some(value)
            };
            if let Some(facing) = row("Direction", first.facing, 0.0..=359.0, 1.0, "°") {
                after.iter_mut().for_each(|piece| piece.facing = facing);
            }
            if alike
                && first.kind.highest() > 0.0
                && let Some(up) =
                    row("Height", first.position.y, 0.0..=first.kind.highest(), 0.25, "")
            {
                after.iter_mut().for_each(|piece| piece.position.y = up);
            }
            for parameter in PieceParameter::ALL.into_iter().filter(|_| alike) {
                let Some(range) = first.kind.range(parameter) else { continue };
                let (name, step, unit) = match (parameter, first.kind) {
                    (PieceParameter::Interval, _) => ("Interval", 0.25, " s"),
                    (PieceParameter::Force, PieceKind::Keeper) => ("Speed", 1.0, ""),
                    (PieceParameter::Force, _) => ("Force", 1.0, ""),
                    (PieceParameter::Loft, _) => ("Loft", 1.0, "°"),
                    (_, PieceKind::Wall) => ("Width", 1.0, ""),
                    _ => ("Travel", 1.0, ""),
                };
                if let Some(value) = row(name, first.get(parameter), range, step, unit) {
                    after.iter_mut().for_each(|piece| *piece = piece.with(parameter, value));
                }
            }
        });
        if after != before {
            self.show_preview(after);
        }
        if !is_held && self.drag.is_none() {
            self.commit(client);
        }
        ui.horizontal(|ui| {
            if ui.button("Duplicate").on_hover_text("Ctrl+D").clicked() {
                client.edit(&self.selection.duplicate(routine));
            }
            if ui.button("Delete").on_hover_text("Delete").clicked() {
                client.edit(&self.selection.remove(routine));
            }
        });
    }
}

fn pieces(count: usize) -> String {
    format!("{count} piece{}", if count == 1 { "" } else { "s" })
}
