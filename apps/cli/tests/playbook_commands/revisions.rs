//! `REV:DIR` gives what a checkout would, however git is laid out or has called us.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::desk::{Desk, ran};

const QUICKER: &str = "dribble.cooldown 400 → 350 ms";

impl Desk {
    fn commit_all(&self, folder: &str) {
        for args in ["init", "add -A", "commit -m Work"] {
            self.git(&format!("-C {folder} {args}"));
        }
    }

    fn quicken(&self, folder: &str) {
        self.edit(&format!("{folder}/balance.toml"), "\"400ms\"", "\"350ms\"");
    }

    fn moved(&self, from: &str, to: &str) {
        fs::create_dir_all(self.path(to).parent().unwrap()).unwrap();
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// Puts a link to `target` where `path` was, and what was there at `to`.
    fn linked(&self, path: &str, to: &str, target: impl AsRef<std::path::Path>) {
        self.moved(path, to);
        symlink(target, self.path(path)).unwrap();
    }
}

#[track_caller]
fn assert_one_change(command: &mut Command) {
    let ran = ran(command);
    let is_alone = !ran.stdout.contains("\n\n");
    assert!(ran.stdout.starts_with(QUICKER) && is_alone, "{}{}", ran.stdout, ran.stderr);
}

#[test]
fn a_submodule_is_read_at_the_commit_that_the_revision_has() {
    let desk = Desk::new();
    desk.commit_all("club");
    desk.git("init game");
    desk.git("-C game -c protocol.file.allow=always submodule add ../club rules/club");
    desk.commit_all("game");
    desk.quicken("game/rules/club");
    desk.git("-C game/rules/club commit -am Quicker");
    assert_one_change(&mut desk.setpiece("game", "diff HEAD:rules/club rules/club"));
    assert_one_change(&mut desk.setpiece("game/rules/club", "diff HEAD^:. ."));

    desk.commit_all("game");
    desk.git("-C game submodule deinit --force rules/club");
    assert_one_change(&mut desk.setpiece("game", "diff HEAD^:rules/club HEAD:rules/club"));

    desk.git("clone game shallow");
    let refused = desk.exits(1, "shallow", "diff HEAD:rules/club builtin").stderr;
    assert!(refused.contains("git submodule update --init"), "{refused}");
}

#[test]
fn a_playbook_with_a_repository_of_its_own_is_read_from_that() {
    let desk = Desk::new();
    desk.commit_all("club");
    desk.quicken("club");
    assert_one_change(&mut desk.setpiece("", "diff HEAD:club club"));
    desk.git("init");
    desk.git("commit --allow-empty -m Empty");
    assert_one_change(&mut desk.setpiece("", "diff HEAD:club club"));
}

#[test]
fn links_are_followed_inside_the_revision_and_out_of_it() {
    let desk = Desk::new();
    desk.moved("club", "game/real");
    symlink("real", desk.path("game/club")).unwrap();
    desk.linked("game/real/movesets", "game/common/movesets", "../common/movesets");
    desk.linked("game/real/balance.toml", "game/timing.toml", desk.path("game/timing.toml"));
    desk.linked("game/real/expect.toml", "outside.toml", "../../outside.toml");
    desk.commit_all("game");
    desk.quicken("game/club");
    assert_one_change(&mut desk.setpiece("game", "diff HEAD:club club"));

    // The revision's own moves, and not those on the disk.
    desk.write("game/common/movesets/New.toml", "[moves.New]\nkind = \"shot\"\n");
    assert!(desk.exits(0, "game", "diff HEAD:club club").stdout.contains("1 move added"));
}

#[test]
fn a_file_comes_through_its_filter() {
    let desk = Desk::new();
    desk.write(".gitattributes", "balance.toml filter=turned\n");
    desk.git("init");
    desk.write(
        ".git/config",
        desk.text(".git/config")
            + "[filter \"turned\"]\nclean = tr a-z n-za-m\nsmudge = tr a-z n-za-m\n",
    );
    desk.commit_all(".");
    desk.quicken("club");
    assert_one_change(&mut desk.setpiece("", "diff HEAD:club club"));
}

#[test]
fn the_variables_that_git_gives_a_hook_mislead_nothing() {
    let desk = Desk::new();
    desk.commit_all(".");
    desk.quicken("club");
    let git_dir = desk.path(".git");
    for (git_dir, tree) in [(".git".into(), None), (git_dir.clone(), None), (git_dir, Some("."))] {
        let mut command = desk.setpiece("club", "diff HEAD:. .");
        assert_one_change(
            command.env("GIT_DIR", git_dir).envs(tree.map(|it| ("GIT_WORK_TREE", it))),
        );
    }
}

#[test]
fn a_push_can_be_read_by_the_hook_that_decides_on_it() {
    let desk = Desk::new();
    desk.commit_all(".");
    desk.git("clone --bare . hub.git");
    let hook = "hub.git/hooks/pre-receive";
    let program = env!("CARGO_BIN_EXE_setpiece");
    desk.write(
        hook,
        format!("#!/bin/sh\nread old new _\n'{program}' diff $old:club $new:club >said\n"),
    );
    fs::set_permissions(desk.path(hook), fs::Permissions::from_mode(0o755)).unwrap();
    desk.quicken("club");
    desk.git("commit -am Quicker");
    desk.git("push hub.git HEAD");
    assert!(desk.text("hub.git/said").starts_with(QUICKER));
}
