//! Opens the playbook that the window was started on.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use setpiece_compiler::{Renderer, Sources, compile};
use setpiece_playbook::Playbook;
use setpiece_playbook::limits::MAX_BINARY_BYTES;

pub struct Source {
    pub playbook: Arc<Playbook>,
    /// The playbook's folder, if it has one, even while that has errors.
    pub folder: Option<PathBuf>,
    /// Where the playbook came from, for the menu.
    pub origin: String,
}

pub fn open(source: Option<&Path>) -> Result<Source> {
    let path = source.unwrap_or(Path::new("."));
    let shipped = |folder| -> Result<_> {
        let playbook =
            compile(&Sources::builtin()).playbook.context("the shipped playbook has errors")?;
        Ok(Source { playbook: playbook.into(), folder, origin: "the shipped playbook".to_owned() })
    };
    let origin = format!("the playbook in {}", path.display());
    if path == Path::new("builtin") {
        shipped(None)
    } else if path.is_dir() {
        let sources = Sources::from_folder(path)?;
        if !sources.is_playbook() {
            if source.is_some() {
                bail!("`{}` is not a playbook's folder; `setpiece new` makes one", path.display());
            }
            let _ = writeln!(
                anstream::stderr(),
                "This folder is no playbook, so the shipped one is used."
            );
            return shipped(None);
        }
        let (compilation, folder) = (compile(&sources), Some(path.to_owned()));
        let Some(playbook) = compilation.playbook else {
            let renderer = Renderer::default().prefix(format!("{}/", path.display())).colour(true);
            let errors = renderer.render(&compilation.diagnostics);
            let _ = writeln!(
                anstream::stderr(),
                "{errors}The shipped playbook is used until that is mended."
            );
            return shipped(folder);
        };
        Ok(Source { playbook: playbook.into(), folder, origin })
    } else if path.exists() {
        let failed = || format!("cannot load `{}`", path.display());
        let mut bytes = Vec::new();
        let file = File::open(path).with_context(failed)?;
        file.take(MAX_BINARY_BYTES as u64 + 1).read_to_end(&mut bytes).with_context(failed)?;
        let playbook = Playbook::from_bytes(&bytes).with_context(failed)?.into();
        Ok(Source { playbook, folder: None, origin })
    } else if path.to_string_lossy().contains(':') {
        bail!(
            "there is no folder or file `{}`; to play a git revision, check it out",
            path.display()
        )
    } else {
        bail!("there is no folder or file `{}`", path.display())
    }
}
