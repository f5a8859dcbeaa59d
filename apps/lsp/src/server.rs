//! Takes the editor's messages, and gives the answers and diagnostics to send back.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::{self as lsp, Request as _, Uri};
use serde_json::{Value as Json, from_value, json};

use crate::diagnostics::Publisher;
use crate::features::{self, OpenFile};
use crate::measurement::{Measured, Measurement};
use crate::workspace::Workspace;

/// A language server for the playbooks of one workspace.
#[derive(Default)]
pub struct Server {
    workspace: Workspace,
    publisher: Publisher,
    output: Vec<Message>,
    /// Whether the editor can be told that its hints are out of date, and how often it has been.
    refreshes_hints: bool,
    refreshes: i32,
    /// Whether the last change was typed in the only open file. The editor then asks for hints itself.
    was_typed_alone: bool,
    /// The folders that the user has been told cannot be read.
    told_unreadable: BTreeSet<PathBuf>,
}

impl Server {
    /// A server for the editor that sent these `parameters` of `initialize`.
    pub fn new(parameters: &Json) -> Self {
        let folders = parameters["workspaceFolders"].as_array().into_iter().flatten();
        let roots = folders.map(|it| &it["uri"]).chain([&parameters["rootUri"]]);
        let roots: Vec<Uri> = roots.filter_map(|it| it.as_str()?.parse().ok()).collect();
        let refresh = &parameters["capabilities"]["workspace"]["inlayHint"]["refreshSupport"];
        let mut server = Self { refreshes_hints: *refresh == true, ..Self::default() };
        server.workspace.change_roots(&roots, &[]);
        server
    }

    /// The answer to `initialize`.
    pub fn initialize_result() -> Json {
        json!({
            "serverInfo": { "name": "setpiece", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                // The whole text comes with each change, so the two sides cannot drift apart.
                "textDocumentSync": { "openClose": true, "change": 1, "save": true },
                "codeActionProvider": { "codeActionKinds": ["quickfix", features::FIX_ALL] },
                "completionProvider": { "triggerCharacters": [".", "\"", "'", "[", "+"] },
                "definitionProvider": true,
                "documentSymbolProvider": true,
                "hoverProvider": true,
                "inlayHintProvider": true,
                "referencesProvider": true,
                "renameProvider": { "prepareProvider": true },
                "workspaceSymbolProvider": true,
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        })
    }

    /// Takes any message but those that start and stop the server.
    pub fn receive(&mut self, message: Message) {
        match message {
            Message::Request(request) => {
                let response = self.respond(request);
                self.output.push(response.into());
            }
            Message::Notification(Notification { method, params }) => {
                if let Err(error) = self.take_note(&method, params) {
                    let message = format!("`{method}` is ignored: {error}");
                    let message = lsp::LogMessageParams::new(lsp::MessageType::Error, message);
                    self.notify::<lsp::LogMessageNotification>(message);
                }
            }
            Message::Response(_) => {}
        }
    }

    /// Notices any file that has been created, changed or deleted.
    pub fn read_disk(&mut self) {
        self.was_typed_alone = false;
        self.workspace.read_disk();
    }

    /// Analyses what has changed, and gives all that is to be sent.
    pub fn take_output(&mut self) -> Vec<Message> {
        self.analyse();
        std::mem::take(&mut self.output)
    }

    /// Work that the last of the diagnostics wait for. Give its result to [`Self::measured`].
    pub fn next_measurement(&self) -> Option<Measurement> {
        self.workspace.next_measurement()
    }

    /// Takes the result of a measurement.
    pub fn measured(&mut self, measured: Measured) {
        self.analyse();
        let folder = measured.folder.clone();
        if let Some(project) = self.workspace.projects.get_mut(&folder) {
            project.measured = Some(measured);
            self.publish(&[folder].into());
        }
    }

    fn analyse(&mut self) {
        let Some(changed) = self.workspace.analyse() else { return };
        self.publish(&changed);
        if self.refreshes_hints && !changed.is_empty() && !self.was_typed_alone {
            self.refreshes = self.refreshes.wrapping_add(1);
            let method = lsp::InlayHintRefreshRequest::METHOD.to_string();
            self.output.push(Request::new(self.refreshes.into(), method, ()).into());
        }
        let unreadable = self.workspace.unreadable.clone();
        let told =
            std::mem::replace(&mut self.told_unreadable, unreadable.keys().cloned().collect());
        for (_, why) in unreadable.iter().filter(|(folder, _)| !told.contains(*folder)) {
            let message = format!("Setpiece {why}");
            let message = lsp::ShowMessageParams::new(lsp::MessageType::Error, message);
            self.notify::<lsp::ShowMessageNotification>(message);
        }
    }

    fn publish(&mut self, changed: &BTreeSet<PathBuf>) {
        for diagnostics in self.publisher.update(&self.workspace, changed) {
            self.notify::<lsp::PublishDiagnosticsNotification>(diagnostics);
        }
    }

    fn notify<N: lsp::Notification>(&mut self, parameters: N::Params) {
        self.output.push(Notification::new(N::METHOD.to_string(), parameters).into());
    }

    fn take_note(&mut self, method: &str, parameters: Json) -> Result<()> {
        use lsp::LspNotificationMethod::*;
        match method.into() {
            TextDocumentDidOpen => {
                let opened =
                    from_value::<lsp::DidOpenTextDocumentParams>(parameters)?.text_document;
                self.workspace.set_text(opened.uri, opened.version, opened.text);
            }
            TextDocumentDidChange => {
                let lsp::DidChangeTextDocumentParams { text_document, mut content_changes } =
                    from_value(parameters)?;
                let Some(
                    lsp::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(
                        whole,
                    ),
                ) = content_changes.pop()
                else {
                    anyhow::bail!("it must have the file's whole text");
                };
                let uri = text_document.text_document_identifier.uri;
                self.workspace.set_text(uri, text_document.version, whole.text);
                self.was_typed_alone = self.workspace.files.documents.len() == 1;
            }
            TextDocumentDidClose => {
                let closed = from_value::<lsp::DidCloseTextDocumentParams>(parameters)?;
                self.workspace.close(&closed.text_document.uri);
            }
            TextDocumentDidSave | WorkspaceDidChangeWatchedFiles => self.read_disk(),
            WorkspaceDidChangeWorkspaceFolders => {
                let event = from_value::<lsp::DidChangeWorkspaceFoldersParams>(parameters)?.event;
                let [added, removed] = [event.added, event.removed]
                    .map(|folders| folders.into_iter().map(|it| it.uri).collect::<Vec<_>>());
                self.workspace.change_roots(&added, &removed);
            }
            _ => {}
        }
        Ok(())
    }

    fn respond(&mut self, Request { id, method, params }: Request) -> Response {
        use lsp::LspRequestMethod::*;
        let method = method.as_str().into();
        // An edit must fit what is on disk now, and reach a variant that was made a moment ago.
        if matches!(method, TextDocumentRename | TextDocumentReferences) {
            self.workspace.search();
        }
        self.analyse();
        // An editor asks for code actions whenever the cursor moves, and most get no edit.
        if method == TextDocumentRename
            || method == TextDocumentCodeAction && self.workspace.has_fixes()
        {
            self.read_disk();
        }
        self.analyse();
        let answer = match method {
            TextDocumentCodeAction => {
                self.ask::<lsp::CodeActionRequest>(params, features::code_actions)
            }
            TextDocumentCompletion => {
                self.ask::<lsp::CompletionRequest>(params, features::completion)
            }
            TextDocumentDefinition => {
                self.ask::<lsp::DefinitionRequest>(params, features::definition)
            }
            TextDocumentDocumentSymbol => {
                self.ask::<lsp::DocumentSymbolRequest>(params, features::document_symbols)
            }
            TextDocumentHover => self.ask::<lsp::HoverRequest>(params, features::hover),
            TextDocumentInlayHint => {
                self.ask::<lsp::InlayHintRequest>(params, features::inlay_hints)
            }
            TextDocumentReferences => {
                self.ask::<lsp::ReferencesRequest>(params, features::references)
            }
            TextDocumentPrepareRename => from_value(params)
                .map(|it| features::prepare_rename(&self.workspace, &it).map(|it| json!(it))),
            TextDocumentRename => from_value(params)
                .map(|it| features::rename(&mut self.workspace, &it).map(|it| json!(it))),
            WorkspaceSymbol => from_value(params)
                .map(|it| Ok(json!(features::workspace_symbols(&self.workspace, &it)))),
            _ => {
                let message = format!("`{method}` is not supported");
                return Response::new_err(id, ErrorCode::MethodNotFound as i32, message);
            }
        };
        match answer {
            Ok(Ok(result)) => Response::new_ok(id, result),
            Ok(Err(why)) => Response::new_err(id, ErrorCode::RequestFailed as i32, why.to_string()),
            Err(why) => Response::new_err(id, ErrorCode::InvalidParams as i32, why.to_string()),
        }
    }

    /// Answers a question about one file, with nothing if that is no playbook's.
    fn ask<R: lsp::Request>(
        &self,
        parameters: Json,
        feature: fn(&OpenFile<'_>, &R::Params) -> R::Result,
    ) -> serde_json::Result<Result<Json>> {
        let uri = from_value(parameters["textDocument"]["uri"].clone())?;
        let (file, parameters) = (OpenFile::find(&self.workspace, &uri), from_value(parameters)?);
        Ok(Ok(json!(file.map(|file| feature(&file, &parameters)))))
    }
}
