//! The playbook's moves by kind, with the timing and reach that a bot weighs them by.

use std::ops::Range;

use setpiece_playbook::kinds::DiveSide;
use setpiece_playbook::{Action, Hash, Kind, Move, MoveId, Named, Part, Rules};
use setpiece_sim::Game;

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub id: MoveId,
    /// The ticks on which a touch counts as certain. One on the last ticks of the active window is
    /// the first thing that a surprise undoes.
    pub window: Range<u32>,
    /// The heights of ball, above the feet, that it could conceivably meet.
    pub heights: Range<f32>,
    /// The speed at which it throws the body at the ball.
    pub thrown: f32,
    /// 1 for a dive that always goes to the right, -1 for one to the left, and else 0.
    pub side: f32,
    /// Whether it is pressed without checking that a limb will meet the ball.
    pub always: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Repertoire {
    of: Option<Hash>,
    by_kind: Vec<Vec<Entry>>,
}

impl Repertoire {
    /// Reads the game's playbook if it is not the one that it knows, and says whether it did.
    #[inline]
    pub fn learn(&mut self, game: &Game) -> bool {
        let playbook = game.playbook();
        let is_new = self.of != Some(playbook.hash());
        if is_new {
            self.of = Some(playbook.hash());
            self.by_kind = vec![Vec::new(); Kind::ALL.len()];
            for (id, each) in playbook.iter() {
                self.by_kind[each.kind().index()].push(Entry::new(id, each, playbook.rules()));
            }
        }
        is_new
    }

    pub fn of_kind(&self, kind: Kind) -> &[Entry] {
        self.by_kind.get(kind.index()).map_or(&[], Vec::as_slice)
    }
}

impl Entry {
    fn new(id: MoveId, each: &Move, rules: &Rules) -> Self {
        let (form, window) = (&each.form, each.form.window(each.timing.duration.ticks()));
        let legs_only =
            form.limbs.iter().all(|part| matches!(part, Part::LeftLeg | Part::RightLeg));
        let heights = match each.kind() {
            Kind::Acrobatic => 3.5..10.0 + form.hitbox,
            Kind::Header if form.lunge > 0.0 => 2.0..11.0 + form.hitbox,
            Kind::Header => 4.0..11.0 + form.hitbox,
            Kind::Volley => 0.8..4.0 + form.hitbox,
            _ if legs_only => f32::MIN..2.5 + form.hitbox + form.jump / 4.0,
            _ if form.limbs.iter().all(|part| part == Part::Torso) => 2.0..6.0 + form.hitbox,
            _ => f32::MIN..f32::MAX,
        };
        let side = match &each.action {
            Action::Dive(dive) if dive.side == DiveSide::Right => 1.0,
            Action::Dive(dive) if dive.side == DiveSide::Left => -1.0,
            _ => 0.0,
        };
        let thrown = if matches!(each.kind(), Kind::Dive | Kind::Slide) {
            rules.body.sprint_speed
        } else {
            form.lunge / 2.0
        };
        Self {
            id,
            window: window.start..window.end - (window.end - window.start) / 4,
            heights,
            thrown,
            side,
            always: form.limbs.is_empty(),
        }
    }
}
