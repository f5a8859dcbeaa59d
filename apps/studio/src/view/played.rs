//! One move as it is played: the recording of its drill, its frame data, and the values behind them.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};
use setpiece_compiler::analysis::TimingField;
use setpiece_compiler::shown;
use setpiece_playbook::{Named, Playbook};
use setpiece_reports::pages::scene::DrillScene;
use setpiece_sim::Foot;
use setpiece_sim::internal::record_drill;

/// The move that a page is showing.
#[derive(Deserialize)]
pub struct Wanted {
    pub name: String,
    pub is_left_foot: bool,
}

#[derive(Serialize)]
pub struct PlayedMove {
    /// Its keys and its timing.
    values: Map<String, Json>,
    /// Nothing for an external move.
    scene: Option<DrillScene>,
    /// Each figure's name and text, as `explain` has them.
    frame_data: Vec<(String, String)>,
}

impl PlayedMove {
    /// Nothing if the playbook has no move that has or had that name.
    pub fn of(playbook: &Playbook, name: &str, is_left_foot: bool) -> Option<Self> {
        let (each, foot) =
            (playbook.entry(name)?, if is_left_foot { Foot::Left } else { Foot::Right });
        let mut values = shown::table_json(each.form);
        values.extend(each.action.into_iter().flat_map(|it| shown::table_json(it.table())));
        let timing =
            TimingField::OWN.map(|it| (it.name().to_owned(), it.of_move(playbook, &each).into()));
        values.extend(timing);
        let recording = each.id.map(|id| record_drill(playbook, id, foot));
        Some(Self {
            values,
            frame_data: recording.iter().flat_map(|it| shown::frames(&it.data)).collect(),
            scene: recording.map(|it| DrillScene::of(playbook, &it)),
        })
    }
}
