//! Each lesson can be finished with the keys that it shows, and none finishes by itself.

use glam::Vec2;
use setpiece_playbook::Kind;
use setpiece_presentation::{BindAction, GameControl, Lesson, LessonProgress, LessonRequest};
use setpiece_sim::internal::flat;
use setpiece_sim::training::Routine;
use setpiece_sim::{Game, Place, Setup, Team, Vec3};

use crate::scenario::{ME, PLAYBOOK, Scenario};

/// The steps that are done after a minute, of how many.
fn take(lesson: Lesson, mut pupil: impl FnMut(&mut Scenario, &LessonProgress)) -> [usize; 2] {
    let (mut scenario, mut progress) = (Scenario::behind_ball(1.0), LessonProgress::new(lesson));
    let setup = Setup::new(vec![Place { team: Team::Home, keeper: lesson == Lesson::Keeping }]);
    scenario.game = Game::training(PLAYBOOK.clone(), setup, Routine::default()).unwrap();
    scenario.state = scenario.game.start();
    while !progress.is_over() && scenario.state.tick().0 < 3600 {
        pupil(&mut scenario, &progress);
        scenario.play(1);
        scenario.events.drain(..).for_each(|event| progress.record(&PLAYBOOK, &event));
        for request in progress.update(&scenario.game, &scenario.state, ME) {
            match request {
                LessonRequest::Load(routine) => scenario.game.set_routine(&routine),
                LessonRequest::FetchBall => scenario.game.fetch_ball(&mut scenario.state, ME),
            }
        }
    }
    progress.steps()
}

/// Does as the card says, with no more skill than running at things and pressing when they are near.
fn follow_the_card(scenario: &mut Scenario, progress: &LessonProgress) {
    let (at, tick) = (scenario.state[ME].body.position, scenario.state.tick().0);
    let (pitch, moves) = (*scenario.game.pitch(), progress.moves(&PLAYBOOK));
    let ring = progress.ring(&pitch).map(|it| it.0).filter(|_| progress.lesson != Lesson::Keeping);
    let balls = scenario.state.balls().iter().map(|ball| (ball.position - at, ball.velocity));
    let coming = balls
        .clone()
        .filter(|ball| ball.1.x < -15.0 && ball.0.x > 0.0)
        .min_by(|a, b| a.0.x.total_cmp(&b.0.x));
    let at_feet = balls.map(|ball| flat(ball.0)).find(|gap| gap.length() < 6.0);
    let is_due = |seconds: f32| coming.is_some_and(|(gap, speed)| gap.x < -speed.x * seconds);
    let mut run_to = None;
    let taught = moves.get(usize::from(coming.is_some_and(|it| it.0.z > 0.0))).or(moves.first());
    let is_pressed = match taught.map(|&id| PLAYBOOK[id].kind()) {
        None | Some(Kind::Knock) => {
            run_to = ring.map(|ring| ring - at);
            true
        }
        Some(Kind::Shot | Kind::Pass | Kind::Throw) => tick % 90 < 40,
        Some(Kind::Dive) => is_due(0.35),
        Some(_) if progress.steps()[0] == 0 => {
            run_to = at_feet.filter(|gap| gap.length() > 2.2);
            tick % 30 == 20
        }
        Some(_) => is_due(0.25),
    };
    let corner = Vec3::new(pitch.half_length, 2.0, pitch.goal_half_width - 2.0);
    scenario.context.aim = Some(ring.unwrap_or(corner));
    scenario.context.stick =
        run_to.map_or(Vec2::ZERO, |way| Vec2::new(way.z, way.x).normalize_or_zero());
    let control = |control| (scenario.binds.control(control), progress.control() == Some(control));
    let mut chords = vec![control(GameControl::Sprint), control(GameControl::Jump)];
    if let Some(&id) = taught {
        chords.push((scenario.binds.of(BindAction::Equip(PLAYBOOK[id].moveset)), tick % 2 == 0));
        chords.extend(
            moves
                .iter()
                .map(|&it| (scenario.binds.of(BindAction::Move(it)), it == id && is_pressed)),
        );
    }
    for (chord, is_down) in chords {
        scenario.keys(&format!("{}{}", if is_down { "" } else { "-" }, chord.unwrap()));
    }
}

#[test]
fn a_pupil_who_follows_the_cards_finishes_each_lesson_within_a_minute() {
    for (lesson, title) in Lesson::ALL {
        assert!(lesson.suits(&PLAYBOOK));
        let [done, steps] = take(lesson, follow_the_card);
        assert_eq!(done, steps, "{title}");
    }
}

#[test]
fn a_pupil_who_does_nothing_finishes_no_step() {
    Lesson::ALL.iter().for_each(|it| assert_eq!(take(it.0, |_, _| {})[0], 0, "{}", it.1));
}
