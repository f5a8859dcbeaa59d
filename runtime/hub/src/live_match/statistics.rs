//! Counts what each player does, from a match's events.

use setpiece_playbook::kinds::KindRole;
use setpiece_protocol::PlayerStatistics;
use setpiece_sim::{Call, Card, Decision, Event, Game, MoveEvent, PlayerId, Verdict};

type Figure = fn(&mut PlayerStatistics) -> &mut u16;

/// A player who played the ball, and whether it was they and not a bot in their place.
#[derive(Clone, Copy, Debug)]
struct Toucher {
    player: PlayerId,
    is_credited: bool,
}

#[derive(Debug, Default)]
pub(super) struct StatisticsCounter {
    players: Vec<PlayerStatistics>,
    /// The last two different players to play the ball since the last restart, the latest first.
    touchers: [Option<Toucher>; 2],
    /// Who played the last pass.
    passer: Option<Toucher>,
    /// The scorer and the provider of the last goal, which a review may take away.
    goal: [Option<Toucher>; 2],
    /// Who was shown the last card.
    booked: Option<Toucher>,
    is_shoot_out: bool,
}

impl StatisticsCounter {
    pub fn new(players: usize) -> Self {
        Self { players: vec![PlayerStatistics::default(); players], ..Self::default() }
    }

    pub fn players(&self) -> &[PlayerStatistics] {
        &self.players
    }

    pub fn record(&mut self, game: &Game, event: Event, is_stand_in: impl Fn(PlayerId) -> bool) {
        let now = |player| Some(Toucher { player, is_credited: !is_stand_in(player) });
        let team = |it: Toucher| game.place(it.player).team;
        match event {
            _ if self.is_shoot_out => {}
            Event::ShootOut => self.is_shoot_out = true,
            Event::Restart(..) => self.touchers = [None; 2],
            Event::Move(play, MoveEvent::Touched) => {
                let (last, role) = (self.touchers[0], game.playbook()[play.id].kind().role());
                let is_theirs = last.is_some_and(|it| team(it) != game.place(play.player).team);
                if role == KindRole::Challenge && is_theirs {
                    self.add(now(play.player), 1, |it| &mut it.tackles);
                }
                // A block or a parry on the way in takes no assist away.
                let is_new = last.is_none_or(|it| it.player != play.player);
                if is_new && !matches!(role, KindRole::Deflect | KindRole::Catch) {
                    self.touchers = [now(play.player), last];
                }
            }
            Event::Shot { by, .. } => self.add(now(by.player), 1, |it| &mut it.shots),
            Event::Pass(by) => {
                self.passer = now(by.player);
                self.add(self.passer, 1, |it| &mut it.passes);
            }
            Event::Received(_) => self.add(self.passer, 1, |it| &mut it.passes_completed),
            Event::Save(keeper) => self.add(now(keeper), 1, |it| &mut it.saves),
            Event::Goal { team: scoring, by } => {
                let is_ours = |it: &Toucher| team(*it) == scoring;
                let scorer = by.and_then(|by| now(by.player)).filter(is_ours);
                let [last, before] = self.touchers;
                let is_last = scorer.zip(last).is_some_and(|(a, b)| a.player == b.player);
                self.goal = [scorer, before.filter(|it| is_last && is_ours(it))];
                self.count_goal(1);
            }
            Event::Referee(call, Verdict::Overturned) if call.decision == Decision::Goal => {
                self.count_goal(-1)
            }
            Event::Referee(call, Verdict::Overturned) => self.count_card(call, self.booked, -1),
            Event::Referee(call, Verdict::Given) | Event::Booked(call) => {
                self.booked = call.offender.and_then(now);
                self.count_card(call, self.booked, 1);
            }
            _ => {}
        }
    }

    fn count_goal(&mut self, by: i16) {
        self.add(self.goal[0], by, |it| &mut it.goals);
        self.add(self.goal[1], by, |it| &mut it.assists);
    }

    fn count_card(&mut self, call: Call, whose: Option<Toucher>, by: i16) {
        if matches!(call.card, Some(Card::Yellow | Card::SecondYellow)) {
            self.add(whose, by, |it| &mut it.yellow_cards);
        }
        if call.card.is_some_and(Card::sends_off) {
            self.add(whose, by, |it| &mut it.red_cards);
        }
    }

    fn add(&mut self, to: Option<Toucher>, by: i16, figure: Figure) {
        if let Some(toucher) = to.filter(|it| it.is_credited) {
            let figure = figure(&mut self.players[toucher.player.index()]);
            *figure = figure.saturating_add_signed(by);
        }
    }
}

#[cfg(test)]
mod tests {
    use setpiece_playbook::{Draft, Kind};
    use setpiece_sim::{Aim, Play, Restart, Setup, Team};

    use super::*;

    /// Players 0 to 2 are at home, and 3 to 5 away. A bot is standing in for 2.
    fn count(events: impl Fn(&dyn Fn(u8, Kind) -> Play) -> Vec<Event>) -> Vec<PlayerStatistics> {
        let playbook = Draft::one_of_each_kind().build().unwrap();
        let game = Game::new(playbook.into(), Setup::even(3)).unwrap();
        let id = |kind| game.playbook().iter().find(|it| it.1.kind() == kind).unwrap().0;
        let mut counter = StatisticsCounter::new(6);
        for event in events(&|player, kind| Play { player: PlayerId(player), id: id(kind) }) {
            counter.record(&game, event, |player| player == PlayerId(2));
        }
        counter.players
    }

    fn touch(play: Play) -> Event {
        Event::Move(play, MoveEvent::Touched)
    }

    fn goal(play: Play) -> Event {
        Event::Goal { team: Team::Home, by: Some(play) }
    }

    #[test]
    fn a_pass_a_dribble_and_a_parried_shot_make_an_assist_and_a_goal() {
        let players = count(|play| {
            let (pass, shot) = (play(0, Kind::Pass), play(1, Kind::Shot));
            vec![
                touch(pass),
                Event::Pass(pass),
                touch(play(1, Kind::Knock)),
                Event::Received(PlayerId(1)),
                touch(shot),
                Event::Shot { by: shot, on_target: true },
                touch(play(3, Kind::Dive)),
                goal(shot),
            ]
        });
        let [passer, scorer] = [players[0], players[1]];
        assert_eq!((passer.passes, passer.passes_completed, passer.assists), (1, 1, 1));
        assert_eq!((scorer.shots, scorer.goals, scorer.assists), (1, 1, 0));
    }

    #[test]
    fn an_opponents_touch_or_a_restart_leaves_no_assist() {
        for is_restart in [false, true] {
            let players = count(|play| {
                let between = match is_restart {
                    true => Event::Restart(Restart::Penalty, Team::Home),
                    false => touch(play(4, Kind::Tackle)),
                };
                let shot = play(1, Kind::Shot);
                vec![touch(play(0, Kind::Pass)), between, touch(shot), goal(shot)]
            });
            assert_eq!((players[0].assists, players[1].goals), (0, 1));
            assert_eq!(players[4].tackles, u16::from(!is_restart));
        }
    }

    #[test]
    fn nothing_is_credited_for_a_review_an_own_goal_a_stand_in_or_a_shoot_out() {
        let players = count(|play| {
            let given = Call::new(Decision::Goal, Team::Home, Aim::default());
            let mut red = Call::new(Decision::Foul, Team::Home, Aim::default());
            (red.offender, red.card) = (Some(PlayerId(4)), Some(Card::SecondYellow));
            vec![
                touch(play(0, Kind::Pass)),
                touch(play(1, Kind::Shot)),
                goal(play(1, Kind::Shot)),
                Event::Referee(given, Verdict::Overturned),
                Event::Referee(red, Verdict::Given),
                Event::Referee(red, Verdict::Overturned),
                touch(play(1, Kind::Tackle)),
                goal(play(5, Kind::Shot)),
                goal(play(2, Kind::Shot)),
                Event::ShootOut,
                Event::Save(PlayerId(3)),
            ]
        });
        assert_eq!(players, [PlayerStatistics::default(); 6]);
    }

    #[test]
    fn a_second_yellow_card_is_a_red_one_too() {
        let mut call = Call::new(Decision::Foul, Team::Home, Aim::default());
        (call.offender, call.card) = (Some(PlayerId(4)), Some(Card::SecondYellow));
        let player = count(|_| vec![Event::Booked(call)])[4];
        assert_eq!((player.yellow_cards, player.red_cards), (1, 1));
    }
}
