//! A server's list of rooms.

use eframe::egui::{Button, Context, Grid, Label, ScrollArea, Slider, TextEdit, Ui};
use setpiece_client::{Listing, Name, Password, Phase, Role, RoomSettings};
use setpiece_sim::MAX_TEAM_SIZE;

use super::form_fields::FormFields;
use super::request::{ScreenRequest, ServerRequest};
use crate::keyboard;
use crate::session::SessionKind;
use crate::theme::{self, DANGER};

pub fn show(
    ctx: &Context,
    rooms: &[Listing],
    session: &SessionKind,
    name: &Name,
    forms: &mut FormFields,
) -> Vec<ScreenRequest> {
    let mut requests = Vec::new();
    let is_entered = keyboard::enter_for_screen(ctx);
    theme::dialog(ctx, "Rooms", 720.0, |ui| {
        if let SessionKind::Join(invite) = session {
            theme::faint(ui, format!("On {}, as {name}", invite.address()));
        }
        let password = Password::new(&forms.password);
        let mut chosen = None;
        ScrollArea::vertical()
            .max_height(220.0)
            .min_scrolled_height(220.0)
            .auto_shrink(false)
            .show(ui, |ui| {
                if rooms.is_empty() {
                    ui.label("There is no room yet. Make one, and others can join it.");
                }
                Grid::new("rooms").striped(true).spacing([22.0, 8.0]).show(ui, |ui| {
                    for room in rooms {
                        chosen = row(ui, room).map(|role| (room, role)).or(chosen);
                    }
                });
            });
        ui.separator();
        ui.horizontal(|ui| {
            ui.add(
                TextEdit::singleline(&mut forms.room_name)
                    .hint_text("A new room's name")
                    .char_limit(32)
                    .desired_width(200.0),
            );
            ui.add(Slider::new(&mut forms.team_size, 1..=MAX_TEAM_SIZE as u8).text("a side"));
            if ui.button("Make a room").clicked() {
                let make = if forms.bots { RoomSettings::against_bots } else { RoomSettings::new };
                let mut settings = make(forms.team_size);
                settings.difficulty = forms.difficulty;
                requests.push(create(settings, &forms.room_name, password));
            }
        });
        ui.horizontal(|ui| {
            ui.checkbox(&mut forms.bots, "Bots fill its empty places");
            super::difficulty::choose(ui, &mut forms.difficulty);
        });
        ui.horizontal(|ui| {
            ui.add(
                TextEdit::singleline(&mut forms.password)
                    .hint_text("Password")
                    .password(true)
                    .desired_width(200.0),
            );
            theme::faint(ui, "For a private room that you join, or the one that you make.");
        });
        ui.separator();
        ui.horizontal(|ui| {
            if theme::primary_button(ui, "Quick join  (Enter)", [200.0, 36.0].into()).clicked()
                || is_entered
            {
                // The fullest room with a place, whatever its size.
                match rooms
                    .iter()
                    .filter(|it| has_place(it) && !it.has_password)
                    .max_by_key(|it| it.players)
                {
                    Some(room) => chosen = Some((room, None)),
                    None => requests
                        .push(ServerRequest::QuickJoin { team_size: forms.team_size }.into()),
                }
            }
            let train = ui.button("Train here").on_hover_text("With the slots in your profile");
            if train.clicked() {
                requests.push(create(RoomSettings::training(), &forms.room_name, password));
            }
            if ui.button("Disconnect").clicked() {
                requests.push(ScreenRequest::Disconnect);
            }
        });
        if let Some((room, role)) = chosen {
            let password = password.filter(|_| room.has_password);
            requests.push(ServerRequest::Join { room: room.room, role, password }.into());
        }
    });
    requests
}

fn has_place(room: &Listing) -> bool {
    room.phase != Phase::Locked && usize::from(room.players) < room.settings.capacity()
}

/// Returns the role whose button was clicked. `Some(None)` asks for any place in a team.
fn row(ui: &mut Ui, room: &Listing) -> Option<Option<Role>> {
    ui.horizontal(|ui| {
        ui.set_width(200.0);
        ui.add(Label::new(room.settings.name.as_str()).truncate());
    });
    ui.label(format!("{} of {} players", room.players, room.settings.capacity()));
    let phase = match room.phase {
        Phase::Locked if room.settings.training => "Training",
        Phase::Locked => "Playing",
        Phase::Countdown { .. } => "Starting",
        _ => "Gathering",
    };
    theme::faint(ui, format!("{phase}{}", if room.has_password { ", private" } else { "" }));
    let buttons = [
        ("Play", None, has_place(room)),
        ("Watch", Some(Role::Spectator), true),
        ("Referee", Some(Role::Official), !room.settings.training),
    ];
    let click = |ui: &mut Ui| {
        buttons.map(|(text, role, open)| {
            ui.add_enabled(open, Button::new(text)).clicked().then_some(role)
        })
    };
    let chosen = ui.horizontal(click).inner.into_iter().flatten().next();
    ui.end_row();
    chosen
}

/// The request for a room under the name that was typed, or a notice if that name is invalid.
fn create(mut settings: RoomSettings, name: &str, password: Option<Password>) -> ScreenRequest {
    if !name.trim().is_empty() {
        match name.parse() {
            Ok(name) => settings.name = name,
            Err(why) => return ScreenRequest::Notify(why.to_string(), DANGER),
        }
    }
    ServerRequest::CreateRoom { settings, password }.into()
}
