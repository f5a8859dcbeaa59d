//! Draws diagnostics for a terminal, with the source line underlined.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Snippet};
use setpiece_playbook::Printable;

use super::{Diagnostic, Label, Severity};
use crate::text::path_from;

/// Diagnostics drawn in full. The rest are only counted.
const MAX_SHOWN: usize = 50;

/// Draws diagnostics for people.
#[derive(Clone, Debug, Default)]
pub struct Renderer {
    prefix: String,
    colour: bool,
}

impl Renderer {
    /// Puts `prefix`, such as `playbooks/club/`, before each file's path.
    #[must_use]
    pub fn prefix(self, prefix: impl Into<String>) -> Self {
        Self { prefix: prefix.into(), ..self }
    }

    /// Turns ANSI colours on or off. They start off.
    #[must_use]
    pub fn colour(self, colour: bool) -> Self {
        Self { colour, ..self }
    }

    /// The first 50 of `diagnostics`, each followed by an empty line, and a count of the rest.
    pub fn render(&self, diagnostics: &[Diagnostic]) -> String {
        let renderer = match self.colour {
            true => annotate_snippets::Renderer::styled(),
            false => annotate_snippets::Renderer::plain(),
        };
        let (shown, rest) = diagnostics.split_at(diagnostics.len().min(MAX_SHOWN));
        let mut text: String =
            shown.iter().map(|each| renderer.render(&[self.group(each)]) + "\n\n").collect();
        if !rest.is_empty() {
            let count = rest.len();
            text +=
                &format!("... and {count} more; `setpiece check --format json` lists them all\n\n");
        }
        text
    }

    fn group<'a>(&self, diagnostic: &'a Diagnostic) -> Group<'a> {
        let level = match diagnostic.severity() {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title = level.primary_title(&diagnostic.message).id(diagnostic.code.name());
        let mut group = Group::with_title(title);

        let related = diagnostic.related.iter().map(|label| (AnnotationKind::Context, label));
        let labels: Vec<_> =
            [(AnnotationKind::Primary, &diagnostic.at)].into_iter().chain(related).collect();
        for line in labels.chunk_by(|a, b| same_excerpt(a.1, b.1)) {
            group = self.line(group, line);
        }
        group.elements(diagnostic.help.iter().map(|help| Level::HELP.message(help)))
    }

    /// Adds labels that share an excerpt.
    fn line<'a>(&self, mut group: Group<'a>, labels: &[(AnnotationKind, &'a Label)]) -> Group<'a> {
        let first = labels[0].1;
        let path = Printable(&path_from(&self.prefix, &first.file)).to_string();
        let Some(excerpt) = &first.excerpt else { return group.element(Origin::path(path)) };
        let mut snippet = Snippet::source(&excerpt.text).line_start(first.line).fold(false);
        if excerpt.clipped {
            // A snippet works out its column from its text, which here lacks the line's start.
            group = group.element(Origin::path(path).line(first.line).char_column(first.column));
        } else {
            snippet = snippet.path(path);
        }
        group.element(snippet.annotations(labels.iter().filter_map(|(kind, label)| {
            let note = Some(label.note.as_str()).filter(|note| !note.is_empty());
            Some(kind.span(label.excerpt.as_ref()?.marked.clone()).label(note))
        })))
    }
}

fn same_excerpt(a: &Label, b: &Label) -> bool {
    let text = |label: &Label| label.excerpt.as_ref().map(|excerpt| excerpt.text.clone());
    (&a.file, a.line, text(a)) == (&b.file, b.line, text(b))
}
