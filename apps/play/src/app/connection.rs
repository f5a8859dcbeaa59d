//! Opens and closes connections, and reconnects when one is lost.

use std::sync::Arc;

use setpiece_client::{Error, Invite, Name, Options};
use tokio::task::JoinHandle;

use super::App;
use crate::message_feed;
use crate::screens::menu::MenuError;
use crate::session::{self, GameSession, SessionKind};
use crate::theme::{ACCENT, WARNING};

/// A connection that is being made.
pub struct PendingConnection {
    pub task: JoinHandle<Result<GameSession, Error>>,
    /// What the player is told is happening.
    pub activity: String,
    /// The server, if its certificate is checked against a pin.
    pinned: Option<Invite>,
    /// Why the connection that this replaces was lost.
    pub lost: Option<String>,
}

impl App {
    /// Opens a session, after closing any that is open.
    pub(super) fn start(&mut self, kind: SessionKind) {
        if self.session.is_some() {
            return (self.should_disconnect, self.next_session) = (true, Some(kind));
        }
        self.modal = None;
        // So that one that was named on the command line is in the menu next time.
        if let SessionKind::Join(invite) = &kind {
            self.preferences.current.server = invite.to_string();
        }
        let name = self.preferences.current.name.parse::<Name>();
        let options = name
            .map_err(|why| format!("That name will not do: {why}"))
            .and_then(|it| Options::from_home(it, self.home.clone()).map_err(describe));
        self.error = options.as_ref().err().cloned().map(MenuError::from);
        let Ok(options) = options else { return };
        let (activity, pinned) = match &kind {
            SessionKind::Join(invite) => (
                format!("Connecting to {}", invite.address()),
                invite.fingerprint.is_none().then(|| invite.clone()),
            ),
            SessionKind::Bots { .. }
            | SessionKind::Train { .. }
            | SessionKind::Lesson(_)
            | SessionKind::Host { .. } => ("Starting the game".to_owned(), None),
        };
        let (playbook, closing) = (Arc::clone(&self.playbook), self.closing.take());
        let task = self.runtime.spawn(async move {
            if let Some(closing) = closing {
                let _ = closing.await;
            }
            GameSession::open(kind, playbook, options).await
        });
        self.pending = Some(PendingConnection { task, activity, pinned, lost: None });
    }

    /// Adopts a connection that has just been made, and closes or replaces one that has ended.
    pub(super) fn update_connection(&mut self) {
        if let Some(pending) = self.pending.take_if(|it| it.task.is_finished()) {
            match self.runtime.block_on(pending.task) {
                Ok(Ok(session)) => {
                    session.host.iter().for_each(|it| {
                        self.event_log.print(format_args!("invite {}", it.invite()))
                    });
                    match (pending.lost, session::lock(&session.shared).client.resumed()) {
                        (_, true) => self.notices.add("You have your place back", ACCENT),
                        (Some(_), _) => {
                            self.notices.add("Connected again, with no place kept", WARNING)
                        }
                        _ => {}
                    }
                    self.session = Some(session);
                }
                Ok(Err(error)) => {
                    let changed_certificate =
                        pending.pinned.filter(|_| matches!(error, Error::WrongCertificate { .. }));
                    self.fail(error, changed_certificate);
                }
                Err(crash) => self.error = Some(crash.to_string().into()),
            }
        }
        let error = self.session.as_ref().and_then(|it| session::lock(&it.shared).error.take());
        let is_over = std::mem::take(&mut self.should_disconnect) || error.is_some();
        let Some(session) = self.session.take_if(|_| is_over) else { return };
        (self.server, self.live, self.modal) = Default::default();
        match error {
            Some(error) if error.may_pass() && session.host.is_none() => {
                let (again, kind) =
                    (session::lock(&session.shared).client.reconnect(), session.kind.clone());
                let task = self
                    .runtime
                    .spawn(async move { Ok(GameSession::new(again.await?, None, kind)) });
                self.pending = Some(PendingConnection {
                    task,
                    pinned: None,
                    activity: "Trying to get your place back".to_owned(),
                    lost: Some(describe(error)),
                });
                return;
            }
            Some(error) => self.fail(error, None),
            None => {}
        }
        self.closing = Some(session.close(&self.runtime));
        if let Some(kind) = self.next_session.take() {
            self.start(kind);
        }
    }

    fn fail(&mut self, error: Error, changed_certificate: Option<Invite>) {
        let message = describe(error);
        self.event_log.print(format_args!("trouble {message}"));
        self.error = Some(MenuError { message, changed_certificate });
    }
}

/// An error and its causes, as a sentence.
fn describe(error: Error) -> String {
    message_feed::capitalised(format_args!("{:#}", anyhow::Error::new(error)))
}
