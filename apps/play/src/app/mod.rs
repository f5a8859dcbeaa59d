//! The window's frame: take in the news, choose the screen, draw it.

mod connecting;
mod hearing;

use std::sync::Arc;
use std::time::Instant;

use eframe::egui::{self, Align2, Context, Key};
use setpiece_client::{Home, Invite};
use setpiece_playbook::Playbook;
use setpiece_replay::{ClipId, Replay};
use setpiece_stage::{Binds, Control};
use tokio::runtime::Handle;
use tokio::task::JoinHandle;

use self::connecting::Dialling;
use crate::backdrop::Backdrop;
use crate::journal::Journal;
use crate::keyboard::Keyboard;
use crate::layer::{self, Frame, Layer};
use crate::live::Live;
use crate::memory::Memory;
use crate::news::Feed;
use crate::render::{Picture, Renderer};
use crate::screens::{self, Forms, Overlay, Visit};
use crate::session::{self, Link, Plan, Session};
use crate::sitting::{Focus, Sitting};
use crate::source::Source;
use crate::theme::{self, DANGER};
use crate::{Args, hud};

/// The longest step that a camera or a clip takes, in seconds.
const LONGEST_FRAME: f32 = 0.25;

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
    keyboard: Keyboard,
    live: Option<Live>,
    backdrop: Option<Backdrop>,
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
        let backdrop = Backdrop::new(Arc::clone(&source.playbook));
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
            backdrop,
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
        mut now: Sitting<'_>,
        playbook: &Playbook,
    ) -> Option<(Picture, bool)> {
        let Sitting { ctx, rect, seconds, focus, .. } = now;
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
            if matches!(self.overlay, Some(Overlay::Clips(_))) {
                live.fetch_missed_clips(&mut link.client);
            }
            if now.pressed(Control::Clips) {
                let showing = live.inset.take().map(|it| Overlay::Screening(Box::new(it)));
                self.overlay = showing.or_else(|| Some(Overlay::clips(&self.home)));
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
        } else if let Some(Overlay::FullTime(card)) = &self.overlay {
            picture = Some(card.picture(rect.aspect_ratio()));
        }

        let screen = match link {
            _ if had_overlay => screens::overlay(&now, self, link, playbook),
            Some(_) if self.live.is_some() => "match",
            Some(link) if link.client.roster().is_some() => {
                screens::lobby(ctx, self, &mut link.client)
            }
            Some(link) => screens::rooms(ctx, self, &mut link.client),
            None => screens::menu(ctx, self),
        };
        self.journal.screen(screen);
        Some((
            picture
                .or_else(|| Some(self.backdrop.as_mut()?.advance(seconds, rect.aspect_ratio())))?,
            is_live,
        ))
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

        let playbook = link.as_ref().and_then(|link| {
            link.client.view().map(|view| view.game.playbook()).or(link.client.playbook())
        });
        let playbook = Arc::clone(playbook.unwrap_or(&self.playbook));
        let (binds, keyboard) =
            (&Binds::new(&playbook, &self.memory.now.binds), &self.keyboard.clone());
        let seconds = seconds.min(LONGEST_FRAME);
        let now = Sitting { ctx, rect, seconds, focus: self.focus(), keyboard, binds };

        let under_all = ui.painter().add(egui::Shape::Noop);
        if let Some((mut picture, live)) = self.show(ui, link.as_deref_mut(), now, &playbook) {
            let before = self.playbook.hash();
            let frame = &mut Frame {
                now,
                is_guest: self.session.as_ref().is_some_and(|it| it.host.is_none()),
                is_clip: matches!(self.overlay, Some(Overlay::Screening(_))),
                players: self.live.as_ref().map_or(&[], |it| &it.players),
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
