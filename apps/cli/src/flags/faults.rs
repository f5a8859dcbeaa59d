//! The flags that make a connection bad on purpose.

use setpiece_client::internal::Faults;

/// The longest round trip, in milliseconds. With the most jitter, a client then
/// predicts nearly as far ahead as it can.
pub const MAX_PING: u64 = 800;

#[derive(Clone, Copy, clap::Args)]
#[command(next_help_heading = "A bad connection")]
pub struct FaultFlags {
    /// The most that is added to a packet's trip, which reorders packets
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = clap::value_parser!(u64).range(..=500))]
    jitter: u64,
    /// The packets that are lost during a match, in each direction
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, value_parser = percent)]
    loss: f64,
    /// The packets that arrive twice
    #[arg(long, value_name = "PERCENT", default_value_t = 0.0, value_parser = percent)]
    duplicates: f64,
    /// How long each direction stalls for, about every 10 s
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = clap::value_parser!(u64).range(..=3000))]
    stall: u64,
}

impl FaultFlags {
    pub fn with_ping(self, ping: u64) -> Faults {
        let mut faults = Faults::ping(ping);
        (faults.jitter, faults.stall) = (self.jitter, self.stall);
        (faults.loss, faults.duplicates) = (self.loss, self.duplicates);
        faults
    }
}

/// What is to be wrong with each bot's connection.
#[derive(Clone, Copy, clap::Args)]
pub struct ConnectionFlags {
    /// What is added to the round trip
    #[arg(long, value_name = "MS", default_value_t = 0, help_heading = "A bad connection")]
    #[arg(value_parser = clap::value_parser!(u64).range(..=MAX_PING))]
    ping: u64,
    #[command(flatten)]
    faults: FaultFlags,
}

impl ConnectionFlags {
    pub fn faults(self) -> Faults {
        self.faults.with_ping(self.ping)
    }
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
    number.filter(|number| (0.0..=50.0).contains(number)).ok_or("give a number from 0 to 50")
}
