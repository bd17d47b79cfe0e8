//! A dictionary as crosswords want it: words by length, and by their letter at each position.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::text;
use crate::words::{Alphabet, Entries, Folding, Index, Letter, Lexicon};

/// A word's number among those of its length.
pub type Word = u32;

/// Letters fall into this many classes, so that a set of them is one machine word whatever the
/// alphabet. In most languages a class is one letter.
pub const CLASSES: usize = 32;

/// A bit for each class.
pub type ClassSet = u32;

/// Letters are numbered by frequency. Those past the last class are dealt out backwards, so an
/// alphabet that is only a little too large makes only its rarest letters share.
pub fn class_of(letter: Letter) -> usize {
    let letter = letter as usize;
    if letter < CLASSES { letter } else { CLASSES - 1 - letter % CLASSES }
}

#[derive(Default)]
pub struct Catalogue {
    pub(super) alphabet: Alphabet,
    /// Each letter as a solved grid shows it.
    pub(super) shown: Vec<String>,
    pub(super) racks: BTreeMap<usize, Arc<Rack>>,
}

impl Index for Catalogue {
    fn build(entries: &Entries, folding: Folding) -> Self {
        let lexicon = Lexicon::new(entries, |word| text::fold(folding, word));
        let merged = lexicon.merged_entries(entries);
        let mut racks = BTreeMap::<usize, Rack>::new();
        for (word, (spelling, score)) in merged.iter().enumerate() {
            let letters = lexicon.letters(word);
            racks.entry(letters.len()).or_default().push(letters, spelling, score);
        }
        Self {
            shown: lexicon.alphabet.texts().iter().map(|text| text::show(folding, text)).collect(),
            alphabet: lexicon.alphabet,
            racks: racks
                .into_iter()
                .map(|(length, rack)| (length, rack.indexed().into()))
                .collect(),
        }
    }

    fn bytes(&self) -> usize {
        2 * self.alphabet.bytes() + self.racks.values().map(|rack| rack.bytes()).sum::<usize>()
    }
}

/// Words of one length, sorted. It takes nine bytes a letter, however large the alphabet.
#[derive(Default)]
pub struct Rack {
    pub entries: Entries,
    length: usize,
    letters: Vec<Letter>,
    /// The letters' classes, which is all that the hot loops read.
    classes: Vec<u8>,
    /// For each position in turn, every word, sorted by its letter there.
    by_position: Vec<Word>,
}

impl Rack {
    /// Words must come in the order of their letters.
    pub fn push(&mut self, letters: &[Letter], spelling: &str, score: i32) {
        self.length = letters.len();
        self.letters.extend(letters);
        self.entries.add(spelling, score);
    }

    /// Readies it for searching, once every word is in.
    pub fn indexed(mut self) -> Self {
        self.letters.shrink_to_fit();
        self.classes = self.letters.iter().map(|&letter| class_of(letter) as u8).collect();
        self.by_position.reserve_exact(self.letters.len());
        for position in 0..self.length {
            let column = self.letters.iter().skip(position).step_by(self.length);
            let mut pairs: Vec<(Letter, Word)> = column.copied().zip(0..).collect();
            pairs.sort_by_key(|&(letter, _)| letter);
            self.by_position.extend(pairs.iter().map(|&(_, word)| word));
        }
        self
    }

    pub fn len(&self) -> Word {
        self.entries.len() as Word
    }

    #[inline]
    pub fn letters(&self, word: Word) -> &[Letter] {
        &self.letters[word as usize * self.length..][..self.length]
    }

    #[inline]
    pub fn classes(&self, word: Word) -> &[u8] {
        &self.classes[word as usize * self.length..][..self.length]
    }

    pub fn find(&self, letters: &[Letter]) -> Option<Word> {
        // Sorting by the first letter left the words in their order.
        let words = self.sorted_at(0);
        words.binary_search_by(|&word| self.letters(word).cmp(letters)).ok().map(|at| words[at])
    }

    /// The words with `letter` at `position`, in order.
    pub fn with(&self, position: usize, letter: Letter) -> &[Word] {
        let words = self.sorted_at(position);
        let words = &words[words.partition_point(|&word| self.letters(word)[position] < letter)..];
        &words[..words.partition_point(|&word| self.letters(word)[position] == letter)]
    }

    fn sorted_at(&self, position: usize) -> &[Word] {
        &self.by_position[position * self.entries.len()..][..self.entries.len()]
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.entries.bytes() + 9 * self.letters.len()
    }
}
