//! The bar of movesets, with their keys.

use std::ops::Range;

use eframe::egui::{Align2, Painter, Rect, Vec2, vec2};
use setpiece_playbook::{MovesetId, Playbook};
use setpiece_presentation::match_text;

use super::layout::MARGIN;
use crate::frame_context::{FrameContext, InputDevice};
use crate::theme::{self, ACCENT, BACKGROUND, FAINT, TEXT, TRANSLUCENT_PANEL};

/// A tab, with the gap around it.
const CELL: Vec2 = vec2(98.0, 36.0);
/// What the list of moves and the map take at each side of the window.
const SIDES: f32 = 252.0;
const MAX_ROWS: usize = 3;

/// The movesets that are shown and the place of each. More than fit are shown a page at a time.
fn layout(window: Rect, count: usize, equipped: usize) -> (Range<usize>, Vec<Rect>) {
    let widest = (((window.width() - 2.0 * SIDES) / CELL.x) as usize).max(1);
    let first = equipped - equipped % (widest * MAX_ROWS);
    let shown = first..count.min(first + widest * MAX_ROWS);
    let rows = shown.len().div_ceil(widest);
    let columns = shown.len().div_ceil(rows);
    let place = |at: usize| {
        let (row, column) = (at / columns, at % columns);
        let in_row = columns.min(shown.len() - row * columns);
        let offset =
            vec2(column as f32 - (in_row - 1) as f32 / 2.0, row as f32 + 1.0 - rows as f32);
        let bottom = window.center_bottom() + offset * CELL - vec2(0.0, MARGIN);
        Align2::CENTER_BOTTOM.anchor_size(bottom, CELL - Vec2::splat(4.0))
    };
    let places = (0..shown.len()).map(place).collect();
    (shown, places)
}

pub fn show(painter: &Painter, frame: &FrameContext<'_>, playbook: &Playbook, equipped: MovesetId) {
    let all = frame.binds.movesets();
    let Some(at) = all.iter().position(|it| it.0 == equipped) else { return };
    let (shown, places) = layout(frame.rect, all.len(), at);
    if shown.len() < all.len() {
        let text = format!("Movesets {} to {} of {}", shown.start + 1, shown.end, all.len());
        theme::pill(
            painter,
            places[0].left_top() - vec2(0.0, 4.0),
            Align2::LEFT_BOTTOM,
            &text,
            13.0,
            FAINT,
        );
    }
    for (&(id, keys), tab) in all[shown].iter().zip(places) {
        let (fill, colour) =
            if id == equipped { (ACCENT, BACKGROUND) } else { (TRANSLUCENT_PANEL, TEXT) };
        painter.rect_filled(tab, 6.0, fill);
        let (painter, mut left) =
            (&painter.with_clip_rect(tab.shrink(2.0)), tab.left_center() + vec2(7.0, 0.0));
        if keys.is_some() && frame.device != InputDevice::Pad {
            left = theme::key_cap(painter, left, &match_text::keys(keys), colour).right_center();
        }
        theme::bold(
            painter,
            left + vec2(6.0, 0.0),
            Align2::LEFT_CENTER,
            &playbook[id],
            15.0,
            colour,
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_window::SIZE;

    #[test]
    fn up_to_eighteen_movesets_are_all_shown_apart_and_the_equipped_one_always_is() {
        let window = Rect::from_min_size(Default::default(), SIZE);
        for (count, equipped) in (1..50).flat_map(|count| [(count, 0), (count, count - 1)]) {
            let (shown, places) = layout(window, count, equipped);
            assert!(shown.contains(&equipped) && (count > 18 || shown.len() == count), "{count}");
            for (at, place) in places.iter().enumerate() {
                assert!(window.shrink2(vec2(SIDES, 0.0)).contains_rect(*place));
                assert!(places[..at].iter().all(|other| !other.intersects(*place)));
            }
        }
    }
}
