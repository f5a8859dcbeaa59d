//! The running match on screen: what the keys do in it, where the camera is, and what is drawn.

use std::time::{Duration, Instant};

use eframe::egui::CursorIcon;
use glam::{Vec2, Vec3};
use setpiece_client::{Client, Event, Scene};
use setpiece_playbook::{MoveId, Named, Part, TICK_RATE, Ticks};
use setpiece_replay::{ClipReason, Header};
use setpiece_sim::internal::flat;
use setpiece_sim::{Phase, Player, PlayerId, Team};
use setpiece_stage::flourish::{self, Markers};
use setpiece_stage::words::{self, Headline};
use setpiece_stage::{
    Angle, Camera, Colour, Control, Dribblers, Look, Moment, Operator, Scoresheet, Settings,
    Shapes, Stage, Subject, header_of, near_pitch,
};

use crate::hud::Whistle;
use crate::render::Picture;
use crate::session::Link;
use crate::sitting::{Focus, Sitting};
use crate::theatre::Screening;

/// How much of a clip the inset shows, in seconds.
const INSET_SECONDS: u32 = 5;
/// A client whose first word of a match is later than this came in the middle of it.
const LATE: Ticks = Ticks(2 * TICK_RATE);
const OWN: Colour = Colour::rgb(190, 242, 90);

#[derive(Default)]
pub struct Live {
    /// Whether it is training, which has no score and no clock.
    pub is_training: bool,
    pub headline: Option<(Headline, Instant)>,
    pub markers: Markers,
    /// The listed moves that could not start when the player was last free.
    pub barred: Vec<MoveId>,
    /// The clip in the corner of the screen.
    pub inset: Option<Screening>,
    /// The player whom a watcher follows, or else the ball.
    pub followed: Option<PlayerId>,
    /// The call that an official is making up.
    pub whistle: Whistle,
    /// Whether this client has voted in the open review.
    pub has_voted: bool,
    /// The line of chat that is being typed.
    pub typing: Option<String>,
    pub scoresheet: Scoresheet,
    /// The bodies as they were last drawn.
    pub players: Vec<Player>,
    /// The last frame, which stays behind the result.
    pub still: Option<Still>,
    /// The server's newest tick, and when it came.
    heard: Option<(Ticks, Instant)>,
    /// Whether there may be clips from before this client came.
    has_missed_clips: bool,
    dribblers: Dribblers,
    /// A watcher's camera, until they change it.
    watching: Option<Angle>,
    /// How many celebrations there have been, and when the last began.
    celebration: Option<(usize, Instant)>,
    stage: Stage,
    operator: Operator,
    aim: Option<Vec3>,
}

/// All that it takes to draw a frame again.
pub struct Still {
    pub header: Header,
    pub moment: Moment,
    pub camera: Camera,
    /// The player's own team.
    pub side: Option<Team>,
}

/// What a frame of the match came to.
pub struct Shot {
    pub picture: Picture,
    pub header: Header,
    pub moment: Moment,
}

impl Live {
    pub fn new(is_training: bool) -> Self {
        Self { is_training, ..Self::default() }
    }

    pub fn event(&mut self, event: &Event, client: &Client, settings: &Settings) {
        match event {
            Event::Played { events, .. } => {
                let Some(view) = client.confirmed() else { return };
                let header = header_of(view.game, view.lineup);
                for event in events {
                    self.scoresheet.note(&header, view.game, view.state.clock(), event);
                }
                let mut headlines =
                    events.iter().filter_map(|it| words::headline(&header, view.game, it));
                if let Some(headline) = headlines.next_back() {
                    self.headline = Some((headline, Instant::now()));
                }
            }
            Event::Cue { from, cue, .. } => self.markers.hear(*from, cue),
            Event::Clip { reason, replay, .. } => {
                // Those that were asked for are old news.
                let stale = replay.last_frame().tick + 2 * INSET_SECONDS * TICK_RATE;
                let is_news = self.heard.is_some_and(|(tick, _)| tick.0 < stale);
                if is_news && (settings.goal_replays || *reason != ClipReason::Goal) {
                    self.inset.insert(Screening::new(replay.clone())).rewind(INSET_SECONDS);
                }
            }
            _ => {}
        }
    }

    /// How long it is since the match moved on at the server.
    pub fn silence(&self) -> Duration {
        self.heard.map_or(Duration::ZERO, |(_, when)| when.elapsed())
    }

    /// Asks for the clips from before this client came, once.
    pub fn fetch_missed_clips(&mut self, client: &mut Client) {
        if std::mem::take(&mut self.has_missed_clips) {
            client.fetch_clips();
        }
    }

    /// Acts on the frame's keys.
    pub fn listen(&mut self, now: &Sitting<'_>, link: &mut Link, settings: &mut Settings) {
        let Some((view, confirmed)) = link.client.view().zip(link.client.confirmed()) else {
            return;
        };
        let tick = confirmed.state.tick();
        self.has_missed_clips |= self.heard.is_none() && tick > LATE && !self.is_training;
        self.heard = self.heard.filter(|it| it.0 == tick).or(Some((tick, Instant::now())));
        let (me, players) = (view.player, view.lineup.len() as isize);
        if !matches!(view.state.phase(), Phase::Review { .. }) {
            self.has_voted = false;
            self.inset.take_if(|inset| inset.is_over());
        } else if let Some(inset) = self.inset.as_mut().filter(|it| it.is_over()) {
            inset.rewind(INSET_SECONDS);
        }

        let is_on_pitch = now.focus == Focus::Playing && !now.ctx.is_pointer_over_egui();
        if now.focus == Focus::Playing && me.is_some() {
            let strokes =
                now.keyboard.strokes.iter().filter(|it| is_on_pitch || !(it.is_click && it.down));
            strokes.for_each(|it| link.controls.stroke(it.key, it.down));
            link.controls.cycle(now.binds, now.keyboard.wheel);
        } else {
            link.controls.let_go();
        }
        if is_on_pitch {
            now.ctx.set_cursor_icon(CursorIcon::Crosshair);
        }
        if me.is_none() {
            let steps =
                isize::from(now.pressed(Control::Right)) - isize::from(now.pressed(Control::Left));
            // The ball comes after the last player.
            let at =
                (self.followed.map_or(players, |it| it.0.into()) + steps).rem_euclid(players + 1);
            self.followed = (at < players).then_some(PlayerId(at as u8));
        }

        self.operator.turn(now.turn(settings));
        if now.pressed(Control::Camera) {
            match me {
                Some(_) => settings.camera = settings.camera.next(),
                None => self.watching = Some(self.watching.unwrap_or(Angle::Broadcast).next()),
            }
            self.operator = Operator::default();
        }
        settings.show_controls ^= now.pressed(Control::Help);
        if let Some((aim, still)) = self.aim.zip(self.still.as_ref())
            && now.pressed(Control::Marker)
        {
            let spot = near_pitch(&still.header.ground, aim);
            // It can only fail once the match is over.
            let _ = link.client.send_cue(&flourish::marker(spot));
        }
        if now.pressed(Control::Celebrate) && me.is_some() {
            self.celebration = Some((self.celebration.map_or(0, |it| it.0 + 1), Instant::now()));
        }
        if let Some((count, since)) = self.celebration {
            for &part in Part::ALL {
                link.client.set_pose(
                    part,
                    flourish::celebration(count, since.elapsed().as_secs_f32(), part),
                );
            }
        }
    }

    /// Frames the match and builds its scene, once the first snapshot is here.
    pub fn shoot(
        &mut self,
        now: &Sitting<'_>,
        link: &mut Link,
        settings: &Settings,
    ) -> Option<Shot> {
        let mut scene = link.client.scene()?;
        if let Some(me) = scene.view.player {
            self.dribblers.lead(&mut scene.players, scene.view.state, me, now.seconds);
        }
        let (view, moment) = (scene.view, Moment::live(&scene.players, &scene.balls));
        let header = header_of(view.game, view.lineup);
        let star = view.player.or(self.followed).filter(|it| it.index() < scene.players.len());
        let attack = star.map_or(1.0, |it| view.game.place(it).team.attack());
        let mut subject = Subject::ball(&header.ground, moment.ball(), attack);
        subject.player = star.map_or(subject.ball, |it| scene.players[it.index()].body.position);
        let mut settings = settings.clone();
        if view.player.is_none() {
            settings.camera = self.watching.unwrap_or(Angle::Broadcast);
        }
        let aspect = now.rect.aspect_ratio();
        let camera = if now.focus == Focus::Editing {
            let pan = Vec2::new(
                now.axis(Control::Right, Control::Left),
                now.axis(Control::Forward, Control::Back),
            );
            let turns = if now.ctx.is_pointer_over_egui() { 0 } else { now.keyboard.wheel };
            self.operator.roam(
                pan,
                1.12_f32.powi(turns as i32),
                &settings,
                subject.attack,
                aspect,
                now.seconds,
            )
        } else {
            self.operator.follow(subject, &settings, aspect, now.seconds)
        };

        let pointer = now.ctx.pointer_latest_pos().map(|at| (at - now.rect.min) / now.rect.size());
        self.aim = pointer.map(|at| camera.aim(Vec2::new(at.x, at.y), &header.ground));
        let mut shapes = Shapes::default();
        self.stage.set(&mut shapes, &header, &moment, camera.eye, now.seconds);
        self.markers.show(&mut shapes, now.seconds);
        guides(&mut shapes, &scene, self.aim.filter(|_| now.focus == Focus::Playing));
        link.look = Look { ahead: camera.ahead(), aim: self.aim, assist: settings.assist };
        let side = view.player.map(|me| view.game.place(me).team);
        self.still = Some(Still { header: header.clone(), moment: moment.clone(), camera, side });
        self.players = scene.players;
        Some(Shot { picture: Picture { camera, ground: header.ground, shapes }, header, moment })
    }
}

/// Marks on the grass: who is in the spotlight, where the ball will land, and the player's own aim.
fn guides(shapes: &mut Shapes, scene: &Scene<'_>, aim: Option<Vec3>) {
    let (game, ball) = (scene.view.game, scene.balls[0]);
    if let Some(star) = scene.spotlight {
        shapes.disc(
            scene.players[star.index()].body.position,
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
