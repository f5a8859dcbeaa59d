//! The text that the window shows about a match: the clock, calls, headlines and the result.

use setpiece_playbook::{Chord, KnownCondition, MoveId, Named, PadInput, Playbook, TICK_RATE};
use setpiece_protocol::Outcome;
use setpiece_replay::{MatchTime, ReplayHeader};
use setpiece_sim::internal::{Hindrance, KnownPeriod};
use setpiece_sim::{
    Call, Card, Decision, Event, Game, Phase, Play, PlayerId, Restart, State, Team, Verdict,
};

/// Something to show in large letters for a few seconds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Headline {
    /// A word or two.
    pub title: String,
    /// Who and how.
    pub detail: String,
    /// The team that it favours.
    pub team: Option<Team>,
    /// The card that is shown.
    pub card: Option<Card>,
    /// Whether play goes on, and so must not be covered.
    pub is_during_play: bool,
}

/// A chord as a key's cap would show it.
pub fn keys(chord: Option<Chord>) -> String {
    let Some(chord) = chord else { return "none".to_owned() };
    let caps = [("MouseLeft", "Click"), ("MouseRight", "R-click"), ("MouseMiddle", "M-click")];
    caps.iter().fold(chord.to_string(), |text, (name, cap)| text.replace(name, cap))
}

/// A gamepad input as the pad's buttons are marked.
pub fn pad_keys(input: Option<PadInput>) -> String {
    input.map_or("none".to_owned(), |it| it.name().to_uppercase())
}

/// The match clock and the period, or what a break is.
pub fn clock(game: &Game, state: &State) -> String {
    let period = match (state.period().known(), game.setup().halves) {
        (KnownPeriod::ShootOut, _) => return "Penalties".to_owned(),
        (KnownPeriod::FirstHalf, false) => "",
        (KnownPeriod::FirstHalf, true) => "1st  ",
        (KnownPeriod::SecondHalf, _) => "2nd  ",
        (KnownPeriod::ExtraFirstHalf, false) => "Extra  ",
        (KnownPeriod::ExtraFirstHalf, true) => "Extra 1st  ",
        (KnownPeriod::ExtraSecondHalf, _) => "Extra 2nd  ",
    };
    format!("{period}{}", MatchTime(state.clock().0))
}

/// The title of the break between two periods, with the seconds that are left of it.
pub fn interval(game: &Game, state: &State) -> Option<(&'static str, u32)> {
    let (Phase::Break { left }, setup) = (state.phase(), game.setup()) else { return None };
    let title = match state.period().known() {
        KnownPeriod::ShootOut => return None,
        KnownPeriod::FirstHalf if setup.halves => "Half-time",
        KnownPeriod::ExtraFirstHalf if setup.halves => "Half-time in extra time",
        KnownPeriod::FirstHalf | KnownPeriod::SecondHalf if setup.extra_time.0 > 0 => {
            "Level: extra time is next"
        }
        KnownPeriod::FirstHalf
        | KnownPeriod::SecondHalf
        | KnownPeriod::ExtraFirstHalf
        | KnownPeriod::ExtraSecondHalf => "Level: penalties are next",
    };
    Some((title, seconds(left)))
}

/// Why a move did not start.
pub fn refusal(playbook: &Playbook, id: MoveId, why: Hindrance) -> String {
    let name = |id| playbook.get(id).map_or("a move", |it| &it.name);
    let reason = match why {
        Hindrance::Busy(other) if other == id => "is not over yet".to_owned(),
        Hindrance::Busy(other) => format!("must wait for {} to end", name(other)),
        Hindrance::Denied => "is not allowed in this match".to_owned(),
        Hindrance::Prone => "must wait until you are up".to_owned(),
        Hindrance::SentOff => "is for players who are on the pitch".to_owned(),
        Hindrance::Cooling(left) => format!("was {:.1} s from ready", left.seconds().max(0.1)),
        Hindrance::Unmet(condition) => match condition.known() {
            KnownCondition::Grounded => "needs you on the ground",
            KnownCondition::Airborne => "needs you in the air: jump first",
            KnownCondition::Keeper => "is only for the keeper",
            KnownCondition::Outfield => "is not for the keeper",
            KnownCondition::WithBall => "needs you to have the ball",
            KnownCondition::WithoutBall => "is for when you do not have the ball",
            KnownCondition::BallLow => "needs a ball below your hips",
            KnownCondition::BallHigh => "needs a ball above your hips",
            KnownCondition::Holding => "needs the ball in your hands",
            KnownCondition::EmptyHanded => "needs empty hands: throw the ball first",
            KnownCondition::WindingUp => "is for while you wind up another move",
        }
        .to_owned(),
    };
    format!("{} {reason}", name(id))
}

/// What a decision is called.
pub fn decision(decision: Decision) -> &'static str {
    match decision {
        Decision::Goal => "Goal",
        Decision::ThrowIn => "Throw-in",
        Decision::Corner => "Corner",
        Decision::GoalKick => "Goal kick",
        Decision::Offside => "Offside",
        Decision::Penalty => "Penalty",
        Decision::SecondTouch => "Second touch",
        _ => "Foul",
    }
}

fn name(header: &ReplayHeader, player: PlayerId) -> &str {
    header.look(Some(player.0)).map_or("a player", |look| &look.name)
}

fn club(header: &ReplayHeader, team: Team) -> &str {
    &header.club(team.into()).name
}

/// A call in one line.
pub fn call(header: &ReplayHeader, call: Call) -> String {
    let by = call.offender.map(|it| format!(" by {}", name(header, it))).unwrap_or_default();
    let (what, to) = (decision(call.decision), club(header, call.team));
    let card = match call.card {
        None => "",
        Some(Card::Yellow) => ", and a yellow card",
        Some(Card::SecondYellow) => ", and a second yellow card",
        Some(_) => ", and a red card",
    };
    match call.decision {
        Decision::Offside | Decision::Foul | Decision::SecondTouch => {
            format!("{what}{by}: free kick to {to}{card}")
        }
        Decision::Penalty => format!("Foul{by}: penalty to {to}{card}"),
        _ => format!("{what} to {to}"),
    }
}

pub(crate) fn is_own_goal(game: &Game, team: Team, by: Option<Play>) -> bool {
    by.is_some_and(|it| game.place(it.player).team != team)
}

pub(crate) fn scorer(header: &ReplayHeader, game: &Game, team: Team, by: Option<Play>) -> String {
    by.map_or(club(header, team).to_owned(), |it| {
        let with = game.playbook().get(it.id).map_or("", |it| &it.name);
        format!("{}  ·  {with}", name(header, it.player))
    })
}

/// How a match ended for a player of this side, or for a spectator.
pub fn result(header: &ReplayHeader, outcome: &Outcome, side: Option<Team>) -> String {
    let who = match outcome.winner() {
        None => "A draw".to_owned(),
        Some(winner) if side == Some(winner) => "You win".to_owned(),
        Some(winner) => format!("{} win", club(header, winner)),
    };
    match outcome.shoot_out {
        Some([home, away]) => {
            format!("{who}, {} – {} on penalties", home.max(away), home.min(away))
        }
        None => who,
    }
}

/// The headline for an event, if it deserves one. `game` is the one that it happened in.
pub fn headline(header: &ReplayHeader, game: &Game, event: &Event) -> Option<Headline> {
    let plain = |title: &str, detail| Headline {
        title: title.to_owned(),
        detail,
        team: None,
        card: None,
        is_during_play: game.routine().is_some(),
    };
    let of_call = |title, it: Call| Headline {
        team: Some(it.team),
        card: it.card,
        ..plain(title, call(header, it))
    };
    Some(match *event {
        Event::Goal { team, by } => {
            let title = if is_own_goal(game, team, by) { "Own goal" } else { "GOAL!" };
            Headline { team: Some(team), ..plain(title, scorer(header, game, team, by)) }
        }
        Event::Referee(it, Verdict::Given) | Event::Booked(it) if it.offender.is_some() => {
            of_call(decision(it.decision), it)
        }
        Event::Referee(it, Verdict::Upheld) => of_call("Upheld", it),
        Event::Referee(it, Verdict::Overturned) => plain("Overturned", call(header, it)),
        Event::Referee(it, Verdict::Dismissed) => plain("Dismissed", call(header, it)),
        Event::Save(keeper) => {
            Headline { is_during_play: true, ..plain("Saved", name(header, keeper).to_owned()) }
        }
        Event::ShootOutKick { by, scored } => Headline {
            team: scored.then(|| game.place(by).team),
            ..plain(if scored { "Scored" } else { "Missed" }, name(header, by).to_owned())
        },
        _ => return None,
    })
}

/// Why the ball is not in play, for the line under the score.
pub fn stoppage(header: &ReplayHeader, state: &State, me: Option<PlayerId>) -> Option<String> {
    if me.is_some_and(|me| !state[me].is_playing()) {
        return Some("You have been sent off".to_owned());
    }
    let Phase::Restart(piece) = state.phase() else { return None };
    let what = match piece.kind {
        Restart::KickOff => "kick-off",
        Restart::ThrowIn => "throw-in",
        Restart::Corner => "corner",
        Restart::GoalKick => "goal kick",
        Restart::Penalty => "penalty",
        Restart::DropBall => "drop ball",
        _ => "free kick",
    };
    Some(match (me == Some(piece.taker), piece.wait) {
        (true, 0) => format!("Your {what}: {} s", seconds(piece.left)),
        (true, _) => format!("Your {what}: wait for the whistle"),
        (false, _) => match state.referee().shoot_out {
            Some(it) if me.is_some_and(|me| it.involves(me)) => {
                format!("You are in goal against {}", name(header, piece.taker))
            }
            Some(_) => format!("{} for {}", name(header, piece.taker), club(header, piece.team)),
            None => format!("{} {what}", club(header, piece.team)),
        },
    })
}

/// A countdown's ticks in whole seconds, rounded up.
pub fn seconds(ticks: u16) -> u32 {
    u32::from(ticks).div_ceil(TICK_RATE)
}
