//! From a designer's TOML to what happens in a match.

use setpiece_compiler::{Sources, compile};
use setpiece_playbook::{Condition, Kind, MoveId, Part, Playbook, football};
use setpiece_sim::{
    Aim, Ball, Event, Events, Game, Heading, Input, MoveEvent, Play, PlayerId, Setup, State, Vec3,
};

/// The home keeper, who may use every shipped move.
const ME: PlayerId = PlayerId(0);

/// The shipped playbook with one line of `[categories.dribble]` changed.
fn edited(old: &str, new: &str) -> Playbook {
    let mut sources = Sources::default();
    for &(path, text) in football::FILES {
        match text.split_once("[categories.dribble]") {
            Some((head, tail)) => sources
                .add(path, format!("{head}[categories.dribble]{}", tail.replacen(old, new, 1))),
            None => sources.add(path, text),
        };
    }
    let compiled = compile(&sources).playbook.unwrap();
    Playbook::from_bytes(compiled.as_bytes()).unwrap()
}

struct SoloMatch {
    game: Game,
    state: State,
    spot: Vec3,
}

impl SoloMatch {
    /// The keeper stands in their area, and everyone else is far away.
    fn new(playbook: Playbook) -> Self {
        let game = Game::new(playbook.into(), Setup::even(11)).unwrap();
        let (mut state, spot) = (game.start(), Vec3::new(-165.0, 0.0, 0.0));
        state.place_player(ME, spot, Vec3::ZERO, Heading::FORWARD);
        state.place_ball(Ball::new(spot + Vec3::Z * 50.0, Vec3::ZERO));
        Self { game, state, spot }
    }

    fn id(&self, name: &str) -> MoveId {
        self.game.playbook().find(name).unwrap()
    }

    /// Plays a tick, with a move's input down or up, and says whether `what` happened to the move.
    fn tick(&mut self, id: MoveId, down: bool, what: MoveEvent) -> bool {
        let (mut input, mut events) = (Input::default(), Events::default());
        input.held = down.then_some(id);
        input.equip = Some(self.game.playbook()[id].moveset);
        input.aim = Some(Aim::at(self.spot + Vec3::X * 60.0));
        self.game.step(&mut self.state, &[input], &mut events);
        events.contains(&Event::Move(Play { player: ME, id }, what))
    }

    /// The ticks from one start of a move to the next, when its input is hammered.
    fn period(mut self, name: &str) -> usize {
        let id = self.id(name);
        (0..600).filter(|tick| self.tick(id, tick % 2 == 0, MoveEvent::Started)).nth(1).unwrap()
    }

    /// The right leg's swing, in degrees, on each tick that a move lasts.
    fn swing(mut self, name: &str) -> Vec<f32> {
        let id = self.id(name);
        let angles = (0..600).map_while(|_| {
            self.tick(id, true, MoveEvent::Started);
            self.state[ME]
                .moves
                .current
                .map(|_| self.state[ME].rig.angles(Part::RightLeg)[0].to_degrees())
        });
        angles.collect()
    }

    /// Whether a move plays a still ball that appears at `offset` as its window opens.
    fn reaches(&mut self, id: MoveId, offset: Vec3) -> bool {
        let each = self.game.playbook()[id].clone();
        let window = each.form.window(each.timing.duration.ticks());
        if each.conditions().contains(Condition::BallHigh) {
            self.state.place_ball(Ball::new(self.spot + Vec3::new(7.0, 9.0, 0.0), Vec3::ZERO));
        }
        (0..window.end).any(|tick| {
            if tick == window.start.max(1) {
                self.state.place_ball(Ball::new(self.spot + offset, Vec3::ZERO));
            }
            self.tick(id, tick == 0, MoveEvent::Touched)
        })
    }
}

#[test]
fn the_match_obeys_a_new_dribble_cooldown() {
    let periods = |new| {
        ["ChopRight", "Rainbow", "DragBack", "Pass"]
            .map(|name| SoloMatch::new(edited("\"400ms\"", new)).period(name))
    };
    assert_eq!(periods("\"400ms\""), [24, 72, 42, 30]);
    // Rainbow's cooldown is a formula on the category's. DragBack has its own, and Pass is in another.
    assert_eq!(periods("\"900ms\""), [54, 162, 42, 30]);
}

#[test]
fn the_match_obeys_a_new_dribble_duration() {
    let ticks = |new| SoloMatch::new(edited("\"250ms\"", new)).swing("Dribble").len();
    assert_eq!([ticks("\"250ms\""), ticks("0.6")], [15, 36]);
}

#[test]
fn the_match_obeys_a_new_dribble_frequency() {
    for (text, hertz) in [("\"7Hz\"", 7.0), ("3.5", 3.5)] {
        for (tick, found) in
            SoloMatch::new(edited("\"7Hz\"", text)).swing("Dribble").into_iter().enumerate()
        {
            let phase = std::f32::consts::TAU * hertz * (tick + 1) as f32 / 60.0;
            let exact = 38.0 * (1.0 - (1.0 + phase) * (-phase).exp());
            assert!((found - exact).abs() < 0.02, "{hertz} Hz, tick {tick}: {found} for {exact}");
        }
    }
}

#[test]
fn every_shipped_move_reaches_the_ball_that_it_is_for() {
    let playbook = compile(&Sources::builtin()).playbook.unwrap();
    let missed =
        playbook.iter().filter(|(_, each)| !each.form.limbs.is_empty()).filter(|&(id, each)| {
            let offsets: &[[f32; 3]] = match (each.kind(), each.name.as_str()) {
                (_, "DivingHeader") => &[[6.0, 3.5, 0.0]],
                (_, "DiveHighLeft" | "DiveHighRight") => &[[0.0, 8.5, 5.0], [0.0, 8.5, -5.0]],
                (_, "HighCatch") => &[[1.0, 9.0, 0.0]],
                (_, "ChestTrap" | "Catch" | "JumpBlock") => &[[1.0, 4.5, 0.0]],
                (_, "ThighTrap") | (Kind::Volley, _) => &[[2.5, 2.5, 0.0]],
                (Kind::Header | Kind::Acrobatic, _) => &[[0.5, 6.5, 0.0]],
                (Kind::Dive, _) => &[[0.0, 3.0, 6.0], [0.0, 3.0, -6.0]],
                (Kind::Block, _) => &[[1.0, 5.5, 0.0]],
                _ => &[[2.5, 0.5, 0.0]],
            };
            !offsets
                .iter()
                .any(|&offset| SoloMatch::new(playbook.clone()).reaches(id, offset.into()))
        });
    assert_eq!(missed.map(|each| each.1.name.as_str()).collect::<Vec<_>>(), [""; 0]);
}
