//! Names in cells, written so that a spreadsheet neither runs them nor turns them into numbers.

use setpiece_analysis::is_invisible;

/// Makes a spreadsheet take the rest of a cell as text.
const GUARD: char = '\'';
const ESCAPE: &str = "\\u{";

/// How months start in the commonest languages of spreadsheets, which read `Mar 5` as a date.
const MONTHS: &str = "january januar janvier enero gennaio february februar février fevereiro \
    march märz mrz mars marzo april avril abril may mai mayo maggio june juni juin junio giugno \
    july juli juillet julio luglio august août agosto september septembre settembre october \
    oktober ottobre outubro november december dezember décembre diciembre";
const TRUTHS: &str = "true false wahr falsch vrai faux verdadero verdadeiro vero falso";

/// The cell for `name`. Any name at risk gets a leading `'`, after which `\u{…}` stands for a
/// character that would not survive the trip.
pub(crate) fn escape_name(name: &str) -> String {
    let fragile = |at: usize, c: char| {
        let is_last = at + c.len_utf8() == name.len();
        (is_invisible(c) && c != '\n') || (is_last && c.is_whitespace())
    };
    let is_plain = name.starts_with(char::is_alphabetic)
        && !reads_as_value(name)
        && !name.char_indices().any(|(at, c)| fragile(at, c));
    if is_plain {
        return name.to_owned();
    }
    let mut cell = String::from(GUARD);
    for (at, c) in name.char_indices() {
        match fragile(at, c) || name[at..].starts_with(ESCAPE) {
            true => cell.extend(c.escape_unicode()),
            false => cell.push(c),
        }
    }
    cell
}

/// The name that [`escape_name`] made `cell` from.
pub(crate) fn unescape_name(cell: &str) -> String {
    let Some(guarded) = cell.strip_prefix(GUARD) else { return cell.to_owned() };
    let mut parts = guarded.split(ESCAPE);
    let mut name = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let escaped = part.split_once('}').and_then(|(digits, rest)| {
            Some((char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest))
        });
        name += &match escaped {
            Some((c, rest)) => format!("{c}{rest}"),
            None => format!("{ESCAPE}{part}"),
        };
    }
    name
}

fn reads_as_value(name: &str) -> bool {
    let name = name.to_lowercase();
    let (word, rest) = name.split_at(name.find(|c: char| !c.is_alphabetic()).unwrap_or(name.len()));
    if rest.is_empty() {
        return TRUTHS.split(' ').any(|truth| truth == word);
    }
    word.chars().count() >= 3
        && MONTHS.split(' ').any(|month| month.starts_with(word))
        && !rest.contains(char::is_alphabetic)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_at_risk_is_escaped() {
        for name in ["Shoot", "Power Shot 2", "Marker 5", "Été", "シュート", "a\\u{41}", "a\nb"]
        {
            assert_eq!(escape_name(name), name);
        }
        for name in ["=1+1", "+a", "-a", "@a", "007", "1/2", "", "TRUE", "Mar 5", "SEPT2", "'a"] {
            assert_eq!(escape_name(name), format!("'{name}"));
        }
        assert_eq!(escape_name("a\r\\u{41} "), "'a\\u{d}\\u{5c}u{41}\\u{20}");
    }
}
