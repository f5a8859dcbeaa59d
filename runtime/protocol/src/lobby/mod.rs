//! Rooms and their people, what they can ask, and what they are told.

pub(crate) mod appeal;
pub(crate) mod difficulty;
pub(crate) mod notice;
pub(crate) mod refusal;
pub(crate) mod room;
pub(crate) mod statistics;
pub(crate) mod team;
pub(crate) mod text;
