//! The arithmetic against known values, and the intervals against simulated matches.

use setpiece_playbook::Ticks;
use setpiece_sim::PlayerId;
use setpiece_sim::internal::PlayerRng;

use super::*;

fn paired(pairs: impl IntoIterator<Item = (MetricReading, MetricReading)>) -> PairedSums {
    let mut sums = PairedSums::default();
    pairs.into_iter().for_each(|(old, new)| sums.record(old, new));
    sums
}

#[track_caller]
fn assert_ends(found: Estimate, [low, high]: [f64; 2]) {
    assert!((found.low - low).abs() < 1e-4 && (found.high - high).abs() < 1e-4, "{found:?}");
}

/// From `scipy.stats.t.isf`.
#[test]
fn critical_values_are_student_s() {
    for (alpha, pairs, t) in [
        (0.05, 2, 12.706205),
        (0.05, 10, 2.262157),
        (0.05, 1000, 1.962341),
        (0.025 / 15.0, 20, 3.659503),
        (0.025 / 188.0, 2, 4787.380619),
        (0.025 / 188.0, 1000, 3.835843),
        (0.025 / 12296.0, 10_000_000, 4.750101),
    ] {
        assert!((ConfidenceLevel::new(alpha, pairs).t / t - 1.0).abs() < 1e-5, "{alpha} {pairs}");
    }
}

/// From `scipy.stats.ttest_rel` and `ttest_1samp`.
#[test]
fn counts_get_the_paired_t_interval() {
    let (old, new) = ([7, 3, 0, 5, 9, 4, 6, 2], [9, 4, 1, 5, 12, 3, 9, 4]);
    let sums = paired(old.into_iter().zip(new).map(|(old, new)| ([old, 0], [new, 0])));
    assert_ends(sums.mean_difference(ConfidenceLevel::new(0.05, 8)), [0.197978, 2.552022]);
    assert_ends(sums.mean_difference(ConfidenceLevel::new(0.001, 8)), [-1.316843, 4.066843]);
    assert_ends(sums.mean(0, ConfidenceLevel::new(0.05, 8)), [2.093521, 6.906479]);
}

/// The worked examples of Newcombe's two papers in Statistics in Medicine 17 (1998).
#[test]
fn shares_get_wilson_s_and_newcombe_s_intervals() {
    let of = |part: f64, whole: f64| wilson(part / whole, whole, 1.959964);
    assert_ends(of(81.0, 263.0), [0.2553, 0.3662]);
    assert_ends(of(0.0, 20.0), [0.0, 0.1611]);
    assert_ends(newcombe(of(48.0, 80.0), of(56.0, 70.0), 0.0), [0.0524, 0.3339]);
    assert_ends(newcombe(of(0.0, 20.0), of(10.0, 10.0), 0.0), [0.6791, 1.0]);
}

#[test]
fn tries_that_go_together_within_a_match_count_as_one() {
    let level = ConfidenceLevel::new(0.05, 100);
    let all_or_none = paired((0..100).map(|n| ([n % 2 * 50, 50], [25, 50])));
    assert_ends(all_or_none.share(0, level).unwrap(), [0.402216, 0.597784]);
    assert_ends(all_or_none.share(1, level).unwrap(), [0.485975, 0.514025]);
    assert_eq!(paired([([0, 0], [1, 2]); 2]).share_difference(level), None);
}

#[test]
fn a_few_matches_that_agree_prove_nothing() {
    let level = ConfidenceLevel::new(0.05, 3);
    assert!(!paired([([0, 0], [1, 0]); 3]).mean_difference(level).excludes_zero());
    // The exact Poisson bound for no events is 3.69.
    assert!(
        paired([([0, 0], [0, 0]); 22]).mean(0, ConfidenceLevel::new(0.05, 22)).high > 3.69 / 22.0
    );
    assert!(!paired([([0, 1], [1, 1]); 3]).share_difference(level).unwrap().excludes_zero());
}

/// Half a standard deviation needs 34 pairs, and a fifth of one 199, in any table of power.
#[test]
fn the_matches_needed_are_those_of_the_tables() {
    let level = ConfidenceLevel::new(0.05, 100);
    let margin = level.t / 10.0;
    assert_eq!([0.5, 0.2].map(|size| level.pairs_to_find(size, margin)), [34, 200]);
    assert!((level.detectable(margin) - 0.2826).abs() < 1e-4);
}

/// How many of 1,000 runs of 30 pairs have an interval that misses the true difference in a share.
/// Each match has a form of its own, which both sides of a pair share in part.
fn misses(interval: impl Fn(&PairedSums) -> Option<Estimate>, tries: f32, gain: f32) -> usize {
    let run = |run| {
        paired((0..30).map(|number| {
            let luck = |side| PlayerRng::new(run, Ticks(number), PlayerId(side));
            let side = |side, gain| {
                let chance = 0.5 + gain + 0.15 * luck(2).signed(0) + 0.25 * luck(side).signed(0);
                let whole = (luck(side).share(1) * tries) as u64;
                [(0..whole).filter(|n| luck(side).share(n + 2) < chance).count() as u64, whole]
            };
            (side(0, 0.0), side(1, gain))
        }))
    };
    let found = (0..1000).filter_map(|number| interval(&run(number)));
    found.filter(|it| !(it.low..=it.high).contains(&f64::from(gain))).count()
}

#[test]
fn the_interval_for_a_share_covers_the_truth_where_one_for_independent_tries_does_not() {
    let level = ConfidenceLevel::new(0.05, 30);
    for (tries, gain) in [(1.2, 0.0), (5.0, 0.1), (60.0, 0.0), (60.0, 0.1)] {
        let missed = misses(|sums| sums.share_difference(level), tries, gain);
        assert!(missed <= 65 && (tries < 2.0 || missed >= 15), "{tries} {gain}: {missed}");
    }
    let naive = |sums: &PairedSums| {
        let [old, new] = [0, 1].map(|side| sums.total(side).map(|sum| sum as f64));
        let [old, new] = [old, new].map(|[part, whole]| wilson(part / whole, whole, level.t));
        Some(newcombe(old, new, 0.0))
    };
    assert!(misses(naive, 60.0, 0.0) > 200);
}

/// Of 400 runs of noise that are looked at after every ten pairs, those that ever show a change.
fn false_alarms(early: Sampling, last: Sampling) -> usize {
    use setpiece_playbook::Ticks;
    use setpiece_sim::PlayerId;
    use setpiece_sim::internal::PlayerRng;

    let is_raised = |&run: &u64| {
        let mut sums = PairedSums::default();
        (1..=1000).any(|pairs| {
            let dice = PlayerRng::new(run, Ticks(pairs), PlayerId(0));
            // Skewed, as goals are.
            let [old, new] = [0, 1].map(|side| [(dice.share(side).powi(3) * 7.0) as u64, 0]);
            sums.record(old, new);
            let sampling = if pairs < 1000 { early } else { last };
            pairs % 10 == 0
                && sums.mean_difference(sampling.level(ALPHA, pairs.into())).excludes_zero()
        })
    };
    (0..400).filter(is_raised).count()
}

#[test]
fn a_hundred_looks_raise_one_run_in_twenty_where_fixed_intervals_would_raise_a_third() {
    let (valid, naive) = (
        false_alarms(Sampling::Early, Sampling::AfterLooks),
        false_alarms(Sampling::Fixed, Sampling::Fixed),
    );
    assert!((8..=28).contains(&valid) && naive > 120, "{valid} {naive}");
}
