//! One tick of a player's prediction. The client calls it to predict, and the server to rebuild
//! what that client saw.

use setpiece_sim::{Ball, Event, Events, Game, Input, MoveEvent, Play, PlayerId, State};

use crate::limits::RESERVATION;
use crate::time::Tick;

/// Whether a touch that was predicted on `touched` is still reserved when `now` is predicted.
pub fn is_reserved(touched: Tick, now: Tick) -> bool {
    now - touched < RESERVATION
}

/// Steps `state`, and returns the move with which `me` played the match ball, if they did.
///
/// `reserved` is the ball as a touch on this tick left it when the tick was first predicted. That
/// touch stands even if `state` comes from a snapshot that would not lead to it.
pub fn step(
    game: &Game,
    state: &mut State,
    me: PlayerId,
    input: Input,
    reserved: Option<Ball>,
    events: &mut Events,
) -> Option<Play> {
    game.predict(state, me, input, events);
    // In training, a launched ball is as good as the match ball.
    let has_ball = state.ball().toucher == Some(me) || game.routine().is_some();
    let touch = events.iter().find_map(|event| match *event {
        Event::Move(play, MoveEvent::Touched) if has_ball => Some(play),
        _ => None,
    });
    if let (None, Some(ball)) = (touch, reserved) {
        game.impose_touch(state, me, ball);
    }
    touch
}
