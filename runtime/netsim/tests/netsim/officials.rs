//! The referee over the network: settings, attendance, calls left to an official, and reviews.

use setpiece_playbook::Kind;
use setpiece_protocol::limits::{MAX_RULINGS_PER_TICK, MAX_WAITING_APPEALS};
use setpiece_sim::{
    Aim, Call, Card, Decision, Event as MatchEvent, Mode, Panel, Phase as Play, PlayerId, Team,
    Vec3, Verdict,
};

use super::*;

pub const LINK: Faults = Faults::ping(20);

pub fn call(decision: Decision, team: Team) -> Call {
    Call::new(decision, team, Aim::default())
}

/// Stands still, and shoots at `target` whenever a restart is theirs to take.
pub fn taker(target: Vec3) -> InputSource {
    Box::new(move |view| {
        let mut input = Input::default();
        let piece = view.state.phase().set_piece();
        if piece.is_some_and(|piece| Some(piece.taker) == view.player && piece.wait == 0) {
            let mut moves = view.game.playbook().iter();
            let (id, shot) = moves.find(|each| each.1.kind() == Kind::Shot).unwrap();
            (input.equip, input.aim) = (Some(shot.moveset), Some(Aim::at(target)));
            input.held = (view.state.tick().0 % 40 < 30).then_some(id);
        }
        input
    })
}

impl TestNetwork {
    /// Seat 0 plays for home and seat 1 for away, in a long match.
    pub fn refereed(seed: u64, referee: Mode) -> Self {
        Self::playing(seed, with!(settings(2, 600), referee = referee), &[LINK; 2])
    }

    pub fn watch(&mut self, role: Role) -> usize {
        let seat = self.join(LINK);
        self.ask(seat, LobbyRequest::Join(ROOM, Some(role), None)).unwrap();
        seat
    }

    pub fn appeal(&mut self, seat: usize, appeal: Appeal) -> Result<(), Refusal> {
        self.ask(seat, LobbyRequest::Appeal(appeal))
    }

    /// Has an official make a call once the ball is in play, and returns it as it was given.
    pub fn whistle(&mut self, official: usize, call: Call) -> Call {
        self.run_until(|net| net.state().phase() == Play::Playing);
        self.appeal(official, Appeal::Whistle(call)).unwrap();
        self.state().referee().call.unwrap().0
    }

    fn vote(&mut self, seat: usize, call: Call, overturn: bool) -> Result<(), Refusal> {
        self.appeal(seat, Appeal::Vote { call, overturn })
    }

    /// Has the ball kicked over the touchline, and returns the call as a seat hears of it.
    fn kick_out(&mut self, listener: usize) -> (Call, Verdict) {
        let heard = self[listener].calls().len();
        (0..2).for_each(|seat| self[seat].controls = taker(Vec3::new(0.0, 10.0, 200.0)));
        self.run_until(|net| net[listener].calls().len() > heard);
        (0..2).for_each(|seat| self[seat].controls = Box::new(|_| Input::default()));
        self[listener].calls()[heard]
    }

    fn verdict(&self, seat: usize) -> Verdict {
        self[seat].calls().last().unwrap().1
    }
}

impl TestClient {
    fn match_events(&self) -> impl Iterator<Item = &MatchEvent> {
        self.events.iter().flat_map(|event| match event {
            Event::Played { events, .. } => events.as_slice(),
            _ => &[],
        })
    }

    fn calls(&self) -> Vec<(Call, Verdict)> {
        let call = |event: &MatchEvent| match *event {
            MatchEvent::Referee(call, verdict) => Some((call, verdict)),
            _ => None,
        };
        self.match_events().filter_map(call).collect()
    }
}

#[test]
fn a_rooms_mode_and_halves_are_the_matchs_at_both_ends() {
    let RoomSettings { team_size, length, halves, referee, .. } = RoomSettings::default();
    assert_eq!((team_size, length.seconds(), halves, referee), (5, 600.0, true, Mode::Full));
    for (halves, referee) in [(true, Mode::Semi), (false, Mode::Manual)] {
        let settings = with!(settings(1, 2), halves = halves, referee = referee);
        let mut net = TestNetwork::playing(1, settings, &[LINK]);
        let setup = net[0].client.view().unwrap().game.setup();
        assert_eq!((setup.halves, setup.mode), (halves, referee));
        net.finish();
        assert_eq!(net[0].match_events().any(|&event| event == MatchEvent::HalfTime), halves);
    }
}

#[test]
fn attendance_follows_joining_changing_role_and_leaving() {
    let mut net = TestNetwork::refereed(2, Mode::Semi);
    let attendance = |net: &mut TestNetwork| {
        net.run(100);
        let referee = net[0].client.confirmed().unwrap().state.referee();
        (referee.officials, referee.everyone)
    };
    assert_eq!(attendance(&mut net), (0, 2));
    let (official, fan) = (net.watch(Role::Official), net.watch(Role::Spectator));
    assert_eq!(attendance(&mut net), (1, 4));
    net.ask(fan, LobbyRequest::SetRole(Role::Official)).unwrap();
    assert_eq!(attendance(&mut net), (2, 4));
    [official, 1].into_iter().for_each(|seat| net.disconnect(seat));
    assert_eq!(attendance(&mut net), (1, 2));
}

#[test]
fn only_an_official_settles_the_call_at_the_desk_and_only_the_one_they_name() {
    let mut net = TestNetwork::refereed(3, Mode::Semi);
    let (official, fan) = (net.watch(Role::Official), net.watch(Role::Spectator));
    let (out, verdict) = net.kick_out(official);
    assert_eq!((out.decision, verdict), (Decision::ThrowIn, Verdict::Referred));
    for appeal in [Appeal::Confirm(out), Appeal::Dismiss(out), Appeal::Whistle(out)] {
        assert_eq!([0, fan].map(|seat| net.appeal(seat, appeal)), [Err(Refusal::NotAnOfficial); 2]);
    }
    let other = call(Decision::Goal, Team::Home);
    assert_eq!(net.appeal(official, Appeal::Confirm(other)), Err(Refusal::NotWaiting));
    assert_eq!(net.verdict(fan), Verdict::Referred);

    net.appeal(official, Appeal::Dismiss(out)).unwrap();
    assert_eq!(net.verdict(fan), Verdict::Dismissed);
    assert_eq!(net.state().phase().set_piece().unwrap().team, out.team.other());
}

#[test]
fn of_two_officials_who_disagree_on_one_tick_the_second_is_told() {
    let mut net = TestNetwork::refereed(4, Mode::Manual);
    let (out, verdict) = net.kick_out(0);
    assert_eq!(verdict, Verdict::Unattended);
    let [first, second] = [(); 2].map(|()| net.watch(Role::Official));
    assert_eq!(net.verdict(0), Verdict::Referred);

    net.frozen = true;
    net[first].client.request(&LobbyRequest::Appeal(Appeal::Confirm(out)));
    net[second].client.request(&LobbyRequest::Appeal(Appeal::Dismiss(out)));
    net.run(60);
    net.frozen = false;
    net.run(100);
    assert_eq!(net.verdict(0), Verdict::Given);
    assert_eq!(
        (net[first].refusals(), net[second].refusals()),
        (vec![], vec![Refusal::NotWaiting])
    );
}

#[test]
fn an_officials_own_call_stands_if_it_is_sound_and_the_moment_allows() {
    let mut net = TestNetwork::refereed(5, Mode::Manual);
    let official = net.watch(Role::Official);
    let foul = |offender: Option<u8>| {
        let mut foul = call(Decision::Foul, Team::Home);
        (foul.offender, foul.card) = (offender.map(PlayerId), Some(Card::Yellow));
        foul
    };
    assert_eq!(net.appeal(official, Appeal::Whistle(foul(Some(1)))), Err(Refusal::PlayStopped));
    net.run_until(|net| net.state().phase() == Play::Playing);
    for offender in [None, Some(0), Some(2), Some(33)] {
        assert_eq!(net.appeal(official, Appeal::Whistle(foul(offender))), Err(Refusal::BadCall));
    }
    let given = net.whistle(official, foul(Some(1)));
    assert!(net[0].client.confirmed().unwrap().state[PlayerId(1)].record.booked);
    let review = Appeal::Review(given, Panel::Officials);
    assert_eq!(net.appeal(official, review), Err(Refusal::NotReviewable));
}

#[test]
fn an_appeal_needs_a_room_a_match_and_a_mode_with_a_desk() {
    let mut net = TestNetwork::ready(6, settings(2, 600), &[LINK]);
    let (official, appeal) = (net.join(LINK), Appeal::Whistle(Call::default()));
    assert_eq!(net.appeal(official, appeal), Err(Refusal::NotInRoom));
    net.ask(official, LobbyRequest::Join(ROOM, Some(Role::Official), None)).unwrap();
    assert_eq!(net.appeal(official, appeal), Err(Refusal::NoMatch));

    let mut net = TestNetwork::refereed(6, Mode::Full);
    let official = net.watch(Role::Official);
    assert_eq!(net.appeal(official, appeal), Err(Refusal::FullMode));
}

#[test]
fn the_officials_overturn_a_goal_and_nobody_else_has_a_say() {
    let mut net = TestNetwork::refereed(7, Mode::Semi);
    let ([first, second], fan) =
        ([(); 2].map(|()| net.watch(Role::Official)), net.watch(Role::Spectator));
    let goal = net.whistle(first, call(Decision::Goal, Team::Home));
    assert_eq!(net.vote(first, goal, true), Err(Refusal::NoVote));
    for seat in [1, fan] {
        assert_eq!(
            net.appeal(seat, Appeal::Review(goal, Panel::Public)),
            Err(Refusal::NotAnOfficial)
        );
    }
    net.appeal(second, Appeal::Review(goal, Panel::Officials)).unwrap();
    assert_eq!(net.vote(1, goal, true), Err(Refusal::NotAVoter));
    net.ask(fan, LobbyRequest::SetRole(Role::Official)).unwrap();
    assert_eq!(net.vote(fan, goal, false), Err(Refusal::NotAVoter));

    net.vote(first, goal, true).unwrap();
    assert_eq!((net.verdict(0), net.state().score()), (Verdict::Reviewing, [1, 0]));
    net.vote(second, goal, true).unwrap();
    assert_eq!(net.verdict(0), Verdict::Overturned);
    assert_eq!(net[0].client.confirmed().unwrap().state.score(), [0, 0]);
}

#[test]
fn nobody_votes_twice_by_asking_changing_role_rejoining_or_reconnecting() {
    let mut net = TestNetwork::refereed(8, Mode::Semi);
    let (official, fan) = (net.watch(Role::Official), net.watch(Role::Spectator));
    let goal = net.whistle(official, call(Decision::Goal, Team::Home));
    net.appeal(official, Appeal::Review(goal, Panel::Public)).unwrap();
    net.vote(fan, goal, true).unwrap();
    assert_eq!(net.vote(fan, goal, true), Err(Refusal::AlreadyVoted));
    net.ask(fan, LobbyRequest::SetRole(Role::Official)).unwrap();
    assert_eq!(net.vote(fan, goal, true), Err(Refusal::AlreadyVoted));
    net.ask(fan, LobbyRequest::Leave).unwrap();
    net.ask(fan, LobbyRequest::Join(ROOM, Some(Role::Spectator), None)).unwrap();
    assert_eq!(net.vote(fan, goal, true), Err(Refusal::AlreadyVoted));
    net.disconnect(fan);
    let again = net.watch(Role::Spectator);
    assert_eq!(net.vote(again, goal, true), Err(Refusal::NotAVoter));

    // The vote of one who left stands, and does not take the place of another's.
    [(0, false), (1, true)].into_iter().for_each(|(seat, way)| net.vote(seat, goal, way).unwrap());
    let ballot = net.state().referee().ballot.unwrap();
    assert_eq!((ballot.uphold, ballot.overturn), (1, 2));
    // It does not wait for one who left without voting.
    net.disconnect(official);
    net.run(100);
    assert_eq!(net.verdict(again), Verdict::Overturned);
}

#[test]
fn with_no_official_each_team_can_ask_for_two_public_votes() {
    let mut net = TestNetwork::refereed(9, Mode::Semi);
    let (official, fan) = (net.join(LINK), net.watch(Role::Spectator));
    for answer in [Ok(()), Ok(()), Err(Refusal::NoChallengesLeft)] {
        net.ask(official, LobbyRequest::Join(ROOM, Some(Role::Official), None)).unwrap();
        let goal = net.whistle(official, call(Decision::Goal, Team::Home));
        net.ask(official, LobbyRequest::Leave).unwrap();
        for (seat, panel) in [(fan, Panel::Public), (1, Panel::Officials)] {
            assert_eq!(net.appeal(seat, Appeal::Review(goal, panel)), Err(Refusal::NotAnOfficial));
        }
        let review = Appeal::Review(goal, Panel::Public);
        assert_eq!(net.appeal(1, review), answer);
        assert_eq!(net.appeal(0, review), answer.map_or(Ok(()), |()| Err(Refusal::NotReviewable)));
        [0, 1, fan].into_iter().for_each(|seat| net.vote(seat, goal, seat == 1).unwrap());
        assert_eq!(net.verdict(fan), Verdict::Upheld);
    }
}

#[test]
fn a_crowd_that_votes_at_once_is_counted_in_full_a_bounded_number_a_tick() {
    let mut net = TestNetwork::refereed(10, Mode::Semi);
    let official = net.watch(Role::Official);
    let fans: Vec<_> = (0..40).map(|_| net.connect(LINK, Some(playbook()))).collect();
    let goal = net.whistle(official, call(Decision::Goal, Team::Home));
    for &fan in &fans {
        net[fan].client.request(&LobbyRequest::Join(ROOM, Some(Role::Spectator), None));
    }
    net.run(100);
    net.appeal(official, Appeal::Review(goal, Panel::Public)).unwrap();

    let (vote, flooder) =
        (LobbyRequest::Appeal(Appeal::Vote { call: goal, overturn: true }), fans[39]);
    net.frozen = true;
    for fan in fans.into_iter().chain([flooder; MAX_WAITING_APPEALS]) {
        net[fan].client.request(&vote);
    }
    net.run(60);
    for seat in &mut net.seats {
        while let Some(Delivery::Stream(bytes)) = seat.up.receive(net.now) {
            net.hub.receive_stream(seat.peer, &bytes);
        }
    }
    for counted in [MAX_RULINGS_PER_TICK as u8, 40] {
        net.hub.advance(net.hub.next_tick());
        assert_eq!(net.state().referee().ballot.unwrap().overturn, counted);
    }
    net.frozen = false;
    net.run(100);
    let repeats = [Refusal::AlreadyVoted; MAX_WAITING_APPEALS - 1];
    assert_eq!(net[flooder].refusals(), [&[Refusal::TooManyAppeals], &repeats[..]].concat());
}
