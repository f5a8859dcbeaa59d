//! Heavy loss and an outage, through the real server, client and quinn, on a paused clock.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use setpiece_bots::Bot;
use setpiece_client::internal::{Faults, FaultyLink};
use setpiece_client::sim::{PlayerId, State};
use setpiece_client::{Client, Options, RoomId, RoomSettings};
use setpiece_playbook::{Draft, Ticks};
use setpiece_server::{HubConfig, Identity, Listen, Server};
use tokio::time::{Instant, sleep};

const PLAYERS: u8 = 4;
const ROOM: RoomId = RoomId(1);
/// Ticks that the newest snapshot can be behind on these links: the trip, and a snapshot's wait.
const FRESH: u32 = 10;

struct LossyPlayer {
    link: FaultyLink,
    faults: Faults,
    client: Client,
    bot: Option<Bot>,
}

struct LossyMatch {
    server: Server,
    players: Vec<LossyPlayer>,
    /// The server's recent states, by tick.
    server_states: BTreeMap<u32, State>,
}

impl LossyMatch {
    async fn start(seed: u64) -> Self {
        // A paused clock leaps to the next timer without waiting for a socket, so one is always near.
        tokio::spawn(async {
            loop {
                sleep(Duration::from_millis(1)).await;
            }
        });
        let mut config = HubConfig::default();
        (config.countdown, config.seed) = (Ticks(1), seed);
        let playbook = Arc::new(Draft::one_of_each_kind().build().unwrap());
        let server =
            Server::start(Listen::LOOPBACK, &Identity::generate().unwrap(), playbook, &config)
                .unwrap();
        let mut game = Self { server, players: Vec::new(), server_states: BTreeMap::new() };
        for at in 0..u64::from(PLAYERS) {
            let faults = Faults::ping(40 + 40 * at);
            let link =
                FaultyLink::open(&game.server.invite(), faults, seed << 8 | at).await.unwrap();
            let options = Options::new(format!("Player {at}").parse().unwrap());
            let mut client = Client::connect(link.invite(), options).await.unwrap();
            let mut settings = RoomSettings::new(PLAYERS / 2);
            settings.min_players = PLAYERS;
            if at == 0 {
                client.create_room(settings, None)
            } else {
                client.join(ROOM, None)
            }
            client.set_ready(true);
            game.players.push(LossyPlayer { link, faults, client, bot: None });
            game.play(Duration::from_millis(300)).await;
        }
        game.play(Duration::from_secs(2)).await;
        game
    }

    fn set_faults(&self, loss: f64, cut: bool) {
        for player in &self.players {
            let mut faults = player.faults;
            (faults.loss, faults.cut) = (loss, cut);
            player.link.set_faults(faults);
        }
    }

    async fn play(&mut self, time: Duration) {
        let until = Instant::now() + time;
        while Instant::now() < until {
            for LossyPlayer { client, bot, .. } in &mut self.players {
                let think = |view: &setpiece_client::View<'_>| {
                    bot.get_or_insert_with(|| Bot::new(view.player.unwrap(), 0))
                        .think(view.game, view.state)
                };
                client.update(think).unwrap();
            }
            let state = self.server.handle().ask(|hub| hub.state(ROOM).cloned()).await.unwrap();
            self.server_states.extend(state.map(|state| (state.tick().0, state)));
            sleep(Duration::from_millis(4)).await;
        }
    }

    /// Whether every client holds a fresh state, which is all that the server's says it should see.
    fn has_converged(&self) -> bool {
        let newest = *self.server_states.last_key_value().unwrap().0;
        self.players.iter().all(|player| {
            let (view, ahead) = (player.client.confirmed().unwrap(), player.client.view().unwrap());
            let seen = |state: &State, me: PlayerId| {
                let mut state = state.clone();
                view.game.narrow(&mut state, me);
                state
            };
            let (tick, me) = (view.state.tick().0, view.player.unwrap());
            newest.saturating_sub(tick) <= FRESH
                && (newest..newest + 3 * FRESH).contains(&ahead.state.tick().0)
                && self
                    .server_states
                    .get(&tick)
                    .is_some_and(|server_states| seen(server_states, me) == seen(view.state, me))
        })
    }

    async fn missed(&self) -> u64 {
        self.server.handle().ask(|hub| hub.input_counts().missed).await.unwrap()
    }
}

#[tokio::test(start_paused = true)]
async fn every_client_converges_within_a_second_of_the_link_healing() {
    for seed in 0..3 {
        let mut game = LossyMatch::start(seed).await;
        assert!(game.has_converged(), "seed {seed}");
        game.set_faults(25.0, false);
        game.play(Duration::from_secs(3)).await;
        game.set_faults(25.0, true);
        game.play(Duration::from_secs(3)).await;
        assert!(!game.has_converged(), "the check cannot fail");

        game.set_faults(0.0, false);
        let healed = Instant::now();
        while !game.has_converged() {
            game.play(Duration::from_millis(1)).await;
            assert!(healed.elapsed() < Duration::from_secs(1), "seed {seed}");
        }
        let took = healed.elapsed();

        // From a second on, the server is playing everyone's inputs on their ticks again.
        game.play(Duration::from_secs(1) - took).await;
        let missed = game.missed().await;
        game.play(Duration::from_secs(1)).await;
        assert_eq!(game.missed().await, missed, "seed {seed}");
        assert!(game.has_converged(), "seed {seed}");
        let _ = std::io::Write::write_fmt(
            &mut std::io::stderr(),
            format_args!("seed {seed}: converged in {took:?}\n"),
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_that_falls_silent_is_given_up_after_ten_seconds_and_not_before() {
    let game = LossyMatch::start(0).await;
    let connections =
        async || game.server.handle().ask(|hub| hub.counts()).await.unwrap().connections;
    game.set_faults(0.0, true);
    sleep(Duration::from_secs(9)).await;
    assert_eq!(connections().await, usize::from(PLAYERS));
    sleep(Duration::from_secs(2)).await;
    assert_eq!(connections().await, 0);
}
