//! The match as one bot sees it.

use setpiece_playbook::Ticks;
use setpiece_sim::internal::{PlayerRng, flat};
use setpiece_sim::{Ball, Foot, Game, Player, PlayerId, State, Team, Vec3};

use crate::picture::{Figure, Picture, Side};

#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub game: &'a Game,
    pub state: &'a State,
    pub picture: &'a Picture,
    pub id: PlayerId,
    pub team: Team,
    pub me: &'a Player,
    pub foot: Foot,
    pub seed: u64,
}

impl<'a> View<'a> {
    pub fn at(&self) -> Vec3 {
        flat(self.me.body.position)
    }

    /// PlayerRng that stays the same for a spell of this many ticks.
    pub fn mood(&self, spell: u32) -> PlayerRng {
        PlayerRng::new(
            self.seed ^ u64::from(spell) << 48,
            Ticks(self.state.tick().0 / spell),
            self.id,
        )
    }

    /// PlayerRng that stays the same until the ball is next played, so that a bot does not dither.
    pub fn whim(&self) -> PlayerRng {
        PlayerRng::new(self.seed, Ticks(self.picture.played.0 + self.state.tick().0 / 90), self.id)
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

    pub fn ours(&self) -> &'a Side {
        &self.picture.sides[self.team.index()]
    }

    pub fn theirs(&self) -> &'a Side {
        &self.picture.sides[self.team.other().index()]
    }

    /// The outfield opponent who is nearest to a spot, and how far from it they are.
    pub fn nearest_opponent(&self, spot: Vec3) -> (Option<&'a Figure>, f32) {
        let mut nearest = (None, 1e6);
        for figure in &self.theirs().figures {
            let distance = figure.at.distance_squared(spot);
            if distance < nearest.1 && !figure.keeper {
                nearest = (Some(figure), distance);
            }
        }
        (nearest.0, nearest.1.sqrt())
    }

    /// How far the nearest outfield opponent is from a spot.
    pub fn room(&self, spot: Vec3) -> f32 {
        self.nearest_opponent(spot).1
    }

    /// The team whose player owns the ball.
    pub fn owners(&self) -> Option<Team> {
        self.ball().owner.map(|owner| self.game.place(owner).team)
    }
}
