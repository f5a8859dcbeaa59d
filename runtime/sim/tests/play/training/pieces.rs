use setpiece_playbook::Ticks;
use setpiece_sim::training::PieceKind::{self, Cone, Defender, Keeper, Launcher, Target, Wall};
use setpiece_sim::training::{Piece, PieceParameter, Routine};
use setpiece_sim::{Aim, Ball, Event, Events, Game, Heading, Input, Phase, PlayerId, State, Vec3};

use super::stored::one_of_each;
use super::{game, piece, routine};
use crate::scenario::v;

const ME: PlayerId = PlayerId(0);

struct TrainingScenario {
    game: Game,
    state: State,
    input: Input,
    log: Vec<Event>,
}

impl TrainingScenario {
    fn new(pieces: &[Piece]) -> Self {
        Self::of(routine(pieces))
    }

    fn of(routine: Routine) -> Self {
        let game = game(routine);
        Self { state: game.start(), game, input: Input::default(), log: Vec::new() }
    }

    fn run(&mut self, ticks: u32) -> &mut Self {
        let mut events = Events::default();
        for _ in 0..ticks {
            self.game.step(&mut self.state, &[self.input], &mut events);
            self.log.extend(events.iter());
        }
        self
    }

    fn send(&mut self, from: Vec3, velocity: Vec3) -> &mut Self {
        self.state.place_ball(Ball::new(from, velocity));
        self
    }

    /// Has the player shoot the ball at their feet.
    fn shoot(&mut self, at: Vec3) -> &mut Self {
        self.input.aim = Some(Aim::at(at));
        self.input.held = self.game.playbook().find("shot");
        self.input.equip = self.input.held.map(|id| self.game.playbook()[id].moveset);
        self.run(20).input = Input::default();
        self
    }

    fn count(&self, kind: PieceKind) -> usize {
        self.log.iter().filter(|event| matches!(event, Event::Piece(_, it) if *it == kind)).count()
    }
}

#[test]
fn a_launcher_fires_at_its_interval_with_its_force_and_direction() {
    let launcher = Piece::new(Launcher, Vec3::ZERO, 90.0).with(PieceParameter::Interval, 0.5);
    let mut session = TrainingScenario::new(&[launcher
        .with(PieceParameter::Force, 60.0)
        .with(PieceParameter::Loft, 30.0)]);
    assert_eq!(session.run(29).state.balls().len(), 1);
    let velocity = session.run(1).state.balls()[1].velocity;
    assert!(velocity.abs_diff_eq(v(0.0, 30.0, 52.0), 1.0), "{velocity}");
    assert_eq!(session.run(90).count(Launcher), 4);
}

#[test]
fn at_most_twelve_launched_balls_are_alive_and_the_oldest_goes_first() {
    let launcher = piece(Launcher, -60.0, 30.0)
        .with(PieceParameter::Interval, 0.25)
        .with(PieceParameter::Force, 40.0);
    let mut session = TrainingScenario::new(&[launcher]);
    let (ball, twelve) = (*session.state.ball(), session.run(12 * 15 + 14).state.clone());
    assert_eq!(twelve.balls().len(), 1 + 12);

    let after = session.run(1).state.balls();
    assert_eq!((after.len(), after[0]), (1 + 12, ball));
    for (now, was) in after[1..].iter().zip(&twelve.balls()[2..]) {
        assert!(now.position.distance(was.position) < 0.7);
    }
    assert!(after[1].position.distance(twelve.balls()[1].position) > 1.0);
}

#[test]
fn no_speed_takes_a_ball_through_a_piece() {
    for kind in [Cone, Wall, Defender, Keeper, Target] {
        for speed in (30..=300).step_by(9) {
            let mut session =
                TrainingScenario::new(&[piece(kind, 0.0, 0.0).with(PieceParameter::Span, 0.0)]);
            let height = if kind == Target { 2.0 } else { 0.8 };
            session.send(v(3.0, height, 0.0), v(-speed as f32, 0.0, 0.0)).run(8);
            let ball = session.state.ball();
            assert!(ball.position.x > 0.0 && ball.velocity.x > 0.0, "{kind:?} at {speed}");
            assert_eq!(session.count(kind), 1);
        }
    }
}

#[test]
fn a_wall_adds_its_force_stops_a_player_and_can_be_cleared() {
    let back = |force, up| {
        let mut session =
            TrainingScenario::new(&[piece(Wall, 0.0, 0.0).with(PieceParameter::Force, force)]);
        session.send(v(8.0, 1.0, 3.0), v(-40.0, up, 0.0)).run(14).state.ball().velocity.x
    };
    assert!((back(20.0, 5.0) - back(0.0, 5.0) - 20.0).abs() < 1.0);
    assert!(back(0.0, 40.0) < 0.0);

    let mut session = TrainingScenario::new(&[piece(Wall, 0.0, 0.0)]);
    (session.input.run, session.input.sprint) = (Some(Heading::BACKWARD), true);
    let stopped = session.run(240).state[ME].body.position.x;
    assert!((0.5..2.0).contains(&stopped), "{stopped}");
}

#[test]
fn a_defender_patrols_its_line_and_knocks_a_still_ball_off_it() {
    let mut session = TrainingScenario::new(&[Piece::new(Defender, Vec3::ZERO, 90.0)]);
    session.send(v(0.0, 0.5, 5.0), Vec3::ZERO);
    for across in [8.0, 0.0, -8.0, 0.0] {
        session.run(60);
        let at = session.game.pieces(&session.state).next().unwrap().position;
        assert!(at.abs_diff_eq(v(0.0, 0.0, across), 0.01), "{at}");
    }
    assert!(session.state.ball().position.z > 15.0);
}

#[test]
fn a_keeper_gets_across_to_a_shot_only_if_it_is_quick_enough() {
    for (speed, saves) in [(14.0, 1), (2.0, 0)] {
        let mut session =
            TrainingScenario::new(&[piece(Keeper, 0.0, 0.0).with(PieceParameter::Force, speed)]);
        session.send(v(30.0, 2.0, 0.0), v(-55.0, 10.0, 11.0)).run(60);
        assert_eq!(session.count(Keeper), saves);
        assert_eq!(session.state.ball().position.x > 0.0, saves == 1);
    }
}

#[test]
fn a_target_counts_a_players_shot_and_not_a_launchers() {
    let ahead = TrainingScenario::new(&[]).state.ball().position.x + 12.0;
    let mut session = TrainingScenario::new(&[piece(Target, ahead, 0.0)]);
    assert_eq!(session.shoot(v(ahead, 2.0, 0.0)).run(90).state.targets_hit(), 1);

    let mut session = TrainingScenario::new(&[piece(Target, 10.0, 0.0), piece(Launcher, 0.0, 0.0)]);
    assert_eq!((session.run(240).count(Target), session.state.targets_hit()), (1, 0));
}

#[test]
fn nothing_is_called_and_a_ball_that_is_in_the_net_or_gone_comes_back() {
    let mut session = TrainingScenario::new(&[]);
    let (pitch, start) = (*session.game.pitch(), *session.state.ball());
    session.send(v(0.0, 0.5, pitch.half_width - 1.0), v(0.0, 0.0, 60.0)).run(60);
    assert_eq!((*session.state.ball(), &session.log[..]), (start, &[][..]));

    let spot = v(pitch.half_length - 20.0, 0.0, 0.0);
    session.state.place_player(ME, spot, Vec3::ZERO, Heading::FORWARD);
    session.game.fetch_ball(&mut session.state, ME);
    session.shoot(v(pitch.half_length, 3.0, 0.0)).run(180);
    assert_eq!((session.state.score(), session.state.phase()), ([1, 0], Phase::Playing));
    assert!(session.state.ball().position.distance(session.state[ME].body.position) < 4.0);
    assert!(!session.log.iter().any(|event| matches!(event, Event::Referee(..))));
}

#[test]
fn a_session_is_predicted_exactly_and_reaches_its_pinned_hash() {
    let mut session = TrainingScenario::of(one_of_each());
    let (mut predicted, mut events) = (session.state.clone(), Events::default());
    for tick in 0..1200 {
        session.input.run = Some(Heading((128 + tick / 4) as u8));
        session.game.predict(&mut predicted, ME, session.input, &mut events);
        assert_eq!(session.run(1).state, predicted);
    }
    assert!(session.count(Keeper) > 0 && session.count(Launcher) == 40);
    assert_eq!((predicted.tick(), predicted.hash()), (Ticks(1200), 13_263_881_678_918_979_452));
}
