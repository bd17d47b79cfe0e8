//! A crossword's text: parsing a pattern, comparing words, and formatting a solved grid.

use super::{CrosswordPattern, PatternCell};
use crate::grid::{Grid, MAX_TILE_BYTES};
use crate::text::letters;
use crate::words::Folding;

/// The longest emoji take 35 bytes.
const MAX_BYTES_PER_LETTER: usize = 40;

/// Reads "#" as a block, "." or an empty tile as an open cell, and any other tile as fixed.
pub fn parse_pattern(grid: &Grid, folding: Folding) -> Result<CrosswordPattern, String> {
    let cells = grid.tiles().map(|(_, tile)| match folding.fold(tile).as_str() {
        "#" => PatternCell::Block,
        "." | "" => PatternCell::Open,
        _ => PatternCell::Fixed(tile),
    });
    CrosswordPattern::from_cells(grid.rows(), grid.columns(), cells, folding)
}

/// Folds a word, and removes its punctuation.
///
/// A word with far more bytes than letters folds to the empty string, which removes it from the
/// list. A solution repeats the spelling for each slot, and could otherwise grow to gigabytes.
pub fn fold(folding: Folding, word: &str) -> String {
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
pub fn rows(tiles: &[&str], columns: usize) -> Vec<String> {
    let join = |gap| tiles.chunks(columns).map(|row| row.join(gap)).collect::<Vec<_>>();
    let unspaced = join("");
    let reads_back = unspaced.iter().flat_map(|row| letters(row)).eq(tiles.iter().copied());
    if reads_back { unspaced } else { join(" ") }
}

/// The punctuation of the scripts in wide use. Digits, symbols and emoji are letters here.
fn is_punctuation(character: char) -> bool {
    match character {
        '$' | '+' | '<' | '=' | '>' | '^' | '|' | '~' => false,
        ..='\u{7F}' => character.is_ascii_punctuation(),
        '¡' | '§' | '«' | '´' | '¶' | '·' | '»' | '¿' => true,
        // Greek, Armenian, Hebrew, Arabic, Indic, Tibetan and Ethiopic.
        '\u{37E}' | '\u{387}' | '\u{55A}'..='\u{55F}' | '\u{589}' | '\u{58A}' => true,
        '\u{5BE}' | '\u{5F3}' | '\u{5F4}' | '\u{60C}' | '\u{61B}' | '\u{61F}' | '\u{6D4}' => true,
        '\u{964}' | '\u{965}' | '\u{F0B}'..='\u{F12}' | '\u{1360}'..='\u{1368}' => true,
        // Dashes, quotation marks and other general punctuation.
        '\u{2010}'..='\u{2027}' | '\u{2030}'..='\u{205E}' | '\u{2E00}'..='\u{2E5D}' => true,
        // East Asian.
        '\u{3001}'..='\u{3003}' | '\u{3008}'..='\u{3011}' | '\u{3014}'..='\u{301F}' => true,
        '\u{30A0}' | '\u{30FB}' | '\u{FF5F}'..='\u{FF65}' => true,
        // The full-width forms of ASCII.
        '\u{FF01}'..='\u{FF5E}' => is_punctuation(char::from((character as u32 - 0xFEE0) as u8)),
        _ => false,
    }
}
