//! `REV:DIR` gives what a checkout would, however git is laid out or has called us.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

use crate::sandbox::{Sandbox, ran};

const QUICKER: &str = "dribble.cooldown 400 → 350 ms";

impl Sandbox {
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
    let mut others = ran.stdout.split("\n\n").skip(1);
    let is_alone = others.all(|it| it.starts_with("The cooldown of "));
    assert!(ran.stdout.starts_with(QUICKER) && is_alone, "{}{}", ran.stdout, ran.stderr);
}

#[test]
fn a_submodule_is_read_at_the_commit_that_the_revision_has() {
    let sandbox = Sandbox::new();
    sandbox.commit_all("club");
    sandbox.git("init game");
    sandbox.git("-C game -c protocol.file.allow=always submodule add ../club rules/club");
    sandbox.commit_all("game");
    sandbox.quicken("game/rules/club");
    sandbox.git("-C game/rules/club commit -am Quicker");
    assert_one_change(&mut sandbox.setpiece("game", "diff HEAD:rules/club rules/club"));
    assert_one_change(&mut sandbox.setpiece("game/rules/club", "diff HEAD^:. ."));

    sandbox.commit_all("game");
    sandbox.git("-C game submodule deinit --force rules/club");
    assert_one_change(&mut sandbox.setpiece("game", "diff HEAD^:rules/club HEAD:rules/club"));

    sandbox.git("clone game shallow");
    let refused = sandbox.exits(1, "shallow", "diff HEAD:rules/club builtin").stderr;
    assert!(refused.contains("git submodule update --init"), "{refused}");
}

#[test]
fn a_playbook_with_a_repository_of_its_own_is_read_from_that() {
    let sandbox = Sandbox::new();
    sandbox.commit_all("club");
    sandbox.quicken("club");
    assert_one_change(&mut sandbox.setpiece("", "diff HEAD:club club"));
    sandbox.git("init");
    sandbox.git("commit --allow-empty -m Empty");
    assert_one_change(&mut sandbox.setpiece("", "diff HEAD:club club"));
}

#[test]
fn links_are_followed_inside_the_revision_and_out_of_it() {
    let sandbox = Sandbox::new();
    sandbox.moved("club", "game/real");
    symlink("real", sandbox.path("game/club")).unwrap();
    sandbox.linked("game/real/movesets", "game/common/movesets", "../common/movesets");
    sandbox.linked("game/real/balance.toml", "game/timing.toml", sandbox.path("game/timing.toml"));
    sandbox.linked("game/real/expect.toml", "outside.toml", "../../outside.toml");
    sandbox.commit_all("game");
    sandbox.quicken("game/club");
    assert_one_change(&mut sandbox.setpiece("game", "diff HEAD:club club"));

    // The revision's own moves, and not those on the disk.
    sandbox.write("game/common/movesets/New.toml", "[moves.New]\nkind = \"shot\"\n");
    assert!(sandbox.exits(0, "game", "diff HEAD:club club").stdout.contains("1 move added"));
}

#[test]
fn a_file_comes_through_its_filter() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitattributes", "balance.toml filter=turned\n");
    sandbox.git("init");
    sandbox.write(
        ".git/config",
        sandbox.text(".git/config")
            + "[filter \"turned\"]\nclean = tr a-z n-za-m\nsmudge = tr a-z n-za-m\n",
    );
    sandbox.commit_all(".");
    sandbox.quicken("club");
    assert_one_change(&mut sandbox.setpiece("", "diff HEAD:club club"));
}

#[test]
fn the_variables_that_git_gives_a_hook_mislead_nothing() {
    let sandbox = Sandbox::new();
    sandbox.commit_all(".");
    sandbox.quicken("club");
    let git_dir = sandbox.path(".git");
    for (git_dir, tree) in [(".git".into(), None), (git_dir.clone(), None), (git_dir, Some("."))] {
        let mut command = sandbox.setpiece("club", "diff HEAD:. .");
        assert_one_change(
            command.env("GIT_DIR", git_dir).envs(tree.map(|it| ("GIT_WORK_TREE", it))),
        );
    }
}

#[test]
fn a_push_can_be_read_by_the_hook_that_decides_on_it() {
    let sandbox = Sandbox::new();
    sandbox.commit_all(".");
    sandbox.git("clone --bare . hub.git");
    let hook = "hub.git/hooks/pre-receive";
    let program = env!("CARGO_BIN_EXE_setpiece");
    sandbox.write(
        hook,
        format!("#!/bin/sh\nread old new _\n'{program}' diff $old:club $new:club >said\n"),
    );
    fs::set_permissions(sandbox.path(hook), fs::Permissions::from_mode(0o755)).unwrap();
    sandbox.quicken("club");
    sandbox.git("commit -am Quicker");
    sandbox.git("push hub.git HEAD");
    assert!(sandbox.text("hub.git/said").starts_with(QUICKER));
}
