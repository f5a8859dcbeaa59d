//! The referee that a private room's creator appoints.

use setpiece_sim::{Call, Decision, Mode, Team};

use super::*;

const CREATOR: usize = 0;
const FRIEND: usize = 1;

fn password() -> Option<Password> {
    Password::new("secret")
}

/// Two people of the lowest level in one room.
fn room(password: Option<Password>) -> TestNetwork {
    let mut net = TestNetwork::new(0);
    (1..=2).for_each(|person| _ = net.arrive(person));
    let settings = with!(RoomSettings::against_bots(2), referee = Mode::Manual);
    net.ask(CREATOR, LobbyRequest::Create(settings, None, password)).unwrap();
    net.ask(FRIEND, LobbyRequest::Join(ROOM, None, password)).unwrap();
    net
}

fn appoint(net: &mut TestNetwork, by: usize) -> Result<(), Refusal> {
    net.ask(by, LobbyRequest::Appoint(Some(net[FRIEND].peer)))
}

#[test]
fn only_the_creator_of_a_private_room_appoints() {
    assert_eq!(appoint(&mut room(None), CREATOR), Err(Refusal::NotPrivate));
    let net = &mut room(password());
    assert_eq!(appoint(net, FRIEND), Err(Refusal::NotCreator));
    assert_eq!(
        net.ask(CREATOR, LobbyRequest::Appoint(Some(PeerId(99)))),
        Err(Refusal::NoSuchPlayer)
    );
    assert_eq!(
        net.ask(FRIEND, LobbyRequest::SetRole(Role::Official)),
        Err(Refusal::NeedsLevel(Level::Official))
    );
}

#[test]
fn the_referee_makes_calls_there_and_can_come_back_but_has_no_power_anywhere_else() {
    let net = &mut room(password());
    appoint(net, CREATOR).unwrap();
    net.ask(CREATOR, LobbyRequest::SetReady(true)).unwrap();
    net.run_until(|net| {
        net.hub.state(ROOM).is_some_and(|it| it.phase() == setpiece_sim::Phase::Playing)
    });
    let goal = Appeal::Whistle(Call::new(Decision::Goal, Team::Away, Default::default()));
    net.ask(FRIEND, LobbyRequest::Appeal(goal)).unwrap();
    assert_eq!(net.state().score(), [0, 1]);
    assert_eq!(net.ask(CREATOR, LobbyRequest::Appoint(None)), Err(Refusal::Locked));

    net.ask(FRIEND, LobbyRequest::Leave).unwrap();
    let elsewhere = LobbyRequest::Create(RoomSettings::new(2), Some(Role::Official), None);
    assert_eq!(net.ask(FRIEND, elsewhere), Err(Refusal::NeedsLevel(Level::Official)));
    assert_eq!(net[FRIEND].client.level(), Level::Player);
    net.ask(FRIEND, LobbyRequest::Join(ROOM, Some(Role::Official), password())).unwrap();
}

#[test]
fn a_referee_who_is_not_at_the_desk_before_the_match_cannot_take_it_later() {
    let net = &mut room(password());
    appoint(net, CREATOR).unwrap();
    net.ask(FRIEND, LobbyRequest::SetRole(Role::Spectator)).unwrap();
    net.ask(CREATOR, LobbyRequest::SetReady(true)).unwrap();
    net.run_to_tick(1);
    let refusal = net.ask(FRIEND, LobbyRequest::SetRole(Role::Official));
    assert_eq!(refusal, Err(Refusal::NeedsLevel(Level::Official)));
}

#[test]
fn the_appointment_ends_when_it_is_withdrawn_or_the_room_is_made_public() {
    for request in [LobbyRequest::Appoint(None), LobbyRequest::SetPassword(None)] {
        let net = &mut room(password());
        appoint(net, CREATOR).unwrap();
        assert_eq!(net[CREATOR].roster().members[FRIEND].role, Role::Official);
        net.ask(CREATOR, request).unwrap();
        let roster = net[CREATOR].roster();
        assert_eq!((roster.appointed, roster.members[FRIEND].role), (None, Role::Spectator));
    }
}
