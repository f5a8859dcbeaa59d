//! The netcode's figures, each held to its bound: duels, an hour of honest play, and bandwidth.
//!
//! Any arguments choose among `duels`, `honest` and `bandwidth`. Only the last runs in real time.

use std::io::Write;
use std::process::{Command, ExitCode};
use std::sync::Arc;

use serde_json::Value;
use setpiece_bots::Bot;
use setpiece_compiler::{Sources, compile};
use setpiece_hub::HubEvent;
use setpiece_netsim::{Faults, Testbed};
use setpiece_playbook::{Playbook, TICK_RATE};

/// A position and a quaternion.
const TRANSFORM_BYTES: f64 = 28.0;
/// UDP and IPv4, then QUIC's header, tag and frame, with no acknowledgement.
const PACKET_BYTES: f64 = 28.0 + 21.0;

#[derive(Default)]
struct BoundChecks {
    failed: bool,
}

impl BoundChecks {
    fn line(&mut self, holds: bool, text: &str) {
        self.failed |= !holds;
        let _ = writeln!(std::io::stdout(), "{} {text}", if holds { "ok  " } else { "FAIL" });
    }
}

fn setpiece(args: &str) -> Value {
    let mut command = Command::new(env!("CARGO_BIN_EXE_setpiece"));
    let cache = env!("CARGO_TARGET_TMPDIR");
    let output = command
        .args(args.split(' '))
        .arg("--json")
        .env("XDG_CACHE_HOME", cache)
        .output()
        .expect("it starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).expect("it prints JSON")
}

fn duels(checks: &mut BoundChecks) {
    let (usual, worst) = ("--jitter 10 --loss 2", "--jitter 100");
    for (ping, faults, control, count) in [
        ("40,120", usual, false, 10_000),
        ("20,250", usual, false, 10_000),
        ("100,800", worst, false, 10_000),
        ("40,120", usual, true, 2_000),
        ("100,800", worst, true, 500),
    ] {
        for head_start in [0, 2] {
            let flag = if control { " --control" } else { "" };
            let args =
                format!("--ping {ping} {faults} --head-start {head_start} --count {count}{flag}");
            let result = setpiece(&format!("duel builtin {args}"));
            let [a, b] = [0, 1]
                .map(|at| 100.0 * result["wins"][at].as_f64().unwrap_or(0.0) / f64::from(count));
            let is_fair = if head_start == 0 {
                (a - 50.0).abs().max((b - 50.0).abs()) <= 2.0
            } else {
                b >= 95.0
            };
            checks.line(
                is_fair != control && result["flagged"] == 0 && result["denied"] == 0,
                &format!("{args}: A {a:.2}%, B {b:.2}%, {} denied", result["denied"]),
            );
        }
    }
}

/// Has bots play through the netcode, and returns how many claims drifted and were flagged.
fn play(playbook: &Arc<Playbook>, links: &[Faults], seconds: u32) -> (Testbed, [u32; 2]) {
    let mut bed = Testbed::kick_off(playbook, links, true, 1).expect("a match starts");
    let (mut bots, mut drifts) = (vec![None; links.len()], [0; 2]);
    for _ in 0..seconds * TICK_RATE {
        let think = |seat: usize, view: &setpiece_prediction::View<'_>| {
            let bot = bots[seat].get_or_insert_with(|| Bot::new(view.player.expect("a player"), 1));
            bot.think(view.game, view.state)
        };
        bed.tick(think).expect("nobody is dropped");
        while let Some(event) = bed.poll_event() {
            if let HubEvent::Drift { flagged, .. } = event {
                drifts = [drifts[0] + 1, drifts[1] + u32::from(flagged)];
            }
        }
    }
    (bed, drifts)
}

fn honest(playbook: &Arc<Playbook>, checks: &mut BoundChecks) {
    let links = [250, 250, 250, 200, 160, 120, 90, 60, 40, 20].map(|ping| {
        let mut faults = Faults::ping(ping);
        (faults.jitter, faults.loss, faults.duplicates) = (20, 5.0, 1.0);
        faults.stall = if ping % 40 == 0 { 150 } else { 0 };
        faults
    });
    let (bed, [drifted, flagged]) = play(playbook, &links, 3600);
    let counts = bed.hub().input_counts();
    let (touches, lost) = bed
        .clients()
        .map(|it| it.stats())
        .fold((0, 0), |sum, it| (sum.0 + it.touches, sum.1 + it.touches_lost));
    let is_playing = bed.state().is_some_and(|state| !state.is_over());
    checks.line(
        is_playing && counts.claims > 1000 && (drifted, flagged, counts.denied) == (0, 0, 0),
        &format!("an hour of 5 v 5: {drifted} drifted, {flagged} flagged, {lost} of {touches} predicted touches lost, {counts:?}"),
    );
}

fn bandwidth(playbook: &Arc<Playbook>, checks: &mut BoundChecks) {
    let kbit = |bytes: f64| (bytes + PACKET_BYTES) * 30.0 * 8.0 / 1000.0;
    let plain = kbit(23.0 * TRANSFORM_BYTES);
    for ping in [0, 40, 120, 250] {
        let [datagrams, bytes] =
            play(playbook, &[Faults::ping(ping); 22], 60).0.datagrams_sent_down();
        let mean = bytes as f64 / datagrams as f64;
        let text = format!(
            "11 v 11 at {ping} ms: {mean:.0} bytes a snapshot, {:.1} kbit/s, against {plain:.0} as f32 transforms",
            kbit(mean)
        );
        checks.line(kbit(mean) < plain / 3.0, &text);
    }
    for ping in [0, 120] {
        let result = setpiece(&format!("demo builtin --team-size 11 --seconds 20 --ping {ping}"));
        let [down, up, rate] = ["kbit_down", "kbit_up", "snapshot_rate"]
            .map(|key| result[key].as_f64().unwrap_or(f64::NAN));
        let text = format!(
            "11 v 11 over QUIC at {ping} ms: {down:.1} kbit/s down, {up:.1} up, {rate:.1} snapshots a second"
        );
        checks.line(down <= 64.0 && up <= 48.0 && rate > 29.0, &text);
    }
}

fn main() -> ExitCode {
    let parts: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let wants = |part: &str| parts.is_empty() || parts.iter().any(|each| each == part);
    let playbook =
        Arc::new(compile(&Sources::builtin()).playbook.expect("the shipped playbook compiles"));
    let mut checks = BoundChecks::default();
    if wants("duels") {
        duels(&mut checks);
    }
    if wants("honest") {
        honest(&playbook, &mut checks);
    }
    if wants("bandwidth") {
        bandwidth(&playbook, &mut checks);
    }
    if checks.failed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
