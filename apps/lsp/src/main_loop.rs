//! Joins a server to standard input and output, to the clock, and to a thread that measures moves.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use crossbeam_channel::{select, tick, unbounded};
use lsp_server::{Connection, Message};

use crate::{Measurement, Server};

/// How often the playbooks' folders are read. Few editors report every change on disk, and a network
/// drive sends no events at all.
const POLL: Duration = Duration::from_millis(500);

/// Answers an editor until it says to exit.
pub fn serve() -> Result<()> {
    let (connection, threads) = Connection::stdio();
    let ended = answer(&connection);
    drop(connection);
    match ended? {
        Ending::ShutDown => Ok(threads.join()?),
        Ending::InputClosed => {
            threads.join().context("the input is not the language server protocol")
        }
    }
}

enum Ending {
    ShutDown,
    InputClosed,
}

fn answer(connection: &Connection) -> Result<Ending> {
    let (id, parameters) = match connection.initialize_start() {
        Err(error) if error.channel_is_disconnected() => return Ok(Ending::InputClosed),
        started => started?,
    };
    let mut server = Server::new(&parameters);
    connection.initialize_finish(id, Server::initialize_result())?;

    let ((jobs, to_measure), (results, measured)) = (unbounded::<Measurement>(), unbounded());
    std::thread::spawn(move || to_measure.iter().try_for_each(|job| results.send(job.run())));
    let (polls, mut is_measuring) = (tick(POLL), false);
    loop {
        send(&mut server, connection)?;
        if let Some(job) = (!is_measuring).then(|| server.next_measurement()).flatten() {
            is_measuring = jobs.send(job).is_ok();
        }
        select! {
            recv(connection.receiver) -> first => {
                let Ok(first) = first else { return Ok(Ending::InputClosed) };
                // Keystrokes that came during the last analysis share the next.
                for message in [first].into_iter().chain(connection.receiver.try_iter()) {
                    match &message {
                        Message::Request(it) if it.method == "shutdown" => {
                            send(&mut server, connection)?;
                            connection.handle_shutdown(it)?;
                            return Ok(Ending::ShutDown);
                        }
                        Message::Notification(it) if it.method == "exit" => {
                            bail!("the editor said to exit without a shutdown");
                        }
                        _ => server.receive(message),
                    }
                }
            }
            recv(measured) -> result => {
                is_measuring = false;
                server.measured(result.context("the thread that measures moves has stopped")?);
            }
            recv(polls) -> _ => server.read_disk(),
        }
    }
}

fn send(server: &mut Server, connection: &Connection) -> Result<()> {
    server.take_output().into_iter().try_for_each(|it| Ok(connection.sender.send(it)?))
}
