//! Finds the line of source that each value came from, and what its formula refers to.

use setpiece_playbook::{Category, Named, Printable, fold_case};

use super::text::row_key;
use super::{Block, Line, Resolved, ranges};
use crate::compile::trace;
use crate::diagnostic::{Label, Locator, Place};
use crate::files::{File, Role, Sources};
use crate::read::Field;
use crate::scope::{Scope, Symbol};
use crate::syntax::{Entry, Node};

/// Where a value is written.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub at: Label,
    /// The quantity or the formula, if it is a number written as text.
    pub written: Option<String>,
    pub inputs: Vec<Input>,
}

/// A value that a formula refers to.
#[derive(Clone, Debug)]
pub(crate) struct Input {
    /// As a formula spells it.
    pub name: String,
    /// The move whose own cooldown it is, unless it is a category's value or a rule.
    pub of_move: Option<String>,
}

impl Resolved {
    /// Adds what only the sources that the playbook was compiled from can tell: the file and line
    /// of each value, and the ranges in `expect.toml`.
    #[must_use]
    pub fn traced(mut self, sources: &Sources) -> Self {
        let mut path = String::new();
        let stated = trace(sources, |files, scope| {
            path.extend(files.iter().find(|file| file.role == Role::Expect).map(|file| file.path));
            Origins::new(files, scope).fill(&mut self);
        });
        self.ranges = stated.map(|stated| ranges::lines(&stated, &path));
        self
    }
}

struct Origins<'s, 'a> {
    scope: &'s Scope<'a>,
    locator: Locator<'s>,
}

impl<'s, 'a> Origins<'s, 'a> {
    fn new(files: &'s [File<'s>], scope: &'s Scope<'a>) -> Self {
        Self { scope, locator: Locator::new(files) }
    }

    fn fill(mut self, resolved: &mut Resolved) {
        let scope = self.scope;
        for &category in Category::ALL {
            for &field in Field::ALL {
                let key = format!("{category}.{}", field.name());
                self.set(&mut resolved.categories, &key, scope.balance.timing(category, field));
            }
        }
        for rule in &scope.rules.all {
            let key = format!("{}.{}", rule.section, rule.key.name);
            self.set(&mut resolved.rules, &key, rule.stated);
        }
        for (at, member) in scope.roster.members.iter().enumerate() {
            if let Some(block) = resolved.moves.get_mut(&fold_case(member.entry.name)) {
                self.one_move(at, block);
            }
        }
    }

    fn one_move(&mut self, member: usize, Block { values, .. }: &mut Block) {
        let (balance, header) = (self.scope.balance, self.scope.roster.members[member].entry);
        self.place(values, "moveset", Some(header.key));
        self.place(values, "category", balance.listed(member));
        for &field in Field::ALL {
            let own = balance.cooldown(member).filter(|_| field == Field::Cooldown);
            let stated = own.or_else(|| balance.timing(balance.category(member)?, field));
            self.set(values, field.name(), stated);
        }
        for entry in header.as_table().unwrap_or_default().iter() {
            self.set(values, entry.name, Some(entry));
            for (at, row) in entry.list(&mut Default::default()).into_iter().flatten().enumerate() {
                self.place(values, &row_key(entry.name, at), Some(row.place));
            }
        }
    }

    fn place<'l>(
        &mut self,
        lines: &'l mut [Line],
        key: &str,
        place: Option<Place>,
    ) -> Option<&'l mut Line> {
        let line = lines.iter_mut().find(|line| line.key == key)?;
        let at = self.locator.label(place?, String::new());
        line.origin = Some(Box::new(Origin { at, written: None, inputs: Vec::new() }));
        Some(line)
    }

    fn set(&mut self, lines: &mut [Line], key: &str, entry: Option<Entry<'a>>) {
        let Some(entry) = entry else { return };
        let line = self.place(lines, key, Some(entry.key)).filter(|line| line.json.is_number());
        let origin = line.and_then(|line| line.origin.as_mut());
        let (Some(origin), Node::Text(written)) = (origin, entry.value) else { return };
        origin.written = Some(Printable(written.trim()).to_string());
        let input = |symbol| Input {
            name: Printable(&self.scope.name(symbol)).to_string(),
            of_move: match symbol {
                Symbol::Cooldown(at) => Some(self.scope.roster.members[at].entry.name.to_owned()),
                _ => None,
            },
        };
        origin.inputs = self.scope.inputs(entry).into_iter().map(input).collect();
    }
}
