//! The window's state, and the order of one frame: read events, show a screen, run the layers, draw.

mod client_events;
mod connection;
mod devices;
mod modal;
mod requests;
mod routing;

use std::io::Write as _;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Context as _;
use eframe::egui::{self, Align2, Context};
use setpiece_client::Home;
use setpiece_playbook::Playbook;
use setpiece_presentation::{Binds, GameControl};
use setpiece_replay::{ClipId, Replay};
use tokio::runtime::Handle;
use tokio::task::JoinHandle;

use self::connection::PendingConnection;
use self::devices::Devices;
use self::modal::Modal;
use crate::args::Args;
use crate::backdrop::Backdrop;
use crate::event_log::EventLog;
use crate::frame_context::{Focus, FrameContext, InputDevice};
use crate::gamepad::Gamepad;
use crate::hud::Hud;
use crate::layers::{self, Layer, LayerContext};
use crate::match_view::MatchView;
use crate::menu_input;
use crate::message_feed::MessageFeed;
use crate::mouse_capture::MouseCapture;
use crate::preferences_store::PreferencesStore;
use crate::render::SceneRenderer;
use crate::screens::menu::MenuError;
use crate::screens::{FormFields, ServerState};
use crate::session::{self, ControlledClient, GameSession, SessionKind};
use crate::startup_playbook::StartupPlaybook;
use crate::theme::{self, DANGER};

/// The longest step that a camera or a clip takes, in seconds.
const LONGEST_FRAME: f32 = 0.25;

pub struct App {
    home: Home,
    preferences: PreferencesStore,
    playbook: Arc<Playbook>,
    playbook_origin: String,
    forms: FormFields,
    pending: Option<PendingConnection>,
    session: Option<GameSession>,
    /// Whether the player has asked to leave, which waits until the client's lock is released.
    should_disconnect: bool,
    /// What to start once this session has closed.
    next_session: Option<SessionKind>,
    error: Option<MenuError>,
    server: ServerState,
    /// The clips of the latest match.
    clips: Vec<(ClipId, Arc<Replay>)>,
    modal: Option<Modal>,
    notices: MessageFeed,
    devices: Devices,
    mouse_capture: MouseCapture,
    /// Whether the window was last told to fill the screen.
    is_fullscreen: bool,
    live: Option<MatchView>,
    hud: Hud,
    backdrop: Option<Backdrop>,
    layers: Vec<Box<dyn Layer>>,
    /// The task that closes the last session. A hosted game's port is in use until it ends.
    closing: Option<JoinHandle<()>>,
    event_log: EventLog,
    runtime: Handle,
    renderer: SceneRenderer,
    last_frame: Instant,
}

impl App {
    pub fn new(
        args: &Args,
        source: StartupPlaybook,
        home: Home,
        runtime: Handle,
        renderer: SceneRenderer,
        gamepad: Gamepad,
    ) -> Self {
        let (mut preferences, warning) = PreferencesStore::open(&home);
        if let Some(name) = &args.name {
            preferences.current.name = name.to_string();
        } else if preferences.current.name.is_empty() {
            // Names are unique on a server, so two newcomers should not start with the same one.
            preferences.current.name = format!("Player {}", std::process::id() % 900 + 100);
        }
        let backdrop = Backdrop::new(Arc::clone(&source.playbook));
        let mut app = Self {
            home,
            preferences,
            playbook: source.playbook,
            playbook_origin: source.origin,
            forms: FormFields::new(args.team_size, args.difficulty, args.local),
            pending: None,
            session: None,
            should_disconnect: false,
            next_session: None,
            error: warning.map(MenuError::from),
            server: ServerState::default(),
            clips: Vec::new(),
            modal: None,
            notices: MessageFeed::default(),
            devices: Devices::new(gamepad),
            mouse_capture: MouseCapture::default(),
            is_fullscreen: false,
            live: None,
            hud: Hud::default(),
            backdrop,
            layers: layers::all(source.folder.as_deref()),
            closing: None,
            event_log: EventLog::new(args.log),
            runtime,
            renderer,
            last_frame: Instant::now(),
        };
        if let Some(invite) = &args.connect {
            app.start(SessionKind::Join(invite.clone()));
        } else if args.host {
            app.start(SessionKind::Host {
                team_size: args.team_size,
                difficulty: args.difficulty,
                local: args.local,
            });
        }
        app
    }

    fn is_in_menu(&self) -> bool {
        self.modal.is_some() || self.live.is_none()
    }

    fn focus(&self) -> Focus {
        if self.is_in_menu() || self.hud.is_typing() {
            Focus::Elsewhere
        } else if self.layers.iter().any(|layer| layer.is_editing()) {
            Focus::Editing
        } else {
            Focus::Playing
        }
    }

    fn follow_fullscreen(&mut self, frame: &FrameContext<'_>) {
        let wanted = &mut self.preferences.current.settings.fullscreen;
        let is_binding = matches!(&self.modal, Some(Modal::Settings(it)) if it.is_capturing());
        *wanted ^= !is_binding
            && !frame.ctx.text_edit_focused()
            && frame.pressed_anywhere(GameControl::Fullscreen);
        if std::mem::replace(&mut self.is_fullscreen, *wanted) != *wanted {
            frame.ctx.send_viewport_cmd(egui::ViewportCommand::Fullscreen(*wanted));
        }
    }

    fn save(
        &mut self,
        controlled: Option<&mut ControlledClient>,
        is_last: bool,
    ) -> anyhow::Result<()> {
        self.preferences.save_if_due(controlled.map(|it| &mut it.client), is_last).with_context(
            || format!("Cannot save your settings in {}", self.home.folder().display()),
        )
    }
}

impl eframe::App for App {
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        self.update_connection();
        if let Some(controlled) = self.session.as_ref().map(|it| Arc::clone(&it.shared)) {
            self.handle_client_events(&mut session::lock(&controlled));
        }
        ctx.request_repaint();
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let (ctx, rect) = (&ui.ctx().clone(), ui.max_rect());
        let seconds =
            std::mem::replace(&mut self.last_frame, Instant::now()).elapsed().as_secs_f32();
        theme::fit(ctx);
        let controlled = self.session.as_ref().map(|it| Arc::clone(&it.shared));
        let mut controlled = controlled.as_deref().map(session::lock);

        let playbook = controlled.as_ref().and_then(|controlled| {
            controlled
                .client
                .view()
                .map(|view| view.game.playbook())
                .or(controlled.client.playbook())
        });
        let playbook = Arc::clone(playbook.unwrap_or(&self.playbook));
        let binds = &match controlled.as_deref_mut() {
            Some(controlled) => controlled.binds(&playbook).clone(),
            None => Binds::new(&playbook, &self.preferences.current.binds),
        };
        let (seconds, focus) = (seconds.min(LONGEST_FRAME), self.focus());
        let (keyboard, pad, device) = &self.devices.read(ctx, binds, focus);
        let frame =
            FrameContext { ctx, rect, seconds, focus, keyboard, pad, device: *device, binds };
        self.follow_fullscreen(&frame);

        let under_all = ui.painter().add(egui::Shape::Noop);
        if let Some((mut render_scene, is_live)) =
            self.show(ui, controlled.as_deref_mut(), frame, &playbook)
        {
            let before = self.playbook.hash();
            let context = &mut LayerContext {
                frame,
                is_guest: self.session.as_ref().is_some_and(|it| it.host.is_none()),
                is_clip: matches!(self.modal, Some(Modal::ClipPlayer(_))),
                players: self.live.as_ref().map_or(&[], |it| &it.players),
                client: controlled.as_mut().map(|it| &mut it.client),
                is_live,
                is_lesson: self.live.as_ref().is_some_and(|it| it.lesson.is_some()),
                camera: render_scene.camera,
                shapes: &mut render_scene.shapes,
                volume: self.preferences.current.settings.volume as f32,
                playbook: &mut self.playbook,
                home: &self.home,
            };
            self.layers.iter_mut().for_each(|layer| layer.update(context));
            let host = self.session.as_ref().and_then(|it| it.host.as_ref());
            if let Some(host) = host.filter(|_| self.playbook.hash() != before) {
                host.set_playbook(Arc::clone(&self.playbook));
            }
            ui.painter().set(under_all, self.renderer.shape(rect, render_scene));
        }
        self.notices.show(
            ctx,
            Align2::CENTER_TOP,
            [0.0, if self.live.is_some() { 112.0 } else { 10.0 }],
        );
        menu_input::show_focus(ctx);
        if *device == InputDevice::Pad && self.is_in_menu() {
            menu_input::show_pad_hint(ctx);
        }
        self.mouse_capture.update(ctx, self.live.as_ref().is_some_and(|it| it.is_mouse_locked));
        if let Err(error) = self.save(controlled.as_deref_mut(), self.should_disconnect) {
            self.notices.add(format!("{error:#}"), DANGER);
        }
    }

    fn raw_input_hook(&mut self, ctx: &Context, input: &mut egui::RawInput) {
        self.devices.before_frame(ctx, input, self.is_in_menu());
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        let session = self.session.take();
        let saved =
            self.save(session.as_ref().map(|it| session::lock(&it.shared)).as_deref_mut(), true);
        // No frame is left to show a notice in.
        if let Err(error) = saved {
            let _ = writeln!(anstream::stderr(), "error: {error:#}");
        }
        if let Some(closing) = session.map(|it| it.close(&self.runtime)).or(self.closing.take()) {
            let _ = self.runtime.block_on(closing);
        }
    }

    fn clear_color(&self, _: &egui::Visuals) -> [f32; 4] {
        theme::BACKGROUND.to_normalized_gamma_f32()
    }
}
