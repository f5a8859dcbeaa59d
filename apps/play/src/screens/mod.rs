//! The screens around a match. Each takes what it shows and the values that it edits, and returns
//! [`ScreenRequest`]s for everything else.

pub mod clips;
mod difficulty;
mod form_fields;
pub mod full_time;
pub mod lessons;
pub mod lobby;
pub mod menu;
pub mod pause;
mod request;
pub mod results;
pub mod rooms;
mod server_state;
mod session_widgets;
pub mod settings;

pub use self::form_fields::FormFields;
pub use self::request::{ScreenRequest, ServerRequest};
pub use self::server_state::ServerState;
