//! `setpiece check` beside tombi, which holds the same files to their schemas.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::playbooks::{Files, setpiece, written};
use crate::{RUNS, best, say};

pub fn compare(title: &str, files: &Files, runs: usize) -> Result<()> {
    let folder = written(files)?;
    let mut check = setpiece(&folder, "check");
    // The repeated moves lose their own cooldowns, and so draw warnings.
    check.stderr(std::process::Stdio::null());
    ensure!(check.status()?.success());
    let ours = best(RUNS, || check.status());
    say(&format!("Checking {title}\n  `setpiece check`   {ours:>9.1?}"))?;

    let lint = || {
        let mut command = Command::new("tombi");
        command.args(["lint", "--offline", "--no-cache"]).current_dir(&folder);
        command
    };
    let mut tombi = lint();
    let Ok(output) = tombi.args(files.iter().map(|(path, _)| path)).output() else {
        return say("  tombi is not on PATH; `pip install tombi` adds this baseline");
    };
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let theirs = best(runs, || tombi.output());
    let ratio = theirs.div_duration_f64(ours);
    say(&format!("  `tombi lint`       {theirs:>9.1?}   ({ratio:.1} times as long)"))?;

    // Without its schemas it would only be checking syntax.
    fs::write(folder.path().join("movesets/Slip.toml"), "[moves.Slip]\nkind = \"voley\"\n")?;
    ensure!(
        !lint().arg("movesets/Slip.toml").output()?.status.success(),
        "tombi did not apply the schemas"
    );
    Ok(())
}
