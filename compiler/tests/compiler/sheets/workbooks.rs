//! A workbook means what it shows.

use std::io::{Cursor, Write};

use setpiece_playbook::Category;
use setpiece_playbook::limits::MAX_SOURCE_BYTES;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;
use crate::support::{minimal, named};

const SLOWER: [(&str, &str); 1] = [("* 3\"\n", "* 3\"\nSlide = 2.25\n")];
const FILTER: &str = "<autoFilter ref=\"A1:B9\"><filterColumn colId=\"0\"/></autoFilter>";

#[derive(Default)]
struct Tab {
    /// Rows of cells between `|`. A row that starts with `~` is hidden, a cell that starts with `*`
    /// has the workbook's format, one with `-` is struck through, and one with `<` is XML.
    rows: String,
    /// XML around the cells.
    before: &'static str,
    after: String,
    is_hidden: bool,
}

fn tab(rows: &str) -> Tab {
    Tab { rows: rows.to_owned(), ..Tab::default() }
}

impl Tab {
    fn merged(self, ranges: &str) -> Self {
        let each: String =
            ranges.split(' ').map(|it| format!("<mergeCell ref=\"{it}\"/>")).collect();
        Self { after: format!("<mergeCells>{each}</mergeCells>"), ..self }
    }

    fn xml(&self) -> String {
        let cell = |text: &str| {
            let style =
                ["*", "-"].iter().position(|it| text.starts_with(it)).map_or(0, |at| at + 1);
            match &text[style.min(1)..] {
                "" => "<c/>".to_owned(),
                xml if xml.starts_with(['<', ' ']) => xml.to_owned(),
                it if it.parse::<f64>().is_ok() => format!("<c s=\"{style}\"><v>{it}</v></c>"),
                it => format!("<c s=\"{style}\" t=\"inlineStr\"><is><t>{it}</t></is></c>"),
            }
        };
        let row = |line: &str| {
            let cells: String = line.trim_start_matches('~').split('|').map(cell).collect();
            format!("<row hidden=\"{}\">{cells}</row>", line.starts_with('~'))
        };
        let (Self { before, after, .. }, rows) =
            (self, self.rows.lines().map(row).collect::<String>());
        format!("<worksheet>{before}<sheetData>{rows}</sheetData>{after}</worksheet>")
    }

    fn file(self) -> Vec<u8> {
        workbook(&[self], "General")
    }
}

fn workbook(tabs: &[Tab], format: &str) -> Vec<u8> {
    let (mut listed, mut links, mut parts) = (String::new(), String::new(), Vec::new());
    for (at, tab) in tabs.iter().enumerate() {
        let state = if tab.is_hidden { "hidden" } else { "visible" };
        listed += &format!("<sheet name=\"Tab{at}\" state=\"{state}\" r:id=\"r{at}\"/>");
        links += &format!(
            "<Relationship Id=\"r{at}\" Type=\"/worksheet\" Target=\"worksheets/{at}.xml\"/>"
        );
        parts.push((format!("xl/worksheets/{at}.xml"), tab.xml()));
    }
    let root = "<Relationship Id=\"r\" Target=\"xl/workbook.xml\" Type=\"http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument\"/>";
    for (path, links) in [("_rels/.rels", root), ("xl/_rels/workbook.xml.rels", &links)] {
        parts.push((path.into(), format!("<Relationships>{links}</Relationships>")));
    }
    parts.push((
        "xl/workbook.xml".into(),
        format!("<workbook><sheets>{listed}</sheets></workbook>"),
    ));
    let code = format.replace('"', "&quot;").replace('<', "&lt;");
    let styles = format!(
        "<styleSheet><numFmts><numFmt numFmtId=\"164\" formatCode=\"{code}\"/></numFmts>\
        <fonts><font></font><font><strike/></font></fonts><cellXfs><xf numFmtId=\"0\" fontId=\"0\"/>\
        <xf numFmtId=\"164\" fontId=\"0\"/><xf numFmtId=\"0\" fontId=\"1\"/></cellXfs></styleSheet>"
    );
    parts.push(("xl/styles.xml".into(), styles));
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, xml) in parts {
        zip.start_file(path, SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn slide(cells: &str) -> Tab {
    tab(&format!("move|cooldown\nSlide|{cells}"))
}

#[test]
fn a_number_is_in_the_unit_that_its_format_shows_with_all_its_digits() {
    for (format, value, seconds) in [
        ("0\" ms\"", "350", 0.35),
        ("0\\ \\m\\s", "350", 0.35),
        ("#,##0\" ms\"", "2250", 2.25),
        ("General\" ticks\"", "21", 0.35),
        ("0.0\"s\"", "0.35", 0.35),
        ("0.0,\" s\"", "350", 0.35),
        ("[<10]0.00\" s\";0\" ms\"", "350", 0.35),
        ("[<10]0.00\" s\";0\" ms\"", "2", 2.0),
        ("0.00;-0.00;\"-\"", "0", 0.0),
        ("_(* #,##0.00_)", "0.35", 0.35),
        ("0.00", "0.354", 0.354),
        ("0.##\" s\"", "2", 2.0),
        ("0.0 \"sec.\"", "2", 2.0),
        ("@\" ms\"", "'350", 0.35),
    ] {
        let bytes = workbook(&[slide(&format!("*{value}"))], format);
        assert_eq!(cooldowns(&bytes).unwrap(), [("Slide".to_owned(), seconds)], "{format}");
        let playbook = built_from(imported(&bytes, &minimal()));
        assert_eq!(named(&playbook, "Slide").timing.cooldown.seconds(), seconds, "{format}");
    }
    let numbered = workbook(&[tab("move|cooldown\n*7|1")], "\"Trick \"00");
    assert_eq!(cooldowns(numbered).unwrap(), [("Trick 07".to_owned(), 1.0)]);
}

#[test]
fn a_format_that_shows_something_else_is_refused() {
    for (format, cell, expected) in [
        ("0%", "*0.35", "`35%` is not a cooldown"),
        ("0\" frames\"", "*9", "`9 frames` is not a cooldown"),
        ("\"ms \"0", "*9", "`ms 9` is not a cooldown"),
        (";;;", "*9", "a value that its format hides"),
        ("mm:ss", "*0.5", "a date or a time of day"),
        ("General", "-9", "a value that is struck through"),
    ] {
        let refusal = import(workbook(&[slide(cell)], format), &minimal()).unwrap_err().to_string();
        assert!(refusal.starts_with("row 2, column B") && refusal.contains(expected), "{refusal}");
    }
}

#[test]
fn a_merged_cell_is_in_every_row_and_column_that_it_covers() {
    // LibreOffice keeps what a covered cell held, as `9` here.
    let rows = "moveset|move|category|cooldown|duration\n\
        Attacks\nBoots|Jab|strike|0.6\n|Hook||9\n|Sweep";
    let bytes = tab(rows).merged("A2:E2 A3:A5 C3:C5 D3:E5").file();
    let playbook = started(bytes).unwrap();
    assert_eq!((playbook.moves().len(), playbook.movesets()), (3, &["Boots".to_owned()][..]));
    for each in playbook.moves() {
        let times = [each.timing.cooldown, each.timing.duration].map(|time| time.seconds());
        assert_eq!((each.category, times), (Category::Strike, [0.6; 2]));
    }

    let bytes = tab("move|cooldown\nSlide|2.25\nShoot").merged("B2:B3").file();
    let playbook = built_from(imported(bytes, &minimal()));
    assert_eq!(named(&playbook, "Shoot").timing.cooldown.seconds(), 2.25);

    let wide_name = tab("move|kind|cooldown\nSlide||2.25").merged("A2:B2");
    assert_edits(wide_name.file(), &minimal(), &SLOWER);
    let two_rows =
        tab("move|Timing\n|cooldown|notes\nSlide|2.25").merged("A1:A2 B1:C1 D9:XFD1048576");
    assert_edits(two_rows.file(), &minimal(), &SLOWER);
}

#[test]
fn what_is_hidden_is_left_out_and_an_edit_in_it_is_refused() {
    let hide_b =
        |rows| Tab { before: "<cols><col min=\"2\" max=\"2\" hidden=\"1\"/></cols>", ..tab(rows) };
    let old_tab = Tab { is_hidden: true, ..slide("9") };
    for bytes in [
        tab("move|cooldown\n~Slide|9\n~Gone|1\nSlide|2.25").file(),
        hide_b("move|cooldown|CD\nSlide|9|2.25").file(),
        workbook(&[old_tab, slide("2.25")], "General"),
    ] {
        assert_edits(&bytes, &minimal(), &SLOWER);
        assert_eq!(cooldowns(&bytes).unwrap(), [("Slide".to_owned(), 2.25)]);
    }
    for hidden in [tab("move|cooldown\n~Slide|9"), hide_b("move|cooldown\nSlide|9")] {
        let refusal = import(hidden.file(), &minimal()).unwrap_err().to_string();
        assert!(
            refusal.starts_with("row 2, column B (cooldown): this cell is hidden"),
            "{refusal}"
        );
    }
    let filtered = Tab { after: FILTER.into(), ..tab("move|cooldown\n~Jab|1\nHook|2") };
    let refusal = cooldowns(filtered.file()).unwrap_err().to_string();
    assert_eq!(refusal, "row 2: this row is hidden, perhaps only by a filter");

    // Hiding the base of the merge does not take it away.
    let stale = hide_b("move|as_exported|cooldown\nSlide|challenge 9s 0.4s 5Hz|9");
    assert_edits(stale.file(), &minimal(), &[]);
}

#[test]
fn a_formula_gives_its_result_and_a_far_cell_costs_nothing() {
    let cells = "<c><f>0.75*3</f><v>2.2500000000000004</v></c><c r=\"XFD1048576\"><v>1</v></c>";
    assert_edits(slide(cells).file(), &minimal(), &SLOWER);
}

#[test]
fn one_of_several_tabs_must_be_chosen() {
    let bytes = workbook(&[slide("1"), slide("2.25")], "General");
    let refusal = Sheet::read(&bytes, None).unwrap_err();
    assert_eq!(refusal.to_string(), "several tabs list moves: `Tab0`, `Tab1`");
    let sheet = Sheet::read(&bytes, Some("tab1")).unwrap();
    let import = sheet::import(&sheet, &minimal().into_iter().collect()).unwrap();
    assert!(import.contents.unwrap().ends_with(b"Slide = 2.25\n"));
}

#[test]
fn a_workbook_that_cannot_be_used_is_refused_by_its_cause() {
    let inflating = slide(&" ".repeat(MAX_SOURCE_BYTES)).file();
    assert!(inflating.len() < MAX_SOURCE_BYTES / 10);
    for (bytes, expected) in [
        (inflating, "unpacked, the workbook is over the limit of 8 MiB"),
        (slide("<c t=\"e\"><v>#REF!</v></c>").file(), "the cell holds the error #REF!"),
        (slide("<c t=\"d\"><v>2026-02-01</v></c>").file(), "the cell holds a date"),
        (slide("<c><f>1+1</f></c>").file(), "a formula that was saved without its result"),
        (slide("").file()[..200].to_vec(), "it is damaged"),
    ] {
        let refusal = import(bytes, &minimal()).unwrap_err().to_string();
        assert!(refusal.contains(expected), "{refusal}");
    }
}
