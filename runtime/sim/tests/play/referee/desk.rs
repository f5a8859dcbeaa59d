//! The three modes, and the officials' desk.

use setpiece_playbook::Ticks;
use setpiece_sim::Verdict::{Advised, Dismissed, Given, Referred, Unattended};
use setpiece_sim::{Aim, Card, Ruling};

use super::*;

pub fn attend(end: &mut EndScenario, officials: u8, everyone: u8) -> &mut EndScenario {
    end.rule(Ruling::Attendance { officials, everyone });
    end
}

#[test]
fn full_mode_applies_a_call_at_once_and_takes_no_whistle() {
    both_ends(|end| {
        let call = Call::new(Decision::Goal, end.us, Aim::default());
        attend(end, 1, 1).rule(Ruling::Whistle(call));
        assert_eq!((end.score().verdicts(), end.goals()), (vec![Given], [1, 0]));
    });
}

#[test]
fn semi_mode_waits_eight_seconds_with_the_clock_stopped_then_applies_its_own_call() {
    both_ends_in(Mode::Semi, |end| {
        let clock = attend(end, 1, 1).score().state.clock();
        end.run(479);
        assert_eq!(
            (end.verdicts(), end.goals(), end.state.clock()),
            (vec![Referred], [0, 0], clock)
        );
        end.run(1);
        assert_eq!((end.verdicts(), end.goals()), (vec![Referred, Given], [1, 0]));
    });
}

#[test]
fn semi_mode_does_not_wait_for_an_empty_desk() {
    both_ends_in(Mode::Semi, |end| assert_eq!(end.score().verdicts(), [Given]));
    both_ends_in(Mode::Semi, |end| {
        assert_eq!(attend(attend(end, 1, 1).score(), 0, 1).verdicts(), [Referred, Given])
    });
}

#[test]
fn an_official_confirms_or_dismisses_a_call_at_the_desk() {
    for mode in [Mode::Semi, Mode::Manual] {
        both_ends_in(mode, |end| {
            attend(end, 1, 1).score().run(30).rule(Ruling::Confirm).rule(Ruling::Confirm);
            assert_eq!((end.verdicts(), end.goals()), (vec![Referred, Given], [1, 0]));
        });
        both_ends_in(mode, |end| {
            attend(end, 1, 1).score().run(30).rule(Ruling::Dismiss);
            assert_eq!(
                (end.verdicts(), end.goals(), end.restart()),
                (vec![Referred, Dismissed], [0, 0], (Restart::GoalKick, end.them()))
            );
        });
    }
}

#[test]
fn a_dismissed_foul_leaves_no_card_and_a_drop_ball() {
    both_ends_in(Mode::Semi, |end| {
        assert_eq!(
            super::discipline::brought_down(attend(end, 1, 1), 110.0, Vec3::X).card,
            Some(Card::Red)
        );
        end.rule(Ruling::Dismiss);
        assert!(
            end.player(end.theirs(1)).is_playing()
                && end.restart() == (Restart::DropBall, end.them())
        );
    });
}

#[test]
fn manual_mode_never_decides_by_itself() {
    both_ends_in(Mode::Manual, |end| {
        attend(end, 1, 1).score().run(5000);
        assert_eq!((end.verdicts(), end.goals()), (vec![Referred], [0, 0]));
    });
}

#[test]
fn manual_mode_only_advises_a_foul_and_the_advice_lapses() {
    for (wait, verdicts) in [(479, vec![Advised, Given]), (480, vec![Advised])] {
        both_ends_in(Mode::Manual, |end| {
            attend(end, 1, 1).foul_at(60.0, 0.0);
            assert!(end.run(wait).state.phase() == Phase::Playing);
            end.rule(Ruling::Confirm);
            assert_eq!(end.verdicts(), verdicts);
        });
    }
}

#[test]
fn manual_mode_says_when_no_official_is_present_and_the_match_still_ends() {
    let short =
        |_: &mut Draft, setup: &mut Setup| (setup.mode, setup.length) = (Mode::Manual, Ticks(400));
    both_ends_with(short, |end| {
        end.foul_at(60.0, 0.0);
        assert_eq!(end.verdicts(), [Advised, Unattended]);
        end.put(Theirs(1), 0.0, 50.0).run(120);
        attend(attend(end.score(), 1, 1), 0, 1);
        assert_eq!(end.verdicts()[2..], [Unattended, Referred, Unattended]);
        assert!(end.run(400).state.is_over() && end.goals() == [0, 0]);
    });
    both_ends_with(short, |end| {
        assert!(attend(end, 1, 1).score().run(800).state.is_over(), "an idle official")
    });
}

#[test]
fn an_official_can_make_a_call_of_their_own_but_not_an_impossible_one() {
    both_ends_in(Mode::Manual, |end| {
        let mut call = Call::new(Decision::Foul, end.us, Aim::at(end.turn(v(30.0, 0.0, 10.0))));
        call.card = Some(Card::Yellow);
        for offender in [end.ours(3), PlayerId(22), end.theirs(3)] {
            call.offender = Some(offender);
            end.rule(Ruling::Whistle(call));
        }
        assert_eq!(
            (end.calls(), end.restart()),
            (vec![(call, Given)], (Restart::FreeKick, end.us))
        );
        end.lay(0.0, 0.0).rule(Ruling::Whistle(call));
        assert_eq!(
            (end.calls()[1].0.card, end.player(end.theirs(3)).is_playing()),
            (Some(Card::SecondYellow), false)
        );
    });
}
