//! Taking a restart, and standing ready for one.

use setpiece_playbook::Kind::{Curl, Knock, Lob, Shot, Throw};
use setpiece_playbook::Ticks;
use setpiece_sim::{Restart, SetPiece};

use crate::keeper::guard;
use crate::merit::Wish;
use crate::mind::Plan;
use crate::on_ball::{corner, in_range, provided};
use crate::passing::best_outlet;
use crate::positioning::{Errand, formation};
use crate::view::View;

pub(crate) fn plan(view: &View<'_>, piece: SetPiece) -> Plan {
    if view.id != piece.taker {
        let spot = match piece.kind {
            Restart::KickOff => view.at(),
            Restart::Penalty if view.me.is_keeper() => view.at(),
            _ if view.me.is_keeper() => guard(view),
            _ => formation(view),
        };
        return (Errand::Stand(spot), None);
    }
    // A taker gives the team time to get forward, but not so long that the referee steps in.
    let limit = Ticks::from_seconds(view.game.playbook().rules().referee.restart_limit).0;
    let patience = match piece.kind {
        Restart::Corner | Restart::GoalKick | Restart::FreeKick => 90,
        _ => 30,
    };
    let waited = limit.saturating_sub(piece.left.into());
    let ready = piece.wait == 0 && waited >= patience.min(limit / 2);
    // One who cannot reach the ball from where they were put steps up to it.
    let errand = if waited > 2 * patience {
        Errand::Chase(piece.spot.point())
    } else {
        Errand::Stand(view.at())
    };
    (errand, ready.then(|| provided(view, wish(view, piece))))
}

fn wish(view: &View<'_>, piece: SetPiece) -> Wish {
    let (spot, goal) = (piece.spot.point(), view.their_goal());
    let outlet = |range, offside| {
        best_outlet(view, range, offside).or_else(|| best_outlet(view, f32::MAX, false))
    };
    match piece.kind {
        Restart::Penalty => Wish::new(&[Shot, Curl], corner(view)),
        Restart::FreeKick if in_range(view, spot) => Wish::new(&[Curl, Shot], corner(view)),
        Restart::ThrowIn => Wish::new(
            &[Throw],
            outlet(55.0, false).map_or(spot.lerp(goal, 0.2), |outlet| outlet.to),
        ),
        Restart::Corner if view.ours().figures.len() > 3 => {
            let danger = goal - view.upfield() * view.game.pitch().area_length / 2.0;
            let mates =
                view.ours().figures.iter().filter(|mate| mate.id != view.id).map(|mate| mate.at);
            let target = mates.min_by(|a, b| a.distance(danger).total_cmp(&b.distance(danger)));
            Wish::new(&[Lob, Curl], target.unwrap_or(danger).with_y(5.0))
        }
        _ => outlet(130.0, piece.kind != Restart::GoalKick)
            .map_or(Wish::new(&[Knock], goal), |outlet| outlet.wish(view)),
    }
}
