//! A client's own work for one frame at 60 Hz, drawing aside: 11 v 11, beside 1 v 1 as a baseline.
//!
//! A match is played through the real hub and clients, at 100 ms of ping. The testbed steps them all
//! in one call, so the frame is charged with the whole of it: every other client, their bots and the
//! server. That is an upper bound, and the benchmark fails if its 99th percentile is 2 ms or more.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use setpiece_bots::Bot;
use setpiece_compiler::{Sources, compile};
use setpiece_netsim::{Faults, Testbed};
use setpiece_playbook::Playbook;
use setpiece_presentation::{
    Binds, CameraController, CameraSubject, ControlContext, Controls, DribblerLead, InputKey,
    PlayerSettings, SceneBuilder, ScenePose, Shapes, live_header, match_text,
};
use setpiece_sim::internal::flat;

const FRAMES: usize = 3600;
const SECONDS: f32 = 1.0 / 60.0;
const BUDGET: Duration = Duration::from_millis(2);

/// For each frame: the testbed's tick, and the last client's scene.
fn play(playbook: &Arc<Playbook>, players: usize) -> Vec<[Duration; 2]> {
    let links = vec![Faults::ping(100); players];
    let mut bed = Testbed::kick_off(playbook, &links, players > 2, 1).expect("the match starts");
    let (mut bots, mut controls) = (BTreeMap::new(), Controls::default());
    let (mut scene_builder, mut camera_controller, settings) =
        (SceneBuilder::default(), CameraController::default(), PlayerSettings::default());
    let mut dribbler_lead = DribblerLead::default();
    let binds = Binds::new(playbook, &BTreeMap::new());
    let [forward, kick] =
        ["W", "MouseLeft"].map(|name| InputKey::named(name).expect("it is a key"));
    controls.key_event(forward, true);

    let frame = |number| {
        // The last player chases the ball and kicks twice a second, which keeps the assist busy.
        controls.key_event(kick, number % 30 < 5);
        let started = Instant::now();
        let ticked = bed.tick(|seat, view| {
            let me = view.player.expect("every seat plays");
            if seat + 1 < players {
                return bots
                    .entry(me)
                    .or_insert_with(|| Bot::new(me, 1))
                    .think(view.game, view.state);
            }
            let ahead =
                flat(view.state.ball().position - view.state[me].body.position).normalize_or_zero();
            controls.input(
                view.game,
                view.state,
                me,
                &binds,
                ControlContext { ahead, ..ControlContext::default() },
            )
        });
        ticked.expect("the links hold");
        let network = started.elapsed();

        let client = bed.clients().last().expect("there are clients");
        let mut scene = client.scene(client.next_tick()).expect("the match is on");
        let me = scene.view.player.expect("it plays");
        dribbler_lead.lead(&mut scene.players, scene.view.state, me, SECONDS);
        let (view, poses) =
            (scene.view, ScenePose::live(&scene.players, &scene.balls, scene.view.state.period()));
        let header = live_header(view.game, view.lineup, client.roster());
        let subject = CameraSubject {
            player: view.state[me].body.position,
            ball: poses.ball(),
            attack: -1.0,
            has_changed_ends: poses.has_changed_ends,
        };
        let (camera, mut shapes) =
            (camera_controller.follow(subject, &settings, 16.0 / 9.0, SECONDS), Shapes::default());
        scene_builder.build(&mut shapes, &header, &poses, camera.eye, SECONDS);
        black_box(binds.clone().moves(playbook, view.state[me].moves.equipped));
        black_box((
            shapes,
            match_text::clock(view.game, view.state),
            match_text::stoppage(&header, view.state, Some(me)),
        ));
        [network, started.elapsed() - network]
    };
    (0..FRAMES).map(frame).collect()
}

/// The median and the 99th percentile.
fn spread(times: impl Iterator<Item = Duration>) -> [Duration; 2] {
    let mut times: Vec<_> = times.collect();
    times.sort();
    [50, 99].map(|percent| times[times.len() * percent / 100])
}

fn main() -> std::io::Result<ExitCode> {
    let playbook =
        compile(&Sources::builtin()).playbook.expect("the shipped playbook compiles").into();
    let (mut out, mut worst) = (std::io::stdout(), Duration::ZERO);
    writeln!(out, "microseconds a frame, as median / 99th percentile of {FRAMES}")?;
    for players in [2, 22] {
        let frames = play(&playbook, players);
        let [network, scene] = [0, 1].map(|part| spread(frames.iter().map(|it| it[part])));
        let whole = spread(frames.iter().map(|it| it[0] + it[1]));
        let show = |[median, high]: [Duration; 2]| {
            format!("{} / {}", median.as_micros(), high.as_micros())
        };
        let (side, [network, scene, bound]) = (players / 2, [network, scene, whole].map(show));
        writeln!(
            out,
            "{side} v {side}: scene {scene}, all clients and the server {network}, together {bound}"
        )?;
        worst = worst.max(whole[1]);
    }
    Ok(if worst < BUDGET { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
