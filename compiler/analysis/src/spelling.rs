//! Finds the name that a misspelt one was meant to be.

use setpiece_playbook::fold_case;
use unicode_normalization::UnicodeNormalization;

/// Edit-distance cells worked out in one run. Thousands of unknown names against thousands of
/// moves would otherwise take minutes; past this, errors come without a suggestion.
const MAX_WORK: usize = 20_000_000;

/// What looking at a candidate costs, in cells, before any distance is worked out.
const OVERHEAD: usize = 20;

/// Suggests spellings, until a limit on its total work is reached.
#[derive(Default)]
pub struct Speller {
    work: usize,
}

impl Speller {
    /// The candidate that `word` is most likely a misspelling of.
    pub fn closest<'a>(
        &mut self,
        word: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Option<&'a str> {
        let word = squash(word);
        let length = word.chars().count();
        let max_typos = (length / 3).clamp(usize::from(length > 1), 3);
        let (letters, mut squashed, mut best) = (letter_bits(&word), String::new(), None);
        for candidate in candidates {
            self.work += OVERHEAD + candidate.len();
            if self.work > MAX_WORK {
                break;
            }
            squash_into(candidate, &mut squashed);
            let other = squashed.chars().count();
            let mut score = usize::MAX;
            if length.abs_diff(other) <= max_typos {
                self.work += length * other;
                // Each letter that only one of them has takes a typo.
                let others = letter_bits(&squashed);
                let unshared =
                    (letters & !others).count_ones().max((others & !letters).count_ones());
                if unshared as usize <= max_typos {
                    score = strsim::osa_distance(&word, &squashed);
                }
            }
            if score > max_typos {
                // Half of a name, such as `sprint` for `sprint_speed`, ranks after any slip.
                let shared = word.chars().zip(squashed.chars()).take_while(|(a, b)| a == b).count();
                let shorter = length.min(other);
                let partial =
                    (shared >= 4 && shared == shorter) || (shared >= 6 && shared + 1 == shorter);
                if !partial {
                    continue;
                }
                score = max_typos + length.abs_diff(other);
            }
            if best.is_none_or(|best| (score, candidate) < best) {
                best = Some((score, candidate));
            }
        }
        best.map(|(_, candidate)| candidate)
    }
}

/// Whether two names differ only in letter case and word breaks.
pub(crate) fn is_same_word(a: &str, b: &str) -> bool {
    squash(a) == squash(b)
}

/// Without letter case or word breaks, so that `LeftLeg` and `left leg` both match `left_leg`.
fn squash(name: &str) -> String {
    let mut squashed = String::new();
    squash_into(name, &mut squashed);
    squashed
}

fn squash_into(name: &str, squashed: &mut String) {
    let is_kept = |c: &char| !matches!(c, '_' | '-' | ' ');
    squashed.clear();
    if name.is_ascii() {
        squashed.extend(name.chars().filter(is_kept).map(|c| c.to_ascii_lowercase()));
    } else {
        // An input method may have typed it in full-width letters.
        squashed.extend(fold_case(&name.nfkc().collect::<String>()).chars().filter(is_kept));
    }
}

/// A bit for each character that `word` has. Characters outside ASCII share bits with others.
fn letter_bits(word: &str) -> u128 {
    word.chars().fold(0, |bits, c| bits | 1 << (u32::from(c) % u128::BITS))
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMES: [&str; 4] = ["left_leg", "sprint_speed", "shot", "slide"];

    #[test]
    fn typos_and_prefixes_are_matched_but_unrelated_words_are_not() {
        let closest = |word| Speller::default().closest(word, NAMES);
        assert_eq!(closest("Left Leg"), Some("left_leg"));
        assert_eq!(closest("shto"), Some("shot"));
        assert_eq!(closest("ｓｈｏｔ"), Some("shot"));
        assert_eq!(closest("sprint"), Some("sprint_speed"));
        assert_eq!(closest("banana"), None);
        assert_eq!(closest(""), None);
    }

    #[test]
    fn nothing_is_suggested_once_the_work_is_spent() {
        assert_eq!(Speller { work: MAX_WORK }.closest("shto", NAMES), None);
    }
}
