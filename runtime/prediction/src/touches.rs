//! Reports each of this player's touches once, as soon as anything shows it.
//!
//! Most show when their tick is first predicted. One can also show only when a newer snapshot has
//! moved the ball, or only in the server's events. All three then go on to report the same touch,
//! and not always on the same tick.

use std::collections::VecDeque;

use setpiece_playbook::{Playbook, Ticks};
use setpiece_protocol::limits::REMEMBERED_TOUCHES;
use setpiece_protocol::time::Tick;
use setpiece_sim::Play;

use crate::Event;
use crate::event::EventQueue;

/// What has shown a touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TouchSource {
    /// Its tick, predicted for the first time.
    Prediction,
    /// Its tick, predicted again from a newer snapshot.
    Replay,
    /// The server's events.
    Server,
}

#[derive(Debug)]
struct ReportedTouch {
    tick: Tick,
    play: Play,
    is_confirmed: bool,
}

/// The latest touches that were reported, the oldest first.
#[derive(Debug, Default)]
pub(crate) struct TouchReporter(VecDeque<ReportedTouch>);

impl TouchReporter {
    /// Queues an [`Event::Touch`], unless this touch has had one.
    pub fn report(
        &mut self,
        source: TouchSource,
        (tick, play): (Tick, Play),
        playbook: &Playbook,
        events: &mut EventQueue,
    ) {
        // A correction can move a touch to any other tick of its move.
        let duration = playbook[play.id].timing.duration.ticks().0;
        let mut near =
            self.0.iter_mut().filter(|it| it.play == play && it.tick.abs_diff(tick) < duration);
        let is_new = match source {
            TouchSource::Prediction => true,
            TouchSource::Replay => near.next().is_none(),
            TouchSource::Server => {
                let open = near.filter(|it| !it.is_confirmed);
                let nearest = open.min_by_key(|it| it.tick.abs_diff(tick));
                nearest.map(|it| it.is_confirmed = true).is_none()
            }
        };
        if is_new {
            if self.0.len() == REMEMBERED_TOUCHES {
                self.0.pop_front();
            }
            self.0.push_back(ReportedTouch {
                tick,
                play,
                is_confirmed: source == TouchSource::Server,
            });
            let predicted = source != TouchSource::Server;
            events.push(Event::Touch { tick: Ticks(tick as u32), play, predicted });
        }
    }
}
