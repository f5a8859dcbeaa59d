//! Who is in a room and on which side, and what this player may do about them.

use eframe::egui::{Align, Button, Label, Layout, RichText, Ui, vec2};
use setpiece_client::{Command, Level, Member, Order, PeerId, Phase, Role, Roster, Term};
use setpiece_sim::Team;

use crate::screens::request::{ScreenRequest, ServerRequest};
use crate::theme::{self, ACCENT, FAINT, TEXT, WARNING};

/// A room's roster, and who is looking at it.
#[derive(Clone, Copy)]
pub struct RosterView<'a> {
    pub roster: &'a Roster,
    pub peer: PeerId,
    pub level: Level,
}

/// The three columns, with buttons to change sides if `me` is given.
pub fn show(ui: &mut Ui, room: RosterView<'_>, me: Option<&Member>) -> Vec<ScreenRequest> {
    let (roster, mut requests) = (room.roster, Vec::new());
    ui.columns_const(|[home, away, side]| {
        for (ui, team) in [home, away].into_iter().zip(Team::BOTH) {
            let club = &roster.settings.teams[team.index()];
            let name = club.name.as_str();
            let players: Vec<_> =
                roster.players().filter(|it| it.role.team() == Some(team)).collect();
            let title = format!("{name}  {}/{}", players.len(), roster.settings.team_size);
            theme::heading(ui, &title, 19.0, theme::team_colour(club.kit.shirt()));
            let empty = usize::from(roster.settings.team_size).saturating_sub(players.len());
            requests.extend(member_list(
                ui,
                room,
                &players,
                name,
                if roster.settings.bots { empty } else { 0 },
            ));
            let roles = [("Play", false), ("Keep goal", true)];
            requests.extend(role_buttons(
                ui,
                me,
                &roles.map(|(text, keeper)| (text, Role::Player { team, keeper })),
            ));
        }
        theme::heading(side, "Watching", 19.0, FAINT);
        let watchers: Vec<_> =
            roster.members.iter().filter(|it| it.role.team().is_none()).collect();
        requests.extend(member_list(side, room, &watchers, "watchers", 0));
        let roles = [("Watch", Role::Spectator), ("Referee", Role::Official)];
        let roles = if roster.settings.training { &roles[..1] } else { &roles };
        requests.extend(role_buttons(side, me, roles));
    });
    requests.into_iter().map(ScreenRequest::Server).collect()
}

fn member_list(
    ui: &mut Ui,
    room: RosterView<'_>,
    members: &[&Member],
    name: &str,
    bots: usize,
) -> Vec<ServerRequest> {
    let (roster, mut requests) = (room.roster, Vec::new());
    theme::scroll_box(ui, name, 128.0, false, |ui| {
        for member in members {
            let (note, colour) = match member.role {
                _ if member.away => ("away", WARNING),
                Role::Official => ("referee", FAINT),
                Role::Spectator => ("", FAINT),
                _ if roster.phase == Phase::Locked => ("", FAINT),
                _ if !member.has_playbook => ("loading", WARNING),
                _ if member.ready => ("ready", ACCENT),
                _ => ("not ready", FAINT),
            };
            let is_me = member.peer == room.peer;
            ui.allocate_ui_with_layout(
                vec2(ui.available_width(), 22.0),
                Layout::right_to_left(Align::Center),
                |ui| {
                    requests.extend(member_menu(ui, room, member));
                    ui.label(RichText::new(note).color(colour).size(14.0));
                    let in_goal = if matches!(member.role, Role::Player { keeper: true, .. }) {
                        "  (in goal)"
                    } else {
                        ""
                    };
                    let name = RichText::new(format!("{}{in_goal}", member.name)).color(if is_me {
                        ACCENT
                    } else {
                        TEXT
                    });
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(Label::new(name).truncate())
                    });
                },
            );
        }
        if bots > 0 {
            theme::faint(ui, if bots == 1 { "1 bot".to_owned() } else { format!("{bots} bots") });
        }
    });
    requests
}

/// What this player may do about a member, in a menu that is there only if they may do something.
fn member_menu(ui: &mut Ui, room: RosterView<'_>, member: &Member) -> Option<ServerRequest> {
    let (roster, mut request) = (room.roster, None);
    let is_in_charge = roster.creator == room.peer && roster.phase != Phase::Locked;
    let may_remove = is_in_charge && !member.ready && member.peer != room.peer;
    let may_appoint = is_in_charge && roster.has_password && !roster.settings.training;
    let orders = [
        ("Let them referee", Command::Promote(Level::Official), member.level < Level::Official),
        ("Mute", Command::Mute(Term::Forever), true),
        ("Unmute", Command::Unmute, true),
        ("Kick from the server", Command::Kick, true),
    ];
    let may_order = room.level >= Level::Moderator && room.level > member.level;
    if !may_remove && !may_appoint && !may_order {
        return None;
    }
    ui.spacing_mut().button_padding = vec2(6.0, 0.0);
    ui.menu_button("…", |ui| {
        let (text, referee) = match roster.appointed == Some(member.key) {
            true => ("Stand down as this room's referee", None),
            false => ("Make this room's referee", Some(member.peer)),
        };
        if may_appoint && ui.button(text).clicked() {
            request = Some(ServerRequest::AppointReferee(referee));
        }
        if may_remove && ui.button("Remove from the room").clicked() {
            request = Some(ServerRequest::RemoveIdler(member.peer));
        }
        for (text, command, _) in orders.into_iter().filter(|it| may_order && it.2) {
            if ui.button(text).clicked()
                && let Ok(order) = Order::new(member.key, command, "")
            {
                request = Some(ServerRequest::Moderate(order));
            }
        }
    });
    request
}

fn role_buttons(ui: &mut Ui, me: Option<&Member>, roles: &[(&str, Role)]) -> Option<ServerRequest> {
    let (me, mut request) = (me?, None);
    ui.horizontal(|ui| {
        for &(text, role) in roles {
            if ui.add(Button::new(text).selected(me.role == role)).clicked() && me.role != role {
                request = Some(ServerRequest::SetRole(role));
            }
        }
    });
    request
}
