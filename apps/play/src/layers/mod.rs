//! Features that add to any screen's scene, widgets or sound, and that the screens know nothing of.

mod editor;
mod hot_reload;
mod layer;
mod move_overlays;
mod sound;

use std::path::Path;

use self::editor::TrainingEditor;
use self::hot_reload::HotReload;
pub use self::layer::{Layer, LayerContext};
use self::move_overlays::MoveOverlays;
use self::sound::SoundPlayer;

/// Every layer. `folder` is the playbook's, if the window was started on one.
pub fn all(folder: Option<&Path>) -> Vec<Box<dyn Layer>> {
    let mut layers: Vec<Box<dyn Layer>> = vec![
        Box::<TrainingEditor>::default(),
        Box::<MoveOverlays>::default(),
        Box::new(SoundPlayer::new()),
    ];
    layers.extend(folder.map(|folder| Box::new(HotReload::new(folder)) as Box<dyn Layer>));
    layers
}
