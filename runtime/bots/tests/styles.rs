//! What a style, a habit and a level of skill each do to a team's play.

use setpiece_bots::{BotSkill, Habit, MoveCatalog, Squad, Style, Tendency};
use setpiece_playbook::{Action, Condition, Draft, Kind, MoveDraft, MoveId, Set, Ticks};
use setpiece_sim::{Event, Events, Game, MoveEvent, Phase, Setup, State, Team};

fn game(change: impl FnOnce(&mut Draft), minutes: u32) -> Game {
    let (mut draft, mut setup) = (Draft::one_of_each_kind(), Setup::even(3));
    change(&mut draft);
    setup.length = Ticks(minutes * 3600);
    Game::new(draft.build().unwrap().into(), setup).unwrap()
}

fn move_of(draft: &mut Draft, kind: Kind) -> &mut MoveDraft {
    draft.moves.iter_mut().find(|each| each.action.kind() == kind).unwrap()
}

fn id(game: &Game, name: &str) -> MoveId {
    game.playbook().find(name).unwrap()
}

/// Plays a match in which the home team has `change` made to its style, and shows `watch` each event.
fn play(game: &Game, change: impl FnOnce(&mut Style), mut watch: impl FnMut(&State, Event)) {
    let mut styles = [Style::untrained(), Style::untrained()];
    change(&mut styles[0]);
    let mut squad = Squad::new(game).with_styles(styles);
    let (mut state, mut events) = (game.start(), Events::default());
    while !state.is_over() {
        let inputs = squad.think(game, &state);
        game.step(&mut state, inputs, &mut events);
        events.iter().for_each(|&event| watch(&state, event));
    }
}

/// How often each team starts a move in open play, when the home team has a habit with it.
fn uses(game: &Game, name: &str, habit: Habit) -> [u32; 2] {
    let (id, mut uses) = (id(game, name), [0; 2]);
    let count = |state: &State, event| {
        if let Event::Move(by, MoveEvent::Started) = event {
            let counts = by.id == id && state.phase() == Phase::Playing;
            uses[game.place(by.player).team.index()] += u32::from(counts);
        }
    };
    play(game, |style| style.habits.push((id, habit)), count);
    uses
}

#[test]
fn the_usual_styles_differ_and_stay_within_the_table_s_ranges() {
    let usual = Style::usual();
    assert!(usual.len() > 1 && usual.windows(2).all(|pair| pair[0] != pair[1]));
    for &tendency in Tendency::ALL {
        let row = tendency.row();
        assert_eq!(Tendency::named(row.name), Some(tendency));
        for value in usual.iter().map(|style| style[tendency]).chain([row.untrained]) {
            assert!((row.low..=row.high).contains(&value), "{} is {value}", row.name);
        }
    }
}

#[test]
fn bots_play_on_at_either_end_of_every_range() {
    for is_high in [false, true] {
        let extreme = |style: &mut Style| {
            for &tendency in Tendency::ALL {
                style[tendency] = if is_high { tendency.row().high } else { tendency.row().low };
            }
        };
        let (game, mut touches) = (game(|_| {}, 2), 0);
        play(&game, extreme, |_, event| {
            if let Event::Move(by, MoveEvent::Touched) = event {
                touches += u32::from(game.place(by.player).team == Team::Home);
            }
        });
        assert!(touches > 15, "{touches}");
    }
}

#[test]
fn a_move_is_a_way_to_travel_only_if_it_was_measured_to_be_faster() {
    let fast = game(|draft| move_of(draft, Kind::Feint).form.mobility = 1.6, 2);
    let suits = |game: &Game| {
        let id = id(game, "feint");
        MoveCatalog::new(game).suits(id, &game.playbook()[id], Habit::Travel)
    };
    assert!(suits(&fast) && !suits(&game(|_| {}, 2)));
    let [travellers, others] = uses(&fast, "feint", Habit::Travel);
    assert!(travellers > 100 && others < 10, "{travellers} and {others}");
}

#[test]
fn a_team_avoids_spams_or_challenges_with_a_move_as_its_habit_is() {
    let game = game(|_| {}, 30);
    let [avoiders, others] = uses(&game, "tackle", Habit::Avoid);
    assert!(avoiders == 0 && others > 5, "{avoiders} and {others}");
    let [spammers, others] = uses(&game, "block", Habit::Spam);
    assert!(spammers > 3 * others + 10, "{spammers} and {others}");

    let (trap, mut taken, mut owner) = (id(&game, "trap"), [0; 2], None);
    let habits = [(trap, Habit::Challenge), (trap, Habit::Favour)];
    let count = |state: &State, event| {
        let Event::Move(by, what) = event else { return };
        let team = game.place(by.player).team;
        let is_theirs = owner == Some(team.other());
        taken[team.index()] += u32::from(by.id == trap && what == MoveEvent::Started && is_theirs);
        owner = state.ball().owner.map(|owner| game.place(owner).team);
    };
    play(&game, |style| style.habits.extend(habits), count);
    assert!(taken[0] > 2 * taken[1] + 5, "{taken:?}");
}

#[test]
fn a_team_shoots_from_range_with_a_move_of_any_kind() {
    let flat_and_fast = |draft: &mut Draft| {
        let Action::Lob(lob) = &mut move_of(draft, Kind::Lob).action else { unreachable!() };
        (lob.speed, lob.lift) = (250.0, 6.0);
    };
    let (game, mut shots) = (game(flat_and_fast, 3), [0; 2]);
    let lob = id(&game, "lob");
    let count = |_: &State, event| {
        if let Event::Shot { by, .. } = event {
            shots[game.place(by.player).team.index()] += u32::from(by.id == lob);
        }
    };
    play(&game, |style| style.habits.push((lob, Habit::ShootFromRange)), count);
    assert!(shots[0] > 3 * shots[1] + 5, "{shots:?}");
}

#[test]
fn bots_jump_to_play_a_move_that_needs_them_in_the_air() {
    let airborne = Set::of(&[Condition::Airborne]);
    let game = game(|draft| move_of(draft, Kind::Header).form.when = airborne, 10);
    let (header, mut touches) = (id(&game, "header"), 0);
    let count = |_: &State, event| {
        touches +=
            u32::from(matches!(event, Event::Move(by, MoveEvent::Touched) if by.id == header));
    };
    play(&game, |_| {}, count);
    assert!(touches > 0);
}

#[test]
fn each_level_beats_the_one_below() {
    for levels in [[BotSkill::HARD, BotSkill::NORMAL], [BotSkill::NORMAL, BotSkill::EASY]] {
        let (playbook, mut setup) = (Draft::one_of_each_kind().build().unwrap(), Setup::even(5));
        setup.length = Ticks(60 * 3600);
        let game = Game::new(playbook.into(), setup).unwrap();
        let styles = [Style::untrained(), Style::untrained()];
        let mut squads =
            levels.map(|level| Squad::new(&game).with_skill(level).with_styles(styles.clone()));
        let (mut state, mut events) = (game.start(), Events::default());
        while !state.is_over() {
            let think = |(id, place): (_, setpiece_sim::Place)| {
                squads[place.team.index()].think_for(id, &game, &state)
            };
            let inputs: Vec<_> = game.setup().players().map(think).collect();
            game.step(&mut state, &inputs, &mut events);
        }
        let [better, worse] = state.score();
        assert!(better > 2 * worse, "{better} to {worse}");
    }
}
