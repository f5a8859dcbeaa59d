//! A playbook before its timing is injected and its values are checked.

use crate::binary::{EncodedPlaybook, EncodedValues, MoveRecord};
use crate::{
    Action, Category, CategoryDefinition, FieldDefinition, Fields, Form, Hertz, Kind, LoadError,
    Micros, Named, Playbook, Rules, Timing,
};

/// A move as a designer states it: with a category, and no time of its own.
///
/// One that Setpiece plays has an [`Action`], and an [`ExternalDraft`] may have none.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveDraft<A = Action> {
    /// Its name.
    pub name: String,
    /// Its moveset's name.
    pub moveset: String,
    /// The category that its timing comes from.
    pub category: Category,
    /// The name of one of the team's categories, to take its timing from instead.
    pub team_category: Option<String>,
    /// A cooldown to use instead of the category's.
    pub cooldown: Option<Micros>,
    /// A duration to use instead of the category's.
    pub duration: Option<Micros>,
    /// A spring frequency to use instead of the category's.
    pub frequency: Option<Hertz>,
    /// The values that every kind has.
    pub form: Form,
    /// Its kind, and that kind's own values.
    pub action: A,
    /// Its values of the team's fields. One that is left out takes its default.
    pub fields: Fields,
    /// The names that it has had.
    pub former_names: Vec<String>,
}

/// A move that only the team's own game plays.
pub type ExternalDraft = MoveDraft<Option<Action>>;

impl MoveDraft {
    /// A move with all of its kind's defaults.
    pub fn new(name: &str, moveset: &str, kind: Kind, category: Category) -> Self {
        MoveDraft::with_values(name, moveset, category, kind.form(), kind.action())
    }
}

impl<A> MoveDraft<A> {
    /// A move with these values, and no timing, field or former name of its own.
    pub fn with_values(
        name: &str,
        moveset: &str,
        category: Category,
        form: Form,
        action: A,
    ) -> Self {
        Self {
            name: name.to_owned(),
            moveset: moveset.to_owned(),
            category,
            team_category: None,
            cooldown: None,
            duration: None,
            frequency: None,
            form,
            action,
            fields: Fields::default(),
            former_names: Vec::new(),
        }
    }
}

/// The categories, moves and rules that a [`Playbook`] is built from. Their order does not matter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Draft {
    categories: [Timing; Category::COUNT],
    shared_cooldowns: [Micros; Category::COUNT],
    /// The team's own categories.
    pub team_categories: Vec<CategoryDefinition>,
    /// The team's own fields.
    pub fields: Vec<FieldDefinition>,
    /// The moves that Setpiece plays.
    pub moves: Vec<MoveDraft>,
    /// The moves that only the team's own game plays.
    pub external_moves: Vec<ExternalDraft>,
    /// The rules.
    pub rules: Rules,
}

impl Default for Draft {
    /// No moves, the default rules and each category's [suggested](Category::suggested) timing.
    fn default() -> Self {
        Self {
            categories: std::array::from_fn(|at| Category::ALL[at].suggested()),
            shared_cooldowns: [Micros(0); Category::COUNT],
            team_categories: Vec::new(),
            fields: Vec::new(),
            moves: Vec::new(),
            external_moves: Vec::new(),
            rules: Rules::default(),
        }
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

    /// The draft that builds `playbook`.
    pub fn of(playbook: &Playbook) -> Self {
        let (eight, team) = playbook.categories().split_at(Category::COUNT);
        let mut draft = Self {
            categories: std::array::from_fn(|at| eight[at].timing),
            shared_cooldowns: std::array::from_fn(|at| eight[at].shared_cooldown),
            team_categories: team.to_vec(),
            fields: playbook.fields().to_vec(),
            rules: playbook.rules().clone(),
            ..Self::default()
        };
        for each in playbook.entries() {
            let category = &playbook[each.category];
            macro_rules! with_action {
                ($action:expr) => {
                    MoveDraft {
                        team_category: each.category.is_teams().then(|| category.name.clone()),
                        cooldown: each.overrides.cooldown.then_some(each.timing.cooldown),
                        duration: each.overrides.duration.then_some(each.timing.duration),
                        frequency: each.overrides.frequency.then_some(each.timing.frequency),
                        fields: each.fields.clone(),
                        former_names: each.former_names.to_vec(),
                        ..MoveDraft::with_values(
                            each.name,
                            each.moveset,
                            category.base,
                            each.form.clone(),
                            $action,
                        )
                    }
                };
            }
            match each.action.filter(|_| !each.is_external()) {
                Some(action) => draft.moves.push(with_action!(action.clone())),
                None => draft.external_moves.push(with_action!(each.action.cloned())),
            }
        }
        draft
    }

    /// A category's timing.
    pub fn timing(&self, category: Category) -> Timing {
        self.categories[category as usize]
    }

    /// A category's timing, to change.
    pub fn timing_mut(&mut self, category: Category) -> &mut Timing {
        &mut self.categories[category as usize]
    }

    /// A category's [shared cooldown](CategoryDefinition::shared_cooldown).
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
        let played = self.moves.iter().map(|it| EncodedValues::new(&it.form, Some(&it.action)));
        let external =
            self.external_moves.iter().map(|it| EncodedValues::new(&it.form, it.action.as_ref()));
        let (played, external): (Vec<_>, Vec<_>) = (played.collect(), external.collect());
        let played = self.moves.iter().zip(&played).map(|it| MoveRecord::of(it.0, it.1, false));
        let external =
            self.external_moves.iter().zip(&external).map(|it| MoveRecord::of(it.0, it.1, true));
        self.encode(&played.chain(external).collect::<Vec<_>>())?.load(None)
    }

    /// The first half of [`Self::build`], with `moves` in place of the draft's own.
    #[doc(hidden)]
    pub fn encode(&self, moves: &[MoveRecord<'_>]) -> Result<EncodedPlaybook, LoadError> {
        crate::binary::write(self, moves)
    }
}
