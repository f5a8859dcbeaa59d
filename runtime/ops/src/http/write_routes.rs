//! The requests that change something. All but receipts, which are their own record, are audited.

use std::num::NonZeroU32;
use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use setpiece_protocol::{Command, Line, Order, PlayerKey, Term};
use setpiece_store::{GrantOutcome, Receipt};
use tokio::sync::oneshot;

use super::error::ApiError;
use super::extract::JsonBody;
use super::find_player::{find, known_as};
use super::{HttpApi, ask_hub};
use crate::api::answers::{
    AuditedAnswer, DrainAnswer, GrantAnswer, OrderAnswer, ReceiptOutcome, ReloadAnswer,
};
use crate::api::requests::{
    AnnounceRequest, CloseRoomRequest, GrantRequest, OrderCommand, OrderRequest, SignedRequest,
};
use crate::storage::{CommandError, OperatorCommand};

/// Characters in a receipt's id, which has room for a store's transaction token.
const MAX_ID_CHARS: usize = 512;
const MAX_ITEM_CHARS: usize = 64;

type AuditedResult<T> = Result<(StatusCode, Json<AuditedAnswer<T>>), ApiError>;

/// `202` says that a command is in force here, and is still on its way to the database.
async fn audited<T>(
    api: &HttpApi,
    by: &Line,
    operator_command: OperatorCommand,
    details: T,
) -> AuditedResult<T> {
    let progress =
        api.storage.run_operator_command(by, operator_command).await.map_err(|why| match why {
            CommandError::Shorter(_) => ApiError::new(StatusCode::CONFLICT, why),
            CommandError::Backlog => ApiError::new(StatusCode::SERVICE_UNAVAILABLE, why),
        })?;
    let answer = AuditedAnswer {
        details,
        stored: progress.is_stored,
        kept: progress.is_kept,
        rejected: progress.is_rejected,
    };
    Ok((if progress.is_stored { StatusCode::OK } else { StatusCode::ACCEPTED }, Json(answer)))
}

pub(super) async fn receipt(
    State(HttpApi { storage, .. }): State<HttpApi>,
    body: JsonBody<GrantRequest>,
) -> Result<(StatusCode, Json<GrantAnswer>), ApiError> {
    let GrantRequest { id, player, item, quantity } = body.0;
    for (field, text, limit) in [("id", &id, MAX_ID_CHARS), ("item", &item, MAX_ITEM_CHARS)] {
        if !(1..=limit).contains(&text.len()) || !text.bytes().all(|it| it.is_ascii_graphic()) {
            let rule = "ASCII letters, digits or symbols, with no space";
            return Err(ApiError::bad(format_args!("`{field}` must be 1 to {limit} {rule}")));
        }
    }
    // Never a name, which could belong to someone else by the time of a retry.
    let key: PlayerKey = (player.parse())
        .map_err(|_| ApiError::bad("`player` must be their key, in 64 hexadecimal digits"))?;
    let quantity = quantity.map_or(1, NonZeroU32::get);
    let receipt = Receipt { id, player: key.to_string(), item, quantity };

    let (status, outcome) = match storage.attempt(storage.store().grant(&receipt)).await? {
        GrantOutcome::Now => {
            storage.counters().receipts.inc();
            tracing::info!(id = receipt.id, player = %key, item = receipt.item, quantity, "granted");
            (StatusCode::CREATED, ReceiptOutcome::Granted)
        }
        GrantOutcome::Before => (StatusCode::OK, ReceiptOutcome::Duplicate),
        GrantOutcome::Differently(Receipt { player, item, quantity, .. }) => {
            let why = format!("that id has already granted {quantity} of {item} to {player}");
            return Err(ApiError::new(StatusCode::CONFLICT, why));
        }
    };
    storage.refresh(key);
    Ok((status, Json(GrantAnswer { outcome, receipt })))
}

pub(super) async fn order(
    State(api): State<HttpApi>,
    JsonBody(request): JsonBody<OrderRequest>,
) -> AuditedResult<OrderAnswer> {
    let length = request.seconds.map(|seconds| Duration::from_secs(seconds.get().into()));
    let term = length.map_or(Term::Forever, Term::For);
    let command = match (request.command, length, request.level) {
        (OrderCommand::Ban, _, None) => Some(Command::Ban(term)),
        (OrderCommand::Mute, _, None) => Some(Command::Mute(term)),
        (OrderCommand::Level, None, Some(level)) => Some(Command::Promote(level)),
        (OrderCommand::Kick, None, None) => Some(Command::Kick),
        (OrderCommand::Unban, None, None) => Some(Command::Unban),
        (OrderCommand::Unmute, None, None) => Some(Command::Unmute),
        (OrderCommand::FreeName, None, None) => None,
        (OrderCommand::Ban | OrderCommand::Mute, _, Some(_))
        | (
            OrderCommand::Level
            | OrderCommand::Kick
            | OrderCommand::Unban
            | OrderCommand::Unmute
            | OrderCommand::FreeName,
            ..,
        ) => return Err(ApiError::bad("`level` goes with level, and `seconds` with ban or mute")),
    };
    let mut player = find(&api.storage, &request.player).await?;
    player.name = known_as(&api.storage, &player).await.unwrap_or(player.name);
    let key: PlayerKey = player.key.parse().map_err(ApiError::internal)?;
    let is_here = ask_hub(&api.storage, move |hub| hub.peer_of(key).is_some()).await?;
    let answer =
        OrderAnswer { key: key.to_string(), name: player.name.clone(), connected: is_here };
    let operator_command = match command {
        Some(Command::Kick) if !is_here => {
            return Err(ApiError::new(
                StatusCode::CONFLICT,
                "they are not connected to this server",
            ));
        }
        Some(command) => {
            let order = Order::new(key, command, request.reason.as_str()).map_err(ApiError::bad)?;
            match request.shorten {
                true => OperatorCommand::Shorten(player, order),
                false => OperatorCommand::Order(player, order),
            }
        }
        None => OperatorCommand::FreeName(player),
    };
    audited(&api, &request.by, operator_command, answer).await
}

pub(super) async fn announce(
    State(api): State<HttpApi>,
    body: JsonBody<AnnounceRequest>,
) -> AuditedResult<()> {
    let AnnounceRequest { text, by } = body.0;
    let detail = text.to_string();
    if detail.is_empty() {
        return Err(ApiError::bad("an announcement cannot be empty"));
    }
    ask_hub(&api.storage, move |hub| hub.announce(&text)).await?;
    audited(&api, &by, OperatorCommand::Other("announce", detail), ()).await
}

pub(super) async fn close_room(
    State(api): State<HttpApi>,
    body: JsonBody<CloseRoomRequest>,
) -> AuditedResult<()> {
    let CloseRoomRequest { room, reason, by } = body.0;
    let detail = format!("room {room}: {reason}").trim_end_matches([':', ' ']).to_owned();
    if !ask_hub(&api.storage, move |hub| hub.close_room(room, &reason)).await? {
        return Err(ApiError::new(StatusCode::NOT_FOUND, format_args!("there is no room {room}")));
    }
    audited(&api, &by, OperatorCommand::Other("close-room", detail), ()).await
}

pub(super) async fn reload(
    State(api): State<HttpApi>,
    JsonBody(SignedRequest { by }): JsonBody<SignedRequest>,
) -> AuditedResult<ReloadAnswer> {
    let (reply, answer) = oneshot::channel();
    api.reloads.send(reply).await.map_err(|_| ApiError::stopping())?;
    let hash = answer.await.map_err(|_| ApiError::stopping())?.map_err(|why| {
        let why = format!("the last good playbook stays in force: {why}");
        ApiError::new(StatusCode::UNPROCESSABLE_ENTITY, why)
    })?;
    let operator_command = OperatorCommand::Other("reload", format!("{hash:.12}"));
    audited(&api, &by, operator_command, ReloadAnswer { playbook: hash.to_string() }).await
}

pub(super) async fn drain(
    State(api): State<HttpApi>,
    JsonBody(SignedRequest { by }): JsonBody<SignedRequest>,
) -> AuditedResult<DrainAnswer> {
    let answer = DrainAnswer { matches: api.storage.server().stats().census.matches };
    let answer = audited(&api, &by, OperatorCommand::Other("drain", String::new()), answer).await;
    api.storage.ask_to_drain();
    answer
}
