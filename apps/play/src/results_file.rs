//! Reads the results of the games that this player has hosted.

use std::io;

use setpiece_client::Home;
use setpiece_client::internal::HostedResult;

/// Results that are listed. The file keeps every one.
const MAX_LISTED: usize = 200;

/// The latest results, newest first, and what kept any from being read.
#[derive(Default)]
pub struct KeptResults {
    pub results: Vec<HostedResult>,
    pub problem: Option<String>,
}

pub fn read(home: &Home) -> KeptResults {
    let path = home.folder().join(HostedResult::FILE);
    let mut kept = match std::fs::read(&path) {
        Ok(bytes) => parse(&bytes),
        Err(error) if error.kind() == io::ErrorKind::NotFound => KeptResults::default(),
        Err(error) => KeptResults { results: Vec::new(), problem: Some(error.to_string()) },
    };
    kept.problem = kept.problem.map(|why| format!("{}: {why}", path.display()));
    kept
}

fn parse(bytes: &[u8]) -> KeptResults {
    let (text, mut kept) = (encoding_rs::UTF_8.decode(bytes).0, KeptResults::default());
    let lines: Vec<_> = text.lines().zip(1..).filter(|it| !it.0.trim().is_empty()).collect();
    for (line, number) in lines.into_iter().rev().take(MAX_LISTED) {
        match serde_json::from_str::<HostedResult>(line) {
            Ok(result) if result.version <= HostedResult::VERSION => kept.results.push(result),
            Ok(_) => kept.problem = Some(format!("line {number} is from a later release")),
            Err(_) => kept.problem = Some(format!("line {number} is damaged, and is not listed")),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    const FROZEN: &str = include_str!("../tests/fixtures/results-1.jsonl");

    #[test]
    fn a_file_of_version_1_is_read_around_a_damaged_line() {
        let kept =
            parse(format!("\u{feff}{FROZEN}{{\"version\": 1, \"id\r\n\r\n{FROZEN}").as_bytes());
        assert_eq!(
            (kept.results.len(), kept.problem.unwrap().as_str()),
            (2, "line 2 is damaged, and is not listed")
        );
        let result = &kept.results[0];
        assert_eq!((result.score, result.shoot_out), ([1, 1], Some([2, 3])));
        assert_eq!(
            (result.teams[0].name.as_str(), result.players[0].name.as_str()),
            ("Rovers", "Ada")
        );
        assert_eq!(
            (result.players[0].statistics.shots, result.players[0].statistics.ping_ms),
            (4, Some(2))
        );
    }
}
