//! Splits words into the letters that take one cell each, and chooses filler letters to match them.

use std::collections::HashMap;

use icu_properties::CodePointMapData;
use icu_properties::props::{GeneralCategory, Script};

use crate::input::quote;
use crate::text;
use crate::words::{Folding, OPTIONAL_MARKS};

/// An index into [`LetterTable`].
pub type Letter = u32;

/// These limits keep a puzzle within the size of one message.
const MAX_TEXT_BYTES: usize = 1_024;
const MAX_LETTER_BYTES: usize = 64;

/// The letters that most languages of a script share. A language's own come from its words.
const COMMON_LETTERS: [&str; 10] = [
    "abcdefghijklmnopqrstuvwxyz",
    "αβγδεζηθικλμνξοπρστυφχψω",
    "абвгдежзиклмнопрстуфхцчш",
    "אבגדהוזחטיכלמנסעפצקרשת",
    "ابتثجحخدذرزسشصضطظعغفقلمنو",
    "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわん",
    "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワン",
    "日月山水火木金土人大小中上下天田川石目手口心文生白年力王子女本",
    "가나다라마바사아자하고노도로모보소오조구누두루무부수우주기니리미시이지",
    "0123456789",
];

/// Words with fewer different letters than this are hard to hide among their own letters.
const MIN_FILLER_LETTERS: usize = 8;

/// Numbers the letters of a recipe, as they are after folding.
pub struct LetterTable {
    folding: Folding,
    numbers: HashMap<String, Letter>,
    folded: Vec<String>,
}

impl LetterTable {
    pub fn new(folding: Folding) -> Self {
        Self { folding, numbers: HashMap::new(), folded: Vec::new() }
    }

    fn fold(&self, text: &str) -> String {
        self.folding.fold(text).replace(OPTIONAL_MARKS, "")
    }

    /// The letters of a word that is to be placed. An error gives only the cause.
    pub fn add_word(&mut self, word: &str) -> Result<Vec<Letter>, String> {
        if word.len() > MAX_TEXT_BYTES {
            return Err(format!("has more than {MAX_TEXT_BYTES} bytes"));
        }
        match self.add_letters(word)? {
            letters if letters.is_empty() => {
                Err(format!("is {}, which has no letter", quote(word)))
            }
            letters => Ok(letters),
        }
    }

    pub fn add_letters(&mut self, text: &str) -> Result<Vec<Letter>, String> {
        // These would change how the puzzle's board or its word list is read.
        let is_syntax = |c: char| matches!(c, ',' | ';' | '"' | '\u{2028}' | '\u{2029}');
        if let Some(character) = text.chars().find(|&c| c.is_control() || is_syntax(c)) {
            let character = quote(&character.to_string());
            return Err(format!("is {}, but a cell cannot hold {character}", quote(text)));
        }
        let folded = self.fold(text);
        if text::letters(&folded).any(|letter| letter.len() > MAX_LETTER_BYTES) {
            return Err(format!("has a letter of more than {MAX_LETTER_BYTES} bytes"));
        }
        Ok(text::letters(&folded).map(|letter| self.add(letter)).collect())
    }

    fn add(&mut self, letter: &str) -> Letter {
        if !self.numbers.contains_key(letter) {
            self.numbers.insert(letter.to_owned(), self.folded.len() as Letter);
            self.folded.push(letter.to_owned());
        }
        self.numbers[letter]
    }

    /// `None` if the word has a letter that cannot be on the board.
    pub fn find_word(&self, word: &str) -> Option<Vec<Letter>> {
        text::letters(&self.fold(word)).map(|letter| self.numbers.get(letter).copied()).collect()
    }

    pub fn len(&self) -> usize {
        self.folded.len()
    }

    /// The letter as the board shows it: in upper case, if that matches it and takes one cell.
    pub fn tile(&self, letter: Letter) -> String {
        let folded = &self.folded[letter as usize];
        let upper = self.folding.upper_case(folded);
        let is_same = self.folding.fold(&upper) == *folded && text::letters(&upper).count() == 1;
        if is_same { upper } else { folded.clone() }
    }

    /// The default filler: the letters of `words` as often as they occur there, so that the words do
    /// not stand out, and the other common letters of their scripts once each.
    pub fn add_filler(&mut self, words: &[Letter]) -> Vec<Letter> {
        let used: Vec<_> = self.folded.iter().filter_map(|letter| letter.chars().next()).collect();
        let cases = COMMON_LETTERS.into_iter().flat_map(|set| [set.to_owned(), set.to_uppercase()]);
        let is_used = |first| used.iter().any(|&character| class(character) == class(first));
        let mut sets: Vec<_> = cases.filter(|set| set.starts_with(is_used)).collect();
        sets.dedup();
        if sets.is_empty() && used.len() < MIN_FILLER_LETTERS {
            sets = used.into_iter().map(neighbours).collect();
        }
        let extra: Vec<_> = sets.concat().chars().map(|c| self.fold(&c.to_string())).collect();
        let extra = extra.iter().filter(|letter| text::letters(letter).count() == 1);
        words.iter().copied().chain(extra.map(|letter| self.add(letter))).collect()
    }
}

fn class(character: char) -> (Script, GeneralCategory) {
    let script = CodePointMapData::<Script>::new().get(character);
    (script, CodePointMapData::<GeneralCategory>::new().get(character))
}

/// The characters near this one in Unicode that have the same script and category.
fn neighbours(character: char) -> String {
    let (code, reach) = (u32::from(character), MIN_FILLER_LETTERS as u32);
    let near = (code.saturating_sub(reach)..=code + reach).filter_map(char::from_u32);
    near.filter(|&c| !c.is_ascii_punctuation() && class(c) == class(character)).collect()
}
