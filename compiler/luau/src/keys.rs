//! What a key of a table, or the name of one, says about what it holds.

use std::f64::consts::TAU;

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

/// Whether a record's key holds more of that record, as `timing` does in `{ timing = { cooldown = 1 } }`.
pub(crate) fn is_group(key: &str) -> bool {
    ["timing", "timings", "stats"].contains(&&*key.to_lowercase())
}

/// Whether the exported `apply` sets a timing key that is spelt so. It has the same list.
pub(crate) fn is_applied(key: &str) -> bool {
    const KEYS: &str = "cooldown cooldownseconds cooldownms cd duration durationseconds durationms \
        frequency freq angularfrequency sharedcooldown";
    KEYS.split(' ').any(|it| it == words(key).concat())
}
