//! Decides what a file is to a playbook, from its path or else from how it starts.

use encoding_rs::UTF_8;
use setpiece_playbook::{Rules, fold_case};
use unicode_normalization::UnicodeNormalization;

pub(super) const BALANCE: &str = "balance.toml";
pub(super) const VARIANT: &str = "variant.toml";
const MOVESETS: &str = "movesets";

/// What editors, merges and downloads put at the end of a file's name.
const BACKUP_ENDINGS: [&str; 11] =
    ["~", ".bak", ".backup", ".old", ".orig", ".rej", ".save", ".swo", ".swp", ".tmp", "___"];
/// The same, as people write it when they want their editor to know the file still.
const BACKUP_COPIES: [&str; 4] = [".bak.toml", ".backup.toml", ".old.toml", ".orig.toml"];

/// What a file is to a playbook.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileRole {
    /// `balance.toml`.
    Balance,
    /// `rules.toml`.
    Rules,
    /// `expect.toml`.
    Expect,
    /// `fields.toml`.
    Fields,
    /// `variant.toml`.
    Variant,
    /// A moveset, with its name.
    Moveset(String),
    /// A file that is misnamed or misplaced, with advice on how to get it read.
    Stray(String),
}

impl FileRole {
    /// The path of a new file with this role. A stray has none.
    pub(super) fn usual_path(&self) -> String {
        match self {
            Self::Balance => BALANCE.to_owned(),
            Self::Rules => "rules.toml".to_owned(),
            Self::Expect => "expect.toml".to_owned(),
            Self::Fields => "fields.toml".to_owned(),
            Self::Variant => VARIANT.to_owned(),
            Self::Moveset(name) => format!("{MOVESETS}/{name}.toml"),
            Self::Stray(_) => String::new(),
        }
    }
}

/// The form in which names are compared: without letter case, and however accents were typed.
pub fn name_key(name: &str) -> String {
    if name.is_ascii() { fold_case(name) } else { fold_case(&name.nfc().collect::<String>()) }
}

/// Whether a folder inside a playbook can hold files that matter.
pub(super) fn worth_listing(folder: &str) -> bool {
    let parts: Vec<_> = folder.split('/').collect();
    let depth = if is_for_moves(parts[0]) { 4 } else { 1 };
    parts.len() <= depth && !parts.iter().any(|part| is_hidden_or_backup(part))
}

/// Whether a folder is the one that movesets are read from.
pub(super) fn is_movesets(folder: &str) -> bool {
    folder.eq_ignore_ascii_case(MOVESETS)
}

fn is_for_moves(folder: &str) -> bool {
    is_near(folder, MOVESETS) || folder.eq_ignore_ascii_case("moves")
}

/// A file's folder, its name, and what comes before and from its ending, the last in lower case.
/// The ending of `Shoot.toml.txt` is `.toml.txt`.
fn parts(path: &str) -> Option<(&str, &str, String, String)> {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    if is_hidden_or_backup(name) || !(folder.is_empty() || worth_listing(folder)) {
        return None;
    }
    let lower = name.to_ascii_lowercase();
    let at = lower.rfind(".toml").or(lower.rfind('.')).unwrap_or(name.len());
    // macOS hands out decomposed names, which must not change the playbook's bytes.
    Some((folder, name, name[..at].nfc().collect(), lower[at..].to_owned()))
}

fn is_toml(ending: &str) -> bool {
    ending.starts_with(".toml") || [".tml", ".tom", ".tmol"].contains(&ending)
}

fn is_text(ending: &str) -> bool {
    ["", ".txt", ".text", ".ini", ".cfg", ".conf", ".config"].contains(&ending)
}

/// The role that its `path` gives a file, or nothing if only its contents could give it one.
pub(super) fn role(path: &str) -> Option<FileRole> {
    let (folder, name, stem, ending) = parts(path)?;
    if folder.is_empty() {
        // Ranges that are never read would pass every change, so warn of `expectations.toml` too.
        let lower = stem.to_ascii_lowercase();
        let is_copy = |known: &str| match lower.trim_start_matches("copy of ").strip_prefix(known) {
            Some(rest) => known == "expect" || !rest.starts_with(char::is_alphabetic),
            None => false,
        };
        let is_meant = |known: &&str| is_toml(&ending) && (is_near(&stem, known) || is_copy(known));
        return match name.to_ascii_lowercase().as_str() {
            BALANCE => Some(FileRole::Balance),
            "rules.toml" => Some(FileRole::Rules),
            "expect.toml" => Some(FileRole::Expect),
            "fields.toml" => Some(FileRole::Fields),
            VARIANT => Some(FileRole::Variant),
            _ => ["balance", "rules", "expect", "fields", "variant"]
                .into_iter()
                .find(is_meant)
                .map(belongs_in),
        };
    }
    if ending == ".toml" && is_movesets(folder) {
        return Some(FileRole::Moveset(stem));
    }
    // It is kept as the sign that its folder is another playbook, even if it is empty.
    if [BALANCE, VARIANT].contains(&name) && !folder.contains('/') && !is_for_moves(folder) {
        return Some(belongs_in(&stem));
    }
    let is_misplaced = is_for_moves(folder) || is_near(top(folder), MOVESETS);
    (is_toml(&ending) && is_misplaced).then(|| moveset(&stem))
}

fn top(folder: &str) -> &str {
    folder.split_once('/').map_or(folder, |(top, _)| top)
}

/// Whether a file with no [`role`] may be source all the same.
pub(super) fn worth_opening(path: &str) -> bool {
    parts(path).is_some_and(|(folder, _, _, ending)| match folder {
        "" => is_toml(&ending) || is_text(&ending),
        _ => is_toml(&ending) || (is_for_moves(top(folder)) && ending != ".md"),
    })
}

/// The role of such a file, if it starts as one of a playbook's does. Other tools' TOML does not.
pub(super) fn role_by_contents(path: &str, bytes: &[u8]) -> Option<FileRole> {
    let (_, _, stem, _) = parts(path).filter(|_| worth_opening(path))?;
    let text = UTF_8.decode(bytes).0;
    let mut lines = text.split(['\n', '\r']).map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#'))?;
    let (table, _) = first.trim_start_matches('[').split_once(['.', ']'])?;
    match table.trim_matches([' ', '"', '\'']) {
        name if is_near(name, "moves") => Some(moveset(&stem)),
        "categories" | "cooldowns" | "durations" | "frequencies" => Some(belongs_in("balance")),
        "fields" => Some(belongs_in("fields")),
        "match" | "every_move" => Some(belongs_in("expect")),
        "run"
            if ["[match]", "[every_move]", "[moves.", "[categories."]
                .iter()
                .any(|it| text.contains(it)) =>
        {
            Some(belongs_in("expect"))
        }
        name => {
            let is_rule = Rules::default().sections().iter().any(|section| section.0 == name);
            is_rule.then(|| belongs_in("rules"))
        }
    }
}

fn belongs_in(file: &str) -> FileRole {
    FileRole::Stray(format!("to use it, make it `{file}.toml`, or move what it says there"))
}

fn moveset(name: &str) -> FileRole {
    FileRole::Stray(format!("to use it, make it `{MOVESETS}/{name}.toml`"))
}

fn is_near(name: &str, known: &str) -> bool {
    strsim::osa_distance(&name.to_ascii_lowercase(), known) <= 1
}

/// Whether a name is that of a hidden file, a lock or a backup.
fn is_hidden_or_backup(name: &str) -> bool {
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
        assert_eq!(role("Balance.TOML"), Some(FileRole::Balance));
        assert_eq!(role("Movesets/v1.2.Toml"), Some(FileRole::Moveset("v1.2".to_owned())));
        assert_eq!(
            role("movesets/Ale\u{301}.toml"),
            Some(FileRole::Moveset("Al\u{e9}".to_owned()))
        );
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
            "rules (1).toml",
            "Copy of balance.toml",
            "moves/a.toml",
        ] {
            assert!(matches!(role(path), Some(FileRole::Stray(_))), "{path}");
        }
    }
}
