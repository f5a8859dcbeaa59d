//! Settings, and the keys of every control, moveset and move.

use eframe::egui::{Button, Grid, Key, Label, RichText, ScrollArea, Slider, Ui, vec2};
use setpiece_playbook::{MovesetId, Playbook};
use setpiece_presentation::{
    BindAction, Binds, CameraAngle, GameControl, KeySet, PlayerSettings, Preferences, match_text,
};

use super::request::ScreenRequest;
use crate::frame_context::{FrameContext, InputDevice};
use crate::theme::{self, ACCENT, WARNING};

#[derive(Default)]
pub struct SettingsScreen {
    /// The moveset whose keys are listed, or else the window's own.
    moveset: Option<MovesetId>,
    /// The name of the action that is being given keys, and those held for it so far.
    capturing: Option<(String, KeySet)>,
}

impl SettingsScreen {
    pub fn is_capturing(&self) -> bool {
        self.capturing.is_some()
    }
}

pub fn show(
    frame: &FrameContext<'_>,
    screen: &mut SettingsScreen,
    preferences: &mut Preferences,
    playbook: &Playbook,
) -> Vec<ScreenRequest> {
    let is_escape = frame.ctx.input(|it| it.key_pressed(Key::Escape));
    let was_capturing = screen.capturing.is_some();
    let mut requests = Vec::from_iter(capture_chord(frame, preferences, screen, is_escape));
    theme::dialog(frame.ctx, "Settings", 1000.0, |ui| {
        // A click that is being bound must not press a button too.
        if was_capturing {
            ui.style_mut().visuals.disabled_alpha = 0.8;
            ui.disable();
        }
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(400.0);
                general(ui, &mut preferences.settings);
            });
            ui.vertical(|ui| keys(ui, preferences, screen, playbook, frame.binds));
        });
        ui.separator();
        let row = |ui: &mut Ui| {
            let is_done = theme::primary_button(ui, "Done", vec2(140.0, 36.0)).clicked();
            if ui.button("Reset the settings").clicked() {
                preferences.settings = PlayerSettings::default();
            }
            if ui
                .add_enabled(!preferences.binds.is_empty(), Button::new("Reset every key"))
                .clicked()
            {
                preferences.binds.clear();
            }
            theme::faint(ui, "Kept on this machine, and in your profile on a server.");
            // While keys are being captured, Esc only cancels that.
            if is_done || is_escape && !was_capturing {
                requests.push(ScreenRequest::CloseModal);
            }
        };
        ui.horizontal(row);
    });
    requests
}

/// Binds the keys that are down together when the first of them comes up. Returns a notice if they
/// are too many.
fn capture_chord(
    frame: &FrameContext<'_>,
    preferences: &mut Preferences,
    screen: &mut SettingsScreen,
    is_escape: bool,
) -> Option<ScreenRequest> {
    // A pad steps through a menu with keys that nobody pressed, and its own buttons are fixed.
    if screen.capturing.take_if(|_| frame.device == InputDevice::Pad).is_some() {
        let notice = "A gamepad's buttons are fixed. Use the keyboard or the mouse to change keys.";
        return Some(ScreenRequest::Notify(notice.to_owned(), WARNING));
    }
    screen.capturing.take_if(|_| is_escape);
    for stroke in &frame.keyboard.strokes {
        let (name, held) = screen.capturing.as_mut()?;
        if stroke.down {
            held.set(stroke.key, true);
        } else if held.has(stroke.key) {
            let (name, chord) = (name.clone(), held.chord());
            screen.capturing = None;
            let Some(chord) = chord else {
                let notice = "Hold at most three keys together.".to_owned();
                return Some(ScreenRequest::Notify(notice, WARNING));
            };
            preferences.binds.insert(name, chord.to_string());
        }
    }
    None
}

fn general(ui: &mut Ui, settings: &mut PlayerSettings) {
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.spacing_mut().button_padding.x = 8.0;
    ui.horizontal(|ui| {
        ui.label("Camera");
        for angle in CameraAngle::ALL {
            ui.selectable_value(&mut settings.camera, angle, angle.name());
        }
    });
    Grid::new("numbers").show(ui, |ui| {
        ui.spacing_mut().slider_width = 170.0;
        for (label, bounds, number) in settings.numbers() {
            ui.label(label);
            ui.add(Slider::new(number, bounds).max_decimals(2));
            ui.end_row();
        }
    });
    for (label, switch) in settings.switches() {
        ui.checkbox(switch, label);
    }
}

fn keys(
    ui: &mut Ui,
    preferences: &mut Preferences,
    screen: &mut SettingsScreen,
    playbook: &Playbook,
    binds: &Binds,
) {
    screen.moveset.take_if(|it| usize::from(it.0) >= playbook.movesets().len());
    ScrollArea::horizontal().id_salt("movesets").show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 7.0;
        ui.horizontal(|ui| {
            ui.selectable_value(&mut screen.moveset, None, "Keys");
            for &(id, _) in binds.movesets() {
                ui.selectable_value(&mut screen.moveset, Some(id), &playbook[id]);
            }
        });
    });
    let actions: Vec<_> = match screen.moveset {
        None => GameControl::ALL.iter().copied().map(BindAction::Control).collect(),
        Some(set) => {
            let moves =
                playbook.iter().filter(|it| it.1.moveset == set).map(|it| BindAction::Move(it.0));
            [BindAction::Equip(set)].into_iter().chain(moves).collect()
        }
    };
    let area =
        ScrollArea::vertical().id_salt(screen.moveset).max_height(370.0).min_scrolled_height(370.0);
    area.auto_shrink(false).show(ui, |ui| {
        Grid::new("keys").striped(true).spacing([8.0, 4.0]).show(ui, |ui| {
            for action in actions {
                let name = action.name(playbook);
                let verb = if matches!(action, BindAction::Equip(_)) { "Equip " } else { "" };
                ui.label(format!("{verb}{}", action.label(playbook)));
                let text = match &screen.capturing {
                    Some((wanted, _)) if *wanted == name => {
                        RichText::new("Press keys…").color(ACCENT)
                    }
                    _ => RichText::new(match_text::keys(binds.of(action))),
                };
                if ui.add_sized([96.0, 26.0], Button::new(text)).clicked() {
                    // Under one name, so that a later rename cannot bring an older choice back.
                    for former in action.former_names(playbook) {
                        if let Some(keys) = preferences.binds.remove(&former) {
                            preferences.binds.entry(name.clone()).or_insert(keys);
                        }
                    }
                    screen.capturing = Some((name.clone(), KeySet::default()));
                }
                ui.horizontal(|ui| {
                    // A grid's column is only as wide as its cells were, which a label shrinks to fit.
                    ui.set_width(220.0);
                    let names: Vec<_> = action.former_names(playbook).chain([name]).collect();
                    let is_chosen = names.iter().any(|it| preferences.binds.contains_key(it));
                    if is_chosen && ui.small_button("Reset").clicked() {
                        preferences.binds.retain(|it, _| !names.contains(it));
                    }
                    if let Some(other) = binds.clash(playbook, action) {
                        let also = RichText::new(format!("also {}", other.label(playbook)));
                        ui.add(Label::new(also.color(WARNING).size(13.0)).wrap());
                    }
                });
                ui.end_row();
            }
        });
    });
}

#[cfg(test)]
mod tests {
    use setpiece_playbook::Draft;

    use super::*;
    use crate::test_window::TestWindow;

    #[test]
    fn a_clash_names_the_other_action_in_full() {
        let (playbook, mut preferences) =
            (Draft::one_of_each_kind().build().unwrap(), Preferences::default());
        preferences.binds.insert("control.Forward".to_owned(), "F5".to_owned());
        let (binds, mut screen) =
            (Binds::new(&playbook, &preferences.binds), SettingsScreen::default());
        let texts = TestWindow::new()
            .texts(|ui| keys(ui, &mut preferences, &mut screen, &playbook, &binds));
        assert!(texts.iter().any(|it| it.0 == "also Training: fetch the ball"), "{texts:?}");
    }
}
