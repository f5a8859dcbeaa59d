//! The match as one bot sees it.

use setpiece_playbook::Ticks;
use setpiece_sim::internal::{PlayerRng, flat};
use setpiece_sim::{Ball, Foot, Game, Player, PlayerId, State, Team, Vec3};

use super::analysis::{ANALYSIS_INTERVAL, PitchAnalysis, TeamAnalysis};
use super::interception::Interception;
use super::team_lanes::FAR;
use crate::moves::MoveCatalog;
use crate::{BotSkill, Style};

/// An opponent who is this far away puts no pressure on a player.
const UNPRESSED: f32 = 20.0;

/// The state and its analysis, from one player's side.
#[derive(Clone, Copy)]
pub(crate) struct PlayerView<'a> {
    pub game: &'a Game,
    pub state: &'a State,
    pub analysis: &'a PitchAnalysis,
    pub catalog: &'a MoveCatalog,
    pub style: &'a Style,
    pub skill: &'a BotSkill,
    pub id: PlayerId,
    pub team: Team,
    pub me: &'a Player,
    pub foot: Foot,
    pub seed: u64,
}

impl<'a> PlayerView<'a> {
    pub fn at(&self) -> Vec3 {
        flat(self.me.body.position)
    }

    /// Random numbers that change once in every `period` ticks.
    pub fn rng_for_period(&self, period: u32) -> PlayerRng {
        PlayerRng::new(
            self.seed ^ u64::from(period) << 48,
            Ticks(self.state.tick().0 / period),
            self.id,
        )
    }

    /// Random numbers that change when the ball is played, or else every 90 ticks, so that a bot
    /// keeps to a choice.
    pub fn rng(&self) -> PlayerRng {
        PlayerRng::new(self.seed, Ticks(self.analysis.played.0 + self.state.tick().0 / 90), self.id)
    }

    pub fn ball(&self) -> &'a Ball {
        self.state.ball()
    }

    pub fn upfield(&self) -> Vec3 {
        Vec3::X * self.team.attack()
    }

    pub fn own_goal(&self) -> Vec3 {
        self.game.pitch().goal_of(self.team)
    }

    pub fn their_goal(&self) -> Vec3 {
        self.game.pitch().goal_of(self.team.other())
    }

    pub fn ours(&self) -> &'a TeamAnalysis {
        &self.analysis.teams[self.team.index()]
    }

    pub fn theirs(&self) -> &'a TeamAnalysis {
        &self.analysis.teams[self.team.other().index()]
    }

    /// Where the outfield opponent is who is nearest to a spot, and how far from it they are.
    #[inline(always)]
    pub fn nearest_opponent(&self, spot: Vec3) -> Option<(Vec3, f32)> {
        let theirs = self.theirs();
        let nearest = theirs.outfield.nearest(spot, FAR * FAR);
        nearest.map(|(lane, squared)| (theirs.places.get(lane), squared.sqrt()))
    }

    /// How far the nearest outfield opponent is from a spot.
    pub fn space(&self, spot: Vec3) -> f32 {
        self.theirs().outfield.clearance(spot)
    }

    /// From 0 with nobody near a spot, to 1 with an opponent on it.
    pub fn pressure(&self, spot: Vec3) -> f32 {
        (1.0 - self.space(spot) / UNPRESSED).max(0.0)
    }

    /// Whether this player's move will still be running at the next analysis.
    pub fn is_busy(&self) -> bool {
        self.me.moves.current.is_some_and(|running| {
            let duration = self.catalog.get(running.id).map_or(0, |profile| profile.duration);
            u32::from(running.age) + ANALYSIS_INTERVAL < duration
        })
    }

    pub fn sprint_speed(&self) -> f32 {
        self.game.playbook().rules().body.sprint_speed.max(1.0)
    }

    /// Whether this player has seen where the opponents' last kick or turn is going.
    pub fn has_reacted(&self) -> bool {
        let sooner = if self.me.is_keeper() { self.skill.keeper_s_head_start() } else { 0 };
        self.ours().has_reacted(Ticks(self.state.tick().0.saturating_add(sooner)))
    }

    /// Where and when this player gets to the ball, if they are their team's first to it.
    pub fn my_interception(&self) -> Option<Interception> {
        self.ours().interception.filter(|interception| interception.player == self.id)
    }

    /// The team whose player owns the ball.
    pub fn owning_team(&self) -> Option<Team> {
        self.ball().owner.map(|owner| self.game.place(owner).team)
    }
}
