//! A part of a study as a file, and the merging of such files. `docs/reference/lab.md` has the format.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use setpiece_playbook::expect::{Figure, MoveFigure};
use setpiece_playbook::limits::MAX_MOVES;
use setpiece_playbook::{Category, Named, TICK_RATE};
use setpiece_sim::MAX_TEAM_SIZE;

use crate::matches::{Batch, BatchError, play};
use crate::study::{
    MAX_MATCHES, MAX_SWEEP_STEPS, Question, ShardIndex, Study, StudyResult, StudySums,
};
use crate::tuning::SURVEY_FORMAT;
use crate::workers::Workers;

/// Its version goes up when a field, or the list or meaning of the metrics, changes.
const FORMAT: ShardFormat = ShardFormat { name: "setpiece-lab-shard", version: 2 };
const _: () = assert!(
    Figure::ALL.len() == 13 && Category::COUNT == 8 && MoveFigure::ALL.len() == 4,
    "a shard has one column of sums for each metric: raise its version, keep reading the older \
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
    /// It has the first version, and the second is the latest.
    #[error("it is a shard of version {0}, and this release reads up to version {1}")]
    Version(u64, u64),
    /// It is of a tuning, and was given to a study's merge.
    #[error("it is a shard of `lab tune`; run the same `lab tune` again, with `--merge FILE…`")]
    OfTuning,
    /// The other way about.
    #[error("it is not a shard of `lab tune`; give it to `lab merge`")]
    OfStudy,
    /// It fails its check, or does not fit together.
    #[error("it has been damaged or altered")]
    Damaged,
    /// This differs between two shards.
    #[error("they differ in {0}, so they are not parts of one run")]
    Mismatch(&'static str),
    /// This differs between a tuning's shard and the run that is to go on from it.
    #[error("a shard differs from this run in {0}")]
    OtherRun(&'static str),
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

/// The rest of the file. `S` is a shard, or a reference to one.
#[derive(Serialize, Deserialize)]
struct ShardBody<S> {
    check: String,
    shard: S,
}

#[derive(Serialize)]
struct ShardFile<'a, S> {
    #[serde(flatten)]
    header: ShardHeader,
    #[serde(flatten)]
    body: ShardBody<&'a S>,
}

/// One kind of shard's file.
#[derive(Clone, Copy)]
pub(crate) struct ShardFormat {
    pub name: &'static str,
    pub version: u64,
}

impl ShardFormat {
    pub fn write(self, shard: &impl Serialize) -> String {
        let header = ShardHeader { format: self.name.to_owned(), version: self.version };
        let body = ShardBody { check: checksum(shard), shard };
        compact_json(&ShardFile { header, body }) + "\n"
    }

    pub fn read<S: Serialize + DeserializeOwned>(self, bytes: &[u8]) -> Result<S, ShardError> {
        if bytes.len() > MAX_SHARD_BYTES {
            return Err(ShardError::TooLarge);
        }
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let header: ShardHeader = serde_json::from_str(&text).map_err(|_| ShardError::NotAShard)?;
        match header.format.as_str() {
            name if name == self.name => {}
            name if name == FORMAT.name => return Err(ShardError::OfStudy),
            name if name == SURVEY_FORMAT.name => return Err(ShardError::OfTuning),
            _ => return Err(ShardError::NotAShard),
        }
        if !(1..=self.version).contains(&header.version) {
            return Err(ShardError::Version(header.version, self.version));
        }
        let ShardBody::<S> { check, shard } =
            serde_json::from_str(&text).map_err(|_| ShardError::Damaged)?;
        (check == checksum(&shard)).then_some(shard).ok_or(ShardError::Damaged)
    }
}

/// It hashes the parsed values and not the file's text, so that a tool may indent the file or sort
/// its keys.
fn checksum(shard: &impl Serialize) -> String {
    blake3::hash(compact_json(shard).as_bytes()).to_string()
}

impl Shard {
    /// Plays one part of a study, as [`Study::run`] plays all of it.
    pub fn play(study: Study, part: ShardIndex, workers: Workers<'_>) -> Result<Self, BatchError> {
        let sums = study.play(Some(part), workers)?;
        Ok(Self { parts: vec![part], engine: engine_fingerprint(&study.batch(0))?, study, sums })
    }

    /// Whether this build plays the matches that the shard's did.
    pub fn is_of_this_build(&self) -> bool {
        engine_fingerprint(&self.study.batch(0)).is_ok_and(|ours| ours == self.engine)
    }

    /// The text of its file.
    pub fn to_json(&self) -> String {
        FORMAT.write(self)
    }

    /// Reads a file, in UTF-8 or as a Windows shell redirects it.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ShardError> {
        Some(FORMAT.read(bytes)?).filter(Self::is_consistent).ok_or(ShardError::Damaged)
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
            (a.matches != b.matches || ours.stops_early != theirs.stops_early, "`--matches`"),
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
    pub fn finish(self) -> Result<StudyResult, ShardError> {
        check_parts(self.parts)?;
        Ok(StudyResult::at_first_stop(self.study, self.sums))
    }
}

/// Refuses parts unless they are each of one run's, once.
pub(crate) fn check_parts(mut parts: Vec<ShardIndex>) -> Result<(), ShardError> {
    parts.sort_by_key(|part| part.number);
    let of = parts.first().map_or(1, |part| part.of);
    if parts.iter().any(|part| part.of != of) {
        return Err(ShardError::Mismatch("the number of shards"));
    }
    if let Some(pair) = parts.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(ShardError::Repeated(pair[0]));
    }
    let is_missing = |number: &u32| parts.binary_search_by_key(number, |it| it.number).is_err();
    let listed = (1..=of).filter(is_missing).take(MAX_LISTED);
    let listed: Vec<_> = listed.map(|number| ShardIndex { number, of }.to_string()).collect();
    let (names, more) = (listed.join(", "), of as usize - parts.len() - listed.len());
    match (listed.len(), more) {
        (0, _) => Ok(()),
        (1, _) => Err(ShardError::Missing(format!("shard {names} is"))),
        (_, 0) => Err(ShardError::Missing(format!("shards {names} are"))),
        _ => Err(ShardError::Missing(format!("shards {names} and {more} more are"))),
    }
}

#[expect(clippy::expect_used, reason = "only a map whose keys are not text can fail")]
fn compact_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a shard holds no maps")
}

/// The release, the simulation's version, and the final state hash of a batch's first match.
pub(crate) fn engine_fingerprint(batch: &Batch) -> Result<String, BatchError> {
    let game = batch.game(0)?;
    let hash = play(&game, setpiece_bots::Squad::new(&game), |_, _| {}).state_hash;
    Ok(format!("{} {} {hash:016x}", env!("CARGO_PKG_VERSION"), setpiece_sim::VERSION))
}
