//! Watches one match for what its tally does not hold: who had the ball, and which moves came off.

use serde::{Deserialize, Serialize};
use setpiece_bots::Squad;
use setpiece_playbook::kinds::KindRole;
use setpiece_playbook::{MoveId, Ticks};
use setpiece_sim::{Event, Game, MAX_PLAYERS, MoveEvent, Phase, Play, State, Team};

use super::batch::BatchError;
use super::batch::play;
use super::shot_map::ShotMap;
use super::sides::Sides;
use super::totals::MatchTotals;
use crate::workers::Workers;

/// A ball that was played at goal.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RecordedShot {
    pub tick: u32,
    pub square: usize,
    pub scored: bool,
}

/// All that the lab knows of one match.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct MatchStats {
    pub totals: MatchTotals,
    pub shots: Vec<RecordedShot>,
    /// For each move, the uses that came off.
    pub successes: Vec<u64>,
    /// For each move, the tick at which it last came off.
    pub last_success: Vec<Option<u32>>,
    pub tackles_won: u64,
    pub turnovers: u64,
    /// Ticks of open play, and those of them in which the ball had an owner.
    pub open_ticks: u64,
    pub owned_ticks: u64,
}

impl MatchStats {
    /// Plays a match, unless its result is stored.
    pub fn of(game: &Game, sides: &Sides, workers: Workers<'_>) -> Result<Self, BatchError> {
        workers.play("stats", game, sides, |squad| Self::observed(game, squad))
    }

    fn observed(game: &Game, squad: Squad) -> Self {
        let mut observer = MatchObserver::new(game);
        let totals = play(game, squad, |state, events| observer.on_tick(state, events));
        Self { totals, ..observer.stats }
    }
}

/// What a kind of move is for, which decides when a use of it counts as a success.
#[derive(Clone, Copy, PartialEq, Eq)]
enum MovePurpose {
    /// It succeeds if it scores when it is a shot, and otherwise if its team keeps the ball.
    PlayBall,
    /// It succeeds if its team keeps the ball, even when it is a shot.
    Pass,
    /// It does not touch the ball, and succeeds if its team plays the ball next.
    Feint,
    /// As `PlayBall`, and taking the other team's ball also counts as a tackle won.
    Challenge,
    /// It succeeds unless the other team scores next.
    StopShot,
}

struct MatchObserver<'a> {
    game: &'a Game,
    stats: MatchStats,
    /// The uses that will be judged by what happens to the ball next.
    unsettled: Vec<(Play, Ticks)>,
    /// For each player, whether their running move has been counted. A skill touches the ball
    /// several times, and is one use.
    counted: [bool; MAX_PLAYERS],
    /// The last shot, while it can still be the one that goes in.
    live_shot: Option<Play>,
    last_to_play: Option<Team>,
    last_to_own: Option<Team>,
}

impl<'a> MatchObserver<'a> {
    fn new(game: &'a Game) -> Self {
        let moves = game.playbook().moves().len();
        let (successes, last_success) = (vec![0; moves], vec![None; moves]);
        Self {
            game,
            stats: MatchStats { successes, last_success, ..MatchStats::default() },
            unsettled: Vec::new(),
            counted: [false; MAX_PLAYERS],
            live_shot: None,
            last_to_play: None,
            last_to_own: None,
        }
    }

    #[inline]
    fn on_tick(&mut self, state: &State, events: &[Event]) {
        events.iter().for_each(|&event| self.on_event(state, event));
        if matches!(state.phase(), Phase::Playing) {
            self.stats.open_ticks += 1;
            if let Some(owner) = state.ball().owner {
                let team = self.game.place(owner).team;
                self.stats.owned_ticks += 1;
                self.stats.turnovers +=
                    u64::from(self.last_to_own.replace(team) == Some(team.other()));
            }
        }
    }

    fn on_event(&mut self, state: &State, event: Event) {
        let now = state.tick();
        match event {
            Event::Move(play, MoveEvent::Started) => {
                self.counted[play.player.index()] = false;
                if self.purpose(play.id) == MovePurpose::Feint {
                    self.await_outcome(play, now);
                }
            }
            Event::Move(play, MoveEvent::Touched) => {
                let team = self.game.place(play.player).team;
                let is_theirs = self.last_to_play.replace(team) == Some(team.other());
                let challenges = self.purpose(play.id) == MovePurpose::Challenge;
                self.stats.tackles_won += u64::from(is_theirs && challenges);
                self.live_shot.take_if(|it| it.player == play.player);
                if !self.counted[play.player.index()] {
                    self.settle(team, false);
                    self.await_outcome(play, now);
                }
            }
            Event::Shot { by, .. } => {
                let (team, at) = (self.game.place(by.player).team, state[by.player].body.position);
                let square = ShotMap::square(self.game.pitch(), team, at);
                self.stats.shots.push(RecordedShot { tick: now.0, square, scored: false });
                if !self.is_pass(by.id) {
                    self.unsettled.retain(|&(play, _)| play != by);
                }
                self.live_shot = Some(by);
            }
            Event::Goal { team, by } => {
                self.settle(team, true);
                if let Some(shot) = self.stats.shots.last_mut()
                    && let Some(live) = self.live_shot.take()
                    && by == Some(live)
                    && self.game.place(live.player).team == team
                {
                    shot.scored = true;
                    let tick = Ticks(shot.tick);
                    if !self.is_pass(live.id) {
                        self.count_success(live.id, tick);
                    }
                }
            }
            Event::Restart(_, team) => {
                self.settle(team, false);
                (self.live_shot, self.last_to_play) = (None, Some(team));
            }
            _ => {}
        }
    }

    fn purpose(&self, id: MoveId) -> MovePurpose {
        match self.game.playbook()[id].kind().role() {
            KindRole::Pass => MovePurpose::Pass,
            KindRole::Feint => MovePurpose::Feint,
            KindRole::Challenge => MovePurpose::Challenge,
            KindRole::Deflect => MovePurpose::StopShot,
            KindRole::Strike | KindRole::Control | KindRole::Catch => MovePurpose::PlayBall,
        }
    }

    /// A pass that is aimed at the goal is a shot, but it still comes off if it is received.
    fn is_pass(&self, id: MoveId) -> bool {
        self.purpose(id) == MovePurpose::Pass
    }

    fn await_outcome(&mut self, play: Play, now: Ticks) {
        self.unsettled.push((play, now));
        self.counted[play.player.index()] = true;
    }

    /// Settles every unsettled use, now that `team` has played the ball, been given it or scored.
    fn settle(&mut self, team: Team, scored: bool) {
        while let Some((Play { player, id }, tick)) = self.unsettled.pop() {
            let only_stops = self.purpose(id) == MovePurpose::StopShot;
            if self.game.place(player).team == team || only_stops && !scored {
                self.count_success(id, tick);
            }
        }
    }

    fn count_success(&mut self, id: MoveId, tick: Ticks) {
        self.stats.successes[usize::from(id.0)] += 1;
        self.stats.last_success[usize::from(id.0)] = Some(tick.0);
    }
}

#[cfg(test)]
mod tests {
    use setpiece_playbook::Draft;
    use setpiece_sim::{PlayerId, Restart, Setup};

    use super::*;

    /// What comes off in a script, where players 0 and 1 are at home and 2 and 3 away.
    fn after(script: &str) -> (Vec<String>, MatchStats) {
        let playbook = Draft::one_of_each_kind().build().unwrap();
        let game = Game::new(playbook.clone().into(), Setup::even(2)).unwrap();
        let (mut observer, state, mut last) = (MatchObserver::new(&game), game.start(), None);
        for step in script.split(", ") {
            let events = match step.split(' ').collect::<Vec<_>>()[..] {
                ["goal"] => vec![Event::Goal { team: Team::Home, by: last }],
                ["out"] => vec![Event::Restart(Restart::ThrowIn, Team::Away)],
                [player, name, ref touches @ ..] => {
                    let player = PlayerId(player.parse().unwrap());
                    let by = Play { player, id: playbook.find(name).unwrap() };
                    let mut events = vec![Event::Move(by, MoveEvent::Started)];
                    events.extend(touches.iter().map(|_| Event::Move(by, MoveEvent::Touched)));
                    events.extend(
                        ["shot", "lob"]
                            .contains(&name)
                            .then_some(Event::Shot { by, on_target: true }),
                    );
                    last = if name == "dive" { last } else { Some(by) };
                    events
                }
                _ => panic!("{step}"),
            };
            observer.on_tick(&state, &events);
        }
        let counts = playbook.moves().iter().zip(&observer.stats.successes);
        let names = counts.flat_map(|(each, &count)| vec![each.name.clone(); count as usize]);
        (names.collect(), observer.stats)
    }

    #[test]
    fn a_move_comes_off_if_the_team_keeps_the_ball_a_shot_if_it_scores_and_a_dive_if_it_does_not() {
        for (script, expected) in [
            ("0 pass x, 1 trap x, 2 tackle x, 3 knock x, out", &["knock", "pass", "tackle"][..]),
            ("0 pass x, out, 2 slide, 0 lob x, 3 trap x", &[]),
            ("0 skill x x x, 0 feint, 0 knock x, 2 trap x", &["feint", "skill"]),
            ("0 knock x, 0 feint, 0 pass x", &["feint", "knock"]),
            ("1 shot x, 2 dive x, 1 shot x, 2 dive x, goal", &["dive", "shot"]),
            ("1 shot x, 0 trap x, out", &[]),
            ("1 lob x, 0 lob x, goal", &["lob", "lob"]),
        ] {
            assert_eq!(after(script).0, expected, "{script}");
        }
    }

    #[test]
    fn a_tackle_wins_only_the_other_team_s_ball_and_a_shot_scores_only_untouched() {
        assert_eq!(after("0 knock x, 2 tackle x, 3 slide x, 1 slide x").1.tackles_won, 2);
        let scored = |script| after(script).1.shots[0].scored;
        assert!(scored("1 shot x, goal") && !scored("1 shot x, 0 header x, goal"));
    }
}
