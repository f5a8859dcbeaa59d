//! The requests that change nothing.

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use setpiece_hub::{PeerView, RoomView};
use setpiece_playbook::TICK_RATE;
use setpiece_protocol::Member;
use setpiece_protocol::known::KnownRole;
use setpiece_protocol::known::KnownRoomPhase;
use setpiece_store::{FOREVER, StoredPlayer};

use super::error::ApiError;
use super::extract::QueryString;
use super::find_player::{find, known_as};
use super::{HttpApi, ask_hub};
use crate::StorageService;
use crate::api::answers::{
    AuditList, BanInForce, ChannelTelemetry, ChatList, ConnectedPlayer, ListedMember, ListedRoom,
    ListedStanding, MuteInForce, PlayerDetails, PlayerList, PlayerStanding, ReceiptList,
    ResultList, RoomList, ServerHealth, ServerStatus, StandingList,
};
use crate::api::requests::{DEFAULT_ROWS, MAX_ROWS, PageQuery, PlayerQuery};
use crate::metrics::{self, is_ticking};
use crate::storage::standing;

type JsonResult<T> = Result<Json<T>, ApiError>;

/// An outage of the database is no reason to restart a server, so it leaves this at 200.
pub(super) async fn health(State(HttpApi { storage, .. }): State<HttpApi>) -> impl IntoResponse {
    let is_ticking = is_ticking(&storage.server().stats());
    let code = if is_ticking { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    (code, Json(server_health(&storage)))
}

fn server_health(storage: &StorageService) -> ServerHealth {
    let status = match storage.is_draining() {
        _ if !is_ticking(&storage.server().stats()) => "stalled",
        true => "draining",
        false => "ok",
    };
    let database = if storage.is_storage_up() { "up" } else { "down" };
    ServerHealth { status: status.to_owned(), storage: database.to_owned() }
}

pub(super) async fn metrics(State(api): State<HttpApi>) -> Result<impl IntoResponse, ApiError> {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Ok(([(header::CONTENT_TYPE, kind)], metrics::render(&api.storage).map_err(ApiError::internal)?))
}

pub(super) async fn server(State(HttpApi { storage, .. }): State<HttpApi>) -> Json<ServerStatus> {
    let stats = storage.server().stats();
    Json(ServerStatus {
        name: storage.name().to_owned(),
        version: env!("CARGO_PKG_VERSION").to_owned(),
        health: server_health(&storage),
        storage_damaged: storage.is_storage_damaged(),
        records_waiting: storage.backlog().records,
        playbook: stats.playbook.to_string(),
        connections: stats.census.connections,
        rooms: stats.census.rooms,
        matches: stats.census.matches,
        ticks: stats.ticks,
        late_ticks: stats.late_ticks,
        inputs_on_time: stats.inputs.on_time,
        inputs_missed: stats.inputs.missed,
    })
}

pub(super) async fn rooms(State(api): State<HttpApi>) -> JsonResult<RoomList> {
    let rooms = ask_hub(&api.storage, |hub| hub.rooms()).await?;
    Ok(Json(RoomList { rooms: rooms.iter().map(listed_room).collect() }))
}

fn listed_room(RoomView { roster, score, clock, .. }: &RoomView) -> ListedRoom {
    let phase = match roster.phase.known() {
        KnownRoomPhase::Locked => "playing",
        KnownRoomPhase::Countdown => "starting",
        KnownRoomPhase::Gathering => "gathering",
    };
    ListedRoom {
        id: roster.room.0,
        name: roster.settings.name.to_string(),
        phase: phase.to_owned(),
        capacity: roster.settings.capacity(),
        players: roster.players().count(),
        has_password: roster.has_password,
        score: *score,
        seconds: clock.map(|clock| clock.0 / TICK_RATE),
        members: roster.members.iter().map(listed_member).collect(),
    }
}

fn listed_member(member: &Member) -> ListedMember {
    let role = match member.role.known() {
        KnownRole::Player(team) => ["home", "away"][team as usize],
        KnownRole::Official => "official",
        KnownRole::Spectator => "spectator",
    };
    ListedMember {
        key: member.key.to_string(),
        name: member.name.to_string(),
        role: role.to_owned(),
        ready: member.ready,
        away: member.away,
    }
}

pub(super) async fn players(State(api): State<HttpApi>) -> JsonResult<PlayerList> {
    let peers = ask_hub(&api.storage, |hub| hub.peers()).await?;
    Ok(Json(PlayerList { players: peers.iter().map(connected_player).collect() }))
}

fn connected_player(peer: &PeerView) -> ConnectedPlayer {
    let channels = peer.channels.iter().map(|it| ChannelTelemetry {
        channel: it.channel.to_owned(),
        reported: it.reported,
        received_by_then: it.received_by_then,
        received: it.received,
        throttled: it.throttled,
    });
    ConnectedPlayer {
        key: peer.key.to_string(),
        name: peer.name.to_string(),
        guest: peer.guest,
        level: peer.level.as_str().to_owned(),
        muted: peer.muted,
        address: peer.address.to_string(),
        seconds: peer.connected_for.as_secs(),
        room: peer.room.map(|room| room.0),
        channels: channels.collect(),
        report_seconds: peer.report_age.map(|age| age.as_secs()),
        report_disagrees: peer.report_disagrees,
        refusals: peer.refusals,
        last_refusal: peer.last_refusal.map(|refusal| refusal.to_string()),
        drift_warnings: peer.drift_warnings,
        flags: peer.flags,
    }
}

fn player_standing(player: &StoredPlayer, known_as: Option<String>) -> PlayerStanding {
    let (standing, end) = (standing(player), |until: i64| (until != FOREVER).then_some(until));
    PlayerStanding {
        key: player.key.clone(),
        name: player.name.clone(),
        level: standing.level.as_str().to_owned(),
        ban: standing
            .ban
            .map(|ban| BanInForce { until: end(player.banned_until), reason: ban.reason }),
        mute: standing.mute.map(|_| MuteInForce { until: end(player.muted_until) }),
        last_seen: (player.last_seen > 0).then_some(player.last_seen),
        known_as,
    }
}

pub(super) async fn standings(
    State(HttpApi { storage, .. }): State<HttpApi>,
) -> JsonResult<StandingList> {
    let mut players = storage.list_bans_and_levels().await;
    players.sort_by(|(a, _), (b, _)| (b.level, &a.name, &a.key).cmp(&(a.level, &b.name, &b.key)));
    let nameless = players.iter().filter(|(player, _)| player.name.is_empty());
    let nameless: Vec<_> = nameless.map(|(player, _)| player.key.as_str()).collect();
    let names = storage.all_known_as(&nameless).await;
    let listed = |(player, is_pending): &(StoredPlayer, bool)| {
        let known_as = names.get(&player.key).filter(|_| player.name.is_empty());
        ListedStanding { player: player_standing(player, known_as.cloned()), pending: *is_pending }
    };
    Ok(Json(StandingList { standings: players.iter().map(listed).collect() }))
}

pub(super) async fn player(
    State(HttpApi { storage, .. }): State<HttpApi>,
    QueryString(query): QueryString<PlayerQuery>,
) -> JsonResult<PlayerDetails> {
    let (player, store) = (find(&storage, &query.player).await?, storage.store());
    let statistics = storage.attempt(store.statistics(&player.key)).await?;
    let known_as = known_as(&storage, &player).await;
    let items = storage.attempt(store.holdings(&player.key)).await?.into_iter().collect();
    Ok(Json(PlayerDetails { player: player_standing(&player, known_as), statistics, items }))
}

pub(super) async fn receipts(
    State(HttpApi { storage, .. }): State<HttpApi>,
    QueryString(query): QueryString<PlayerQuery>,
) -> JsonResult<ReceiptList> {
    let player = find(&storage, &query.player).await?;
    let receipts = storage.attempt(storage.store().receipts(&player.key, MAX_ROWS)).await?;
    Ok(Json(ReceiptList { receipts }))
}

pub(super) async fn chat(State(api): State<HttpApi>) -> Json<ChatList> {
    Json(ChatList { chat: api.storage.chat() })
}

/// The row that a page comes before, and its length.
fn page_bounds(query: &PageQuery) -> Result<(Option<&str>, u32), ApiError> {
    match query.limit.unwrap_or(DEFAULT_ROWS) {
        limit @ 1..=MAX_ROWS => Ok((query.before.as_deref(), limit)),
        _ => Err(ApiError::bad(format_args!("the limit must be from 1 to {MAX_ROWS}"))),
    }
}

pub(super) async fn audit(
    State(HttpApi { storage, .. }): State<HttpApi>,
    QueryString(query): QueryString<PageQuery>,
) -> JsonResult<AuditList> {
    let (before, limit) = page_bounds(&query)?;
    Ok(Json(AuditList { audit: storage.attempt(storage.store().audit_log(before, limit)).await? }))
}

pub(super) async fn results(
    State(HttpApi { storage, .. }): State<HttpApi>,
    QueryString(query): QueryString<PageQuery>,
) -> JsonResult<ResultList> {
    let (before, limit) = page_bounds(&query)?;
    Ok(Json(ResultList { results: storage.attempt(storage.store().results(before, limit)).await? }))
}
