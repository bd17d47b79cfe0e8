//! How a crossword compares and shows text.

use crate::grid::MAX_TILE_BYTES;
use crate::text::letters;
use crate::words::Folding;

/// The longest emoji take 35 bytes.
const MAX_BYTES_PER_LETTER: usize = 40;

/// Folds a word, and drops its punctuation.
///
/// A word that is padded beyond all reason folds to nothing, which leaves it off the list. A
/// solution repeats its spelling for each slot, and could grow to gigabytes.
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
pub fn show(folding: Folding, tile: &str) -> String {
    let tile = tile.replace(char::is_whitespace, "");
    let upper = folding.upper_case(&tile);
    if folding.fold(&upper) == folding.fold(&tile) { upper } else { tile }
}

/// Joins tiles into rows that read back as those tiles, with spaces only if it takes them.
pub fn rows(tiles: &[&str], columns: usize) -> Vec<String> {
    let join = |gap| tiles.chunks(columns).map(|row| row.join(gap)).collect::<Vec<_>>();
    let solid = join("");
    let reads_back = solid.iter().flat_map(|row| letters(row)).eq(tiles.iter().copied());
    if reads_back { solid } else { join(" ") }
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
        // Dashes, quotation marks and their kin.
        '\u{2010}'..='\u{2027}' | '\u{2030}'..='\u{205E}' | '\u{2E00}'..='\u{2E5D}' => true,
        // East Asian.
        '\u{3001}'..='\u{3003}' | '\u{3008}'..='\u{3011}' | '\u{3014}'..='\u{301F}' => true,
        '\u{30A0}' | '\u{30FB}' | '\u{FF5F}'..='\u{FF65}' => true,
        // The full-width forms of ASCII.
        '\u{FF01}'..='\u{FF5E}' => is_punctuation(char::from((character as u32 - 0xFEE0) as u8)),
        _ => false,
    }
}
