//! Powers and their audit, chat, and what the panel shows.

use setpiece_protocol::LobbyRequest::*;
use setpiece_protocol::wire::{ControlMessage, SentCounts};
use setpiece_sim::Team;

use super::*;

const MINUTE: Term = Term::For(Duration::from_secs(60));

impl TestNetwork {
    /// One person at each level, in the seat of that number.
    fn at_every_level() -> Self {
        let levels = (0..).map(|person| secret(person).key()).zip(Level::ALL).collect();
        let mut net = Self::with(HubConfig { levels, ..HubConfig::default() });
        (0..6).for_each(|person| _ = net.arrive(person));
        net
    }

    /// Does something as a client, and waits long enough for any refusal.
    fn act(&mut self, seat: usize, act: impl FnOnce(&mut ClientCore)) -> Result<(), Refusal> {
        let heard = self[seat].refusals().len();
        act(&mut self[seat].client);
        self.run(60);
        self[seat].refusals().get(heard).map_or(Ok(()), |&refusal| Err(refusal))
    }

    fn order(&mut self, by: usize, command: Command, about: usize) -> Result<(), Refusal> {
        let order = Order::new(self[about].key, command, "because").unwrap();
        self.act(by, |client| client.moderate(&order))
    }

    fn say(&mut self, seat: usize, text: &str, team_only: bool) -> Result<(), Refusal> {
        self.act(seat, |client| client.say(text.parse().unwrap(), team_only))
    }

    fn audits(&self) -> Vec<&Audit> {
        self.log
            .iter()
            .filter_map(|it| if let HubEvent::Audit(it) = it { Some(it) } else { None })
            .collect()
    }

    fn counts(&self, seat: usize, channel: &str) -> ChannelReport {
        *self.hub.peers()[seat].channels.iter().find(|it| it.channel == channel).unwrap()
    }
}

impl TestClient {
    /// Chat and notices, as a window would show them.
    fn transcript(&self) -> Vec<String> {
        let line = |event: &Event| match event {
            Event::Chat(chat) => Some(format!("{}: {}", chat.name, chat.text)),
            Event::Notice(notice) => Some(notice.to_string()),
            _ => None,
        };
        self.events.iter().filter_map(line).collect()
    }
}

#[test]
fn an_order_needs_more_power_than_its_target_and_is_audited_either_way() {
    let mut net = TestNetwork::at_every_level();
    let cases = [
        (2, Command::Kick, 0, Err(Refusal::NeedsLevel(Level::Moderator))),
        (3, Command::Kick, 3, Err(Refusal::Outranked)),
        (3, Command::Ban(MINUTE), 4, Err(Refusal::Outranked)),
        (3, Command::Promote(Level::Member), 0, Err(Refusal::NeedsLevel(Level::Admin))),
        (4, Command::Promote(Level::Admin), 0, Err(Refusal::GrantTooHigh)),
        (4, Command::Promote(Level::Moderator), 0, Ok(())),
        (3, Command::Mute(MINUTE), 0, Err(Refusal::Outranked)),
        (0, Command::Kick, 1, Ok(())),
        (0, Command::Kick, 1, Err(Refusal::NoSuchPlayer)),
    ];
    for (by, command, about, answer) in cases {
        assert_eq!(net.order(by, command, about), answer, "{by} {command:?} {about}");
        let audit = *net.audits().last().unwrap();
        assert!(matches!(audit.by, Authority::Player { key, .. } if key == net[by].key));
        assert_eq!((audit.order.target, audit.order.command), (net[about].key, command));
        assert_eq!(audit.refused, answer.err());
    }
    assert_eq!(net.audits().len(), cases.len());
    assert_eq!(net[0].client.level(), Level::Moderator);
    assert!(net[0].events.iter().any(|event| matches!(event, Event::Ordered(_))));
    assert_eq!(net[1].closed.as_ref().unwrap().reason, "a moderator removed you: because");
    let back = net.arrive(1);
    assert_eq!(net[back].client.level(), Level::Member);
}

#[test]
fn a_ban_frees_even_a_held_place_and_lasts_its_term_or_until_it_is_lifted() {
    let mut net = TestNetwork::at_every_level();
    net.ask(0, Create(settings(2, 600), None, None)).unwrap();
    net.ask(1, Join(ROOM, None, None)).unwrap();
    (0..2).for_each(|seat| net.ask(seat, SetReady(true)).unwrap());
    net.run_to_tick(1);
    net.lose(1);
    net.order(3, Command::Ban(Term::For(Duration::from_secs(5))), 1).unwrap();
    assert_eq!(net[0].roster().members.len(), 1);
    net.order(3, Command::Ban(Term::Forever), 0).unwrap();
    let reason = "you are banned from this server until further notice: because";
    assert_eq!(net[0].closed, Some(Close::new(CloseCode::BANNED, reason)));

    let gets_in = |net: &mut TestNetwork| {
        [0, 1].map(|person| net.arrive(person)).map(|it| net[it].closed.is_none())
    };
    assert_eq!(gets_in(&mut net), [false, false]);
    net.run(5000);
    assert_eq!(gets_in(&mut net), [false, true]);
    net.order(3, Command::Unban, 0).unwrap();
    assert_eq!(gets_in(&mut net), [true, true]);
}

#[test]
fn with_storage_an_order_changes_nothing_until_storage_enforces_it() {
    let mut net = TestNetwork::with_storage();
    let (moderator, here) = (net.arrive_at(1, Level::Moderator), net.arrive_at(2, Level::Player));
    let waiting = net.arrive(3);
    assert_eq!(net.order(moderator, Command::Ban(MINUTE), waiting), Err(Refusal::NoSuchPlayer));
    net.order(moderator, Command::Ban(MINUTE), here).unwrap();
    assert!(matches!(net.log.last(), Some(HubEvent::OrderRequested { .. })));
    assert_eq!(net[here].closed, None);

    // A ban beats a slow admission too.
    let banned =
        Standing { ban: Some(Ban { term: MINUTE, reason: String::new() }), ..<_>::default() };
    for seat in [here, waiting] {
        let ban = Order::new(net[seat].key, Command::Ban(MINUTE), "").unwrap();
        net.hub.enforce(&ban, &banned);
        net.hub.admit(net[seat].peer, Standing::default());
        net.run(50);
        assert_eq!(net[seat].close_code(), Some(CloseCode::BANNED));
    }
}

#[test]
fn a_shorter_ban_or_mute_leaves_the_longer_one_and_the_moderator_hears_which_holds() {
    let mut net = TestNetwork::at_every_level();
    for (by, command) in [(3, Command::Mute as fn(_) -> _), (4, Command::Ban)] {
        net.order(by, command(Term::Forever), 0).unwrap();
        net.order(5, command(MINUTE), 0).unwrap();
        let heard = net[5].events.iter().rev().find_map(|event| match event {
            Event::Ordered(order) => Some(order.command),
            _ => None,
        });
        assert_eq!(heard, Some(command(Term::Forever)));
    }
    let back = net.arrive(0);
    assert!(net[back].closed.as_ref().unwrap().reason.contains("until further notice"));
}

#[test]
fn officiating_needs_the_level_and_ends_with_it() {
    let mut net = TestNetwork::at_every_level();
    let (official, lacking) = (Some(Role::Official), Err(Refusal::NeedsLevel(Level::Official)));
    assert_eq!(net.ask(1, Create(settings(2, 60), official, None)), lacking);
    assert_eq!(net.hub.counts().rooms, 0);
    net.ask(1, Create(settings(2, 60), None, None)).unwrap();
    assert_eq!(net.ask(1, SetRole(Role::Official)), lacking);
    assert_eq!(net.ask(0, Join(ROOM, official, None)), lacking);

    net.ask(2, Join(ROOM, official, None)).unwrap();
    net.order(4, Command::Promote(Level::Player), 2).unwrap();
    assert_eq!(net[1].roster().members[1].role, Role::Spectator);
    assert_eq!(net[2].transcript(), ["your level on this server is now player"]);
}

#[test]
fn chat_stays_in_its_room_and_team_chat_on_its_side() {
    let mut net = TestNetwork::at_every_level();
    let player = |team| Some(Role::Player { team, keeper: false });
    net.ask(0, Create(RoomSettings::new(2), player(Team::Home), None)).unwrap();
    for (seat, role) in
        [(1, player(Team::Home)), (2, player(Team::Away)), (3, Some(Role::Spectator))]
    {
        net.ask(seat, Join(ROOM, role, None)).unwrap();
    }
    net.ask(4, QuickJoin(1)).unwrap();
    assert_eq!(net.say(5, "anyone?", false), Err(Refusal::NotInRoom));
    for (seat, text, team_only) in [(0, "<b>hi</b>", false), (0, "go left", true), (3, "boo", true)]
    {
        net.say(seat, text, team_only).unwrap();
    }
    net.hub.announce(&"back at nine".parse().unwrap());
    net.run(50);
    assert_eq!(net[1].transcript(), ["Player 0: <b>hi</b>", "Player 0: go left", "back at nine"]);
    assert_eq!([0, 2, 3, 4, 5].map(|seat| net[seat].transcript().len()), [3, 2, 3, 1, 1]);
    assert_eq!(net.log.iter().filter(|event| matches!(event, HubEvent::Chat { .. })).count(), 3);
}

#[test]
fn a_mute_outlasts_reconnecting_and_a_promotion_and_then_runs_out() {
    let mut net = TestNetwork::at_every_level();
    net.order(3, Command::Mute(Term::For(Duration::from_secs(3))), 0).unwrap();
    net.order(4, Command::Promote(Level::Member), 0).unwrap();
    assert_eq!(
        net[0].transcript(),
        ["you are muted for 3 seconds: because", "your level on this server is now member"]
    );
    net.disconnect(0);
    let back = net.arrive(0);
    net.ask(back, QuickJoin(1)).unwrap();
    assert!(matches!(net.say(back, "hello", false), Err(Refusal::Muted(_))));
    net.run(3000);
    assert_eq!(net.say(back, "hello", false), Ok(()));
}

#[test]
fn a_flood_of_chat_and_orders_is_cut_to_the_allowance_and_shows_on_the_panel() {
    let mut net = TestNetwork::playing(0, settings(2, 60), &[LAN; 2]);
    let order = Order::new(net[1].key, Command::Kick, "").unwrap();
    for _ in 0..600 {
        net[0].client.say("spam".parse().unwrap(), false);
        net[0].client.moderate(&order);
        net.run(10);
    }
    net.run(100);
    assert_eq!((net[1].transcript().len(), net.audits().len()), (8 + 3, 2));
    let (counts, view) = (net.counts(0, "chat"), &net.hub.peers()[0]);
    assert_eq!((counts.received, counts.throttled), (600, 589));
    assert!(view.last_refusal == Some(Refusal::TooFast) && view.refusals < 30);
}

#[test]
fn an_honest_report_agrees_over_a_bad_link_and_a_false_one_is_only_a_hint() {
    let mut net = TestNetwork::playing(0, settings(2, 60), &[rough_link(150); 2]);
    for _ in 0..40 {
        net.say(0, "pass", true).unwrap();
        net.run(450);
        let view = &net.hub.peers()[0];
        assert!(!view.report_disagrees && view.report_age.is_none_or(|age| age.as_secs() < 6));
    }
    let (chat, inputs) = (net.counts(0, "chat"), net.counts(0, "inputs"));
    assert!(chat.reported > 25 && chat.reported == chat.received_by_then);
    assert!(inputs.reported > 400 && net.counts(0, "telemetry").received == 4);

    net.hub.receive_stream(net[1].peer, &SentCounts(<_>::default()).to_frame());
    assert!(net.hub.peers()[1].report_disagrees);
    net.run(100);
    assert_eq!((&net[1].closed, net[0].roster().members.len()), (&None, 2));
}

#[test]
fn a_driver_that_is_behind_loses_log_events_and_never_a_ban_or_a_departure() {
    let mut net = TestNetwork::at_every_level();
    let ban = |seat: usize| Order::new(net[seat].key, Command::Ban(MINUTE), "").unwrap();
    let (first, last) = (ban(0), ban(1));
    let (nobody, owner) = (net[2].peer, net[5].peer);
    net.hub.order_without_limit(owner, first).unwrap();
    for _ in 0..5 * limits::MAX_QUEUED_EVENTS {
        net.hub.order_without_limit(nobody, last.clone()).unwrap_err();
    }
    net.hub.order_without_limit(owner, last).unwrap();
    assert_eq!(net.hub.connect(net.now, HERE, BINDING).unwrap_err().code, CloseCode::UNAVAILABLE);

    net.run(20);
    let departures = net.log.iter().filter(|event| matches!(event, HubEvent::Departed { .. }));
    let bans = net.audits().into_iter().filter(|audit| audit.refused.is_none());
    assert_eq!((departures.count(), bans.count()), (2, 2));
    assert!(net.audits().len() <= limits::MAX_QUEUED_EVENTS);
    assert!(net.hub.connect(net.now, HERE, BINDING).is_ok());
}
