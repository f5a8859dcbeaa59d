//! The resolved playbook: what the compiler produces and the runtime loads.
//!
//! A [`Playbook`] comes only from its binary form, so every one has passed the loader's checks.
//! Read one with [`Playbook::from_bytes`], or put one together in code with a [`Draft`].
//!
//! ```
//! use setpiece_playbook::{Category, Draft, Kind, MoveDraft, Playbook, Ticks};
//!
//! let mut draft = Draft::default();
//! draft.moves.push(MoveDraft::new("Shoot", "Attack", Kind::Shot, Category::Signature));
//! let built = draft.build()?;
//!
//! let loaded = Playbook::from_bytes(built.as_bytes())?;
//! assert_eq!(loaded.moves()[0].timing.duration.ticks(), Ticks(21));
//! # Ok::<(), setpiece_playbook::LoadError>(())
//! ```
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

#[doc(hidden)]
#[macro_use]
pub mod settings;

mod binary;
mod category;
#[doc(hidden)]
pub mod check;
mod chord;
#[doc(hidden)]
pub mod controls;
mod draft;
mod entry;
pub mod expect;
mod fault;
mod fields;
pub mod football;
mod form;
mod frame_data;
pub mod kinds;
pub mod limits;
mod model;
mod named;
mod renaming;
pub mod rules;
mod text;
mod units;

#[doc(hidden)]
pub use binary::{EncodedPlaybook, EncodedValues, MoveRecord};
pub use binary::{FORMAT_VERSION, LoadError};
pub use category::{Category, CategoryDefinition, CategoryId, Overrides, Timing};
pub use chord::Chord;
pub use draft::{Draft, ExternalDraft, MoveDraft};
pub use entry::MoveEntry;
#[doc(hidden)]
pub use fields::KnownFieldType;
pub use fields::{Better, FieldDefinition, FieldType, FieldValue, Fields};
pub use form::{Condition, Face, Form, PadInput, Part, PoseKey, Sound};
#[doc(hidden)]
pub use form::{KnownCondition, KnownFace};
#[doc(hidden)]
pub use frame_data::Rotation;
pub use frame_data::{Contact, FrameData};
pub use kinds::{Action, Kind};
pub use model::{Hash, Move, MoveId, MovesetId, Playbook};
pub use named::{Named, Set};
#[doc(hidden)]
pub use renaming::pair_moves;
pub use rules::Rules;
#[doc(hidden)]
pub use text::{Printable, counted, fold_case, is_word};
pub use units::{Hertz, METRES_PER_STUD, Micros, TICK_RATE, Ticks};
