//! A refused request: a status, and a sentence as `{"error": ...}`.

use std::fmt::Display;

use axum::Json;
use axum::http::StatusCode;

use axum::response::{IntoResponse, Response};
use setpiece_store::StoreError;

use crate::api::answers::ErrorAnswer;

pub(super) struct ApiError(StatusCode, String);

impl ApiError {
    pub fn new(status: StatusCode, why: impl Display) -> Self {
        Self(status, why.to_string())
    }

    pub fn bad(why: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, why)
    }

    pub fn internal(why: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, why)
    }

    pub fn stopping() -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "the server is stopping")
    }
}

impl From<StoreError> for ApiError {
    fn from(error: StoreError) -> Self {
        match error {
            StoreError::Unavailable(why) => Self::new(
                StatusCode::SERVICE_UNAVAILABLE,
                format_args!("the database is out of reach, so try again: {why}"),
            ),
            StoreError::NoSuchRow => {
                Self::new(StatusCode::NOT_FOUND, "`before` is not the id of any row")
            }
            StoreError::Taken
            | StoreError::Stale
            | StoreError::Unusable(_)
            | StoreError::Damaged(_)
            | StoreError::TooNew { .. } => Self::internal(error),
        }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        (self.0, Json(ErrorAnswer { error: self.1 })).into_response()
    }
}
