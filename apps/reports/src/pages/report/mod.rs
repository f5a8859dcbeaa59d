//! The report: a playbook's categories and moves on one page, with each move as it is played.

mod charts;

use std::sync::Arc;

use askama::Template;
use setpiece_playbook::{
    CategoryDefinition, CategoryId, Contact, FieldDefinition, FrameData, Move, MoveEntry, Named,
    Playbook, Printable, Ticks,
};

use self::charts::{MoveChart, millis};
use super::PageError;

#[derive(Template)]
#[template(path = "report/page.html")]
struct PlaybookPage<'a> {
    title: &'a str,
    playbook: &'a Playbook,
    categories: Vec<CategoryRow<'a>>,
    /// Every move, external ones too.
    entries: Vec<MoveEntry<'a>>,
    cards: Vec<MoveCard<'a>>,
}

/// A row of the category table.
struct CategoryRow<'a> {
    category: &'a CategoryDefinition,
    is_teams: bool,
    moves: usize,
    overrides: usize,
}

/// A move, with what was measured of it.
struct MoveCard<'a> {
    each: &'a Move,
    name: String,
    moveset: String,
    frames: FrameData,
    /// The ticks until it can start again, with any shared cooldown.
    cooldown: u32,
}

/// A stretch of a move's timeline.
struct TimelinePhase {
    class: &'static str,
    label: &'static str,
    ticks: u32,
}

/// The page for `playbook`, headed with `title`.
pub fn render(title: &str, playbook: &Arc<Playbook>) -> Result<String, PageError> {
    let entries = playbook.entries();
    let category_row = |(id, category)| {
        let members = || entries.iter().filter(|each| each.category == CategoryId(id));
        let overrides = members().filter(|each| each.overrides != Default::default()).count();
        CategoryRow {
            category,
            is_teams: CategoryId(id).is_teams(),
            moves: members().count(),
            overrides,
        }
    };
    let cards = playbook.iter().map(|(id, each)| MoveCard {
        each,
        name: visible(&each.name),
        moveset: visible(&playbook[each.moveset]),
        frames: setpiece_sim::frame_data(playbook, id),
        cooldown: playbook.effective_cooldown(each).ticks().0,
    });
    let categories = (0..).zip(playbook.categories()).map(category_row).collect();
    Ok(PlaybookPage { title, playbook, categories, entries, cards: cards.collect() }.render()?)
}

/// A move's value of a field without its unit, or a dash if it has none.
fn field_cell(each: &MoveEntry<'_>, field: &FieldDefinition) -> String {
    each.fields
        .get(&field.name)
        .map_or("–".to_owned(), |value| Printable(&value.to_string()).to_string())
}

/// A name that can be seen and clicked, even if it is blank.
fn visible(name: &str) -> String {
    let shown = Printable(name).to_string();
    if shown.trim().is_empty() { format!("\"{shown}\"") } else { shown }
}

impl MoveCard<'_> {
    fn phases(&self) -> Vec<TimelinePhase> {
        let FrameData { windup, charge, active, recovery, prone, .. } = self.frames;
        let all = [
            ("windup", "wind-up", windup),
            ("charge", "full charge", charge),
            ("active", "active", active),
            ("recovery", "recovery", recovery),
            ("prone", "on the ground", prone),
        ];
        let phases = all.into_iter().map(|(class, label, Ticks(ticks))| TimelinePhase {
            class,
            label,
            ticks,
        });
        phases.filter(|phase| phase.ticks > 0).collect()
    }

    /// The ticks that the timeline spans: the move or its cooldown, whichever is longer.
    fn span(&self) -> u32 {
        let played: u32 = self.phases().iter().map(|phase| phase.ticks).sum();
        played.max(self.cooldown).max(1)
    }

    /// The tick of the timeline on which the ball is first touched.
    fn touch(&self) -> Option<u32> {
        self.frames.contact.as_ref().map(|contact| contact.first.0 + self.frames.charge.0)
    }

    /// The contact, if it sent the ball anywhere.
    fn flight(&self) -> Option<&Contact> {
        self.frames.contact.as_ref().filter(|contact| !contact.held)
    }

    /// The measured columns of its row in the table: what each is sorted by, and what it shows.
    fn measures(&self) -> Vec<(f32, String)> {
        let FrameData { windup, active, recovery, reach, .. } = self.frames;
        let ticks =
            [windup, active, recovery].map(|Ticks(ticks)| (ticks as f32, ticks.to_string()));
        let studs = |value: f32| (value, format!("{value:.1}"));
        let ball = match self.flight() {
            Some(it) => [it.exit_speed, it.range, it.apex].map(studs),
            None => [f32::NAN; 3].map(|unmeasured| (unmeasured, "–".to_owned())),
        };
        ticks.into_iter().chain([studs(reach)]).chain(ball).collect()
    }

    fn charts(&self) -> Vec<MoveChart> {
        let mut charts = vec![charts::spring(self.each)];
        if let Some(Contact { flight, range, apex, .. }) = self.flight() {
            let caption = format!("Range {range:.1}, apex {apex:.1}");
            charts.extend([charts::from_the_side(flight, caption), charts::from_above(flight)]);
        }
        charts
    }

    /// Why there is no flight to draw.
    fn no_flight(&self) -> Option<&'static str> {
        match &self.frames.contact {
            _ if !self.frames.starts => Some("The move never starts."),
            None => Some("The ball is not touched."),
            Some(contact) => contact.held.then_some("The ball ends in the hands."),
        }
    }
}
