//! One tick, which the server and prediction share: the players, then the ball, then the referee.

use crate::contact::{self, Motions, Touches};
use crate::player::{self, Turn};
use crate::referee::Whistle;
use crate::{Events, Game, Input, Play, PlayerId, Ruling, State, training};

impl Game {
    /// Plays one tick, with one input for each player. A player with none stands still.
    ///
    /// `state` must be this game's. `events` is cleared, then filled. After full time only the
    /// tick goes on.
    pub fn step(&self, state: &mut State, inputs: &[Input], events: &mut Events) {
        self.step_ruled(state, inputs, &[], events);
    }

    /// As [`Self::step`], after the referee has heard from officials and voters.
    pub fn step_ruled(
        &self,
        state: &mut State,
        inputs: &[Input],
        rulings: &[Ruling],
        events: &mut Events,
    ) {
        events.clear();
        // Training has no referee to hear them.
        let rulings = if self.routine().is_some() { &[] } else { rulings };
        let nothing = Input::default();
        let input_of = |player: PlayerId| inputs.get(player.index()).unwrap_or(&nothing);
        for &ruling in rulings {
            Whistle { game: self, state, events }.hear(ruling);
            if let Ruling::LatePress { play: Play { player: id, id: pressed }, ticks } = ruling
                && !state.is_over()
                && let Some(player) = state.players.get_mut(id.index())
            {
                let (team, input) =
                    (self.place(id).team, Input { held: Some(pressed), ..*input_of(id) });
                player.start_late(
                    &Turn { game: self, id, team, input, balls: &state.balls },
                    ticks,
                    events,
                );
            }
        }
        self.advance(state, rulings, events, inputs, |player| Some(input_of(player)));
    }

    /// Plays one tick knowing only one player's input. The others carry on as they were going.
    ///
    /// While nobody else gets involved, that player and the ball end exactly as in [`Self::step`].
    #[doc(hidden)]
    pub fn predict(&self, state: &mut State, player: PlayerId, input: Input, events: &mut Events) {
        events.clear();
        self.advance(state, &[], events, &[], |each| (each == player).then_some(&input));
    }

    /// `inputs` are those of `input_of` that are at hand as a list, which is only quicker.
    fn advance<'a>(
        &self,
        state: &mut State,
        rulings: &[Ruling],
        events: &mut Events,
        inputs: &[Input],
        input_of: impl Fn(PlayerId) -> Option<&'a Input>,
    ) {
        if state.is_over() {
            state.tick.0 = state.tick.0.saturating_add(1);
            return;
        }
        let mut motions = Motions::default();
        motions.note(self, state, |id| input_of(id).is_some());
        let everyone = (1 << state.players.len()) - 1;
        for at in player::members(everyone ^ player::run_together(self, &mut state.players, inputs))
        {
            let (id, player, balls) = (PlayerId(at as u8), &mut state.players[at], &state.balls);
            match input_of(id) {
                _ if !player.is_playing() => {}
                Some(&input) => {
                    let team = self.place(id).team;
                    player.step(&Turn { game: self, id, team, input, balls }, events);
                    motions.note_slide(self, id, player);
                }
                None => player.body.coast(self),
            }
        }
        player::push_apart(self, state);
        for ruling in rulings {
            if let Ruling::Deny(id) = ruling
                && let Some(player) = state.players.get_mut(id.index())
                && let Some(running) = &mut player.moves.current
            {
                running.spend(self);
            }
        }
        if let Some(routine) = self.routine() {
            training::prepare(self, routine, state, events);
        }
        let mut touches = Touches::new();
        let incidents = contact::settle(self, state, &mut motions, events, &mut touches);
        state.tick.0 = state.tick.0.saturating_add(1);
        match self.routine() {
            None => Whistle { game: self, state, events }.watch(&incidents),
            Some(_) => training::watch(self, state, events),
        }
    }
}
