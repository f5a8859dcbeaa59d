//! Fouls, cards and sendings-off.

use glam::Vec3;
use setpiece_playbook::Ticks;

use super::{Call, Card, Decision, RefereeStep};
use crate::{Aim, Body, Duty, Heading, Pitch, PlayerId, Rig, flat};

/// A player's third foul since their last card earns one.
const FOULS_FOR_A_CARD: u8 = 3;
/// Two directions are alike when they are within 60 degrees.
const ALIKE: f32 = 0.5;
/// A foul on a player who is more than this many reaches from the ball was not an attempt at it.
const OFF_THE_BALL: f32 = 4.0;

/// A player's fouls and cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// Whether they have a yellow card.
    pub booked: bool,
    /// Fouls since their last card.
    pub(crate) fouls: u8,
    /// The clock at their last two fouls, the older first.
    pub(crate) recent: [Option<u32>; 2],
}

/// How things stood before a foul was given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct BookingUndo {
    pub record: Record,
    pub duty: Duty,
    /// Who went in goal for a keeper who was sent off.
    pub stand_in: Option<PlayerId>,
}

impl RefereeStep<'_> {
    pub(super) fn judge_foul(&self, by: PlayerId, on: PlayerId) -> Call {
        let (record, spot) = (self.state[by].record, flat(self.state[on].body.position));
        let memory = Ticks::from_seconds(self.rules().foul_memory).0;
        let persistent = record.recent[0]
            .is_some_and(|then| self.state.clock().0.saturating_sub(then) <= memory);
        let card = if self.had_clear_chance(on, by) {
            Some(Card::Red)
        } else {
            let booked =
                persistent || record.fouls >= FOULS_FOR_A_CARD - 1 || self.is_serious(by, on);
            booked.then_some(if record.booked { Card::SecondYellow } else { Card::Yellow })
        };
        let decision = if self.game.pitch().in_area(self.team(by), spot) {
            Decision::Penalty
        } else {
            Decision::Foul
        };
        Call { offender: Some(by), card, ..Call::new(decision, self.team(on), Aim::at(spot)) }
    }

    /// Whether a foul was made at speed from behind, or nowhere near the ball.
    fn is_serious(&self, by: PlayerId, on: PlayerId) -> bool {
        let (slide, victim) = (flat(self.state[by].body.velocity), &self.state[on].body);
        let from_behind = slide.normalize_or_zero().dot(victim.facing.forward()) > ALIKE;
        let from_ball = flat(self.state.ball().position - victim.position).length();
        from_behind && slide.length() >= self.rules().serious_speed
            || from_ball > OFF_THE_BALL * self.game.rules().possession.reach
    }

    /// Whether the victim had the ball, was near the goal and heading for it, and had only the
    /// keeper to beat.
    fn had_clear_chance(&self, victim: PlayerId, offender: PlayerId) -> bool {
        let (team, ball, body) = (self.team(victim), self.state.ball(), &self.state[victim].body);
        let goal = self.game.pitch().goal_of(team.other());
        let range = flat(body.position).distance(goal);
        let heading = if flat(ball.velocity).length() > 1.0 {
            flat(ball.velocity)
        } else {
            body.facing.forward()
        };
        let mut cover =
            self.side(team.other()).filter(|&id| id != offender && !self.state[id].is_keeper());
        ball.owner == Some(victim)
            && range <= self.rules().chance_range * self.game.pitch().area_length
            && self.is_goalward(team, ball.position, heading)
            && cover.all(|id| flat(self.state[id].body.position).distance(goal) > range)
    }

    /// Enters a foul in its offender's record, and sends them off if its card says so.
    pub(super) fn book(&mut self, call: &mut Call) {
        let Some(offender) =
            call.offender.filter(|_| matches!(call.decision, Decision::Foul | Decision::Penalty))
        else {
            call.card = None;
            return;
        };
        // A team's last player stays on, or a leader could end the match by being sent off.
        let is_last = self.side(self.team(offender)).all(|id| id == offender);
        let (now, player) = (self.state.clock().0, &mut self.state.players[offender.index()]);
        let mut undo = BookingUndo { record: player.record, duty: player.duty, stand_in: None };
        if call.card.is_some_and(|card| card != Card::Red || is_last) {
            call.card = Some(if player.record.booked && !is_last {
                Card::SecondYellow
            } else {
                Card::Yellow
            });
            player.record.booked = true;
        }
        // An official may give a third foul without its card, so the count has to stop somewhere.
        player.record.fouls =
            if call.card.is_some() { 0 } else { (player.record.fouls + 1).min(FOULS_FOR_A_CARD) };
        player.record.recent = [player.record.recent[1], Some(now)];
        if call.card.is_some_and(Card::sends_off) {
            self.send_off(offender);
            undo.stand_in =
                self.side(self.team(offender)).next().filter(|_| undo.duty == Duty::Keeper);
            undo.stand_in = undo.stand_in.filter(|&id| !self.state[id].is_keeper());
            undo.stand_in
                .into_iter()
                .for_each(|id| self.state.players[id.index()].duty = Duty::Keeper);
        }
        self.state.referee.undo = Some(undo);
    }

    fn send_off(&mut self, offender: PlayerId) {
        let along = -self.team(offender).attack() * (4.0 + 2.0 * f32::from(offender.0));
        let bench = Vec3::new(along, 0.0, -self.game.pitch().half_width - Pitch::RUN_OFF + 2.0);
        let player = &mut self.state.players[offender.index()];
        (player.duty, player.body, player.rig) =
            (Duty::SentOff, Body::new(bench, Vec3::ZERO, Heading(64)), Rig::default());
        player.moves.reset();
    }

    /// Takes a foul and its card back out of the record.
    pub(super) fn undo_booking(&mut self, call: &Call) {
        let Some((offender, undo)) = call.offender.zip(self.state.referee.undo.take()) else {
            return;
        };
        let player = &mut self.state.players[offender.index()];
        (player.record, player.duty) = (undo.record, undo.duty);
        undo.stand_in
            .into_iter()
            .for_each(|id| self.state.players[id.index()].duty = Duty::Outfield);
    }
}
