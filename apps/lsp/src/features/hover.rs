//! Says what a key or a name means, what its value is, where that comes from, and what a move does.

use std::sync::Arc;

use lsp_types::{Hover, HoverParams, MarkupContent, MarkupKind};
use setpiece_compiler::analysis::{
    FileRole, OutlinePiece, PathStep, PieceRole, Span, Symbol, TIMING, TimingField, TypedValue,
    ValueOrigin, code_span, outline,
};
use setpiece_compiler::{GuideEntry, shown};
use setpiece_playbook::{Kind, Named, Printable};

use super::OpenFile;

/// The moves that a category's hover names.
const MAX_NAMED: usize = 20;

pub fn hover(file: &OpenFile<'_>, asked: &HoverParams) -> Option<Hover> {
    let offset = file.lines.offset(asked.text_document_position_params.position);
    let (paragraphs, range) = match file.analysis.name_at(file.id, offset) {
        Some((symbol, span)) => (of_symbol(file, symbol), span.range()),
        None => {
            let piece =
                outline(file.lines.text).into_iter().find(|it| it.span.contains(&offset))?;
            (of_piece(file, &piece), piece.span)
        }
    };
    let value = paragraphs.into_iter().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("\n\n");
    let contents = (!value.is_empty()).then(|| MarkupContent::new(MarkupKind::Markdown, value))?;
    Some(Hover::new(contents.into(), Some(file.lines.range(range))))
}

/// A team's own text stays text.
fn code(text: impl ToString) -> String {
    code_span(&Printable(&text.to_string()).to_string())
}

fn meaning(entry: GuideEntry<'_>) -> String {
    if entry.is_own() { code(entry.about()) } else { entry.about().to_owned() }
}

/// Something that is no name: a value, a key of a row or of `expect.toml`, or a key that is overridden.
fn of_piece(file: &OpenFile<'_>, piece: &OutlinePiece<'_>) -> Vec<String> {
    let mut lines = file.analysis.assignments(file.id).filter(|_| piece.role == PieceRole::Value);
    if let Some((symbol, _)) = lines.find(|(_, line)| line.value.range() == piece.span) {
        return of_symbol(file, symbol);
    }
    let (guide, kind) = (file.guide(file.role), file.kind_at(&piece.path));
    let Some(last_key) = piece.path.iter().rposition(|it| it.key().is_some()) else {
        return Vec::new();
    };
    guide.at(&piece.path[..=last_key], kind).map(meaning).into_iter().collect()
}

fn of_symbol(file: &OpenFile<'_>, symbol: &Symbol) -> Vec<String> {
    let described = |role: FileRole, path: &[&str], kind: Option<Kind>| {
        let path: Vec<_> = path.iter().map(|&key| PathStep::Key(key.into())).collect();
        let guide = file.guide(&role);
        let entry = guide.at(&path, kind);
        let default = entry.and_then(GuideEntry::default).filter(|it| !it.is_array());
        let default = default.map_or(String::new(), |it| format!(" The default is {}.", code(it)));
        entry.map_or(String::new(), |entry| meaning(entry) + &default)
    };
    let about = match symbol {
        Symbol::Move(name) => return of_move(file, name),
        Symbol::Category(name) => {
            return of_category(
                file,
                name,
                described(FileRole::Balance, &["categories", name], None),
            );
        }
        Symbol::MoveKey(name, "kind") => {
            file.analysis.kind(name).map_or("What sort of move it is.", Kind::about).to_owned()
        }
        Symbol::MoveKey(_, key) if TIMING.contains(key) => {
            described(FileRole::Balance, &["categories", "light", key], None)
        }
        Symbol::MoveKey(name, key) => described(
            FileRole::Moveset(String::new()),
            &["moves", name, key],
            file.analysis.kind(name),
        ),
        Symbol::Timing(name, field) => {
            described(FileRole::Balance, &["categories", name, field.name()], None)
        }
        Symbol::Rule(section, key) => described(FileRole::Rules, &[section, key], None),
        Symbol::Field(_) | Symbol::CategoryField(..) | Symbol::MoveField(..) => {
            let field = shown::field(file.analysis, symbol);
            field.map_or(String::new(), |it| {
                format!("{}\n\n{}", code(&it.description), code(shown::declaration(it)))
            })
        }
    };
    let value =
        shown::value(file.analysis, symbol).map_or(String::new(), |it| format!(" = {}", code(it)));
    let mut paragraphs = vec![format!("**{}**{value}", code(symbol)), about];
    let inputs = file.analysis.assignment(symbol).into_iter().flat_map(|line| &line.inputs);
    paragraphs.push(table(inputs.map(|it| row(file, &code(it), it))));
    paragraphs.push(format!("Origin: {}", origin(file, symbol)));
    paragraphs
}

fn of_move(file: &OpenFile<'_>, name: &Arc<str>) -> Vec<String> {
    let kind = file.analysis.kind(name);
    let title = format!(
        "**{}** {}",
        code(name),
        kind.map_or(String::new(), |it| format!("({})", it.name()))
    );
    let keys = ["category"].into_iter().chain(TIMING).chain(["input"]);
    let rows = keys.map(|key| row(file, key, &Symbol::MoveKey(Arc::clone(name), key)));
    let mut paragraphs =
        vec![title.trim_end().to_owned(), kind.map_or("", Kind::about).to_owned(), table(rows)];
    let Some(playbook) = &file.analysis.compilation().playbook else {
        paragraphs.push("Frame data is measured once the playbook has no errors.".to_owned());
        return paragraphs;
    };
    let measured =
        playbook.find(name).map(|id| setpiece_sim::frame_data(&Arc::new(playbook.clone()), id));
    if let Some(((_, drill), figures)) =
        measured.map(|it| shown::frames(&it)).unwrap_or_default().split_first()
    {
        let figures = figures
            .iter()
            .map(|(name, text)| Some(format!("- {}: {text}", name.replace('_', " "))));
        paragraphs.extend([format!("**Frame data** ({drill})"), table(figures)]);
    }
    paragraphs
}

fn of_category(file: &OpenFile<'_>, name: &Arc<str>, about: String) -> Vec<String> {
    let rows = TimingField::ALL
        .iter()
        .map(|&it| row(file, it.name(), &Symbol::Timing(Arc::clone(name), it)));
    let is_in = |each: &&Arc<str>| matches!(file.analysis.move_value(each, "category"), Some(TypedValue::Category(it)) if it == *name);
    let moves: Vec<_> = file.analysis.moves().iter().filter(is_in).collect();
    let named: Vec<_> = moves.iter().take(MAX_NAMED).map(code).collect();
    let moves = match moves.len() - named.len() {
        _ if moves.is_empty() => "It has no moves.".to_owned(),
        0 => format!("Moves: {}", named.join(", ")),
        more => format!("Moves: {} and {more} more", named.join(", ")),
    };
    vec![format!("**{}** (category)", code(name)), about, table(rows), moves]
}

/// A list, since a code span in one of Markdown's tables cannot hold every text.
fn table(rows: impl Iterator<Item = Option<String>>) -> String {
    rows.flatten().collect::<Vec<_>>().join("\n")
}

/// A value with its origin. A `shared_cooldown` that nothing sets is left out.
fn row(file: &OpenFile<'_>, label: &str, symbol: &Symbol) -> Option<String> {
    let is_shown = label != "shared_cooldown" || file.analysis.assignment(symbol).is_some();
    let value = shown::value(file.analysis, symbol).filter(|_| is_shown)?;
    Some(format!("- {label}: {}, from {}", code(value), origin(file, symbol)))
}

fn origin(file: &OpenFile<'_>, symbol: &Symbol) -> String {
    let line =
        file.analysis.assignment(symbol).map_or("the default".to_owned(), |it| link(file, it.key));
    match file.analysis.value(symbol).map(|it| it.origin.clone()) {
        Some(ValueOrigin::Inherited(from)) => format!("{} ({line})", code(from)),
        Some(ValueOrigin::Assigned(_) | ValueOrigin::Default) | None => line,
    }
}

fn link(file: &OpenFile<'_>, span: Span) -> String {
    let label = file.analysis.locator().locate(span);
    let text = code(format!("{}:{}", label.file, label.line));
    match file.workspace.files.uri(&file.project.layers.key(&label.file)) {
        Some(uri) => format!("[{text}](<{uri}#L{}>)", label.line),
        None => text,
    }
}
