//! Case folding and Unicode normalisation: two texts match if their folded forms are equal.

use icu_casemap::CaseMapper;
use icu_locale_core::Locale;
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};

use crate::input::{InputError, ReaderVersion, quote};

/// The matching rules of one request. The default ignores case and respects accents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Folding {
    case_sensitive: bool,
    ignore_accents: bool,
    language: Language,
    reader_version: ReaderVersion,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
enum Language {
    #[default]
    Other,
    Turkic,
    German,
}

impl Folding {
    /// `language` is a BCP 47 tag, or empty.
    pub fn new(
        case_sensitive: bool,
        ignore_accents: bool,
        language: &str,
    ) -> Result<Self, InputError> {
        Ok(Self {
            case_sensitive,
            ignore_accents,
            language: Language::of(language.trim())?,
            ..Self::default()
        })
    }

    /// The same options under the rules of an older reader.
    pub fn with_reader_version(self, reader_version: ReaderVersion) -> Self {
        Self { reader_version, ..self }
    }

    pub fn reader_version(self) -> ReaderVersion {
        self.reader_version
    }

    /// Folds `text`, and removes spaces and invisible characters.
    pub fn fold(&self, text: &str) -> String {
        let mut visible: String = text.chars().filter(|&character| is_visible(character)).collect();
        if visible.is_ascii() && self.language != Language::Turkic {
            if !self.case_sensitive {
                visible.make_ascii_lowercase();
            }
            return visible;
        }
        let (compose, decompose) =
            (ComposingNormalizer::new_nfc(), DecomposingNormalizer::new_nfd());
        let cased = match (self.case_sensitive, self.language) {
            (true, _) => visible,
            // Compose first, or the I of a decomposed Î would fold to a dotless ı.
            (false, Language::Turkic) => {
                CaseMapper::new().fold_turkic_string(&compose.normalize(&visible)).into_owned()
            }
            (false, _) => {
                CaseMapper::new().fold_string(&decompose.normalize(&visible)).into_owned()
            }
        };
        let unaccented = if self.ignore_accents {
            self.without_accents(&decompose.normalize(&cased))
        } else {
            cased
        };
        compose.normalize(&unaccented).into_owned()
    }

    /// `text` in the upper case of the language, or unchanged if case matters.
    pub fn upper_case(&self, text: &str) -> String {
        match (self.case_sensitive, self.language) {
            (true, _) => text.to_owned(),
            (false, Language::Turkic) => text.replace('i', "İ").to_uppercase(),
            (false, _) => text.to_uppercase(),
        }
    }

    fn without_accents(&self, decomposed: &str) -> String {
        let mut unaccented = String::with_capacity(decomposed.len());
        for character in decomposed.chars() {
            match (self.language, unaccented.chars().next_back(), character) {
                (Language::German, Some('a' | 'o' | 'u'), '\u{308}') => unaccented.push('e'),
                (Language::German, Some('A' | 'O' | 'U'), '\u{308}') => unaccented.push('E'),
                (Language::Turkic, Some('I'), '\u{307}') => unaccented.push(character),
                _ if is_accent(character) => {}
                _ => unaccented.push(without_stroke(character)),
            }
        }
        unaccented
    }
}

impl Language {
    fn of(tag: &str) -> Result<Self, InputError> {
        if tag.is_empty() {
            return Ok(Self::Other);
        }
        // Java and POSIX write de_DE.
        let locale = Locale::try_from_str(&tag.replace('_', "-")).map_err(|_| {
            let cause = format!("{} is not a BCP 47 tag, such as \"de\" or \"tr-TR\"", quote(tag));
            InputError::new("language", cause)
        })?;
        Ok(match locale.id.language.as_str() {
            "tr" | "az" => Self::Turkic,
            "de" => Self::German,
            _ => Self::Other,
        })
    }
}

/// The NFC form of a name, for comparisons in which case and spaces matter.
pub fn normalise(name: &str) -> std::borrow::Cow<'_, str> {
    ComposingNormalizer::new_nfc().normalize(name)
}

/// False for spaces, and for the invisible characters that editors and keyboards insert: soft
/// hyphens, zero-width spaces, direction marks, byte-order marks and emoji variation selectors.
fn is_visible(character: char) -> bool {
    !character.is_whitespace()
        && !matches!(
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

/// The combining diacritics, and the optional points of Hebrew and Arabic. Other marks, such as
/// the vowel signs of Indic scripts and the voicing marks of kana, are part of the spelling.
fn is_accent(character: char) -> bool {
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
fn without_stroke(character: char) -> char {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(one: &str, other: &str, rules: (bool, bool, &str)) -> bool {
        let folding = Folding::new(rules.0, rules.1, rules.2).unwrap();
        folding.fold(one) == folding.fold(other)
    }

    #[test]
    fn the_default_ignores_case_and_normal_form_but_not_accents() {
        let default = (false, false, "");
        for (one, other) in [("Maße", "MASSE"), ("e\u{301}", "É"), ("ΟΔΟΣ", "οδος"), ("❤️", "❤")]
        {
            assert!(matches(one, other, default), "{one} {other}");
        }
        assert!(!matches("é", "e", default));
        assert!(!matches("a", "A", (true, false, "")));
    }

    #[test]
    fn ignoring_accents_keeps_marks_that_are_part_of_the_spelling() {
        let unaccented = (false, true, "");
        assert!(matches("Łódź", "lodz", unaccented) && matches("grün", "grun", unaccented));
        assert!(!matches("が", "か", unaccented) && !matches("कि", "क", unaccented));
    }

    #[test]
    fn languages_have_their_own_rules() {
        assert!(
            matches("KIR", "kır", (false, false, "tr"))
                && !matches("KIR", "kir", (false, true, "az-AZ"))
        );
        assert!(
            matches("I\u{307}", "i", (false, false, "TR"))
                && matches("Î", "î", (false, false, "tr"))
        );
        assert!(
            matches("GRÜN", "GRUEN", (true, true, "de_CH"))
                && !matches("grün", "grun", (false, true, "de"))
        );
        assert!(!matches("grün", "gruen", (false, false, "de")));
        assert!(Folding::new(false, false, "not a tag").is_err());
    }
}
