//! An outfield player's choices: chase or keep shape, and then shoot, pass, dribble or challenge.

use setpiece_playbook::Kind::{
    Acrobatic, Block, Curl, Feint, Flick, Header, Knock, Lob, Pass, Shot, Skill, Slide, Tackle,
    Trap, Volley,
};
use setpiece_sim::{Phase, Vec3, flat};

use crate::attempt::Wish;
use crate::positioning::{Errand, formation};
use crate::view::View;

/// From nearer than this, a shot is worth trying.
const SHOOTING_RANGE: f32 = 60.0;
/// An opponent nearer than this is about to challenge.
const PRESSURE: f32 = 11.0;
/// A ball faster than this needs a touch to control it.
const LIVELY: f32 = 32.0;
/// A ball higher than this is played on the volley or with the head.
const HIGH: f32 = 2.0;

pub(crate) fn plan(view: &View<'_>) -> (Errand, Option<Wish>) {
    let (ball, team) = (view.ball(), view.place.team);
    let stand = Errand::Stand(formation(view));
    if ball.held || !view.state.phase().lets_play(view.id, team) {
        return (stand, None);
    }
    let race =
        view.race(team).filter(|race| match ball.owner.filter(|_| view.owners() == Some(team)) {
            Some(owner) => owner == view.id,
            None => race.winner == view.id,
        });
    match race {
        Some(_) if view.owners() == Some(team.other()) => defend(view),
        Some(race) => (Errand::Chase(race.spot), Some(with_ball(view))),
        None => (stand, in_the_way(view)),
    }
}

/// Stays between the ball's owner and the goal, and goes in for it now and then.
fn defend(view: &View<'_>) -> (Errand, Option<Wish>) {
    const STAND_OFF: f32 = 6.0;
    let at = flat(view.ball().position);
    // One mood lasts long enough to close the gap and make the challenge.
    let mood = view.mood().share(0);
    if mood > 0.4 {
        let ahead = at + flat(view.ball().velocity) * 0.3;
        return (
            Errand::Stand(ahead + (view.own_goal() - at).normalize_or_zero() * STAND_OFF),
            None,
        );
    }
    let kinds: &[_] = if mood < 0.08 { &[Slide, Tackle] } else { &[Tackle] };
    (Errand::Chase(at), Some(Wish::new(view, kinds, at + view.upfield() * 20.0)))
}

/// Blocks an opponent's kick that is coming past.
fn in_the_way(view: &View<'_>) -> Option<Wish> {
    let ball = view.ball();
    let theirs = ball.toucher.is_some_and(|last| view.game.place(last).team != view.place.team);
    (theirs && ball.velocity.length() > LIVELY)
        .then(|| Wish::new(view, &[Block], view.their_goal()))
}

/// What to do on reaching the ball.
pub(crate) fn with_ball(view: &View<'_>) -> Wish {
    let wish = ideal(view);
    let provided =
        view.game.playbook().moves().iter().any(|each| wish.kinds.contains(&each.kind()));
    // A playbook need not have every kind.
    let anything = &[
        Knock, Pass, Shot, Lob, Curl, Flick, Skill, Tackle, Trap, Volley, Header, Slide, Acrobatic,
    ];
    if provided { wish } else { Wish { kinds: anything, ..wish } }
}

fn ideal(view: &View<'_>) -> Wish {
    let (ball, chance) = (view.ball(), view.luck.share(1 << 32));
    let (at, goal) = (flat(ball.position), view.their_goal());
    let wish = |kinds, aim| Wish::new(view, kinds, aim);

    let high = ball.position.y > HIGH || ball.velocity.y > 8.0;
    let pass = best_pass(view);
    if matches!(view.state.phase(), Phase::Restart { .. }) {
        return pass.map_or(wish(&[Knock, Shot], goal), |pass| pass.wish(view));
    }
    if at.distance(goal) < SHOOTING_RANGE
        && at.z.abs() < (goal.x - at.x).abs() + view.game.pitch().goal_half_width
    {
        return wish(
            if high { &[Volley, Header, Acrobatic, Shot] } else { &[Shot, Curl] },
            corner(view),
        );
    }
    if ball.owner.is_none() && (high || (ball.velocity - view.me.body.velocity).length() > LIVELY) {
        let onward = pass.map_or(goal, |pass| pass.to);
        return wish(
            if high && view.room(at, at) < PRESSURE / 2.0 {
                &[Header, Volley, Trap]
            } else {
                &[Trap, Knock]
            },
            onward,
        );
    }
    let way = way_forward(view);
    let pressed = view.room(at, at + way * PRESSURE / 2.0) < PRESSURE;
    match pass {
        Some(pass) if pass.worth > if pressed { 18.0 } else { 40.0 } && chance < 0.7 => {
            pass.wish(view)
        }
        _ if pressed && ball.owner == Some(view.id) && chance > 0.96 => wish(&[Feint], goal),
        _ if pressed && ball.owner == Some(view.id) && chance > 0.8 => {
            wish(&[Skill, Flick, Knock], at + way * 20.0)
        }
        _ => wish(&[Knock], at + way * 20.0),
    }
}

/// A spot inside the post that is farther from the nearest defender.
fn corner(view: &View<'_>) -> Vec3 {
    let (pitch, goal) = (view.game.pitch(), view.their_goal());
    let [left, right] = [-1.0, 1.0]
        .map(|side| goal + Vec3::Z * (side * view.upfield().x * pitch.goal_half_width * 0.75));
    let room = |spot| {
        view.room(view.ball().position, spot).min(PRESSURE)
            + view.luck.share(spot.z.to_bits().into())
    };
    let spot = if room(left) > room(right) { left } else { right };
    spot.with_y(pitch.goal_height * (0.1 + 0.65 * view.luck.share(2 << 32)))
}

/// The direction to dribble in: at goal, bent away from opponents and from the lines.
fn way_forward(view: &View<'_>) -> Vec3 {
    let at = flat(view.ball().position);
    let away = view.opponents().map(|opponent| {
        let offset = at - opponent;
        offset.normalize_or_zero() * (1.0 - offset.length() / (2.0 * PRESSURE)).max(0.0) * 0.9
    });
    let way = ((view.their_goal() - at).normalize_or_zero() + away.sum::<Vec3>())
        .normalize_or(view.upfield());
    (view.game.pitch().inside(at + way * 20.0, 8.0) - at).normalize_or(view.upfield())
}

/// A team-mate to give the ball to.
#[derive(Clone, Copy)]
pub(crate) struct Outlet {
    pub to: Vec3,
    /// Roughly the studs of ground that it gains, allowing for room and risk.
    worth: f32,
    /// Whether the way along the ground is clear.
    open: bool,
}

impl Outlet {
    fn wish(self, view: &View<'_>) -> Wish {
        Wish::new(view, if self.open { &[Pass] } else { &[Lob] }, self.to)
    }
}

pub(crate) fn best_pass(view: &View<'_>) -> Option<Outlet> {
    let (at, goal) = (flat(view.ball().position), view.their_goal());
    let mates = view.side(view.place.team).filter(|&(id, place, _)| id != view.id && !place.keeper);
    let outlets = mates.map(|(id, _, to)| {
        let (length, open) =
            (to.distance(at), view.room(at.lerp(to, 0.15), to) > 4.0 + to.distance(at) / 15.0);
        let risk = if open { 0.0 } else { 15.0 }
            + (length - 60.0).max(0.0)
            + (20.0 - length).max(0.0) * 2.0;
        let gain = (at.distance(goal) - to.distance(goal)) * 0.6 + view.room(to, to).min(25.0);
        Outlet { to, worth: gain - risk + view.luck.share(u64::from(id.0) << 40) * 8.0, open }
    });
    outlets.max_by(|a, b| a.worth.total_cmp(&b.worth))
}
