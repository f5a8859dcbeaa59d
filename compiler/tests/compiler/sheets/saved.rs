//! However a spreadsheet saved it, a sheet means the same.

use std::io::{Cursor, Write};

use setpiece_playbook::limits::MAX_SOURCE_BYTES;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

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

/// A workbook with a tab for each of `rows`: the header, and that row's cells after `Slide`.
fn workbook(rows: &[&str]) -> Vec<u8> {
    let text = |text: &str| format!("<c t=\"inlineStr\"><is><t>{text}</t></is></c>");
    let (mut tabs, mut links, mut parts) = (String::new(), String::new(), Vec::new());
    for (at, cells) in rows.iter().enumerate() {
        tabs += &format!("<sheet name=\"Tab{at}\" r:id=\"r{at}\"/>");
        links += &format!(
            "<Relationship Id=\"r{at}\" Type=\"/worksheet\" Target=\"worksheets/{at}.xml\"/>"
        );
        let (head, name) = (text("move") + &text("cooldown"), text("Slide"));
        let data = format!("<sheetData><row>{head}</row><row>{name}{cells}</row></sheetData>");
        parts.push((format!("xl/worksheets/{at}.xml"), format!("<worksheet>{data}</worksheet>")));
    }
    let root = "<Relationship Id=\"r\" Target=\"xl/workbook.xml\" Type=\"http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument\"/>";
    for (path, links) in [("_rels/.rels", root), ("xl/_rels/workbook.xml.rels", &links)] {
        parts.push((path.into(), format!("<Relationships>{links}</Relationships>")));
    }
    parts.push(("xl/workbook.xml".into(), format!("<workbook><sheets>{tabs}</sheets></workbook>")));
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, xml) in parts {
        zip.start_file(path, SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_workbooks_formula_gives_its_result_and_a_far_cell_costs_nothing() {
    let cells = "<c><f>0.75*3</f><v>2.2500000000000004</v></c><c r=\"XFD1048576\"><v>1</v></c>";
    assert_edits(workbook(&[cells]), &minimal(), &CHANGES[1..]);
}

#[test]
fn one_of_several_tabs_must_be_chosen() {
    let bytes = workbook(&["<c><v>1</v></c>", "<c><v>2.25</v></c>"]);
    let refusal = Sheet::read(&bytes, None).unwrap_err();
    assert_eq!(refusal.to_string(), "several tabs list moves: `Tab0`, `Tab1`");
    let sheet = Sheet::read(&bytes, Some("tab1")).unwrap();
    let import = sheet::import(&sheet, &minimal().into_iter().collect()).unwrap();
    assert!(import.contents.unwrap().ends_with(b"Slide = 2.25\n"));
}

#[test]
fn a_file_that_cannot_be_used_is_refused_by_its_cause() {
    let inflating = workbook(&[&" ".repeat(MAX_SOURCE_BYTES)]);
    assert!(inflating.len() < MAX_SOURCE_BYTES / 10);
    for (bytes, expected) in [
        (inflating, "unpacked, the workbook is over the limit of 8 MiB"),
        (vec![b','; MAX_SOURCE_BYTES + 1], "the sheet is over the limit of 8 MiB"),
        (
            workbook(&["<c t=\"e\"><v>#REF!</v></c>"]),
            "B (cooldown): the cell holds the error #REF!",
        ),
        (workbook(&["<c t=\"d\"><v>2026-02-01</v></c>"]), "the cell holds a date"),
        (workbook(&["<c><f>1+1</f></c>"]), "a formula that was saved without its result"),
        (workbook(&[""])[..200].to_vec(), "it is damaged"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1".to_vec(), "an old .xls workbook"),
        (b"\x89PNG\0\0".to_vec(), "neither a workbook nor text"),
        (Vec::new(), "no header row"),
        (b"move,cooldown,duration\nSlide,1".to_vec(), "row 2: the file ends in the middle"),
        (b"move,cooldown\n".to_vec(), "lists no moves"),
        (b"move,kind\nSlide,slide\n".to_vec(), "no `category`, `cooldown`"),
    ] {
        let refusal = import(bytes, &minimal()).unwrap_err().to_string();
        assert!(refusal.contains(expected), "{refusal}");
    }
}
