//! Sudoku with variant rules in JSON: the `Sudoku` message, or the format of f-puzzles.

use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::{LocatedSudoku, f_puzzles};
use crate::formats::json_rows::{self, LineCounter};
use crate::formats::source::SourceLine;
use crate::formats::{Notes, Origin, Result, proto_json};
use crate::input::{TextError, quote};
use crate::schema::{self, Sudoku};

/// Fields that hold a grid or describe it, whatever their value. Any other could be a rule.
const PLAIN_FIELDS: [&str; 11] = [
    "grid",
    "board",
    "puzzle",
    "solution",
    "solutions",
    "solved",
    "tags",
    "meta",
    "metadata",
    "info",
    "unique",
];

/// The puzzles of a series of JSON objects. `None` if the text is instead one plain grid.
pub fn read(lines: &[SourceLine], notes: &mut Notes) -> Option<Vec<Result<LocatedSudoku>>> {
    let text = json_rows::join(lines);
    let documents: Vec<&RawValue> = serde_json::Deserializer::from_str(&text)
        .into_iter()
        .collect::<std::result::Result<_, _>>()
        .ok()?;
    let objects: Vec<Map<String, Value>> = documents
        .iter()
        .map(|document| serde_json::from_str(document.get()).ok())
        .collect::<Option<_>>()?;
    if let [object] = &objects[..]
        && !f_puzzles::is_puzzle(object)
        && !object.iter().any(|(name, value)| is_rule_field(name) || may_be_rule(name, value))
    {
        return None;
    }
    let mut counter = LineCounter::new(&text);
    let read = |(document, object)| {
        let line = counter.line_of(document);
        let sudoku = read_object(object, line, notes).map_err(|error| error.on_line(line))?;
        Ok((sudoku, Origin::of_message(line)))
    };
    Some(documents.into_iter().zip(objects).map(read).collect())
}

fn read_object(object: Map<String, Value>, line: usize, notes: &mut Notes) -> Result<Sudoku> {
    if f_puzzles::is_puzzle(&object) {
        return f_puzzles::convert(&object, line, notes);
    }
    let json = Value::Object(object);
    let mut message = Map::new();
    for (name, value) in proto_json::unwrap(&json, "sudoku", notes)
        .unwrap_or(&json)
        .as_object()
        .into_iter()
        .flatten()
    {
        if name == "grid" || is_rule_field(name) {
            message.insert(name.clone(), value.clone());
        } else if may_be_rule(name, value) || ["board", "puzzle"].contains(&name.as_str()) {
            return Err(unsupported_rule(name));
        } else {
            notes.assume(line, &format!("the JSON field {} is ignored", quote(name)));
        }
    }
    proto_json::parse("Sudoku", &Value::Object(message).to_string())
}

fn is_rule_field(name: &str) -> bool {
    let sudoku = schema::descriptor("Sudoku");
    name != "grid"
        && sudoku.get_field_by_name(name).or_else(|| sudoku.get_field_by_json_name(name)).is_some()
}

/// A title or a rating is a string or a number, whereas a rule is switched on or has a list.
pub fn may_be_rule(name: &str, value: &Value) -> bool {
    let is_set = match value {
        Value::Bool(is_set) => *is_set,
        Value::Array(entries) => !entries.is_empty(),
        Value::Object(entries) => !entries.is_empty(),
        _ => false,
    };
    is_set && !PLAIN_FIELDS.contains(&name)
}

pub fn unsupported_rule(name: &str) -> TextError {
    TextError::new(format!("the rule {} is not supported", quote(name)))
}
