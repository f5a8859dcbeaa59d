//! A gamepad's state, from events that name no operating system, and what its buttons do.

use glam::Vec2;
use setpiece_playbook::controls::GameControl;
use setpiece_playbook::{Named, PadInput};

/// A stick that is pushed less than this is at rest. Worn ones do not come back to the middle.
const DEAD_ZONE: f32 = 0.25;
/// How far a trigger is pulled to go down, and let go to come up. The gap stops it chattering.
const TRIGGER: [f32; 2] = [0.4, 0.25];
/// How far the left stick is pushed to step through a menu.
const MENU_PUSH: f32 = 0.6;
/// Seconds until a held direction steps again for the first time, and from then on.
const REPEAT_SECONDS: [f32; 2] = [0.4, 0.12];

/// A button, by its place on an Xbox pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is named as the pad's own manual has it")]
pub enum PadButton {
    A,
    B,
    X,
    Y,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    LeftStick,
    RightStick,
    Up,
    Down,
    Left,
    Right,
    Back,
    Start,
}

impl PadButton {
    /// Every button, with what the player is told that it is called.
    pub const ALL: [(Self, &'static str); 16] = [
        (Self::A, "A"),
        (Self::B, "B"),
        (Self::X, "X"),
        (Self::Y, "Y"),
        (Self::LeftBumper, "LB"),
        (Self::RightBumper, "RB"),
        (Self::LeftTrigger, "LT"),
        (Self::RightTrigger, "RT"),
        (Self::LeftStick, "LS"),
        (Self::RightStick, "RS"),
        (Self::Up, "Up"),
        (Self::Down, "Down"),
        (Self::Left, "Left"),
        (Self::Right, "Right"),
        (Self::Back, "Back"),
        (Self::Start, "Start"),
    ];

    /// What the player is told that it is called.
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    /// The button of a control. Two controls share one only if they are never of use together.
    pub fn of(control: GameControl) -> Option<Self> {
        const BUTTONS: [(GameControl, PadButton); 9] = [
            (GameControl::Sprint, PadButton::RightTrigger),
            (GameControl::Jump, PadButton::LeftTrigger),
            (GameControl::Cancel, PadButton::LeftStick),
            (GameControl::Uphold, PadButton::LeftStick),
            (GameControl::Overturn, PadButton::RightStick),
            (GameControl::Camera, PadButton::Up),
            (GameControl::SwapFoot, PadButton::Down),
            (GameControl::Statistics, PadButton::Back),
            (GameControl::FetchBall, PadButton::Back),
        ];
        BUTTONS.iter().find(|it| it.0 == control).map(|it| it.1)
    }

    /// The input that this makes with these bumpers held, if it is a face button.
    pub(crate) fn input(self, [left, right]: [bool; 2]) -> Option<PadInput> {
        let face = [Self::A, Self::B, Self::X, Self::Y].iter().position(|&it| it == self)?;
        PadInput::ALL.get(face + 4 * usize::from(left) + 8 * usize::from(right)).copied()
    }
}

/// A stick runs from -1 to 1, rightward and away from the player. A trigger runs from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say which")]
pub enum PadAxis {
    LeftX,
    LeftY,
    RightX,
    RightY,
    LeftTrigger,
    RightTrigger,
}

/// Something that a gamepad reports.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PadEvent {
    /// A button went down, or came up.
    Button(PadButton, bool),
    /// A stick or a trigger moved.
    Axis(PadAxis, f32),
    /// The pad was unplugged, or the window lost the keyboard. Everything is let go.
    Lost,
}

/// What a pad asks of a menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each does what that key of a keyboard does")]
pub enum MenuKey {
    Up,
    Down,
    Left,
    Right,
    Enter,
    Escape,
}

/// The state of the pad, and what changed on the latest frame.
#[derive(Clone, Debug, Default)]
pub struct Pad {
    down: u16,
    sticks: [Vec2; 2],
    strokes: Vec<(PadButton, bool)>,
    menu_keys: Vec<MenuKey>,
    /// The direction that is held, and the seconds until it steps again.
    held: Option<(MenuKey, f32)>,
}

impl Pad {
    /// Takes the events of a frame that lasted this long.
    pub fn update(&mut self, events: impl IntoIterator<Item = PadEvent>, seconds: f32) {
        self.strokes.clear();
        self.menu_keys.clear();
        if let Some((key, left)) = &mut self.held {
            *left -= seconds;
            if *left <= 0.0 {
                *left = REPEAT_SECONDS[1];
                self.menu_keys.push(*key);
            }
        }
        for event in events {
            self.take(event);
            let direction = self.direction();
            if direction != self.held.map(|it| it.0) {
                self.held = direction.map(|key| (key, REPEAT_SECONDS[0]));
                self.menu_keys.extend(direction);
            }
        }
    }

    fn take(&mut self, event: PadEvent) {
        match event {
            PadEvent::Button(button, down) => self.set(button, down),
            PadEvent::Axis(_, value) if !value.is_finite() => {}
            PadEvent::Axis(PadAxis::LeftX, value) => self.sticks[0].x = value,
            PadEvent::Axis(PadAxis::LeftY, value) => self.sticks[0].y = value,
            PadEvent::Axis(PadAxis::RightX, value) => self.sticks[1].x = value,
            PadEvent::Axis(PadAxis::RightY, value) => self.sticks[1].y = value,
            PadEvent::Axis(PadAxis::LeftTrigger, value) => self.pull(PadButton::LeftTrigger, value),
            PadEvent::Axis(PadAxis::RightTrigger, value) => {
                self.pull(PadButton::RightTrigger, value)
            }
            PadEvent::Lost => {
                PadButton::ALL.iter().for_each(|it| self.set(it.0, false));
                self.sticks = Default::default();
            }
        }
    }

    fn pull(&mut self, trigger: PadButton, value: f32) {
        self.set(trigger, value > TRIGGER[usize::from(self.holds(trigger))]);
    }

    fn set(&mut self, button: PadButton, down: bool) {
        if self.holds(button) != down {
            self.down ^= 1 << button as u8;
            self.strokes.push((button, down));
            let keys = [(PadButton::A, MenuKey::Enter), (PadButton::B, MenuKey::Escape)];
            self.menu_keys.extend(keys.iter().filter(|it| down && it.0 == button).map(|it| it.1));
        }
    }

    fn direction(&self) -> Option<MenuKey> {
        let stick = self.sticks[0];
        let ways = [
            (PadButton::Up, Vec2::Y, MenuKey::Up),
            (PadButton::Down, Vec2::NEG_Y, MenuKey::Down),
            (PadButton::Left, Vec2::NEG_X, MenuKey::Left),
            (PadButton::Right, Vec2::X, MenuKey::Right),
        ];
        ways.iter().find(|it| self.holds(it.0) || stick.dot(it.1) > MENU_PUSH).map(|it| it.2)
    }

    /// Whether a button is down.
    pub fn holds(&self, button: PadButton) -> bool {
        self.down >> button as u8 & 1 == 1
    }

    /// Whether a button went down on the latest frame.
    pub fn pressed(&self, button: PadButton) -> bool {
        self.strokes.contains(&(button, true))
    }

    /// The latest frame's presses and releases, in order.
    pub fn strokes(&self) -> &[(PadButton, bool)] {
        &self.strokes
    }

    /// What the latest frame asks of a menu, if one is open.
    pub fn menu_keys(&self) -> &[MenuKey] {
        &self.menu_keys
    }

    /// The left stick and the right. Each grows from nothing at the edge of its dead zone.
    pub fn sticks(&self) -> [Vec2; 2] {
        self.sticks.map(|stick| {
            let push = (stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE);
            stick.normalize_or_zero() * push.clamp(0.0, 1.0)
        })
    }

    /// Whether the player did anything with it on the latest frame.
    pub fn is_in_use(&self) -> bool {
        self.strokes.iter().any(|it| it.1) || self.sticks() != [Vec2::ZERO; 2]
    }
}
