//! Words a diff as patch notes for players: by moveset, in seconds and percentages.

use std::collections::BTreeMap;
use std::fmt::Write;

use setpiece_analysis::TIMING;
use setpiece_playbook::Better::{self, Higher, Lower};
use setpiece_playbook::Printable;

use super::{ChangeCause, Diff, Markup, ValueChange};
use crate::resolved::{ResolvedMove, ResolvedValue, find};

/// What players call a key, which way makes the move stronger, and whether it is a share. Any other
/// key goes by its own name, and is neither stronger nor weaker.
const KEYS: &[(&str, &str, Option<Better>, bool)] = &[
    ("hitbox", "hitbox", Some(Higher), false),
    ("mobility", "running speed during it", Some(Higher), true),
    ("lunge", "lunge", Some(Higher), false),
    ("weak_foot", "weak-foot power", Some(Higher), true),
    ("weak_foot_spread", "weak-foot inaccuracy", Some(Lower), false),
    ("speed", "ball speed", Some(Higher), false),
    ("tap_power", "power with no charge", Some(Higher), true),
    ("spread", "inaccuracy", Some(Lower), false),
    ("redirect", "speed kept from the arriving ball", Some(Higher), true),
    ("leap", "leap", Some(Higher), false),
    ("cushion", "cushioning", Some(Higher), true),
    ("carry", "pace passed on to the ball", None, true),
    ("slide_speed", "slide speed", Some(Higher), false),
    ("width", "width", Some(Higher), false),
    ("rebound", "rebound", None, true),
    ("power", "dive power", Some(Higher), true),
    ("hold_speed", "fastest ball that can be held", Some(Higher), false),
    ("spill", "speed of a spilled ball", Some(Lower), true),
];

/// The keys that are shares or multiples of the duration, and so are shown as times.
const SPANS: [(&str, &str, Better); 4] = [
    ("windup", "wind-up", Lower),
    ("active", "time in which it can touch the ball", Higher),
    ("charge", "time to charge fully", Lower),
    ("prone", "time on the ground", Lower),
];

/// Kinds for which a faster ball is not simply better, since the player means to keep it.
const CLOSE_KINDS: [&str; 4] = ["knock", "skill", "tackle", "slide"];

/// One thing that changed about a move, and whether that made it stronger.
type Clause = (String, Option<bool>);

impl Diff<'_> {
    /// The changes as Markdown for players. It leaves out what they cannot see, such as categories,
    /// ranges for the lab, and fields that hold text.
    pub fn notes(&self) -> String {
        let mut by_move = BTreeMap::<&str, (&ResolvedMove, Vec<&ValueChange<'_>>)>::new();
        let (mut movesets, mut rules) = (BTreeMap::<_, Vec<(String, Vec<_>)>>::new(), Vec::new());
        let mut add = |each: &ResolvedMove, words: String| {
            let moveset = find(&each.values, "moveset").and_then(|it| it.json.as_str());
            let lines = movesets.entry(name(moveset.unwrap_or_default())).or_default();
            match lines.iter_mut().find(|line| line.0 == words) {
                Some(line) => line.1.push(name(&each.name)),
                None => lines.push((words, vec![name(&each.name)])),
            }
        };
        for (cause, group) in &self.groups {
            for change in &group.changes {
                match (cause, change.of) {
                    (ChangeCause::Measured | ChangeCause::Drifted, _) => {}
                    (ChangeCause::Rules, _) => rules.push(rule(change)),
                    (ChangeCause::Added, Some(each)) => add(each, ": new".to_owned()),
                    (ChangeCause::Removed, Some(each)) => add(each, ": removed".to_owned()),
                    (_, Some(each)) => {
                        by_move.entry(&each.name).or_insert((each, Vec::new())).1.push(change)
                    }
                    (_, None) => {}
                }
            }
        }
        for (each, changes) in by_move.values() {
            let clauses = MoveChanges { each, changes }.clauses();
            let goes = |way| clauses.iter().any(|clause| clause.1 == Some(way));
            let verdict = match (goes(true), goes(false)) {
                (true, false) => " (stronger)",
                (false, true) => " (weaker)",
                (true, true) => " (stronger in some ways, weaker in others)",
                (false, false) => "",
            };
            let words: Vec<_> = clauses.into_iter().map(|clause| clause.0).collect();
            if !words.is_empty() {
                add(each, format!("{verdict}: {}", words.join("; ")));
            }
        }

        let mut text = String::from("# Patch notes\n");
        for (moveset, lines) in &movesets {
            let _ = writeln!(text, "\n## {moveset}\n");
            text.extend(
                lines.iter().map(|(words, names)| format!("- **{}**{words}\n", names.join(", "))),
            );
        }
        if !rules.is_empty() {
            text += "\n## For everyone\n\n";
            text.extend(rules.iter().map(|rule| format!("- {rule}\n")));
        } else if movesets.is_empty() {
            text += "\nNothing has changed that a player would notice.\n";
        }
        text
    }
}

struct MoveChanges<'a> {
    each: &'a ResolvedMove,
    changes: &'a [&'a ValueChange<'a>],
}

impl MoveChanges<'_> {
    fn change(&self, key: &str) -> Option<&ValueChange<'_>> {
        self.changes.iter().copied().find(|change| change.key == key)
    }

    /// A number before and after, whether or not it changed.
    fn numbers(&self, key: &str) -> Option<[f64; 2]> {
        let now = find(&self.each.values, key);
        let before = self.change(key).map_or(now, |change| change.old);
        Some([before?.json.as_f64()?, now?.json.as_f64()?])
    }

    fn clauses(&self) -> Vec<Clause> {
        let old_name = self.change("name").and_then(|it| it.old?.json.as_str());
        let mut clauses =
            Vec::from_iter(old_name.map(|it| (format!("was called {}", name(it)), None)));
        let is_reworked = self.change("kind").is_some();
        clauses.extend(is_reworked.then(|| ("reworked".to_owned(), None)));
        clauses.extend(self.timing());
        let keys = self.changes.iter().filter(|it| !is_reworked || it.key.starts_with("fields."));
        for clause in keys.filter_map(|change| self.key(change)) {
            if !clauses.contains(&clause) {
                clauses.push(clause);
            }
        }
        clauses
    }

    fn timing(&self) -> impl Iterator<Item = Clause> {
        let [own, duration, frequency, shared] =
            TIMING.map(|key| self.numbers(key).unwrap_or_default());
        // A player feels only the longer of the two.
        let cooldown = [0, 1].map(|side| own[side].max(shared[side]));
        // An emote or a sprint may be better for lasting longer.
        let is_played = !self.each.is_external();
        let limbs = (frequency[0] != frequency[1]).then(|| {
            let is_faster = frequency[1] > frequency[0];
            let (share, way) =
                (percent(frequency).abs(), if is_faster { "faster" } else { "slower" });
            (format!("limbs move {share}% {way}"), is_played.then_some(is_faster))
        });
        [
            amount("cooldown", cooldown, " s", Some(Lower)),
            amount("wait before a related move", shared, " s", Some(Lower)),
            amount("duration", duration, " s", is_played.then_some(Lower)),
            limbs,
        ]
        .into_iter()
        .flatten()
    }

    fn key(&self, change: &ValueChange<'_>) -> Option<Clause> {
        let neutral = |words: &str| Some((words.to_owned(), None));
        if let Some(&(key, label, better)) = SPANS.iter().find(|span| span.0 == change.key) {
            let (shares, duration) = (self.numbers(key)?, self.numbers(TIMING[1])?);
            return amount(
                label,
                [0, 1].map(|side| shares[side] * duration[side]),
                " s",
                Some(better),
            );
        }
        match change.key.split_once(['[', '.']).map_or(change.key, |(start, _)| start) {
            "name" | "category" | "formerly" | "external" | "sound" => None,
            key if TIMING.contains(&key) => None,
            "moveset" => neutral(&format!("was in {}", name(change.old?.json.as_str()?))),
            "pose" | "path" | "touches" | "limbs" => neutral("its movement has changed"),
            "fields" => {
                let line = change.new.or(change.old)?;
                let label = name(&spaced(&change.key["fields.".len()..]));
                line.is_for_players.then(|| value(&label, change, line.better, false))?
            }
            key => {
                let is_close = key == "speed" && CLOSE_KINDS.contains(&self.each.text("kind"));
                let known = KEYS.iter().find(|known| known.0 == key);
                let label = known.map_or(spaced(key), |known| known.1.to_owned());
                let better = known.and_then(|known| known.2).filter(|_| !is_close);
                value(&label, change, better, known.is_some_and(|known| known.3))
            }
        }
    }
}

fn rule(change: &ValueChange<'_>) -> String {
    let (section, key) = change.key.split_once('.').unwrap_or_default();
    let known = KEYS.iter().find(|known| known.0 == key && key.starts_with("weak_foot"));
    let label =
        format!("**{}**: {}", capitalised(section), known.map_or(spaced(key), |it| it.1.into()));
    value(&label, change, None, known.is_some_and(|known| known.3)).map_or(label, |clause| clause.0)
}

/// A value of any sort, before and after.
fn value(
    label: &str,
    change: &ValueChange<'_>,
    better: Option<Better>,
    is_share: bool,
) -> Option<Clause> {
    // Each number with the unit that it is shown in.
    let number = |line: Option<&ResolvedValue>| {
        let (number, unit) = (line?.json.as_f64()?, line?.text.split_once(' ').map(|it| it.1));
        Some(match unit {
            _ if is_share => (number * 100.0, "%".to_owned()),
            Some("ms") if line?.ticks.is_some() => (number, " s".to_owned()),
            Some("%") => (number, "%".to_owned()),
            Some(unit) => (number, format!(" {}", unit.replace('_', "\\_"))),
            None => (number, String::new()),
        })
    };
    let shown = |line: Option<&ResolvedValue>| match (number(line), line.map(|it| &it.json)) {
        (Some((number, unit)), _) => format!("{}{unit}", decimals(number, 3)),
        (_, Some(serde_json::Value::Bool(is_on))) => if *is_on { "on" } else { "off" }.to_owned(),
        (_, Some(serde_json::Value::String(text))) => name(text),
        (_, Some(serde_json::Value::Array(items))) if items.is_empty() => "none".to_owned(),
        (_, Some(serde_json::Value::Array(items))) if items[0].is_string() => {
            items.iter().filter_map(|it| it.as_str()).map(name).collect::<Vec<_>>().join(", ")
        }
        _ => line.map_or("none".to_owned(), |line| name(line.text.trim_matches(['[', ']']))),
    };
    match (number(change.old), number(change.new)) {
        (Some((old, was)), Some((new, unit))) if was == unit => {
            amount(label, [old, new], &unit, better)
        }
        (None, Some(_)) if change.old.is_none() => {
            Some((format!("{label} is now {}", shown(change.new)), None))
        }
        _ => Some((format!("{label} {} → {}", shown(change.old), shown(change.new)), None)),
    }
}

/// `cooldown 0.4 → 0.35 s (−13%)`, unless the two are equal.
fn amount(label: &str, [old, new]: [f64; 2], unit: &str, better: Option<Better>) -> Option<Clause> {
    let [from, to] = [2, 3, 6]
        .map(|digits| [old, new].map(|number| decimals(number, digits)))
        .into_iter()
        .find(|[from, to]| from != to)?;
    let change = match percent([old, new]) {
        share if old <= 0.0 || new < 0.0 || unit == "%" || share == 0.0 => String::new(),
        share if share < 0.0 => format!(" (−{}%)", -share),
        share => format!(" (+{share}%)"),
    };
    let is_stronger = better.map(|better| (new > old) == (better == Higher));
    let first_unit = if unit == "%" { unit } else { "" };
    Some((format!("{label} {from}{first_unit} → {to}{unit}{change}"), is_stronger))
}

fn percent([old, new]: [f64; 2]) -> f64 {
    decimals((new / old - 1.0) * 100.0, 6).round()
}

fn decimals(number: f64, digits: i32) -> f64 {
    (number * 10_f64.powi(digits)).round() / 10_f64.powi(digits)
}

/// `tap_power` or `tapPower` as `tap power`.
fn spaced(key: &str) -> String {
    let mut words = String::new();
    for c in key.chars() {
        if c == '_' || (c.is_uppercase() && words.ends_with(char::is_lowercase)) {
            words.push(' ');
        }
        words.extend(c.to_lowercase().filter(|&c| c != '_'));
    }
    words
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A designer's own text, in a code span unless it could mean nothing to Markdown or a chat.
fn name(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || " +,'".contains(c);
    match text.starts_with(char::is_alphanumeric)
        && text.trim() == text
        && text.chars().all(is_plain)
    {
        true => text.to_owned(),
        false => Markup::Markdown.quote(&format!("{:1}", Printable(text).to_string())),
    }
}
