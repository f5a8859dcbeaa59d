//! Seeded edits to a playbook and to a variant of it, of every sort that an editor sends.

use std::collections::BTreeMap;

use fastrand::Rng;

/// Files by path.
pub type Folder = BTreeMap<String, Vec<u8>>;

/// Names of moves. The playbook starts with the first five.
pub const NAMES: [&str; 9] =
    ["Shoot", "Poke", "Roulette", "Nudge", "Taunt", "Zed", "shoot", "Pelé", "AVeryLongNameIndeed"];

const BALANCE: &str = r#"
[categories]
signature = { cooldown = 0.5, duration = 0.35, frequency = 6, moves = ["Shoot"] }
dribble = { cooldown = 0.5, duration = 0.3, frequency = 8 }
strike = { cooldown = 1, duration = 0.5, frequency = 6 }
aerial = { cooldown = 1, duration = 0.5, frequency = 6 }
challenge = { cooldown = 1, duration = 0.5, frequency = 6, moves = ["Poke"] }
keeper = { cooldown = 1, duration = 0.5, frequency = 6 }

[categories.flair]
cooldown = 2
duration = 0.6
frequency = 8
moves = ["Roulette"]

[categories.light]
cooldown = 0.25
duration = 0.3
frequency = 8
moves = ["Nudge", "Taunt"]

[cooldowns]
Poke = "light.cooldown * 2"

[durations]
"#;

const ATTACK: &str = r#"
[moves.Shoot]
kind = "shot"
input = "E"

[moves.Nudge]
kind = "knock"
input = "R"
speed = "body.run_speed + 2 studs/s"
"#;

const OTHERS: &str = r#"
[moves.Poke]
kind = "tackle"
input = "E"

[moves.Roulette]
kind = "skill"
input = "F"
touches = [{ at = 0.2, speed = "body.run_speed" }]

[moves.Taunt]
external = true
"#;

const FIELDS: &str = "[fields.cost]\ntype = \"number\"\ndescription = \"Stamina.\"\ndefault = 5\n";

/// `@` stands for a move's name, and `%` for a digit.
const MOVE_LINES: &[&str] = &[
    "hitbox = 1.%",
    "hitbox = \"1.% studs\"",
    "hitbox = 1e0",
    "mobility = \"@.mobility\"",
    "active = 0.0%",
    "windup = 0.%",
    "when = [\"airborne\"]",
    "formerly = [\"@\"]",
    "fields.cost = %",
    "external = true",
    "pose = [{ at = \"@.windup\", right_leg = [%0, 0] }]",
    "cooldown = %",
    "hitbx = 1",
];

const OWN_TIMING: &[&str] = &["\"@\" = 0.%", "\"@\" = \"@.duration\"", "\"@\" = 0.0%"];

const NOISE: &[&str] = &["[", "]", "{", "\"", "=", "\n", "\r", ".", "x", "é", "\0", ""];

const MOVESETS: &[&str] = &["Attack", "Others", "AAA", "attack", "Zone"];

/// A playbook, and a variant of it that may or may not be the one that is open.
#[derive(Clone)]
pub struct Workspace {
    pub parent: Folder,
    pub variant: Folder,
    pub is_variant_open: bool,
}

impl Workspace {
    pub fn new() -> Self {
        let folder = |files: &[(&str, &str)]| {
            files.iter().map(|&(path, text)| (path.to_owned(), text.into())).collect()
        };
        Self {
            parent: folder(&[
                ("balance.toml", BALANCE),
                ("fields.toml", FIELDS),
                ("rules.toml", "[body]\nrun_speed = 15\n"),
                ("expect.toml", "[moves.Shoot]\n"),
                ("movesets/Attack.toml", ATTACK),
                ("movesets/Others.toml", OTHERS),
            ]),
            variant: folder(&[
                ("variant.toml", "extends = \"../parent\"\n"),
                ("balance.toml", "[categories.light]\nduration = 0.4\n\n[cooldowns]\n"),
                ("movesets/Attack.toml", "[moves.Shoot]\nmobility = 0.5\n"),
            ]),
            is_variant_open: false,
        }
    }

    pub fn edit(&mut self, rng: &mut Rng) {
        let is_variant = self.is_variant_open && rng.bool();
        let folder = if is_variant { &mut self.variant } else { &mut self.parent };
        let Some(path) = rng.choice(folder.keys()).cloned() else { return };
        let moveset = format!("movesets/{}.toml", pick(rng, MOVESETS));
        let text = String::from_utf8_lossy(&folder[&path]).into_owned();
        let edited = match rng.u8(..22) {
            0..6 => {
                let at = rng.choice(positions(&text, |c| c.is_ascii_digit()));
                at.map_or(text.clone(), |at| {
                    format!("{}{}{}", &text[..at], rng.digit(10), &text[at + 1..])
                })
            }
            6..11 => with_line(&text, &path, rng),
            11 => {
                let mut lines: Vec<_> = text.split('\n').collect();
                lines.remove(rng.usize(..lines.len()));
                lines.join("\n")
            }
            12 => {
                let start = text.floor_char_boundary(rng.usize(..=text.len()));
                let end = text.floor_char_boundary(start + rng.usize(..3));
                format!("{}{}{}", &text[..start], pick(rng, NOISE), &text[end..])
            }
            13 if rng.u8(..4) == 0 => text.replace("extends = \"light\"", "extends = \"dribble\""),
            // A line with many dots has its file measured before it is parsed.
            13 if rng.u8(..3) == 0 => format!("# ..........\n{text}"),
            13 => {
                let (old, new) = (pick(rng, &NAMES), pick(rng, &NAMES));
                text.replace(old, new)
            }
            14 => {
                let (old, new) = (pick(rng, &NAMES), pick(rng, &NAMES));
                for bytes in folder.values_mut() {
                    *bytes = String::from_utf8_lossy(bytes).replace(old, new).into();
                }
                return;
            }
            15 => {
                let kind = pick(rng, &["shot", "pass", "knock"]);
                let table = format!("\n[moves.\"@\"]\nkind = \"{kind}\"\ninput = \"%\"\n");
                return folder.entry(moveset).or_default().extend(filled(&table, rng).bytes());
            }
            16 => return drop(folder.remove(&path)),
            17 => {
                let moved = folder.remove(&path).unwrap_or_default();
                return drop(folder.insert(moveset, moved));
            }
            18 => format!("\u{feff}{}", text.replace('\n', "\r\n")),
            19 => return folder.entry(path).or_default().push(0xff),
            _ => return self.is_variant_open ^= true,
        };
        folder.insert(path, edited.into());
    }
}

fn pick(rng: &mut Rng, all: &[&'static str]) -> &'static str {
    all[rng.usize(..all.len())]
}

fn positions(text: &str, wanted: fn(char) -> bool) -> Vec<usize> {
    text.match_indices(wanted).map(|(at, _)| at).collect()
}

fn filled(pattern: &str, rng: &mut Rng) -> String {
    let piece = |c| match c {
        '@' => pick(rng, &NAMES[..6]).to_owned(),
        '%' => rng.digit(10).to_string(),
        other => other.to_string(),
    };
    pattern.chars().map(piece).collect()
}

/// `text` with one more line of the sort that belongs in the file at `path`.
fn with_line(text: &str, path: &str, rng: &mut Rng) -> String {
    let (patterns, at) = match path {
        "variant.toml" => (&["remove = [\"@\"]"][..], None),
        "balance.toml" if rng.u8(..4) == 0 => (
            &[
                "[categories.own%]\nextends = \"light\"\ncooldown = 1\nfrequency = 8\nduration = 0.%\nmoves = [\"Zed\"]",
            ][..],
            None,
        ),
        "balance.toml" => (OWN_TIMING, None),
        _ => (MOVE_LINES, rng.choice(positions(text, |c| c == '\n')).filter(|&at| at > 0)),
    };
    let (at, pattern) = (at.unwrap_or(text.len()), pick(rng, patterns));
    format!("{}\n{}{}", &text[..at], filled(pattern, rng), &text[at..])
}
