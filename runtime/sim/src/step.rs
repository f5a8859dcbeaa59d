//! One tick, which the server and prediction share: the players, then the ball, then the referee.

use crate::contact::{self, Incidents, Motions};
use crate::lanes::set_bits;
use crate::player::{self, PlayerContext};
use crate::referee::RefereeStep;
use crate::{Ball, Events, Game, Input, Phase, Play, PlayerId, Ruling, State, enclosure, training};

impl Game {
    /// Plays one tick, with one input for each player. A player with none stands still.
    ///
    /// `state` must be this game's. `events` is cleared, then filled. After full time only the
    /// tick goes on.
    #[inline]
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
        // Training has no referee, so it ignores rulings.
        let rulings = if self.routine().is_some() { &[] } else { rulings };
        let nothing = Input::default();
        let input_of = |player: PlayerId| inputs.get(player.index()).unwrap_or(&nothing);
        for &ruling in rulings {
            RefereeStep { game: self, state, events }.apply_ruling(ruling);
            if let Ruling::LatePress { play: Play { player: id, id: pressed }, ticks } = ruling
                && !state.is_over()
                && let Some(player) = state.players.get_mut(id.index())
            {
                let (team, input) =
                    (self.place(id).team, Input { held: Some(pressed), ..*input_of(id) });
                player.start_late(
                    &PlayerContext { game: self, id, team, input, balls: &state.balls },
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

    /// Gives a player a touch that they predicted, if the ball is in play and they are not down.
    #[doc(hidden)]
    pub fn impose_touch(&self, state: &mut State, me: PlayerId, ball: Ball) {
        if state.phase == Phase::Playing
            && let Some(running) = &mut state.players[me.index()].moves.current
        {
            running.spend(self);
            running.landed = true;
            state.balls[0] = ball;
        }
    }

    /// The body of a tick. `input_of` gives each known input. `inputs` may repeat them as a list,
    /// which lets players who only run be stepped in a batch, and changes no result.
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
        let shoot_out = state.referee.shoot_out;
        let inputs = if shoot_out.is_some() { &[] } else { inputs };
        for at in set_bits(state.players.step_runners(self, inputs)) {
            let (id, player, balls) = (PlayerId(at as u8), &mut state.players[at], &state.balls);
            match input_of(id) {
                _ if !player.is_playing() => {}
                Some(&input) => {
                    let is_watching = shoot_out.is_some_and(|it| !it.involves(id));
                    let input = if is_watching { Input::default() } else { input };
                    let team = self.place(id).team;
                    player.step(&PlayerContext { game: self, id, team, input, balls }, events);
                    motions.note_slide(self, id, player);
                }
                None => player.body.coast(self),
            }
        }
        enclosure::hold_players(self, state);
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
            training::step_pieces(self, routine, state, events);
        }
        let mut incidents = Incidents::default();
        contact::step_balls(self, state, &mut motions, events, &mut incidents);
        if state.phase != Phase::Playing {
            enclosure::hold_ball(self, &mut state.balls[0]);
        }
        state.tick.0 = state.tick.0.saturating_add(1);
        match self.routine() {
            None => RefereeStep { game: self, state, events }.judge_tick(&incidents),
            Some(_) => training::finish_tick(self, state, events),
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use setpiece_playbook::{Draft, MoveId, Ticks};

    use super::*;
    use crate::{Heading, PlayerRng, Setup};

    /// Mostly running and standing, with the odd press and jump.
    fn input(game: &Game, state: &State, id: PlayerId) -> Input {
        let rng = PlayerRng::new(1, Ticks((state.tick.0 + 5 * u32::from(id.0)) / 20), id);
        let to_ball = Heading::of(state.ball().position - state[id].body.position);
        let pressed = MoveId((rng.share(0) * 150.0) as u16);
        let equip = game.playbook().get(pressed).map(|each| each.moveset);
        Input {
            run: (rng.share(1) < 0.8).then(|| to_ball.turned(rng.signed(2) * 120.0)),
            sprint: rng.share(3) < 0.5,
            jump: rng.share(4) < 0.02,
            held: equip.map(|_| pressed),
            equip,
            ..Input::default()
        }
    }

    #[test]
    fn the_batch_and_what_the_roster_keeps_change_no_result() {
        for (team_size, sprint_speed) in [(11, 26.0), (5, 69.0), (2, 100.0)] {
            let mut draft = Draft::one_of_each_kind();
            draft.rules.body.sprint_speed = sprint_speed;
            let game = Game::new(draft.build().unwrap().into(), Setup::even(team_size)).unwrap();
            let (mut quick, mut events) = (game.start(), Events::default());
            for tick in 0..6000 {
                if tick % 50 == 0 {
                    let rng = PlayerRng::new(2, Ticks(tick), PlayerId(0));
                    let way = Vec3::new(rng.signed(0), 0.0, rng.signed(1));
                    let id = PlayerId((rng.share(2) * quick.players.len() as f32) as u8);
                    quick.place_player(id, way * 200.0, way * -120.0, Heading::FORWARD);
                }
                let players = game.setup().players();
                let inputs: Vec<_> = players.map(|(id, _)| input(&game, &quick, id)).collect();
                let mut plain = quick.clone();
                plain.players = quick.players.iter().cloned().collect();
                let mut plain_events = Events::default();
                game.advance(&mut plain, &[], &mut plain_events, &[], |id| inputs.get(id.index()));
                game.step(&mut quick, &inputs, &mut events);
                assert_eq!((&quick, &events), (&plain, &plain_events), "tick {tick}");
            }
        }
    }
}
