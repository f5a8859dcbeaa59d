//! Compiles a playbook's folder on each save, and shows what changed or what is wrong.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use anyhow::anyhow;
use eframe::egui::{Align2, FontId, RichText};
use setpiece_compiler::{Renderer, Resolved, Sources, compile, diff};
use setpiece_playbook::{Playbook, Printable};
use setpiece_source::watch::FolderWatcher;

use crate::layers::layer::{Layer, LayerContext};
use crate::theme;

/// Seconds for which a good save's changes stay on screen.
const SUMMARY_SECONDS: f32 = 7.0;
/// Lines of a report that are shown. The rest would cover the pitch.
const MAX_LINES: usize = 16;

/// A playbook with its warnings, or the errors.
type CompiledSave = Result<(Playbook, String), String>;

pub struct HotReload {
    builds: Receiver<CompiledSave>,
    /// Why the last save cannot be played. It stays until one can.
    errors: Option<String>,
    /// What the last good save did, and how long ago.
    summary: Option<(String, f32)>,
    is_first: bool,
}

impl HotReload {
    pub fn new(folder: &Path) -> Self {
        let ((sender, builds), path) = (mpsc::sync_channel(1), folder.to_owned());
        std::thread::spawn(move || {
            let mut folder = FolderWatcher::new(&path, |_| {});
            while sender.send(folder.next_save(build).map_err(|why| format!("{why:#}"))).is_ok() {}
        });
        Self { builds, errors: None, summary: None, is_first: true }
    }

    fn apply(&mut self, build: CompiledSave, playbook: &mut Arc<Playbook>) {
        let is_first = std::mem::take(&mut self.is_first);
        let (new, warnings) = match build {
            Ok(built) => built,
            Err(errors) => return (self.errors, self.summary) = (Some(errors), None),
        };
        let changes = diff(&Resolved::of(playbook), &Resolved::of(&new)).to_string();
        self.errors = None;
        self.summary = (!is_first).then(|| (format!("{changes}\n{warnings}"), 0.0));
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

impl Layer for HotReload {
    fn update(&mut self, context: &mut LayerContext<'_>) {
        while let Ok(build) = self.builds.try_recv() {
            self.apply(build, context.playbook);
        }
        self.summary
            .iter_mut()
            .for_each(|summary| summary.1 += context.frame.ctx.input(|input| input.stable_dt));
        self.summary.take_if(|summary| summary.1 > SUMMARY_SECONDS);
        let (title, colour, text) = match (&self.errors, &self.summary) {
            (Some(errors), _) => {
                ("This save has errors, so the last good playbook plays on", theme::DANGER, errors)
            }
            (None, Some((summary, _))) if context.is_guest => (
                "Reloaded for your own games; this server plays its own playbook",
                theme::WARNING,
                summary,
            ),
            (None, Some((summary, _))) => ("Playbook reloaded", theme::ACCENT, summary),
            (None, None) => return,
        };
        theme::tool_card(context.frame.ctx, "reload", Align2::CENTER_TOP, [0.0, 96.0], |ui| {
            ui.ctx().move_to_top(ui.layer_id());
            ui.label(RichText::new(title).size(16.0).color(colour));
            ui.spacing_mut().item_spacing.y = 0.0;
            let width = (context.frame.rect.width() - 64.0).clamp(200.0, 860.0);
            let lines: Vec<_> = text.trim().lines().map(|it| Printable(it).to_string()).collect();
            let shown = lines[..lines.len().min(MAX_LINES)].join("\n");
            if !shown.is_empty() {
                ui.label(ui.painter().layout(shown, FontId::monospace(13.0), theme::TEXT, width));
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
