//! A lesson's instruction, and the few keys that its step needs.

use eframe::egui::{Align2, Painter, vec2};
use setpiece_playbook::{MovesetId, Playbook};
use setpiece_presentation::{BindAction, GameControl, Lesson, LessonProgress, match_text};

use super::layout::{MARGIN, key_list};
use crate::frame_context::{FrameContext, InputDevice};
use crate::theme::{self, ACCENT, TEXT};

pub fn show(
    painter: &Painter,
    frame: &FrameContext<'_>,
    playbook: &Playbook,
    equipped: MovesetId,
    progress: &LessonProgress,
) {
    if progress.is_over() {
        return;
    }
    let ([done, steps], top) = (progress.steps(), frame.rect.center_top() + vec2(0.0, MARGIN));
    let times = progress.times().map(|[done, all]| format!("  ·  {done} of {all} done"));
    let title = format!(
        "{}  ·  step {} of {steps}{}",
        progress.lesson.title(),
        done + 1,
        times.unwrap_or_default()
    );
    let title = theme::pill(painter, top, Align2::CENTER_TOP, &title, 14.0, ACCENT);
    let (moves, mut rows) = (progress.moves(playbook), vec![(frame.run_keys(), "Run".to_owned())]);
    rows.extend(progress.control().map(|it| (frame.keys(it), it.label().to_owned())));
    let mut instruction = progress.instruction();
    let moveset = moves.first().map(|&id| playbook[id].moveset);
    if let Some(moveset) = moveset.filter(|&it| it != equipped) {
        let keys = match (frame.device, frame.binds.of(BindAction::Equip(moveset))) {
            (InputDevice::Pad, _) => "D-pad Left Right".to_owned(),
            (_, None) => "Wheel".to_owned(),
            (_, keys) => match_text::keys(keys),
        };
        instruction = format!("First change to the {} moveset: {keys}.", &playbook[moveset]);
        let now = &playbook[equipped];
        rows.push((keys, format!("Change from {now} to {}", &playbook[moveset])));
    } else {
        if progress.needs_aim() {
            let aim = if frame.device == InputDevice::Mouse {
                "Mouse".to_owned()
            } else {
                frame.run_keys()
            };
            rows.push((aim, "Aim".to_owned()));
        }
        rows.extend(moves.iter().map(|&id| (frame.move_keys(id), playbook[id].name.clone())));
    }
    if progress.lesson == Lesson::Shooting
        && !moves.is_empty()
        && frame.device == InputDevice::Mouse
    {
        rows.push((frame.keys(GameControl::Click), "The same, with no mouse".to_owned()));
    }
    let under = title.center_bottom() + vec2(0.0, 4.0);
    theme::pill(painter, under, Align2::CENTER_TOP, &instruction, 20.0, TEXT);
    key_list(
        painter,
        frame.rect.left_center() + vec2(MARGIN, 0.0),
        Align2::LEFT_CENTER,
        &rows,
        17.0,
    );
}
