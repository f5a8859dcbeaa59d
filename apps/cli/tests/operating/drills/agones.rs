//! A server beside a stand-in for Agones' sidecar, which takes only what its OpenAPI files allow.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use axum::http::{Method, StatusCode, Uri};
use serde_json::{Value, json};

use crate::deployment::{Deployment, ServerProcess, eventually};
use crate::player::TestPlayer;

#[derive(Default)]
struct MockSidecar {
    /// Requests that are turned away first, as by a sidecar that is still starting.
    unavailable_for: u32,
    /// Each that it has had since `Scheduled`.
    states: Vec<&'static str>,
    pings: u32,
    counters: BTreeMap<String, i64>,
    faults: Vec<String>,
}

impl MockSidecar {
    fn answer(&mut self, method: &Method, path: &str, body: &Value) -> StatusCode {
        if self.unavailable_for > 0 {
            self.unavailable_for -= 1;
            return StatusCode::SERVICE_UNAVAILABLE;
        }
        let counter =
            path.strip_prefix("/v1beta1/counters/").and_then(|it| self.counters.get_mut(it));
        let count = body["count"].as_str().and_then(|count| count.parse().ok());
        match (method.as_str(), path, counter.zip(count)) {
            ("GET", "/gameserver", _) if body.is_null() => {}
            ("POST", "/ready", _) if *body == json!({}) => self.states.push("Ready"),
            ("POST", "/allocate", _) if *body == json!({}) => self.states.push("Allocated"),
            ("POST", "/shutdown", _) if *body == json!({}) => self.states.push("Shutdown"),
            ("POST", "/health", _) if *body == json!({}) => self.pings += 1,
            ("PATCH", _, Some((counter, count @ 0..))) => *counter = count,
            _ => {
                self.faults.push(format!("{method} {path} {body}"));
                return StatusCode::NOT_FOUND;
            }
        }
        StatusCode::OK
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_server_reports_its_life_to_the_sidecar() {
    // The counters are those that the manifest declares.
    let manifest = std::fs::read_to_string("../../deploy/fleet.yaml").unwrap();
    assert!(!manifest.contains(" replicas:"), "the autoscaler owns that");
    let declared = manifest.lines().skip_while(|line| line.trim() != "counters:").skip(1);
    let names = declared.map_while(|line| line.trim().split_once(": { capacity"));
    let counters = names.map(|(name, _)| (name.to_owned(), -1)).collect();
    let sidecar = Arc::new(Mutex::new(MockSidecar {
        unavailable_for: 4,
        counters,
        ..MockSidecar::default()
    }));

    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let (port, shared) = (listener.local_addr().unwrap().port(), Arc::clone(&sidecar));
    let answer = async move |method: Method, uri: Uri, body: String| {
        let (mut sidecar, body) = (shared.lock().unwrap(), serde_json::from_str(&body));
        let status = sidecar.answer(&method, uri.path(), &body.unwrap_or_default());
        let state = json!({ "status": { "state": sidecar.states.last().unwrap_or(&"Scheduled") } });
        (status, axum::Json(if method == Method::GET { state } else { json!({}) }))
    };
    tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());
    let sees = async |is_so: fn(&MockSidecar) -> bool| {
        eventually(async || is_so(&sidecar.lock().unwrap()).then_some(())).await;
    };

    let deployment = Deployment::new();
    let mut command = deployment.command("north", &[]);
    command.env("AGONES_SDK_HTTP_PORT", port.to_string());
    let mut server = ServerProcess::start(command, deployment.folder.path().join("north"));
    sees(|it| it.states == ["Ready"] && it.counters.values().eq(&[0, 0])).await;
    // A matchmaker allocates it, and sends nobody.
    sidecar.lock().unwrap().states.push("Allocated");
    sees(|it| it.states == ["Ready", "Allocated", "Ready"]).await;
    let (mut ada, _bea) =
        (TestPlayer::join(&server, 1, "Ada").await, TestPlayer::join(&server, 2, "Bea").await);
    ada.kick_off(5).await;
    sees(|it| it.counters["rooms"] == 1 && it.counters["players"] == 2).await;

    server.signal("TERM");
    let pings = sidecar.lock().unwrap().pings;
    assert_eq!(server.exit_status().await, Some(0));
    let sidecar = sidecar.lock().unwrap();
    assert!(sidecar.pings > pings, "a draining server is still healthy");
    assert_eq!(
        (&sidecar.states[..], &sidecar.faults[..]),
        (&["Ready", "Allocated", "Ready", "Allocated", "Shutdown"][..], &[][..])
    );
}
