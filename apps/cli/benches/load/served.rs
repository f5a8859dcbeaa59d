//! Runs the real server and bots, and reads how the server kept time from its metrics.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::bare::{DatagramFlow, Packets};
use crate::process::{PinnedProcess, ProcessUsage, field};

const SETPIECE: &str = env!("CARGO_BIN_EXE_setpiece");
/// The longest that the bots may take to connect and kick off.
const CONNECT_TIME: Duration = Duration::from_secs(60);
/// The matches go on for this much longer than they are measured, since they start at different times.
const SPARE_SECONDS: u64 = 10;

pub struct ServerMeasurement {
    pub usage: ProcessUsage,
    pub packets: Packets,
    pub ticks_on_time: f64,
    pub inputs_on_time: f64,
}

struct MetricsPage(String);

impl MetricsPage {
    fn fetch(origin: &str) -> Result<Self> {
        let agent = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build());
        Ok(Self(agent.get(format!("{origin}/metrics")).call()?.body_mut().read_to_string()?))
    }

    fn get(&self, name: &str) -> Result<f64> {
        field(&self.0, &format!("\nsetpiece_{name} "), 0)
    }
}

pub fn measure(matches: usize, length: Duration) -> Result<ServerMeasurement> {
    let data = tempfile::tempdir()?;
    let folder = data.path().to_str().context("the temporary folder's name is not UTF-8")?;
    let free = "127.0.0.1:0";
    let serve = ["serve", "--listen", free, "--http", free, "--data", folder];
    let mut server = PinnedProcess::server(SETPIECE, &serve)?;
    let [invite, origin] = server.announced(["setpiece://", "http://"])?;
    let origin = origin.trim_end_matches('/');

    let count = (matches * crate::PLAYERS).to_string();
    let seconds = (length.as_secs() + SPARE_SECONDS).to_string();
    let fixture = ["--count", &count, "--team-size", "11", "--seconds", &seconds];
    let mut bots = PinnedProcess::clients(
        SETPIECE,
        &[&["bots", "--connect", &invite], &fixture[..]].concat(),
    )?;
    let began = Instant::now();
    while MetricsPage::fetch(origin)?.get("matches")? < matches as f64 {
        ensure!(began.elapsed() < CONNECT_TIME, "the matches did not all start");
        thread::sleep(Duration::from_millis(250));
    }

    let (before, began) = (MetricsPage::fetch(origin)?, Instant::now());
    let usage = server.watch(length)?;
    let (after, seconds) = (MetricsPage::fetch(origin)?, began.elapsed().as_secs_f64());
    ensure!(after.get("matches")? == matches as f64, "a match ended early");
    ensure!(bots.0.wait()?.success(), "not every bot played to the end");

    let count = |name: &str| {
        let name = format!("{name}_total");
        anyhow::Ok(after.get(&name)? - before.get(&name)?)
    };
    let flow = |way: &str| {
        let datagrams = count(&format!("datagrams_{way}"))?;
        anyhow::Ok(DatagramFlow {
            per_second: datagrams / seconds / (matches * crate::PLAYERS) as f64,
            bytes: (count(&format!("datagram_bytes_{way}"))? / datagrams).round() as usize,
        })
    };
    let on_time = count("inputs_on_time")?;
    Ok(ServerMeasurement {
        usage,
        packets: Packets { down: flow("sent")?, up: flow("received")? },
        ticks_on_time: 1.0 - count("late_ticks")? / count("ticks")?,
        inputs_on_time: on_time / (on_time + count("inputs_missed")?),
    })
}
