//! Where a bot runs when it is not making a move.

use setpiece_sim::{Heading, Input, Vec3, flat};

use crate::view::View;

/// An opponent nearer than this to a player could cut out a pass to them.
const MARKED: f32 = 20.0;

/// Somewhere to run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Errand {
    /// To where the ball can be met, and then to the ball itself.
    Chase(Vec3),
    Stand(Vec3),
}

impl Errand {
    pub fn input(self, view: &View<'_>) -> Input {
        /// From here in, a chaser watches the ball and not the spot.
        const CLOSE: f32 = 10.0;
        match self {
            Self::Chase(_) if flat(view.ball().position - view.at()).length() < CLOSE => {
                close_in(view)
            }
            Self::Chase(spot) => run_to(view, spot, 1.0, true),
            Self::Stand(spot) => {
                run_to(view, spot, 1.0, flat(spot - view.at()).length() > 2.0 * CLOSE)
            }
        }
    }
}

/// Runs to within `near` of a spot, easing off in time to stop there.
fn run_to(view: &View<'_>, spot: Vec3, near: f32, sprint: bool) -> Input {
    let (offset, velocity) = (flat(spot - view.at()), flat(view.me.body.velocity));
    let stopping =
        velocity * velocity.length() / (2.0 * view.game.playbook().rules().body.acceleration);
    let mut input = Input::default();
    input.run = ((offset - stopping).length() > near).then(|| Heading::of(offset - stopping));
    input.sprint = sprint;
    input
}

/// The last few steps to the ball: across its line if it is coming, and after it if it is going.
pub(crate) fn close_in(view: &View<'_>) -> Input {
    let (at, velocity) = (flat(view.ball().position), flat(view.ball().velocity));
    let passing = (view.at() - at).dot(velocity) / velocity.length_squared().max(1.0);
    let seconds = if passing > 0.0 { passing.min(0.6) } else { 0.3 };
    run_to(view, at + velocity * seconds, 0.8, true)
}

/// A player's place in the formation, which follows the ball up, down and across the pitch.
pub(crate) fn formation(view: &View<'_>) -> Vec3 {
    let (pitch, ball, station) =
        (view.game.pitch(), view.ball().position, view.game.station(view.id));
    let attacking =
        view.ball().toucher.is_some_and(|last| view.game.place(last).team == view.place.team);
    let (push, width) = if attacking { (0.55, 1.0) } else { (0.25, 0.7) };
    let x = station.x * 1.15 + ball.x * 0.55 + view.upfield().x * pitch.half_length * push;
    let spot = Vec3::new(x, 0.0, station.z * width + ball.z * 0.3);
    // Toward either goal the pitch narrows to the places from which a goal can be scored.
    let narrowing = (x.abs() / pitch.half_length - 0.5).clamp(0.0, 0.5);
    let spot = spot.with_z(spot.z * (1.0 - narrowing));
    // A team-mate is of more use a few steps away from whoever is marking them.
    let markers = view.opponents().filter(|_| attacking).map(|at| spot - at);
    let away: Vec3 = markers
        .map(|offset| offset.normalize_or_zero() * (MARKED - offset.length()).max(0.0))
        .sum();
    pitch.inside(spot + away, pitch.area_length / 2.0)
}
