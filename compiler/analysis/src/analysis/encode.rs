//! The last pass: gives the playbook crate's writer all that the others have worked out.

use std::borrow::Cow;

use setpiece_playbook::{
    Category, CategoryDefinition, Draft, EncodedPlaybook, LoadError, MoveRecord, Named, Rules,
};

use crate::read::{StatedFields, StatedMove};
use crate::scope::{FieldOwner, FormulaScope, Variable};
use crate::timing::TimingField;

/// The binary, unless a category, a field or a move has an error.
pub(super) fn encode(
    scope: &FormulaScope<'_>,
    rules: Rules,
    moves: &[StatedMove<'_>],
    fields: &StatedFields,
) -> Option<Result<EncodedPlaybook, LoadError>> {
    let mut draft = Draft::default();
    draft.rules = rules;
    for (at, declared) in scope.balance.categories.all.iter().enumerate() {
        let (timing, shared) = scope.timing(at)?;
        if let Some(&category) = Category::ALL.get(at) {
            (*draft.timing_mut(category), *draft.shared_cooldown_mut(category)) = (timing, shared);
        } else {
            let category = CategoryDefinition::new(declared.name, declared.base?, timing);
            draft.team_categories.push_mut(category).shared_cooldown = shared;
        }
    }
    for (at, declared) in scope.fields.all.iter().enumerate() {
        draft.fields.push_mut(declared.definition.clone()?).default =
            fields.own(FieldOwner::Default, at).cloned();
    }
    let mut records = Vec::with_capacity(moves.len());
    for (at, stated) in moves.iter().enumerate() {
        records.push(record(at, stated, scope, fields)?);
    }
    Some(draft.encode(&records))
}

fn record<'a>(
    at: usize,
    stated: &'a StatedMove<'_>,
    scope: &'a FormulaScope<'_>,
    fields: &StatedFields,
) -> Option<MoveRecord<'a>> {
    let (declared, listed_in) = (stated.declared, scope.balance.category(at)?);
    let category = &scope.balance.categories.all[listed_in];
    let own = |field| scope.balance.own(at, field).map(|_| Variable::Own(at, field));
    (stated.is_external || stated.kind.is_some()).then_some(())?;
    Some(MoveRecord {
        name: declared.entry.name,
        moveset: declared.moveset,
        is_external: stated.is_external,
        category: category.base?,
        team_category: (listed_in >= Category::COUNT).then_some(category.name),
        cooldown: own(TimingField::Cooldown).and_then(|it| scope.time(it)),
        duration: own(TimingField::Duration).and_then(|it| scope.time(it)),
        frequency: own(TimingField::Frequency).and_then(|it| scope.frequency(it)),
        values: &stated.encoded,
        fields: Cow::Owned(fields.of_move(at, scope)),
        former_names: Cow::Borrowed(&declared.former_names),
    })
}
