//! A room's size, length and referee, which its creator can change.

use eframe::egui::{DragValue, RichText, Ui};
use setpiece_client::{Client, RoomSettings, Roster};
use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_sim::{MAX_TEAM_SIZE, Mode};

use crate::app::App;
use crate::theme::{self, ACCENT};

const MINUTE: u32 = 60 * TICK_RATE;
const MODES: [(Mode, &str); 3] =
    [(Mode::Full, "Full"), (Mode::Semi, "Semi"), (Mode::Manual, "Manual")];

pub fn show(ui: &mut Ui, app: &mut App, client: &mut Client, roster: &Roster) {
    if roster.settings.training {
        theme::faint(ui, "Everyone here shares one routine. Friends must join before it starts.");
        return;
    }
    let Some(draft) = &mut app.visit.draft else {
        let it = &roster.settings;
        let mode = MODES.iter().find(|mode| mode.0 == it.referee).map_or("", |mode| mode.1);
        let bots = if it.bots { "bots fill empty places" } else { "no bots" };
        ui.horizontal(|ui| {
            let minutes = it.length.0.div_ceil(MINUTE);
            theme::faint(
                ui,
                format!("{} a side  ·  {minutes} min  ·  {mode} referee  ·  {bots}", it.team_size),
            );
            if roster.creator == client.peer() && ui.small_button("Change").clicked() {
                app.visit.draft = Some(it.clone());
            }
        });
        return;
    };
    if ui.horizontal(|ui| edit(ui, draft)).inner {
        apply(app, client, roster);
    }
}

/// Sends whatever the creator has changed.
pub fn apply(app: &mut App, client: &mut Client, roster: &Roster) {
    if let Some(mut draft) = app.visit.draft.take().filter(|it| *it != roster.settings) {
        // A room that nobody named is called after its size.
        if draft.name == RoomSettings::new(roster.settings.team_size).name {
            draft.name = RoomSettings::new(draft.team_size).name;
        }
        client.configure_room(draft);
    }
}

/// Returns whether the creator has finished.
fn edit(ui: &mut Ui, draft: &mut RoomSettings) -> bool {
    ui.add(
        DragValue::new(&mut draft.team_size).range(1..=MAX_TEAM_SIZE).speed(0.05).suffix(" a side"),
    );
    let mut minutes = draft.length.0.div_ceil(MINUTE);
    if ui.add(DragValue::new(&mut minutes).range(1..=180).speed(0.1).suffix(" min")).changed() {
        draft.length = Ticks(minutes * MINUTE);
    }
    let places = draft.capacity();
    ui.add(DragValue::new(&mut draft.min_players).range(1..=places).speed(0.05).prefix("needs "));
    ui.checkbox(&mut draft.bots, "Bots");
    ui.checkbox(&mut draft.halves, "Halves");
    theme::faint(ui, "Referee");
    for (mode, text) in MODES {
        ui.selectable_value(&mut draft.referee, mode, text);
    }
    ui.button(RichText::new("Apply").color(ACCENT)).clicked()
}
