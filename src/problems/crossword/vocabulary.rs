//! The words that one puzzle may use: a shared dictionary index, plus an overlay of added, rescored
//! and excluded words. The overlay avoids rebuilding the index for each request.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::class_scan::{ClassScan, Lanes};
use super::pattern::{CellRun, RunRole};
use super::word_index::{CLASSES, ClassSet, LengthBucket, WordId, WordIndex};
use super::{CrosswordPattern, text};
use crate::text::letters;
use crate::words::{Entries, Folding, Letter, Lexicon};

#[derive(Clone)]
pub struct Vocabulary {
    dictionary: Arc<WordIndex>,
    /// The letters that occur only in added words. Their numbers follow the dictionary's.
    added_letters: HashMap<String, Letter>,
    added_display_texts: Vec<String>,
    /// One for each word length that is needed, shortest first.
    pub(super) tables: Vec<WordTable>,
}

/// The words of one length: first the dictionary's, and then the added words that it lacks.
#[derive(Clone)]
pub struct WordTable {
    pub length: usize,
    shared: Arc<LengthBucket>,
    added: Arc<LengthBucket>,
    pub scores: Vec<i32>,
    /// False for a word that is excluded, scores too little, or conflicts with a given entry.
    pub is_allowed: Vec<bool>,
}

impl Vocabulary {
    /// Includes only the word lengths that `pattern` needs.
    pub fn new(
        dictionary: Option<Arc<WordIndex>>,
        changes: (&Entries, &Entries),
        min_score: i32,
        pattern: &CrosswordPattern,
    ) -> Self {
        let runs = pattern.runs.iter().filter(|run| run.role != RunRole::Ignored);
        let lengths = runs.map(|run| pattern.length(run)).collect();
        Self::with_lengths(dictionary, changes, min_score, lengths, pattern.folding)
    }

    pub fn with_lengths(
        dictionary: Option<Arc<WordIndex>>,
        (words, exclude): (&Entries, &Entries),
        min_score: i32,
        lengths: BTreeSet<usize>,
        folding: Folding,
    ) -> Self {
        let dictionary = dictionary.unwrap_or_default();
        let table = |length| WordTable::new(length, dictionary.buckets.get(&length).cloned());
        let tables = lengths.into_iter().map(table).collect();

        let mut vocabulary = Self {
            dictionary,
            added_letters: HashMap::new(),
            added_display_texts: Vec::new(),
            tables,
        };
        vocabulary.overlay(words, folding);
        for table in &mut vocabulary.tables {
            table.is_allowed = table.scores.iter().map(|&score| score >= min_score).collect();
        }
        for (word, _) in exclude.iter() {
            vocabulary.exclude(letters(&text::fold(folding, word)));
        }
        vocabulary
    }

    fn overlay(&mut self, words: &Entries, folding: Folding) {
        let lexicon = Lexicon::new(words, |word| text::fold(folding, word));
        let renumbered: Vec<_> =
            lexicon.alphabet.texts().iter().map(|text| self.add_letter(text, folding)).collect();
        let merged = lexicon.merged_entries(words);
        let mut new_words = BTreeMap::new();
        for (word, (spelling, score)) in merged.iter().enumerate() {
            let letters: Vec<_> =
                lexicon.letters(word).iter().map(|&letter| renumbered[letter as usize]).collect();
            let Some(table) = self.table_for_length(letters.len()) else { continue };
            match self.tables[table].shared.find(&letters) {
                Some(known) => self.tables[table].scores[known as usize] = score,
                None => _ = new_words.insert(letters, (table, spelling, score)),
            }
        }
        let mut added: Vec<_> = self.tables.iter().map(|_| LengthBucket::default()).collect();
        for (letters, (table, spelling, score)) in new_words {
            added[table].push(&letters, spelling, score);
            self.tables[table].scores.push(score);
        }
        for (table, added) in self.tables.iter_mut().zip(added) {
            table.added = Arc::new(added.with_index());
        }
    }

    fn add_letter(&mut self, text: &str, folding: Folding) -> Letter {
        self.letter(text).unwrap_or_else(|| {
            let letter = self.letter_count() as Letter;
            self.added_letters.insert(text.to_owned(), letter);
            self.added_display_texts.push(text::to_display(folding, text));
            letter
        })
    }

    /// The number of one folded letter, if some word has it.
    pub fn letter(&self, text: &str) -> Option<Letter> {
        self.dictionary.alphabet.number(text).or_else(|| self.added_letters.get(text).copied())
    }

    pub fn letter_count(&self) -> usize {
        self.dictionary.display_texts.len() + self.added_display_texts.len()
    }

    /// The classes that contain more than one letter. Any other class has the number of its letter.
    pub(super) fn shared_classes(&self) -> ClassSet {
        let count = self.letter_count().saturating_sub(CLASSES) as u32;
        !ClassSet::MAX.unbounded_shr(count)
    }

    pub fn display_text(&self, letter: Letter) -> &str {
        let (known, letter) = (&self.dictionary.display_texts, letter as usize);
        known.get(letter).unwrap_or_else(|| &self.added_display_texts[letter - known.len()])
    }

    pub(super) fn table_for_length(&self, length: usize) -> Option<usize> {
        self.tables.binary_search_by_key(&length, |table| table.length).ok()
    }

    /// The words of one length, which must be among those that were asked for.
    pub fn table(&self, length: usize) -> &WordTable {
        &self.tables[self.table_for_length(length).expect("the length has a table")]
    }

    /// The table for a run, and its allowed words that have the run's fixed letters.
    pub fn matches(&self, pattern: &CrosswordPattern, run: &CellRun) -> (&WordTable, Vec<WordId>) {
        let table = self.table(pattern.length(run));
        let squares = run.cells.iter().flat_map(|&cell| {
            pattern.letters(cell).map(Some).chain(pattern.is_open(cell).then_some(None))
        });
        let fixed = squares.enumerate().filter_map(|(position, text)| Some((position, text?)));
        let known: Option<Vec<_>> =
            fixed.map(|(position, text)| Some((position, self.letter(text)?))).collect();
        (table, known.map_or(Vec::new(), |known| table.matches(&known).collect()))
    }

    /// The table and the id of the allowed word with these folded letters.
    pub(super) fn find<'a>(&self, word: impl Iterator<Item = &'a str>) -> Option<(usize, WordId)> {
        let letters: Vec<_> = word.map(|text| self.letter(text)).collect::<Option<_>>()?;
        let table = self.table_for_length(letters.len())?;
        Some((table, self.tables[table].find(&letters)?))
    }

    /// Disallows the word with these folded letters, if there is one.
    pub(super) fn exclude<'a>(&mut self, word: impl Iterator<Item = &'a str>) {
        if let Some((table, word)) = self.find(word) {
            self.tables[table].is_allowed[word as usize] = false;
        }
    }
}

impl WordTable {
    fn new(length: usize, shared: Option<Arc<LengthBucket>>) -> Self {
        let shared = shared.unwrap_or_default();
        let scores = (0..shared.entries.len()).map(|word| shared.entries.score(word)).collect();
        Self { length, shared, added: Arc::default(), scores, is_allowed: Vec::new() }
    }

    pub fn len(&self) -> WordId {
        self.scores.len() as WordId
    }

    pub fn allowed_count(&self) -> usize {
        self.is_allowed.iter().filter(|&&is_allowed| is_allowed).count()
    }

    #[inline]
    fn locate(&self, word: WordId) -> (&LengthBucket, WordId) {
        match word.checked_sub(self.shared.len()) {
            None => (&self.shared, word),
            Some(word) => (&self.added, word),
        }
    }

    #[inline]
    pub fn letters(&self, word: WordId) -> &[Letter] {
        let (bucket, word) = self.locate(word);
        bucket.letters(word)
    }

    #[inline]
    pub fn classes(&self, word: WordId) -> &[u8] {
        let (bucket, word) = self.locate(word);
        bucket.classes(word)
    }

    /// [`ClassScan::retain`] from `position` on. The dictionary's words must precede added ones.
    pub(super) fn retain(
        &self,
        scan: ClassScan,
        (position, forbidden): (usize, Lanes),
        words: &mut [WordId],
    ) -> usize {
        let split = self.count_shared(words);
        let shared =
            scan.retain(self.shared.class_rows(0, position), forbidden, &mut words[..split]);
        if split == words.len() {
            return shared;
        }
        let rows = self.added.class_rows(self.shared.len(), position);
        let added = scan.retain(rows, forbidden, &mut words[split..]);
        words.copy_within(split..split + added, shared);
        shared + added
    }

    /// [`ClassScan::supports`] from `position` on. The dictionary's words must precede added ones.
    pub(super) fn supports(&self, scan: ClassScan, position: usize, words: &[WordId]) -> Lanes {
        let (shared, added) = words.split_at(self.count_shared(words));
        let shared = scan.supports(self.shared.class_rows(0, position), shared);
        if added.is_empty() {
            return shared;
        }
        let added = scan.supports(self.added.class_rows(self.shared.len(), position), added);
        std::array::from_fn(|lane| shared[lane] | added[lane])
    }

    fn count_shared(&self, words: &[WordId]) -> usize {
        let is_shared = |&word: &WordId| word < self.shared.len();
        if words.last().is_none_or(is_shared) {
            words.len()
        } else {
            words.partition_point(is_shared)
        }
    }

    pub fn spelling(&self, word: WordId) -> &str {
        let (bucket, word) = self.locate(word);
        bucket.entries.spelling(word as usize)
    }

    /// The allowed word with these letters.
    pub fn find(&self, letters: &[Letter]) -> Option<WordId> {
        let added = || Some(self.shared.len() + self.added.find(letters)?);
        self.shared.find(letters).or_else(added).filter(|&word| self.is_allowed[word as usize])
    }

    /// The allowed words that have all of these (position, letter) pairs.
    pub fn matches(&self, known: &[(usize, Letter)]) -> impl Iterator<Item = WordId> {
        let indexed = self.words_with_rarest(known.iter().copied());
        let all = 0..if indexed.is_none() { self.len() } else { 0 };
        indexed.into_iter().flatten().chain(all).filter(move |&word| {
            self.is_allowed[word as usize]
                && known.iter().all(|&(position, letter)| self.letters(word)[position] == letter)
        })
    }

    /// The words, allowed or not, that match the most selective of these (position, letter) pairs.
    /// `None` if there are no pairs.
    pub fn words_with_rarest(
        &self,
        letters: impl Iterator<Item = (usize, Letter)>,
    ) -> Option<impl Iterator<Item = WordId>> {
        let (shared, added) = letters
            .map(|(at, letter)| {
                (self.shared.words_with(at, letter), self.added.words_with(at, letter))
            })
            .min_by_key(|(shared, added)| shared.len() + added.len())?;
        Some(shared.iter().copied().chain(added.iter().map(|word| self.shared.len() + word)))
    }
}
