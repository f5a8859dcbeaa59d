//! One room of bots: each goes through the lobby and plays, as any client would.

use std::sync::Arc;
use std::time::{Duration, Instant};

use setpiece_bots::Bot;
use setpiece_client::{Client, Event, Refusal, RoomId, RoomSettings, View};
use setpiece_sim::{Input, PlayerId, State, Tally};
use tokio::task::JoinSet;

use crate::connection::BotConnection;
use crate::error::BotError;
use crate::results::BotMatch;

/// How long a bot waits for its room to lock, which one absent player would put off for ever.
const LOBBY_TIMEOUT: Duration = Duration::from_secs(60);

/// Is given the latest state from the server on each tick.
pub(crate) type StateCallback = Box<dyn FnMut(&State) + Send>;

/// Makes the bot for a player, in the match with this seed.
pub(crate) type NewBot = Arc<dyn Fn(PlayerId, u64) -> Bot + Send + Sync>;

/// Has the first client make a room and the others join it, and gives one result for each.
pub(crate) async fn play_room(
    mut connections: Vec<BotConnection>,
    settings: RoomSettings,
    new_bot: NewBot,
    mut on_state: Option<StateCallback>,
) -> Vec<Result<BotMatch, BotError>> {
    let room = create_room(&mut connections[0].client, settings).await.map_err(Arc::new);
    let mut bots = JoinSet::new();
    for mut connection in connections {
        let room = room.clone().map_err(BotError::NoRoom);
        let (on_state, new_bot) = (on_state.take(), Arc::clone(&new_bot));
        bots.spawn(async move {
            let result = async { play(&mut connection, room?, new_bot, on_state).await }.await;
            connection.client.close().await;
            result
        });
    }
    bots.join_all().await
}

async fn create_room(client: &mut Client, settings: RoomSettings) -> Result<RoomId, BotError> {
    client.create_room(settings, None);
    wait_in_lobby(
        client,
        |event| if let Event::Roster(roster) = event { Some(roster.room) } else { None },
    )
    .await
}

async fn play(
    connection: &mut BotConnection,
    room: RoomId,
    new_bot: NewBot,
    mut on_state: Option<StateCallback>,
) -> Result<BotMatch, BotError> {
    let BotConnection { client, link } = connection;
    if client.roster().is_none() {
        client.join(room, None);
    }
    wait_in_lobby(client, |event| matches!(event, Event::MatchStarted).then_some(())).await?;
    if let Some((link, faults)) = link {
        link.set_faults(*faults);
    }

    let (locked_at, before) = (Instant::now(), client.traffic());
    let (mut bot, mut game, mut untallied) = (None, None, Vec::new());
    let outcome = 'playing: loop {
        client.tick(|view| think(&mut bot, &new_bot, view)).await?;
        while let Some(event) = client.poll_event() {
            match event {
                Event::Played { events, .. } => untallied.extend(events),
                Event::MatchEnded(outcome) => break 'playing outcome,
                _ => {}
            }
        }
        if let Some(view) = client.confirmed() {
            let (_, tally) = game
                .get_or_insert_with(|| (Arc::clone(view.game.playbook()), Tally::new(view.game)));
            tally.record(&std::mem::take(&mut untallied));
            if let Some(on_state) = &mut on_state {
                on_state(view.state);
            }
        }
    };

    let (playbook, mut tally) = game.ok_or(BotError::NoSnapshot)?;
    tally.record(&untallied);
    let (stats, traffic, time_in_match) = (client.stats(), client.traffic(), locked_at.elapsed());
    let bytes_in_match =
        [traffic.bytes_down - before.bytes_down, traffic.bytes_up - before.bytes_up];
    Ok(BotMatch { room, outcome, playbook, tally, stats, traffic, time_in_match, bytes_in_match })
}

/// Stays ready in the lobby until `awaited` returns a value for an event.
async fn wait_in_lobby<T>(
    client: &mut Client,
    awaited: impl Fn(&Event) -> Option<T>,
) -> Result<T, BotError> {
    let since = Instant::now();
    while since.elapsed() < LOBBY_TIMEOUT {
        client.tick(|_| Input::default()).await?;
        while let Some(event) = client.poll_event() {
            match &event {
                // The server has just changed playbooks. A roster follows the download.
                Event::Refused(Refusal::NoPlaybook) => {}
                Event::Refused(refusal) => return Err(BotError::Refused(*refusal)),
                Event::Roster(roster) => {
                    let me = roster.members.iter().find(|member| member.peer == client.peer());
                    if me.is_some_and(|me| me.has_playbook && !me.ready) {
                        client.set_ready(true);
                    }
                }
                _ => {}
            }
            if let Some(found) = awaited(&event) {
                return Ok(found);
            }
        }
    }
    Err(BotError::LobbyTimeout(LOBBY_TIMEOUT.as_secs()))
}

fn think(bot: &mut Option<Bot>, new_bot: &NewBot, view: &View<'_>) -> Input {
    let Some(player) = view.player else { return Input::default() };
    let bot = bot.get_or_insert_with(|| new_bot(player, view.game.setup().seed));
    bot.think(view.game, view.state)
}
