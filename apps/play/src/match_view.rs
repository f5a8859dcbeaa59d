//! The running match: handles its keys, moves its camera and builds its 3D scene.

use std::time::{Duration, Instant};

use eframe::egui::CursorIcon;
use glam::{Vec2, Vec3};
use setpiece_client::{Client, Event, Scene};
use setpiece_playbook::{Named, Part, TICK_RATE, Ticks};
use setpiece_presentation::match_text::{self, Headline};
use setpiece_presentation::{
    Camera, CameraAngle, CameraController, CameraSubject, Colour, ControlContext, DribblerLead,
    GameControl, Markers, PlayerSettings, SceneBuilder, ScenePose, Scoresheet, Shapes,
    celebration_angles, live_header, marker_cue, near_pitch,
};
use setpiece_replay::{ClipReason, ReplayHeader};
use setpiece_sim::internal::flat;
use setpiece_sim::{Phase, Player, PlayerId, Team};

use crate::clip_player::ClipPlayer;
use crate::frame_context::{Focus, FrameContext};
use crate::render::RenderScene;
use crate::session::ControlledClient;

/// How much of a clip the inset shows, in seconds.
const INSET_SECONDS: u32 = 5;
/// A client whose first snapshot is later than this joined in the middle of it.
const LATE_JOIN_TICK: Ticks = Ticks(2 * TICK_RATE);
const OWN: Colour = Colour::rgb(190, 242, 90);

#[derive(Default)]
pub struct MatchView {
    /// Whether it is training, which has no score and no clock.
    pub is_training: bool,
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
    aim: Option<Vec3>,
}

/// All that it takes to draw a frame again.
pub struct LastFrame {
    pub header: ReplayHeader,
    pub poses: ScenePose,
    pub camera: Camera,
    /// The player's own team.
    pub side: Option<Team>,
}

/// One frame of the match: its scene, and the poses and names that the HUD is drawn from.
pub struct MatchFrame {
    pub render_scene: RenderScene,
    pub header: ReplayHeader,
    pub poses: ScenePose,
}

impl MatchView {
    pub fn new(is_training: bool) -> Self {
        Self { is_training, ..Self::default() }
    }

    pub fn event(&mut self, event: &Event, client: &Client, settings: &PlayerSettings) {
        match event {
            Event::Played { events, .. } => {
                let Some(view) = client.confirmed() else { return };
                let header = live_header(view.game, view.lineup);
                for event in events {
                    self.scoresheet.record(&header, view.game, view.state.clock(), event);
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

    /// Acts on the frame's keys.
    pub fn handle_input(
        &mut self,
        frame: &FrameContext<'_>,
        controlled: &mut ControlledClient,
        settings: &mut PlayerSettings,
    ) {
        let Some((view, confirmed)) = controlled.client.view().zip(controlled.client.confirmed())
        else {
            return;
        };
        let tick = confirmed.state.tick();
        self.has_missed_clips |=
            self.latest_tick.is_none() && tick > LATE_JOIN_TICK && !self.is_training;
        self.latest_tick =
            self.latest_tick.filter(|it| it.0 == tick).or(Some((tick, Instant::now())));
        let (me, players) = (view.player, view.lineup.len() as isize);
        if !matches!(view.state.phase(), Phase::Review { .. }) {
            self.inset.take_if(|inset| inset.is_over());
        } else if let Some(inset) = self.inset.as_mut().filter(|it| it.is_over()) {
            inset.rewind(INSET_SECONDS);
        }

        let is_on_pitch = frame.focus == Focus::Playing && !frame.ctx.is_pointer_over_egui();
        if frame.focus == Focus::Playing && me.is_some() {
            let strokes =
                frame.keyboard.strokes.iter().filter(|it| is_on_pitch || !(it.is_click && it.down));
            strokes.for_each(|it| controlled.controls.key_event(it.key, it.down));
            controlled.controls.cycle(frame.binds, frame.keyboard.wheel);
        } else {
            controlled.controls.release_all();
        }
        if is_on_pitch {
            frame.ctx.set_cursor_icon(CursorIcon::Crosshair);
        }
        if me.is_none() {
            let steps = isize::from(frame.pressed(GameControl::Right))
                - isize::from(frame.pressed(GameControl::Left));
            // The ball comes after the last player.
            let at =
                (self.followed.map_or(players, |it| it.0.into()) + steps).rem_euclid(players + 1);
            self.followed = (at < players).then_some(PlayerId(at as u8));
        }

        self.camera_controller.turn(frame.turn(settings));
        if frame.pressed(GameControl::Camera) {
            match me {
                Some(_) => settings.camera = settings.camera.next(),
                None => {
                    self.spectator_angle =
                        Some(self.spectator_angle.unwrap_or(CameraAngle::Broadcast).next())
                }
            }
            self.camera_controller = CameraController::default();
        }
        settings.show_controls ^= frame.pressed(GameControl::Help);
        if let Some((aim, last_frame)) = self.aim.zip(self.last_frame.as_ref())
            && frame.pressed(GameControl::Marker)
        {
            let spot = near_pitch(&last_frame.header.ground, aim);
            // It can only fail once the match is over.
            let _ = controlled.client.send_cue(&marker_cue(spot));
        }
        if frame.pressed(GameControl::Celebrate) && me.is_some() {
            self.celebration = Some((self.celebration.map_or(0, |it| it.0 + 1), Instant::now()));
        }
        if let Some((count, since)) = self.celebration {
            for &part in Part::ALL {
                controlled
                    .client
                    .set_pose(part, celebration_angles(count, since.elapsed().as_secs_f32(), part));
            }
        }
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
        let (view, poses) = (scene.view, ScenePose::live(&scene.players, &scene.balls));
        let header = live_header(view.game, view.lineup);
        let subject_player =
            view.player.or(self.followed).filter(|it| it.index() < scene.players.len());
        let attack = subject_player.map_or(1.0, |it| view.game.place(it).team.attack());
        let mut subject = CameraSubject::ball(&header.ground, poses.ball(), attack);
        subject.player =
            subject_player.map_or(subject.ball, |it| scene.players[it.index()].body.position);
        let mut settings = settings.clone();
        if view.player.is_none() {
            settings.camera = self.spectator_angle.unwrap_or(CameraAngle::Broadcast);
        }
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
        self.aim = pointer.map(|at| camera.aim(Vec2::new(at.x, at.y), &header.ground));
        let mut shapes = Shapes::default();
        self.scene_builder.build(&mut shapes, &header, &poses, camera.eye, frame.seconds);
        self.markers.show(&mut shapes, frame.seconds);
        draw_guides(&mut shapes, &scene, self.aim.filter(|_| frame.focus == Focus::Playing));
        controlled.context =
            ControlContext { ahead: camera.ahead(), aim: self.aim, assist: settings.assist };
        let side = view.player.map(|me| view.game.place(me).team);
        self.last_frame =
            Some(LastFrame { header: header.clone(), poses: poses.clone(), camera, side });
        self.players = scene.players;
        Some(MatchFrame {
            render_scene: RenderScene { camera, ground: header.ground, shapes },
            header,
            poses,
        })
    }
}

/// Marks on the grass: who is in the spotlight, where the ball will land, and the player's own aim.
fn draw_guides(shapes: &mut Shapes, scene: &Scene<'_>, aim: Option<Vec3>) {
    let (game, ball) = (scene.view.game, scene.balls[0]);
    if let Some(subject_player) = scene.spotlight {
        shapes.disc(
            scene.players[subject_player.index()].body.position,
            5.0,
            Colour::rgb(255, 244, 190).alpha(0.35),
        );
    }
    let rules = game.playbook().rules();
    if ball.position.y > 5.0 && !ball.held {
        let landing =
            game.flight(&ball).take(300).find(|it| it.position.y < rules.ball.radius + 0.6);
        landing.inspect(|it| shapes.ring(it.position, 1.6, Colour::rgb(255, 214, 64).alpha(0.9)));
    }
    let Some(me) = scene.view.player else { return };
    let (at, reach) = (scene.players[me.index()].body.position, rules.possession.reach);
    let is_near = scene.balls.iter().any(|it| flat(it.position - at).length() <= reach);
    shapes.ring(at, 2.3, if is_near { OWN } else { Colour::WHITE.alpha(0.7) });
    let Some(aim) = aim else { return };
    let toward = flat(aim - at).normalize_or_zero();
    for step in 1..=4_u8 {
        let fading = Colour::WHITE.alpha(0.8 - 0.14 * f32::from(step));
        shapes.disc(at + toward * (2.2 + 1.1 * f32::from(step)), 0.26, fading);
    }
    if aim.y > 0.0 {
        shapes.sphere(aim, 0.8, OWN.alpha(0.7));
    } else {
        shapes.ring(aim, 1.2 + aim.distance(at) * 0.02, Colour::WHITE.alpha(0.8));
    }
}
