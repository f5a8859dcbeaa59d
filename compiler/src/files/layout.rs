//! Decides from its path what a file is to a playbook.

use setpiece_playbook::fold_case;
use unicode_normalization::UnicodeNormalization;

pub(super) const BALANCE: &str = "balance.toml";
const MOVESETS: &str = "movesets";

/// What editors, merges and downloads put at the end of a file's name.
const BACKUP_ENDINGS: [&str; 11] =
    ["~", ".bak", ".backup", ".old", ".orig", ".rej", ".save", ".swo", ".swp", ".tmp", "___"];
/// The same, as people write it when they want their editor to know the file still.
const BACKUP_COPIES: [&str; 4] = [".bak.toml", ".backup.toml", ".old.toml", ".orig.toml"];

/// What a file is to a playbook.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Balance,
    Rules,
    Expect,
    /// A moveset, with its name.
    Moveset(String),
    /// A near miss, with what would get it read.
    Stray(String),
}

/// The form in which names are compared: without letter case, and however accents were typed.
pub(crate) fn name_key(name: &str) -> String {
    if name.is_ascii() { fold_case(name) } else { fold_case(&name.nfc().collect::<String>()) }
}

/// Whether a folder inside a playbook can hold files that matter.
pub(super) fn worth_listing(folder: &str) -> bool {
    let parts: Vec<_> = folder.split('/').collect();
    parts.len() <= 2 && is_near(parts[0], MOVESETS) && !parts.iter().any(|part| is_debris(part))
}

/// The role of the file at `path`, or nothing if it is none of the playbook's business.
pub(super) fn role(path: &str) -> Option<Role> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    if is_debris(name) || !(folder.is_empty() || worth_listing(folder)) {
        return None;
    }
    let lower = name.to_ascii_lowercase();
    // What comes before `.toml` in `Shoot.toml.txt`, or else before the last dot.
    let (stem, ending) =
        name.split_at(lower.rfind(".toml").or(lower.rfind('.')).unwrap_or(name.len()));
    let ending = &lower[lower.len() - ending.len()..];
    let meant_as_toml = ending.starts_with(".toml") || [".tml", ".tom", ".tmol"].contains(&ending);

    if folder.is_empty() {
        // A gate that is never read would pass every change, so `expectations.toml` is a near miss.
        let extends = |known: &str| known == "expect" && lower.starts_with(known);
        return match lower.as_str() {
            BALANCE => Some(Role::Balance),
            "rules.toml" => Some(Role::Rules),
            "expect.toml" => Some(Role::Expect),
            _ => ["balance", "rules", "expect"]
                .into_iter()
                .find(|known| meant_as_toml && (is_near(stem, known) || extends(known)))
                .map(|known| Role::Stray(format!("to use it, rename it to `{known}.toml`"))),
        };
    }
    // macOS hands out decomposed names, which must not change the playbook's bytes.
    let stem: String = stem.nfc().collect();
    if ending == ".toml" && folder.eq_ignore_ascii_case(MOVESETS) {
        Some(Role::Moveset(stem))
    } else {
        meant_as_toml.then(|| Role::Stray(format!("to use it, make it `{MOVESETS}/{stem}.toml`")))
    }
}

fn is_near(name: &str, known: &str) -> bool {
    strsim::osa_distance(&name.to_ascii_lowercase(), known) <= 1
}

/// Whether a name is that of a hidden file, a lock or a backup.
fn is_debris(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.starts_with(['.', '~'])
        || (name.starts_with('#') && name.ends_with('#'))
        || BACKUP_ENDINGS.iter().any(|ending| name.ends_with(ending))
        || BACKUP_COPIES.iter().any(|ending| name.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letter_case_does_not_hide_a_file() {
        assert_eq!(role("Balance.TOML"), Some(Role::Balance));
        assert_eq!(role("Movesets/v1.2.Toml"), Some(Role::Moveset("v1.2".to_owned())));
        assert_eq!(role("movesets/Ale\u{301}.toml"), Some(Role::Moveset("Al\u{e9}".to_owned())));
    }

    #[test]
    fn backups_and_other_files_pass_in_silence() {
        let in_movesets = [
            ".a.toml",
            ".#a.toml",
            "#a.toml#",
            "a.toml~",
            "a.toml.bak",
            "a.bak.toml",
            "a.old.toml",
            "README.md",
        ];
        for name in in_movesets {
            assert_eq!(role(&format!("movesets/{name}")), None, "{name}");
        }
        for path in ["Cargo.toml", "rules.md", "docs/a.toml", "movesets/.x/a.toml"] {
            assert_eq!(role(path), None, "{path}");
        }
    }

    #[test]
    fn near_misses_are_strays() {
        for path in [
            "rule.toml",
            "expectations.toml",
            "balance.toml.txt",
            "movesets/a.toml.txt",
            "moveset/a.toml",
            "movesets/new/a.toml",
        ] {
            assert!(matches!(role(path), Some(Role::Stray(_))), "{path}");
        }
    }
}
