//! Events that a game defines for itself, such as effects and tactical markers.

use setpiece_sim::{PlayerId, State, Vec3};

use crate::guard::{Invalid, Transform, Unchecked};
use crate::limits::{MAX_CUE_DISTANCE, MAX_CUE_TEXT_CHARS, MAX_NAME_CHARS};

/// An event with a name and a value, which the server checks and passes on.
///
/// It has no effect on the match.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cue {
    /// What the game calls it, in at most 32 characters.
    pub name: String,
    /// What it says.
    pub value: Value,
    /// Whether only the sender's team gets it. A watcher's goes to the other watchers.
    pub team_only: bool,
}

/// A value in a [`Cue`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Yes or no.
    Bool(bool),
    /// A finite number.
    Number(f64),
    /// A place or a direction.
    Vector(Vec3),
    /// A place and a rotation.
    Transform(Transform),
    /// Red, green and blue.
    Colour([u8; 3]),
    /// Something in the match.
    Entity(Entity),
    /// One line of at most 256 characters.
    Text(String),
    /// Values, nested at most 32 deep.
    List(Vec<Value>),
}

/// Something in a match that a [`Cue`] can point at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Entity {
    /// A player who has not been sent off.
    Player(PlayerId),
    /// A ball, by its place in the state's list. The match ball is 0.
    Ball(u8),
}

/// Why a cue cannot be sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CueError {
    /// There is no match to send it in.
    #[error("a cue can be sent only during a match")]
    NoMatch,
    /// It is past a limit on size or nesting.
    #[error("a cue can take at most 1,024 bytes, name 35 entities and nest 32 deep")]
    TooLarge,
    /// The server would refuse one of its values.
    #[error("a cue has a bad value: {0}")]
    Invalid(#[from] Invalid),
}

impl Cue {
    /// A cue for everyone in the room.
    pub fn new(name: impl Into<String>, value: Value) -> Self {
        Self { name: name.into(), value, team_only: false }
    }

    /// Puts every value through its validator. With no state, entities are not looked up.
    #[doc(hidden)]
    pub fn check(&self, state: Option<&State>) -> Result<(), Invalid> {
        Unchecked::from(&self.name).text(MAX_NAME_CHARS)?;
        self.value.check(state)
    }
}

impl Value {
    fn check(&self, state: Option<&State>) -> Result<(), Invalid> {
        match (self, state) {
            (&Self::Number(it), _) => Unchecked::from(it).number(f64::MIN..=f64::MAX).map(drop),
            (&Self::Vector(it), _) => Unchecked::from(it).vector(MAX_CUE_DISTANCE).map(drop),
            (&Self::Transform(it), _) => Unchecked::from(it).transform(MAX_CUE_DISTANCE).map(drop),
            (Self::Text(it), _) => Unchecked::from(it).text(MAX_CUE_TEXT_CHARS).map(drop),
            (&Self::Entity(Entity::Player(it)), Some(state)) => {
                Unchecked::from(it).target(state, Vec3::ZERO, MAX_CUE_DISTANCE).map(drop)
            }
            (&Self::Entity(Entity::Ball(at)), Some(state)) => {
                state.balls().get(usize::from(at)).map(drop).ok_or(Invalid::Absent)
            }
            (Self::List(values), _) => values.iter().try_for_each(|value| value.check(state)),
            (Self::Bool(_) | Self::Colour(_), _) | (Self::Entity(_), None) => Ok(()),
        }
    }
}
