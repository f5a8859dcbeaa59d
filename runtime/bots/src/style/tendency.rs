//! The table of a team's tendencies: every number by which bots choose, with its range.

/// One row of the table.
#[derive(Clone, Copy, Debug)]
pub struct TendencyRow {
    /// Its name in JSON and in shards.
    pub name: &'static str,
    /// The least that a search may make it.
    pub low: f32,
    /// A first guess, from which the usual styles are trained.
    pub untrained: f32,
    /// The most.
    pub high: f32,
    /// What a team does that has less of it, and one that has more.
    pub phrases: [&'static str; 2],
}

macro_rules! tendencies {
    ($($(#[doc = $doc:literal])+
       $variant:ident $name:literal: $low:literal, $untrained:literal, $high:literal,
       $less:literal, $more:literal;)+) => {
        /// Something that a team does more or less of. Lengths are in studs. A worth is in studs
        /// of ground gained, and a weight is in the points that a move is scored in.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Tendency { $($(#[doc = $doc])+ $variant,)+ }

        impl Tendency {
            /// Every tendency, in the table's order.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// Its name, range and wording.
            pub const fn row(self) -> TendencyRow {
                match self {
                    $(Self::$variant => TendencyRow {
                        name: $name,
                        low: $low,
                        untrained: $untrained,
                        high: $high,
                        phrases: [$less, $more],
                    },)+
                }
            }
        }
    };
}

tendencies! {
    /// The distance from which it shoots, as a multiple of an ordinary one for the pitch.
    ShotRange "shot_range": 0.3, 0.92, 1.8,
        "shoots only from closer", "shoots from farther out";
    /// The share that is added to that distance when an opponent is about to challenge.
    PressedShots "pressed_shots": 0.0, 0.25, 0.9,
        "holds its shot when closed down", "shoots sooner when closed down";
    /// The worth of a shot from beyond that distance, when weighed against passes and carries.
    LongShots "long_shots": 0.0, 52.0, 100.0,
        "never shoots in hope", "shoots from range when nothing else is on";
    /// The share that is taken off the distance for each defender in the way.
    ClearSight "clear_sight": 0.0, 0.3, 0.7,
        "shoots through defenders", "waits for a clear sight of goal";
    /// How far wide of the post it shoots from, for each stud from the goal line.
    ShotAngle "shot_angle": 0.2, 1.1, 3.0,
        "shoots only from in front of goal", "shoots from tight angles";
    /// Where it aims, from the middle of the goal at 0 to the post at 1.
    ShotWidth "shot_width": 0.0, 0.25, 1.0,
        "shoots nearer the middle of the goal", "shoots nearer the posts";
    /// And from the ground at 0 to the bar at 1.
    ShotHeight "shot_height": 0.0, 0.08, 0.7,
        "shoots low", "shoots high";
    /// The share of a full charge that it gives a shot when it has time.
    Charge "charge": 0.0, 0.25, 1.0,
        "charges its shots less", "charges its shots more";
    /// The chance that it tries a high ball overhead.
    Acrobatics "acrobatics": 0.05, 0.3, 0.9,
        "tries fewer overhead kicks", "tries more overhead kicks";

    /// The worth of passing, over carrying.
    Passing "passing": -40.0, 8.0, 50.0,
        "passes less", "passes more";
    /// What losing the ball with a pass costs.
    PassCaution "pass_caution": 0.0, 35.0, 120.0,
        "plays riskier passes", "plays safer passes";
    /// The share by which any loss costs more in front of its own goal.
    CautionAtTheBack "caution_at_the_back": 0.0, 1.0, 3.0,
        "takes more risks near its own goal", "takes fewer risks near its own goal";
    /// The worth of each stud of room around whoever has the ball next.
    Room "room": 0.0, 1.7, 3.5,
        "goes straight for goal", "moves the ball to where there is room";
    /// The further worth of each stud gained near the opponents' goal.
    Threat "threat": 0.0, 1.1, 3.2,
        "is patient around the area", "forces the ball into the area";
    /// The worth of a pass through the air, over one along the ground.
    LongBalls "long_balls": -70.0, -25.0, 30.0,
        "keeps the ball on the ground", "plays more long balls";
    /// The worth of a pass into the space beyond its receiver.
    ThroughBalls "through_balls": -80.0, -32.0, 25.0,
        "passes to feet", "plays more through balls";
    /// The further worth of a ball through the air into the area.
    Crosses "crosses": -20.0, 38.0, 90.0,
        "crosses less", "crosses more";
    /// The chance that a pressed player heads a high ball on, and does not bring it down.
    FlickOns "flick_ons": 0.05, 0.6, 1.0,
        "brings high balls down", "heads high balls on";
    /// Within how many lengths of the area from its own goal a pressed player clears the ball.
    Clearing "clearing": 0.0, 0.8, 2.0,
        "plays its way out of trouble", "clears the ball sooner";
    /// The speed of an arriving ball from which it takes a touch before doing anything else.
    ControlSpeed "control_speed": 15.0, 34.0, 80.0,
        "controls the ball first", "plays the ball first time";

    /// What losing the ball while carrying it costs.
    CarryCaution "carry_caution": 0.0, 50.0, 150.0,
        "runs at defenders", "carries the ball away from defenders";
    /// What a full turn with the ball costs at a sprint.
    Momentum "momentum": 0.0, 20.0, 42.0,
        "turns more with the ball", "keeps running the way it is going";
    /// The weight of a touch that lets the player keep sprinting.
    CarryPace "carry_pace": 0.0, 5.0, 10.0,
        "keeps the ball close", "knocks the ball farther ahead";
    /// The chance that a pressed carrier tries a skill or a flick.
    TakeOns "take_ons": 0.02, 0.06, 0.6,
        "tries fewer tricks", "tries more tricks";
    /// The chance that they feint.
    Feints "feints": 0.01, 0.03, 0.3,
        "feints less", "feints more";

    /// Where the back line stands in attack with the ball at halfway, from -1 at its own goal.
    AttackDepth "attack_depth": -0.5, -0.08, 0.35,
        "keeps players back when it attacks", "sends its defenders forward";
    /// And the front line.
    AttackHeight "attack_height": 0.4, 0.85, 1.2,
        "keeps its forwards near the ball", "pushes its forwards up";
    /// How wide it spreads in attack, as a multiple of its line-up.
    AttackWidth "attack_width": 0.4, 1.0, 1.7,
        "attacks through the middle", "attacks down the wings";
    /// The distance that a player off the ball keeps from the nearest opponent.
    Unmarking "unmarking": 0.0, 20.0, 40.0,
        "holds its positions", "runs off its markers";
    /// How far they step aside from an opponent who is between them and the ball.
    Support "support": 0.0, 12.0, 28.0,
        "waits for the ball", "offers more angles for a pass";
    /// The share of the time for which a forward runs beyond the last defender.
    Runs "runs": 0.05, 0.65, 1.0,
        "stays onside", "runs in behind more";

    /// Where the back line stands in defence with the ball at halfway.
    DefenceDepth "defence_depth": -0.8, -0.38, 0.0,
        "defends deep", "holds a high line";
    /// And the front line.
    DefenceHeight "defence_height": -0.7, -0.3, 0.3,
        "brings everyone back", "leaves its forwards up";
    /// How wide it spreads in defence.
    DefenceWidth "defence_width": 0.4, 0.95, 1.5,
        "defends narrow", "defends wide";
    /// How far a defender leaves their place for the opponent they mark, from 0 to 1.
    Marking "marking": 0.0, 0.35, 1.0,
        "defends in zones", "marks man to man";
    /// How far goal-side of that opponent they stand.
    MarkingGap "marking_gap": 0.0, 12.0, 28.0,
        "marks tighter", "stands off the players it marks";
    /// How far toward the ball they stand from there.
    LaneCutting "lane_cutting": 0.0, 11.0, 24.0,
        "guards the goal side", "cuts off passing lanes";
    /// How far the second defender leaves their place to back up the first, from 0 to 1.
    Cover "cover": 0.0, 0.6, 1.0,
        "leaves one defender to the ball", "doubles up on the ball";
    /// How far behind the ball they do so.
    CoverDepth "cover_depth": 4.0, 28.0, 55.0,
        "covers from close behind", "covers from deep";
    /// How far goal-side of the ball the first defender runs to.
    StandOff "stand_off": 0.0, 5.5, 14.0,
        "presses the ball tighter", "stands off the ball";
    /// The seconds by which they run ahead of the ball.
    Anticipation "anticipation": 0.0, 0.4, 0.9,
        "runs straight at the ball", "runs ahead of the ball";
    /// The share of the time for which a defender is willing to challenge.
    Challenges "challenges": 0.1, 0.95, 1.0,
        "challenges less", "challenges whenever it can";
    /// How much of a challenge's sure window they count on. With less, they go in later.
    TackleRange "tackle_range": 0.2, 1.0, 1.4,
        "waits until it is close to challenge", "challenges from farther off";
    /// The share of the time for which they would slide.
    Slides "slides": 0.15, 0.25, 1.0,
        "stays on its feet", "slides in more";
    /// The chance that a defender blocks a kick that they see being wound up.
    Blocks "blocks": 0.05, 0.4, 1.0,
        "blocks less", "blocks more";

    /// How far out of goal the keeper stands.
    KeeperDepth "keeper_depth": 1.0, 13.0, 25.0,
        "keeps its keeper on the line", "keeps its keeper off the line";
    /// From what share of the area's length the keeper comes out at a player with the ball.
    KeeperRush "keeper_rush": 0.1, 0.9, 1.0,
        "has its keeper wait for the shot", "has its keeper rush out";
    /// The seconds for which a keeper or a taker lets the team spread out.
    RestartWait "restart_wait": 0.2, 1.4, 2.5,
        "restarts quickly", "takes its time over restarts";

    /// The weight of each second of wind-up, with an opponent at the ball.
    Haste "haste": 0.0, 5.0, 14.0,
        "puts up with slow wind-ups", "picks moves with a short wind-up";
    /// The weight of each second until the player can act again.
    Recovery "recovery": 0.0, 0.8, 4.0,
        "puts up with long moves", "picks moves that end sooner";
    /// The weight of each second that a shot takes to arrive.
    Power "power": 0.0, 4.0, 10.0,
        "picks gentler shots", "picks harder shots";
    /// The weight of each second that a pass takes to arrive.
    PassPace "pass_pace": 0.0, 5.0, 11.0,
        "picks passes that are easy to control", "picks faster passes";
    /// The weight of each stud by which the ball may stray.
    Accuracy "accuracy": 0.0, 0.12, 0.5,
        "puts up with wild kicks", "picks more accurate kicks";
    /// The weight of coming out of a challenge with the ball.
    Keeping "keeping": -1.0, 0.8, 2.5,
        "knocks the ball loose", "picks challenges that keep the ball";
    /// The most points that chance adds to a move's score.
    Variety "variety": 0.5, 0.9, 2.5,
        "sticks to its best moves", "varies its moves more";
    /// The points that it gives up to play a move now, in place of waiting for a better one.
    Impatience "impatience": 0.2, 2.5, 4.5,
        "waits for its best move", "plays whichever move is ready";
}

impl Tendency {
    /// How many there are.
    pub const COUNT: usize = Self::ALL.len();

    /// The tendency with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|it| it.row().name == name)
    }
}
