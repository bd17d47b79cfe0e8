//! What one line of a Sudoku file is.

use super::row::{RowFormat, SEPARATORS, is_decoration};

pub const SIDES: [usize; 5] = [4, 6, 9, 16, 25];
const LONGEST_ROW: usize = 25;

/// Fewer cells than this are a puzzle's number, or its size.
const SHORTEST_ROW: usize = 4;

#[derive(Debug, PartialEq, Eq)]
pub enum LineContent {
    Blank,
    /// A ruler or a comment.
    Nothing,
    /// A title or a header.
    Prose,
    /// A number, unless it stands within a grid, where it is a row that was cut short.
    Label(Vec<String>),
    Row(Vec<String>),
    /// A whole puzzle, sound or not.
    Puzzle(String),
}

impl LineContent {
    pub fn of(text: &str) -> Self {
        let inner = text.trim();
        // The form that files of millions have.
        if inner.len() == 81 && inner.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
            return Self::Puzzle(inner.to_owned());
        }
        if inner.starts_with('#') || inner.starts_with("//") || is_ruler_line(inner) {
            return Self::Nothing;
        }
        if inner.is_empty() && !SIDES.contains(&text.split('\t').count()) {
            return Self::Blank;
        }
        if let Some(puzzle) = puzzle_field(inner) {
            return Self::Puzzle(puzzle.to_owned());
        }
        match cells(text) {
            // A spreadsheet's empty row, unless it is as wide as a grid.
            cells if cells.iter().all(String::is_empty) && !SIDES.contains(&cells.len()) => {
                Self::Blank
            }
            cells if is_prose(inner, &cells) => Self::Prose,
            cells if cells.len() > LONGEST_ROW + 1 => Self::Puzzle(write_row(&cells)),
            cells if cells.len() < SHORTEST_ROW => Self::Label(cells),
            cells => Self::Row(cells),
        }
    }
}

/// As a request has it.
pub fn write_row(cells: &[String]) -> String {
    let cells = cells.iter().map(|cell| if cell.is_empty() { "." } else { cell });
    cells.collect::<Vec<_>>().join(",")
}

/// Whether this could be a whole puzzle of side 4, which is as long as a row of side 16.
pub fn is_small_puzzle(cells: &str) -> bool {
    cells.len() == 16 && cells.chars().all(|cell| "01234._*".contains(cell))
}

/// The puzzle in a line that may also have a name, a rating or the solution.
fn puzzle_field(text: &str) -> Option<&str> {
    let is_gap = |c: char| c.is_whitespace() || SEPARATORS.contains(&c) || matches!(c, ':' | '"');
    let is_blank = |c: char| matches!(c, '.' | '0' | '_' | '*');
    let is_puzzle = |field: &&str| match field.len() {
        16 => field.len() < text.len() && is_small_puzzle(field),
        length => length > LONGEST_ROW + 1 && !field.contains(is_ruler),
    };
    // The longest, as a name may be a long hash. Of two, the one with blanks, or else the first.
    let fields = text.rsplit(is_gap).filter(is_puzzle);
    let field =
        fields.max_by_key(|field| (field.len() > 64, field.contains(is_blank), field.len()))?;
    let digits = field.bytes().filter(|&byte| byte.is_ascii_digit() || is_blank(byte.into()));
    // A long word or an address in a title has few.
    (4 * digits.count() >= field.len() || field.len() == text.len()).then_some(field)
}

fn cells(text: &str) -> Vec<String> {
    let is_gap = |c: char| c.is_whitespace() || is_ruler(c);
    if text.trim().contains(SEPARATORS) || text.matches('\t').count() >= SHORTEST_ROW - 1 {
        let fields = RowFormat::Separated.split(text.trim_matches([' ', '[', ']']));
        let parts = fields.iter().filter(|field| field.is_empty() || !field.chars().all(is_gap));
        let parts = parts.flat_map(|field| field.trim_matches(is_gap).split(is_ruler));
        let mut cells: Vec<_> = parts.map(|cell| whole_number(cell.trim()).to_owned()).collect();
        // Empty columns after the grid, or a separator that ends each row.
        let length = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        let mut lengths = SIDES.into_iter().chain([81]).rev();
        if let Some(side) = lengths.find(|side| (length..=cells.len()).contains(side)) {
            cells.truncate(side);
        }
        return match &cells[..length.min(cells.len())] {
            // A spreadsheet with a whole row in each cell.
            [only] if only.len() >= SHORTEST_ROW => self::cells(&only.replace(SEPARATORS, " ")),
            _ => cells,
        };
    }
    let words: Vec<_> =
        text.trim().trim_matches('"').split(is_gap).filter(|word| !word.is_empty()).collect();
    // Only grids with values above 9 have cells of two characters.
    if words.len() > 12 && words.iter().all(|word| word.len() <= 2) {
        return words.into_iter().map(str::to_owned).collect();
    }
    words.iter().flat_map(|word| word.chars()).map(String::from).collect()
}

/// A table with gaps in it is often saved with `4.0` for 4.
fn whole_number(cell: &str) -> &str {
    cell.strip_suffix(".0").filter(|number| number.parse::<u8>().is_ok()).unwrap_or(cell)
}

fn is_prose(text: &str, cells: &[String]) -> bool {
    // A row with `x` for its blanks deserves the solver's message, not to be skipped as a title.
    if text.chars().filter(|c| c.is_alphabetic()).all(|c| c.eq_ignore_ascii_case(&'x')) {
        return false;
    }
    let is_value =
        |cell: &String| cell.len() <= 2 && !cell.contains(|c| matches!(c, 'Q'..='Z' | 'q'..='z'));
    let has_mixed_case = text.contains(char::is_lowercase) && text.contains(char::is_uppercase);
    let is_row_of_letters = cells.len() >= 15 && cells.iter().all(is_value) && !has_mixed_case;
    let letters = text.chars().filter(|c| c.is_alphabetic()).count();
    let is_wordy =
        2 * letters >= cells.iter().map(|cell| cell.chars().count()).sum::<usize>().max(1);
    let has_word = text.split(|c: char| !c.is_alphabetic()).any(|word| word.len() > 1)
        && (has_mixed_case || letters > 2);
    !is_row_of_letters && (is_wordy || has_word)
}

fn is_ruler(character: char) -> bool {
    matches!(character, '|' | '!' | '-' | '+' | '\u{2500}'..='\u{257F}')
}

/// The corners of a ruler may be drawn with what is otherwise a blank.
fn is_ruler_line(text: &str) -> bool {
    let is_stroke = |c: char| is_ruler(c) || c.is_whitespace();
    let is_drawn = |c: char| is_stroke(c) || "*.:'=,;".contains(c);
    !text.is_empty() && text.chars().all(is_stroke)
        || (text.contains("---") || text.contains("===")) && text.chars().all(is_drawn)
        || text.starts_with(['s', '`']) && is_decoration(text)
}
