//! A word list with its entries folded, merged and sorted. Every index is built from one.

use std::any::Any;
use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Entries, Folding};
use crate::text::letters;

/// One letter of a list's alphabet. The most frequent is 0.
pub type Letter = u32;

/// A problem's own data structure for a dictionary. It is built once for each folding, and shared.
pub trait DictionaryIndex: Any + Send + Sync {
    fn build(entries: &Entries, folding: Folding) -> Self
    where
        Self: Sized;

    /// Its approximate size in memory.
    fn bytes(&self) -> usize;
}

#[derive(Clone, Debug, Default)]
pub struct Alphabet {
    numbers: HashMap<String, Letter>,
}

impl Alphabet {
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    /// The letters of folded text, or `None` if the alphabet lacks one.
    pub fn encode(&self, folded: &str) -> Option<Vec<Letter>> {
        letters(folded).map(|letter| self.numbers.get(letter).copied()).collect()
    }

    /// The number of one folded letter.
    pub fn number(&self, letter: &str) -> Option<Letter> {
        self.numbers.get(letter).copied()
    }

    /// Each letter's folded text, in the order of their numbers.
    pub fn texts(&self) -> Vec<&str> {
        let mut texts = vec![""; self.len()];
        self.numbers.iter().for_each(|(text, &letter)| texts[letter as usize] = text);
        texts
    }

    pub fn bytes(&self) -> usize {
        64 * self.numbers.capacity()
    }
}

pub struct Lexicon {
    pub alphabet: Alphabet,
    letters: Vec<Letter>,
    /// Sorted by their letters, without duplicates.
    words: Vec<LexiconWord>,
}

#[derive(Clone, Copy)]
struct LexiconWord {
    start: u32,
    end: u32,
    /// The first entry that folds to this word.
    entry: u32,
    /// The score of the last such entry.
    score: i32,
    /// Whether this is only another spelling of its entry. A word that is listed itself wins.
    is_variant: bool,
}

impl Lexicon {
    /// An entry that folds to the empty string is dropped.
    pub fn new(entries: &Entries, fold: impl Fn(&str) -> String) -> Self {
        Self::with_variants(entries, fold, |_| Vec::new())
    }

    /// Also includes the other spellings that `variants` gives for each folded entry.
    pub fn with_variants(
        entries: &Entries,
        fold: impl Fn(&str) -> String,
        variants: impl Fn(&str) -> Vec<String>,
    ) -> Self {
        let mut numbers = HashMap::<String, Letter>::new();
        let mut ascii = [None; 128];
        let (mut text, mut words) = (Vec::new(), Vec::with_capacity(entries.len()));
        let mut add = |folded: &str, entry, score, is_variant| {
            let start = text.len() as u32;
            for letter in letters(folded) {
                let mut number = || match numbers.get(letter) {
                    Some(&known) => known,
                    None => {
                        numbers.insert(letter.to_owned(), numbers.len() as Letter);
                        numbers.len() as Letter - 1
                    }
                };
                text.push(match letter.as_bytes() {
                    &[byte] => *ascii[usize::from(byte)].get_or_insert_with(number),
                    _ => number(),
                });
            }
            let word = LexiconWord { start, end: text.len() as u32, entry, score, is_variant };
            words.extend((word.end > start).then_some(word));
        };
        for (entry, (spelling, score)) in (0..).zip(entries.iter()) {
            let folded = fold(spelling);
            add(&folded, entry, score, false);
            variants(&folded).iter().for_each(|variant| add(variant, entry, score, true));
        }

        let ranks = ranks_by_frequency(&text, numbers.len());
        text.iter_mut()
            .chain(numbers.values_mut())
            .for_each(|letter| *letter = ranks[*letter as usize]);
        let letters_of = |word: &LexiconWord| &text[word.start as usize..word.end as usize];
        words.sort_unstable_by_key(|word| (letters_of(word), word.is_variant, word.entry));
        words.dedup_by(|later, first| {
            let is_same = letters_of(later) == letters_of(first);
            first.score = if is_same && later.is_variant == first.is_variant {
                later.score
            } else {
                first.score
            };
            is_same
        });
        Self { alphabet: Alphabet { numbers }, letters: text, words }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn letters(&self, word: usize) -> &[Letter] {
        &self.letters[self.words[word].start as usize..self.words[word].end as usize]
    }

    /// Each word's first spelling and last score, in the order of the words.
    pub fn merged_entries(&self, entries: &Entries) -> Entries {
        self.words.iter().map(|word| (entries.spelling(word.entry as usize), word.score)).collect()
    }
}

fn ranks_by_frequency(text: &[Letter], alphabet: usize) -> Vec<Letter> {
    let mut counts = vec![0usize; alphabet];
    text.iter().for_each(|&letter| counts[letter as usize] += 1);
    let mut order: Vec<_> = (0..alphabet).collect();
    order.sort_by_key(|&letter| Reverse(counts[letter]));
    let mut ranks = vec![0; alphabet];
    (0..).zip(order).for_each(|(rank, letter)| ranks[letter] = rank);
    ranks
}
