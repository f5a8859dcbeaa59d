//! The statistics over a running match: under their key, and in the break between two periods.

use eframe::egui::{Align2, Painter, Rect, vec2};
use setpiece_client::{PlayerStatistics, View};
use setpiece_presentation::match_text;
use setpiece_replay::ReplayHeader;

use crate::statistics_table;
use crate::theme::{self, FAINT, PANEL, TEXT};

pub fn show(
    painter: &Painter,
    window: Rect,
    header: &ReplayHeader,
    view: View<'_>,
    statistics: &[PlayerStatistics],
) {
    let rows = statistics_table::rows(header, statistics, view.player);
    let size = statistics_table::size(&rows);
    let panel = Align2::CENTER_TOP
        .anchor_size(window.center_top() + vec2(0.0, 120.0), size + vec2(36.0, 74.0));
    painter.rect_filled(panel, 10.0, PANEL);
    let interval = match_text::interval(view.game, view.state);
    let title = interval.map_or("Statistics", |it| it.0);
    theme::bold(painter, panel.min + vec2(24.0, 30.0), Align2::LEFT_CENTER, title, 24.0, TEXT);
    if let Some((_, seconds)) = interval {
        let text = format!("Play goes on in {seconds} s");
        theme::text(
            painter,
            panel.right_top() + vec2(-24.0, 30.0),
            Align2::RIGHT_CENTER,
            &text,
            16.0,
            FAINT,
        );
    }
    let table = Rect::from_min_size(panel.min + vec2(18.0, 56.0), size);
    statistics_table::paint(painter, table, &header.clubs, &rows);
}
