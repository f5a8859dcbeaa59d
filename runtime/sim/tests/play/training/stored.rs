use proptest::prelude::*;
use setpiece_sim::training::PieceKind::{Cone, Defender, Keeper, Launcher, Target, Wall};
use setpiece_sim::training::{Piece, PieceParameter, Routine, RoutineError};

use super::routine;
use crate::scenario::{seeded, v};

/// Written by the first release. It is never made again.
const VERSION_1: &[u8] = include_bytes!("../../fixtures/v1.routine");

pub fn one_of_each() -> Routine {
    routine(&[
        Piece::new(Launcher, v(-20.0625, 1.5, 10.0), 345.0)
            .with(PieceParameter::Interval, 0.5)
            .with(PieceParameter::Force, 60.25)
            .with(PieceParameter::Loft, 7.0),
        Piece::new(Cone, v(10.0, 0.0, -3.0), 0.0),
        Piece::new(Wall, v(20.0, 0.0, 0.0), 181.0)
            .with(PieceParameter::Span, 12.0)
            .with(PieceParameter::Force, 5.0),
        Piece::new(Defender, v(0.0, 0.0, 4.0), 90.0),
        Piece::new(Keeper, v(12.0, 0.0, 2.0), 180.0),
        Piece::new(Target, v(-10.0, 4.0, 7.5), 180.0).with(PieceParameter::Span, 6.0),
    ])
}

#[test]
fn a_version_1_routine_comes_back_whole() {
    assert_eq!(Routine::from_bytes(VERSION_1), Ok(one_of_each()));
    assert_eq!(Routine::from_bytes(&one_of_each().to_bytes()), Ok(one_of_each()));
}

#[test]
fn other_bytes_are_refused_with_their_cause() {
    let changed = |at: usize, byte| {
        let mut bytes = VERSION_1.to_vec();
        bytes[at] = byte;
        Routine::from_bytes(&bytes)
    };
    assert_eq!(changed(0, b'x'), Err(RoutineError::NotARoutine));
    assert_eq!(changed(4, 2), Err(RoutineError::Newer(2)));
    for (at, byte, what) in [(5, 7, "count"), (8, 6, "kind"), (21, 9, "force"), (26, 1, "id")] {
        assert_eq!(changed(at, byte), Err(RoutineError::Damaged), "{what}");
    }
    assert!((0..VERSION_1.len()).all(|end| Routine::from_bytes(&VERSION_1[..end]).is_err()));
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn whatever_is_read_is_written_the_same(at in 0..VERSION_1.len(), byte: u8) {
        let mut bytes = VERSION_1.to_vec();
        bytes[at] = byte;
        if let Ok(routine) = Routine::from_bytes(&bytes) {
            prop_assert_eq!(routine.to_bytes(), bytes);
        }
    }
}
