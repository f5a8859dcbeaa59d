//! The equipped moveset's moves, with their keys and cooldowns.

use eframe::egui::{Align2, Painter, Rect, vec2};
use setpiece_client::View;
use setpiece_playbook::{MoveId, MovesetId, TICK_RATE};
use setpiece_sim::{Foot, PlayerId};

use super::layout::{MARGIN, ROW};
use crate::frame_context::{FrameContext, InputDevice};
use crate::theme::{self, ACCENT, FAINT, TEXT, TRANSLUCENT_PANEL, WARNING};

/// Moves that the list has room for. The settings list them all.
const MAX_MOVES: usize = 18;

/// `unavailable` keeps, between frames, the moves that could not start when the player was last free.
pub fn show(
    painter: &Painter,
    frame: &FrameContext<'_>,
    view: View<'_>,
    me: PlayerId,
    moveset: MovesetId,
    unavailable: &mut Vec<MoveId>,
) {
    let (playbook, state) = (view.game.playbook(), &view.state[me].moves);
    let all: Vec<_> = match frame.device {
        InputDevice::Pad => {
            frame.binds.pad_moves(playbook, moveset).iter().map(|it| it.0).collect()
        }
        InputDevice::Mouse | InputDevice::KeysAlone => {
            frame.binds.moves(playbook, moveset).iter().map(|it| it.0).collect()
        }
    };
    let listed = &all[..all.len().min(MAX_MOVES)];
    let size = vec2(232.0, ROW * listed.len() as f32 + 38.0);
    let panel =
        Align2::LEFT_BOTTOM.anchor_size(frame.rect.left_bottom() + vec2(MARGIN, -MARGIN), size);
    painter.rect_filled(panel, 7.0, TRANSLUCENT_PANEL);
    let painter = &painter.with_clip_rect(panel.shrink(4.0));
    theme::bold(
        painter,
        panel.min + vec2(10.0, 17.0),
        Align2::LEFT_CENTER,
        &playbook[moveset],
        16.0,
        ACCENT,
    );
    let foot = if state.foot == Foot::Left { "left foot" } else { "right foot" };
    let foot =
        if view.state[me].record.booked { format!("booked · {foot}") } else { foot.to_owned() };
    let note = if all.len() > MAX_MOVES {
        format!("{} more in Settings", all.len() - MAX_MOVES)
    } else {
        foot
    };
    theme::text(
        painter,
        panel.right_top() + vec2(-10.0, 17.0),
        Align2::RIGHT_CENTER,
        &note,
        13.0,
        FAINT,
    );
    // While one move runs no other can start, so updating then would dim the whole list.
    if state.current.is_none() {
        *unavailable = listed.to_vec();
        unavailable.retain(|&id| !view.game.can_start(view.state, me, id));
    }
    for (at, &id) in listed.iter().enumerate() {
        let row = Rect::from_min_size(
            panel.min + vec2(6.0, 32.0 + ROW * at as f32),
            vec2(size.x - 12.0, ROW - 1.0),
        );
        let left = view.game.cooldown(view.state, me, id);
        let whole = match left > state.cooldown(id) {
            true => playbook[playbook[id].listed_in].shared_cooldown,
            false => playbook.effective_cooldown(&playbook[id]),
        };
        let (left, whole) = (left.0 as f32, whole.ticks().0 as f32);
        if left > 0.0 {
            let bar = row.with_max_x(row.left() + row.width() * (left / whole).min(1.0));
            painter.rect_filled(bar, 4.0, WARNING.gamma_multiply(0.3));
            let seconds = format!("{:.1}", left / TICK_RATE as f32);
            theme::text(
                painter,
                row.right_center() - vec2(4.0, 0.0),
                Align2::RIGHT_CENTER,
                &seconds,
                13.0,
                WARNING,
            );
        }
        let colour = match state.current {
            Some(running) if running.id == id => ACCENT,
            _ if left == 0.0 && !unavailable.contains(&id) => TEXT,
            _ => FAINT.gamma_multiply(0.75),
        };
        let cap = theme::key_cap(
            painter,
            row.left_center() + vec2(4.0, 0.0),
            &frame.move_keys(id),
            colour,
        );
        let name = row.left_center() + vec2((cap.width() + 12.0).max(66.0), 0.0);
        theme::text(painter, name, Align2::LEFT_CENTER, &playbook[id].name, 14.5, colour);
    }
}
