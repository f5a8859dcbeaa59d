//! Plain-text tables for a terminal.

use unicode_width::UnicodeWidthStr;

/// Lines up rows, with the first `text_columns` to the left and the numbers to the right.
pub fn table<const N: usize>(rows: &[[String; N]], text_columns: usize) -> String {
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let cell = |(column, text): (usize, &String)| {
        let padding = " ".repeat(widths[column] - text.width());
        if column < text_columns { format!("{text}{padding}") } else { format!("{padding}{text}") }
    };
    let line = |row: &[String; N]| row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ");
    rows.iter().map(|row| line(row) + "\n").collect()
}
