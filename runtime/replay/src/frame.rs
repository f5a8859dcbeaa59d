//! One sample of a match: the scoreboard, each player's six parts, and the balls.

use setpiece_playbook::Part;
use setpiece_sim::{Heading, Player, Segment, Vec3};

/// The parts of a body, in the order that a pose holds them.
pub const PARTS: [Part; 6] =
    [Part::Head, Part::Torso, Part::LeftArm, Part::RightArm, Part::LeftLeg, Part::RightLeg];

/// Steps to the stud for a place on the pitch.
const PLACE_STEPS: f32 = 32.0;
/// Steps to the stud within a body.
const LIMB_STEPS: f32 = 16.0;

/// What the match was doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MatchStatus {
    /// The ball is in play.
    #[default]
    Playing = 0,
    /// A restart is waiting to be taken, or the teams are at a break.
    Restart = 1,
    /// A goal is being celebrated.
    Goal = 2,
    /// A call is with the officials.
    Deciding = 3,
    /// A call is being voted on.
    Review = 4,
    /// The match is over.
    FullTime = 5,
}

impl MatchStatus {
    pub(crate) const ALL: [Self; 6] =
        [Self::Playing, Self::Restart, Self::Goal, Self::Deciding, Self::Review, Self::FullTime];
}

/// One player at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PlayerPose {
    /// The point under the hips, in 32nds of a stud.
    pub place: [i16; 3],
    /// In 256ths of a turn from +X toward +Z.
    pub facing: u8,
    /// Any of the flags below.
    pub flags: u8,
    /// Both ends of each of the [`PARTS`], in 16ths of a stud forward, up and right of `place`.
    /// Measured so, a body that only runs and turns has limbs that do not change.
    pub parts: [[[i8; 3]; 2]; 6],
}

impl PlayerPose {
    /// They were put here since the last frame, and did not travel.
    pub const MOVED: u8 = 1;
    /// They are in goal.
    pub const KEEPER: u8 = 2;
    /// They own the match ball.
    pub const ON_THE_BALL: u8 = 4;
    /// They have a yellow card.
    pub const BOOKED: u8 = 8;
    /// They have been sent off.
    pub const SENT_OFF: u8 = 16;

    pub(crate) fn of(player: &Player, flags: u8) -> Self {
        let (origin, facing) = (player.body.position, player.body.facing);
        let local = |point: Vec3| {
            [facing.forward(), Vec3::Y, facing.right()]
                .map(|axis| ((point - origin).dot(axis) * LIMB_STEPS).round() as i8)
        };
        let hips = player.limb(Part::Torso).from;
        let parts = PARTS.map(|part| {
            let Segment { mut from, to } = player.limb(part);
            if matches!(part, Part::LeftLeg | Part::RightLeg) {
                // A leg's hitbox starts at the knee, but it is drawn from the hip.
                from += (hips - from).project_onto(to - from);
            }
            [local(from), local(to)]
        });
        Self { place: to_steps(origin), facing: facing.0, flags, parts }
    }

    /// The point under the hips, in studs.
    pub fn position(&self) -> Vec3 {
        from_steps(self.place)
    }

    /// The direction that they face, as a unit vector.
    pub fn forward(&self) -> Vec3 {
        Heading(self.facing).forward()
    }

    /// Both ends of a part, in studs forward, up and right.
    pub(crate) fn ends(&self, part: usize) -> [Vec3; 2] {
        self.parts[part].map(|end| Vec3::from(end.map(f32::from)) / LIMB_STEPS)
    }
}

/// One ball at one moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BallPose {
    /// Its centre, in 32nds of a stud.
    pub place: [i16; 3],
    /// Whether it was put here since the last frame, and did not travel.
    pub moved: bool,
}

impl BallPose {
    pub(crate) fn at(position: Vec3, moved: bool) -> Self {
        Self { place: to_steps(position), moved }
    }

    /// Its centre, in studs.
    pub fn position(&self) -> Vec3 {
        from_steps(self.place)
    }
}

/// A match at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReplayFrame {
    /// Ticks since the kick-off.
    pub tick: u32,
    /// Ticks on the match clock, which stands still for decisions.
    pub clock: u32,
    /// Home's goals, then away's.
    pub score: [u16; 2],
    /// 1 or 2, or 0 in a match without halves. Extra time is 3 and 4. In a shoot-out it is 5 for the
    /// home team's kicks, and 6 for the away team's.
    pub half: u8,
    /// What the match was doing.
    pub status: MatchStatus,
    /// One for each of the cast.
    pub players: Vec<PlayerPose>,
    /// The match ball first.
    pub balls: Vec<BallPose>,
}

impl ReplayFrame {
    /// Whether the ground is drawn turned about the centre spot.
    pub fn has_changed_ends(&self) -> bool {
        self.half > 0 && self.half.is_multiple_of(2)
    }
}

fn to_steps(position: Vec3) -> [i16; 3] {
    position.to_array().map(|studs| (studs * PLACE_STEPS).round() as i16)
}

fn from_steps(place: [i16; 3]) -> Vec3 {
    Vec3::from(place.map(f32::from)) / PLACE_STEPS
}
