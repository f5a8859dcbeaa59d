//! Holds events until the driver polls. If it falls behind, those that are only logged are dropped.

use std::collections::VecDeque;

use setpiece_protocol::limits::{MAX_PEERS, MAX_QUEUED_EVENTS, MAX_ROOMS, MAX_WAITING_SAVES};

use super::HubEvent;

/// Only a driver that has stopped polling for whole matches on end gets this far.
const MAX_VITAL_EVENTS: usize = 4 * MAX_QUEUED_EVENTS;

// Nobody is admitted while the driver is behind, so the vital events of those already in still fit.
const _: () = assert!(
    MAX_QUEUED_EVENTS + MAX_PEERS * (3 + MAX_WAITING_SAVES) + 4 * MAX_ROOMS <= MAX_VITAL_EVENTS
);

#[derive(Debug, Default)]
pub(crate) struct HubEventQueue(VecDeque<HubEvent>);

impl HubEventQueue {
    pub fn is_behind(&self) -> bool {
        self.0.len() >= MAX_QUEUED_EVENTS
    }

    pub fn push(&mut self, event: HubEvent) {
        if self.is_behind() && !is_vital(&event) {
            return;
        } else if self.0.len() == MAX_VITAL_EVENTS {
            self.0.pop_front();
        }
        self.0.push_back(event);
    }

    pub fn pop(&mut self) -> Option<HubEvent> {
        self.0.pop_front()
    }
}

/// Whether storage would be wrong without it.
fn is_vital(event: &HubEvent) -> bool {
    match event {
        HubEvent::Audit(audit) => audit.refused.is_none(),
        HubEvent::AdmissionRequested { .. }
        | HubEvent::OrderRequested { .. }
        | HubEvent::Admitted { .. }
        | HubEvent::Departed { .. }
        | HubEvent::SaveProfile { .. }
        | HubEvent::MatchEnded { .. }
        | HubEvent::RoomCrashed { .. } => true,
        HubEvent::Chat { .. }
        | HubEvent::MatchStarted { .. }
        | HubEvent::MatchUnderway { .. }
        | HubEvent::Swapped { .. }
        | HubEvent::Drift { .. }
        | HubEvent::FellBehind(_) => false,
    }
}
