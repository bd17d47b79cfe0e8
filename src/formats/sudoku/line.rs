//! Classifies one line of a Sudoku file, and splits it into cells.

use super::symbols::is_blank_mark;
use crate::formats::csv_fields;
use crate::formats::source::is_fence;
use crate::problems::sudoku::SIDES;
use crate::text::{SEPARATORS, has_mixed_case, is_box_drawing};

/// Splitting stops at this many rows, or cells in a row, so that a huge text fails early.
pub const SCAN_LIMIT: usize = 1_000;

/// A line with more cells than this is meant as a whole puzzle.
const MAX_ROW_CELLS: usize = 26;

const MIN_SIDE: usize = SIDES[0];

#[derive(Debug)]
pub enum LineContent {
    Blank,
    Ruler,
    Comment,
    Heading,
    Row(GridRow),
    /// One puzzle of 81 digits and dots.
    Digits,
    /// Whole puzzles, valid or not.
    Puzzles {
        puzzles: Vec<String>,
        has_other_fields: bool,
    },
}

#[derive(Clone, Debug)]
pub struct GridRow {
    pub line: usize,
    pub text: String,
    pub cells: Vec<String>,
    /// Set if the line may be either an empty row or a ruler.
    pub filler: Option<Filler>,
    /// Whether it has bars but no marks for its blanks, which may therefore be spaces.
    pub may_have_spaces: bool,
}

/// What a line that has no values consists of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filler {
    Dashes,
    EmptyFields,
    BarsAndSpaces,
}

impl LineContent {
    /// Classifies a line of a file.
    pub fn of(number: usize, text: &str) -> Self {
        let inner = text.trim();
        if is_digit_line(inner) {
            return Self::Digits;
        }
        if let Some(cells) = plain_row(text) {
            let (text, cells) = (text.to_owned(), cells.map(|cell| char::from(cell).into()).into());
            return Self::Row(GridRow {
                line: number,
                text,
                cells,
                filler: None,
                may_have_spaces: false,
            });
        }
        if inner.starts_with('#') || inner.starts_with("//") {
            return Self::Comment;
        }
        if is_fence(inner) || csv_fields::is_separator_hint(inner) {
            return Self::Heading;
        }
        if let Some(puzzles) = puzzle_fields(inner).filter(|_| !is_ruler_line(inner)) {
            let fields = inner.split(is_field_gap).filter(|field| !field.is_empty()).count();
            return Self::Puzzles { has_other_fields: fields > puzzles.len(), puzzles };
        }
        let content = Self::of_grid_line(number, text);
        let Self::Row(row @ GridRow { filler: None, .. }) = &content else { return content };
        if is_prose(inner, &row.cells) {
            Self::Heading
        } else if row.cells.len() > MAX_ROW_CELLS {
            Self::Puzzles { puzzles: vec![row.to_request_row()], has_other_fields: false }
        } else {
            content
        }
    }

    /// Classifies a line that is known to be part of a grid.
    pub fn of_grid_line(line: usize, text: &str) -> Self {
        let cells = match text.contains(['–', '—', '−']) {
            true => cells(&text.replace(['–', '—', '−'], "-")),
            false => cells(text),
        };
        let fills_row = |mark: &str| is_size(cells.len()) && cells.iter().all(|cell| cell == mark);
        let filler = if fills_row("") {
            Some(Filler::EmptyFields)
        } else if fills_row("-") && !text.contains(|c| is_ruler(c) && !is_bar(c)) {
            Some(Filler::Dashes)
        } else if text.contains(is_bar) && text.chars().all(|c| is_bar(c) || c == ' ') {
            Some(Filler::BarsAndSpaces)
        } else if is_ruler_line(text.trim()) {
            return Self::Ruler;
        } else if cells.iter().all(String::is_empty) {
            return Self::Blank;
        } else {
            None
        };
        let has_marks = cells.iter().any(|cell| is_blank_mark(cell) || cell == "0");
        let may_have_spaces = text.contains(is_bar) && !text.contains(SEPARATORS) && !has_marks;
        Self::Row(GridRow { line, text: text.to_owned(), cells, filler, may_have_spaces })
    }
}

impl GridRow {
    pub fn to_request_row(&self) -> String {
        let cells = self.cells.iter().map(|cell| if cell.is_empty() { "." } else { cell });
        cells.collect::<Vec<_>>().join(",")
    }

    /// Whether this could be a whole puzzle of side 4, which is as long as a row of side 16.
    pub fn is_small_puzzle(&self) -> bool {
        let is_small =
            |cell: &String| is_blank_mark(cell) || matches!(&**cell, "0" | "1" | "2" | "3" | "4");
        self.cells.len() == 16 && self.cells.iter().all(is_small)
    }

    /// Whether this could be a puzzle's number or its size.
    pub fn may_be_label(&self) -> bool {
        let is_number =
            self.cells.len() <= 8 && self.text.trim().bytes().all(|byte| byte.is_ascii_digit());
        self.filler.is_none() && !self.may_have_spaces && (self.cells.len() < MIN_SIDE || is_number)
    }
}

/// Whether this is the form that files of millions of puzzles have.
pub fn is_digit_line(text: &str) -> bool {
    text.len() == 81 && are_digits_or_dots(text.as_bytes())
}

/// It reads every byte without a branch, so that it is vectorised.
#[inline]
fn are_digits_or_dots(bytes: &[u8]) -> bool {
    bytes.iter().fold(true, |all, &byte| all & ((byte == b'.') | byte.is_ascii_digit()))
}

/// The cells of the most common row: nine digits or dots, alone or with a comma or a space between them.
pub fn plain_row(text: &str) -> Option<[u8; 9]> {
    let (bytes, step) = (text.as_bytes(), text.len().div_ceil(9));
    let is_evenly_separated = || {
        matches!(bytes[1], b',' | b' ') && bytes[1..].iter().step_by(2).all(|&gap| gap == bytes[1])
    };
    let cells: [u8; 9] = (text.len() == 9 || text.len() == 17 && is_evenly_separated())
        .then(|| std::array::from_fn(|index| bytes[step * index]))?;
    are_digits_or_dots(&cells).then_some(cells)
}

pub fn format_count(count: usize) -> String {
    if count < SCAN_LIMIT { count.to_string() } else { format!("{SCAN_LIMIT} or more") }
}

/// Whether a row or a whole puzzle can have this many cells.
fn is_size(cells: usize) -> bool {
    SIDES.iter().any(|side| cells == *side || cells == side * side)
}

fn is_field_gap(character: char) -> bool {
    character.is_whitespace() || SEPARATORS.contains(&character) || matches!(character, ':' | '"')
}

/// The puzzles in a line that may also have names, ratings or solutions.
fn puzzle_fields(text: &str) -> Option<Vec<String>> {
    let fields = || text.split(is_field_gap).filter(|field| !field.is_empty());
    // These are the rows of one puzzle, side by side.
    let count = fields().count();
    if fields().all(|field| field.len() == count) {
        return None;
    }
    let is_mark = |c: char| is_blank_mark(c.encode_utf8(&mut [0; 4]));
    let is_whole = |field: &str| {
        let radix = match field.len() {
            16 if field.len() < text.len() => 5,
            36 => 7,
            81 => 10,
            256 | 625 => 36,
            _ => return false,
        };
        field.chars().all(|c| c.is_digit(radix) || is_mark(c))
    };
    // A long word or an address in a title has few digits.
    let is_damaged = |field: &str| {
        let cells = field.chars().filter(|&c| c.is_ascii_digit() || "._*".contains(c)).count();
        field.len() > MAX_ROW_CELLS
            && !field.contains(|c| c == '-' || is_ruler(c))
            && 4 * cells >= field.len()
    };
    let has_blanks =
        |field: &str| field.contains(is_mark) || field.len() <= 81 && field.contains('0');
    let candidates: Vec<_> =
        fields().filter(|field| is_whole(field) || is_damaged(field)).collect();
    // A name may be a hash of up to 64 digits, and a field without blanks is the solution.
    let main = *candidates
        .iter()
        .rev()
        .max_by_key(|field| (field.len() > 64, has_blanks(field), field.len()))?;
    let is_puzzle = |field: &&str| {
        std::ptr::eq(*field, main)
            || has_blanks(field)
                && 8 * field.len().abs_diff(main.len()) < main.len()
                && (is_whole(field) || field.len() > 64)
    };
    Some(candidates.into_iter().filter(is_puzzle).map(str::to_owned).collect())
}

/// A dash may be a blank or a ruler. The reading that gives a valid number of cells is used.
fn cells(text: &str) -> Vec<String> {
    let as_blanks = split(text, &is_ruler);
    if !text.contains('-') {
        return as_blanks;
    }
    let as_rulers = split(text, &|c| c == '-' || is_ruler(c));
    let is_negative = |cell: &String| cell.parse::<i8>().is_ok_and(|number| number < 0);
    let has_other_blanks = as_rulers.iter().any(|cell| matches!(&**cell, "." | "_" | "*"));
    let are_rulers = match (is_size(as_blanks.len()), is_size(as_rulers.len())) {
        _ if as_blanks.iter().any(is_negative) => false,
        (true, false) => false,
        (false, true) => true,
        _ => has_other_blanks,
    };
    if are_rulers { as_rulers } else { as_blanks }
}

fn split(text: &str, is_ruler: &dyn Fn(char) -> bool) -> Vec<String> {
    let is_gap = |c: char| c.is_whitespace() || is_ruler(c);
    let text = &text[..text.floor_char_boundary(64 * SCAN_LIMIT)];
    if !text.trim().contains(SEPARATORS) && text.matches('\t').count() < MIN_SIDE - 1 {
        return split_words(text.trim().trim_matches(['"', '[', ']']), &is_gap);
    }
    let fields = csv_fields::split(text.trim_matches([' ', '[', ']']));
    // A spreadsheet may have a whole row in each field.
    let mut filled = fields.iter().filter(|field| !field.is_empty()).peekable();
    if filled.peek().is_some()
        && filled.all(|field| whole_number(field).len() >= MIN_SIDE && !field.contains(['"', ',']))
    {
        return split_words(&fields.join(" "), &is_gap);
    }
    let parts = fields.iter().filter(|field| field.is_empty() || !field.chars().all(is_gap));
    // A ruler may replace a separator, as in `1,2,3|4,5,6`.
    let parts = parts.flat_map(|field| field.trim_matches(is_gap).split(is_ruler)).take(SCAN_LIMIT);
    let mut cells: Vec<_> = parts.map(|cell| whole_number(cell.trim()).to_owned()).collect();
    // There may be empty columns after the grid, or a separator at the end of each row.
    let length = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    cells.truncate((length..=cells.len()).rfind(|&count| is_size(count)).unwrap_or(cells.len()));
    cells
}

fn split_words(text: &str, is_gap: &dyn Fn(char) -> bool) -> Vec<String> {
    let words: Vec<_> =
        text.split(is_gap).filter(|word| !word.is_empty()).take(SCAN_LIMIT).collect();
    // Only a grid with values above 9 has other cells of two characters.
    let is_cell =
        |word: &&str| word.len() == 1 || *word == "-1" || word.len() == 2 && words.len() > 12;
    if words.len() >= MIN_SIDE && words.iter().all(is_cell) {
        return words.into_iter().map(str::to_owned).collect();
    }
    words.iter().flat_map(|word| word.chars()).take(SCAN_LIMIT).map(String::from).collect()
}

/// A table with empty cells is often saved with `4.0` for 4.
fn whole_number(cell: &str) -> &str {
    cell.strip_suffix(".0").filter(|number| number.parse::<i8>().is_ok()).unwrap_or(cell)
}

fn is_prose(text: &str, cells: &[String]) -> bool {
    let is_date = text.len() == 10
        && ['-', '.', '/'].into_iter().any(|mark| {
            let lengths: Vec<_> = text
                .split(mark)
                .map(|part| part.parse::<u16>().map_or(0, |_| part.len()))
                .collect();
            matches!(lengths[..], [4, 2, 2] | [2, 2, 4])
        });
    let text = text.replace(['x', 'X'], ".");
    let letters: Vec<_> = text.chars().filter(|c| c.is_alphabetic()).take(SCAN_LIMIT).collect();
    let are_distinct =
        || (1..letters.len()).all(|index| !letters[..index].contains(&letters[index]));
    let is_row_of_letters = cells.len() >= 15
        && cells.iter().all(|cell| cell.len() <= 2)
        && !has_mixed_case(&text)
        && (letters.iter().all(|letter| letter.is_digit(26))
            || cells.len() == 25 && are_distinct()
            || cells.len() == 625);
    let is_wordy =
        2 * letters.len() >= cells.iter().map(|cell| cell.chars().count()).sum::<usize>().max(1);
    let has_word = text.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 1)
        && (has_mixed_case(&text) || letters.len() > 2);
    is_date || !is_row_of_letters && (is_wordy || has_word)
}

/// Whether this is a vertical ruler. Some programs draw one as `!`.
pub fn is_bar(character: char) -> bool {
    character == '!' || crate::text::is_bar(character)
}

/// A dash is not included, because it may be a blank.
fn is_ruler(character: char) -> bool {
    is_bar(character) || character == '+' || is_box_drawing(character)
}

/// The corners of a ruler may be characters that otherwise mean a blank.
fn is_ruler_line(text: &str) -> bool {
    let is_stroke = |c: char| is_ruler(c) || c == '-' || c.is_whitespace();
    let is_drawn = |c: char| is_stroke(c) || "*.:'=,;".contains(c);
    !text.is_empty() && text.chars().all(is_stroke)
        || (text.contains("---") || text.contains("===")) && text.chars().all(is_drawn)
}
