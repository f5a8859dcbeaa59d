//! The first matches of a tuning, which are spread over all that it may try. They depend on no
//! result, so shards can share them out.

use serde::{Deserialize, Serialize};

use super::requirements::Requirements;
use super::space::{self, Point};
use super::{Tuning, TuningStage};
use crate::matches::BatchError;
use crate::shard::{ShardError, ShardFormat, check_parts, engine_fingerprint};
use crate::stats::PairedSums;
use crate::study::{ShardIndex, budget};
use crate::workers::{Progress, Workers};

pub(crate) const FORMAT: ShardFormat = ShardFormat { name: "setpiece-tune-shard", version: 1 };
/// The fewest and the most points, and the matches that each has between those.
const POINTS: [u32; 2] = [8, 128];
pub(super) const MATCHES_A_POINT: u32 = 12;

/// The sums of each range, at each point of a survey.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Survey(pub(super) Vec<Vec<PairedSums>>);

/// One part of a survey.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SurveyShard {
    part: ShardIndex,
    engine: String,
    /// The hash of what was played and measured.
    tuning: String,
    sums: Survey,
}

impl SurveyShard {
    /// The text of its file.
    pub fn to_json(&self) -> String {
        FORMAT.write(self)
    }

    /// Reads a file, as [`Shard::from_bytes`](crate::Shard::from_bytes) does.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ShardError> {
        FORMAT.read(bytes)
    }
}

impl Tuning<'_> {
    /// The survey's points, and the matches of each.
    pub(super) fn survey(&self) -> (Vec<Point>, u32) {
        let for_each_axis = budget::SURVEY.of(self.conditions.matches);
        let usual = for_each_axis.saturating_mul(self.axes.len().max(2) as u32);
        let matches = self.survey_matches.unwrap_or(usual);
        let count = (matches / MATCHES_A_POINT).clamp(POINTS[0], POINTS[1]);
        (
            space::survey(&self.axes, count as usize, self.conditions.seed),
            matches.div_ceil(count).max(2),
        )
    }

    /// The numbers of the matches that a part plays at one point. The first moves on from point to
    /// point, so that every part has as many in all.
    fn dealt(part: ShardIndex, at: usize, each: u32) -> impl Iterator<Item = u32> {
        let first = (at as u64 * u64::from(each) % u64::from(part.of)) as u32;
        (0..each).filter(move |number| part.has(first + number))
    }

    /// Plays one part of the survey.
    pub fn shard(&self, part: ShardIndex, workers: Workers<'_>) -> Result<SurveyShard, BatchError> {
        let ((points, each), requirements) = (self.survey(), Requirements::of(self));
        let size = part.seed_count(each * points.len() as u32);
        (workers.progress)(Progress::Stage(TuningStage::Survey, size.into()));
        let sums = points.iter().enumerate().map(|(at, point)| {
            let Some(playbook) = (self.playbook_at)(point) else { return Ok(Vec::new()) };
            let numbers = Self::dealt(part, at, each).collect();
            requirements.play_usual(self, (&playbook, self.conditions.seed), numbers, workers)
        });
        let sums = Survey(sums.collect::<Result<_, _>>()?);
        Ok(SurveyShard { part, engine: self.engine()?, tuning: self.fingerprint(), sums })
    }

    /// The whole survey, from every one of its shards.
    pub fn merge(&self, shards: &[SurveyShard]) -> Result<Survey, ShardError> {
        let (fingerprint, engine) = (self.fingerprint(), self.engine().unwrap_or_default());
        let ((points, each), ranges) = (self.survey(), Requirements::of(self).columns.len());
        let mut whole = vec![Vec::new(); points.len()];
        for shard in shards {
            let differences = [
                (
                    shard.tuning != fingerprint,
                    "the playbook, its ranges or the flags --vary, --matches, --survey, --minutes and --seed",
                ),
                (shard.engine != engine, "the build of Setpiece"),
            ];
            if let Some((_, what)) = differences.into_iter().find(|it| it.0) {
                return Err(ShardError::OtherRun(what));
            }
            if shard.sums.0.len() != points.len() {
                return Err(ShardError::Damaged);
            }
            for (at, (all, part)) in whole.iter_mut().zip(&shard.sums.0).enumerate() {
                let matches = Self::dealt(shard.part, at, each).count() as u64;
                if ![0, ranges].contains(&part.len()) || part.iter().any(|it| it.pairs() != matches)
                {
                    return Err(ShardError::Damaged);
                }
                all.resize(part.len(), PairedSums::default());
                all.iter_mut().zip(part).for_each(|(sum, more)| sum.add(more));
            }
        }
        check_parts(shards.iter().map(|it| it.part).collect())?;
        Ok(Survey(whole))
    }

    fn engine(&self) -> Result<String, BatchError> {
        engine_fingerprint(&self.conditions.batch(&self.today.playbook, self.conditions.seed))
    }

    fn fingerprint(&self) -> String {
        let ((points, each), run) = (self.survey(), self.conditions);
        let playbooks = points.iter().map(|it| Some((self.playbook_at)(it)?.hash().to_string()));
        let metrics = self.expectations.ranges.iter().map(|range| &range.metric);
        let played = (playbooks.collect::<Vec<_>>(), each, run.team_size, run.ticks, run.seed);
        let text = serde_json::json!([played, metrics.collect::<Vec<_>>()]).to_string();
        blake3::hash(text.as_bytes()).to_string()
    }
}
