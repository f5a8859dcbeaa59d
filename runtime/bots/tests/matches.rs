//! Whole matches between bots, with no network.

use setpiece_bots::Bot;
use setpiece_playbook::{Draft, Kind, Ticks};
use setpiece_sim::{Event, Events, Game, MoveEvent, Setup, State, Tally};

struct Played {
    game: Game,
    state: State,
    tally: Tally,
    /// The most ticks between two touches.
    longest_wait: u32,
}

fn play(draft: &Draft, team_size: u8, minutes: u32) -> Played {
    let mut setup = Setup::even(team_size);
    setup.length = Ticks(minutes * 3600);
    let game = Game::new(draft.build().unwrap().into(), setup).unwrap();
    let mut bots: Vec<_> = game.setup().players().map(|(id, _)| Bot::new(id, 1)).collect();
    let (mut state, mut events, mut tally) = (game.start(), Events::default(), Tally::new(&game));
    let (mut last_touch, mut longest_wait) = (0, 0);
    while !state.is_over() {
        let inputs: Vec<_> = bots.iter_mut().map(|bot| bot.think(&game, &state)).collect();
        game.step(&mut state, &inputs, &mut events);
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
    let Played { game, state, tally, .. } = play(&Draft::one_of_each_kind(), 3, 10);
    assert!(state.score().iter().all(|&goals| goals > 0), "{:?}", state.score());
    let uses: u32 = tally.moves().iter().map(|each| each.uses).sum();
    assert!(tally.touches() * 10 > uses * 7, "{} touches in {uses} uses", tally.touches());
    for (id, each) in game.playbook().iter() {
        let rare = matches!(each.kind(), Kind::Acrobatic | Kind::Block);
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
