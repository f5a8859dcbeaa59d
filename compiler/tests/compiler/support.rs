//! Small playbooks for the other modules to vary.

use std::collections::BTreeMap;

use setpiece_compiler::{Code, Compilation, Renderer, Resolved, Sources, compile};
use setpiece_playbook::{Category, FrameData, Move, Named, Playbook, football};

pub type Files = BTreeMap<String, String>;

/// A move with no problems, which [`balance`] lists unless told otherwise.
pub const SHOOT: &str = "[moves.Shoot]\nkind = \"shot\"\ninput = \"E\"\n";

macro_rules! minimal {
    ($($path:literal),+) => {
        [$(($path, include_str!(concat!("../fixtures/minimal/", $path)))),+]
    };
}

fn owned(files: &[(&str, &str)]) -> Files {
    files.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())).collect()
}

/// A playbook with only the required keys.
pub fn minimal() -> Files {
    owned(&minimal![
        "balance.toml",
        "movesets/dribble.toml",
        "movesets/keeper.toml",
        "movesets/long.toml",
        "movesets/pass.toml",
        "movesets/shoot.toml",
        "movesets/tackle.toml"
    ])
}

pub fn shipped() -> Files {
    owned(football::FILES)
}

/// `head`, and then each category that it does not mention in a header.
pub fn balance(head: &str) -> String {
    let mut text = head.to_owned();
    for &category in Category::ALL {
        if !head.contains(&format!("[categories.{category}]")) {
            text += &format!(
                "\n[categories.{category}]\ncooldown = 0.4\nduration = 0.5\nfrequency = 8\n"
            );
            if category == Category::Signature && !head.contains("moves =") {
                text += "moves = [\"Shoot\"]\n";
            }
        }
    }
    text
}

/// A playbook of one move, with `files` added or replaced. A `balance.toml` is completed.
pub fn playbook_with(files: &[(&str, &str)]) -> Sources {
    let mut all = owned(&[("balance.toml", ""), ("movesets/Attack.toml", SHOOT)]);
    all.extend(owned(files));
    all.entry("balance.toml".to_owned()).and_modify(|head| *head = balance(head));
    all.into_iter().collect()
}

/// The one-move playbook with `lines` added to its move.
pub fn move_with(lines: &str) -> Sources {
    playbook_with(&[("movesets/Attack.toml", &format!("{SHOOT}{lines}\n"))])
}

/// A variant of `parent` with these files, whose `variant.toml` has `lines` after its `extends`.
pub fn variant_of(parent: &Sources, lines: &str, files: &[(&str, &str)]) -> Sources {
    let mut sources: Sources = files.iter().copied().collect();
    sources.add("variant.toml", format!("extends = \"../parent\"\n{lines}\n"));
    sources.add_parent(parent.clone());
    sources
}

/// The text of one of the files.
#[track_caller]
pub fn text_of<'a>(sources: &'a Sources, path: &str) -> &'a str {
    str::from_utf8(sources.files().find(|file| file.0 == path).unwrap().1).unwrap()
}

/// Asserts that there is one error, with this code, whose message or help has these words.
#[track_caller]
pub fn assert_one_error(sources: &Sources, code: Code, words: &str) {
    let compilation = compile(sources);
    let shown = rendered(&compilation);
    assert_eq!(compilation.count(setpiece_compiler::Severity::Error), 1, "{words}\n{shown}");
    let error = &compilation.diagnostics[0];
    let said = format!("{} {}", error.message, error.help.as_deref().unwrap_or_default());
    assert!(error.code == code && said.contains(words), "{code}: {words}\n{shown}");
}

/// A way that an editor saves text.
pub type Saving = fn(&str) -> Vec<u8>;

/// Plain UTF-8, and then each line end, byte order mark and encoding.
pub const SAVINGS: [Saving; 5] = [
    |text| text.into(),
    |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
    |text| text.replace('\n', "\r").into(),
    |text| {
        format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    },
    |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
];

/// `sources` saved that way, with a comment that is not ASCII at the top of each file.
pub fn saved(sources: &Sources, save: Saving) -> Sources {
    let text = |bytes| format!("# Pelé ⚽ 🥅\n{}", str::from_utf8(bytes).unwrap());
    sources.files().map(|(path, bytes)| (path, save(&text(bytes)))).collect()
}

pub fn rendered(compilation: &Compilation) -> String {
    Renderer::default().render(&compilation.diagnostics)
}

#[track_caller]
pub fn built(sources: &Sources) -> Playbook {
    let compilation = compile(sources);
    let errors = rendered(&compilation);
    compilation.playbook.unwrap_or_else(|| panic!("{errors}"))
}

#[track_caller]
pub fn built_from(files: Files) -> Playbook {
    built(&files.into_iter().collect())
}

/// With source lines, and frame data that stands in for the simulation's, which the compiler
/// cannot call: a move's wind-up, and a reach that is the simulation's version.
#[track_caller]
pub fn measured(sources: &Sources, simulation: u32) -> Resolved {
    let playbook = built(sources);
    Resolved::of(&playbook).traced(sources).measured(&playbook, simulation, |id| {
        let (each, mut data): (&Move, _) = (&playbook[id], FrameData::default());
        (data.drill, data.starts, data.reach) = ("a test", true, simulation as f32);
        data.windup = each.timing.duration.ticks().times(each.form.windup);
        data
    })
}

pub fn codes(sources: &Sources) -> Vec<Code> {
    compile(sources).diagnostics.iter().map(|each| each.code).collect()
}

#[track_caller]
pub fn named<'a>(playbook: &'a Playbook, name: &str) -> &'a Move {
    &playbook[playbook.find(name).unwrap()]
}
