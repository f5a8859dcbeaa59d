//! What the window does with each of the client's events.

use std::cmp::Reverse;

use setpiece_client::{Access, Client, Command, Event, Order, Refusal, SaveError};
use setpiece_replay::limits::MAX_CLIPS;

use super::App;
use crate::live::Live;
use crate::memory;
use crate::screens::{FullTime, Overlay};
use crate::session::Link;
use crate::theme::{ACCENT, DANGER, WARNING};

impl App {
    pub(super) fn hear(&mut self, link: &mut Link) {
        link.rebind(&self.memory.now.binds);
        link.update();
        while let Some(event) = link.client.poll_event() {
            self.journal.event(&event, &link.client);
            self.layers.iter_mut().for_each(|layer| layer.event(&event, &link.client));
            if let Some(live) = &mut self.live {
                live.event(&event, &link.client, &self.memory.now.settings);
            }
            self.visit.event(&event);
            match event {
                Event::MatchStarted => {
                    let is_training = link.client.training().is_some();
                    (self.live, self.overlay, link.controls) =
                        (Some(Live::new(is_training)), None, Default::default());
                    self.clips.clear();
                }
                Event::MatchEnded(outcome) => {
                    self.live.iter_mut().for_each(|it| it.fetch_missed_clips(&mut link.client));
                    let card = self.live.take().and_then(|live| FullTime::new(live, outcome));
                    if matches!(self.overlay, None | Some(Overlay::Pause | Overlay::Players)) {
                        self.overlay = card.map(|it| Overlay::FullTime(Box::new(it)));
                    }
                }
                Event::Left => self.live = None,
                Event::Removed(why) => {
                    self.live = None;
                    self.notices.add(why, DANGER);
                }
                // The window asks for clips by itself, and the list says that there are none.
                Event::Refused(Refusal::NoClips) => {}
                Event::Refused(why) => self.notices.add(why, DANGER),
                Event::Ordered(order) => self.notices.add(done(&order, &link.client), ACCENT),
                Event::Notice(notice) => self.notices.add(notice, WARNING),
                Event::Saved { result: Err(why), .. } => self.notices.add(why, DANGER),
                Event::Clip { id, replay, .. } => {
                    self.clips.retain(|it| it.0 != id);
                    self.clips.push((id, replay));
                    self.clips.sort_by_key(|it| Reverse(it.0));
                    self.clips.truncate(MAX_CLIPS);
                }
                Event::Profile { profile, access, corrected, .. } => {
                    // Later copies must not undo what was changed here meanwhile.
                    if !std::mem::replace(&mut self.visit.has_profile, true) {
                        self.memory.now.adopt(&profile);
                    }
                    self.memory.touch();
                    memory::corrections(&corrected)
                        .into_iter()
                        .for_each(|it| self.notices.add(it, WARNING));
                    if access == Access::ReadOnly {
                        self.notices.add(SaveError::ReadOnly, WARNING);
                    }
                }
                _ => {}
            }
        }
        self.journal.state(&link.client);
    }
}

/// What an order that the server has carried out did.
fn done(order: &Order, client: &Client) -> String {
    let mut members = client.roster().into_iter().flat_map(|roster| &roster.members);
    let name =
        members.find(|it| it.key == order.target).map_or("the player", |it| it.name.as_str());
    match order.command {
        Command::Mute(_) => format!("Muted {name}"),
        Command::Unmute => format!("Unmuted {name}"),
        Command::Promote(_) => format!("Let {name} referee"),
        _ => format!("Kicked {name}"),
    }
}
