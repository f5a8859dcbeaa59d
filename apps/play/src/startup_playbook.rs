//! Opens the playbook that the window was started on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use setpiece_playbook::Playbook;
use setpiece_source::{FoundSource, builtin, find_or_builtin, terminal};

/// The playbook of the games that this window hosts, as it was at the start.
pub struct StartupPlaybook {
    pub playbook: Arc<Playbook>,
    /// The playbook's folder, if it has one, even while that has errors.
    pub folder: Option<PathBuf>,
    /// Where the playbook came from, for the menu.
    pub origin: String,
}

pub fn open(source: Option<&Path>) -> Result<StartupPlaybook> {
    let found = find_or_builtin(source)?;
    let folder = match &found {
        FoundSource::Text { sources, folder, .. } if sources.is_playbook() => folder.clone(),
        _ => None,
    };
    let mut place = folder.as_deref().or(source).filter(|it| !setpiece_source::is_builtin(it));
    let playbook = match found.load() {
        Err(error) if folder.is_some() => {
            terminal::note(&format!("{error}, so the shipped one is used until that is mended"));
            place = None;
            builtin()?
        }
        loaded => loaded?,
    };
    let origin = match place {
        Some(place) => format!("the playbook in {}", place.display()),
        None => "the shipped playbook".to_owned(),
    };
    Ok(StartupPlaybook { playbook: playbook.into(), folder, origin })
}
