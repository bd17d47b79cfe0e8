//! The constraint model, which all searches of a puzzle share: each open square is a variable, and
//! each slot requires its squares to spell a word from its table.

use std::collections::VecDeque;

use super::pattern::{CellRun, RunRole};
use super::vocabulary::WordTable;
use super::word_index::{ClassSet, WordId};
use super::{CrosswordPattern, Fill, FillEntry, Vocabulary, substrings, text};
use crate::grid::Cell;
use crate::words::Letter;

/// Stands for each fixed letter that no word has.
const UNKNOWN_LETTER: Letter = Letter::MAX;

/// What the entries of one fill may have in common.
#[derive(Clone, Copy, Debug, Default)]
pub struct FillRules {
    pub allow_repeats: bool,
    /// The most consecutive letters that two entries may share, unless both were given in full.
    pub max_shared_substring: Option<usize>,
}

pub struct CrosswordModel {
    pub(super) pattern: CrosswordPattern,
    pub(super) vocabulary: Vocabulary,
    pub(super) rules: FillRules,
    pub(super) shared_classes: ClassSet,
    /// The runs to fill or to check.
    pub(super) slots: Vec<Slot>,
    /// The cells to fill.
    pub(super) squares: Vec<Square>,
    /// The initial letter of each square: `None` for each of `squares`, and then one extra square
    /// for each other letter of each slot. A rebus therefore only makes its slots longer. An extra
    /// square without a letter is an open cell outside the region, and is never assigned.
    pub(super) given: Vec<Option<Letter>>,
    /// The entries that were given in full, each with the index of its run.
    given_entries: Vec<(usize, FillEntry)>,
}

pub struct Slot {
    pub run: usize,
    pub table: usize,
    /// 0 for across, and 1 for down.
    pub direction: usize,
    /// One square for each letter of the slot's word.
    pub squares: Vec<usize>,
    /// False for a slot that only crosses the region. Its word is neither scored nor reported.
    pub is_entry: bool,
    /// Whether the slot has an open cell outside the region, and so never gets one word.
    pub stays_open: bool,
}

pub struct Square {
    pub cell: Cell,
    /// Indexed by direction.
    pub slots: [Option<usize>; 2],
}

impl CrosswordModel {
    pub fn new(pattern: CrosswordPattern, vocabulary: Vocabulary, rules: FillRules) -> Self {
        let mut model = Self {
            pattern,
            shared_classes: vocabulary.shared_classes(),
            vocabulary,
            rules,
            slots: Vec::new(),
            squares: Vec::new(),
            given: Vec::new(),
            given_entries: Vec::new(),
        };
        model.add_given_entries();
        model.build_slots();
        model
    }

    /// Records the runs that are already full, and disallows the words that conflict with them.
    fn add_given_entries(&mut self) {
        let Self { pattern, vocabulary, rules, .. } = self;
        let full_runs = || pattern.runs.iter().enumerate().filter(|(_, run)| pattern.is_full(run));
        for (index, run) in full_runs().filter(|(_, run)| run.role == RunRole::Entry) {
            self.given_entries.push((index, given_entry(pattern, vocabulary, run)));
        }
        if !rules.allow_repeats {
            full_runs().for_each(|(_, run)| vocabulary.exclude(pattern.run_letters(run)));
        }
        if let Some(max_shared) = rules.max_shared_substring {
            let number = |text| vocabulary.letter(text).unwrap_or(UNKNOWN_LETTER);
            let words: Vec<_> = full_runs()
                .map(|(_, run)| pattern.run_letters(run).map(number).collect())
                .collect();
            substrings::exclude_sharing(&mut vocabulary.tables, &words, max_shared);
        }
    }

    fn build_slots(&mut self) {
        let pattern = &self.pattern;
        let cells = Vec::from_iter(pattern.cells_to_fill());
        self.squares = cells.iter().map(|&cell| Square { cell, slots: [None; 2] }).collect();
        self.given = vec![None; cells.len()];

        for (index, run) in pattern.runs.iter().enumerate() {
            if run.role == RunRole::Ignored || pattern.is_full(run) {
                continue;
            }
            let direction = usize::from(run.name.down);
            let (mut squares, mut stays_open) = (Vec::new(), false);
            for &cell in &run.cells {
                if let Ok(square) = cells.binary_search(&cell) {
                    self.squares[square].slots[direction] = Some(self.slots.len());
                    squares.push(square);
                } else if pattern.is_open(cell) {
                    stays_open = true;
                    squares.push(self.given.len());
                    self.given.push(None);
                }
                for text in pattern.letters(cell) {
                    squares.push(self.given.len());
                    self.given.push(Some(self.vocabulary.letter(text).unwrap_or(UNKNOWN_LETTER)));
                }
            }
            let table = self
                .vocabulary
                .table_for_length(squares.len())
                .expect("each run's length has a table");
            let is_entry = run.role == RunRole::Entry;
            self.slots.push(Slot { run: index, table, direction, squares, is_entry, stays_open });
        }
    }

    /// Whether an allowed word has the slot's known letters. `letters` is indexed by square.
    pub(super) fn has_word_for(&self, slot: &Slot, letters: &[Option<Letter>]) -> bool {
        let known: Vec<_> = slot.known_letters(letters).collect();
        self.table(slot).matches(&known).next().is_some()
    }

    /// The variables of a run that is not full, each with its position in the word.
    pub fn variables_of(&self, run: usize) -> Vec<(usize, usize)> {
        let slots = self.slots.iter().filter(|slot| slot.run == run);
        let squares = slots.flat_map(|slot| slot.squares.iter().copied().enumerate());
        squares.filter(|&(_, square)| self.is_variable(square)).collect()
    }

    /// For each variable, the fewest steps along slots to a variable of a run.
    pub fn distances_from(&self, run: usize) -> Vec<usize> {
        let mut distances = vec![usize::MAX; self.squares.len()];
        let start = self.variables_of(run).into_iter().map(|(_, square)| (square, 0));
        let mut queue: VecDeque<_> = start.collect();
        while let Some((square, distance)) = queue.pop_front() {
            if distances[square] == usize::MAX {
                distances[square] = distance;
                queue.extend(self.neighbours(square).map(|next| (next, distance + 1)));
            }
        }
        distances
    }

    /// The variables just before and after one in its slots.
    fn neighbours(&self, square: usize) -> impl Iterator<Item = usize> {
        self.squares[square].slots.into_iter().flatten().flat_map(move |slot| {
            let variables =
                || self.slots[slot].squares.iter().filter(|&&own| self.is_variable(own));
            let before = variables().rfind(|&&own| own < square);
            before.into_iter().chain(variables().find(|&&own| own > square)).copied()
        })
    }

    /// Whether the search assigns this square, unlike an extra one.
    #[inline]
    pub(super) fn is_variable(&self, square: usize) -> bool {
        square < self.squares.len()
    }

    #[inline]
    pub(super) fn table(&self, slot: &Slot) -> &WordTable {
        &self.vocabulary.tables[slot.table]
    }

    /// The solution with these letters in the squares and these words in the slots.
    pub(super) fn fill(
        &self,
        letters: &[Option<Letter>],
        words: impl Iterator<Item = Option<WordId>>,
    ) -> Fill {
        let filled = self.slots.iter().zip(words).filter(|(slot, _)| slot.is_entry);
        let filled = filled.map(|(slot, word)| {
            let word = word.expect("the grid is filled");
            (slot.run, entry(&self.pattern.runs[slot.run], self.table(slot), word))
        });
        let mut entries: Vec<_> = filled.chain(self.given_entries.iter().cloned()).collect();
        entries.sort_by_key(|&(run, _)| run);
        Fill {
            grid: text::format_rows(&self.tiles(letters), self.pattern.columns()),
            entries: entries.into_iter().map(|(_, entry)| entry).collect(),
        }
    }

    pub(super) fn picture(&self, letters: &[Option<Letter>]) -> Vec<String> {
        text::picture(&self.tiles(letters), self.pattern.columns(), &self.pattern.bars)
    }

    fn tiles(&self, letters: &[Option<Letter>]) -> Vec<&str> {
        let mut tiles: Vec<_> =
            self.pattern.cells().map(|cell| self.pattern.display_text(cell)).collect();
        for (square, letter) in self.squares.iter().zip(letters) {
            tiles[self.pattern.index(square.cell)] =
                letter.map_or(".", |letter| self.vocabulary.display_text(letter));
        }
        tiles
    }
}

/// The entry of a run that is already full. Its word need not be on the list.
pub fn given_entry(
    pattern: &CrosswordPattern,
    vocabulary: &Vocabulary,
    run: &CellRun,
) -> FillEntry {
    match vocabulary.find(pattern.run_letters(run)) {
        Some((table, word)) => entry(run, &vocabulary.tables[table], word),
        None => FillEntry {
            start: run.cells[0],
            down: run.name.down,
            word: pattern.spelling(run),
            score: 0,
        },
    }
}

fn entry(run: &CellRun, table: &WordTable, word: WordId) -> FillEntry {
    FillEntry {
        start: run.cells[0],
        down: run.name.down,
        word: table.spelling(word).to_owned(),
        score: table.scores[word as usize],
    }
}

impl Slot {
    /// The slot's known letters, each with its position. `letters` is indexed by square.
    pub fn known_letters(
        &self,
        letters: &[Option<Letter>],
    ) -> impl Iterator<Item = (usize, Letter)> {
        let squares = self.squares.iter().enumerate();
        squares.filter_map(|(position, &square)| Some((position, letters[square]?)))
    }

    /// The position of one of the slot's own squares.
    pub fn position_of(&self, square: usize) -> usize {
        self.squares.iter().position(|&own| own == square).expect("the slot contains it")
    }

    /// What a word with this score adds to the score of a fill.
    #[inline]
    pub fn counted(&self, score: i32) -> i32 {
        if self.is_entry { score } else { 0 }
    }
}
