//! Works out the expressions that need no code to be run.

use std::rc::Rc;

use full_moon::ast::{
    Call, Expression, Field, FunctionArgs, Index, Prefix, Suffix, TableConstructor, Var,
};
use full_moon::node::Node;
use full_moon::tokenizer::{StringLiteralQuoteType, TokenReference, TokenType};
use setpiece_analysis::Truncated;

use crate::effects::{Effects, name};
use crate::literals;
use crate::statements::{Follower, function, line};
use crate::values::{Doubt, Key, Slot, Table, TableId, Value};

/// Roblox's constructors that are read as tables of their arguments.
const ENGINE_VALUES: [(&str, &[&str]); 5] = [
    ("Vector3.new", &["X", "Y", "Z"]),
    ("Vector2.new", &["X", "Y"]),
    ("Color3.new", &["R", "G", "B"]),
    ("Color3.fromRGB", &["red", "green", "blue"]),
    ("NumberRange.new", &["Min", "Max"]),
];

impl Follower<'_> {
    pub fn slot(&mut self, expression: &Expression) -> Slot {
        let value = self.value(expression);
        let is_worked_out =
            matches!(value, Value::Number(_)) && !matches!(expression, Expression::Number(_));
        Slot {
            value,
            line: line(expression),
            formula: is_worked_out.then(|| self.written(expression).into()),
        }
    }

    /// The start of a node's text, on one line.
    fn written(&self, node: &impl Node) -> String {
        let (start, end) = node.range().map_or((0, 0), |(start, end)| (start.bytes(), end.bytes()));
        let text = Truncated(self.text.get(start..end).unwrap_or_default()).to_string();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// An unknown value, which is blamed on the first of `inputs` that is unknown, or else on `node`.
    fn unknown(&self, node: &impl Node, inputs: &[&Value]) -> Value {
        let earlier = inputs.iter().find(|it| matches!(it, Value::Unknown(_)));
        earlier.map(|&it| it.clone()).unwrap_or_else(|| {
            let why = format!("`{}` cannot be worked out from this file", self.written(node));
            Value::Unknown(Doubt::new(line(node), why))
        })
    }

    pub fn value(&mut self, expression: &Expression) -> Value {
        let known = match expression {
            Expression::Number(token) => literals::number(&name(token)).map(Value::Number),
            Expression::String(token) => string(token),
            Expression::Symbol(token) if name(token) == "nil" => Some(Value::Nil),
            Expression::Symbol(token) => name(token).parse().ok().map(Value::Boolean),
            Expression::Parentheses { expression, .. }
            | Expression::TypeAssertion { expression, .. } => Some(self.value(expression)),
            Expression::Function(it) => Some(function(it.body()).value),
            Expression::TableConstructor(it) => Some(self.table(it)),
            Expression::Var(it) => Some(self.variable(it)),
            Expression::FunctionCall(it) => Some(self.chain(it.prefix(), it.suffixes(), it)),
            Expression::UnaryOperator { unop, expression: inner } => {
                match (&*name(unop.token()), self.value(inner)) {
                    ("-", Value::Number(number)) => Some(Value::Number(-number)),
                    ("not", value) if let Some(is_true) = truth(&value) => {
                        Some(Value::Boolean(!is_true))
                    }
                    (_, value) => Some(self.unknown(expression, &[&value])),
                }
            }
            Expression::BinaryOperator { lhs, binop, rhs } => {
                let (operator, left) = (name(binop.token()), self.value(lhs));
                match (&*operator, truth(&left)) {
                    ("and", Some(false)) | ("or", Some(true)) => Some(left),
                    ("and" | "or", Some(_)) => Some(self.value(rhs)),
                    _ => {
                        let right = self.value(rhs);
                        Some(self.binary(&operator, left, right, expression))
                    }
                }
            }
            Expression::InterpolatedString(it) => {
                let mut text = Some(Value::Text("".into()));
                for part in it.segments() {
                    let parts = [string(&part.literal), Some(self.value(&part.expression))];
                    text = parts.into_iter().fold(text, |text, part| self.joined(&text?, &part?));
                }
                text.zip(string(it.last_string()))
                    .and_then(|(text, last)| self.joined(&text, &last))
            }
            _ => {
                self.cast_doubt(Effects::of(expression), line(expression));
                None
            }
        };
        known.unwrap_or_else(|| self.unknown(expression, &[]))
    }

    pub fn binary(&mut self, operator: &str, left: Value, right: Value, node: &impl Node) -> Value {
        let known = match (&left, &right) {
            _ if operator == ".." => self.joined(&left, &right),
            (&Value::Number(a), &Value::Number(b)) => match operator {
                "+" => Some(a + b),
                "-" => Some(a - b),
                "*" => Some(a * b),
                "/" => Some(a / b),
                "//" => Some((a / b).floor()),
                "%" => Some(a - (a / b).floor() * b),
                "^" => Some(a.powf(b)),
                _ => None,
            }
            .map(Value::Number),
            _ => None,
        };
        known.unwrap_or_else(|| self.unknown(node, &[&left, &right]))
    }

    /// Luau spells a fraction in its own way, so only text and whole numbers are joined.
    fn joined(&mut self, left: &Value, right: &Value) -> Option<Value> {
        let [left, right] = [left, right].map(|value| match value {
            Value::Text(text) => Some(Rc::clone(text)),
            Value::Number(it) if it.fract() == 0.0 && it.abs() < 1e15 => {
                Some(it.to_string().into())
            }
            _ => None,
        });
        let (left, right) = (left?, right?);
        self.spend(left.len() + right.len()).then(|| Value::Text(format!("{left}{right}").into()))
    }

    fn table(&mut self, constructor: &TableConstructor) -> Value {
        let (id, mut count) = (self.add_table(Table::new(line(constructor))), 0);
        for field in constructor.fields() {
            let (key, value) = match field {
                Field::NameKey { key, value, .. } => (Ok(Key::Name(name(key).into())), &**value),
                Field::ExpressionKey { key, value, .. } => (self.key_of(key), &**value),
                Field::NoKey(value) => {
                    count += 1;
                    (Ok(Key::Index(count)), value)
                }
                _ => continue,
            };
            let slot = self.slot(value);
            match key {
                Ok(key) => self.set_entry(id, key, slot),
                Err(doubt) => _ = self.module.tables[id.0].doubt.get_or_insert(doubt),
            }
        }
        Value::Table(id)
    }

    fn add_table(&mut self, table: Table) -> TableId {
        self.module.tables.push(table);
        TableId(self.module.tables.len() - 1)
    }

    pub fn key(&mut self, index: &Index) -> Result<Key, Doubt> {
        match index {
            Index::Dot { name: token, .. } => Ok(Key::Name(name(token).into())),
            Index::Brackets { expression, .. } => self.key_of(expression),
            _ => Err(Doubt::new(line(index), "this key cannot be read")),
        }
    }

    fn key_of(&mut self, expression: &Expression) -> Result<Key, Doubt> {
        match self.value(expression) {
            Value::Text(name) => Ok(Key::Name(name)),
            Value::Number(number) if number.fract() == 0.0 => Ok(Key::Index(number as i64)),
            Value::Unknown(doubt) => Err(doubt),
            _ => Err(Doubt::new(
                line(expression),
                format!("`{}` is not a name", self.written(expression)),
            )),
        }
    }

    pub fn variable(&mut self, variable: &Var) -> Value {
        match variable {
            Var::Name(token) => self.named(token),
            Var::Expression(path) => self.chain(path.prefix(), path.suffixes(), variable),
            _ => self.unknown(variable, &[]),
        }
    }

    fn named(&self, token: &TokenReference) -> Value {
        let name = name(token);
        self.lookup(&name)
            .map_or_else(|| Value::Global(name.as_str().into()), |slot| slot.value.clone())
    }

    /// The value of `a.b[c](d)`, which is all or the start of `node`.
    pub fn chain<'n>(
        &mut self,
        prefix: &Prefix,
        suffixes: impl Iterator<Item = &'n Suffix>,
        node: &impl Node,
    ) -> Value {
        let mut value = match prefix {
            Prefix::Name(token) => self.named(token),
            Prefix::Expression(expression) => self.value(expression),
            _ => self.unknown(node, &[]),
        };
        for suffix in suffixes {
            value = match suffix {
                Suffix::Index(index) => {
                    let key = self.key(index);
                    self.entry(&value, key).unwrap_or_else(|| self.unknown(node, &[&value]))
                }
                Suffix::Call(call) => {
                    self.call(&value, prefix, call).unwrap_or_else(|| self.unknown(node, &[]))
                }
                _ => value,
            };
        }
        value
    }

    fn entry(&self, owner: &Value, key: Result<Key, Doubt>) -> Option<Value> {
        Some(match (owner, key) {
            (_, Err(doubt)) => Value::Unknown(doubt),
            (&Value::Table(id), Ok(key)) => match &self.module[id].doubt {
                Some(doubt) => Value::Unknown(doubt.clone()),
                None => {
                    self.module[id].get(&key).map(|slot| slot.value.clone()).unwrap_or_default()
                }
            },
            (Value::Global(path), Ok(Key::Name(key))) => match (&**path, &*key) {
                ("math", "pi") => Value::Number(std::f64::consts::PI),
                // An item of one of Roblox's lists, such as `Enum.KeyCode.E`, goes by its name.
                _ if path.starts_with("Enum.") => Value::Text(key),
                _ => Value::Global(Truncated(&format!("{path}.{key}")).to_string().into()),
            },
            _ => return None,
        })
    }

    /// What one of the standard functions returns. Any other may change what it can reach.
    fn call(&mut self, callee: &Value, prefix: &Prefix, call: &Call) -> Option<Value> {
        let (arguments, at) = match call {
            Call::AnonymousCall(arguments) => (&**arguments, line(call)),
            Call::MethodCall(method) => (method.args(), line(call)),
            _ => return None,
        };
        let slots: Vec<_> = match arguments {
            FunctionArgs::Parentheses { arguments, .. } => {
                arguments.iter().map(|it| self.slot(it)).collect()
            }
            FunctionArgs::TableConstructor(it) => {
                vec![Slot { value: self.table(it), line: at, formula: None }]
            }
            _ => Vec::new(),
        };
        let is_method = matches!(call, Call::MethodCall(_));
        let path =
            if let (Value::Global(path), false) = (callee, is_method) { &**path } else { "" };
        if let Some(function) = path.strip_prefix("math.") {
            let number =
                |slot: &Slot| if let Value::Number(it) = slot.value { Some(it) } else { None };
            return math(function, &slots.iter().map(number).collect::<Option<Vec<_>>>()?)
                .map(Value::Number);
        }
        if let Some((_, parts)) =
            ENGINE_VALUES.iter().find(|it| it.0 == path && it.1.len() == slots.len())
        {
            let mut table = Table::new(at);
            parts
                .iter()
                .zip(slots)
                .for_each(|(&part, slot)| table.set(Key::Name(part.into()), slot));
            return Some(Value::Table(self.add_table(table)));
        }
        match (path, slots.first().and_then(Slot::table), &slots[..]) {
            ("table.freeze", Some(id), _) => return Some(Value::Table(id)),
            ("table.clone", Some(id), _) => {
                self.spend(self.module[id].entries().count()).then_some(())?;
                let mut copy = self.module[id].clone();
                (copy.name, copy.line) = (None, at);
                return Some(Value::Table(self.add_table(copy)));
            }
            ("table.insert", Some(id), [_, item]) => {
                let count =
                    self.module[id].entries().filter(|it| matches!(it.0, Key::Index(_))).count();
                self.spend(count / 16);
                self.set_entry(id, Key::Index(count as i64 + 1), item.clone());
                return Some(Value::Nil);
            }
            ("setmetatable", Some(id), [_, metatable]) => return Some(self.inherit(id, metatable)),
            ("require", ..) => self.module.requires.push(at),
            _ if Effects::is_harmless(path) => return None,
            _ => {}
        }
        let roots: Vec<_> = prefix.tokens().map(name).collect();
        let written = if is_method { roots.iter().cloned().collect() } else { Default::default() };
        self.cast_doubt(
            Effects { called: roots.into_iter().collect(), written, ..Effects::default() },
            at,
        );
        for value in
            slots.iter().map(|slot| &slot.value).chain([callee].into_iter().filter(|_| !is_method))
        {
            match value {
                &Value::Table(id) => {
                    self.doubt_table(id, &Doubt::may_change(at, self.module[id].name()))
                }
                Value::Function(effects) => self.cast_doubt(Rc::clone(effects), at),
                _ => {}
            }
        }
        None
    }

    /// Gives a table what it would look up in its metatable's `__index`.
    fn inherit(&mut self, id: TableId, metatable: &Slot) -> Value {
        let fallback = match &metatable.value {
            Value::Table(_) => self.entry(&metatable.value, Ok(Key::Name("__index".into()))),
            _ => None,
        };
        match fallback {
            Some(Value::Nil) => {}
            Some(Value::Table(base)) if self.module[base].doubt.is_none() => {
                let missing = self.module[base]
                    .entries()
                    .filter(|(key, _)| self.module[id].get(key).is_none());
                let missing: Vec<_> =
                    missing.map(|(key, slot)| (key.clone(), slot.clone())).collect();
                self.spend(missing.len());
                missing.into_iter().for_each(|(key, slot)| self.set_entry(id, key, slot));
            }
            _ => {
                let doubt = Doubt::new(
                    metatable.line,
                    "this metatable may supply values that are not written out",
                );
                self.module.tables[id.0].doubt.get_or_insert(doubt);
            }
        }
        Value::Table(id)
    }
}

/// Whether Luau takes a value as true, if that is known.
fn truth(value: &Value) -> Option<bool> {
    match value {
        Value::Nil | Value::Boolean(false) => Some(false),
        Value::Global(_) | Value::Unknown(_) => None,
        Value::Boolean(true)
        | Value::Number(_)
        | Value::Text(_)
        | Value::Table(_)
        | Value::Function(_) => Some(true),
    }
}

fn string(token: &TokenReference) -> Option<Value> {
    let text = match token.token_type() {
        TokenType::StringLiteral {
            literal, quote_type: StringLiteralQuoteType::Brackets, ..
        } => literal.strip_prefix('\n').unwrap_or(literal).to_owned(),
        TokenType::StringLiteral { literal, .. }
        | TokenType::InterpolatedString { literal, .. } => literals::unescaped(literal)?,
        _ => return None,
    };
    Some(Value::Text(text.into()))
}

fn math(function: &str, arguments: &[f64]) -> Option<f64> {
    Some(match (function, arguments) {
        ("abs", [x]) => x.abs(),
        ("ceil", [x]) => x.ceil(),
        ("floor", [x]) => x.floor(),
        ("round", [x]) => x.round(),
        ("sqrt", [x]) => x.sqrt(),
        ("rad", [x]) => x.to_radians(),
        ("deg", [x]) => x.to_degrees(),
        ("pow", [x, y]) => x.powf(*y),
        ("clamp", [x, min, max]) => x.max(*min).min(*max),
        ("min", _) => arguments.iter().copied().reduce(f64::min)?,
        ("max", _) => arguments.iter().copied().reduce(f64::max)?,
        _ => return None,
    })
}
