//! Getting in: keys, names, members, storage's answer, and the limits on trying.

use setpiece_protocol::LobbyRequest::*;
use setpiece_protocol::limits::ADMISSION_TIMEOUT;

use super::*;

impl TestClient {
    pub fn close_code(&self) -> Option<CloseCode> {
        self.closed.as_ref().map(|close| close.code)
    }
}

impl TestNetwork {
    pub fn with_storage() -> Self {
        Self::with(HubConfig { storage: true, ..HubConfig::default() })
    }

    /// Connects someone, whom storage lets in at this level.
    pub fn arrive_at(&mut self, person: u64, level: Level) -> usize {
        let seat = self.arrive(person);
        self.hub.admit(self[seat].peer, Standing { level, ..Standing::default() });
        self.run(60);
        seat
    }
}

fn address(text: &str) -> IpAddr {
    text.parse().unwrap()
}

fn admission_requests(net: &TestNetwork) -> usize {
    net.log.iter().filter(|event| matches!(event, HubEvent::AdmissionRequested { .. })).count()
}

#[test]
fn a_hello_signed_for_another_connection_neither_gets_in_nor_disturbs_its_owner() {
    let mut net = TestNetwork::new(0);
    let owner = net.arrive(1);
    let stale = Introduction::new("Player 1".parse().unwrap(), &secret(1), ChannelBinding([9; 32]));
    let replayed = net.arrive_as(stale, HERE);
    assert_eq!(net[replayed].close_code(), Some(CloseCode::UNPROVED));
    assert_eq!(net.hub.peer_of(net[owner].key), Some(net[owner].peer));
}

#[test]
fn a_name_is_one_keys_until_it_leaves() {
    let mut net = TestNetwork::new(0);
    let (first, named) = (net.arrive(1), |name: &str| name.parse::<Name>().unwrap());
    let second =
        net.arrive_as(Introduction::guest(named("player\u{200b}1"), &secret(2), BINDING), HERE);
    assert!(net[second].closed.as_ref().unwrap().reason.ends_with("choose another name"));
    net.disconnect(first);
    let second = net.arrive_as(Introduction::new(named("Player 1"), &secret(2), BINDING), HERE);
    assert_eq!(net[second].closed, None);
}

#[test]
fn a_members_only_server_tells_a_stranger_their_key_and_drops_a_lapsed_member() {
    let levels = vec![(secret(1).key(), Level::Member)];
    let mut net =
        TestNetwork::with(HubConfig { members_only: true, levels, ..HubConfig::default() });
    let (member, stranger) = (net.arrive(1), net.arrive(2));
    let refusal = net[stranger].closed.clone().unwrap();
    assert!(refusal.reason.contains(&net[stranger].key.to_string()), "{refusal}");
    assert_eq!(net[member].closed, None);
    net.hub.set_standing(net[member].key, Standing::default());
    net.run(50);
    assert_eq!(net[member].close_code(), Some(CloseCode::NOT_A_MEMBER));
}

#[test]
fn nobody_is_in_until_storage_answers_and_a_late_answer_is_ignored() {
    let mut net = TestNetwork::with_storage();
    let [slow, banned, taken, hasty] = [1, 2, 3, 4].map(|person| net.arrive(person));
    assert_eq!(
        (admission_requests(&net), net.hub.counts().players, net[slow].client.peer()),
        (4, 0, None)
    );

    let ban = Ban { term: Term::For(Duration::from_secs(7200)), reason: "abuse".into() };
    net.hub.admit(net[banned].peer, Standing { ban: Some(ban), ..Standing::default() });
    net.hub.refuse_admission(net[taken].peer, Close::name_taken(&"Player 3".parse().unwrap()));
    net[hasty].client.request(&QuickJoin(1));
    net.run(ADMISSION_TIMEOUT.as_millis() as u64);
    net.hub.admit(net[slow].peer, Standing::default());

    let reason = &net[banned].closed.as_ref().unwrap().reason;
    assert_eq!(reason, "you are banned from this server for 2 hours: abuse");
    assert_eq!(
        [slow, taken, hasty].map(|seat| net[seat].close_code().unwrap()),
        [CloseCode::UNAVAILABLE, CloseCode::NAME_TAKEN, CloseCode::MALFORMED]
    );
    assert_eq!(net.hub.counts(), HubCounts::default());
}

#[test]
fn a_dropped_player_gets_back_to_their_match_with_storage_down_and_is_still_muted() {
    let mut net = TestNetwork::with_storage();
    let seat = net.arrive_at(1, Level::Official);
    net.ask(seat, Create(settings(1, 60), None, None)).unwrap();
    net.ask(seat, SetReady(true)).unwrap();
    net.run_to_tick(1);
    net.lose(seat);
    let mute = Order::new(net[seat].key, Command::Mute(Term::Forever), "").unwrap();
    net.hub
        .enforce(&mute, &Standing { level: Level::Official, mute: Some(Term::Forever), ban: None });

    let back = net.arrive(1);
    assert!(net[back].client.resumed() && net.hub.peers()[0].muted);
    assert_eq!((admission_requests(&net), net[back].client.level()), (1, Level::Official));
}

#[test]
fn a_league_fits_behind_one_address_and_no_more_than_that() {
    let mut hub = Hub::new(playbook(), &HubConfig::default(), Duration::ZERO);
    let connect = |hub: &mut Hub, from: &str| hub.connect(Duration::ZERO, address(from), BINDING);
    for (usual, same, other) in [
        ("192.0.2.1", "::ffff:192.0.2.1", "192.0.2.2"),
        ("2001:db8::1", "2001:db8::ffff:2", "2001:db8:0:1::1"),
    ] {
        let league: Vec<_> = (0..256).map(|_| connect(&mut hub, usual).unwrap()).collect();
        assert_eq!(connect(&mut hub, same).unwrap_err().code, CloseCode::CROWDED);
        assert!(connect(&mut hub, other).is_ok());

        league.into_iter().for_each(|peer| hub.disconnect(peer));
        let churn = std::iter::from_fn(|| connect(&mut hub, usual).map(|it| hub.lose(it)).ok());
        assert_eq!(churn.count(), 256);
        assert!(hub.connect(Duration::from_secs(1), address(usual), BINDING).is_ok());
    }
    assert!((0..600).all(|_| connect(&mut hub, "127.0.0.1").is_ok()));
}

#[test]
fn one_address_cannot_take_every_room() {
    let mut net = TestNetwork::with(HubConfig { max_per_address: 8, ..HubConfig::default() });
    let answers = [(1, "192.0.2.1"), (2, "192.0.2.1"), (3, "192.0.2.1"), (4, "192.0.2.2")].map(
        |(person, from)| {
            let seat = net.arrive_as(introduction(person), address(from));
            net.ask(seat, Create(RoomSettings::new(1), None, None))
        },
    );
    assert_eq!(answers, [Ok(()), Ok(()), Err(Refusal::TooManyRoomsHere), Ok(())]);

    // A match goes on for a minute after its only player has dropped out, and still counts.
    net.ask(0, Configure(RoomSettings::against_bots(1))).unwrap();
    net.ask(0, SetReady(true)).unwrap();
    net.run_to_tick(1);
    net.lose(0);
    assert_eq!(
        net.ask(2, Create(RoomSettings::new(1), None, None)),
        Err(Refusal::TooManyRoomsHere)
    );
}

#[test]
fn guessing_is_limited_by_key_and_by_address_and_not_for_others() {
    let mut net = TestNetwork::new(0);
    let (right, wrong) = (Password::new("right").unwrap(), Password::new("wrong").unwrap());
    let host = net.join(LAN);
    net.ask(host, Create(RoomSettings::new(5), None, Some(right))).unwrap();
    let attempts = |net: &mut TestNetwork, person, from, guesses: &[Password]| -> Vec<_> {
        let seat = net.arrive_as(introduction(person), address(from));
        guesses.iter().map(|&guess| net.ask(seat, Join(ROOM, None, Some(guess)))).collect()
    };

    assert_eq!(attempts(&mut net, 10, "192.0.2.1", &[wrong; 5]), [Err(Refusal::WrongPassword); 5]);
    assert_eq!(attempts(&mut net, 10, "192.0.2.9", &[right]), [Err(Refusal::TooManyGuesses)]);
    assert_eq!(attempts(&mut net, 11, "192.0.2.1", &[wrong, right])[1], Ok(()));

    let fresh_keys =
        (20..40).flat_map(|person| attempts(&mut net, person, "192.0.2.1", &[wrong; 5]));
    assert_eq!(fresh_keys.filter(|it| *it == Err(Refusal::WrongPassword)).count(), 60);
    assert_eq!(attempts(&mut net, 50, "192.0.2.2", &[right]), [Ok(())]);
    net.run(12_000);
    assert_eq!(attempts(&mut net, 10, "192.0.2.1", &[right]), [Ok(())]);
}
