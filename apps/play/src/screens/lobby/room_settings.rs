//! A room's size, length, bots and referee, which its creator can change.

use eframe::egui::{DragValue, RichText, Ui};
use setpiece_client::RoomSettings;
use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_sim::{MAX_TEAM_SIZE, Mode};

use crate::screens::difficulty;
use crate::screens::request::{ScreenRequest, ServerRequest};
use crate::theme::{self, ACCENT};

const MINUTE: u32 = 60 * TICK_RATE;
const MODES: [(Mode, &str); 3] =
    [(Mode::Full, "Full"), (Mode::Semi, "Semi"), (Mode::Manual, "Manual")];

/// Shows a summary of the settings or, while there is a `draft`, the widgets that edit it.
pub fn show(
    ui: &mut Ui,
    current: &RoomSettings,
    draft: &mut Option<RoomSettings>,
    may_change: bool,
) -> Option<ScreenRequest> {
    if current.training {
        theme::faint(ui, "Everyone here shares one routine. Friends must join before it starts.");
        return None;
    }
    let Some(edited) = draft else {
        let mode = MODES.iter().find(|mode| mode.0 == current.referee).map_or("", |mode| mode.1);
        let bots = match current.bots {
            true => format!("{} bots fill empty places", current.difficulty),
            false => "no bots".to_owned(),
        };
        let (size, minutes) = (current.team_size, current.length.0.div_ceil(MINUTE));
        ui.horizontal(|ui| {
            theme::faint(
                ui,
                format!("{size} a side  ·  {minutes} min  ·  {mode} referee  ·  {bots}"),
            );
            if may_change && ui.small_button("Change").clicked() {
                *draft = Some(current.clone());
            }
        });
        return None;
    };
    let is_applied = ui.horizontal(|ui| edit(ui, edited)).inner;
    ui.horizontal(|ui| {
        ui.checkbox(&mut edited.bots, "Bots fill empty places");
        difficulty::choose(ui, &mut edited.difficulty);
    });
    if is_applied { finish(current, draft) } else { None }
}

/// Ends the editing, and returns a request if anything was changed.
pub fn finish(current: &RoomSettings, draft: &mut Option<RoomSettings>) -> Option<ScreenRequest> {
    let mut draft = draft.take().filter(|it| it != current)?;
    // A room that nobody named is called after its size.
    if draft.name == RoomSettings::new(current.team_size).name {
        draft.name = RoomSettings::new(draft.team_size).name;
    }
    Some(ServerRequest::ConfigureRoom(draft).into())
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
    ui.checkbox(&mut draft.halves, "Halves");
    theme::faint(ui, "Referee");
    for (mode, text) in MODES {
        ui.selectable_value(&mut draft.referee, mode, text);
    }
    ui.button(RichText::new("Apply").color(ACCENT)).clicked()
}
