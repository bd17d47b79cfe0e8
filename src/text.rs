//! Splits users' text into lines, fields and letters, in the same way for every reader.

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
