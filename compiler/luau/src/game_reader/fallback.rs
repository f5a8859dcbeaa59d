//! Gives `light` the timing that a module gives a move that it does not list, as `apply` will.

use setpiece_analysis::Truncated;
use setpiece_playbook::{Category, Named};
use setpiece_sheets::Remark;
use setpiece_sheets::game::ListedClass;

use super::{GameReader, Owner};
use crate::values::TableId;

/// Whether a key or a table of this name holds the values of any move that has none.
fn is_default(name: &str) -> bool {
    ["default", "defaults", "fallback"].contains(&&*name.trim_matches('_').to_lowercase())
}

impl GameReader<'_> {
    /// The position of the class `light`, unless the module has one of its own.
    fn stand_in_light(&mut self, name: &str, line: u32) -> Option<usize> {
        let light = Category::Light.name();
        if self.light.is_none() && !self.classes.keys().any(|it| it.eq_ignore_ascii_case(light)) {
            let message = format!(
                "that `{}` is for any move with no values is a guess; it is the category `{light}`",
                Truncated(name)
            );
            self.notes.push(Remark::new(message).in_line(line));
            self.light = Some(self.game.classes.len());
            self.game.classes.push(ListedClass {
                place: line,
                name: light.to_owned(),
                ..ListedClass::default()
            });
        }
        self.light
    }

    /// The owner of an entry such as `Default = 1`, in a table of moves.
    pub(super) fn default_owner(&mut self, key: &str, line: u32) -> Option<Owner> {
        is_default(key).then(|| self.stand_in_light(key, line))?.map(Owner::Class)
    }

    /// Reads a table such as `Defaults = { cooldown = 1 }`, and says whether it is one.
    pub(super) fn defaults(&mut self, id: TableId) -> bool {
        let table = &self.module[id];
        let is_record = crate::shapes::is_record(self.module, table);
        let owner = is_record.then(|| self.default_owner(table.name(), table.line)).flatten();
        owner.map(|owner| self.record(owner, id)).is_some()
    }

    /// Copies the class that is named as a default, or that code falls back on, if there is just one.
    pub(super) fn fall_back(&mut self, fallbacks: &[String]) {
        let is_meant = |name: &String| is_default(name) || fallbacks.contains(name);
        let meant: Vec<_> =
            self.classes.iter().filter(|it| is_meant(it.0)).map(|it| *it.1).collect();
        if let ([at], None) = (&meant[..], self.light) {
            let ListedClass { place, name, timing, fields } = &self.game.classes[*at];
            let (place, name, timing, fields) =
                (*place, name.clone(), timing.clone(), fields.clone());
            if let Some(light) = self.stand_in_light(&name, place) {
                (self.game.classes[light].timing, self.game.classes[light].fields) =
                    (timing, fields);
            }
        }
    }
}
