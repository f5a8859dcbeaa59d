//! Gamepads on Windows and macOS, through gilrs.

use gilrs::{Axis, Button, EventType, Gilrs};
use setpiece_presentation::{PadAxis, PadButton, PadEvent};

const BUTTONS: [(Button, PadButton); 14] = [
    (Button::South, PadButton::A),
    (Button::East, PadButton::B),
    (Button::West, PadButton::X),
    (Button::North, PadButton::Y),
    (Button::LeftTrigger, PadButton::LeftBumper),
    (Button::RightTrigger, PadButton::RightBumper),
    (Button::LeftThumb, PadButton::LeftStick),
    (Button::RightThumb, PadButton::RightStick),
    (Button::DPadUp, PadButton::Up),
    (Button::DPadDown, PadButton::Down),
    (Button::DPadLeft, PadButton::Left),
    (Button::DPadRight, PadButton::Right),
    (Button::Select, PadButton::Back),
    (Button::Start, PadButton::Start),
];
const STICKS: [(Axis, PadAxis); 4] = [
    (Axis::LeftStickX, PadAxis::LeftX),
    (Axis::LeftStickY, PadAxis::LeftY),
    (Axis::RightStickX, PadAxis::RightX),
    (Axis::RightStickY, PadAxis::RightY),
];

/// It is empty where the system offers no gamepads.
pub struct Devices(Option<Gilrs>);

impl Devices {
    pub fn new() -> Self {
        Self(Gilrs::new().ok())
    }

    pub fn poll(&mut self) -> Vec<PadEvent> {
        let events = std::iter::from_fn(|| self.0.as_mut()?.next_event());
        events.filter_map(|it| translate(it.event)).collect()
    }
}

fn translate(event: EventType) -> Option<PadEvent> {
    let button = |button| BUTTONS.iter().find(|it| it.0 == button).map(|it| it.1);
    Some(match event {
        EventType::ButtonPressed(pressed, _) => PadEvent::Button(button(pressed)?, true),
        EventType::ButtonReleased(released, _) => PadEvent::Button(button(released)?, false),
        EventType::ButtonChanged(Button::LeftTrigger2, value, _) => {
            PadEvent::Axis(PadAxis::LeftTrigger, value)
        }
        EventType::ButtonChanged(Button::RightTrigger2, value, _) => {
            PadEvent::Axis(PadAxis::RightTrigger, value)
        }
        EventType::AxisChanged(axis, value, _) => {
            PadEvent::Axis(STICKS.iter().find(|it| it.0 == axis)?.1, value)
        }
        EventType::Disconnected => PadEvent::Lost,
        _ => return None,
    })
}
