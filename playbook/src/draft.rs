//! A playbook before its timing is injected and its values are checked.

use crate::{Action, Category, Form, Kind, LoadError, Micros, Named, Playbook, Rules, Timing};

/// A move as a designer states it: with a category, and no time of its own.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveDraft {
    /// Its name.
    pub name: String,
    /// Its moveset's name.
    pub moveset: String,
    /// The category that its timing comes from.
    pub category: Category,
    /// A cooldown to use instead of the category's.
    pub cooldown: Option<Micros>,
    /// The values that every kind has.
    pub form: Form,
    /// Its kind, and that kind's own values.
    pub action: Action,
}

impl MoveDraft {
    /// A move with all of its kind's defaults.
    pub fn new(name: &str, moveset: &str, kind: Kind, category: Category) -> Self {
        Self {
            name: name.to_owned(),
            moveset: moveset.to_owned(),
            category,
            cooldown: None,
            form: kind.form(),
            action: kind.action(),
        }
    }
}

/// The categories, moves and rules that a [`Playbook`] is built from. Their order does not matter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Draft {
    categories: [Timing; Category::COUNT],
    shared_cooldowns: [Micros; Category::COUNT],
    /// The moves.
    pub moves: Vec<MoveDraft>,
    /// The rules.
    pub rules: Rules,
}

impl Default for Draft {
    /// No moves, the default rules and each category's [suggested](Category::suggested) timing.
    fn default() -> Self {
        let categories = std::array::from_fn(|at| Category::ALL[at].suggested());
        let shared_cooldowns = [Micros(0); Category::COUNT];
        Self { categories, shared_cooldowns, moves: Vec::new(), rules: Rules::default() }
    }
}

impl Draft {
    /// One move of each kind, named after the kind, with its defaults and in its usual category.
    #[doc(hidden)]
    pub fn one_of_each_kind() -> Self {
        let draft = |&kind: &Kind| {
            let category = kind.usual_category();
            MoveDraft::new(kind.name(), category.name(), kind, category)
        };
        Self { moves: Kind::ALL.iter().map(draft).collect(), ..Self::default() }
    }

    /// A category's timing.
    pub fn timing(&self, category: Category) -> Timing {
        self.categories[category as usize]
    }

    /// A category's timing, to change.
    pub fn timing_mut(&mut self, category: Category) -> &mut Timing {
        &mut self.categories[category as usize]
    }

    /// A category's [shared cooldown](Playbook::shared_cooldown).
    pub fn shared_cooldown(&self, category: Category) -> Micros {
        self.shared_cooldowns[category as usize]
    }

    /// A category's shared cooldown, to change. It starts at zero.
    pub fn shared_cooldown_mut(&mut self, category: Category) -> &mut Micros {
        &mut self.shared_cooldowns[category as usize]
    }

    /// Injects the timing, writes the binary form and loads it.
    ///
    /// Going through the loader means that nothing can be built that a server would refuse.
    pub fn build(&self) -> Result<Playbook, LoadError> {
        Playbook::from_bytes(&crate::binary::write(self)?)
    }
}
