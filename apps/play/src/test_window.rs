//! A window with no display, for tests of the screens.

use eframe::egui::{self, Context, Event, FullOutput, Key, Modifiers, RawInput, Rect, Shape, Ui};

use crate::theme;

pub const SIZE: egui::Vec2 = egui::vec2(1100.0, 680.0);

pub struct TestWindow {
    pub ctx: Context,
}

impl TestWindow {
    pub fn new() -> Self {
        let ctx = Context::default();
        theme::install(&ctx);
        Self { ctx }
    }

    pub fn frame(&self, events: Vec<Event>, show: impl FnMut(&mut Ui)) -> FullOutput {
        let screen_rect = Some(Rect::from_min_size(egui::Pos2::ZERO, SIZE));
        let mut output =
            self.ctx.run_ui(RawInput { screen_rect, events, ..RawInput::default() }, show);
        output.textures_delta.clear();
        output
    }

    /// Each text as it is drawn once the layout has settled, with its place.
    pub fn texts(&self, mut show: impl FnMut(&mut Ui)) -> Vec<(String, Rect)> {
        let output = (0..4).map(|_| self.frame(Vec::new(), &mut show)).last().unwrap();
        let texts = output.shapes.iter().filter_map(|it| {
            let Shape::Text(text) = &it.shape else { return None };
            let glyphs = text.galley.rows.iter().flat_map(|row| &row.glyphs);
            Some((glyphs.map(|glyph| glyph.chr).collect(), text.visual_bounding_rect()))
        });
        texts.collect()
    }
}

pub fn key(key: Key, modifiers: Modifiers) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
}

pub fn click(pos: egui::Pos2) -> Vec<Event> {
    let (button, modifiers) = (egui::PointerButton::Primary, Modifiers::NONE);
    let stroke = |pressed| Event::PointerButton { pos, button, pressed, modifiers };
    vec![Event::PointerMoved(pos), stroke(true), stroke(false)]
}
