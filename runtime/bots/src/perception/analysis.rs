//! What anyone watching the match would know: where everyone is, and who will get to the ball.
//!
//! It is worked out ten times a second, or in a large match as often as `cadence` says. A team
//! learns of an opponent's kick or turn only after its reaction time.

use std::hint::cold_path;

use arrayvec::ArrayVec;
use setpiece_playbook::Ticks;
use setpiece_sim::internal::flat;
use setpiece_sim::lanes::{at_least, at_most, bits_where, set_bits};
use setpiece_sim::{Game, MAX_PLAYERS, MAX_TEAM_SIZE, Phase, Play, PlayerId, State, Team, Vec3};

use super::cadence::Cadence;
use super::interception::{BallForecast, Interception};
use super::marking;
use super::team_lanes::{TEAM_LANES, TeamLanes};
use crate::BotSkill;

/// The most players in a small match. With more, bots look and rehearse less where little is at stake.
const SMALL_MATCH: usize = 10;
/// The usual ticks between two analyses.
pub(crate) const ANALYSIS_INTERVAL: u32 = 6;
/// Analyses between two changes of who marks whom, while one team keeps the ball.
const MARKING_INTERVAL: u32 = 8;
/// A player who is away from the ball plans once in this many analyses: in attack, and in defence,
/// where they also have to watch the ball.
const IDLE_PLAN_INTERVALS: [u32; 2] = [4, 7];
/// In a large match, a defender within this distance of the play plans as often as an attacker,
/// which makes up for the slower cadence.
const NEAR_THE_PLAY: f32 = 50.0;
/// An owner's touch is a turn if it changes the ball's velocity by more than this, across its way.
const TURN_SPEED: f32 = 9.0;

/// A player on the pitch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlayerPosition {
    pub id: PlayerId,
    pub at: Vec3,
    pub velocity: Vec3,
    pub keeper: bool,
}

/// One team's part of the analysis.
#[derive(Clone, Debug, Default)]
pub(crate) struct TeamAnalysis {
    /// Its players on the pitch, in the order of their lanes.
    pub ids: ArrayVec<PlayerId, MAX_TEAM_SIZE>,
    /// A bit for each lane that has a keeper.
    pub keepers: u32,
    /// A bit for each lane whose player is down, or may not play the ball again yet.
    pub barred: u32,
    /// Where each of them is, and how they are moving.
    pub places: TeamLanes,
    pub velocities: TeamLanes,
    /// `places`, with the keepers' lanes empty.
    pub outfield: TeamLanes,
    /// Its first outfielder to the ball, or to the opponent who has it.
    pub interception: Option<Interception>,
    /// Its keeper, if they can get to a loose ball in their area.
    pub keeper_interception: Option<Interception>,
    /// The defender who is best placed to back the first one up.
    pub cover: Option<PlayerId>,
    /// The speed that its players can keep up: a sprint, or more with moves that they travel with.
    pub top_speed: f32,
    /// How far up the pitch this team's players can be and stay onside.
    pub offside_line: f32,
    /// The tick on which its outfielders will have seen the opponents' last kick or turn.
    pub reacts_at: Ticks,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PitchAnalysis {
    cadence: Cadence,
    /// How many times it has been worked out, counting those that a slower cadence left out.
    count: u32,
    /// Whether the match has more than [`SMALL_MATCH`] players.
    pub is_large: bool,
    /// Whether it was worked out from the latest state.
    pub is_fresh: bool,
    /// A bit for each player whom it calls on to plan again, even if they were away from the ball.
    pub planners: u32,
    pub teams: [TeamAnalysis; 2],
    /// The team that has the ball, or is about to.
    pub attacking: Team,
    /// Where play is centred.
    pub focus: Vec3,
    /// The tick on which the ball last changed hands, was played or was turned.
    pub played: Ticks,
    /// For each player of the defending team, the opponent whom they mark.
    pub marks: [Option<PlayerId>; MAX_PLAYERS],
    forecast: BallForecast,
    last_play: (Option<PlayerId>, Option<PlayerId>, Option<Play>),
    last_velocity: Vec3,
}

impl TeamAnalysis {
    #[inline]
    pub fn player(&self, lane: usize) -> PlayerPosition {
        let (at, velocity) = (self.places.get(lane), self.velocities.get(lane));
        PlayerPosition { id: self.ids[lane], at, velocity, keeper: self.keepers >> lane & 1 == 1 }
    }

    pub fn lane_of(&self, player: Option<PlayerId>) -> Option<usize> {
        player.and_then(|player| self.ids.iter().position(|&id| id == player))
    }

    pub fn players(&self) -> impl Iterator<Item = PlayerPosition> {
        (0..self.ids.len().min(MAX_TEAM_SIZE)).map(|lane| self.player(lane))
    }

    pub fn outfielders(&self) -> impl Iterator<Item = PlayerPosition> {
        self.players().filter(|player| !player.keeper)
    }

    /// Notes where the players are who have a bit in `members`.
    fn locate(&mut self, state: &State, members: u32) {
        let (mut keepers, mut barred, taker) = (0, 0, state.referee().taker);
        self.ids.clear();
        self.places = TeamLanes::default();
        for at in set_bits(members) {
            let (id, player, lane) = (PlayerId(at as u8), &state.players()[at], self.ids.len());
            if !player.is_playing() || self.ids.try_push(id).is_err() {
                cold_path();
                continue;
            }
            self.places.set(lane, player.body.position);
            self.velocities.set(lane, player.body.velocity);
            if player.is_keeper() {
                cold_path();
                keepers |= 1 << lane;
            }
            if player.moves.prone > 0 || taker == Some(id) {
                cold_path();
                barred |= 1 << lane;
            }
        }
        (self.keepers, self.barred, self.outfield) = (keepers, barred, self.places);
        set_bits(keepers).for_each(|lane| self.outfield.clear(lane));
    }

    /// A bit for the id of each outfielder who is within `range` of a spot.
    fn within(&self, spot: Vec3, range: f32) -> u32 {
        let distances = self.outfield.distances_squared(spot);
        let lanes = bits_where::<TEAM_LANES>(|lane| distances[lane] < range * range);
        set_bits(lanes).map(|lane| 1 << self.ids[lane].0).sum()
    }

    pub fn has_reacted(&self, now: Ticks) -> bool {
        now >= self.reacts_at
    }
}

impl PitchAnalysis {
    /// Notes a touch, and analyses the pitch again if that is due or is `forced`.
    #[inline]
    pub fn update(&mut self, game: &Game, state: &State, skill: &BotSkill, forced: bool) {
        let (ball, tick) = (state.ball(), state.tick());
        let play = (ball.owner, ball.toucher, ball.played);
        let jolt = flat(ball.velocity - self.last_velocity).length_squared();
        let is_touched =
            play != self.last_play || ball.owner.is_some() && jolt > TURN_SPEED * TURN_SPEED;
        if is_touched {
            self.note_touch(game, state, skill);
        }
        self.last_velocity = ball.velocity;
        if forced {
            self.forecast.forget();
        }
        let keeper_reacts =
            |side: &TeamAnalysis| side.reacts_at.0 == tick.0 + skill.keeper_s_head_start();
        self.is_fresh = self.cadence.is_due(tick)
            | (self.teams.iter().any(keeper_reacts) && !self.cadence.is_relaxed())
            | self.teams.iter().any(|side| side.reacts_at == tick)
            | (is_touched && ball.owner.is_none())
            | (self.is_large && self.cadence.carrier_is_ready(state, &self.teams))
            | forced;
        if self.is_fresh {
            self.analyse(game, state);
        }
    }

    #[cold]
    fn note_touch(&mut self, game: &Game, state: &State, skill: &BotSkill) {
        let (ball, tick) = (state.ball(), state.tick());
        (self.last_play, self.played) = ((ball.owner, ball.toucher, ball.played), tick);
        let Some(toucher) = ball.toucher else { return };
        let (before, now) = (flat(self.last_velocity), flat(ball.velocity));
        let way = now.normalize_or_zero();
        let turned = (before - way * before.dot(way).max(0.0)).length() > TURN_SPEED;
        let is_kick = ball.owner.is_none() && (now - before).length() > TURN_SPEED;
        let team = game.place(toucher).team;
        self.teams[team.index()].reacts_at = Ticks(0);
        // A second turn does not start the wait again, or a run of them would blind a defender.
        let others = &mut self.teams[team.other().index()];
        if is_kick || turned && others.has_reacted(tick) {
            let wait = if is_kick { skill.reaction } else { skill.reaction * 2 / 3 };
            others.reacts_at = Ticks(tick.0.saturating_add(wait));
        }
    }

    #[inline(never)]
    fn analyse(&mut self, game: &Game, state: &State) {
        let turns = self.cadence.restart(state.tick());
        self.count = self.count % (1 << 20) + turns;
        self.is_large = state.players().len() > SMALL_MATCH;
        let present = (1 << state.players().len()) - 1;
        let members = Team::BOTH.map(|team| game.members(team) & present);
        for (side, members) in self.teams.iter_mut().zip(members) {
            side.locate(state, members);
        }
        let ball = state.ball();
        self.focus =
            state.phase().set_piece().map_or(flat(ball.position), |piece| piece.spot.point());
        for team in Team::BOTH {
            self.teams[team.index()].offside_line = self.offside_line(game, team);
        }
        self.forecast.find_interceptions(game, state, &mut self.teams, self.is_large);
        let was_attacking = self.attacking;
        self.attacking = self.team_on_top(game, state).unwrap_or(was_attacking);
        if let Some(interception) = self.teams[self.attacking.index()].interception {
            self.focus = self.focus.lerp(interception.spot, 0.7);
        }
        let [home, away] = &mut self.teams;
        let (attackers, defenders) =
            if self.attacking == Team::Home { (home, away) } else { (away, home) };
        let goal = game.pitch().goal_of(self.attacking.other());
        let old_cover = defenders.cover;
        (attackers.cover, defenders.cover) = (None, marking::cover(defenders, self.focus, goal));
        if was_attacking != self.attacking
            || old_cover != defenders.cover
            || self.count % MARKING_INTERVAL < turns
        {
            self.marks = marking::assign(defenders, attackers, goal);
        }
        self.planners = Team::BOTH.into_iter().fold(0, |bits, team| {
            bits | self.planners_for(team, state.tick(), turns) & members[team.index()]
        });
        if self.is_large {
            self.cadence.relax(game, state, &self.teams);
        }
    }

    /// A bit for each player who must plan again if they are in this team, after the last
    /// `turns` of the count.
    fn planners_for(&self, team: Team, now: Ticks, turns: u32) -> u32 {
        // Players plan after different analyses, which spreads the work and stops a line moving as one.
        // It is the turn of each whose id, added to the count, is a multiple of the interval.
        let in_turn = |interval: u32| {
            let multiples =
                (0..u32::BITS).step_by(interval as usize).map(|id| 1 << id).sum::<u32>();
            (multiples * ((1 << turns) - 1)) >> (self.count % interval)
        };
        let [in_attack, in_defence] = IDLE_PLAN_INTERVALS;
        let side = &self.teams[team.index()];
        let idle = match team == self.attacking {
            true => in_turn(in_attack),
            false if self.is_large => {
                let near = side.within(self.focus, NEAR_THE_PLAY);
                in_turn(in_attack) & near | in_turn(in_defence) & !near
            }
            false => in_turn(in_defence),
        };
        // Someone who has not seen the last kick would only steer again to the same spot.
        let idle = if self.is_large && !side.has_reacted(now) { 0 } else { idle };
        let firsts = [side.interception, side.keeper_interception].map(|it| Some(it?.player));
        firsts.into_iter().chain([side.cover]).flatten().fold(idle, |bits, id| bits | 1 << id.0)
    }

    fn offside_line(&self, game: &Game, team: Team) -> f32 {
        if !game.playbook().rules().referee.offside {
            return f32::MAX;
        }
        let (mut last, mut second_last) = (0f32, 0f32);
        for player in self.teams[team.other().index()].players() {
            let depth = player.at.x * team.attack();
            second_last = at_least(at_most(depth, last), second_last);
            last = at_least(depth, last);
        }
        second_last.max(self.focus.x * team.attack())
    }

    /// The team that has the ball or will clearly be first to it, or else played it last.
    fn team_on_top(&self, game: &Game, state: &State) -> Option<Team> {
        let team_of = |player| game.place(player).team;
        let has_reacted = self.teams.iter().all(|side| side.has_reacted(state.tick()));
        let arrivals = self.teams.each_ref().map(|side| side.interception);
        match (state.phase(), state.ball().owner, arrivals) {
            (Phase::Restart(piece), ..) => Some(piece.team),
            (_, Some(owner), _) => Some(team_of(owner)),
            (_, None, [Some(home), Some(away)])
                if has_reacted && home.ticks.abs_diff(away.ticks) > 2 * ANALYSIS_INTERVAL =>
            {
                Some(if home.ticks < away.ticks { Team::Home } else { Team::Away })
            }
            _ => state.ball().played.map(|play| team_of(play.player)),
        }
    }
}

#[cfg(test)]
mod tests {
    use setpiece_playbook::Draft;
    use setpiece_sim::{Events, Setup};

    use super::*;
    use crate::Squad;
    use crate::perception::cadence::LULL_INTERVAL;

    /// The ticks from each analysis of a match to the next, and whether the first of the two saw a
    /// ball in play whose next second takes it through a penalty area.
    fn gaps(team_size: u8) -> Vec<(u32, bool)> {
        let playbook = Draft::one_of_each_kind().build().unwrap();
        let game = Game::new(playbook.into(), Setup::even(team_size)).unwrap();
        let (mut squad, mut state) = (Squad::new(&game), game.start());
        let (mut analysis, mut events) = (PitchAnalysis::default(), Events::default());
        let (mut gaps, mut last) = (Vec::new(), (0, false));
        while !state.is_over() {
            analysis.teams.iter_mut().for_each(|side| side.top_speed = 26.0);
            analysis.update(&game, &state, &BotSkill::NORMAL, false);
            if analysis.is_fresh {
                let (ball, pitch, tick) = (state.ball(), game.pitch(), state.tick().0);
                let path = (0..=60).map(|at| ball.position + ball.velocity * Ticks(at).seconds());
                let is_in_area = |at| Team::BOTH.iter().any(|&it| pitch.in_area(it, at));
                let is_near_goal = state.phase() == Phase::Playing
                    && !ball.held
                    && path.into_iter().any(is_in_area);
                gaps.push((tick - last.0, last.1));
                last = (tick, is_near_goal);
            }
            let inputs = squad.think(&game, &state);
            game.step(&mut state, inputs, &mut events);
        }
        gaps
    }

    #[test]
    fn only_a_large_match_is_analysed_less_often_and_never_near_a_goal() {
        let longest = |gaps: &[(u32, bool)]| gaps.iter().map(|gap| gap.0).max();
        assert_eq!(longest(&gaps(5)), Some(ANALYSIS_INTERVAL));
        let (near_goal, elsewhere): (Vec<_>, Vec<_>) = gaps(6).into_iter().partition(|gap| gap.1);
        assert_eq!(longest(&near_goal), Some(ANALYSIS_INTERVAL));
        assert_eq!(longest(&elsewhere), Some(LULL_INTERVAL));
    }
}
