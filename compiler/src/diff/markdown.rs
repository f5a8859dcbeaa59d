//! Lays a diff out in Markdown, short enough for GitHub to show.

use setpiece_playbook::counted;

use super::render::{NOTHING, Paragraph};
use super::{Diff, Markup};

/// A comment takes 65,536 characters, and a job's summary 1 MiB. A longer one is dropped whole.
const MAX_BYTES: usize = 60_000;
/// What one cause's lines may always take, however many causes there are.
const MIN_SHARE: usize = 4000;

impl Diff<'_> {
    /// The changes as Markdown, for a pull request or a job's summary. What would not fit in a
    /// comment on GitHub is counted instead.
    pub fn markdown(&self) -> String {
        let mut text = String::from("## Playbook changes\n\n");
        let paragraphs = self.paragraphs(Markup::Markdown);
        for (at, Paragraph { title, lines }) in paragraphs.iter().enumerate() {
            let left = paragraphs.len() - at;
            if text.len() + title.len() > MAX_BYTES {
                let more = counted(left, "more change");
                return text + &format!("\nAnd {more}, which `setpiece diff` lists.\n");
            }
            text += &format!("- **{title}**\n");
            let share = (MAX_BYTES.saturating_sub(text.len()) / left).max(MIN_SHARE);
            let end = (text.len() + share).min(MAX_BYTES);
            for (at, line) in lines.iter().enumerate() {
                if text.len() + line.len() > end {
                    let more = counted(lines.len() - at, "more line");
                    text += &format!("  - and {more}, which `setpiece diff` lists\n");
                    break;
                }
                text += &format!("  - {line}\n");
            }
        }
        if self.is_empty() { text + NOTHING } else { text }
    }
}
