//! Plain-text tables for a terminal.

use unicode_width::UnicodeWidthStr;

/// Lines up rows, with the first `text_columns` to the left and the numbers to the right.
pub fn table<Cells: AsRef<[String]>>(rows: &[Cells], text_columns: usize) -> String {
    let rows: Vec<_> = rows.iter().map(Cells::as_ref).collect();
    let widest =
        |column| rows.iter().filter_map(|row| row.get(column)).map(|it: &String| it.width()).max();
    let widths: Vec<_> = (0..).map_while(widest).collect();
    let cell = |(column, text): (usize, &String)| {
        let padding = " ".repeat(widths[column] - text.width());
        if column < text_columns { format!("{text}{padding}") } else { format!("{padding}{text}") }
    };
    let line = |row: &[String]| row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ");
    rows.iter().map(|row| line(row) + "\n").collect()
}
