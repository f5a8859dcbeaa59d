//! However a spreadsheet saved it, a sheet means the same.

use setpiece_playbook::limits::MAX_SOURCE_BYTES;

use super::*;
use crate::support::minimal;

const CHANGES: [(&str, &str); 2] =
    [("\"250ms\"", "\"300ms\""), ("* 3\"\n", "* 3\"\nSlide = 2.25\n")];

fn edited() -> Rows {
    Rows::of(&minimal()).set(&["dribble"], DURATION, "0.3").set(&["Slide"], COOLDOWN, "2.25")
}

#[test]
fn csv_is_read_in_every_dialect() {
    let (plain, mut reversed) = (edited().csv(), edited());
    reversed.0.iter_mut().for_each(|row| row.reverse());
    let continental = edited().joined(";").replace('.', ",");
    let utf16 = format!("\u{feff}{}", edited().joined("\t"));
    let dialects: [Vec<u8>; 11] = [
        format!("\u{feff}{}", continental.replace('\n', "\r\n")).into(),
        format!("sep=;\nMoves, by name;;\n;;\n\n{}", continental.replace('\n', "\n;;;\n")).into(),
        format!("\"{}\"", edited().joined("\",\"").trim_end().replace('\n', "\"\r\"")).into(),
        edited().joined(" , ").into(),
        plain.to_uppercase().into(),
        reversed.csv().into(),
        format!("{plain}Total,,,,19.6,9.5,94.5,\n").into(),
        plain.replace("2.25", "２．２５").into(),
        format!("{plain}{plain}").into(),
        [b"Caf\xe9 timings\n", plain.as_bytes()].concat(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for dialect in dialects {
        assert_edits(dialect, &minimal(), &CHANGES);
    }
}

/// Both were saved by LibreOffice Calc, with a title row, an empty row and two decimals shown.
#[test]
fn what_libreoffice_saves_is_read() {
    assert_edits(include_bytes!("../../fixtures/sheets/edited.xlsx"), &minimal(), &CHANGES);
    assert_edits(include_bytes!("../../fixtures/sheets/edited-de.csv"), &minimal(), &CHANGES);
}

#[test]
fn a_heading_gives_its_column_a_unit() {
    for heading in ["Cooldown (ms)", "cooldown_ms", "CD in milliseconds", "cooldown\n;[ms]"] {
        assert_edits(format!("Name;{heading}\nSlide;2250\n"), &minimal(), &CHANGES[1..]);
    }
    for (sheet, expected) in [
        ("move;cd (ms)\nSlide;2,250\n", "row 2, column B (cd (ms)): `2,250` is ambiguous"),
        ("move;cd (ms)\nSlide;2.250\n", "row 2, column B (cd (ms)): `2.250` is ambiguous"),
        ("move;cd (frames)\nSlide;9\n", "row 1, column B (cd (frames)): `frames` is not a unit"),
        ("move;cooldown;Cooldown\nSlide;1;2\n", "row 1, column C (Cooldown): column B gives"),
    ] {
        let refusal = import(sheet, &minimal()).unwrap_err().to_string();
        assert!(refusal.starts_with(expected), "{refusal}");
    }
}

#[test]
fn text_is_utf8_unless_a_mark_or_the_caller_says_otherwise() {
    let names = |bytes: &[u8], label| {
        let start = sheet::start(&Sheet::read_encoded(bytes, None, label)?)?;
        Ok::<_, Refusal>(built_from(start.files.into_iter().collect()).moves()[0].name.clone())
    };
    let gbk = b"move,kind\n\xc9\xe4\xc3\xc5,shot\n";
    assert_eq!(names(gbk, "GBK").unwrap(), "射门");
    assert_eq!(names("\u{feff}move,kind\n射门,shot\n".as_bytes(), "gbk").unwrap(), "射门");
    assert_eq!(names(b"move,kind,# notes\nJab,shot,caf\xe9\n# caf\xe9\n", "utf-8").unwrap(), "Jab");
    assert!(names(gbk, "gkb").unwrap_err().to_string().contains("no encoding `gkb`"));
    for (bytes, place) in
        [(&gbk[..], "row 2, column A"), (b"move,cd (\xb5s)\nA,9\n", "row 1, column B")]
    {
        let problem = names(bytes, "utf-8").unwrap_err().problems.remove(0);
        assert!(problem.to_string().starts_with(place) && problem.message.contains("not UTF-8"));
        assert!(
            ["--encoding", "save as CSV UTF-8"].map(|it| problem
                .help
                .as_ref()
                .unwrap()
                .contains(it))
                == [true; 2]
        );
    }
}

#[test]
fn a_quote_that_is_left_open_is_refused_at_its_row() {
    let sheet = |first, last| format!("move,cooldown,notes\r\n\r\nA,1,{first}\r\nB,2,{last}");
    for (text, row) in [
        (sheet("\"quick", "slow\r\n"), 3),
        (sheet("\"quick", "\"slow\"\r\n"), 3),
        (sheet("\"quick", "reach 6\"\r\n"), 3),
        (sheet("\"two\r\nlines\"", "\"slow"), 4),
    ] {
        let refusal = cooldowns(text).unwrap_err().to_string();
        assert_eq!(refusal, format!("row {row}, column C: a quote opens here and is not closed"));
    }
    for note in ["\"a\n\"\"b\"\"\" ", "5\" high", "\"so\" called"] {
        assert_eq!(cooldowns(sheet(note, note)).unwrap().len(), 2, "{note}");
    }
}

#[test]
fn headings_that_are_not_known_are_named_beside_those_that_are() {
    let problem =
        cooldowns("Season 2\nCommand;Name;Recovery\n1;Jab;19\n").unwrap_err().problems.remove(0);
    assert!(
        problem.to_string().starts_with("row 2: the headings are `Command`, `Name`, `Recovery`")
    );
    assert!(problem.help.unwrap().contains("`cooldown` (cd, recharge)"));
    for heading in ["Cooldwn", "Base cooldown"] {
        let refusal = cooldowns(format!("move,kind,{heading}\nJab,shot,2\n")).unwrap_err();
        assert!(refusal.to_string().contains("this looks like the cooldown"), "{refusal}");
    }
    for heading in ["# Base cooldown", "#cooldown", "Stun duration"] {
        let found = cooldowns(format!("move,kind,{heading}\nJab,shot,2\n")).unwrap();
        assert_eq!(found, cooldowns("move,kind\nJab,shot\n").unwrap());
    }
}

#[test]
fn a_file_that_cannot_be_used_is_refused_by_its_cause() {
    for (bytes, expected) in [
        (vec![b','; MAX_SOURCE_BYTES + 1], "the sheet is over the limit of 8 MiB"),
        (vec![b'x'; 200_000], "row 1, column A: the cell is over the limit of 128 KiB"),
        (vec![b','; 20_000], "more columns than the limit of 16384"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1".to_vec(), "an old .xls workbook"),
        (b"\x89PNG\0\0".to_vec(), "not a workbook, and it is not UTF-8 text"),
        (Vec::new(), "the sheet is empty"),
        (b"move,cooldown,duration\nSlide,1".to_vec(), "row 2: the file ends in the middle"),
        (b"move,cooldown\n".to_vec(), "lists no moves"),
        (b"move,kind\nSlide,slide\n".to_vec(), "no `category`, `cooldown`"),
    ] {
        let refusal = import(bytes, &minimal()).unwrap_err().to_string();
        assert!(refusal.contains(expected), "{refusal}");
    }
}
