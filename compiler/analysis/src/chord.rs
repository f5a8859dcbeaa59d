//! Parses an input such as `"Shift+MouseLeft"`.

use nom::bytes::complete::take_till;
use nom::character::complete::char;
use nom::multi::separated_list1;
use nom::{Offset, Parser};
use setpiece_playbook::Chord;
use setpiece_playbook::limits::MAX_CHORD_KEYS;

use crate::diagnostic::Code;
use crate::formula::ValueError;
use crate::spelling::Speller;
use crate::text::Truncated;

/// What games, engines and keyboards call the same keys, in lower case.
const ALIASES: &[(&str, &[&str])] = &[
    ("Ctrl", &["control", "leftcontrol", "leftctrl"]),
    ("Shift", &["leftshift"]),
    ("Alt", &["option", "leftalt"]),
    ("Space", &["spacebar"]),
    ("Enter", &["return"]),
    ("Up", &["arrowup"]),
    ("Down", &["arrowdown"]),
    ("Left", &["arrowleft"]),
    ("Right", &["arrowright"]),
    ("MouseLeft", &["lmb", "m1", "mouse1", "mousebutton1", "leftclick", "leftmouse"]),
    ("MouseRight", &["rmb", "m2", "mouse2", "mousebutton2", "rightclick", "rightmouse"]),
    ("MouseMiddle", &["mmb", "m3", "mouse3", "mousebutton3", "middleclick", "middlemouse"]),
];

const EXAMPLES: &str = r#"an input looks like "E", "F5", "Space", "MouseLeft" or "Shift+Q""#;

/// The chord that `text` spells, if it is a valid one.
pub fn parse_chord(text: &str) -> Option<Chord> {
    parse(text, &mut Speller::default()).ok()
}

pub(crate) fn parse(text: &str, speller: &mut Speller) -> Result<Chord, ValueError> {
    ValueError::if_too_long(text)?;
    let word = take_till::<_, _, ()>(|c| c == '+').map(str::trim);
    let (_, words) = separated_list1(char('+'), word).parse(text).unwrap_or_default();
    let mut codes = Vec::with_capacity(MAX_CHORD_KEYS);
    for word in words {
        let span = text.offset(word)..text.offset(word) + word.len();
        let bad =
            |message: String, help: &str| ValueError::new(Code::BadInput, span, message, help);
        match code(word) {
            None if word.is_empty() => return Err(bad("a key is missing".to_owned(), EXAMPLES)),
            None => {
                let meant = speller.closest(word, Chord::KEYS.iter().copied());
                let help = meant.map(|meant| format!("did you mean `{meant}`?"));
                let message = format!("there is no key or button `{}`", Truncated(word));
                return Err(bad(message, help.as_deref().unwrap_or(EXAMPLES)).respelt(meant));
            }
            Some(code) if codes.contains(&code) => {
                return Err(bad(format!("`{word}` is in this input twice"), "remove one"));
            }
            Some(code) => codes.push(code),
        }
    }
    Chord::new(&codes).ok_or_else(|| {
        let message = format!("this input has more keys than the limit of {MAX_CHORD_KEYS}");
        ValueError::new(Code::BadInput, 0..0, message, "use fewer keys")
    })
}

fn code(word: &str) -> Option<u8> {
    if let Some(at) = Chord::KEYS.iter().position(|name| *name == word) {
        return Some(at as u8);
    }
    let word = word.replace([' ', '_'], "").to_ascii_lowercase();
    let alias = ALIASES.iter().find(|(_, others)| others.contains(&word.as_str()));
    let word = alias.map_or(word.as_str(), |(name, _)| name);
    Chord::KEYS.iter().position(|name| name.eq_ignore_ascii_case(word)).map(|at| at as u8)
}
