//! The banner for a goal, a save or a call.

use std::time::Duration;

use eframe::egui::{Align2, Color32, Painter, Rect, vec2};
use setpiece_presentation::match_text::Headline;
use setpiece_replay::ReplayHeader;
use setpiece_sim::Card;

use crate::theme::{self, ACCENT, TEXT, WARNING};

/// How long a headline stays.
const SECONDS: f32 = 2.6;

pub fn show(
    painter: &Painter,
    rect: Rect,
    headline: &Headline,
    age: Duration,
    header: &ReplayHeader,
) {
    let (age, mut painter) = (age.as_secs_f32(), painter.clone());
    painter.set_opacity((age * 8.0).min((SECONDS - age) * 3.0).clamp(0.0, 1.0));
    if headline.is_during_play {
        let (at, text) = (
            rect.center_top() + vec2(0.0, 80.0),
            format!("{}  {}", headline.title, headline.detail),
        );
        theme::pill(&painter, at, Align2::CENTER_TOP, &text, 17.0, ACCENT);
        return;
    }
    let middle = rect.lerp_inside(vec2(0.5, 0.24));
    let colour = headline.team.map_or(TEXT, |team| theme::colour(header.club(team.into()).shirt));
    let band = Rect::from_center_size(middle, vec2(300.0, 60.0));
    painter.rect_filled(band, 8.0, theme::PANEL);
    painter.rect_filled(band.with_min_y(band.bottom() - 5.0), 3.0, colour);
    let title = theme::bold(
        &painter,
        middle - vec2(0.0, 3.0),
        Align2::CENTER_CENTER,
        &headline.title,
        36.0,
        TEXT,
    );
    if let Some(card) = headline.card {
        let at = Rect::from_center_size(title.right_center() + vec2(26.0, 0.0), vec2(24.0, 34.0));
        painter.rect_filled(at, 3.0, if card == Card::Yellow { WARNING } else { Color32::RED });
    }
    if !headline.detail.is_empty() {
        theme::pill(
            &painter,
            band.center_bottom() + vec2(0.0, 5.0),
            Align2::CENTER_TOP,
            &headline.detail,
            17.0,
            TEXT,
        );
    }
}
