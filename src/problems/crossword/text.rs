//! A crossword's text: comparing words, and formatting a solved grid.

use unicode_width::UnicodeWidthStr;

use super::Bars;
use crate::grid::{Cell, MAX_TILE_BYTES};
use crate::text::letters;
use crate::words::Folding;

/// The longest emoji take 35 bytes.
const MAX_BYTES_PER_LETTER: usize = 40;

/// Folds a word, and removes its punctuation.
///
/// A word with far more bytes than letters folds to the empty string, which removes it from the
/// list. A solution repeats the spelling for each slot, and could otherwise grow to gigabytes.
pub fn fold(folding: Folding, word: &str) -> String {
    let is_punctuation = |character| folding.is_punctuation(character);
    let folded = match word.contains(is_punctuation) {
        true => folding.fold(&word.replace(is_punctuation, "")),
        false => folding.fold(word),
    };
    let excess = word.len().saturating_sub(MAX_TILE_BYTES);
    let is_padded = excess > 0 && excess > MAX_BYTES_PER_LETTER * letters(&folded).count();
    if is_padded { String::new() } else { folded }
}

/// A tile as a solved grid shows it: in upper case, unless that would read back as another tile.
pub fn to_display(folding: Folding, tile: &str) -> String {
    let tile = tile.replace(char::is_whitespace, "");
    let upper = folding.upper_case(&tile);
    if folding.fold(&upper) == folding.fold(&tile) { upper } else { tile }
}

/// Joins tiles into rows that read back as those tiles, with spaces only if they are needed.
pub fn format_rows(tiles: &[&str], columns: usize) -> Vec<String> {
    let join = |gap| tiles.chunks(columns).map(|row| row.join(gap)).collect::<Vec<_>>();
    let unspaced = join("");
    let reads_back = unspaced.iter().flat_map(|row| letters(row)).eq(tiles.iter().copied());
    if reads_back { unspaced } else { join(" ") }
}

/// Draws tiles with a space or a bar between them. A row with bars below it is followed by a line
/// that has dashes under those tiles.
pub fn picture(tiles: &[&str], columns: usize, bars: &Bars) -> Vec<String> {
    let mut lines = Vec::new();
    for (row, tiles) in tiles.chunks(columns).enumerate() {
        let (mut line, mut under) = (String::new(), String::new());
        for (column, tile) in tiles.iter().enumerate() {
            let cell = Cell::new(row, column);
            line.extend([*tile, if bars.right.contains(&cell) { "|" } else { " " }]);
            under += &if bars.below.contains(&cell) { "-" } else { " " }.repeat(tile.width());
            under.push(' ');
        }
        line.pop();
        lines.push(line);
        lines.extend(under.contains('-').then(|| under.trim_end().to_owned()));
    }
    lines
}
