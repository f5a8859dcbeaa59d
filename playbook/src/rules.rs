//! The values in `rules.toml`: everything about play that does not belong to one move.

use crate::settings::{BALL_SPEED, BODY_SPEED, KeyTable, SHARE, SPREAD, Shape, Unit, number};

const PAUSE: Shape = number(Unit::Time, 0.0, 60.0);
const WEIGHT: Shape = number(Unit::Plain, 0.0, 2.0);

macro_rules! rules {
    ($(#[doc = $doc:literal] $name:ident: $ty:ident,)+) => {
        /// The laws of the game and its physics. Every value has a default.
        #[derive(Clone, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub struct Rules { $(#[doc = $doc] pub $name: $ty,)+ }

        impl Rules {
            /// Each section's name, description and values.
            #[doc(hidden)]
            pub fn sections(&self) -> Vec<(&'static str, &'static str, &dyn KeyTable)> {
                vec![$((stringify!($name), $doc.trim_start(), &self.$name)),+]
            }

            #[doc(hidden)]
            pub fn section_mut(&mut self, name: &str) -> Option<&mut dyn KeyTable> {
                match name {
                    $(stringify!($name) => Some(&mut self.$name),)+
                    _ => None,
                }
            }
        }
    };
}

rules! {
    /// The pitch and its goals, for 11 a side.
    pitch: PitchRules,
    /// How the ball flies, bounces and rolls.
    ball: BallRules,
    /// How players move.
    body: BodyRules,
    /// Who can touch the ball, and who owns it.
    possession: PossessionRules,
    /// How a keeper parries and holds the ball.
    keeper: KeeperRules,
    /// The table of a keeper's flights.
    dives: DiveRules,
    /// How play stops and starts.
    referee: RefereeRules,
}

impl Rules {
    /// The sections and keys of the rules that are newer than the formats, and have their defaults.
    /// A binary or a snapshot leaves these out, so that it stays as an earlier release wrote it.
    #[doc(hidden)]
    pub fn unused_later_keys(&self) -> Vec<(&'static str, &'static str)> {
        let (Self { body, possession, .. }, default) = (self, Self::default());
        let later = [
            ("body", "weak_foot", body.weak_foot == default.body.weak_foot),
            ("body", "weak_foot_spread", body.weak_foot_spread == default.body.weak_foot_spread),
            ("possession", "tackles_only", !possession.tackles_only),
        ];
        later.into_iter().filter(|it| it.2).map(|(section, key, _)| (section, key)).collect()
    }
}

tables! {
    /// The `[pitch]` section.
    pub struct PitchRules {
        /// From goal line to goal line.
        length: f32 = 375.0, number(Unit::Length, 100.0, 800.0);
        /// From touchline to touchline.
        width: f32 = 243.0, number(Unit::Length, 60.0, 600.0);
        /// Between the posts.
        goal_width: f32 = 26.0, number(Unit::Length, 10.0, 100.0);
        /// From the ground to the underside of the bar.
        goal_height: f32 = 8.7, number(Unit::Length, 5.0, 40.0);
        /// From the goal line to the back of the net.
        goal_depth: f32 = 7.0, number(Unit::Length, 5.0, 15.0);
        /// From the goal line to the edge of the penalty area.
        area_length: f32 = 59.0, number(Unit::Length, 10.0, 400.0);
        /// Across the penalty area.
        area_width: f32 = 144.0, number(Unit::Length, 10.0, 600.0);
        /// The radius of the centre circle.
        circle: f32 = 32.7, number(Unit::Length, 0.0, 100.0);
        /// The share of full size that the pitch and its markings have for one a side. Team sizes
        /// in between are spaced evenly.
        smallest: f32 = 0.3, number(Unit::Plain, 0.25, 1.0);
        /// The same for the width of the goals. Their height does not change.
        smallest_goal: f32 = 0.6, number(Unit::Plain, 0.5, 1.0);
    }

    /// The `[ball]` section.
    pub struct BallRules {
        /// The ball's radius.
        radius: f32 = 0.5, number(Unit::Length, 0.2, 2.0);
        /// The pull of gravity on the ball.
        gravity: f32 = 35.0, number(Unit::Acceleration, 5.0, 400.0);
        /// The share of its speed that the ball loses to the air in each stud it travels.
        drag: f32 = 0.003, number(Unit::Plain, 0.0, 0.05);
        /// How far spin bends the flight: radians of bend for each radian that the ball turns.
        magnus: f32 = 0.005, number(Unit::Plain, 0.0, 0.02);
        /// The share of its spin that the ball loses in a second of flight.
        spin_decay: f32 = 0.2, SHARE;
        /// The share of its downward speed with which the ball comes back up.
        bounce: f32 = 0.55, number(Unit::Plain, 0.0, 0.95);
        /// The grass's grip in a bounce: speed lost along the ground, for each unit of speed into it.
        grip: f32 = 0.35, SHARE;
        /// How quickly the grass slows a rolling ball.
        rolling_friction: f32 = 8.0, number(Unit::Acceleration, 0.5, 200.0);
        /// The share of its speed into a post or the bar with which the ball comes back.
        frame_bounce: f32 = 0.7, SHARE;
        /// The share of its speed into an unarmed body with which the ball comes back.
        body_bounce: f32 = 0.25, SHARE;
    }

    /// The `[body]` section.
    pub struct BodyRules {
        /// Top speed when running.
        run_speed: f32 = 18.0, BODY_SPEED;
        /// Top speed when sprinting.
        sprint_speed: f32 = 26.0, BODY_SPEED;
        /// How quickly a player on the ground speeds up, slows and changes course.
        acceleration: f32 = 80.0, number(Unit::Acceleration, 10.0, 2000.0);
        /// The share of that acceleration that a player has in the air.
        air_control: f32 = 0.2, SHARE;
        /// How quickly a player turns.
        turn_rate: f32 = 1080.0, number(Unit::TurnRate, 90.0, 10800.0);
        /// The upward speed of a jump.
        jump_speed: f32 = 13.0, BODY_SPEED;
        /// The pull of gravity on a body.
        gravity: f32 = 35.0, number(Unit::Acceleration, 5.0, 400.0);
        /// Half the distance at which two players push each other apart.
        radius: f32 = 1.0, number(Unit::Length, 0.25, 3.0);
        /// How long a press waits for its move to become available.
        press_buffer: f32 = 0.15, number(Unit::Time, 0.0, 1.0);
        /// How long a fouled player is on the ground.
        tripped: f32 = 0.8, number(Unit::Time, 0.0, 10.0);
        /// The share of its `speed` that a shot, curl, volley, acrobatic, pass or lob has with the
        /// weak foot, which is the left. A move's own `weak_foot` takes the place of this.
        weak_foot: f32 = 1.0, SHARE;
        /// What the weak foot adds to the `spread` of such a kick.
        weak_foot_spread: f32 = 0.0, SPREAD;
    }

    /// The `[possession]` section.
    pub struct PossessionRules {
        /// The farthest that a ball's centre can be from a body and be touched, whatever the hitbox.
        reach: f32 = 4.0, number(Unit::Length, 1.0, 20.0);
        /// How long the ball can be out of its owner's reach before it is free.
        loose_after: f32 = 0.5, PAUSE;
        /// Whether only a tackle, a slide, a block or a keeper can take a ball that is within its
        /// owner's reach. If not, any move can, and a quick touch stands in for a challenge.
        tackles_only: bool = false, Shape::Flag;
    }

    /// The `[keeper]` section.
    pub struct KeeperRules {
        /// The share of the ball's speed that goes into a parry.
        parry_ball: f32 = 0.62, WEIGHT;
        /// The share of the keeper's speed that goes into a parry.
        parry_keeper: f32 = 0.3, WEIGHT;
        /// The slowest that a parry leaves.
        parry_min: f32 = 20.0, BALL_SPEED;
        /// The fastest that a parry leaves.
        parry_max: f32 = 50.0, BALL_SPEED;
        /// The least share of a parry's direction that points out of the goal. A reflection with
        /// less is steered wide.
        outward_share: f32 = 0.5, SHARE;
        /// The weight of straight out in a parry that is steered wide.
        steer_outward: f32 = 0.7, number(Unit::Plain, 0.01, 2.0);
        /// The weight of along the goal line in a parry that is steered wide.
        steer_lateral: f32 = 0.85, WEIGHT;
        /// How long a keeper can hold the ball before it drops.
        hold_limit: f32 = 6.0, PAUSE;
    }

    /// The `[dives]` section.
    pub struct DiveRules {
        /// The sideways speed of a low dive.
        low_speed: f32 = 20.0, BODY_SPEED;
        /// The upward speed of a low dive.
        low_jump: f32 = 5.0, BODY_SPEED;
        /// The sideways speed of a middle dive.
        middle_speed: f32 = 17.0, BODY_SPEED;
        /// The upward speed of a middle dive.
        middle_jump: f32 = 12.0, BODY_SPEED;
        /// The sideways speed of a high dive.
        high_speed: f32 = 14.0, BODY_SPEED;
        /// The upward speed of a high dive.
        high_jump: f32 = 18.0, BODY_SPEED;
    }

    /// The `[referee]` section.
    pub struct RefereeRules {
        /// From a goal to the line-up for the kick-off.
        celebration: f32 = 2.0, PAUSE;
        /// From a restart being given to its whistle. A kick-off has no such pause.
        restart_pause: f32 = 1.5, PAUSE;
        /// From the whistle until a restart that nobody has taken is taken automatically.
        restart_limit: f32 = 8.0, PAUSE;
        /// Whether offside is called.
        offside: bool = true, Shape::Flag;
        /// A receiver who is no farther than this from the passer is never offside.
        offside_distance: f32 = 6.0, number(Unit::Length, 0.0, 100.0);
        /// A foul earns a card if the player has made two others within this time.
        foul_memory: f32 = 240.0, number(Unit::Time, 0.0, 3600.0);
        /// The speed from which a foul from behind is serious, and earns a card at once.
        serious_speed: f32 = 30.0, BODY_SPEED;
        /// How far from goal a chance can be clear, as a multiple of the penalty area's length.
        chance_range: f32 = 1.6, number(Unit::Plain, 0.0, 10.0);
        /// How long a call waits for the officials in semi-automatic mode, and how long advice
        /// stays open in manual mode.
        desk_wait: f32 = 8.0, PAUSE;
        /// How long the vote in a review stays open.
        review_time: f32 = 20.0, PAUSE;
    }
}
