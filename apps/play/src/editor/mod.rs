//! The training editor. It shows what the server has accepted, and sends each edit when it is let go.

mod handles;
mod panels;
mod pointer;
mod slots;

use std::collections::BTreeMap;

use eframe::egui::{Key, Modifiers};
use glam::Vec3;
use setpiece_client::internal::{Selection, Training};
use setpiece_client::{Client, Event};
use setpiece_sim::training::{Edit, GRID_DEGREES, Piece, PieceId};
use setpiece_stage::{Control, props};

use self::handles::Handles;
use self::pointer::Grip;
use self::slots::Slots;
use crate::layer::{Frame, Layer};

/// Seconds for which a message stays, and for which an edit that has had no answer is shown.
const MESSAGE_SECONDS: f32 = 5.0;
const PATIENCE_SECONDS: f32 = 2.0;
/// Seconds for which a piece lights up when it acts.
const FLASH_SECONDS: f32 = 0.35;

/// A line for the player, and whether it is a refusal.
type Message = Result<String, String>;

#[derive(Default)]
pub struct Editor {
    is_open: bool,
    selection: Selection,
    /// The piece from the palette that follows the pointer.
    in_hand: Option<Piece>,
    grip: Option<Grip>,
    handles: Handles,
    /// Pieces as they are being changed, or as they were sent.
    preview: Vec<Piece>,
    /// How long the preview has waited for the server.
    sent: Option<f32>,
    slots: Slots,
    message: Option<(Message, f32)>,
    /// Where each piece was last drawn, and how lit up it is.
    drawn: BTreeMap<PieceId, (Vec3, f32)>,
}

impl Editor {
    fn say(&mut self, message: Message) {
        self.message = Some((message, 0.0));
    }

    fn let_go(&mut self) {
        (self.in_hand, self.grip, self.sent) = (None, None, None);
        self.preview.clear();
    }

    /// Sends the preview, which stays on screen until the server has answered.
    fn commit(&mut self, client: &mut Client) {
        if !self.preview.is_empty() && self.sent.is_none() {
            client.edit(&Edit::Change(self.preview.clone()));
            self.sent = Some(0.0);
        }
    }

    fn show_preview(&mut self, pieces: Vec<Piece>) {
        (self.preview, self.sent) = (pieces, None);
    }

    /// A piece of the routine as the player has it now.
    fn shown(&self, piece: &Piece) -> Piece {
        *self.preview.iter().find(|changed| changed.id == piece.id).unwrap_or(piece)
    }

    fn age(&mut self, seconds: f32) {
        self.message.iter_mut().for_each(|message| message.1 += seconds);
        self.message.take_if(|message| message.1 > MESSAGE_SECONDS);
        self.sent.iter_mut().for_each(|waited| *waited += seconds);
        if self.sent.take_if(|waited| *waited > PATIENCE_SECONDS).is_some() {
            self.preview.clear();
        }
    }

    fn shortcuts(&mut self, ctx: &eframe::egui::Context, client: &mut Client, training: &Training) {
        let pressed = |modifiers, key| ctx.input_mut(|input| input.consume_key(modifiers, key));
        let (routine, none, command) = (&training.routine, Modifiers::NONE, Modifiers::COMMAND);
        let has_selection = self.selection.centre(routine).is_some();
        if pressed(command | Modifiers::SHIFT, Key::Z) || pressed(command, Key::Y) {
            client.edit(&Edit::Redo);
        } else if pressed(command, Key::Z) {
            client.edit(&Edit::Undo);
        } else if pressed(command, Key::A) {
            self.selection = routine.pieces().iter().map(|piece| piece.id).collect();
        } else if has_selection && pressed(command, Key::D) {
            client.edit(&self.selection.duplicate(routine));
        } else if has_selection && (pressed(none, Key::Delete) || pressed(none, Key::Backspace)) {
            client.edit(&self.selection.remove(routine));
        }
        let back = pressed(Modifiers::SHIFT, Key::R);
        if back || pressed(none, Key::R) {
            let degrees = if back { -GRID_DEGREES } else { GRID_DEGREES };
            if let Some(piece) = &mut self.in_hand {
                piece.facing += degrees;
            } else if self.grip.is_none() {
                self.show_preview(self.selection.moved(routine, Vec3::ZERO, degrees, true));
                self.commit(client);
            }
        }
    }

    fn draw(&mut self, frame: &mut Frame<'_>, training: &Training, seconds: f32) {
        let Some(view) = frame.client.as_deref().and_then(Client::view) else { return };
        // A piece moves once a tick, which in slow motion is several frames.
        let easing = (seconds * 60.0 / f32::from(training.slowdown)).min(1.0);
        self.drawn.retain(|&id, _| training.routine.get(id).is_some());
        for (mut live, placed) in view.game.pieces(view.state).zip(training.routine.pieces()) {
            let (at, glow) = self.drawn.entry(live.id).or_insert((live.position, 0.0));
            *at = at.lerp(live.position, easing);
            *glow = (*glow - seconds / FLASH_SECONDS).max(0.0);
            let glow = *glow;
            live.position = *at;
            if !self.is_open {
                props::solid(frame.shapes, &live, glow);
                continue;
            }
            let piece = self.shown(placed);
            props::solid(frame.shapes, &piece, glow);
            props::plan(frame.shapes, view.game, &piece, self.selection.contains(piece.id));
            if piece == *placed && live.position.distance(piece.position) > 0.5 {
                props::shade(frame.shapes, &live);
            }
        }
    }
}

impl Layer for Editor {
    fn frame(&mut self, frame: &mut Frame<'_>) {
        let training = frame.client.as_deref().and_then(Client::training).cloned();
        let Some(training) = training else {
            (self.is_open, self.slots) = Default::default();
            return self.let_go();
        };
        let (ctx, seconds) = (frame.now.ctx, frame.now.ctx.input(|input| input.stable_dt));
        self.age(seconds);
        if frame.live
            && let Some(client) = frame.client.as_deref_mut()
        {
            let plays = client.view().is_some_and(|view| view.player.is_some());
            let pressed = |control| plays && frame.now.pressed_tool(control);
            if pressed(Control::Editor) {
                self.is_open = !self.is_open;
                self.let_go();
                // Tab would otherwise also walk the keyboard's focus onto a button.
                ctx.memory_mut(|memory| memory.move_focus(eframe::egui::FocusDirection::None));
            }
            if pressed(Control::SlowMotion) {
                let slower = training.slowdown * 2;
                client.set_slowdown(if slower > Training::MAX_SLOWDOWN { 1 } else { slower });
            }
            if pressed(Control::FetchBall) {
                client.fetch_ball();
            }
            self.status(&frame.now, client, &training);
            if self.is_open {
                self.panels(ctx, client, frame.home, &training);
                if !ctx.text_edit_focused() {
                    self.shortcuts(ctx, client, &training);
                }
                self.point(frame, &training.routine);
            }
        }
        self.draw(frame, &training, seconds);
    }

    fn event(&mut self, event: &Event, _: &Client) {
        match event {
            Event::Edited { pieces, displaced, .. } => {
                if !pieces.is_empty() {
                    self.selection = pieces.iter().copied().collect();
                }
                if *displaced {
                    self.say(Ok("That place was taken, so it went to the first free spot.".into()));
                }
            }
            Event::Saved { serial, result, .. } => {
                self.slots.answer(*serial, result.is_ok()).into_iter().for_each(|it| self.say(it));
            }
            Event::Played { events, .. } => {
                for event in events {
                    if let setpiece_sim::Event::Piece(id, _) = event {
                        self.drawn.entry(*id).and_modify(|drawn| drawn.1 = 1.0);
                    }
                }
            }
            Event::MatchStarted => self.selection = Selection::default(),
            _ => {}
        }
        if matches!(event, Event::Edited { .. } | Event::Refused(_)) && self.sent.take().is_some() {
            self.preview.clear();
        }
    }

    fn is_editing(&self) -> bool {
        self.is_open
    }
}
