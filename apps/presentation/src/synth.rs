//! Every sound in the game, made from sines and noise, and mixed to stereo.

use std::f32::consts::TAU;

use glam::Vec3;
use setpiece_sim::training::PieceKind;

use crate::camera::Camera;

/// Samples a second, in each channel.
pub const SAMPLE_RATE: u32 = 48_000;
/// Sounds at once. Past this, the oldest stops.
const MAX_VOICES: usize = 16;
/// Studs from the middle of the picture at which a sound is half as loud.
const HALF_VOLUME_DISTANCE: f32 = 60.0;

/// How one sound is made: a gliding tone and a band of noise, under one envelope.
#[derive(Clone, Copy, Debug)]
struct SoundSpec {
    seconds: f32,
    /// Seconds to its loudest.
    attack: f32,
    /// Its loudness, then its hertz at the start and at the end.
    tone: [f32; 3],
    /// A second tone's hertz, as a multiple of the first's. Close to 1, the two beat.
    overtone: f32,
    /// Its loudness, then the hertz that it lies between.
    noise: [f32; 3],
    /// How many blasts of a whistle it is. Without any, it dies away.
    blasts: f32,
}

fn spec(name: &str) -> Option<SoundSpec> {
    let hit = |seconds, tone, noise| SoundSpec {
        seconds,
        attack: 0.002,
        tone,
        overtone: 1.6,
        noise,
        blasts: 0.0,
    };
    let hiss = |seconds, attack, noise| SoundSpec { attack, ..hit(seconds, [0.0; 3], noise) };
    let whistle = |seconds, blasts| SoundSpec {
        attack: 0.02,
        overtone: 1.012,
        blasts,
        ..hit(seconds, [0.16, 2800.0, 2760.0], [0.1, 2000.0, 4000.0])
    };
    Some(match name {
        "tap" => hit(0.08, [0.3, 260.0, 150.0], [0.3, 400.0, 2000.0]),
        "kick" => hit(0.14, [0.5, 210.0, 80.0], [0.6, 300.0, 2500.0]),
        "blast" => hit(0.24, [0.65, 190.0, 50.0], [0.9, 200.0, 4000.0]),
        "thud" => hit(0.16, [0.45, 120.0, 60.0], [0.6, 80.0, 600.0]),
        "glove" => hit(0.1, [0.3, 170.0, 110.0], [0.7, 600.0, 3500.0]),
        "whoosh" => hiss(0.3, 0.09, [1.5, 500.0, 1600.0]),
        "scrape" => hiss(0.55, 0.04, [0.45, 900.0, 5000.0]),
        "cheer" => hiss(3.5, 0.5, [1.6, 350.0, 1400.0]),
        "post" => {
            SoundSpec { overtone: 2.76, ..hit(0.8, [0.4, 520.0, 515.0], [0.1, 1000.0, 6000.0]) }
        }
        "launch" => hit(0.2, [0.4, 90.0, 240.0], [0.5, 300.0, 1800.0]),
        "chime" => SoundSpec { overtone: 1.5, ..hit(0.6, [0.3, 1046.5, 1046.5], [0.0; 3]) },
        "whistle" => whistle(0.4, 1.0),
        "final_whistle" => whistle(1.5, 3.0),
        _ => return None,
    })
}

/// The name of the sound that a training piece makes when it acts.
pub fn piece_sound(kind: PieceKind) -> &'static str {
    match kind {
        PieceKind::Launcher => "launch",
        PieceKind::Target => "chime",
        PieceKind::Cone => "tap",
        _ => "thud",
    }
}

#[derive(Debug)]
struct Voice {
    spec: SoundSpec,
    /// Of the left channel and the right.
    gains: [f32; 2],
    samples: u32,
    /// Of the two tones, in turns.
    phases: [f32; 2],
    /// The noise, smoothed to the bottom of its band and to the top.
    smoothed: [f32; 2],
    random: u32,
}

impl Voice {
    fn sample(&mut self) -> Option<f32> {
        let SoundSpec { seconds, attack, tone: [loud, from, to], overtone, noise, blasts } =
            self.spec;
        let time = self.samples as f32 / SAMPLE_RATE as f32;
        let share = Some(time / seconds).filter(|&share| share < 1.0)?;
        self.samples += 1;

        let hertz = to + (from - to) * (1.0 - share).powi(3);
        for (phase, multiple) in self.phases.iter_mut().zip([1.0, overtone]) {
            *phase = (*phase + hertz * multiple / SAMPLE_RATE as f32).fract();
        }
        let tone = (self.phases[0] * TAU).sin() * 0.7 + (self.phases[1] * TAU).sin() * 0.3;
        // The constants of Numerical Recipes' quick generator.
        self.random = self.random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let white = self.random.cast_signed() as f32 / i32::MAX as f32;
        for (smooth, hertz) in self.smoothed.iter_mut().zip([noise[1], noise[2]]) {
            *smooth += (white - *smooth) * (TAU * hertz / SAMPLE_RATE as f32).min(1.0);
        }

        let envelope = if blasts > 0.0 {
            let within = (share * blasts).fract() * seconds / blasts;
            (within.min(0.8 * seconds / blasts - within) / attack).clamp(0.0, 1.0)
        } else {
            (time / attack).min(1.0) * (1.0 - share).powi(3)
        };
        Some((tone * loud + (self.smoothed[1] - self.smoothed[0]) * noise[0]) * envelope)
    }
}

/// The sounds that are playing.
#[derive(Debug, Default)]
pub struct Mixer {
    /// From 0 to 1.
    pub volume: f32,
    voices: Vec<Voice>,
    started: u32,
}

impl Mixer {
    /// Starts the sound that a move or a replay names, as the camera hears it. Another name is silent.
    pub fn play(&mut self, name: &str, at: Vec3, camera: &Camera) {
        let Some(spec) = spec(name) else { return };
        let is_everywhere = spec.blasts > 0.0 || name == "cheer";
        let offset = if is_everywhere { Vec3::ZERO } else { at - camera.target };
        let right =
            (offset.dot(camera.ahead().cross(Vec3::Y)) / HALF_VOLUME_DISTANCE).clamp(-0.8, 0.8);
        let gains = [-right, right].map(|side| {
            ((1.0 + side) / 2.0).sqrt() / (1.0 + offset.length() / HALF_VOLUME_DISTANCE)
        });
        if self.voices.len() == MAX_VOICES {
            self.voices.remove(0);
        }
        self.started = self.started.wrapping_add(1);
        let (phases, smoothed) = Default::default();
        self.voices.push(Voice { spec, gains, samples: 0, phases, smoothed, random: self.started });
    }

    /// Writes the next samples, left and right in turn, each from -1 to 1.
    pub fn fill(&mut self, out: &mut [f32]) {
        out.fill(0.0);
        self.voices.retain_mut(|voice| {
            out.chunks_exact_mut(2).all(|channels| {
                let Some(sample) = voice.sample() else { return false };
                channels
                    .iter_mut()
                    .zip(voice.gains)
                    .for_each(|(channel, gain)| *channel += sample * gain);
                true
            })
        });
        // `tanh` is a soft limiter, so that many sounds at once do not clip.
        out.iter_mut().for_each(|sample| *sample = (*sample * self.volume).tanh());
    }
}

#[cfg(test)]
mod tests {
    use setpiece_playbook::{Named, Sound};

    use super::*;

    const CAMERA: Camera =
        Camera { eye: Vec3::new(-30.0, 20.0, 0.0), target: Vec3::ZERO, fov: 1.0, aspect: 1.0 };

    fn names() -> impl Iterator<Item = &'static str> {
        let moves = Sound::ALL.iter().filter(|&&it| it != Sound::None).map(|it| it.name());
        moves
            .chain(["whistle", "final_whistle", "post", "cheer"])
            .chain(PieceKind::ALL.map(piece_sound))
    }

    /// The loudest sample in each channel, after which all must be quiet.
    fn peaks(names: &[&str], at: Vec3, volume: f32) -> [f32; 2] {
        let (mut mixer, mut out) =
            (Mixer { volume, ..Mixer::default() }, vec![1.0; 8 * SAMPLE_RATE as usize]);
        names.iter().for_each(|name| mixer.play(name, at, &CAMERA));
        assert!(mixer.voices.len() <= MAX_VOICES);
        mixer.fill(&mut out);
        assert!(mixer.voices.is_empty() && out.iter().all(|sample| sample.abs() <= 1.0));
        [0, 1].map(|channel| {
            out[channel..].iter().step_by(2).fold(0.0, |peak, it| it.abs().max(peak))
        })
    }

    #[test]
    fn every_sound_of_a_playbook_a_replay_and_a_piece_is_audible_and_ends() {
        for name in names() {
            let [left, right] = peaks(&[name], Vec3::ZERO, 1.0);
            assert!((0.08..0.8).contains(&left) && left == right, "{name} peaks at {left}");
        }
        assert_eq!(peaks(&["none", "from a later release"], Vec3::ZERO, 1.0), [0.0; 2]);
    }

    /// How loud a sound is in its first sample and its last millisecond, and its mean, as shares of its peak.
    fn flaws(samples: &[f32]) -> [f32; 3] {
        let peak = |part: &[f32]| part.iter().fold(0.0, |peak, it| it.abs().max(peak));
        let mean = samples.iter().sum::<f32>() / samples.len() as f32;
        let tail = &samples[samples.len() - SAMPLE_RATE as usize / 1000..];
        [peak(&samples[..1]), peak(tail), mean.abs()].map(|it| it / peak(samples))
    }

    #[test]
    fn no_sound_clicks_at_either_end_or_is_off_centre() {
        for name in names() {
            let mut mixer = Mixer::default();
            mixer.play(name, Vec3::ZERO, &CAMERA);
            let samples: Vec<_> = std::iter::from_fn(|| mixer.voices[0].sample()).collect();
            let seconds = samples.len() as f32 / SAMPLE_RATE as f32;
            assert!((0.05..4.0).contains(&seconds), "{name} lasts {seconds} s");
            assert!(flaws(&samples).iter().all(|&it| it < 0.01), "{name}: {:?}", flaws(&samples));
            let cut_short = flaws(&samples[..samples.len() / 6]);
            assert!(cut_short[1] > 0.1, "{name}: {cut_short:?}");
        }
    }

    #[test]
    fn a_sound_comes_from_its_side_fades_with_distance_and_obeys_the_volume() {
        let [near, far] = [30.0, 200.0].map(|studs| peaks(&["blast"], Vec3::Z * studs, 1.0));
        assert!(near[1] > 1.5 * near[0] && near[1] > 2.0 * far[1], "{near:?} {far:?}");
        assert_eq!(peaks(&["blast"], Vec3::ZERO, 0.0), [0.0; 2]);
        assert!(peaks(&["blast"; 40], Vec3::ZERO, 1.0)[0] > 0.9);
    }
}
