//! The list of the keys that are not moves.

use eframe::egui::{Align2, Painter, vec2};
use setpiece_presentation::{GameControl, PlayerSettings};

use super::layout::{MARGIN, key_list};
use crate::frame_context::{FrameContext, InputDevice};
use crate::theme::{self, TEXT};

/// Shows the list or, if it is hidden, the key that brings it back.
pub fn show(
    painter: &Painter,
    frame: &FrameContext<'_>,
    is_player: bool,
    is_training: bool,
    settings: &PlayerSettings,
) {
    use GameControl::{
        Camera, Cancel, Chat, Clips, Help, Jump, Left, Look, Marker, MouseLock, Overlays, Right,
        Sprint, Statistics, SwapFoot,
    };
    let corner = frame.rect.right_top() + vec2(-MARGIN, MARGIN + 28.0);
    if !settings.show_controls {
        let text = format!("{}: controls", frame.keys(Help));
        theme::pill(painter, corner, Align2::RIGHT_TOP, &text, 13.0, TEXT);
        return;
    }
    let is_pad = frame.device == InputDevice::Pad;
    let row = |control: GameControl| (frame.keys(control), control.label());
    let either = |on_pad: &str, on_keys: &str| if is_pad { on_pad } else { on_keys }.to_owned();
    let mut rows = Vec::new();
    if is_player {
        match frame.device {
            InputDevice::Mouse => {
                rows.extend([(frame.run_keys(), "Run"), ("Mouse".to_owned(), "Aim")])
            }
            InputDevice::KeysAlone | InputDevice::Pad => {
                rows.push((frame.run_keys(), "Run and aim"))
            }
        }
        if frame.device == InputDevice::Mouse {
            let clicks = [GameControl::Click, GameControl::RightClick].map(|it| frame.keys(it));
            rows.push((clicks.join(" "), "Click, with no mouse"));
        }
        rows.push(("Hold".to_owned(), "Charge a shot, dribble"));
        rows.push((either("D-pad Left Right", "Wheel"), "Change moveset"));
        rows.extend([Sprint, Jump, Cancel, SwapFoot].map(row));
    } else {
        let keys = format!("{} {}", frame.keys(Left), frame.keys(Right));
        rows.push((either("D-pad Left Right", &keys), "Follow a player"));
    }
    let drag = if settings.right_drag || !is_player {
        "R-drag".to_owned()
    } else {
        format!("{}+Mouse", frame.keys(Look))
    };
    rows.extend([(either("R stick", &drag), "Turn camera"), row(Camera)]);
    let lock = if settings.mouse_lock { "Free the mouse" } else { MouseLock.label() };
    rows.extend((is_player && !is_pad).then(|| (frame.keys(MouseLock), lock)));
    rows.extend((!is_training).then(|| row(Statistics)));
    rows.extend([Marker, Clips, Chat, Overlays].map(row).into_iter().filter(|_| !is_pad));
    rows.push((either("Start", "Esc"), "Menu and settings"));
    rows.extend((!is_pad).then(|| (frame.keys(Help), "Hide this")));
    key_list(painter, corner, Align2::RIGHT_TOP, &rows, 14.5);
}
