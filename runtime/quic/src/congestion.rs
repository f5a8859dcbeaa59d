//! Congestion control whose window never closes, so that play resumes at once after an outage.

use std::any::Any;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use quinn_proto::congestion::{Controller, ControllerFactory, CubicConfig};
use quinn_proto::{Connection, RttEstimator};

/// The least that congestion control may leave in flight.
const WINDOW_FLOOR: u64 = 32 * 1024;

/// Lets a closed connection's close frame past congestion control.
///
/// While stream data waits behind a full window, quinn holds that frame back too. It reads no
/// acknowledgements once it is closed, so the window would never open. It sends nothing else by then.
pub fn lift_congestion_limit(closed: &Connection) {
    if let Ok(controller) = closed.congestion_state().clone_box().into_any().downcast::<Floored>() {
        controller.is_lifted.store(true, Ordering::Relaxed);
    }
}

pub(crate) struct FlooredCubic;

impl ControllerFactory for FlooredCubic {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        let usual = Arc::new(CubicConfig::default()).build(now, mtu);
        Box::new(Floored { usual, is_lifted: Arc::default() })
    }
}

/// A congestion controller whose window never closes.
///
/// Datagrams count against the window. After an outage the usual one is two packets wide and full
/// of lost ones, so play would stay frozen until a backed-off probe got through.
struct Floored {
    usual: Box<dyn Controller>,
    /// Shared with its clones, which are all that a connection lets anyone else hold.
    is_lifted: Arc<AtomicBool>,
}

impl Controller for Floored {
    fn window(&self) -> u64 {
        let is_lifted = self.is_lifted.load(Ordering::Relaxed);
        if is_lifted { u64::MAX } else { self.usual.window().max(WINDOW_FLOOR) }
    }

    fn initial_window(&self) -> u64 {
        self.usual.initial_window().max(WINDOW_FLOOR)
    }

    fn on_sent(&mut self, now: Instant, bytes: u64, last_packet: u64) {
        self.usual.on_sent(now, bytes, last_packet);
    }

    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, idle: bool, rtt: &RttEstimator) {
        self.usual.on_ack(now, sent, bytes, idle, rtt);
    }

    fn on_end_acks(&mut self, now: Instant, in_flight: u64, idle: bool, largest: Option<u64>) {
        self.usual.on_end_acks(now, in_flight, idle, largest);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, persistent: bool, lost: u64) {
        self.usual.on_congestion_event(now, sent, persistent, lost);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.usual.on_mtu_update(mtu);
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self { usual: self.usual.clone_box(), is_lifted: Arc::clone(&self.is_lifted) })
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
