//! `check --fix`, and `lsp` as a process.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use crate::sandbox::Sandbox;

const SHOOT: &str = "club/movesets/Shoot.toml";

#[test]
fn certain_fixes_are_saved_in_the_files_own_style_and_guesses_are_left() {
    let sandbox = Sandbox::new();
    let clean = format!("\u{feff}{}", sandbox.text(SHOOT).replace('\n', "\r\n"));
    let slips = clean.replace("speed = ", "Speed = ").replace("\"curl\"", "\"Curl\"");
    sandbox.write(SHOOT, slips.replacen("spread = 4", "sperad = 4", 1));
    let told = sandbox.exits(1, "", "check club --fix --format json");
    assert_eq!(sandbox.text(SHOOT), clean.replacen("spread = 4", "sperad = 4", 1));
    assert!(
        told.stderr.contains("Fixed club/movesets/Shoot.toml:13: Change to `speed`"),
        "{}",
        told.stderr
    );
    let left: serde_json::Value = serde_json::from_str(&told.stdout).unwrap();
    assert_eq!(left["diagnostics"].as_array().unwrap().len(), 1);
    assert!(sandbox.exits(1, "", "check club --fix").stderr.contains("no file is changed"));
}

#[test]
fn times_move_to_balance_together_and_a_variant_leaves_its_parent_alone() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("new cup --extends club");
    for name in ["Shoot", "LowDrive", "ToePoke"] {
        sandbox.edit(
            SHOOT,
            &format!("[moves.{name}]\n"),
            &format!("[moves.{name}]\nfrequency = 9\n"),
        );
    }
    let before = sandbox.text(SHOOT);
    sandbox.exits(1, "", "check cup --fix");
    assert_eq!(sandbox.text(SHOOT), before);
    sandbox.succeeds("check club --fix --deny-warnings");
    let balance = sandbox.text("club/balance.toml");
    assert!(balance.contains("[frequencies]\nShoot = 9\nLowDrive = 9\nToePoke = 9\n"), "{balance}");
}

#[test]
fn a_former_name_is_brought_up_to_date_and_its_time_is_moved() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("new cup --extends club");
    sandbox.succeeds("rename Trivela Tri club");
    fs::create_dir(sandbox.path("cup/movesets")).unwrap();
    sandbox.write(
        "cup/movesets/Shoot.toml",
        "[moves.Trivela]\ncooldown = 2\nspeed = \"Shoot.speed\"\n",
    );
    sandbox.write("cup/balance.toml", "[durations]\nShoot = \"Trivela.duration\"\n");
    sandbox.succeeds("check cup --fix --deny-warnings");
    assert_eq!(sandbox.text("cup/movesets/Shoot.toml"), "[moves.Tri]\nspeed = \"Shoot.speed\"\n");
    assert_eq!(
        sandbox.text("cup/balance.toml"),
        "[durations]\nShoot = \"Tri.duration\"\n\n[cooldowns]\nTri = 2\n"
    );
}

#[test]
fn no_edit_replaces_a_file_that_is_read_only() {
    let sandbox = Sandbox::new();
    let mut mode = fs::metadata(sandbox.path(SHOOT)).unwrap().permissions();
    mode.set_readonly(true);
    fs::set_permissions(sandbox.path(SHOOT), mode).unwrap();
    let balance = sandbox.read("club/balance.toml");
    sandbox.refuses("rename Shoot Strike club", "Shoot.toml` is read-only, so nothing was written");
    assert_eq!(sandbox.read("club/balance.toml"), balance);
}

#[test]
fn the_language_server_ends_well_only_if_it_is_spoken_to_properly() {
    let sandbox = Sandbox::new();
    assert!(sandbox.text("club/.vscode/extensions.json").contains("\"setpiece.setpiece\""));
    let framed = |fields: &str| {
        let message = format!(r#"{{"jsonrpc":"2.0",{fields}}}"#);
        format!("Content-Length: {}\r\n\r\n{message}", message.len())
    };
    let start = framed(r#""id":1,"method":"initialize","params":{"capabilities":{}}"#)
        + &framed(r#""method":"initialized","params":{}"#);
    let (shutdown, exit) = (framed(r#""id":2,"method":"shutdown""#), framed(r#""method":"exit""#));
    for (input, status, printed) in [
        (format!("{start}{shutdown}{exit}"), 0, "inlayHintProvider"),
        (start.clone(), 0, "inlayHintProvider"),
        (format!("{start}{exit}"), 1, "without a shutdown"),
        ("hello\n".to_owned(), 1, "not the language server protocol"),
    ] {
        let mut command = sandbox.setpiece("club", "lsp --stdio");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut server = command.spawn().unwrap();
        server.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let ended = server.wait_with_output().unwrap();
        let all = String::from_utf8([ended.stdout, ended.stderr].concat()).unwrap();
        assert!(ended.status.code() == Some(status) && all.contains(printed), "{input}\n{all}");
    }
}
