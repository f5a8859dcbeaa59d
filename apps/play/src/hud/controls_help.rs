//! The list of the keys that are not moves.

use eframe::egui::{Align2, Painter, vec2};
use setpiece_presentation::{GameControl, PlayerSettings};

use super::layout::{MARGIN, ROW};
use crate::frame_context::FrameContext;
use crate::theme::{self, TEXT, TRANSLUCENT_PANEL};

/// Shows the list or, if it is hidden, the key that brings it back.
pub fn show(
    painter: &Painter,
    frame: &FrameContext<'_>,
    is_player: bool,
    settings: &PlayerSettings,
) {
    use GameControl::{
        Back, Camera, Cancel, Celebrate, Chat, Clips, Forward, Help, Jump, Left, Marker, Overlays,
        Right, Sprint, SwapFoot, TurnLeft, TurnRight,
    };
    let keys = |controls: &[GameControl]| {
        controls.iter().map(|&it| frame.keys(it)).collect::<Vec<_>>().join(" ")
    };
    let corner = frame.rect.right_top() + vec2(-MARGIN, MARGIN + 28.0);
    if !settings.show_controls {
        theme::pill(
            painter,
            corner,
            Align2::RIGHT_TOP,
            &format!("{}: controls", keys(&[Help])),
            13.0,
            TEXT,
        );
        return;
    }
    let row = |control: GameControl| (keys(&[control]), control.label());
    let mut rows = if is_player {
        vec![
            (keys(&[Forward, Left, Back, Right]), "Run"),
            ("Mouse".to_owned(), "Aim"),
            ("Hold".to_owned(), "Charge a shot, dribble"),
            ("Wheel".to_owned(), "Change moveset"),
            row(Sprint),
            row(Jump),
            row(Cancel),
            row(SwapFoot),
            row(Celebrate),
        ]
    } else {
        vec![(keys(&[Left, Right]), "Follow a player")]
    };
    rows.push((keys(&[TurnLeft, TurnRight]), "Turn camera"));
    rows.extend([Camera, Marker, Clips, Chat, Overlays].map(row));
    rows.extend([("Esc".to_owned(), "Menu and settings"), (keys(&[Help]), "Hide this")]);
    let panel = Align2::RIGHT_TOP.anchor_size(corner, vec2(232.0, ROW * rows.len() as f32 + 12.0));
    painter.rect_filled(panel, 7.0, TRANSLUCENT_PANEL);
    for (at, (keys, label)) in rows.iter().enumerate() {
        let left = panel.min + vec2(9.0, 6.0 + ROW * (at as f32 + 0.5));
        let cap = theme::key_cap(painter, left, keys, TEXT);
        theme::text(
            painter,
            left + vec2((cap.width() + 8.0).max(68.0), 0.0),
            Align2::LEFT_CENTER,
            label,
            14.5,
            TEXT,
        );
    }
}
