//! The hub's events as lines of the log. Chat is left out of it.

use setpiece_hub::HubEvent;
use setpiece_protocol::{Audit, Command};
use tracing::{error, info, warn};

pub(crate) fn log(event: &HubEvent) {
    match event {
        HubEvent::Admitted { peer, key, name, guest } => {
            info!(%peer, %key, name = name.as_str(), guest, "admitted");
        }
        HubEvent::Audit(audit) => log_order(audit),
        HubEvent::RoomCrashed { room, message } => error!(%room, message, "room crashed"),
        HubEvent::MatchStarted { room, players, playbook } => {
            info!(%room, players, playbook = %format_args!("{playbook:.12}"), "match started");
        }
        HubEvent::Swapped { room, tick, playbook } => {
            let playbook = format_args!("{playbook:.12}");
            info!(%room, tick = tick.0, %playbook, "playbook swapped");
        }
        HubEvent::MatchEnded { room, outcome, inputs, .. } => info!(
            %room,
            score = %format_args!("{}-{}", outcome.score[0], outcome.score[1]),
            ticks = outcome.ticks.0,
            inputs_on_time = inputs.on_time,
            inputs_missed = inputs.missed,
            "match {}",
            if outcome.abandoned { "abandoned" } else { "ended" }
        ),
        HubEvent::Drift { room, peer, tick, drift, flagged: true } => {
            warn!(%room, %peer, tick = tick.0, drift, "flagged: claimed a ball that was not there");
        }
        HubEvent::FellBehind(lost) => {
            warn!(lost_ms = lost.as_millis(), "the machine is not keeping up; matches were paused");
        }
        HubEvent::AdmissionRequested { .. }
        | HubEvent::Departed { .. }
        | HubEvent::OrderRequested { .. }
        | HubEvent::Chat { .. }
        | HubEvent::SaveProfile { .. }
        | HubEvent::MatchUnderway { .. }
        | HubEvent::Drift { flagged: false, .. } => {}
    }
}

/// Logs an order that has been carried out or refused.
pub fn log_order(audit: &Audit) {
    info!(
        by = audit.by_name.as_ref().map(|name| name.as_str()),
        player = %audit.order.target,
        command = in_words(audit.order.command),
        reason = audit.order.reason.as_str(),
        refused = audit.refused.map(|refusal| refusal.to_string()),
        "an order"
    );
}

fn in_words(command: Command) -> String {
    format!("{} {}", command.action(), command.terms()).trim_end().to_owned()
}
