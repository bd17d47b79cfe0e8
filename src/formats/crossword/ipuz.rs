//! The `.ipuz` format. It is kept as plain JSON, so that unknown fields are written back.

use html_escape::encode_text;
use serde_json::{Value, json};

use super::metadata::{CREDITS, Clue, ClueDirection, Metadata, slots};
use super::{BLOCK, OPEN, TileRows, check_tile, ipuz_clues, ipuz_styles};
use crate::formats::source::{SourceLine, check_decoded};
use crate::formats::{Result, json_rows};
use crate::input::TextError;
use crate::problems::crossword::{Bars, check_size};

/// The first version of the format wrapped the JSON in this function call.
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
    pub fn read(lines: &[SourceLine]) -> Result<Self> {
        lines.iter().try_for_each(|line| check_decoded(line.number, &line.text))?;
        let text = json_rows::join(lines);
        let is_wrapped = text.trim_start().starts_with(WRAPPER);
        let json = match is_wrapped {
            true => text.trim_end().trim_end_matches([')', ';']).replacen(WRAPPER, "", 1),
            false => text,
        };
        let document = serde_json::from_str(&json);
        Ok(Self { document: document.map_err(json_rows::syntax_error)?, is_wrapped })
    }

    pub fn new(squares: &TileRows, bars: &Bars, metadata: &Metadata) -> Self {
        let cell = |tile: &String| if tile == BLOCK { json!(BLOCK) } else { json!(0) };
        let mut puzzle: Vec<Vec<_>> =
            squares.iter().map(|row| row.iter().map(cell).collect()).collect();
        for slot in slots(squares, bars) {
            let start = slot.cells[0];
            puzzle[start.row as usize][start.column as usize] = slot.name.number.into();
        }
        ipuz_styles::add_styles(&mut puzzle, bars, &metadata.circles);
        let mut document =
            json!({"version": "http://ipuz.org/v2", "kind": ["http://ipuz.org/crossword#1"]});
        for (name, text) in
            CREDITS.iter().zip(&metadata.credits).filter(|(_, text)| !text.is_empty())
        {
            document[name] = json!(encode_text(text));
        }
        document["dimensions"] = json!({"width": squares[0].len(), "height": squares.len()});
        document["puzzle"] = json!(puzzle);
        for direction in ClueDirection::BOTH {
            let entry = |clue: &Clue| {
                json!([
                    clue.label.parse::<u32>().map_or(json!(clue.label), Value::from),
                    encode_text(&clue.text)
                ])
            };
            document["clues"][direction.name()] = metadata.clues(direction).map(entry).collect();
        }
        Self { document, is_wrapped: false }
    }

    pub fn squares(&self) -> Result<TileRows> {
        let document = &self.document;
        if !document["kind"].is_null() && !document["kind"].to_string().contains("crossword") {
            return Err("the file's \"kind\" is not a crossword".into());
        }
        let measure = |name| {
            let size = text_of(&document["dimensions"][name]).parse().ok().filter(|&size| size > 0);
            size.ok_or_else(|| format!("the file's \"dimensions\" have no {name}"))
        };
        let (height, width): (usize, usize) = (measure("height")?, measure("width")?);
        check_size(height, width)?;
        let grids = ["puzzle", "solution"].map(|name| (name, &document[name]));
        if grids.iter().all(|(_, grid)| grid.is_null()) {
            return Err("the file has neither a \"puzzle\" nor a \"solution\"".into());
        }
        for (name, grid) in grids.into_iter().filter(|(_, grid)| !grid.is_null()) {
            let length = |array: &Value| array.as_array().map_or(0, Vec::len);
            if length(grid) != height {
                return Err(format!(
                    "{name:?} has {} rows, but the height is {height}",
                    length(grid)
                )
                .into());
            }
            if let Some(row) = (0..height).find(|&row| length(&grid[row]) != width) {
                return Err(TextError::new(format!(
                    "row {row} of {name:?} does not have the width of {width}"
                ))
                .in_row(row));
            }
        }
        let marks =
            [check_tile(&self.mark("block", BLOCK))?, check_tile(&self.mark("empty", "0"))?];
        let square = |row, column| {
            self.square(row, column, &marks).map_err(|error| {
                TextError::new(format!("cell ({row}, {column}): {}", error.cause))
                    .in_cell(row, column)
            })
        };
        (0..height).map(|row| (0..width).map(|column| square(row, column)).collect()).collect()
    }

    /// A square has its letters from the solution, or else the letters that the puzzle gives.
    fn square(&self, row: usize, column: usize, [block, empty]: &[String; 2]) -> Result<String> {
        let cell = &self.document["puzzle"][row][column];
        let square = &self.document["solution"][row][column];
        let solution = inner(square, "value");
        if solution.is_array()
            || ClueDirection::BOTH.iter().any(|direction| square.get(direction.name()).is_some())
        {
            return Err("it has several solutions".into());
        }
        let letters = |value: &Value| {
            let text = text_of(value).trim().to_owned();
            Some(text).filter(|text| {
                !matches!(&**text, "" | "-" | "?" | "_" | OPEN) && text != empty && *value != 0
            })
        };
        // A null is a square that is left out of the shape, unless the file uses it for empty ones.
        let is_omitted = cell.is_null() && self.document.get("empty") != Some(&Value::Null);
        let is_white = match self.document["puzzle"].is_null() {
            true => !solution.is_null(),
            false => !is_omitted && text_of(inner(cell, "cell")) != *block,
        };
        match letters(solution).or_else(|| letters(&cell["value"]).filter(|_| is_white)) {
            _ if text_of(solution) == *block && !solution.is_null() => Ok(BLOCK.to_owned()),
            Some(letters) => check_tile(&letters),
            None => Ok(if is_white { OPEN } else { BLOCK }.to_owned()),
        }
    }

    /// What this file writes for a block or an empty square.
    fn mark(&self, name: &str, usual: &str) -> String {
        self.document.get(name).map_or(usual.to_owned(), text_of)
    }

    pub fn metadata(&self, squares: &TileRows, bars: &Bars) -> Metadata {
        let circles = ipuz_styles::circles(&self.document);
        Metadata { circles, ..ipuz_clues::read(&self.document, squares, bars) }
    }

    pub fn bars(&self) -> Result<Bars> {
        ipuz_styles::bars(&self.document)
    }

    pub fn filled(mut self, squares: &TileRows) -> Vec<u8> {
        let filled_square = |row: usize, column: usize| {
            let (old, tile) = (&self.document["solution"][row][column], &squares[row][column]);
            let is_omitted = self.document["puzzle"][row][column].is_null();
            let new = match tile.as_str() {
                BLOCK if old.is_null() && !is_omitted => json!(self.mark("block", BLOCK)),
                OPEN if old.is_null() => self.document.get("empty").cloned().unwrap_or(json!("")),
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
pub fn inner<'a>(square: &'a Value, field: &str) -> &'a Value {
    if square.is_object() { &square[field] } else { square }
}

pub fn text_of(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    }
}
