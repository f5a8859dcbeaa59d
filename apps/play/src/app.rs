//! The window's frame: take in the news, choose the screen, draw it.

use std::sync::Arc;
use std::time::Instant;

use eframe::egui::{self, Align2, Context, Key, Rect};
use setpiece_client::{Access, Error, Event, Home, Invite, Name, Options};
use setpiece_playbook::Playbook;
use setpiece_replay::{ClipId, Replay};
use setpiece_stage::{
    Angle, Binds, Control, Exhibition, Operator, Settings, Shapes, Stage, Subject,
};
use tokio::runtime::Handle;
use tokio::task::JoinHandle;

use crate::journal::Journal;
use crate::keyboard::Keyboard;
use crate::layer::{self, Frame, Layer};
use crate::live::{Focus, Live, Sitting};
use crate::memory::{self, Memory};
use crate::news::Feed;
use crate::render::{Picture, Renderer};
use crate::screens::{self, Forms, Overlay, Visit};
use crate::session::{self, Link, Plan, Session};
use crate::source::Source;
use crate::theme::{self, DANGER, WARNING};
use crate::{Args, hud};

/// The longest step that a camera or a clip takes, in seconds.
const LONGEST_FRAME: f32 = 0.25;

/// A connection that is being made.
pub struct Dialling {
    pub task: JoinHandle<Result<Session, Error>>,
    pub doing: String,
    /// The server, if its certificate is checked against a pin.
    pinned: Option<Invite>,
}

pub struct App {
    pub home: Home,
    pub memory: Memory,
    pub playbook: Arc<Playbook>,
    pub origin: String,
    pub forms: Forms,
    pub dialling: Option<Dialling>,
    pub session: Option<Session>,
    /// Whether the player has asked to leave, which is done once the link is unlocked.
    pub is_leaving: bool,
    /// Why the last connection failed or ended.
    pub trouble: Option<String>,
    /// A server that showed another certificate than the one that is pinned for it.
    pub suspect: Option<Invite>,
    pub visit: Visit,
    /// The clips of the latest match.
    pub clips: Vec<(ClipId, Arc<Replay>)>,
    pub overlay: Option<Overlay>,
    pub notices: Feed,
    pub keyboard: Keyboard,
    live: Option<Live>,
    exhibition: Option<(Exhibition, Stage, Operator)>,
    layers: Vec<Box<dyn Layer>>,
    /// The goodbye of the last session, which holds its port until it is done.
    closing: Option<JoinHandle<()>>,
    journal: Journal,
    runtime: Handle,
    renderer: Renderer,
    last_frame: Instant,
}

impl App {
    pub fn new(
        args: &Args,
        source: Source,
        home: Home,
        runtime: Handle,
        renderer: Renderer,
    ) -> Self {
        let (mut memory, trouble) = Memory::open(&home);
        if let Some(name) = &args.name {
            memory.now.name = name.to_string();
        } else if memory.now.name.is_empty() {
            // Names are unique on a server, so two newcomers should not start with the same one.
            memory.now.name = format!("Player {}", std::process::id() % 900 + 100);
        }
        let exhibition = Exhibition::new(Arc::clone(&source.playbook)).ok();
        let mut app = Self {
            home,
            memory,
            playbook: source.playbook,
            origin: source.origin,
            forms: Forms::new(args.team_size, args.local),
            dialling: None,
            session: None,
            is_leaving: false,
            trouble,
            suspect: None,
            visit: Visit::default(),
            clips: Vec::new(),
            overlay: None,
            notices: Feed::default(),
            keyboard: Keyboard::default(),
            live: None,
            exhibition: exhibition.map(|it| (it, Stage::default(), Operator::default())),
            layers: layer::layers(source.folder.as_deref()),
            closing: None,
            journal: Journal::new(args.log),
            runtime,
            renderer,
            last_frame: Instant::now(),
        };
        if let Some(invite) = &args.connect {
            app.start(Plan::Join(invite.clone()));
        } else if args.host {
            app.start(Plan::Host { team_size: args.team_size, local: args.local });
        }
        app
    }

    pub fn start(&mut self, plan: Plan) {
        let name = self
            .memory
            .now
            .name
            .parse::<Name>()
            .map_err(|why| format!("That name will not do: {why}"));
        let options =
            name.and_then(|it| Options::from_home(it, self.home.clone()).map_err(explain));
        (self.trouble, self.suspect) = (options.as_ref().err().cloned(), None);
        let Ok(options) = options else { return };
        let doing = match &plan {
            Plan::Join(invite) => format!("Connecting to {}", invite.address()),
            _ => "Starting the game".to_owned(),
        };
        let pinned = match &plan {
            Plan::Join(invite) if invite.fingerprint.is_none() => Some(invite.clone()),
            _ => None,
        };
        let (playbook, closing) = (Arc::clone(&self.playbook), self.closing.take());
        let task = self.runtime.spawn(async move {
            if let Some(closing) = closing {
                let _ = closing.await;
            }
            Session::open(plan, playbook, options).await
        });
        self.dialling = Some(Dialling { task, doing, pinned });
    }

    /// Takes up a connection that has been made, and puts down one that is over.
    fn tend(&mut self) {
        if let Some(dialling) = self.dialling.take_if(|it| it.task.is_finished()) {
            match self.runtime.block_on(dialling.task) {
                Ok(Ok(session)) => {
                    session
                        .host
                        .iter()
                        .for_each(|it| self.journal.note(format_args!("invite {}", it.invite())));
                    self.session = Some(session);
                }
                Ok(Err(error)) => {
                    self.suspect =
                        dialling.pinned.filter(|_| matches!(error, Error::WrongCertificate { .. }));
                    self.fail(error);
                }
                Err(crash) => self.trouble = Some(crash.to_string()),
            }
        }
        let fault = self.session.as_ref().and_then(|it| session::lock(&it.link).fault.take());
        let is_over = std::mem::take(&mut self.is_leaving) || fault.is_some();
        let Some(session) = self.session.take_if(|_| is_over) else { return };
        (self.visit, self.live, self.overlay) = Default::default();
        match fault {
            Some(error) if error.may_pass() && session.host.is_none() => {
                let (again, plan) =
                    (session::lock(&session.link).client.reconnect(), session.plan.clone());
                let task =
                    self.runtime.spawn(async move { Ok(Session::new(again.await?, None, plan)) });
                self.dialling = Some(Dialling {
                    task,
                    pinned: None,
                    doing: format!("{}\nTrying to get your place back", explain(error)),
                });
                return;
            }
            Some(error) => self.fail(error),
            None => {}
        }
        self.closing = Some(session.close(&self.runtime));
    }

    fn fail(&mut self, error: Error) {
        let why = explain(error);
        self.journal.note(format_args!("trouble {why}"));
        self.trouble = Some(why);
    }

    fn hear(&mut self, link: &mut Link) {
        link.rebind(&self.memory.now.binds);
        link.update();
        while let Some(event) = link.client.poll_event() {
            self.journal.event(&event, &link.client);
            self.layers.iter_mut().for_each(|layer| layer.event(&event, &link.client));
            if let Some(live) = &mut self.live {
                live.event(&event, &link.client, &self.memory.now.settings);
            }
            self.visit.event(&event);
            match event {
                Event::MatchStarted => {
                    let is_training = link.client.training().is_some();
                    (self.live, self.overlay, link.controls) =
                        (Some(Live::new(is_training)), None, Default::default());
                    self.clips.clear();
                }
                Event::MatchEnded(_) | Event::Left => self.live = None,
                Event::Removed(why) => {
                    self.live = None;
                    self.notices.add(why, DANGER);
                }
                Event::Refused(why) => self.notices.add(why, DANGER),
                Event::Ordered(_) => self.notices.add("Done", theme::ACCENT),
                Event::Notice(notice) => self.notices.add(notice, WARNING),
                Event::Saved { result: Err(why), .. } => self.notices.add(why, DANGER),
                Event::Clip { id, replay, .. } => {
                    self.clips.retain(|it| it.0 != id);
                    self.clips.truncate(setpiece_replay::limits::MAX_CLIPS - 1);
                    self.clips.insert(0, (id, replay));
                }
                Event::Profile { profile, access, corrected, .. } => {
                    // Later copies must not undo what was changed here meanwhile.
                    if !std::mem::replace(&mut self.visit.has_profile, true) {
                        self.memory.now.adopt(&profile);
                    }
                    self.memory.touch();
                    memory::corrections(&corrected)
                        .into_iter()
                        .for_each(|it| self.notices.add(it, WARNING));
                    if access == Access::ReadOnly {
                        self.notices.add(setpiece_client::SaveError::ReadOnly, WARNING);
                    }
                }
                _ => {}
            }
        }
        self.journal.state(&link.client);
    }

    /// The match behind the menus.
    fn exhibit(&mut self, rect: Rect, seconds: f32) -> Option<Picture> {
        let (exhibition, stage, operator) = self.exhibition.as_mut()?;
        let (moment, mut shapes) = (exhibition.advance(seconds), Shapes::default());
        let subject = Subject { player: moment.ball(), ball: moment.ball(), attack: 1.0 };
        operator.turn(glam::Vec2::new(0.02 * seconds, -1.0));
        let settings =
            Settings { camera: Angle::Broadcast, camera_distance: 8.0, ..Settings::default() };
        let mut camera = operator.follow(subject, &settings, rect.aspect_ratio(), seconds * 0.25);
        // Above the players' heads, and with the ball to the right of the menu.
        camera.eye.y += 9.0;
        camera.target -= camera.ahead().cross(glam::Vec3::Y) * 14.0;
        stage.set(&mut shapes, exhibition.header(), &moment, camera.eye, seconds);
        Some(Picture { camera, ground: exhibition.header().ground, shapes })
    }

    fn focus(&self) -> Focus {
        if self.overlay.is_some() || self.live.as_ref().is_none_or(|it| it.typing.is_some()) {
            Focus::Elsewhere
        } else if self.layers.iter().any(|layer| layer.is_editing()) {
            Focus::Editing
        } else {
            Focus::Playing
        }
    }

    /// Shows the screen's scene and widgets. Returns the scene, and whether it is the live match.
    fn show(
        &mut self,
        ui: &egui::Ui,
        mut link: Option<&mut Link>,
        seconds: f32,
    ) -> Option<(Picture, bool)> {
        let (ctx, rect, focus) = (ui.ctx(), ui.max_rect(), self.focus());
        let client = link.as_ref().map(|it| &it.client);
        let playbook =
            client.and_then(|it| it.view().map(|view| view.game.playbook()).or(it.playbook()));
        let playbook = Arc::clone(playbook.unwrap_or(&self.playbook));
        let binds = Binds::new(&playbook, &self.memory.now.binds);
        let mut now =
            Sitting { ctx, rect, seconds, focus, keyboard: &self.keyboard, binds: &binds };
        let (settings, had_overlay) = (&mut self.memory.now.settings, self.overlay.is_some());
        let is_escape = ctx.input(|it| it.key_pressed(Key::Escape));

        let (mut picture, mut is_live) = (None, false);
        if let (Some(live), Some(link)) = (&mut self.live, link.as_deref_mut()) {
            live.listen(&now, link, settings);
            let is_hidden = matches!(self.overlay, Some(Overlay::Screening(_)));
            if !is_hidden && let Some(shot) = live.shoot(&now, link, settings) {
                hud::show(
                    ui.painter(),
                    &now,
                    live,
                    &shot,
                    &mut link.client,
                    settings,
                    &self.renderer,
                );
                if settings.show_chat {
                    self.visit.chat.show(ctx, Align2::LEFT_TOP, [14.0, 14.0]);
                }
                (picture, is_live) = (Some(shot.picture), !had_overlay);
            }
            if now.pressed(Control::Clips) {
                self.overlay = Some(Overlay::clips(&self.home));
            } else if is_escape && focus == Focus::Playing {
                self.overlay = Some(Overlay::Pause);
            }
            if focus == Focus::Playing && live.typing.is_none() && !ctx.any_popup_open() {
                // Or Tab would choose a button, and a jump would press it.
                ctx.memory_mut(|memory| memory.stop_text_input());
            }
        }
        if let Some(Overlay::Screening(screening)) = &mut self.overlay {
            now.focus = Focus::Playing;
            screening.operator.turn(now.turn(settings));
            let (seen, sounds) = screening.advance(seconds, settings, rect.aspect_ratio());
            sounds
                .iter()
                .for_each(|sound| self.layers.iter_mut().for_each(|it| it.clip_sound(sound)));
            picture = Some(seen);
        }

        let screen = match link {
            _ if had_overlay => screens::overlay(ctx, self, link, &playbook, &binds),
            Some(_) if self.live.is_some() => "match",
            Some(link) if link.client.roster().is_some() => {
                screens::lobby(ctx, self, &mut link.client)
            }
            Some(link) => screens::rooms(ctx, self, &mut link.client),
            None => screens::menu(ctx, self),
        };
        self.journal.screen(screen);
        Some((picture.or_else(|| self.exhibit(rect, seconds))?, is_live))
    }

    fn save(&mut self, link: Option<&mut Link>, is_last: bool) {
        if let Err(error) = self.memory.keep(link.map(|it| &mut it.client), is_last) {
            let folder = self.home.folder().display();
            self.notices.add(format!("Cannot save your settings in {folder}: {error}"), DANGER);
        }
    }
}

impl eframe::App for App {
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.tend();
        if let Some(link) = self.session.as_ref().map(|it| Arc::clone(&it.link)) {
            self.hear(&mut session::lock(&link));
        }
        ctx.request_repaint();
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let (ctx, rect) = (&ui.ctx().clone(), ui.max_rect());
        let seconds =
            std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32();
        theme::fit(ctx);
        ctx.input(|input| self.keyboard.read(input));
        let link = self.session.as_ref().map(|it| Arc::clone(&it.link));
        let mut link = link.as_deref().map(session::lock);

        let under_all = ui.painter().add(egui::Shape::Noop);
        if let Some((mut picture, live)) =
            self.show(ui, link.as_deref_mut(), seconds.min(LONGEST_FRAME))
        {
            let before = self.playbook.hash();
            let frame = &mut Frame {
                ctx,
                rect,
                client: link.as_mut().map(|it| &mut it.client),
                live,
                camera: picture.camera,
                shapes: &mut picture.shapes,
                volume: self.memory.now.settings.volume as f32,
                playbook: &mut self.playbook,
                home: &self.home,
            };
            self.layers.iter_mut().for_each(|layer| layer.frame(frame));
            let host = self.session.as_ref().and_then(|it| it.host.as_ref());
            if let Some(host) = host.filter(|_| self.playbook.hash() != before) {
                host.set_playbook(Arc::clone(&self.playbook));
            }
            ui.painter().set(under_all, self.renderer.shape(rect, picture));
        }
        self.notices.show(
            ctx,
            Align2::CENTER_TOP,
            [0.0, if self.live.is_some() { 112.0 } else { 10.0 }],
        );
        self.save(link.as_deref_mut(), self.is_leaving);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        let session = self.session.take();
        self.save(session.as_ref().map(|it| session::lock(&it.link)).as_deref_mut(), true);
        if let Some(goodbye) = session.map(|it| it.close(&self.runtime)).or(self.closing.take()) {
            let _ = self.runtime.block_on(goodbye);
        }
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::NIGHT.to_normalized_gamma_f32()
    }
}

/// An error and its causes, as a sentence.
fn explain(error: Error) -> String {
    let mut text = format!("{:#}", anyhow::Error::new(error));
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}
