//! The studio over HTTP, on loopback. Every address but the ticket's starts with the secret.

use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::extract::rejection::JsonRejection;
use axum::extract::{Path as UrlPath, Request as HttpRequest, State};
use axum::http::header::{
    CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, REFERRER_POLICY, X_CONTENT_TYPE_OPTIONS,
};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::json;
use setpiece_reports::pages;

use crate::access::{Access, is_from_here};
use crate::session::InvalidEdit;
use crate::studio::{LabMeans, Request, Studio, lock};

const PAGE_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
    frame-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
/// The lab's page has its own policy. This keeps it from acting as the studio's.
const LAB_POLICY: &str = "sandbox allow-scripts; frame-ancestors 'self'";
const REFUSAL: &str =
    "Open the link that `setpiece studio` printed. It is new each time that the studio starts.\n";

/// A studio that has its port, and is ready to serve.
pub struct StudioServer {
    listener: TcpListener,
    address: String,
    studio: Arc<Studio>,
    access: Arc<Access>,
}

/// A request, with the tab that made it.
#[derive(Deserialize)]
struct Asked {
    tab: String,
    #[serde(flatten)]
    request: Request,
}

impl StudioServer {
    /// Opens the playbook in `folder`. With a `port` of 0, the system chooses one.
    pub fn bind(folder: &Path, port: u16, means: LabMeans) -> Result<Self> {
        let studio = Studio::open(folder, means)?;
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| {
            format!("cannot listen on port {port}; leave out --port to use a free one")
        })?;
        let address = format!("http://{}", listener.local_addr()?);
        Ok(Self { listener, address, studio, access: Access::new()?.into() })
    }

    /// The page's address, which holds the secret.
    pub fn link(&self) -> String {
        format!("{}/{}/", self.address, self.access.secret)
    }

    /// An address that leads to the page once.
    pub fn single_use_link(&self) -> String {
        format!("{}/{}", self.address, lock(&self.access.ticket).as_deref().unwrap_or_default())
    }

    /// Serves until the program is stopped.
    pub fn run(self) -> Result<()> {
        let router = Router::new()
            .route("/{secret}/", get(async || file("studio/page.html")))
            .route("/{secret}/ask", post(ask))
            .route("/{secret}/lab", get(lab_page))
            .route(
                "/{secret}/{*path}",
                get(async |UrlPath((_, path)): UrlPath<(String, String)>| file(&path)),
            )
            .with_state(self.studio)
            .layer(middleware::from_fn_with_state(self.access, guard));
        self.listener.set_nonblocking(true)?;
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            Ok(axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await?)
        })
    }
}

async fn guard(State(access): State<Arc<Access>>, request: HttpRequest, next: Next) -> Response {
    let path = request.uri().path().strip_prefix('/').unwrap_or_default();
    let (first, rest) =
        path.split_once('/').map_or((path, None), |(first, rest)| (first, Some(rest)));
    let mut response = match (is_from_here(request.headers()), access.is_secret(first)) {
        (true, true) if rest.is_some() => next.run(request).await,
        (true, is_secret) if is_secret || access.spend_ticket(first) => {
            Redirect::to(&format!("/{}/", access.secret)).into_response()
        }
        (_, _) => (StatusCode::FORBIDDEN, REFUSAL).into_response(),
    };
    let headers = [
        (CONTENT_SECURITY_POLICY, PAGE_POLICY),
        (CACHE_CONTROL, "no-store"),
        (REFERRER_POLICY, "same-origin"),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ];
    for (name, value) in headers {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn file(path: &str) -> Response {
    match pages::studio::file(path) {
        Some((media_type, text)) => ([(CONTENT_TYPE, media_type)], text).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn lab_page(State(studio): State<Arc<Studio>>) -> Response {
    match studio.latest_run().and_then(|run| lock(&run.page).clone()) {
        Some(page) => ([(CONTENT_SECURITY_POLICY, LAB_POLICY)], Html(page)).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

/// A refusal is an ordinary answer, with an `error` for the page to show.
async fn ask(
    State(studio): State<Arc<Studio>>,
    asked: Result<Json<Asked>, JsonRejection>,
) -> Response {
    let Asked { tab, request } = match asked {
        Ok(Json(asked)) => asked,
        Err(rejection) => {
            return (rejection.status(), Json(json!({ "error": rejection.body_text() })))
                .into_response();
        }
    };
    let answer = tokio::task::spawn_blocking(move || studio.answer(request, &tab)).await;
    let answer = answer.context("the studio failed").flatten();
    let refusal = |error: anyhow::Error| json!({ "error": format!("{error:#}"), "is_invalid": error.is::<InvalidEdit>() });
    Json(answer.unwrap_or_else(refusal)).into_response()
}
