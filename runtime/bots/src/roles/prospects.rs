//! What it is worth to send the ball somewhere, so that passes and carries can be compared.

use setpiece_sim::{Vec3, lanes};

use crate::Tendency::{CautionAtTheBack, Room, Threat};
use crate::perception::PlayerView;

/// More room than this is worth no more.
pub(super) const AMPLE_ROOM: f32 = 28.0;
/// Room is measured from this far ahead, since an opponent in front matters more than one behind.
const ROOM_AHEAD: f32 = 6.0;
/// Within this many lengths of the area, ground gained is a threat.
const THREAT_RANGE: f32 = 1.7;

/// Ground is counted as on a pitch of this size, so that one style suits them all.
const USUAL_HALF_LENGTH: f32 = 110.0;

/// The ball at one spot, about to be played.
pub(super) struct Prospects<'a> {
    pub view: &'a PlayerView<'a>,
    pub from: Vec3,
    ground: Ground,
    ground_here: f32,
    /// What the cost of losing the ball is multiplied by here.
    stakes: f32,
}

impl<'a> Prospects<'a> {
    pub fn new(view: &'a PlayerView<'a>, from: Vec3) -> Self {
        let nearness = 1.0 - from.distance(view.own_goal()) / view.game.pitch().half_length;
        let stakes = 1.0 + view.style[CautionAtTheBack] * nearness.max(0.0);
        let ground = Ground::new(view);
        Self { view, from, ground_here: ground.worth(from), ground, stakes }
    }

    /// The worth of the ground between here and a spot.
    pub fn gain(&self, to: Vec3) -> f32 {
        self.ground.worth(to) - self.ground_here
    }

    /// The worth of the room at a spot, after opponents have run `closed` studs toward it.
    pub fn room(&self, to: Vec3, closed: f32) -> f32 {
        self.worth_of_room(self.view.space(self.ahead_of(to)), closed)
    }

    /// [`Self::gain`] and [`Self::room`] together, for several spots on the ground at a time.
    pub fn arrivals<const N: usize>(&self, spots: &[Vec3; N], closed: f32) -> [f32; N] {
        let x = lanes::each(|lane| self.ahead_of(spots[lane]).x);
        let z = lanes::each(|lane| self.ahead_of(spots[lane]).z);
        let theirs = self.view.theirs();
        let spaces: [f32; N] = theirs.outfield.clearances(theirs.ids.len(), &x, &z);
        lanes::each(|lane| self.gain(spots[lane]) + self.worth_of_room(spaces[lane], closed))
    }

    #[inline(always)]
    fn ahead_of(&self, to: Vec3) -> Vec3 {
        // As `clamp_length_max`, whose branch and root cannot be vectorised.
        let way = self.ground.goal - to;
        let squared = way.length_squared();
        let is_far = squared > ROOM_AHEAD * ROOM_AHEAD;
        to + way.map(|part| if is_far { ROOM_AHEAD * (part / squared.sqrt()) } else { part })
    }

    #[inline(always)]
    fn worth_of_room(&self, space: f32, closed: f32) -> f32 {
        self.view.style[Room] * (space - closed).clamp(0.0, AMPLE_ROOM)
    }

    /// The worth of a try that comes off with the chance `kept`, and otherwise costs `caution`.
    pub fn gamble(&self, worth: f32, kept: f32, caution: f32) -> f32 {
        kept * worth - (1.0 - kept) * caution * self.stakes
    }
}

/// What it is worth to a team to have the ball at a spot.
struct Ground {
    goal: Vec3,
    threat: f32,
    threat_range: f32,
    scale: f32,
}

impl Ground {
    fn new(view: &PlayerView<'_>) -> Self {
        let pitch = view.game.pitch();
        Self {
            goal: view.their_goal(),
            threat: view.style[Threat],
            threat_range: THREAT_RANGE * pitch.area_length,
            scale: USUAL_HALF_LENGTH / pitch.half_length,
        }
    }

    #[inline(always)]
    fn worth(&self, at: Vec3) -> f32 {
        // Width counts for more near the goal line, where it closes the angle for a shot.
        let narrowing = (at.z.abs() - (self.goal.x - at.x).abs()).max(0.0) * 0.5;
        let distance = at.distance_squared(self.goal).sqrt() + narrowing;
        (self.threat * (self.threat_range - distance).max(0.0) - distance) * self.scale
    }
}
