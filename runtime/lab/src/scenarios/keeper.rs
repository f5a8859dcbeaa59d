//! A scripted keeper, who holds the middle of the away goal and picks a save for each shot.

use setpiece_playbook::kinds::{KnownDiveHeight, KnownDiveSide};
use setpiece_playbook::{Action, Move, MoveId, Ticks};
use setpiece_sim::{Ball, Heading, Input, Team, Vec3};

use super::controller::{Controller, Movement, toward};
use super::repertoire::MoveUse;
use super::trial::{KEEPER, Trial};

/// How far off the goal line a keeper stands.
const OFF_LINE: f32 = 3.0;
/// How far to the side a keeper catches, and how far they reach by falling over.
const CATCHES_WITHIN: f32 = 2.5;
const FALLS_TO: f32 = 4.5;
/// Seconds that a keeper allows for getting their arms out.
const STRETCH: f32 = 0.2;
/// The heights that a low, a middle and a high dive are best for.
const DIVE_HEIGHTS: [f32; 3] = [1.0, 3.8, 6.6];

pub(super) struct Keeper(pub Controller);

impl Keeper {
    /// Puts the keeper in goal, unless the playbook has no save.
    pub fn new(trial: &mut Trial<'_>) -> Option<Self> {
        let moves = trial.repertoire(MoveUse::Save)?;
        trial.place(KEEPER, Self::post(trial), Heading::BACKWARD, 0.0);
        Some(Self(Controller::new(trial, KEEPER, moves, Movement::Stand)))
    }

    /// Where the keeper waits.
    pub fn post(trial: &Trial<'_>) -> Vec3 {
        trial.game.pitch().goal_of(Team::Away) - Vec3::X * OFF_LINE
    }

    /// Sends their input for the coming tick.
    pub fn act(&mut self, trial: &mut Trial<'_>) {
        let (ball, mut input) = (self.0.watch(trial), Input::default());
        let me = &trial.state[KEEPER];
        // Steering would brake a dive.
        if me.moves.current.is_none() {
            if let Some((id, aim)) = ball.and_then(|ball| self.save_for(trial, &ball)) {
                self.0.aim = aim;
                return self.0.press(trial, id, input);
            }
            (input.run, input.sprint) = (toward(trial, &me.body, Self::post(trial), 1.0), true);
        }
        trial.send(KEEPER, input);
    }

    /// The available move that best fits a shot, and where the shot will pass, once it is time.
    fn save_for(&self, trial: &Trial<'_>, ball: &Ball) -> Option<(MoveId, Vec3)> {
        let (at, rules, playbook) = (trial.position(KEEPER), trial.rules(), trial.game.playbook());
        let seconds = (at.x - ball.position.x) / ball.velocity.x;
        if !(0.0..1.0).contains(&seconds) {
            return None;
        }
        let mut passes = ball.position + ball.velocity * seconds;
        passes.y = (passes.y - rules.ball.gravity * seconds * seconds / 2.0).max(0.0);
        let right = (passes - at).dot(Heading::BACKWARD.right());
        let fits = self.0.moves.iter().filter_map(|&id| {
            let misfit = misfit(&playbook[id], right, passes.y)?;
            trial.game.can_start(&trial.state, KEEPER, id).then_some((misfit, id))
        });
        let id = fits.min_by(|a, b| a.0.total_cmp(&b.0))?.1;
        let windup = playbook[id].form.window(playbook[id].timing.duration.ticks()).start;
        let flight = (right.abs() - FALLS_TO).max(0.0) / rules.dives.middle_speed.max(1.0);
        let early = self.0.timing_error() * Ticks(1).seconds();
        (seconds <= Ticks(windup).seconds() + STRETCH + flight + early).then_some((id, passes))
    }
}

/// How badly a save fits a ball that will pass this far to the right and this high, if it fits at all.
fn misfit(each: &Move, right: f32, height: f32) -> Option<f32> {
    let Action::Dive(dive) = &each.action else {
        let best = if each.form.jump > 0.0 { DIVE_HEIGHTS[2] } else { DIVE_HEIGHTS[1] };
        // Any catch that is in reach comes before any dive.
        return (right.abs() < CATCHES_WITHIN).then_some(-1.0 / (1.0 + (height - best).abs()));
    };
    let is_that_way = match dive.side.known() {
        KnownDiveSide::Aim => true,
        KnownDiveSide::Left => right < 0.0,
        KnownDiveSide::Right => right >= 0.0,
    };
    let best = match dive.height.known() {
        KnownDiveHeight::Aim => height,
        KnownDiveHeight::Low => DIVE_HEIGHTS[0],
        KnownDiveHeight::Middle => DIVE_HEIGHTS[1],
        KnownDiveHeight::High => DIVE_HEIGHTS[2],
    };
    is_that_way.then_some((height - best).abs())
}
