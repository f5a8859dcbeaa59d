//! Acts on a frame's keys, mouse and gamepad during a match.

use std::time::Instant;

use eframe::egui::CursorIcon;
use glam::Vec2;
use setpiece_playbook::{Named, Part};
use setpiece_presentation::{
    CameraAngle, CameraController, GameControl, InputKey, MouseLook, PadButton, PlayerSettings,
    celebration_angles, marker_cue, match_text, near_pitch,
};
use setpiece_sim::PlayerId;

use super::MatchView;
use crate::frame_context::{Focus, FrameContext, InputDevice};
use crate::session::ControlledClient;

/// A mouse counts its own motion in finer steps than the pointer moves by.
const POINTS_PER_COUNT: f32 = 0.4;

impl MatchView {
    pub fn handle_input(
        &mut self,
        frame: &FrameContext<'_>,
        controlled: &mut ControlledClient,
        settings: &mut PlayerSettings,
    ) {
        let Some(view) = controlled.client.view() else { return };
        let (me, players) = (view.player, view.lineup.len() as isize);
        if let Some((id, why)) = controlled.controls.take_refusal() {
            self.remark =
                Some((match_text::refusal(view.game.playbook(), id, why), Instant::now()));
        }
        self.moveset = controlled.controls.moveset(view.game.playbook());
        settings.mouse_lock ^= me.is_some() && frame.pressed(GameControl::MouseLock);
        settings.show_controls ^= frame.pressed(GameControl::Help);
        let is_in_control = frame.focus == Focus::Playing && me.is_some();
        self.is_mouse_locked =
            settings.mouse_lock && is_in_control && frame.device != InputDevice::Pad;
        self.pass_strokes(frame, controlled, settings);
        self.turn_camera(frame, settings, me.is_some());

        if me.is_none() {
            let step = |control, button| {
                isize::from(
                    frame.pressed(control)
                        || frame.focus == Focus::Playing && frame.pad.pressed(button),
                )
            };
            let steps = step(GameControl::Right, PadButton::Right)
                - step(GameControl::Left, PadButton::Left);
            // The ball comes after the last player.
            let at =
                (self.followed.map_or(players, |it| it.0.into()) + steps).rem_euclid(players + 1);
            self.followed = (at < players).then_some(PlayerId(at as u8));
        }
        if let Some((aim, last_frame)) = self.aim.zip(self.last_frame.as_ref())
            && frame.pressed(GameControl::Marker)
        {
            let spot = near_pitch(&last_frame.header.ground, aim);
            // It can only fail once the match is over.
            let _ = controlled.client.send_cue(&marker_cue(spot));
        }
        if frame.pressed(GameControl::Celebrate) && me.is_some() {
            self.celebration = Some((self.celebration.map_or(0, |it| it.0 + 1), Instant::now()));
        }
        if let Some((count, since)) = self.celebration {
            for &part in Part::ALL {
                let angles = celebration_angles(count, since.elapsed().as_secs_f32(), part);
                controlled.client.set_pose(part, angles);
            }
        }
    }

    /// Gives the controls each press and release that is not for a widget or for the camera.
    fn pass_strokes(
        &mut self,
        frame: &FrameContext<'_>,
        controlled: &mut ControlledClient,
        settings: &PlayerSettings,
    ) {
        let ControlledClient { client, controls, context, .. } = controlled;
        context.stick =
            if frame.focus == Focus::Playing { frame.pad.sticks()[0] } else { Vec2::ZERO };
        let Some(view) = client.view().filter(|_| frame.focus == Focus::Playing) else {
            self.mouse_look = MouseLook::default();
            return controls.release_all();
        };
        let is_on_pitch = self.is_mouse_locked || !frame.ctx.is_pointer_over_egui();
        if is_on_pitch {
            frame.ctx.set_cursor_icon(CursorIcon::Crosshair);
        }
        for stroke in
            frame.keyboard.strokes.iter().filter(|it| is_on_pitch || !(it.is_click && it.down))
        {
            let mut downs = &[stroke.down][..];
            if Some(stroke.key) == InputKey::named("MouseRight") {
                let equipped = view.player.map(|me| view.state[me].moves.equipped);
                let moves = equipped.map(|it| frame.binds.moves(view.game.playbook(), it));
                let is_move =
                    moves.iter().flatten().any(|it| stroke.keys.is_completed_by(it.1, stroke.key));
                let turns = !self.is_mouse_locked && (settings.right_drag || !is_move);
                downs = self.mouse_look.right_button(stroke.down, turns);
            }
            downs.iter().for_each(|&down| controls.key_event(stroke.key, down));
        }
        frame
            .pad
            .strokes()
            .iter()
            .for_each(|&(button, down)| controls.key_event(button.into(), down));
        controls.cycle(frame.binds, frame.keyboard.wheel);
        if view.player.is_none() {
            controls.release_all();
        }
    }

    fn turn_camera(
        &mut self,
        frame: &FrameContext<'_>,
        settings: &mut PlayerSettings,
        is_player: bool,
    ) {
        // A locked pointer stays put, so only the mouse's own motion tells of a turn.
        let [pointer, mouse] = frame.keyboard.motion;
        let motion = if self.is_mouse_locked { mouse * POINTS_PER_COUNT } else { pointer };
        // In the editor, that key takes a drag off the grid.
        let is_held = frame.focus == Focus::Playing && frame.holds(GameControl::Look);
        let by_mouse = self.mouse_look.turn(motion, self.is_mouse_locked || is_held, settings);
        self.camera_controller.turn(frame.turn(settings) + by_mouse);
        if frame.pressed(GameControl::Camera) {
            match is_player {
                true if self.is_mouse_locked => settings.mouse_lock = false,
                true => settings.camera = settings.camera.next(),
                false => {
                    self.spectator_angle =
                        Some(self.spectator_angle.unwrap_or(CameraAngle::Broadcast).next())
                }
            }
            self.camera_controller = CameraController::default();
            let angle = self.spectator_angle.filter(|_| !is_player).unwrap_or(settings.camera);
            self.remark = Some((format!("Camera: {}", angle.name()), Instant::now()));
        }
    }
}
