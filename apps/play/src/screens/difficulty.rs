//! The choice of how well bots play, which three screens offer.

use eframe::egui::Ui;
use setpiece_client::Difficulty;

use crate::message_feed;

/// Adds a button for each difficulty to a row.
pub fn choose(ui: &mut Ui, chosen: &mut Difficulty) {
    for &each in Difficulty::ALL {
        ui.selectable_value(chosen, each, message_feed::capitalised(format_args!("{each}")));
    }
}
