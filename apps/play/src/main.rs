//! `setpiece-play`: the window. It draws and listens, and leaves the rules to the other crates.

mod app;
mod backdrop;
mod designer;
mod editor;
mod hud;
mod journal;
mod keyboard;
mod layer;
mod live;
mod memory;
mod news;
mod render;
mod screens;
mod session;
mod sitting;
mod sound;
mod source;
mod theatre;
mod theme;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use clap::Parser;
use eframe::egui::ViewportBuilder;
use setpiece_client::{Home, Invite, Name};
use setpiece_sim::MAX_TEAM_SIZE;

use crate::app::App;
use crate::render::Renderer;

/// Play Setpiece in a window. With no flag, it opens a menu
#[derive(Debug, Parser)]
#[command(name = "setpiece-play", version)]
struct Args {
    /// A playbook's folder, which is reloaded on each save; a .pbk file; GITREV:DIR; or `builtin`
    /// [default: the current folder if it is a playbook, else builtin]
    source: Option<PathBuf>,
    /// Host a game, and wait in its lobby
    #[arg(long, conflicts_with = "connect")]
    host: bool,
    /// Join a server or a hosted game, by its address or invite
    #[arg(long, value_name = "ADDR")]
    connect: Option<Invite>,
    /// When hosting, let in only other windows on this machine
    #[arg(long)]
    local: bool,
    /// Players in each team of the games that you start
    #[arg(long, value_name = "N", default_value_t = 5)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=MAX_TEAM_SIZE as i64))]
    team_size: u8,
    /// What other players see [default: the name last used]
    #[arg(long)]
    name: Option<Name>,
    /// Where your key, settings and clips are kept; a second player on one machine needs their own
    /// [default: setpiece/player in your data folder]
    #[arg(long, value_name = "FOLDER")]
    home: Option<PathBuf>,
    /// The window's size
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x720", value_parser = size)]
    size: [f32; 2],
    /// Leave edges jagged, for a machine with no graphics card
    #[arg(long)]
    no_antialiasing: bool,
    /// Print a line for each screen, touch and goal, and for where the server has the ball
    #[arg(long)]
    log: bool,
}

fn size(text: &str) -> Result<[f32; 2], &'static str> {
    let side = |text: &str| text.parse::<u16>().ok().filter(|it| (240..=8192).contains(it));
    let sides =
        text.split_once('x').and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.map(|it| it.map(f32::from)).ok_or("write it as 1280x720, with sides from 240 to 8192")
}

fn run(args: Args) -> Result<()> {
    let source = source::open(args.source.as_deref())?;
    let home = args.home.clone().map(Home::at).or_else(Home::usual);
    let home = home.context("this system has no data folder; name one with --home")?;
    let runtime = session::start_runtime().context("cannot start the network's thread")?;
    let options = eframe::NativeOptions {
        viewport: ViewportBuilder::default().with_inner_size(args.size).with_app_id("setpiece"),
        depth_buffer: 24,
        multisampling: if args.no_antialiasing { 0 } else { 4 },
        ..Default::default()
    };
    let start = |window: &eframe::CreationContext<'_>| {
        let renderer = Renderer::new(window.gl.clone().ok_or("there is no OpenGL")?)?;
        theme::install(&window.egui_ctx);
        Ok(Box::new(App::new(&args, source, home, runtime, renderer)) as Box<dyn eframe::App>)
    };
    eframe::run_native("Setpiece", options, Box::new(start)).map_err(|error| {
        let advice = "`setpiece demo` plays a match without one";
        match error {
            eframe::Error::WinitEventLoop(_) if cfg!(target_os = "linux") => {
                let cause = match std::env::var("DISPLAY") {
                    Ok(display) if !display.is_empty() => {
                        format!("DISPLAY is `{display}`, which cannot be opened")
                    }
                    _ => "DISPLAY is not set".to_owned(),
                };
                anyhow!("there is no display to open a window on: {cause}; {advice}")
            }
            _ => anyhow!("cannot open a window with OpenGL 3.3: {error}; {advice}"),
        }
    })
}

/// The window's libraries panic when their display goes away, which is no fault of this program's.
fn explain_lost_display() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let file = panic.location().map_or("", |it| it.file());
        if !["winit-", "glutin-"].iter().any(|name| file.contains(name)) {
            return usual(panic);
        }
        let cause = panic.payload_as_str().unwrap_or("it gave no reason");
        let _ = writeln!(
            anstream::stderr(),
            "error: the display has closed or failed\n  cause: {cause}"
        );
        std::process::exit(1);
    }));
}

fn main() -> ExitCode {
    explain_lost_display();
    // Wrong usage ends here, with status 2.
    match run(Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(anstream::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
