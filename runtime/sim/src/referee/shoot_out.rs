//! The shoot-out: five kicks each in turn, and then one each until a team is ahead.

use glam::Vec3;
use setpiece_playbook::TICK_RATE;

use super::{RefereeStep, pause_ticks};
use crate::contact::Incidents;
use crate::{Aim, Duty, Event, Phase, PlayerId, Restart, SetPiece, Team};

const SECOND: u16 = TICK_RATE as u16;
/// From the line-up for a kick to its whistle. A shoot-out has times of its own, so that no
/// playbook can make one last for hours.
const WAIT: u16 = 2 * SECOND;
/// The most from the whistle until the kick is taken automatically.
const MAX_LIMIT: u16 = 8 * SECOND;
/// How long a kick has to go in.
const FLIGHT: u16 = 4 * SECOND;
/// From the end of a kick to the next line-up.
const AFTERMATH: u16 = 2 * SECOND;

/// A shoot-out's kicks so far. Its goals are not in the match's score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShootOut {
    /// The team that is kicking, or has just kicked.
    pub team: Team,
    /// Its player at the ball.
    pub taker: PlayerId,
    /// Who keeps goal for each team.
    pub(crate) keepers: [PlayerId; 2],
    pub(crate) taken: [u8; 2],
    /// A bit for each kick that went in, the first lowest.
    pub(crate) goals: [u32; 2],
}

impl ShootOut {
    /// The kicks that each team has before it is sudden death.
    pub const ROUNDS: u8 = 5;
    /// If the teams are level after this many kicks each, the match is a draw.
    pub const MAX_ROUNDS: u8 = 20;

    /// The kicks that went in, for the home team and then the away team.
    pub fn score(&self) -> [u8; 2] {
        self.goals.map(|bits| bits.count_ones() as u8)
    }

    /// Whether each of a team's kicks went in, in order.
    pub fn kicks(&self, team: Team) -> impl Iterator<Item = bool> + use<> {
        let goals = self.goals[team.index()];
        (0..self.taken[team.index()]).map(move |kick| goals >> kick & 1 == 1)
    }

    /// Whether a player has a part in this kick. Everyone else stands and watches.
    pub fn involves(&self, player: PlayerId) -> bool {
        player == self.taker || player == self.keepers[self.team.other().index()]
    }

    fn is_over(&self) -> bool {
        let (score, rounds) = (self.score(), Self::ROUNDS.max(self.taken[0]).max(self.taken[1]));
        let cannot_catch_up =
            |team: usize| score[team] + rounds - self.taken[team] < score[1 - team];
        cannot_catch_up(0) || cannot_catch_up(1) || self.taken == [Self::MAX_ROUNDS; 2]
    }
}

impl RefereeStep<'_> {
    pub(super) fn begin_shoot_out(&mut self, first: Team) {
        // A team with no keeper puts its first player in goal.
        let keepers = Team::BOTH.map(|team| {
            self.side(team).min_by_key(|&id| !self.state[id].is_keeper()).unwrap_or_default()
        });
        self.line_up_for_kick(ShootOut { team: first, keepers, ..ShootOut::default() });
    }

    /// Runs in place of the rest of the referee, since no law but the goal's applies.
    #[cold]
    pub(super) fn judge_shoot_out(&mut self, incidents: &Incidents) {
        let Some(shoot_out) = self.state.referee.shoot_out else { return };
        self.state.referee.stopped = self.state.referee.stopped.saturating_add(1);
        match self.state.phase {
            Phase::Restart(piece) => {
                match incidents.touches.is_empty() {
                    true => self.await_restart(piece),
                    false => self.state.phase = Phase::Playing,
                }
                self.state.referee.overtime = FLIGHT;
            }
            Phase::Playing => self.follow_kick(shoot_out, incidents),
            Phase::Break { left: left @ 2.. } => self.state.phase = Phase::Break { left: left - 1 },
            Phase::Break { .. } if !shoot_out.is_over() => {
                self.line_up_for_kick(ShootOut { team: shoot_out.team.other(), ..shoot_out });
            }
            Phase::Break { .. }
            | Phase::Goal { .. }
            | Phase::Deciding { .. }
            | Phase::Review { .. }
            | Phase::FullTime => self.end_match(),
        }
    }

    /// Ends a kick once it has gone in or no longer can. Only the keeper may touch it on its way.
    fn follow_kick(&mut self, mut shoot_out: ShootOut, incidents: &Incidents) {
        let (pitch, ball, team) = (self.game.pitch(), *self.state.ball(), shoot_out.team);
        let keeper = shoot_out.keepers[team.other().index()];
        let is_spoilt = incidents.touches.iter().any(|touch| touch.player != keeper);
        let is_clear = ball.velocity.x * team.attack() <= 0.0
            && pitch.depth(team.other(), ball.position) > pitch.area_length / 3.0;
        let left = self.state.referee.overtime.saturating_sub(1);
        self.state.referee.overtime = left;
        if !(is_spoilt || is_clear || ball.held || left == 0 || self.is_ball_out()) {
            return;
        }
        let scored = ball.in_goal && !is_spoilt;
        let taken = &mut shoot_out.taken[team.index()];
        shoot_out.goals[team.index()] |= u32::from(scored) << *taken;
        *taken = ShootOut::MAX_ROUNDS.min(*taken + 1);
        self.events.push(Event::ShootOutKick { by: shoot_out.taker, scored });
        (self.state.referee.shoot_out, self.state.phase) =
            (Some(shoot_out), Phase::Break { left: AFTERMATH });
    }

    fn line_up_for_kick(&mut self, mut shoot_out: ShootOut) {
        let (game, team) = (self.game, shoot_out.team);
        let (upfield, goal) = (Vec3::X * team.attack(), game.pitch().goal_of(team.other()));
        let [own_keeper, keeper] = [team, team.other()].map(|it| shoot_out.keepers[it.index()]);
        // The forwards go first and the keeper last, and nobody kicks twice before all have once.
        let turn = |id: PlayerId| (id == own_keeper, std::cmp::Reverse(id));
        let place = usize::from(shoot_out.taken[team.index()]) % self.side(team).count().max(1);
        let is_next = |&id: &PlayerId| {
            self.side(team).filter(|&other| turn(other) < turn(id)).count() == place
        };
        shoot_out.taker = self.side(team).find(is_next).unwrap_or(own_keeper);

        let (count, apart) = (self.state.players.len() as f32, 3.0 * game.rules().body.radius);
        for (id, _) in game.setup().players() {
            let player = &mut self.state.players[id.index()];
            if player.is_playing() {
                let keeps_goal = id == keeper || id == own_keeper && id != shoot_out.taker;
                player.duty = if keeps_goal { Duty::Keeper } else { Duty::Outfield };
                player.moves.reset();
                // Mirrored with the ground, so that those who watch are seen to stay where they are.
                let across = (f32::from(id.0) - (count - 1.0) / 2.0) * apart * team.attack();
                self.stand(id, game.pitch().inside(Vec3::Z * across, 0.0), upfield);
            }
        }
        self.stand(keeper, goal - upfield * game.rules().body.radius, -upfield);
        self.state.referee.shoot_out = Some(shoot_out);
        self.state.referee.forget_play();
        self.events.push(Event::Restart(Restart::Penalty, team));
        self.place(SetPiece {
            kind: Restart::Penalty,
            team,
            taker: shoot_out.taker,
            spot: Aim::at(game.pitch().penalty_spot(team.other())),
            placed: true,
            wait: WAIT,
            left: pause_ticks(self.rules().restart_limit).clamp(SECOND, MAX_LIMIT),
        });
    }
}
