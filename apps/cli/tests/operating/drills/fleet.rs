//! Two servers on one database, killed and paused while a player and a shop use them.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Barrier, Mutex};
use std::time::{Duration, Instant};

use serde_json::json;
use setpiece_client::sim::Input;
use setpiece_client::{Access, Event, SaveError, Setting};

use super::{PsqlSession, report};
use crate::deployment::{Deployment, TEST_TIMEOUT, eventually, request};
use crate::player::{TestPlayer, key, setting};

const NAMES: [&str; 2] = ["north", "south"];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    None,
    /// The server is killed with a save on its way.
    Kill,
    /// It is paused with a save that the database has just failed, and tries that again when it wakes,
    /// while the other server holds the profile. Only the save's check of the stamp can stop it.
    Pause,
    /// It is paused before a save reaches it, and wakes only once the other has released the profile,
    /// and so can take it back.
    LongPause,
}

#[tokio::test(flavor = "multi_thread")]
async fn a_hopping_player_loses_no_acknowledged_save_and_no_stale_one_lands() {
    const STALE: f64 = -1.0;
    let deployment = Deployment::new();
    let start = |at: usize| deployment.start(NAMES[at], &["--lease-seconds=2"]);
    let (mut servers, store) = ([start(0), start(1)], deployment.store().await);
    let stored = async || store.profile(&key(1)).await.unwrap().entries()["settings.n"].as_f64();
    let (mut acknowledged, mut saves, mut refused) = (0.0, 0, 0);
    let mut ada = TestPlayer::join(&servers[0], 1, "Ada").await;
    ada.profile(Access::Writable).await;
    ada.save(setting("n", acknowledged)).await.unwrap();

    // Five, so that each fault comes to each server.
    let faults = [Fault::None, Fault::Kill, Fault::Pause, Fault::LongPause, Fault::Kill].repeat(2);
    for (hop, &fault) in faults.iter().enumerate() {
        let (old, new) = (hop % 2, 1 - hop % 2);
        let is_paused = matches!(fault, Fault::Pause | Fault::LongPause);
        if fault == Fault::LongPause {
            servers[old].signal("STOP");
        }
        let lock = (fault == Fault::Pause).then(|| PsqlSession::locking(&deployment, "profiles"));
        let unsure = if is_paused { STALE } else { acknowledged + 1.0 };
        let serial = ada.0.save_profile(setting("n", unsure));
        ada.0.tick(|_| Input::default()).await.unwrap();
        if let Some(mut lock) = lock {
            // This is refused only once the hub has read the save, which was sent before it.
            ada.0.say("after the save".parse().unwrap(), false);
            ada.event(|event| matches!(event, Event::Refused(_)).then_some(())).await;
            let waiting = "FROM pg_locks WHERE NOT granted AND relation = 'profiles'::regclass";
            eventually(async || {
                (lock.ask(&format!("SELECT count(*) {waiting}")) != "0").then_some(())
            })
            .await;
            // An answer from its storage thread, which has therefore heard of the save.
            servers[old].admin(&["rooms"]);
            servers[old].signal("STOP");
            lock.ask(&format!("SELECT count(pg_terminate_backend(pid, 5000)) {waiting}"));
        }
        if fault == Fault::Kill {
            // Before, during or after the commit.
            tokio::time::sleep(Duration::from_millis(3 * hop as u64)).await;
            servers[old].signal("KILL");
        }
        let mut left =
            Some(std::mem::replace(&mut ada, TestPlayer::join(&servers[new], 1, "Ada").await));
        if let Some(mut left) = left.take_if(|_| fault == Fault::None) {
            left.answer(serial).await.unwrap();
            acknowledged = unsure;
            left.0.close().await;
        }

        let found = ada.profile(Access::Writable).await.settings["n"].clone();
        let may_be_unsure = fault == Fault::Kill && found == Setting::Number(unsure);
        assert!(found == Setting::Number(acknowledged) || may_be_unsure, "hop {hop}: {found:?}");
        for _ in 0..5 {
            (acknowledged, saves) = (acknowledged + 2.0, saves + 1);
            ada.save(setting("n", acknowledged)).await.unwrap();
        }

        if fault == Fault::LongPause {
            ada.0.close().await;
            eventually(async || (servers[new].metric("profiles_open") == 0.0).then_some(())).await;
            servers[old].signal("CONT");
            let mut left = left.unwrap();
            assert_eq!(left.answer(serial).await, Err(SaveError::ReadOnly), "hop {hop}");
            left.profile(Access::ReadOnly).await;
            let regained = left.profile(Access::Writable).await;
            assert_eq!(regained.settings["n"], Setting::Number(acknowledged));
            left.0.close().await;
            ada = TestPlayer::join(&servers[new], 1, "Ada").await;
            ada.profile(Access::Writable).await;
        } else if fault == Fault::Pause {
            servers[old].signal("CONT");
            let mut left = left.unwrap();
            assert_eq!(left.answer(serial).await, Err(SaveError::ReadOnly), "hop {hop}");
            left.0.close().await;
        } else if fault == Fault::Kill {
            servers[old] = start(old);
        }
        refused += usize::from(is_paused);
        assert_eq!(stored().await, Some(acknowledged), "hop {hop}, {fault:?}");
    }
    report(format_args!("{} hops, {saves} saves kept, {refused} stale ones refused", faults.len()));
}

#[test]
fn a_receipt_sent_a_hundred_times_at_once_through_kills_is_granted_once() {
    const SENDERS: usize = 100;
    let (deployment, token) = (Deployment::new(), "one-token-for-the-fleet");
    let start = |at: usize| deployment.start(NAMES[at], &["--admin-token", token]);
    let mut servers = [start(0), start(1)];
    let urls = Mutex::new([0, 1].map(|at| servers[at].url("/api/receipts")));
    let (cut_off, mut unheard) = (AtomicUsize::new(0), 0);

    let rounds = 6;
    for round in 0..rounds {
        let body = json!({ "id": format!("order-{round}"), "player": key(1), "item": "boots" });
        let began = Instant::now();
        let (barrier, answers) = (Barrier::new(SENDERS + 1), Mutex::new(Vec::new()));
        // As a shop does, each tries the servers in turn until it has an answer.
        let send = |sender: usize| {
            barrier.wait();

            for attempt in sender.. {
                let url = urls.lock().unwrap()[attempt % 2].clone();
                match request(&url, token, Some(&body.to_string())) {
                    Ok((503, _)) | Err(_) => {
                        cut_off.fetch_add(usize::from(attempt == sender), SeqCst)
                    }
                    Ok((status, _)) => return answers.lock().unwrap().push(status),
                };
                assert!(began.elapsed() < TEST_TIMEOUT);
                std::thread::sleep(Duration::from_millis(20));
            }
        };
        // In the even rounds the inserts wait at a lock, and so commit after their servers died.
        let lock = (round % 2 == 0).then(|| PsqlSession::locking(&deployment, "grants"));
        std::thread::scope(|scope| {
            (0..SENDERS).for_each(|sender| drop(scope.spawn(move || send(sender))));
            barrier.wait();
            if lock.is_some() {
                std::thread::sleep(Duration::from_millis(500));
            }
            // In the others the kills come when some have their answer, and the rest do not.
            while lock.is_none()
                && answers.lock().unwrap().len() < 10 * round
                && began.elapsed() < TEST_TIMEOUT
            {
                std::thread::yield_now();
            }
            servers.iter_mut().for_each(|server| server.process.kill().unwrap());
            drop(lock);
            for (at, server) in servers.iter_mut().enumerate() {
                *server = start(at);
                urls.lock().unwrap()[at] = server.url("/api/receipts");
            }
        });
        let answers = answers.into_inner().unwrap();
        let count = |status| answers.iter().filter(|each| **each == status).count();
        assert!(count(201) <= 1 && count(201) + count(200) == SENDERS, "{answers:?}");
        unheard += 1 - count(201);
    }
    let player = servers[0].json(&["player", &key(1), "--admin-token", token]);
    assert_eq!(player["items"], json!({ "boots": rounds }));
    let cut_off = cut_off.into_inner();
    assert!(cut_off >= SENDERS, "the kills missed: {cut_off}");
    report(format_args!(
        "{rounds} receipts, each sent by {SENDERS} at once and granted once; {} kills cut {cut_off} \
         requests off, and {unheard} grants were committed with nobody left to hear",
        2 * rounds
    ));
}
