//! Finds what a piece of code could change, without following it.

use std::collections::BTreeSet;

use full_moon::ast::luau::ConstAssignment;
use full_moon::ast::{
    Assignment, Call, CompoundAssignment, FunctionArgs, FunctionCall, GenericFor, LocalAssignment,
    NumericFor, Parameter, Prefix, Suffix, Var,
};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::{Visit, Visitor};

/// Functions that change none of their arguments.
const HARMLESS: &str = "assert error ipairs next pairs print select tonumber tostring type typeof \
    warn rawget unpack table.clone table.concat table.find table.freeze table.isfrozen table.unpack";
/// Functions that change only their first.
const CHANGE_FIRST: &str = "table.insert table.remove table.sort table.clear rawset";

/// By the names of variables.
#[derive(Default)]
pub(crate) struct Effects {
    /// Those that it gives new values.
    pub assigned: BTreeSet<String>,
    /// Those whose tables it writes to, or hands to a function that might.
    pub written: BTreeSet<String>,
    /// Those that it calls, or calls a function in.
    pub called: BTreeSet<String>,
    /// Those that it declares, which could be given any table that it mentions.
    pub declared: BTreeSet<String>,
    pub mentioned: BTreeSet<String>,
}

pub(crate) fn name(token: &TokenReference) -> String {
    token.token().to_string()
}

/// The words in `node` that could be variables. A key after a dot is not one.
fn variables(node: &impl Node) -> impl Iterator<Item = String> {
    let mut is_key = false;
    node.tokens().filter_map(move |token| {
        let word = name(token);
        let is_variable = !std::mem::replace(&mut is_key, word == "." || word == ":");
        (is_variable && word.starts_with(|c: char| c.is_alphabetic() || c == '_')).then_some(word)
    })
}

impl Effects {
    pub fn of(code: &impl Visit) -> Self {
        let mut effects = Self::default();
        code.visit(&mut effects);
        effects
    }

    /// Whether the function that is written `path` changes none of its arguments.
    pub fn is_harmless(path: &str) -> bool {
        path.starts_with("math.")
            || path.starts_with("string.")
            || HARMLESS.split(' ').any(|known| known == path)
    }

    fn assign(&mut self, target: &Var) {
        match target {
            Var::Name(token) => _ = self.assigned.insert(name(token)),
            Var::Expression(path) => self.written.extend(variables(path.prefix())),
            _ => self.written.extend(variables(target)),
        }
    }

    /// Adds the calls in a chain such as `a.b(c):d(e)`.
    fn calls<'a>(&mut self, prefix: &Prefix, suffixes: impl Iterator<Item = &'a Suffix>) {
        let mut path: String = prefix.tokens().take(2).map(name).collect();
        for suffix in suffixes {
            let Suffix::Call(call) = suffix else {
                path.extend(suffix.tokens().take(2).map(name));
                continue;
            };
            let changes_first = CHANGE_FIRST.split(' ').any(|known| known == path);
            match call {
                _ if Self::is_harmless(&path) => {}
                Call::AnonymousCall(args) if changes_first => {
                    if let FunctionArgs::Parentheses { arguments, .. } = &**args {
                        self.written.extend(arguments.iter().take(1).flat_map(variables));
                    }
                }
                _ => {
                    self.called.extend(variables(prefix));
                    self.written.extend(variables(call));
                    // A method is handed its own table.
                    self.written
                        .extend(variables(prefix).filter(|_| matches!(call, Call::MethodCall(_))));
                }
            }
            path.push('(');
        }
    }
}

impl Visitor for Effects {
    fn visit_assignment(&mut self, node: &Assignment) {
        node.variables().iter().for_each(|target| self.assign(target));
    }

    fn visit_compound_assignment(&mut self, node: &CompoundAssignment) {
        self.assign(node.lhs());
    }

    fn visit_function_call(&mut self, node: &FunctionCall) {
        self.calls(node.prefix(), node.suffixes());
    }

    fn visit_var(&mut self, node: &Var) {
        match node {
            Var::Name(token) => _ = self.mentioned.insert(name(token)),
            Var::Expression(path) => self.calls(path.prefix(), path.suffixes()),
            _ => {}
        }
    }

    fn visit_prefix(&mut self, node: &Prefix) {
        if let Prefix::Name(token) = node {
            self.mentioned.insert(name(token));
        }
    }

    fn visit_local_assignment(&mut self, node: &LocalAssignment) {
        self.declared.extend(node.names().iter().map(name));
    }

    fn visit_const_assignment(&mut self, node: &ConstAssignment) {
        self.declared.extend(node.names().iter().map(name));
    }

    fn visit_generic_for(&mut self, node: &GenericFor) {
        self.declared.extend(node.names().iter().map(name));
    }

    fn visit_numeric_for(&mut self, node: &NumericFor) {
        self.declared.insert(name(node.index_variable()));
    }

    fn visit_parameter(&mut self, node: &Parameter) {
        self.declared.extend(node.tokens().map(name));
    }
}
