//! Gamepads on Linux, read from the kernel's event devices.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Duration;

use evdev::{AbsoluteAxisCode as Axis, Device, EventSummary, InputEvent, KeyCode};
use setpiece_presentation::{PadAxis, PadButton, PadEvent};

/// How often new devices are looked for.
const SCAN_INTERVAL: Duration = Duration::from_secs(1);
/// Events that wait for a frame. Past this a pad's thread waits, and the kernel sums up for it.
const MAX_WAITING: usize = 1024;
/// Sony's and Nintendo's drivers name the face buttons by place. Others follow the Xbox driver,
/// which gives its X, on the left, the code for north.
const VENDORS_BY_PLACE: [u16; 2] = [0x054c, 0x057e];

const BUTTONS: [(KeyCode, PadButton); 14] = [
    (KeyCode::BTN_SOUTH, PadButton::A),
    (KeyCode::BTN_EAST, PadButton::B),
    (KeyCode::BTN_TL, PadButton::LeftBumper),
    (KeyCode::BTN_TR, PadButton::RightBumper),
    (KeyCode::BTN_TL2, PadButton::LeftTrigger),
    (KeyCode::BTN_TR2, PadButton::RightTrigger),
    (KeyCode::BTN_THUMBL, PadButton::LeftStick),
    (KeyCode::BTN_THUMBR, PadButton::RightStick),
    (KeyCode::BTN_DPAD_UP, PadButton::Up),
    (KeyCode::BTN_DPAD_DOWN, PadButton::Down),
    (KeyCode::BTN_DPAD_LEFT, PadButton::Left),
    (KeyCode::BTN_DPAD_RIGHT, PadButton::Right),
    (KeyCode::BTN_SELECT, PadButton::Back),
    (KeyCode::BTN_START, PadButton::Start),
];

pub struct Devices(Receiver<PadEvent>);

impl Devices {
    pub fn new() -> Self {
        let (sender, events) = mpsc::sync_channel(MAX_WAITING);
        thread::spawn(move || find_pads(&sender));
        Self(events)
    }

    pub fn poll(&mut self) -> Vec<PadEvent> {
        self.0.try_iter().take(MAX_WAITING).collect()
    }
}

/// Gives each pad a thread of its own, as it is plugged in. No other device is kept open or read.
fn find_pads(sender: &SyncSender<PadEvent>) {
    let (mut others, mut pads) = (BTreeSet::<PathBuf>::new(), BTreeMap::new());
    loop {
        pads.retain(|_, reader: &mut thread::JoinHandle<()>| !reader.is_finished());
        others.retain(|path| path.exists());
        for entry in std::fs::read_dir("/dev/input").into_iter().flatten().flatten() {
            let path = entry.path();
            let is_new = !others.contains(&path) && !pads.contains_key(&path);
            // One that cannot be opened is tried again, since its permissions come a moment late.
            if is_new
                && entry.file_name().to_string_lossy().starts_with("event")
                && let Ok(device) = Device::open(&path)
            {
                let sender = sender.clone();
                match Layout::of(&device) {
                    Some(layout) => {
                        pads.insert(path, thread::spawn(move || read(device, &layout, &sender)));
                    }
                    None => _ = others.insert(path),
                }
            }
        }
        thread::sleep(SCAN_INTERVAL);
    }
}

fn read(mut device: Device, layout: &Layout, sender: &SyncSender<PadEvent>) {
    while let Ok(events) = device.fetch_events() {
        if events.flat_map(|it| layout.translate(it)).any(|event| sender.send(event).is_err()) {
            return;
        }
    }
    let _ = sender.send(PadEvent::Lost);
}

/// What one pad's codes mean.
struct Layout {
    vendor: u16,
    /// Each of its axes, with the least and the greatest value.
    axes: Vec<(Axis, [i32; 2])>,
}

impl Layout {
    fn of(device: &Device) -> Option<Self> {
        device.supported_keys().filter(|keys| keys.contains(KeyCode::BTN_SOUTH))?;
        let axes =
            device.get_absinfo().ok()?.map(|(axis, it)| (axis, [it.minimum(), it.maximum()]));
        Some(Self { vendor: device.input_id().vendor(), axes: axes.collect() })
    }

    fn translate(&self, event: InputEvent) -> Vec<PadEvent> {
        let pair = |[less, more]: [PadButton; 2], value: i32| {
            vec![PadEvent::Button(less, value < 0), PadEvent::Button(more, value > 0)]
        };
        match event.destructure() {
            EventSummary::Key(_, code, value) => {
                Vec::from_iter(self.button(code).map(|it| PadEvent::Button(it, value != 0)))
            }
            EventSummary::AbsoluteAxis(_, Axis::ABS_HAT0X, value) => {
                pair([PadButton::Left, PadButton::Right], value)
            }
            EventSummary::AbsoluteAxis(_, Axis::ABS_HAT0Y, value) => {
                pair([PadButton::Up, PadButton::Down], value)
            }
            EventSummary::AbsoluteAxis(_, axis, value) => Vec::from_iter(self.axis(axis, value)),
            _ => Vec::new(),
        }
    }

    fn button(&self, code: KeyCode) -> Option<PadButton> {
        let is_by_place = VENDORS_BY_PLACE.contains(&self.vendor);
        match code {
            KeyCode::BTN_NORTH => Some(if is_by_place { PadButton::Y } else { PadButton::X }),
            KeyCode::BTN_WEST => Some(if is_by_place { PadButton::X } else { PadButton::Y }),
            _ => BUTTONS.iter().find(|it| it.0 == code).map(|it| it.1),
        }
    }

    fn axis(&self, axis: Axis, value: i32) -> Option<PadEvent> {
        let range = |axis| self.axes.iter().find(|it| it.0 == axis).map(|it| it.1);
        let [least, most] = range(axis)?.map(|it| it as f32);
        let share = (value as f32 - least) / (most - least);
        let (rightward, upward) = (2.0 * share - 1.0, 1.0 - 2.0 * share);
        // Over Bluetooth, an Xbox pad has its right stick where its triggers otherwise are.
        let has_stick_on_z = range(Axis::ABS_RX).is_none();
        let (axis, value) = match axis {
            Axis::ABS_X => (PadAxis::LeftX, rightward),
            Axis::ABS_Y => (PadAxis::LeftY, upward),
            Axis::ABS_RX => (PadAxis::RightX, rightward),
            Axis::ABS_RY => (PadAxis::RightY, upward),
            Axis::ABS_Z if has_stick_on_z => (PadAxis::RightX, rightward),
            Axis::ABS_RZ if has_stick_on_z => (PadAxis::RightY, upward),
            Axis::ABS_Z | Axis::ABS_BRAKE => (PadAxis::LeftTrigger, share),
            Axis::ABS_RZ | Axis::ABS_GAS => (PadAxis::RightTrigger, share),
            _ => return None,
        };
        Some(PadEvent::Axis(axis, value))
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use setpiece_presentation::Pad;

    use super::*;

    /// The pad after the kernel's events, each as its type, code and value.
    fn after(vendor: u16, axes: &[(Axis, [i32; 2])], events: &[(u16, u16, i32)]) -> Pad {
        let (layout, mut pad) = (Layout { vendor, axes: axes.to_vec() }, Pad::default());
        let events = events.iter().map(|&(kind, code, value)| InputEvent::new(kind, code, value));
        pad.update(events.flat_map(|it| layout.translate(it)), 0.0);
        pad
    }

    fn held(pad: &Pad) -> Vec<&'static str> {
        PadButton::ALL.iter().filter(|it| pad.holds(it.0)).map(|it| it.1).collect()
    }

    #[test]
    fn three_drivers_codes_for_one_grip_give_the_same_pad() {
        let (wide, byte, trigger) = ([-32768, 32767], [0, 255], [0, 1023]);
        let [x, y, z, rx, rz] = [Axis::ABS_X, Axis::ABS_Y, Axis::ABS_Z, Axis::ABS_RX, Axis::ABS_RZ];
        // The left stick is up, the right stick right, and X, the right trigger and left are down.
        let pads = [
            after(
                0x045e,
                &[(x, wide), (y, wide), (rx, wide), (z, trigger), (rz, trigger)],
                &[
                    (3, 1, -32768),
                    (3, 3, 32767),
                    (1, 0x133, 1),
                    (3, 5, 900),
                    (3, 16, -1),
                    (0, 0, 0),
                ],
            ),
            after(
                0x045e,
                &[(y, [0, 65535]), (z, [0, 65535]), (Axis::ABS_GAS, trigger)],
                &[(3, 1, 0), (3, 2, 65535), (1, 0x133, 1), (3, 9, 900), (3, 16, -1)],
            ),
            after(
                0x054c,
                &[(y, byte), (rx, byte), (rz, byte)],
                &[(3, 1, 0), (3, 3, 255), (1, 0x134, 1), (3, 5, 230), (1, 0x139, 1), (3, 16, -1)],
            ),
        ];
        for pad in pads {
            assert_eq!((pad.sticks(), held(&pad)), ([Vec2::Y, Vec2::X], vec!["X", "RT", "Left"]));
        }
    }
}
