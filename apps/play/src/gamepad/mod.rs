//! Where a gamepad's events come from: every pad that is plugged in, or a recording.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod other;

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use setpiece_presentation::{PadEvent, PadRecording};

#[cfg(target_os = "linux")]
use self::linux::Devices;
#[cfg(not(target_os = "linux"))]
use self::other::Devices;

/// The most of a recording that one frame plays, in seconds, so that a slow machine skips no press.
const LONGEST_STEP: f32 = 0.1;

pub enum Gamepad {
    Devices(Box<Devices>),
    /// With the seconds of it that have been played.
    Recording(PadRecording, f32),
}

impl Gamepad {
    pub fn open(recording: Option<&Path>) -> Result<Self> {
        let Some(path) = recording else { return Ok(Self::Devices(Box::new(Devices::new()))) };
        let read = || {
            let bytes = std::fs::read(path)?;
            encoding_rs::UTF_8.decode(&bytes).0.parse().map_err(|why: String| anyhow!(why))
        };
        let recording = read().with_context(|| format!("cannot play {}", path.display()))?;
        Ok(Self::Recording(recording, 0.0))
    }

    /// What has happened since the last call. A pad reports to every window, so one that is not in
    /// front lets go of it.
    pub fn poll(&mut self, is_in_front: bool, seconds: f32) -> Vec<PadEvent> {
        match self {
            Self::Devices(devices) => {
                let events = devices.poll();
                if is_in_front { events } else { vec![PadEvent::Lost] }
            }
            Self::Recording(recording, played) => {
                *played += seconds.min(LONGEST_STEP);
                recording.take_until(*played).collect()
            }
        }
    }
}
