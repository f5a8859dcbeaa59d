//! The score, the clock, and why play has stopped.

use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, vec2};
use setpiece_client::View;
use setpiece_presentation::{is_pale, match_text};
use setpiece_sim::{ShootOut, Team};

use super::layout::MARGIN;
use crate::match_view::MatchFrame;
use crate::theme::{self, ACCENT, BACKGROUND, DANGER, FAINT, TEXT, WARNING};

pub fn show(painter: &Painter, rect: Rect, drawn: &MatchFrame, view: View<'_>) {
    let middle = rect.center_top() + vec2(0.0, MARGIN + 18.0);
    let names = drawn.header.clubs.each_ref().map(|club| club.name.to_uppercase());
    let width = |name: &String| {
        painter.layout_no_wrap(name.clone(), FontId::proportional(16.0), TEXT).size().x
    };
    let width = (width(&names[0]).max(width(&names[1])) + 20.0).clamp(88.0, 210.0);
    painter.rect_filled(
        Rect::from_center_size(middle, vec2(2.0 * width + 114.0, 36.0)),
        7.0,
        BACKGROUND,
    );
    for (team, side) in Team::BOTH.into_iter().zip([-1.0, 1.0]) {
        let (shirt, goals) =
            (drawn.header.club(team.into()).shirt, view.state.score()[team.index()]);
        let plate = Rect::from_center_size(
            middle + vec2(side * (53.0 + width / 2.0), 0.0),
            vec2(width, 28.0),
        );
        painter.rect_filled(plate, 4.0, theme::colour(shirt));
        let ink = if is_pale(shirt) { BACKGROUND } else { Color32::WHITE };
        theme::bold(
            &painter.with_clip_rect(plate),
            plate.center(),
            Align2::CENTER_CENTER,
            &names[team.index()],
            16.0,
            ink,
        );
        if let Some(shoot_out) = view.state.referee().shoot_out {
            kicks(painter, plate.center_bottom() + vec2(0.0, 19.0), &shoot_out, team);
        }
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

/// A dot for each of a team's latest five kicks, with its total.
fn kicks(painter: &Painter, middle: Pos2, shoot_out: &ShootOut, team: Team) {
    let rounds = Team::BOTH.map(|it| shoot_out.kicks(it).count()).into_iter().max().unwrap_or(0);
    let mut kicks = shoot_out.kicks(team).skip(rounds.saturating_sub(ShootOut::ROUNDS.into()));
    let strip = Rect::from_center_size(middle, vec2(100.0, 22.0));
    painter.rect_filled(strip, 5.0, BACKGROUND);
    for round in 0..ShootOut::ROUNDS {
        let at = strip.left_center() + vec2(11.0 + 14.0 * f32::from(round), 0.0);
        match kicks.next() {
            Some(true) => _ = painter.circle_filled(at, 5.0, ACCENT),
            Some(false) => _ = theme::bold(painter, at, Align2::CENTER_CENTER, "×", 18.0, DANGER),
            None => _ = painter.circle_stroke(at, 4.0, Stroke::new(1.0, FAINT)),
        }
    }
    let total = shoot_out.score()[team.index()].to_string();
    theme::bold(
        painter,
        strip.right_center() - vec2(14.0, 0.0),
        Align2::CENTER_CENTER,
        &total,
        15.0,
        TEXT,
    );
}
