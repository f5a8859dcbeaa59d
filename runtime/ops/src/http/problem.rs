//! A refused request: a status, and a sentence as `{"error": ...}`.

use std::fmt::Display;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Query, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::MAX_REQUEST_BYTES;

pub(super) struct Problem(StatusCode, String);

impl Problem {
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

impl From<setpiece_store::Error> for Problem {
    fn from(error: setpiece_store::Error) -> Self {
        match error {
            setpiece_store::Error::Unavailable(why) => Self::new(
                StatusCode::SERVICE_UNAVAILABLE,
                format_args!("the database is out of reach, so try again: {why}"),
            ),
            setpiece_store::Error::NoSuchRow => {
                Self::new(StatusCode::NOT_FOUND, "`before` is not the id of any row")
            }
            other => Self::internal(other),
        }
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.0, Json(json!({ "error": self.1 }))).into_response()
    }
}

pub(super) async fn whole_body(request: Request) -> Result<Bytes, Problem> {
    Bytes::from_request(request, &()).await.map_err(|refusal| match refusal.status() {
        status @ StatusCode::PAYLOAD_TOO_LARGE => Problem::new(
            status,
            format_args!("the body is past the limit of {} KiB", MAX_REQUEST_BYTES / 1024),
        ),
        status => Problem(status, refusal.body_text()),
    })
}

/// A body in JSON, whatever its content type says. No body is an empty object.
pub(super) struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        let bytes = whole_body(request).await?;
        let (json, encoding, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
        if is_damaged {
            return Err(Problem::bad(format!("the body is not {} text", encoding.name())));
        }
        let read = Json::from_bytes(if json.is_empty() { b"{}" } else { json.as_bytes() });
        read.map(|Json(body)| Self(body)).map_err(|refusal| Problem::bad(refusal.body_text()))
    }
}

/// A query string.
pub(super) struct Asked<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Asked<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let read = Query::try_from_uri(&parts.uri);
        read.map(|Query(asked)| Self(asked)).map_err(|refusal| Problem::bad(refusal.body_text()))
    }
}
