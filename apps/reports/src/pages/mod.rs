//! Pages for a browser. Each but the studio is one file, with its styles and its script inside it.

pub mod lab;
pub mod moderation;
pub mod replay;
pub mod report;
pub mod scene;
pub mod studio;

/// Why a page could not be made.
#[derive(Debug, thiserror::Error)]
pub enum PageError {
    /// Its template could not be filled in.
    #[error(transparent)]
    Template(#[from] askama::Error),
    /// The matches for its replays could not be played.
    #[error(transparent)]
    Matches(#[from] setpiece_lab::BatchError),
    /// The pitch for its shot maps could not be set up.
    #[error(transparent)]
    Pitch(#[from] setpiece_sim::SetupError),
}
