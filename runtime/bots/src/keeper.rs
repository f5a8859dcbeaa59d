//! A keeper's choices: save a shot, claim a loose ball, give it out, or guard the goal.

use setpiece_playbook::Kind::{Catch, Dive, Lob, Pass, Throw};
use setpiece_sim::Vec3;
use setpiece_sim::internal::flat;

use crate::merit::Wish;
use crate::mind::Plan;
use crate::on_ball;
use crate::passing::best_outlet;
use crate::positioning::Errand;
use crate::view::View;

/// How far out of goal a keeper stands.
const STANCE: f32 = 4.0;
/// Ticks from a kick until a keeper has seen where it is going.
const REACTION: u32 = 12;
/// Ticks for which a keeper holds the ball while the team spreads out.
const COMPOSURE: u32 = 70;

pub(crate) fn plan(view: &View<'_>) -> Plan {
    let (ball, pitch) = (view.ball(), view.game.pitch());
    let outlet = || best_outlet(view, f32::MAX, true).map_or(view.their_goal(), |outlet| outlet.to);
    let since = view.state.tick().0.saturating_sub(view.picture.played.0);
    if ball.held {
        let ready = ball.owner == Some(view.id) && since > COMPOSURE;
        return (Errand::Stand(guard(view)), ready.then(|| Wish::new(&[Throw], outlet())));
    }
    if let Some(crossing) = threat(view) {
        return match since < REACTION {
            true => (Errand::Cover(view.at()), None),
            false => (Errand::Cover(crossing), Some(Wish::new(&[Catch, Dive], crossing))),
        };
    }
    let theirs = view.theirs().race.map_or(u32::MAX, |race| race.ticks);
    let near = |spot: Vec3| spot.distance(view.own_goal()) < pitch.area_length * 0.4;
    match view
        .ours()
        .race
        .filter(|race| race.winner == view.id && (race.ticks <= theirs || near(race.spot)))
    {
        None if view.picture.focus.distance(view.own_goal()) > 2.0 * pitch.area_length => {
            (Errand::Stand(guard(view)), None)
        }
        None => (Errand::Cover(guard(view)), None),
        Some(race) if !pitch.in_area(view.team, race.spot) => on_ball::plan(view, race),
        Some(race) => {
            let kinds: &[_] = if ball.played.is_some_and(|play| play.player == view.id) {
                &[Lob, Pass]
            } else {
                &[Catch, Lob]
            };
            (Errand::Chase(race.spot), Some(on_ball::provided(view, Wish::new(kinds, outlet()))))
        }
    }
}

/// The spot between the ball and the middle of the goal.
pub(crate) fn guard(view: &View<'_>) -> Vec3 {
    view.own_goal() + (flat(view.ball().position) - view.own_goal()).normalize_or_zero() * STANCE
}

/// Where the ball passes the keeper, if it is about to go in or come close.
fn threat(view: &View<'_>) -> Option<Vec3> {
    const MARGIN: f32 = 1.5;
    const SECONDS: f32 = 1.3;
    let (pitch, ball) = (view.game.pitch(), view.ball());
    let depth = pitch.depth(view.team, ball.position);
    if ball.owner.is_some() || depth > -ball.velocity.x * view.team.attack() * SECONDS {
        return None;
    }
    let at = view.game.project(ball, view.team.other())?.at;
    let share = 1.0 - pitch.depth(view.team, view.at()).max(0.0) / depth.max(1.0);
    let passing = flat(ball.position).lerp(flat(at), share.max(0.0)).with_y(at.y);
    (at.z.abs() < pitch.goal_half_width + MARGIN && at.y < pitch.goal_height + MARGIN)
        .then_some(passing)
}
