//! The parts that the sentences of all deductions share. Rows and columns count from 1.

use crate::grid::Cell;

/// The most items that a sentence lists.
const MAX_LISTED: usize = 40;

/// "row 3, column 5", for the cell that a sentence is about.
pub fn long_name(cell: Cell) -> String {
    format!("row {}, column {}", cell.row + 1, cell.column + 1)
}

/// "r3c5", for a cell in a list.
pub fn short_name(cell: Cell) -> String {
    format!("r{}c{}", cell.row + 1, cell.column + 1)
}

/// "a, b and c".
pub fn all_of(items: impl IntoIterator<Item = impl ToString>) -> String {
    list(items, "and")
}

/// "a, b or c".
pub fn any_of(items: impl IntoIterator<Item = impl ToString>) -> String {
    list(items, "or")
}

fn list(items: impl IntoIterator<Item = impl ToString>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if items.len() > MAX_LISTED {
        let omitted = items.drain(MAX_LISTED - 1..).count();
        items.push(format!("{omitted} more"));
    }
    match items.pop() {
        Some(last) if items.is_empty() => last,
        Some(last) => format!("{} {conjunction} {last}", items.join(", ")),
        None => String::new(),
    }
}

/// Adds the capital letter and the full stop. `text` starts with an ASCII character.
pub fn sentence(mut text: String) -> String {
    text[..1].make_ascii_uppercase();
    text + "."
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_read_as_english_and_are_bounded() {
        assert_eq!([all_of([1]), any_of([1, 2]), all_of(1..4)], ["1", "1 or 2", "1, 2 and 3"]);
        assert!(all_of(1..=100).ends_with("38, 39 and 61 more"));
    }
}
