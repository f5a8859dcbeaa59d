//! Tells the editor how to get from a playbook's files to edited ones, touching only what differs.

use std::collections::HashSet;
use std::ops::Range;
use std::path::PathBuf;

use lsp_types::{
    CreateFile, CreateFileOptions, OptionalVersionedTextDocumentIdentifier, TextDocumentEdit,
    TextDocumentIdentifier, TextEdit, WorkspaceEdit,
};
use setpiece_compiler::Sources;
use similar::{DiffTag, TextDiff};

use crate::lines::Lines;
use crate::workspace::{Files, LayeredSources};

/// Gathers the edits of one action, which may span several playbooks.
pub struct EditBuilder<'a> {
    files: &'a Files,
    changes: Vec<lsp_types::DocumentChange>,
    /// Two playbooks may have links to one file, which must be edited once.
    real_paths: HashSet<PathBuf>,
}

impl<'a> EditBuilder<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self { files, changes: Vec::new(), real_paths: HashSet::new() }
    }

    /// Adds each file that `edited` has changed or added.
    pub fn add(&mut self, before: &LayeredSources, edited: &Sources) {
        for (path, bytes) in edited.changed_since(&before.sources) {
            let key = before.key(path);
            if key.folder.join(&key.path).canonicalize().is_ok_and(|it| !self.real_paths.insert(it))
            {
                continue;
            }
            let (Some(uri), Ok(old), Ok(new)) = (
                self.files.uri(&key),
                before.sources.decoded_text(path),
                edited.decoded_text(path),
            ) else {
                continue;
            };
            if before.sources.files().all(|(other, _)| other != path) {
                let options = CreateFileOptions { ignore_if_exists: Some(true), overwrite: None };
                self.changes.push(CreateFile::new(uri.clone(), Some(options), None).into());
            }
            let lines = Lines::new(&old, self.files.has_mark(&key));
            let line_end = if bytes.contains(&b'\r') { "\r\n" } else { "\n" };
            let edits = differences(&old, &new).into_iter().map(|(range, text)| {
                TextEdit::new(lines.range(range), text.replace('\n', line_end)).into()
            });
            let text_document = OptionalVersionedTextDocumentIdentifier {
                version: self.files.document(&key).map(|(_, document)| document.version),
                text_document_identifier: TextDocumentIdentifier::new(uri),
            };
            self.changes.push(TextDocumentEdit::new(text_document, edits.collect()).into());
        }
    }

    pub fn finish(self) -> WorkspaceEdit {
        WorkspaceEdit { document_changes: Some(self.changes), ..Default::default() }
    }
}

/// Each run of lines that differs, less what it starts and ends with in both texts.
fn differences(old: &str, new: &str) -> Vec<(Range<usize>, String)> {
    let diff = TextDiff::from_lines(old, new);
    let (mut found, mut at) = (Vec::new(), 0);
    for run in diff.ops() {
        let was = diff.old_slices()[run.old_range()].concat();
        if run.tag() != DiffTag::Equal {
            let now = diff.new_slices()[run.new_range()].concat();
            let start = shared_bytes(was.chars(), now.chars());
            let end = shared_bytes(was[start..].chars().rev(), now[start..].chars().rev());
            found.push((at + start..at + was.len() - end, now[start..now.len() - end].to_owned()));
        }
        at += was.len();
    }
    found
}

fn shared_bytes(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
}
