//! The running match: what the window keeps of it, its camera and its 3D scene.

mod guides;
mod input;

use std::time::{Duration, Instant};

use glam::{Vec2, Vec3};
use setpiece_client::{Client, Event, Scene};
use setpiece_playbook::{MovesetId, TICK_RATE, Ticks};
use setpiece_presentation::match_text::{self, Headline};
use setpiece_presentation::{
    Camera, CameraAngle, CameraController, CameraSubject, ControlContext, DribblerLead,
    GameControl, LessonProgress, LessonRequest, Markers, MouseLook, PlayerSettings, SceneBuilder,
    ScenePose, Scoresheet, Shapes, keeper_routine, live_header,
};
use setpiece_replay::{ClipReason, ReplayHeader};
use setpiece_sim::training::RoutineEdit;
use setpiece_sim::{Phase, Player, PlayerId};

use crate::clip_player::ClipPlayer;
use crate::frame_context::{Focus, FrameContext, InputDevice};
use crate::render::RenderScene;
use crate::session::{ControlledClient, SessionKind};

/// How much of a clip the inset shows, in seconds.
const INSET_SECONDS: u32 = 5;
/// A client whose first snapshot is later than this joined in the middle of it.
const LATE_JOIN_TICK: Ticks = Ticks(2 * TICK_RATE);
/// How often statistics that are on screen are asked for again.
const STATISTICS_INTERVAL: Duration = Duration::from_secs(1);
/// In training, a ball that is farther than this from the player has been left behind.
const LEFT_BEHIND: f32 = 30.0;

#[derive(Default)]
pub struct MatchView {
    /// Whether it is training, which has no score and no clock.
    pub is_training: bool,
    pub lesson: Option<LessonProgress>,
    /// Whether a keeper who trains alone has yet to be given shots to save.
    needs_shots: bool,
    /// A word for the player: why a press started nothing, or which camera they chose.
    pub remark: Option<(String, Instant)>,
    /// Whether the mouse is turning the camera, with its pointer hidden.
    pub is_mouse_locked: bool,
    pub shows_statistics: bool,
    /// The moveset that the player's presses are for, once the match has begun to take them.
    pub moveset: Option<MovesetId>,
    pub headline: Option<(Headline, Instant)>,
    pub markers: Markers,
    /// The clip in the corner of the screen.
    pub inset: Option<ClipPlayer>,
    /// The player whom a spectator follows, or else the ball.
    pub followed: Option<PlayerId>,
    pub scoresheet: Scoresheet,
    /// The bodies as they were last drawn.
    pub players: Vec<Player>,
    /// The last frame, which stays behind the result.
    pub last_frame: Option<LastFrame>,
    /// The server's newest tick, and when it came.
    latest_tick: Option<(Ticks, Instant)>,
    /// Whether there may be clips from before this client came.
    has_missed_clips: bool,
    dribbler_lead: DribblerLead,
    /// A spectator's camera, once they have changed it from the broadcast one.
    spectator_angle: Option<CameraAngle>,
    /// How many celebrations there have been, and when the last began.
    celebration: Option<(usize, Instant)>,
    scene_builder: SceneBuilder,
    camera_controller: CameraController,
    mouse_look: MouseLook,
    aim: Option<Vec3>,
    statistics_asked_at: Option<Instant>,
    /// Whether the server was last asked to pause, and not to go on.
    wants_pause: bool,
}

/// All that it takes to draw a frame again.
pub struct LastFrame {
    pub header: ReplayHeader,
    pub poses: ScenePose,
    pub camera: Camera,
    pub player: Option<PlayerId>,
}

/// One frame of the match: its scene, and the poses and names that the HUD is drawn from.
pub struct MatchFrame {
    pub render_scene: RenderScene,
    pub header: ReplayHeader,
    pub poses: ScenePose,
}

impl MatchView {
    pub fn new(is_training: bool, session: Option<&SessionKind>) -> Self {
        let lesson = match session {
            Some(&SessionKind::Lesson(lesson)) => Some(LessonProgress::new(lesson)),
            _ => None,
        };
        let needs_shots = matches!(session, Some(SessionKind::Train { in_goal: true }));
        Self { is_training, lesson, needs_shots, ..Self::default() }
    }

    pub fn event(&mut self, event: &Event, client: &Client, settings: &PlayerSettings) {
        match event {
            Event::Played { tick, events, playbook, .. } => {
                let Some(view) = client.confirmed() else { return };
                let header = live_header(view.game, view.lineup, client.roster());
                // The snapshot may be from a little before or after the event.
                let stopped = view.state.tick().0 - view.state.clock().0;
                let clock = Ticks((tick.0 + 1).saturating_sub(stopped));
                for event in events {
                    self.scoresheet.record(&header, view.game, clock, event);
                    self.lesson.iter_mut().for_each(|lesson| lesson.record(playbook, event));
                }
                let mut headlines =
                    events.iter().filter_map(|it| match_text::headline(&header, view.game, it));
                if let Some(headline) = headlines.next_back() {
                    self.headline = Some((headline, Instant::now()));
                }
            }
            Event::Cue { from, cue, .. } => self.markers.receive(*from, cue),
            Event::Clip { reason, replay, .. } => {
                // Clips fetched after a late join are old, and are not shown in the corner.
                let stale = replay.last_frame().tick + 2 * INSET_SECONDS * TICK_RATE;
                let is_recent = self.latest_tick.is_some_and(|(tick, _)| tick.0 < stale);
                if is_recent && (settings.goal_replays || *reason != ClipReason::Goal) {
                    self.inset.insert(ClipPlayer::new(replay.clone())).rewind(INSET_SECONDS);
                }
            }
            _ => {}
        }
    }

    /// How long it is since the match moved on at the server.
    pub fn silence(&self) -> Duration {
        self.latest_tick.map_or(Duration::ZERO, |(_, when)| when.elapsed())
    }

    /// Asks for the clips from before this client came, once.
    pub fn fetch_missed_clips(&mut self, client: &mut Client) {
        if std::mem::take(&mut self.has_missed_clips) {
            client.fetch_clips();
        }
    }

    /// Plays the clip in the corner on, if there is one.
    pub fn advance_inset(
        &mut self,
        seconds: f32,
        settings: &PlayerSettings,
        aspect: f32,
    ) -> Option<RenderScene> {
        Some(self.inset.as_mut()?.advance(seconds, settings, aspect).0)
    }

    /// Keeps up with the server on each frame. A player who is alone pauses it with any menu.
    pub fn update(&mut self, frame: &FrameContext<'_>, client: &mut Client, is_in_menu: bool) {
        let Some(view) = client.confirmed() else { return };
        let (tick, phase) = (view.state.tick(), view.state.phase());
        self.has_missed_clips |=
            self.latest_tick.is_none() && tick > LATE_JOIN_TICK && !self.is_training;
        let is_same = |it: &(Ticks, _)| it.0 == tick && !client.is_paused();
        self.latest_tick = self.latest_tick.filter(is_same).or(Some((tick, Instant::now())));
        if !matches!(phase, Phase::Review { .. }) {
            self.inset.take_if(|inset| inset.is_over());
        } else if let Some(inset) = self.inset.as_mut().filter(|it| it.is_over()) {
            inset.rewind(INSET_SECONDS);
        }
        let is_interval = match_text::interval(view.game, view.state).is_some();
        self.shows_statistics = !self.is_training
            && !is_in_menu
            && (is_interval || frame.holds(GameControl::Statistics));

        let shots = std::mem::take(&mut self.needs_shots).then(|| keeper_routine(view.game));
        let lesson = self.lesson.as_mut().zip(view.player).filter(|_| tick.0 > 0);
        for request in
            lesson.map(|(it, me)| it.update(view.game, view.state, me)).unwrap_or_default()
        {
            match request {
                LessonRequest::Load(routine) => client.edit(&RoutineEdit::Load(routine)),
                LessonRequest::FetchBall => client.fetch_ball(),
            }
        }
        shots.into_iter().for_each(|routine| client.edit(&RoutineEdit::Load(routine)));
        let is_due = self.statistics_asked_at.is_none_or(|at| at.elapsed() > STATISTICS_INTERVAL);
        if self.shows_statistics && is_due {
            self.statistics_asked_at = Some(Instant::now());
            client.fetch_statistics();
        }
        let wants_pause = is_in_menu && client.roster().is_some_and(|it| it.members.len() == 1);
        if std::mem::replace(&mut self.wants_pause, wants_pause) != wants_pause {
            client.set_paused(wants_pause);
        }
    }

    /// What the camera keeps in view.
    fn subject(
        &self,
        scene: &Scene<'_>,
        header: &ReplayHeader,
        poses: &ScenePose,
    ) -> CameraSubject {
        let view = scene.view;
        let player = match (view.player, view.state.referee().shoot_out) {
            // Those who wait their turn watch from behind the taker.
            (Some(me), Some(shoot_out)) if !shoot_out.involves(me) => Some(shoot_out.taker),
            (me, _) => me.or(self.followed).filter(|it| it.index() < scene.players.len()),
        };
        let one_way = if poses.has_changed_ends { -1.0 } else { 1.0 };
        let attack = player.map_or(one_way, |it| view.game.place(it).team.attack());
        let mut subject = CameraSubject::ball(&header.ground, poses, attack);
        subject.player = player.map_or(subject.ball, |it| scene.players[it.index()].body.position);
        if self.is_training {
            subject.ball = subject.player.move_towards(subject.ball, LEFT_BEHIND);
        }
        subject
    }

    /// Moves the camera and builds its scene, once the first snapshot is here.
    pub fn draw(
        &mut self,
        frame: &FrameContext<'_>,
        controlled: &mut ControlledClient,
        settings: &PlayerSettings,
    ) -> Option<MatchFrame> {
        let mut scene = controlled.client.scene()?;
        if let Some(me) = scene.view.player {
            self.dribbler_lead.lead(&mut scene.players, scene.view.state, me, frame.seconds);
        }
        let view = scene.view;
        let poses = ScenePose::live(&scene.players, &scene.balls, view.state.period());
        let header = live_header(view.game, view.lineup, controlled.client.roster());
        let subject = self.subject(&scene, &header, &poses);
        let mut settings = settings.clone();
        if view.player.is_none() {
            settings.camera = self.spectator_angle.unwrap_or(CameraAngle::Broadcast);
        }
        settings.mouse_lock &= view.player.is_some() && frame.device != InputDevice::Pad;
        let aspect = frame.rect.aspect_ratio();
        let camera = if frame.focus == Focus::Editing {
            let pan = Vec2::new(
                frame.axis(GameControl::Right, GameControl::Left),
                frame.axis(GameControl::Forward, GameControl::Back),
            );
            let turns = if frame.ctx.is_pointer_over_egui() { 0 } else { frame.keyboard.wheel };
            self.camera_controller.free_look(
                pan,
                1.12_f32.powi(turns as i32),
                &settings,
                subject.attack,
                aspect,
                frame.seconds,
            )
        } else {
            self.camera_controller.follow(subject, &settings, aspect, frame.seconds)
        };

        let pointer =
            frame.ctx.pointer_latest_pos().map(|at| (at - frame.rect.min) / frame.rect.size());
        let pointer = match frame.device {
            _ if settings.mouse_lock => Some(Camera::CROSSHAIR),
            InputDevice::Mouse => pointer.map(|at| Vec2::new(at.x, at.y)),
            InputDevice::KeysAlone | InputDevice::Pad => None,
        };
        let (aim, is_playing) =
            (pointer.map(|at| camera.aim(at, &header.ground)), frame.focus == Focus::Playing);
        self.aim = aim.or(controlled.controls.steered_aim());
        let mut shapes = Shapes::default();
        self.scene_builder.build(&mut shapes, &header, &poses, camera.eye, frame.seconds);
        self.markers.show(&mut shapes, frame.seconds);
        guides::draw(&mut shapes, &scene, self.aim.filter(|_| is_playing));
        if let Some((middle, radius)) =
            self.lesson.as_ref().and_then(|it| it.ring(view.game.pitch()))
        {
            guides::lesson_ring(&mut shapes, middle, radius);
        }
        let stick = controlled.context.stick;
        controlled.context =
            ControlContext { ahead: camera.ahead(), aim, stick, assist: settings.assist };
        self.last_frame = Some(LastFrame {
            header: header.clone(),
            poses: poses.clone(),
            camera,
            player: view.player,
        });
        self.players = scene.players;
        let has_changed_ends = poses.has_changed_ends;
        Some(MatchFrame {
            render_scene: RenderScene { camera, ground: header.ground, shapes, has_changed_ends },
            header,
            poses,
        })
    }
}
