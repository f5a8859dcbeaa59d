//! A list of messages that fade: used for notices, and for the room's chat.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use eframe::egui::{Align2, Color32, Context, Id, LayerId, Order, vec2};

use crate::theme;

const MAX_LINES: usize = 100;
const MAX_SHOWN: usize = 5;
const SHOWN_FOR: Duration = Duration::from_secs(8);

/// The text with a capital first letter. Error messages start in lower case.
pub fn capitalised(text: impl ToString) -> String {
    let text = text.to_string();
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub struct FeedEntry {
    pub text: String,
    pub colour: Color32,
    at: Instant,
}

#[derive(Default)]
pub struct MessageFeed(VecDeque<FeedEntry>);

impl MessageFeed {
    /// Adds a notice with a capital first letter, in place of any earlier copy of it.
    pub fn add(&mut self, text: impl ToString, colour: Color32) {
        let text = capitalised(text);
        self.0.retain(|it| it.text != text);
        self.add_as_is(text, colour);
    }

    pub fn add_as_is(&mut self, text: String, colour: Color32) {
        if self.0.len() == MAX_LINES {
            self.0.pop_front();
        }
        self.0.push_back(FeedEntry { text, colour, at: Instant::now() });
    }

    /// Drops the notices in one colour.
    pub fn remove(&mut self, colour: Color32) {
        self.0.retain(|it| it.colour != colour);
    }

    pub fn all(&self) -> impl Iterator<Item = &FeedEntry> {
        self.0.iter()
    }

    /// Shows the latest few, one under another from `offset` off the window's top.
    pub fn show(&self, ctx: &Context, anchor: Align2, offset: [f32; 2]) {
        let painter = ctx.layer_painter(LayerId::new(Order::Tooltip, Id::unique("messages")));
        let mut at = anchor.pos_in_rect(&ctx.content_rect()) + offset.into();
        for entry in self.0.iter().skip(self.0.len().saturating_sub(MAX_SHOWN)) {
            let left = SHOWN_FOR.saturating_sub(entry.at.elapsed()).as_secs_f32();
            if left > 0.0 {
                let colour = entry.colour.gamma_multiply(left.min(1.0));
                at += vec2(
                    0.0,
                    theme::pill(&painter, at, anchor, &entry.text, 16.0, colour).height() + 4.0,
                );
            }
        }
    }
}
