//! A part of a study as a file, and the merging of such files. `docs/lab.md` has the format.

use std::fmt;
use std::num::NonZero;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use setpiece_playbook::TICK_RATE;
use setpiece_playbook::limits::MAX_MOVES;
use setpiece_sim::MAX_TEAM_SIZE;

use crate::study::Sums;
use crate::{BatchError, MAX_MATCHES, MAX_STOPS, Outcome, Question, Study, play};

const FORMAT: &str = "setpiece-lab-shard";
/// It goes up when a field, or the list or meaning of the metrics, changes.
const VERSION: u64 = 1;
/// Bytes in a shard's file.
pub const MAX_SHARD_BYTES: usize = 256 << 20;
const MAX_SHARDS: u32 = 100_000;
const MAX_TICKS: u32 = 180 * 60 * TICK_RATE;
/// Missing shards that a refusal lists.
const MAX_LISTED: usize = 10;

/// One of several equal parts of a study, counted from 1. It plays every `of`th seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Part {
    number: u32,
    of: u32,
}

impl Part {
    /// All of a study.
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    /// How many of `seeds` are this part's.
    pub(crate) fn share(self, seeds: u32) -> u32 {
        seeds.saturating_sub(self.number - 1).div_ceil(self.of)
    }

    /// The number of one of its seeds.
    pub(crate) fn nth(self, at: u32) -> u32 {
        at * self.of + self.number - 1
    }
}

impl FromStr for Part {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(a, b)| a.parse().ok().zip(b.parse().ok()));
        match numbers {
            Some((0, _)) => {
                Err("shards count from 1; add 1 to an index that starts at 0".to_owned())
            }
            Some((_, of)) if of > MAX_SHARDS => Err(format!("the limit is {MAX_SHARDS} shards")),
            Some((number, of)) if number <= of => Ok(Self { number, of }),
            _ => Err("give a shard and how many there are, such as 2/4".to_owned()),
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

impl TryFrom<String> for Part {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Part> for String {
    fn from(part: Part) -> Self {
        part.to_string()
    }
}

/// Why a file is not a shard, or some shards are not one study.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShardError {
    /// It is some other file, or has lost its end.
    #[error("it is not a whole shard, as `setpiece lab --shard` writes one")]
    NotAShard,
    /// It is over [`MAX_SHARD_BYTES`].
    #[error("it is over the limit of {} MiB", MAX_SHARD_BYTES >> 20)]
    TooLarge,
    /// It has this version.
    #[error("it is a shard of version {0}, and this release reads version {VERSION}")]
    Version(u64),
    /// It fails its check, or does not fit together.
    #[error("it has been damaged or altered")]
    Damaged,
    /// This differs between two shards.
    #[error("they differ in {0}, so they are not parts of one run")]
    Mismatch(&'static str),
    /// A part was given twice.
    #[error("shard {0} is given twice")]
    Repeated(Part),
    /// These parts were not given.
    #[error("{0} missing")]
    Missing(String),
}

/// Some parts of a study, with all that is needed to report on it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shard {
    parts: Vec<Part>,
    /// Tells apart builds that play differently, even under one version number.
    engine: String,
    study: Study,
    sums: Sums,
}

impl Shard {
    /// Plays one part of a study, as [`Study::run`] plays all of it.
    pub fn play(
        study: Study,
        part: Part,
        threads: NonZero<usize>,
        progress: impl Fn() + Sync,
    ) -> Result<Self, BatchError> {
        let sums = study.play(part, threads, progress)?;
        Ok(Self { parts: vec![part], engine: engine(&study)?, study, sums })
    }

    /// Whether this build plays the matches that the shard's did.
    pub fn is_of_this_build(&self) -> bool {
        engine(&self.study).is_ok_and(|ours| ours == self.engine)
    }

    /// The text of its file.
    pub fn to_json(&self) -> String {
        let shard = json!(self);
        let file =
            json!({ "format": FORMAT, "version": VERSION, "check": check(&shard), "shard": shard });
        format!("{file}\n")
    }

    /// Reads a file, in UTF-8 or as a Windows shell redirects it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ShardError> {
        if bytes.len() > MAX_SHARD_BYTES {
            return Err(ShardError::TooLarge);
        }
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let file: Value = serde_json::from_str(&text).map_err(|_| ShardError::NotAShard)?;
        match file["version"].as_u64().filter(|_| file["format"] == FORMAT) {
            Some(VERSION) => {}
            other => return Err(other.map_or(ShardError::NotAShard, ShardError::Version)),
        }
        let shard = Self::deserialize(&file["shard"]).map_err(|_| ShardError::Damaged)?;
        // Of what was understood, so that a tool may indent the file or sort its keys.
        let is_sound = file["check"] == check(&json!(shard)) && shard.fits_together();
        is_sound.then_some(shard).ok_or(ShardError::Damaged)
    }

    fn fits_together(&self) -> bool {
        let Study { question, books, conditions: run, .. } = &self.study;
        let has_its_books = match question {
            Question::Change { .. } => books.len() == 2,
            Question::Sweep { millionths, .. } => {
                (3..=MAX_STOPS + 1).contains(&books.len()) && millionths.len() == books.len()
            }
            Question::Worth(subjects) => {
                books.len() == 1 && (1..=2 * MAX_MOVES).contains(&subjects.len())
            }
        };
        let (true, [part]) = (has_its_books, &self.parts[..]) else { return false };
        let (blank, seeds) = (self.study.blank(), u64::from(part.share(self.study.seeds())));
        (2..=MAX_MATCHES).contains(&run.matches)
            && (1..=MAX_TICKS).contains(&run.ticks)
            && (1..=MAX_TEAM_SIZE).contains(&run.team_size.into())
            && self.sums.rows.iter().map(Vec::len).eq(blank.rows.iter().map(Vec::len))
            && self.sums.rows.iter().flatten().all(|sums| sums.pairs() == seeds)
            && self.sums.shots.len() == books.len()
            && self.sums.shots.iter().all(|map| map.is_whole())
    }

    /// Takes in another part of the same study. Labels may differ, as paths do between machines.
    pub fn merge(&mut self, other: &Self) -> Result<(), ShardError> {
        let (ours, theirs) = (&self.study, &other.study);
        let (a, b) = (ours.conditions, theirs.conditions);
        let hashes =
            |study: &Study| study.books.iter().map(|it| it.playbook.hash()).collect::<Vec<_>>();
        let asked = match (&ours.question, &theirs.question) {
            (Question::Change { gate: a, .. }, Question::Change { gate: b, .. }) if a != b => {
                "`expect.toml`"
            }
            _ => "what they were asked",
        };
        let differences = [
            (hashes(ours) != hashes(theirs), "their playbooks"),
            (a.matches != b.matches, "`--matches`"),
            (a.team_size != b.team_size, "`--team-size`"),
            (a.ticks != b.ticks, "`--minutes`"),
            (a.seed != b.seed, "`--seed`"),
            (ours.question != theirs.question, asked),
            (self.parts[0].of != other.parts[0].of, "the number of shards"),
            (self.engine != other.engine, "the build of Setpiece that played them"),
        ];
        if let Some((_, what)) = differences.into_iter().find(|it| it.0) {
            return Err(ShardError::Mismatch(what));
        }
        if let Some(&part) = other.parts.iter().find(|part| self.parts.contains(part)) {
            return Err(ShardError::Repeated(part));
        }
        self.parts.extend(&other.parts);
        let rows = self.sums.rows.iter_mut().flatten().zip(other.sums.rows.iter().flatten());
        rows.for_each(|(sum, more)| sum.add(more));
        self.sums.shots.iter_mut().zip(&other.sums.shots).for_each(|(sum, more)| sum.add(more));
        Ok(())
    }

    /// The outcome, if every part has been merged.
    pub fn finish(mut self) -> Result<Outcome, ShardError> {
        self.parts.sort_by_key(|part| part.number);
        let of = self.parts[0].of;
        let is_missing =
            |number: &u32| self.parts.binary_search_by_key(number, |it| it.number).is_err();
        let listed = (1..=of).filter(is_missing).take(MAX_LISTED);
        let listed: Vec<_> = listed.map(|number| Part { number, of }.to_string()).collect();
        let (names, more) = (listed.join(", "), of as usize - self.parts.len() - listed.len());
        match (listed.len(), more) {
            (0, _) => Ok(Outcome { study: self.study, sums: self.sums }),
            (1, _) => Err(ShardError::Missing(format!("shard {names} is"))),
            (_, 0) => Err(ShardError::Missing(format!("shards {names} are"))),
            _ => Err(ShardError::Missing(format!("shards {names} and {more} more are"))),
        }
    }
}

fn check(shard: &Value) -> String {
    blake3::hash(shard.to_string().as_bytes()).to_string()
}

/// The release, and how the study's first match ends.
fn engine(study: &Study) -> Result<String, BatchError> {
    let hash = play(&study.batch(0).game(0)?, |_, _| {}).state_hash;
    Ok(format!("{} {} {hash:016x}", env!("CARGO_PKG_VERSION"), setpiece_sim::VERSION))
}

/// A playbook as its binary form, in Base64.
pub(crate) mod binary {
    use std::sync::Arc;

    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};
    use setpiece_playbook::Playbook;

    pub fn serialize<S: Serializer>(playbook: &Arc<Playbook>, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&BASE64_STANDARD.encode(playbook.as_bytes()))
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Arc<Playbook>, D::Error> {
        let bytes = BASE64_STANDARD.decode(String::deserialize(from)?).map_err(Error::custom)?;
        Playbook::from_bytes(&bytes).map(Arc::new).map_err(Error::custom)
    }
}
