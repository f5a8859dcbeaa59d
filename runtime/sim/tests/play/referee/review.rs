//! Reviews, by the officials or by public vote.

use setpiece_sim::Verdict::{Given, Overturned, Reviewing, Upheld};
use setpiece_sim::{Card, Duty, Panel, Ruling};

use super::desk::attend;
use super::*;

fn vote(end: &mut EndScenario, seat: u8, official: bool, overturn: bool) -> &mut EndScenario {
    end.rule(Ruling::Vote { seat, official, overturn });
    end
}

/// The only official overturns the last call.
fn overturn(end: &mut EndScenario) {
    attend(end, 1, 9).rule(Ruling::Review(Panel::Officials));
    assert_eq!(vote(end, 0, true, true).verdicts().last(), Some(&Overturned));
}

#[test]
fn an_overturned_goal_restores_the_score_and_gives_a_goal_kick() {
    for wait in [10, 200] {
        both_ends(|end| {
            end.score().run(wait);
            overturn(end);
            assert_eq!((end.goals(), end.restart()), ([0, 0], (Restart::GoalKick, end.them())));
            assert_eq!(end.tally()[end.id(Kind::Shot)].goals, 0);
        });
    }
}

#[test]
fn an_overturned_penalty_or_offside_gives_the_ball_back() {
    both_ends(|end| {
        end.foul_at(160.0, 30.0);
        overturn(end);
        assert_eq!(
            (end.restart(), end.tally().team(end.us).penalties),
            ((Restart::DropBall, end.them()), 0)
        );
        assert_eq!(end.player(end.theirs(1)).record, Default::default());
    });
    both_ends(|end| {
        assert!(super::offside::passed(end, 100.0, [60.0, 0.0], [110.0, 10.0]));
        overturn(end);
        assert_eq!(end.restart(), (Restart::DropBall, end.us));
    });
}

#[test]
fn an_overturned_red_card_brings_the_player_back_and_their_stand_in_out_of_goal() {
    let keeper_is_number_one = |_: &mut Draft, setup: &mut Setup| {
        [0, 11].into_iter().for_each(|at| setup.lineup.swap(at, at + 1))
    };
    both_ends_with(keeper_is_number_one, |end| {
        assert_eq!(super::discipline::brought_down(end, 110.0, Vec3::X).card, Some(Card::Red));
        overturn(end);
        assert_eq!(
            [0, 1].map(|number| end.player(end.theirs(number)).duty),
            [Duty::Outfield, Duty::Keeper]
        );
        assert_eq!(end.tally().team(end.them()).red_cards, 0);
    });
}

#[test]
fn a_review_closes_after_twenty_seconds_and_a_tie_upholds_the_call() {
    both_ends(|end| {
        attend(end, 0, 9).score().rule(Ruling::Review(Panel::Public));
        let clock = end.state.clock();
        vote(vote(end, 0, false, true), 127, false, false).run(1196);
        assert_eq!((end.verdicts(), end.state.clock()), (vec![Given, Reviewing], clock));
        end.run(1);
        assert_eq!(
            (end.verdicts()[2], end.goals(), end.restart()),
            (Upheld, [1, 0], (Restart::KickOff, end.them()))
        );
    });
}

#[test]
fn each_seat_has_one_vote_and_the_review_closes_when_all_have_voted() {
    both_ends(|end| {
        attend(end, 0, 3).score().rule(Ruling::Review(Panel::Public));
        for seat in [5, 5, 5, 128] {
            vote(end, seat, false, false);
        }
        assert_eq!(vote(end, 6, false, true).verdicts(), [Given, Reviewing]);
        assert_eq!(vote(end, 70, false, true).verdicts(), [Given, Reviewing, Overturned]);
    });
}

#[test]
fn only_officials_count_in_an_officials_review_and_it_needs_one() {
    both_ends(|end| {
        attend(end, 0, 9).score().rule(Ruling::Review(Panel::Officials));
        assert_eq!(end.verdicts(), [Given]);
        attend(end, 1, 9).rule(Ruling::Review(Panel::Officials));
        (1..9).for_each(|seat| _ = vote(end, seat, false, true));
        assert_eq!(vote(end, 0, true, false).verdicts(), [Given, Reviewing, Upheld]);
    });
}

#[test]
fn only_a_major_call_is_reviewed_once_and_before_play_restarts() {
    let is_refused = |end: &mut EndScenario| {
        !matches!(
            attend(end, 1, 9).rule(Ruling::Review(Panel::Public)).state.phase(),
            Phase::Review { .. }
        )
    };
    both_ends(|end| {
        end.foul_at(60.0, 30.0);
        assert!(is_refused(end));
    });
    both_ends(|end| {
        end.score().run(120).until(|scenario| scenario.state.phase() == Phase::Playing);
        assert!(is_refused(end));
    });
    both_ends(|end| {
        assert!(!is_refused(end.score()));
        end.run(1200);
        assert!(is_refused(end));
    });
}
