//! A reader of snapshots that follows `docs/reference/wire.md` and shares no code with the simulation's.

use setpiece_playbook::Draft;
use setpiece_sim::{Events, Vec3};

use crate::determinism::{game, step};

type Steps = [i64; 3];

struct Bits<'a>(&'a [u8], usize);

impl Bits<'_> {
    fn take(&mut self, count: usize) -> i64 {
        self.1 += count;
        let bit = |at: usize| i64::from(self.0[at / 8] >> (at % 8) & 1);
        (self.1 - count..self.1).rev().fold(0, |value, at| value << 1 | bit(at))
    }

    fn flag(&mut self) -> bool {
        self.take(1) == 1
    }

    fn optional(&mut self, count: usize) -> Option<i64> {
        self.flag().then(|| self.take(count))
    }

    fn skip(&mut self, fixed: usize, optional: &[usize]) {
        self.1 += fixed;
        optional.iter().for_each(|&count| _ = self.optional(count));
    }

    fn golomb(&mut self, order: usize) -> i64 {
        let width = order + std::iter::repeat_with(|| self.flag()).take_while(|&more| more).count();
        (1 << width) + self.take(width) - (1 << order)
    }

    fn near(&mut self, guess: i64, order: usize) -> i64 {
        let zigzag = self.golomb(order);
        guess + (zigzag >> 1 ^ -(zigzag & 1))
    }

    fn vector(&mut self, guess: Steps, order: usize, aloft: bool) -> Steps {
        [0, 1, 2].map(|at| if at == 1 && !aloft { 0 } else { self.near(guess[at], order) })
    }

    fn call(&mut self) {
        self.skip(3 + 1 + 32, &[5, 2]);
    }

    fn phase(&mut self) {
        match self.take(3) {
            1 => self.skip(1 + 3 + 1 + 5 + 32, &[13, 13]),
            2 => self.skip(1, &[13]),
            3 | 4 | 6 => self.skip(0, &[13]),
            _ => {}
        }
    }

    fn referee(&mut self) {
        self.take(1);
        if self.flag() && self.take(3) >= 4 {
            self.skip(1 + 3 * 5, &[]);
            (0..2).for_each(|_| self.skip(8 + 20, &[]));
        }
        if self.flag() {
            self.call();
            self.take(3);
        }
        if self.flag() {
            self.skip(1 + 8 + 8, &[32; 4]);
        }
        self.skip(16, &[5]);
        if self.flag() {
            self.call();
            self.take(8);
        }
        self.skip(0, &[32, 13, 13, 22, 2 + 5]);
        if self.flag() {
            self.skip(1 + 2, &[32, 32]);
            self.skip(2, &[5]);
        }
    }
}

/// A ball or a body. Its position is in `per_stud` steps.
#[derive(Clone, Copy, Default)]
struct DecodedMotion {
    position: Steps,
    per_stud: i64,
    velocity: Steps,
    facing: i64,
    /// The running move and its age.
    running: Option<(i64, i64)>,
}

impl DecodedMotion {
    fn onward(&self, velocity: Steps, ticks: i64, places: i64, speeds: i64) -> Steps {
        [0, 1, 2].map(|at| {
            let way = (self.velocity[at] + velocity[at]) * ticks * places + 60 * speeds;
            (self.position[at] * places).div_euclid(self.per_stud.max(1))
                + way.div_euclid(120 * speeds)
        })
    }

    fn place(&self) -> Vec3 {
        Vec3::from_array(self.position.map(|steps| steps as f32 / self.per_stud.max(1) as f32))
    }
}

#[derive(Default)]
struct DecodedState {
    tick: i64,
    ball: DecodedMotion,
    bodies: [DecodedMotion; 22],
}

impl DecodedState {
    fn read(&mut self, bytes: &[u8]) {
        let bits = &mut Bits(bytes, 0);
        let elapsed = bits.golomb(2);
        let ticks = elapsed.min(64);
        self.tick += elapsed;
        bits.optional(32);
        if bits.flag() {
            bits.phase();
        }
        if bits.flag() {
            bits.referee();
        }

        assert_eq!((bits.flag(), bits.take(4)), (false, 1), "a match has no drill, and one ball");
        let (was, ball) = (self.ball, &mut self.ball);
        if bits.flag() {
            ball.velocity = bits.vector(was.velocity, 6, true);
        }
        if bits.flag() {
            ball.position = bits.vector(was.onward(ball.velocity, ticks, 1024, 256), 4, true);
            ball.per_stud = 1024;
        }
        if bits.flag() {
            bits.vector([0; 3], 3, true);
        }
        if bits.flag() {
            bits.skip(2, &[5, 5, 17, 13]);
            bits.take(4);
        }

        for body in &mut self.bodies {
            let was = *body;
            body.running = was.running.map(|(id, age)| (id, age + ticks));
            if bits.flag() {
                bits.take(2 + 1);
                body.running = bits.flag().then(|| (bits.take(12), bits.take(10)));
                if body.running.is_some() {
                    bits.optional(13);
                    bits.take(8 + 4 + 4);
                }
                bits.optional(13);
            }
            if bits.flag() {
                let aloft = bits.flag();
                if bits.flag() {
                    body.facing = bits.near(was.facing, 3).rem_euclid(256);
                }
                if bits.flag() {
                    body.velocity = bits.vector(was.velocity, 2, aloft);
                }
                body.per_stud = if body.velocity == [0; 3] { 256 } else { 32 };
                let guess = was.onward(body.velocity, ticks, body.per_stud, 2);
                body.position =
                    bits.vector(guess, usize::from(body.velocity != was.velocity), aloft);
            }
        }
        assert_eq!(bits.1.div_ceil(8), bytes.len());
    }
}

#[test]
fn a_reader_written_from_the_page_follows_a_match_through_its_deltas() {
    let game = game(&Draft::one_of_each_kind(), 11, 5);
    let (mut state, mut events) = (game.start(), Events::default());
    let (mut picture, mut base) = (DecodedState::default(), None);
    for gap in (0..1500).map(|at| [2, 2, 4, 14][at % 4]) {
        (0..gap).for_each(|_| step(&game, &mut state, &mut events));
        let mut bytes = Vec::new();
        game.write_shared(&state, base.replace(state.clone()).as_ref(), &mut bytes);
        picture.read(&bytes);

        assert_eq!(
            (picture.tick, picture.ball.place()),
            (state.tick().0.into(), state.ball().position)
        );
        for (body, player) in picture.bodies.iter().zip(state.players()) {
            let running = player.moves.current.map(|it| (it.id.0.into(), it.age.into()));
            assert_eq!((body.facing, body.running), (player.body.facing.0.into(), running));
            assert!(body.place().abs_diff_eq(player.body.position, 1.0 / 64.0));
        }
    }
}
