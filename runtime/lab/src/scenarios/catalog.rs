//! The list of scenarios.
//!
//! Times are in seconds and do not follow the playbook's, so that both playbooks face the same starts.

use super::repertoire::MoveUse;
use super::situations::Retry::{AnyMove, SameMove};
use super::situations::Situation;

/// A situation, with the outcome of it that is counted.
pub(super) struct Scenario {
    /// Programs and stored shards know it by this, so it must not change.
    pub name: &'static str,
    pub outcome: &'static str,
    pub situation: Situation,
}

pub(super) const SCENARIOS: &[Scenario] = &[
    Scenario {
        name: "missed_tackle",
        outcome: "A defender who has missed a tackle wins the ball back",
        situation: Situation::MissedTackle(AnyMove),
    },
    Scenario {
        name: "second_save",
        outcome: "A keeper saves a shot, and then the follow-up from the rebound",
        situation: Situation::SecondSave(AnyMove),
    },
    Scenario {
        name: "one_two",
        outcome: "Two players complete a one-two under pressure",
        situation: Situation::OneTwo,
    },
    Scenario {
        name: "second_header",
        outcome: "A player heads a cross, and heads it again as it drops",
        situation: Situation::SecondHeader(AnyMove),
    },
    Scenario {
        name: "feint",
        outcome: "A dribbler feints, and gets past the defender with the ball",
        situation: Situation::Feint,
    },
    Scenario {
        name: "snap_shot",
        outcome: "A striker scores as a defender closes in",
        situation: Situation::SnapShot,
    },
    Scenario {
        name: "blocked_shot",
        outcome: "A striker whose shot is blocked shoots again before a defender arrives",
        situation: Situation::Ricochet { with: MoveUse::Shot, retry: AnyMove, time: 0.4..1.8 },
    },
    Scenario {
        name: "two_defenders",
        outcome: "A dribbler evades two defenders in turn with skills",
        situation: Situation::TwoDefenders(AnyMove),
    },
    Scenario {
        name: "high_ball",
        outcome: "A player brings down a high ball that is driven across them",
        situation: Situation::Hurried {
            with: MoveUse::Trap,
            height: Some(2.0..5.5),
            ahead: 0.2..0.8,
            time: 0.1..0.4,
        },
    },
    Scenario {
        name: "trap_and_pass",
        outcome: "A player stops the ball and passes it before a defender arrives",
        situation: Situation::TwoTouches {
            with: [MoveUse::Trap, MoveUse::PassOrLob],
            time: 0.2..0.9,
        },
    },
    Scenario {
        name: "knock_and_shoot",
        outcome: "A player takes a touch and shoots before a defender arrives",
        situation: Situation::TwoTouches { with: [MoveUse::Carry, MoveUse::Shot], time: 0.3..1.3 },
    },
    Scenario {
        name: "skill_and_shoot",
        outcome: "A player does a skill and shoots before a defender arrives",
        situation: Situation::TwoTouches { with: [MoveUse::Skill, MoveUse::Shot], time: 0.6..2.2 },
    },
    Scenario {
        name: "repeated_trap",
        outcome: "A player whose touch bobbles repeats the trap before a defender arrives",
        situation: Situation::Ricochet { with: MoveUse::Trap, retry: SameMove, time: 0.1..0.7 },
    },
    Scenario {
        name: "repeated_knock",
        outcome: "A player whose touch is blocked repeats it before a defender arrives",
        situation: Situation::Ricochet { with: MoveUse::Knock, retry: SameMove, time: 0.2..1.1 },
    },
    Scenario {
        name: "repeated_pass",
        outcome: "A player whose pass is blocked repeats it before a defender arrives",
        situation: Situation::Ricochet {
            with: MoveUse::PassOrLob,
            retry: SameMove,
            time: 0.3..1.4,
        },
    },
    Scenario {
        name: "repeated_shot",
        outcome: "A striker whose shot is blocked repeats it before a defender arrives",
        situation: Situation::Ricochet { with: MoveUse::Shot, retry: SameMove, time: 0.5..2.2 },
    },
    Scenario {
        name: "repeated_skill",
        outcome: "A dribbler evades two defenders in turn with the same skill",
        situation: Situation::TwoDefenders(SameMove),
    },
    Scenario {
        name: "repeated_header",
        outcome: "A player heads a cross, and repeats that header as it drops",
        situation: Situation::SecondHeader(SameMove),
    },
    Scenario {
        name: "repeated_tackle",
        outcome: "A defender who has missed a tackle wins the ball by repeating it",
        situation: Situation::MissedTackle(SameMove),
    },
    Scenario {
        name: "repeated_dive",
        outcome: "A keeper saves two shots to one corner with the same dive",
        situation: Situation::SecondSave(SameMove),
    },
    Scenario {
        name: "hurried_trap",
        outcome: "A player stops a ball that flashes past",
        situation: Situation::Hurried {
            with: MoveUse::Trap,
            height: None,
            ahead: 0.55..0.95,
            time: 0.0..0.06,
        },
    },
    Scenario {
        name: "hurried_knock",
        outcome: "A dribbler gets a touch to a ball that flashes past",
        situation: Situation::Hurried {
            with: MoveUse::Knock,
            height: None,
            ahead: 0.4..0.95,
            time: 0.0..0.1,
        },
    },
    Scenario {
        name: "hurried_skill",
        outcome: "A dribbler starts a skill on a ball that flashes past",
        situation: Situation::Hurried {
            with: MoveUse::Skill,
            height: None,
            ahead: 0.9..1.4,
            time: 0.05..0.15,
        },
    },
    Scenario {
        name: "hurried_pass",
        outcome: "A player passes first time a ball that flashes past",
        situation: Situation::Hurried {
            with: MoveUse::PassOrLob,
            height: None,
            ahead: 0.4..0.95,
            time: 0.1..0.3,
        },
    },
    Scenario {
        name: "hurried_volley",
        outcome: "A striker volleys a cross that flashes past",
        situation: Situation::Hurried {
            with: MoveUse::Volley,
            height: Some(1.5..4.0),
            ahead: 0.4..0.95,
            time: 0.15..0.35,
        },
    },
    Scenario {
        name: "hurried_header",
        outcome: "A striker heads a cross that flashes past",
        situation: Situation::Hurried {
            with: MoveUse::Header,
            height: Some(4.5..7.0),
            ahead: 0.4..0.95,
            time: 0.15..0.35,
        },
    },
    Scenario {
        name: "hurried_tackle",
        outcome: "A defender cuts out a bouncing pass that flashes past",
        situation: Situation::Hurried {
            with: MoveUse::Tackle,
            height: Some(1.5..3.4),
            ahead: 0.8..1.4,
            time: 0.05..0.17,
        },
    },
    Scenario {
        name: "hurried_block",
        outcome: "A defender blocks a shot that flashes past",
        situation: Situation::Hurried {
            with: MoveUse::Block,
            height: Some(0.5..6.0),
            ahead: 0.2..0.8,
            time: 0.05..0.25,
        },
    },
    Scenario {
        name: "hurried_save",
        outcome: "A keeper gets a hand to a shot from close range",
        situation: Situation::ReflexSave,
    },
];
