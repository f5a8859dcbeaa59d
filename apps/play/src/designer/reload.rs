//! Compiles a playbook's folder on each save, and shows what changed or what is wrong.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use anyhow::anyhow;
use eframe::egui::{Align2, FontId, RichText};
use setpiece_compiler::{Renderer, Resolved, Sources, compile, diff};
use setpiece_playbook::{Playbook, Printable};
use setpiece_source::watch::Folder;

use crate::layer::{Frame, Layer};
use crate::theme;

/// Seconds for which a good save's changes stay on screen.
const NEWS_SECONDS: f32 = 7.0;
/// Lines of a report that are shown. The rest would cover the pitch.
const MAX_LINES: usize = 16;

/// A playbook with its warnings, or the errors.
type Build = Result<(Playbook, String), String>;

pub struct Reload {
    builds: Receiver<Build>,
    /// Why the last save cannot be played. It stays until one can.
    errors: Option<String>,
    /// What the last good save did, and how long ago.
    news: Option<(String, f32)>,
    is_first: bool,
}

impl Reload {
    pub fn new(folder: &Path) -> Self {
        let ((sender, builds), path) = (mpsc::sync_channel(1), folder.to_owned());
        std::thread::spawn(move || {
            let mut folder = Folder::new(&path, |_| {});
            while sender.send(folder.next_save(build).map_err(|why| format!("{why:#}"))).is_ok() {}
        });
        Self { builds, errors: None, news: None, is_first: true }
    }

    fn take(&mut self, build: Build, playbook: &mut Arc<Playbook>) {
        let is_first = std::mem::take(&mut self.is_first);
        let (new, warnings) = match build {
            Ok(built) => built,
            Err(errors) => return (self.errors, self.news) = (Some(errors), None),
        };
        let changes = diff(&Resolved::of(playbook), &Resolved::of(&new)).to_string();
        self.errors = None;
        self.news = (!is_first).then(|| (format!("{changes}\n{warnings}"), 0.0));
        if new.hash() != playbook.hash() {
            *playbook = Arc::new(new);
        }
    }
}

fn build(sources: &Sources) -> anyhow::Result<(Playbook, String)> {
    let compilation = compile(sources);
    let report = Renderer::default().render(&compilation.diagnostics);
    match compilation.playbook {
        Some(playbook) => Ok((playbook, report)),
        None => Err(anyhow!(report)),
    }
}

impl Layer for Reload {
    fn frame(&mut self, frame: &mut Frame<'_>) {
        while let Ok(build) = self.builds.try_recv() {
            self.take(build, frame.playbook);
        }
        self.news
            .iter_mut()
            .for_each(|news| news.1 += frame.now.ctx.input(|input| input.stable_dt));
        self.news.take_if(|news| news.1 > NEWS_SECONDS);
        let (title, colour, text) = match (&self.errors, &self.news) {
            (Some(errors), _) => {
                ("This save has errors, so the last good playbook plays on", theme::DANGER, errors)
            }
            (None, Some((news, _))) if frame.is_guest => (
                "Reloaded for your own games; this server plays its own playbook",
                theme::WARNING,
                news,
            ),
            (None, Some((news, _))) => ("Playbook reloaded", theme::ACCENT, news),
            (None, None) => return,
        };
        theme::tool(frame.now.ctx, "reload", Align2::CENTER_TOP, [0.0, 96.0], |ui| {
            ui.ctx().move_to_top(ui.layer_id());
            ui.label(RichText::new(title).size(16.0).color(colour));
            ui.spacing_mut().item_spacing.y = 0.0;
            let width = (frame.now.rect.width() - 64.0).clamp(200.0, 860.0);
            let lines: Vec<_> = text.trim().lines().map(|it| Printable(it).to_string()).collect();
            let shown = lines[..lines.len().min(MAX_LINES)].join("\n");
            if !shown.is_empty() {
                ui.label(ui.painter().layout(shown, FontId::monospace(13.0), theme::INK, width));
            }
            if lines.len() > MAX_LINES {
                theme::faint(
                    ui,
                    "There is more: `setpiece check` and `setpiece diff` show it all.",
                );
            }
        });
    }
}
