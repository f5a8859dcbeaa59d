//! The first screen, and the wait for a connection.

use eframe::egui::{Align2, Context, Key, RichText, Slider, TextEdit, Ui, vec2};
use setpiece_client::Invite;
use setpiece_presentation::Preferences;
use setpiece_sim::MAX_TEAM_SIZE;

use super::form_fields::FormFields;
use super::request::ScreenRequest;
use crate::keyboard;
use crate::session::SessionKind;
use crate::theme::{self, ACCENT, DANGER};

const WIDTH: f32 = 340.0;

/// An error that is shown beside the menu, such as why the last connection failed or ended.
pub struct MenuError {
    pub message: String,
    /// The server, if it showed another certificate than the one that is pinned for it.
    pub changed_certificate: Option<Invite>,
}

impl From<String> for MenuError {
    fn from(message: String) -> Self {
        Self { message, changed_certificate: None }
    }
}

/// What the menu shows.
pub struct MenuView<'a> {
    pub move_count: usize,
    pub playbook_origin: &'a str,
    pub error: Option<&'a MenuError>,
}

/// `lost` is why the connection that this one replaces was lost.
pub fn connecting(ctx: &Context, activity: &str, lost: Option<&str>) -> Vec<ScreenRequest> {
    let title = if lost.is_some() { "Connection lost" } else { "One moment" };
    let is_cancelled = theme::dialog(ctx, title, 420.0, |ui| {
        if let Some(why) = lost {
            theme::faint(ui, why);
        }
        ui.label(format!("{activity}…"));
        theme::wide_button(ui, "Cancel").clicked()
    });
    Vec::from_iter(is_cancelled.then_some(ScreenRequest::CancelConnection))
}

pub fn show(
    ctx: &Context,
    view: &MenuView<'_>,
    forms: &mut FormFields,
    preferences: &mut Preferences,
) -> Vec<ScreenRequest> {
    let is_entered = keyboard::enter_for_screen(ctx);
    let mut request = theme::card(ctx, "menu", Align2::LEFT_CENTER, vec2(48.0, 0.0), |ui| {
        choices(ui, view, forms, preferences, is_entered)
    });
    if let Some(error) = view.error {
        theme::card(ctx, "error", Align2::LEFT_CENTER, vec2(WIDTH + 104.0, 0.0), |ui| {
            ui.set_width(440.0);
            theme::heading(ui, "Sorry", 20.0, DANGER);
            ui.label(&error.message);
            let forget = "Its operator confirms the change: forget the old certificate";
            if let Some(server) = &error.changed_certificate
                && ui.button(forget).clicked()
            {
                request = Some(ScreenRequest::ForgetCertificate(server.clone()));
            }
            if ui.button("Close").clicked() {
                request = Some(ScreenRequest::DismissError);
            }
        });
    }
    Vec::from_iter(request)
}

fn choices(
    ui: &mut Ui,
    view: &MenuView<'_>,
    forms: &mut FormFields,
    preferences: &mut Preferences,
    is_entered: bool,
) -> Option<ScreenRequest> {
    let (mut request, team_size, difficulty) = (None, forms.team_size, forms.difficulty);
    ui.set_width(WIDTH);
    theme::heading(ui, "SETPIECE", 52.0, ACCENT);
    theme::faint(ui, format!("{} moves from {}", view.move_count, view.playbook_origin));
    ui.add_space(4.0);
    if theme::primary_button(ui, "Play against bots", vec2(WIDTH, 48.0)).clicked() || is_entered {
        request = Some(ScreenRequest::Start(SessionKind::Bots { team_size, difficulty }));
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().slider_width = 250.0;
        ui.add(Slider::new(&mut forms.team_size, 1..=MAX_TEAM_SIZE as u8).show_value(false));
        ui.label(format!("{team_size} a side"));
    });
    ui.horizontal(|ui| {
        ui.label("Bots");
        super::difficulty::choose(ui, &mut forms.difficulty);
    });
    if theme::wide_button(ui, "Learn to play").clicked() {
        request = Some(ScreenRequest::OpenLessons);
    }
    ui.columns_const(|columns: &mut [_; 2]| {
        for (ui, (text, in_goal)) in
            columns.iter_mut().zip([("Train", false), ("Train in goal", true)])
        {
            if theme::wide_button(ui, text).clicked() {
                request = Some(ScreenRequest::Start(SessionKind::Train { in_goal }));
            }
        }
    });
    ui.separator();

    ui.horizontal(|ui| {
        ui.label("Your name");
        ui.add(
            TextEdit::singleline(&mut preferences.name).char_limit(32).desired_width(f32::INFINITY),
        );
    });
    if theme::wide_button(ui, "Host a game").clicked() {
        request = Some(ScreenRequest::Start(SessionKind::Host {
            team_size,
            difficulty,
            local: forms.local,
        }));
    }
    ui.checkbox(&mut forms.local, RichText::new("Only for windows on this machine").size(14.0));
    ui.horizontal(|ui| {
        let field = TextEdit::singleline(&mut preferences.server).hint_text("Address or invite");
        let is_typed = ui.add(field.desired_width(WIDTH - 72.0)).lost_focus()
            && ui.input(|it| it.key_pressed(Key::Enter));
        if ui.button("Join").clicked() || is_typed {
            match preferences.server.trim().parse::<Invite>() {
                Ok(invite) => request = Some(ScreenRequest::Start(SessionKind::Join(invite))),
                Err(why) => {
                    let message = format!("That address will not do: {why}");
                    request = Some(ScreenRequest::ShowError(message));
                }
            }
        }
    });
    ui.separator();

    ui.spacing_mut().button_padding.x = 6.0;
    let last_row = [
        ("Settings", ScreenRequest::OpenSettings),
        ("Replays", ScreenRequest::OpenClips),
        ("Results", ScreenRequest::OpenResults),
        ("Quit", ScreenRequest::Quit),
    ];
    ui.columns_const(|columns: &mut [_; 4]| {
        for (ui, (text, asked)) in columns.iter_mut().zip(last_row) {
            if theme::wide_button(ui, text).clicked() {
                request = Some(asked);
            }
        }
    });
    request
}
