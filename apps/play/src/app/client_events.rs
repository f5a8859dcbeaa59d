//! What the window does with each of the client's events.

use std::cmp::Reverse;

use setpiece_client::internal::KnownCommand;
use setpiece_client::{Access, Client, Event, Level, Order, Refusal, SaveError};
use setpiece_replay::limits::MAX_CLIPS;

use super::App;
use super::modal::Modal;
use crate::hud::Hud;
use crate::match_view::MatchView;
use crate::preferences_store;
use crate::screens::full_time::FullTimeScreen;
use crate::session::ControlledClient;
use crate::theme::{ACCENT, DANGER, WARNING};

impl App {
    pub(super) fn handle_client_events(&mut self, controlled: &mut ControlledClient) {
        controlled.rebind(&self.preferences.current.binds);
        controlled.update();
        while let Some(event) = controlled.client.poll_event() {
            self.event_log.event(&event, &controlled.client);
            self.layers.iter_mut().for_each(|layer| layer.event(&event, &controlled.client));
            if let Some(live) = &mut self.live {
                live.event(&event, &controlled.client, &self.preferences.current.settings);
            }
            self.server.event(&event);
            match event {
                Event::MatchStarted => {
                    let is_training = controlled.client.training().is_some();
                    let kind = self.session.as_ref().map(|it| &it.kind);
                    (self.live, self.modal, controlled.controls) =
                        (Some(MatchView::new(is_training, kind)), None, Default::default());
                    self.hud = Hud::default();
                    self.clips.clear();
                }
                Event::MatchEnded(outcome) => {
                    self.live
                        .iter_mut()
                        .for_each(|it| it.fetch_missed_clips(&mut controlled.client));
                    let statistics = controlled.client.statistics().to_vec();
                    let card = self
                        .live
                        .take()
                        .and_then(|live| FullTimeScreen::new(live, outcome, statistics));
                    if matches!(self.modal, None | Some(Modal::Pause | Modal::Players)) {
                        self.modal = card.map(|it| Modal::FullTime(Box::new(it)));
                    }
                }
                // What was refused no longer matters once the player has a new place.
                Event::Roster(roster) => {
                    let me = roster.members.iter().find(|it| it.peer == controlled.client.peer());
                    let place = me.map(|me| (roster.room, me.role));
                    if std::mem::replace(&mut self.server.place, place) != place {
                        self.notices.remove(DANGER);
                        if me.is_some_and(|me| roster.appointed == Some(me.key)) {
                            self.notices.add("You are this room's referee", ACCENT);
                        }
                    }
                }
                Event::Refused(Refusal::NeedsLevel(Level::Official))
                    if controlled.client.roster().is_some_and(|it| it.has_password) =>
                {
                    self.notices.add("Ask the room's creator to make you its referee", DANGER)
                }
                Event::Left => self.live = None,
                Event::Removed(why) => {
                    self.live = None;
                    self.notices.add(why, DANGER);
                }
                // The window asks for clips by itself, and the list says that there are none.
                Event::Refused(Refusal::NoClips) => {}
                // It asks for a pause by itself too, and the menu says whether there is one.
                Event::Refused(Refusal::NotAlone) => {}
                Event::Refused(why) => self.notices.add(why, DANGER),
                Event::Ordered(order) => {
                    self.notices.add(order_summary(&order, &controlled.client), ACCENT)
                }
                Event::Notice(notice) => self.notices.add(notice, WARNING),
                Event::Saved { result: Err(why), .. } => self.notices.add(why, DANGER),
                Event::Clip { id, replay, .. } => {
                    self.clips.retain(|it| it.0 != id);
                    self.clips.push((id, replay));
                    self.clips.sort_by_key(|it| Reverse(it.0));
                    self.clips.truncate(MAX_CLIPS);
                }
                Event::Profile { profile, access, corrected, .. } => {
                    // Only the first copy is merged. A later one would undo changes made here since.
                    if !std::mem::replace(&mut self.server.has_profile, true) {
                        self.preferences.current.merge_profile(&profile);
                    }
                    self.preferences.schedule_save();
                    preferences_store::corrections_warning(&corrected)
                        .into_iter()
                        .for_each(|it| self.notices.add(it, WARNING));
                    if access == Access::ReadOnly {
                        self.notices.add(SaveError::ReadOnly, WARNING);
                    }
                }
                _ => {}
            }
        }
        self.event_log.state(&controlled.client);
    }
}

/// The notice for an order that the server has carried out.
fn order_summary(order: &Order, client: &Client) -> String {
    let mut members = client.roster().into_iter().flat_map(|roster| &roster.members);
    let name =
        members.find(|it| it.key == order.target).map_or("the player", |it| it.name.as_str());
    match order.command.known() {
        KnownCommand::Mute(_) => format!("Muted {name}"),
        KnownCommand::Unmute => format!("Unmuted {name}"),
        KnownCommand::Promote(_) => format!("Let {name} referee"),
        KnownCommand::Kick => format!("Kicked {name}"),
        KnownCommand::Ban(_) => format!("Banned {name}"),
        KnownCommand::Unban => format!("Unbanned {name}"),
    }
}
