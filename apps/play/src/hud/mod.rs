//! The HUD: everything drawn over a running match. It reads the match, and returns the player's requests.

mod chat_box;
mod controls_help;
mod edge_pointer;
mod headline;
mod hotbar;
mod layout;
mod lesson_card;
mod minimap;
mod move_list;
mod name_tags;
mod officials;
mod power_bar;
mod request;
mod scoreboard;
mod statistics;

use eframe::egui::{Align2, Color32, Painter, Stroke, Vec2, vec2};
use setpiece_client::{Client, Role};
use setpiece_playbook::MoveId;
use setpiece_presentation::{Camera, GameControl, PlayerSettings};
use setpiece_sim::Phase;

use self::layout::MARGIN;
use self::officials::OfficialsPanels;
pub use self::request::HudRequest;
use crate::frame_context::{Focus, FrameContext};
use crate::match_view::{MatchFrame, MatchView};
use crate::render::{RenderScene, SceneRenderer};
use crate::theme::{self, ACCENT, BACKGROUND, DANGER, TEXT, WARNING};

/// The size of the replay in the corner, in points.
pub const INSET_SIZE: Vec2 = vec2(368.0, 207.0);
/// Round trips, in milliseconds, from which the ping is shown in amber and then in red.
const PINGS: [u128; 2] = [90, 180];

const REMARK_SECONDS: f32 = 2.0;

/// What the HUD shows on one frame.
pub struct HudView<'a> {
    pub live: &'a MatchView,
    pub drawn: &'a MatchFrame,
    /// The replay in the corner, if one is playing.
    pub inset: Option<RenderScene>,
    pub client: &'a Client,
    pub settings: &'a PlayerSettings,
}

/// What the HUD keeps between the frames of one match.
#[derive(Default)]
pub struct Hud {
    unavailable_moves: Vec<MoveId>,
    officials: OfficialsPanels,
    /// The line of chat that is being typed.
    typing: Option<String>,
}

impl Hud {
    pub fn is_typing(&self) -> bool {
        self.typing.is_some()
    }

    /// Called on every frame of a match, even while a clip hides the HUD.
    pub fn update(&mut self, client: &Client) {
        if client.view().is_some_and(|it| !matches!(it.state.phase(), Phase::Review { .. })) {
            self.officials.forget_vote();
        }
    }

    pub fn show(
        &mut self,
        painter: &Painter,
        renderer: &SceneRenderer,
        frame: &FrameContext<'_>,
        shown: HudView<'_>,
    ) -> Vec<HudRequest> {
        let HudView { live, drawn, inset, client, settings } = shown;
        let Some(view) = client.view() else { return Vec::new() };
        if settings.show_names {
            name_tags::show(painter, frame.rect, drawn, view, &live.markers, client.roster());
        }
        if !live.is_training {
            scoreboard::show(painter, frame.rect, drawn, view);
        }
        let ping = client.ping().as_millis();
        let colour = [TEXT, WARNING, DANGER][PINGS.partition_point(|&from| from <= ping)];
        let corner = frame.rect.right_top() + vec2(-MARGIN, MARGIN);
        theme::pill(painter, corner, Align2::RIGHT_TOP, &format!("ping {ping} ms"), 13.0, colour);
        if let silence @ 1.. = live.silence().as_secs() {
            let text = format!("Nothing from the server for {silence} s");
            theme::pill(painter, frame.rect.center(), Align2::CENTER_CENTER, &text, 20.0, WARNING);
        }
        if frame.focus == Focus::Editing {
            return Vec::new();
        }

        match &live.lesson {
            Some(lesson) => {
                let ring = lesson.ring(view.game.pitch());
                ring.inspect(|ring| {
                    edge_pointer::show(painter, frame.rect, drawn, ring.0, WARNING)
                });
            }
            None => {
                minimap::show(painter, frame.rect, drawn, view, &live.markers);
                edge_pointer::show(painter, frame.rect, drawn, drawn.poses.ball(), Color32::WHITE);
            }
        }
        if live.is_mouse_locked {
            let middle = frame.rect.lerp_inside(Camera::CROSSHAIR.to_array());
            painter.circle(middle, 3.0, TEXT, Stroke::new(1.5, BACKGROUND));
            painter.circle_stroke(middle, 11.0, Stroke::new(2.0, TEXT));
        }
        if let Some(me) = view.player {
            match (&live.lesson, live.moveset) {
                (Some(progress), Some(moveset)) => {
                    lesson_card::show(painter, frame, view.game.playbook(), moveset, progress)
                }
                (None, Some(moveset)) => {
                    hotbar::show(painter, frame, view.game.playbook(), moveset);
                    move_list::show(painter, frame, view, me, moveset, &mut self.unavailable_moves);
                }
                (_, None) => {}
            }
            power_bar::show(painter, frame.rect, drawn, view, me);
        } else {
            let whom =
                drawn.header.look(live.followed.map(|it| it.0)).map_or("the ball", |it| &it.name);
            let at = frame.rect.center_bottom() - vec2(0.0, MARGIN);
            theme::pill(
                painter,
                at,
                Align2::CENTER_BOTTOM,
                &format!("Watching {whom}"),
                16.0,
                TEXT,
            );
        }
        if let Some((text, since)) = &live.remark {
            let opacity = (2.0 * (REMARK_SECONDS - since.elapsed().as_secs_f32())).clamp(0.0, 1.0);
            let at = frame.rect.lerp_inside([0.5, 0.78]);
            theme::pill(
                painter,
                at,
                Align2::CENTER_CENTER,
                text,
                16.0,
                WARNING.gamma_multiply(opacity),
            );
        }
        if let Some(inset) = inset {
            let rect = Align2::RIGHT_TOP.anchor_size(corner + vec2(0.0, 30.0), INSET_SIZE);
            painter.rect_filled(rect.expand(3.0), 4.0, BACKGROUND);
            painter.add(renderer.shape(rect, inset));
            let label = format!("REPLAY  ·  {} to open", frame.keys(GameControl::Clips));
            theme::pill(painter, rect.min + vec2(6.0, 6.0), Align2::LEFT_TOP, &label, 13.0, ACCENT);
        } else if live.lesson.is_none() && !live.shows_statistics {
            controls_help::show(painter, frame, view.player.is_some(), live.is_training, settings);
        }
        if let Some((headline, since)) = live.headline.as_ref().filter(|_| live.lesson.is_none()) {
            headline::show(painter, frame.rect, headline, since.elapsed(), &drawn.header);
        }

        if live.shows_statistics {
            statistics::show(painter, frame.rect, &drawn.header, view, client.statistics());
        }

        let mut requests = Vec::new();
        if let Some(confirmed) = client.confirmed().filter(|_| frame.focus == Focus::Playing) {
            let member = client
                .roster()
                .and_then(|it| it.members.iter().find(|it| it.peer == client.peer()));
            let is_official = member.is_some_and(|it| it.role == Role::Official);
            requests =
                self.officials.show(frame, &drawn.header, confirmed, live.followed, is_official);
        }
        requests.extend(chat_box::show(frame, &mut self.typing));
        requests
    }
}
