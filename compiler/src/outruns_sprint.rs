//! The `outruns-sprint` warning: puts a speed that the simulation measured on the keys that cause it.

use std::sync::Arc;

use setpiece_analysis::{Analysis, Code, Diagnostic, Label, Locator, Span, Symbol, Truncated};
use setpiece_playbook::{Action, Move, Playbook, Printable, Rotation};

/// Moves of one rotation that are named and pointed at. The rest are counted.
const MAX_NAMED: usize = 8;

/// A warning for each of `rotations`, which were measured on the playbook of `analysis`.
pub fn outruns_sprint(analysis: &Analysis, rotations: &[Rotation]) -> Vec<Diagnostic> {
    let Some(playbook) = &analysis.compilation().playbook else { return Vec::new() };
    let mut writer = WarningWriter { analysis, playbook, locator: analysis.locator() };
    let mut warnings: Vec<_> = rotations.iter().filter_map(|it| writer.warning(it)).collect();
    warnings.sort_by(|a, b| (&a.at.file, a.at.line).cmp(&(&b.at.file, b.at.line)));
    warnings
}

/// A key that sets how fast a body goes.
struct PaceKey {
    name: &'static str,
    /// Which of its rows, if it has rows.
    row: Option<usize>,
    speed: f32,
}

/// The key of a move that asks for the highest speed.
fn fastest_key(each: &Move, sprint: f32) -> PaceKey {
    let key = |name, row, speed| PaceKey { name, row, speed };
    let mut keys = vec![key("lunge", None, each.form.lunge)];
    if let Action::Slide(slide) = &each.action {
        keys.push(key("slide_speed", None, slide.slide_speed));
    }
    if let Action::Skill(skill) = &each.action {
        keys.extend(skill.path.iter().enumerate().map(|(at, it)| key("path", Some(at), it.speed)));
    }
    let mobility = key("mobility", None, each.form.mobility * sprint);
    keys.into_iter().fold(mobility, |best, key| if key.speed > best.speed { key } else { best })
}

struct WarningWriter<'a> {
    analysis: &'a Analysis,
    playbook: &'a Playbook,
    locator: Locator<'a>,
}

impl WarningWriter<'_> {
    fn warning(&mut self, Rotation { moves, speed }: &Rotation) -> Option<Diagnostic> {
        let (playbook, sprint) = (self.playbook, self.playbook.rules().body.sprint_speed);
        let named: Vec<_> = moves.iter().take(MAX_NAMED).map(|&id| &playbook[id]).collect();
        let mut labels: Vec<_> = named.iter().filter_map(|each| self.cause(each)).collect();
        let names: Vec<_> = named.iter().map(|it| format!("`{}`", Truncated(&it.name))).collect();
        let (what, help) = match named[..] {
            [only] => {
                labels.extend(self.cooldown(only));
                let key = fastest_key(only, sprint).name;
                (
                    format!("pressing {} over and over", names[0]),
                    format!("lower `{key}`, or give the move a longer cooldown"),
                )
            }
            _ => {
                let more = match moves.len() - named.len() {
                    0 => String::new(),
                    more => format!(" and {more} more"),
                };
                let help = "lower these speeds, or list the moves in one category and give it a \
                    `shared_cooldown`";
                (format!("pressing {}{more} in turn", names.join(", ")), help.to_owned())
            }
        };
        let message = format!(
            "{what} carries a player at {speed:.1} studs/s, faster than sprinting at {sprint}"
        );
        let mut labels = labels.into_iter();
        let message = Printable(&message).to_string();
        let mut warning = Diagnostic::new(Code::OutrunsSprint, message, labels.next()?, help);
        warning.related = labels.collect();
        Some(warning)
    }

    /// The key that makes a move fast, or its header if that key has its default.
    fn cause(&mut self, each: &Move) -> Option<Label> {
        let name = Arc::<str>::from(each.name.as_str());
        let key = fastest_key(each, self.playbook.rules().body.sprint_speed);
        let note = format!("takes the body up to {:.1} studs/s", key.speed);
        match self.analysis.assignment(&Symbol::MoveKey(Arc::clone(&name), key.name)) {
            Some(line) => {
                let row = key.row.and_then(|at| line.items.get(at));
                Some(self.label(*row.unwrap_or(&line.key), note))
            }
            None => {
                let header = self.analysis.definition(&Symbol::Move(name))?;
                Some(self.label(header, format!("its default `{}` {note}", key.name)))
            }
        }
    }

    /// The line that says how soon a move can be pressed again.
    fn cooldown(&mut self, each: &Move) -> Option<Label> {
        let is_own = self.playbook.effective_cooldown(each) == each.timing.cooldown;
        let key = if is_own { "cooldown" } else { "shared_cooldown" };
        let line = self.analysis.assignment(&Symbol::MoveKey(each.name.as_str().into(), key))?;
        Some(self.label(line.value, "its cooldown".to_owned()))
    }

    fn label(&mut self, span: Span, note: String) -> Label {
        let mut label = self.locator.locate(span);
        label.note = note;
        label
    }
}
