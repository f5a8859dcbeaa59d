//! Key binds: the defaults of the playbook and of the window, with the player's changes applied.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use setpiece_playbook::controls::GameControl;
use setpiece_playbook::{Chord, Kind, MoveId, MovesetId, Named, PadInput, Playbook};

use super::keys::chord;
use super::move_handling::MoveHandling;

/// Keys from the nearest to a hand on WASD, which is where designers put the commonest moves.
const NEAREST_KEYS: [&str; 14] = [
    "MouseLeft",
    "MouseRight",
    "Q",
    "E",
    "R",
    "F",
    "C",
    "X",
    "Z",
    "V",
    "G",
    "T",
    "B",
    "MouseMiddle",
];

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
    pad: Vec<Option<PadInput>>,
    movesets: Vec<(MovesetId, Option<Chord>)>,
    /// The name of each moveset that has had a number, from 1 on.
    numbered: Vec<String>,
}

impl Binds {
    /// The defaults, changed by `chosen`. An entry that names nothing here, or no chord, is ignored.
    pub fn new(playbook: &Playbook, chosen: &BTreeMap<String, String>) -> Self {
        Self::after(None, playbook, chosen)
    }

    /// As [`new`](Self::new), but each moveset that `earlier` numbered keeps its number, so that a
    /// reload moves no key under the player's fingers.
    pub fn after(
        earlier: Option<&Self>,
        playbook: &Playbook,
        chosen: &BTreeMap<String, String>,
    ) -> Self {
        let own = |action: BindAction| {
            let mut names =
                [action.name(playbook)].into_iter().chain(action.former_names(playbook));
            names.find_map(|name| chosen.get(&name)).and_then(|text| chord(text))
        };
        let control =
            |&it: &GameControl| own(BindAction::Control(it)).or_else(|| chord(it.default_key()));
        let mut numbered = earlier.map(|it| it.numbered.clone()).unwrap_or_default();
        let mut order = moveset_order(playbook);
        for &id in &order {
            if !numbered.iter().any(|name| *name == playbook[id]) {
                // A moveset that was renamed is seen as a new one, and takes the number that it left.
                match numbered.iter_mut().find(|name| !playbook.movesets().contains(name)) {
                    Some(gone) => playbook[id].clone_into(gone),
                    None => numbered.push(playbook[id].to_owned()),
                }
            }
        }
        let number = |id| numbered.iter().position(|name| *name == playbook[id]).unwrap_or(0) + 1;
        order.sort_by_cached_key(|&id| number(id));
        let keys = |id| own(BindAction::Equip(id)).or_else(|| chord(&number(id).to_string()));
        Self {
            controls: GameControl::ALL.iter().map(control).collect(),
            moves: playbook
                .iter()
                .map(|(id, it)| own(BindAction::Move(id)).or(it.form.input))
                .collect(),
            pad: pad_inputs(playbook),
            movesets: order.into_iter().map(|id| (id, keys(id))).collect(),
            numbered,
        }
    }

    /// A move's gamepad input, if it has one.
    pub fn pad(&self, id: MoveId) -> Option<PadInput> {
        *self.pad.get(usize::from(id.0))?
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

    /// A moveset's moves that have a gamepad input, in the order of those.
    pub fn pad_moves(&self, playbook: &Playbook, moveset: MovesetId) -> Vec<(MoveId, PadInput)> {
        let inside = playbook.iter().filter(|(_, it)| it.moveset == moveset);
        let mut moves: Vec<_> = inside.filter_map(|(id, _)| Some((id, self.pad(id)?))).collect();
        moves.sort_by_key(|&(id, input)| (input.index(), playbook[id].conditions().iter().count()));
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
        // One is for matches and the other for training.
        let apart = [GameControl::Statistics, GameControl::Editor].map(BindAction::Control);
        let is_apart = |other| apart.contains(&action) && apart.contains(&other);
        others.find(|&other| other != action && !is_apart(other) && self.of(other) == keys)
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

/// How far a chord is from the hand, to put the commonest moves first.
pub(crate) fn reach(chord: Chord) -> (usize, usize, Chord) {
    let last = chord.codes().last().map(|&code| Chord::KEYS[usize::from(code)]);
    let place = NEAREST_KEYS.iter().position(|&key| Some(key) == last);
    (chord.codes().len(), place.unwrap_or(NEAREST_KEYS.len()), chord)
}

/// Each move's own gamepad input, or else its moveset's first free one. Moves that share a chord
/// share that too, since their conditions already choose between them.
fn pad_inputs(playbook: &Playbook) -> Vec<Option<PadInput>> {
    let mut inputs: Vec<_> = playbook.moves().iter().map(|it| it.form.pad).collect();
    let mut taken = vec![0_u16; playbook.movesets().len()];
    let mut waiting = Vec::new();
    for (at, each) in playbook.moves().iter().enumerate() {
        match (each.form.pad, each.form.input) {
            (Some(input), _) => taken[usize::from(each.moveset.0)] |= 1 << input.index(),
            (None, Some(chord)) => waiting.push((usize::from(each.moveset.0), reach(chord), at)),
            (None, None) => {}
        }
    }
    waiting.sort_unstable();
    for alike in waiting.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let taken = &mut taken[alike[0].0];
        let free = PadInput::ALL.get(taken.trailing_ones() as usize).copied();
        *taken |= taken.wrapping_add(1);
        alike.iter().for_each(|it| inputs[it.2] = free);
    }
    inputs
}
