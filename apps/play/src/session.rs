//! One connection, ticked on a thread of its own so that a slow or hidden window loses no input.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use setpiece_client::{
    Client, DEFAULT_PORT, Difficulty, Error, Host, Invite, Options, Reach, Role, RoomSettings,
};
use setpiece_playbook::{Hash, Playbook};
use setpiece_presentation::{Binds, ControlContext, Controls, Lesson};
use setpiece_sim::{Input, Team};
use tokio::runtime::Handle;
use tokio::task::JoinHandle;

/// How often the connection is updated between frames: a few times a tick.
const UPDATE_INTERVAL: Duration = Duration::from_millis(4);

/// The sort of game that the player chose in the menu.
#[derive(Clone, Debug)]
pub enum SessionKind {
    Bots { team_size: u8, difficulty: Difficulty },
    Train { in_goal: bool },
    Lesson(Lesson),
    Host { team_size: u8, difficulty: Difficulty, local: bool },
    Join(Invite),
}

/// A client with the controls that make its inputs. The window and the network's thread share it.
pub struct ControlledClient {
    pub client: Client,
    pub controls: Controls,
    pub context: ControlContext,
    /// Why the connection is over.
    pub error: Option<Error>,
    binds: SessionBinds,
}

/// The binds for the playbook in play, which keep each moveset's number through a reload.
#[derive(Default)]
struct SessionBinds {
    chosen: BTreeMap<String, String>,
    current: Option<Binds>,
    /// The playbook that `current` is for, unless the player's choices have changed since.
    made_for: Option<Hash>,
}

impl SessionBinds {
    fn of(&mut self, playbook: &Playbook) -> &Binds {
        let is_stale = self.made_for.replace(playbook.hash()) != Some(playbook.hash());
        let earlier = self.current.take_if(|_| is_stale);
        self.current.get_or_insert_with(|| Binds::after(earlier.as_ref(), playbook, &self.chosen))
    }
}

impl ControlledClient {
    pub fn update(&mut self) {
        let Self { client, controls, context, error, binds } = self;
        let result = client.update(|view| {
            view.player.map_or(Input::default(), |me| {
                controls.input(view.game, view.state, me, binds.of(view.game.playbook()), *context)
            })
        });
        *error = error.take().or(result.err());
    }

    pub fn rebind(&mut self, chosen: &BTreeMap<String, String>) {
        if self.binds.chosen != *chosen {
            (self.binds.chosen, self.binds.made_for) = (chosen.clone(), None);
        }
    }

    pub fn binds(&mut self, playbook: &Playbook) -> &Binds {
        self.binds.of(playbook)
    }
}

pub fn lock(shared: &Mutex<ControlledClient>) -> MutexGuard<'_, ControlledClient> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A connection, and the server too if this window hosts it.
pub struct GameSession {
    pub shared: Arc<Mutex<ControlledClient>>,
    pub host: Option<Host>,
    pub kind: SessionKind,
}

impl GameSession {
    pub async fn open(
        kind: SessionKind,
        playbook: Arc<Playbook>,
        mut options: Options,
    ) -> Result<Self, Error> {
        let reach = match &kind {
            SessionKind::Join(invite) => {
                options.playbook = Some(playbook);
                let client = Client::connect(invite, options).await?;
                return Ok(Self::new(client, None, kind));
            }
            SessionKind::Host { local: false, .. } => Reach::Port(DEFAULT_PORT),
            SessionKind::Host { local: true, .. }
            | SessionKind::Bots { .. }
            | SessionKind::Train { .. }
            | SessionKind::Lesson(_) => Reach::ThisMachine,
        };
        let (host, client) = Host::start(reach, playbook, options).await?;
        Ok(Self::new(client, Some(host), kind))
    }

    /// Must be called on the runtime.
    pub fn new(mut client: Client, host: Option<Host>, kind: SessionKind) -> Self {
        open_room(&mut client, &kind);
        let (controls, context, error, binds) = Default::default();
        let shared =
            Arc::new(Mutex::new(ControlledClient { client, controls, context, error, binds }));
        let weak = Arc::downgrade(&shared);
        // `try_lock`, because waiting for the window would stall a hosted game on this thread.
        let update =
            move || weak.upgrade().map(|shared| drop(shared.try_lock().map(|mut it| it.update())));
        tokio::spawn(async move {
            while update().is_some() {
                tokio::time::sleep(UPDATE_INTERVAL).await;
            }
        });
        Self { shared, host, kind }
    }

    /// Closes the connection, and stops a hosted game. The window must hold no clone of `shared`.
    pub fn close(self, runtime: &Handle) -> JoinHandle<()> {
        runtime.spawn(async move {
            // Send any last save before closing.
            lock(&self.shared).update();
            tokio::time::sleep(UPDATE_INTERVAL * 10).await;
            if let Some(Ok(shared)) = Arc::into_inner(self.shared).map(Mutex::into_inner) {
                shared.client.close().await;
            }
            if let Some(host) = self.host {
                let _ = host.stop().await;
            }
        })
    }
}

/// A hosted room is a tuning room, so a playbook that is saved takes effect at once.
fn open_room(client: &mut Client, kind: &SessionKind) {
    let (team_size, difficulty) = match *kind {
        SessionKind::Bots { team_size, difficulty }
        | SessionKind::Host { team_size, difficulty, .. } => (team_size, difficulty),
        SessionKind::Train { in_goal } => return open_training(client, in_goal),
        SessionKind::Lesson(lesson) => return open_training(client, lesson == Lesson::Keeping),
        SessionKind::Join(_) => return,
    };
    let mut settings = RoomSettings::against_bots(team_size);
    (settings.tuning, settings.difficulty) = (true, difficulty);
    client.create_room(settings, None);
    if !matches!(kind, SessionKind::Host { .. }) {
        client.set_ready(true);
    }
}

fn open_training(client: &mut Client, keeper: bool) {
    client.create_room(RoomSettings::training(), Some(Role::Player { team: Team::Home, keeper }));
    client.set_ready(true);
}
