//! Finds a tab's hidden rows and columns, which calamine does not report.

use std::collections::{HashMap, HashSet};
use std::io::{self, Read};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::XlsxArchive;
use crate::file::grid::CellGrid;

/// The path in the archive of each tab's cells, by the tab's name.
pub(crate) fn parts(archive: &mut XlsxArchive<'_>) -> io::Result<HashMap<String, String>> {
    let is_workbook = |link: &&Relationship| link.kind.ends_with("/officeDocument");
    let root = links(archive, "", "")?;
    let path = &root.values().find(is_workbook).ok_or(io::ErrorKind::NotFound)?.path;
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |at| at + 1));
    let (links, mut parts) = (links(archive, folder, name)?, HashMap::new());
    elements(&part(archive, path)?, |name, element| {
        if name == "sheet"
            && let Some(link) = links.get(&attribute(element, "id").unwrap_or_default())
        {
            parts.extend(attribute(element, "name").map(|tab| (tab, link.path.clone())));
        }
    })?;
    Ok(parts)
}

/// Marks in `grid` what the tab's `xml` hides.
pub(crate) fn mark(xml: &[u8], grid: &mut CellGrid) -> io::Result<()> {
    let (mut rows, mut number, mut views) = (HashSet::new(), 0_u32, false);
    elements(xml, |name, element| {
        let whole = |key| attribute(element, key).and_then(|text| text.parse::<u32>().ok());
        let is_hidden = |size| {
            matches!(attribute(element, "hidden").as_deref(), Some("1" | "true"))
                || attribute(element, size).is_some_and(|text| text.parse() == Ok(0.0))
        };
        match name {
            "row" => {
                number = whole("r").unwrap_or(number.saturating_add(1));
                rows.extend(is_hidden("ht").then_some(number));
            }
            "col" if is_hidden("width") => {
                let [first, last] = ["min", "max"].map(|end| whole(end)?.checked_sub(1));
                grid.hidden_columns.extend(first.zip(last).map(|(first, last)| first..=last));
            }
            // A saved view's filter is not the one in force. A table's is in another part.
            "customSheetViews" => views = true,
            "filterColumn" => grid.is_filtered |= !views,
            "tablePart" => grid.is_filtered = true,
            _ => {}
        }
    })?;
    grid.rows.iter_mut().for_each(|row| row.is_hidden = rows.contains(&row.number));
    Ok(())
}

/// The bytes at `path`, whose letter case does not count.
pub(crate) fn part(archive: &mut XlsxArchive<'_>, path: &str) -> io::Result<Vec<u8>> {
    let is_it = |name: &str| name.replace('\\', "/").eq_ignore_ascii_case(path);
    let search = || archive.file_names().position(|name| name.is_ok_and(|name| is_it(&name)));
    let index = archive.index_for_name(path).or_else(search);
    let mut bytes = Vec::new();
    archive.by_index(index.ok_or(io::ErrorKind::NotFound)?)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

struct Relationship {
    kind: String,
    path: String,
}

/// What the part `name` in `folder` refers to, by each link's id.
fn links(
    archive: &mut XlsxArchive<'_>,
    folder: &str,
    name: &str,
) -> io::Result<HashMap<String, Relationship>> {
    let mut links = HashMap::new();
    elements(&part(archive, &format!("{folder}_rels/{name}.rels"))?, |_, element| {
        if let [Some(id), Some(kind), Some(target)] =
            ["Id", "Type", "Target"].map(|key| attribute(element, key))
        {
            let path = target.strip_prefix('/').map_or(format!("{folder}{target}"), str::to_owned);
            links.insert(id, Relationship { kind, path });
        }
    })?;
    Ok(links)
}

/// Calls `each` with every element and its name, less any namespace.
fn elements(xml: &[u8], mut each: impl FnMut(&str, &BytesStart<'_>)) -> io::Result<()> {
    let (mut reader, mut buffer) = (Reader::from_reader(xml), Vec::new());
    reader.config_mut().check_end_names = false;
    loop {
        match reader.read_event_into(&mut buffer).map_err(io::Error::other)? {
            Event::Start(element) | Event::Empty(element) => {
                each(element.local_name().as_ref(), &element);
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
        buffer.clear();
    }
}

fn attribute(element: &BytesStart<'_>, key: &str) -> Option<String> {
    let found = element.attributes().flatten().find(|it| it.key.local_name().as_ref() == key)?;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}
