//! Loading over an earlier playbook gives what loading alone does, refusals too.

use std::borrow::Cow;

use setpiece_playbook::{
    Category, Chord, Draft, EncodedValues, Kind, LoadError, Micros, MoveDraft, MoveRecord, Playbook,
};

fn built_over(draft: &Draft, earlier: Playbook) -> Result<Playbook, LoadError> {
    let values = draft.moves.iter().map(|it| EncodedValues::new(&it.form, Some(&it.action)));
    let values: Vec<_> = values.collect();
    let records = draft.moves.iter().zip(&values).map(|(each, values)| MoveRecord {
        name: &each.name,
        moveset: &each.moveset,
        is_external: false,
        category: each.category,
        team_category: None,
        cooldown: each.cooldown,
        duration: each.duration,
        frequency: each.frequency,
        values,
        fields: Cow::Borrowed(&each.fields),
        former_names: each.former_names.iter().map(String::as_str).collect(),
    });
    draft.encode(&records.collect::<Vec<_>>())?.load(Some(earlier))
}

fn add(draft: &mut Draft, name: &str) {
    draft.moves.push(MoveDraft::new(name, "new", Kind::Pass, Category::Light));
}

#[test]
fn an_earlier_playbook_changes_nothing() {
    let valid: [fn(&mut Draft); 8] = [
        |_| {},
        |draft| draft.moves[3].form.hitbox = 2.0,
        |draft| draft.moves[3].former_names.push("old".to_owned()),
        |draft| draft.moves[3].cooldown = Some(Micros(5)),
        |draft| draft.timing_mut(Category::Signature).duration = Micros(900_000),
        |draft| draft.moves.retain(|each| !each.name.starts_with(['a', 'd', 'v'])),
        |draft| ["a", "m", "z"].into_iter().for_each(|name| add(draft, name)),
        |draft| draft.moves[0].action = Kind::Curl.action(),
    ];
    let invalid: [fn(&mut Draft); 5] = [
        |draft| add(draft, "shot"),
        |draft| add(draft, "SHOT"),
        |draft| draft.moves[3].former_names.push("Shot".to_owned()),
        |draft| draft.timing_mut(Category::Flair).duration = Micros::TICK,
        |draft| draft.moves.iter_mut().for_each(|each| each.form.input = Chord::new(&[11])),
    ];
    let edited = |edit: &fn(&mut Draft)| {
        let mut draft = Draft::one_of_each_kind();
        edit(&mut draft);
        draft
    };
    let contents = |playbook: Playbook| (playbook.hash(), playbook.moves().to_vec());
    for (at, draft) in valid.iter().chain(&invalid).map(edited).enumerate() {
        let alone = draft.build().map(contents);
        assert_eq!(alone.is_ok(), at < valid.len(), "edit {at}");
        for earlier in valid.iter().map(edited) {
            let over = built_over(&draft, earlier.build().unwrap());
            assert_eq!(over.map(contents), alone, "edit {at}");
        }
    }
}
