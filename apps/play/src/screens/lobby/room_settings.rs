//! A room's size, length, teams, bots and referee, which its creator can change.

use eframe::egui::{Button, DragValue, RichText, Stroke, TextEdit, Ui, vec2};
use setpiece_client::{Kit, RoomSettings, TeamSettings};
use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_sim::{MAX_TEAM_SIZE, Mode};

use crate::screens::difficulty;
use crate::screens::request::{ScreenRequest, ServerRequest};
use crate::theme::{self, ACCENT, DANGER};

const MINUTE: u32 = 60 * TICK_RATE;
const MODES: [(Mode, &str); 3] =
    [(Mode::Full, "Full"), (Mode::Semi, "Semi"), (Mode::Manual, "Manual")];

/// Settings that are being edited. A team's name is any text until they are applied.
pub struct SettingsDraft {
    settings: RoomSettings,
    names: [String; 2],
}

/// Shows a summary of the settings or, while there is a `draft`, the widgets that edit it.
pub fn show(
    ui: &mut Ui,
    current: &RoomSettings,
    draft: &mut Option<SettingsDraft>,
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
        let if_level = match (current.extra_time, current.shoot_out) {
            (false, false) => "",
            (true, false) => ", then extra time",
            (false, true) => ", then penalties",
            (true, true) => ", then extra time and penalties",
        };
        ui.horizontal(|ui| {
            theme::faint(
                ui,
                format!("{size} a side  ·  {minutes} min{if_level}  ·  {mode} referee  ·  {bots}"),
            );
            if may_change && ui.small_button("Change").clicked() {
                let names = current.teams.each_ref().map(|team| team.name.to_string());
                *draft = Some(SettingsDraft { settings: current.clone(), names });
            }
        });
        return None;
    };
    let SettingsDraft { settings, names } = edited;
    let is_applied = ui.horizontal(|ui| edit(ui, settings)).inner;
    ui.horizontal(|ui| {
        ui.checkbox(&mut settings.bots, "Bots fill empty places");
        difficulty::choose(ui, &mut settings.difficulty);
        ui.add_space(16.0);
        theme::faint(ui, "If level");
        ui.checkbox(&mut settings.extra_time, "Extra time");
        ui.checkbox(&mut settings.shoot_out, "Penalties");
    });
    ui.horizontal(|ui| {
        (0..2).for_each(|team| edit_team(ui, &mut settings.teams, team, &mut names[team]))
    });
    if is_applied { finish(current, draft) } else { None }
}

/// Choosing the other team's kit swaps the two.
fn edit_team(ui: &mut Ui, teams: &mut [TeamSettings; 2], team: usize, name: &mut String) {
    ui.add(
        TextEdit::singleline(name).char_limit(TeamSettings::MAX_NAME_BYTES).desired_width(140.0),
    );
    ui.spacing_mut().item_spacing.x = 3.0;
    for &kit in Kit::ALL {
        let edge = if teams[team].kit == kit {
            Stroke::new(3.0, ACCENT)
        } else {
            Stroke::new(1.0, theme::FAINT)
        };
        let swatch = Button::new("").fill(theme::colour(kit.shirt())).stroke(edge);
        if ui.add(swatch.min_size(vec2(26.0, 26.0))).on_hover_text(format!("{kit:?}")).clicked() {
            if teams[1 - team].kit == kit {
                teams[1 - team].kit = teams[team].kit;
            }
            teams[team].kit = kit;
        }
    }
    ui.add_space(18.0);
}

/// Ends the editing, and returns a request if anything was changed. With a mistake it goes on, and
/// the request is a notice of that.
pub fn finish(
    current: &RoomSettings,
    editing: &mut Option<SettingsDraft>,
) -> Option<ScreenRequest> {
    let SettingsDraft { settings, names } = editing.as_mut()?;
    let named = settings
        .teams
        .iter_mut()
        .zip(names)
        .try_for_each(|(team, name)| name.parse().map(|it| team.name = it));
    if let Err(why) = named
        .map_err(|why| format!("For a team, {why}"))
        .and(settings.check().map_err(|why| why.to_string()))
    {
        return Some(ScreenRequest::Notify(why, DANGER));
    }
    let mut draft = editing.take().map(|it| it.settings).filter(|it| it != current)?;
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
