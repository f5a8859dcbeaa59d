//! Turns each playbook's diagnostics into the protocol's, and publishes those that have changed.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use lsp_types::{
    DiagnosticRelatedInformation, DiagnosticSeverity, Location, PublishDiagnosticsParams, Range,
    Uri,
};
use setpiece_compiler::{Diagnostic, Label, Severity};

use crate::lines::Lines;
use crate::workspace::{FileKey, Files, Project, Workspace};

const SOURCE: &str = "setpiece";

/// Converts one project's diagnostics, reading the lines of each file once.
pub struct Converter<'a> {
    project: &'a Project,
    files: &'a Files,
    known: HashMap<String, (FileKey, Option<Uri>, Option<Lines<'a>>)>,
}

impl<'a> Converter<'a> {
    pub fn new(project: &'a Project, files: &'a Files) -> Self {
        Self { project, files, known: HashMap::new() }
    }

    fn place(&mut self, label: &Label) -> (FileKey, Option<Uri>, Range) {
        let Self { project, files, known } = self;
        let (key, uri, lines) = known.entry(label.file.clone()).or_insert_with(|| {
            let (key, file) = (project.layers.key(&label.file), project.analysis.file(&label.file));
            (key.clone(), files.uri(&key), file.map(|it| project.lines(it, files)))
        });
        let range = lines.as_ref().map(|it| it.label_range(label));
        (key.clone(), uri.clone(), range.unwrap_or_default())
    }

    /// The diagnostic, and the file that it is in.
    pub fn convert(&mut self, diagnostic: &Diagnostic) -> (FileKey, lsp_types::Diagnostic) {
        let (key, _, range) = self.place(&diagnostic.at);
        let related = diagnostic.related.iter().filter_map(|label| {
            let (_, uri, range) = self.place(label);
            let message = if label.note.is_empty() { "see also" } else { &label.note };
            Some(DiagnosticRelatedInformation::new(Location::new(uri?, range), message.to_owned()))
        });
        let related: Vec<_> = related.collect();
        let Diagnostic { message, at, help, .. } = diagnostic;
        let parts = [message, &at.note].into_iter().chain(help).filter(|it| !it.is_empty());
        let converted = lsp_types::Diagnostic {
            range,
            severity: Some(match diagnostic.severity() {
                Severity::Error => DiagnosticSeverity::Error,
                Severity::Warning => DiagnosticSeverity::Warning,
            }),
            code: Some(diagnostic.code.name().to_owned().into()),
            source: Some(SOURCE.to_owned()),
            message: parts.cloned().collect::<Vec<_>>().join("\n").into(),
            related_information: (!related.is_empty()).then_some(related),
            ..Default::default()
        };
        (key, converted)
    }
}

/// Knows what the editor is showing.
#[derive(Default)]
pub struct Publisher {
    by_project: BTreeMap<PathBuf, Vec<(FileKey, lsp_types::Diagnostic)>>,
    /// With the version of the text that they were for, if the file was open.
    shown: BTreeMap<Uri, (Option<i32>, Vec<lsp_types::Diagnostic>)>,
}

impl Publisher {
    /// What to send, now that the projects in these folders have `changed`.
    pub fn update(
        &mut self,
        workspace: &Workspace,
        changed: &BTreeSet<PathBuf>,
    ) -> Vec<PublishDiagnosticsParams> {
        let Workspace { projects, files, .. } = workspace;
        for folder in changed {
            match projects.get(folder) {
                Some(project) => self.by_project.insert(folder.clone(), all_of(project, files)),
                None => self.by_project.remove(folder),
            };
        }
        let mut by_file = self.by_file();
        // An open file is answered for each version, even with nothing, so that an editor knows.
        for key in files.documents.values().filter_map(|it| it.key.as_ref()) {
            if projects.get(&key.folder).is_some_and(|it| it.analysis.file(&key.path).is_some()) {
                by_file.entry(key).or_default();
            }
        }
        let version = |key| files.document(key).map(|(_, document)| document.version);
        let now = by_file
            .into_iter()
            .filter_map(|(key, all)| Some((files.uri(key)?, (version(key), all))));
        let now: BTreeMap<_, _> = now.collect();

        // Clearing comes first, since the editor may spell one file's URI in two ways. Then come the open files.
        let gone = self.shown.iter().filter(|(uri, it)| !it.1.is_empty() && !now.contains_key(uri));
        let gone =
            gone.map(|(uri, _)| PublishDiagnosticsParams::new(uri.clone(), None, Vec::new()));
        let new = now.iter().filter(|(uri, it)| self.shown.get(uri) != Some(it));
        let new =
            new.map(|(uri, it)| PublishDiagnosticsParams::new(uri.clone(), it.0, it.1.clone()));
        let mut messages: Vec<_> = gone.chain(new).collect();
        messages
            .sort_by_key(|it| !files.documents.contains_key(&it.uri) && !it.diagnostics.is_empty());
        self.shown = now;
        messages
    }

    /// A variant finds its parent's problems again. Those that only it has there are marked with its name.
    fn by_file(&self) -> BTreeMap<&FileKey, Vec<lsp_types::Diagnostic>> {
        let all =
            self.by_project.iter().flat_map(|(folder, all)| all.iter().map(move |it| (folder, it)));
        let (own, inherited): (Vec<_>, Vec<_>) =
            all.partition(|(folder, it)| it.0.folder == **folder);
        let (mut by_file, mut seen) = (BTreeMap::<_, Vec<_>>::new(), HashSet::new());
        for (folder, (key, diagnostic)) in own.into_iter().chain(inherited) {
            let is_new = seen.insert((&key.folder, &key.path, diagnostic));
            // If the parent is not checked by itself, there is no telling whose problem it is.
            if key.folder == *folder || is_new && !self.by_project.contains_key(&key.folder) {
                by_file.entry(key).or_default().push(diagnostic.clone());
            } else if is_new {
                let variant = folder.file_name().unwrap_or_default().display();
                let source = Some(format!("{SOURCE}, in the variant {variant}"));
                by_file
                    .entry(key)
                    .or_default()
                    .push(lsp_types::Diagnostic { source, ..diagnostic.clone() });
            }
        }
        by_file
    }
}

fn all_of(project: &Project, files: &Files) -> Vec<(FileKey, lsp_types::Diagnostic)> {
    let compilation = project.analysis.compilation();
    let measured = project.measured.iter().filter(|_| compilation.playbook.is_some());
    let too_fast = measured.flat_map(|it| &it.warnings);
    let mut converter = Converter::new(project, files);
    compilation.diagnostics.iter().chain(too_fast).map(|it| converter.convert(it)).collect()
}
