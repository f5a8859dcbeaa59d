//! Why the database did not do what was asked.

/// A failed operation.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    /// Worth trying again. A write may have been committed all the same.
    #[error("{0}")]
    Unavailable(String),
    /// Another row has a value that must be unique, such as a name.
    #[error("that is already taken")]
    Taken,
    /// The lease has been taken since, so nothing was written.
    #[error("another server has taken the profile")]
    Stale,
    /// The row that a page was to come before is not there.
    #[error("nothing has that id")]
    NoSuchRow,
    /// A value is not what its column should hold, and trying again will not help.
    #[error("the database cannot use a value: {0}")]
    Unusable(String),
    /// Part of the database cannot be read. Operations on its other parts may still work.
    #[error("the database is damaged, and needs to be restored from a backup: {0}")]
    Damaged(String),
    /// A later release has migrated the database.
    #[error(
        "its schema is version {found}, and this release knows up to {known}; run the newer \
         release, or restore a backup from before the upgrade"
    )]
    TooNew {
        /// The database's version.
        found: i64,
        /// This release's.
        known: i64,
    },
}

impl StoreError {
    /// With the error's causes, which drivers leave out of their own messages.
    pub(crate) fn unavailable(error: &dyn std::error::Error) -> Self {
        let causes = std::iter::successors(Some(error), |each| each.source());
        Self::Unavailable(causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
    }
}
