//! Chooses what is on screen, and gives each screen and the HUD what it shows.

use eframe::egui::{Align2, Context, Key, Ui};
use setpiece_client::Client;
use setpiece_playbook::Playbook;
use setpiece_presentation::{GameControl, MouseLook};

use super::App;
use super::modal::Modal;
use super::requests::send_hud_request;
use crate::clip_files;
use crate::frame_context::{Focus, FrameContext};
use crate::hud::{HudView, INSET_SIZE};
use crate::render::RenderScene;
use crate::screens::lobby::{self, LobbyView, RosterView};
use crate::screens::menu::{self, MenuView};
use crate::screens::{ScreenRequest, clips, lessons, pause, rooms, settings};
use crate::session::ControlledClient;

/// A screen's name for `--log`, and what the player asked for on it.
type ScreenOutput = (&'static str, Vec<ScreenRequest>);

impl App {
    /// Shows this frame's widgets. Returns the scene behind them, and whether that is the live match
    /// with no modal over it.
    pub(super) fn show(
        &mut self,
        ui: &Ui,
        mut controlled: Option<&mut ControlledClient>,
        frame: FrameContext<'_>,
        playbook: &Playbook,
    ) -> Option<(RenderScene, bool)> {
        // A modal that opens on this frame is first shown on the next, or the Esc that opened it
        // would close it too.
        let had_modal = self.modal.is_some();
        let match_scene = controlled.as_deref_mut().and_then(|it| self.show_match(ui, &frame, it));
        let is_live = match_scene.is_some() && !had_modal;
        let scene = self.modal_scene(frame).or(match_scene);

        let mut client = controlled.map(|it| &mut it.client);
        let (screen, requests) = match client.as_deref_mut() {
            client if had_modal => self.show_modal(&frame, client.as_deref(), playbook),
            Some(_) if self.live.is_some() => ("match", Vec::new()),
            Some(client) if client.roster().is_some() => self.show_lobby(frame.ctx, client),
            Some(client) => self.show_rooms(frame.ctx, client),
            None => self.show_menu(frame.ctx),
        };
        for request in requests {
            self.apply(frame.ctx, request, client.as_deref_mut());
        }
        self.event_log.screen(screen);

        let backdrop =
            || Some(self.backdrop.as_mut()?.advance(frame.seconds, frame.rect.aspect_ratio()));
        Some((scene.or_else(backdrop)?, is_live))
    }

    /// Handles the running match's keys and shows its HUD. Returns its scene, unless a clip hides it.
    fn show_match(
        &mut self,
        ui: &Ui,
        frame: &FrameContext<'_>,
        controlled: &mut ControlledClient,
    ) -> Option<RenderScene> {
        let (ctx, live) = (frame.ctx, self.live.as_mut()?);
        let settings = &mut self.preferences.current.settings;
        live.update(frame, &mut controlled.client, self.modal.is_some());
        if let Some(progress) =
            live.lesson.as_ref().filter(|it| it.is_over() && self.modal.is_none())
        {
            self.modal = Some(Modal::LessonDone(progress.lesson));
        }
        live.handle_input(frame, controlled, settings);
        self.hud.update(&controlled.client);

        let is_hidden = matches!(self.modal, Some(Modal::ClipPlayer(_)));
        let drawn = if is_hidden { None } else { live.draw(frame, controlled, settings) };
        let client = &mut controlled.client;
        if let Some(drawn) = &drawn {
            let inset = match frame.focus {
                Focus::Editing => None,
                Focus::Playing | Focus::Elsewhere => {
                    live.advance_inset(frame.seconds, settings, INSET_SIZE.x / INSET_SIZE.y)
                }
            };
            let view = HudView { live, drawn, inset, client, settings };
            for request in self.hud.show(ui.painter(), &self.renderer, frame, view) {
                send_hud_request(client, request);
            }
            if settings.show_chat {
                self.server.chat.show(ctx, Align2::LEFT_TOP, [14.0, 14.0]);
            }
        }

        if matches!(self.modal, Some(Modal::Clips(_))) {
            live.fetch_missed_clips(client);
        }
        let is_playing = frame.focus == Focus::Playing;
        if frame.pressed(GameControl::Clips) {
            self.modal = Some(match live.inset.take() {
                Some(player) => Modal::ClipPlayer(Box::new(player)),
                None => Modal::Clips(clip_files::list(&self.home)),
            });
        } else if is_playing && ctx.input(|it| it.key_pressed(Key::Escape)) {
            self.modal = Some(Modal::Pause);
        }
        if is_playing && !self.hud.is_typing() && !ctx.any_popup_open() {
            // Clears the keyboard's focus. Otherwise Tab would choose a button, and a jump press it.
            ctx.memory_mut(|memory| memory.stop_text_input());
        }
        drawn.map(|it| it.render_scene)
    }

    /// The scene of a modal that has its own. A clip is played on by one frame.
    fn modal_scene(&mut self, frame: FrameContext<'_>) -> Option<RenderScene> {
        let (settings, aspect) = (&self.preferences.current.settings, frame.rect.aspect_ratio());
        match self.modal.as_mut()? {
            Modal::ClipPlayer(player) => {
                // The camera's keys work in a clip, though a modal is open.
                let frame = FrameContext { focus: Focus::Playing, ..frame };
                let is_dragging = frame.ctx.input(|it| it.pointer.secondary_down());
                let by_mouse =
                    MouseLook::default().turn(frame.keyboard.motion[0], is_dragging, settings);
                player.camera_controller.turn(frame.turn(settings) + by_mouse);
                let (scene, sounds) = player.advance(frame.seconds, settings, aspect);
                for sound in &sounds {
                    self.layers.iter_mut().for_each(|layer| layer.clip_sound(sound));
                }
                Some(scene)
            }
            Modal::FullTime(screen) => Some(screen.render_scene(aspect)),
            Modal::Pause
            | Modal::Players
            | Modal::Settings(_)
            | Modal::Clips(_)
            | Modal::Lessons
            | Modal::LessonDone(_)
            | Modal::Results(_) => None,
        }
    }

    fn show_modal(
        &mut self,
        frame: &FrameContext<'_>,
        client: Option<&Client>,
        playbook: &Playbook,
    ) -> ScreenOutput {
        let Some(modal) = &mut self.modal else { return ("none", Vec::new()) };
        let ctx = frame.ctx;
        let (name, mut requests) = match modal {
            Modal::Pause => (
                "pause",
                pause::show(ctx, self.session.as_ref(), client.is_some_and(Client::is_paused)),
            ),
            Modal::Lessons => ("lessons", lessons::list(ctx, playbook)),
            // Esc leaves, since there is nothing to go back to.
            Modal::LessonDone(lesson) => {
                return ("lesson done", lessons::done(ctx, *lesson, playbook));
            }
            Modal::Results(screen) => ("results", screen.show(ctx)),
            Modal::Players => match client.and_then(roster_view) {
                Some(room) => ("players", lobby::players(ctx, room)),
                None => ("players", vec![ScreenRequest::CloseModal]),
            },
            Modal::FullTime(screen) => ("full time", screen.show(ctx, !self.clips.is_empty())),
            Modal::Clips(saved) => ("clips", clips::list(ctx, &self.clips, saved)),
            Modal::ClipPlayer(player) => ("replay", clips::playback_controls(ctx, player)),
            // It handles Esc itself, since that may only cancel the capture of a key.
            Modal::Settings(screen) => {
                let preferences = &mut self.preferences.current;
                return ("settings", settings::show(frame, screen, preferences, playbook));
            }
        };
        if ctx.input(|it| it.key_pressed(Key::Escape)) {
            // First, so that it does not close a modal that this one has just asked for.
            requests.insert(0, ScreenRequest::CloseModal);
        }
        (name, requests)
    }

    fn show_lobby(&mut self, ctx: &Context, client: &Client) -> ScreenOutput {
        if let Some(room) = roster_view(client)
            && let Some(me) = room.roster.members.iter().find(|it| it.peer == room.peer)
            && let Some(session) = &self.session
        {
            let view = LobbyView { room, me, session, has_clips: !self.clips.is_empty() };
            return ("lobby", lobby::show(ctx, &view, &mut self.server, &mut self.forms));
        }
        ("rooms", Vec::new())
    }

    fn show_rooms(&mut self, ctx: &Context, client: &mut Client) -> ScreenOutput {
        if self.server.take_room_list_due() {
            client.list_rooms();
        }
        let Some((listed, session)) = self.server.rooms().zip(self.session.as_ref()) else {
            return ("connecting", Vec::new());
        };
        ("rooms", rooms::show(ctx, listed, &session.kind, client.name(), &mut self.forms))
    }

    fn show_menu(&mut self, ctx: &Context) -> ScreenOutput {
        if let Some(pending) = &self.pending {
            return (
                "connecting",
                menu::connecting(ctx, &pending.activity, pending.lost.as_deref()),
            );
        }
        let view = MenuView {
            move_count: self.playbook.moves().len(),
            playbook_origin: &self.playbook_origin,
            error: self.error.as_ref(),
        };
        ("menu", menu::show(ctx, &view, &mut self.forms, &mut self.preferences.current))
    }
}

fn roster_view(client: &Client) -> Option<RosterView<'_>> {
    Some(RosterView { roster: client.roster()?, peer: client.peer(), level: client.level() })
}
