//! Goes to where a name is defined, and finds its uses.

use lsp_types::{Definition, DefinitionParams, DefinitionResponse, Location, ReferenceParams};

use super::OpenFile;

pub fn definition(file: &OpenFile<'_>, asked: &DefinitionParams) -> Option<DefinitionResponse> {
    let (symbol, _) = file.name_at(asked.text_document_position_params.position)?;
    // A value that is inherited is defined by the line that it comes from.
    let line = || Some(file.analysis.assignment(symbol)?.key);
    let span = file.analysis.definition(symbol).or_else(line)?;
    let location = file.project.locations(&[span], &file.workspace.files).pop()??;
    Some(Definition::Location(location).into())
}

/// Its uses in the playbook that defines it, and in each variant of that.
pub fn references(file: &OpenFile<'_>, asked: &ReferenceParams) -> Option<Vec<Location>> {
    let (symbol, _) = file.name_at(asked.text_document_position_params.position)?;
    let home = file.home_of(symbol).unwrap_or_else(|| file.key.clone());
    let mut found = Vec::new();
    for project in file.workspace.built_on(&home.folder) {
        let defined =
            project.analysis.definition(symbol).filter(|_| asked.context.include_declaration);
        let uses = project.analysis.references(symbol).map(|it| it.span);
        let spans: Vec<_> = defined.into_iter().chain(uses).collect();
        found.extend(project.locations(&spans, &file.workspace.files).into_iter().flatten());
    }
    found.sort_by(|a, b| (&a.uri, a.range).cmp(&(&b.uri, b.range)));
    found.dedup();
    Some(found)
}
