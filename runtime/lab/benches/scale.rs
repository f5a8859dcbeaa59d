//! Checks that ten times the length of a match, or ten times the moves, cost at most about ten
//! times the CPU time and the memory: to play it, to record it, and to read what was recorded.

use std::hint::black_box;
use std::io::{Write, stdout};
use std::mem::forget;
use std::process::ExitCode;
use std::sync::Arc;

use cpu_time::ThreadTime;
use setpiece_bots::Squad;
use setpiece_playbook::limits::MAX_MOVES;
use setpiece_playbook::{Draft, MoveId, TICK_RATE, Ticks};
use setpiece_replay::{InputLog, MatchRecorder, Replay, ReplayHeader};
use setpiece_sim::{Events, Game, Setup};

const ROUNDS: usize = 3;
/// Times vary from run to run, and a list's room grows in doublings.
const ABOUT_TEN: f64 = 13.0;

/// The minutes of a match of 5 v 5, and the moves of its playbook.
type Size = (u32, usize);

fn game((minutes, moves): Size) -> Game {
    let mut draft = Draft::one_of_each_kind();
    draft.moves = draft.moves.iter().cycle().take(moves).cloned().collect();
    draft.moves.iter_mut().enumerate().for_each(|(at, each)| each.name += &at.to_string());
    let mut setup = Setup::even(5);
    setup.length = Ticks(minutes * 60 * TICK_RATE);
    // As in `lab worth`, so that looking a move up among the denied ones is measured too.
    setup.denied[0] = (0..moves as u16).step_by(2).map(MoveId).collect();
    Game::new(Arc::new(draft.build().expect("it is valid")), setup).expect("5 v 5 is allowed")
}

/// The match's replay and its input log.
fn record(game: &Game) -> [Vec<u8>; 2] {
    let (mut squad, mut state, mut events) = (Squad::new(game), game.start(), Events::default());
    let (mut recorder, mut log) =
        (MatchRecorder::new(&ReplayHeader::new(game)), InputLog::new(game));
    while !state.is_over() {
        let inputs = squad.think(game, &state);
        game.step(&mut state, inputs, &mut events);
        recorder.record(game, &state, &events);
        log.record(inputs, &[], &state);
    }
    [recorder.finish(), log.finish()]
}

type Job = fn(Size, &[Vec<u8>; 2]);

const JOBS: [(&str, Job); 4] = [
    ("Play", |size, _| {
        let game = game(size);
        black_box(setpiece_lab::play(&game, Squad::new(&game), |_, _| {}));
    }),
    ("Play and record", |size, _| _ = black_box(record(&game(size)))),
    // It is kept, or else only the small one would be read into pages that were already mapped.
    ("Read the replay", |_, files| forget(Replay::from_bytes(&files[0]).expect("it reads"))),
    ("Check the log", |_, files| {
        assert_eq!(InputLog::check(&files[1]).expect("it reads").difference, None);
    }),
];

/// A job whose cost goes with the square of the length, which the check must fail.
const CONTROL: Job = |(minutes, _), files| {
    (0..minutes / 10).for_each(|_| _ = black_box(Replay::from_bytes(&files[0])));
};

/// Milliseconds of CPU time, as the mean of some runs, and the most megabytes allocated in one.
fn cost(job: Job, (size, files): &(Size, [Vec<u8>; 2]), runs: u32) -> [f64; 2] {
    let started = ThreadTime::now();
    let memory = (0..runs).map(|_| allocation_counter::measure(|| job(*size, files)).bytes_max);
    let most = memory.max().unwrap_or(0);
    [started.elapsed().as_secs_f64() * 1e3 / f64::from(runs), most as f64 / 1e6]
}

/// Prints what a job costs at two sizes, and says whether the second is within ten times or so.
fn scales(name: &str, job: Job, cases: &[(Size, [Vec<u8>; 2]); 2]) -> bool {
    // A short match is run as many times as fill the long one, and they take turns, so that both
    // meet as much of the machine's noise.
    let [(short, _), (long, _)] = [cases[0].0, cases[1].0];
    let rounds =
        [(); ROUNDS].map(|()| [cost(job, &cases[0], long / short), cost(job, &cases[1], 1)]);
    let [usual, large] = [0, 1].map(|case| {
        rounds
            .iter()
            .fold([f64::MAX; 2], |best, it| if it[case][0] < best[0] { it[case] } else { best })
    });
    let [time, memory] = [0, 1].map(|at| large[at] / usual[at]);
    let holds = time <= ABOUT_TEN && memory <= ABOUT_TEN;
    let _ = writeln!(
        stdout(),
        "{} {name:<18}{:>7.1} to {:>7.1} ms, {time:>5.1} times; {:>6.2} to {:>6.2} MB, {memory:>4.1} times",
        if holds { "  ok  " } else { " over " },
        usual[0],
        large[0],
        usual[1],
        large[1],
    );
    holds
}

fn main() -> ExitCode {
    // `cargo test --all-targets` runs this too, unoptimised, where times would mean nothing.
    if !std::env::args().any(|arg| arg == "--bench") {
        return ExitCode::SUCCESS;
    }
    let mut passed = true;
    for sizes in [[(10, 60), (100, 60)], [(10, 60), (10, 600)], [(10, 410), (10, MAX_MOVES)]] {
        let [(minutes, moves), (longer, more)] = sizes;
        let _ =
            writeln!(stdout(), "{minutes} minutes with {moves} moves, then {longer} with {more}");
        let cases = sizes.map(|size| (size, record(&game(size))));
        JOBS.into_iter().for_each(|(name, job)| passed &= scales(name, job, &cases));
        if longer > minutes {
            passed &= !scales("Control, squared", CONTROL, &cases);
        }
    }
    if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
