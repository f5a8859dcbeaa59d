//! A connection's life: dialling, leaving, and getting a place back.

use std::sync::Arc;

use setpiece_client::{Error, Invite, Name, Options};
use tokio::task::JoinHandle;

use super::App;
use crate::news;
use crate::session::{self, Plan, Session};
use crate::theme::{ACCENT, WARNING};

/// A connection that is being made.
pub struct Dialling {
    pub task: JoinHandle<Result<Session, Error>>,
    pub doing: String,
    /// The server, if its certificate is checked against a pin.
    pinned: Option<Invite>,
    /// Why the connection that this replaces was lost.
    pub lost: Option<String>,
}

impl App {
    pub fn start(&mut self, plan: Plan) {
        let name = self
            .memory
            .now
            .name
            .parse::<Name>()
            .map_err(|why| format!("That name will not do: {why}"));
        let options =
            name.and_then(|it| Options::from_home(it, self.home.clone()).map_err(explain));
        (self.trouble, self.suspect) = (options.as_ref().err().cloned(), None);
        let Ok(options) = options else { return };
        let doing = match &plan {
            Plan::Join(invite) => format!("Connecting to {}", invite.address()),
            _ => "Starting the game".to_owned(),
        };
        let pinned = match &plan {
            Plan::Join(invite) if invite.fingerprint.is_none() => Some(invite.clone()),
            _ => None,
        };
        let (playbook, closing) = (Arc::clone(&self.playbook), self.closing.take());
        let task = self.runtime.spawn(async move {
            if let Some(closing) = closing {
                let _ = closing.await;
            }
            Session::open(plan, playbook, options).await
        });
        self.dialling = Some(Dialling { task, doing, pinned, lost: None });
    }

    /// Takes up a connection that has been made, and puts down one that is over.
    pub(super) fn tend(&mut self) {
        if let Some(dialling) = self.dialling.take_if(|it| it.task.is_finished()) {
            match self.runtime.block_on(dialling.task) {
                Ok(Ok(session)) => {
                    session
                        .host
                        .iter()
                        .for_each(|it| self.journal.note(format_args!("invite {}", it.invite())));
                    match (dialling.lost, session::lock(&session.link).client.resumed()) {
                        (_, true) => self.notices.add("You have your place back", ACCENT),
                        (Some(_), _) => {
                            self.notices.add("Connected again, with no place kept", WARNING)
                        }
                        _ => {}
                    }
                    self.session = Some(session);
                }
                Ok(Err(error)) => {
                    self.suspect =
                        dialling.pinned.filter(|_| matches!(error, Error::WrongCertificate { .. }));
                    self.fail(error);
                }
                Err(crash) => self.trouble = Some(crash.to_string()),
            }
        }
        let fault = self.session.as_ref().and_then(|it| session::lock(&it.link).fault.take());
        let is_over = std::mem::take(&mut self.is_leaving) || fault.is_some();
        let Some(session) = self.session.take_if(|_| is_over) else { return };
        (self.visit, self.live, self.overlay) = Default::default();
        match fault {
            Some(error) if error.may_pass() && session.host.is_none() => {
                let (again, plan) =
                    (session::lock(&session.link).client.reconnect(), session.plan.clone());
                let task =
                    self.runtime.spawn(async move { Ok(Session::new(again.await?, None, plan)) });
                self.dialling = Some(Dialling {
                    task,
                    pinned: None,
                    doing: "Trying to get your place back".to_owned(),
                    lost: Some(explain(error)),
                });
                return;
            }
            Some(error) => self.fail(error),
            None => {}
        }
        self.closing = Some(session.close(&self.runtime));
    }

    fn fail(&mut self, error: Error) {
        let why = explain(error);
        self.journal.note(format_args!("trouble {why}"));
        self.trouble = Some(why);
    }
}

/// An error and its causes, as a sentence.
fn explain(error: Error) -> String {
    news::sentence(format_args!("{:#}", anyhow::Error::new(error)))
}
