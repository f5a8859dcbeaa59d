//! What anyone watching the match would know: where everyone is, and who will get to the ball.
//!
//! It is worked out ten times a second, so it lags the match, which gives bots a reaction time.

use arrayvec::ArrayVec;
use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_sim::internal::flat;
use setpiece_sim::{Ball, Game, MAX_TEAM_SIZE, Phase, Play, PlayerId, State, Team, Vec3};

/// Ticks between two analyses.
pub(crate) const ANALYSIS_INTERVAL: u32 = 6;
/// How far ahead the ball is followed, in intervals between analyses.
const LOOKAHEAD_STEPS: u32 = 25;
/// The height under which a player can get to the ball.
const PLAYABLE_HEIGHT: f32 = 7.5;

/// Ticks from a kick until the other team's outfielders have seen where it is going.
const REACTION_TICKS: u32 = 20;

/// A player on the pitch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlayerPosition {
    pub id: PlayerId,
    pub at: Vec3,
    pub keeper: bool,
}

/// Who in a team gets to the ball first, where, and in how many ticks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Interception {
    pub player: PlayerId,
    pub spot: Vec3,
    pub height: f32,
    pub ticks: u32,
}

/// One team's part of the analysis.
#[derive(Clone, Debug, Default)]
pub(crate) struct TeamAnalysis {
    pub players: ArrayVec<PlayerPosition, MAX_TEAM_SIZE>,
    pub interception: Option<Interception>,
    /// How far up the pitch this team's players can be and stay onside.
    pub offside_line: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct PitchAnalysis {
    /// The tick that it was last worked out on.
    analysed_at: Option<Ticks>,
    /// Whether it was worked out from the latest state.
    pub is_fresh: bool,
    pub teams: [TeamAnalysis; 2],
    /// The team that has the ball, or is about to.
    pub attacking: Team,
    /// Where play is centred.
    pub focus: Vec3,
    /// The tick on which the ball last changed hands or was played.
    pub played: Ticks,
    /// The ball now and at each interval to come, as far as it has been followed.
    ball_forecast: Vec<Ball>,
    last_play: (Option<PlayerId>, Option<PlayerId>, Option<Play>),
}

impl PitchAnalysis {
    /// Notes a change of possession, and analyses the pitch again if that is due or is `forced`.
    #[inline]
    pub fn update(&mut self, game: &Game, state: &State, forced: bool) {
        let (ball, tick) = (state.ball(), state.tick());
        let play = (ball.owner, ball.toucher, ball.played);
        if play != self.last_play {
            (self.last_play, self.played) = (play, tick);
        }
        // A client's clock can step back, so the age of an analysis may be negative.
        self.is_fresh = self
            .analysed_at
            .is_none_or(|analysed_at| tick.0.abs_diff(analysed_at.0) >= ANALYSIS_INTERVAL)
            | forced;
        if self.is_fresh {
            self.analysed_at = Some(tick);
            self.analyse(game, state);
        }
    }

    fn analyse(&mut self, game: &Game, state: &State) {
        self.teams.iter_mut().for_each(|side| side.players.clear());
        for ((id, place), player) in
            game.setup().players().zip(state.players()).filter(|each| each.1.is_playing())
        {
            let position =
                PlayerPosition { id, at: flat(player.body.position), keeper: player.is_keeper() };
            self.teams[place.team.index()].players.push(position);
        }
        let ball = state.ball();
        self.focus =
            state.phase().set_piece().map_or(flat(ball.position), |piece| piece.spot.point());
        for team in Team::BOTH {
            let (mut last, mut second_last) = (0f32, 0f32);
            for depth in self.teams[team.other().index()]
                .players
                .iter()
                .map(|player| player.at.x * team.attack())
            {
                (last, second_last) = (last.max(depth), second_last.max(last.min(depth)));
            }
            let line = if game.playbook().rules().referee.offside {
                second_last.max(self.focus.x * team.attack())
            } else {
                f32::MAX
            };
            self.teams[team.index()].offside_line = line;
        }
        self.find_interceptions(game, state);
        let team_of = |player| game.place(player).team;
        if let Some(play) = ball.played.filter(|_| {
            ball.owner.is_none() && state.tick().0.saturating_sub(self.played.0) < REACTION_TICKS
        }) {
            self.teams[team_of(play.player).other().index()].interception = None;
        }
        self.attacking = match (
            state.phase(),
            ball.owner,
            self.teams.each_ref().map(|side| side.interception),
        ) {
            (Phase::Restart(piece), ..) => piece.team,
            (_, Some(owner), _) => team_of(owner),
            (_, None, [Some(home), Some(away)])
                if home.ticks.abs_diff(away.ticks) > 2 * ANALYSIS_INTERVAL =>
            {
                if home.ticks < away.ticks { Team::Home } else { Team::Away }
            }
            _ => ball.played.map_or(self.attacking, |play| team_of(play.player)),
        };
        if let Some(interception) = self.teams[self.attacking.index()].interception {
            self.focus = self.focus.lerp(interception.spot, 0.7);
        }
    }

    /// Follows the ball until each team has someone who can be there in time.
    fn find_interceptions(&mut self, game: &Game, state: &State) {
        self.teams.iter_mut().for_each(|side| side.interception = None);
        if state.phase() != Phase::Playing || state.ball().held {
            return;
        }
        let stride = game.playbook().rules().body.sprint_speed * 0.9 / TICK_RATE as f32;
        let (mut ball, mut decided) = (*state.ball(), [false; 2]);
        // A ball that nobody has touched is where it was expected, and the rest of its way is known.
        if self.ball_forecast.get(1).is_some_and(|then| {
            (then.position, then.velocity, then.spin) == (ball.position, ball.velocity, ball.spin)
        }) {
            self.ball_forecast.remove(0);
        } else {
            self.ball_forecast.clear();
            self.ball_forecast.push(ball);
        }
        let mut last = if ball.owner.is_some() { 1 } else { LOOKAHEAD_STEPS };
        for step in 0..=LOOKAHEAD_STEPS {
            let (spot, ticks) =
                (game.pitch().inside(flat(ball.position), 0.0), step * ANALYSIS_INTERVAL);
            for (team, side) in
                Team::BOTH.into_iter().zip(&mut self.teams).filter(|each| !decided[each.0.index()])
            {
                let keepers_too = side.players.len() == 1 || game.pitch().in_area(team, spot);
                let mut nearest = (f32::MAX, None);
                for player in &side.players {
                    let distance = player.at.distance_squared(spot);
                    if distance < nearest.0
                        && (keepers_too || !player.keeper)
                        && state[player.id].moves.prone == 0
                        && state.referee().taker != Some(player.id)
                    {
                        nearest = (distance, Some(player.id));
                    }
                }
                let needed = ((nearest.0.sqrt() - 2.5) / stride).min(1e4) as u32;
                side.interception = nearest.1.map(|player| Interception {
                    player,
                    spot,
                    height: ball.position.y,
                    ticks: ticks.max(needed),
                });
            }
            for (side, decided) in self.teams.iter().zip(&mut decided) {
                *decided |= side.interception.is_none_or(|interception| {
                    interception.ticks <= ticks && interception.height < PLAYABLE_HEIGHT
                });
            }
            // Whoever is well behind only needs to head for about the right place.
            if decided[0] || decided[1] {
                last = last.min(step + 2);
            }
            if step == last || decided == [true; 2] {
                break;
            }
            if self.ball_forecast.len() == step as usize + 1 {
                self.ball_forecast.extend(game.flight(&ball).nth(ANALYSIS_INTERVAL as usize - 1));
            }
            ball = self.ball_forecast[step as usize + 1];
        }
        if let Some(owner) = state.ball().owner {
            self.teams[game.place(owner).team.index()]
                .interception
                .iter_mut()
                .for_each(|interception| interception.player = owner);
        }
    }
}
