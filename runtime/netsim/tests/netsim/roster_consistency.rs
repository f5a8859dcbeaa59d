//! Requests and disconnections at awkward moments: rosters must agree, and no place may leak.

use setpiece_netsim::SplitMix64;
use setpiece_protocol::LobbyRequest::*;
use setpiece_protocol::limits::PLACE_HELD_FOR;
use setpiece_replay::InputLog;
use setpiece_sim::{Heading, PlayerId, Team};

use super::*;

fn password(typed: &str) -> Password {
    Password::new(typed).unwrap()
}

impl TestNetwork {
    /// Every connected client holds the hub's own roster, and every place is someone's.
    #[track_caller]
    fn check_agreement(&self) {
        let (rooms, seed) = (self.hub.rooms(), self.seed);
        let settled = |roster: &Roster| match roster.phase {
            Phase::Countdown { .. } => with!(roster.clone(), phase = Phase::Gathering),
            _ => roster.clone(),
        };
        for seat in self.open() {
            let has_them = |it: &&Roster| it.members.iter().any(|member| member.key == seat.key);
            let theirs: Vec<_> = rooms.iter().map(|room| &room.roster).filter(has_them).collect();
            assert!(theirs.len() <= 1, "seed {seed}");
            let held = seat.client.roster().map(settled);
            assert_eq!(held, theirs.first().copied().map(settled), "rosters differ, seed {seed}");
        }
        for RoomView { roster, score, .. } in &rooms {
            assert!(roster.members.iter().any(|it| it.peer == roster.creator), "seed {seed}");
            assert_eq!(roster.phase == Phase::Locked, score.is_some(), "seed {seed}");
            for team in Team::BOTH {
                let side = || roster.players().filter(|it| it.role.team() == Some(team));
                let keepers = side().filter(|it| it.role == Role::Player { team, keeper: true });
                let fits = side().count() <= roster.settings.team_size.into();
                assert!(fits && keepers.count() <= 1, "seed {seed}");
            }
            for member in &roster.members {
                let is_here = self.open().any(|it| (it.peer, it.key) == (member.peer, member.key));
                assert_eq!(member.away, !is_here, "a place is nobody's, seed {seed}");
                assert!(is_here || member.player().is_some(), "seed {seed}");
                assert!(member.role != Role::Official || member.level >= Level::Official);
            }
        }
    }

    /// Agreement, and then an empty hub once everyone has gone.
    #[track_caller]
    pub fn check_and_empty(mut self) {
        self.run(100);
        self.check_agreement();
        for seat in 0..self.seats.len() {
            if self[seat].closed.is_none() {
                self.disconnect(seat);
            }
        }
        self.run_until(|net| net.hub.counts() == HubCounts::default());
        self.run(20);
        let mut greeted = std::collections::BTreeMap::new();
        for event in &self.log {
            match *event {
                HubEvent::Admitted { peer, key, .. } => assert_eq!(greeted.insert(key, peer), None),
                HubEvent::Departed { peer, key } => assert_eq!(greeted.remove(&key), Some(peer)),
                _ => {}
            }
        }
        assert!(greeted.is_empty(), "seed {}", self.seed);
    }
}

#[test]
fn the_creator_leaves_while_the_rest_are_ready() {
    let mut net = TestNetwork::ready(0, RoomSettings::new(2), &[LAN; 3]);
    net.ask(0, SetReady(false)).unwrap();
    net.lose(0);
    net.run_to_tick(1);
    assert_eq!(net[1].roster().creator, net[1].peer);
    assert_eq!(net.state().players().len(), 2);
    net.check_and_empty();
}

#[test]
fn ready_toggled_faster_than_is_allowed_ends_as_not_ready_with_a_warning() {
    let mut net = TestNetwork::ready(0, settings(2, 60), &[rough_link(80); 2]);
    (0..500).for_each(|round| net[1].client.request(&SetReady(round % 2 == 0)));
    net.run(3000);
    assert_eq!(net[1].refusals()[0], Refusal::TooFast);
    assert_eq!(net[0].roster().phase, Phase::Gathering);
    net.check_agreement();
    net.ask(1, SetReady(true)).unwrap();
    net.run_to_tick(60);
    net.check_and_empty();
}

#[test]
fn of_two_who_ask_for_the_last_place_on_one_tick_one_gets_it() {
    let mut net = TestNetwork::ready(0, RoomSettings::new(1), &[LAN]);
    let rivals = [net.join(LAN), net.join(LAN)];
    for seat in rivals {
        net.hub.receive_stream(
            net[seat].peer,
            &wire::ControlMessage::to_frame(&Join(ROOM, None, None)),
        );
    }
    net.run(100);
    assert_eq!(rivals.map(|seat| net[seat].refusals()), [vec![], vec![Refusal::RoomFull(2)]]);
    net.check_agreement();
    net.disconnect(rivals[0]);
    assert_eq!(net.ask(rivals[1], Join(ROOM, None, None)), Ok(()));
    net.check_and_empty();
}

#[test]
fn a_wrong_password_and_then_the_right_one() {
    let mut net = TestNetwork::new(0);
    let [host, friend, stranger] = [1, 2, 3].map(|person| net.arrive(person));
    net.ask(host, Create(RoomSettings::new(2), None, Some(password("offside")))).unwrap();
    assert_eq!(
        net.ask(friend, Join(ROOM, Some(Role::Spectator), None)),
        Err(Refusal::NeedsPassword)
    );
    let wrong = Join(ROOM, None, Some(password("onside")));
    assert_eq!(net.ask(friend, wrong), Err(Refusal::WrongPassword));
    net.check_agreement();
    assert_eq!(net.ask(friend, Join(ROOM, None, Some(password("offside")))), Ok(()));

    net.ask(stranger, QuickJoin(2)).unwrap();
    assert!(net[stranger].roster().room != ROOM && net[host].roster().has_password);
    assert_eq!(net.ask(friend, SetPassword(None)), Err(Refusal::NotCreator));
    net.ask(host, SetPassword(None)).unwrap();
    net.ask(stranger, Leave).unwrap();
    assert_eq!(net.ask(stranger, Join(ROOM, None, None)), Ok(()));
    net.check_and_empty();
}

#[test]
fn a_locked_room_keeps_a_dropped_players_place_from_a_newcomer() {
    let mut net = TestNetwork::playing(0, settings(2, 5), &[LAN; 2]);
    net.lose(1);
    let late = net.join(LAN);
    assert_eq!(net.ask(late, Join(ROOM, None, None)), Err(Refusal::Locked));
    net.check_agreement();
    net.run_until(|net| !net[0].outcomes().is_empty());
    assert_eq!(net.ask(late, Join(ROOM, None, None)), Ok(()));
    net.check_and_empty();
}

#[test]
fn ten_reconnects_in_a_row_keep_one_place_and_the_match_still_re_simulates() {
    let mut net = TestNetwork::recording(0, true);
    net.fill(ROOM, settings(2, 20), &[LAN; 2]);
    net.run_to_tick(30);
    let mut seat = 0;
    for round in 0..10 {
        // Half the time the server has not yet noticed that the old connection is dead.
        let (old, is_noticed) = (seat, round % 2 == 0);
        if is_noticed {
            net.lose(old);
            net.run(300);
            assert!(net[1].roster().members[0].away);
        }
        seat = net.arrive(1);
        net.run(400);
        assert!(is_noticed || net[old].closed.as_ref().unwrap().code == CloseCode::REPLACED);
        assert!(net[seat].client.resumed());
        assert_eq!(net[seat].client.view().unwrap().player, Some(PlayerId(0)));
        assert_eq!(net[1].roster().creator, net[seat].peer);
        net.check_agreement();
    }
    net.run_until(|net| !net[seat].outcomes().is_empty() && !net[1].outcomes().is_empty());
    assert!(net[seat].outcomes() == net[1].outcomes() && !net[1].outcomes()[0].abandoned);
    let log: Vec<_> =
        std::iter::from_fn(|| net.hub.poll_recording_chunk()).flat_map(|it| it.inputs).collect();
    assert!(InputLog::check(&log).unwrap().difference.is_none());
    net.check_and_empty();
}

#[test]
fn a_bot_stands_in_for_a_minute_and_the_player_takes_over_from_it() {
    let mut net = TestNetwork::playing(0, settings(2, 600), &[LAN; 2]);
    let body = |net: &TestNetwork| net.state()[PlayerId(0)].body;
    let start = body(&net).position;
    net.lose(0);
    net.run(3000);
    assert!(body(&net).position.distance(start) > 2.0);
    net.run(PLACE_HELD_FOR.as_millis() as u64 - 3200);

    // The name is kept too, and so is the one in the line-up.
    let thief = Introduction::new("PLAYER1".parse().unwrap(), &secret(9), BINDING);
    let thief = net.arrive_as(thief, HERE);
    assert_eq!(net[thief].closed.as_ref().unwrap().code, CloseCode::NAME_TAKEN);
    let back = net.arrive_as(Introduction::new("New".parse().unwrap(), &secret(1), BINDING), HERE);
    assert_eq!(net[back].client.name().unwrap().as_str(), "Player 1");
    net.run_until(|net| net.state().phase() == setpiece_sim::Phase::Playing);
    net.run(1500);
    assert_eq!(body(&net).velocity.length(), 0.0);
    net[back].controls = Box::new(|_| replication::running(Heading::BACKWARD));
    net.run(500);
    assert!(body(&net).velocity.length() > 1.0);

    net.lose(back);
    net.run(PLACE_HELD_FOR.as_millis() as u64 + 100);
    let too_late = net.arrive(1);
    assert!(!net[too_late].client.resumed() && net[1].roster().members.len() == 1);
    net.lose(1);
    net.check_and_empty();
}

#[test]
fn a_bot_covers_a_silence_after_a_second_and_gives_way_to_the_first_input() {
    let mut net = TestNetwork::playing(0, settings(2, 600), &[LAN; 2]);
    let speed = |net: &TestNetwork| net.state()[PlayerId(0)].body.velocity.length();
    net[0].frozen = true;
    net.run(950);
    assert_eq!(speed(&net), 0.0);
    let silent_since = net.now;
    net.run_until(|net| speed(net) > 1.0);
    assert!(net.now - silent_since < Duration::from_secs(2));
    net[0].frozen = false;
    net.run(1500);
    assert_eq!(speed(&net), 0.0);
    net.check_and_empty();
}

#[test]
fn new_settings_must_fit_the_players_and_unready_them() {
    let mut net = TestNetwork::ready(0, RoomSettings::new(2), &[LAN; 3]);
    assert_eq!(net.ask(1, Configure(RoomSettings::new(3))), Err(Refusal::NotCreator));
    assert_eq!(net.ask(0, Configure(RoomSettings::new(1))), Err(Refusal::TeamTooLarge));
    net.ask(0, Configure(RoomSettings::new(3))).unwrap();
    assert!(net[2].roster().players().all(|it| !it.ready));
    assert_eq!(net[2].roster().phase, Phase::Gathering);
    net.check_and_empty();
}

#[test]
fn bots_fill_both_teams_and_goals_and_the_team_sheet_adds_up() {
    assert!((1..20).any(has_a_scorer_on_a_sheet_that_adds_up), "nobody scored");
}

fn has_a_scorer_on_a_sheet_that_adds_up(seed: u64) -> bool {
    let mut net = TestNetwork::new(seed);
    let settings = with!(RoomSettings::against_bots(3), length = Ticks(90 * 60));
    net.fill(ROOM, settings, &[LAN]);
    net[0].controls = bot(seed);
    net.finish();
    let Some(HubEvent::MatchEnded { lineup, outcome, .. }) = net.log.last() else { panic!() };
    let places: Vec<_> = lineup.iter().map(|it| (it.team, it.keeper, it.key.is_some())).collect();
    let side = |team, human| [(team, true, false), (team, false, false), (team, false, human)];
    assert_eq!(places, [side(Team::Home, true), side(Team::Away, false)].concat());
    for team in Team::BOTH {
        let goals: u16 =
            lineup.iter().filter(|it| it.team == team).map(|it| it.statistics.goals).sum();
        assert!(goals <= outcome.score[team.index()]);
    }
    lineup.iter().any(|it| it.statistics.goals > 0)
}

#[test]
fn each_bot_is_named_for_its_shirt() {
    let mut net = TestNetwork::with(HubConfig::default());
    net.fill(ROOM, RoomSettings::against_bots(3), &[LAN]);
    net.run(6000);
    let lineup = net[0].client.confirmed().unwrap().lineup;
    let names: Vec<_> = lineup.iter().map(|it| it.name.as_str()).collect();
    assert_eq!(
        (&names[..2], &names[3..]),
        (&["Bot 1", "Bot 2"][..], &["Bot 1", "Bot 2", "Bot 3"][..])
    );
}

#[test]
fn a_league_sets_a_minimum_that_no_room_goes_under() {
    let mut net = TestNetwork::with(HubConfig { min_players: 4, ..HubConfig::default() });
    net.fill(ROOM, RoomSettings::against_bots(5), &[LAN; 3]);
    net.run(2000);
    assert_eq!(
        (net[0].roster().phase, net[0].roster().settings.min_players),
        (Phase::Gathering, 4)
    );
}

/// A bug that the random run has to find.
#[derive(Clone, Copy, Debug, PartialEq)]
enum PlantedBug {
    /// The hub keeps the place of a connection that was lost.
    LeaksPlaces,
    /// It changes a roster and tells nobody.
    KeepsQuiet,
}

#[test]
fn any_sequence_of_random_actions_leaves_the_rosters_in_agreement_and_no_place_taken() {
    let runs: Vec<_> = (0..16).map(|seed| act_randomly(seed, None)).collect();
    let [resumed, finished, removed] =
        [0, 1, 2].map(|at| runs.iter().map(|run| run[at]).sum::<usize>());
    assert!(resumed > 50 && finished > 50 && removed > 5, "{resumed} {finished} {removed}");
}

#[test]
fn the_same_random_actions_find_a_leaked_place_and_a_roster_that_was_not_sent() {
    for (bug, complaint) in [
        (PlantedBug::LeaksPlaces, "a place is nobody's"),
        (PlantedBug::KeepsQuiet, "rosters differ"),
    ] {
        let failure =
            std::panic::catch_unwind(|| (0..4).for_each(|seed| _ = act_randomly(seed, Some(bug))));
        let said = failure.unwrap_err().downcast::<String>().unwrap();
        assert!(said.contains(complaint), "{bug:?}: {said}");
    }
}

/// Returns how many resumed, how many matches finished and how many were removed.
fn act_randomly(seed: u64, bug: Option<PlantedBug>) -> [usize; 3] {
    const PEOPLE: u64 = 7;
    let owner = (secret(0).key(), Level::Owner);
    let mut net =
        TestNetwork::with(HubConfig { seed, levels: vec![owner], ..HubConfig::default() });
    let (mut rng, held) = (SplitMix64(seed), playbook());
    let connect = |net: &mut TestNetwork, person| {
        let link = rough_link(person * 25);
        net.connect_as(introduction(person), HERE, link, Some(Arc::clone(&held)))
    };
    let mut seats: Vec<_> = (0..PEOPLE).map(|person| connect(&mut net, person)).collect();
    for round in 1..=400 {
        let person = rng.below(PEOPLE);
        let (seat, other) = (seats[person as usize], seats[rng.below(PEOPLE) as usize]);
        match rng.below(40) {
            _ if net[seat].closed.is_some() => seats[person as usize] = connect(&mut net, person),
            // Two hellos of one key in flight could arrive in either order.
            0 if net[seat].client.peer().is_some() => {
                seats[person as usize] = connect(&mut net, person);
            }
            1 | 2 if bug == Some(PlantedBug::LeaksPlaces) => {
                net[seat].closed = Some(Close::new(CloseCode::DROPPED, ""));
            }
            1 | 2 => net.lose(seat),
            3 => net.disconnect(seat),
            4 => {
                let level = Level::ALL[rng.below(3) as usize];
                let command = [Command::Kick, Command::Promote(level)][rng.below(2) as usize];
                let order = Order::new(net[other].key, command, "").unwrap();
                net[seats[0]].client.moderate(&order);
            }
            _ => {
                let request = random_request(&mut rng, &net, other);
                net[seat].client.request(&request);
            }
        }
        if bug == Some(PlantedBug::KeepsQuiet) && round % 100 == 0 {
            net.hub.corrupt_rosters();
        }
        net.run(rng.below(120));
        if round % 100 == 0 {
            // A room can lock or finish at any moment, so there is nothing to compare until
            // longer than a match has passed with no change.
            let mut before = None;
            while before.replace(rosters(&net)) != before {
                net.run(2500);
            }
            net.check_agreement();
        }
    }
    let ended = |it: &&HubEvent| matches!(it, HubEvent::MatchEnded { .. });
    assert!(!net.log.iter().any(|it| matches!(it, HubEvent::RoomCrashed { .. })), "seed {seed}");
    let finished = net.log.iter().filter(ended).count();
    let resumed = net.seats.iter().filter(|seat| seat.client.resumed()).count();
    let removed = net.seats.iter().map(|seat| seat.removals().len()).sum::<usize>();
    net.check_and_empty();
    [resumed, finished, removed]
}

fn rosters(net: &TestNetwork) -> Vec<Roster> {
    net.hub.rooms().into_iter().map(|room| room.roster).collect()
}

fn random_request(rng: &mut SplitMix64, net: &TestNetwork, other: usize) -> LobbyRequest {
    let player = Role::Player { team: Team::BOTH[rng.below(2) as usize], keeper: rng.percent(50) };
    let roles =
        [None, None, Some(player), Some(player), Some(Role::Spectator), Some(Role::Official)];
    let role = roles[rng.below(6) as usize];
    let guess = password(["this", "that"][rng.below(2) as usize]);
    let room = net[other].client.roster().map_or(ROOM, |roster| roster.room);
    let mut settings = settings(2 * (1 + rng.below(2) as u8), 1 + rng.below(2) as u32);
    (settings.min_players, settings.bots) = (1, rng.percent(30));
    match rng.below(24) {
        0 | 1 => Create(settings, role, None),
        2 => Create(settings, role, Some(guess)),
        3..=5 => Join(room, role, None),
        6..=8 => Join(room, role, Some(guess)),
        9 => QuickJoin(2),
        10 => SetRole(role.unwrap_or(player)),
        11 => Configure(settings),
        12 | 13 => Remove(net[other].peer),
        14 | 15 => Leave,
        _ => SetReady(rng.percent(85)),
    }
}
