//! Reads a request's body or query, and refuses one that is too long or malformed.

use axum::Json;
use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Query, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use serde::de::DeserializeOwned;

use super::MAX_REQUEST_BYTES;
use super::error::ApiError;

pub(super) async fn whole_body(request: Request) -> Result<Bytes, ApiError> {
    Bytes::from_request(request, &()).await.map_err(|refusal| match refusal.status() {
        status @ StatusCode::PAYLOAD_TOO_LARGE => ApiError::new(
            status,
            format_args!("the body is past the limit of {} KiB", MAX_REQUEST_BYTES / 1024),
        ),
        status => ApiError::new(status, refusal.body_text()),
    })
}

/// A body in JSON, whatever its content type says. No body is an empty object.
pub(super) struct JsonBody<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for JsonBody<T> {
    type Rejection = ApiError;

    async fn from_request(request: Request, _: &S) -> Result<Self, ApiError> {
        let bytes = whole_body(request).await?;
        let (json, encoding, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
        if is_damaged {
            return Err(ApiError::bad(format!("the body is not {} text", encoding.name())));
        }
        let read = Json::from_bytes(if json.is_empty() { b"{}" } else { json.as_bytes() });
        read.map(|Json(body)| Self(body)).map_err(|refusal| ApiError::bad(refusal.body_text()))
    }
}

/// A query string.
pub(super) struct QueryString<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for QueryString<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, ApiError> {
        let read = Query::try_from_uri(&parts.uri);
        read.map(|Query(request)| Self(request))
            .map_err(|refusal| ApiError::bad(refusal.body_text()))
    }
}
