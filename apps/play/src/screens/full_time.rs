//! The result, over the match's last moment.

use eframe::egui::{Context, Label, ScrollArea, vec2};
use setpiece_client::Outcome;
use setpiece_replay::MatchTime;
use setpiece_sim::Team;
use setpiece_stage::{Camera, Scoresheet, Shapes, Stage, words};

use super::{Overlay, entered};
use crate::app::App;
use crate::live::{Live, Still};
use crate::render::Picture;
use crate::theme::{self, ACCENT};

pub struct FullTime {
    outcome: Outcome,
    scoresheet: Scoresheet,
    still: Still,
}

impl FullTime {
    /// Training has no result.
    pub fn new(live: Live, outcome: Outcome) -> Option<Self> {
        let still = live.still.filter(|_| !live.is_training)?;
        Some(Self { outcome, scoresheet: live.scoresheet, still })
    }

    pub fn picture(&self, aspect: f32) -> Picture {
        let (Still { header, moment, camera, .. }, mut shapes) = (&self.still, Shapes::default());
        Stage::default().set(&mut shapes, header, moment, camera.eye, 0.0);
        Picture { camera: Camera { aspect, ..*camera }, ground: header.ground, shapes }
    }

    /// Returns whether it stays open.
    pub fn show(&self, ctx: &Context, app: &mut App) -> bool {
        let (Still { header, side, .. }, is_entered) = (&self.still, entered(ctx));
        let title = if self.outcome.abandoned { "Abandoned" } else { "Full time" };
        theme::sheet(ctx, title, 620.0, |ui| {
            if !self.outcome.abandoned {
                theme::heading(ui, &words::result(header, self.outcome.score, *side), 20.0, ACCENT);
            }
            ui.separator();
            ui.columns_const(|columns: &mut [_; 2]| {
                for ((ui, team), goals) in
                    columns.iter_mut().zip(Team::BOTH).zip(self.outcome.score)
                {
                    let club = header.club(team.into());
                    theme::heading(
                        ui,
                        &format!("{}  {goals}", club.name),
                        38.0,
                        theme::colour(club.shirt),
                    );
                    ScrollArea::vertical().id_salt(&club.name).max_height(240.0).show(ui, |ui| {
                        let seen = self.scoresheet.of(team).count();
                        if let unseen @ 1.. = usize::from(goals).saturating_sub(seen) {
                            theme::faint(ui, format!("{unseen} before you came"));
                        }
                        for goal in self.scoresheet.of(team) {
                            let line = format!("{}   {}", MatchTime(goal.clock.0), goal.scorer);
                            ui.add(Label::new(line).truncate());
                        }
                    });
                }
            });
            ui.separator();
            let row = |ui: &mut eframe::egui::Ui| {
                let is_done = theme::primary(ui, "Continue  (Enter)", vec2(190.0, 38.0)).clicked();
                if !app.clips.is_empty() && ui.button("Replays").clicked() {
                    app.overlay = Some(Overlay::clips(&app.home));
                }
                !is_done && !is_entered
            };
            ui.horizontal(row).inner
        })
    }
}
