//! A server's list of rooms.

use eframe::egui::{Button, Context, Grid, Label, ScrollArea, Slider, TextEdit, Ui};
use setpiece_client::{Listing, Name, Password, Phase, Role, RoomSettings};
use setpiece_sim::MAX_TEAM_SIZE;

use super::form_fields::FormFields;
use super::request::{ScreenRequest, ServerRequest};
use crate::keyboard;
use crate::session::SessionKind;
use crate::theme::{self, DANGER, WARNING};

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
        let (mut chosen, mut is_made) = (None, false);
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
            is_made = ui.button("Make a room").clicked();
        });
        ui.horizontal(|ui| {
            ui.checkbox(&mut forms.bots, "Bots fill its empty places");
            super::difficulty::choose(ui, &mut forms.difficulty);
        });
        ui.horizontal(|ui| {
            let field = ui.add(
                TextEdit::singleline(&mut forms.password)
                    .hint_text("Password")
                    .password(true)
                    .desired_width(200.0),
            );
            theme::faint(ui, "For a private room that you join, or the one that you make.");
            if std::mem::take(&mut forms.asks_for_password) {
                field.request_focus();
            }
            if field.lost_focus() && keyboard::enter(ctx).is_some() {
                match password_target(rooms, forms) {
                    Ok(target) => chosen = target,
                    Err(why) => {
                        return requests.push(ScreenRequest::Notify(why.to_owned(), WARNING));
                    }
                }
                is_made |= chosen.is_none();
            }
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
        if is_made {
            let make = if forms.bots { RoomSettings::against_bots } else { RoomSettings::new };
            let mut settings = make(forms.team_size);
            settings.difficulty = forms.difficulty;
            requests.push(create(settings, &forms.room_name, password));
        }
        if let Some((room, role)) = chosen {
            forms.private_room = room.has_password.then_some((room.room, role));
            let password = password.filter(|_| room.has_password);
            forms.asks_for_password = room.has_password && password.is_none();
            requests.push(ServerRequest::Join { room: room.room, role, password }.into());
        }
    });
    requests
}

/// The room that Enter in the password's box joins: the private one that was last tried, or else
/// the only one. With a name typed for a new room, or no private room to join, it makes one.
fn password_target<'a>(
    rooms: &'a [Listing],
    forms: &FormFields,
) -> Result<Option<(&'a Listing, Option<Role>)>, &'static str> {
    let private: Vec<_> = rooms.iter().filter(|it| it.has_password).collect();
    let tried = forms
        .private_room
        .and_then(|(id, role)| Some((*private.iter().find(|it| it.room == id)?, role)));
    match private[..] {
        _ if Password::new(&forms.password).is_none() => Err("Type the password first."),
        _ if tried.is_some() => Ok(tried),
        _ if !forms.room_name.trim().is_empty() => Ok(None),
        [] => Ok(None),
        [only] => Ok(Some((only, (!has_place(only)).then_some(Role::Spectator)))),
        _ => Err("Choose the room that this password is for."),
    }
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

#[cfg(test)]
mod tests {
    use eframe::egui::{Key, Modifiers};
    use setpiece_client::{PeerId, RoomId, Roster};

    use super::*;
    use crate::test_window::{TestWindow, click, key};

    /// What Enter asks for, after a click on each of these texts and a password.
    fn entered(private_rooms: u64, clicks: &[&str]) -> Vec<ScreenRequest> {
        let room = |id| Roster::new(RoomId(id), RoomSettings::new(2), PeerId::HOST, true).listing();
        let (window, rooms) = (TestWindow::new(), Vec::from_iter((1..=private_rooms).map(room)));
        let mut forms = FormFields::new(2, Default::default(), false);
        let (session, name) = (SessionKind::Train { in_goal: false }, "Ada".parse().unwrap());
        let mut screen = |ui: &mut Ui| show(ui.ctx(), &rooms, &session, &name, &mut forms);
        for &text in clicks {
            let texts = window.texts(|ui| _ = screen(ui));
            let place = texts.iter().rfind(|it| it.0 == text).unwrap().1.center();
            window.frame(click(place), |ui| _ = screen(ui));
        }
        let mut requests = Vec::new();
        let typed = eframe::egui::Event::Text("secret".to_owned());
        for events in [vec![], vec![], vec![typed], vec![key(Key::Enter, Modifiers::NONE)]] {
            window.frame(events, |ui| requests = screen(ui));
        }
        requests
    }

    #[test]
    fn enter_in_the_password_box_joins_the_room_that_it_is_for_or_makes_one() {
        use ScreenRequest::{Notify, Server};
        use ServerRequest::{CreateRoom, Join};
        let only = entered(1, &["Password"]);
        assert!(matches!(
            only[..],
            [Server(Join { room: RoomId(1), role: None, password: Some(_) })]
        ));
        let tried = entered(2, &["Watch"]);
        assert!(matches!(
            tried[..],
            [Server(Join { room: RoomId(2), role: Some(Role::Spectator), password: Some(_) })]
        ));
        assert!(matches!(entered(2, &["Password"])[..], [Notify(..)]));
        assert!(matches!(
            entered(0, &["Password"])[..],
            [Server(CreateRoom { password: Some(_), .. })]
        ));
    }
}
