//! Frame data follows a move's values, and nothing else in its playbook.

use std::sync::Arc;

use setpiece_compiler::{Sources, compile};
use setpiece_playbook::{
    Action, Category, Condition, Draft, FrameData, Kind, Micros, MoveDraft, MoveId, Named, Part,
    Set, Ticks,
};
use setpiece_sim::internal::record_drill;
use setpiece_sim::{Foot, frame_data};

/// Measures the only move of a playbook: one of a kind's defaults, after `change`.
fn alone(kind: Kind, change: impl FnOnce(&mut Draft)) -> FrameData {
    let mut draft = Draft::default();
    draft.moves.push(MoveDraft::new("Only", "Tool", kind, Category::Strike));
    change(&mut draft);
    frame_data(&draft.build().unwrap().into(), MoveId(0))
}

#[test]
fn every_shipped_move_is_measured_and_all_but_feints_touch_in_their_window() {
    let playbook = Arc::new(compile(&Sources::builtin()).playbook.unwrap());
    for (id, each) in playbook.iter() {
        let (data, duration) = (frame_data(&playbook, id), each.timing.duration.ticks());
        let window = each.form.window(duration);
        assert_eq!(
            [data.windup.0, data.active.0, data.recovery.0],
            [window.start, window.end - window.start, duration.0 - window.end],
            "{}",
            each.name
        );
        let first = data.contact.map(|contact| contact.first.0);
        assert_eq!(first.is_none(), each.kind() == Kind::Feint, "{}", each.name);
        assert!(first.is_none_or(|tick| window.contains(&tick)), "{}", each.name);
    }
}

#[test]
fn other_moves_names_cooldowns_and_the_pitch_make_no_difference() {
    for &kind in Kind::ALL {
        let mut draft = Draft::one_of_each_kind();
        let mut last = MoveDraft::new("zzz", "Other", kind, Category::Strike);
        last.cooldown = Some(Micros(0));
        draft.moves.push(last);
        draft.rules.pitch.length = 200.0;
        let playbook = Arc::new(draft.build().unwrap());
        let crowded = frame_data(&playbook, playbook.find("zzz").unwrap());
        assert_eq!(crowded, alone(kind, |_| {}), "{kind}");
        assert_eq!(crowded.contact.is_none(), kind == Kind::Feint, "{kind}");
    }
}

#[test]
fn speed_changes_the_flight_and_spread_does_not() {
    let lob = |speed, spread| {
        let data = alone(Kind::Lob, |draft| {
            let Action::Lob(lob) = &mut draft.moves[0].action else { unreachable!() };
            (lob.speed, lob.spread) = (speed, spread);
        });
        data.contact.unwrap()
    };
    let (slow, fast) = (lob(60.0, 0.0), lob(90.0, 0.0));
    assert!((slow.exit_speed - 60.0).abs() < 0.1 && (fast.exit_speed - 90.0).abs() < 0.1);
    assert!(fast.range > slow.range * 1.5 && fast.apex > slow.apex * 1.5);
    assert_eq!(lob(60.0, 45.0), slow);
}

#[test]
fn without_air_a_lob_flies_the_textbook_parabola() {
    let data = alone(Kind::Lob, |draft| {
        (draft.rules.ball.drag, draft.rules.ball.magnus) = (0.0, 0.0);
        let Action::Lob(lob) = &mut draft.moves[0].action else { unreachable!() };
        (lob.speed, lob.lift) = (70.0, 45.0);
    });
    let (contact, range) = (data.contact.unwrap(), 70.0 * 70.0 / 35.0);
    assert!((contact.range - range).abs() < 1.5, "{}", contact.range);
    assert!((contact.apex - range / 4.0).abs() < 1.0, "{}", contact.apex);
    let [first, last] = [contact.flight[0], *contact.flight.last().unwrap()];
    assert!((last[0] - first[0] - contact.range).abs() < 0.01 && last[1] == 0.5);
}

#[test]
fn reach_follows_the_hitbox_until_the_rules_cap_it() {
    let reach = |hitbox| alone(Kind::Knock, |draft| draft.moves[0].form.hitbox = hitbox).reach;
    assert!((reach(1.0) - reach(0.5) - 0.5).abs() < 0.01);
    assert!((reach(8.0) - 4.0).abs() < 0.01);
}

#[test]
fn conditions_are_made_true() {
    use Condition::{Airborne, BallHigh, BallLow, Keeper, WindingUp, WithBall};
    let when = |kind, condition| alone(kind, |it| it.moves[0].form.when = Set::of(&[condition]));
    for condition in [Airborne, BallHigh, BallLow, Keeper, WithBall] {
        assert!(when(Kind::Shot, condition).contact.is_some(), "{condition}");
    }
    assert!(when(Kind::Feint, WindingUp).starts);
}

#[test]
fn a_move_that_cannot_touch_has_phases_and_no_contact() {
    let data = alone(Kind::Volley, |draft| {
        let Action::Volley(volley) = &mut draft.moves[0].action else { unreachable!() };
        volley.clearance = 8.0;
    });
    assert_eq!((data.starts, data.windup, data.contact), (true, Ticks(9), None));
}

#[test]
fn the_longest_and_the_shortest_moves_are_measured() {
    for seconds in [0.05, 10.0] {
        for kind in [Kind::Shot, Kind::Header, Kind::Throw, Kind::Slide] {
            let duration = Micros::from_seconds(seconds);
            let data = alone(kind, |draft| draft.timing_mut(Category::Strike).duration = duration);
            assert_eq!(data.windup.0 + data.active.0 + data.recovery.0, duration.ticks().0);
        }
    }
}

#[test]
fn a_recording_shows_what_was_measured_and_mirrors_for_the_left_foot() {
    let playbook = Arc::new(compile(&Sources::builtin()).playbook.unwrap());
    for (id, each) in playbook.iter() {
        let [right, left] = [Foot::Right, Foot::Left].map(|foot| record_drill(&playbook, id, foot));
        let (data, frames) = (&right.data, &right.take.frames);
        assert_eq!(*data, frame_data(&playbook, id));
        let touch = frames.iter().position(|frame| frame.touched);
        assert_eq!(touch, data.contact.as_ref().map(|it| (it.first.0 + data.charge.0) as usize));
        let armed = frames.iter().filter(|frame| !frame.hitboxes.is_empty()).count() as u32;
        assert_eq!(
            armed,
            if each.form.limbs.is_empty() { 0 } else { data.active.0 },
            "{}",
            each.name
        );
        if each.kind() == Kind::Shot {
            let at = touch.unwrap();
            let [one, other] = [(&right, Part::RightLeg), (&left, Part::LeftLeg)]
                .map(|(it, leg)| it.take.frames[at].body.parts[leg.index()].to);
            assert!(one.distance(other.with_z(-other.z)) < 0.01, "{}", each.name);
        }
    }
}

#[test]
fn a_recording_says_by_how_much_a_still_ball_was_missed() {
    let missed_by = |hitbox: f32| {
        let mut draft = Draft::default();
        let mut only = MoveDraft::new("Only", "Tool", Kind::Knock, Category::Strike);
        (only.form.hitbox, only.form.pose) = (hitbox, Vec::new());
        draft.moves.push(only);
        let recording = record_drill(&draft.build().unwrap(), MoveId(0), Foot::Right);
        recording.missed_take.map(|take| take.miss.unwrap().1)
    };
    let gap = missed_by(0.5).unwrap();
    assert!(
        missed_by(0.5 + gap - 0.05).is_some() && missed_by(0.5 + gap + 0.05).is_none(),
        "{gap}"
    );
}
