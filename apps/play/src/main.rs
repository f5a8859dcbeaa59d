//! `setpiece-play`: the game's window. It draws, plays sound and reads input, and holds no rules.

mod app;
mod args;
mod backdrop;
mod clip_files;
mod clip_player;
mod event_log;
mod frame_context;
mod gamepad;
mod hud;
mod keyboard;
mod layers;
mod match_view;
mod menu_input;
mod message_feed;
mod mouse_capture;
mod preferences_store;
mod render;
mod results_file;
mod screens;
mod session;
mod startup_playbook;
mod statistics_table;
#[cfg(test)]
mod test_window;
mod theme;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use clap::Parser;
use eframe::egui::ViewportBuilder;
use setpiece_client::Home;
use setpiece_server::TickThread;

use crate::app::App;
use crate::args::Args;
use crate::gamepad::Gamepad;
use crate::render::SceneRenderer;

fn run(args: Args) -> Result<()> {
    let source = startup_playbook::open(args.source.as_deref())?;
    let home = args.home.clone().map(Home::at).or_else(Home::usual);
    let home = home.context("this system has no data folder; name one with --home")?;
    let network = TickThread::start().context("cannot start the network's thread")?;
    let runtime = network.runtime().clone();
    let gamepad = Gamepad::open(args.pad_recording.as_deref())?;
    let options = eframe::NativeOptions {
        viewport: ViewportBuilder::default().with_inner_size(args.size).with_app_id("setpiece"),
        depth_buffer: 24,
        multisampling: if args.no_antialiasing { 0 } else { 4 },
        // Ctrl+C, X and V may be moves. `menu_input` gives them back to a text field.
        clipboard_shortcuts: false,
        ..Default::default()
    };
    let start = |window: &eframe::CreationContext<'_>| {
        let renderer = SceneRenderer::new(window.gl.clone().ok_or("there is no OpenGL")?)?;
        theme::install(&window.egui_ctx);
        Ok(Box::new(App::new(&args, source, home, runtime, renderer, gamepad))
            as Box<dyn eframe::App>)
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

/// winit and glutin panic when their display goes away. This reports that as an error, with status 1.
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
