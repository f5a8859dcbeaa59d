//! Values from a peer, which can be read only by saying what they must be.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use setpiece_playbook::Printable;
use setpiece_sim::{PlayerId, State, Vec3};

use crate::Cue;

/// A value as a peer sent it. A validator is the only way to get at it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Unchecked<T>(T);

impl<T> From<T> for Unchecked<T> {
    fn from(value: T) -> Self {
        Self(value)
    }
}

/// Why a validator refused a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Invalid {
    /// It is infinite, or not a number.
    #[error("a number is not finite")]
    NotFinite,
    /// It is too large or too small.
    #[error("a value is out of bounds")]
    OutOfBounds,
    /// Its quaternion is not of unit length.
    #[error("a transform's rotation is not a unit quaternion")]
    NotARotation,
    /// It is past this many characters.
    #[error("text is longer than {0} characters")]
    TooLong(usize),
    /// It has a character that breaks a line, controls a terminal or reorders text.
    #[error("text holds control characters")]
    Control,
    /// The match has no such player or ball.
    #[error("the target is not in the match")]
    Absent,
    /// The player has been sent off.
    #[error("the target is not in play")]
    NotInPlay,
    /// The player is too far away.
    #[error("the target is out of reach")]
    OutOfReach,
}

/// A place, and a way to face.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// In studs.
    pub position: Vec3,
    /// A unit quaternion: x, y, z, w.
    pub rotation: [f32; 4],
}

impl<T: Copy + PartialOrd + Into<f64>> Unchecked<T> {
    /// A finite number within `bounds`.
    pub fn number(self, bounds: RangeInclusive<T>) -> Result<T, Invalid> {
        require(self.0.into().is_finite(), Invalid::NotFinite)?;
        require(bounds.contains(&self.0), Invalid::OutOfBounds).map(|()| self.0)
    }
}

impl Unchecked<Vec3> {
    /// A finite vector that is no longer than `length`.
    pub fn vector(self, length: f32) -> Result<Vec3, Invalid> {
        require(self.0.is_finite(), Invalid::NotFinite)?;
        require(self.0.length() <= length, Invalid::OutOfBounds).map(|()| self.0)
    }
}

impl Unchecked<Transform> {
    /// A true rotation, at a place within `distance` of the centre spot.
    pub fn transform(self, distance: f32) -> Result<Transform, Invalid> {
        let Transform { position, rotation } = self.0;
        Unchecked(position).vector(distance)?;
        require(rotation.iter().all(|part| part.is_finite()), Invalid::NotFinite)?;
        let squared: f32 = rotation.iter().map(|part| part * part).sum();
        require((squared - 1.0).abs() < 0.01, Invalid::NotARotation).map(|()| self.0)
    }
}

impl<T: AsRef<str>> Unchecked<T> {
    /// One line of at most `chars` characters, with nothing that drives a terminal.
    pub fn text(self, chars: usize) -> Result<T, Invalid> {
        let text = self.0.as_ref();
        require(text.chars().nth(chars).is_none(), Invalid::TooLong(chars))?;
        let is_plain =
            Printable(text).to_string() == text && !text.contains(['\u{2028}', '\u{2029}']);
        require(is_plain, Invalid::Control).map(|()| self.0)
    }
}

impl Unchecked<PlayerId> {
    /// A player who is in the match, has not been sent off, and is within `reach` of `from`.
    pub fn target(self, state: &State, from: Vec3, reach: f32) -> Result<PlayerId, Invalid> {
        let player = state.players().get(self.0.index()).ok_or(Invalid::Absent)?;
        require(player.is_playing(), Invalid::NotInPlay)?;
        require(player.body.position.distance(from) <= reach, Invalid::OutOfReach).map(|()| self.0)
    }
}

impl Unchecked<Cue> {
    /// A cue whose every value passes its validator. With no state, entities are not looked up.
    pub fn cue(self, state: Option<&State>) -> Result<Cue, Invalid> {
        self.0.check(state).map(|()| self.0)
    }
}

fn require(holds: bool, otherwise: Invalid) -> Result<(), Invalid> {
    holds.then_some(()).ok_or(otherwise)
}

#[cfg(test)]
mod tests {
    use setpiece_playbook::Draft;
    use setpiece_sim::{Call, Card, Decision, Events, Game, Mode, Ruling, Setup, Team};

    use super::*;

    #[test]
    fn numbers_vectors_and_transforms_are_finite_and_bounded() {
        let number = |value: f64| Unchecked(value).number(0.0..=f64::INFINITY);
        assert_eq!(number(3.0), Ok(3.0));
        assert_eq!(number(-1.0), Err(Invalid::OutOfBounds));
        assert_eq!([f64::NAN, f64::INFINITY].map(number), [Err(Invalid::NotFinite); 2]);
        assert_eq!(Unchecked(7_u8).number(0..=6), Err(Invalid::OutOfBounds));

        assert_eq!(Unchecked(Vec3::X).vector(1.0), Ok(Vec3::X));
        assert_eq!(Unchecked(Vec3::MAX).vector(1.0), Err(Invalid::OutOfBounds));
        assert_eq!(Unchecked(Vec3::NAN).vector(1.0), Err(Invalid::NotFinite));

        let turned = |w| Unchecked(Transform { position: Vec3::X, rotation: [0.6, 0.0, 0.0, w] });
        assert!(turned(0.8).transform(1.0).is_ok());
        assert_eq!(turned(0.8).transform(0.5), Err(Invalid::OutOfBounds));
        assert_eq!(turned(0.0).transform(1.0), Err(Invalid::NotARotation));
        assert_eq!(turned(f32::NAN).transform(1.0), Err(Invalid::NotFinite));
    }

    #[test]
    fn text_is_one_visible_line_counted_in_characters() {
        assert_eq!(Unchecked("⚽⚽").text(2), Ok("⚽⚽"));
        assert_eq!(Unchecked("abc").text(2), Err(Invalid::TooLong(2)));
        for text in ["a\nb", "\x1b[2J", "a\u{202e}b", "a\u{2028}b"] {
            assert_eq!(Unchecked(text).text(9), Err(Invalid::Control), "{text:?}");
        }
    }

    #[test]
    fn a_target_is_present_in_play_and_within_reach() {
        let mut setup = Setup::even(3);
        setup.mode = Mode::Manual;
        let game = Game::new(Draft::one_of_each_kind().build().unwrap().into(), setup).unwrap();
        let (mut state, id) = (game.start(), PlayerId(1));
        let at = state[id].body.position;
        assert_eq!(Unchecked(id).target(&state, at + Vec3::X, 2.0), Ok(id));
        assert_eq!(Unchecked(id).target(&state, at + Vec3::X, 0.5), Err(Invalid::OutOfReach));
        assert_eq!(Unchecked(PlayerId(6)).target(&state, at, 2.0), Err(Invalid::Absent));

        let mut red = Call::default();
        (red.decision, red.team) = (Decision::Foul, game.place(id).team.other());
        (red.offender, red.card) = (Some(id), Some(Card::Red));
        assert_eq!(red.team, Team::Away);
        state.place_ball(*state.ball());
        game.step_ruled(&mut state, &[], &[Ruling::Whistle(red)], &mut Events::default());
        assert_eq!(Unchecked(id).target(&state, at, f32::MAX), Err(Invalid::NotInPlay));
    }
}
