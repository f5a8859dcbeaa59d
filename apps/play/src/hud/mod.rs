//! Everything written over a running match.

mod desk;
mod kit;
mod minimap;

use eframe::egui::{self, Align2, Color32, Key, Painter, Pos2, Rect, Stroke, TextEdit, vec2};
use glam::Vec3;
use setpiece_client::{Client, Role, View};
use setpiece_playbook::Action;
use setpiece_sim::{Card, MovePhase, PlayerId};
use setpiece_stage::{Camera, Control, Settings, words};

pub use self::desk::Whistle;
use crate::keyboard;
use crate::live::{Live, Shot};
use crate::render::Renderer;
use crate::sitting::{Focus, Sitting};
use crate::theme::{self, ACCENT, DANGER, FAINT, GLASS, INK, NIGHT, WARNING};

/// From the window's edge to anything.
const MARGIN: f32 = 14.0;
/// How long a headline stays, in seconds.
const HEADLINE: f32 = 2.6;
/// Names are shown as far as this from the camera.
const NAME_RANGE: f32 = 150.0;
const OWN_NAME_FROM: f32 = 40.0;
/// Round trips, in milliseconds, from which play is fair and then poor.
const PINGS: [u128; 2] = [90, 180];

pub fn show(
    painter: &Painter,
    now: &Sitting<'_>,
    live: &mut Live,
    shot: &Shot,
    client: &mut Client,
    settings: &Settings,
    renderer: &Renderer,
) {
    let Some(view) = client.view() else { return };
    let is_training = live.is_training;
    if settings.show_names {
        names(painter, now.rect, shot, view, live, client);
    }
    if !is_training {
        scoreboard(painter, now.rect, shot, view);
    }
    let ping = client.ping().as_millis();
    let colour = [INK, WARNING, DANGER][PINGS.partition_point(|&from| from <= ping)];
    let corner = now.rect.right_top() + vec2(-MARGIN, MARGIN);
    theme::pill(painter, corner, Align2::RIGHT_TOP, &format!("ping {ping} ms"), 13.0, colour);
    if let silence @ 1.. = live.silence().as_secs() {
        let text = format!("Nothing from the server for {silence} s");
        theme::pill(painter, now.rect.center(), Align2::CENTER_CENTER, &text, 20.0, WARNING);
    }
    if now.focus == Focus::Editing {
        return;
    }

    let member =
        client.roster().and_then(|it| it.members.iter().find(|it| it.peer == client.peer()));
    let is_official = member.is_some_and(|it| it.role == Role::Official);
    minimap::show(painter, now.rect, shot, view, &live.markers);
    ball_pointer(painter, now.rect, shot);
    match view.player {
        Some(me) => {
            kit::moves(painter, now, view, me, &mut live.barred);
            charge(painter, now.rect, shot, view, me);
        }
        None => {
            let whom =
                shot.header.look(live.followed.map(|it| it.0)).map_or("the ball", |it| &it.name);
            let at = now.rect.center_bottom() - vec2(0.0, MARGIN);
            theme::pill(painter, at, Align2::CENTER_BOTTOM, &format!("Watching {whom}"), 16.0, INK);
        }
    }
    if let Some(inset) = &mut live.inset {
        let rect = Align2::RIGHT_TOP.anchor_size(corner + vec2(0.0, 30.0), vec2(368.0, 207.0));
        painter.rect_filled(rect.expand(3.0), 4.0, NIGHT);
        painter
            .add(renderer.shape(rect, inset.advance(now.seconds, settings, rect.aspect_ratio()).0));
        let label = format!("REPLAY  ·  {} to open", now.keys(Control::Clips));
        theme::pill(painter, rect.min + vec2(6.0, 6.0), Align2::LEFT_TOP, &label, 13.0, ACCENT);
    } else {
        kit::controls(painter, now, view.player.is_some(), settings);
    }
    headline(painter, now.rect, live, shot);
    if now.focus == Focus::Playing {
        desk::show(now, live, &shot.header, client, is_official);
    }
    chat(now, live, client);
}

fn on_screen(rect: Rect, camera: Camera, point: Vec3) -> Option<Pos2> {
    camera.project(point).map(|at| rect.lerp_inside(vec2(at.x, at.y)))
}

fn scoreboard(painter: &Painter, rect: Rect, shot: &Shot, view: View<'_>) {
    let middle = rect.center_top() + vec2(0.0, MARGIN + 18.0);
    painter.rect_filled(Rect::from_center_size(middle, vec2(290.0, 36.0)), 7.0, NIGHT);
    for ((club, goals), side) in shot.header.clubs.iter().zip(view.state.score()).zip([-1.0, 1.0]) {
        let plate = Rect::from_center_size(middle + vec2(side * 97.0, 0.0), vec2(88.0, 28.0));
        painter.rect_filled(plate, 4.0, theme::colour(club.shirt));
        theme::bold(
            painter,
            plate.center(),
            Align2::CENTER_CENTER,
            &club.name.to_uppercase(),
            16.0,
            Color32::WHITE,
        );
        theme::bold(
            painter,
            middle + vec2(side * 26.0, 0.0),
            Align2::CENTER_CENTER,
            &goals.to_string(),
            25.0,
            INK,
        );
    }
    theme::text(painter, middle, Align2::CENTER_CENTER, "–", 20.0, FAINT);
    let under =
        |at, text: &str, colour| theme::pill(painter, at, Align2::CENTER_TOP, text, 15.0, colour);
    let clock = under(middle + vec2(0.0, 20.0), &words::clock(view.game, view.state), INK);
    if let Some(text) = words::stoppage(&shot.header, view.state, view.player) {
        under(clock.center_bottom() + vec2(0.0, 4.0), &text, WARNING);
    }
}

fn names(painter: &Painter, rect: Rect, shot: &Shot, view: View<'_>, live: &Live, client: &Client) {
    let camera = shot.picture.camera;
    let label = |point: Vec3, text: &str, size, colour| {
        let at = on_screen(rect, camera, point)?;
        theme::text(
            painter,
            at + vec2(1.0, 1.0),
            Align2::CENTER_BOTTOM,
            text,
            size,
            Color32::from_black_alpha(190),
        );
        Some(theme::bold(painter, at, Align2::CENTER_BOTTOM, text, size, colour))
    };
    for (at, (head, look)) in shot.moment.heads().zip(&shot.header.cast).enumerate() {
        let (id, away) = (PlayerId(at as u8), head.distance(camera.eye));
        // From close behind, the player's own name would cover the ball.
        let nearest = if view.player == Some(id) { OWN_NAME_FROM } else { 0.0 };
        if (nearest..NAME_RANGE).contains(&away) {
            let colour = if view.player == Some(id) { ACCENT } else { INK };
            let name = label(
                head + Vec3::Y * 1.1,
                &look.name,
                if away < 70.0 { 14.0 } else { 12.0 },
                colour,
            );
            if let Some(name) = name.filter(|_| view.state[id].record.booked) {
                let card =
                    Rect::from_center_size(name.right_center() + vec2(8.0, 0.0), vec2(7.0, 10.0));
                painter.rect_filled(card, 1.0, WARNING);
            }
        }
    }
    for (peer, spot) in live.markers.iter() {
        let member = client.roster().and_then(|it| it.members.iter().find(|it| it.peer == peer));
        member.and_then(|it| {
            label(spot + Vec3::Y * 5.0, it.name.as_str(), 13.0, Color32::LIGHT_BLUE)
        });
    }
}

/// A mark at the window's edge, toward a ball that is out of sight.
fn ball_pointer(painter: &Painter, rect: Rect, shot: &Shot) {
    let (camera, ball) = (shot.picture.camera, shot.moment.ball());
    if on_screen(rect, camera, ball).is_some_and(|at| rect.contains(at)) {
        return;
    }
    let seen = camera.view().transform_point3(ball);
    let (toward, room) = (vec2(seen.x, -seen.y).normalized(), rect.size() / 2.0 - vec2(40.0, 90.0));
    let at = rect.center() + toward * (room / toward.abs().max(vec2(0.01, 0.01))).min_elem();
    let points =
        [toward * 24.0, toward * 12.0 + toward.rot90() * 8.0, toward * 12.0 - toward.rot90() * 8.0];
    painter.add(egui::Shape::convex_polygon(
        points.map(|it| at + it).into(),
        WARNING,
        Stroke::NONE,
    ));
    painter.circle(at, 8.0, Color32::WHITE, Stroke::new(2.0, NIGHT));
}

fn charge(painter: &Painter, rect: Rect, shot: &Shot, view: View<'_>, me: PlayerId) {
    let Some(running) = view.state[me].moves.current else { return };
    let charges =
        matches!(&view.game.playbook()[running.id].action, Action::Shot(it) if it.charge > 0.0);
    let feet = shot
        .moment
        .positions()
        .nth(me.index())
        .and_then(|it| on_screen(rect, shot.picture.camera, it));
    if let Some(feet) = feet.filter(|_| charges && running.phase(view.game) != MovePhase::Recovery)
    {
        let (bar, power) = (
            Rect::from_center_size(feet + vec2(0.0, 38.0), vec2(110.0, 9.0)),
            running.power(view.game),
        );
        painter.rect_filled(bar.expand(2.0), 5.0, GLASS);
        let filled = bar.with_max_x(bar.left() + bar.width() * power.max(0.04));
        painter.rect_filled(filled, 4.0, ACCENT.lerp_to_gamma(DANGER, power * power));
    }
}

fn headline(painter: &Painter, rect: Rect, live: &Live, shot: &Shot) {
    let Some((headline, since)) = &live.headline else { return };
    let (age, mut painter) = (since.elapsed().as_secs_f32(), painter.clone());
    painter.set_opacity((age * 8.0).min((HEADLINE - age) * 3.0).clamp(0.0, 1.0));
    if headline.is_passing {
        let (at, text) = (
            rect.center_top() + vec2(0.0, 80.0),
            format!("{}  {}", headline.title, headline.detail),
        );
        theme::pill(&painter, at, Align2::CENTER_TOP, &text, 17.0, ACCENT);
        return;
    }
    let middle = rect.lerp_inside(vec2(0.5, 0.24));
    let colour =
        headline.team.map_or(INK, |team| theme::colour(shot.header.club(team.into()).shirt));
    let band = Rect::from_center_size(middle, vec2(300.0, 60.0));
    painter.rect_filled(band, 8.0, theme::PANEL);
    painter.rect_filled(band.with_min_y(band.bottom() - 5.0), 3.0, colour);
    let title = theme::bold(
        &painter,
        middle - vec2(0.0, 3.0),
        Align2::CENTER_CENTER,
        &headline.title,
        36.0,
        INK,
    );
    if let Some(card) = headline.card {
        let at = Rect::from_center_size(title.right_center() + vec2(26.0, 0.0), vec2(24.0, 34.0));
        painter.rect_filled(at, 3.0, if card == Card::Yellow { WARNING } else { Color32::RED });
    }
    if !headline.detail.is_empty() {
        theme::pill(
            &painter,
            band.center_bottom() + vec2(0.0, 5.0),
            Align2::CENTER_TOP,
            &headline.detail,
            17.0,
            INK,
        );
    }
}

fn chat(now: &Sitting<'_>, live: &mut Live, client: &mut Client) {
    let Some(typed) = &mut live.typing else {
        live.typing = now.pressed(Control::Chat).then(String::new);
        return;
    };
    let (enter, escape) =
        (keyboard::enter(now.ctx), now.ctx.input(|it| it.key_pressed(Key::Escape)));
    theme::card(now.ctx, "chat", Align2::CENTER_BOTTOM, vec2(0.0, -70.0), |ui| {
        let hint = "Enter: to everyone.  Shift+Enter: to your side.";
        ui.add(TextEdit::singleline(typed).hint_text(hint).char_limit(200).desired_width(420.0))
            .request_focus();
    });
    if let Some((keys, line)) = enter.zip(typed.parse().ok()) {
        client.say(line, keys.shift);
    }
    live.typing.take_if(|_| enter.is_some() || escape);
}
