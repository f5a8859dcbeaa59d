//! Key binds: the defaults of the playbook and of the window, with the player's changes applied.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use setpiece_playbook::{Chord, Kind, MoveId, MovesetId, Named, Playbook};

use super::keys::chord;
use super::move_handling::MoveHandling;

macro_rules! controls {
    ($($control:ident = $keys:literal, $label:literal;)+) => {
        /// Something that a key does with any playbook.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum GameControl { $(#[doc = $label] $control,)+ }

        impl GameControl {
            /// Every control, in the order that they are listed for the player.
            pub const ALL: &[Self] = &[$(Self::$control,)+];

            /// What the player is told.
            pub fn label(self) -> &'static str {
                match self { $(Self::$control => $label,)+ }
            }

            /// Its name in a profile.
            fn name(self) -> &'static str {
                match self { $(Self::$control => stringify!($control),)+ }
            }

            fn default_keys(self) -> &'static str {
                match self { $(Self::$control => $keys,)+ }
            }
        }
    };
}

controls! {
    Forward = "W", "Run forward";
    Left = "A", "Run left";
    Back = "S", "Run back";
    Right = "D", "Run right";
    Sprint = "Shift", "Sprint";
    Jump = "Space", "Jump";
    Cancel = "Ctrl", "Cancel a wind-up";
    SwapFoot = "L", "Swap foot";
    Celebrate = "J", "Celebrate";
    Marker = "M", "Mark a spot";
    Chat = "Enter", "Chat";
    Uphold = "Y", "Agree with a call";
    Overturn = "N", "Dispute a call";
    Clips = "P", "Replays";
    Camera = "K", "Change camera";
    TurnLeft = "Left", "Turn camera left";
    TurnRight = "Right", "Turn camera right";
    TiltUp = "Up", "Tilt camera up";
    TiltDown = "Down", "Tilt camera down";
    Help = "H", "Show or hide the controls";
    Overlays = "F3", "Hitboxes and timeline";
    Editor = "Tab", "Training: edit";
    SlowMotion = "F4", "Training: slow motion";
    FetchBall = "F5", "Training: fetch the ball";
}

/// Anything that keys can be bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BindAction {
    /// One of the window's own controls.
    Control(GameControl),
    /// Equips a moveset.
    Equip(MovesetId),
    /// Plays a move of the equipped moveset.
    Move(MoveId),
}

impl BindAction {
    /// Its name in a profile, which stays valid when the playbook changes.
    pub fn name(self, playbook: &Playbook) -> String {
        match self {
            Self::Control(control) => format!("control.{}", control.name()),
            Self::Equip(id) => format!("moveset.{}", &playbook[id]),
            Self::Move(id) => format!("move.{}", playbook[id].name),
        }
    }

    /// The names that a profile may have for it from before its move was renamed.
    pub fn former_names(self, playbook: &Playbook) -> impl Iterator<Item = String> {
        let names = match self {
            Self::Move(id) => &playbook[id].former_names[..],
            Self::Control(_) | Self::Equip(_) => &[],
        };
        names.iter().map(|name| format!("move.{name}"))
    }

    /// What the player is told that it does.
    pub fn label(self, playbook: &Playbook) -> &str {
        match self {
            Self::Control(control) => control.label(),
            Self::Equip(id) => &playbook[id],
            Self::Move(id) => &playbook[id].name,
        }
    }
}

/// Each action's keys, for one playbook and one player.
#[derive(Clone, Debug, PartialEq)]
pub struct Binds {
    controls: Vec<Option<Chord>>,
    moves: Vec<Option<Chord>>,
    movesets: Vec<(MovesetId, Option<Chord>)>,
}

impl Binds {
    /// The defaults, changed by `chosen`. An entry that names nothing here, or no chord, is ignored.
    pub fn new(playbook: &Playbook, chosen: &BTreeMap<String, String>) -> Self {
        let own = |action: BindAction| {
            let mut names =
                [action.name(playbook)].into_iter().chain(action.former_names(playbook));
            names.find_map(|name| chosen.get(&name)).and_then(|text| chord(text))
        };
        let control =
            |&it: &GameControl| own(BindAction::Control(it)).or_else(|| chord(it.default_keys()));
        let numbered = |(id, number): (MovesetId, u32)| {
            (id, own(BindAction::Equip(id)).or_else(|| chord(&number.to_string())))
        };
        Self {
            controls: GameControl::ALL.iter().map(control).collect(),
            moves: playbook
                .iter()
                .map(|(id, it)| own(BindAction::Move(id)).or(it.form.input))
                .collect(),
            movesets: moveset_order(playbook).into_iter().zip(1..).map(numbered).collect(),
        }
    }

    /// The keys of an action, if it has any.
    pub fn of(&self, action: BindAction) -> Option<Chord> {
        match action {
            BindAction::Control(control) => self.control(control),
            BindAction::Equip(id) => self.movesets.iter().find(|it| it.0 == id)?.1,
            BindAction::Move(id) => *self.moves.get(usize::from(id.0))?,
        }
    }

    /// The keys of a control.
    pub fn control(&self, control: GameControl) -> Option<Chord> {
        self.controls[control as usize]
    }

    /// The movesets and their keys, from shooting to keeping.
    pub fn movesets(&self) -> &[(MovesetId, Option<Chord>)] {
        &self.movesets
    }

    /// A moveset's moves that have keys, those on the mouse first.
    pub fn moves(&self, playbook: &Playbook, moveset: MovesetId) -> Vec<(MoveId, Chord)> {
        let inside = playbook.iter().filter(|(_, it)| it.moveset == moveset);
        let mut moves: Vec<_> =
            inside.filter_map(|(id, _)| Some((id, self.of(BindAction::Move(id))?))).collect();
        moves.sort_by_cached_key(|&(id, chord)| {
            let (text, conditions) = (chord.to_string(), playbook[id].conditions().iter().count());
            (!text.starts_with("Mouse"), chord.codes().len(), chord, conditions)
        });
        moves
    }

    /// Another action that the same keys would set off at the same time.
    pub fn clash(&self, playbook: &Playbook, action: BindAction) -> Option<BindAction> {
        let keys = Some(self.of(action)?);
        let controls = GameControl::ALL.iter().copied().map(BindAction::Control);
        let movesets = self.movesets.iter().map(|it| BindAction::Equip(it.0));
        let moves = playbook.iter().filter(|(_, other)| match action {
            BindAction::Move(id) => {
                let it = &playbook[id];
                (it.moveset, it.conditions()) == (other.moveset, other.conditions())
            }
            _ => true,
        });
        let mut others = controls.chain(movesets).chain(moves.map(|(id, _)| BindAction::Move(id)));
        others.find(|&other| other != action && self.of(other) == keys)
    }
}

/// The movesets by what they mostly do: shooting, passing, dribbling, defending, keeping.
fn moveset_order(playbook: &Playbook) -> Vec<MovesetId> {
    let mut counts = vec![vec![0_usize; Kind::ALL.len()]; playbook.movesets().len()];
    for each in playbook.moves() {
        counts[usize::from(each.moveset.0)][each.kind().index()] += 1;
    }
    let mut order: Vec<_> = (0..counts.len() as u16).map(MovesetId).collect();
    order.sort_by_cached_key(|id| {
        let counts = &counts[usize::from(id.0)];
        let commonest = Kind::ALL.iter().min_by_key(|kind| Reverse(counts[kind.index()]));
        commonest.map(|kind| (MoveHandling::of(&kind.action()).group, kind.index()))
    });
    order
}
