//! The operator's settings for a hub.

use setpiece_playbook::{TICK_RATE, Ticks};
use setpiece_protocol::limits::{MAX_PEERS, MAX_PER_ADDRESS};
use setpiece_protocol::{Level, PlayerKey, Refusal, RoomSettings};

/// What an operator chooses for a whole hub.
#[derive(Clone, Debug)]
pub struct HubConfig {
    /// The seed of the first match. Each later one takes the next number.
    pub seed: u64,
    /// From everyone being ready to the room's lock.
    pub countdown: Ticks,
    /// Connections to accept, up to [`MAX_PEERS`].
    pub max_peers: usize,
    /// Whether to record matches, for [`Hub::poll_recording_chunk`](crate::Hub::poll_recording_chunk).
    pub record: bool,
    /// Whether the driver answers the [events](crate::HubEvent) that request an admission or an
    /// order, and keeps profiles. If not, the hub decides by itself, and remembers levels, mutes
    /// and bans for as long as it runs.
    pub storage: bool,
    /// The levels that a hub without storage starts with.
    pub levels: Vec<(PlayerKey, Level)>,
    /// Whether to admit only those of [`Level::Member`] and above.
    pub members_only: bool,
    /// Connections to accept from one IPv4 address or IPv6 /64. Loopback has no limit.
    pub max_per_address: usize,
    /// No room starts with fewer players than this, unless it is full.
    pub min_players: u8,
    /// The player whose process this is. They come first, as peer 1, and without storage they are
    /// the owner. The hub shuts down when they go.
    pub host: Option<PlayerKey>,
}

impl Default for HubConfig {
    fn default() -> Self {
        Self {
            seed: 0,
            countdown: Ticks(3 * TICK_RATE),
            max_peers: MAX_PEERS,
            record: false,
            storage: false,
            levels: Vec::new(),
            members_only: false,
            max_per_address: MAX_PER_ADDRESS,
            min_players: 1,
            host: None,
        }
    }
}

impl HubConfig {
    /// A creator's settings, as this hub allows them.
    pub(crate) fn approve(&self, mut settings: RoomSettings) -> Result<RoomSettings, Refusal> {
        settings.check()?;
        if settings.training {
            return Ok(settings.for_training());
        }
        let floor = self.min_players.min(2 * settings.team_size);
        settings.min_players = settings.min_players.max(floor);
        Ok(settings)
    }
}
