//! Reads `variant.toml`: whether its parent was found, and which of its moves it removes.

use setpiece_playbook::limits::MAX_PARENTS;

use crate::diagnostic::{Code, ProblemReport};
use crate::files::{BrokenChain, relative_folder};
use crate::syntax::{TomlDocument, TomlEntry};
use crate::text::Truncated;

const EXAMPLE: &str = "name the parent's folder from this one, as in `extends = \"../club\"`";

/// The items of `remove`, or nothing if the variant is without its parent. `broken` is why, if the
/// search for it went wrong.
pub(crate) fn read_variant<'a>(
    document: &'a TomlDocument<'a>,
    broken: Option<&BrokenChain>,
    report: &mut ProblemReport,
) -> Option<Vec<TomlEntry<'a>>> {
    let (root, known) = (document.root(), ["extends", "remove"]);
    let others = root.iter().filter(|entry| !known.contains(&entry.name));
    let misspelt: Vec<_> =
        others.filter_map(|it| it.unknown_key("variant.toml", known.into_iter(), report)).collect();
    let removed = root.get("remove").and_then(|entry| entry.list(report));

    let Some(entry) = root.get("extends") else {
        if !misspelt.contains(&"extends") && !document.lost_anything() {
            report
                .add(Code::MissingKey, document.place(), "the variant has no `extends`")
                .help(EXAMPLE);
        }
        return None;
    };
    let Some(written) = entry.as_text() else {
        entry.wrong_type("text", &format!("a variant has one parent: {EXAMPLE}"), report);
        return None;
    };
    if document.layer > 0 {
        return Some(removed.into_iter().flatten().collect());
    }
    let name = Truncated(written);
    let (code, message, help) = match broken {
        _ if relative_folder(written).is_none() => {
            (Code::MissingParent, format!("`{name}` is not a path from this folder"), EXAMPLE)
        }
        Some(BrokenChain::Unreadable(why)) => {
            (Code::MissingParent, format!("the parent `{name}` cannot be read: {why}"), EXAMPLE)
        }
        Some(BrokenChain::NotAPlaybook) => (
            Code::MissingParent,
            format!("`{name}` has no balance.toml or variant.toml, so it is not a playbook"),
            EXAMPLE,
        ),
        Some(BrokenChain::Cycle) => (
            Code::Cycle,
            format!("the variant extends itself, by way of `{name}`"),
            "a chain of variants must end at a playbook that has no variant.toml",
        ),
        Some(BrokenChain::TooLong) => (
            Code::LimitExceeded,
            format!("the chain of variants has more parents than the limit of {MAX_PARENTS}"),
            "extend a playbook that is nearer the start of the chain",
        ),
        None => (
            Code::MissingParent,
            format!("the parent `{name}` was not given to the compiler"),
            "read the variant with `Sources::from_folder`, or call `Sources::add_parent`",
        ),
    };
    report.add(code, entry.place, message).help(help);
    None
}
