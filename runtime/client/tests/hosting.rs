//! Hosted games, trust and reconnection, over QUIC on loopback.
#![cfg(feature = "host")]

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use setpiece_client::playbook::{Draft, Playbook};
use setpiece_client::sim::{Input, PlayerId};
use setpiece_client::{
    Client, CloseCode, Command, Error, Event, Home, Host, Invite, Level, Options, Order, PeerId,
    Reach, RoomSettings,
};
use setpiece_server::{HubConfig, Identity, Listen, ListenError, Server};

/// Only there so that a broken test ends.
const TEST_TIMEOUT: Duration = Duration::from_secs(90);

fn playbook() -> Arc<Playbook> {
    Arc::new(Draft::one_of_each_kind().build().unwrap())
}

fn guest(name: &str) -> Options {
    let mut options = Options::new(name.parse().unwrap());
    options.timeout = TEST_TIMEOUT;
    options
}

async fn hosted() -> (Host, Client, Client) {
    let (host, ada) = Host::start(Reach::ThisMachine, playbook(), guest("Ada")).await.unwrap();
    let bea = Client::connect(&host.invite(), guest("Bea")).await.unwrap();
    (host, ada, bea)
}

/// Ticks all the clients until `done` is true of the first.
async fn until(clients: &mut [&mut Client], mut done: impl FnMut(&mut Client) -> bool) {
    let waiting = async {
        while !done(clients[0]) {
            for client in clients.iter_mut() {
                client.tick(|_| Input::default()).await.unwrap();
            }
        }
    };
    tokio::time::timeout(TEST_TIMEOUT, waiting).await.expect("it never happened");
}

async fn ending(client: &mut Client) -> Error {
    let waiting = async {
        loop {
            if let Err(error) = client.tick(|_| Input::default()).await {
                return error;
            }
        }
    };
    tokio::time::timeout(TEST_TIMEOUT, waiting).await.expect("it never ended")
}

#[tokio::test]
async fn however_the_host_goes_everyone_is_told_why() {
    for (way, reason) in ["left the game", "left the game", "stopped responding"].iter().enumerate()
    {
        let (host, ada, mut bea) = hosted().await;
        assert_eq!(
            (ada.peer(), ada.level(), bea.level()),
            (PeerId(1), Level::Owner, Level::Player)
        );
        match way {
            0 => host.stop().await.unwrap(),
            1 => ada.close().await,
            _ => drop(ada),
        }
        let error = ending(&mut bea).await;
        assert!(error.to_string().ends_with(reason) && !error.may_pass(), "{error}");
    }
}

#[tokio::test]
async fn a_player_drops_ten_times_in_a_match_against_bots_and_is_then_kicked() {
    let (_host, mut ada, mut bea) = hosted().await;
    ada.create_room(RoomSettings::against_bots(2), None);
    until(&mut [&mut ada], |it| it.roster().is_some()).await;
    bea.join(ada.roster().unwrap().room, None);
    bea.set_ready(true);
    until(&mut [&mut ada, &mut bea], |it| it.roster().unwrap().members.len() == 2).await;
    ada.set_ready(true);
    until(&mut [&mut bea, &mut ada], |it| it.view().is_some()).await;

    for round in 0..10 {
        let again = tokio::spawn(bea.reconnect());
        if round % 2 == 0 {
            drop(bea);
        }
        bea = again.await.unwrap().unwrap();
        until(&mut [&mut bea, &mut ada], |it| it.view().is_some() && it.roster().is_some()).await;
        assert!(bea.resumed() && bea.view().unwrap().player == Some(PlayerId(3)));
    }
    let roster = bea.roster().unwrap().clone();
    assert!(roster.members.len() == 2 && roster.members.iter().all(|it| !it.away));
    bea.say("back".parse().unwrap(), false);
    until(&mut [&mut ada, &mut bea], |it| matches!(it.poll_event(), Some(Event::Chat(_)))).await;
    assert_eq!(ada.roster(), Some(&roster));

    ada.moderate(Order::new(bea.key(), Command::Kick, "mend your cable").unwrap());
    until(&mut [&mut ada], |it| it.roster().unwrap().members.len() == 1).await;
    let error = ending(&mut bea).await;
    assert!(
        matches!(&error, Error::Closed(it) if it.code == CloseCode::KICKED) && !error.may_pass()
    );
}

#[tokio::test]
async fn a_host_with_a_home_keeps_each_match_there() {
    let (folder, mut options) = (tempfile::tempdir().unwrap(), guest("Ada"));
    options.home = Some(Home::at(folder.path()));
    let (host, mut ada) = Host::start(Reach::ThisMachine, playbook(), options).await.unwrap();
    ada.create_room(RoomSettings::against_bots(1), None);
    ada.set_ready(true);
    until(&mut [&mut ada], |it| it.confirmed().is_some_and(|view| view.state.tick().0 > 0)).await;
    host.stop().await.unwrap();
    let results = std::fs::read_to_string(folder.path().join("results.jsonl")).unwrap();
    let parts = [r#"{"version":1,"#, r#""abandoned":true"#, r#"{"name":"Ada","team":0,"goals":0,"#];
    assert!(
        results.lines().count() == 1 && parts.iter().all(|it| results.contains(it)),
        "{results}"
    );
    let files = std::fs::read_dir(folder.path().join("matches")).unwrap();
    let replay =
        files.map(|file| file.unwrap().path()).find(|it| it.extension().unwrap() == "replay");
    let replay = setpiece_replay::Replay::from_bytes(&std::fs::read(replay.unwrap()).unwrap());
    assert_eq!(replay.unwrap().header().title, "1 v 1");
}

/// One address, at which servers with different certificates take turns.
struct SharedAddress {
    address: SocketAddr,
    server: Option<Server>,
    player: tempfile::TempDir,
    authority: CertifiedIssuer<'static, KeyPair>,
}

impl SharedAddress {
    fn new() -> Self {
        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.distinguished_name.push(DnType::CommonName, "A league");
        let authority = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
        let (address, player) = ("127.0.0.1:0".parse().unwrap(), tempfile::tempdir().unwrap());
        Self { address, server: None, player, authority }
    }

    fn signed(&self, name: &str, until_year: i32) -> Identity {
        let mut params = CertificateParams::new([name.to_owned()]).unwrap();
        params.not_after = rcgen::date_time_ymd(until_year, 1, 1);
        let (key, folder) = (KeyPair::generate().unwrap(), tempfile::tempdir().unwrap());
        let pem = params.signed_by(&key, &self.authority).unwrap().pem() + &key.serialize_pem();
        std::fs::write(folder.path().join("identity.pem"), pem).unwrap();
        Identity::load_or_create(folder.path()).unwrap()
    }

    async fn serve(&mut self, identity: &Identity) {
        if let Some(server) = self.server.take() {
            server.stop("changing over").await.unwrap();
        }
        let start =
            || Server::start(Listen::At(self.address), identity, playbook(), &HubConfig::default());
        let waiting = async {
            loop {
                match start() {
                    // The last server's socket goes when its tasks have.
                    Err(ListenError::Busy(_)) => tokio::task::yield_now().await,
                    started => return started.unwrap(),
                }
            }
        };
        let server = tokio::time::timeout(TEST_TIMEOUT, waiting).await.unwrap();
        (self.address, self.server) = (server.address(), Some(server));
    }

    fn options(&self) -> Options {
        let home = Home::at(self.player.path());
        let mut options = Options::from_home("Ada".parse().unwrap(), home).unwrap();
        (options.timeout, options.authorities) = (TEST_TIMEOUT, self.authority.pem().into());
        options
    }

    fn by_address(&self) -> Invite {
        Invite::new(self.address, None)
    }

    async fn visit(&self, invite: &Invite) -> Result<(), Error> {
        Client::connect(invite, self.options()).await?.close().await;
        Ok(())
    }
}

#[tokio::test]
async fn the_first_certificate_is_pinned_until_an_invite_or_the_player_says_otherwise() {
    let mut servers = SharedAddress::new();
    let [first, second] = [(); 2].map(|()| Identity::generate().unwrap());
    servers.serve(&first).await;
    let address = servers.by_address();
    servers.visit(&address).await.unwrap();

    servers.serve(&second).await;
    for _ in 0..2 {
        let error = servers.visit(&address).await.unwrap_err();
        assert!(
            matches!(error, Error::WrongCertificate { expected, .. } if expected == first.fingerprint())
        );
    }
    servers.visit(&servers.server.as_ref().unwrap().invite()).await.unwrap();
    servers.visit(&address).await.unwrap();

    servers.serve(&first).await;
    assert!(servers.visit(&address).await.is_err());
    Home::at(servers.player.path()).forget(&address).unwrap();
    servers.visit(&address).await.unwrap();
}

#[tokio::test]
async fn a_signed_certificate_can_be_renewed_but_not_swapped_for_a_lesser_one() {
    let mut servers = SharedAddress::new();
    servers.serve(&Identity::generate().unwrap()).await;
    let (address, mut strict) = (servers.by_address(), servers.options());
    strict.require_authority = true;
    assert!(matches!(Client::connect(&address, strict).await, Err(Error::Unsigned { .. })));
    servers.visit(&address).await.unwrap();

    for _ in 0..2 {
        servers.serve(&servers.signed("127.0.0.1", 3000)).await;
        servers.visit(&address).await.unwrap();
    }
    for (identity, problem) in [
        (Identity::generate().unwrap(), "no trusted authority"),
        (servers.signed("elsewhere.example", 3000), "another name"),
        (servers.signed("127.0.0.1", 2001), "expired"),
    ] {
        servers.serve(&identity).await;
        let error = servers.visit(&address).await.unwrap_err();
        assert!(error.to_string().contains(problem), "{error}");
    }
}
