//! The lines that each edit changes.

use serde_json::{Value as Json, json};
use setpiece_compiler::{Sources, compile};

use super::{open, open_on, set};

const VARIANT: (&str, &[u8]) = ("futsal/variant.toml", b"extends = \"../club\"\n");

fn row(op: &str, name: &str, more: Json) -> Json {
    let mut edit = json!({"op": op, "name": name, "key": "pose"});
    edit.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    edit
}

#[test]
fn a_value_changes_its_own_line_and_keeps_its_unit() {
    let club = open();
    let category = |name, values| json!({"op": "set", "of": {"category": name}, "values": values});
    for (edit, lines) in [
        (
            set("Shoot", json!({"speed": 130})),
            "club/movesets/Shoot.toml\n-speed = 125\n+speed = 130\n",
        ),
        (
            set("shoot", json!({"speed": "36 m/s"})),
            "club/movesets/Shoot.toml\n-speed = 130\n+speed = \"36 m/s\"\n",
        ),
        (
            set("Shoot", json!({"speed": 35.5 / 0.28})),
            "club/movesets/Shoot.toml\n-speed = \"36 m/s\"\n+speed = \"35.5 m/s\"\n",
        ),
        (set("Shoot", json!({"speed": null})), "club/movesets/Shoot.toml\n-speed = \"35.5 m/s\"\n"),
        (
            set("ToePoke", json!({"windup": 0.2})),
            "club/movesets/Shoot.toml\n-windup = \"15%\"\n+windup = \"20%\"\n",
        ),
        (
            set("Header", json!({"when": ["grounded"], "mirror": false})),
            "club/movesets/Shoot.toml\n+when = [\"grounded\"]\n+mirror = false\n",
        ),
        (
            category("dribble", json!({"cooldown": 0.35})),
            "club/balance.toml\n-cooldown = \"400ms\"\n+cooldown = \"350ms\"\n",
        ),
        (set("Tackle", json!({"cooldown": 2})), "club/balance.toml\n+Tackle = \"2s\"\n"),
        (
            set("Tackle", json!({"frequency": 5})),
            "club/balance.toml\n+\n+[frequencies]\n+Tackle = \"5Hz\"\n",
        ),
    ] {
        assert_eq!(club.lines(&edit), lines, "{edit}");
    }
}

#[test]
fn a_move_leaves_one_list_for_another_and_a_new_kind_drops_the_old_ones_keys() {
    let club = open();
    assert_eq!(
        club.lines(&set("Roulette", json!({"category": "aerial"}))),
        "club/balance.toml\n-moves = [\"Roulette\", \"Elastico\", \"Croqueta\"]\n+moves = [\"Elastico\", \"Croqueta\"]\n\
         -moves = [\"Header\", \"GlancingHeader\", \"DivingHeader\"]\n\
         +moves = [\"Header\", \"GlancingHeader\", \"DivingHeader\", \"Roulette\"]\n"
    );
    assert_eq!(
        club.edit(&set("Roulette", json!({"category": "aerial"}))).unwrap()["outcome"],
        "unchanged"
    );
    assert_eq!(
        club.lines(&set("Shoot", json!({"kind": "curl"}))),
        "club/movesets/Shoot.toml\n-kind = \"shot\"\n+kind = \"curl\"\n-tap_power = 0.8\n"
    );
}

#[test]
fn replacing_a_formula_asks_first_unless_another_takes_its_place() {
    let rows = b"[moves.Own]\nkind = \"shot\"\npose = [{ at = \"Shoot.windup\", head = [\"Shoot.spread\", 0] }]\n";
    let club = open_on("club", &[("club/movesets/Own.toml", rows)]);
    let before = club.files();
    for (edit, formula) in [
        (set("Rainbow", json!({"cooldown": 1})), "dribble.cooldown * 3"),
        (set("Rainbow", json!({"cooldown": "1s"})), "dribble.cooldown * 3"),
        (set("Rainbow", json!({"cooldown": null})), "dribble.cooldown * 3"),
        (row("set_row", "Own", json!({"row": 0, "values": {"at": 0.1}})), "Shoot.windup"),
        (row("set_row", "Own", json!({"row": 0, "values": {"head": [9, 0]}})), "Shoot.spread"),
    ] {
        let answer = club.edit_at(&0.into(), &edit, false).unwrap();
        assert_eq!(
            (&answer["outcome"], &answer["formulas"]),
            (&json!("ask"), &json!([formula])),
            "{edit}"
        );
    }
    assert!(club.files() == before);
    for edit in [
        set("Rainbow", json!({"cooldown": "dribble.cooldown * 4"})),
        row("set_row", "Own", json!({"row": 0, "values": {"head": [4, 7]}})),
    ] {
        assert_eq!(club.edit_at(&0.into(), &edit, false).unwrap()["outcome"], "saved");
    }
    assert!(club.text("club/movesets/Own.toml").contains("head = [\"Shoot.spread\", 7]"));
}

#[test]
fn rows_are_edited_in_the_notation_that_they_have() {
    let headed = b"[moves.Own]\nkind = \"shot\"\n\n[[moves.Own.pose]]\nat = \"10%\" # early\nhead = [1, 2]\n\n[moves.Last]\nkind = \"pass\"\n";
    let club = open_on("club", &[("club/movesets/Own.toml", headed)]);
    for (edit, lines) in [
        (
            row(
                "set_row",
                "Rabona",
                json!({"row": 1, "values": {"right_leg": [50, -25], "torso": null}}),
            ),
            "-  { at = 0.3, right_leg = [42, -25], torso = [-6, 10] },\n+  { at = 0.3, right_leg = [50, -25] },\n",
        ),
        (
            row("add_row", "Rabona", json!({"at": 0.2, "like": 1})),
            "+  { at = 0.2, right_leg = [50, -25] },\n",
        ),
        (row("add_row", "Rabona", json!({"at": 0.9})), "+  { at = 0.9 },\n"),
        (
            row("remove_row", "Rabona", json!({"row": 0})),
            "-  { at = 0, right_leg = [-50, 15], left_arm = [0, 70], right_arm = [0, 50] },\n",
        ),
        (row("add_row", "Rabona", json!({"at": 0})), "+  { at = 0 },\n"),
        (
            row("add_row", "ToePoke", json!({"at": 0.5})),
            "-pose = [{ at = 0, right_leg = [52, 0] }]\n+pose = [\n+  { at = 0, right_leg = [52, 0] },\n+  { at = 0.5 },\n+]\n",
        ),
        (
            row("set_row", "Own", json!({"row": 0, "values": {"at": 0.2}})),
            "-at = \"10%\" # early\n+at = \"20%\" # early\n",
        ),
        (
            row("add_row", "Own", json!({"at": 0.5, "like": 0})),
            "+[[moves.Own.pose]]\n+at = 0.5\n+head = [1, 2]\n+\n",
        ),
        (
            row("remove_row", "Own", json!({"row": 0})),
            "-at = \"20%\" # early\n-head = [1, 2]\n-\n-[[moves.Own.pose]]\n",
        ),
    ] {
        assert_eq!(club.lines(&edit).split_once('\n').unwrap().1, lines, "{edit}");
    }
    club.lines(&row("remove_row", "Own", json!({"row": 0})));
    assert_eq!(
        club.text("club/movesets/Own.toml"),
        "[moves.Own]\nkind = \"shot\"\npose = []\n\n[moves.Last]\nkind = \"pass\"\n"
    );

    let kinds = club.control("Header", "pose")["value"].clone();
    club.lines(&row("add_row", "Header", json!({"at": 0.95})));
    let rows = club.control("Header", "pose")["value"].clone();
    assert_eq!(
        rows.as_array().unwrap().split_last().unwrap(),
        (&json!({"at": 0.95}), &kinds.as_array().unwrap()[..])
    );
}

#[test]
fn an_item_of_a_list_changes_alone_and_a_new_first_row_goes_above_the_old_ones_comment() {
    let fields = b"[fields.waits]\ntype = \"number\"\ndescription = \"Pauses.\"\nunit = \"s\"\nlist = true\ndefault = [\n  \"250ms\", # first\n  \"500ms\", # second\n]\n";
    let own = b"[moves.Own]\nkind = \"shot\"\npose = [\n  # Late.\n  { at = 0.5, head = [\"2 * 3\", 0] },\n]\n";
    let club = open_on("club", &[("club/fields.toml", fields), ("club/movesets/Own.toml", own)]);
    let item = |at: usize, value: Json| json!({"op": "set_item", "name": "Own", "key": "fields.waits", "item": at, "value": value});
    for edit in [
        item(1, json!(0.6)),
        item(2, json!(1)),
        item(3, json!(2)),
        item(2, Json::Null),
        row("add_row", "Own", json!({"at": 0})),
    ] {
        club.lines(&edit);
    }
    assert_eq!(
        club.text("club/movesets/Own.toml"),
        "[moves.Own]\nkind = \"shot\"\npose = [\n  { at = 0 },\n  # Late.\n  { at = 0.5, head = [\"2 * 3\", 0] },\n]\n\
         fields.waits = [\n  \"250ms\", # first\n  \"600ms\", # second\n  2,\n]\n"
    );
    let removal = row("remove_row", "Own", json!({"row": 1}));
    assert_eq!(
        club.edit_at(&club.view("")["revision"], &removal, false).unwrap()["formulas"],
        json!(["2 * 3"])
    );
}

#[test]
fn a_line_that_has_a_former_name_is_found_though_the_playbook_has_errors() {
    let club = open_on("club", &[("club/movesets/Odd.toml", b"[moves.Odd]\nkind = \"voley\"\n")]);
    club.replace(
        "club/movesets/Dribble.toml",
        "[moves.DragBack]",
        "[moves.Pull]\nformerly = [\"DragBack\"]",
    );
    let lines = club.lines(&set("Pull", json!({"cooldown": 0.8})));
    assert_eq!(lines, "club/balance.toml\n-DragBack = \"700ms\"\n+DragBack = \"800ms\"\n");
}

#[test]
fn a_copy_plays_as_its_move_does_and_removing_it_leaves_every_byte_as_it_was() {
    let fields = b"[fields.cost]\ntype = \"number\"\ndescription = \"Its price.\"\ndefault = 1\n";
    let club = open_on("club", &[("club/fields.toml", fields)]);
    club.lines(&set("Rainbow", json!({"fields.cost": "Shoot.fields.cost * 4"})));
    let before = club.files();
    club.lines(
        &json!({"op": "copy_move", "name": "Rainbow", "new": "Arc \"é\"", "input": "shift+f"}),
    );
    let [mut copy, original] =
        ["Arc \"é\"", "Rainbow"].map(|it| club.view(it)["chosen"]["played"].clone());
    assert_eq!(std::mem::replace(&mut copy["values"]["input"], "F".into()), "Shift+F");
    assert_eq!(copy, original);
    for (key, formula) in
        [("cooldown", "dribble.cooldown * 3"), ("fields.cost", "Shoot.fields.cost * 4")]
    {
        assert_eq!(club.control("Arc \"é\"", key)["text"], formula);
    }
    club.lines(&json!({"op": "remove_move", "name": "Arc \"é\""}));
    assert!(club.files() == before);
}

#[test]
fn a_new_moveset_comes_and_goes_with_its_only_move() {
    let club = open();
    let add = |name, moveset| json!({"op": "add_move", "name": name, "moveset": moveset, "kind": "lob", "category": "flair", "input": "E"});
    let before = club.files();
    club.lines(&add("Scoop", "Tricks"));
    assert_eq!(
        club.text("club/movesets/Tricks.toml"),
        "[moves.Scoop]\nkind = \"lob\"\ninput = \"E\"\n"
    );
    assert!(club.refusal(&add("scoop", "Other")).contains("`Scoop` already"));
    assert!(club.refusal(&add("Clash", "tricks")).contains("`Clash`"));
    for moveset in ["../../escaped", "a/b", "..\\b", ".hidden", "", " ", "C:x", "x.bak"] {
        assert!(club.refusal(&add("Other", moveset)).starts_with("a moveset's name"), "{moveset}");
    }
    club.lines(&json!({"op": "remove_move", "name": "Scoop"}));
    assert!(club.files() == before);
}

#[test]
fn a_removed_move_takes_its_comment_timing_and_ranges_unless_a_formula_needs_it() {
    let expect = b"[moves.DragBack]\nuses = { min = 1 }\n\n[match]\ngoals = { min = 1 }\n";
    let club = open_on("club", &[("club/expect.toml", expect)]);
    let lines = club.lines(&json!({"op": "remove_move", "name": "DragBack"}));
    for gone in
        ["-DragBack = \"700ms\"", "-uses = { min = 1 }", "-# Rolls the ball back under the sole."]
    {
        assert!(lines.contains(gone), "{lines}");
    }
    assert!(club.text("club/movesets/Dribble.toml").contains("[0, 10] }]\n\n# Over your own head"));
    assert_eq!(
        club.refusal(&json!({"op": "remove_move", "name": "Bicycle"})),
        "`Bicycle` is still needed by `Scorpion = \"Bicycle.cooldown\"` in balance.toml; change that first"
    );
}

#[test]
fn a_variant_shows_what_it_inherits_and_only_its_own_files_change() {
    let futsal = open_on("futsal", &[VARIANT]);
    let speed = futsal.control("Shoot", "speed");
    assert_eq!(
        (&speed["source"], &speed["origin"], &speed["can_clear"]),
        (&json!("parent"), &json!("../club/movesets/Shoot.toml:11"), &json!(false))
    );
    assert_eq!(
        futsal.edit_at(&0.into(), &set("Rainbow", json!({"cooldown": 1})), false).unwrap()["outcome"],
        "ask"
    );
    for edit in [
        set("Shoot", json!({"speed": 90})),
        set("Shoot", json!({"category": "strike", "duration": 0.4})),
        row("set_row", "Rabona", json!({"row": 1, "values": {"at": 0.4}})),
        json!({"op": "copy_move", "name": "Rabona", "new": "Second", "input": ""}),
        json!({"op": "rename_move", "name": "Trivela", "new": "Outside"}),
        set("Outside", json!({"bend": -5})),
        json!({"op": "remove_move", "name": "Outside"}),
        json!({"op": "remove_move", "name": "DragBack"}),
    ] {
        assert!(!futsal.lines(&edit).contains("club/"), "{edit}");
    }
    assert_eq!(
        futsal.text("futsal/variant.toml"),
        "extends = \"../club\"\nremove = [\"Trivela\", \"DragBack\"]\n"
    );
    let playbook =
        compile(&Sources::from_folder(&futsal.path("futsal")).unwrap()).playbook.unwrap();
    assert_eq!(playbook.moves().len(), 59);
    let second = playbook.entry("Second").unwrap();
    assert_eq!((second.form.pose[1].at, second.form.mobility), (0.4, 0.5));
}

#[test]
fn an_edit_that_brings_an_error_is_refused_and_one_that_mends_an_error_is_not() {
    let broken = b"[moves.Odd]\nkind = \"voley\"\n\n[moves.Fast]\nkind = \"shot\"\nspeed = 900\n";
    let club = open_on(
        "club",
        &[
            ("club/movesets/Odd.toml", broken),
            ("club/movesets/Torn.toml", b"[moves.Torn]\nkind = \"shot\"\n= 3\n"),
        ],
    );
    assert!(club.refusal(&set("Shoot", json!({"speed": 301}))).contains("300"));
    assert!(
        club.refusal(&set("Torn", json!({"speed": 30})))
            .starts_with("`movesets/Torn.toml` needs a text editor first, for line 3")
    );
    club.replace("club/movesets/Torn.toml", "= 3\n", "speed = 3\n");
    assert_eq!(club.control("Fast", "speed")["text"], "900");
    club.lines(&set("Fast", json!({"speed": 90})));
    let mut problem = club.view("Odd")["overview"]["problems"][0].clone();
    assert_eq!(problem["move"], "Odd");
    (problem["op"], problem["title"]) = ("fix".into(), problem["fixes"][0].clone());
    assert_eq!(
        club.lines(&problem),
        "club/movesets/Odd.toml\n-kind = \"voley\"\n+kind = \"volley\"\n"
    );
    assert_eq!(club.view("Odd")["overview"]["is_valid"], true);
}

#[test]
fn any_run_of_edits_keeps_the_playbook_valid_and_its_encoding_and_is_undone_to_the_byte() {
    let shipped = Sources::builtin();
    let text = |path| shipped.decoded_text(path).unwrap().replace('\n', "\r\n");
    let wide: Vec<_> = format!("\u{feff}{}", text("movesets/Dribble.toml"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let marked = format!("\u{feff}{}", text("balance.toml").trim_end());
    for (seed, folder) in [(1, "club"), (2, "futsal")] {
        let files = [
            ("club/movesets/Dribble.toml", &wide[..]),
            ("club/balance.toml", marked.as_bytes()),
            VARIANT,
        ];
        let (opened, mut dice) = (open_on(folder, &files), fastrand::Rng::with_seed(seed));
        let (before, mut saved) = (opened.files(), 0);
        let mut names = ["Rainbow", "Roulette", "StepOver", "Dribble"].map(str::to_owned).to_vec();
        for step in 0..60 {
            let (name, new, share) =
                (dice.choice(&names).unwrap().clone(), format!("New {step}"), dice.f64());
            let key = if dice.bool() { "pose" } else { "path" };
            let edit = match dice.u8(..10) {
                0 => set(&name, json!({"hitbox": 1.0 + share, "duration": 0.2 + share})),
                1 => set(&name, json!({"category": dice.choice(["light", "flair", "strike"])})),
                2 => set(&name, json!({"kind": dice.choice(["skill", "feint", "knock"])})),
                3 => set(&name, json!({"pose": null, "duration": null})),
                4 => {
                    json!({"op": "add_row", "name": name, "key": key, "at": share, "like": dice.choice([None, Some(0)])})
                }
                5 => json!({"op": "remove_row", "name": name, "key": key, "row": dice.u8(..2)}),
                6 => row("set_row", &name, json!({"row": 0, "values": {"head": [share, -3]}})),
                7 => json!({"op": "copy_move", "name": name, "new": new, "input": ""}),
                8 => json!({"op": "rename_move", "name": name, "new": new}),
                _ if name.starts_with("New") => json!({"op": "remove_move", "name": name}),
                _ => continue,
            };
            let Ok(answer) = opened.edit(&edit) else { continue };
            saved += usize::from(answer["outcome"] == "saved");
            names.retain(|it| {
                *it != name
                    || !["rename_move", "remove_move"].contains(&edit["op"].as_str().unwrap())
            });
            names.extend(answer["show"].as_str().map(str::to_owned));
            let overview = opened.view("")["overview"].clone();
            assert_eq!(overview["is_valid"], true, "seed {seed}: {edit}");
            assert_eq!(
                overview["moves"].as_array().unwrap().len(),
                56 + names.len(),
                "seed {seed}: {edit}"
            );
        }
        assert!(saved > 30, "seed {seed}: {saved}");
        let balance = opened.text("club/balance.toml");
        assert!(balance.starts_with('\u{feff}') && !balance.replace("\r\n", "").contains('\n'));
        (0..saved).for_each(|_| {
            assert_eq!(opened.ask(json!({"ask": "undo"})).unwrap()["outcome"], "saved")
        });
        assert!(opened.files() == before, "seed {seed}");
    }
}
