//! The results of the games that this player has hosted, with each one's statistics.

use eframe::egui::{Context, vec2};
use setpiece_client::TeamSettings;
use setpiece_client::internal::HostedResult;

use super::request::ScreenRequest;
use crate::results_file::KeptResults;
use crate::statistics_table::{self, TableRow};
use crate::{keyboard, theme};

pub struct ResultsScreen {
    kept: KeptResults,
    chosen: usize,
}

impl ResultsScreen {
    pub fn new(kept: KeptResults) -> Self {
        Self { kept, chosen: 0 }
    }

    pub fn show(&mut self, ctx: &Context) -> Vec<ScreenRequest> {
        let is_entered = keyboard::enter_for_screen(ctx);
        let is_done = theme::dialog(ctx, "Results", statistics_table::WIDTH, |ui| {
            if let Some(problem) = &self.kept.problem {
                ui.colored_label(theme::WARNING, problem);
            }
            if let Some(result) = self.kept.results.get(self.chosen) {
                theme::scroll_box(ui, "results", 130.0, false, |ui| {
                    for (at, result) in self.kept.results.iter().enumerate() {
                        let line = ui.selectable_value(&mut self.chosen, at, summary(result));
                        if line.gained_focus() {
                            line.scroll_to_me(None);
                        }
                    }
                });
                let rows = result.players.iter().map(|it| TableRow {
                    team: it.team.into(),
                    name: it.name.as_str(),
                    is_me: false,
                    statistics: it.statistics,
                });
                statistics_table::show(
                    ui,
                    &TeamSettings::clubs(&result.teams),
                    &rows.collect::<Vec<_>>(),
                );
            } else {
                theme::faint(
                    ui,
                    "Each match that you host, or play against bots, leaves its result here.",
                );
            }
            ui.separator();
            theme::primary_button(ui, "Done", vec2(140.0, 36.0)).clicked()
        });
        Vec::from_iter((is_done || is_entered).then_some(ScreenRequest::CloseModal))
    }
}

fn summary(result: &HostedResult) -> String {
    let ([home, away], [scored, conceded]) = (&result.teams, result.score);
    let end = match (result.abandoned, result.shoot_out) {
        (true, _) => ", abandoned".to_owned(),
        (false, Some([home, away])) => format!(", {home} – {away} on penalties"),
        (false, None) => String::new(),
    };
    format!("{}     {} {scored} – {conceded} {}{end}", result.ended, home.name, away.name)
}
