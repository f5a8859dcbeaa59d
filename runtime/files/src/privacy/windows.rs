//! Privacy by a file's access list.
//!
//! A new file takes its folder's list. Outside a user's own folders, as in `C:\league`, that lets
//! every user of the machine read it.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;

use windows_permissions::constants::{AceType, SeObjectType, SecurityInformation};
use windows_permissions::utilities::current_process_sid;
use windows_permissions::wrappers::{GetNamedSecurityInfo, SetNamedSecurityInfo};
use windows_permissions::{LocalBox, SecurityDescriptor};

/// The system, the administrators, and whoever owns the file.
const TRUSTED: [&str; 3] = ["S-1-5-18", "S-1-5-32-544", "S-1-3-4"];

pub fn is_private(path: &Path) -> io::Result<bool> {
    let wanted = SecurityInformation::Dacl | SecurityInformation::Owner;
    let found = GetNamedSecurityInfo(path, SeObjectType::SE_FILE_OBJECT, wanted)?;
    // A file with no list at all is open to everyone.
    let Some(list) = found.dacl() else { return Ok(false) };
    let user = current_process_sid()?;
    let entries = (0..list.len()).filter_map(|at| list.get_ace(at));
    let mut allowed = entries.filter(|it| it.ace_type() != AceType::ACCESS_DENIED_ACE_TYPE);
    Ok(allowed.all(|entry| {
        entry.sid().is_some_and(|who| {
            who == &*user || Some(who) == found.owner() || TRUSTED.contains(&&*who.to_string())
        })
    }))
}

pub fn make_private(path: &Path, found: &Metadata) -> io::Result<()> {
    // By name as well, since what is made with "Run as administrator" is owned by the administrators.
    let user = current_process_sid()?.to_string();
    allow_only(path, found.is_dir(), TRUSTED.into_iter().chain([&*user]))
}

pub fn create_private(path: &Path) -> io::Result<File> {
    // Unshared, so that nobody can open it before it has its list and read it afterwards.
    let file = File::options().write(true).create_new(true).share_mode(0).open(path)?;
    if let Err(error) = make_private(path, &file.metadata()?) {
        drop(file);
        let _ = fs::remove_file(path);
        return Err(error);
    }
    Ok(file)
}

fn allow_only<'a>(
    path: &Path,
    is_folder: bool,
    accounts: impl Iterator<Item = &'a str>,
) -> io::Result<()> {
    // In SDDL: allow full access, and have a folder pass that on to its files and folders.
    let passed_on = if is_folder { "OICI" } else { "" };
    let entries: String = accounts.map(|who| format!("(A;{passed_on};FA;;;{who})")).collect();
    let rules: LocalBox<SecurityDescriptor> = format!("D:P{entries}").parse()?;
    let changed = SecurityInformation::Dacl | SecurityInformation::ProtectedDacl;
    SetNamedSecurityInfo(
        path,
        SeObjectType::SE_FILE_OBJECT,
        changed,
        None,
        None,
        rules.dacl(),
        None,
    )
}

#[cfg(test)]
pub fn share(path: &Path) {
    const EVERYONE: &str = "S-1-1-0";
    allow_only(path, path.is_dir(), [EVERYONE].into_iter()).unwrap();
}
