//! The pencil marks of a 9x9 Sudoku as text: a grid or a line with a word of digits for each cell,
//! or a line of 729 characters with a place for each digit of each cell.

use super::line::{is_bar, is_digit_line};
use crate::formats::Result;
use crate::grid::Cell;
use crate::schema::Sudoku;
use crate::text::SEPARATORS;

pub const SIDE: usize = 9;
pub const CELLS: usize = SIDE * SIDE;

/// The marks of one row or of a whole puzzle, if each word of the line has digits in ascending order.
pub fn words(text: &str) -> Option<Vec<String>> {
    let is_gap =
        |c: char| c.is_whitespace() || is_bar(c) || SEPARATORS.contains(&c) || "{}[]\"".contains(c);
    let words = text.split(is_gap).filter(|word| !word.is_empty());
    let is_marks = |word: &str| {
        word.bytes().all(|byte| matches!(byte, b'1'..=b'9'))
            && word.bytes().is_sorted_by(|a, b| a < b)
    };
    let words: Vec<_> = words
        .take(CELLS + 1)
        .map(|word| is_marks(word).then(|| word.to_owned()))
        .collect::<Option<_>>()?;
    [SIDE, CELLS].contains(&words.len()).then_some(words)
}

/// The marks of a line that is not a row of a plain Sudoku, because some cell has several.
pub fn find(text: &str) -> Option<Result<Vec<String>>> {
    let text = text.trim();
    if text.len() == SIDE * CELLS && text.bytes().all(|byte| byte == b'.' || byte.is_ascii_digit())
    {
        return Some(text.as_bytes().chunks(SIDE).enumerate().map(read_places).collect());
    }
    // The shortest such row has eight gaps and ten digits, so plain rows need no further test.
    (text.len() > 2 * SIDE - 1 && !is_digit_line(text))
        .then(|| words(text))?
        .filter(|words| words.iter().any(|word| word.len() > 1))
        .map(Ok)
}

fn read_places((index, places): (usize, &[u8])) -> Result<String> {
    let cell = Cell::new(index / SIDE, index % SIDE);
    let marks = places.iter().zip(b'1'..).filter(|(mark, _)| !matches!(mark, b'.' | b'0'));
    // A solved cell may have its digit in any place.
    match marks.clone().count() {
        0 => Err(cell.error(format!("cell {cell} has no pencil mark"))),
        count if count > 1 && marks.clone().any(|(&mark, digit)| mark != digit) => Err(cell.error(
            format!("the pencil marks of cell {cell} are not each in the place of their digit"),
        )),
        _ => Ok(marks.map(|(&mark, _)| char::from(mark)).collect()),
    }
}

/// A cell with one mark becomes a given.
pub fn to_sudoku(marks: Vec<String>) -> Sudoku {
    let row = |row: &[String]| {
        row.iter().map(|marks| if marks.len() == 1 { marks } else { "." }).collect()
    };
    Sudoku { grid: marks.chunks(SIDE).map(row).collect(), candidates: marks, ..Sudoku::default() }
}
