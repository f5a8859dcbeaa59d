//! The result, over the match's last moment.

use eframe::egui::{Context, Label, ScrollArea, vec2};
use setpiece_client::{Outcome, PlayerStatistics};
use setpiece_presentation::{Camera, SceneBuilder, Scoresheet, Shapes, match_text};
use setpiece_replay::MatchTime;
use setpiece_sim::Team;

use super::request::ScreenRequest;
use crate::keyboard;
use crate::match_view::{LastFrame, MatchView};
use crate::render::RenderScene;
use crate::statistics_table;
use crate::theme::{self, ACCENT};

pub struct FullTimeScreen {
    outcome: Outcome,
    scoresheet: Scoresheet,
    statistics: Vec<PlayerStatistics>,
    last_frame: LastFrame,
}

impl FullTimeScreen {
    /// None for training, which has no result, and for a match that was never drawn.
    pub fn new(
        live: MatchView,
        outcome: Outcome,
        statistics: Vec<PlayerStatistics>,
    ) -> Option<Self> {
        let last_frame = live.last_frame.filter(|_| !live.is_training)?;
        Some(Self { outcome, scoresheet: live.scoresheet, statistics, last_frame })
    }

    pub fn render_scene(&self, aspect: f32) -> RenderScene {
        let (LastFrame { header, poses, camera, .. }, mut shapes) =
            (&self.last_frame, Shapes::default());
        SceneBuilder::default().build(&mut shapes, header, poses, camera.eye, 0.0);
        let (camera, has_changed_ends) = (Camera { aspect, ..*camera }, poses.has_changed_ends);
        RenderScene { camera, ground: header.ground, shapes, has_changed_ends }
    }

    pub fn show(&self, ctx: &Context, has_clips: bool) -> Vec<ScreenRequest> {
        let mut requests = Vec::new();
        let (LastFrame { header, player, .. }, is_entered) =
            (&self.last_frame, keyboard::enter_for_screen(ctx));
        let title = if self.outcome.abandoned { "Abandoned" } else { "Full time" };
        let side = header.look(player.map(|it| it.0)).map(|look| Team::BOTH[look.side as usize]);
        theme::dialog(ctx, title, statistics_table::WIDTH, |ui| {
            if !self.outcome.abandoned {
                theme::heading(ui, &match_text::result(header, &self.outcome, side), 20.0, ACCENT);
            }
            ui.separator();
            ui.columns_const(|columns: &mut [_; 2]| {
                for ((ui, team), goals) in
                    columns.iter_mut().zip(Team::BOTH).zip(self.outcome.score)
                {
                    let club = header.club(team.into());
                    theme::heading(
                        ui,
                        &format!("{goals}  {}", club.name),
                        38.0,
                        theme::team_colour(club.shirt),
                    );
                    ScrollArea::vertical().id_salt(&club.name).max_height(110.0).show(ui, |ui| {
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
            let rows = statistics_table::rows(header, &self.statistics, *player);
            statistics_table::show(ui, &header.clubs, &rows);
            ui.separator();
            let row = |ui: &mut eframe::egui::Ui| {
                let is_done =
                    theme::primary_button(ui, "Continue  (Enter)", vec2(190.0, 38.0)).clicked();
                if is_done || is_entered {
                    requests.push(ScreenRequest::CloseModal);
                }
                if has_clips && ui.button("Replays").clicked() {
                    requests.push(ScreenRequest::OpenClips);
                }
            };
            ui.horizontal(row);
        });
        requests
    }
}
