//! Splits, classifies and escapes users' text, in the same way for every reader and writer.

use std::borrow::Cow;
use std::collections::BTreeMap;

use unicode_segmentation::UnicodeSegmentation;

/// The characters that may separate the fields of a row.
pub const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// Splits text at LF, CR LF, CR and Unicode's other line breaks.
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split("\r\n").flat_map(|part| part.split(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}']))
}

/// Lower-case hexadecimal, with two digits for each byte.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Splits one line into letters as a reader sees them: extended grapheme clusters.
pub fn letters(line: &str) -> impl Iterator<Item = &str> {
    // The only ASCII grapheme of two bytes is CR LF, which a line does not contain.
    let (ascii, other) = if line.is_ascii() { (line, "") } else { ("", line) };
    (0..ascii.len()).map(move |index| &ascii[index..=index]).chain(other.graphemes(true))
}

pub fn has_mixed_case(text: &str) -> bool {
    text.contains(char::is_lowercase) && text.contains(char::is_uppercase)
}

/// Whether the character is in Unicode's Box Drawing block.
pub fn is_box_drawing(character: char) -> bool {
    matches!(character, '\u{2500}'..='\u{257F}')
}

/// Whether the character draws a vertical line.
pub fn is_bar(character: char) -> bool {
    matches!(character, '|' | '│' | '┃' | '║' | '┆' | '┊')
}

/// The most common of some lengths or counts. The largest wins a tie.
pub fn mode(values: impl Iterator<Item = usize>) -> Option<usize> {
    let mut counts = BTreeMap::<usize, usize>::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(value, _)| value)
}

/// Whether this is a control character, or one that changes the direction of writing.
pub fn is_terminal_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// Replaces each character that would control a terminal with its Rust escape sequence.
pub fn escape_controls(text: &str) -> Cow<'_, str> {
    if !text.contains(is_terminal_control) {
        return text.into();
    }
    let escape = |character: char| match is_terminal_control(character) {
        true => character.escape_default().to_string(),
        false => character.to_string(),
    };
    text.chars().map(escape).collect::<String>().into()
}
