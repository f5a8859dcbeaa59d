//! The screens around a match. Each returns its name, for the journal.

mod clips;
mod full_time;
mod lobby;
mod menu;
mod rooms;
mod settings;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use eframe::egui::{Context, Key, vec2};
use setpiece_client::{Event, Home, Listing, Outcome, Phase, RoomSettings};
use setpiece_playbook::{Playbook, TICK_RATE};

pub use self::full_time::FullTime;
pub use self::lobby::lobby;
pub use self::menu::menu;
pub use self::rooms::rooms;
use crate::app::App;
use crate::keyboard;
use crate::news::Feed;
use crate::session::{Link, Plan};
use crate::sitting::Sitting;
use crate::theatre::{self, Screening};
use crate::theme::{self, ACCENT, INK};

/// What has been typed or chosen, and not yet sent.
pub struct Forms {
    team_size: u8,
    local: bool,
    bots: bool,
    password: String,
    room_name: String,
    line: String,
}

impl Forms {
    pub fn new(team_size: u8, local: bool) -> Self {
        let (password, room_name, line) = Default::default();
        Self { team_size, local, bots: false, password, room_name, line }
    }
}

/// What is known of the server that the window is connected to.
#[derive(Default)]
pub struct Visit {
    pub chat: Feed,
    pub has_profile: bool,
    rooms: Option<Vec<Listing>>,
    listed_at: Option<Instant>,
    /// How the room's last match ended.
    outcome: Option<Outcome>,
    kick_off: Option<Instant>,
    /// The room's settings as its creator is changing them.
    draft: Option<RoomSettings>,
}

impl Visit {
    pub fn event(&mut self, event: &Event) {
        match event {
            Event::Rooms(rooms) => self.rooms = Some(rooms.clone()),
            Event::Roster(roster) => {
                self.kick_off = match roster.phase {
                    Phase::Countdown { left, .. } => {
                        Some(Instant::now() + Duration::from_secs(left.0.into()) / TICK_RATE)
                    }
                    _ => None,
                };
            }
            Event::Chat(chat) => {
                let (side, colour) = if chat.team_only { (" (side)", ACCENT) } else { ("", INK) };
                self.chat.add_as_is(format!("{}{side}: {}", chat.name, chat.text), colour);
            }
            Event::MatchStarted => (self.outcome, self.draft) = (None, None),
            Event::MatchEnded(outcome) => self.outcome = Some(*outcome),
            Event::Left | Event::Removed(_) => {
                *self = Self { has_profile: self.has_profile, ..Self::default() }
            }
            _ => {}
        }
    }
}

/// A screen that opens over any other.
pub enum Overlay {
    Pause,
    /// Who is in the room, during a match.
    Players,
    FullTime(Box<FullTime>),
    Settings(settings::Page),
    /// The list of clips, with the saved ones' files.
    Clips(Vec<PathBuf>),
    Screening(Box<Screening>),
}

impl Overlay {
    pub fn clips(home: &Home) -> Self {
        Self::Clips(theatre::saved(home))
    }

    fn settings() -> Self {
        Self::Settings(settings::Page::default())
    }
}

pub fn overlay(
    now: &Sitting<'_>,
    app: &mut App,
    link: Option<&mut Link>,
    playbook: &Playbook,
) -> &'static str {
    let ctx = now.ctx;
    let Some(mut overlay) = app.overlay.take() else { return "none" };
    let is_escape = ctx.input(|it| it.key_pressed(Key::Escape));
    let (name, stays) = match &mut overlay {
        Overlay::Pause => ("pause", pause(ctx, app, link) && !is_escape),
        Overlay::Players => {
            ("players", link.is_some_and(|it| lobby::players(ctx, &mut it.client)) && !is_escape)
        }
        Overlay::FullTime(card) => ("full time", card.show(ctx, app) && !is_escape),
        Overlay::Settings(page) => {
            ("settings", settings::show(now, app, page, playbook, is_escape))
        }
        Overlay::Clips(saved) => ("clips", clips::list(ctx, app, saved) && !is_escape),
        Overlay::Screening(screening) => {
            ("replay", clips::transport(ctx, app, screening) && !is_escape)
        }
    };
    // It may have opened another in its place.
    app.overlay = app.overlay.take().or(stays.then_some(overlay));
    name
}

/// Returns whether it stays open.
fn pause(ctx: &Context, app: &mut App, link: Option<&mut Link>) -> bool {
    theme::sheet(ctx, "Menu", 280.0, |ui| {
        theme::faint(ui, "Play goes on meanwhile.");
        let mut stays = !theme::primary(ui, "Back to the game", vec2(280.0, 40.0)).clicked();
        if theme::wide(ui, "Settings and keys").clicked() {
            app.overlay = Some(Overlay::settings());
        }
        if theme::wide(ui, "Replays").clicked() {
            app.overlay = Some(Overlay::clips(&app.home));
        }
        if matches!(
            app.session.as_ref().map(|it| &it.plan),
            Some(Plan::Host { .. } | Plan::Join(_))
        ) && theme::wide(ui, "Players").clicked()
        {
            app.overlay = Some(Overlay::Players);
        }
        lobby::invite(ui, app);
        if let Some(link) = link
            && theme::wide(ui, leaving(app)).clicked()
        {
            leave(app, &mut link.client);
            stays = false;
        }
        stays
    })
}

fn leaving(app: &App) -> &'static str {
    match app.session.as_ref().map(|it| &it.plan) {
        Some(Plan::Host { .. }) => "End the game for everyone",
        Some(Plan::Join(_)) => "Leave the room",
        _ => "Leave",
    }
}

/// Goes back to the server's rooms or, from the window's own game, to the menu.
fn leave(app: &mut App, client: &mut setpiece_client::Client) {
    match app.session.as_ref().map(|it| &it.plan) {
        Some(Plan::Join(_)) => client.leave_room(),
        _ => app.is_leaving = true,
    }
}

/// Whether Enter was pressed for the screen, and not for a widget.
fn entered(ctx: &Context) -> bool {
    ctx.memory(|it| it.focused().is_none()) && keyboard::enter(ctx).is_some()
}
