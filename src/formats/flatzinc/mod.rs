//! FlatZinc, the flat language that MiniZinc compiles a model to.
//!
//! The [`lexer`] and the [`parser`] read one item at a time, borrowing from the text, with a line
//! for each error and a limit on nesting. The [`translator`] declares the variables, and
//! [`predicates`] and [`annotations`] turn the constraints and the search into a model's.

mod annotations;
mod arguments;
mod lexer;
mod parser;
mod predicates;
#[cfg(test)]
mod tests;
mod translator;

use self::lexer::{Lexer, Token};
use self::translator::Translator;
pub use self::translator::max_terms;
use super::source::check_decoded;
use super::{Notes, Result, Source, json_rows};
use crate::constraints::Model;
use crate::problems::flatzinc::FlatZincOutputs;
use crate::schema::FlatZinc;

pub fn parse(text: &str) -> Result<(Model, FlatZincOutputs)> {
    Translator::new(text.len()).translate(parser::Parser::new(text))
}

/// Reads a file into a request. It is parsed too, so that an error has the file's name and line.
pub fn read(source: Source, notes: &mut Notes) -> Result<FlatZinc> {
    let mut lines = source.into_lines()?;
    super::source::unwrap_fences(&mut lines, notes);
    let code = |text: &'_ str| text.split(['%', '"']).next().map_or(0, str::len);
    lines.iter().try_for_each(|line| check_decoded(line.number, &line.text[..code(&line.text)]))?;
    let model = json_rows::join(&lines);
    let mut parser = parser::Parser::new(&model);
    while parser.next_item()?.is_some() {}
    Ok(FlatZinc { model, free_search: false })
}

/// `Some(true)` if the model maximises and `Some(false)` if it minimises. Only the last lines are
/// read, because the solve item ends a model and no token spans lines.
pub fn maximizes(text: &str) -> Option<bool> {
    let goal = |token| match token {
        Token::Word("satisfy") => Some(None),
        Token::Word("minimize") => Some(Some(false)),
        Token::Word("maximize") => Some(Some(true)),
        _ => None,
    };
    text.rsplit(['\n', '\r']).find_map(|line| Lexer::new(line).filter_map(goal).last())?
}
