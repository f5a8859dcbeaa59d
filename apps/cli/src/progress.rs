//! Shows on standard error how far a command has got.

use std::sync::atomic::{AtomicU64, Ordering};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_sim::State;

use crate::output;

/// Seconds between the lines that a log gets in place of a bar.
const LOG_INTERVAL: u64 = 10;

/// A bar on a terminal, and elsewhere a line now and then, so that a CI job is seen to be alive.
pub struct BatchProgress {
    bar: ProgressBar,
    /// The intervals that had gone by at the last line.
    logged: AtomicU64,
}

impl BatchProgress {
    pub fn new(matches: u64) -> Self {
        let style =
            ProgressStyle::with_template("{bar:40.green/dim} {pos}/{len} matches, {eta} left");
        let bar = ProgressBar::new(matches);
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self { bar, logged: AtomicU64::new(0) }
    }

    /// Counts one match.
    pub fn advance(&self) {
        self.bar.inc(1);
        let (elapsed, done) = (self.bar.elapsed(), self.bar.position());
        let due = elapsed.as_secs() / LOG_INTERVAL;
        if self.logged.fetch_max(due, Ordering::Relaxed) < due && self.bar.is_hidden() {
            let all = self.bar.length().unwrap_or(done);
            let left =
                HumanDuration(elapsed.mul_f64(all.saturating_sub(done) as f64 / done as f64));
            output::stderr(&format!("Played {done} of {all} matches, about {left} left\n"));
        }
    }

    /// Takes matches that turned out not to be needed off the total.
    pub fn skip(&self, matches: u64) {
        self.bar.dec_length(matches);
    }
}

impl Drop for BatchProgress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// The clock and the score of a match in real time. It is drawn only on a terminal.
#[derive(Clone)]
pub struct MatchClockBar(ProgressBar);

impl MatchClockBar {
    pub fn new(length: Ticks) -> Self {
        let style = ProgressStyle::with_template("{bar:40.green/dim} {msg}")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(length.0.into()).with_style(style);
        bar.set_message("waiting for the kick-off");
        Self(bar)
    }

    pub fn show(&self, state: &State) {
        let (bar, tick) = (&self.0, state.clock().0);
        if !bar.is_hidden() && u64::from(tick) > bar.position() {
            let ([home, away], seconds) = (state.score(), tick / TICK_RATE);
            bar.set_position(tick.into());
            bar.set_message(format!(
                "{}:{:02}  Home {home} - {away} Away",
                seconds / 60,
                seconds % 60
            ));
        }
    }

    pub fn clear(&self) {
        self.0.finish_and_clear();
    }
}
