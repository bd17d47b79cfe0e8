//! The styles of an `.ipuz` document that matter here: bars and circles.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::formats::Result;
use crate::grid::Cell;
use crate::input::{TextError, quote};
use crate::problems::crossword::Bars;

const CIRCLE: &str = "circle";

/// A bar may be given by the square on either side of it. Those on the top and left edges of the
/// grid have no effect, and are dropped.
pub fn bars(document: &Value) -> Result<Bars> {
    let mut bars = Bars::default();
    for (cell, style) in styles(document) {
        let sides = match &style["barred"] {
            Value::Null | Value::Bool(false) => "",
            Value::String(sides) => sides,
            other => return Err(bad_sides(cell, &other.to_string())),
        };
        for side in sides.trim().chars() {
            match side.to_ascii_uppercase() {
                'R' => bars.right.extend([cell]),
                'B' => bars.below.extend([cell]),
                'L' => bars
                    .right
                    .extend(cell.column.checked_sub(1).map(|column| Cell { column, ..cell })),
                'T' => bars.below.extend(cell.row.checked_sub(1).map(|row| Cell { row, ..cell })),
                _ => return Err(bad_sides(cell, sides)),
            }
        }
    }
    Ok(bars)
}

fn bad_sides(cell: Cell, sides: &str) -> TextError {
    cell.error(format!(
        "cell {cell}: \"barred\" is {}, but must consist of T, R, B and L",
        quote(sides)
    ))
}

pub fn circles(document: &Value) -> BTreeSet<Cell> {
    styles(document).filter(|(_, style)| style["shapebg"] == CIRCLE).map(|(cell, _)| cell).collect()
}

/// `puzzle` is a grid of plain labels.
pub fn add_styles(puzzle: &mut [Vec<Value>], bars: &Bars, circles: &BTreeSet<Cell>) {
    for cell in &(&bars.right | &bars.below) | circles {
        let mut style = json!({});
        if circles.contains(&cell) {
            style["shapebg"] = json!(CIRCLE);
        }
        let side = |cells: &BTreeSet<Cell>, name| if cells.contains(&cell) { name } else { "" };
        let sides = [side(&bars.right, "R"), side(&bars.below, "B")].concat();
        if !sides.is_empty() {
            style["barred"] = json!(sides);
        }
        let square = &mut puzzle[cell.row as usize][cell.column as usize];
        *square = json!({"cell": square, "style": style});
    }
}

/// The style of each square, which is either written out or one of the document's named `styles`.
fn styles(document: &Value) -> impl Iterator<Item = (Cell, &Value)> {
    elements(&document["puzzle"]).flat_map(move |(row, squares)| {
        elements(squares).map(move |(column, square)| {
            let style = &square["style"];
            (Cell::new(row, column), style.as_str().map_or(style, |name| &document["styles"][name]))
        })
    })
}

fn elements(array: &Value) -> impl Iterator<Item = (usize, &Value)> {
    array.as_array().into_iter().flatten().enumerate()
}
