//! Starts a process on chosen cores, and reads what it costs from Linux's own accounts.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fmt, fs, thread};

use anyhow::{Context, Result, ensure};

use crate::child::Owned;
use crate::memory;

/// Readings of memory in one run.
const SAMPLES: u32 = 20;
/// The unit of CPU time in `/proc`, which is the same on every Linux.
const JIFFIES_A_SECOND: f64 = 100.0;

/// A process on chosen cores.
pub struct PinnedProcess(pub Owned);

/// What a process used over a stretch of time.
pub struct ProcessUsage {
    /// Its share of one core, in the kernel too.
    pub core: f64,
    pub peak_bytes: f64,
    /// At even intervals, without mapped files: the system may drop those, which would hide growth.
    pub own_bytes: Vec<f64>,
    /// Each second, both ways, from every program on the machine.
    pub loopback_packets: f64,
    loopback_bytes: f64,
}

impl fmt::Display for ProcessUsage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (percent, packets) = (100.0 * self.core, self.loopback_packets);
        let size = self.loopback_bytes / packets;
        write!(
            f,
            "{percent:.1}% of a core, {packets:.0} packets a second of {size:.0} bytes, MB:"
        )?;
        let mut quarters = self.own_bytes.iter().step_by(SAMPLES as usize / 4);
        quarters.try_for_each(|bytes| write!(f, " {:.1}", bytes / crate::MEGABYTE))
    }
}

impl PinnedProcess {
    /// Runs a server alone on the first core.
    pub fn server(program: impl AsRef<OsStr>, args: &[&str]) -> Result<Self> {
        // A line for each connection would bury the figures.
        Self::start("0", program.as_ref(), args, Stdio::null())
    }

    /// Runs clients on all the other cores.
    pub fn clients(program: impl AsRef<OsStr>, args: &[&str]) -> Result<Self> {
        let cores = thread::available_parallelism()?.get();
        ensure!(cores >= 2, "the clients need a core of their own");
        Self::start(&format!("1-{}", cores - 1), program.as_ref(), args, Stdio::inherit())
    }

    fn start(cores: &str, program: &OsStr, args: &[&str], log: Stdio) -> Result<Self> {
        let mut command = Command::new("taskset");
        command.args(["-c", cores]).arg(program).args(args).stdout(Stdio::piped()).stderr(log);
        Ok(Self(Owned(command.spawn().context("cannot run taskset, which is part of util-linux")?)))
    }

    /// The first word that it prints with each of these beginnings, in this order.
    pub fn announced<const N: usize>(&mut self, starts: [&str; N]) -> Result<[String; N]> {
        let stdout = self.0.stdout.as_mut().context("its output has been taken")?;
        let (mut lines, mut words) =
            (BufReader::new(stdout).lines(), starts.map(|_| String::new()));
        while words.iter().any(String::is_empty) {
            let line = lines.next().context("the server stopped before it was ready")??;
            for (word, start) in words.iter_mut().zip(starts).filter(|each| each.0.is_empty()) {
                word.extend(line.split_whitespace().find(|word| word.starts_with(start)));
            }
        }
        Ok(words)
    }

    pub fn watch(&self, length: Duration) -> Result<ProcessUsage> {
        let (began, cpu, loopback) = (Instant::now(), self.cpu_seconds()?, loopback()?);
        let mut own_bytes = vec![self.memory("RssAnon:")?];
        for _ in 0..SAMPLES {
            thread::sleep(length / SAMPLES);
            own_bytes.push(self.memory("RssAnon:")?);
        }
        let (seconds, [bytes, packets]) = (began.elapsed().as_secs_f64(), self::loopback()?);
        Ok(ProcessUsage {
            core: (self.cpu_seconds()? - cpu) / seconds,
            peak_bytes: self.memory(memory::PEAK)?,
            own_bytes,
            loopback_bytes: (bytes - loopback[0]) / seconds,
            loopback_packets: (packets - loopback[1]) / seconds,
        })
    }

    fn cpu_seconds(&self) -> Result<f64> {
        // The name ends with a bracket. User and system time are the 12th and 13th fields after it.
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.0.id()))?;
        Ok((field(&stat, ") ", 11)? + field(&stat, ") ", 12)?) / JIFFIES_A_SECOND)
    }

    fn memory(&self, label: &str) -> Result<f64> {
        memory::bytes(self.0.id(), label).context("the process has ended")
    }
}

/// Bytes and packets so far.
fn loopback() -> Result<[f64; 2]> {
    let table = fs::read_to_string("/proc/net/dev")?;
    Ok([field(&table, " lo:", 0)?, field(&table, " lo:", 1)?])
}

/// The number that is `place` words after a label.
pub fn field(text: &str, label: &str, place: usize) -> Result<f64> {
    let word = text.split_once(label).and_then(|(_, rest)| rest.split_whitespace().nth(place));
    Ok(word.with_context(|| format!("found no figure after {label:?}"))?.parse()?)
}
