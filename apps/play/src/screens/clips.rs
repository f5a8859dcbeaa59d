//! The list of clips, and the controls of the one that is playing.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{Align2, Button, Context, Key, ScrollArea, Slider, vec2};
use setpiece_replay::{ClipId, MatchTime, Replay};

use super::request::ScreenRequest;
use crate::clip_player::ClipPlayer;
use crate::theme::{self, TEXT};

const SPEEDS: [(f64, &str); 4] = [(0.25, "¼×"), (0.5, "½×"), (1.0, "1×"), (2.0, "2×")];

/// Lists the latest match's clips, and the saved ones.
pub fn list(
    ctx: &Context,
    clips: &[(ClipId, Arc<Replay>)],
    saved: &[PathBuf],
) -> Vec<ScreenRequest> {
    let mut requests = Vec::new();
    theme::dialog(ctx, "Replays", 520.0, |ui| {
        ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
            theme::faint(
                ui,
                if clips.is_empty() {
                    "Each goal and review of a match leaves a clip here."
                } else {
                    "The latest match"
                },
            );
            for (_, clip) in clips {
                if theme::wide_button(
                    ui,
                    &format!("{}   {}", clip.subject_time(), clip.header().title),
                )
                .clicked()
                {
                    requests.push(ScreenRequest::PlayClip(Arc::clone(clip)));
                }
            }
            theme::faint(ui, if saved.is_empty() { "You have saved none yet." } else { "Saved" });
            for path in saved {
                if theme::wide_button(ui, &path.file_stem().unwrap_or_default().to_string_lossy())
                    .clicked()
                {
                    requests.push(ScreenRequest::PlayClipFile(path.clone()));
                }
            }
        });
        ui.separator();
        if theme::primary_button(ui, "Done", vec2(140.0, 36.0)).clicked() {
            requests.push(ScreenRequest::CloseModal);
        }
    });
    requests
}

/// The seek bar and the buttons under a clip that fills the screen.
pub fn playback_controls(ctx: &Context, player: &mut ClipPlayer) -> Vec<ScreenRequest> {
    let mut requests = Vec::new();
    let replay = Arc::clone(&player.replay);
    let [first, last] = [replay.first_frame(), replay.last_frame()].map(|it| f64::from(it.tick));
    theme::card(ctx, "playback", Align2::CENTER_BOTTOM, vec2(0.0, -14.0), |ui| {
        ui.set_width(720.0);
        let frame = player.playback.scene().frame;
        let [home, away] = frame.score;
        theme::heading(
            ui,
            &format!("{}   {home} – {away}   {}", MatchTime(frame.clock), replay.header().title),
            18.0,
            TEXT,
        );
        let mut tick = player.playback.tick();
        ui.spacing_mut().slider_width = 720.0;
        if ui
            .add(Slider::new(&mut tick, first..=last).show_value(false).trailing_fill(true))
            .changed()
        {
            player.playback.seek(tick);
        }
        let row = |ui: &mut eframe::egui::Ui| {
            let is_still = player.is_paused || player.is_over();
            let button = ui.add_sized(
                [130.0, 28.0],
                Button::new(if is_still { "Play  (Space)" } else { "Pause  (Space)" }),
            );
            if button.clicked() || ui.input(|it| it.key_pressed(Key::Space)) {
                player.is_paused = !is_still;
                if player.is_over() {
                    player.playback.seek(first);
                }
            }
            for (speed, text) in SPEEDS {
                ui.selectable_value(&mut player.speed, speed, text);
            }
            if ui.button("Camera").clicked() {
                player.angle = player.angle.next();
            }
            if ui.button("Save the clip").clicked() {
                requests.push(ScreenRequest::SaveClip(Arc::clone(&replay)));
            }
            if ui.button("Close  (Esc)").clicked() {
                requests.push(ScreenRequest::CloseModal);
            }
        };
        ui.horizontal(row);
    });
    requests
}
