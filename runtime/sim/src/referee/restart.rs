//! Sets up each restart, keeps players where it needs them, and takes it if nobody else does.

use glam::Vec3;

use super::{Call, Decision, RefereeStep, pause_ticks};
use crate::ball::launch::LaunchSolver;
use crate::contact::BallTouch;
use crate::{
    Aim, Ball, Body, Event, Game, Heading, Phase, Player, PlayerId, Restart, Rig, SetPiece, Team,
    flat,
};

/// How far behind the ball its taker is put.
const RUN_UP: f32 = 2.0;
/// A keeper who is this close to their goal may stay there, however near a restart is.
const GOAL_MOUTH: f32 = 5.0;
/// Ticks for which a penalty holds up the end of a half after it is struck.
const PENALTY_FLIGHT: u16 = 120;

impl RefereeStep<'_> {
    /// Lines both teams up, with one player at the ball.
    pub fn kick_off(&mut self, team: Team) {
        for (id, place) in self.game.setup().players() {
            let spot = if self.state[id].is_keeper() && !place.keeper {
                self.game.pitch().goal_of(place.team) + Vec3::X * (place.team.attack() * RUN_UP)
            } else {
                self.game.formation_spot(id)
            };
            if self.state[id].is_playing() {
                self.stand(id, spot, Vec3::X * place.team.attack());
            }
        }
        self.set_up(Restart::KickOff, team, Vec3::ZERO);
    }

    pub(super) fn stand(&mut self, id: PlayerId, spot: Vec3, facing: Vec3) {
        debug_assert!(spot.is_finite() && facing.is_finite());
        let player = &mut self.state.players[id.index()];
        (player.body, player.rig) =
            (Body::new(spot, Vec3::ZERO, Heading::of(facing)), Rig::default());
        player.moves.stop();
    }

    /// Gives a restart to `team`, or for the other team if that one has no players.
    pub(super) fn set_up(&mut self, kind: Restart, team: Team, near: Vec3) {
        let (game, pitch) = (self.game, self.game.pitch());
        let team = if self.side(team).next().is_some() { team } else { team.other() };
        let (target, upfield, margin) =
            (pitch.goal_of(team.other()), Vec3::X * team.attack(), game.physics.radius + 0.5);
        let spot = Aim::at(pitch.inside(
            match kind {
                Restart::KickOff => Vec3::ZERO,
                Restart::ThrowIn => Vec3::new(near.x, 0.0, pitch.half_width.copysign(near.z)),
                Restart::Corner => target.with_z(pitch.half_width.copysign(near.z)),
                Restart::GoalKick => pitch.goal_of(team) + upfield * (pitch.area_length / 3.0),
                Restart::Penalty => pitch.penalty_spot(team.other()),
                Restart::FreeKick | Restart::DropBall => flat(near),
            },
            margin,
        ));
        let at = spot.point();
        // The keeper takes a goal kick, and the nearest outfielder anything else. At a kick-off that
        // is the foremost.
        let order = |id: PlayerId| {
            let player = &self.state[id];
            (
                player.is_keeper() != (kind == Restart::GoalKick),
                (player.body.position.distance(at) * 16.0) as u32,
                game.rng(self.state.tick, id),
            )
        };
        let Some(taker) = self.side(team).min_by_key(|&id| order(id)) else { return };

        self.state.referee.forget_play();
        // The teams are already in place for a kick-off. Anything else gives them time to get there.
        let wait =
            if kind == Restart::KickOff { 0 } else { pause_ticks(self.rules().restart_pause) };
        let piece = SetPiece {
            kind,
            team,
            taker,
            spot,
            wait,
            left: pause_ticks(self.rules().restart_limit),
            placed: false,
        };
        self.events.push(Event::Restart(kind, team));
        self.place_when_due(piece);
    }

    /// Puts the ball and the taker in place halfway to the whistle, so that everyone first sees the
    /// ball go out or the player go down.
    fn place_when_due(&mut self, piece: SetPiece) {
        let due = piece.placed || piece.wait <= pause_ticks(self.rules().restart_pause) / 2;
        match due && !piece.placed {
            true => self.place(piece),
            false => self.state.phase = Phase::Restart(piece),
        }
    }

    pub(super) fn place(&mut self, piece: SetPiece) {
        self.state.phase = Phase::Restart(SetPiece { placed: true, ..piece });
        let (pitch, radius, at) = (self.game.pitch(), self.game.physics.radius, piece.spot.point());
        let mut ball = Ball::new(at + Vec3::Y * radius, Vec3::ZERO);
        if piece.kind == Restart::ThrowIn {
            self.stand(piece.taker, at, -Vec3::Z * at.z);
            (ball.owner, ball.held) = (Some(piece.taker), true);
        } else {
            let upfield = Vec3::X * piece.team.attack();
            let danger = pitch.goal_of(piece.team.other()) - upfield * (pitch.area_length / 3.0);
            let toward = (danger - at).normalize_or(upfield);
            self.stand(piece.taker, at - toward * (RUN_UP + radius), toward);
        }
        self.state.balls[0] = ball;
        if piece.kind == Restart::Penalty {
            self.clear_area(piece);
        }
    }

    /// Leaves only the taker and the keeper in the area for a penalty.
    fn clear_area(&mut self, piece: SetPiece) {
        for (id, place) in self.game.setup().players() {
            let player = &self.state[id];
            let push = keep_distance(self.game, piece, id, place.team, player);
            if player.is_playing() && push != Vec3::ZERO {
                let spot = flat(player.body.position + push);
                let spot = if player.is_keeper() && place.team != piece.team {
                    spot.with_z(0.0)
                } else {
                    spot
                };
                self.stand(id, spot, piece.spot.point() - spot);
            }
        }
    }

    pub(super) fn await_restart(&mut self, mut piece: SetPiece) {
        let timer = if piece.wait > 0 { &mut piece.wait } else { &mut piece.left };
        *timer = timer.saturating_sub(1);
        self.place_when_due(piece);
        if (piece.wait, piece.left) == (0, 0) {
            self.take(piece);
        }
    }

    /// Puts the ball in play.
    pub(super) fn resume(&mut self, piece: SetPiece, by: PlayerId) {
        // Someone with nobody to pass to has to be allowed to dribble.
        let has_help = self.side(piece.team).any(|id| id != by && !self.state[id].is_keeper());
        let once = piece.kind == Restart::Penalty || has_help && piece.kind != Restart::DropBall;
        self.state.referee.taker = once.then_some(by);
        let referee = &mut self.state.referee;
        (referee.call, referee.undo, self.state.phase) = (None, None, Phase::Playing);
        referee.overtime = if piece.kind == Restart::Penalty { PENALTY_FLIGHT } else { 0 };
    }

    /// Calls a restart's taker for playing the ball again before anyone else has touched it.
    pub(super) fn judge_second_touch(&mut self, touch: &BallTouch) -> Option<Call> {
        let taker = self
            .state
            .referee
            .taker
            .take_if(|&mut taker| taker != touch.player || touch.is_deliberate())?;
        let call =
            Call::new(Decision::SecondTouch, self.team(taker).other(), Aim::at(flat(touch.at)));
        (taker == touch.player).then_some(Call { offender: Some(taker), ..call })
    }

    /// Plays the ball for a taker who has not: at goal from the spot, or else to the nearest team-mate.
    fn take(&mut self, piece: SetPiece) {
        const SPEED: f32 = 80.0;
        const LIFT: f32 = 20.0;
        let (game, from, upfield) =
            (self.game, self.state.ball().position, Vec3::X * piece.team.attack());
        let solver = LaunchSolver { physics: &game.physics, from, lead: 0.0, facing: upfield };
        let goal = game.pitch().goal_of(piece.team.other());
        let (velocity, spin) = if piece.kind == Restart::Penalty {
            let across = game.rng(self.state.tick, piece.taker).signed(0)
                * game.pitch().goal_half_width
                * 0.8;
            solver.through(
                goal + Vec3::new(0.0, game.pitch().goal_height / 3.0, across),
                SPEED,
                Vec3::ZERO,
                LIFT,
            )
        } else {
            let mates = self
                .side(piece.team)
                .filter(|&id| id != piece.taker && !self.state[id].is_keeper());
            let nearest = mates
                .map(|id| flat(self.state[id].body.position))
                .min_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
            let target = nearest.unwrap_or(flat(from).lerp(goal * 0.5, 0.3));
            solver.arc(
                game.pitch().inside(target, game.pitch().area_length / 3.0),
                LIFT,
                SPEED,
                0.0,
            )
        };
        debug_assert!(velocity.is_finite() && spin.is_finite());
        let mut ball = Ball::spinning(from, velocity, spin);
        ball.leave(piece.taker);
        self.state.balls[0] = ball;
        self.resume(piece, piece.taker);
        self.state.referee.offside = self.offside_positions(
            &BallTouch { player: piece.taker, play: None, at: from, ball },
            Some(piece.kind),
        );
    }
}

/// How far opponents must stay from a restart's spot, if it moves nobody else but its taker.
pub(crate) fn cleared_radius(game: &Game, kind: Restart) -> Option<f32> {
    match kind {
        Restart::ThrowIn | Restart::DropBall => Some(game.pitch().circle / 3.0),
        Restart::Corner | Restart::FreeKick => Some(game.pitch().circle),
        Restart::KickOff | Restart::GoalKick | Restart::Penalty => None,
    }
}

/// The way from a player to the nearest place where a restart lets them stand.
#[inline(always)]
pub(crate) fn keep_distance(
    game: &Game,
    piece: SetPiece,
    id: PlayerId,
    team: Team,
    player: &Player,
) -> Vec3 {
    let (pitch, at, spot) = (game.pitch(), flat(player.body.position), piece.spot.point());
    let out_of_area = |of: Team| {
        let inside = pitch.in_area(of, at);
        Vec3::X
            * if inside {
                of.attack() * (pitch.area_length + 1.0 - pitch.depth(of, at))
            } else {
                0.0
            }
    };
    let back_off = |distance: f32| match distance - at.distance(spot) {
        short if short > 0.0 => (at - spot).normalize_or(Vec3::X * -team.attack()) * short,
        _ => Vec3::ZERO,
    };
    let own_half = || Vec3::X * (-team.attack() * (at.x * team.attack()).max(0.0));
    let guards_goal = || {
        player.is_keeper()
            && pitch.depth(team, at) <= GOAL_MOUTH
            && at.z.abs() <= pitch.goal_half_width
    };
    match piece.kind {
        Restart::ThrowIn if id == piece.taker => spot - at,
        _ if id == piece.taker => Vec3::ZERO,
        Restart::Penalty if team != piece.team && player.is_keeper() => {
            Vec3::X * (-team.attack() * (pitch.depth(team, at) - game.rules().body.radius).max(0.0))
        }
        Restart::Penalty => out_of_area(piece.team.other()),
        Restart::KickOff if team == piece.team => own_half(),
        Restart::KickOff => own_half() + back_off(pitch.circle),
        _ if team == piece.team || guards_goal() => Vec3::ZERO,
        Restart::GoalKick => out_of_area(piece.team),
        Restart::ThrowIn | Restart::DropBall | Restart::Corner | Restart::FreeKick => {
            cleared_radius(game, piece.kind).map_or(Vec3::ZERO, back_off)
        }
    }
}
