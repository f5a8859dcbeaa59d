//! Watches one match for what its tally does not hold: who had the ball, and which moves came off.

use setpiece_playbook::{Kind, MoveId, Ticks};
use setpiece_sim::{Event, Game, MAX_PLAYERS, MoveEvent, Phase, Play, State, Team};

use crate::{ShotMap, Totals, play};

/// A ball that was played at goal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shot {
    pub by: Play,
    pub tick: Ticks,
    pub square: usize,
    /// When it went in.
    pub scored: Option<Ticks>,
}

/// All that the lab knows of one match.
#[derive(Clone, Debug, Default)]
pub(crate) struct Record {
    pub totals: Totals,
    pub shots: Vec<Shot>,
    /// For each move, the uses that came off.
    pub successes: Vec<u64>,
    /// For each move, when it last came off.
    pub last_success: Vec<Option<Ticks>>,
    pub tackles_won: u64,
    pub turnovers: u64,
    /// Ticks of open play, and those of them in which the ball had an owner.
    pub open: u64,
    pub owned: u64,
}

impl Record {
    /// Plays a match.
    pub fn of(game: &Game) -> Self {
        let mut scout = Scout::new(game);
        let totals = play(game, |state, events| scout.watch(state, events));
        Self { totals, ..scout.record }
    }
}

struct Scout<'a> {
    game: &'a Game,
    record: Record,
    /// The uses that will be judged by what happens to the ball next.
    waiting: Vec<(Play, Ticks)>,
    /// For each player, whether their running move has already waited. A skill touches often.
    counted: [bool; MAX_PLAYERS],
    /// Whether the last shot can still be the one that goes in.
    shot_is_live: bool,
    last_to_play: Option<Team>,
    last_to_own: Option<Team>,
}

impl<'a> Scout<'a> {
    fn new(game: &'a Game) -> Self {
        let moves = game.playbook().moves().len();
        let (successes, last_success) = (vec![0; moves], vec![None; moves]);
        Self {
            game,
            record: Record { successes, last_success, ..Record::default() },
            waiting: Vec::new(),
            counted: [false; MAX_PLAYERS],
            shot_is_live: false,
            last_to_play: None,
            last_to_own: None,
        }
    }

    #[inline]
    fn watch(&mut self, state: &State, events: &[Event]) {
        events.iter().for_each(|&event| self.note(state, event));
        if matches!(state.phase(), Phase::Playing) {
            self.record.open += 1;
            if let Some(owner) = state.ball().owner {
                let team = self.game.place(owner).team;
                self.record.owned += 1;
                self.record.turnovers +=
                    u64::from(self.last_to_own.replace(team) == Some(team.other()));
            }
        }
    }

    fn note(&mut self, state: &State, event: Event) {
        let now = state.tick();
        match event {
            Event::Move(play, MoveEvent::Started) => {
                self.counted[play.player.index()] = false;
                if self.kind(play.id) == Kind::Feint {
                    self.wait(play, now);
                }
            }
            Event::Move(play, MoveEvent::Touched) => {
                let team = self.game.place(play.player).team;
                let is_theirs = self.last_to_play.replace(team) == Some(team.other());
                let challenges = matches!(self.kind(play.id), Kind::Tackle | Kind::Slide);
                self.record.tackles_won += u64::from(is_theirs && challenges);
                self.shot_is_live &=
                    self.record.shots.last().is_some_and(|it| it.by.player != play.player);
                if !self.counted[play.player.index()] {
                    self.judge(team, false);
                    self.wait(play, now);
                }
            }
            Event::Shot { by, .. } => {
                let (team, at) = (self.game.place(by.player).team, state[by.player].body.position);
                let square = ShotMap::square(self.game.pitch(), team, at);
                self.record.shots.push(Shot { by, tick: now, square, scored: None });
                if !self.is_pass(by.id) {
                    self.waiting.retain(|&(play, _)| play != by);
                }
                self.shot_is_live = true;
            }
            Event::Goal { team, by } => {
                self.judge(team, true);
                let is_live = std::mem::take(&mut self.shot_is_live);
                if let Some(shot) = self.record.shots.last_mut()
                    && is_live
                    && by == Some(shot.by)
                    && self.game.place(shot.by.player).team == team
                {
                    shot.scored = Some(now);
                    let (id, tick) = (shot.by.id, shot.tick);
                    if !self.is_pass(id) {
                        self.credit(id, tick);
                    }
                }
            }
            Event::Restart(_, team) => {
                self.judge(team, false);
                (self.shot_is_live, self.last_to_play) = (false, Some(team));
            }
            _ => {}
        }
    }

    fn kind(&self, id: MoveId) -> Kind {
        self.game.playbook()[id].kind()
    }

    /// A pass that is aimed at the goal is a shot, but it still comes off if it is received.
    fn is_pass(&self, id: MoveId) -> bool {
        matches!(self.kind(id), Kind::Pass | Kind::Lob | Kind::Throw)
    }

    fn wait(&mut self, play: Play, now: Ticks) {
        self.waiting.push((play, now));
        self.counted[play.player.index()] = true;
    }

    /// Settles every waiting use, now that `team` has played the ball, been given it or scored.
    fn judge(&mut self, team: Team, scored: bool) {
        while let Some((Play { player, id }, tick)) = self.waiting.pop() {
            let only_stops = matches!(self.kind(id), Kind::Dive | Kind::Block);
            if self.game.place(player).team == team || only_stops && !scored {
                self.credit(id, tick);
            }
        }
    }

    fn credit(&mut self, id: MoveId, tick: Ticks) {
        self.record.successes[usize::from(id.0)] += 1;
        self.record.last_success[usize::from(id.0)] = Some(tick);
    }
}

#[cfg(test)]
mod tests {
    use setpiece_playbook::Draft;
    use setpiece_sim::{PlayerId, Restart, Setup};

    use super::*;

    /// What comes off in a script, where players 0 and 1 are at home and 2 and 3 away.
    fn after(script: &str) -> (Vec<String>, Record) {
        let playbook = Draft::one_of_each_kind().build().unwrap();
        let game = Game::new(playbook.clone().into(), Setup::even(2)).unwrap();
        let (mut scout, state, mut last) = (Scout::new(&game), game.start(), None);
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
            scout.watch(&state, &events);
        }
        let counts = playbook.moves().iter().zip(&scout.record.successes);
        let names = counts.flat_map(|(each, &count)| vec![each.name.clone(); count as usize]);
        (names.collect(), scout.record)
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
        let scored = |script| after(script).1.shots[0].scored.is_some();
        assert!(scored("1 shot x, goal") && !scored("1 shot x, 0 header x, goal"));
    }
}
