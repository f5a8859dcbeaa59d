//! What a report calls each metric.

use setpiece_playbook::expect::{KnownFigure, KnownMetric, KnownMoveFigure, Metric, MoveFigure};
use setpiece_playbook::{Category, Named};

use crate::lab::user_text::user_text;

/// What to call a metric at the start of a line.
pub fn metric_label(metric: &Metric) -> String {
    match metric.known() {
        KnownMetric::Match(figure) => String::from(match figure.known() {
            KnownFigure::Goals => "Goals",
            KnownFigure::Shots => "Shots",
            KnownFigure::Conversion => "Shots that score",
            KnownFigure::Saves => "Saves",
            KnownFigure::Passes => "Passes",
            KnownFigure::PassCompletion => "Pass completion",
            KnownFigure::TacklesWon => "Tackles won",
            KnownFigure::Fouls => "Fouls",
            KnownFigure::Cards => "Cards",
            KnownFigure::Corners => "Corners",
            KnownFigure::Offsides => "Offsides",
            KnownFigure::Possession => "Time in possession",
            KnownFigure::Turnovers => "Turnovers",
        }),
        KnownMetric::Category(category) => match Category::from_name(category) {
            Some(_) => format!("Use of {category} moves"),
            None => format!("Use of {} moves", user_text(category)),
        },
        KnownMetric::Move(figure, name) => move_figure_label(figure, &user_text(name)),
    }
}

/// What to call one figure of the move that `who` describes.
pub fn move_figure_label(figure: MoveFigure, who: &str) -> String {
    match figure.known() {
        KnownMoveFigure::Uses => format!("Use of {who}"),
        KnownMoveFigure::Success => format!("Success of {who}"),
        KnownMoveFigure::Share => format!("Share of all uses by {who}"),
        KnownMoveFigure::GoalShare => format!("Share of goals by {who}"),
    }
}
