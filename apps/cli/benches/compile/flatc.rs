//! `setpiece build` beside `flatc -b`, which makes a binary of the same resolved values from JSON.
//!
//! The schema is made from the playbook's own tables of keys: a table for each, a union of the
//! kinds, an enum for each choice and flags for each set. The JSON is one file with no spaces, and
//! with numbers in place of the enums' names.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use setpiece_playbook::settings::{Entries, KeySpec, KeyTable, Shape, Value};
use setpiece_playbook::{Form, Kind, Move, Named, Playbook, Timing};

use crate::playbooks::{Files, setpiece, written};
use crate::{RUNS, best, say};

const FIXED_SCHEMA: &str = "
struct Timing { cooldown:uint; cooldown_ticks:uint; duration:uint; duration_ticks:uint; frequency:uint; }
table Category { name:string; timing:Timing; shared_cooldown:uint; }
table Move { name:string; moveset:ushort; category:ubyte; overridden:bool; timing:Timing; form:Form; action:Action; }
table Playbook { categories:[Category]; movesets:[string]; moves:[Move]; rules:Rules; }
root_type Playbook;
";

/// Which of a move's values the JSON has.
#[derive(Clone, Copy)]
enum Values {
    /// All that the `.pbk` has.
    All,
    /// Those that are not its kind's defaults. flatc then has less to do than `build`.
    Changed,
}

pub fn compare(files: &Files) -> Result<()> {
    let folder = written(files)?;
    let mut build = setpiece(&folder, "build -o out.pbk");
    ensure!(build.status()?.success());
    let playbook = Playbook::from_bytes(&fs::read(folder.path().join("out.pbk"))?)?;

    let theirs = tempfile::tempdir()?;
    fs::write(theirs.path().join("playbook.fbs"), schema(&playbook))?;
    let mut commands = vec![("`setpiece build`".to_owned(), build)];
    for (name, values) in [("every value", Values::All), ("no defaults", Values::Changed)] {
        let (path, text) = (format!("{name}.json"), json(&playbook, values));
        fs::write(theirs.path().join(&path), &text)?;
        let mut flatc = Command::new("flatc");
        flatc.args(["-b", "playbook.fbs", &path]).current_dir(&theirs);
        let output = flatc.output().context("flatc is in Debian's `flatbuffers-compiler`")?;
        ensure!(output.status.success(), "{output:?}");
        commands.push((format!("`flatc -b`, {name}, {} kB", text.len() / 1000), flatc));
    }
    // By turns, so that a change in the machine's speed falls on all.
    let mut times = vec![Duration::MAX; commands.len()];
    for _ in 0..RUNS {
        for (time, (_, command)) in times.iter_mut().zip(&mut commands) {
            *time = best(1, || command.status()).min(*time);
        }
    }
    let (moves, ours) = (playbook.moves().len(), times[0]);
    say(&format!("Building {moves} moves\n  {:<34}{ours:>9.1?}", commands[0].0))?;
    for (time, (title, _)) in times.iter().zip(&commands).skip(1) {
        let ratio = ours.div_duration_f64(*time);
        say(&format!("  {title:<34}{time:>9.1?}   (`build` takes {ratio:.2} of it; target 1)"))?;
    }
    ensure!(times.iter().all(|&time| ours <= time), "`setpiece build` is slower than flatc");
    say("")
}

/// flatc needs each enum before its first use, so they are kept apart from the tables.
#[derive(Default)]
struct Schema {
    /// By its members, each enum's name and whether it is a set.
    enums: BTreeMap<&'static [&'static str], (String, bool)>,
    tables: String,
}

impl Schema {
    fn table(&mut self, name: &str, keys: &[KeySpec]) {
        let fields: String =
            keys.iter().map(|key| format!(" {}:{};", key.name, self.field(name, key))).collect();
        self.tables += &format!("table {name} {{{fields} }}\n");
    }

    fn field(&mut self, table: &str, key: &KeySpec) -> String {
        let name = format!("{table}_{}", key.name);
        match key.shape {
            Shape::Number(_) => "float".to_owned(),
            Shape::Flag => "bool".to_owned(),
            Shape::Choice(names) => self.enums.entry(names).or_insert((name, false)).0.clone(),
            Shape::Set(names) => self.enums.entry(names).or_insert((name, true)).0.clone(),
            Shape::Chord => "[ubyte]".to_owned(),
            Shape::Angles => "[float]".to_owned(),
            Shape::Rows(keys) => {
                self.table(&name, keys);
                format!("[{name}]")
            }
        }
    }
}

fn schema(playbook: &Playbook) -> String {
    let (mut schema, mut rules) = (Schema::default(), String::new());
    schema.table("Form", Form::default().keys());
    Kind::ALL
        .iter()
        .for_each(|kind| schema.table(&format!("{kind:?}"), kind.action().table().keys()));
    for (name, _, section) in playbook.rules().sections() {
        schema.table(&format!("Rules_{name}"), section.keys());
        rules += &format!(" {name}:Rules_{name};");
    }
    let enums = schema.enums.iter().map(|(members, (name, is_set))| {
        let base = if *is_set { "ushort (bit_flags)" } else { "ubyte" };
        // A member such as a pad's chord is not an identifier.
        let members = joined(0..members.len(), |at| format!("M{at}"));
        format!("enum {name}:{base} {{ {members} }}\n")
    });
    let (enums, tables) = (enums.collect::<String>(), &schema.tables);
    let kinds = joined(Kind::ALL, |kind| format!("{kind:?}"));
    format!("{enums}{tables}union Action {{ {kinds} }}\ntable Rules {{{rules} }}{FIXED_SCHEMA}")
}

fn joined<T>(items: impl IntoIterator<Item = T>, show: impl FnMut(T) -> String) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(",")
}

fn member((key, value): &(&KeySpec, Value)) -> String {
    let value = match value {
        Value::Number(number) => number.to_string(),
        Value::Flag(flag) => flag.to_string(),
        Value::Choice(at) => at.to_string(),
        Value::Set(bits) => bits.to_string(),
        Value::Chord(chord) => format!("[{}]", joined(chord.codes(), u8::to_string)),
        Value::Angles([forward, sideways]) => format!("[{forward},{sideways}]"),
        Value::Rows(rows) => format!("[{}]", joined(rows, |row| object(row, &[]))),
    };
    format!("\"{}\":{value}", key.name)
}

fn object(entries: &Entries, left_out: &[String]) -> String {
    let members = entries.iter().map(member).filter(|it| !left_out.contains(it));
    format!("{{{}}}", joined(members, |it| it))
}

fn timing(Timing { cooldown, duration, frequency }: Timing) -> String {
    format!(
        r#"{{"cooldown":{},"cooldown_ticks":{},"duration":{},"duration_ticks":{},"frequency":{}}}"#,
        cooldown.0,
        cooldown.ticks().0,
        duration.0,
        duration.ticks().0,
        (frequency.get() * 1e6).round(),
    )
}

fn move_json(each: &Move, values: Values) -> String {
    let table = |own: &dyn KeyTable, defaults: &dyn KeyTable| match values {
        Values::All => object(&own.entries(), &[]),
        Values::Changed => {
            object(&own.entries(), &defaults.entries().iter().map(member).collect::<Vec<_>>())
        }
    };
    format!(
        r#"{{"name":{:?},"moveset":{},"category":{},"overridden":{},"timing":{},"form":{},"action_type":"{:?}","action":{}}}"#,
        each.name,
        each.moveset.0,
        each.listed_in.index(),
        each.overridden,
        timing(each.timing),
        table(&each.form, &each.kind().form()),
        each.kind(),
        table(each.action.table(), each.kind().action().table()),
    )
}

fn json(playbook: &Playbook, values: Values) -> String {
    let categories = joined(playbook.categories(), |it| {
        let (name, timing, shared) = (&it.name, timing(it.timing), it.shared_cooldown.0);
        format!(r#"{{"name":{name:?},"timing":{timing},"shared_cooldown":{shared}}}"#)
    });
    let movesets = joined(playbook.movesets(), |name| format!("{name:?}"));
    let moves = joined(playbook.moves(), |each| move_json(each, values));
    let rules = joined(playbook.rules().sections(), |(name, _, section)| {
        format!("\"{name}\":{}", object(&section.entries(), &[]))
    });
    format!(
        r#"{{"categories":[{categories}],"movesets":[{movesets}],"moves":[{moves}],"rules":{{{rules}}}}}"#
    )
}
