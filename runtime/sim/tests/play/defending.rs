//! Tackles, slides and blocks, and the shielding that they are subject to.

use setpiece_playbook::Kind;
use setpiece_sim::{Event, Heading, MoveEvent, PlayerId, Vec3};

use crate::scenario::*;

/// `ME` owns a ball at x = 1.5, and a challenger who is facing it makes a move.
fn challenge(mut scenario: Scenario, by: PlayerId, from: [f32; 2], kind: Kind) -> Scenario {
    let spot = v(from[0], 0.0, from[1]);
    scenario.owning(ME, 0.0, 1.5).state.place_player(
        by,
        spot,
        Vec3::ZERO,
        Heading::of(v(1.5, 0.0, 0.0) - spot),
    );
    scenario.press(by, kind).run(24);
    scenario
}

fn fouled(scenario: &Scenario) -> bool {
    scenario.saw(|event| matches!(event, Event::Foul { by, on } if (by.player, on) == (RIVAL, ME)))
}

#[test]
fn a_tackle_from_the_front_or_side_wins_the_ball() {
    for from in [[7.0, 0.0], [2.0, 5.0], [2.0, -5.0]] {
        assert_eq!(challenge(Scenario::new(), RIVAL, from, Kind::Tackle).ball().owner, Some(RIVAL));
    }
}

#[test]
fn a_tackle_that_does_not_keep_the_ball_frees_it() {
    let scenario =
        challenge(tuned!(Tackle, |it| it.keeps = false), RIVAL, [7.0, 0.0], Kind::Tackle);
    assert!(scenario.did(RIVAL, MoveEvent::Touched) && scenario.ball().owner.is_none());
}

#[test]
fn the_owners_body_denies_any_challenge_from_behind() {
    for kind in [Kind::Tackle, Kind::Shot, Kind::Lob] {
        let scenario = challenge(Scenario::new(), RIVAL, [-2.1, 0.0], kind);
        assert_eq!(
            (scenario.ticks_of(RIVAL, MoveEvent::Shielded).len(), scenario.ball().owner),
            (1, Some(ME)),
            "{kind}"
        );
    }
}

#[test]
fn one_blocked_ray_is_enough_to_deny() {
    // The middle rays pass the owner's axis at 0.89, which is clear. Those on one side do not.
    assert!(
        challenge(Scenario::new(), RIVAL, [-1.2, 2.0], Kind::Shot).did(RIVAL, MoveEvent::Shielded)
    );
    assert!(
        challenge(Scenario::new(), RIVAL, [0.0, 3.0], Kind::Shot).did(RIVAL, MoveEvent::Touched)
    );
}

#[test]
fn with_tackles_only_no_other_outfield_move_takes_an_owned_ball() {
    let owner_after = |tackles_only, by, kind| {
        let scenario = Scenario::with(|draft| draft.rules.possession.tackles_only = tackles_only);
        challenge(scenario, by, [4.0, 0.0], kind).ball().owner
    };
    assert_eq!(owner_after(false, RIVAL, Kind::Knock), Some(RIVAL));
    assert_eq!(owner_after(true, RIVAL, Kind::Knock), Some(ME));
    assert_eq!(owner_after(true, RIVAL, Kind::Tackle), Some(RIVAL));
    assert_eq!(owner_after(true, AWAY_KEEPER, Kind::Knock), Some(AWAY_KEEPER));
    assert_eq!(owner_after(true, MATE, Kind::Knock), Some(MATE));
}

#[test]
fn keepers_and_team_mates_ignore_shielding() {
    for player in [AWAY_KEEPER, MATE] {
        assert!(
            challenge(Scenario::new(), player, [-2.1, 0.0], Kind::Tackle)
                .did(player, MoveEvent::Touched)
        );
    }
}

#[test]
fn only_the_owners_body_shields() {
    let mut scenario = Scenario::new();
    scenario.stand(ME, 0.0, 0.0).lay(1.5, 0.0).state.place_player(
        RIVAL,
        v(-2.1, 0.0, 0.0),
        Vec3::ZERO,
        Heading::FORWARD,
    );
    assert!(scenario.press(RIVAL, Kind::Shot).run(20).did(RIVAL, MoveEvent::Touched));
}

#[test]
fn a_slide_travels_along_the_ground_whatever_the_steering() {
    let mut scenario = Scenario::new();
    scenario.stand(ME, 0.0, 0.0).press(ME, Kind::Slide).run(4).input(ME).run = Some(Heading(64));
    let end = scenario.run(31).at(ME);
    assert_near(end.x, 36.0 / 2.0 * 33.0 / 60.0, 0.1);
    assert_eq!((end.y, end.z), (0.0, 0.0));
}

#[test]
fn a_slide_that_meets_the_ball_first_is_fair() {
    let scenario = challenge(Scenario::new(), RIVAL, [9.0, 0.0], Kind::Slide);
    assert!(
        scenario.did(RIVAL, MoveEvent::Touched)
            && !fouled(&scenario)
            && scenario.ball().owner.is_none()
    );
}

#[test]
fn a_slide_that_meets_a_body_first_is_a_foul_and_brings_it_down() {
    let mut scenario = challenge(Scenario::new(), RIVAL, [-8.0, 0.0], Kind::Slide);
    assert!(fouled(&scenario) && !scenario.did(RIVAL, MoveEvent::Touched));
    assert!(scenario.player(ME).moves.prone > 0);
    assert!(scenario.run(120).player(ME).rig.is_at_rest());
}

#[test]
fn a_slide_into_a_team_mate_is_no_foul() {
    assert!(
        !challenge(Scenario::new(), MATE, [-8.0, 0.0], Kind::Slide)
            .saw(|event| matches!(event, Event::Foul { .. }))
    );
}

#[test]
fn a_block_widens_the_body_and_wins_no_possession() {
    let shoot_past = |mut scenario: Scenario| {
        scenario
            .stand(ME, 0.0, 0.0)
            .send(v(30.0, 5.8, 1.7), v(-90.0, 0.0, 0.0))
            .press(ME, Kind::Block)
            .run(24);
        scenario
    };
    let scenario = shoot_past(Scenario::new());
    assert!(scenario.did(ME, MoveEvent::Touched) && scenario.ball().velocity.x > -45.0);
    assert_eq!(
        (scenario.ball().owner, scenario.ball().played, scenario.ball().toucher),
        (None, None, Some(ME))
    );
    assert!(!shoot_past(tuned!(Block, |it| it.width = 0.0)).did(ME, MoveEvent::Touched));
}
