//! Carries out what the player asked for through a screen or the HUD.

use std::sync::Arc;

use eframe::egui::{Context, ViewportCommand};
use setpiece_client::Client;
use setpiece_replay::Replay;

use super::App;
use super::modal::Modal;
use crate::clip_files;
use crate::clip_player::ClipPlayer;
use crate::hud::HudRequest;
use crate::results_file;
use crate::screens::results::ResultsScreen;
use crate::screens::settings::SettingsScreen;
use crate::screens::{ScreenRequest, ServerRequest};
use crate::session::SessionKind;
use crate::theme::{ACCENT, DANGER};

impl App {
    pub(super) fn apply(
        &mut self,
        ctx: &Context,
        request: ScreenRequest,
        client: Option<&mut Client>,
    ) {
        match request {
            ScreenRequest::Start(kind) => self.start(kind),
            ScreenRequest::CancelConnection => {
                if let Some(pending) = self.pending.take() {
                    pending.task.abort();
                }
            }
            ScreenRequest::ForgetCertificate(server) => match self.home.forget(&server) {
                Ok(()) => self.start(SessionKind::Join(server)),
                Err(why) => self.error = Some(why.to_string().into()),
            },
            ScreenRequest::ShowError(message) => self.error = Some(message.into()),
            ScreenRequest::DismissError => self.error = None,
            ScreenRequest::Notify(text, colour) => self.notices.add(text, colour),
            ScreenRequest::OpenSettings => {
                self.modal = Some(Modal::Settings(SettingsScreen::default()))
            }
            ScreenRequest::OpenClips => {
                self.modal = Some(Modal::Clips(clip_files::list(&self.home)))
            }
            ScreenRequest::OpenLessons => self.modal = Some(Modal::Lessons),
            ScreenRequest::OpenResults => {
                self.modal =
                    Some(Modal::Results(ResultsScreen::new(results_file::read(&self.home))))
            }
            ScreenRequest::OpenPlayers => self.modal = Some(Modal::Players),
            ScreenRequest::CloseModal => self.modal = None,
            ScreenRequest::PlayClip(replay) => self.play_clip(replay),
            ScreenRequest::PlayClipFile(path) => match clip_files::load(&path) {
                Ok(replay) => self.play_clip(Arc::new(replay)),
                Err(why) => self.notices.add(format!("{why:#}"), DANGER),
            },
            ScreenRequest::SaveClip(replay) => match clip_files::save(&self.home, &replay) {
                Ok(path) => self.notices.add(format!("Saved as {}", path.display()), ACCENT),
                Err(why) => self.notices.add(format!("{why:#}"), DANGER),
            },
            ScreenRequest::Disconnect => self.should_disconnect = true,
            ScreenRequest::Quit => ctx.send_viewport_cmd(ViewportCommand::Close),
            ScreenRequest::Server(request) => {
                if let Some(client) = client {
                    send(client, request);
                }
            }
        }
    }

    fn play_clip(&mut self, replay: Arc<Replay>) {
        self.modal = Some(Modal::ClipPlayer(Box::new(ClipPlayer::new(replay))));
    }
}

fn send(client: &mut Client, request: ServerRequest) {
    match request {
        ServerRequest::CreateRoom { settings, password } => match password {
            Some(password) => client.create_private_room(settings, None, password),
            None => client.create_room(settings, None),
        },
        ServerRequest::Join { room, role, password } => match password {
            Some(password) => client.join_private(room, role, password),
            None => client.join(room, role),
        },
        ServerRequest::QuickJoin { team_size } => client.quick_join(team_size),
        ServerRequest::LeaveRoom => client.leave_room(),
        ServerRequest::ConfigureRoom(settings) => client.configure_room(settings),
        ServerRequest::SetRole(role) => client.set_role(role),
        ServerRequest::SetReady(is_ready) => client.set_ready(is_ready),
        ServerRequest::Say { line, team_only } => client.say(line, team_only),
        ServerRequest::RemoveIdler(peer) => client.remove_idler(peer),
        ServerRequest::AppointReferee(peer) => client.appoint_referee(peer),
        ServerRequest::Moderate(order) => client.moderate(order),
    }
}

pub(super) fn send_hud_request(client: &mut Client, request: HudRequest) {
    match request {
        HudRequest::Appeal(appeal) => client.appeal(appeal),
        HudRequest::Spotlight(player) => client.set_spotlight(player),
        HudRequest::Say { line, team_only } => client.say(line, team_only),
    }
}
