//! The playbook's moves by kind, with the timing and reach that a bot judges them by.

use std::ops::Range;

use setpiece_playbook::{Hash, Kind, Move, MoveId, Named, Part, Playbook, Rules};
use setpiece_sim::Game;

use super::kinds::KindTraits;

/// What a bot works out about a move once for each playbook.
#[derive(Clone, Debug)]
pub(super) struct MoveProfile {
    pub id: MoveId,
    /// The ticks on which a touch counts as certain. The last quarter of the active window is
    /// left out, because a small change in the ball's path would turn a touch there into a miss.
    pub window: Range<u32>,
    /// The heights of ball, above the feet, that it could conceivably meet.
    pub heights: Range<f32>,
    /// The speed at which it throws the body at the ball.
    pub body_speed: f32,
    /// 1 for a dive that always goes to the right, -1 for one to the left, and else 0.
    pub side: f32,
    /// Whether its input is held after the press, to charge it.
    pub is_held: bool,
    /// Whether it is pressed without checking that a limb will meet the ball.
    pub skips_dry_run: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct MoveCatalog {
    playbook: Option<Hash>,
    by_kind: Vec<Vec<MoveProfile>>,
}

impl MoveCatalog {
    /// Reads the game's playbook if it is not the one that it knows, and says whether it did.
    #[inline]
    pub fn update(&mut self, game: &Game) -> bool {
        let is_new = self.playbook != Some(game.playbook().hash());
        if is_new {
            self.rebuild(game.playbook());
        }
        is_new
    }

    #[cold]
    fn rebuild(&mut self, playbook: &Playbook) {
        self.playbook = Some(playbook.hash());
        self.by_kind = vec![Vec::new(); Kind::ALL.len()];
        for (id, each) in playbook.iter() {
            self.by_kind[each.kind().index()].push(MoveProfile::new(id, each, playbook.rules()));
        }
    }

    pub(super) fn of_kind(&self, kind: Kind) -> &[MoveProfile] {
        self.by_kind.get(kind.index()).map_or(&[], Vec::as_slice)
    }
}

impl MoveProfile {
    fn new(id: MoveId, each: &Move, rules: &Rules) -> Self {
        let (form, window) = (&each.form, each.form.window(each.timing.duration.ticks()));
        let legs_only =
            form.limbs.iter().all(|part| matches!(part, Part::LeftLeg | Part::RightLeg));
        let traits = KindTraits::of(each);
        let heights = match traits.heights {
            Some(heights) => heights.start..heights.end + form.hitbox,
            None if legs_only => f32::MIN..2.5 + form.hitbox + form.jump / 4.0,
            None if form.limbs.iter().all(|part| part == Part::Torso) => 2.0..6.0 + form.hitbox,
            None => f32::MIN..f32::MAX,
        };
        let body_speed =
            if traits.throws_body { rules.body.sprint_speed } else { form.lunge / 2.0 };
        Self {
            id,
            window: window.start..window.end - (window.end - window.start) / 4,
            heights,
            body_speed,
            side: traits.side,
            is_held: traits.is_held,
            skips_dry_run: form.limbs.is_empty(),
        }
    }
}
