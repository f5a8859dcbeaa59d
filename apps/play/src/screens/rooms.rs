//! A server's list of rooms.

use std::time::{Duration, Instant};

use eframe::egui::{Button, Context, Grid, Label, ScrollArea, Slider, TextEdit, Ui};
use setpiece_client::{Client, Listing, Password, Phase, Role, RoomSettings};
use setpiece_sim::MAX_TEAM_SIZE;

use super::entered;
use crate::app::App;
use crate::session::Plan;
use crate::theme::{self, DANGER};

const REFRESH: Duration = Duration::from_secs(1);

pub fn rooms(ctx: &Context, app: &mut App, client: &mut Client) -> &'static str {
    if app.visit.listed_at.is_none_or(|at| at.elapsed() > REFRESH) {
        app.visit.listed_at = Some(Instant::now());
        client.list_rooms();
    }
    let Some(rooms) = app.visit.rooms.clone() else { return "connecting" };
    let is_entered = entered(ctx);
    theme::sheet(ctx, "Rooms", 720.0, |ui| {
        if let Some(Plan::Join(invite)) = app.session.as_ref().map(|it| &it.plan) {
            theme::faint(ui, format!("On {}, as {}", invite.address(), client.name()));
        }
        let password = Password::new(&app.forms.password);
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
                    for room in &rooms {
                        chosen = row(ui, room).map(|role| (room, role)).or(chosen);
                    }
                });
            });
        ui.separator();
        ui.horizontal(|ui| {
            ui.add(
                TextEdit::singleline(&mut app.forms.room_name)
                    .hint_text("A new room's name")
                    .char_limit(32)
                    .desired_width(200.0),
            );
            ui.add(Slider::new(&mut app.forms.team_size, 1..=MAX_TEAM_SIZE as u8).text("a side"));
            ui.checkbox(&mut app.forms.bots, "Bots");
            if ui.button("Make a room").clicked() {
                let make =
                    if app.forms.bots { RoomSettings::against_bots } else { RoomSettings::new };
                create(make(app.forms.team_size), app, client, password);
            }
        });
        ui.horizontal(|ui| {
            ui.add(
                TextEdit::singleline(&mut app.forms.password)
                    .hint_text("Password")
                    .password(true)
                    .desired_width(200.0),
            );
            theme::faint(ui, "For a private room that you join, or the one that you make.");
        });
        ui.separator();
        ui.horizontal(|ui| {
            if theme::primary(ui, "Quick join  (Enter)", [200.0, 36.0].into()).clicked()
                || is_entered
            {
                // The fullest room with a place, whatever its size.
                match rooms
                    .iter()
                    .filter(|it| has_place(it) && !it.has_password)
                    .max_by_key(|it| it.players)
                {
                    Some(room) => chosen = Some((room, None)),
                    None => client.quick_join(app.forms.team_size),
                }
            }
            let train = ui.button("Train here").on_hover_text("With the slots in your profile");
            if train.clicked() {
                create(RoomSettings::training(), app, client, password);
            }
            app.is_leaving |= ui.button("Disconnect").clicked();
        });
        match (chosen, password) {
            (Some((room, role)), Some(password)) if room.has_password => {
                client.join_private(room.room, role, password)
            }
            (Some((room, role)), _) => client.join(room.room, role),
            (None, _) => {}
        }
    });
    "rooms"
}

fn has_place(room: &Listing) -> bool {
    room.phase != Phase::Locked && usize::from(room.players) < room.settings.capacity()
}

/// Returns the role that was asked for, where none is a player's.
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

fn create(
    mut settings: RoomSettings,
    app: &mut App,
    client: &mut Client,
    password: Option<Password>,
) {
    if !app.forms.room_name.trim().is_empty() {
        match app.forms.room_name.parse() {
            Ok(name) => settings.name = name,
            Err(why) => return app.notices.add(why, DANGER),
        }
    }
    match password {
        Some(password) => client.create_private_room(settings, None, password),
        None => client.create_room(settings, None),
    }
}
