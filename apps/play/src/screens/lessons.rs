//! The list of lessons, and the card at the end of one.

use eframe::egui::{Context, Key, vec2};
use setpiece_client::Difficulty;
use setpiece_playbook::Playbook;
use setpiece_presentation::Lesson;

use super::request::ScreenRequest;
use crate::session::SessionKind;
use crate::{keyboard, theme};

const WIDTH: f32 = 340.0;
/// The first match after the last lesson.
const FIRST_MATCH: SessionKind = SessionKind::Bots { team_size: 3, difficulty: Difficulty::Easy };

fn start(lesson: Lesson) -> ScreenRequest {
    ScreenRequest::Start(SessionKind::Lesson(lesson))
}

pub fn list(ctx: &Context, playbook: &Playbook) -> Vec<ScreenRequest> {
    let (mut requests, is_entered) = (Vec::new(), keyboard::enter_for_screen(ctx));
    theme::dialog(ctx, "Learn to play", WIDTH, |ui| {
        theme::faint(ui, "Short lessons, each with only the keys that it needs.");
        if theme::primary_button(ui, "From the start  (Enter)", vec2(WIDTH, 40.0)).clicked()
            || is_entered
        {
            requests.push(start(Lesson::Running));
        }
        for (lesson, title) in Lesson::ALL {
            let button =
                ui.add_enabled_ui(lesson.suits(playbook), |ui| theme::wide_button(ui, title));
            if button
                .inner
                .on_disabled_hover_text("This playbook lacks a move that it teaches")
                .clicked()
            {
                requests.push(start(lesson));
            }
        }
        ui.separator();
        if theme::wide_button(ui, "Back").clicked() {
            requests.push(ScreenRequest::CloseModal);
        }
    });
    requests
}

pub fn done(ctx: &Context, lesson: Lesson, playbook: &Playbook) -> Vec<ScreenRequest> {
    let (mut requests, is_entered) = (Vec::new(), keyboard::enter_for_screen(ctx));
    theme::dialog(ctx, &format!("{}: done", lesson.title()), WIDTH, |ui| {
        let (text, next) = match lesson.next(playbook) {
            Some(next) => (format!("Next: {}  (Enter)", next.title()), start(next)),
            None => {
                ("Play against easy bots  (Enter)".to_owned(), ScreenRequest::Start(FIRST_MATCH))
            }
        };
        if theme::primary_button(ui, &text, vec2(WIDTH, 40.0)).clicked() || is_entered {
            requests.push(next);
        }
        if theme::wide_button(ui, "Again").clicked() {
            requests.push(start(lesson));
        }
        if theme::wide_button(ui, "Leave").clicked() || ui.input(|it| it.key_pressed(Key::Escape)) {
            requests.push(ScreenRequest::Disconnect);
        }
    });
    requests
}
