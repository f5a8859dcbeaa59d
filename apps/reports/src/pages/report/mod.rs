//! The report: a playbook's categories and moves on one page, with each move as it is played.

mod charts;

use std::collections::BTreeSet;
use std::sync::Arc;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use setpiece_playbook::{
    CategoryDefinition, CategoryId, Contact, FieldDefinition, FrameData, Move, MoveEntry, Named,
    Playbook, Printable, Ticks,
};
use setpiece_sim::Foot;
use setpiece_sim::internal::record_drill;

use self::charts::{MoveChart, millis};
use super::PageError;
use super::scene::{self, DrillScene};

const MODULES: [&str; 6] = [
    scene::VECTOR,
    scene::VIEWPORT,
    scene::PLAYERS,
    scene::DRILL,
    include_str!("bodies.js"),
    include_str!("page.js"),
];

#[derive(Template)]
#[template(path = "report/page.html")]
struct PlaybookPage<'a> {
    title: &'a str,
    playbook: &'a Playbook,
    categories: Vec<CategoryRow<'a>>,
    /// Every move, external ones too.
    entries: Vec<MoveEntry<'a>>,
    cards: Vec<MoveCard<'a>>,
    script: String,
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
    /// Its drill for `bodies.js`: JSON, deflated, in Base64.
    scene: String,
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
    let cards = playbook.iter().map(|(id, each)| {
        let recording = record_drill(playbook, id, Foot::Right);
        let scene = crate::json::compact(&DrillScene::of(playbook, &recording));
        MoveCard {
            each,
            name: visible(&each.name),
            moveset: visible(&playbook[each.moveset]),
            frames: recording.data,
            scene: BASE64_STANDARD
                .encode(miniz_oxide::deflate::compress_to_vec(scene.as_bytes(), 6)),
            cooldown: playbook.effective_cooldown(each).ticks().0,
        }
    });
    let (categories, cards) =
        ((0..).zip(playbook.categories()).map(category_row).collect(), cards.collect());
    let script = scene::joined(&MODULES);
    Ok(PlaybookPage { title, playbook, categories, entries, cards, script }.render()?)
}

/// A length or a speed as `explain` has it.
fn figure(amount: &f32) -> f64 {
    FrameData::rounded(*amount)
}

/// Each name that a column has, once and in order.
fn distinct(names: impl IntoIterator<Item = impl ToString>) -> BTreeSet<String> {
    names.into_iter().map(|name| name.to_string()).collect()
}

impl PlaybookPage<'_> {
    /// The columns that can be narrowed to one value, each with its values.
    fn choices(&self) -> [(&'static str, BTreeSet<String>); 3] {
        let cards = || self.cards.iter();
        [
            ("Moveset", distinct(cards().map(|card| &card.moveset))),
            ("Kind", distinct(cards().map(|card| card.each.kind()))),
            ("Category", distinct(cards().map(|card| &self.playbook[card.each.listed_in].name))),
        ]
    }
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
        let measured = |value: Option<f32>| match value {
            Some(value) => (value, FrameData::rounded(value).to_string()),
            None => (f32::NAN, "–".to_owned()),
        };
        let ball =
            self.flight().map_or([None; 3], |it| [it.exit_speed, it.range, it.apex].map(Some));
        let reach = Some(reach).filter(|&studs| studs > 0.0);
        ticks.into_iter().chain([reach].into_iter().chain(ball).map(measured)).collect()
    }

    /// Such as `Arms the left leg and right leg`.
    fn armed_limbs(&self) -> String {
        let limbs: Vec<_> =
            self.each.form.limbs.iter().map(|it| it.name().replace('_', " ")).collect();
        match limbs.split_last() {
            None => "Arms no limb".to_owned(),
            Some((only, [])) => format!("Arms the {only}"),
            Some((last, rest)) => format!("Arms the {} and {last}", rest.join(", ")),
        }
    }

    fn charts(&self) -> Vec<MoveChart> {
        let mut charts = vec![charts::spring(self.each)];
        if let Some(Contact { flight, range, apex, .. }) = self.flight() {
            let [range, apex] = [*range, *apex].map(FrameData::rounded);
            let caption = format!("Range {range}, apex {apex}");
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
