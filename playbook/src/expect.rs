//! What the balance lab measures, and the ranges that `expect.toml` holds it to.
//!
//! Expectations are not part of a binary playbook: they say nothing about how a match is played.

use std::fmt;

use crate::{Category, Named, Ticks};

names! {
    /// Something that is measured of a whole match, with both teams together.
    pub enum Figure, known as KnownFigure {
        /// Goals a match.
        Goals = "goals",
        /// Shots a match, on target or near it.
        Shots = "shots",
        /// The share of shots that go in.
        Conversion = "conversion",
        /// Shots on target that a keeper gets to, a match.
        Saves = "saves",
        /// Passes a match, with crosses, clearances and throws.
        Passes = "passes",
        /// The share of passes that a team-mate touches next.
        PassCompletion = "pass_completion",
        /// Balls that a tackle or a slide takes from the other team, a match.
        TacklesWon = "tackles_won",
        /// Fouls a match.
        Fouls = "fouls",
        /// Yellow and red cards a match.
        Cards = "cards",
        /// Corners a match.
        Corners = "corners",
        /// Offsides a match.
        Offsides = "offsides",
        /// The share of open play in which a player has the ball under control.
        Possession = "possession",
        /// Times a match that control of the ball passes to the other team.
        Turnovers = "turnovers",
    }
}

names! {
    /// Something that is measured of each move.
    pub enum MoveFigure, known as KnownMoveFigure {
        /// Times a match that it is started.
        Uses = "uses",
        /// The share of its uses that come off.
        Success = "success",
        /// Its share of the uses of all moves.
        Share = "share",
        /// Its share of all goals.
        GoalShare = "goal_share",
    }
}

/// One number that the lab measures. It displays as its name, such as `goals` or `uses.Rainbow`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Metric {
    /// A figure of the whole match.
    Match(Figure),
    /// Times a match that any move of a category is started.
    Category(Category),
    /// The same for the team's own category with this name.
    TeamCategory(String),
    /// A figure of the move with this name.
    Move(MoveFigure, String),
}

#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum KnownMetric<'a> {
    Match(Figure),
    Category(&'a str),
    Move(MoveFigure, &'a str),
}

impl Figure {
    /// Whether it is a share from 0 to 1, and not a count for each match.
    pub fn is_share(self) -> bool {
        match self {
            Self::Conversion | Self::PassCompletion | Self::Possession => true,
            Self::Goals
            | Self::Shots
            | Self::Saves
            | Self::Passes
            | Self::TacklesWon
            | Self::Fouls
            | Self::Cards
            | Self::Corners
            | Self::Offsides
            | Self::Turnovers => false,
        }
    }
}

impl MoveFigure {
    /// Whether it is a share from 0 to 1, and not a count for each match.
    pub fn is_share(self) -> bool {
        match self {
            Self::Success | Self::Share | Self::GoalShare => true,
            Self::Uses => false,
        }
    }
}

impl Metric {
    /// The same metric, for a `match` that must stop compiling when a sort of metric is added.
    #[doc(hidden)]
    pub fn known(&self) -> KnownMetric<'_> {
        match self {
            Self::Match(figure) => KnownMetric::Match(*figure),
            Self::Category(category) => KnownMetric::Category(category.name()),
            Self::TeamCategory(name) => KnownMetric::Category(name),
            Self::Move(figure, name) => KnownMetric::Move(*figure, name),
        }
    }

    /// Whether it is a share from 0 to 1, and not a count for each match.
    pub fn is_share(&self) -> bool {
        match self {
            Self::Match(figure) => figure.is_share(),
            Self::Category(_) | Self::TeamCategory(_) => false,
            Self::Move(figure, _) => figure.is_share(),
        }
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Match(figure) => f.write_str(figure.name()),
            Self::Category(category) => write!(f, "category_uses.{category}"),
            Self::TeamCategory(name) => write!(f, "category_uses.{name}"),
            Self::Move(figure, name) => write!(f, "{figure}.{name}"),
        }
    }
}

/// The range that one metric must stay within, both ends included.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Expectation {
    /// What is measured.
    pub metric: Metric,
    /// The least that it may be.
    pub min: Option<f64>,
    /// The most that it may be.
    pub max: Option<f64>,
    /// The line of `expect.toml` that asks for it.
    pub line: usize,
    /// That file's path from the playbook's folder, if a variant inherits the range.
    pub inherited_from: Option<String>,
    /// Whether that line asks the same of every move.
    pub of_every_move: bool,
}

impl Expectation {
    /// An expectation that any value meets.
    pub fn new(metric: Metric) -> Self {
        Self { metric, min: None, max: None, line: 1, inherited_from: None, of_every_move: false }
    }
}

/// How well the best tactic that the lab can find may do against usual play.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExploitExpectation {
    /// The greatest share of its matches that it may win, from 0 to 1. A draw is half a win.
    pub max_win_rate: f64,
    /// The line of `expect.toml` that asks for it.
    pub line: usize,
    /// That file's path from the playbook's folder, if a variant inherits the limit.
    pub inherited_from: Option<String>,
}

impl ExploitExpectation {
    /// An expectation that no tactic wins more than this share.
    pub fn new(max_win_rate: f64) -> Self {
        Self { max_win_rate, line: 1, inherited_from: None }
    }
}

/// All that a playbook's `expect.toml` says. The default expects nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Expectations {
    /// The ranges.
    pub ranges: Vec<Expectation>,
    /// The length of match that counts are given for. A run of another length is scaled to it.
    pub length: Option<Ticks>,
    /// The only size of team that the ranges are for.
    pub team_size: Option<u8>,
    /// A run of fewer matches than this breaks a range only if its whole interval is outside.
    pub enough_matches: u32,
    /// The limit on the search for an exploit.
    pub exploit: Option<ExploitExpectation>,
}
