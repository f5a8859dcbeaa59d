//! What the player can ask for through a screen.

use std::path::PathBuf;
use std::sync::Arc;

use eframe::egui::Color32;
use setpiece_client::{Invite, Line, Order, Password, PeerId, Role, RoomId, RoomSettings};
use setpiece_replay::Replay;

use crate::session::SessionKind;

pub enum ScreenRequest {
    Start(SessionKind),
    CancelConnection,
    /// Forgets the certificate that is pinned for a server, and joins it again.
    ForgetCertificate(Invite),
    /// Shows an error beside the menu until it is dismissed.
    ShowError(String),
    DismissError,
    /// Shows a notice that fades.
    Notify(String, Color32),
    OpenSettings,
    OpenClips,
    OpenPlayers,
    OpenLessons,
    OpenResults,
    CloseModal,
    PlayClip(Arc<Replay>),
    PlayClipFile(PathBuf),
    SaveClip(Arc<Replay>),
    /// Ends the session, and any game that this window hosts.
    Disconnect,
    Quit,
    Server(ServerRequest),
}

/// A request that the client sends to the server.
pub enum ServerRequest {
    CreateRoom {
        settings: RoomSettings,
        password: Option<Password>,
    },
    /// With no role, the server finds a place in a team.
    Join {
        room: RoomId,
        role: Option<Role>,
        password: Option<Password>,
    },
    QuickJoin {
        team_size: u8,
    },
    LeaveRoom,
    ConfigureRoom(RoomSettings),
    SetRole(Role),
    SetReady(bool),
    Say {
        line: Line,
        team_only: bool,
    },
    RemoveIdler(PeerId),
    AppointReferee(Option<PeerId>),
    Moderate(Order),
}

impl From<ServerRequest> for ScreenRequest {
    fn from(request: ServerRequest) -> Self {
        Self::Server(request)
    }
}
