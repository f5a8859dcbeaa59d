//! Shows a move as the simulation sees it: its hitboxes, the shield's rays and its timeline.

use eframe::egui::{self, Align2, Color32, Rect, RichText, Sense, Stroke, Ui};
use setpiece_client::{Client, Event};
use setpiece_playbook::{Hash, Move, Printable};
use setpiece_presentation::{GameControl, contact_overlays};
use setpiece_sim::{Game, MoveEvent, MovePhase, Running};

use crate::layers::layer::{Layer, LayerContext};
use crate::theme;

const WIDTH: f32 = 340.0;
const PHASES: [(&str, Color32); 3] = [
    ("wind-up", Color32::from_rgb(240, 190, 60)),
    ("active", Color32::from_rgb(240, 80, 70)),
    ("recovery", Color32::from_rgb(110, 150, 210)),
];

/// The player's latest move, which stays on screen after it has ended so that it can be read.
struct LatestMove {
    playbook: Hash,
    running: Running,
    is_over: bool,
    /// Its age at each touch of the ball.
    touches: Vec<u32>,
    /// The tick that it would have started on, had it not been charged.
    start: u32,
    /// How it failed, if the server said.
    failure: Option<&'static str>,
}

#[derive(Default)]
pub struct MoveOverlays {
    is_on: bool,
    latest: Option<LatestMove>,
    /// Ticks on which the ball was touched, since the last frame.
    touched: Vec<u32>,
}

impl MoveOverlays {
    fn follow(&mut self, game: &Game, tick: u32, running: Option<Running>) {
        let playbook = game.playbook().hash();
        self.latest.take_if(|latest| latest.playbook != playbook);
        if let Some(running) = running {
            let is_same = |it: &mut LatestMove| {
                !it.is_over && it.running.id == running.id && it.running.age <= running.age
            };
            let (touches, failure) =
                self.latest.take_if(is_same).map(|it| (it.touches, it.failure)).unwrap_or_default();
            let start = tick.saturating_sub(u32::from(running.age) + 1);
            self.latest =
                Some(LatestMove { playbook, running, is_over: false, touches, start, failure });
        }
        let touched = std::mem::take(&mut self.touched);
        if let Some(latest) = &mut self.latest {
            latest.is_over = running.is_none();
            latest.touches.extend(touched.iter().filter_map(|tick| tick.checked_sub(latest.start)));
        }
    }
}

impl Layer for MoveOverlays {
    fn update(&mut self, context: &mut LayerContext<'_>) {
        let Some(scene) =
            context.client.as_deref().and_then(Client::scene).filter(|_| context.is_live)
        else {
            return;
        };
        self.is_on ^= context.frame.pressed_tool(GameControl::Overlays);
        let (game, state) = (scene.view.game, scene.view.state);
        self.follow(game, state.tick().0, scene.view.player.and_then(|me| state[me].moves.current));
        if !self.is_on {
            return;
        }
        contact_overlays::hitboxes(context.shapes, game, context.players);
        let blocked =
            contact_overlays::shields(context.shapes, game, context.players, &scene.balls);
        theme::tool_card(
            context.frame.ctx,
            "timeline",
            Align2::CENTER_BOTTOM,
            [0.0, -64.0],
            |ui| {
                match &self.latest {
                    Some(latest) => timeline(ui, game, &game.playbook()[latest.running.id], latest),
                    None => _ = ui.label("Play a move to see its hitboxes and its timeline."),
                }
                if let Some([met, of]) = blocked {
                    ui.label(format!("Shield: {met} of {of} rays meet the owner"));
                }
            },
        );
    }

    fn event(&mut self, event: &Event, client: &Client) {
        match event {
            Event::Touch { tick, .. } => self.touched.push(tick.0),
            Event::Played { events, .. } => {
                let me = client.view().and_then(|view| view.player);
                for event in events {
                    let setpiece_sim::Event::Move(play, what) = event else { continue };
                    let failure = match what {
                        MoveEvent::Cancelled => "cancelled",
                        MoveEvent::Beaten => "beaten to the ball",
                        MoveEvent::Shielded => "shielded",
                        _ => continue,
                    };
                    let is_mine =
                        |it: &&mut LatestMove| Some(play.player) == me && it.running.id == play.id;
                    self.latest
                        .iter_mut()
                        .filter(is_mine)
                        .for_each(|it| it.failure = Some(failure));
                }
            }
            Event::MatchStarted => self.latest = None,
            _ => {}
        }
    }
}

fn timeline(ui: &mut Ui, game: &Game, played: &Move, latest: &LatestMove) {
    let duration = played.timing.duration.ticks();
    let window = played.form.window(duration);
    let spans = [0..window.start, window.clone(), window.end..duration.0];
    let state = match (latest.failure, latest.touches.first()) {
        (Some(failure), _) => failure.to_owned(),
        (_, Some(age)) => format!("touched on tick {}", age + 1),
        _ if latest.is_over => "no touch".to_owned(),
        _ if latest.running.phase(game) == MovePhase::Charging => {
            format!("charging, {:.0}%", latest.running.power(game) * 100.0)
        }
        _ => format!("tick {} of {}", latest.running.age + 1, duration.0),
    };
    ui.horizontal(|ui| {
        ui.label(RichText::new(Printable(&played.name).to_string()).strong());
        ui.label(state);
    });

    let bar = ui.allocate_exact_size(egui::vec2(WIDTH, 16.0), Sense::hover()).0;
    let x = |tick: f32| bar.left() + bar.width() * tick / duration.0 as f32;
    for (span, (_, colour)) in spans.iter().zip(PHASES) {
        let across = x(span.start as f32)..=x(span.end as f32);
        ui.painter().rect_filled(Rect::from_x_y_ranges(across, bar.y_range()), 0.0, colour);
    }
    for &age in &latest.touches {
        let at = egui::pos2(x(age as f32 + 0.5).min(bar.right()), bar.center().y);
        ui.painter().circle(at, 4.5, Color32::WHITE, Stroke::new(1.0, Color32::BLACK));
    }
    if !latest.is_over {
        let now = x(f32::from(latest.running.age) + 0.5);
        ui.painter().vline(now, bar.y_range().expand(3.0), Stroke::new(2.0, Color32::WHITE));
    }
    ui.horizontal(|ui| {
        for (span, (name, colour)) in spans.iter().zip(PHASES) {
            ui.colored_label(colour, format!("{name} {}", span.len()));
        }
        theme::faint(
            ui,
            format!("cooldown {}", game.playbook().effective_cooldown(played).ticks().0),
        );
    });
}
