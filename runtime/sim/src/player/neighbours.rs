//! Finds the players who are close together, without trying every pair on every tick.
//!
//! This is a neighbour list (Verlet, 1967): the pairs are listed with room to spare, and the list
//! holds until someone has moved far enough to use up their half of that room.

use arrayvec::ArrayVec;

use super::ground_vectors::GroundVectors;
use crate::MAX_PLAYERS;
use crate::lanes::set_bits;

/// How far a player can move before the pairs are listed again.
const DRIFT: f32 = 4.0;
/// Far more than the rounding of any distance on a pitch.
const SLACK: f32 = 0.1;

/// The pairs of players who were near each other when they were last listed.
#[derive(Clone, Default)]
pub(super) struct Neighbours {
    /// The places, the number of players and the distance that they were listed for.
    places: GroundVectors,
    count: usize,
    apart: f32,
    /// Each pair, the later in the line-up first, in rising order of both.
    pairs: ArrayVec<[u8; 2], { MAX_PLAYERS * (MAX_PLAYERS - 1) / 2 }>,
}

impl Neighbours {
    /// Gives `each` every two of the first `count` places that are less than `apart` from each other.
    #[inline]
    pub fn for_close_pairs(
        &mut self,
        places: &GroundVectors,
        count: usize,
        apart: f32,
        mut each: impl FnMut(usize, usize),
    ) {
        if (count, apart) != (self.count, self.apart) || places.has_left(&self.places, count, DRIFT)
        {
            self.list(places, count, apart);
        }
        for pair in &self.pairs {
            let [a, b] = pair.map(usize::from);
            if places.get(a).distance_squared(places.get(b)) < apart * apart {
                each(a, b);
            }
        }
    }

    #[inline(never)]
    fn list(&mut self, places: &GroundVectors, count: usize, apart: f32) {
        self.places.clone_from(places);
        (self.count, self.apart) = (count, apart);
        self.pairs.clear();
        for a in 1..count {
            for b in set_bits(places.within(a, places.get(a), apart + 2.0 * DRIFT + SLACK)) {
                self.pairs.push([a as u8, b as u8]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use setpiece_playbook::Ticks;

    use super::*;
    use crate::{PlayerId, PlayerRng};

    #[test]
    fn the_list_gives_the_pairs_that_trying_them_all_does() {
        let (mut places, mut neighbours) = (GroundVectors::default(), Neighbours::default());
        let (mut pairs, mut lists) = (0, 0);
        for tick in 0..20_000 {
            let count = 1 + tick as usize / 400 % MAX_PLAYERS;
            let apart = [2.0, 0.5, 6.0][tick as usize / 700 % 3];
            for lane in 0..count {
                let rng = PlayerRng::new(1, Ticks(tick / 30), PlayerId(lane as u8));
                let target = Vec2::new(rng.signed(0), rng.signed(1)) * 30.0;
                let pace = if tick % 500 == 0 { 40.0 } else { 0.5 };
                places.set(lane, places.get(lane).move_towards(target, pace));
            }
            let (mut found, before) = (Vec::new(), neighbours.places.get(0));
            neighbours.for_close_pairs(&places, count, apart, |a, b| found.push((a, b)));
            let all = (0..count).flat_map(|a| (0..a).map(move |b| (a, b)));
            let is_close =
                |&(a, b): &_| places.get(a).distance_squared(places.get(b)) < apart * apart;
            assert_eq!(found, all.filter(is_close).collect::<Vec<_>>(), "tick {tick}");
            pairs += found.len();
            lists += u32::from(neighbours.places.get(0) != before);
        }
        assert!(pairs > 10_000 && lists < 4000, "{pairs} pairs from {lists} lists");
    }
}
