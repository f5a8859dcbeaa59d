//! The list of clips, and the controls of the one that is playing.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::{Align2, Button, Context, Key, ScrollArea, Slider, vec2};
use setpiece_replay::MatchTime;

use super::Overlay;
use crate::app::App;
use crate::theatre::{self, Screening};
use crate::theme::{self, ACCENT, DANGER, INK};

const SPEEDS: [(f64, &str); 4] = [(0.25, "¼×"), (0.5, "½×"), (1.0, "1×"), (2.0, "2×")];

/// Returns whether it stays open.
pub fn list(ctx: &Context, app: &mut App, saved: &[PathBuf]) -> bool {
    theme::sheet(ctx, "Replays", 520.0, |ui| {
        let mut chosen = None;
        ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
            theme::faint(
                ui,
                if app.clips.is_empty() {
                    "Each goal and review of a match leaves a clip here."
                } else {
                    "The latest match"
                },
            );
            for (_, clip) in &app.clips {
                if theme::wide(
                    ui,
                    &format!("{}   {}", MatchTime(clip.last_frame().clock), clip.header().title),
                )
                .clicked()
                {
                    chosen = Some(Arc::clone(clip));
                }
            }
            theme::faint(ui, if saved.is_empty() { "You have saved none yet." } else { "Saved" });
            for path in saved {
                if theme::wide(ui, &path.file_stem().unwrap_or_default().to_string_lossy())
                    .clicked()
                {
                    chosen = theatre::load(path)
                        .map(Arc::new)
                        .map_err(|why| app.notices.add(format!("{why:#}"), DANGER))
                        .ok();
                }
            }
        });
        app.overlay = chosen.map(|replay| Overlay::Screening(Box::new(Screening::new(replay))));
        ui.separator();
        !theme::primary(ui, "Done", vec2(140.0, 36.0)).clicked()
    })
}

/// Returns whether it stays open.
pub fn transport(ctx: &Context, app: &mut App, screening: &mut Screening) -> bool {
    let replay = Arc::clone(&screening.replay);
    let [first, last] = [replay.first_frame(), replay.last_frame()].map(|it| f64::from(it.tick));
    theme::card(ctx, "transport", Align2::CENTER_BOTTOM, vec2(0.0, -14.0), |ui| {
        ui.set_width(720.0);
        let frame = screening.playback.stage().frame;
        let [home, away] = frame.score;
        theme::heading(
            ui,
            &format!("{}   {home} – {away}   {}", MatchTime(frame.clock), replay.header().title),
            18.0,
            INK,
        );
        let mut tick = screening.playback.tick();
        ui.spacing_mut().slider_width = 720.0;
        if ui
            .add(Slider::new(&mut tick, first..=last).show_value(false).trailing_fill(true))
            .changed()
        {
            screening.playback.seek(tick);
        }
        let row = |ui: &mut eframe::egui::Ui| {
            let is_still = screening.is_paused || screening.is_over();
            let button = ui.add_sized(
                [130.0, 28.0],
                Button::new(if is_still { "Play  (Space)" } else { "Pause  (Space)" }),
            );
            if button.clicked() || ui.input(|it| it.key_pressed(Key::Space)) {
                screening.is_paused = !is_still;
                if screening.is_over() {
                    screening.playback.seek(first);
                }
            }
            for (speed, text) in SPEEDS {
                ui.selectable_value(&mut screening.speed, speed, text);
            }
            if ui.button("Camera").clicked() {
                screening.angle = screening.angle.next();
            }
            if ui.button("Save the clip").clicked() {
                match theatre::save(&app.home, &replay) {
                    Ok(path) => app.notices.add(format!("Saved as {}", path.display()), ACCENT),
                    Err(why) => app.notices.add(format!("{why:#}"), DANGER),
                }
            }
            !ui.button("Close  (Esc)").clicked()
        };
        ui.horizontal(row).inner
    })
}
