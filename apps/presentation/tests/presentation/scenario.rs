//! A match of the shipped playbook in which a test presses one player's keys.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use setpiece_compiler::{Sources, compile};
use setpiece_playbook::Playbook;
use setpiece_presentation::{Binds, ControlContext, Controls, InputKey};
use setpiece_sim::{
    Ball, Event, Events, Game, Heading, Input, MoveEvent, Place, PlayerId, Setup, State, Team, Vec3,
};

pub static PLAYBOOK: LazyLock<Arc<Playbook>> =
    LazyLock::new(|| compile(&Sources::builtin()).playbook.unwrap().into());
pub const ME: PlayerId = PlayerId(0);

pub struct Scenario {
    pub game: Game,
    pub state: State,
    pub controls: Controls,
    pub binds: Binds,
    pub context: ControlContext,
    /// The names of the moves that have started, and of those that have played the ball.
    pub started: Vec<String>,
    pub touched: Vec<String>,
    pub events: Vec<Event>,
}

impl Scenario {
    /// On the centre spot facing +X, on the pitch for five a side, with the ball here.
    pub fn new(keeper: bool, ball: Ball) -> Self {
        let mut lineup = vec![Place { team: Team::Home, keeper }];
        lineup.extend([Place { team: Team::Away, keeper: false }; 5]);
        let game = Game::new(Arc::clone(&PLAYBOOK), Setup::new(lineup)).unwrap();
        let mut state = game.start();
        state.place_player(ME, Vec3::ZERO, Vec3::ZERO, Heading::FORWARD);
        for other in 1..=5 {
            let aside = Vec3::new(-60.0, 0.0, 6.0 * f32::from(other));
            state.place_player(PlayerId(other), aside, Vec3::ZERO, Heading::FORWARD);
        }
        state.place_ball(ball);
        let context = ControlContext {
            aim: Some(game.pitch().goal_of(Team::Away)),
            ..ControlContext::default()
        };
        let (binds, controls) = (Binds::new(&PLAYBOOK, &BTreeMap::new()), Controls::default());
        Self {
            game,
            state,
            controls,
            binds,
            context,
            started: Vec::new(),
            touched: Vec::new(),
            events: Vec::new(),
        }
    }

    /// With the ball still, this far ahead.
    pub fn behind_ball(distance: f32) -> Self {
        Self::new(false, Ball::new(Vec3::new(distance, 0.5, 0.0), Vec3::ZERO))
    }

    /// Each word is a key that goes down, or with a `-` in front one that comes up.
    pub fn keys(&mut self, words: &str) -> &mut Self {
        for word in words.split(' ') {
            self.controls.key_event(
                InputKey::named(word.trim_start_matches('-')).unwrap(),
                !word.starts_with('-'),
            );
        }
        self
    }

    /// Plays some ticks, and returns the last one's input.
    pub fn play(&mut self, ticks: u32) -> Input {
        let (mut input, mut events) = (Input::default(), Events::default());
        for _ in 0..ticks {
            input = self.controls.input(&self.game, &self.state, ME, &self.binds, self.context);
            self.game.step(&mut self.state, &[input], &mut events);
            self.events.extend(events.iter());
            for event in events.iter() {
                match event {
                    Event::Move(play, MoveEvent::Started) => {
                        self.started.push(PLAYBOOK[play.id].name.clone())
                    }
                    Event::Move(play, MoveEvent::Touched) => {
                        self.touched.push(PLAYBOOK[play.id].name.clone())
                    }
                    _ => {}
                }
            }
        }
        input
    }

    pub fn equipped(&self) -> &str {
        &PLAYBOOK[self.state[ME].moves.equipped]
    }
}
