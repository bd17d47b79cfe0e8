//! A request's word list, laid over a shared dictionary without rebuilding it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::catalogue::{CLASSES, Catalogue, ClassSet, Rack, Word};
use super::{Pattern, text};
use crate::text::letters;
use crate::words::{Entries, Folding, Letter, Lexicon};

pub struct WordList {
    dictionary: Arc<Catalogue>,
    /// The letters that only the request's words have, numbered on from the dictionary's.
    added_letters: HashMap<String, Letter>,
    added_shown: Vec<String>,
    /// One for each length that the grid has, shortest first.
    pub(super) stocks: Vec<Stock>,
}

/// The words of one length: the dictionary's, then the request's that it lacks.
pub struct Stock {
    pub length: usize,
    shared: Arc<Rack>,
    added: Rack,
    pub scores: Vec<i32>,
    /// False for what is excluded, scores too little, or is given in the grid.
    pub is_wanted: Vec<bool>,
}

impl WordList {
    /// Keeps only the lengths that `pattern` has a use for.
    pub fn new(
        dictionary: Option<Arc<Catalogue>>,
        (words, exclude): (&Entries, &Entries),
        min_score: i32,
        pattern: &Pattern,
    ) -> Self {
        let dictionary = dictionary.unwrap_or_default();
        let runs = pattern.runs.iter().filter(|run| run.is_in_region);
        let mut lengths: Vec<_> = runs.map(|run| pattern.length(run)).collect();
        lengths.sort_unstable();
        lengths.dedup();
        let stock = |length| Stock::new(length, dictionary.racks.get(&length).cloned());
        let stocks = lengths.into_iter().map(stock).collect();

        let mut list =
            Self { dictionary, added_letters: HashMap::new(), added_shown: Vec::new(), stocks };
        list.lay_over(words, pattern.folding);
        for stock in &mut list.stocks {
            stock.is_wanted = stock.scores.iter().map(|&score| score >= min_score).collect();
        }
        for (word, _) in exclude.iter() {
            list.strike(letters(&text::fold(pattern.folding, word)));
        }
        list
    }

    fn lay_over(&mut self, words: &Entries, folding: Folding) {
        let lexicon = Lexicon::new(words, |word| text::fold(folding, word));
        let renumbered: Vec<_> =
            lexicon.alphabet.texts().iter().map(|text| self.add_letter(text, folding)).collect();
        let merged = lexicon.merged_entries(words);
        let mut new_words = BTreeMap::new();
        for (word, (spelling, score)) in merged.iter().enumerate() {
            let letters: Vec<_> =
                lexicon.letters(word).iter().map(|&letter| renumbered[letter as usize]).collect();
            let Some(stock) = self.stock_of(letters.len()) else { continue };
            match self.stocks[stock].shared.find(&letters) {
                Some(known) => self.stocks[stock].scores[known as usize] = score,
                None => _ = new_words.insert(letters, (stock, spelling, score)),
            }
        }
        for (letters, (stock, spelling, score)) in new_words {
            self.stocks[stock].added.push(&letters, spelling, score);
            self.stocks[stock].scores.push(score);
        }
        for stock in &mut self.stocks {
            stock.added = std::mem::take(&mut stock.added).indexed();
        }
    }

    fn add_letter(&mut self, text: &str, folding: Folding) -> Letter {
        self.letter(text).unwrap_or_else(|| {
            let letter = self.letter_count() as Letter;
            self.added_letters.insert(text.to_owned(), letter);
            self.added_shown.push(text::show(folding, text));
            letter
        })
    }

    /// The number of one folded letter, if some word has it.
    pub(super) fn letter(&self, text: &str) -> Option<Letter> {
        self.dictionary.alphabet.number(text).or_else(|| self.added_letters.get(text).copied())
    }

    pub(super) fn letter_count(&self) -> usize {
        self.dictionary.shown.len() + self.added_shown.len()
    }

    /// The classes that stand for more than one letter. Any other is its letter's number.
    pub(super) fn shared_classes(&self) -> ClassSet {
        let count = self.letter_count().saturating_sub(CLASSES) as u32;
        !ClassSet::MAX.unbounded_shr(count)
    }

    pub(super) fn shown(&self, letter: Letter) -> &str {
        let (known, letter) = (&self.dictionary.shown, letter as usize);
        known.get(letter).unwrap_or_else(|| &self.added_shown[letter - known.len()])
    }

    pub(super) fn stock_of(&self, length: usize) -> Option<usize> {
        self.stocks.binary_search_by_key(&length, |stock| stock.length).ok()
    }

    /// The stock and the number of the wanted word with these folded letters.
    pub(super) fn find<'a>(&self, word: impl Iterator<Item = &'a str>) -> Option<(usize, Word)> {
        let letters: Vec<_> = word.map(|text| self.letter(text)).collect::<Option<_>>()?;
        let stock = self.stock_of(letters.len())?;
        Some((stock, self.stocks[stock].find(&letters)?))
    }

    /// Takes the word with these folded letters off the list.
    pub(super) fn strike<'a>(&mut self, word: impl Iterator<Item = &'a str>) {
        if let Some((stock, word)) = self.find(word) {
            self.stocks[stock].is_wanted[word as usize] = false;
        }
    }
}

impl Stock {
    fn new(length: usize, shared: Option<Arc<Rack>>) -> Self {
        let shared = shared.unwrap_or_default();
        let scores = (0..shared.entries.len()).map(|word| shared.entries.score(word)).collect();
        Self { length, shared, added: Rack::default(), scores, is_wanted: Vec::new() }
    }

    pub fn len(&self) -> Word {
        self.scores.len() as Word
    }

    pub fn wanted_count(&self) -> usize {
        self.is_wanted.iter().filter(|&&is_wanted| is_wanted).count()
    }

    #[inline]
    fn locate(&self, word: Word) -> (&Rack, Word) {
        match word.checked_sub(self.shared.len()) {
            None => (&self.shared, word),
            Some(word) => (&self.added, word),
        }
    }

    #[inline]
    pub fn letters(&self, word: Word) -> &[Letter] {
        let (rack, word) = self.locate(word);
        rack.letters(word)
    }

    #[inline]
    pub fn classes(&self, word: Word) -> &[u8] {
        let (rack, word) = self.locate(word);
        rack.classes(word)
    }

    pub fn spelling(&self, word: Word) -> &str {
        let (rack, word) = self.locate(word);
        rack.entries.spelling(word as usize)
    }

    /// The wanted word with these letters.
    pub fn find(&self, letters: &[Letter]) -> Option<Word> {
        let added = || Some(self.shared.len() + self.added.find(letters)?);
        self.shared.find(letters).or_else(added).filter(|&word| self.is_wanted[word as usize])
    }

    /// The words that have the rarest of these letters in its position, wanted or not. `None` if
    /// no letter is given.
    pub fn with_rarest(
        &self,
        letters: impl Iterator<Item = (usize, Letter)>,
    ) -> Option<impl Iterator<Item = Word>> {
        let (shared, added) = letters
            .map(|(at, letter)| (self.shared.with(at, letter), self.added.with(at, letter)))
            .min_by_key(|(shared, added)| shared.len() + added.len())?;
        Some(shared.iter().copied().chain(added.iter().map(|word| self.shared.len() + word)))
    }
}
