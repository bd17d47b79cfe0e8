//! Converts the cells of a grid to values, after deciding which set of symbols it uses.

use crate::formats::{Notes, Result};
use crate::grid::Cell;
use crate::input::{TextError, quote};
use crate::problems::sudoku::SudokuPuzzle;

/// The position of X in the alphabet.
const X: usize = 23;

pub struct DecodedGrid {
    /// From 0, row by row.
    pub values: Vec<Option<u8>>,
    /// Whether every daemon, of any release, reads the cells as these values.
    pub is_standard: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Symbol {
    Blank,
    Zero,
    Number(usize),
    /// From 0 for A.
    Letter(usize),
    Invalid,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum SymbolSet {
    /// 1 to 9, and then letters or higher numbers. Zero is a blank.
    FromOne,
    /// Such as 0 to F.
    FromZero,
    /// Such as A to P.
    Letters,
}

/// Zero is not included, because it may be a value. X is, although a grid of side 25 may use it.
pub fn is_blank_mark(cell: &str) -> bool {
    matches!(
        cell,
        "" | "." | "_" | "*" | "-" | "x" | "X" | "?" | "-1" | ".." | "__" | "--" | "·" | "•" | "□"
    )
}

/// `given` lists the symbols of the values, if the user has named them. Notes refer to `line`.
pub fn decode(
    cells: &[&str],
    side: usize,
    given: &str,
    line: usize,
    notes: &mut Notes,
) -> Result<DecodedGrid> {
    let symbols: Vec<_> = cells.iter().map(|cell| Symbol::of(cell)).collect();
    let set = if given.is_empty() { Some(SymbolSet::of(&symbols, side)?) } else { None };
    if set.is_none() && given.chars().count() != side {
        return Err(
            format!("--symbols must have {side} characters for a grid of side {side}").into()
        );
    }
    let shown = "solutions are written with 1 to 9 and then letters";
    match set {
        Some(SymbolSet::FromZero) => {
            notes.assume(line, &format!("0 is read as the lowest value; {shown}"))
        }
        Some(SymbolSet::Letters) => {
            notes.assume(line, &format!("A is read as the lowest value; {shown}"))
        }
        _ => {}
    }
    let value = |(index, (&cell, &symbol)): (usize, (&&str, &Symbol))| {
        let value = match set {
            Some(set) => set.value(symbol, side),
            None => match given
                .chars()
                .position(|given| cell.eq_ignore_ascii_case(given.encode_utf8(&mut [0; 4])))
            {
                None => (is_blank_mark(cell) || cell == "0").then_some(None),
                value => Some(value),
            },
        };
        value
            .filter(|value| value.is_none_or(|value| value < side))
            .map(|value| value.map(|value| value as u8))
            .ok_or_else(|| {
                let (row, column) = (index / side, index % side);
                let rule = format!("neither a blank nor a value from 1 to {side}");
                let cause =
                    format!("cell {} is {}, which is {rule}", Cell::new(row, column), quote(cell));
                TextError::new(cause).in_cell(row, column)
            })
    };
    let values = cells.iter().zip(&symbols).enumerate().map(value).collect::<Result<_>>()?;
    let is_standard = set == Some(SymbolSet::FromOne)
        && cells.iter().all(|cell| !is_blank_mark(cell) || matches!(*cell, "" | "." | "_" | "*"));
    Ok(DecodedGrid { values, is_standard })
}

impl Symbol {
    fn of(cell: &str) -> Self {
        match (cell.as_bytes(), cell.parse()) {
            (&[letter], _) if letter.is_ascii_alphabetic() => {
                Self::Letter(usize::from(letter.to_ascii_uppercase() - b'A'))
            }
            _ if is_blank_mark(cell) => Self::Blank,
            ([b'0'..=b'9'] | [b'0'..=b'9', _], Ok(0)) => Self::Zero,
            ([b'0'..=b'9'] | [b'0'..=b'9', _], Ok(number)) => Self::Number(number),
            _ => Self::Invalid,
        }
    }
}

impl SymbolSet {
    fn of(symbols: &[Symbol], side: usize) -> Result<Self> {
        if side <= 9 {
            return Ok(Self::FromOne);
        }
        let count = |wanted: Symbol| symbols.iter().filter(|&&symbol| symbol == wanted).count();
        let is_x_blank = count(Symbol::Letter(X)) > side || side <= X;
        let is_high_letter = |symbol: &Symbol| matches!(*symbol, Symbol::Letter(letter) if letter + 10 > side && !(letter == X && is_x_blank));
        if symbols.iter().any(is_high_letter)
            && !symbols.iter().any(|symbol| matches!(symbol, Symbol::Number(_)))
        {
            return match is_x_blank && side > X {
                true => Err("X is used as a blank, but is also one of the values A to Y".into()),
                false => Ok(Self::Letters),
            };
        }
        let has_other_blanks = count(Symbol::Blank) + count(Symbol::Letter(X)) > 0;
        let has_highest = count(Symbol::Number(side)) + count(Symbol::Letter(side - 10)) > 0;
        if !has_other_blanks || has_highest || !(1..=side).contains(&count(Symbol::Zero)) {
            return Ok(Self::FromOne);
        }
        let zeros = symbols.iter().map(|&symbol| (symbol == Symbol::Zero).then_some(0)).collect();
        match SudokuPuzzle::new(side, zeros)?.conflict() {
            None => Ok(Self::FromZero),
            Some(_) => {
                Err("it is ambiguous whether 0 is a blank or a value: write all blanks in the \
                            same way, or list the values with --symbols"
                    .into())
            }
        }
    }

    /// `Some(None)` for a blank.
    fn value(self, symbol: Symbol, side: usize) -> Option<Option<usize>> {
        let lowest = usize::from(self == Self::FromOne);
        Some(match symbol {
            Symbol::Invalid => return None,
            Symbol::Zero if self == Self::FromZero => Some(0),
            Symbol::Letter(letter) if self == Self::Letters && (letter != X || side > X) => {
                Some(letter)
            }
            Symbol::Blank | Symbol::Zero | Symbol::Letter(X) => None,
            Symbol::Letter(letter) => Some(letter + 10 - lowest),
            Symbol::Number(number) => Some(number - lowest),
        })
    }
}
