//! Two servers on one database, while players, orders and faults come at random.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use fastrand::Rng;
use setpiece_hub::HubEvent;
use setpiece_playbook::Ticks;
use setpiece_prediction::Event;
use setpiece_protocol::{
    Change, Command, Level, Line, LobbyRequest, Order, PeerId, PlayerKey, RoomSettings, Setting,
    Tenure, Term,
};
use setpiece_store::{AuditEntry, Receipt, SimulatedDatabase, Store};
use tokio::time::sleep;

use super::PlantedBug;
use super::faults::{DatabaseCondition, Faultless, Machine, MachineLink};
use super::history::{Invariant, PlayedMatch, RunHistory};
use super::players::{NAMES, PLAYERS, SimulatedPlayers};
use super::process::SimulatedProcess;
use crate::StorageService;
use crate::storage::{OperatorCommand, lock, now, standing};

const STEP_MS: i64 = 100;
const FAULTY_STEPS: u32 = 600;
/// Enough for a record that was set aside to be tried again, and for every lease to run out.
const MAX_HEALING_STEPS: u32 = 900;
/// After this long with working reads, none that began before is still holding the next up.
const READS_CLEAR_MS: i64 = 5500;
/// The time in which a server must hear of another's ban, once its reads are clear.
const BAN_SPREADS_MS: i64 = 3000;
/// The time in which a working disk must have a record, with the longest wait to try it again.
const DISK_MS: i64 = 1500;
const DISK_RECOVERS_MS: i64 = 5000;

struct SimulatedServer {
    machine: Arc<Mutex<Machine>>,
    process: Option<SimulatedProcess>,
    /// Since when its reads and its disk have worked, if they do.
    reads_since: Option<i64>,
    disk_since: Option<i64>,
    admission_requests: BTreeMap<PeerId, i64>,
    /// When each key asked for the admission that gave it its name.
    admitted: BTreeMap<PlayerKey, i64>,
}

/// An order by name, and the key that it went to.
struct OrderByName {
    began: i64,
    at: usize,
    name: &'static str,
    key: PlayerKey,
}

pub struct StorageSimulation {
    rng: Rng,
    bug: Option<PlantedBug>,
    database: SimulatedDatabase,
    faultless_store: Store,
    servers: [SimulatedServer; 2],
    history: Arc<Mutex<RunHistory>>,
    orders_by_name: Arc<Mutex<Vec<OrderByName>>>,
    saves: u32,
}

impl StorageSimulation {
    pub async fn run(seed: u64, bug: Option<PlantedBug>) -> RunHistory {
        let (mut rng, database) = (Rng::with_seed(seed), SimulatedDatabase::new().unwrap());
        let servers = [(); 2].map(|()| {
            let (is_disk_full, files, process, name_writes) = Default::default();
            let (condition, rng) = (DatabaseCondition::Healthy, rng.fork());
            let machine =
                Machine { condition, is_disk_full, files, process, bug, rng, name_writes };
            let (process, admission_requests, admitted) = Default::default();
            let (reads_since, disk_since) = (Some(0), Some(0));
            SimulatedServer {
                machine: Arc::new(machine.into()),
                process,
                reads_since,
                disk_since,
                admission_requests,
                admitted,
            }
        });
        let (history, orders_by_name, saves) = Default::default();
        let faultless_store = database.connect(Arc::new(Faultless));
        let mut world =
            Self { rng, bug, database, faultless_store, servers, history, orders_by_name, saves };
        lock(&world.history).owners.push((0, BTreeMap::new()));
        (0..2).for_each(|server| world.start(server));
        // Two players get levels, so that orders come from the game from the start.
        for (player, level) in [(0, Level::Admin), (1, Level::Moderator)] {
            let key = SimulatedPlayers::get().keys[player];
            let number = lock(&world.history).give(0, key, Command::Promote(level), false);
            let (id, target) = (number.to_string(), key.to_string());
            let entry =
                AuditEntry { detail: id.clone(), id, target, allowed: true, ..<_>::default() };
            let change = setpiece_store::StandingChange::Level(level as u8);
            world.faultless_store.audit(&entry, Some(&change)).await.unwrap();
        }
        for _ in 0..FAULTY_STEPS {
            world.break_or_mend();
            world.act();
            world.step().await;
        }
        world.heal().await;
        world.check_agreement().await;
        let mut history = std::mem::take(&mut *lock(&world.history));
        history.check_database(&world.faultless_store, &SimulatedPlayers::get().keys).await;
        history
    }

    fn start(&mut self, at: usize) {
        let server = &mut self.servers[at];
        let process = lock(&server.machine).process;
        let link = MachineLink { machine: Arc::clone(&server.machine), process };
        server.process.get_or_insert_with(|| SimulatedProcess::start(at, link, &self.database));
    }

    fn kill(&mut self, at: usize) {
        let (server, mut history) = (&mut self.servers[at], lock(&self.history));
        if server.process.take().is_none() {
            return;
        }
        lock(&server.machine).process += 1;
        (server.admission_requests, server.admitted) = Default::default();
        for order in history.orders.iter_mut().filter(|it| it.server == at) {
            order.ended.get_or_insert(now());
        }
        history.matches.values_mut().filter(|it| it.server == at).for_each(|it| it.unsure.clear());
        history.count("kills");
    }

    fn set_condition(&mut self, at: usize, condition: DatabaseCondition) {
        let server = &mut self.servers[at];
        lock(&server.machine).condition = condition;
        server.reads_since =
            server.reads_since.or(Some(now())).filter(|_| condition.reads_promptly());
    }

    fn set_disk(&mut self, at: usize, is_full: bool) {
        let server = &mut self.servers[at];
        lock(&server.machine).is_disk_full = is_full;
        server.disk_since = server.disk_since.or(Some(now())).filter(|_| !is_full);
    }

    fn break_or_mend(&mut self) {
        let at = self.rng.usize(..2);
        let condition = self.rng.choice(DatabaseCondition::FAULTY).unwrap();
        match self.rng.u32(..1000) {
            0..8 => (0..2).for_each(|at| self.set_condition(at, condition)),
            8..14 => self.set_condition(at, condition),
            14..40 => self.set_condition(at, DatabaseCondition::Healthy),
            40..45 => self.kill(at),
            45..145 => self.start(at),
            145..147 => self.set_disk(at, true),
            147..170 => self.set_disk(at, false),
            _ => {}
        }
    }

    fn act(&mut self) {
        let (at, player, roll) =
            (self.rng.usize(..2), self.rng.usize(..PLAYERS), self.rng.u32(..1000));
        let Some(storage) = self.servers[at].process.as_ref().and_then(SimulatedProcess::storage)
        else {
            return;
        };
        match roll {
            0..45 => {
                self.leave(player);
                let name = if self.rng.bool() { player } else { self.rng.usize(..PLAYERS) };
                self.servers[at].process.iter_mut().for_each(|it| it.connect(player, name));
            }
            45..55 => self.leave(player),
            55..135 => self.give_order(at, storage, player),
            135..150 => self.send_receipt(at, storage, player),
            150..450 => self.play(at, player),
            _ => {}
        }
    }

    fn leave(&mut self, player: usize) {
        for process in self.servers.iter_mut().filter_map(|it| it.process.as_mut()) {
            match process.connections.remove(&player) {
                Some(it) if self.rng.bool() => process.hub.lose(it.peer),
                Some(it) => process.hub.disconnect(it.peer),
                None => {}
            }
        }
    }

    /// No term ends within a run.
    fn command(&mut self) -> Command {
        let term =
            if self.rng.bool() { Term::Forever } else { Term::For(Duration::from_secs(3600)) };
        match self.rng.u8(..12) {
            0..2 => Command::Ban(term),
            2..5 => Command::Unban,
            5..7 => Command::Mute(term),
            7 => Command::Unmute,
            8 => Command::Kick,
            _ => Command::Promote(self.rng.choice(Level::ALL).unwrap()),
        }
    }

    /// Gives an operator's order, as the HTTP API does.
    fn give_order(&mut self, at: usize, storage: StorageService, player: usize) {
        let (command, may_shorten, frees_name) =
            (self.command(), self.rng.u8(..4) == 0, self.rng.u8(..20) == 0);
        let name = self.rng.bool().then_some(NAMES[player]);
        let mut who = name.map_or(SimulatedPlayers::get().keys[player].to_string(), str::to_owned);
        let Some(process) = &mut self.servers[at].process else { return };
        if self.bug == Some(PlantedBug::NameMeansWhoeverUsesIt)
            && let Some(user) = name.and_then(|name| process.hub.name_user(&name.parse().unwrap()))
        {
            who = user.key.to_string();
        }
        let (history, orders_by_name, began) =
            (Arc::clone(&self.history), Arc::clone(&self.orders_by_name), now());
        process.tasks.spawn(async move {
            let Ok(Some(found)) = storage.find(&who).await else { return };
            let key = found.key.parse().unwrap();
            lock(&orders_by_name).extend(name.map(|name| OrderByName { began, at, name, key }));
            if frees_name {
                let _ = storage
                    .run_operator_command(&Line::default(), OperatorCommand::FreeName(found))
                    .await;
                return;
            }
            let number = lock(&history).give(at, key, command, may_shorten);
            let order = Order::new(key, command, &number.to_string()).unwrap();
            let operator_command =
                if may_shorten { OperatorCommand::Shorten } else { OperatorCommand::Order };
            let progress = storage
                .run_operator_command(&Line::default(), operator_command(found, order))
                .await;
            let (progress, mut history) = (progress.unwrap_or_default(), lock(&history));
            let given = &mut history.orders[number];
            (given.ended, given.is_kept, given.is_stored) =
                (Some(now()), progress.is_kept, progress.is_stored);
            history.count(match (progress.is_stored, progress.is_kept) {
                (true, _) => "orders stored at once",
                (false, true) => "orders kept on disk",
                (false, false) => "orders refused or in doubt",
            });
        });
    }

    /// A new receipt, or an old one again.
    fn send_receipt(&mut self, at: usize, storage: StorageService, player: usize) {
        let receipts = &mut lock(&self.history).receipts;
        if receipts.is_empty() || self.rng.bool() {
            receipts.push((SimulatedPlayers::get().keys[player], false));
        }
        let number = receipts.len() - 1;
        let (id, player) = (number.to_string(), receipts[number].0.to_string());
        let receipt = Receipt { item: id.clone(), id, player, quantity: 1 };
        let history = Arc::clone(&self.history);
        let Some(process) = &mut self.servers[at].process else { return };
        process.tasks.spawn(async move {
            if storage.attempt(storage.store().grant(&receipt)).await.is_ok() {
                let mut history = lock(&history);
                history.receipts[number].1 = true;
                history.count("receipts");
            }
        });
    }

    fn play(&mut self, at: usize, player: usize) {
        let command = self.command();
        let Some(process) = &mut self.servers[at].process else { return };
        let others = process.connections.keys().filter(|other| **other != player);
        let target = SimulatedPlayers::get().keys
            [*self.rng.choice(Vec::from_iter(others)).unwrap_or(&player)];
        let connection = process.connections.get_mut(&player);
        let Some(connection) = connection.filter(|it| it.client.peer().is_some()) else { return };
        let client = &mut connection.client;
        match self.rng.u8(..12) {
            0 => {
                let mut room = RoomSettings::against_bots(1);
                (room.length, room.halves) = (Ticks(60), false);
                client.request(&LobbyRequest::Create(room, None, None));
                client.request(&LobbyRequest::SetReady(true));
            }
            // A refused unban is never answered by number, so it would excuse every later admission.
            1..8 if client.level() >= Level::Moderator && command != Command::Unban => {
                let number = lock(&self.history).give(at, target, command, false);
                client.moderate(&Order::new(target, command, &number.to_string()).unwrap());
            }
            _ => {
                self.saves += 1;
                let setting = format!("save{}", self.saves);
                let change = Change::Setting(setting.clone(), Some(Setting::Flag(true)));
                connection.saves.insert(client.save_profile(vec![change]), setting);
            }
        }
    }

    async fn step(&mut self) {
        sleep(Duration::from_millis(STEP_MS as u64)).await;
        self.note_owners().await;
        self.check_orders_by_name();
        (0..2).for_each(|at| self.step_server(at));
    }

    async fn note_owners(&mut self) {
        let mut is_written = false;
        for server in &self.servers {
            let writes = &mut lock(&server.machine).name_writes;
            is_written |= writes.iter().any(|at| *at <= now() + 1);
            writes.retain(|at| *at > now());
        }
        if is_written {
            let everyone = self.faultless_store.players_with_standing(-1).await.unwrap();
            let owners = everyone.into_iter().map(|it| (it.name, it.key)).collect();
            lock(&self.history).owners.push((now(), owners));
        }
    }

    fn check_orders_by_name(&mut self) {
        let mut history = lock(&self.history);
        for OrderByName { began, at, name, key } in lock(&self.orders_by_name).drain(..) {
            let server = &self.servers[at];
            let could_read = server.reads_since.is_some_and(|since| since <= began);
            let admitted = server.admitted.get(&key).copied().filter(|_| !could_read);
            let since = admitted.map_or(began, |admitted| admitted.min(began));
            let is_right = history.was_open_to(name, key, since);
            history.check(Invariant::NoOrderReachesAnotherKey, is_right, || {
                format!("{name} was {key}")
            });
            history.count("orders by name");
        }
    }

    fn step_server(&mut self, at: usize) {
        let SimulatedServer {
            process, reads_since, disk_since, admission_requests, admitted, ..
        } = &mut self.servers[at];
        let Some(process) = process else { return };
        let (events, heard) = process.step();
        let mut history = lock(&self.history);
        // Whatever was stored before a time at which reads were clear has been read since.
        let clear_at =
            |time: i64| reads_since.filter(|since| since + READS_CLEAR_MS <= time).map(|_| time);
        for event in events {
            match event {
                HubEvent::AdmissionRequested { peer, .. } => {
                    _ = admission_requests.insert(peer, now())
                }
                HubEvent::Admitted { peer, key, .. } => {
                    let requested_at = admission_requests.remove(&peer);
                    admitted.extend(requested_at.map(|time| (key, time)));
                    let is_banned = history.is_banned(key, at, requested_at.and_then(clear_at));
                    history.check(Invariant::NoBannedKeyIsAdmitted, !is_banned, || {
                        format!("{key} got in to {at}")
                    });
                    history.count("admissions");
                }
                HubEvent::MatchUnderway { seed, tenure, .. } if tenure > Tenure::Guest => {
                    let (unsure, must_be_stored, must_be_finished) = Default::default();
                    let played =
                        PlayedMatch { server: at, unsure, must_be_stored, must_be_finished };
                    history.matches.entry(seed).or_insert(played).unsure.push((now(), false));
                }
                HubEvent::MatchEnded { seed, outcome, .. } => {
                    let played = history.matches.get_mut(&seed).into_iter();
                    played.for_each(|it| it.unsure.push((now(), !outcome.abandoned)));
                }
                _ => {}
            }
        }
        for played in history.matches.values_mut().filter(|it| it.server == at) {
            let is_on_disk = |(time, _): &mut (i64, bool)| {
                disk_since
                    .is_some_and(|since| (since + DISK_RECOVERS_MS).max(*time) + DISK_MS <= now())
            };
            for (_, is_finished) in played.unsure.extract_if(.., is_on_disk) {
                played.must_be_stored = true;
                played.must_be_finished |= is_finished;
            }
        }
        for (player, event) in heard {
            let connection = process.connections.get_mut(&player).unwrap();
            match event {
                Event::Saved { serial, result: Ok(()), .. } => {
                    history.saves.push((
                        SimulatedPlayers::get().keys[player],
                        connection.saves[&serial].clone(),
                    ));
                    history.count("saves");
                }
                Event::Ordered(order) => {
                    let given =
                        &mut history.orders[order.reason.as_str().parse::<usize>().unwrap()];
                    (given.ended, given.is_kept) = (Some(now()), true);
                    history.count("orders from the game");
                }
                _ => {}
            }
        }
        for key in SimulatedPlayers::get()
            .keys
            .into_iter()
            .filter(|key| process.hub.name_of(*key).is_some())
        {
            let is_banned = history.is_banned(key, at, clear_at(now() - BAN_SPREADS_MS));
            history.check(Invariant::NoBannedKeyIsAdmitted, !is_banned, || {
                format!("{key} is still on {at}")
            });
        }
    }

    fn is_settled(&self) -> bool {
        self.servers.iter().all(|server| {
            let Some(process) = &server.process else { return false };
            let is_done = |it: StorageService| it.is_storage_up() && it.backlog().records == 0;
            process.storage().is_some_and(is_done)
                && process.tasks.len() == 1
                && process.hub.counts().matches == 0
                && lock(&server.machine).files.is_empty()
        })
    }

    async fn heal(&mut self) {
        for at in 0..2 {
            self.set_condition(at, DatabaseCondition::Healthy);
            self.set_disk(at, false);
            self.start(at);
        }
        let mut quiet_ms = 0;
        for _ in 0..MAX_HEALING_STEPS {
            self.step().await;
            quiet_ms = if self.is_settled() { quiet_ms + STEP_MS } else { 0 };
            if quiet_ms >= READS_CLEAR_MS + BAN_SPREADS_MS {
                return;
            }
        }
        lock(&self.history)
            .check(Invariant::AllAgreeAfterHealing, false, || "it never settled".to_owned());
    }

    /// Each hub and each storage service holds what the database does.
    async fn check_agreement(&mut self) {
        let everyone = self.faultless_store.players_with_standing(-1).await.unwrap();
        let stored = |key: PlayerKey| {
            everyone.iter().find(|it| it.key == key.to_string()).map(standing).unwrap_or_default()
        };
        let mut differences = Vec::new();
        for (at, server) in self.servers.iter().enumerate() {
            let Some(process) = &server.process else { continue };
            let Some(storage) = process.storage() else { continue };
            for key in SimulatedPlayers::get().keys {
                let held = standing(&storage.bans_and_levels().player(&key.to_string()));
                if held != stored(key) {
                    differences.push(format!("storage {at} has {held:?} for {key}"));
                }
            }
            for peer in process.hub.peers() {
                let due = stored(peer.key);
                if (peer.level, peer.muted, None) != (due.level, due.mute.is_some(), due.ban) {
                    differences.push(format!("hub {at} has {} wrong", peer.key));
                }
                let since = server.admitted[&peer.key];
                if !lock(&self.history).was_open_to(peer.name.as_str(), peer.key, since) {
                    differences.push(format!("on {at}, {} has kept {}", peer.key, peer.name));
                }
            }
            let unconfirmed = process.hub.unconfirmed_names().into_iter();
            differences.extend(unconfirmed.map(|key| format!("on {at}, {key} is unchecked")));
        }
        let agree = differences.is_empty();
        lock(&self.history)
            .check(Invariant::AllAgreeAfterHealing, agree, || differences.join("; "));
    }
}
