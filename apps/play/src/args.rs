//! The command line.

use std::path::PathBuf;

use clap::Parser;
use setpiece_client::{Difficulty, Invite, Name};
use setpiece_sim::MAX_TEAM_SIZE;

/// Play Setpiece in a window. With no flag, it opens a menu
#[derive(Debug, Parser)]
#[command(name = "setpiece-play", version)]
pub struct Args {
    /// A playbook's folder, which is reloaded on each save; a .pbk file; GITREV:DIR; or `builtin`
    /// [default: the current folder if it is a playbook, else builtin]
    pub source: Option<PathBuf>,
    /// Host a game, and wait in its lobby
    #[arg(long, conflicts_with = "connect")]
    pub host: bool,
    /// Join a server or a hosted game, by its address or invite
    #[arg(long, value_name = "ADDR")]
    pub connect: Option<Invite>,
    /// When hosting, let in only other windows on this machine
    #[arg(long)]
    pub local: bool,
    /// Players in each team of the games that you start
    #[arg(long, value_name = "N", default_value_t = 5)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=MAX_TEAM_SIZE as i64))]
    pub team_size: u8,
    /// How well bots play in the games that you start: easy, normal or hard
    #[arg(long, value_name = "LEVEL", default_value_t, value_parser = difficulty)]
    pub difficulty: Difficulty,
    /// What other players see [default: the name last used]
    #[arg(long)]
    pub name: Option<Name>,
    /// Where your key, settings and clips are kept; a second player on one machine needs their own
    /// [default: setpiece/player in your data folder]
    #[arg(long, value_name = "FOLDER")]
    pub home: Option<PathBuf>,
    /// The window's size
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x720", value_parser = size)]
    pub size: [f32; 2],
    /// Leave edges jagged, for a machine with no graphics card
    #[arg(long)]
    pub no_antialiasing: bool,
    /// Print a line for each screen, move, touch and goal, and for where the server has the ball
    #[arg(long)]
    pub log: bool,
    /// Play a gamepad's recorded events in place of a real pad
    #[arg(long, value_name = "FILE", hide = true)]
    pub pad_recording: Option<PathBuf>,
}

fn difficulty(text: &str) -> Result<Difficulty, &'static str> {
    let found = Difficulty::ALL.iter().find(|it| it.name().eq_ignore_ascii_case(text));
    found.copied().ok_or("use easy, normal or hard")
}

fn size(text: &str) -> Result<[f32; 2], &'static str> {
    let side = |text: &str| text.parse::<u16>().ok().filter(|it| (240..=8192).contains(it));
    let sides =
        text.split_once('x').and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.map(|it| it.map(f32::from)).ok_or("write it as 1280x720, with sides from 240 to 8192")
}
