//! What every move has, whatever its kind: input, phases, armed limbs, body motion and pose.

use std::ops::Range;

use crate::settings::{BODY_SPEED, SHARE, Shape, Unit, number};
use crate::{Chord, Named, Set, Ticks};

names! {
    /// One of a body's six parts.
    pub enum Part {
        /// The head.
        Head = "head",
        /// The torso. Its joint tilts the whole body about the hips.
        Torso = "torso",
        /// The left arm.
        LeftArm = "left_arm",
        /// The right arm.
        RightArm = "right_arm",
        /// The left leg. Armed, it hits from the knee down.
        LeftLeg = "left_leg",
        /// The right leg. Armed, it hits from the knee down.
        RightLeg = "right_leg",
    }
}

names! {
    /// Something that must be true for a move to start.
    pub enum Condition, known as KnownCondition {
        /// The player is on the ground.
        Grounded = "grounded",
        /// The player is in the air.
        Airborne = "airborne",
        /// The player is a keeper.
        Keeper = "keeper",
        /// The player is not a keeper.
        Outfield = "outfield",
        /// The player owns the ball.
        WithBall = "with_ball",
        /// The player does not own the ball.
        WithoutBall = "without_ball",
        /// The ball is below hip height.
        BallLow = "ball_low",
        /// The ball is at hip height or above.
        BallHigh = "ball_high",
        /// The ball is in the player's hands.
        Holding = "holding",
        /// The ball is not in the player's hands.
        EmptyHanded = "empty_handed",
        /// The player is winding up or charging another move.
        WindingUp = "winding_up",
    }
}

names! {
    /// Where a player turns during a move.
    pub enum Face, known as KnownFace {
        /// Toward the ball when it is near, else toward the aim.
        Ball = "ball",
        /// Toward the aim.
        Aim = "aim",
        /// Away from the aim.
        Away = "away",
        /// The way they are running.
        Run = "run",
    }
}

names! {
    /// The sound that a move makes.
    #[non_exhaustive]
    pub enum Sound {
        /// Silence.
        None = "none",
        /// A light touch.
        Tap = "tap",
        /// A firm kick.
        Kick = "kick",
        /// A full-blooded strike.
        Blast = "blast",
        /// The ball on a head or a chest.
        Thud = "thud",
        /// A limb through the air.
        Whoosh = "whoosh",
        /// A body along the grass.
        Scrape = "scrape",
        /// The ball on gloves.
        Glove = "glove",
    }
}

names! {
    /// A gamepad's face button, alone or with bumpers held, by the names on an Xbox pad.
    #[non_exhaustive]
    pub enum PadInput {
        /// The bottom face button.
        A = "a",
        /// The right face button.
        B = "b",
        /// The left face button.
        X = "x",
        /// The top face button.
        Y = "y",
        /// The left bumper and the bottom face button.
        LbA = "lb+a",
        /// The left bumper and the right face button.
        LbB = "lb+b",
        /// The left bumper and the left face button.
        LbX = "lb+x",
        /// The left bumper and the top face button.
        LbY = "lb+y",
        /// The right bumper and the bottom face button.
        RbA = "rb+a",
        /// The right bumper and the right face button.
        RbB = "rb+b",
        /// The right bumper and the left face button.
        RbX = "rb+x",
        /// The right bumper and the top face button.
        RbY = "rb+y",
        /// Both bumpers and the bottom face button.
        LbRbA = "lb+rb+a",
        /// Both bumpers and the right face button.
        LbRbB = "lb+rb+b",
        /// Both bumpers and the left face button.
        LbRbX = "lb+rb+x",
        /// Both bumpers and the top face button.
        LbRbY = "lb+rb+y",
    }
}

impl Part {
    /// How many parts a body has.
    pub const COUNT: usize = Self::ALL.len();

    /// The same part on the other side of the body.
    #[must_use]
    pub fn mirrored(self) -> Self {
        match self {
            Self::LeftArm => Self::RightArm,
            Self::RightArm => Self::LeftArm,
            Self::LeftLeg => Self::RightLeg,
            Self::RightLeg => Self::LeftLeg,
            Self::Head | Self::Torso => self,
        }
    }
}

impl Sound {
    /// Whether the body makes it, as the move starts. Otherwise the ball does, at the touch.
    #[doc(hidden)]
    pub fn plays_at_start(self) -> bool {
        match self {
            Self::Whoosh | Self::Scrape => true,
            Self::None | Self::Tap | Self::Kick | Self::Blast | Self::Thud | Self::Glove => false,
        }
    }
}

impl Condition {
    /// The pairs that are never true together.
    pub(crate) const OPPOSITES: [(Self, Self); 6] = [
        (Self::Grounded, Self::Airborne),
        (Self::Keeper, Self::Outfield),
        (Self::WithBall, Self::WithoutBall),
        (Self::BallLow, Self::BallHigh),
        (Self::Holding, Self::EmptyHanded),
        (Self::Holding, Self::WithoutBall),
    ];
}

tables! {
    /// The keys that every kind of move has. [`Kind::form`](crate::Kind::form) gives each kind's defaults.
    pub struct Form {
        /// The key or mouse button that starts the move, or up to three held together, such as
        /// "Shift+MouseLeft". Only bots can use a move that has neither this nor `pad`.
        input: Option<Chord> = None, Shape::Chord;
        /// The gamepad button that starts the move, such as "x" or "lb+a". If it is unset, a move
        /// that has an `input` gets the first one that its moveset has free.
        pad: Option<PadInput> = None, Shape::Choice(PadInput::NAMES);
        /// What must be true for the move to start. Of two moves on one input, the one with more
        /// conditions is chosen.
        when: Set<Condition> = Set::EMPTY, Shape::Set(Condition::NAMES);
        /// The share of the duration before the limbs are armed. The move can be cancelled until
        /// then.
        windup: f32 = 0.3, SHARE;
        /// The share of the duration for which the limbs are armed. What is left is recovery.
        active: f32 = 0.45, SHARE;
        /// The body parts that can touch the ball.
        limbs: Set<Part> = Set::of(&[Part::RightLeg]), Shape::Set(Part::NAMES);
        /// The radius of the hitbox around each armed limb.
        hitbox: f32 = 1.2, number(Unit::Length, 0.1, 8.0);
        /// Whether left and right swap, in limbs, pose and directions, for a player who has chosen
        /// their left foot. Write moves for the right foot.
        mirror: bool = true, Shape::Flag;
        /// The share of its `speed` that a kick has with the weak foot, which is the left. If it is
        /// unset, `body.weak_foot` in rules.toml gives it.
        weak_foot: Option<f32> = None, SHARE;
        /// Where the player turns until the active window ends.
        face: Face = Face::Ball, Shape::Choice(Face::NAMES);
        /// The share of their running speed that the player keeps during the move.
        mobility: f32 = 0.8, number(Unit::Plain, 0.0, 2.0);
        /// The forward speed that the body is brought up to as the active window opens.
        lunge: f32 = 0.0, BODY_SPEED;
        /// The upward speed with which the body leaves the ground as the move starts.
        jump: f32 = 0.0, BODY_SPEED;
        /// The sound of the move.
        sound: Sound = Sound::Kick, Shape::Choice(Sound::NAMES);
        /// Where the joints are pulled, and when. A part that a key leaves out keeps its last
        /// target. Setting this replaces the kind's whole pose.
        pose: Vec<PoseKey> = Vec::new(), Shape::Rows(PoseKey::KEYS);
    }

    /// New targets for the joint springs, in degrees from standing at rest.
    pub struct PoseKey {
        /// The share of the duration at which the springs start to pull toward this key.
        at: f32 = 0.0, SHARE;
        /// The head's nod forward and tilt to the right.
        head: Option<[f32; 2]> = None, Shape::Angles;
        /// The whole body's lean forward and tilt to the right.
        torso: Option<[f32; 2]> = None, Shape::Angles;
        /// The left arm's swing forward and spread outward.
        left_arm: Option<[f32; 2]> = None, Shape::Angles;
        /// The right arm's swing forward and spread outward.
        right_arm: Option<[f32; 2]> = None, Shape::Angles;
        /// The left leg's swing forward and spread outward.
        left_leg: Option<[f32; 2]> = None, Shape::Angles;
        /// The right leg's swing forward and spread outward.
        right_leg: Option<[f32; 2]> = None, Shape::Angles;
    }
}

impl Form {
    /// The ticks of a move, counted from 0, on which its limbs are armed.
    pub fn window(&self, duration: Ticks) -> Range<u32> {
        duration.times(self.windup).0..duration.times(self.windup + self.active).min(duration).0
    }
}

impl PoseKey {
    /// A key at a share of the duration that sets these parts' targets.
    pub fn new(at: f32, targets: &[(Part, [f32; 2])]) -> Self {
        let of = |part| targets.iter().find(|target| target.0 == part).map(|target| target.1);
        Self {
            at,
            head: of(Part::Head),
            torso: of(Part::Torso),
            left_arm: of(Part::LeftArm),
            right_arm: of(Part::RightArm),
            left_leg: of(Part::LeftLeg),
            right_leg: of(Part::RightLeg),
        }
    }

    /// The target that this key gives a part, if it gives one.
    pub fn target(&self, part: Part) -> Option<[f32; 2]> {
        match part {
            Part::Head => self.head,
            Part::Torso => self.torso,
            Part::LeftArm => self.left_arm,
            Part::RightArm => self.right_arm,
            Part::LeftLeg => self.left_leg,
            Part::RightLeg => self.right_leg,
        }
    }
}
