//! The ring buffer, the clips that goals and reviews freeze, and the looks of those who left.

use setpiece_replay::limits::{CLIP_AFTERMATH, CLIP_LEAD_IN, MAX_RING_EVENTS, RING_TICKS};
use setpiece_replay::{
    CapturedTick, Clip, ClipId, ClipReason, EventKind, MatchStatus, PersonId, Replay, ReplayEvent,
    RingBuffer,
};
use setpiece_sim::{Decision, Mode, Panel, Ruling};

use crate::recorded_match::{RecordedMatch, STRIKER, call};

fn open(clip: &Clip) -> Replay {
    Clip::unpack(&clip.packed).unwrap()
}

fn scorer(clip: &Clip) -> String {
    let replay = open(clip);
    let goal = replay.events().iter().rfind(|event| event.is_goal()).unwrap();
    replay.header().look(goal.player).unwrap().name.clone()
}

fn shown(recorded: &RecordedMatch) -> Vec<(u32, ClipReason)> {
    recorded.shown.iter().map(|clip| (clip.id.0, clip.reason)).collect()
}

#[test]
fn the_ring_holds_the_last_32_seconds_at_15_hz_with_their_sounds() {
    let mut recorded = RecordedMatch::new(Mode::Semi);
    recorded.whistle(call(Decision::Foul));
    let heard = recorded.tick();
    recorded.run_until(|state| state.tick().0 >= heard / 4 * 4 + 32 * 60);
    let recent = recorded.ring_contents();
    assert_eq!(recent.frames().len(), 32 * 15 + 1);
    assert_eq!(recent.last_frame().tick, recorded.tick());
    assert!(recent.frames().windows(2).all(|pair| pair[1].tick - pair[0].tick == 4));
    let has_whistle = |replay: &Replay| replay.sounds().iter().any(|sound| sound.tick == heard);
    assert!(has_whistle(&recent));
    recorded.run(4);
    assert!(!has_whistle(&recorded.ring_contents()));
}

#[test]
fn a_flood_of_events_does_not_grow_the_ring() {
    let (replay, mut ring) = (RecordedMatch::new(Mode::Full).replay(), RingBuffer::default());
    let events = vec![ReplayEvent::new(1, EventKind::Woodwork); 2 * MAX_RING_EVENTS];
    ring.add(CapturedTick {
        frame: Some(replay.first_frame().clone()),
        events,
        ..CapturedTick::default()
    });
    assert_eq!(ring.cut(replay.header().clone(), 0).unwrap().events().len(), MAX_RING_EVENTS);
}

#[test]
fn a_goal_freezes_its_build_up_and_aftermath_which_outlast_the_ring() {
    let mut recorded = RecordedMatch::new(Mode::Full);
    recorded.run(CLIP_LEAD_IN);
    recorded.score();
    let scored = recorded.tick();
    recorded.run(RING_TICKS + 100);
    let clip = open(recorded.clip_recorder.clips().next().unwrap());
    assert!(clip.first_frame().tick.abs_diff(scored - CLIP_LEAD_IN) < 4);
    assert!(clip.last_frame().tick.abs_diff(scored + CLIP_AFTERMATH) < 4);
    assert_eq!((clip.first_frame().score, clip.last_frame().score), ([0, 0], [1, 0]));
    assert!(clip.header().title.starts_with("Goal for Home by Zoë"));
}

#[test]
fn the_fifteenth_clip_pushes_out_the_first() {
    let mut recorded = RecordedMatch::new(Mode::Semi);
    for goals in 1..=15 {
        recorded.whistle(call(Decision::Goal));
        recorded.run(CLIP_AFTERMATH + 4);
        let kept: Vec<_> = recorded.clip_recorder.clips().map(|clip| clip.id).collect();
        assert_eq!(kept, (goals.max(14) - 13..=goals).map(ClipId).collect::<Vec<_>>());
    }
}

#[test]
fn another_call_freezes_a_clip_only_when_it_is_reviewed_and_a_goal_never_freezes_two() {
    let mut recorded = RecordedMatch::new(Mode::Semi);
    recorded.whistle(call(Decision::Offside));
    recorded.run(CLIP_AFTERMATH + 4);
    assert_eq!(shown(&recorded), []);
    recorded.rule(&[Ruling::Review(Panel::Officials)]);
    assert_eq!(shown(&recorded), [(1, ClipReason::Review)]);
    assert_eq!(open(&recorded.shown[0]).header().title, "Free kick to Home for offside");

    recorded.whistle(call(Decision::Goal));
    recorded.run(CLIP_AFTERMATH + 4);
    recorded.rule(&[Ruling::Review(Panel::Public)]);
    assert_eq!(shown(&recorded)[1..], [(2, ClipReason::Goal), (2, ClipReason::Review)]);
    assert_eq!(recorded.clip_recorder.clips().count(), 2);
}

#[test]
fn a_goal_confirmed_after_the_ring_has_turned_over_still_shows_the_shot() {
    let mut recorded = RecordedMatch::new(Mode::Manual);
    recorded.score();
    recorded.run(RING_TICKS + 100);
    assert_eq!(shown(&recorded), []);
    recorded.rule(&[Ruling::Confirm]);
    let clip = open(&recorded.shown[0]);
    assert!(clip.events().iter().any(|event| event.kind == EventKind::ShotOnTarget));
    assert_eq!(clip.last_frame().status, MatchStatus::Deciding);
    assert_eq!(scorer(&recorded.shown[0]), recorded.header.cast[1].name);
}

#[test]
fn footage_that_was_set_aside_is_what_the_ring_held() {
    let mut recorded = RecordedMatch::new(Mode::Manual);
    recorded.score();
    recorded.run(CLIP_AFTERMATH + 4);
    let held = recorded.ring_contents();
    recorded.run(RING_TICKS + 100);
    recorded.rule(&[Ruling::Confirm]);
    let clip = open(&recorded.shown[0]);
    assert!(clip.frames().len() + 1 >= held.frames().len() && !clip.sounds().is_empty());
    assert!(held.frames().starts_with(clip.frames()) && held.sounds().starts_with(clip.sounds()));
}

#[test]
fn a_clip_shows_its_scorer_until_24_more_have_left_before_it_froze() {
    for (later_leavers, name) in [(23, "Zoë </script>"), (24, "No. 2")] {
        let mut recorded = RecordedMatch::new(Mode::Full);
        recorded.score();
        let looks = recorded.clip_recorder.looks();
        looks.depart(PersonId(STRIKER.0.into()));
        for person in (100..100 + later_leavers).map(PersonId) {
            looks.arrive(person, recorded.header.cast[0].clone());
            looks.depart(person);
        }
        recorded.run(CLIP_AFTERMATH + 4);
        assert_eq!(scorer(&recorded.shown[0]), name);
    }
}

#[test]
fn a_goals_clip_is_listed_at_the_time_of_the_goal() {
    let mut recorded = RecordedMatch::new(Mode::Semi);
    recorded.run(59);
    recorded.whistle(call(Decision::Goal));
    let scored_at = recorded.state.clock().0;
    recorded.run(200);
    let clip = Clip::unpack(&recorded.shown[0].packed).unwrap();
    assert!(clip.last_frame().clock > scored_at + 60);
    assert_eq!(clip.subject_time().0, scored_at);
}
