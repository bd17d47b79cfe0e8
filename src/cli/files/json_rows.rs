//! A grid as JSON: an array of rows, each a string or an array of tiles.

use std::collections::HashMap;

use serde_json::Value;
use serde_json::value::RawValue;

use super::source::SourceLine;
use crate::cli::error::{CliError, Result};
use crate::text::SEPARATORS;

/// The fields that may hold the array, if the file is an object.
const FIELDS: [&str; 4] = ["board", "grid", "regions", "puzzle"];

/// Whether a file that starts so is JSON, and not a grid with a bracket for its first tile.
pub fn starts_json(text: &str) -> bool {
    let mut marks = text.chars().filter(|character| !character.is_whitespace());
    matches!((marks.next(), marks.next()), (Some('[' | '{'), None | Some('[' | ']' | '"' | '\'')))
}

pub fn join(lines: &[SourceLine]) -> String {
    // Blank lines stand in for any that were read already, to keep the parser's line numbers true.
    let skipped = "\n".repeat(lines.first().map_or(0, |line| line.number - 1));
    lines.iter().fold(skipped, |text, line| text + &line.text + "\n")
}

pub fn syntax_error(file: &str, error: &serde_json::Error) -> CliError {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    CliError::at_line(file, error.line(), format_args!("is not a puzzle in JSON: {cause}"))
}

/// Each row as the line of text that it stands for, with the number of the line where it begins.
pub fn as_lines(file: &str, lines: &[SourceLine]) -> Result<Vec<SourceLine>> {
    let text = join(lines);
    let to_error = |error| syntax_error(file, &error);
    let mut array = text.as_str();
    if text.trim_start().starts_with('{') {
        let object: HashMap<String, &RawValue> = serde_json::from_str(&text).map_err(to_error)?;
        let field = FIELDS.iter().find_map(|&name| object.get(name));
        array = field.ok_or_else(|| CliError::about(file, "has no \"board\" or \"grid\""))?.get();
    }
    let rows: Vec<&RawValue> = serde_json::from_str(array).map_err(to_error)?;

    let (mut number, mut counted_to) = (1, 0);
    let read_row = |row: &RawValue| {
        let offset = row.get().as_ptr().addr() - text.as_ptr().addr();
        number += text[counted_to..offset].matches('\n').count();
        counted_to = offset;
        let text = match serde_json::from_str(row.get()).map_err(to_error)? {
            Value::String(text) => Some(text),
            Value::Array(tiles) => {
                tiles.iter().map(as_field).collect::<Option<Vec<_>>>().map(|row| row.join(","))
            }
            _ => None,
        };
        let cause = "a row must be a string, or an array of strings, numbers and nulls";
        Ok(SourceLine { number, text: text.ok_or_else(|| CliError::at_line(file, number, cause))? })
    };
    rows.into_iter().map(read_row).collect()
}

fn as_field(tile: &Value) -> Option<String> {
    match tile {
        Value::String(text) if text.contains(SEPARATORS) || text.contains('"') => {
            Some(format!("\"{}\"", text.replace('"', "\"\"")))
        }
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Null => Some(String::new()),
        _ => None,
    }
}
