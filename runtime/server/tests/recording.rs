//! A refereed match over QUIC on loopback, from an official's call to the files on the disk.

use std::fs;
use std::time::Duration;

use setpiece_client::sim::{self, Aim, Call, Decision, Input, Mode, Panel, Team, Verdict};
use setpiece_client::{Appeal, Client, Event, Options, Refusal, Role, RoomSettings};
use setpiece_playbook::{Draft, Ticks};
use setpiece_replay::{ClipReason, InputLog, Replay};
use setpiece_server::{Archive, HubConfig, Identity, Listen, Server};

/// Only there so that a broken test ends.
const TEST_TIMEOUT: Duration = Duration::from_secs(120);

/// Keeps every client ticking until `done` makes something of the first and its next event.
async fn until<T>(
    clients: &mut [&mut Client],
    mut done: impl FnMut(&Client, Option<Event>) -> Option<T>,
) -> T {
    loop {
        let event = clients[0].poll_event();
        let is_idle = event.is_none();
        if let Some(found) = done(clients[0], event) {
            return found;
        }
        for client in clients.iter_mut().filter(|_| is_idle) {
            client.tick(|_| Input::default()).await.unwrap();
        }
    }
}

fn heard(wanted: Verdict) -> impl FnMut(&Client, Option<Event>) -> Option<()> {
    move |_, event| {
        let Event::Played { events, .. } = event? else { return None };
        let is_it = |it: &sim::Event| matches!(it, sim::Event::Referee(_, is) if *is == wanted);
        events.iter().any(is_it).then_some(())
    }
}

fn official() -> setpiece_client::PlayerSecret {
    setpiece_client::PlayerSecret::from_seed([1; 32])
}

async fn play(server: &Server) {
    let connect = async |name: &str| {
        let mut options = Options::new(name.parse().unwrap());
        options.timeout = TEST_TIMEOUT;
        options.key = (name == "Official").then(official);
        Client::connect(&server.invite(), options).await.unwrap()
    };
    let (player, official) = (&mut connect("Ada").await, &mut connect("Official").await);
    let mut settings = RoomSettings::new(1);
    (settings.min_players, settings.referee) = (1, Mode::Manual);
    official.create_room(settings, Some(Role::Official));
    let room = until(&mut [official], |it, _| Some(it.roster()?.room)).await;
    player.join(room, None);
    player.set_ready(true);

    let goal = Call::new(Decision::Goal, Team::Home, Aim::default());
    let is_open = |phase| matches!(phase, sim::Phase::Playing | sim::Phase::Deciding { .. });
    until(&mut [official, player], |it, _| is_open(it.confirmed()?.state.phase()).then_some(()))
        .await;
    player.appeal(Appeal::Whistle(goal));
    let refused =
        |_: &Client, event| if let Event::Refused(why) = event? { Some(why) } else { None };
    assert_eq!(until(&mut [player, official], refused).await, Refusal::NotAnOfficial);

    // Sent together, so that a slow machine cannot let play restart in between.
    official.appeal(Appeal::Whistle(goal));
    official.appeal(Appeal::Review(goal, Panel::Officials));
    official.appeal(Appeal::Vote { call: goal, overturn: true });
    until(&mut [player, official], heard(Verdict::Overturned)).await;
    let clip = until(&mut [player, official], |_, event| match event? {
        Event::Clip { reason: ClipReason::Review, replay, .. } => Some(replay),
        _ => None,
    })
    .await;
    assert_eq!(clip.header().cast[0].name, "Ada");
}

#[tokio::test]
async fn an_overturned_goal_reaches_the_player_and_the_archive() {
    let folder = tempfile::tempdir().unwrap();
    let (mut draft, mut config) = (Draft::one_of_each_kind(), HubConfig::default());
    (draft.rules.referee.restart_pause, draft.rules.referee.restart_limit) = (0.1, 0.1);
    config.countdown = Ticks(1);
    config.levels.push((official().key(), setpiece_client::Level::Official));
    let (playbook, identity) = (draft.build().unwrap().into(), Identity::generate().unwrap());
    let archive = Archive::open(folder.path(), u64::MAX).ok();
    let server =
        Server::start_recording(Listen::LOOPBACK, &identity, playbook, &config, archive).unwrap();
    tokio::time::timeout(TEST_TIMEOUT, play(&server)).await.expect("it never happened");
    server.stop("done").await.unwrap();

    let files: Vec<_> = fs::read_dir(folder.path()).unwrap().map(|it| it.unwrap().path()).collect();
    let read = |extension| fs::read(files[0].with_extension(extension)).unwrap();
    let (replay, check) =
        (Replay::from_bytes(&read("replay")).unwrap(), InputLog::check(&read("inputs")).unwrap());
    assert!(files.len() == 3 && read("guests").is_empty());
    assert!(!replay.is_cut_short() && !check.cut_short);
    assert!(replay.timeline().any(|line| line.text == "Overturned: Goal for Home"));
    assert!(
        check.difference.is_none() && check.rulings >= 4 && check.ticks >= replay.last_frame().tick
    );
}
