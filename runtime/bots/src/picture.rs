//! What anyone watching the match would know: where everyone is, and who will get to the ball.
//!
//! It is redrawn ten times a second, so it is always a little behind, as a person's is.

use arrayvec::ArrayVec;
use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_sim::internal::flat;
use setpiece_sim::{Ball, Game, MAX_TEAM_SIZE, Phase, Play, PlayerId, State, Team, Vec3};

use crate::repertoire::Repertoire;

/// Ticks between two drawings.
pub(crate) const GLANCE: u32 = 6;
/// How far ahead the ball is followed, in glances.
const FORESIGHT: u32 = 25;
/// The height under which a player can get to the ball.
const PLAYABLE: f32 = 7.5;

/// Ticks from a kick until the other team's outfielders have seen where it is going.
const REACTION: u32 = 20;

/// A player on the pitch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Figure {
    pub id: PlayerId,
    pub at: Vec3,
    pub keeper: bool,
}

/// Who in a team gets to the ball first, where, and in how many ticks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Race {
    pub winner: PlayerId,
    pub spot: Vec3,
    pub height: f32,
    pub ticks: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Side {
    pub figures: ArrayVec<Figure, MAX_TEAM_SIZE>,
    pub race: Option<Race>,
    /// How far up the pitch this team's players can be and stay onside.
    pub offside_line: f32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Picture {
    pub repertoire: Repertoire,
    drawn: Option<Ticks>,
    /// Whether it was redrawn for the latest state.
    pub is_fresh: bool,
    pub sides: [Side; 2],
    /// The team that has the ball, or is about to.
    pub attacking: Team,
    /// Where play is centred.
    pub focus: Vec3,
    /// The tick on which the ball last changed hands or was played.
    pub played: Ticks,
    /// The ball now and at each glance to come, as far as it has been followed.
    ahead: Vec<Ball>,
    last_play: (Option<PlayerId>, Option<PlayerId>, Option<Play>),
}

impl Picture {
    #[inline]
    pub fn observe(&mut self, game: &Game, state: &State) {
        let (ball, tick) = (state.ball(), state.tick());
        let play = (ball.owner, ball.toucher, ball.played);
        if play != self.last_play {
            (self.last_play, self.played) = (play, tick);
        }
        // A client's clock can step back, so the age of a drawing may be negative.
        self.is_fresh = self.drawn.is_none_or(|drawn| tick.0.abs_diff(drawn.0) >= GLANCE)
            | self.repertoire.learn(game);
        if self.is_fresh {
            self.drawn = Some(tick);
            self.draw(game, state);
        }
    }

    fn draw(&mut self, game: &Game, state: &State) {
        self.sides.iter_mut().for_each(|side| side.figures.clear());
        for ((id, place), player) in
            game.setup().players().zip(state.players()).filter(|each| each.1.is_playing())
        {
            let figure = Figure { id, at: flat(player.body.position), keeper: player.is_keeper() };
            self.sides[place.team.index()].figures.push(figure);
        }
        let ball = state.ball();
        self.focus =
            state.phase().set_piece().map_or(flat(ball.position), |piece| piece.spot.point());
        for team in Team::BOTH {
            let (mut last, mut second_last) = (0f32, 0f32);
            for depth in self.sides[team.other().index()]
                .figures
                .iter()
                .map(|figure| figure.at.x * team.attack())
            {
                (last, second_last) = (last.max(depth), second_last.max(last.min(depth)));
            }
            let line = if game.playbook().rules().referee.offside {
                second_last.max(self.focus.x * team.attack())
            } else {
                f32::MAX
            };
            self.sides[team.index()].offside_line = line;
        }
        self.run_races(game, state);
        let team_of = |player| game.place(player).team;
        if let Some(play) = ball.played.filter(|_| {
            ball.owner.is_none() && state.tick().0.saturating_sub(self.played.0) < REACTION
        }) {
            self.sides[team_of(play.player).other().index()].race = None;
        }
        self.attacking =
            match (state.phase(), ball.owner, self.sides.each_ref().map(|side| side.race)) {
                (Phase::Restart(piece), ..) => piece.team,
                (_, Some(owner), _) => team_of(owner),
                (_, None, [Some(home), Some(away)])
                    if home.ticks.abs_diff(away.ticks) > 2 * GLANCE =>
                {
                    if home.ticks < away.ticks {
                        Team::Home
                    } else {
                        Team::Away
                    }
                }
                _ => ball.played.map_or(self.attacking, |play| team_of(play.player)),
            };
        if let Some(race) = self.sides[self.attacking.index()].race {
            self.focus = self.focus.lerp(race.spot, 0.7);
        }
    }

    /// Follows the ball until each team has someone who can be there in time.
    fn run_races(&mut self, game: &Game, state: &State) {
        self.sides.iter_mut().for_each(|side| side.race = None);
        if state.phase() != Phase::Playing || state.ball().held {
            return;
        }
        let stride = game.playbook().rules().body.sprint_speed * 0.9 / TICK_RATE as f32;
        let (mut ball, mut decided) = (*state.ball(), [false; 2]);
        // A ball that nobody has touched is where it was expected, and the rest of its way is known.
        if self.ahead.get(1).is_some_and(|then| {
            (then.position, then.velocity, then.spin) == (ball.position, ball.velocity, ball.spin)
        }) {
            self.ahead.remove(0);
        } else {
            self.ahead.clear();
            self.ahead.push(ball);
        }
        let mut last = if ball.owner.is_some() { 1 } else { FORESIGHT };
        for glance in 0..=FORESIGHT {
            let (spot, ticks) = (game.pitch().inside(flat(ball.position), 0.0), glance * GLANCE);
            for (team, side) in
                Team::BOTH.into_iter().zip(&mut self.sides).filter(|each| !decided[each.0.index()])
            {
                let keepers_too = side.figures.len() == 1 || game.pitch().in_area(team, spot);
                let mut nearest = (f32::MAX, None);
                for figure in &side.figures {
                    let distance = figure.at.distance_squared(spot);
                    if distance < nearest.0
                        && (keepers_too || !figure.keeper)
                        && state[figure.id].moves.prone == 0
                        && state.referee().taker != Some(figure.id)
                    {
                        nearest = (distance, Some(figure.id));
                    }
                }
                let needed = ((nearest.0.sqrt() - 2.5) / stride).min(1e4) as u32;
                side.race = nearest.1.map(|winner| Race {
                    winner,
                    spot,
                    height: ball.position.y,
                    ticks: ticks.max(needed),
                });
            }
            for (side, decided) in self.sides.iter().zip(&mut decided) {
                *decided |=
                    side.race.is_none_or(|race| race.ticks <= ticks && race.height < PLAYABLE);
            }
            // Whoever is well behind only needs to head for about the right place.
            if decided[0] || decided[1] {
                last = last.min(glance + 2);
            }
            if glance == last || decided == [true; 2] {
                break;
            }
            if self.ahead.len() == glance as usize + 1 {
                self.ahead.extend(game.flight(&ball).nth(GLANCE as usize - 1));
            }
            ball = self.ahead[glance as usize + 1];
        }
        if let Some(owner) = state.ball().owner {
            self.sides[game.place(owner).team.index()]
                .race
                .iter_mut()
                .for_each(|race| race.winner = owner);
        }
    }
}
