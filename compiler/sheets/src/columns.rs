//! The columns that mean something, and the headings that teams give them.

use setpiece_analysis::{TimingField, WrittenUnit};
use setpiece_playbook::Named;

const MAX_HEADING_BYTES: usize = 80;

/// A column that Setpiece reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SheetColumn {
    /// The move's name.
    Move,
    /// Its moveset.
    Moveset,
    /// Its kind, and whether it is external.
    Kind,
    /// Its category.
    Category,
    /// What that category extends. Only a new playbook takes it.
    BaseCategory,
    /// One of its timing values.
    Timing(TimingField),
    /// What the row said when it was exported.
    AsExported,
    /// Only a new playbook takes it.
    Input,
}

/// What a heading says.
pub struct ColumnHeading {
    /// Which column it heads.
    pub column: SheetColumn,
    /// The unit of its bare numbers, or the word that stands where a unit should.
    pub scale: Result<Option<WrittenUnit>, String>,
    /// Whether it is the export's own word, which wins over a synonym in another column.
    pub exact: bool,
}

impl SheetColumn {
    pub(crate) const ALL: [Self; 11] = [
        Self::Move,
        Self::Moveset,
        Self::Kind,
        Self::Category,
        Self::BaseCategory,
        Self::Timing(TimingField::Cooldown),
        Self::Timing(TimingField::Duration),
        Self::Timing(TimingField::Frequency),
        Self::Timing(TimingField::SharedCooldown),
        Self::AsExported,
        Self::Input,
    ];

    /// Its heading in an export.
    pub fn name(self) -> &'static str {
        match self {
            Self::Move => "move",
            Self::Moveset => "moveset",
            Self::Kind => "kind",
            Self::Category => "category",
            Self::BaseCategory => "base_category",
            Self::Timing(field) => field.name(),
            Self::AsExported => "as_exported",
            Self::Input => "input",
        }
    }

    /// Its name, with some other headings that it goes by.
    pub(crate) fn headings(self) -> String {
        let is_other = |it: &&str| !it.contains(self.name()) && !it.starts_with("move");
        let others: Vec<_> = self.spellings().iter().copied().filter(is_other).collect();
        format!("`{}` ({})", self.name(), others.join(", "))
    }

    /// The column whose name is misspelt in `heading`, or comes with a word such as `base`.
    pub(crate) fn nearest(heading: &str) -> Option<Self> {
        if heading.len() > MAX_HEADING_BYTES || heading.starts_with('#') {
            return None;
        }
        let heading = heading.to_lowercase();
        let (label, _) = heading.split_once(['(', '[']).unwrap_or((&heading, ""));
        let is_filler =
            |word: &&str| ["", "base", "default", "move", "new", "total"].contains(word);
        let words = label.split(|c: char| !c.is_alphabetic()).filter(|word| !is_filler(word));
        let [word] = words.collect::<Vec<_>>()[..] else { return None };
        Self::ALL.into_iter().find(|column| match column {
            Self::Timing(_) | Self::Moveset | Self::Category => {
                strsim::osa_distance(word, column.name()) <= 1
            }
            Self::Move | Self::Kind | Self::BaseCategory | Self::AsExported | Self::Input => false,
        })
    }

    /// In lower case, with nothing between words.
    fn spellings(self) -> &'static [&'static str] {
        match self {
            Self::Move => &["move", "moves", "movename", "name", "ability", "action", "skill"],
            Self::Moveset => &["moveset", "movesets", "tool", "set"],
            Self::Kind => &["kind", "movekind", "type", "movetype"],
            Self::Category => &["category", "timingcategory", "class", "family", "group", "tier"],
            Self::Timing(TimingField::Cooldown) => &["cooldown", "cooldowntime", "cd", "recharge"],
            Self::Timing(TimingField::Duration) => {
                &["duration", "length", "time", "animationlength"]
            }
            Self::Timing(TimingField::Frequency) => {
                &["frequency", "freq", "springfrequency", "spring"]
            }
            Self::Timing(TimingField::SharedCooldown) => &["sharedcooldown", "sharedcd"],
            Self::BaseCategory => &["basecategory", "extends"],
            Self::AsExported => &["asexported"],
            Self::Input => &["input", "key", "keybind", "binding", "button"],
        }
    }
}

impl ColumnHeading {
    /// Reads `Cooldown (ms)`, `cooldown_ms`, `CD in ms` and the like.
    pub fn read(text: &str) -> Option<Self> {
        if text.len() > MAX_HEADING_BYTES {
            return None;
        }
        let text = text.to_lowercase();
        let (label, bracketed) = text.split_once(['(', '[']).unwrap_or((&text, ""));
        let label: String = label.chars().filter(|c| c.is_alphanumeric()).collect();
        let bracketed = bracketed.trim_matches(|c: char| !c.is_alphanumeric());
        let columns = SheetColumn::ALL.into_iter();
        let mut spellings = columns.flat_map(|it| it.spellings().iter().map(move |&s| (it, s)));
        spellings.find_map(|(column, spelling)| {
            let suffix = label.strip_prefix(spelling)?;
            if text.starts_with('#') && column != SheetColumn::Move {
                return None;
            }
            let exact = spelling == column.spellings()[0] && suffix.is_empty();
            let SheetColumn::Timing(field) = column else {
                return suffix.is_empty().then_some(Self { column, scale: Ok(None), exact });
            };
            let word = if suffix.is_empty() { bracketed } else { suffix };
            let word = word.strip_prefix("in").unwrap_or(word).trim();
            let scale = match WrittenUnit::named(word, field.range().unit) {
                None if word.is_empty() => Ok(None),
                // `cooldown notes` is some other column, but `cooldown (frames)` is this one.
                None if !suffix.is_empty() && word != "frames" => return None,
                None => Err(word.to_owned()),
                scale => Ok(scale),
            };
            Some(Self { column, scale, exact })
        })
    }
}
