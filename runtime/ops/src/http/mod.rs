//! The HTTP port: health and metrics for anyone who can reach it, and the rest for a token.

mod connections;
mod error;
mod extract;
mod find_player;
mod read_routes;
mod write_routes;

use std::convert::Infallible;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use setpiece_hub::Hub;
use setpiece_playbook::Hash;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};

use self::error::ApiError;
use crate::{HttpToken, StorageService, secret};

/// Bytes in a request's body, and in its head.
const MAX_REQUEST_BYTES: usize = 16 * 1024;

/// A request to read the playbook again: where to send the hash now in force, or why not.
pub type ReloadReply = oneshot::Sender<Result<Hash, String>>;

/// What the HTTP port serves.
#[derive(Clone)]
pub struct HttpApi {
    /// The server's storage service, through which the hub is reached too.
    pub storage: StorageService,
    /// Allows everything.
    pub admin_token: HttpToken,
    /// Allows receipts alone, so that a shop cannot ban anyone.
    pub receipt_token: Option<HttpToken>,
    /// Where to ask for the playbook to be read again.
    pub reloads: mpsc::Sender<ReloadReply>,
    /// The moderation page, with `{nonce}` where its script and its style name theirs.
    pub page: &'static str,
}

impl HttpApi {
    /// Answers requests until it is dropped.
    pub async fn serve(self, listener: TcpListener) -> Infallible {
        connections::serve(self.router(), || async { Ok(listener.accept().await?.0) }).await
    }

    fn router(self) -> Router {
        Router::new()
            .route("/api/server", get(read_routes::server))
            .route("/api/rooms", get(read_routes::rooms))
            .route("/api/players", get(read_routes::players))
            .route("/api/player", get(read_routes::player))
            .route("/api/standings", get(read_routes::standings))
            .route("/api/chat", get(read_routes::chat))
            .route("/api/audit", get(read_routes::audit))
            .route("/api/results", get(read_routes::results))
            .route("/api/receipts", get(read_routes::receipts).post(write_routes::receipt))
            .route("/api/orders", post(write_routes::order))
            .route("/api/announce", post(write_routes::announce))
            .route("/api/close-room", post(write_routes::close_room))
            .route("/api/reload", post(write_routes::reload))
            .route("/api/drain", post(write_routes::drain))
            .method_not_allowed_fallback(wrong_method)
            .fallback(async || ApiError::new(StatusCode::NOT_FOUND, "there is no such path"))
            .layer(middleware::from_fn(connections::work))
            .layer(middleware::from_fn_with_state(self.clone(), need_token))
            // The routes below need no token.
            .route("/", get(page))
            .route("/health", get(read_routes::health))
            .route("/metrics", get(read_routes::metrics))
            .method_not_allowed_fallback(wrong_method)
            .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
            .layer(middleware::map_response(guard_answer))
            .with_state(self)
    }
}

/// Runs `job` on the hub between two ticks, unless the server is stopping.
async fn ask_hub<T: Send + 'static>(
    storage: &StorageService,
    job: impl FnOnce(&mut Hub) -> T + Send + 'static,
) -> Result<T, ApiError> {
    storage.server().ask(job).await.ok_or_else(ApiError::stopping)
}

async fn wrong_method(method: Method) -> ApiError {
    ApiError::new(StatusCode::METHOD_NOT_ALLOWED, format_args!("that path does not take {method}"))
}

/// The token in the `Authorization` header. A browser never adds that header by itself, so no other
/// site can act with an operator's token.
fn bearer(headers: &HeaderMap) -> &str {
    let value = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    match value.and_then(|value| value.split_once(' ')) {
        Some((scheme, token)) if scheme.eq_ignore_ascii_case("bearer") => token.trim(),
        _ => "",
    }
}

async fn need_token(State(api): State<HttpApi>, request: Request, next: Next) -> Response {
    let presented = bearer(request.headers());
    let is_shop = api.receipt_token.as_ref().is_some_and(|token| token.is(presented));
    if api.admin_token.is(presented) || is_shop && request.uri().path() == "/api/receipts" {
        return next.run(request).await;
    }
    let (status, why) = match presented {
        _ if is_shop => (StatusCode::FORBIDDEN, "the receipt token is for /api/receipts alone"),
        "" => (StatusCode::UNAUTHORIZED, "send the admin token as `Authorization: Bearer TOKEN`"),
        _ => (StatusCode::UNAUTHORIZED, "that is not this server's token"),
    };
    ApiError::new(status, why).into_response()
}

/// The page holds no data. Without a token it is the form that asks for one.
async fn page(State(api): State<HttpApi>, headers: HeaderMap) -> Result<Response, ApiError> {
    let nonce = secret::random().map_err(ApiError::internal)?;
    let policy = format!(
        "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; \
         connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; \
         frame-ancestors 'none'; require-trusted-types-for 'script'"
    );
    let is_known = api.admin_token.is(bearer(&headers));
    let status = if is_known { StatusCode::OK } else { StatusCode::UNAUTHORIZED };
    let page = Html(api.page.replace("{nonce}", &nonce));
    Ok((status, [(header::CONTENT_SECURITY_POLICY, policy)], page).into_response())
}

async fn guard_answer(mut response: Response) -> Response {
    let is_unauthorised = response.status() == StatusCode::UNAUTHORIZED;
    let headers = response.headers_mut();
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    if is_unauthorised {
        headers.insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    response
}
