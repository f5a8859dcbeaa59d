//! How a team chooses to play: its tendencies, and its habits with single moves.

mod habit;
mod tendency;
mod usual;

use std::ops::{Index, IndexMut};

pub use habit::Habit;
use setpiece_playbook::{MoveId, Ticks};
use setpiece_sim::internal::PlayerRng;
use setpiece_sim::{PlayerId, Team};
pub use tendency::{Tendency, TendencyRow};

/// A way of playing. Indexing it by a [`Tendency`] gives that one's value.
#[derive(Clone, Debug, PartialEq)]
pub struct Style {
    tendencies: [f32; Tendency::COUNT],
    /// The usual styles have none, so that they suit any playbook.
    pub habits: Vec<(MoveId, Habit)>,
}

impl Style {
    /// The first guesses of the table.
    pub fn untrained() -> Self {
        let tendencies = std::array::from_fn(|at| Tendency::ALL[at].row().untrained);
        Self { tendencies, habits: Vec::new() }
    }

    /// The styles that bots play in unless they are told otherwise.
    pub fn usual() -> Vec<Self> {
        (0..usual::STYLES).map(Self::nth_usual).collect()
    }

    /// A style that attacks with everyone, shoots on sight and restarts at once. It does not play
    /// to win, but it shows a lot of football in under a minute.
    pub fn shooting_on_sight() -> Self {
        use Tendency::{
            AttackDepth, AttackHeight, ClearSight, Cover, DefenceDepth, DefenceHeight, KeeperDepth,
            KeeperRush, LongShots, Marking, RestartWait, Room, Runs, ShotAngle, ShotRange, Threat,
        };
        let mut style = Self::untrained();
        let shape = [AttackDepth, AttackHeight, DefenceDepth, DefenceHeight];
        for more in [ShotRange, ShotAngle, LongShots, Threat].into_iter().chain(shape) {
            style[more] = more.row().high;
        }
        for less in [ClearSight, RestartWait, Marking, Cover, Room, Runs] {
            style[less] = less.row().low;
        }
        for halved in [KeeperDepth, KeeperRush] {
            style[halved] /= 2.0;
        }
        style
    }

    /// Which of `count` styles a team plays in, in the match with this seed.
    pub fn draw(seed: u64, team: Team, count: usize) -> usize {
        let rng = PlayerRng::new(seed, Ticks(u32::MAX - 1), PlayerId(team.index() as u8));
        (rng.bits() % count.max(1) as u64) as usize
    }

    pub(crate) fn usual_for(seed: u64) -> [Self; 2] {
        Team::BOTH.map(|team| Self::nth_usual(Self::draw(seed, team, usual::STYLES)))
    }

    fn nth_usual(column: usize) -> Self {
        let mut style = Self::untrained();
        usual::TRAINED.iter().for_each(|&(tendency, values)| style[tendency] = values[column]);
        style
    }

    pub(crate) fn has(&self, id: MoveId, habit: Habit) -> bool {
        self.habits.contains(&(id, habit))
    }

    pub(crate) fn moves_with(&self, habit: Habit) -> impl Iterator<Item = MoveId> {
        self.habits.iter().filter(move |it| it.1 == habit).map(|it| it.0)
    }
}

impl Index<Tendency> for Style {
    type Output = f32;

    #[inline]
    fn index(&self, tendency: Tendency) -> &f32 {
        &self.tendencies[tendency as usize]
    }
}

impl IndexMut<Tendency> for Style {
    fn index_mut(&mut self, tendency: Tendency) -> &mut f32 {
        &mut self.tendencies[tendency as usize]
    }
}
