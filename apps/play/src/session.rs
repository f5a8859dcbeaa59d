//! One connection, ticked on a thread of its own so that a slow or hidden window loses no input.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use setpiece_client::{Client, DEFAULT_PORT, Error, Host, Invite, Options, Reach, RoomSettings};
use setpiece_playbook::{Hash, Playbook};
use setpiece_sim::Input;
use setpiece_stage::{Binds, Controls, Look};
use tokio::runtime::Handle;
use tokio::task::JoinHandle;

/// How often the connection is updated between frames: a few times a tick.
const PULSE: Duration = Duration::from_millis(4);

/// What the player asked for.
#[derive(Clone, Debug)]
pub enum Plan {
    Bots { team_size: u8 },
    Train,
    Host { team_size: u8, local: bool },
    Join(Invite),
}

/// A client, and the hands that play it.
pub struct Link {
    pub client: Client,
    pub controls: Controls,
    pub look: Look,
    /// Why the connection is over.
    pub fault: Option<Error>,
    chosen: BTreeMap<String, String>,
    binds: Option<(Hash, Binds)>,
}

impl Link {
    pub fn update(&mut self) {
        let Self { client, controls, look, fault, chosen, binds } = self;
        let result = client.update(|view| {
            let playbook = view.game.playbook();
            binds.take_if(|it| it.0 != playbook.hash());
            let (_, binds) =
                binds.get_or_insert_with(|| (playbook.hash(), Binds::new(playbook, chosen)));
            view.player.map_or(Input::default(), |me| {
                controls.input(view.game, view.state, me, binds, *look)
            })
        });
        *fault = fault.take().or(result.err());
    }

    pub fn rebind(&mut self, chosen: &BTreeMap<String, String>) {
        if self.chosen != *chosen {
            (self.chosen, self.binds) = (chosen.clone(), None);
        }
    }
}

pub fn lock(link: &Mutex<Link>) -> MutexGuard<'_, Link> {
    link.lock().unwrap_or_else(PoisonError::into_inner)
}

pub struct Session {
    pub link: Arc<Mutex<Link>>,
    pub host: Option<Host>,
    pub plan: Plan,
}

impl Session {
    pub async fn open(
        plan: Plan,
        playbook: Arc<Playbook>,
        mut options: Options,
    ) -> Result<Self, Error> {
        let reach = match &plan {
            Plan::Join(invite) => {
                options.playbook = Some(playbook);
                let client = Client::connect(invite, options).await?;
                return Ok(Self::new(client, None, plan));
            }
            Plan::Host { local: false, .. } => Reach::Port(DEFAULT_PORT),
            _ => Reach::ThisMachine,
        };
        let (host, client) = Host::start(reach, playbook, options).await?;
        Ok(Self::new(client, Some(host), plan))
    }

    /// Must be called on the runtime.
    pub fn new(mut client: Client, host: Option<Host>, plan: Plan) -> Self {
        open_room(&mut client, &plan);
        let (controls, look, fault, chosen, binds) = Default::default();
        let link = Arc::new(Mutex::new(Link { client, controls, look, fault, chosen, binds }));
        let weak = Arc::downgrade(&link);
        // It never waits for the window, which would hold up a hosted game.
        let pulse =
            move || weak.upgrade().map(|link| drop(link.try_lock().map(|mut it| it.update())));
        tokio::spawn(async move {
            while pulse().is_some() {
                tokio::time::sleep(PULSE).await;
            }
        });
        Self { link, host, plan }
    }

    /// Says goodbye, and stops a hosted game. The window must hold no other handle to the link.
    pub fn close(self, runtime: &Handle) -> JoinHandle<()> {
        runtime.spawn(async move {
            // A last save goes out before the goodbye.
            lock(&self.link).update();
            tokio::time::sleep(PULSE * 10).await;
            if let Some(Ok(link)) = Arc::into_inner(self.link).map(Mutex::into_inner) {
                link.client.close().await;
            }
            if let Some(host) = self.host {
                let _ = host.stop().await;
            }
        })
    }
}

/// A hosted room is a tuning room, so a playbook that is saved is felt at once.
fn open_room(client: &mut Client, plan: &Plan) {
    let team_size = match *plan {
        Plan::Bots { team_size } | Plan::Host { team_size, .. } => team_size,
        Plan::Train => {
            client.create_room(RoomSettings::training(), None);
            return client.set_ready(true);
        }
        Plan::Join(_) => return,
    };
    let mut settings = RoomSettings::against_bots(team_size);
    settings.tuning = true;
    client.create_room(settings, None);
    if !matches!(plan, Plan::Host { .. }) {
        client.set_ready(true);
    }
}

/// Starts the thread that connections and hosted games run on.
pub fn start_runtime() -> io::Result<Handle> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let handle = runtime.handle().clone();
    let thread = std::thread::Builder::new().name("network".to_owned());
    thread.spawn(move || runtime.block_on(std::future::pending::<()>()))?;
    Ok(handle)
}
