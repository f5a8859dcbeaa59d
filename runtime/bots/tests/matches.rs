//! Whole matches between bots, with no network.

use setpiece_bots::{Bot, Squad, Style, Tendency};
use setpiece_playbook::{Action, Category, Draft, Kind, Micros, MoveDraft, Ticks};
use setpiece_sim::{Event, Events, Game, MoveEvent, Setup, State, Tally, Team};

struct Played {
    game: Game,
    state: State,
    tally: Tally,
    /// The most ticks between two touches.
    longest_wait: u32,
}

/// Bots whose play does not change when the usual styles are trained again. One team likes tricks.
fn untrained(game: &Game) -> Squad {
    let mut showy = Style::untrained();
    showy[Tendency::TakeOns] = Tendency::TakeOns.row().high;
    Squad::new(game).with_styles([Style::untrained(), showy])
}

fn play(draft: &Draft, team_size: u8, minutes: u32) -> Played {
    let mut setup = Setup::even(team_size);
    setup.length = Ticks(minutes * 3600);
    let game = Game::new(draft.build().unwrap().into(), setup).unwrap();
    let mut squad = untrained(&game);
    let (mut state, mut events, mut tally) = (game.start(), Events::default(), Tally::new(&game));
    let (mut last_touch, mut longest_wait) = (0, 0);
    while !state.is_over() {
        let inputs = squad.think(&game, &state);
        game.step(&mut state, inputs, &mut events);
        tally.record(&events);
        longest_wait = longest_wait.max(state.tick().0 - last_touch);
        if events.iter().any(|event| matches!(event, Event::Move(_, MoveEvent::Touched))) {
            last_touch = state.tick().0;
        }
    }
    Played { game, state, tally, longest_wait }
}

#[test]
fn bots_keep_the_ball_moving_at_every_team_size() {
    for team_size in [1, 2, 5, 11] {
        let played = play(&Draft::one_of_each_kind(), team_size, 1);
        assert!(played.longest_wait < 600, "{team_size} a side waited {}", played.longest_wait);
    }
}

#[test]
fn bots_score_and_most_of_their_presses_meet_the_ball() {
    let Played { game, state, tally, .. } = play(&Draft::one_of_each_kind(), 5, 30);
    assert!(state.score().iter().all(|&goals| goals > 0), "{:?}", state.score());
    let uses: u32 = tally.moves().iter().map(|each| each.uses).sum();
    assert!(tally.touches() * 10 > uses * 7, "{} touches in {uses} uses", tally.touches());
    for (id, each) in game.playbook().iter() {
        let rare = matches!(each.kind(), Kind::Acrobatic | Kind::Block | Kind::Skill);
        assert!(rare || tally[id].uses > 0, "no {} was used", each.kind());
    }
}

#[test]
fn bots_play_the_same_match_whatever_the_moves_are_called() {
    let mut renamed = Draft::one_of_each_kind();
    // A prefix keeps the moves in the same order, and so keeps their ids.
    renamed.moves.iter_mut().for_each(|each| each.name.insert_str(0, "größer "));
    assert_eq!(
        play(&renamed, 3, 1).state.hash(),
        play(&Draft::one_of_each_kind(), 3, 1).state.hash()
    );
}

#[test]
fn bots_play_with_whatever_moves_there_are() {
    let mut draft = Draft::one_of_each_kind();
    draft.moves.retain(|each| each.action.kind() == Kind::Lob);
    assert!(play(&draft, 2, 1).tally.touches() > 10);
}

#[test]
fn a_squad_plays_as_separate_bots_would() {
    compare_a_squad_with_separate_bots(4);
}

#[test]
fn a_squad_plays_as_separate_bots_would_in_a_large_match() {
    compare_a_squad_with_separate_bots(11);
}

fn compare_a_squad_with_separate_bots(team_size: u8) {
    let playbook = Draft::one_of_each_kind().build().unwrap();
    let game = Game::new(playbook.into(), Setup::even(team_size)).unwrap();
    let mut bots: Vec<_> =
        game.setup().players().map(|(id, _)| Bot::new(id, game.setup().seed)).collect();
    let (mut squad, mut state, mut events) = (Squad::new(&game), game.start(), Events::default());
    let mut stand_ins = squad.clone();
    for _ in 0..3000 {
        let inputs: Vec<_> = bots.iter_mut().map(|bot| bot.think(&game, &state)).collect();
        assert_eq!(squad.think(&game, &state), inputs);
        for (id, _) in game.setup().players().step_by(3) {
            assert_eq!(stand_ins.think_for(id, &game, &state), inputs[id.index()]);
        }
        game.step(&mut state, &inputs, &mut events);
    }
}

#[test]
fn a_plainly_better_move_is_used_more_and_a_worse_one_less() {
    let mut draft = Draft::one_of_each_kind();
    for (name, speed, spread) in [("Better", 160.0, 0.5), ("Worse", 55.0, 12.0)] {
        let mut new = MoveDraft::new(name, "new", Kind::Shot, Category::Signature);
        let Action::Shot(shot) = &mut new.action else { unreachable!() };
        (shot.speed, shot.spread) = (speed, spread);
        draft.moves.push(new);
    }
    let Played { game, tally, .. } = play(&draft, 5, 60);
    let [better, usual, worse] =
        ["Better", "shot", "Worse"].map(|name| tally[game.playbook().find(name).unwrap()]);
    assert!(
        better.uses > usual.uses && usual.uses > worse.uses,
        "{better:?}, {usual:?}, {worse:?}"
    );
    assert!(better.goals > usual.goals + worse.goals);
}

#[test]
fn bots_use_either_foot_give_up_moves_whose_ball_has_gone_and_put_it_behind() {
    let mut setup = Setup::even(11);
    // Few dives are braked, so an hour can pass with none.
    setup.length = Ticks(240 * 3600);
    // A slow wind-up gives an opponent time to take the ball away.
    let mut draft = Draft::one_of_each_kind();
    draft.timing_mut(Category::Signature).duration = Micros(800_000);
    let game = Game::new(draft.build().unwrap().into(), setup).unwrap();
    let (mut squad, mut state, mut events) = (untrained(&game), game.start(), Events::default());
    let (mut feet, mut cancels, mut brakes, mut tally) = ([0; 2], 0, 0, Tally::new(&game));
    while !state.is_over() {
        let inputs = squad.think(&game, &state);
        game.step(&mut state, inputs, &mut events);
        tally.record(&events);
        for event in events.iter() {
            let Event::Move(play, what) = *event else { continue };
            match what {
                MoveEvent::Touched => feet[state[play.player].moves.foot as usize] += 1,
                MoveEvent::Cancelled => cancels += 1,
                MoveEvent::Braked => brakes += 1,
                _ => {}
            }
        }
    }
    let [right, left] = feet;
    assert!(left > 400 && right > left, "{feet:?}");
    assert!(cancels > 0 && brakes > 0, "{cancels} cancels, {brakes} brakes");
    assert!(Team::BOTH.iter().map(|&team| tally.team(team).corners).sum::<u32>() > 12);
}

#[test]
fn bots_take_every_restart_themselves() {
    let game =
        Game::new(Draft::one_of_each_kind().build().unwrap().into(), Setup::even(4)).unwrap();
    let (mut squad, mut state, mut events) = (Squad::new(&game), game.start(), Events::default());
    let mut restarts = 0;
    while !state.is_over() {
        let inputs = squad.think(&game, &state);
        game.step(&mut state, inputs, &mut events);
        restarts += events.iter().filter(|event| matches!(event, Event::Restart(..))).count();
        assert!(
            state.phase().set_piece().is_none_or(|piece| piece.left > 1),
            "{:?}",
            state.phase()
        );
    }
    assert!(restarts > 15);
}
