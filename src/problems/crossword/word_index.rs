//! The crossword's index of a dictionary: words by length, and by their letter at each position.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::class_scan::{ClassRows, LANES};
use super::text;
use crate::words::{Alphabet, DictionaryIndex, Entries, Folding, Letter, Lexicon};

/// The index of a word among the words of its length.
pub type WordId = u32;

/// Letters are grouped into this many classes, so that a set of classes fits in one integer for any
/// alphabet. In most languages each class has one letter.
pub const CLASSES: usize = 32;

/// A bitset of letter classes.
pub type ClassSet = u32;

/// Letters are numbered by descending frequency. Those beyond the last class join the classes in
/// reverse order, so in a slightly larger alphabet only the rarest letters share a class.
pub fn class_of(letter: Letter) -> usize {
    let letter = letter as usize;
    if letter < CLASSES { letter } else { CLASSES - 1 - letter % CLASSES }
}

#[derive(Default)]
pub struct WordIndex {
    pub(super) alphabet: Alphabet,
    /// Each letter as a solved grid shows it.
    pub(super) display_texts: Vec<String>,
    pub(super) buckets: BTreeMap<usize, Arc<LengthBucket>>,
}

impl DictionaryIndex for WordIndex {
    fn build(entries: &Entries, folding: Folding) -> Self {
        let lexicon = Lexicon::new(entries, |word| text::fold(folding, word));
        let merged = lexicon.merged_entries(entries);
        let mut buckets = BTreeMap::<usize, LengthBucket>::new();
        for (word, (spelling, score)) in merged.iter().enumerate() {
            let letters = lexicon.letters(word);
            buckets.entry(letters.len()).or_default().push(letters, spelling, score);
        }
        Self {
            display_texts: lexicon
                .alphabet
                .texts()
                .iter()
                .map(|text| text::to_display(folding, text))
                .collect(),
            alphabet: lexicon.alphabet,
            buckets: buckets
                .into_iter()
                .map(|(length, bucket)| (length, bucket.with_index().into()))
                .collect(),
        }
    }

    fn bytes(&self) -> usize {
        2 * self.alphabet.bytes()
            + self.buckets.values().map(|bucket| bucket.bytes()).sum::<usize>()
    }
}

/// The sorted words of one length. They take nine bytes per letter, for any size of alphabet.
#[derive(Default)]
pub struct LengthBucket {
    pub entries: Entries,
    length: usize,
    letters: Vec<Letter>,
    /// The class of each letter, and then padding for a scan. The hot loops read only these.
    classes: Vec<u8>,
    /// For each position in turn, all words sorted by their letter at that position.
    by_position: Vec<WordId>,
}

impl LengthBucket {
    /// Words must be pushed in lexicographic order of `letters`.
    pub fn push(&mut self, letters: &[Letter], spelling: &str, score: i32) {
        self.length = letters.len();
        self.letters.extend(letters);
        self.entries.add(spelling, score);
    }

    /// Builds the index by position. Call it after the last `push`.
    pub fn with_index(mut self) -> Self {
        self.letters.shrink_to_fit();
        let classes = self.letters.iter().map(|&letter| class_of(letter) as u8);
        self.classes = classes.chain([0; LANES]).collect();
        self.by_position.reserve_exact(self.letters.len());
        for position in 0..self.length {
            let column = self.letters.iter().skip(position).step_by(self.length);
            let mut pairs: Vec<(Letter, WordId)> = column.copied().zip(0..).collect();
            pairs.sort_by_key(|&(letter, _)| letter);
            self.by_position.extend(pairs.iter().map(|&(_, word)| word));
        }
        self
    }

    pub fn len(&self) -> WordId {
        self.entries.len() as WordId
    }

    #[inline]
    pub fn letters(&self, word: WordId) -> &[Letter] {
        &self.letters[word as usize * self.length..][..self.length]
    }

    #[inline]
    pub fn classes(&self, word: WordId) -> &[u8] {
        &self.classes[word as usize * self.length..][..self.length]
    }

    /// The classes from `position` on, for words that are numbered from `first_word`.
    pub fn class_rows(&self, first_word: WordId, position: usize) -> ClassRows<'_> {
        let classes = self.classes.get(position..).unwrap_or_default();
        ClassRows { first_word, word_length: self.length, classes }
    }

    pub fn find(&self, letters: &[Letter]) -> Option<WordId> {
        // The sort was stable, so the words of position 0 are in lexicographic order.
        let words = self.sorted_at(0);
        words.binary_search_by(|&word| self.letters(word).cmp(letters)).ok().map(|at| words[at])
    }

    /// The words with `letter` at `position`, in order.
    pub fn words_with(&self, position: usize, letter: Letter) -> &[WordId] {
        let words = self.sorted_at(position);
        let words = &words[words.partition_point(|&word| self.letters(word)[position] < letter)..];
        &words[..words.partition_point(|&word| self.letters(word)[position] == letter)]
    }

    fn sorted_at(&self, position: usize) -> &[WordId] {
        &self.by_position[position * self.entries.len()..][..self.entries.len()]
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.entries.bytes() + 9 * self.letters.len()
    }
}
