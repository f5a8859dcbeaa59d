//! Which part of a study one shard plays.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const MAX_SHARDS: u32 = 100_000;

/// One of several equal parts of a study, counted from 1. It plays every `of`th seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ShardIndex {
    pub(crate) number: u32,
    pub(crate) of: u32,
}

impl ShardIndex {
    /// All of a study.
    pub const WHOLE: Self = Self { number: 1, of: 1 };

    /// How many of `seeds` are this part's.
    pub(crate) fn seed_count(self, seeds: u32) -> u32 {
        seeds.saturating_sub(self.number - 1).div_ceil(self.of)
    }

    /// Whether the seed or subject with this number is dealt to it.
    pub(crate) fn has(self, number: u32) -> bool {
        number % self.of == self.number - 1
    }

    /// The number of one of its seeds.
    pub(crate) fn nth_seed(self, at: u32) -> u32 {
        at * self.of + self.number - 1
    }
}

impl FromStr for ShardIndex {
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

impl fmt::Display for ShardIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}

impl TryFrom<String> for ShardIndex {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<ShardIndex> for String {
    fn from(part: ShardIndex) -> Self {
        part.to_string()
    }
}
