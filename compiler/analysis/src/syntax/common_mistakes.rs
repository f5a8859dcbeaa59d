//! Reports a broken statement, with advice for the mistakes that people new to TOML make.

use super::statements::TomlStatement;
use super::windows::{SyntaxError, WINDOW};
use crate::diagnostic::{Code, ProblemReport, SourcePlace};
use crate::text::Truncated;

pub(super) fn explain(
    file: usize,
    text: &str,
    statement: &TomlStatement,
    error: &SyntaxError,
    report: &mut ProblemReport,
) {
    let written = &text[statement.span.clone()];
    // A longer statement was not typed by hand, so it gets no advice.
    let mistake = Some(written).filter(|it| it.len() <= WINDOW).and_then(|written| {
        odd_character(written).or_else(|| match statement.header {
            Some(_) => in_header(written),
            None => in_key_value(written),
        })
    });
    let (span, message, help) = match mistake {
        Some(CommonMistake { part, message, help }) => {
            let start = part.as_ptr().addr() - written.as_ptr().addr();
            (start..start + part.len(), message.to_owned(), Some(help))
        }
        None => (error.span.clone().unwrap_or(0..written.len()), reworded(&error.message), None),
    };
    let offset = statement.span.start;
    let place = SourcePlace::new(file, offset + span.start..offset + span.end);
    let problem = report.add(Code::Syntax, place, message);
    if let Some(help) = help {
        problem.help(help);
    }
}

/// A known mistake in `part`, which is a slice of the statement.
struct CommonMistake<'a> {
    part: &'a str,
    message: &'static str,
    help: String,
}

fn mistake<'a>(
    part: &'a str,
    message: &'static str,
    help: impl Into<String>,
) -> Option<CommonMistake<'a>> {
    Some(CommonMistake { part, message, help: help.into() })
}

/// The parser's message in the words that the rest of the diagnostics use.
fn reworded(message: &str) -> String {
    message
        .replace("array elements, expected `,`", "array elements")
        .replace("invalid basic string", "text is not closed")
        .replace("invalid literal string", "text is not closed")
        .replace("array elements", "the items of a list")
        .replace("array table", "header")
        .replace("unclosed table", "unclosed header")
        .replace("array", "list")
}

/// What word processors, chat programs and merges leave behind.
fn odd_character(written: &str) -> Option<CommonMistake<'_>> {
    if ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].iter().any(|mark| written.starts_with(mark)) {
        let help = "keep one side of the conflict, and delete the marker lines";
        return mistake(written, "a merge conflict was left in the file", help);
    }
    if written.starts_with("```") {
        return mistake(written, "a Markdown code fence was pasted in", "delete this line");
    }
    if written.starts_with("//") || written.starts_with("--") || written.starts_with(';') {
        return mistake(written, "this is not a TOML comment", "start a comment with `#`");
    }
    // Between straight quotes, any character is fair.
    let mut outside = written.split('"').step_by(2);
    if let Some(part) =
        outside.clone().find_map(|part| part.matches(['“', '”', '„', '‘', '’']).next())
    {
        return mistake(part, "this is a curly quote", "use straight quotes: \"");
    }
    let invisible = |c: char| {
        (c.is_whitespace() || c.is_control() || matches!(c, '\u{200b}' | '\u{feff}'))
            && !matches!(c, ' ' | '\t' | '\n')
    };
    let part = outside.find_map(|part| part.matches(invisible).next())?;
    let code = part.chars().next().map_or(0, u32::from);
    let help = format!("delete it (U+{code:04X}), or type a plain space in its place");
    mistake(part, "there is an invisible character here", help)
}

fn in_header(written: &str) -> Option<CommonMistake<'_>> {
    if !written.starts_with('[') {
        let help = format!("write `[{}]`", Truncated(written.trim_end_matches(']')));
        return mistake(written, "a header needs square brackets", help);
    }
    let name = written.strip_prefix("[moves.")?.strip_suffix(']')?.trim();
    if name.is_empty() || name.contains(['"', '\'', '[', ']']) {
        return None;
    }
    let message = "a name with spaces, accents or signs needs quotes";
    mistake(name, message, format!("write `[moves.\"{}\"]`", Truncated(name)))
}

fn in_key_value(written: &str) -> Option<CommonMistake<'_>> {
    let Some((key, value)) = written.split_once('=') else {
        let help = match written.split_once([':', ' ']) {
            Some((key, value)) if value.split_whitespace().count() <= 2 => {
                format!("write `{} = {}`", Truncated(key), Truncated(value.trim()))
            }
            _ => "a line is `key = value`, a `[header]` or a `# comment`".to_owned(),
        };
        return mistake(written, "this line has no `=`", help);
    };
    let (key, value) = (key.trim(), value.trim());
    let write = |value: &str| format!("write `{} = {}`", Truncated(key), Truncated(value));
    let is_bare = |c: char| c.is_ascii_alphanumeric() || "_-.\"'".contains(c);
    if !key.contains(['"', '\'', '[', ']', '{']) && !key.chars().all(is_bare) {
        let message = "a name with spaces, accents or signs needs quotes";
        return mistake(key, message, format!("write `\"{}\"`", Truncated(key)));
    }
    if value.is_empty() {
        return mistake(key, "this key has no value", "give it one, or remove the line");
    }
    if key.is_empty() || value.contains(['"', '\'', '{', '}', '=', '\n']) {
        return None;
    }
    if let Some(items) = value.strip_prefix('[') {
        let word = items.split([',', ']']).map(str::trim).find(|item| item.parse::<f64>().is_err());
        let word = word.filter(|word| word.starts_with(char::is_alphabetic))?;
        return mistake(word, "text needs quotes", format!("write `\"{}\"`", Truncated(word)));
    }
    let lower = value.to_ascii_lowercase();
    let flag = match lower.as_str() {
        "true" | "yes" | "on" => Some("true"),
        "false" | "no" | "off" => Some("false"),
        _ => None,
    };
    if let Some(flag) = flag {
        return mistake(value, "a switch is `true` or `false`", write(flag));
    }
    if let Some(value_only) = value.strip_suffix([',', ';']).filter(|v| v.parse::<f64>().is_ok()) {
        return mistake(
            &value[value_only.len()..],
            "a line ends with its value",
            write(value_only),
        );
    }
    let pointed = value.replacen(',', ".", 1);
    match pointed.parse::<f64>() {
        Ok(_) if crate::text::could_be_thousands(value) => {
            let help = format!("{}, or `{pointed}` for decimals", write(&value.replace(',', "")));
            mistake(value, "a number without quotes cannot hold a comma", help)
        }
        Ok(number) if pointed != value => mistake(
            value,
            "a number without quotes needs a decimal point",
            write(&number.to_string()),
        ),
        Ok(number) => {
            mistake(value, "this is not how TOML writes a number", write(&number.to_string()))
        }
        Err(_) => {
            mistake(value, "text, units and formulas need quotes", write(&format!("\"{value}\"")))
        }
    }
}
