//! The referee. Every situation is played at both ends of the pitch.

mod clock;
mod desk;
mod discipline;
mod offside;
mod periods;
mod restarts;
mod review;
mod shots_and_passes;

use std::ops::{Deref, DerefMut};

use setpiece_playbook::{Draft, Kind};
use setpiece_sim::{
    Call, Decision, Event, Heading, Mode, Phase, PlayerId, Restart, SetPiece, Setup, Tally, Team,
    Vec3, Verdict,
};

use crate::scenario::*;

/// A scenario as the attacking team sees it: they attack +X, whichever team they are.
pub struct EndScenario {
    scenario: Scenario,
    pub us: Team,
}

/// One of our players, or one of theirs, by number.
#[derive(Clone, Copy)]
pub enum PlayerRef {
    Ours(u8),
    Theirs(u8),
    Exactly(PlayerId),
}
pub use PlayerRef::{Ours, Theirs};

impl From<PlayerId> for PlayerRef {
    fn from(player: PlayerId) -> Self {
        Self::Exactly(player)
    }
}

/// Plays a situation with each team as the attackers.
pub fn both_ends(play: impl Fn(&mut EndScenario)) {
    both_ends_with(|_, _| {}, play);
}

pub fn both_ends_in(mode: Mode, play: impl Fn(&mut EndScenario)) {
    both_ends_with(|_, setup| setup.mode = mode, play);
}

pub fn both_ends_with(change: impl Fn(&mut Draft, &mut Setup), play: impl Fn(&mut EndScenario)) {
    for us in Team::BOTH {
        let (mut draft, mut setup) = (draft(), Setup::even(11));
        setup.halves = false;
        change(&mut draft, &mut setup);
        play(&mut EndScenario { scenario: Scenario::of(&draft, setup), us });
    }
}

impl EndScenario {
    pub fn them(&self) -> Team {
        self.us.other()
    }

    /// One of our players. Number 0 is the keeper.
    pub fn ours(&self, number: u8) -> PlayerId {
        PlayerId(self.us.index() as u8 * self.game.setup().team_size() as u8 + number)
    }

    pub fn theirs(&self, number: u8) -> PlayerId {
        PlayerId(self.them().index() as u8 * self.game.setup().team_size() as u8 + number)
    }

    fn find(&self, who: impl Into<PlayerRef>) -> PlayerId {
        match who.into() {
            Ours(number) => self.ours(number),
            Theirs(number) => self.theirs(number),
            PlayerRef::Exactly(player) => player,
        }
    }

    /// Turns our view of a point or a velocity into the pitch's, or back.
    pub fn turn(&self, vector: Vec3) -> Vec3 {
        vector * v(self.us.attack(), 1.0, self.us.attack())
    }

    /// Stands a player somewhere, facing the goal that they attack.
    pub fn put(&mut self, who: impl Into<PlayerRef>, x: f32, z: f32) -> &mut Self {
        let (player, at) = (self.find(who), self.turn(v(x, 0.0, z)));
        self.stand(player, at.x, at.z);
        self
    }

    pub fn place(&mut self, at: Vec3, velocity: Vec3) -> &mut Self {
        let (at, velocity) = (self.turn(at), self.turn(velocity));
        self.send(at, velocity);
        self
    }

    /// Has a player play the ball from in front of them, up to the touch.
    pub fn play(&mut self, player: PlayerId, kind: Kind, at: Vec3) -> &mut Self {
        let aim = self.turn(at);
        self.aim(player, aim).press(player, kind).until_touch(player);
        self
    }

    /// Lays the ball at a player's feet and has them play it.
    pub fn kick(
        &mut self,
        who: impl Into<PlayerRef>,
        from: [f32; 2],
        kind: Kind,
        at: Vec3,
    ) -> &mut Self {
        let player = self.find(who);
        let ball = self.put(player, from[0], from[1]).at(player)
            + self.player(player).body.facing.forward() * 2.0;
        self.lay(ball.x, ball.z);
        self.play(player, kind, at)
    }

    /// Our number 1 shoots into the empty goal. Plays until the referee has something to say.
    pub fn score(&mut self) -> &mut Self {
        self.kick(Ours(1), [165.0, 0.0], Kind::Shot, v(GOAL_LINE, 3.0, 0.0)).until_call();
        self
    }

    /// Their number 1 slides into the side of our number 1, who is beside a free ball.
    pub fn foul_at(&mut self, x: f32, z: f32) -> Call {
        self.put(Ours(1), x, z)
            .place(v(x + 6.0, RADIUS, z), Vec3::ZERO)
            .slide(v(x, 0.0, z - 7.0), Vec3::Z)
    }

    /// Their number 1 slides, and the call that follows is given back.
    pub fn slide(&mut self, from: Vec3, way: Vec3) -> Call {
        let (slider, from, way) = (self.theirs(1), self.turn(from), self.turn(way));
        self.state.place_player(slider, from, Vec3::ZERO, Heading::of(way));
        self.press(slider, Kind::Slide);
        self.until_call()
    }

    pub fn until_call(&mut self) -> Call {
        let before = self.calls().len();
        self.until(|scenario| {
            scenario.log.iter().filter(|each| matches!(each.1, Event::Referee(..))).count() > before
        });
        self.calls()[before].0
    }

    pub fn calls(&self) -> Vec<(Call, Verdict)> {
        let call = |event| {
            if let Event::Referee(call, verdict) = event { Some((call, verdict)) } else { None }
        };
        self.log.iter().filter_map(|each| call(each.1)).collect()
    }

    pub fn verdicts(&self) -> Vec<Verdict> {
        self.calls().into_iter().map(|each| each.1).collect()
    }

    pub fn called(&self, decision: Decision) -> bool {
        self.calls().iter().any(|each| each.0.decision == decision)
    }

    #[track_caller]
    pub fn piece(&self) -> SetPiece {
        self.state.phase().set_piece().expect("no restart is waiting")
    }

    #[track_caller]
    pub fn restart(&self) -> (Restart, Team) {
        (self.piece().kind, self.piece().team)
    }

    pub fn is_playing(&self) -> bool {
        self.state.phase() == Phase::Playing
    }

    /// Our goals, then theirs.
    pub fn goals(&self) -> [u16; 2] {
        [self.us, self.them()].map(|team| self.state.score()[team.index()])
    }

    pub fn tally(&self) -> Tally {
        let mut tally = Tally::new(&self.game);
        tally.record(&self.log.iter().map(|each| each.1).collect::<Vec<_>>());
        tally
    }
}

impl Deref for EndScenario {
    type Target = Scenario;

    fn deref(&self) -> &Scenario {
        &self.scenario
    }
}

impl DerefMut for EndScenario {
    fn deref_mut(&mut self) -> &mut Scenario {
        &mut self.scenario
    }
}
