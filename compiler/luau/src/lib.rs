//! A Luau module as a way in: its tables of classes and moves, made into a playbook.
//!
//! The module is parsed and never run. Its top level is followed in order, as far as it is
//! assignments of tables, locals and arithmetic. Whatever else could change a table makes that
//! table doubtful, and a doubtful table of moves is refused with the line.
//!
//! This crate is internal. Use it through `setpiece-compiler`, as `sheet::start_from_luau`.
#![cfg_attr(not(test), warn(clippy::unwrap_used, clippy::expect_used, clippy::panic))]

mod effects;
mod expressions;
mod game_reader;
mod keys;
mod literals;
mod nesting;
mod shapes;
mod statements;
mod uses;
mod values;

use full_moon::LuaVersion;
use setpiece_sheets::{Refusal, Remark, Start, encoding_named, start_from_code};

/// Bytes in a module. Reading it can take 400 times as many.
pub const MAX_MODULE_BYTES: usize = 1 << 20;

/// The parser calls itself for each level of nesting, with frames of many kilobytes.
const STACK_BYTES: usize = 64 << 20;

/// Makes a playbook of the moves in a Luau or Lua module, which is never run.
///
/// It is in the encoding of that [label](https://encoding.spec.whatwg.org/#names-and-labels), such
/// as `utf-8`, unless a byte order mark says otherwise.
pub fn start_from_luau(bytes: &[u8], encoding: &str) -> Result<Start, Refusal> {
    if bytes.len() > MAX_MODULE_BYTES {
        let message = format!("the module is over the limit of {} MiB", MAX_MODULE_BYTES >> 20);
        return Err(Remark::new(message)
            .help("copy its tables of moves into a file of their own")
            .into());
    }
    let (text, encoding, is_damaged) = encoding_named(encoding)?.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if let Some(at) = text.find(if is_damaged { char::REPLACEMENT_CHARACTER } else { '\0' }) {
        let problem = Remark::new(format!("the module is not {} text", encoding.name()))
            .help("save it as UTF-8, or name its encoding, as in `--encoding windows-1252`");
        return Err(problem.in_line(text[..at].matches('\n').count() as u32 + 1).into());
    }
    let failed =
        |why: String| Refusal::from(Remark::new(format!("the module could not be parsed: {why}")));
    std::thread::scope(|scope| {
        let reader = std::thread::Builder::new().stack_size(STACK_BYTES);
        let reader =
            reader.spawn_scoped(scope, || read(&text)).map_err(|it| failed(it.to_string()))?;
        reader.join().unwrap_or_else(|_| Err(failed("the parser gave up".to_owned())))
    })
}

fn read(text: &str) -> Result<Start, Refusal> {
    let tokens = nesting::tokens_within_limit(text)?;
    let uses = uses::Uses::of(&tokens);
    drop(tokens);
    let tree = full_moon::parse_fallible(text, LuaVersion::luau()).into_result();
    // Each error after the first may only be the parser's guess at how to go on.
    let tree =
        tree.map_err(|errors| syntax_error(errors.iter().min_by_key(|it| it.range().0.bytes())))?;
    let module = statements::follow(tree.nodes(), text)?;
    let (game, notes) = game_reader::read(&module, &uses)?;
    start_from_code(&game, notes)
}

fn syntax_error(error: Option<&full_moon::Error>) -> Remark {
    let (why, line) =
        error.map_or(Default::default(), |it| (it.error_message(), it.range().0.line()));
    Remark::new(format!("this is not Luau: {}", setpiece_analysis::Truncated(&why)))
        .in_line(line as u32)
}
