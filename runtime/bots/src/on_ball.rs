//! What a player does on getting to the ball: shoot, clear, control, pass or dribble.

use setpiece_playbook::Kind::{
    Acrobatic, Curl, Feint, Flick, Header, Knock, Lob, Pass, Shot, Skill, Slide, Tackle, Trap,
    Volley,
};
use setpiece_sim::Vec3;
use setpiece_sim::internal::flat;

use crate::merit::Wish;
use crate::mind::Plan;
use crate::passing::best_outlet;
use crate::picture::Race;
use crate::positioning::Errand;
use crate::view::View;

/// An opponent nearer than this is about to challenge.
const PRESSURE: f32 = 12.0;
/// A ball that is closing faster than this needs a touch to control it.
const LIVELY: f32 = 34.0;
/// A ball higher than this is played on the volley or with the head.
const HIGH: f32 = 2.0;
/// A ball that is more ticks away than this needs no thought yet.
const SOON: u32 = 36;

pub(crate) fn plan(view: &View<'_>, race: Race) -> Plan {
    (Errand::Chase(race.spot), (race.ticks <= SOON).then(|| provided(view, ideal(view, race))))
}

/// A wish, or any way of playing the ball if the playbook has none of its kinds.
pub(crate) fn provided(view: &View<'_>, wish: Wish) -> Wish {
    let mut moves = wish.kinds.iter().flat_map(|&kind| view.picture.repertoire.of_kind(kind));
    let anything = &[
        Knock, Pass, Shot, Lob, Curl, Flick, Skill, Tackle, Trap, Volley, Header, Slide, Acrobatic,
    ];
    if moves.any(|entry| view.game.allows(view.team, entry.id)) {
        wish
    } else {
        Wish { kinds: anything, ..wish }
    }
}

/// Whether a shot from a spot has a chance. A bigger pitch has a wider goal, and so a longer range.
pub(crate) fn in_range(view: &View<'_>, at: Vec3) -> bool {
    let (goal, half_width) = (view.their_goal(), view.game.pitch().goal_half_width);
    let range = 26.0 + view.game.pitch().area_length * (0.45 + 0.45 * view.whim().share(3 << 32));
    at.distance(goal) < range && at.z.abs() < (goal.x - at.x).abs() * 1.1 + half_width
}

fn ideal(view: &View<'_>, race: Race) -> Wish {
    let (ball, chance, goal) = (view.ball(), view.whim().share(1 << 32), view.their_goal());
    let (at, mine) = (race.spot, ball.owner == Some(view.id));
    let high = race.height > HIGH || ball.position.y > HIGH && ball.velocity.y > 0.0;
    if in_range(view, at) {
        let kinds: &[_] = match (high, chance < 0.3) {
            (true, true) => &[Acrobatic, Volley, Header, Trap],
            (true, false) => &[Volley, Header, Shot, Trap],
            (false, _) => &[Shot, Curl],
        };
        return Wish::new(kinds, corner(view));
    }
    if !mine && chance < 0.5 && is_scramble(view, at) {
        return Wish::new(if high { &[Header, Volley] } else { &[Lob] }, behind(view, at));
    }
    let way = way_forward(view, at);
    let pressed = view.room(at + way * PRESSURE / 3.0) < PRESSURE;
    let onward = at + way * 20.0;
    if !mine && (high || (ball.velocity - view.me.body.velocity).length() > LIVELY) {
        let flick_on = (high && view.room(at) < PRESSURE / 2.0)
            .then(|| best_outlet(view, 50.0, true))
            .flatten();
        return flick_on.map_or(Wish::new(&[Trap, Knock], onward), |outlet| {
            Wish::new(&[Header, Trap], outlet.to)
        });
    }
    let wide = at.distance(goal) < 2.0 * view.game.pitch().area_length && !pressed;
    let needed = if pressed {
        14.0
    } else if wide {
        26.0
    } else {
        38.0
    };
    match best_outlet(view, 130.0, true) {
        Some(outlet) if outlet.worth > needed && chance < 0.85 => outlet.wish(view),
        _ if pressed
            && chance < 0.5
            && at.distance(view.own_goal()) < 1.8 * view.game.pitch().area_length =>
        {
            let touchline = view.game.pitch().half_width.copysign(at.z);
            Wish::new(&[Lob], (at + view.upfield() * 70.0).with_z(touchline * (0.6 + chance)))
        }
        _ if pressed && mine && chance > 0.97 => Wish::new(&[Feint, Knock], onward),
        _ if pressed && mine && chance > 0.85 => Wish::new(&[Skill, Flick, Knock], onward),
        _ => Wish::new(&[Knock], onward),
    }
}

/// Whether a loose ball is so near the team's own goal, and an opponent, that a corner is safer.
fn is_scramble(view: &View<'_>, at: Vec3) -> bool {
    let pitch = view.game.pitch();
    pitch.depth(view.team, at) < pitch.area_length * 0.7 && view.room(at) < 1.5 * PRESSURE
}

/// A spot over the team's own goal line, well wide of the post on the ball's side.
fn behind(view: &View<'_>, at: Vec3) -> Vec3 {
    let wide = (at.z.abs().max(view.game.pitch().goal_half_width) + 25.0).copysign(at.z);
    (view.own_goal() - view.upfield() * 10.0).with_z(wide)
}

/// A spot inside the post that is farther from the keeper.
pub(crate) fn corner(view: &View<'_>) -> Vec3 {
    let (pitch, whim, ball) = (view.game.pitch(), view.whim(), view.ball().position);
    // Where the keeper is, as seen from the ball against the goal line.
    let keeper = view.theirs().figures.iter().find(|figure| figure.keeper).map_or(0.0, |keeper| {
        ball.z
            + (keeper.at.z - ball.z) * (view.their_goal().x - ball.x).abs()
                / (keeper.at.x - ball.x).abs().max(1.0)
    });
    let across = (pitch.goal_half_width * (0.6 + 0.3 * whim.share(4 << 32)))
        .copysign(whim.signed(5 << 32) * 2.0 - keeper);
    // A person's aim is off by more the farther out they are.
    let off = Vec3::new(0.0, whim.share(6 << 32), whim.signed(7 << 32))
        * (ball.distance(view.their_goal()) * 0.05);
    view.their_goal()
        + Vec3::new(0.0, pitch.goal_height * (0.1 + 0.65 * whim.share(2 << 32)), across)
        + off
}

/// The direction to dribble in: at goal, bent away from the nearest opponent and from the lines.
fn way_forward(view: &View<'_>, at: Vec3) -> Vec3 {
    let straight = (view.their_goal() - at).normalize_or(view.upfield());
    let (nearest, distance) = view.nearest_opponent(at + straight * PRESSURE / 2.0);
    let aside = straight.cross(Vec3::Y);
    let swerve = nearest.map_or(0.0, |opponent| {
        (1.0 - distance / (1.6 * PRESSURE)).max(0.0).copysign((at - opponent.at).dot(aside))
    });
    flat(
        view.game.pitch().inside(at + (straight + aside * swerve * 1.6).normalize() * 20.0, 8.0)
            - at,
    )
    .normalize_or(straight)
}
