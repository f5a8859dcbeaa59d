//! `watch` and a server's reload, under each way that a file gets saved.
//!
//! Nothing here is timed. Each step waits for the line that the command prints when it has decided.

use std::fs;
use std::io::{BufRead, BufReader};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use setpiece_client::sim::{Input, PlayerId};
use setpiece_client::{Client, Options, RoomSettings};
use setpiece_playbook::{Category, Playbook, Ticks};

use crate::child::Owned;
use crate::sandbox::Sandbox;

/// Only there so that a broken test ends.
const PATIENCE: Duration = Duration::from_secs(90);
const BALANCE: &str = "club/balance.toml";
const RULES: &str = "club/rules.toml";
const WATCH: &str = "watch club -o club.pbk";
const SERVE: &str = "serve --listen 127.0.0.1:0 --data data --playbook";

/// A command that runs until it is dropped, with the lines of both its outputs.
struct RunningCommand {
    #[cfg_attr(not(unix), expect(dead_code, reason = "only a signal needs its id"))]
    process: Owned,
    lines: Receiver<String>,
}

impl RunningCommand {
    fn start(sandbox: &Sandbox, args: &str) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = sandbox.setpiece("", args);
        let process = command.stdout(writer.try_clone().unwrap()).stderr(writer).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let mut printed = BufReader::new(reader).lines().map_while(Result::ok);
        std::thread::spawn(move || printed.try_for_each(|line| sender.send(line)));
        Self { process: Owned(process), lines }
    }

    /// Everything printed up to the next line that holds `wanted`, and that line.
    #[track_caller]
    fn until(&self, wanted: &str) -> String {
        let mut printed = String::new();
        while !printed.contains(wanted) {
            match self.lines.recv_timeout(PATIENCE) {
                Ok(line) => printed += &format!("{line}\n"),
                Err(_) => panic!("it never said `{wanted}`, only:\n{printed}"),
            }
        }
        printed
    }
}

fn watching() -> (Sandbox, RunningCommand) {
    let sandbox = Sandbox::new();
    let watch = RunningCommand::start(&sandbox, WATCH);
    watch.until("Built");
    (sandbox, watch)
}

impl Sandbox {
    fn built(&self) -> Playbook {
        Playbook::from_bytes(&self.read("club.pbk")).unwrap()
    }
}

/// The shipped `balance.toml` with this many ticks for a dribble's cooldown.
fn with_cooldown(original: &str, ticks: u32) -> String {
    assert!(original.contains("\"400ms\""));
    original.replacen("\"400ms\"", &format!("\"{ticks} ticks\""), 1)
}

fn cooldown(playbook: &Playbook) -> u32 {
    playbook.timing(Category::Dribble).cooldown.ticks().0
}

#[test]
fn every_way_of_saving_rebuilds() {
    let (sandbox, watch) = watching();
    let (original, path) = (sandbox.text(BALANCE), sandbox.path(BALANCE));
    let ways: [&dyn Fn(&str); 4] = [
        &|text| sandbox.write(BALANCE, text),
        &|text| {
            sandbox.write("club/.balance.toml.tmp", text);
            fs::rename(sandbox.path("club/.balance.toml.tmp"), &path).unwrap();
        },
        &|text| {
            fs::remove_file(&path).unwrap();
            sandbox.write(BALANCE, text);
        },
        &|text| {
            fs::rename(&path, sandbox.path("club/balance.toml~")).unwrap();
            sandbox.write("club/movesets/.Shoot.toml.swp", "\0");
            sandbox.write(BALANCE, text);
        },
    ];
    for (ticks, save) in (30..).zip(ways) {
        save(&with_cooldown(&original, ticks));
        assert!(watch.until("Built").contains(&format!("→ {ticks} ticks)")));
        assert_eq!(cooldown(&sandbox.built()), ticks);
    }
}

#[test]
fn a_mistake_or_an_emptied_file_leaves_the_last_good_binary() {
    let (sandbox, watch) = watching();
    let (good, original, rules) =
        (sandbox.read("club.pbk"), sandbox.text(BALANCE), sandbox.text(RULES));
    sandbox.edit(BALANCE, "\"400ms\"", "\"400 parsecs\"");
    assert!(watch.until("is unchanged").contains("unknown-unit"));
    // With no rules at all the playbook would compile, to the defaults.
    sandbox.write(RULES, "");
    sandbox.write(BALANCE, with_cooldown(&original, 30));
    assert!(!watch.until("is unchanged: `rules.toml` is now empty").contains("Built"));
    assert_eq!(sandbox.read("club.pbk"), good);

    sandbox.write(RULES, rules);
    watch.until("Built");
    assert_eq!(cooldown(&sandbox.built()), 30);
}

#[test]
fn a_binary_that_cannot_be_written_is_written_once_it_can() {
    let (sandbox, watch) = watching();
    let binary = sandbox.path("club.pbk");
    fs::remove_file(&binary).unwrap();
    fs::create_dir(&binary).unwrap();
    sandbox.write(BALANCE, with_cooldown(&sandbox.text(BALANCE), 30));
    assert!(watch.until("trying again").contains("cannot write `club.pbk`"));
    // A mistake meanwhile does not lose it.
    sandbox.write(BALANCE, sandbox.text(BALANCE) + "\nnonsense\n");
    watch.until("is unchanged");
    fs::remove_dir(&binary).unwrap();
    assert!(watch.until("Built").contains("→ 30 ticks)"));
    assert_eq!(cooldown(&sandbox.built()), 30);
}

#[cfg(target_os = "linux")]
#[test]
fn a_pause_in_mid_write_is_waited_out_though_the_first_half_compiles() {
    use std::io::Write;

    let (sandbox, watch) = watching();
    let good = sandbox.read("club.pbk");
    let text = with_cooldown(&sandbox.text(BALANCE), 30);
    let (first, second) = text.split_at(text.find("\n[cooldowns]").unwrap());
    let mut file = fs::File::create(sandbox.path(BALANCE)).unwrap();
    file.write_all(first.as_bytes()).unwrap();
    assert!(!watch.until("`balance.toml` is still open for writing").contains("Built"));
    sandbox.succeeds("check club");
    assert_eq!(sandbox.read("club.pbk"), good);

    file.write_all(second.as_bytes()).unwrap();
    drop(file);
    assert!(watch.until("Built").contains("DragBack keeps its override"));
}

#[test]
fn a_deleted_file_is_believed_in_the_end_and_a_replaced_folder_is_followed() {
    let (sandbox, watch) = watching();
    sandbox.write(RULES, "[ball]\nbounce = 0.25\n");
    watch.until("Built");
    assert_eq!(sandbox.built().rules().ball.bounce, 0.25);

    fs::remove_file(sandbox.path(RULES)).unwrap();
    watch.until("Built");
    assert_ne!(sandbox.built().rules().ball.bounce, 0.25);

    sandbox.succeeds("new next");
    sandbox.write("next/balance.toml", with_cooldown(&sandbox.text(BALANCE), 30));
    fs::rename(sandbox.path("club"), sandbox.path("old")).unwrap();
    fs::rename(sandbox.path("next"), sandbox.path("club")).unwrap();
    watch.until("Built");
    assert_eq!(cooldown(&sandbox.built()), 30);
}

#[test]
fn a_server_keeps_its_playbook_through_a_bad_file() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("build club -o club.pbk");
    let server = RunningCommand::start(&sandbox, &format!("{SERVE} club.pbk"));
    server.until("Data folder");
    let old = sandbox.built().hash();
    sandbox.edit(BALANCE, "\"400ms\"", "\"350ms\"");
    sandbox.succeeds("build club -o next.pbk");
    let next = sandbox.read("next.pbk");

    sandbox.write("club.pbk", &next[..next.len() / 2]);
    assert!(server.until("truncated").contains(&format!("keeping the playbook {old:.12}")));
    sandbox.write("club.pbk", next);
    assert!(server.until("reloaded").contains(&sandbox.built().hash().to_string()));
}

#[cfg(unix)]
#[test]
fn a_hangup_reloads_what_is_not_followed() {
    let sandbox = Sandbox::new();
    ["init", "add club", "commit -m First"].into_iter().for_each(|args| sandbox.git(args));
    let server = RunningCommand::start(&sandbox, &format!("{SERVE} HEAD:club"));
    server.until("Data folder");
    sandbox.edit(BALANCE, "\"400ms\"", "\"350ms\"");
    sandbox.git("commit -a -m Second");
    sandbox.succeeds("build club -o club.pbk");

    let kill = format!("kill -s HUP {}", server.process.id());
    assert!(sandbox.command("sh", "", "-c").arg(kill).status().unwrap().success());
    assert!(server.until("reloaded").contains(&sandbox.built().hash().to_string()));
}

/// Presses `Dribble` again and again, until the server is seen to start a cooldown of these ticks.
async fn dribble_until_cooldown(client: &mut Client, wanted: std::ops::RangeInclusive<u32>) {
    let mut tick = 0;
    let play = async {
        loop {
            let ticked = client.tick(|view| {
                let (playbook, mut input) = (view.game.playbook(), Input::default());
                let id = playbook.find("Dribble").unwrap();
                tick += 1;
                (input.equip, input.held) =
                    (Some(playbook[id].moveset), (tick % 4 < 2).then_some(id));
                input
            });
            ticked.await.unwrap();
            while client.poll_event().is_some() {}
            let left = client.confirmed().map(|view| {
                view.state[PlayerId(0)]
                    .moves
                    .cooldown(view.game.playbook().find("Dribble").unwrap())
            });
            if left.is_some_and(|left| wanted.contains(&left.0)) {
                return;
            }
        }
    };
    tokio::time::timeout(PATIENCE, play).await.expect("no such cooldown was ever running");
}

/// A client that is in a match in a tuning room, and has just dribbled.
async fn dribbling_client(server: &RunningCommand) -> Client {
    let invite = server.until("Invite").split_whitespace().last().unwrap().parse().unwrap();
    let mut options = Options::new("Ada".parse().unwrap());
    options.timeout = PATIENCE;
    let mut client = Client::connect(&invite, options).await.unwrap();
    let mut settings = RoomSettings::new(1);
    (settings.min_players, settings.length, settings.tuning) = (1, Ticks(100_000), true);
    client.create_room(settings, None);
    client.set_ready(true);
    dribble_until_cooldown(&mut client, 1..=24).await;
    client
}

#[tokio::test]
async fn a_client_in_a_tuning_room_plays_with_a_saved_value_without_reconnecting() {
    let (sandbox, _watch) = watching();
    let server = RunningCommand::start(&sandbox, &format!("{SERVE} club.pbk"));
    let mut client = dribbling_client(&server).await;
    let (peer, tick) = (client.peer(), client.confirmed().unwrap().state.tick());

    sandbox.write(BALANCE, with_cooldown(&sandbox.text(BALANCE), 600));
    dribble_until_cooldown(&mut client, 25..=600).await;
    let view = client.confirmed().unwrap();
    assert_eq!((client.peer(), cooldown(view.game.playbook())), (peer, 600));
    assert!(view.state.tick() > tick, "it is the same match");
}

#[test]
fn a_variant_is_rebuilt_when_its_parent_is_saved() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("new futsal --extends club");
    let watch = RunningCommand::start(&sandbox, "watch futsal -o club.pbk");
    watch.until("Built");
    sandbox.write(BALANCE, with_cooldown(&sandbox.text(BALANCE), 50));
    watch.until("Built");
    assert_eq!(cooldown(&sandbox.built()), 50);
    sandbox.write(RULES, "");
    watch.until("`../club/rules.toml` is now empty");
}

#[tokio::test]
async fn a_client_reads_the_fields_that_a_server_loaded_from_a_binary() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "club/fields.toml",
        "fields.cost = { type = \"number\", description = \"A.\", default = 1 }",
    );
    sandbox.write("club/movesets/Fun.toml", "moves.Wave = { external = true, fields.cost = 2.5 }");
    sandbox.write(BALANCE, sandbox.text(BALANCE) + "[frequencies]\nDribble = 11\n");
    sandbox.succeeds("build club -o club.pbk");
    let server = RunningCommand::start(&sandbox, &format!("{SERVE} club.pbk"));
    let client = dribbling_client(&server).await;
    let view = client.confirmed().unwrap();
    let cost = |name| view.game.playbook().entry(name)?.fields.get("cost")?.as_number();
    assert_eq!([cost("Wave"), cost("Dribble")], [Some(2.5), Some(1.0)]);
}
