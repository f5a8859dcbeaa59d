//! Clips: playing one on its own stage, and keeping it as a file.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use setpiece_client::Home;
use setpiece_replay::limits::{MAX_FILE_BYTES, TICKS_PER_SECOND};
use setpiece_replay::{Playback, Replay, Sound};
use setpiece_stage::{Angle, Moment, Operator, Settings, Shapes, Stage, Subject};

use crate::render::Picture;

const EXTENSION: &str = "replay";
/// Saved clips of one title.
const MAX_NAMESAKES: usize = 9999;

pub struct Screening {
    pub replay: Arc<Replay>,
    pub playback: Playback,
    pub speed: f64,
    pub is_paused: bool,
    pub angle: Angle,
    pub operator: Operator,
    stage: Stage,
}

impl Screening {
    pub fn new(replay: Arc<Replay>) -> Self {
        let (playback, operator, stage) =
            (Playback::new(Arc::clone(&replay)), Operator::default(), Stage::default());
        Self {
            replay,
            playback,
            speed: 1.0,
            is_paused: false,
            angle: Angle::Broadcast,
            operator,
            stage,
        }
    }

    /// Goes to this many seconds before the end.
    pub fn rewind(&mut self, seconds: u32) {
        self.playback.seek(f64::from(
            self.replay.last_frame().tick.saturating_sub(seconds * TICKS_PER_SECOND),
        ));
    }

    pub fn is_over(&self) -> bool {
        self.playback.tick() >= f64::from(self.replay.last_frame().tick)
    }

    /// Plays on, and returns what is seen and heard.
    pub fn advance(
        &mut self,
        seconds: f32,
        settings: &Settings,
        aspect: f32,
    ) -> (Picture, Vec<Sound>) {
        let speed = if self.is_paused { 0.0 } else { self.speed };
        self.playback.set_speed(speed);
        let sounds = self.playback.advance(Duration::from_secs_f32(seconds)).to_vec();
        let (moment, header) = (Moment::recorded(&self.playback.stage()), self.replay.header());
        let end = self.replay.last_frame().balls.first().map_or(1.0, |ball| ball.position().x);
        let subject = Subject::ball(&header.ground, moment.ball(), end.signum());
        let settings = Settings {
            camera: self.angle,
            camera_distance: settings.camera_distance * 0.8,
            ..settings.clone()
        };
        let (camera, mut shapes) =
            (self.operator.follow(subject, &settings, aspect, seconds), Shapes::default());
        self.stage.set(&mut shapes, header, &moment, camera.eye, seconds * speed as f32);
        (Picture { camera, ground: header.ground, shapes }, sounds)
    }
}

fn folder(home: &Home) -> PathBuf {
    home.folder().join("clips")
}

/// Writes a clip under its title, and never over another.
pub fn save(home: &Home, replay: &Replay) -> Result<PathBuf> {
    let words = replay.header().title.split(|letter: char| !letter.is_alphanumeric());
    let title = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let (folder, title) = (folder(home), title.chars().take(48).collect::<String>());
    let failed = || format!("cannot save the clip in {}", folder.display());
    fs::create_dir_all(&folder).with_context(failed)?;
    let mut names =
        (1..=MAX_NAMESAKES).map(|number| folder.join(format!("{title} {number}.{EXTENSION}")));
    let Some(path) = names.find(|path| !path.exists()) else { bail!("{}: it is full", failed()) };
    let mut draft = tempfile::NamedTempFile::new_in(&folder).with_context(failed)?;
    draft.write_all(&replay.to_bytes()).with_context(failed)?;
    draft.persist_noclobber(&path).with_context(failed)?;
    Ok(path)
}

/// The saved clips, newest first.
pub fn saved(home: &Home) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder(home)).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|it| it.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|it| it == EXTENSION));
    paths.sort_by_cached_key(|path| {
        std::cmp::Reverse(path.metadata().and_then(|it| it.modified()).ok())
    });
    paths
}

pub fn load(path: &Path) -> Result<Replay> {
    let (mut bytes, failed) = (Vec::new(), || format!("cannot play {}", path.display()));
    let file = File::open(path).with_context(failed)?;
    file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes).with_context(failed)?;
    Replay::from_bytes(&bytes).with_context(failed)
}
