use std::sync::Arc;

use setpiece_net::PeerId;
use setpiece_playbook::{Named, Part};
use setpiece_replay::{Header, Playback, Recorder, Replay};
use setpiece_sim::{Events, Vec3};
use setpiece_stage::flourish::{self, CELEBRATION, MARKER, Markers};
use setpiece_stage::{Moment, Shapes, Stage};

use crate::hands::{Hands, ME};

fn shapes(header: &Header, moment: &Moment) -> Shapes {
    let mut shapes = Shapes::default();
    Stage::default().set(&mut shapes, header, moment, Vec3::Y * 20.0, 0.0);
    shapes
}

#[test]
fn a_kicking_boot_is_drawn_on_its_hitbox_both_live_and_in_a_replay() {
    let mut hands = Hands::behind_ball(60.0);
    hands.keys("MouseLeft -MouseLeft").play(16);
    let (header, foot) = (Header::new(&hands.game), hands.state[ME].limb(Part::RightLeg).to);
    assert!(foot.y > 1.0, "{foot}");

    let mut recorder = Recorder::new(&header);
    recorder.record(&hands.game, &hands.state, &Events::default());
    let playback = Playback::new(Arc::new(Replay::from_bytes(&recorder.finish()).unwrap()));
    for moment in [
        Moment::live(hands.state.players(), hands.state.balls()),
        Moment::recorded(&playback.stage()),
    ] {
        assert!(shapes(&header, &moment).0.iter().any(|it| it.centre.distance(foot) < 0.35));
    }
}

#[test]
fn each_sender_has_one_marker_and_it_fades() {
    let mut markers = Markers::default();
    for (peer, x) in [(1, 5.0), (2, 6.0), (1, 7.0)] {
        markers.hear(PeerId(peer), &flourish::marker(Vec3::X * x));
    }
    assert!(markers.iter().map(|it| it.1.x).eq([6.0, 7.0]));
    markers.show(&mut Shapes::default(), MARKER);
    assert_eq!(markers.iter().count(), 0);
}

#[test]
fn every_celebration_moves_and_then_comes_to_rest() {
    for count in 0..4 {
        let moves = |seconds| {
            Part::ALL.iter().any(|&part| flourish::celebration(count, seconds, part) != [0.0; 2])
        };
        assert!(moves(1.0) && !moves(CELEBRATION));
    }
}
