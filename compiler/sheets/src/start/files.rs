//! Writes the text of a new playbook's files, with each guess marked.

use std::collections::BTreeMap;

use setpiece_analysis::{TimingField, Truncated, round, toml_key, toml_string};
use setpiece_playbook::{Category, FieldType, FieldValue, Kind, Named, Printable, football};

use super::PlacedProblem;
use super::game::{ListedGame, ListedTime};
use super::guesses::{SettledCategory, SettledMove};
use crate::columns::SheetColumn;
use crate::shared_timing::{commonest, not_shared};
use crate::{field_cell, words};

/// A file in the making.
#[derive(Default)]
pub(super) struct NewFile {
    pub text: String,
    /// For each of its lines, the row or line that it came from.
    pub places: Vec<Option<u32>>,
}

impl NewFile {
    /// Adds whole lines.
    fn add(&mut self, place: Option<u32>, lines: &str) {
        self.places.extend(lines.matches('\n').map(|_| place));
        self.text += lines;
    }
}

pub(super) struct FileWriter<'a> {
    pub game: &'a ListedGame,
    pub categories: &'a [SettledCategory<'a>],
    pub moves: &'a [SettledMove<'a>],
}

impl FileWriter<'_> {
    /// Every file, by its path.
    pub fn files(&self, problems: &mut Vec<PlacedProblem>) -> BTreeMap<String, NewFile> {
        let mut files = BTreeMap::from([("balance.toml".to_owned(), self.balance(problems))]);
        files.entry("rules.toml".to_owned()).or_default().add(None, shipped("rules.toml"));
        if !self.game.fields.is_empty() {
            files.insert("fields.toml".to_owned(), self.declarations());
        }
        for each in self.moves {
            let file = files.entry(format!("movesets/{}.toml", each.moveset)).or_default();
            if file.text.is_empty() {
                file.add(
                    None,
                    "# A move takes its kind's defaults, and its timing from balance.toml.\n",
                );
            }
            file.add(Some(each.listed.place), &self.table(each));
        }
        files
    }

    fn guess(&self, is_guessed: bool, what: &str) -> String {
        if is_guessed {
            format!(" # a guess: the {} gave no {what}", self.game.source)
        } else {
            String::new()
        }
    }

    fn table(&self, each: &SettledMove<'_>) -> String {
        let guess = self.guess(each.kind_is_guessed(), "kind");
        let mut text = format!("\n[moves.{}]\n", toml_key(&each.listed.name));
        text.extend(each.is_external.then(|| format!("external = true{guess}\n")));
        text.extend(each.kind.map(|kind| format!("kind = \"{kind}\"{guess}\n")));
        let sides = words(&each.listed.name).into_iter().filter(|it| it == "left" || it == "right");
        let side = sides.take(usize::from(each.kind == Some(Kind::Dive)));
        text.extend(side.map(|side| format!("side = \"{side}\" # a guess, from its name\n")));
        let guess = self.guess(each.listed.input.is_none(), "input");
        text.extend(each.input.iter().map(|it| format!("input = {}{guess}\n", toml_string(it))));
        let when: Vec<_> = each.when.iter().map(|it| format!("\"{it}\"")).collect();
        if !when.is_empty() {
            text += &format!(
                "when = [{}] # a guess: another move has this input too\n",
                when.join(", ")
            );
        }
        text + &self.field_lines(&each.listed.fields)
    }

    fn field_lines(&self, fields: &[(usize, FieldValue)]) -> String {
        let line = |(at, value): &(usize, _)| {
            format!(
                "fields.{} = {}\n",
                toml_key(&self.game.fields[*at].name),
                field_cell::toml(value)
            )
        };
        fields.iter().map(line).collect()
    }

    fn declarations(&self) -> NewFile {
        let mut file = NewFile::default();
        file.add(
            None,
            "# Your game's own values. A move or a category sets one as `fields.name = value`.\n\
             # A field can also have `min`, `max`, `unit` and a `default`.\n",
        );
        for (at, field) in self.game.fields.iter().enumerate() {
            let value = |fields: &'_ [(usize, FieldValue)]| {
                fields.iter().find(|it| it.0 == at).map(|it| it.1.clone())
            };
            let of_class = |category: &SettledCategory<'_>| value(&category.class?.fields);
            let of_move = |each: &SettledMove<'_>| value(&each.listed.fields);
            let is_required = self.moves.iter().all(|it| {
                of_move(it).or_else(|| of_class(&self.categories[it.category])).is_some()
            });
            let values: Vec<_> = self
                .categories
                .iter()
                .filter_map(of_class)
                .chain(self.moves.iter().filter_map(of_move))
                .collect();
            let (field_type, is_list) = type_of(&values);
            let mut text = format!(
                "\n[fields.{}]\ntype = \"{field_type}\" # a guess, from its values\n",
                toml_key(&field.name)
            );
            text.extend(is_list.then_some("list = true\n"));
            text += &format!("description = {}\n", toml_string(&field.description));
            let has_unit = field_type.is_numeric() && !field.unit.is_empty();
            text.extend(has_unit.then(|| format!("unit = {}\n", toml_string(&field.unit))));
            file.add(Some(field.place), &(text + &format!("required = {is_required}\n")));
        }
        file
    }

    /// A category takes its class's values, or else those that most of its moves have. Any other is
    /// its move's own.
    fn balance(&self, problems: &mut Vec<PlacedProblem>) -> NewFile {
        let mut file = NewFile::default();
        file.add(
            None,
            &format!("{}\n", shipped("balance.toml").split("\n\n").next().unwrap_or_default()),
        );
        let mut own: [Vec<(u32, String)>; TimingField::COUNT] = Default::default();
        let mut has_shared = false;
        for (at, category) in self.categories.iter().enumerate() {
            let members: Vec<_> = self.moves.iter().filter(|each| each.category == at).collect();
            let place =
                category.class.map(|it| it.place).or(members.first().map(|it| it.listed.place));
            file.add(place, &self.header(category, at >= Category::COUNT));
            for &field in TimingField::ALL {
                let suggested = field.suggested(category.base);
                let stated = members
                    .iter()
                    .filter_map(|it| Some((it, it.listed.timing[field.index()].as_ref()?)));
                let usual = commonest(stated.clone().map(|(_, it)| it.value), Some(suggested));
                let usual =
                    stated.clone().map(|it| it.1).find(|it| Some(it.value) == usual.map(|it| it.0));
                // A class that has values of its own is not changed by its moves' exceptions.
                let shared =
                    category.class.map_or(usual, |class| class.timing[field.index()].as_ref());
                let guess = format!("a guess: the {} gave no {}", self.game.source, field.name());
                let is_used = stated.clone().count() < members.len() && field.is_required();
                let comment = is_used.then(|| guess.clone());
                let default = ListedTime { value: suggested, comment, ..ListedTime::default() };
                let written =
                    shared.or((at < Category::COUNT && field.is_required()).then_some(&default));
                has_shared |= !field.is_required() && written.is_some_and(|it| it.value > 0.0);
                if let Some(time) = written.filter(|_| field.is_required() || has_shared) {
                    file.add(place, &self.timing_line(field.name(), field, time));
                } else if is_used {
                    file.add(place, &format!("# {guess}, so it is that of `{}`\n", category.base));
                }
                for (each, time) in
                    stated.filter(|(_, it)| Some(it.value) != written.map(|it| it.value))
                {
                    let (name, place) = (&each.listed.name, each.listed.place);
                    if field.own_table().is_some() {
                        own[field.index()].push((place, self.timing_line(name, field, time)));
                    } else {
                        let values = [time.value, written.map_or(0.0, |it| it.value)];
                        let problem = not_shared(name, &category.name, field, values);
                        problems.push((problem, Some((place, SheetColumn::Timing(field)))));
                    }
                }
            }
            file.add(
                place,
                &category.class.map(|it| self.field_lines(&it.fields)).unwrap_or_default(),
            );
            let item = |it: &&SettledMove<'_>| {
                let is_guessed = it.listed.class.is_none() && it.listed.base.is_none();
                format!(
                    "\n  {},{}",
                    toml_string(&it.listed.name),
                    self.guess(is_guessed, "category")
                )
            };
            let names: String = members.iter().map(item).collect();
            file.add(
                place,
                &format!("moves = [{names}{}]\n", if names.is_empty() { "" } else { "\n" }),
            );
        }
        for (field, lines) in TimingField::OWN.into_iter().zip(own) {
            if let Some(table) =
                field.own_table().filter(|_| field == TimingField::Cooldown || !lines.is_empty())
            {
                file.add(
                    None,
                    &format!(
                        "\n# Single moves whose {} is not their category's.\n[{table}]\n",
                        field.name()
                    ),
                );
                lines.iter().for_each(|(place, line)| file.add(Some(*place), line));
            }
        }
        file
    }

    fn header(&self, category: &SettledCategory<'_>, is_teams: bool) -> String {
        let SettledCategory { name, base, base_is_guessed, .. } = category;
        let guess = if *base_is_guessed { " # a guess, from its moves" } else { "" };
        match is_teams {
            true => format!("\n[categories.{}]\nextends = \"{base}\"{guess}\n", toml_key(name)),
            false => format!("\n# {}\n[categories.{name}]\n", base.about()),
        }
    }

    fn timing_line(&self, key: &str, field: TimingField, time: &ListedTime) -> String {
        let (value, is_frequency) = (time.value, field == TimingField::Frequency);
        let spelt = match time.radians {
            Some(radians) => format!("{radians} rad/s"),
            None if is_frequency => format!("{value}Hz"),
            None if value >= 1.0 => format!("{value}s"),
            None => format!("{}ms", round(value * 1e3)),
        };
        let unit =
            (is_frequency && time.is_bare).then(|| format!("a guess: it may be \"{value} rad/s\""));
        let comments: Vec<_> = time
            .comment
            .iter()
            .map(|it| Printable(&Truncated(it).to_string()).to_string())
            .chain(unit)
            .collect();
        let comment =
            if comments.is_empty() { String::new() } else { format!(" # {}", comments.join("; ")) };
        format!("{} = \"{spelt}\"{comment}\n", toml_key(key))
    }
}

/// The type of the first of `values`, and whether it is a list.
fn type_of(values: &[FieldValue]) -> (FieldType, bool) {
    let items = || values.iter().flat_map(|it| it.as_list().unwrap_or(std::slice::from_ref(it)));
    let numbers = || items().filter_map(FieldValue::as_number);
    let field_type = match items().next() {
        // Such a number is an id. A small one may well need decimals later.
        Some(FieldValue::Number(_))
            if numbers().all(|it| it.fract() == 0.0) && numbers().any(|it| it >= 1e6) =>
        {
            FieldType::Integer
        }
        Some(FieldValue::Number(_)) => FieldType::Number,
        Some(FieldValue::Boolean(_)) => FieldType::Boolean,
        Some(FieldValue::Text(_) | FieldValue::List(_)) | None => FieldType::Text,
    };
    (field_type, values.first().is_some_and(|it| it.as_list().is_some()))
}

fn shipped(path: &str) -> &'static str {
    football::FILES.iter().find(|file| file.0 == path).map_or("", |file| file.1)
}
