//! The window's colours, and the few widgets and marks that every screen shares.

use eframe::egui::{
    self, Align2, Area, Button, Color32, Context, CornerRadius, FontId, Frame, Id, Painter, Pos2,
    Rect, Response, RichText, ScrollArea, Stroke, TextStyle, Ui, Vec2, vec2,
};

pub const TEXT: Color32 = Color32::from_rgb(240, 244, 250);
pub const FAINT: Color32 = Color32::from_rgb(160, 172, 192);
pub const BACKGROUND: Color32 = Color32::from_rgb(14, 20, 33);
pub const PANEL: Color32 = Color32::from_rgba_premultiplied(13, 19, 31, 240);
/// A panel that play shows through.
pub const TRANSLUCENT_PANEL: Color32 = Color32::from_rgba_premultiplied(9, 13, 22, 175);
const PILL_FILL: Color32 = Color32::from_rgba_premultiplied(11, 16, 27, 238);
const EDGE: Color32 = Color32::from_rgb(44, 56, 78);
pub const ACCENT: Color32 = Color32::from_rgb(190, 242, 90);
pub const WARNING: Color32 = Color32::from_rgb(255, 200, 70);
pub const DANGER: Color32 = Color32::from_rgb(255, 120, 110);
/// The smallest screen, in points, that everything is laid out to fit.
const LAYOUT: Vec2 = vec2(1100.0, 680.0);

pub fn install(ctx: &Context) {
    ctx.set_theme(egui::Theme::Dark);
    ctx.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // Ctrl+Q is a cancel and then a move. macOS keeps Cmd+Q, in its own menu.
        options.quit_shortcuts.clear();
    });
    ctx.all_styles_mut(|style| {
        let sizes = [(TextStyle::Small, 13.0), (TextStyle::Body, 16.0), (TextStyle::Button, 16.0)];
        style.text_styles.extend(sizes.map(|(text, size)| (text, FontId::proportional(size))));
        style.spacing.item_spacing = vec2(8.0, 8.0);
        style.spacing.button_padding = vec2(12.0, 5.0);
        style.spacing.interact_size.y = 28.0;
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.extreme_bg_color) = (BACKGROUND, Color32::from_rgb(6, 9, 16));
        (visuals.selection.bg_fill, visuals.selection.stroke.color) =
            (Color32::from_rgb(62, 92, 44), ACCENT);
        let widgets = &mut visuals.widgets;
        (widgets.noninteractive.fg_stroke.color, widgets.noninteractive.bg_stroke.color) =
            (TEXT, EDGE);
        let states =
            [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open];
        for (state, lift) in states.into_iter().zip([0, 18, 30, 18]) {
            let fill = Color32::from_rgb(38 + lift, 50 + lift, 72 + lift);
            (state.bg_fill, state.weak_bg_fill, state.fg_stroke.color) = (fill, fill, TEXT);
            state.corner_radius = CornerRadius::same(5);
        }
    });
}

/// Scales everything with the window.
pub fn fit(ctx: &Context) {
    let size = ctx.content_rect().size() * ctx.zoom_factor();
    // In steps, since the fonts are rasterised again for each scale.
    ctx.set_zoom_factor(
        (((size / LAYOUT).min_elem() * 20.0 + 0.1).floor() / 20.0).clamp(0.35, 3.0),
    );
}

pub fn colour([red, green, blue]: [u8; 3]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

/// A shirt's colour for text on a panel, where a dark one could not be read.
pub fn team_colour(shirt: [u8; 3]) -> Color32 {
    if shirt.iter().all(|&part| part < 80) { FAINT } else { colour(shirt) }
}

/// A panel of widgets, at a corner, an edge or the middle of the window.
pub fn card<R>(
    ctx: &Context,
    name: &str,
    anchor: Align2,
    offset: Vec2,
    add: impl FnOnce(&mut Ui) -> R,
) -> R {
    let frame = Frame::new().fill(PANEL).corner_radius(10).inner_margin(18);
    let area = Area::new(Id::unique(name)).anchor(anchor, offset).fade_in(false);
    area.show(ctx, |ui| frame.show(ui, add).inner).inner
}

/// A tighter card, for tools that share the screen with play. Its lines do not wrap.
pub fn tool_card(
    ctx: &Context,
    name: &str,
    anchor: Align2,
    offset: [f32; 2],
    add: impl FnOnce(&mut Ui),
) {
    let frame = Frame::new()
        .fill(BACKGROUND)
        .stroke(Stroke::new(1.0, EDGE))
        .corner_radius(8)
        .inner_margin(10);
    Area::new(Id::unique(name)).anchor(anchor, offset).fade_in(false).show(ctx, |ui| {
        let style = ui.style_mut();
        (style.spacing.item_spacing, style.spacing.button_padding) =
            (vec2(6.0, 5.0), vec2(8.0, 3.0));
        style.spacing.interact_size.y = 22.0;
        style.wrap_mode = Some(egui::TextWrapMode::Extend);
        style.override_font_id = Some(FontId::proportional(15.0));
        frame.show(ui, add);
    });
}

/// A card of this width in the middle of the window, under a title.
pub fn dialog<R>(ctx: &Context, title: &str, width: f32, add: impl FnOnce(&mut Ui) -> R) -> R {
    card(ctx, title, Align2::CENTER_CENTER, Vec2::ZERO, |ui| {
        ui.set_width(width);
        heading(ui, title, 26.0, TEXT);
        add(ui)
    })
}

pub fn heading(ui: &mut Ui, text: &str, size: f32, colour: Color32) {
    let (rect, _) =
        ui.allocate_exact_size(vec2(ui.available_width(), size * 1.2), egui::Sense::hover());
    bold(
        &ui.painter().with_clip_rect(rect.expand(4.0)),
        rect.left_center(),
        Align2::LEFT_CENTER,
        text,
        size,
        colour,
    );
}

pub fn faint(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.label(RichText::new(text).color(FAINT).size(14.0))
}

/// A screen's main button.
pub fn primary_button(ui: &mut Ui, text: &str, size: Vec2) -> Response {
    ui.add_sized(
        size,
        Button::new(RichText::new(text).color(Color32::BLACK).size(18.0)).fill(ACCENT),
    )
}

/// A button across the whole card.
pub fn wide_button(ui: &mut Ui, text: &str) -> Response {
    ui.add_sized([ui.available_width(), 36.0], Button::new(text))
}

pub fn text(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: &str,
    size: f32,
    colour: Color32,
) -> Rect {
    painter.text(at, anchor, text, FontId::proportional(size), colour)
}

/// The one font is a light one, so weight comes from printing it several times.
pub fn bold(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: &str,
    size: f32,
    colour: Color32,
) -> Rect {
    let galley = painter.layout_no_wrap(text.to_owned(), FontId::proportional(size), colour);
    let (rect, pixel) = (anchor.anchor_size(at, galley.size()), 1.0 / painter.pixels_per_point());
    let steps = (size / 18.0 / pixel).round().max(1.0) as u8;
    for (across, down) in (0..=steps).flat_map(|x| (0..=steps / 2).map(move |y| (x, y))) {
        painter.galley(rect.min + vec2(across.into(), down.into()) * pixel, galley.clone(), colour);
    }
    rect
}

/// A line of text on a dark pill, which reads over anything.
pub fn pill(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: &str,
    size: f32,
    colour: Color32,
) -> Rect {
    let galley = painter.layout(text.to_owned(), FontId::proportional(size), colour, 560.0);
    let margin = vec2(size * 0.55, size * 0.2);
    let rect = anchor.anchor_size(at, galley.size() + margin * 2.0);
    painter.rect_filled(rect, 5.0, PILL_FILL.gamma_multiply(f32::from(colour.a()) / 255.0));
    painter.galley(rect.min + margin, galley, colour);
    rect
}

/// A key's cap, from its left edge.
pub fn key_cap(painter: &Painter, at: Pos2, keys: &str, colour: Color32) -> Rect {
    let galley = painter.layout_no_wrap(keys.to_owned(), FontId::proportional(13.0), colour);
    let rect = Align2::LEFT_CENTER.anchor_size(at, vec2((galley.size().x + 10.0).max(19.0), 18.0));
    let edge = Stroke::new(1.0, colour.gamma_multiply(0.5));
    painter.rect(rect, 4.0, Color32::from_white_alpha(18), edge, egui::StrokeKind::Inside);
    painter.galley(rect.center() - galley.size() / 2.0, galley, colour);
    rect
}

/// A dark box of this height that scrolls. One that `follows_end` stays at its newest line.
pub fn scroll_box(
    ui: &mut Ui,
    name: &str,
    height: f32,
    follows_end: bool,
    add: impl FnOnce(&mut Ui),
) {
    Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(6).inner_margin(8).show(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.spacing_mut().interact_size.y = 20.0;
            let area =
                ScrollArea::vertical().id_salt(name).max_height(height).min_scrolled_height(height);
            area.auto_shrink(false).stick_to_bottom(follows_end).show(ui, add);
        },
    );
}
