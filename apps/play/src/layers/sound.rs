//! Plays the match's sounds. With no audio device, it plays on in silence.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use glam::Vec3;
use maudio::audio::sample_rate::SampleRate;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};
use setpiece_client::{Client, Event};
use setpiece_playbook::{Named, Sound as MoveSound};
use setpiece_presentation::synth::{self, Mixer};
use setpiece_replay::{FrameCapture, ReplaySound};
use setpiece_sim::{self as sim, MoveEvent};

use crate::layers::layer::{Layer, LayerContext};

/// All that is used of the audio library: stereo samples out, for as long as this is kept.
fn open_speaker(mut fill: impl FnMut(&mut [f32]) + Send + 'static) -> Option<Device<f32>> {
    const _: () = assert!(synth::SAMPLE_RATE == 48_000);
    if cfg!(target_os = "linux") && !has_card_or_server() {
        return None;
    }
    let mut builder = DeviceBuilder::playback().f32();
    let builder = builder.playback_channels(2).sample_rate(SampleRate::Sr48000);
    let mut device = builder.with_callback(move |_, out| fill(out)).ok()?;
    device.device_start().ok().map(|()| device)
}

/// Without either, ALSA would fill the terminal with complaints before it gave up.
fn has_card_or_server() -> bool {
    let sockets = std::env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from);
    let is_served = |name: &str| sockets.as_ref().is_some_and(|folder| folder.join(name).exists());
    Path::new("/dev/snd").exists()
        || std::env::var_os("PULSE_SERVER").is_some()
        || ["pulse", "pipewire-0"].into_iter().any(is_served)
}

pub struct SoundPlayer {
    /// The device, and what it plays from.
    speaker: Option<(Device<f32>, Arc<Mutex<Mixer>>)>,
    /// Names and places, since the last frame.
    from_match: Vec<(String, Vec3)>,
    from_clip: Vec<(String, Vec3)>,
}

impl SoundPlayer {
    pub fn new() -> Self {
        let mixer = Arc::new(Mutex::new(Mixer::default()));
        let playing = Arc::clone(&mixer);
        let device = open_speaker(move |out| match playing.lock() {
            Ok(mut mixer) => mixer.fill(out),
            Err(_) => out.fill(0.0),
        });
        Self {
            speaker: device.map(|it| (it, mixer)),
            from_match: Vec::new(),
            from_clip: Vec::new(),
        }
    }
}

fn placed(sound: &ReplaySound) -> (String, Vec3) {
    (sound.name.clone(), Vec3::new(sound.at[0].into(), 0.0, sound.at[1].into()))
}

impl Layer for SoundPlayer {
    fn update(&mut self, context: &mut LayerContext<'_>) {
        // The live match is muted while a clip fills the screen.
        let live = self.from_match.drain(..).filter(|_| !context.is_clip);
        let sounds = live.chain(self.from_clip.drain(..));
        if let Some(mut mixer) = self.speaker.as_ref().and_then(|speaker| speaker.1.lock().ok()) {
            mixer.volume = context.volume;
            sounds.for_each(|(name, at)| mixer.play(&name, at, &context.camera));
        }
    }

    fn event(&mut self, event: &Event, client: &Client) {
        // By the time that the last tick's events are read, the match is gone.
        if matches!(event, Event::MatchEnded(outcome) if !outcome.abandoned) {
            self.from_match.push(("final_whistle".to_owned(), Vec3::ZERO));
        }
        let Some(view) = client.view() else { return };
        match event {
            // The player's own touches sound from the prediction, a round trip before the server's
            // event. They are left out of `Played` below.
            Event::Touch { play, .. } => {
                let sound = view.game.playbook().get(play.id).map(|played| played.form.sound);
                let by_ball =
                    sound.filter(|sound| !matches!(sound, MoveSound::Whoosh | MoveSound::Scrape));
                self.from_match.extend(
                    by_ball.map(|sound| (sound.name().to_owned(), view.state.ball().position)),
                );
            }
            Event::Played { events, .. } => {
                let mut others = events.clone();
                others.retain(|event| match event {
                    sim::Event::Move(play, MoveEvent::Touched) => Some(play.player) != view.player,
                    _ => *event != sim::Event::FullTime,
                });
                let captured = FrameCapture::default().capture(view.game, view.state, &others);
                self.from_match.extend(captured.sounds.iter().map(placed));
                for event in events {
                    if let sim::Event::Piece(id, kind) = *event
                        && let Some(piece) = view.game.routine().and_then(|it| it.get(id))
                    {
                        self.from_match.push((synth::piece_sound(kind).to_owned(), piece.position));
                    }
                }
            }
            _ => {}
        }
    }

    fn clip_sound(&mut self, sound: &ReplaySound) {
        self.from_clip.push(placed(sound));
    }
}
