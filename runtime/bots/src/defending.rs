//! Getting the ball back, and getting in its way.

use setpiece_playbook::Kind::{Block, Curl, Lob, Shot, Slide, Tackle};
use setpiece_sim::MovePhase;
use setpiece_sim::internal::flat;

use crate::merit::Wish;
use crate::mind::Plan;
use crate::picture::Race;
use crate::positioning::Errand;
use crate::view::View;

/// How far goal-side of the ball a defender waits.
const STAND_OFF: f32 = 7.0;
/// A ball faster than this is blocked, and not controlled.
const FIERCE: f32 = 55.0;

/// Stays between the ball's owner and the goal, and goes in for it now and then.
pub(crate) fn plan(view: &View<'_>, race: Race) -> Plan {
    let (ball, at) = (view.ball(), flat(view.ball().position));
    let goal_side = (view.own_goal() - at).normalize_or_zero();
    let winds_up =
        ball.owner.and_then(|owner| view.state[owner].moves.current).is_some_and(|running| {
            matches!(view.game.playbook()[running.id].kind(), Shot | Curl | Lob)
                && running.phase(view.game) != MovePhase::Recovery
        });
    if winds_up && view.at().distance(at + goal_side * STAND_OFF) < STAND_OFF * 0.6 {
        return (
            Errand::Cover(view.at()),
            Some(Wish { in_advance: true, ..Wish::new(&[Block], at) }),
        );
    }
    // One mood lasts long enough to close the gap and make the challenge.
    let mood = view.mood(48).share(0);
    // In a big team, holding a player up brings help. In a small one there is none to wait for.
    if mood > (2.2 / view.ours().figures.len() as f32).min(0.5) {
        return (Errand::Cover(at + flat(ball.velocity) * 0.3 + goal_side * STAND_OFF), None);
    }
    // A slide risks a card, so not with one already, nor where a foul would deny a chance.
    let careful =
        view.me.record.booked || at.distance(view.own_goal()) < 1.2 * view.game.pitch().area_length;
    let kinds: &[_] =
        if mood < if careful { 0.01 } else { 0.09 } { &[Slide, Tackle] } else { &[Tackle] };
    let wish = Wish::new(kinds, at + view.upfield() * 20.0);
    (Errand::Chase(race.spot), (view.at().distance(at) < 3.0 * STAND_OFF).then_some(wish))
}

/// Blocks an opponent's kick that is coming past.
pub(crate) fn in_the_way(view: &View<'_>) -> Option<Wish> {
    let (ball, speed) = (view.ball(), view.ball().velocity.length());
    let theirs = ball.toucher.is_some_and(|last| view.game.place(last).team != view.team);
    let (offset, way) = (view.at() - flat(ball.position), flat(ball.velocity) / speed.max(1.0));
    let coming =
        offset.dot(way) > 0.0 && (offset.x * way.z - offset.z * way.x).abs() < STAND_OFF / 2.0;
    (theirs && speed > FIERCE && coming).then(|| Wish::new(&[Block], view.their_goal()))
}
