//! The requests that change nothing.

use std::ops::Range;

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use serde::Deserialize;
use serde_json::{Value, json};
use setpiece_hub::{Hub, PeerView, RoomView};
use setpiece_playbook::{Printable, TICK_RATE};
use setpiece_protocol::{Member, Phase, Role};
use setpiece_store::{FOREVER, Player};

use super::Api;
use super::problem::{Asked, Problem};
use crate::Office;
use crate::metrics::{self, is_ticking};
use crate::office::standing;

/// Rows in one answer.
const MAX_ROWS: u32 = 1000;
const USUAL_ROWS: u32 = 50;
/// How much of a key stands for it: from what lists show, up to the whole.
const SHORT_KEY_DIGITS: Range<usize> = 12..64;

pub(super) type Answer = Result<Json<Value>, Problem>;

/// An outage of the database is no reason to restart a server, so it leaves this at 200.
pub(super) async fn health(State(Api { office, .. }): State<Api>) -> impl IntoResponse {
    let is_ticking = is_ticking(&office.server().stats());
    let code = if is_ticking { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    (code, Json(json!({ "status": status(&office), "storage": storage(&office) })))
}

fn status(office: &Office) -> &'static str {
    match office.is_draining() {
        _ if !is_ticking(&office.server().stats()) => "stalled",
        true => "draining",
        false => "ok",
    }
}

fn storage(office: &Office) -> &'static str {
    if office.is_storage_up() { "up" } else { "down" }
}

pub(super) async fn metrics(State(api): State<Api>) -> Result<impl IntoResponse, Problem> {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Ok(([(header::CONTENT_TYPE, kind)], metrics::render(&api.office).map_err(Problem::internal)?))
}

pub(super) async fn server(State(Api { office, .. }): State<Api>) -> Json<Value> {
    let stats = office.server().stats();
    Json(json!({
        "name": office.name(),
        "version": env!("CARGO_PKG_VERSION"),
        "status": status(&office),
        "storage": storage(&office),
        "storage_damaged": office.is_storage_damaged(),
        "records_waiting": office.backlog().records,
        "playbook": stats.playbook.to_string(),
        "connections": stats.census.connections,
        "rooms": stats.census.rooms,
        "matches": stats.census.matches,
        "ticks": stats.ticks,
        "late_ticks": stats.late_ticks,
        "inputs_on_time": stats.inputs.on_time,
        "inputs_missed": stats.inputs.missed,
    }))
}

pub(super) async fn of_hub<T: Send + 'static>(
    office: &Office,
    job: impl FnOnce(&mut Hub) -> T + Send + 'static,
) -> Result<T, Problem> {
    office.server().ask(job).await.ok_or_else(Problem::stopping)
}

pub(super) async fn rooms(State(api): State<Api>) -> Answer {
    let rooms = of_hub(&api.office, |hub| hub.rooms()).await?;
    Ok(Json(json!({ "rooms": rooms.iter().map(room).collect::<Value>() })))
}

fn room(RoomView { roster, score, clock, .. }: &RoomView) -> Value {
    let member = |it: &Member| {
        let role = match it.role {
            Role::Player { team, .. } => ["home", "away"][team as usize],
            Role::Official => "official",
            _ => "spectator",
        };
        json!({ "key": it.key, "name": it.name, "role": role, "ready": it.ready, "away": it.away })
    };
    json!({
        "id": roster.room,
        "name": roster.settings.name,
        "phase": match roster.phase {
            Phase::Locked => "playing",
            Phase::Countdown { .. } => "starting",
            _ => "gathering",
        },
        "capacity": roster.settings.capacity(),
        "players": roster.players().count(),
        "has_password": roster.has_password,
        "score": score,
        "seconds": clock.map(|clock| clock.0 / TICK_RATE),
        "members": roster.members.iter().map(member).collect::<Value>(),
    })
}

pub(super) async fn players(State(api): State<Api>) -> Answer {
    let peers = of_hub(&api.office, |hub| hub.peers()).await?;
    Ok(Json(json!({ "players": peers.iter().map(connected).collect::<Value>() })))
}

fn connected(peer: &PeerView) -> Value {
    json!({
        "key": peer.key,
        "name": peer.name,
        "guest": peer.guest,
        "level": peer.level,
        "muted": peer.muted,
        "address": peer.address,
        "seconds": peer.connected_for.as_secs(),
        "room": peer.room,
        "channels": peer.channels,
        "report_seconds": peer.report_age.map(|age| age.as_secs()),
        "report_disagrees": peer.report_disagrees,
        "refusals": peer.refusals,
        "last_refusal": peer.last_refusal.map(|refusal| refusal.to_string()),
        "drift_warnings": peer.drift_warnings,
        "flags": peer.flags,
    })
}

/// A ban or a mute is null, or has the time of its end, which is null if it has none.
fn stored(player: &Player) -> Value {
    let (standing, end) = (standing(player), |until: i64| (until != FOREVER).then_some(until));
    json!({
        "key": player.key,
        "name": player.name,
        "level": standing.level,
        "ban": standing.ban.map(|ban| json!({ "until": end(player.banned_until), "reason": ban.reason })),
        "mute": standing.mute.map(|_| json!({ "until": end(player.muted_until) })),
        "last_seen": (player.last_seen > 0).then_some(player.last_seen),
    })
}

pub(super) async fn standings(State(Api { office, .. }): State<Api>) -> Answer {
    let mut players = office.list_standings().await;
    players.sort_by(|(a, _), (b, _)| (b.level, &a.name, &a.key).cmp(&(a.level, &b.name, &b.key)));
    let nameless = players.iter().filter(|(player, _)| player.name.is_empty());
    let nameless: Vec<_> = nameless.map(|(player, _)| player.key.as_str()).collect();
    let names = office.all_known_as(&nameless).await;
    let listed = |(player, is_pending): &(Player, bool)| {
        let mut row = stored(player);
        row["known_as"] = json!(names.get(&player.key).filter(|_| player.name.is_empty()));
        row["pending"] = (*is_pending).into();
        row
    };
    Ok(Json(json!({ "standings": players.iter().map(listed).collect::<Value>() })))
}

#[derive(Deserialize)]
pub(super) struct Who {
    player: String,
}

/// The player that a name, a key or a short key means. Text that could mean two means neither.
pub(super) async fn find(office: &Office, who: &str) -> Result<Player, Problem> {
    let (mut found, digits) = (office.find(who).await?, who.trim().to_ascii_lowercase());
    if SHORT_KEY_DIGITS.contains(&digits.len()) && digits.bytes().all(|it| it.is_ascii_hexdigit()) {
        let mut keys = office.keys_starting(&digits).await?;
        keys.extend(found.as_ref().map(|player| player.key.clone()));
        match &Vec::from_iter(keys)[..] {
            [] => {}
            [key] => found = office.find(key).await?,
            keys => {
                let why = format!("that could be {}; give the whole key", keys.join(" or "));
                return Err(Problem::new(StatusCode::CONFLICT, why));
            }
        }
    }
    found.ok_or_else(|| {
        let why = format!("no player is called \"{}\"; give their key", Printable(who));
        Problem::new(StatusCode::NOT_FOUND, why)
    })
}

/// The name that a player last went by, if they hold none.
pub(super) async fn known_as(office: &Office, player: &Player) -> Option<String> {
    if player.name.is_empty() { office.known_as(&player.key).await } else { None }
}

pub(super) async fn player(State(Api { office, .. }): State<Api>, who: Asked<Who>) -> Answer {
    let (player, store) = (find(&office, &who.0.player).await?, office.store());
    let totals = office.attempt(store.statistics(&player.key)).await?;
    let mut answer = stored(&player);
    answer["known_as"] = known_as(&office, &player).await.into();
    answer["statistics"] = json!({
        "wins": totals.wins, "draws": totals.draws, "losses": totals.losses, "goals": totals.goals
    });
    answer["items"] = office.attempt(store.holdings(&player.key)).await?.into_iter().collect();
    Ok(Json(answer))
}

pub(super) async fn receipts(State(Api { office, .. }): State<Api>, who: Asked<Who>) -> Answer {
    let player = find(&office, &who.0.player).await?;
    let receipts = office.attempt(office.store().receipts(&player.key, MAX_ROWS)).await?;
    Ok(Json(json!({ "receipts": receipts })))
}

pub(super) async fn chat(State(api): State<Api>) -> Json<Value> {
    Json(json!({ "chat": api.office.chat() }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Page {
    before: Option<String>,
    limit: Option<u32>,
}

impl Page {
    fn bounds(&self) -> Result<(Option<&str>, u32), Problem> {
        match self.limit.unwrap_or(USUAL_ROWS) {
            limit @ 1..=MAX_ROWS => Ok((self.before.as_deref(), limit)),
            _ => Err(Problem::bad(format_args!("the limit must be from 1 to {MAX_ROWS}"))),
        }
    }
}

pub(super) async fn audit(State(Api { office, .. }): State<Api>, page: Asked<Page>) -> Answer {
    let (before, limit) = page.0.bounds()?;
    Ok(Json(json!({ "audit": office.attempt(office.store().audit_log(before, limit)).await? })))
}

pub(super) async fn results(State(Api { office, .. }): State<Api>, page: Asked<Page>) -> Answer {
    let (before, limit) = page.0.bounds()?;
    Ok(Json(json!({ "results": office.attempt(office.store().results(before, limit)).await? })))
}
