//! Splits a module into tokens, and refuses one that is nested deeply enough to exhaust the stack.

use full_moon::LuaVersion;
use full_moon::tokenizer::{InterpolatedStringKind, Lexer, LexerResult, Symbol, Token, TokenType};
use setpiece_sheets::Remark;

/// Brackets, blocks and operators that can be unfinished at once.
const MAX_DEPTH: usize = 200;

/// One open bracket or block.
#[derive(Default)]
struct Level {
    is_block: bool,
    /// The operators in its current expression, each of which can add a level to the tree.
    operators: usize,
    /// Each `<` with no `>` yet, which may open a list of types that a comma does not end.
    angles: usize,
    /// Whether that expression has an `if`, so that `then` and `else` do not end it.
    has_if: bool,
}

/// The tokens of `text`, without spaces and comments. The count of depth errs upward.
pub(crate) fn tokens_within_limit(text: &str) -> Result<Vec<Token>, Remark> {
    let (mut lexer, mut tokens) = (Lexer::new_lazy(text, LuaVersion::luau()), Vec::new());
    let (mut outer, mut level, mut expects_value) = (Vec::<Level>::new(), Level::default(), false);
    while let Some(next) = lexer.process_next() {
        let token = match next {
            LexerResult::Ok(token) if token.token_type().is_trivia() => continue,
            LexerResult::Ok(token) => token,
            LexerResult::Fatal(errors) | LexerResult::Recovered(_, errors) => {
                let first = errors.into_iter().next().map(full_moon::Error::TokenizerError);
                return Err(crate::syntax_error(first.as_ref()));
            }
        };
        let step = step(token.token_type(), expects_value, level.has_if);
        expects_value = match step {
            Step::Open { is_block } => {
                outer.push(std::mem::replace(&mut level, Level { is_block, ..Level::default() }));
                !is_block
            }
            Step::Close { is_block } => {
                if level.is_block == is_block {
                    level = outer.pop().unwrap_or(level);
                }
                false
            }
            Step::Operator(symbol) => {
                level.operators += 1;
                level.has_if |= symbol == Symbol::If;
                level.angles += usize::from(symbol == Symbol::LessThan);
                level.angles = level.angles.saturating_sub((symbol == Symbol::GreaterThan).into());
                symbol != Symbol::QuestionMark
            }
            Step::Comma => {
                if level.angles == 0 {
                    (level.operators, level.has_if) = (0, false);
                }
                true
            }
            Step::NewExpression { expects_value } => {
                level = Level { is_block: level.is_block, ..Level::default() };
                expects_value
            }
            Step::Other { expects_value } => expects_value,
        };
        if outer.iter().chain([&level]).map(|it| 1 + it.operators).sum::<usize>() > MAX_DEPTH {
            let message = format!("this is nested deeper than the limit of {MAX_DEPTH}");
            let help = "copy the module's tables of moves into a file of their own";
            return Err(Remark::new(message)
                .help(help)
                .in_line(token.start_position().line() as u32));
        }
        tokens.push(token);
    }
    Ok(tokens)
}

/// What a token does to the depth.
enum Step {
    Open { is_block: bool },
    Close { is_block: bool },
    Operator(Symbol),
    Comma,
    NewExpression { expects_value: bool },
    Other { expects_value: bool },
}

fn step(token: &TokenType, expects_value: bool, has_if: bool) -> Step {
    use Symbol::*;
    let symbol = match *token {
        TokenType::Symbol { symbol } => symbol,
        TokenType::InterpolatedString { kind: InterpolatedStringKind::Begin, .. } => LeftBrace,
        TokenType::InterpolatedString { kind: InterpolatedStringKind::Middle, .. } => Comma,
        TokenType::InterpolatedString { kind: InterpolatedStringKind::End, .. } => RightBrace,
        _ => Nil,
    };
    match symbol {
        LeftBrace | LeftBracket | LeftParen => Step::Open { is_block: false },
        RightBrace | RightBracket | RightParen => Step::Close { is_block: false },
        // Where a value is due, `if` starts an expression and has no `end`.
        If if expects_value => Step::Operator(If),
        Do | Function | If | Repeat => Step::Open { is_block: true },
        End | Until => Step::Close { is_block: true },
        Then | Else | ElseIf if has_if => Step::Other { expects_value: true },
        Then | Else | Local | For | Semicolon => Step::NewExpression { expects_value: false },
        ElseIf | Return | In | While | Equal | PlusEqual | MinusEqual | StarEqual | SlashEqual
        | DoubleSlashEqual | PercentEqual | CaretEqual | TwoDotsEqual => {
            Step::NewExpression { expects_value: true }
        }
        Comma => Step::Comma,
        Nil | True | False | Break | Dot | Colon | Ellipsis | AtSign => {
            Step::Other { expects_value: false }
        }
        operator => Step::Operator(operator),
    }
}
