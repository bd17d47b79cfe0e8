//! A grid as JSON: an array of rows, each a string or an array of tiles.

use std::collections::BTreeMap;

use serde_json::Value;
use serde_json::value::RawValue;

use super::source::SourceLine;
use super::{Notes, Result};
use crate::input::{TextError, quote};
use crate::text::SEPARATORS;

/// The fields that may hold the array, if the file is an object.
const FIELDS: [&str; 5] = ["board", "grid", "regions", "puzzle", "maze"];

const MAX_LINES_ABOVE: usize = 5;

/// Whether text with this start is JSON, and not a grid whose first tile is a bracket.
pub fn starts_json(text: &str) -> bool {
    let mut marks = text.chars().filter(|character| !character.is_whitespace());
    matches!((marks.next(), marks.next()), (Some('[' | '{'), None | Some('[' | ']' | '"' | '\'')))
}

/// Whether the lines hold JSON. A few lines of titles or comments above it are then blanked out.
pub fn find(lines: &mut [SourceLine], notes: &mut Notes) -> bool {
    let filled = || lines.iter().enumerate().filter(|(_, line)| !line.is_blank());
    let start = filled().take(MAX_LINES_ABOVE + 1).position(|(_, line)| starts_json(&line.text));
    let Some((index, _)) = start.and_then(|start| filled().nth(start)) else { return false };
    if start != Some(0) && serde_json::from_str::<&RawValue>(&join(&lines[index..])).is_err() {
        return false;
    }
    for line in &mut lines[..index] {
        line.skip("text above the JSON", notes);
        line.text.clear();
    }
    true
}

pub fn join(lines: &[SourceLine]) -> String {
    // Blank lines replace any that were read already, so that the parser's line numbers are right.
    let skipped = "\n".repeat(lines.first().map_or(0, |line| line.number - 1));
    lines.iter().fold(skipped, |text, line| text + &line.text + "\n")
}

pub fn syntax_error(error: serde_json::Error) -> TextError {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    // The parser's message may repeat a whole string of the file.
    let cause = &cause[..cause.floor_char_boundary(120)];
    TextError::new(format!("the JSON cannot be read: {cause}")).on_line(error.line())
}

/// Finds the line numbers of parts of a text, which must be visited in order.
pub struct LineCounter<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1 }
    }

    pub fn line_at(&mut self, offset: usize) -> usize {
        self.line += self.text[self.offset..offset].matches('\n').count();
        self.offset = offset;
        self.line
    }

    /// `value` must have been parsed from the text.
    pub fn line_of(&mut self, value: &RawValue) -> usize {
        self.line_at(value.get().as_ptr().addr() - self.text.as_ptr().addr())
    }
}

/// Each row as an equivalent line of text, with the number of the line on which it starts.
pub fn as_lines(lines: &[SourceLine], notes: &mut Notes) -> Result<Vec<SourceLine>> {
    let text = join(lines);
    let mut array: &RawValue = serde_json::from_str(&text).map_err(syntax_error)?;
    if array.get().starts_with('{') {
        let mut object: BTreeMap<String, &RawValue> =
            serde_json::from_str(&text).map_err(syntax_error)?;
        let field = FIELDS.iter().find_map(|&name| object.remove(name));
        array = field.ok_or_else(|| TextError::new("the JSON has no \"board\" or \"grid\""))?;
        for name in object.keys() {
            notes.assume(0, &format!("the JSON field {} is ignored", quote(name)));
        }
    }
    let rows = serde_json::from_str(array.get()).unwrap_or_else(|_| vec![array]);

    let mut counter = LineCounter::new(&text);
    let read_row = |row: &RawValue| {
        let number = counter.line_of(row);
        let text = match serde_json::from_str(row.get()) {
            Ok(Value::String(text)) => Some(text),
            Ok(Value::Array(tiles)) => {
                tiles.iter().map(as_field).collect::<Option<Vec<_>>>().map(|row| row.join(","))
            }
            _ => None,
        };
        let cause = "a row must be a string, or an array of strings, numbers and nulls";
        Ok(SourceLine { number, text: text.ok_or_else(|| TextError::new(cause).on_line(number))? })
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
