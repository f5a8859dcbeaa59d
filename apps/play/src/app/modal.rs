//! The screens that open over any other.

use std::path::PathBuf;

use setpiece_presentation::Lesson;

use crate::clip_player::ClipPlayer;
use crate::screens::full_time::FullTimeScreen;
use crate::screens::results::ResultsScreen;
use crate::screens::settings::SettingsScreen;

pub enum Modal {
    Pause,
    /// Who is in the room, during a match.
    Players,
    FullTime(Box<FullTimeScreen>),
    Settings(SettingsScreen),
    /// The list of clips, with the saved ones' files.
    Clips(Vec<PathBuf>),
    ClipPlayer(Box<ClipPlayer>),
    /// The list of lessons.
    Lessons,
    LessonDone(Lesson),
    Results(ResultsScreen),
}
