//! Parses the TOML that playbooks are usually written in, straight into the compact tree.
//!
//! It is several times faster than the full parser, and gives the same tree or none. It declines
//! every mistake, and also escapes, strings of several lines, dates, numbers that are not plain
//! decimals, and a table that is taken up again after another. The full parser has the last word
//! on those.

use smol_str::SmolStr;

use super::tree::{ByteRange, MAX_DEPTH, TomlChild, TomlTree, TomlValue};

/// The most keys that are searched for a repeat without being sorted.
const FEW_KEYS: usize = 16;
/// The fewest that are searched before their table ends.
const MANY_KEYS: usize = 1024;

/// A test's answer for each byte, as looking it up is quicker than making it.
macro_rules! byte_table {
    (|$byte:ident| $test:expr) => {{
        let (mut table, mut at) = ([false; 256], 0);
        while at < table.len() {
            let $byte = at as u8;
            (table[at], at) = ($test, at + 1);
        }
        table
    }};
}

static IS_IN_STRING: [bool; 256] = byte_table!(|byte| is_printable(byte) && byte != b'\\');
static IS_IN_BARE_KEY: [bool; 256] =
    byte_table!(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'));

/// The tree of `text`, if it is valid TOML of the usual sort.
pub(super) fn parse(text: &str) -> Option<TomlTree> {
    let mut parser =
        UsualParser { text, at: 0, children: Vec::new(), open: Vec::new(), path: Vec::new() };
    // How many of the open tables lead to the last header's.
    let mut header_depth = 0;
    loop {
        parser.skip_blank_lines();
        match parser.peek() {
            None => break,
            Some(b'[') => header_depth = parser.header(header_depth)?,
            Some(_) => parser.key_value(header_depth)?,
        }
        parser.skip_spaces();
        parser.skip_comment();
        parser.peek().is_none_or(|byte| byte == b'\n').then_some(())?;
    }
    parser.close_to(0)?;
    has_no_repeat(&parser.children).then(|| parser.children.into())
}

#[derive(Clone, Copy)]
struct Key<'a> {
    name: &'a str,
    span: ByteRange,
}

impl Key<'_> {
    const OF_ITEM: Self = Self { name: "", span: ByteRange::EMPTY };
}

/// A table or a list that may yet get more children.
struct OpenValue<'a> {
    key: Key<'a>,
    span: ByteRange,
    is_list: bool,
    /// The position of its first child.
    first: usize,
}

struct UsualParser<'a> {
    text: &'a str,
    at: usize,
    /// The finished children of the root, and then those of each open value.
    children: Vec<TomlChild>,
    /// From the outermost in.
    open: Vec<OpenValue<'a>>,
    /// What came before the last part of the key that was just read.
    path: Vec<Key<'a>>,
}

impl<'a> UsualParser<'a> {
    fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn take(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    /// Says whether there was any.
    fn skip(&mut self, wanted: impl Fn(u8) -> bool) -> bool {
        let rest = &self.text.as_bytes()[self.at..];
        let length = rest.iter().position(|&byte| !wanted(byte)).unwrap_or(rest.len());
        self.at += length;
        length > 0
    }

    fn skip_spaces(&mut self) {
        self.skip(|byte| matches!(byte, b' ' | b'\t'));
    }

    /// It stops at a control character, which nothing else takes either.
    fn skip_comment(&mut self) -> bool {
        self.peek() == Some(b'#') && self.skip(is_printable)
    }

    fn skip_blank_lines(&mut self) {
        loop {
            self.skip(|byte| matches!(byte, b' ' | b'\t' | b'\n'));
            if !self.skip_comment() {
                return;
            }
        }
    }

    fn since(&self, start: usize) -> ByteRange {
        ByteRange::new(start..self.at)
    }

    /// Reads `[a.b]` or `[[a.b]]`, and says how many values are then open.
    fn header(&mut self, header_depth: usize) -> Option<usize> {
        let start = self.at;
        self.at += 1;
        let is_row = self.take(b'[');
        let last = self.dotted_key()?;
        (self.take(b']') && (!is_row || self.take(b']'))).then_some(())?;
        let span = self.since(start);
        self.close_to(header_depth)?;
        let depth = self.descend(0)?;
        let goes_on = self.open.get(depth).is_some_and(|it| it.is_list && it.key.name == last.name);
        if is_row && goes_on {
            self.close_to(depth + 1)?;
        } else {
            self.close_to(depth)?;
            self.has_no_repeat_so_far()?;
            self.open(last, span, is_row)?;
        }
        if is_row {
            self.open(Key::OF_ITEM, span, false)?;
        }
        Some(self.open.len())
    }

    /// Reads `a.b = value` into the table that has `depth` values open down to it.
    fn key_value(&mut self, depth: usize) -> Option<()> {
        let key = self.dotted_key()?;
        self.take(b'=').then_some(())?;
        self.skip_spaces();
        let depth = self.descend(depth)?;
        self.close_to(depth)?;
        self.has_no_repeat_so_far()?;
        self.value(key)
    }

    /// Follows `path` from `depth`, through the tables that are open and then through new ones. A
    /// new one with the name of one that was closed is a repeat, which closing its parent finds.
    fn descend(&mut self, mut depth: usize) -> Option<usize> {
        for at in 0..self.path.len() {
            let key = self.path[at];
            match self.open.get(depth).filter(|it| it.key.name == key.name) {
                // A list's last row is open too.
                Some(open) => depth += 1 + usize::from(open.is_list),
                None => {
                    self.close_to(depth)?;
                    self.open(key, key.span, false)?;
                    depth += 1;
                }
            }
        }
        Some(depth)
    }

    /// Looks each time that the innermost table has doubled, so that megabytes of one key are
    /// declined before they fill memory.
    fn has_no_repeat_so_far(&self) -> Option<()> {
        let keys = &self.children[self.open.last().map_or(0, |it| it.first)..];
        (keys.len() < MANY_KEYS || !keys.len().is_power_of_two() || has_no_repeat(keys))
            .then_some(())
    }

    fn open(&mut self, key: Key<'a>, span: ByteRange, is_list: bool) -> Option<()> {
        self.open.push(OpenValue { key, span, is_list, first: self.children.len() });
        (self.open.len() < MAX_DEPTH).then_some(())
    }

    fn close_to(&mut self, depth: usize) -> Option<()> {
        while self.open.len() > depth {
            let OpenValue { key, span, is_list, first } = self.open.pop()?;
            let children: Box<[_]> = self.children.drain(first..).collect();
            (is_list || has_no_repeat(&children)).then_some(())?;
            let node = if is_list { TomlValue::List(children) } else { TomlValue::Table(children) };
            self.push(key, span, node);
        }
        Some(())
    }

    fn push(&mut self, key: Key<'a>, span: ByteRange, node: TomlValue) {
        self.children.push(TomlChild { name: SmolStr::new(key.name), key: key.span, span, node });
    }

    /// Gives the last part of a key, and leaves the others in `path`.
    fn dotted_key(&mut self) -> Option<Key<'a>> {
        self.path.clear();
        while self.path.len() < MAX_DEPTH {
            self.skip_spaces();
            let start = self.at;
            let is_bare = |byte: u8| IS_IN_BARE_KEY[usize::from(byte)];
            let name = if self.skip(is_bare) { &self.text[start..self.at] } else { self.quoted()? };
            let key = Key { name, span: self.since(start) };
            self.skip_spaces();
            if !self.take(b'.') {
                return Some(key);
            }
            self.path.push(key);
        }
        None
    }

    /// Three quotes read as an empty string and a stray quote, which the caller declines.
    fn quoted(&mut self) -> Option<&'a str> {
        let quote = self.peek().filter(|byte| matches!(byte, b'"' | b'\''))?;
        self.at += 1;
        let start = self.at;
        self.skip(|byte| byte != quote && IS_IN_STRING[usize::from(byte)]);
        let text = &self.text[start..self.at];
        self.take(quote).then_some(text)
    }

    fn value(&mut self, key: Key<'a>) -> Option<()> {
        let start = self.at;
        let node = match self.peek()? {
            b'[' => return self.bracketed(key, b']'),
            b'{' => return self.bracketed(key, b'}'),
            b'"' | b'\'' => TomlValue::Text(SmolStr::new(self.quoted()?)),
            b't' | b'f' => {
                self.skip(|byte| byte.is_ascii_lowercase());
                TomlValue::Switch(self.text[start..self.at].parse().ok()?)
            }
            _ => TomlValue::Number(self.number()?),
        };
        self.push(key, self.since(start), node);
        Some(())
    }

    /// Whatever follows the digits, as in `1e3` or `1979-05-27`, is declined by the caller.
    fn number(&mut self) -> Option<f64> {
        let start = self.at;
        let _ = self.take(b'-') || self.take(b'+');
        let is_digit = |byte: u8| byte.is_ascii_digit();
        (self.take(b'0') || self.skip(is_digit)).then_some(())?;
        if !self.take(b'.') {
            return self.text[start..self.at].parse().ok().map(|whole: i64| whole as f64);
        }
        self.skip(is_digit).then_some(())?;
        self.text[start..self.at].parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// Reads a list, or a table in braces.
    fn bracketed(&mut self, key: Key<'a>, closer: u8) -> Option<()> {
        let (start, is_list) = (self.at, closer == b']');
        self.at += 1;
        self.open(key, ByteRange::EMPTY, is_list)?;
        let depth = self.open.len();
        self.skip_blank_lines();
        while !self.take(closer) {
            if is_list { self.value(Key::OF_ITEM) } else { self.key_value(depth) }?;
            self.skip_blank_lines();
            (self.take(b',') || self.peek() == Some(closer)).then_some(())?;
            self.skip_blank_lines();
        }
        self.open[depth - 1].span = self.since(start);
        self.close_to(depth - 1)
    }
}

const fn is_printable(byte: u8) -> bool {
    !byte.is_ascii_control() || byte == b'\t'
}

fn has_no_repeat(children: &[TomlChild]) -> bool {
    if children.len() <= FEW_KEYS {
        let is_new = |(at, child): (usize, &TomlChild)| {
            children[..at].iter().all(|earlier| earlier.name.as_str() != child.name.as_str())
        };
        return children.iter().enumerate().all(is_new);
    }
    let mut names: Vec<_> = children.iter().map(|child| child.name.as_str()).collect();
    names.sort_unstable();
    names.is_sorted_by(|a, b| a < b)
}

#[cfg(test)]
mod tests {
    use setpiece_playbook::football;

    use super::*;
    use crate::syntax::tree;

    /// Whether it took the text. Printing the trees tells `-0` from `0`, as `==` would not.
    #[track_caller]
    fn agrees(text: &str) -> bool {
        let Some(usual) = parse(text) else { return false };
        assert_eq!(format!("{:?}", Some(usual)), format!("{:?}", tree::parse(text)), "{text:?}");
        true
    }

    #[test]
    fn it_takes_the_shipped_playbook_and_each_way_to_write_a_table() {
        for text in football::FILES.iter().map(|file| file.1).chain([
            "[moves.'Pelé ⚽']\nfields.a = 1\nfields . \"b\" = -0.0 # é\n[ moves.B ]",
            "[moves.A]\n[[moves.A.pose]]\nat = 0\n[moves.A.pose.x]\n[[moves.A.pose]]\n[moves.B]",
            "moves = { A.kind = 'shot', A.pose = [{}, { at = +1 },], B = {\n} }",
        ]) {
            assert!(agrees(text), "{text}");
        }
    }

    #[test]
    fn whatever_it_takes_the_full_parser_reads_alike() {
        const KEYS: [&str; 9] = ["a", "b", "c", "a", "b", "'a'", "\"\"", "1", " \"é.\" "];
        const SCALARS: [&str; 12] = [
            "0",
            "-0",
            "+1.50",
            "-0.0",
            "true",
            "false",
            "''",
            "\"é#\"",
            "12",
            "9223372036854775807",
            "9223372036854775808",
            "0.1",
        ];
        const NOISE: [&str; 30] = [
            "[", "]", "{", "}", "=", ".", ",", "\n", "\r", " ", "\t", "\"", "'", "\"\"", "#", "\\",
            "0", "_", "e", "-", "+", ":", "x", "é", "\0", "\u{7f}", "\u{feff}", "# a\n", "inf",
            "\u{9b}",
        ];
        fn pick(rng: &mut fastrand::Rng, all: &[&'static str]) -> &'static str {
            all[rng.usize(..all.len())]
        }
        fn key(rng: &mut fastrand::Rng) -> String {
            (0..rng.usize(1..4)).map(|_| pick(rng, &KEYS)).collect::<Vec<_>>().join(".")
        }
        fn value(rng: &mut fastrand::Rng) -> String {
            let (sort, count) = (rng.u8(..8), rng.usize(..4));
            let item = |_| match sort {
                0 => value(rng),
                _ => format!("{} = {}", key(rng), value(rng)),
            };
            match sort {
                0 => format!("[{}]", (0..count).map(item).collect::<Vec<_>>().join(", ")),
                1 => format!("{{{}}}", (0..count).map(item).collect::<Vec<_>>().join(",")),
                _ => pick(rng, &SCALARS).to_owned(),
            }
        }
        let (rng, mut taken) = (&mut fastrand::Rng::with_seed(2026), 0);
        const CASES: usize = 30_000;
        for _ in 0..CASES {
            let mut text = String::new();
            for _ in 0..rng.usize(..7) {
                text += &match rng.u8(..4) {
                    0 => format!("[{}]\n", key(rng)),
                    1 => format!("[[{}]]\n", key(rng)),
                    _ => format!("{} = {}\n", key(rng), value(rng)),
                };
            }
            for _ in 0..rng.usize(..3) {
                let start = text.floor_char_boundary(rng.usize(..=text.len()));
                let end = text.floor_char_boundary(start + rng.usize(..2));
                text.replace_range(start..end, pick(rng, &NOISE));
            }
            taken += usize::from(agrees(&text));
        }
        assert!((CASES / 10..CASES * 9 / 10).contains(&taken), "{taken}");
    }
}
