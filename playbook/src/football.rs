//! The source text of the playbook that ships with Setpiece. Any release may rebalance it.

macro_rules! files {
    ($($path:literal),+) => {
        &[$(($path, include_str!(concat!("../football/", $path)))),+]
    };
}

/// Each file's path inside the playbook folder, and its text.
pub const FILES: &[(&str, &str)] = files![
    "balance.toml",
    "rules.toml",
    "expect.toml",
    "movesets/Dribble.toml",
    "movesets/Keeper.toml",
    "movesets/Long.toml",
    "movesets/Pass.toml",
    "movesets/Shoot.toml",
    "movesets/Tackle.toml"
];
