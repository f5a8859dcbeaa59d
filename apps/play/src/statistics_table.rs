//! Both teams' statistics side by side, as a match, its end and a kept result show them.

use eframe::egui::{Align2, Color32, Painter, Rect, Sense, Ui, vec2};
use setpiece_client::PlayerStatistics;
use setpiece_replay::{Club, ReplayHeader};
use setpiece_sim::PlayerId;

use crate::theme::{self, ACCENT, FAINT, TEXT, WARNING};

pub const WIDTH: f32 = 1000.0;
const ROW: f32 = 21.0;
const GAP: f32 = 20.0;
/// Each column's heading and width. The name has what is left.
const COLUMNS: [(&str, f32); 8] = [
    ("Goals", 42.0),
    ("Assists", 48.0),
    ("Shots", 42.0),
    ("Passes", 52.0),
    ("Tackles", 50.0),
    ("Saves", 42.0),
    ("Cards", 42.0),
    ("Ping", 38.0),
];

pub struct TableRow<'a> {
    /// 0 for home and 1 for away.
    pub team: usize,
    pub name: &'a str,
    pub is_me: bool,
    pub statistics: PlayerStatistics,
}

/// The rows of a live match. Figures that have not arrived yet are nothing.
pub fn rows<'a>(
    header: &'a ReplayHeader,
    statistics: &[PlayerStatistics],
    me: Option<PlayerId>,
) -> Vec<TableRow<'a>> {
    let rows = header.cast.iter().enumerate().map(|(at, look)| TableRow {
        team: look.side as usize,
        name: &look.name,
        is_me: me.is_some_and(|me| me.index() == at),
        statistics: statistics.get(at).copied().unwrap_or_default(),
    });
    rows.collect()
}

pub fn size(rows: &[TableRow<'_>]) -> eframe::egui::Vec2 {
    let home = rows.iter().filter(|row| row.team == 0).count();
    vec2(WIDTH, ROW * (home.max(rows.len() - home) + 1) as f32 + 4.0)
}

pub fn show(ui: &mut Ui, clubs: &[Club; 2], rows: &[TableRow<'_>]) {
    let (rect, _) = ui.allocate_exact_size(size(rows), Sense::hover());
    paint(ui.painter(), rect, clubs, rows);
}

pub fn paint(painter: &Painter, rect: Rect, clubs: &[Club; 2], rows: &[TableRow<'_>]) {
    let width = (rect.width() - GAP) / 2.0;
    for (team, club) in clubs.iter().enumerate() {
        let corner = rect.min + vec2(team as f32 * (width + GAP), 0.0);
        let line =
            |at: usize| Rect::from_min_size(corner + vec2(0.0, ROW * at as f32), vec2(width, ROW));
        let headings = COLUMNS.map(|it| it.0.to_owned());
        paint_line(painter, line(0), (&club.name, theme::team_colour(club.shirt)), &headings, 13.0);
        for (at, row) in rows.iter().filter(|row| row.team == team).enumerate() {
            let line = line(at + 1).translate(vec2(0.0, 4.0));
            if at % 2 == 0 {
                painter.rect_filled(line, 3.0, Color32::from_white_alpha(10));
            }
            let colour = if row.is_me { ACCENT } else { TEXT };
            paint_line(painter, line, (row.name, colour), &cells(&row.statistics), 14.5);
            paint_cards(painter, line, &row.statistics);
        }
    }
}

fn cells(it: &PlayerStatistics) -> [String; COLUMNS.len()] {
    let count = |count: u16| count.to_string();
    [
        count(it.goals),
        count(it.assists),
        count(it.shots),
        format!("{}/{}", it.passes_completed, it.passes),
        count(it.tackles),
        count(it.saves),
        String::new(),
        it.ping_ms.map(count).unwrap_or_default(),
    ]
}

fn paint_line(
    painter: &Painter,
    line: Rect,
    (name, colour): (&str, Color32),
    cells: &[String],
    size: f32,
) {
    let mut left = line.right() - COLUMNS.iter().map(|it| it.1).sum::<f32>();
    let clipped = painter.with_clip_rect(line.with_max_x(left));
    theme::text(
        &clipped,
        line.left_center() + vec2(6.0, 0.0),
        Align2::LEFT_CENTER,
        name,
        15.0,
        colour,
    );
    for (cell, (heading, width)) in cells.iter().zip(COLUMNS) {
        let colour = if [heading, "0", "0/0"].contains(&cell.as_str()) { FAINT } else { TEXT };
        let middle = line.with_min_x(left).with_max_x(left + width).center();
        theme::text(painter, middle, Align2::CENTER_CENTER, cell, size, colour);
        left += width;
    }
}

fn paint_cards(painter: &Painter, line: Rect, statistics: &PlayerStatistics) {
    let yellow = std::iter::repeat_n(WARNING, statistics.yellow_cards.min(2).into());
    let cards = yellow.chain((statistics.red_cards > 0).then_some(Color32::RED));
    let first = line.right_center() - vec2(COLUMNS[7].1 + COLUMNS[6].1 - 11.0, 0.0);
    for (at, colour) in cards.enumerate() {
        let card = Rect::from_center_size(first + vec2(10.0 * at as f32, 0.0), vec2(8.0, 12.0));
        painter.rect_filled(card, 1.0, colour);
    }
}
