//! Compiles a playbook's folder on each save, and shows what changed or what is wrong.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use anyhow::anyhow;
use eframe::egui::text::LayoutJob;
use eframe::egui::{Color32, Context, FontId, Id, LayerId, Order, Rect, Vec2, pos2, vec2};
use setpiece_compiler::{Renderer, Resolved, Sources, compile, diff};
use setpiece_playbook::{Playbook, Printable};
use setpiece_source::watch::FolderWatcher;

use crate::layers::layer::{Layer, LayerContext};
use crate::theme;

/// Seconds for which a good save's changes stay on screen.
const SUMMARY_SECONDS: f32 = 7.0;
/// Rows of a report that are shown. The rest would cover the list of moves.
const MAX_ROWS: usize = 10;
/// How much of the window's width the report may take.
const WIDTH_SHARE: f32 = 0.33;
const MARGIN: f32 = 14.0;
const PADDING: f32 = 10.0;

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
        show(context.frame.ctx, title, colour, text);
    }
}

/// Paints a report in the window's corner, clear of the goal. It is no widget, so it takes no click.
fn show(ctx: &Context, title: &str, colour: Color32, report: &str) -> Rect {
    let painter = ctx.layer_painter(LayerId::new(Order::Foreground, Id::unique("reload")));
    let width = ctx.content_rect().width() * WIDTH_SHARE - 2.0 * (MARGIN + PADDING);
    // A diagnostic's excerpt of source needs more width than there is.
    let is_excerpt = |line: &&str| {
        line.trim_start_matches(|it: char| it == ' ' || it.is_ascii_digit()).starts_with('|')
    };
    let lines = report.lines().filter(|line| !line.trim().is_empty() && !is_excerpt(line));
    let lines: Vec<_> =
        lines.take(MAX_ROWS + 1).map(|it| Printable(it.trim()).to_string()).collect();
    let mut job =
        LayoutJob::simple(lines.join("\n"), FontId::proportional(13.0), theme::TEXT, width);
    job.wrap.max_rows = MAX_ROWS;
    let text = painter.layout_job(job);
    let more = text.elided.then_some("`setpiece check` and `setpiece diff` show the rest.");
    let parts = [
        Some(painter.layout(title.to_owned(), FontId::proportional(15.0), colour, width)),
        Some(text).filter(|_| !lines.is_empty()),
        more.map(|it| {
            painter.layout(it.to_owned(), FontId::proportional(13.0), theme::FAINT, width)
        }),
    ];
    let height: f32 = parts.iter().flatten().map(|it| it.size().y + 3.0).sum();
    let panel =
        Rect::from_min_size(pos2(MARGIN, MARGIN), vec2(width, height) + Vec2::splat(2.0 * PADDING));
    painter.rect_filled(panel, 8.0, theme::PANEL);
    let mut at = panel.min + Vec2::splat(PADDING);
    for part in parts.into_iter().flatten() {
        let below = at + vec2(0.0, part.size().y + 3.0);
        painter.galley(std::mem::replace(&mut at, below), part, theme::TEXT);
    }
    panel
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_window::{SIZE, TestWindow, click};

    #[test]
    fn a_long_report_keeps_off_the_middle_of_the_screen_and_lets_clicks_through() {
        let (window, report) = (TestWindow::new(), "error: a long line ".repeat(9) + "\n");
        let (mut panel, mut is_swallowed) = (Rect::NOTHING, false);
        for _ in 0..3 {
            window.frame(click(pos2(60.0, 60.0)), |ui| {
                panel = show(ui.ctx(), "Errors", theme::DANGER, &report.repeat(40));
                is_swallowed = ui.ctx().is_pointer_over_egui();
            });
        }
        assert!(panel.contains(pos2(60.0, 60.0)) && !is_swallowed);
        assert!(panel.right() < SIZE.x / 3.0 && panel.bottom() < SIZE.y * 0.4, "{panel}");
    }
}
