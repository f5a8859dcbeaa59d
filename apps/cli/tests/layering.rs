//! Which crates may build on which, checked against what cargo resolves for each crate alone.
// The answers are the same on every system, and Wine has no cargo to ask.
#![cfg(unix)]

use std::collections::BTreeSet;
use std::process::Command;

const NETWORK_IO: [&str; 4] = ["quinn", "quinn-proto", "rustls", "tokio"];

/// The packages that `cargo tree` lists with these arguments, leaving out what only tests need.
fn tree(arguments: &[&str]) -> BTreeSet<String> {
    let mut command = Command::new(env!("CARGO"));
    command.args(["tree", "--offline", "--locked", "--edges=normal,build", "--prefix=none"]);
    let output = command.args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let lines = String::from_utf8(output.stdout).unwrap();
    lines.lines().filter_map(|line| line.split_whitespace().next()).map(str::to_owned).collect()
}

/// Everything that is built for one of our crates, itself included.
fn built_for(name: &str) -> BTreeSet<String> {
    tree(&["--all-features", "--package", &format!("setpiece-{name}")])
}

/// Our own crates among these, by their short names.
fn ours(packages: &BTreeSet<String>) -> Vec<&str> {
    packages.iter().filter_map(|name| name.strip_prefix("setpiece-")).collect()
}

#[test]
fn the_compiler_knows_nothing_of_the_runtime() {
    assert_eq!(ours(&built_for("playbook")), ["playbook"]);
    assert_eq!(ours(&built_for("analysis")), ["analysis", "playbook"]);
    assert_eq!(
        ours(&built_for("compiler")),
        ["analysis", "compiler", "luau", "playbook", "sheets"]
    );
}

#[test]
fn only_the_apps_build_on_the_compiler() {
    let users = tree(&["--invert", "setpiece-analysis"]);
    assert_eq!(
        ours(&users),
        ["analysis", "compiler", "lsp", "luau", "sheets", "source", "studies", "studio"]
    );
}

#[test]
fn the_state_machines_and_the_scene_code_have_no_transport_tls_or_async_runtime() {
    let client = built_for("client");
    assert!(NETWORK_IO.iter().all(|name| client.contains(*name)));
    for name in ["compiler", "lab", "protocol", "prediction", "hub", "netsim", "presentation"] {
        let built = built_for(name);
        let found: Vec<_> = NETWORK_IO.iter().filter(|it| built.contains(**it)).collect();
        assert!(found.is_empty(), "{name} is built with {found:?}");
    }
}

#[test]
fn neither_end_of_a_connection_is_built_with_the_other() {
    assert!(!built_for("hub").contains("setpiece-prediction"));
    let guest = tree(&["--no-default-features", "--package", "setpiece-client"]);
    assert!(guest.contains("setpiece-prediction") && !guest.contains("setpiece-hub"));
}

#[test]
fn the_tick_cannot_reach_storage_and_storage_knows_nothing_of_the_wire() {
    assert!(!built_for("server").contains("setpiece-store"));
    assert_eq!(ours(&built_for("store")), ["files", "store"]);
}
