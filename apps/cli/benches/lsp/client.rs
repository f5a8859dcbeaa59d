//! A language server in its own process, with one file open.

use std::fs;
use std::io::BufReader;
use std::path::Path;
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use lsp_server::{Message, Notification, Request, Response};
use lsp_types::Uri;
use serde_json::{Value as Json, json};

use crate::child::Owned;

pub struct Client {
    pub process: Owned,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    uri: Uri,
    version: i32,
    /// The file as it was opened.
    pub text: String,
}

impl Client {
    /// It returns once the file has had its first diagnostics.
    pub fn open(command: &[&str], folder: &Path, file: &str) -> Result<Self> {
        let mut server = Command::new(command[0]);
        server.args(&command[1..]).current_dir(folder).stderr(Stdio::null());
        let process = server.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = Owned(process.with_context(|| format!("cannot start {}", command[0]))?);
        let (input, output) =
            process.stdin.take().zip(process.stdout.take()).context("no pipes")?;
        let uri = |path: &Path| Uri::from_file_path(path).map_err(|()| anyhow!("a relative path"));
        let (output, text) = (BufReader::new(output), fs::read_to_string(folder.join(file))?);
        let mut client =
            Self { process, input, output, uri: uri(&folder.join(file))?, version: 0, text };
        let folders = json!([{ "uri": uri(folder)?, "name": "playbook" }]);
        let capabilities =
            json!({ "textDocument": { "publishDiagnostics": { "versionSupport": true } } });
        client.ask(
            "initialize",
            json!({ "workspaceFolders": folders, "capabilities": capabilities }),
        )?;
        client.notify("initialized", json!({}))?;
        let item =
            json!({ "uri": client.uri, "languageId": "toml", "version": 0, "text": client.text });
        client.notify("textDocument/didOpen", json!({ "textDocument": item }))?;
        client.errors()?;
        Ok(client)
    }

    /// Sends the file's new text. It gives the time until that has its diagnostics, and how many are errors.
    pub fn type_in(&mut self, text: &str) -> Result<(Duration, usize)> {
        self.version += 1;
        let document = json!({ "uri": self.uri, "version": self.version });
        let change = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        let started = Instant::now();
        self.notify("textDocument/didChange", change)?;
        let errors = self.errors()?;
        Ok((started.elapsed(), errors))
    }

    /// The time that the whole file's hints take.
    pub fn hints(&mut self) -> Result<Duration> {
        let [start, end] = [0, 1_000_000].map(|line| json!({ "line": line, "character": 0 }));
        let started = Instant::now();
        let asked =
            json!({ "textDocument": { "uri": self.uri }, "range": { "start": start, "end": end } });
        self.ask("textDocument/inlayHint", asked)?.get(0).context("there is no hint")?;
        Ok(started.elapsed())
    }

    fn notify(&mut self, method: &str, parameters: Json) -> Result<()> {
        Ok(Message::from(Notification::new(method.to_owned(), parameters))
            .write(&mut self.input)?)
    }

    fn ask(&mut self, method: &str, parameters: Json) -> Result<Json> {
        Message::from(Request::new(1.into(), method.to_owned(), parameters))
            .write(&mut self.input)?;
        loop {
            if let Message::Response(response) = self.next()? {
                return response.response_result.map_err(|error| anyhow!(error.message));
            }
        }
    }

    fn errors(&mut self) -> Result<usize> {
        loop {
            if let Message::Notification(Notification { params, .. }) = self.next()?
                && (params["uri"] == self.uri.as_str() && params["version"] == self.version)
                && let Some(all) = params["diagnostics"].as_array()
            {
                return Ok(all.iter().filter(|it| it["severity"] == 1).count());
            }
        }
    }

    fn next(&mut self) -> Result<Message> {
        let message = Message::read(&mut self.output)?.context("the server has stopped")?;
        if let Message::Request(request) = &message {
            Message::from(Response::new_ok(request.id.clone(), ())).write(&mut self.input)?;
        }
        Ok(message)
    }
}
