//! Loading and saving a profile, with the test playing storage's part.

use setpiece_protocol::limits::{MAX_MESSAGE_BYTES, MAX_WAITING_SAVES};
use setpiece_protocol::wire::{ControlMessage, SaveRequest};

use super::*;

fn volume(value: f64) -> Vec<Change> {
    vec![Change::Setting("volume".into(), Some(Setting::Number(value)))]
}

impl TestNetwork {
    /// Saves as seat 0, and returns the answer if one comes without storage.
    pub(super) fn save(&mut self, changes: Vec<Change>) -> Option<Result<(), SaveError>> {
        let serial = self[0].client.save_profile(changes);
        self.answer(serial)
    }

    fn answer(&mut self, wanted: u32) -> Option<Result<(), SaveError>> {
        self.run(60);
        self[0].events.iter().find_map(|event| match event {
            Event::Saved { serial, result, .. } if *serial == wanted => Some(result.clone()),
            _ => None,
        })
    }

    fn saves_in_storage(&self) -> usize {
        self.log.iter().filter(|event| matches!(event, HubEvent::SaveProfile { .. })).count()
    }
}

pub(super) fn writable() -> TestNetwork {
    let mut net = TestNetwork::with_storage();
    net.arrive_at(1, Level::Player);
    net.hub.send_profile(PeerId(1), &Profile::default(), Access::Writable, Vec::new());
    net
}

#[test]
fn a_save_is_acknowledged_and_shown_only_once_storage_has_committed_it() {
    let mut net = writable();
    assert_eq!((net.save(volume(0.5)), net.save(volume(0.7))), (None, None));
    net.run(30_000);
    assert_eq!((net.answer(1), net.saves_in_storage()), (None, 2));
    assert!(net[0].client.profile().unwrap().0.settings.is_empty());

    net.hub.answer_save(PeerId(1), 1, Ok(()));
    net.hub.answer_save(PeerId(1), 2, Err(SaveError::ReadOnly));
    assert_eq!([1, 2].map(|it| net.answer(it)), [Some(Ok(())), Some(Err(SaveError::ReadOnly))]);
    assert_eq!(net[0].client.profile().unwrap().0.settings["volume"], Setting::Number(0.5));
}

#[test]
fn a_player_is_told_why_they_cannot_save_and_what_was_corrected() {
    let mut hosted = TestNetwork::new(0);
    hosted.arrive(1);
    assert_eq!(hosted.save(volume(0.5)), Some(Err(SaveError::NotKept)));

    let mut net = TestNetwork::with_storage();
    net.arrive_at(1, Level::Player);
    assert_eq!(net.save(volume(0.5)), Some(Err(SaveError::Unavailable)));
    net.hub.send_profile(PeerId(1), &Profile::default(), Access::ReadOnly, vec!["fov".into()]);
    assert_eq!(net.save(volume(0.5)), Some(Err(SaveError::ReadOnly)));
    assert!(net[0].events.iter().any(|event| {
        matches!(event, Event::Profile { access: Access::ReadOnly, corrected, .. } if corrected == &["fov"])
    }));
    net.hub.send_profile(PeerId(1), &Profile::default(), Access::Writable, Vec::new());
    assert_eq!((net.save(volume(0.5)), net.saves_in_storage()), (None, 1));
}

#[test]
fn the_hub_checks_saves_itself_and_lets_only_a_few_wait() {
    let mut net = writable();
    let huge = vec![Change::Slot("big".into(), Some(vec![1; MAX_MESSAGE_BYTES]))];
    assert_eq!(net.save(huge), Some(Err(SaveError::TooLarge)));
    net[0].send_raw(&SaveRequest { serial: 50, changes: volume(f64::NAN) }.to_frame());
    assert_eq!(net.answer(50), Some(Err(SaveError::OutOfBounds("volume".into()))));
    (60..70).for_each(|serial| {
        net[0].send_raw(&SaveRequest { serial, changes: volume(1.0) }.to_frame())
    });
    assert_eq!(net.answer(69), Some(Err(SaveError::Busy)));
    assert_eq!(net.saves_in_storage(), MAX_WAITING_SAVES);
}

#[test]
fn a_profile_too_large_to_send_arrives_read_only_without_its_slots() {
    let (mut net, mut profile) = (writable(), Profile::default());
    profile.apply(&volume(0.5)).unwrap();
    profile.slots.insert("big".into(), vec![1; MAX_MESSAGE_BYTES]);
    net.hub.send_profile(PeerId(1), &profile, Access::Writable, Vec::new());
    net.run(100);
    profile.slots.clear();
    assert_eq!(net[0].client.profile(), Some((&profile, Access::ReadOnly)));
}
