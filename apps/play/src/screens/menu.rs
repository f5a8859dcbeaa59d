//! The first screen.

use eframe::egui::{Align2, Context, Key, RichText, Slider, TextEdit, Ui, ViewportCommand, vec2};
use setpiece_client::Invite;
use setpiece_sim::MAX_TEAM_SIZE;

use super::{Overlay, entered};
use crate::app::App;
use crate::session::Plan;
use crate::theme::{self, ACCENT, DANGER};

const WIDTH: f32 = 340.0;

pub fn menu(ctx: &Context, app: &mut App) -> &'static str {
    if let Some(dialling) = &app.dialling {
        let title = if dialling.lost.is_some() { "Connection lost" } else { "One moment" };
        let gave_up = theme::sheet(ctx, title, 420.0, |ui| {
            dialling.lost.iter().for_each(|why| _ = theme::faint(ui, why));
            ui.label(format!("{}…", dialling.doing));
            theme::wide(ui, "Cancel").clicked()
        });
        app.dialling.take_if(|_| gave_up).inspect(|it| it.task.abort());
        return "connecting";
    }
    let is_entered = entered(ctx);
    let mut plan = theme::card(ctx, "menu", Align2::LEFT_CENTER, vec2(48.0, 0.0), |ui| {
        choices(ui, app, is_entered)
    });
    if let Some(why) = app.trouble.clone() {
        theme::card(ctx, "trouble", Align2::LEFT_CENTER, vec2(WIDTH + 104.0, 0.0), |ui| {
            ui.set_width(440.0);
            theme::heading(ui, "Sorry", 20.0, DANGER);
            ui.label(why);
            let forget = "Its operator confirms the change: forget the old certificate";
            if let Some(server) = app.suspect.take_if(|_| ui.button(forget).clicked()) {
                app.trouble = app.home.forget(&server).err().map(|why| why.to_string());
                plan = app.trouble.is_none().then_some(Plan::Join(server));
            }
            app.trouble.take_if(|_| ui.button("Close").clicked());
        });
    }
    plan.into_iter().for_each(|plan| app.start(plan));
    "menu"
}

fn choices(ui: &mut Ui, app: &mut App, is_entered: bool) -> Option<Plan> {
    let (mut plan, team_size) = (None, app.forms.team_size);
    ui.set_width(WIDTH);
    theme::heading(ui, "SETPIECE", 52.0, ACCENT);
    theme::faint(ui, format!("{} moves from {}", app.playbook.moves().len(), app.origin));
    ui.add_space(4.0);
    if theme::primary(ui, "Play against bots", vec2(WIDTH, 48.0)).clicked() || is_entered {
        plan = Some(Plan::Bots { team_size });
    }
    ui.horizontal(|ui| {
        ui.spacing_mut().slider_width = 250.0;
        ui.add(Slider::new(&mut app.forms.team_size, 1..=MAX_TEAM_SIZE as u8).show_value(false));
        ui.label(format!("{team_size} a side"));
    });
    if theme::wide(ui, "Train").clicked() {
        plan = Some(Plan::Train);
    }
    ui.separator();

    ui.horizontal(|ui| {
        ui.label("Your name");
        ui.add(
            TextEdit::singleline(&mut app.memory.now.name)
                .char_limit(32)
                .desired_width(f32::INFINITY),
        );
    });
    if theme::wide(ui, "Host a game").clicked() {
        plan = Some(Plan::Host { team_size, local: app.forms.local });
    }
    ui.checkbox(&mut app.forms.local, RichText::new("Only for windows on this machine").size(14.0));
    ui.horizontal(|ui| {
        let field = TextEdit::singleline(&mut app.memory.now.server).hint_text("Address or invite");
        let is_typed = ui.add(field.desired_width(WIDTH - 72.0)).lost_focus()
            && ui.input(|it| it.key_pressed(Key::Enter));
        if ui.button("Join").clicked() || is_typed {
            match app.memory.now.server.trim().parse::<Invite>() {
                Ok(invite) => plan = Some(Plan::Join(invite)),
                Err(why) => {
                    (app.trouble, app.suspect) =
                        (Some(format!("That address will not do: {why}")), None)
                }
            }
        }
    });
    ui.separator();

    ui.columns_const(|[left, middle, right]| {
        if theme::wide(left, "Settings").clicked() {
            app.overlay = Some(Overlay::settings());
        }
        if theme::wide(middle, "Replays").clicked() {
            app.overlay = Some(Overlay::clips(&app.home));
        }
        if theme::wide(right, "Quit").clicked() {
            right.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
    });
    plan
}
