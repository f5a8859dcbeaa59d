//! One room of bots: each goes through the lobby and plays, as any client would.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use indicatif::ProgressBar;
use setpiece_bots::Bot;
use setpiece_client::internal::{PlayStats, Traffic};
use setpiece_client::{Client, Event, Outcome, Refusal, RoomId, RoomSettings, View};
use setpiece_playbook::{Playbook, TICK_RATE};
use setpiece_sim::{Input, Tally};
use tokio::task::JoinSet;

use super::Dialled;

/// How long a bot waits for its room to lock, which one absent player would put off for ever.
const LOBBY_TIMEOUT: Duration = Duration::from_secs(60);

/// One bot's match, as that bot saw it.
pub struct Report {
    pub room: RoomId,
    pub outcome: Outcome,
    pub playbook: Arc<Playbook>,
    /// Counted from the events that the server sent.
    pub tally: Tally,
    pub stats: PlayStats,
    /// Over the whole connection.
    pub traffic: Traffic,
    /// From the lock to the result.
    pub time_in_match: Duration,
    /// Down and up, over that time.
    pub bytes_in_match: [u64; 2],
}

/// Has the first client make a room and the others join it, and gives one ending for each.
pub async fn play_room(
    mut clients: Vec<Dialled>,
    settings: RoomSettings,
    mut bar: ProgressBar,
) -> Vec<Result<Report>> {
    let room = create(&mut clients[0].client, settings).await;
    let mut bots = JoinSet::new();
    for mut dialled in clients {
        let room = room.as_ref().copied().map_err(|error| anyhow!("{error:#}"));
        let bar = std::mem::replace(&mut bar, ProgressBar::hidden());
        bots.spawn(async move {
            let ending = async { play(&mut dialled, room?, &bar).await }.await;
            dialled.client.close().await;
            ending
        });
    }
    bots.join_all().await
}

async fn create(client: &mut Client, settings: RoomSettings) -> Result<RoomId> {
    client.create_room(settings, None);
    lobby(client, |event| if let Event::Roster(roster) = event { Some(roster.room) } else { None })
        .await
}

async fn play(dialled: &mut Dialled, room: RoomId, bar: &ProgressBar) -> Result<Report> {
    let Dialled { client, link } = dialled;
    if client.roster().is_none() {
        client.join(room, None);
    }
    lobby(client, |event| matches!(event, Event::MatchStarted).then_some(())).await?;
    if let Some((link, faults)) = link {
        link.set_faults(*faults);
    }

    let (locked_at, before) = (Instant::now(), client.traffic());
    let (mut bot, mut game, mut happenings) = (None, None, Vec::new());
    let outcome = 'playing: loop {
        client.tick(|view| think(&mut bot, view)).await?;
        while let Some(event) = client.poll_event() {
            match event {
                Event::Played { events, .. } => happenings.extend(events),
                Event::MatchEnded(outcome) => break 'playing outcome,
                _ => {}
            }
        }
        if let Some(view) = client.confirmed() {
            let (_, tally) = game
                .get_or_insert_with(|| (Arc::clone(view.game.playbook()), Tally::new(view.game)));
            tally.record(&std::mem::take(&mut happenings));
            show(bar, &view);
        }
    };

    let (playbook, mut tally) = game.context("no snapshot of the match ever arrived")?;
    tally.record(&happenings);
    let (stats, traffic, time_in_match) = (client.stats(), client.traffic(), locked_at.elapsed());
    let bytes_in_match =
        [traffic.bytes_down - before.bytes_down, traffic.bytes_up - before.bytes_up];
    Ok(Report { room, outcome, playbook, tally, stats, traffic, time_in_match, bytes_in_match })
}

/// Stays ready in the lobby up to the first event that `awaited` makes something of.
async fn lobby<T>(client: &mut Client, awaited: impl Fn(&Event) -> Option<T>) -> Result<T> {
    let since = Instant::now();
    while since.elapsed() < LOBBY_TIMEOUT {
        client.tick(|_| Input::default()).await?;
        while let Some(event) = client.poll_event() {
            match &event {
                // The server has just changed playbooks. A roster follows the download.
                Event::Refused(Refusal::NoPlaybook) => {}
                Event::Refused(refusal) => bail!("the server refused a bot: {refusal}"),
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
    bail!("the room did not lock within {} s", LOBBY_TIMEOUT.as_secs())
}

fn think(bot: &mut Option<Bot>, view: &View<'_>) -> Input {
    let Some(player) = view.player else { return Input::default() };
    let bot = bot.get_or_insert_with(|| Bot::new(player, view.game.setup().seed));
    bot.think(view.game, view.state)
}

fn show(bar: &ProgressBar, view: &View<'_>) {
    let tick = view.state.clock().0;
    if !bar.is_hidden() && u64::from(tick) > bar.position() {
        let ([home, away], seconds) = (view.state.score(), tick / TICK_RATE);
        bar.set_position(tick.into());
        bar.set_message(format!("{}:{:02}  Home {home} - {away} Away", seconds / 60, seconds % 60));
    }
}
