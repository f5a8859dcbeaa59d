//! A keeper's choices: save a shot, claim a loose ball, give it out, or guard the goal.

use setpiece_playbook::Kind::{Catch, Dive, Lob, Pass, Throw};
use setpiece_sim::{Phase, Vec3, flat};

use crate::attempt::Wish;
use crate::outfield::{best_pass, with_ball};
use crate::positioning::Errand;
use crate::view::View;

/// How far out of goal a keeper stands.
const STANCE: f32 = 4.0;
/// How many ticks ahead a ball counts as a shot.
const THREAT: usize = 70;

pub(crate) fn plan(view: &View<'_>) -> (Errand, Option<Wish>) {
    let (ball, team, pitch) = (view.ball(), view.place.team, view.game.pitch());
    let outlet = || best_pass(view).map_or(view.their_goal(), |pass| pass.to);
    let guard =
        view.own_goal() + (flat(ball.position) - view.own_goal()).normalize_or_zero() * STANCE;
    if ball.held || !view.state.phase().lets_play(view.id, team) {
        let mine = ball.held && ball.owner == Some(view.id);
        return (Errand::Stand(guard), mine.then(|| Wish::new(view, &[Throw], outlet())));
    }
    if let Some(crossing) = shot(view) {
        return (Errand::Stand(crossing), Some(Wish::new(view, &[Catch, Dive], crossing)));
    }
    let theirs = view.race(team.other()).map_or(usize::MAX, |race| race.ticks);
    let near = |spot: Vec3| spot.distance(view.own_goal()) < pitch.area_length * 0.6;
    let restart = matches!(view.state.phase(), Phase::Restart { .. });
    let Some(race) = view.race(team).filter(|race| {
        race.winner == view.id && (restart || race.ticks <= theirs || near(race.spot))
    }) else {
        return (Errand::Stand(guard), None);
    };
    let wish = if restart || !pitch.in_area(team, race.spot) {
        with_ball(view)
    } else {
        Wish::new(
            view,
            if ball.owner == Some(view.id) { &[Lob, Pass] } else { &[Catch, Lob] },
            outlet(),
        )
    };
    (Errand::Chase(race.spot), Some(wish))
}

/// Where the ball passes the keeper, if it is on its way in or close to it.
fn shot(view: &View<'_>) -> Option<Vec3> {
    const MARGIN: f32 = 2.0;
    let (team, pitch) = (view.place.team, view.game.pitch());
    let reaching = |depth: f32| {
        let flight = view.game.flight(view.ball()).take(THREAT);
        flight.map(|ball| ball.position).find(|&at| pitch.depth(team, at) <= depth)
    };
    reaching(0.0).filter(|at| {
        at.z.abs() < pitch.goal_half_width + MARGIN && at.y < pitch.goal_height + MARGIN
    })?;
    reaching(pitch.depth(team, view.at()).max(0.0))
}
