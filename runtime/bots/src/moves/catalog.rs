//! What each of a playbook's moves does, as measured by playing it.

use std::ops::Range;
use std::sync::Arc;

use setpiece_playbook::{
    Condition, Hash, Kind, Move, MoveId, MovesetId, Named, Part, Playbook, TICK_RATE,
};
use setpiece_sim::internal::Travel;
use setpiece_sim::{Game, Setup, frame_data};

use super::kinds::{BallEffect, KindTraits};

/// The speed of the ball that a move's frame data is measured against.
pub(super) const SERVE_SPEED: f32 = 40.0;
/// The length of pass by which a playbook's ground passes are judged.
const USUAL_PASS: f32 = 45.0;
/// A pass that goes at least this far beyond its receiver is a through ball.
pub(super) const THROUGH: f32 = 6.0;

/// What a bot works out about a move once for each playbook.
#[derive(Clone, Debug)]
pub(crate) struct MoveProfile {
    pub id: MoveId,
    pub traits: KindTraits,
    /// Its ticks, with no charge.
    pub duration: u32,
    /// The speed at which the ball leaves it, at most.
    pub speed: f32,
    /// Which random draw is its own. Unlike its id, it stays when a move of another kind is added.
    pub(super) draw: u64,
    pub(super) moveset: MovesetId,
    /// Whether its left and right swap for a left-footed player.
    pub(super) mirrors: bool,
    /// The ticks on which a touch counts as certain. The last quarter of the active window is
    /// left out, because a small change in the ball's path would turn a touch there into a miss.
    pub(super) window: Range<u32>,
    /// The ticks of a full charge.
    pub(super) full_charge: u32,
    /// The seconds until the player can act again.
    pub(super) commitment: f32,
    /// The heights of ball, above the feet, that it could conceivably meet.
    pub(super) heights: Range<f32>,
    /// How far from where a standing player starts it can touch the ball. It is 0 with no limb.
    pub(super) reach: f32,
    /// How far the ball goes before it lands or stops, and its apex as a share of that.
    pub(super) range: f32,
    pub(super) loft: f32,
    /// What it does for a sprinting player.
    pub(super) travel: Option<Travel>,
    /// Whether the player must be in the air to start it.
    pub(super) needs_a_jump: bool,
}

/// How a pass along the ground goes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct GroundPass {
    /// Its average speed over a usual length.
    pub speed: f32,
    pub range: f32,
    /// How far beyond its receiver it goes, and the share of their run that it allows for.
    pub ahead: f32,
    pub lead: f32,
}

/// How the best of a playbook's passes go, which is what a passer counts on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PassRepertoire {
    pub to_feet: GroundPass,
    pub through: Option<GroundPass>,
    pub air_range: f32,
    /// A long ball's apex, as a share of its length.
    pub loft: f32,
}

/// A playbook's moves, measured. That takes about as long as a short match, so share it between
/// matches.
#[derive(Clone, Debug)]
pub struct MoveCatalog {
    playbook: Hash,
    profiles: Vec<MoveProfile>,
    by_kind: Vec<Vec<MoveId>>,
    pub(crate) passes: PassRepertoire,
    /// How far from the ball a challenge could be worth starting.
    pub(crate) challenge_range: f32,
}

impl MoveCatalog {
    /// Measures the moves of a game's playbook.
    pub fn new(game: &Game) -> Self {
        let playbook = game.playbook();
        let (mut profiles, mut by_kind) = (Vec::new(), vec![Vec::new(); Kind::ALL.len()]);
        for (id, each) in playbook.iter() {
            let kin = &mut by_kind[each.kind().index()];
            let draw = (each.kind().index() << 16 | kin.len()) as u64;
            profiles.push(MoveProfile::measure(game, id, each, draw));
            kin.push(id);
        }
        let of_kind = |kind: Kind| {
            by_kind[kind.index()].iter().map(|id: &MoveId| &profiles[usize::from(id.0)])
        };
        let reach = of_kind(Kind::Tackle).chain(of_kind(Kind::Slide)).map(|it| it.reach);
        let challenge_range = reach.fold(0.0, f32::max) + playbook.rules().body.sprint_speed / 3.0;
        let passes = PassRepertoire::of(playbook, of_kind(Kind::Pass), of_kind(Kind::Lob));
        Self { playbook: playbook.hash(), passes, challenge_range, by_kind, profiles }
    }

    /// The same before there is a game, so that a server need not do it in a tick.
    pub fn of(playbook: &Arc<Playbook>) -> Option<Arc<Self>> {
        let game = Game::new(Arc::clone(playbook), Setup::even(5)).ok()?;
        Some(Arc::new(Self::new(&game)))
    }

    pub(crate) fn is_of(&self, playbook: &Playbook) -> bool {
        self.playbook == playbook.hash()
    }

    pub(crate) fn get(&self, id: MoveId) -> Option<&MoveProfile> {
        self.profiles.get(usize::from(id.0))
    }

    pub(super) fn of_kind(&self, kind: Kind) -> &[MoveId] {
        &self.by_kind[kind.index()]
    }
}

impl PassRepertoire {
    fn of<'a>(
        playbook: &Playbook,
        passes: impl Iterator<Item = &'a MoveProfile>,
        lobs: impl Iterator<Item = &'a MoveProfile>,
    ) -> Self {
        let mut rolled: Vec<_> = passes
            .filter_map(|profile| {
                let BallEffect::Roll { speed, arrival, ahead, lead } = profile.traits.effect else {
                    return None;
                };
                let range = speed * speed / (2.0 * slowing(playbook, speed * 0.6));
                let seconds = rolling_seconds(playbook, USUAL_PASS, speed, arrival)
                    + profile.window.start as f32 / TICK_RATE as f32;
                Some(GroundPass { speed: USUAL_PASS / seconds, range, ahead, lead })
            })
            .collect();
        rolled.sort_by(|a, b| b.speed.total_cmp(&a.speed));
        let first = |is_through: bool| rolled.iter().find(|it| (it.ahead >= THROUGH) == is_through);
        // With no pass at all, whatever stands in for one is taken to be an ordinary one.
        let any = GroundPass { speed: USUAL_PASS, range: 2.0 * USUAL_PASS, ahead: 0.0, lead: 1.0 };
        let to_feet = first(false).or(rolled.first()).copied().unwrap_or(any);
        let mut lobs: Vec<_> = lobs.collect();
        lobs.sort_by(|a, b| a.loft.total_cmp(&b.loft));
        let middling = lobs.get(lobs.len().saturating_sub(1) / 2);
        let (air_range, loft) = middling.map_or((0.0, 0.0), |it| (it.range, it.loft));
        Self { to_feet, through: first(true).copied(), air_range, loft }
    }
}

/// How quickly a ball that is rolling at this speed slows.
pub(super) fn slowing(playbook: &Playbook, speed: f32) -> f32 {
    let ball = &playbook.rules().ball;
    ball.rolling_friction + ball.drag * speed * speed
}

/// About how long a pass takes to roll a distance. It is long if the ball stops short.
pub(super) fn rolling_seconds(playbook: &Playbook, distance: f32, most: f32, arrival: f32) -> f32 {
    let lost = 2.0 * slowing(playbook, most.min(arrival * 1.3)) * distance;
    let start = (arrival * arrival + lost).sqrt().min(most).max(1.0);
    let end = start * start - lost;
    2.0 * distance / (start + end.max(0.0).sqrt()) + (-end).max(0.0) / lost.max(1.0) * 5.0
}

impl MoveProfile {
    fn measure(game: &Game, id: MoveId, each: &Move, draw: u64) -> Self {
        let (form, duration) = (&each.form, each.timing.duration.ticks());
        let (data, window) = (frame_data(game.playbook(), id), form.window(duration));
        let contact = data.contact.unwrap_or_default();
        let legs_only =
            form.limbs.iter().all(|part| matches!(part, Part::LeftLeg | Part::RightLeg));
        let traits = KindTraits::of(each);
        let heights = match &traits.heights {
            Some(heights) => {
                heights.start - (form.hitbox - 1.6).max(0.0)..heights.end + form.hitbox
            }
            None if legs_only => f32::MIN..2.5 + form.hitbox + form.jump / 4.0,
            None if form.limbs.iter().all(|part| part == Part::Torso) => 2.0..6.0 + form.hitbox,
            None => f32::MIN..f32::MAX,
        };
        Self {
            id,
            traits,
            duration: duration.0,
            speed: contact.exit_speed,
            draw,
            moveset: each.moveset,
            mirrors: form.mirror,
            window: window.start..window.end - (window.end - window.start) / 4,
            full_charge: data.charge.0,
            commitment: (duration.0 + data.prone.0) as f32 / TICK_RATE as f32,
            heights,
            reach: if form.limbs.is_empty() { 0.0 } else { data.reach.max(1.0) },
            range: contact.range,
            loft: contact.apex / contact.range.max(1.0),
            travel: game.travel(id),
            needs_a_jump: each.conditions().contains(Condition::Airborne),
        }
    }

    /// The speed at which it hits a ball at goal. It is 0 for a move that is not for that.
    pub fn shot_speed(&self) -> f32 {
        if let BallEffect::Strike { .. } = self.traits.effect { self.speed } else { 0.0 }
    }

    /// The studs that one use gains on sprinting. Most moves lose ground.
    pub(super) fn ground_gained(&self) -> f32 {
        self.travel.map_or(0.0, |travel| travel.gain)
    }
}
