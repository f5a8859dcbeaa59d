//! How many matches each part of a study plays, for the number that the user asked for.

/// The matches for each playbook of a change, and the effort of a search for an exploit.
pub const DEFAULT_MATCHES: u32 = 1000;
/// The matches for each of many subjects or values.
pub const DEFAULT_MATCHES_EACH: u32 = 400;

/// A number of matches, in hundredths of the number that was asked for.
#[derive(Clone, Copy)]
pub(crate) struct Share(u64);

/// The search for an exploit.
pub(crate) const SEARCH: Share = Share(240);
/// The trial of what it found.
pub(crate) const TRIAL: Share = Share(60);
/// Each of the two that follow a tactic's win: on the old playbook, and with both teams using it.
pub(crate) const FOLLOW_UP: Share = Share(40);
/// The effort of the search that `worth` starts with. By default it is that of any other.
pub(crate) const FIRST_SEARCH: Share =
    Share(100 * DEFAULT_MATCHES as u64 / DEFAULT_MATCHES_EACH as u64);
/// The search by a team that is denied a subject.
pub(crate) const ADAPTING: Share = Share(100);
/// Each of the two trials of what that found.
pub(crate) const ADAPTING_TRIAL: Share = Share(50);
/// A tuning's first look at the playbook as it is, and what any point needs to be well known.
pub(crate) const TODAY: Share = Share(20);
/// Its survey, for each value that may move.
pub(crate) const SURVEY: Share = Share(6);
/// One of its rounds; those over which it grows less bold; and all of them.
pub(crate) const ROUND: Share = Share(2);
pub(crate) const BOLD_ROUNDS: Share = Share(50);
pub(crate) const ALL_ROUNDS: Share = Share(300);
/// A point that has been played this much will not be known much better.
pub(crate) const AT_LENGTH: Share = Share(50);

impl Share {
    /// It is at least two, which is the least that gives an interval.
    pub fn of(self, matches: u32) -> u32 {
        (u64::from(matches) * self.0).div_ceil(100).clamp(2, u32::MAX.into()) as u32
    }
}

/// The matches of a search with this effort, and of its trial.
pub(crate) fn search_and_trial(effort: u32) -> u64 {
    u64::from(SEARCH.of(effort)) + u64::from(TRIAL.of(effort))
}
