//! Settings, and the keys of every control, moveset and move.

use eframe::egui::{Button, Grid, Label, RichText, ScrollArea, Slider, Ui, vec2};
use setpiece_playbook::{MovesetId, Playbook};
use setpiece_stage::{Action, Angle, Binds, Control, Keys, Settings, words};

use crate::app::App;
use crate::sitting::Sitting;
use crate::theme::{self, ACCENT, WARNING};

#[derive(Default)]
pub struct Page {
    /// The moveset whose keys are listed, or else the window's own.
    moveset: Option<MovesetId>,
    /// The name of the action that is being given keys, and those held for it so far.
    listening: Option<(String, Keys)>,
}

/// Returns whether it stays open.
pub fn show(
    now: &Sitting<'_>,
    app: &mut App,
    page: &mut Page,
    playbook: &Playbook,
    is_escape: bool,
) -> bool {
    let was_listening = page.listening.is_some();
    listen(now, app, page, is_escape);
    theme::sheet(now.ctx, "Settings", 900.0, |ui| {
        // A click that is being bound must not press a button too.
        if was_listening {
            ui.style_mut().visuals.disabled_alpha = 0.8;
            ui.disable();
        }
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(400.0);
                general(ui, &mut app.memory.now.settings);
            });
            ui.vertical(|ui| keys(ui, app, page, playbook, now.binds));
        });
        ui.separator();
        let row = |ui: &mut Ui| {
            let is_done = theme::primary(ui, "Done", vec2(140.0, 36.0)).clicked();
            if ui.button("Reset the settings").clicked() {
                app.memory.now.settings = Settings::default();
            }
            if ui
                .add_enabled(!app.memory.now.binds.is_empty(), Button::new("Reset every key"))
                .clicked()
            {
                app.memory.now.binds.clear();
            }
            theme::faint(ui, "Kept on this machine, and in your profile on a server.");
            !is_done && (was_listening || !is_escape)
        };
        ui.horizontal(row).inner
    })
}

/// A chord is the keys that are down together when the first of them comes up.
fn listen(now: &Sitting<'_>, app: &mut App, page: &mut Page, is_escape: bool) {
    page.listening.take_if(|_| is_escape);
    for stroke in &now.keyboard.strokes {
        let Some((name, held)) = &mut page.listening else { return };
        if stroke.down {
            held.set(stroke.key, true);
        } else if held.has(stroke.key) {
            match held.chord() {
                Some(chord) => drop(app.memory.now.binds.insert(name.clone(), chord.to_string())),
                None => app.notices.add("Hold at most three keys together.", WARNING),
            }
            page.listening = None;
        }
    }
}

fn general(ui: &mut Ui, settings: &mut Settings) {
    ui.horizontal(|ui| {
        ui.label("Camera");
        for (angle, name) in Angle::ALL {
            ui.selectable_value(&mut settings.camera, angle, name);
        }
    });
    Grid::new("numbers").show(ui, |ui| {
        ui.spacing_mut().slider_width = 170.0;
        for (_, label, bounds, number) in settings.numbers() {
            ui.label(label);
            ui.add(Slider::new(number, bounds).max_decimals(2));
            ui.end_row();
        }
    });
    for (_, label, switch) in settings.switches() {
        ui.checkbox(switch, label);
    }
}

fn keys(ui: &mut Ui, app: &mut App, page: &mut Page, playbook: &Playbook, binds: &Binds) {
    page.moveset.take_if(|it| usize::from(it.0) >= playbook.movesets().len());
    ScrollArea::horizontal().id_salt("movesets").show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 7.0;
        ui.horizontal(|ui| {
            ui.selectable_value(&mut page.moveset, None, "Keys");
            for &(id, _) in binds.movesets() {
                ui.selectable_value(&mut page.moveset, Some(id), &playbook[id]);
            }
        });
    });
    let actions: Vec<_> = match page.moveset {
        None => Control::ALL.iter().copied().map(Action::Control).collect(),
        Some(set) => {
            let moves =
                playbook.iter().filter(|it| it.1.moveset == set).map(|it| Action::Move(it.0));
            [Action::Equip(set)].into_iter().chain(moves).collect()
        }
    };
    let area =
        ScrollArea::vertical().id_salt(page.moveset).max_height(370.0).min_scrolled_height(370.0);
    area.auto_shrink(false).show(ui, |ui| {
        Grid::new("keys").striped(true).spacing([8.0, 4.0]).show(ui, |ui| {
            for action in actions {
                let name = action.name(playbook);
                let verb = if matches!(action, Action::Equip(_)) { "Equip " } else { "" };
                ui.label(format!("{verb}{}", action.label(playbook)));
                let text = match &page.listening {
                    Some((wanted, _)) if *wanted == name => {
                        RichText::new("Press keys…").color(ACCENT)
                    }
                    _ => RichText::new(words::keys(binds.of(action))),
                };
                if ui.add_sized([96.0, 26.0], Button::new(text)).clicked() {
                    page.listening = Some((name.clone(), Keys::default()));
                }
                ui.horizontal(|ui| {
                    if app.memory.now.binds.contains_key(&name)
                        && ui.small_button("Reset").clicked()
                    {
                        app.memory.now.binds.remove(&name);
                    }
                    if let Some(other) = binds.clash(playbook, action) {
                        let also = RichText::new(format!("also {}", other.label(playbook)));
                        ui.add(Label::new(also.color(WARNING).size(13.0)).truncate());
                    }
                });
                ui.end_row();
            }
        });
    });
}
