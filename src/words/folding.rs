//! Case folding and Unicode normalisation: two texts match if their folded forms are equal.

use icu_casemap::CaseMapper;
use icu_collator::options::{CollatorOptions, Strength};
use icu_collator::{Collator, CollatorBorrowed};
use icu_locale_core::{Locale, subtags};
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};

use super::characters::{self, OPTIONAL_MARKS, is_accent, without_stroke};
use crate::input::{InputError, ReaderVersion, quote};

/// A word with more optional marks is tried only with all of them and with none.
const MAX_INDEPENDENT_MARKS: usize = 3;

/// The matching rules of one request. The default ignores case and respects accents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Folding {
    case_sensitive: bool,
    ignore_accents: bool,
    language: Language,
    /// The language whose alphabet `ignore_accents` respects.
    alphabet: Option<subtags::Language>,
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
        let subtag = parse_language(language.trim())?;
        Ok(Self {
            case_sensitive,
            ignore_accents,
            language: match subtag.as_ref().map(subtags::Language::as_str) {
                Some("tr" | "az") => Language::Turkic,
                Some("de") => Language::German,
                _ => Language::Other,
            },
            alphabet: subtag.filter(|_| ignore_accents),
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
        let mut visible = characters::visible(text, self.reader_version);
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

    /// The other spellings of a folded word, which lack some of its hyphens, apostrophes and full
    /// stops. Those with the most marks come first.
    pub fn shorter_spellings(&self, folded: &str) -> Vec<String> {
        if self.reader_version == ReaderVersion::V1 || !has_optional_mark(folded) {
            return Vec::new();
        }
        let marks = folded.matches(OPTIONAL_MARKS).count();
        let subsets = if marks <= MAX_INDEPENDENT_MARKS { (1u64 << marks) - 1 } else { 1 };
        let spelling = |kept: u64| {
            let mut bits = (0..).map(|bit| kept.unbounded_shr(bit) & 1 == 1);
            folded
                .chars()
                .filter(|c| !OPTIONAL_MARKS.contains(c) || bits.next() == Some(true))
                .collect::<String>()
        };
        let mut spellings: Vec<_> =
            (0..subsets).map(spelling).filter(|spelling| !spelling.is_empty()).collect();
        spellings.sort_by(|one, other| (other.len(), one).cmp(&(one.len(), other)));
        spellings.dedup();
        spellings
    }

    pub fn is_punctuation(&self, character: char) -> bool {
        characters::is_punctuation(character, self.reader_version)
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
        let (collator, mut letter_start) = (self.collator(), 0);
        // A letter of the language's alphabet sorts apart from its base letter.
        let is_distinct = |one: &str, other: &str| {
            collator.as_ref().is_some_and(|collator| collator.compare(one, other).is_ne())
        };
        for character in decomposed.chars() {
            match (self.language, unaccented.chars().next_back(), character) {
                (Language::German, Some('a' | 'o' | 'u'), '\u{308}') => unaccented.push('e'),
                (Language::German, Some('A' | 'O' | 'U'), '\u{308}') => unaccented.push('E'),
                (Language::Turkic, Some('I'), '\u{307}') => unaccented.push(character),
                _ if is_accent(character) => {
                    let end = unaccented.len();
                    unaccented.push(character);
                    if !is_distinct(&unaccented[letter_start..end], &unaccented[letter_start..]) {
                        unaccented.truncate(end);
                    }
                }
                _ => {
                    let plain = without_stroke(character);
                    let keeps_stroke = plain != character
                        && is_distinct(&plain.to_string(), &character.to_string());
                    letter_start = unaccented.len();
                    unaccented.push(if keeps_stroke { character } else { plain });
                }
            }
        }
        unaccented
    }

    /// Compares letters in the language's alphabetical order, ignoring case and mere accents.
    fn collator(&self) -> Option<CollatorBorrowed<'static>> {
        let language = self.alphabet.filter(|_| self.reader_version > ReaderVersion::V1)?;
        let mut options = CollatorOptions::default();
        options.strength = Some(Strength::Primary);
        Collator::try_new(Locale::from(language).into(), options).ok()
    }
}

/// The language of a BCP 47 tag, or `None` if the tag is empty.
fn parse_language(tag: &str) -> Result<Option<subtags::Language>, InputError> {
    if tag.is_empty() {
        return Ok(None);
    }
    // Java and POSIX write de_DE.
    let locale = Locale::try_from_str(&tag.replace('_', "-")).map_err(|_| {
        let cause = format!("{} is not a BCP 47 tag, such as \"de\" or \"tr-TR\"", quote(tag));
        InputError::new("language", cause)
    })?;
    Ok(Some(locale.id.language))
}

/// Whether folded text has a hyphen, an apostrophe or a full stop.
pub fn has_optional_mark(folded: &str) -> bool {
    folded.bytes().any(|byte| OPTIONAL_MARKS.contains(&byte.into()))
}

/// The NFC form of a name, for comparisons in which case and spaces matter.
pub fn normalise(name: &str) -> std::borrow::Cow<'_, str> {
    ComposingNormalizer::new_nfc().normalize(name)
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
    fn ignoring_accents_keeps_the_letters_of_the_alphabet_distinct() {
        let distinct = [
            ("es", "ñ", "n"),
            ("sv", "å", "a"),
            ("da", "ø", "o"),
            ("pl", "ł", "l"),
            ("tr", "ş", "s"),
            ("ru", "й", "и"),
            ("vi", "ậ", "a"),
        ];
        for (language, letter, base) in distinct {
            assert!(!matches(letter, base, (false, true, language)), "{letter}");
            let old =
                Folding::new(false, true, language).unwrap().with_reader_version(ReaderVersion::V1);
            assert!(
                matches(letter, base, (false, true, "")) && old.fold(letter) == base,
                "{letter}"
            );
        }
        for (language, letter, base) in [
            ("es", "Ó", "o"),
            ("sv", "é", "e"),
            ("fr", "ñ", "n"),
            ("ru", "ё", "е"),
            ("vi", "ậ", "â"),
        ] {
            assert!(matches(letter, base, (false, true, language)), "{letter}");
        }
    }

    #[test]
    fn joiners_are_ignored_except_inside_an_emoji() {
        let default = (false, false, "");
        assert!(matches("می\u{200C}رو", "میرو", default) && matches("a\u{200D}b", "ab", default));
        assert!(!matches("👩\u{200D}🚀", "👩🚀", default));
        assert!(matches("o’clock T\u{2011}shirt", "o'clock T-shirt", default));
    }

    #[test]
    fn shorter_spellings_drop_marks_but_keep_symbols() {
        let spellings = |word| Folding::default().shorter_spellings(word);
        assert_eq!(spellings("a-b'c"), ["a-bc", "ab'c", "abc"]);
        assert_eq!(spellings("a.b.c.d."), ["abcd"]);
        assert!(spellings("c#").is_empty() && spellings("-").is_empty());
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
