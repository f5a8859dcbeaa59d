//! What is said about a sheet or a module, with the cell or the line that it is about.

use std::fmt;

use setpiece_playbook::Printable;

/// Why a sheet was refused, or something worth knowing about one that was not.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// The row as a spreadsheet numbers it, from 1.
    pub row: Option<u32>,
    /// The column as a spreadsheet letters it, with its heading: `F (duration)`.
    pub column: Option<String>,
    /// The line, from 1, if it is about a Luau module.
    pub line: Option<u32>,
    /// What there is to say, in one line with no control characters.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
}

impl Remark {
    #[doc(hidden)]
    pub fn new(message: impl AsRef<str>) -> Self {
        let message = Printable(message.as_ref()).to_string();
        Self { row: None, column: None, line: None, message, help: None }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn help(self, help: impl AsRef<str>) -> Self {
        Self { help: Some(Printable(help.as_ref()).to_string()), ..self }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn in_line(self, line: u32) -> Self {
        Self { line: Some(line), ..self }
    }

    pub(crate) fn in_row(self, row: u32) -> Self {
        Self { row: Some(row), ..self }
    }

    /// Places it in the column at `index`, from 0.
    pub(crate) fn in_column(self, index: u32, heading: &str) -> Self {
        let heading = if heading.is_empty() { String::new() } else { format!(" ({heading})") };
        Self { column: Some(format!("{}{}", letters(index), Printable(&heading))), ..self }
    }
}

/// Shows the place and the message, without the help.
impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.row, &self.column) {
            (Some(row), Some(column)) => write!(f, "row {row}, column {column}: ")?,
            (Some(row), None) => write!(f, "row {row}: ")?,
            (None, Some(column)) => write!(f, "column {column}: ")?,
            (None, None) => self.line.map_or(Ok(()), |line| write!(f, "line {line}: "))?,
        }
        f.write_str(&self.message)
    }
}

/// A sheet that cannot be used, with every reason found.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", .problems.iter().map(Remark::to_string).collect::<Vec<_>>().join("; "))]
#[non_exhaustive]
pub struct Refusal {
    /// The reasons, in the order of the rows. There is at least one.
    pub problems: Vec<Remark>,
}

impl Refusal {
    pub(crate) fn of(mut problems: Vec<Remark>) -> Self {
        problems.sort_by_key(|problem| (problem.row, problem.line));
        Self { problems }
    }

    /// Passes only if there are no `problems`, and takes them if there are.
    #[doc(hidden)]
    pub fn if_any(problems: &mut Vec<Remark>) -> Result<(), Self> {
        if problems.is_empty() { Ok(()) } else { Err(Self::of(std::mem::take(problems))) }
    }
}

impl From<Remark> for Refusal {
    fn from(problem: Remark) -> Self {
        Self { problems: vec![problem] }
    }
}

/// `A` for 0, `Z` for 25, `AA` for 26.
pub(crate) fn letters(index: u32) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    (index / 26).checked_sub(1).map_or_else(String::new, letters) + last.encode_utf8(&mut [0; 4])
}

/// The first few of `items`, and a count of the rest.
pub fn some_of(items: impl IntoIterator<Item = impl fmt::Display>) -> String {
    const SHOWN: usize = 6;
    let mut items = items.into_iter();
    let first: Vec<_> = items.by_ref().take(SHOWN).map(|item| item.to_string()).collect();
    match items.count() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
