//! Input up to each limit compiles, and input past it is refused by name.

use setpiece_compiler::{Code, Severity, Sources, compile};
use setpiece_playbook::Micros;
use setpiece_playbook::limits::{MAX_MOVES, MAX_SOURCE_BYTES};

use crate::support::{SHOOT, built, codes, move_with, named, playbook_with, rendered};

#[track_caller]
fn assert_refused(sources: &Sources, limit: &str) {
    let error = &compile(sources).diagnostics[0];
    assert_eq!(error.code, Code::LimitExceeded, "{}", error.message);
    assert!(error.message.contains(&format!("limit of {limit}")), "{}", error.message);
}

/// `Shoot`, and `count` more named `M0` and so on.
fn many(count: usize, head: &str) -> Sources {
    let moves: String = (0..count).map(|n| format!("[moves.M{n}]\nkind = \"trap\"\n")).collect();
    playbook_with(&[("movesets/Many.toml", &moves), ("balance.toml", head)])
}

/// Each move's cooldown is the next one's, and the last one's is `last`.
fn chain(last: &str) -> Sources {
    let end = MAX_MOVES - 2;
    let links: String =
        (0..end).map(|n| format!("M{n} = \"M{}.cooldown + 1ms\"\n", n + 1)).collect();
    many(MAX_MOVES - 1, &format!("[cooldowns]\n{links}M{end} = \"{last}\"\n"))
}

#[test]
fn the_most_moves_compile_even_as_one_chain_of_formulas() {
    let playbook = built(&chain("0"));
    assert_eq!(playbook.moves().len(), MAX_MOVES);
    assert_eq!(named(&playbook, "M0").timing.cooldown, Micros(4_094_000));
    assert_refused(&many(MAX_MOVES, ""), "4096");
}

#[test]
fn the_longest_cycle_is_one_short_error() {
    let compilation = compile(&chain("M0.cooldown"));
    assert_eq!(compilation.count(Severity::Error), 1);
    let message = &compilation.diagnostics[0].message;
    assert!(message.ends_with("M8.cooldown -> (4087 more steps) -> M0.cooldown"), "{message}");
}

#[test]
fn thousands_of_errors_are_all_kept_and_fifty_are_shown() {
    let lines: String = (0..3000).map(|n| format!("Mx{n} = 1\n")).collect();
    let compilation = compile(&many(3000, &format!("[cooldowns]\n{lines}")));
    assert_eq!(compilation.count(Severity::Error), 3000);
    assert_eq!(compilation.diagnostics[0].help.as_deref(), Some("did you mean `M0`?"));
    let output = rendered(&compilation);
    assert_eq!(output.matches("error[unknown-move]").count(), 50);
    assert!(output.contains("and 8950 more") && !output.contains("warning["));
}

#[test]
fn endless_errors_end() {
    assert_refused(&move_with(&format!("when = [{}]", "1,".repeat(20_001))), "20000");
    assert_refused(&move_with(&"?\n".repeat(5001)), "5000");
    assert_refused(&move_with(&"speed = 1\n".repeat(5002)), "5000");
}

#[test]
fn too_many_tables_or_values_are_refused_before_they_are_parsed() {
    let tables = format!("pose = [{}]", "{},".repeat(80_000));
    assert_refused(&playbook_with(&[("rules.toml", &tables), ("expect.toml", &tables)]), "150000");
    let keys: String = (0..20_000).map(|n| format!("k{n}.a.a.a.a.a.a.a.a = 1\n")).collect();
    assert_refused(&move_with(&keys), "150000");
    // A bracket that is left open must not hide them.
    assert_refused(&move_with(&format!("pose = [\n{keys}")), "150000");
    assert_refused(&move_with(&format!("when = [{}]", "1,".repeat(1_500_000))), "1500000");
}

#[test]
fn a_file_that_is_fetched_again_and_again_counts_once() {
    let mut sources = playbook_with(&[]);
    let comment = || Ok::<_, &str>([b"#".as_slice(), &vec![b' '; MAX_SOURCE_BYTES - 1]].concat());
    (0..9).for_each(|_| sources.add_with("rules.toml", MAX_SOURCE_BYTES as u64, comment));
    assert!(sources.files().any(|(path, _)| path == "rules.toml"));
}

#[test]
fn a_file_past_a_size_limit_is_not_even_fetched() {
    let never = || -> Result<Vec<u8>, &str> { panic!("fetched") };
    let mut sources = playbook_with(&[]);
    sources.add_with("rules.toml", MAX_SOURCE_BYTES as u64 + 1, never);
    assert_refused(&sources, "8 MiB");

    let mut sources = playbook_with(&[]);
    let comment = || Ok::<_, &str>([b"#".as_slice(), &vec![b' '; MAX_SOURCE_BYTES - 1]].concat());
    for n in 0..8 {
        sources.add_with(&format!("movesets/B{n}.toml"), MAX_SOURCE_BYTES as u64, comment);
    }
    sources.add_with("movesets/C.toml", 1, never);
    assert_refused(&sources, "64 MiB");
}

#[test]
fn nesting_is_bounded_in_formulas_and_in_toml() {
    let formula = |depth| format!("speed = \"{}1{}\"", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(codes(&move_with(&formula(32))), []);
    let dotted = ["a"; 70].join(".");
    for lines in [
        formula(33),
        format!("speed = \"{}1\"", "-".repeat(1000)),
        format!("pose = {}", "[".repeat(100_000)),
        format!("{} = 1", ["a"; 100_000].join(".")),
        format!("pose = {}1{}", format!("{{ {dotted} = ").repeat(70), "}".repeat(70)),
    ] {
        assert_refused(&move_with(&lines), "32");
    }
    // The deepest trees that are let through must not overflow the stack either.
    let short_keys = format!("{{\n{} = ", ["a"; 9].join(".")).repeat(80);
    assert_eq!(
        codes(&move_with(&format!("pose = {short_keys}1{}", "}".repeat(80)))),
        [Code::WrongType]
    );
    let deepest = format!("{{ {} = ", ["a"; 33].join(".")).repeat(32);
    assert_eq!(
        codes(&move_with(&format!("pose = {deepest}1{}", "}".repeat(32)))),
        [Code::WrongType]
    );
}

#[test]
fn names_formulas_and_rows_have_a_longest() {
    let named = |length| {
        playbook_with(&[(
            "movesets/B.toml",
            &SHOOT.replace("Shoot", &format!("\"{}\"", "é".repeat(length))),
        )])
    };
    assert_eq!(built(&named(255)).moves().len(), 2);
    assert_refused(&named(256), "255");
    assert_refused(&move_with(&format!("speed = \"{}1\"", "0+".repeat(512))), "1024");
    assert_refused(&move_with(&format!("pose = [{}]", "{},".repeat(9))), "8");
}

#[test]
fn a_long_file_has_its_one_error_where_it_is() {
    let moves: String = (0..3000).map(|n| format!("M{n} = {{ kind = \"trap\" }},\n")).collect();
    let tables: String = (0..3000).map(|n| format!("[moves.M{n}]\nkind = \"trap\"\n")).collect();
    for (text, line) in [
        (format!("moves = {{\n{moves}Last = {{ kind = trap }} }}"), 3002),
        (format!("{tables}speed = 1_000ms\n"), 6001),
        (format!("[moves.First]\nkind = \"trap\"\nwhen = [\n{tables}"), 3),
    ] {
        let compilation = compile(&playbook_with(&[("movesets/Many.toml", &text)]));
        let first = &compilation.diagnostics[0];
        assert_eq!((first.code, first.at.line), (Code::Syntax, line));
        assert_eq!(compilation.count(Severity::Error), 1, "{}", rendered(&compilation));
    }
}

#[test]
fn once_too_much_is_broken_no_more_files_are_read() {
    let (commas, mut sources) = (",".repeat(100_000), playbook_with(&[]));
    (0..9).for_each(|n| sources.add(&format!("movesets/B{n}.toml"), commas.as_str()));
    assert_eq!(codes(&sources), [Code::Syntax, Code::Syntax, Code::LimitExceeded, Code::Syntax]);
}

#[test]
fn a_teams_own_things_compile_up_to_their_limits() {
    let each =
        |count: usize, line: &dyn Fn(usize) -> String| (0..count).map(line).collect::<String>();
    let words = |count| each(count, &|n| format!("\"w{n}\","));
    let field = |keys: String| {
        playbook_with(&[("fields.toml", &format!("[fields.a]\ndescription = \"A.\"\n{keys}"))])
    };
    let cases: [(usize, &dyn Fn(usize) -> Sources); 6] = [
        (64, &|count| {
            playbook_with(&[(
                "balance.toml",
                &each(count, &|n| format!("[categories.c{n}]\nextends = \"light\"\n")),
            )])
        }),
        (64, &|count| {
            let line = |n| {
                format!(
                    "fields.f{n} = {{ type = \"boolean\", description = \"A.\", default = true }}\n"
                )
            };
            playbook_with(&[("fields.toml", &each(count, &line))])
        }),
        (64, &|count| field(format!("type = \"text\"\nlist = true\ndefault = [{}]", words(count)))),
        (256, &|count| {
            field(format!("type = \"choice\"\nrequired = false\nchoices = [{}]", words(count)))
        }),
        (1024, &|count| field(format!("type = \"text\"\ndefault = \"{}\"", "é".repeat(count)))),
        (16, &|count| move_with(&format!("formerly = [{}]", words(count)))),
    ];
    for (limit, sources) in cases {
        setpiece_playbook::Playbook::from_bytes(built(&sources(limit)).as_bytes()).unwrap();
        assert_refused(&sources(limit + 1), &limit.to_string());
    }
    let unit =
        |count| field(format!("type = \"number\"\ndefault = 1\nunit = \"{}\"", "x".repeat(count)));
    assert_eq!(codes(&unit(setpiece_playbook::limits::MAX_UNIT_CHARS)), []);
    assert!(rendered(&compile(&unit(17))).contains("limit of 16"));
    let number = |value| codes(&field(format!("type = \"integer\"\ndefault = {value}")));
    assert_eq!(
        [number(10u64.pow(15)), number(10u64.pow(15) + 1)],
        [vec![], vec![Code::OutOfRange]]
    );
}
