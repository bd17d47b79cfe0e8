//! The JSON of the editor f-puzzles, and its links, in which that JSON is compressed with lz-string.

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

use super::variant_json::{may_be_rule, unsupported_rule};
use crate::formats::{Notes, Result};
use crate::input::{TextError, quote};
use crate::problems::sudoku::{SIDES, SYMBOLS, VARIANT_SIDES, VariantSudoku};
use crate::schema::{Cage, Cell, Dot, Line, Sudoku};

/// lz-string can expand a text quadratically, so both lengths are limited.
const MAX_LINK_BYTES: usize = 12 << 10;
const MAX_JSON_UNITS: usize = 1 << 20;

/// The compressed form of `{"`, with which every puzzle starts.
const DATA_START: &str = "N4Ig";

/// These are drawn on the grid, but the editor gives them no meaning.
const DRAWINGS: [&str; 5] = ["line", "cage", "circle", "rectangle", "text"];
const SETTINGS: [&str; 3] = ["disabledlogic", "truecandidatesoptions", "highlightConflicts"];

pub fn is_puzzle(object: &Map<String, Value>) -> bool {
    object.get("grid").is_some_and(|grid| grid[0][0].is_object())
}

/// Whether a line is a link to a puzzle, or only the data of one. SudokuPad's links have the same data.
pub fn is_link(text: &str) -> bool {
    let text = text.trim_start();
    let has_data = text.contains("?load=") || text.contains("?id=") || text.contains(DATA_START);
    text.starts_with(DATA_START)
        || has_data
            && !text.starts_with('#')
            && (text.contains("f-puzzles.com") || text.contains("fpuzzles"))
}

pub fn read_link(text: &str, line: usize, notes: &mut Notes) -> Result<Sudoku> {
    let Some(start) = text.find(DATA_START) else {
        return Err(
            "the link does not contain its puzzle: export it from f-puzzles as a long link".into(),
        );
    };
    let data = text[start..].split(['&', '#', '"', '>', ')']).next().unwrap_or_default().trim_end();
    if data.len() > MAX_LINK_BYTES {
        return Err(format!(
            "the link has more than {MAX_LINK_BYTES} bytes: save the puzzle as JSON"
        )
        .into());
    }
    // A browser may have turned each plus sign into a space.
    let data = percent_decode_str(data).decode_utf8_lossy().replace(' ', "+");
    let units = lz_str::decompress_from_base64(&data).filter(|units| units.len() <= MAX_JSON_UNITS);
    let object =
        units.and_then(|units| serde_json::from_str(&String::from_utf16(&units).ok()?).ok());
    convert(
        &object.filter(is_puzzle).ok_or("the f-puzzles link is damaged or cut short")?,
        line,
        notes,
    )
}

pub fn convert(puzzle: &Map<String, Value>, line: usize, notes: &mut Notes) -> Result<Sudoku> {
    let mut sudoku = read_grid(&puzzle["grid"], line, notes)?;
    let side = sudoku.grid.len();
    let is_set = |name: &str| puzzle.get(name) == Some(&Value::Bool(true));
    for (name, value) in puzzle {
        if name == "ruleset" && value.as_str().is_some_and(|text| !text.trim().is_empty()) {
            notes.assume(
                line,
                "the rules in words are not read, only those that are set on the grid",
            );
        }
        if !may_be_rule(name, value) || SETTINGS.contains(&name.as_str()) {
            continue;
        }
        let entries = value.as_array().map_or(&[][..], Vec::as_slice);
        match name.as_str() {
            "antiknight" => sudoku.anti_knight = true,
            "antiking" => sudoku.anti_king = true,
            "diagonal+" | "diagonal-" if is_set("diagonal+") && is_set("diagonal-") => {
                sudoku.diagonals = true
            }
            "diagonal+" | "diagonal-" => {
                let column =
                    |row: i32| if name == "diagonal-" { row } else { side as i32 - 1 - row };
                let cells = (0..side as i32).map(|row| Cell { row, column: column(row) }).collect();
                sudoku.cages.push(Cage { cells, sum: 0 });
            }
            _ if DRAWINGS.contains(&name.as_str()) => {
                // An extension of the editor draws its own rules a second time.
                let is_copy = |entry: &Value| {
                    entry.get("isNewConstraint").or(entry.get("fromConstraint")).is_some()
                };
                if !entries.iter().all(is_copy) {
                    notes.assume(
                        line,
                        &format!(
                            "{} is only a drawing, so any rule that it stands for is not applied",
                            quote(name)
                        ),
                    );
                }
            }
            _ if entries.is_empty() => return Err(unsupported_rule(name)),
            _ => entries.iter().try_for_each(|entry| add_rule(&mut sudoku, name, entry))?,
        }
    }
    Ok(sudoku)
}

fn read_grid(grid: &Value, line: usize, notes: &mut Notes) -> Result<Sudoku> {
    let rows = grid.as_array().map_or(&[][..], Vec::as_slice);
    let side = rows.len();
    if !VARIANT_SIDES.contains(&side)
        || rows.iter().any(|row| row.as_array().is_none_or(|row| row.len() != side))
    {
        return Err("the grid must be square, with a side from 4 to 25".into());
    }
    let box_rows = VariantSudoku::usual_box_rows(side);
    let boxes = VariantSudoku::with_boxes(side, box_rows).regions;
    let symbol = |value: &Value| {
        let symbol = number(value).and_then(|value| {
            SYMBOLS[..side].chars().nth(usize::try_from(value).ok()?.checked_sub(1)?)
        });
        symbol.ok_or_else(|| {
            TextError::new(format!(
                "the value {} is not from 1 to {side}",
                quote(&value.to_string())
            ))
        })
    };
    let (mut sudoku, mut regions) =
        (Sudoku { grid: vec![String::new(); side], ..Sudoku::default() }, Vec::new());
    for (index, cell) in (0..side * side).map(|index| (index, &rows[index / side][index % side])) {
        let is_given = cell["given"] == true;
        if !is_given && number(&cell["value"]).is_some_and(|value| value != 0) {
            notes.assume(
                line,
                "values that are not marked as given are a solver's entries, and are ignored",
            );
        }
        sudoku.grid[index / side].push(if is_given { symbol(&cell["value"])? } else { '.' });
        sudoku.candidates.push(
            cell["givenPencilMarks"]
                .as_array()
                .into_iter()
                .flatten()
                .map(symbol)
                .collect::<Result<_>>()?,
        );
        let region = cell.get("region").map_or(Some(boxes[index].into()), number);
        regions.push(region.ok_or("a cell that is in no region is not supported")?);
    }
    if sudoku.candidates.iter().all(String::is_empty) {
        sudoku.candidates.clear();
    }
    if box_rows == 1 || !regions.iter().copied().eq(boxes.into_iter().map(i32::from)) {
        let names = |row: &[i32]| row.iter().map(i32::to_string).collect::<Vec<_>>().join(" ");
        sudoku.regions = regions.chunks(side).map(names).collect();
    } else if !SIDES.contains(&side) {
        sudoku.box_rows = box_rows as i32;
    }
    Ok(sudoku)
}

fn add_rule(sudoku: &mut Sudoku, name: &str, entry: &Value) -> Result<()> {
    let lines = || -> Result<Vec<Line>> {
        let lines =
            entry["lines"].as_array().ok_or_else(|| format!("a {} has no lines", quote(name)))?;
        lines.iter().map(|line| Ok(Line { cells: cells(line)? })).collect()
    };
    let unsupported = |variant: &str| {
        TextError::new(format!("the rule {} is not supported with {variant}", quote(name)))
    };
    let other_value = || {
        unsupported(&format!(
            "the value {}",
            quote(entry["value"].as_str().unwrap_or(&entry["value"].to_string()))
        ))
    };
    let has_value = entry["value"] != Value::Null && entry["value"] != "";
    let check_value = |usual: i32| {
        if !has_value || number(&entry["value"]) == Some(usual) {
            Ok(())
        } else {
            Err(other_value())
        }
    };
    match name {
        "killercage" => {
            let sum = if has_value {
                number(&entry["value"]).filter(|&sum| sum > 0).ok_or_else(other_value)?
            } else {
                0
            };
            sudoku.cages.push(Cage { cells: cells(&entry["cells"])?, sum });
        }
        "thermometer" => sudoku.thermometers.extend(lines()?),
        "renban" => sudoku.renbans.extend(lines()?),
        "whispers" => {
            check_value(sudoku.grid.len().div_ceil(2) as i32)?;
            sudoku.whispers.extend(lines()?);
        }
        "arrow" => {
            let [circle] = cells(&entry["cells"])?[..] else {
                return Err(unsupported("a circle of several cells"));
            };
            for line in lines()? {
                let shaft = line.cells.into_iter().filter(|&cell| cell != circle);
                sudoku.arrows.push(Line { cells: [circle].into_iter().chain(shaft).collect() });
            }
        }
        "difference" | "ratio" => {
            check_value(if name == "ratio" { 2 } else { 1 })?;
            let [first, second] = cells(&entry["cells"])?[..] else {
                return Err(unsupported("other than two cells"));
            };
            sudoku.dots.push(Dot {
                first: Some(first),
                second: Some(second),
                black: name == "ratio",
            });
        }
        _ => return Err(unsupported_rule(name)),
    }
    Ok(())
}

/// The editor writes some numbers as strings.
fn number(value: &Value) -> Option<i32> {
    value
        .as_i64()
        .map_or_else(|| value.as_str()?.trim().parse().ok(), |number| number.try_into().ok())
}

/// Reads names such as `R1C9`, which count from 1.
fn cells(names: &Value) -> Result<Vec<Cell>> {
    let cell = |name: &Value| {
        let (row, column) = name.as_str()?.strip_prefix(['R', 'r'])?.split_once(['C', 'c'])?;
        let [row, column] = [row, column]
            .map(|number| number.parse::<u8>().ok().map(|number| i32::from(number) - 1));
        Some(Cell { row: row?, column: column? })
    };
    let cells = names.as_array().and_then(|names| names.iter().map(cell).collect());
    cells.ok_or_else(|| {
        format!("expected cells such as \"R1C9\", found {}", quote(&names.to_string())).into()
    })
}
