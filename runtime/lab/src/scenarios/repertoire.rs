//! Which of a playbook's moves suit each use, and which of those a player prefers in a trial.

use setpiece_playbook::{Action, Condition, Kind, Move, MoveId, Playbook};
use setpiece_sim::internal::PlayerRng;

/// The most moves that a player has in mind at once. A keeper needs a dive for each side and height.
const MAX_REPERTOIRE: usize = 12;
/// The most that a knock turns the ball, in degrees, and still carries it forward.
const STRAIGHT: f32 = 30.0;

/// What a player wants a move for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MoveUse {
    Trap,
    /// Running with the ball.
    Carry,
    /// One touch, in any direction.
    Knock,
    Skill,
    Feint,
    /// Finding a team-mate along the ground.
    Pass,
    /// Playing the ball away, along the ground or through the air.
    PassOrLob,
    Shot,
    Volley,
    Header,
    Tackle,
    Block,
    Save,
}

impl MoveUse {
    /// Every use, in the order of their declaration.
    const ALL: [Self; 13] = [
        Self::Trap,
        Self::Carry,
        Self::Knock,
        Self::Skill,
        Self::Feint,
        Self::Pass,
        Self::PassOrLob,
        Self::Shot,
        Self::Volley,
        Self::Header,
        Self::Tackle,
        Self::Block,
        Self::Save,
    ];

    fn suits(self, each: &Move) -> bool {
        let kinds: &[Kind] = match self {
            Self::Trap => &[Kind::Trap],
            Self::Carry => &[Kind::Knock],
            Self::Knock => &[Kind::Knock, Kind::Flick],
            Self::Skill => &[Kind::Skill],
            Self::Feint => &[Kind::Feint],
            Self::Pass => &[Kind::Pass],
            Self::PassOrLob => &[Kind::Pass, Kind::Lob],
            Self::Shot => &[Kind::Shot, Kind::Curl],
            Self::Volley => &[Kind::Volley, Kind::Acrobatic],
            Self::Header => &[Kind::Header],
            Self::Tackle => &[Kind::Tackle, Kind::Slide],
            Self::Block => &[Kind::Block],
            Self::Save => &[Kind::Dive, Kind::Catch],
        };
        let other_duty = if self == Self::Save { Condition::Outfield } else { Condition::Keeper };
        let turns = matches!(&each.action, Action::Knock(it) if it.direction.abs() > STRAIGHT);
        kinds.contains(&each.kind())
            && !each.conditions().contains(other_duty)
            && !(self == Self::Carry && turns)
    }
}

/// For each use, the moves of a playbook that suit it, each with a hash of its name.
pub(super) struct MovesByUse([Vec<(MoveId, u64)>; MoveUse::ALL.len()]);

impl MovesByUse {
    pub fn of(playbook: &Playbook) -> Self {
        Self(MoveUse::ALL.map(|wanted| {
            let suited = playbook.iter().filter(|(_, each)| wanted.suits(each));
            suited.map(|(id, each)| (id, name_hash(&each.name))).collect()
        }))
    }

    /// The moves for a use, the favourite first, unless there are none.
    ///
    /// A move's rank comes from `rng` and its name alone. So two playbooks agree on the order of the
    /// moves that they share, and a new move changes only the trials in which it is picked.
    pub fn repertoire(&self, wanted: MoveUse, rng: PlayerRng) -> Option<Vec<MoveId>> {
        // Any knock will carry the ball, if the player sets out at an angle to make up for it.
        let lacks_carry = wanted == MoveUse::Carry && self.0[wanted as usize].is_empty();
        let suited = self.0[if lacks_carry { MoveUse::Knock } else { wanted } as usize].iter();
        let mut ranked: Vec<_> =
            suited.map(|&(id, name)| (rng.share(name).to_bits(), id)).collect();
        if ranked.len() > MAX_REPERTOIRE {
            ranked.select_nth_unstable(MAX_REPERTOIRE);
            ranked.truncate(MAX_REPERTOIRE);
        }
        ranked.sort_unstable();
        (!ranked.is_empty()).then(|| ranked.into_iter().map(|each| each.1).collect())
    }
}

pub(super) fn name_hash(name: &str) -> u64 {
    let hash = blake3::hash(name.as_bytes());
    u64::from_le_bytes(std::array::from_fn(|at| hash.as_bytes()[at]))
}
