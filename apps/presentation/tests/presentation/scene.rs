//! What a frame draws, and the scoresheet.

use std::collections::VecDeque;
use std::sync::Arc;

use setpiece_playbook::{Named, Part, Ticks};
use setpiece_presentation::{
    CELEBRATION_SECONDS, DribblerLead, MARKER_SECONDS, Markers, SceneBuilder, ScenePose,
    Scoresheet, Shapes, celebration_angles, marker_cue, match_text,
};
use setpiece_protocol::PeerId;
use setpiece_replay::{MatchRecorder, Playback, Replay, ReplayHeader};
use setpiece_sim::{Aim, Call, Decision, Event, Events, PlayerId, Team, Vec3, Verdict};

use crate::scenario::{ME, Scenario};

fn shapes(header: &ReplayHeader, poses: &ScenePose) -> Shapes {
    let mut shapes = Shapes::default();
    SceneBuilder::default().build(&mut shapes, header, poses, Vec3::Y * 20.0, 0.0);
    shapes
}

#[test]
fn a_kicking_boot_is_drawn_on_its_hitbox_both_live_and_in_a_replay() {
    let mut scenario = Scenario::behind_ball(60.0);
    scenario.keys("MouseLeft -MouseLeft").play(16);
    let (header, foot) =
        (ReplayHeader::new(&scenario.game), scenario.state[ME].limb(Part::RightLeg).to);
    assert!(foot.y > 1.0, "{foot}");

    let mut recorder = MatchRecorder::new(&header);
    recorder.record(&scenario.game, &scenario.state, &Events::default());
    let playback = Playback::new(Arc::new(Replay::from_bytes(&recorder.finish()).unwrap()));
    for poses in [
        ScenePose::live(scenario.state.players(), scenario.state.balls(), scenario.state.period()),
        ScenePose::recorded(&playback.scene()),
    ] {
        assert!(shapes(&header, &poses).0.iter().any(|it| it.centre.distance(foot) < 0.35));
    }
}

#[test]
fn each_sender_has_one_marker_and_it_fades() {
    let mut markers = Markers::default();
    for (peer, x) in [(1, 5.0), (2, 6.0), (1, 7.0)] {
        markers.receive(PeerId(peer), &marker_cue(Vec3::X * x));
    }
    assert!(markers.iter().map(|it| it.1.x).eq([6.0, 7.0]));
    markers.show(&mut Shapes::default(), MARKER_SECONDS);
    assert_eq!(markers.iter().count(), 0);
}

#[test]
fn every_celebration_moves_and_then_comes_to_rest() {
    for count in 0..4 {
        let moves = |seconds| {
            Part::ALL.iter().any(|&part| celebration_angles(count, seconds, part) != [0.0; 2])
        };
        assert!(moves(1.0) && !moves(CELEBRATION_SECONDS));
    }
}

#[test]
fn another_players_dribble_is_drawn_at_their_feet() {
    // Six ticks of ping and interpolation lie between the dribbler's snapshot and the ball.
    let (mut scenario, mut dribbler_lead) = (Scenario::behind_ball(3.0), DribblerLead::default());
    let (mut past, mut errors) = (VecDeque::new(), [0.0_f32; 2]);
    scenario.keys("4 W MouseLeft");
    for tick in 0..150 {
        scenario.play(1);
        past.push_back(scenario.state.players().to_vec());
        let Some(mut drawn) = (tick >= 6).then(|| past.pop_front().unwrap()) else { continue };
        let late = drawn[0].body.position;
        dribbler_lead.lead(&mut drawn, &scenario.state, PlayerId(1), 1.0 / 60.0);
        for (error, at) in
            errors.iter_mut().zip([late, drawn[0].body.position]).filter(|_| tick > 60)
        {
            *error = error.max(at.distance(scenario.state[ME].body.position));
        }
        assert_eq!(drawn[2], scenario.state.players()[2]);
    }
    assert!(errors[0] > 1.5 && errors[1] < 0.4, "{errors:?}");
}

#[test]
fn the_scoresheet_drops_a_goal_that_is_overturned() {
    let (game, mut sheet) = (Scenario::behind_ball(1.0).game, Scoresheet::default());
    let (header, goal) = (ReplayHeader::new(&game), |team| Event::Goal { team, by: None });
    let verdict = |what, it| Event::Referee(Call::new(what, Team::Home, Aim::default()), it);
    let events = [
        goal(Team::Home),
        verdict(Decision::Goal, Verdict::Upheld),
        goal(Team::Away),
        verdict(Decision::Penalty, Verdict::Overturned),
        goal(Team::Home),
        verdict(Decision::Goal, Verdict::Overturned),
    ];
    events.iter().zip(0..).for_each(|(it, clock)| sheet.record(&header, &game, Ticks(clock), it));
    let clocks = Team::BOTH.map(|team| sheet.of(team).map(|it| it.clock.0).collect::<Vec<_>>());
    assert_eq!(clocks, [[0], [2]]);
    let results =
        [([2, 1], Some(Team::Home)), ([2, 1], Some(Team::Away)), ([0, 1], None), ([1, 1], None)];
    let mut outcome = setpiece_protocol::Outcome::of(&game.start());
    let results = results.map(|(score, side)| {
        outcome.score = score;
        match_text::result(&header, &outcome, side)
    });
    assert_eq!(results, ["You win", "Home win", "Away win", "A draw"]);
    outcome.shoot_out = Some([3, 4]);
    assert_eq!(match_text::result(&header, &outcome, None), "Away win, 4 – 3 on penalties");
}
