//! The compiler and the runtime meet only in the playbook crate and in the apps.

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::Value;

/// Each crate of the workspace, with the crates that it or its tests depend on.
fn dependencies() -> BTreeMap<String, Vec<String>> {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version", "1"];
    let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let name = |value: &Value| value["name"].as_str().unwrap().to_owned();
    let packages = metadata["packages"].as_array().unwrap().iter();
    packages
        .map(|each| {
            (name(each), each["dependencies"].as_array().unwrap().iter().map(name).collect())
        })
        .collect()
}

#[test]
fn only_the_apps_join_the_compiler_to_the_runtime() {
    let all = dependencies();
    let ours =
        |name: &str| all[name].iter().filter(|each| all.contains_key(*each)).collect::<Vec<_>>();
    assert_eq!(ours("setpiece-playbook"), [""; 0]);
    assert_eq!(ours("setpiece-compiler"), ["setpiece-playbook"]);
    let joiners = all.iter().filter(|each| each.1.iter().any(|name| name == "setpiece-compiler"));
    assert_eq!(
        joiners.map(|each| each.0).collect::<Vec<_>>(),
        ["setpiece", "setpiece-play", "setpiece-source", "setpiece-stage"]
    );
}

#[test]
fn the_state_machines_have_no_transport_or_async_runtime() {
    let all = dependencies();
    let has_io = |name: &str| all[name].iter().any(|each| each == "tokio" || each == "quinn");
    assert!(has_io("setpiece-server"));
    assert!(
        !["setpiece-compiler", "setpiece-sim", "setpiece-bots", "setpiece-replay", "setpiece-hub"]
            .into_iter()
            .any(has_io)
    );
}
