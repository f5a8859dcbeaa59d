use std::io::Write;

use setpiece_sim::{Ball, Vec3};

use crate::hands::{Hands, ME};

/// How many of a newcomer's kicks play the ball, and how many there were. They run roughly at it,
/// and click for a tenth of a second anywhere from just in time to far too soon.
fn newcomer(assist: bool) -> (usize, usize) {
    let (mut hits, mut tries) = (0, 0);
    for moveset in ["1", "2", "3", "4"] {
        for velocity in [Vec3::ZERO, Vec3::X * 10.0, Vec3::new(-14.0, 0.0, 3.0)] {
            for (ahead, aside) in [4.0, 6.0, 8.0, 10.0]
                .into_iter()
                .flat_map(|x| [-3.0, -1.5, 0.0, 1.5, 3.0].map(|z| (x, z)))
            {
                let mut hands = Hands::behind_ball(80.0);
                hands.look.assist = assist;
                hands.keys(moveset).keys("W").play(20);
                let from = hands.state[ME].body.position;
                hands.state.place_ball(Ball::new(from + Vec3::new(ahead, 0.5, aside), velocity));
                hands.keys("MouseLeft").play(6);
                hands.keys("-MouseLeft").play(70);
                (hits, tries) = (hits + usize::from(!hands.touched.is_empty()), tries + 1);
            }
        }
    }
    (hits, tries)
}

#[test]
fn a_newcomer_hits_the_ball_when_they_mean_to() {
    let [(helped, tries), (alone, _)] = [true, false].map(newcomer);
    writeln!(std::io::stdout(), "{helped} of {tries} kicks connect with help, {alone} without")
        .unwrap();
    assert!(helped * 100 >= tries * 95, "{helped} of {tries} with help");
    assert!(alone * 100 < tries * 60, "{alone} of {tries} without");
}

#[test]
fn a_kick_at_nothing_is_not_kept_waiting() {
    let mut hands = Hands::behind_ball(60.0);
    let input = hands.keys("2 MouseLeft").play(1);
    assert_eq!((hands.started.len(), input.run), (1, None));
}

#[test]
fn a_player_who_runs_away_is_not_dragged_back() {
    let mut hands = Hands::behind_ball(7.0);
    hands.keys("2 S MouseLeft -MouseLeft").play(60);
    assert!(hands.state[ME].body.position.x < -10.0);
    assert!(hands.touched.is_empty());
}

#[test]
fn keeping_the_button_down_dribbles_and_turns() {
    let mut hands = Hands::behind_ball(3.0);
    hands.keys("4 W MouseLeft").play(150);
    assert!(hands.state.ball().position.x > 30.0, "{:?}", hands.state.ball());

    hands.keys("D").play(150);
    let (ball, me) = (hands.state.ball().position, hands.state[ME].body.position);
    assert!(ball.z > 8.0 && ball.distance(me) < 7.0, "{ball} {me}");
    assert!(hands.started.len() - hands.touched.len() <= 1, "only the latest may be unfinished");
}

#[test]
fn a_dribble_turns_any_way_within_half_a_second_and_keeps_the_ball() {
    let turns = [("D", 1, 1), ("-W D", 0, 1), ("-W A", 0, -1), ("-W S D", -1, 1), ("-W S", -1, 0)];
    for (keys, x, z) in turns {
        let wanted = Vec3::new(x as f32, 0.0, z as f32).normalize();
        // At each point between one touch and the next.
        for ticks in (60..150).step_by(7) {
            let mut hands = Hands::behind_ball(3.0);
            hands.keys("4 W MouseLeft").play(ticks);
            hands.keys(keys).play(30);
            let going = hands.state.ball().velocity.normalize();
            assert!(going.dot(wanted) > 0.9, "{keys} after {ticks}: {going}");
            hands.play(100);
            let gap = hands.state.ball().position.distance(hands.state[ME].body.position);
            assert!(gap < 8.0, "{keys} after {ticks}: {gap}");
        }
    }
}
