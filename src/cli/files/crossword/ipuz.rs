//! The `.ipuz` format. It is held as plain JSON, so that fields unknown here survive.

use serde_json::{Value, json};

use super::metadata::{CREDITS, Clue, ClueDirection, Metadata, slots};
use super::{BLOCK, OPEN, TileRows};
use crate::cli::error::Result;
use crate::cli::files::json_rows;
use crate::cli::files::source::{SourceLine, check_decoded};

/// The first version of the format put a call of this around the JSON.
const WRAPPER: &str = "ipuz(";

pub struct Ipuz {
    document: Value,
    is_wrapped: bool,
}

pub fn is_ipuz(lines: &[SourceLine]) -> bool {
    let first = lines.iter().map(|line| line.text.trim()).find(|text| !text.is_empty());
    let mentions = |word| lines.iter().any(|line| line.text.contains(word));
    first.is_some_and(|text| text.starts_with(WRAPPER) || text.starts_with('{'))
        && (mentions("ipuz") || mentions("\"dimensions\""))
}

impl Ipuz {
    pub fn read(file: &str, lines: &[SourceLine]) -> Result<Self> {
        lines.iter().try_for_each(|line| check_decoded(file, line.number, &line.text))?;
        let text = json_rows::join(lines);
        let is_wrapped = text.trim_start().starts_with(WRAPPER);
        let json = match is_wrapped {
            true => text.trim_end().trim_end_matches([')', ';']).replacen(WRAPPER, "", 1),
            false => text,
        };
        let document = serde_json::from_str(&json);
        Ok(Self {
            document: document.map_err(|error| json_rows::syntax_error(file, &error))?,
            is_wrapped,
        })
    }

    pub fn new(squares: &TileRows, metadata: &Metadata) -> Self {
        let cell = |tile: &String| if tile == BLOCK { json!(BLOCK) } else { json!(0) };
        let mut puzzle: Vec<Vec<_>> =
            squares.iter().map(|row| row.iter().map(cell).collect()).collect();
        for slot in slots(squares) {
            puzzle[slot.start.0][slot.start.1] = slot.number.into();
        }
        let mut document =
            json!({"version": "http://ipuz.org/v2", "kind": ["http://ipuz.org/crossword#1"]});
        for (name, text) in
            CREDITS.iter().zip(&metadata.credits).filter(|(_, text)| !text.is_empty())
        {
            document[name] = json!(text);
        }
        document["dimensions"] = json!({"width": squares[0].len(), "height": squares.len()});
        document["puzzle"] = json!(puzzle);
        for direction in ClueDirection::BOTH {
            let entry = |clue: &Clue| {
                json!([clue.label.parse::<u32>().map_or(json!(clue.label), Value::from), clue.text])
            };
            document["clues"][direction.name()] = metadata.clues(direction).map(entry).collect();
        }
        Self { document, is_wrapped: false }
    }

    pub fn squares(&self) -> std::result::Result<TileRows, String> {
        let document = &self.document;
        if !document["kind"].is_null() && !document["kind"].to_string().contains("crossword") {
            return Err("its \"kind\" is not a crossword".to_owned());
        }
        let measure = |name| {
            let size = text_of(&document["dimensions"][name]).parse().ok().filter(|&size| size > 0);
            size.ok_or_else(|| format!("its \"dimensions\" have no {name}"))
        };
        let (height, width): (usize, usize) = (measure("height")?, measure("width")?);
        let grids = ["puzzle", "solution"].map(|name| (name, &document[name]));
        if grids.iter().all(|(_, grid)| grid.is_null()) {
            return Err("it has neither a \"puzzle\" nor a \"solution\"".to_owned());
        }
        for (name, grid) in grids.into_iter().filter(|(_, grid)| !grid.is_null()) {
            let length = |array: &Value| array.as_array().map_or(0, Vec::len);
            if length(grid) != height {
                return Err(format!(
                    "{name:?} has {} rows, but the height is {height}",
                    length(grid)
                ));
            }
            if let Some(row) = (0..height).find(|&row| length(&grid[row]) != width) {
                return Err(format!("row {row} of {name:?} does not have the width of {width}"));
            }
        }
        let row = |row| (0..width).map(|column| self.square(row, column)).collect();
        (0..height).map(row).collect()
    }

    fn square(&self, row: usize, column: usize) -> std::result::Result<String, String> {
        let cell = &self.document["puzzle"][row][column];
        let style = &cell["style"];
        let style = style.as_str().map_or(style, |name| &self.document["styles"][name]);
        if !text_of(&style["barred"]).is_empty() {
            return Err(format!(
                "cell ({row}, {column}) has a bar, but only blocks can end a word"
            ));
        }
        let (block, empty) = (self.mark("block", BLOCK), self.mark("empty", "0"));
        let solution = inner(&self.document["solution"][row][column], "value");
        // A null is a square that is left out of the shape.
        let is_white = !cell.is_null() && text_of(inner(cell, "cell")) != block;
        let letters = match solution {
            Value::Null if !is_white => return Ok(BLOCK.to_owned()),
            Value::Null => text_of(&cell["value"]),
            Value::Array(_) => return Err(format!("cell ({row}, {column}) has several solutions")),
            _ => text_of(solution),
        };
        let is_blank = matches!(letters.trim(), "" | "-" | "?") || letters == empty;
        Ok(match (letters == block, is_blank) {
            (true, _) => BLOCK.to_owned(),
            (_, true) if !is_white && !self.document["puzzle"].is_null() => BLOCK.to_owned(),
            (_, true) => OPEN.to_owned(),
            _ => letters.trim().to_owned(),
        })
    }

    /// What this file writes for a block or an empty square.
    fn mark(&self, name: &str, usual: &str) -> String {
        self.document.get(name).map_or(usual.to_owned(), text_of)
    }

    pub fn metadata(&self) -> Metadata {
        let mut clues = Vec::new();
        for (name, list) in self.document["clues"].as_object().into_iter().flatten() {
            let is_named = |direction: &ClueDirection| name.starts_with(direction.name());
            let Some(direction) = ClueDirection::BOTH.into_iter().find(is_named) else { continue };
            for clue in list.as_array().into_iter().flatten() {
                let (label, text) = match clue {
                    Value::Array(_) => (&clue[0], &clue[1]),
                    Value::Object(_) => (&clue["number"], &clue["clue"]),
                    _ => (&Value::Null, clue),
                };
                clues.push(Clue { direction, label: text_of(label), text: text_of(text) });
            }
        }
        Metadata { credits: CREDITS.map(|name| text_of(&self.document[name])), clues }
    }

    pub fn filled(mut self, squares: &TileRows) -> Vec<u8> {
        let filled_square = |row: usize, column: usize| {
            let (old, tile) = (&self.document["solution"][row][column], &squares[row][column]);
            let is_omitted = self.document["puzzle"][row][column].is_null();
            let new = match tile.as_str() {
                BLOCK if old.is_null() && !is_omitted => json!(self.mark("block", BLOCK)),
                OPEN if old.is_null() => json!(""),
                BLOCK | OPEN => return old.clone(),
                letters => json!(letters),
            };
            let mut square = old.clone();
            *if old.is_object() { &mut square["value"] } else { &mut square } = new;
            square
        };
        let filled_row = |row: usize| {
            (0..squares[row].len()).map(|column| filled_square(row, column)).collect::<Value>()
        };
        self.document["solution"] = (0..squares.len()).map(filled_row).collect();
        let json = format!("{:#}", self.document);
        if self.is_wrapped { format!("{WRAPPER}{json})\n") } else { json + "\n" }.into_bytes()
    }
}

/// A square is a value, or an object that has the value in `field`.
fn inner<'a>(square: &'a Value, field: &str) -> &'a Value {
    if square.is_object() { &square[field] } else { square }
}

fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    }
}
