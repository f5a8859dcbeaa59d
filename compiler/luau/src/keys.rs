//! What a key of a table, or the name of one, says about what it holds.

use std::collections::HashMap;
use std::f64::consts::TAU;

use full_moon::tokenizer::{Token, TokenKind};
use setpiece_analysis::TimingField;
use setpiece_sheets::{ColumnHeading, SheetColumn, words};

/// What a key stands for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct KeyMeaning {
    pub column: SheetColumn,
    /// The size of the unit that it names, in seconds or hertz.
    pub unit: Option<f64>,
    /// Whether it has Setpiece's own word in it, and not one that could mean something else.
    pub is_certain: bool,
}

/// The size of a radian a second.
pub(crate) const RADIANS: f64 = 1.0 / TAU;

impl KeyMeaning {
    /// Reads `cooldown`, `cooldownMs`, `class`, `angularFrequency` and the like.
    pub fn of_key(key: &str) -> Option<Self> {
        let squashed = words(key).concat();
        if ["angularfrequency", "omega"].contains(&&*squashed) {
            let column = SheetColumn::Timing(TimingField::Frequency);
            return Some(Self { column, unit: Some(RADIANS), is_certain: true });
        }
        let ColumnHeading { column, scale, .. } = ColumnHeading::read(key)?;
        let own = [
            "cooldown", "cd", "duration", "freq", "class", "category", "moveset", "kind", "input",
            "name",
        ];
        let is_certain = own.iter().any(|word| squashed.contains(word));
        Some(Self { column, unit: scale.ok()?.map(|unit| unit.size), is_certain })
    }

    /// The same for a table of one value for each move, such as `cooldownOverrides` or `keybinds`.
    pub fn of_table(name: &str) -> Option<Self> {
        const FILLERS: [&str; 9] =
            ["move", "moves", "override", "overrides", "per", "by", "custom", "of", "default"];
        let words = words(name).into_iter().filter(|word| !FILLERS.contains(&word.as_str()));
        let name = words.collect::<String>();
        let singular = [
            name.strip_suffix("ies").map(|it| format!("{it}y")),
            name.strip_suffix('s').map(str::to_owned),
        ];
        // The `s` of `cooldowns` is no unit, and that of `cooldownMs` is no plural.
        let singular =
            singular.into_iter().flatten().chain(name.strip_suffix("es").map(str::to_owned));
        singular
            .filter(|_| !name.ends_with("ms"))
            .chain([name.clone()])
            .find_map(|it| Self::of_key(&it))
    }

    pub fn timing(self) -> Option<TimingField> {
        if let SheetColumn::Timing(field) = self.column { Some(field) } else { None }
    }
}

/// By a table's name, the timing key that code sets straight from it, as `t.cooldown = own[move]` does.
pub(crate) type Lookups = HashMap<String, KeyMeaning>;

pub(crate) fn lookups(tokens: &[Token]) -> Lookups {
    let is = |at: usize, text: &str| {
        tokens.get(at).is_some_and(|token| {
            token.token_kind() == TokenKind::Symbol && token.to_string() == text
        })
    };
    let lookup = |equals: usize| {
        let meaning = KeyMeaning::of_key(&tokens[equals - 1].to_string())
            .filter(|it| it.timing().is_some())?;
        let name = (equals + 1..).step_by(2).take(8).find(|&at| !is(at + 1, "."))?;
        // Any arithmetic after the brackets would make the table's value something else.
        let is_whole = is(name + 1, "[")
            && is(name + 3, "]")
            && !["*", "/", "+", "-", "."].iter().any(|it| is(name + 4, it));
        is_whole.then(|| (tokens[name].to_string(), meaning))
    };
    (1..tokens.len()).filter(|&at| is(at, "=")).filter_map(lookup).collect()
}
