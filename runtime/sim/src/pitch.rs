//! The pitch at the size for one match, and where the players line up on it.

use glam::Vec3;
use setpiece_playbook::rules::PitchRules;

use crate::lanes::{at_least, at_most};
use crate::{MAX_TEAM_SIZE, PlayerId, Setup, Team};

/// The pitch's measurements for a team size. The centre spot is the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pitch {
    /// From the centre spot to a goal line.
    pub half_length: f32,
    /// From the centre spot to a touchline.
    pub half_width: f32,
    /// From the middle of a goal to the inside of a post.
    pub goal_half_width: f32,
    /// From the ground to the underside of the bar.
    pub goal_height: f32,
    /// From the goal line to the back of the net.
    pub goal_depth: f32,
    /// From the goal line to the edge of the penalty area.
    pub area_length: f32,
    /// From the middle of the penalty area to its side.
    pub area_half_width: f32,
    /// The radius of the centre circle.
    pub circle: f32,
}

impl Pitch {
    /// The radius of the posts and the bar.
    pub const POST_RADIUS: f32 = 0.22;
    /// How far beyond the lines a player can go.
    #[doc(hidden)]
    pub const RUN_OFF: f32 = 16.0;
    /// How far beyond the lines the boards stand, which leaves room for a sliding player's legs.
    #[doc(hidden)]
    pub const BOARDS: f32 = Self::RUN_OFF + 5.0;

    pub(crate) fn new(rules: &PitchRules, team_size: usize) -> Self {
        let missing = (MAX_TEAM_SIZE - team_size) as f32 / (MAX_TEAM_SIZE - 1) as f32;
        let [scale, goal_scale] =
            [rules.smallest, rules.smallest_goal].map(|least| 1.0 - (1.0 - least) * missing);
        Self {
            half_length: rules.length * scale / 2.0,
            half_width: rules.width * scale / 2.0,
            goal_half_width: rules.goal_width * goal_scale / 2.0,
            goal_height: rules.goal_height,
            goal_depth: rules.goal_depth,
            area_length: rules.area_length * scale,
            area_half_width: rules.area_width * scale / 2.0,
            circle: rules.circle * scale,
        }
    }

    /// The middle of the goal line that `team` defends.
    pub fn goal_of(&self, team: Team) -> Vec3 {
        Vec3::new(-team.attack() * self.half_length, 0.0, 0.0)
    }

    /// The penalty spot in front of the goal that `team` defends.
    pub(crate) fn penalty_spot(&self, team: Team) -> Vec3 {
        self.goal_of(team) + Vec3::X * team.attack() * (self.area_length * 2.0 / 3.0)
    }

    /// How far in front of `team`'s own goal line a point is. Behind the line it is negative.
    pub fn depth(&self, team: Team, point: Vec3) -> f32 {
        point.x * team.attack() + self.half_length
    }

    /// Whether a point is no farther up the pitch, and no wider, than `team`'s penalty area.
    pub fn in_area(&self, team: Team, point: Vec3) -> bool {
        self.depth(team, point) <= self.area_length && point.z.abs() <= self.area_half_width
    }

    /// The nearest point that is at least `margin` inside the lines.
    #[inline]
    pub fn inside(&self, point: Vec3, margin: f32) -> Vec3 {
        let [x, z] = [self.half_length, self.half_width].map(|half| (half - margin).max(0.0));
        // As `clamp`, without its check that the bounds are in order.
        let [x, z] =
            [(point.x, x), (point.z, z)].map(|(at, most)| at_most(most, at_least(-most, at)));
        Vec3::new(x, point.y, z)
    }

    /// Where a player stands in their own half for a kick-off. The last outfielder is foremost.
    pub(crate) fn formation_spot(&self, setup: &Setup, player: PlayerId) -> Vec3 {
        /// The players in each line from the back, for each number of outfielders.
        const LINES: [&[usize]; MAX_TEAM_SIZE] = [
            &[1],
            &[1, 1],
            &[2, 1],
            &[1, 2, 1],
            &[2, 2, 1],
            &[2, 3, 1],
            &[3, 3, 1],
            &[3, 3, 2],
            &[4, 3, 2],
            &[4, 4, 2],
            &[4, 4, 3],
        ];
        let place = setup.lineup[player.index()];
        let alike = setup.players().filter(|other| other.1 == place);
        let (mut rank, count) =
            (alike.clone().filter(|other| other.0 < player).count(), alike.count());
        let spread = |rank: usize, of: usize| (2 * rank + 1) as f32 / of as f32 - 1.0;
        if place.keeper {
            let across = spread(rank, count) * self.goal_half_width;
            return self.goal_of(place.team) + Vec3::new(3.0, 0.0, across) * place.team.attack();
        }
        let lines = LINES[count - 1];
        let mut line = 0;
        while rank >= lines[line] {
            rank -= lines[line];
            line += 1;
        }
        let front = self.circle + 2.0;
        let back = (self.half_length * 0.62).max(front);
        let behind = (lines.len() - 1 - line) as f32 / (lines.len() - 1).max(1) as f32;
        let across = spread(rank, lines[line]) * self.half_width * 0.85;
        Vec3::new(-(front + (back - front) * behind), 0.0, across) * place.team.attack()
    }
}
