//! Follows the statements at the top level of a module, and casts doubt where it cannot.

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use full_moon::ast::punctuated::Punctuated;
use full_moon::ast::{Block, Expression, FunctionBody, LastStmt, Stmt, Suffix, Var};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use setpiece_sheets::Remark;

use crate::effects::{Effects, name};
use crate::values::{Doubt, Key, Module, Slot, TableId, Value};

/// Entries that are copied or looked through, and bytes of text that are made, for one module.
const MAX_WORK: usize = 2_000_000;

pub(crate) struct Follower<'a> {
    pub text: &'a str,
    pub module: Module,
    /// For each open block, the positions of its variables. The first has the globals.
    scopes: Vec<HashMap<String, usize>>,
    work: usize,
}

pub(crate) fn follow(block: &Block, text: &str) -> Result<Module, Remark> {
    let mut follower =
        Follower { text, module: Module::default(), scopes: vec![HashMap::new()], work: 0 };
    follower.block(block)?;
    Ok(follower.module)
}

pub(crate) fn line(node: &impl Node) -> u32 {
    node.start_position().map_or(0, |at| at.line() as u32)
}

impl Follower<'_> {
    fn block(&mut self, block: &Block) -> Result<(), Remark> {
        self.scopes.push(HashMap::new());
        for statement in block.stmts() {
            self.statement(statement)?;
            if !self.spend(1) {
                let message =
                    format!("following the module takes more steps than the limit of {MAX_WORK}");
                return Err(Remark::new(message).in_line(line(statement)));
            }
        }
        if let Some(LastStmt::Return(last)) = block.last_stmt() {
            let returned = self.values(last.returns());
            self.module.variables.extend(returned.into_iter().map(|slot| ("".into(), slot)));
        }
        self.scopes.pop();
        Ok(())
    }

    /// Counts work, and says whether it is within the limit.
    pub fn spend(&mut self, work: usize) -> bool {
        self.work = self.work.saturating_add(work);
        self.work <= MAX_WORK
    }

    fn statement(&mut self, statement: &Stmt) -> Result<(), Remark> {
        match statement {
            Stmt::LocalAssignment(it) => self.declare_all(it.names(), it.expressions()),
            Stmt::ConstAssignment(it) => self.declare_all(it.names(), it.expressions()),
            Stmt::LocalFunction(it) => self.declare(name(it.name()), function(it.body())),
            Stmt::ConstFunction(it) => self.declare(name(it.name()), function(it.body())),
            Stmt::FunctionDeclaration(it) => {
                let names = it.name().names().iter().chain(it.name().method_name());
                self.declare_function(&names.map(name).collect::<Vec<_>>(), function(it.body()));
            }
            Stmt::Assignment(it) => {
                let slots = self.values_for(it.variables().len(), it.expressions());
                it.variables()
                    .iter()
                    .zip(slots)
                    .for_each(|(target, slot)| self.assign(target, slot));
            }
            Stmt::CompoundAssignment(it) => {
                let (left, right) = (self.variable(it.lhs()), self.value(it.rhs()));
                let operator = name(it.compound_operator().token());
                let value = self.binary(operator.trim_end_matches('='), left, right, &**it);
                self.assign(it.lhs(), Slot { value, line: line(statement), formula: None });
            }
            Stmt::Do(it) => return self.block(it.block()),
            Stmt::FunctionCall(it) => _ = self.chain(it.prefix(), it.suffixes(), it),
            _ => self.cast_doubt(Effects::of(statement), line(statement)),
        }
        Ok(())
    }

    fn values(&mut self, expressions: &Punctuated<Expression>) -> Vec<Slot> {
        expressions.iter().map(|expression| self.slot(expression)).collect()
    }

    /// `count` values. A call at the end, which cannot be known, may give the rest.
    fn values_for(&mut self, count: usize, expressions: &Punctuated<Expression>) -> Vec<Slot> {
        let mut slots = self.values(expressions);
        let rest = slots.last().filter(|slot| slot.doubt().is_some()).cloned();
        slots.resize(count, rest.unwrap_or_default());
        slots
    }

    fn declare_all(
        &mut self,
        names: &Punctuated<TokenReference>,
        expressions: &Punctuated<Expression>,
    ) {
        let slots = self.values_for(names.len(), expressions);
        names.iter().zip(slots).for_each(|(token, slot)| self.declare(name(token), slot));
    }

    fn declare(&mut self, name: String, slot: Slot) {
        let innermost = self.scopes.len() - 1;
        self.declare_in(innermost, name, slot);
    }

    fn declare_in(&mut self, scope: usize, name: String, slot: Slot) {
        self.christen(&slot, &name);
        self.module.variables.push((name.as_str().into(), slot));
        self.scopes[scope].insert(name, self.module.variables.len() - 1);
    }

    /// `function a.b.c()`, whose `path` has those three names.
    fn declare_function(&mut self, path: &[String], slot: Slot) {
        match path {
            [] => {}
            [name] => self.set_variable(name.clone(), slot),
            [first, between @ .., last] => {
                let step = |id: TableId, key: &String| {
                    self.module[id].get(&Key::Name(key.as_str().into()))?.table()
                };
                let owner = self
                    .lookup(first)
                    .and_then(Slot::table)
                    .and_then(|id| between.iter().try_fold(id, step));
                owner.inspect(|&id| self.set_entry(id, Key::Name(last.as_str().into()), slot));
            }
        }
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.scopes.iter().rev().find_map(|scope| scope.get(name)).copied()
    }

    pub fn lookup(&self, name: &str) -> Option<&Slot> {
        self.position(name).map(|at| &self.module.variables[at].1)
    }

    fn set_variable(&mut self, name: String, slot: Slot) {
        let Some(at) = self.position(&name) else { return self.declare_in(0, name, slot) };
        self.christen(&slot, &name);
        self.module.variables[at].1 = slot;
    }

    pub fn set_entry(&mut self, table: TableId, key: Key, slot: Slot) {
        if let Key::Name(name) = &key {
            self.christen(&slot, name);
        }
        self.module.tables[table.0].set(key, slot);
    }

    fn christen(&mut self, slot: &Slot, name: &str) {
        slot.table()
            .inspect(|id| _ = self.module.tables[id.0].name.get_or_insert_with(|| name.into()));
    }

    fn assign(&mut self, target: &Var, slot: Slot) {
        let path = match target {
            Var::Name(token) => return self.set_variable(name(token), slot),
            Var::Expression(path) => path,
            _ => return,
        };
        let suffixes: Vec<_> = path.suffixes().collect();
        let Some((Suffix::Index(index), rest)) = suffixes.split_last() else { return };
        match (self.chain(path.prefix(), rest.iter().copied(), target), self.key(index)) {
            (Value::Table(id), Ok(key)) => self.set_entry(id, key, slot),
            (Value::Table(id), Err(doubt)) => self.doubt_table(id, &doubt),
            // The table is one of those that the first name leads to, if it is any of ours.
            (Value::Unknown(_), _) => {
                let written = path.prefix().tokens().map(name).collect();
                self.cast_doubt(Effects { written, ..Effects::default() }, line(target));
            }
            _ => {}
        }
    }

    /// Marks all that code with these `effects`, at `line`, may have changed.
    pub fn cast_doubt(&mut self, effects: impl Into<Rc<Effects>>, line: u32) {
        let (mut open, mut seen) = (vec![effects.into()], BTreeSet::new());
        while let Some(effects) = open.pop().filter(|it| self.spend(1 + it.mentioned.len())) {
            let Effects { assigned, written, called, declared, mentioned } = &*effects;
            let doubt = |name: &str| Doubt::may_change(line, name);
            let through_local = !written.is_disjoint(declared);
            let reached = if through_local { mentioned } else { written };
            for name in reached.iter().chain(assigned.difference(declared)) {
                if let Some(id) = self.lookup(name).and_then(Slot::table) {
                    self.doubt_table(id, &doubt(name));
                }
            }
            for name in assigned.difference(declared) {
                self.set_variable(
                    name.clone(),
                    Slot { value: Value::Unknown(doubt(name)), line, formula: None },
                );
            }
            // A function that is handed to another may be called by it.
            for name in called.union(written).filter(|&name| seen.insert(name.clone())) {
                let functions = self.functions_in(name, called.contains(name));
                open.extend(functions);
            }
        }
    }

    /// The function that a variable holds or, if `in_table`, those in its table.
    fn functions_in(&mut self, name: &str, in_table: bool) -> Vec<Rc<Effects>> {
        let Some(slot) = self.lookup(name) else { return Vec::new() };
        let entries =
            slot.table().filter(|_| in_table).into_iter().flat_map(|id| self.module[id].entries());
        let slots: Vec<_> = entries.map(|entry| entry.1).chain([slot]).collect();
        let function = |slot: &&Slot| {
            if let Value::Function(it) = &slot.value { Some(Rc::clone(it)) } else { None }
        };
        let (count, functions) = (slots.len(), slots.iter().filter_map(function).collect());
        self.spend(count);
        functions
    }

    /// Doubts a table and all those in it.
    pub fn doubt_table(&mut self, table: TableId, doubt: &Doubt) {
        let mut open = vec![table];
        while let Some(id) = open.pop() {
            if self.module[id].doubt.is_none() {
                self.module.tables[id.0].doubt = Some(doubt.clone());
                open.extend(self.module[id].tables());
            }
        }
    }
}

pub(crate) fn function(body: &FunctionBody) -> Slot {
    let mut effects = Effects::of(body.block());
    effects.declared.extend(body.parameters().iter().flat_map(Node::tokens).map(name));
    Slot { value: Value::Function(effects.into()), line: line(body), formula: None }
}
