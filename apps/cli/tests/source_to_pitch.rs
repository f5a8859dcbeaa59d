//! From a designer's TOML to what happens in a match.

use setpiece_compiler::{Sources, compile};
use setpiece_playbook::{Condition, Kind, MoveId, Part, Playbook, football};
use setpiece_sim::{
    Aim, Ball, Event, Events, Foot, Game, Heading, Input, MoveEvent, Play, PlayerId, Setup, State,
    Vec3,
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

/// A variant of the shipped playbook with one file.
fn varied(path: &str, text: &str) -> Playbook {
    let mut sources: Sources =
        [("variant.toml", "extends = \"..\""), (path, text)].into_iter().collect();
    sources.add_parent(Sources::builtin());
    Playbook::from_bytes(compile(&sources).playbook.unwrap().as_bytes()).unwrap()
}

struct SoloMatch {
    game: Game,
    state: State,
    spot: Vec3,
    foot: Foot,
}

impl SoloMatch {
    /// The keeper stands in their area, and everyone else is far away.
    fn new(playbook: Playbook) -> Self {
        let game = Game::new(playbook.into(), Setup::even(11)).unwrap();
        let (mut state, spot) = (game.start(), Vec3::new(-165.0, 0.0, 0.0));
        state.place_player(ME, spot, Vec3::ZERO, Heading::FORWARD);
        state.place_ball(Ball::new(spot + Vec3::Z * 50.0, Vec3::ZERO));
        Self { game, state, spot, foot: Foot::Right }
    }

    fn id(&self, name: &str) -> MoveId {
        self.game.playbook().find(name).unwrap()
    }

    /// Plays a tick, with a move's input down or up, and says whether `what` happened to the move.
    fn tick(&mut self, id: MoveId, down: bool, what: MoveEvent) -> bool {
        let (mut input, mut events) = (Input::default(), Events::default());
        input.foot = Some(self.foot);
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
fn a_moves_own_duration_and_frequency_play_as_its_categorys_would_and_leave_the_rest_alone() {
    for (table, old, new) in [("durations", "\"250ms\"", "0.6"), ("frequencies", "\"7Hz\"", "3.5")]
    {
        let own = || SoloMatch::new(varied("balance.toml", &format!("{table}.Dribble = {new}")));
        assert_eq!(own().swing("Dribble"), SoloMatch::new(edited(old, new)).swing("Dribble"));
        assert_eq!(own().swing("KnockOn"), SoloMatch::new(edited(old, old)).swing("KnockOn"));
    }
}

#[test]
fn a_teams_category_shares_a_cooldown_only_among_its_own_moves() {
    let text = "categories.chop = { extends = \"dribble\", shared_cooldown = 5, moves = [\"ChopLeft\", \"ChopRight\"] }";
    let follows = |name| {
        let mut solo = SoloMatch::new(varied("balance.toml", text));
        assert!(solo.tick(solo.id("ChopLeft"), true, MoveEvent::Started));
        (1..120).any(|tick| solo.tick(solo.id(name), tick % 2 == 0, MoveEvent::Started))
    };
    assert_eq!(["ChopRight", "KnockOn"].map(follows), [false, true]);
}

#[test]
fn the_weak_foot_kicks_more_softly_and_the_other_as_before() {
    let speed = |path, text, foot| {
        let mut solo = SoloMatch { foot, ..SoloMatch::new(varied(path, text)) };
        assert!(solo.reaches(solo.id("Shoot"), Vec3::new(2.5, 0.5, 0.0)));
        solo.state.ball().velocity.length()
    };
    let usual = speed("rules.toml", "", Foot::Right);
    for (path, text, share) in [
        ("rules.toml", "", 1.0),
        ("rules.toml", "body.weak_foot = \"70%\"", 0.7),
        ("movesets/Shoot.toml", "moves.Shoot.weak_foot = 0.5", 0.5),
    ] {
        assert_eq!(speed(path, text, Foot::Right), usual);
        let found = speed(path, text, Foot::Left) / usual;
        assert!((found - share).abs() < 0.03, "{text}: {found}");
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
