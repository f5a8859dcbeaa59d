//! Fills in what a team's list leaves out: each move's kind, category, moveset and input.

use std::collections::{BTreeSet, HashMap, HashSet};

use setpiece_analysis::{TimingField, Truncated, name_key, parse_chord};
use setpiece_playbook::{
    Category, Chord, Condition, Kind, Move, Named, Playbook, Set, check, fold_case,
};

use super::game::{ListedClass, ListedGame, ListedMove};
use crate::amount::narrow;
use crate::remark::{Remark, some_of};
use crate::{to_word, words};

const DEFAULT_MOVESET: &str = "Moves";
/// Keys for moves that have none, nearest to a hand on WASD first. No control of the game's has one.
const SPARE_KEYS: &str = "MouseLeft MouseRight E Q R F C X Z V G T B";
const MODIFIERS: [&str; 7] =
    ["", "Shift+", "Ctrl+", "Alt+", "Ctrl+Shift+", "Shift+Alt+", "Ctrl+Alt+"];

/// How words start that leagues use for each kind, besides its own name. The first to match wins.
const KIND_WORDS: [(Kind, &str); 14] = [
    (Kind::Feint, "fake stepover dummy"),
    (Kind::Acrobatic, "bicycle scorpion overhead scissor"),
    (Kind::Curl, "curve finesse trivela"),
    (Kind::Header, "head"),
    (Kind::Flick, "rainbow chap sombrero juggl"),
    (Kind::Skill, "roulette elastico nutmeg trick"),
    (Kind::Catch, "save grab smother gk keeper goalkeep"),
    (Kind::Trap, "chest receive"),
    (Kind::Lob, "long cross chip clear"),
    (Kind::Throw, "punt"),
    (Kind::Tackle, "poke steal defen"),
    (Kind::Knock, "dribbl chop touch"),
    (Kind::Pass, "through backheel"),
    (Kind::Shot, "shoot strike kick finish"),
];
/// The same for moves that have nothing to do with the ball.
const EXTERNAL_WORDS: &str = "sprint emote celebrat dance taunt wave salute jog walk crouch";

/// A move, with all that a playbook needs of it.
pub(super) struct SettledMove<'a> {
    pub listed: &'a ListedMove,
    pub moveset: String,
    pub kind: Option<Kind>,
    pub is_external: bool,
    /// Its position among the categories.
    pub category: usize,
    pub input: Option<String>,
    /// What tells it from another move on that input.
    pub when: Set<Condition>,
}

/// One of the eight categories, or of the team's.
pub(super) struct SettledCategory<'a> {
    pub name: String,
    pub base: Category,
    pub base_is_guessed: bool,
    pub class: Option<&'a ListedClass>,
}

impl SettledMove<'_> {
    pub fn kind_is_guessed(&self) -> bool {
        self.listed.kind.is_none() && !self.listed.is_external
    }
}

/// The eight categories and then the team's, and the moves. `shipped` is the guide to what is usual.
pub(super) fn settle<'a>(
    game: &'a ListedGame,
    shipped: &Playbook,
    notes: &mut Vec<Remark>,
) -> (Vec<SettledCategory<'a>>, Vec<SettledMove<'a>>) {
    let new =
        |name: String, base| SettledCategory { name, base, base_is_guessed: false, class: None };
    let mut categories: Vec<_> =
        Category::ALL.iter().map(|&it| new(it.name().into(), it)).collect();
    let mut positions: HashMap<_, _> =
        Category::NAMES.iter().map(|&it| it.to_owned()).zip(0..).collect();
    let mut position = |categories: &mut Vec<_>, class: &str| {
        *positions.entry(fold_case(&to_word(class))).or_insert_with(|| {
            categories.push(new(to_word(class), Category::Light));
            categories.len() - 1
        })
    };
    for class in &game.classes {
        let at = position(&mut categories, &class.name);
        categories[at].class = Some(class);
    }

    let (mut moves, mut bases) = (Vec::new(), HashMap::<usize, Vec<Category>>::new());
    for listed in &game.moves {
        let namesake =
            shipped.find(&listed.name.replace([' ', '_', '-'], "")).map(|id| &shipped[id]);
        let is_stated = listed.kind.is_some() || listed.is_external;
        let kind = if is_stated { listed.kind } else { guess_kind(listed, namesake, shipped) };
        let usual = namesake.filter(|it| Some(it.kind()) == kind).map(|it| it.category);
        let usual = usual.or_else(|| {
            commonest(
                shipped.moves().iter().filter(|it| Some(it.kind()) == kind).map(|it| it.category),
            )
        });
        let category = match &listed.class {
            Some(class) => position(&mut categories, class),
            None => listed.base.or(usual).unwrap_or(Category::Light).index(),
        };
        bases.entry(category).or_default().extend(usual);
        let moveset = listed.moveset.as_deref().unwrap_or(DEFAULT_MOVESET).to_owned();
        let (is_external, input) = (listed.is_external || kind.is_none(), listed.input.clone());
        moves.push(SettledMove {
            listed,
            moveset,
            kind,
            is_external,
            category,
            input,
            when: Set::EMPTY,
        });
    }
    let stated: HashMap<_, _> =
        moves.iter().filter_map(|it| Some((it.category, it.listed.base?))).collect();
    for (at, category) in categories.iter_mut().enumerate().skip(Category::COUNT) {
        let usual = commonest(bases.remove(&at).unwrap_or_default().into_iter());
        let named = || kind_in(&category.name).map(Kind::usual_category);
        category.base =
            stated.get(&at).copied().or(usual).or_else(named).unwrap_or(Category::Light);
        category.base_is_guessed = !stated.contains_key(&at);
    }
    unify_movesets(&mut moves);
    notes.extend(share_inputs(&mut moves, shipped));
    notes.extend(own_up(game.source, &categories, &moves));
    give_inputs(&mut moves);
    (categories, moves)
}

/// It is nothing for a move that looks external.
fn guess_kind(listed: &ListedMove, namesake: Option<&Move>, shipped: &Playbook) -> Option<Kind> {
    if let Some(namesake) = namesake {
        return Some(namesake.kind());
    }
    for name in
        [Some(&listed.name), listed.class.as_ref(), listed.moveset.as_ref()].into_iter().flatten()
    {
        let category =
            Category::from_name(&fold_case(name)).filter(|_| Some(name) == listed.class.as_ref());
        let members = shipped.moves().iter().filter(|it| Some(it.category) == category);
        match commonest(members.map(Move::kind)).or_else(|| kind_in(name)) {
            Some(kind) => return Some(kind),
            None if has_word(name, EXTERNAL_WORDS) => return None,
            None => {}
        }
    }
    Some(Kind::Knock)
}

fn kind_in(name: &str) -> Option<Kind> {
    let lower = name.to_lowercase();
    let fake = Some(Kind::Feint).filter(|_| has_word(name, KIND_WORDS[0].1));
    fake.or_else(|| Kind::ALL.iter().copied().rfind(|kind| lower.contains(kind.name())))
        .or_else(|| KIND_WORDS.iter().find(|(_, starts)| has_word(name, starts)).map(|it| it.0))
}

fn has_word(name: &str, starts: &str) -> bool {
    words(name).iter().any(|word| starts.split(' ').any(|start| word.starts_with(start)))
}

fn commonest<T: Named>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = vec![0_usize; T::ALL.len()];
    values.for_each(|value| counts[value.index()] += 1);
    let (at, &count) = counts.iter().enumerate().rev().max_by_key(|(_, count)| **count)?;
    (count > 0).then(|| T::ALL[at])
}

/// A note for each sort of guess.
fn own_up(
    source: &str,
    categories: &[SettledCategory<'_>],
    moves: &[SettledMove<'_>],
) -> Vec<Remark> {
    let named =
        |each: &SettledMove<'_>, guess: &str| format!("{} ({guess})", Truncated(&each.listed.name));
    let guessed = || moves.iter().filter(|it| it.kind_is_guessed());
    let kinds = guessed().filter_map(|it| Some(named(it, it.kind?.name())));
    let external = guessed().filter(|it| it.is_external).map(|it| Truncated(&it.listed.name));
    let unclassed = moves.iter().filter(|it| it.listed.class.is_none() && it.listed.base.is_none());
    let own = categories.iter().filter(|it| it.base_is_guessed);
    let lacks = |each: &SettledMove<'_>| {
        let class = categories[each.category].class;
        let is_given = |at: usize| {
            each.listed.timing[at].is_some() || class.is_some_and(|it| it.timing[at].is_some())
        };
        let missing: Vec<_> = TimingField::OWN
            .iter()
            .filter(|it| !is_given(it.index()))
            .map(|it| it.name())
            .collect();
        (!missing.is_empty()).then(|| named(each, &missing.join(", ")))
    };
    let keyless = moves.iter().any(|it| it.input.is_none() && !it.is_external);
    let all = [
        (format!("the {source} gives no kind, so it is a guess: "), some_of(kinds)),
        (
            "these look like moves that only your game plays, so they are `external`: ".into(),
            some_of(external),
        ),
        (
            format!("the {source} gives no category, so it is a guess: "),
            some_of(unclassed.map(|it| named(it, &categories[it.category].name))),
        ),
        (
            "your classes are categories, and what each extends is a guess: ".into(),
            some_of(own.map(|it| format!("{} ({})", Truncated(&it.name), it.base))),
        ),
        (
            format!("timing that the {source} does not give is the category's: "),
            some_of(moves.iter().filter_map(lacks)),
        ),
        (
            String::new(),
            if keyless { "moves with no `input` were given spare keys, in `movesets`" } else { "" }
                .into(),
        ),
    ];
    all.into_iter()
        .filter(|it| !it.1.is_empty())
        .map(|(lead, list)| Remark::new(lead + &list))
        .collect()
}

/// Gives a moveset that was typed in several ways the one that most of its rows have.
fn unify_movesets(moves: &mut [SettledMove<'_>]) {
    let key =
        |name: &str| name_key(name.chars().map(narrow).collect::<String>().trim_end_matches('.'));
    let (mut counts, mut commonest) = (HashMap::new(), HashMap::<_, (usize, String)>::new());
    for SettledMove { moveset, .. } in &*moves {
        let count = *counts.entry(moveset).and_modify(|count| *count += 1).or_insert(1);
        let best = commonest.entry(key(moveset)).or_default();
        if count > best.0 {
            *best = (count, moveset.clone());
        }
    }
    for each in moves {
        each.moveset = commonest[&key(&each.moveset)].1.clone();
    }
}

/// Lets moves that were given one input keep it. A volley or a shipped move's namesake gets its usual
/// conditions, and a move that was given no moveset gets one of its own.
fn share_inputs(moves: &mut [SettledMove<'_>], shipped: &Playbook) -> Option<Remark> {
    let conflicts = |moves: &[SettledMove<'_>]| {
        check::input_conflicts(moves.iter().map(|each| {
            let input = each.input.as_deref().filter(|_| !each.is_external).and_then(parse_chord);
            (
                each.moveset.clone(),
                input,
                each.kind.map_or(each.when, |kind| each.when.union(kind.needs())),
            )
        }))
    };
    let mut changed = BTreeSet::new();
    for at in conflicts(moves).into_iter().flat_map(<[usize; 2]>::from) {
        let each = &mut moves[at];
        let namesake = shipped.find(&each.listed.name).map(|id| &shipped[id]);
        let usual = namesake.filter(|it| Some(it.kind()) == each.kind).map(|it| it.form.when);
        let volley = (each.kind == Some(Kind::Volley)).then(|| Set::of(&[Condition::BallHigh]));
        each.when = usual.or(volley).unwrap_or(Set::EMPTY);
        changed.extend((each.when != Set::EMPTY).then_some(at));
    }
    for (_, later) in conflicts(moves) {
        let each = &mut moves[later];
        if each.listed.moveset.is_none() {
            each.moveset = crate::to_word(&each.listed.name);
            changed.insert(later);
        }
    }
    let names = some_of(changed.iter().map(|&at| Truncated(&moves[at].listed.name)));
    let note = format!(
        "these share an input with another move, so their `when` or their moveset is a guess: {names}"
    );
    (!changed.is_empty()).then(|| Remark::new(note))
}

fn give_inputs(moves: &mut [SettledMove<'_>]) {
    let keys =
        MODIFIERS.iter().flat_map(|it| SPARE_KEYS.split(' ').map(move |key| [it, key].concat()));
    let spare: Vec<Chord> = keys.filter_map(|text| parse_chord(&text)).collect();
    let stated =
        |it: &SettledMove<'_>| Some((it.moveset.clone(), parse_chord(it.input.as_ref()?)?));
    let mut taken: HashSet<_> = moves.iter().filter_map(stated).collect();
    for each in moves.iter_mut().filter(|each| each.input.is_none() && !each.is_external) {
        let free = spare.iter().find(|&&chord| taken.insert((each.moveset.clone(), chord)));
        each.input = free.map(Chord::to_string);
    }
}
