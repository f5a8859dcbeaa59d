//! The studio on real folders, asked as a page asks it.

mod edits;
mod saving;

use std::collections::BTreeMap;
use std::fs;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value as Json, json};
use setpiece_compiler::Sources;
use similar::{ChangeTag, TextDiff};
use tempfile::TempDir;

use crate::studio::{LabMeans, Studio};

type Files = BTreeMap<String, Vec<u8>>;

/// The shipped playbook in `club`, and a studio on that or on another folder beside it.
struct Opened {
    /// Dropped first, since Windows may not remove a folder that is being watched.
    studio: Arc<Studio>,
    root: TempDir,
}

/// `files` have their paths from the folder that holds `club`.
fn open_on(folder: &str, files: &[(&str, &[u8])]) -> Opened {
    let (root, shipped) = (TempDir::new().unwrap(), Sources::builtin());
    let shipped = shipped.files().map(|(path, bytes)| (format!("club/{path}"), bytes));
    for (path, bytes) in shipped.chain(files.iter().map(|&(path, bytes)| (path.to_owned(), bytes)))
    {
        fs::create_dir_all(root.path().join(&path).parent().unwrap()).unwrap();
        fs::write(root.path().join(path), bytes).unwrap();
    }
    let means = LabMeans { threads: NonZero::<usize>::MIN, cache: None };
    Opened { studio: Studio::without_effect(&root.path().join(folder), means).unwrap().0, root }
}

fn open() -> Opened {
    open_on("club", &[])
}

fn set(name: &str, values: Json) -> Json {
    json!({"op": "set", "of": {"move": name}, "values": values})
}

impl Opened {
    fn path(&self, path: &str) -> PathBuf {
        self.root.path().join(path)
    }

    fn ask(&self, request: Json) -> Result<Json> {
        self.studio.answer(serde_json::from_value(request)?, "tab")
    }

    fn view(&self, name: &str) -> Json {
        self.ask(json!({"ask": "pulse"})).unwrap();
        self.ask(json!({"ask": "view", "wanted": {"name": name, "is_left_foot": false}})).unwrap()
    }

    fn control(&self, name: &str, key: &str) -> Json {
        let view = self.view(name);
        let groups = view["chosen"]["groups"].as_array().unwrap().iter();
        groups
            .flat_map(|it| it["controls"].as_array().unwrap())
            .find(|it| it["key"] == key)
            .unwrap()
            .clone()
    }

    fn edit_at(&self, revision: &Json, edit: &Json, confirmed: bool) -> Result<Json> {
        self.ask(json!({"ask": "edit", "edit": edit, "revision": revision, "confirmed": confirmed}))
    }

    fn edit(&self, edit: &Json) -> Result<Json> {
        self.edit_at(&self.view("")["revision"], edit, true)
    }

    /// Why an edit is refused, having checked that no file changed.
    fn refusal(&self, edit: &Json) -> String {
        let before = self.files();
        let reason = self.edit(edit).unwrap_err().to_string();
        assert!(self.files() == before, "{reason}");
        reason
    }

    /// Every file under the root, hidden ones too.
    fn files(&self) -> Files {
        fn add(files: &mut Files, folder: &Path, prefix: &str) {
            for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
                let path = format!("{prefix}{}", entry.file_name().display());
                match entry.path().is_dir() {
                    true => add(files, &entry.path(), &format!("{path}/")),
                    false => _ = files.insert(path, fs::read(entry.path()).unwrap()),
                }
            }
        }
        let mut files = Files::new();
        add(&mut files, self.root.path(), "");
        files
    }

    /// The lines that an edit takes out and puts in, having checked that undo and redo are exact.
    /// It is left made.
    fn lines(&self, edit: &Json) -> String {
        let before = self.files();
        assert_eq!(self.edit(edit).unwrap()["outcome"], "saved");
        let after = self.files();
        for (ask, expected) in [("undo", &before), ("redo", &after)] {
            self.ask(json!({"ask": ask})).unwrap();
            assert!(self.files() == *expected, "{ask} of {edit}");
        }
        let mut lines = String::new();
        for path in before.keys().chain(after.keys().filter(|it| !before.contains_key(*it))) {
            let text = |files: &Files| {
                String::from_utf8(files.get(path).cloned().unwrap_or_default()).unwrap()
            };
            let (old, new) = (text(&before), text(&after));
            lines.extend((old != new).then(|| format!("{path}\n")));
            let diff = TextDiff::from_lines(&old, &new);
            let changes = diff.iter_all_changes().filter(|it| it.tag() != ChangeTag::Equal);
            lines.extend(changes.map(|it| format!("{}{}", it.tag(), it.value())));
        }
        lines
    }

    /// Another program's save.
    fn replace(&self, path: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path(path)).unwrap();
        assert!(text.contains(old), "{old}");
        // Put in place whole, so that no event can say later that the file is still open.
        fs::write(self.path("saving"), text.replacen(old, new, 1)).unwrap();
        fs::rename(self.path("saving"), self.path(path)).unwrap();
    }

    fn text(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }
}
