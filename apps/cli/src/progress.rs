//! Shows on standard error how far a command has got.

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anstream::AutoStream;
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
    /// The millisecond at which the first match ended, from which their pace is measured.
    first_ended: AtomicU64,
}

impl BatchProgress {
    pub fn new(matches: u64) -> Self {
        let style = ProgressStyle::with_template(
            "{msg}{prefix}{bar:30.green/dim} {pos}/{len} matches, {eta} left",
        );
        let bar = ProgressBar::new(matches);
        bar.set_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self { bar, logged: AtomicU64::new(0), first_ended: AtomicU64::new(u64::MAX) }
    }

    /// Counts one match.
    pub fn advance(&self) {
        self.bar.inc(1);
        let (elapsed, done) = (self.bar.elapsed(), self.bar.position());
        self.first_ended.fetch_min(elapsed.as_millis() as u64, Ordering::Relaxed);
        let due = elapsed.as_secs() / LOG_INTERVAL;
        if done > 1 && self.logged.fetch_max(due, Ordering::Relaxed) < due && self.bar.is_hidden() {
            let (stage, all) = (self.bar.prefix(), self.bar.length().unwrap_or(done));
            let first = Duration::from_millis(self.first_ended.load(Ordering::Relaxed));
            let share = all.saturating_sub(done) as f64 / (done - 1) as f64;
            let left = HumanDuration(elapsed.saturating_sub(first).mul_f64(share));
            output::stderr(&format!("{stage}Played {done} of {all} matches, about {left} left\n"));
        }
    }

    /// Prints to standard output, clear of the bar. A failure shows when the rest is printed.
    pub fn print(&self, text: &str) {
        let _ = self.bar.suspend(|| output::stdout(text));
    }

    /// Writes a line to standard error, clear of the bar.
    pub fn tell(&self, line: &str) {
        self.bar.suspend(|| output::stderr(&format!("{line}\n")));
    }

    /// Draws some lines over the bar, in place of the last. A log goes without them.
    pub fn show_above(&self, lines: impl FnOnce() -> String) {
        if !self.bar.is_hidden() {
            let (mut text, choice) = (Vec::new(), AutoStream::choice(&std::io::stderr()));
            let _ = AutoStream::new(&mut text, choice).write_all(lines().as_bytes());
            self.bar.set_message(String::from_utf8_lossy(&text).into_owned());
        }
    }

    /// Starts again from nothing, on a part of the work that has this name and size.
    pub fn start(&self, stage: &'static str, matches: u64) {
        self.bar.set_position(0);
        self.bar.set_length(matches);
        self.bar.reset_eta();
        self.first_ended.store(u64::MAX, Ordering::Relaxed);
        self.bar.set_message("");
        self.bar.set_prefix(format!("{stage}: "));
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
