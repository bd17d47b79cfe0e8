//! Divides a grid into slots at its blocks and bars, and gives them their standard clue numbers.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use crate::grid::Cell;
use crate::input::TextError;

/// The maximum number of rows, and of columns.
pub const MAX_SIDE: usize = 50;

/// The cells that have a bar on their right side, and those that have one below. A bar ends a slot.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bars {
    pub right: BTreeSet<Cell>,
    pub below: BTreeSet<Cell>,
}

/// A slot as setters name it, such as "17 Across".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlotName {
    pub number: usize,
    pub down: bool,
}

/// Two or more cells in a line, from one block, bar or edge to the next.
#[derive(Clone, Debug)]
pub struct NumberedSlot {
    pub name: SlotName,
    pub cells: Vec<Cell>,
}

pub fn check_size(rows: usize, columns: usize) -> Result<(), TextError> {
    if rows.min(columns) > 0 && rows.max(columns) <= MAX_SIDE {
        return Ok(());
    }
    Err(format!("the grid is {rows} by {columns}, but each side must be from 1 to {MAX_SIDE}")
        .into())
}

/// The slots by number. Of two with the same number, the across slot is first.
pub fn number_slots(
    (rows, columns): (usize, usize),
    is_block: impl Fn(Cell) -> bool,
    bars: &Bars,
) -> Vec<NumberedSlot> {
    let is_white = |cell: Cell| {
        (cell.row as usize) < rows && (cell.column as usize) < columns && !is_block(cell)
    };
    let next_in_slot = |cell: Cell, down: bool| {
        let is_barred = if down { &bars.below } else { &bars.right }.contains(&cell);
        Some(offset(cell, down, 1)).filter(|&next| is_white(cell) && is_white(next) && !is_barred)
    };
    let mut slots = Vec::<NumberedSlot>::new();
    for start in (0..rows).flat_map(|row| (0..columns).map(move |column| Cell::new(row, column))) {
        let number = slots.last().map_or(1, |slot| slot.name.number + 1);
        for down in [false, true] {
            let is_first = next_in_slot(offset(start, down, -1), down).is_none();
            if is_first && next_in_slot(start, down).is_some() {
                let cells = std::iter::successors(Some(start), |&cell| next_in_slot(cell, down));
                slots
                    .push(NumberedSlot { name: SlotName { number, down }, cells: cells.collect() });
            }
        }
    }
    slots
}

/// The cell `steps` further across or down. A negative coordinate wraps to one outside the grid.
fn offset(cell: Cell, down: bool, steps: i32) -> Cell {
    match down {
        true => Cell { row: cell.row.wrapping_add_signed(steps), ..cell },
        false => Cell { column: cell.column.wrapping_add_signed(steps), ..cell },
    }
}

impl Bars {
    pub fn is_empty(&self) -> bool {
        self.right.is_empty() && self.below.is_empty()
    }
}

impl fmt::Display for SlotName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{} {}", self.number, if self.down { "Down" } else { "Across" }))
    }
}

impl FromStr for SlotName {
    type Err = &'static str;

    /// Accepts forms such as `17A`, `17 across`, `17-Down` and `17dn`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const EXPECTED: &str = "it must be a clue number and a direction, such as 17A or 3D";
        let text = text.trim().to_lowercase();
        let (number, direction) =
            text.split_at(text.find(|c: char| !c.is_ascii_digit()).ok_or(EXPECTED)?);
        let down = match direction.trim_start_matches([' ', '-']) {
            "a" | "ac" | "across" => false,
            "d" | "dn" | "down" => true,
            _ => return Err(EXPECTED),
        };
        Ok(Self { number: number.parse().map_err(|_| EXPECTED)?, down })
    }
}
