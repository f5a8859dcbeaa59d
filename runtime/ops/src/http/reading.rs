//! The requests that change nothing.

use axum::Json;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;

use setpiece_hub::{PeerView, RoomView};
use setpiece_playbook::TICK_RATE;
use setpiece_protocol::{Member, Phase, Role};
use setpiece_store::{FOREVER, Player};

use super::extract::Asked;
use super::find_player::{find, known_as};
use super::problem::Problem;
use super::{Api, of_hub};
use crate::Office;
use crate::api::answers::{
    AuditList, BanInForce, ChannelTelemetry, ChatList, ConnectedPlayer, ListedMember, ListedRoom,
    ListedStanding, MuteInForce, PlayerDetails, PlayerList, PlayerStanding, ReceiptList,
    ResultList, RoomList, ServerHealth, ServerStatus, StandingList,
};
use crate::api::requests::{DEFAULT_ROWS, MAX_ROWS, PageQuery, PlayerQuery};
use crate::metrics::{self, is_ticking};
use crate::office::standing;

type Answer<T> = Result<Json<T>, Problem>;

/// An outage of the database is no reason to restart a server, so it leaves this at 200.
pub(super) async fn health(State(Api { office, .. }): State<Api>) -> impl IntoResponse {
    let is_ticking = is_ticking(&office.server().stats());
    let code = if is_ticking { StatusCode::OK } else { StatusCode::SERVICE_UNAVAILABLE };
    (code, Json(server_health(&office)))
}

fn server_health(office: &Office) -> ServerHealth {
    let status = match office.is_draining() {
        _ if !is_ticking(&office.server().stats()) => "stalled",
        true => "draining",
        false => "ok",
    };
    let database = if office.is_storage_up() { "up" } else { "down" };
    ServerHealth { status: status.to_owned(), storage: database.to_owned() }
}

pub(super) async fn metrics(State(api): State<Api>) -> Result<impl IntoResponse, Problem> {
    let kind = "application/openmetrics-text; version=1.0.0; charset=utf-8";
    Ok(([(header::CONTENT_TYPE, kind)], metrics::render(&api.office).map_err(Problem::internal)?))
}

pub(super) async fn server(State(Api { office, .. }): State<Api>) -> Json<ServerStatus> {
    let stats = office.server().stats();
    Json(ServerStatus {
        name: office.name().to_owned(),
        version: env!("CARGO_PKG_VERSION").to_owned(),
        health: server_health(&office),
        storage_damaged: office.is_storage_damaged(),
        records_waiting: office.backlog().records,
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

pub(super) async fn rooms(State(api): State<Api>) -> Answer<RoomList> {
    let rooms = of_hub(&api.office, |hub| hub.rooms()).await?;
    Ok(Json(RoomList { rooms: rooms.iter().map(listed_room).collect() }))
}

fn listed_room(RoomView { roster, score, clock, .. }: &RoomView) -> ListedRoom {
    let phase = match roster.phase {
        Phase::Locked => "playing",
        Phase::Countdown { .. } => "starting",
        _ => "gathering",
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
    let role = match member.role {
        Role::Player { team, .. } => ["home", "away"][team as usize],
        Role::Official => "official",
        _ => "spectator",
    };
    ListedMember {
        key: member.key.to_string(),
        name: member.name.to_string(),
        role: role.to_owned(),
        ready: member.ready,
        away: member.away,
    }
}

pub(super) async fn players(State(api): State<Api>) -> Answer<PlayerList> {
    let peers = of_hub(&api.office, |hub| hub.peers()).await?;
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

fn player_standing(player: &Player, known_as: Option<String>) -> PlayerStanding {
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

pub(super) async fn standings(State(Api { office, .. }): State<Api>) -> Answer<StandingList> {
    let mut players = office.list_standings().await;
    players.sort_by(|(a, _), (b, _)| (b.level, &a.name, &a.key).cmp(&(a.level, &b.name, &b.key)));
    let nameless = players.iter().filter(|(player, _)| player.name.is_empty());
    let nameless: Vec<_> = nameless.map(|(player, _)| player.key.as_str()).collect();
    let names = office.all_known_as(&nameless).await;
    let listed = |(player, is_pending): &(Player, bool)| {
        let known_as = names.get(&player.key).filter(|_| player.name.is_empty());
        ListedStanding { player: player_standing(player, known_as.cloned()), pending: *is_pending }
    };
    Ok(Json(StandingList { standings: players.iter().map(listed).collect() }))
}

pub(super) async fn player(
    State(Api { office, .. }): State<Api>,
    Asked(query): Asked<PlayerQuery>,
) -> Answer<PlayerDetails> {
    let (player, store) = (find(&office, &query.player).await?, office.store());
    let statistics = office.attempt(store.statistics(&player.key)).await?;
    let known_as = known_as(&office, &player).await;
    let items = office.attempt(store.holdings(&player.key)).await?.into_iter().collect();
    Ok(Json(PlayerDetails { player: player_standing(&player, known_as), statistics, items }))
}

pub(super) async fn receipts(
    State(Api { office, .. }): State<Api>,
    Asked(query): Asked<PlayerQuery>,
) -> Answer<ReceiptList> {
    let player = find(&office, &query.player).await?;
    let receipts = office.attempt(office.store().receipts(&player.key, MAX_ROWS)).await?;
    Ok(Json(ReceiptList { receipts }))
}

pub(super) async fn chat(State(api): State<Api>) -> Json<ChatList> {
    Json(ChatList { chat: api.office.chat() })
}

/// The row that a page comes before, and its length.
fn page_bounds(query: &PageQuery) -> Result<(Option<&str>, u32), Problem> {
    match query.limit.unwrap_or(DEFAULT_ROWS) {
        limit @ 1..=MAX_ROWS => Ok((query.before.as_deref(), limit)),
        _ => Err(Problem::bad(format_args!("the limit must be from 1 to {MAX_ROWS}"))),
    }
}

pub(super) async fn audit(
    State(Api { office, .. }): State<Api>,
    Asked(query): Asked<PageQuery>,
) -> Answer<AuditList> {
    let (before, limit) = page_bounds(&query)?;
    Ok(Json(AuditList { audit: office.attempt(office.store().audit_log(before, limit)).await? }))
}

pub(super) async fn results(
    State(Api { office, .. }): State<Api>,
    Asked(query): Asked<PageQuery>,
) -> Answer<ResultList> {
    let (before, limit) = page_bounds(&query)?;
    Ok(Json(ResultList { results: office.attempt(office.store().results(before, limit)).await? }))
}
