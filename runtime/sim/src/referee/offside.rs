//! Offside: positions are recorded at each touch, and penalised only if the player then goes for the ball.

use setpiece_playbook::Part;

use super::{Call, Decision, RefereeStep};
use crate::contact::BallTouch;
use crate::lanes::set_bits;
use crate::player::HIP_WIDTH;
use crate::{Aim, Player, PlayerId, Restart, Team, flat};

/// How far toward `team`'s target a player's foremost part is. Arms do not count.
fn foremost(player: &Player, team: Team) -> f32 {
    if player.rig.is_at_rest() {
        return player.body.position.x * team.attack()
            + HIP_WIDTH * player.body.facing.right().x.abs();
    }
    let skeleton = player.stance().skeleton();
    let parts =
        [Part::Head, Part::Torso, Part::LeftLeg, Part::RightLeg].map(|part| skeleton.limb(part));
    parts
        .iter()
        .flat_map(|part| [part.from.x, part.to.x])
        .map(|x| x * team.attack())
        .fold(f32::MIN, f32::max)
}

impl RefereeStep<'_> {
    /// Calls a touch by a player who was offside, and records who is after this one.
    pub(super) fn judge_touch(
        &mut self,
        touch: &BallTouch,
        restart: Option<Restart>,
    ) -> Option<Call> {
        let (team, flagged) = (self.team(touch.player), self.state.referee.offside);
        if self.state.referee.is_offside(touch.player) {
            return Some(self.offence(touch.player));
        }
        let theirs = self.side(team.other()).any(|player| self.state.referee.is_offside(player));
        self.state.referee.offside = if theirs && !touch.is_deliberate() {
            flagged
        } else {
            self.offside_positions(touch, restart)
        };
        None
    }

    /// The players who were in an offside position at their team's last touch.
    pub(super) fn flagged(&self) -> impl Iterator<Item = PlayerId> + use<> {
        set_bits(self.state.referee.offside & self.state.players.everyone())
            .map(|at| PlayerId(at as u8))
    }

    /// Calls a player who was offside and has now gone for a ball within their reach.
    pub(super) fn judge_challenges(&mut self) -> Option<Call> {
        let (ball, reach) = (self.state.ball().position, self.game.rules().possession.reach);
        let challenger = self.flagged().find(|&id| {
            let player = &self.state[id];
            let goes_for_it = player.moves.current.is_some_and(|running| {
                running.phase(self.game) == crate::MovePhase::Active
                    && !running.limbs(self.game).is_empty()
            });
            goes_for_it && player.stance().reaches(ball, reach)
        })?;
        Some(self.offence(challenger))
    }

    fn offence(&mut self, offender: PlayerId) -> Call {
        self.state.referee.offside = 0;
        let spot = Aim::at(flat(self.state[offender].body.position));
        Call {
            offender: Some(offender),
            ..Call::new(Decision::Offside, self.team(offender).other(), spot)
        }
    }

    /// A bit for each of the toucher's team-mates who is in an offside position.
    pub(super) fn offside_positions(&self, touch: &BallTouch, restart: Option<Restart>) -> u32 {
        /// Parts that differ by less than this are level. It is above rounding error and below a grid step.
        const LEVEL: f32 = 1e-3;
        let (rules, team) = (self.rules(), self.team(touch.player));
        let exempt =
            matches!(restart, Some(Restart::ThrowIn | Restart::Corner | Restart::GoalKick));
        if exempt || !rules.offside {
            return 0;
        }
        let [mut last, mut second_last] = [None::<f32>; 2];
        for depth in self.side(team.other()).map(|player| Some(foremost(&self.state[player], team)))
        {
            (last, second_last) = if depth > last {
                (depth, last)
            } else if depth > second_last {
                (last, depth)
            } else {
                (last, second_last)
            };
        }
        let Some(second_last) = second_last else { return 0 };
        let line = second_last.max(touch.at.x * team.attack()).max(0.0) + LEVEL;
        let passer = flat(self.state[touch.player].body.position);
        let beyond = self.side(team).filter(|&mate| {
            let player = &self.state[mate];
            flat(player.body.position).distance(passer) > rules.offside_distance
                && foremost(player, team) > line
        });
        beyond.fold(0, |bits, mate| bits | 1 << mate.0)
    }
}
