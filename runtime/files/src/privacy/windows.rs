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
use windows_permissions::wrappers::{
    ConvertSecurityDescriptorToStringSecurityDescriptor, GetNamedSecurityInfo, SetNamedSecurityInfo,
};
use windows_permissions::{Acl, LocalBox, SecurityDescriptor};

/// The system, the administrators, and whoever owns the file.
const TRUSTED: [&str; 3] = ["S-1-5-18", "S-1-5-32-544", "S-1-3-4"];
/// `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`, from a drive that keeps no lists.
const NO_LISTS: [i32; 2] = [1, 50];

pub fn is_private(path: &Path) -> io::Result<bool> {
    let wanted = SecurityInformation::Dacl | SecurityInformation::Owner;
    let found = GetNamedSecurityInfo(path, SeObjectType::SE_FILE_OBJECT, wanted)?;
    // A file with no list at all, as on a FAT drive, is open to everyone.
    let Some(list) = access_list(&found)? else { return Ok(false) };
    let user = current_process_sid()?;
    let entries = (0..list.len()).filter_map(|at| list.get_ace(at));
    let mut allowed = entries.filter(|it| it.ace_type() != AceType::ACCESS_DENIED_ACE_TYPE);
    Ok(allowed.all(|entry| {
        entry.sid().is_some_and(|who| {
            who == &*user || Some(who) == found.owner() || TRUSTED.contains(&&*who.to_string())
        })
    }))
}

/// `SecurityDescriptor::dacl` panics at a list that is marked as present but is null.
fn access_list(rules: &SecurityDescriptor) -> io::Result<Option<&Acl>> {
    let text =
        ConvertSecurityDescriptorToStringSecurityDescriptor(rules, SecurityInformation::Dacl)?;
    Ok(text.to_string_lossy().contains('(').then(|| rules.dacl()).flatten())
}

pub fn make_private(path: &Path, found: &Metadata) -> io::Result<()> {
    // By name as well, since what is made with "Run as administrator" is owned by the administrators.
    let user = current_process_sid()?.to_string();
    allow_only(path, found.is_dir(), TRUSTED.into_iter().chain([&*user]))
}

pub fn create_private(path: &Path) -> io::Result<File> {
    // Unshared, so that nobody can open it before it has its list and read it afterwards.
    let file = File::options().write(true).create_new(true).share_mode(0).open(path)?;
    if let Err(error) = make_new_private(path) {
        drop(file);
        let _ = fs::remove_file(path);
        return Err(error);
    }
    Ok(file)
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)?;
    make_new_private(path)
}

/// A drive that keeps no lists is used as it is, as Unix uses one that keeps no modes.
fn make_new_private(path: &Path) -> io::Result<()> {
    match super::make_private(path) {
        Err(error) if error.raw_os_error().is_some_and(|it| NO_LISTS.contains(&it)) => Ok(()),
        Err(error) => {
            Err(io::Error::new(error.kind(), format!("cannot keep it from other users: {error}")))
        }
        Ok(()) => Ok(()),
    }
}

/// A file to replace `old`. It takes its folder's list, unless only `old` is private.
pub fn create_successor(path: &Path, old: &Path) -> io::Result<File> {
    let is_open = |folder| is_private(folder).is_ok_and(|it| !it);
    if path.parent().is_some_and(is_open) && is_private(old).unwrap_or(false) {
        create_private(path)
    } else {
        File::create_new(path)
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_null_list_is_no_list() {
        for (text, entries) in [("D:NO_ACCESS_CONTROL", None), ("D:(A;;FA;;;SY)", Some(1))] {
            let rules: LocalBox<SecurityDescriptor> = text.parse().unwrap();
            assert_eq!(access_list(&rules).unwrap().map(Acl::len), entries);
        }
    }
}
