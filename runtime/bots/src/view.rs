//! The match as one bot sees it.

use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_sim::{Ball, Game, Luck, Place, Player, PlayerId, Segment, State, Team, Vec3, flat};

/// How far ahead a bot follows the ball, in ticks.
const FORESIGHT: usize = 150;

#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub game: &'a Game,
    pub state: &'a State,
    pub id: PlayerId,
    pub place: Place,
    pub me: &'a Player,
    pub seed: u64,
    pub luck: Luck,
}

/// Who gets to the ball first, and where.
#[derive(Clone, Copy)]
pub(crate) struct Race {
    pub winner: PlayerId,
    pub spot: Vec3,
    pub ticks: usize,
}

impl View<'_> {
    pub fn at(&self) -> Vec3 {
        self.me.body.position
    }

    /// Luck that stays the same for most of a second.
    pub fn mood(&self) -> Luck {
        Luck::new(self.seed, Ticks(self.state.tick().0 / 48), self.id)
    }

    pub fn ball(&self) -> &Ball {
        self.state.ball()
    }

    pub fn upfield(&self) -> Vec3 {
        Vec3::X * self.place.team.attack()
    }

    pub fn own_goal(&self) -> Vec3 {
        self.game.pitch().goal_of(self.place.team)
    }

    pub fn their_goal(&self) -> Vec3 {
        self.game.pitch().goal_of(self.place.team.other())
    }

    /// A team's players, and where they are.
    pub fn side(&self, team: Team) -> impl Iterator<Item = (PlayerId, Place, Vec3)> + Clone {
        let players = self.game.setup().players().filter(move |each| each.1.team == team);
        players.map(|(id, place)| (id, place, flat(self.state[id].body.position)))
    }

    pub fn opponents(&self) -> impl Iterator<Item = Vec3> + Clone {
        self.side(self.place.team.other()).map(|each| each.2)
    }

    /// How far the nearest opponent is from a line along the ground.
    pub fn room(&self, from: Vec3, to: Vec3) -> f32 {
        let line = Segment::new(flat(from), flat(to));
        self.opponents().map(|at| line.distance(at)).fold(f32::INFINITY, f32::min)
    }

    /// The team whose player owns the ball.
    pub fn owners(&self) -> Option<Team> {
        self.ball().owner.map(|owner| self.game.place(owner).team)
    }

    /// Which of a team is first to the ball. A keeper races only for a ball in their area.
    pub fn race(&self, team: Team) -> Option<Race> {
        /// The height under which a player can get to the ball.
        const PLAYABLE: f32 = 7.0;
        const EVERY: usize = 5;
        let speed = self.game.playbook().rules().body.sprint_speed / TICK_RATE as f32;
        let alone = self.side(team).all(|each| each.1.keeper);
        let mut best = None;
        for (ticks, ball) in
            self.game.flight(self.ball()).enumerate().step_by(EVERY).take(FORESIGHT / EVERY)
        {
            let spot = self.game.pitch().inside(flat(ball.position), 0.0);
            let runners = self.side(team).filter(|&(id, place, _)| {
                self.state[id].moves.prone == 0
                    && (!place.keeper || alone || self.game.pitch().in_area(team, spot))
            });
            let nearest = runners
                .map(|(id, _, at)| (at.distance(spot), id))
                .min_by(|a, b| a.0.total_cmp(&b.0));
            let Some((distance, winner)) = nearest else { continue };
            best = Some(Race { winner, spot, ticks });
            if ball.position.y < PLAYABLE && distance < 2.0 + speed * ticks as f32 {
                break;
            }
        }
        best
    }
}
