//! The score, the clock, and why play has stopped.

use eframe::egui::{Align2, Color32, Painter, Rect, vec2};
use setpiece_client::View;
use setpiece_presentation::match_text;

use super::layout::MARGIN;
use crate::match_view::MatchFrame;
use crate::theme::{self, BACKGROUND, FAINT, TEXT, WARNING};

pub fn show(painter: &Painter, rect: Rect, drawn: &MatchFrame, view: View<'_>) {
    let middle = rect.center_top() + vec2(0.0, MARGIN + 18.0);
    painter.rect_filled(Rect::from_center_size(middle, vec2(290.0, 36.0)), 7.0, BACKGROUND);
    for ((club, goals), side) in drawn.header.clubs.iter().zip(view.state.score()).zip([-1.0, 1.0])
    {
        let plate = Rect::from_center_size(middle + vec2(side * 97.0, 0.0), vec2(88.0, 28.0));
        painter.rect_filled(plate, 4.0, theme::colour(club.shirt));
        theme::bold(
            painter,
            plate.center(),
            Align2::CENTER_CENTER,
            &club.name.to_uppercase(),
            16.0,
            Color32::WHITE,
        );
        theme::bold(
            painter,
            middle + vec2(side * 26.0, 0.0),
            Align2::CENTER_CENTER,
            &goals.to_string(),
            25.0,
            TEXT,
        );
    }
    theme::text(painter, middle, Align2::CENTER_CENTER, "–", 20.0, FAINT);
    let under =
        |at, text: &str, colour| theme::pill(painter, at, Align2::CENTER_TOP, text, 15.0, colour);
    let clock = under(middle + vec2(0.0, 20.0), &match_text::clock(view.game, view.state), TEXT);
    if let Some(text) = match_text::stoppage(&drawn.header, view.state, view.player) {
        under(clock.center_bottom() + vec2(0.0, 4.0), &text, WARNING);
    }
}
