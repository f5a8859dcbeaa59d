//! An editor that keeps its own text and counts its own positions.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use lsp_server::{Message, Notification, Request};
use lsp_types::Uri;
use serde_json::{Value as Json, json};
use setpiece_lsp::Server;
use setpiece_playbook::football;
use tempfile::TempDir;

pub const BALANCE: &str = "club/balance.toml";
pub const SHOOT: &str = "club/movesets/Shoot.toml";
pub const EXTRA: &str = "club/movesets/Extra.toml";
pub const FIELDS: &str =
    "[fields.stamina]\ntype = \"number\"\ndescription = \"What it costs.\"\ndefault = 5\n";
/// Marks the cursor in a text.
pub const CURSOR: char = '‸';

pub struct Editor {
    pub server: Server,
    folder: TempDir,
    /// Each open file's version and text, by its path from the workspace.
    pub open: BTreeMap<String, (i32, String)>,
    /// The diagnostics of each file that has any.
    pub shown: BTreeMap<String, Vec<Json>>,
    /// The method of each other message from the server.
    pub heard: Vec<String>,
}

impl Editor {
    /// A workspace with the shipped playbook in `club`, and these files too.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("my é game #1 ").tempdir().unwrap();
        let (open, shown, heard) = Default::default();
        let mut editor = Self { server: Server::default(), folder, open, shown, heard };
        football::FILES.iter().for_each(|(path, text)| editor.write(&format!("club/{path}"), text));
        files.iter().for_each(|(path, text)| editor.write(path, text));
        let capabilities = json!({ "workspace": { "inlayHint": { "refreshSupport": true } } });
        editor.server =
            Server::new(&json!({ "rootUri": editor.uri(""), "capabilities": capabilities }));
        editor.settle();
        editor
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub fn uri(&self, file: &str) -> Uri {
        Uri::from_file_path(self.path(file)).unwrap()
    }

    pub fn file(&self, uri: &Json) -> String {
        let path = uri.as_str().unwrap().parse::<Uri>().unwrap().to_file_path().unwrap();
        path.strip_prefix(self.folder.path()).unwrap().to_str().unwrap().replace('\\', "/")
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    /// As an editor would load it, which is without its byte order mark.
    pub fn text(&self, file: &str) -> String {
        let on_disk =
            || fs::read_to_string(self.path(file)).unwrap().trim_start_matches('\u{feff}').into();
        self.open.get(file).map_or_else(on_disk, |(_, text)| text.clone())
    }

    pub fn notify(&mut self, method: &str, parameters: Json) {
        self.server.receive(Notification::new(method.to_owned(), parameters).into());
        self.settle();
    }

    /// Opens the file if need be. It gives the place of any [`CURSOR`], which is left out.
    pub fn set(&mut self, file: &str, marked: &str) -> Json {
        let (text, uri) = (marked.replacen(CURSOR, "", 1), self.uri(file));
        let version = self.open.get(file).map_or(0, |(version, _)| version + 1);
        self.open.insert(file.to_owned(), (version, text.clone()));
        if version == 0 {
            let item = json!({ "uri": uri, "languageId": "toml", "version": 0, "text": text });
            self.notify("textDocument/didOpen", json!({ "textDocument": item }));
        } else {
            let (document, changes) =
                (json!({ "uri": uri, "version": version }), json!([{ "text": text }]));
            self.notify(
                "textDocument/didChange",
                json!({ "textDocument": document, "contentChanges": changes }),
            );
        }
        let at = position(&text, marked.find(CURSOR).unwrap_or(0));
        json!({ "textDocument": { "uri": uri }, "position": at, "range": { "start": at, "end": at } })
    }

    /// Makes the first `old` of a file `new`.
    #[track_caller]
    pub fn edit(&mut self, file: &str, old: &str, new: &str) -> Json {
        assert!(self.text(file).contains(old), "{file} has no {old}");
        self.set(file, &self.text(file).replacen(old, new, 1))
    }

    /// Puts the cursor where `marked` has it.
    #[track_caller]
    pub fn at(&mut self, file: &str, marked: &str) -> Json {
        self.edit(file, &marked.replace(CURSOR, ""), marked)
    }

    pub fn close(&mut self, file: &str) {
        self.open.remove(file);
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(file) } }));
    }

    pub fn poll(&mut self) {
        self.server.read_disk();
        self.settle();
    }

    /// The result of a request with `more` parameters than the `place`, or why it failed.
    pub fn try_ask(&mut self, method: &str, place: &Json, more: Json) -> Result<Json, String> {
        let mut parameters = place.clone();
        parameters.as_object_mut().unwrap().extend(more.as_object().cloned().unwrap_or_default());
        self.server.receive(Request::new(1.into(), method.to_owned(), parameters).into());
        self.settle().unwrap()
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, place: &Json, more: Json) -> Json {
        self.try_ask(&format!("textDocument/{method}"), place, more).unwrap()
    }

    fn settle(&mut self) -> Option<Result<Json, String>> {
        let mut messages = self.server.take_output();
        while let Some(measurement) = self.server.next_measurement() {
            self.server.measured(measurement.run());
        }
        messages.extend(self.server.take_output());
        let mut response = None;
        for message in messages {
            match message {
                Message::Notification(it) if it.method == "textDocument/publishDiagnostics" => {
                    let (file, all) =
                        (self.file(&it.params["uri"]), it.params["diagnostics"].as_array());
                    self.shown.insert(file, all.unwrap().clone());
                    self.shown.retain(|_, all| !all.is_empty());
                }
                Message::Notification(Notification { method, .. })
                | Message::Request(Request { method, .. }) => self.heard.push(method),
                Message::Response(it) => {
                    response = Some(it.response_result.map_err(|it| it.message))
                }
            }
        }
        response
    }

    /// `FILE: CODE at TEXT` for each diagnostic.
    pub fn problems(&self) -> Vec<String> {
        let all = self.shown.iter().flat_map(|(file, all)| all.iter().map(move |it| (file, it)));
        let line = |(file, it): (&String, &Json)| {
            format!(
                "{file}: {} at {}",
                it["code"].as_str().unwrap(),
                self.slice(file, &it["range"])
            )
        };
        all.map(line).collect()
    }

    pub fn slice(&self, file: &str, range: &Json) -> String {
        let text = if self.path(file).exists() || self.open.contains_key(file) {
            self.text(file)
        } else {
            String::new()
        };
        text[offset(&text, &range["start"])..offset(&text, &range["end"])].to_owned()
    }

    /// Carries out a `WorkspaceEdit` in the editor's own text.
    pub fn apply(&mut self, edit: &Json) {
        for change in edit["documentChanges"].as_array().unwrap() {
            if change["kind"] == "create" {
                self.write(&self.file(&change["uri"]), "");
                continue;
            }
            let file = self.file(&change["textDocument"]["uri"]);
            assert_eq!(
                change["textDocument"]["version"],
                json!(self.open.get(&file).map(|it| it.0))
            );
            self.set(&file, &edited(&self.text(&file), change["edits"].as_array().unwrap()));
        }
    }
}

/// The first byte of each line. One ends with CRLF, LF or CR.
pub fn line_starts(text: &str) -> Vec<usize> {
    let ends = text.match_indices(['\r', '\n']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
    [0].into_iter().chain(ends.map(|(at, _)| at + 1)).collect()
}

pub fn position(text: &str, offset: usize) -> Json {
    let starts = line_starts(text);
    let line = starts.partition_point(|&start| start <= offset) - 1;
    json!({ "line": line, "character": text[starts[line]..offset].encode_utf16().count() })
}

/// It fails on a position that is not between two characters of its line.
#[track_caller]
pub fn offset(text: &str, position: &Json) -> usize {
    let [line, character] = ["line", "character"].map(|it| position[it].as_u64().unwrap() as usize);
    let start = line_starts(text)[line];
    let line = text[start..].split(['\r', '\n']).next().unwrap();
    let units: Vec<_> = line.encode_utf16().collect();
    start + String::from_utf16(&units[..character]).unwrap().len()
}

pub fn edited(text: &str, edits: &[Json]) -> String {
    edits.iter().rev().fold(text.to_owned(), |mut edited, edit| {
        let [start, end] = ["start", "end"].map(|it| offset(text, &edit["range"][it]));
        edited.replace_range(start..end, edit["newText"].as_str().unwrap());
        edited
    })
}
