//! The replay file: what it keeps, and what becomes of one that is cut, altered or strange.

use proptest::prelude::*;
use setpiece_replay::limits::{FLUSH_TICKS, MAX_JSON_BYTES, MAX_TICKS};
use setpiece_replay::{
    BallPose, CapturedTick, EventKind, FileKind, Playback, PlayerPose, ReadError, Replay,
    ReplayFrame, ReplayWriter, Side,
};
use setpiece_sim::{Ball, Card, Decision, Event, Mode, Vec3, Verdict};

use crate::recorded_match::{RecordedMatch, STRIKER, assemble, blocks, seeded};

/// Written by the first release. It is never to be made again.
const VERSION_1: &[u8] = include_bytes!("../fixtures/version-1.replay");

/// Three seconds, which is small enough to damage in every way.
fn short_file() -> Vec<u8> {
    let mut recorded = RecordedMatch::new(Mode::Full);
    recorded.score();
    recorded.run_until(|state| state.tick().0 >= 180);
    recorded.writer.finish()
}

/// The fixture with one change to its blocks, and checks that hold.
fn rewritten(change: impl FnOnce(&mut Vec<([u8; 4], Vec<u8>)>)) -> Result<Replay, ReadError> {
    let mut blocks = blocks(VERSION_1);
    change(&mut blocks);
    Replay::from_bytes(&assemble(VERSION_1, 1, &blocks))
}

#[test]
fn a_file_from_the_first_release_still_plays() {
    let replay = Replay::from_bytes(VERSION_1).unwrap();
    let lines = replay.timeline().map(|line| format!("{} {}", line.clock, line.text));
    assert_eq!(
        lines.collect::<Vec<_>>(),
        [
            "0:01 Shot on target by Zoë </script> (shot)",
            "0:01 With the officials: Goal for Home",
            "0:01 Goal for Home by Zoë </script> (shot)",
            "0:01 Under review: Goal for Home",
            "0:01 Upheld: Goal for Home",
            "0:04 Free kick to Home for a foul by Away 2",
            "0:04 Yellow card for Away 2",
            "0:05 Zoë </script> left the match"
        ]
    );
    assert_eq!((replay.frames().len(), replay.last_frame().score), (120, [1, 0]));
    let frame = &replay.frames()[replay.frame_at(76)];
    assert_eq!((frame.players[1].place, frame.balls[0].place), ([1772, 0, 0], [2045, 48, 4]));
    assert_eq!(frame.players[1].parts[5], [[0, 48, 7], [38, 24, 7]]);
    assert!(!replay.is_cut_short());
}

#[test]
fn a_goal_is_recorded_with_its_scorer_its_move_by_name_and_their_sounds() {
    let mut recorded = RecordedMatch::new(Mode::Full);
    recorded.score();
    let (tick, played) = (recorded.tick(), recorded.state.ball().played.unwrap());
    let shot = recorded.game.playbook()[played.id].clone();
    recorded.run(8);
    let replay = recorded.replay();

    let goal = replay.events().iter().find(|event| event.is_goal()).unwrap();
    assert_eq!((goal.tick, goal.side, goal.player), (tick, Some(Side::Home), Some(STRIKER.0)));
    assert_eq!(goal.with, Some(shot.name));
    let struck =
        replay.events().iter().find(|event| event.kind == EventKind::ShotOnTarget).unwrap();
    let sounds = replay.sounds().iter().map(|sound| (sound.name.as_str(), sound.tick));
    let name = setpiece_playbook::Named::name(shot.form.sound);
    assert_eq!(sounds.collect::<Vec<_>>(), [(name, struck.tick), ("cheer", tick)]);
}

#[test]
fn a_card_is_recorded_whether_or_not_its_foul_had_a_restart() {
    let RecordedMatch { game, state, mut capture, .. } = RecordedMatch::new(Mode::Full);
    let mut foul = crate::recorded_match::call(Decision::Foul);
    (foul.offender, foul.card) = (Some(STRIKER), Some(Card::Red));
    let captured = capture.capture(
        &game,
        &state,
        &[Event::Booked(foul), Event::Referee(foul, Verdict::Given)],
    );
    let told: Vec<_> = captured.events.iter().map(|event| (event.kind, event.player)).collect();
    assert_eq!(
        told,
        [EventKind::RedCard, EventKind::Foul, EventKind::RedCard]
            .map(|kind| (kind, Some(STRIKER.0)))
    );
}

#[test]
fn every_ball_is_recorded_from_when_it_comes() {
    let mut recorded = RecordedMatch::new(Mode::Full);
    recorded.run(7);
    (0..20)
        .for_each(|n| recorded.state.add_ball(Ball::new(Vec3::new(n as f32, 9.0, 20.0), Vec3::X)));
    recorded.run(4);
    let balls = recorded.state.balls().to_vec();
    let replay = recorded.replay();
    assert_eq!(replay.frames().iter().map(|it| it.balls.len()).collect::<Vec<_>>(), [1, 1, 1, 13]);
    for (pose, ball) in replay.last_frame().balls.iter().zip(balls) {
        assert!(pose.position().abs_diff_eq(ball.position, 1.0 / 60.0));
    }
}

#[test]
fn what_has_been_drained_plays_to_within_a_second_of_the_match() {
    let (mut recorded, mut file) = (RecordedMatch::new(Mode::Full), Vec::new());
    recorded.run(FLUSH_TICKS);
    for _ in 0..200 {
        recorded.run(1);
        file.extend(recorded.writer.drain());
        let so_far = Replay::from_bytes(&file).unwrap();
        assert!(so_far.is_cut_short() && recorded.tick() - so_far.last_frame().tick < FLUSH_TICKS);
    }
    file.extend(recorded.writer.finish());
    assert!(!Replay::from_bytes(&file).unwrap().is_cut_short());
}

#[test]
fn a_file_cut_anywhere_plays_up_to_the_cut_and_says_so() {
    let file = short_file();
    let whole = Replay::from_bytes(&file).unwrap();
    let mut lengths = Vec::new();
    for cut in 0..file.len() {
        let read = Replay::from_bytes(&file[..cut]);
        match &read {
            Ok(part) => {
                assert!(part.is_cut_short() && whole.frames().starts_with(part.frames()));
                let told = whole.events().iter().filter(|it| it.tick <= part.last_frame().tick);
                assert!(told.eq(part.events()));
                lengths.push(part.last_frame().tick);
            }
            Err(error) => assert!(*error == ReadError::Empty && lengths.is_empty()),
        }
        // A file system that lost power can give the file its length and not its last bytes.
        let padded = Replay::from_bytes(&[&file[..cut], &vec![0; file.len()]].concat());
        assert!(cut < 8 || padded == read || file[cut] == 0, "cut at {cut}");
    }
    lengths.dedup();
    assert_eq!(lengths, [60, 120, 180]);
}

#[test]
fn a_change_to_any_byte_is_an_error() {
    let file = short_file();
    for at in 0..file.len() {
        for byte in [file[at] ^ 1 << (at % 8), 0].into_iter().filter(|&byte| byte != file[at]) {
            let mut altered = file.clone();
            altered[at] = byte;
            match Replay::from_bytes(&altered) {
                Err(ReadError::Foreign(FileKind::Replay)) if at < 8 => {}
                Err(ReadError::Altered(block)) if block <= at => {}
                other => panic!("byte {at} gave {:?}", other.map(|it| it.is_cut_short())),
            }
        }
    }
}

#[test]
fn a_block_taken_out_or_bytes_added_are_errors() {
    let (file, all) = (short_file(), blocks(&short_file()));
    let [from, to] = [2, 3].map(|count| assemble(&file, 1, &all[..count]).len());
    let shortened = [&file[..from], &file[to..]].concat();
    assert_eq!(Replay::from_bytes(&shortened), Err(ReadError::Altered(from)));
    let lengthened = [file.as_slice(), &[0]].concat();
    assert_eq!(Replay::from_bytes(&lengthened), Err(ReadError::Altered(file.len())));
}

#[test]
fn a_later_version_is_refused_and_later_additions_are_passed_over() {
    let error = Replay::from_bytes(&assemble(VERSION_1, 2, &blocks(VERSION_1))).unwrap_err();
    assert!(error == ReadError::TooNew(2) && error.to_string().contains("upgrade"));

    let later = rewritten(|blocks| {
        blocks.insert(1, (*b"WIND", vec![1, 2, 3]));
        blocks.insert(1, (*b"EVNT", br#"[{"tick":9,"kind":"streaker","speed":3}]"#.to_vec()));
    });
    let (later, plain) = (later.unwrap(), Replay::from_bytes(VERSION_1).unwrap());
    assert!(later.frames() == plain.frames() && later.timeline().eq(plain.timeline()));
}

#[test]
fn contents_that_no_release_writes_are_refused_with_the_reason() {
    let refusal = |tag: &[u8; 4], payload: &[u8]| {
        rewritten(|blocks| blocks.insert(1, (*tag, payload.to_vec()))).unwrap_err().to_string()
    };
    assert!(refusal(b"EVNT", br#"[{"tick":9,"kind":"save","player":4}]"#).contains("cast"));
    assert!(refusal(b"SOND", &vec![b' '; MAX_JSON_BYTES + 1]).contains("limit of 1 MiB"));
    assert!(refusal(b"POSE", &[0; 10]).contains("out of order"));
    assert!(refusal(b"POSE", &[0x40, 28, 0, 0, 0, 0]).contains("impossible"));

    let RecordedMatch { mut header, mut writer, .. } = RecordedMatch::new(Mode::Full);
    let frame = ReplayFrame {
        tick: MAX_TICKS + 1,
        players: vec![PlayerPose::default(); 4],
        ..ReplayFrame::default()
    };
    writer.add(&CapturedTick { frame: Some(frame), ..CapturedTick::default() });
    assert!(Replay::from_bytes(&writer.finish()).unwrap_err().to_string().contains("7 hours"));
    header.ground.length = 1e9;
    let error = Replay::from_bytes(&ReplayWriter::new(&header).finish()).unwrap_err();
    assert!(error.to_string().contains("past the limit"));
}

fn any_frame() -> impl Strategy<Value = ReplayFrame> {
    let pose = any::<([i16; 3], u8, u8, [[[i8; 3]; 2]; 6])>()
        .prop_map(|(place, facing, flags, parts)| PlayerPose { place, facing, flags, parts });
    let ball = any::<([i16; 3], bool)>().prop_map(|(place, moved)| BallPose { place, moved });
    (any::<(u32, [u16; 2])>(), prop::collection::vec(pose, 4), prop::collection::vec(ball, 0..=13))
        .prop_map(|((clock, score), players, balls)| ReplayFrame {
            clock,
            score,
            players,
            balls,
            ..ReplayFrame::default()
        })
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn any_frames_come_back_as_they_were(mut frames in prop::collection::vec(any_frame(), 1..8)) {
        let mut writer = ReplayWriter::new(Replay::from_bytes(VERSION_1).unwrap().header());
        for (frame, tick) in frames.iter_mut().zip((0..).step_by(25)) {
            frame.tick = tick;
            writer.add(&CapturedTick { tick, frame: Some(frame.clone()), ..CapturedTick::default() });
        }
        let replay = Replay::from_bytes(&writer.finish()).unwrap();
        prop_assert_eq!(replay.frames(), frames);
    }

    #[test]
    fn damage_behind_good_checks_is_refused_or_plays(
        changes in prop::collection::vec(any::<(prop::sample::Index, prop::sample::Index, u8)>(), 1..4),
    ) {
        let read = rewritten(|blocks| {
            for (block, at, byte) in changes {
                let last = blocks.len() - 1;
                *at.get_mut(&mut block.get_mut(&mut blocks[..last]).1) = byte;
            }
        });
        match read {
            Ok(replay) => {
                prop_assert_eq!(&Replay::from_bytes(&replay.to_bytes()).unwrap(), &replay);
                prop_assert!(replay.timeline().all(|line| !line.text.is_empty()));
                let mut playback = Playback::new(replay.into());
                playback.seek(99.5);
                prop_assert!(playback.scene().players.iter().all(|it| it.position.is_finite()));
            }
            Err(error) => prop_assert!(matches!(error, ReadError::Invalid(_)), "{error}"),
        }
    }
}
