//! The classes of character that matching treats specially. Version 1 of the reader has fixed lists,
//! which must not change.

use icu_properties::props::{
    DefaultIgnorableCodePoint, ExtendedPictographic, GeneralCategory, GeneralCategoryGroup,
    WordBreak,
};
use icu_properties::{CodePointMapData, CodePointSetData};

use crate::input::ReaderVersion;

const ZERO_WIDTH_JOINER: char = '\u{200D}';

/// A word may be found without these. [`standard_mark`] maps their other forms to them.
pub const OPTIONAL_MARKS: [char; 3] = ['-', '\'', '.'];

/// Removes spaces, and the invisible characters that editors and keyboards insert.
pub fn visible(text: &str, version: ReaderVersion) -> String {
    if text.is_ascii() || version == ReaderVersion::V1 {
        return text.chars().filter(|&c| !c.is_whitespace() && !is_v1_invisible(c)).collect();
    }
    let is_emoji = |c: char| CodePointSetData::new::<ExtendedPictographic>().contains(c);
    let is_visible = |&(character, next): &(char, char)| match character {
        // A joiner between emoji, and a flag's tags, select another emoji.
        ZERO_WIDTH_JOINER => is_emoji(next),
        '\u{E0020}'..='\u{E007F}' => true,
        _ => {
            !character.is_whitespace()
                && !CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character)
        }
    };
    let pairs = text.chars().zip(text.chars().skip(1).chain([' ']));
    pairs.filter(is_visible).map(|(character, _)| standard_mark(character)).collect()
}

/// Maps typographic dashes, apostrophes and full stops to their ASCII forms.
fn standard_mark(character: char) -> char {
    match character {
        '\u{2024}' | '\u{FE52}' | '\u{FF0E}' => '.',
        // Unicode counts the modifier apostrophe as a letter.
        '\u{2BC}' => '\'',
        '\u{80}'..
            if CodePointMapData::<WordBreak>::new().get(character) == WordBreak::MidNumLet =>
        {
            '\''
        }
        _ if CodePointMapData::<GeneralCategory>::new().get(character)
            == GeneralCategory::DashPunctuation =>
        {
            '-'
        }
        _ => character,
    }
}

/// Digits, symbols and emoji are not punctuation, but the accents that people type as apostrophes are.
pub fn is_punctuation(character: char, version: ReaderVersion) -> bool {
    if character.is_ascii() || version == ReaderVersion::V1 {
        return is_v1_punctuation(character);
    }
    let category = CodePointMapData::<GeneralCategory>::new().get(character);
    GeneralCategoryGroup::Punctuation.contains(category) || matches!(character, '´' | '\u{2BC}')
}

/// The combining diacritics, and the optional points of Hebrew and Arabic. Other marks, such as
/// the vowel signs of Indic scripts and the voicing marks of kana, are part of the spelling.
pub fn is_accent(character: char) -> bool {
    matches!(
        character,
        '\u{300}'..='\u{36F}'
            | '\u{591}'..='\u{5BD}'
            | '\u{5BF}'
            | '\u{5C1}'..='\u{5C2}'
            | '\u{64B}'..='\u{655}'
            | '\u{1AB0}'..='\u{1AFF}'
            | '\u{1DC0}'..='\u{1DFF}'
            | '\u{FE20}'..='\u{FE2F}'
    )
}

/// Unicode does not decompose letters with a stroke, but people often omit the stroke.
pub fn without_stroke(character: char) -> char {
    match character {
        'ø' => 'o',
        'Ø' => 'O',
        'ł' => 'l',
        'Ł' => 'L',
        'đ' => 'd',
        'Đ' => 'D',
        'ħ' => 'h',
        'Ħ' => 'H',
        other => other,
    }
}

fn is_v1_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{AD}'
            | '\u{200B}'
            | '\u{200E}'
            | '\u{200F}'
            | '\u{2060}'
            | '\u{FE0E}'
            | '\u{FE0F}'
            | '\u{FEFF}'
    )
}

fn is_v1_punctuation(character: char) -> bool {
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
        '\u{FF01}'..='\u{FF5E}' => is_v1_punctuation(char::from((character as u32 - 0xFEE0) as u8)),
        _ => false,
    }
}
