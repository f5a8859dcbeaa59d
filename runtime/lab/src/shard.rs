//! A part of a study as a file, and the merging of such files. `docs/lab.md` has the format.

use std::num::NonZero;

use serde::{Deserialize, Serialize};
use setpiece_playbook::expect::{Figure, MoveFigure};
use setpiece_playbook::limits::MAX_MOVES;
use setpiece_playbook::{Category, Named, TICK_RATE};
use setpiece_sim::MAX_TEAM_SIZE;

use crate::matches::{BatchError, play};
use crate::study::{
    MAX_MATCHES, MAX_SWEEP_STEPS, Progress, Question, ShardIndex, Study, StudyResult, StudySums,
    Workers,
};

const FORMAT: &str = "setpiece-lab-shard";
/// It goes up when a field, or the list or meaning of the metrics, changes.
const VERSION: u64 = 2;
const _: () = assert!(
    Figure::ALL.len() == 13 && Category::COUNT == 8 && MoveFigure::ALL.len() == 4,
    "a shard has one column of sums for each metric: raise VERSION, keep reading the older \
     versions, and update these counts"
);
/// The most bytes in a shard's file.
pub const MAX_SHARD_BYTES: usize = 256 << 20;
const MAX_TICKS: u32 = 180 * 60 * TICK_RATE;
/// The most missing shards that an error lists.
const MAX_LISTED: usize = 10;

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
    #[error("it is a shard of version {0}, and this release reads up to version {VERSION}")]
    Version(u64),
    /// It fails its check, or does not fit together.
    #[error("it has been damaged or altered")]
    Damaged,
    /// This differs between two shards.
    #[error("they differ in {0}, so they are not parts of one run")]
    Mismatch(&'static str),
    /// A part was given twice.
    #[error("shard {0} is given twice")]
    Repeated(ShardIndex),
    /// These parts were not given.
    #[error("{0} missing")]
    Missing(String),
}

/// Some parts of a study, with all that is needed to report on it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shard {
    parts: Vec<ShardIndex>,
    /// Tells apart builds that play differently, even under one version number.
    engine: String,
    study: Study,
    sums: StudySums,
}

/// The fields that every version of the file has.
#[derive(Serialize, Deserialize)]
struct ShardHeader {
    format: String,
    version: u64,
}

/// The rest of the file. `S` is a [`Shard`], or a reference to one.
#[derive(Serialize, Deserialize)]
struct ShardBody<S> {
    check: String,
    shard: S,
}

#[derive(Serialize)]
struct ShardFile<'a> {
    #[serde(flatten)]
    header: ShardHeader,
    #[serde(flatten)]
    body: ShardBody<&'a Shard>,
}

impl Shard {
    /// Plays one part of a study, as [`Study::run`] plays all of it.
    pub fn play(
        study: Study,
        part: ShardIndex,
        threads: NonZero<usize>,
        progress: impl Fn(Progress) + Sync,
    ) -> Result<Self, BatchError> {
        let sums = study.play(part, Workers { threads, progress: &progress })?;
        Ok(Self { parts: vec![part], engine: engine_fingerprint(&study)?, study, sums })
    }

    /// Whether this build plays the matches that the shard's did.
    pub fn is_of_this_build(&self) -> bool {
        engine_fingerprint(&self.study).is_ok_and(|ours| ours == self.engine)
    }

    /// The text of its file.
    pub fn to_json(&self) -> String {
        let header = ShardHeader { format: FORMAT.to_owned(), version: VERSION };
        let body = ShardBody { check: self.checksum(), shard: self };
        compact_json(&ShardFile { header, body }) + "\n"
    }

    /// Reads a file, in UTF-8 or as a Windows shell redirects it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ShardError> {
        if bytes.len() > MAX_SHARD_BYTES {
            return Err(ShardError::TooLarge);
        }
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let header: ShardHeader = serde_json::from_str(&text).map_err(|_| ShardError::NotAShard)?;
        if header.format != FORMAT {
            return Err(ShardError::NotAShard);
        }
        if !(1..=VERSION).contains(&header.version) {
            return Err(ShardError::Version(header.version));
        }
        let ShardBody::<Self> { check, shard } =
            serde_json::from_str(&text).map_err(|_| ShardError::Damaged)?;
        let is_valid = check == shard.checksum() && shard.is_consistent();
        is_valid.then_some(shard).ok_or(ShardError::Damaged)
    }

    /// It hashes the parsed values and not the file's text, so that a tool may indent the file or
    /// sort its keys.
    fn checksum(&self) -> String {
        blake3::hash(compact_json(self).as_bytes()).to_string()
    }

    fn is_consistent(&self) -> bool {
        let Study { question, playbooks, conditions: run, .. } = &self.study;
        let has_its_playbooks = match question {
            Question::Change { .. } => playbooks.len() == 2,
            Question::Exploit { .. } => playbooks.len() == 1,
            Question::Sweep { millionths, .. } => {
                (3..=MAX_SWEEP_STEPS + 1).contains(&playbooks.len())
                    && millionths.len() == playbooks.len()
            }
            Question::Worth(subjects) => {
                playbooks.len() == 1 && (1..=2 * MAX_MOVES).contains(&subjects.len())
            }
        };
        let (true, [part]) = (has_its_playbooks, &self.parts[..]) else { return false };
        (2..=MAX_MATCHES).contains(&run.matches)
            && (1..=MAX_TICKS).contains(&run.ticks)
            && (1..=MAX_TEAM_SIZE).contains(&run.team_size.into())
            && self.sums.fit(&self.study, *part)
    }

    /// Takes in another part of the same study. Labels may differ, as paths do between machines.
    pub fn merge(&mut self, other: &Self) -> Result<(), ShardError> {
        let (ours, theirs) = (&self.study, &other.study);
        let (a, b) = (ours.conditions, theirs.conditions);
        let hashes =
            |study: &Study| study.playbooks.iter().map(|it| it.playbook.hash()).collect::<Vec<_>>();
        let asked = match ours.expectations().zip(theirs.expectations()) {
            Some((a, b)) if a != b => "`expect.toml`",
            _ => "what they were asked",
        };
        let searches = self.sums.search.as_ref().zip(other.sums.search.as_ref());
        let is_one_build = self.engine == other.engine && searches.is_none_or(|(a, b)| a == b);
        let differences = [
            (hashes(ours) != hashes(theirs), "their playbooks"),
            (a.matches != b.matches, "`--matches`"),
            (a.team_size != b.team_size, "`--team-size`"),
            (a.ticks != b.ticks, "`--minutes`"),
            (a.seed != b.seed, "`--seed`"),
            (ours.question != theirs.question, asked),
            (ours.searches != theirs.searches, "whether the bots searched for tactics"),
            (self.parts[0].of != other.parts[0].of, "the number of shards"),
            (!is_one_build, "the build of Setpiece that played them"),
        ];
        if let Some((_, what)) = differences.into_iter().find(|it| it.0) {
            return Err(ShardError::Mismatch(what));
        }
        if let Some(&part) = other.parts.iter().find(|part| self.parts.contains(part)) {
            return Err(ShardError::Repeated(part));
        }
        self.parts.extend(&other.parts);
        self.sums.add(&other.sums);
        Ok(())
    }

    /// The result, if every part has been merged.
    pub fn finish(mut self) -> Result<StudyResult, ShardError> {
        self.parts.sort_by_key(|part| part.number);
        let of = self.parts[0].of;
        let is_missing =
            |number: &u32| self.parts.binary_search_by_key(number, |it| it.number).is_err();
        let listed = (1..=of).filter(is_missing).take(MAX_LISTED);
        let listed: Vec<_> = listed.map(|number| ShardIndex { number, of }.to_string()).collect();
        let (names, more) = (listed.join(", "), of as usize - self.parts.len() - listed.len());
        match (listed.len(), more) {
            (0, _) => Ok(StudyResult { study: self.study, sums: self.sums }),
            (1, _) => Err(ShardError::Missing(format!("shard {names} is"))),
            (_, 0) => Err(ShardError::Missing(format!("shards {names} are"))),
            _ => Err(ShardError::Missing(format!("shards {names} and {more} more are"))),
        }
    }
}

#[expect(clippy::expect_used, reason = "only a map whose keys are not text can fail")]
fn compact_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a shard holds no maps")
}

/// The release, the simulation's version, and the final state hash of the study's first match.
fn engine_fingerprint(study: &Study) -> Result<String, BatchError> {
    let game = study.batch(0).game(0)?;
    let hash = play(&game, setpiece_bots::Squad::new(&game), |_, _| {}).state_hash;
    Ok(format!("{} {} {hash:016x}", env!("CARGO_PKG_VERSION"), setpiece_sim::VERSION))
}
