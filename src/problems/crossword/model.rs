//! The constraint model, which all searches of a puzzle share: each open square is a variable, and
//! each slot requires its squares to spell a word from its table.

use std::collections::{BTreeSet, HashMap};

use super::pattern::CellRun;
use super::vocabulary::WordTable;
use super::word_index::{ClassSet, WordId};
use super::{CrosswordPattern, Fill, FillEntry, Vocabulary, text};
use crate::grid::Cell;
use crate::input::quote;
use crate::problems::{Drawing, Infeasibility};
use crate::words::Letter;

pub struct CrosswordModel {
    pattern: CrosswordPattern,
    pub(super) vocabulary: Vocabulary,
    pub(super) allow_repeats: bool,
    pub(super) shared_classes: ClassSet,
    /// The runs to fill.
    pub(super) slots: Vec<Slot>,
    /// The cells to fill.
    pub(super) squares: Vec<Square>,
    /// The initial letter of each square: `None` for each of `squares`, and then one extra square
    /// for each fixed letter of each slot. A rebus therefore only makes its slots longer.
    pub(super) given: Vec<Option<Letter>>,
    /// The entries that were given in full, each with the index of its run.
    given_entries: Vec<(usize, FillEntry)>,
}

pub struct Slot {
    run: usize,
    pub table: usize,
    /// 0 for across, and 1 for down.
    pub direction: usize,
    /// One square for each letter of the slot's word.
    pub squares: Vec<usize>,
}

pub struct Square {
    pub cell: Cell,
    /// Indexed by direction.
    pub slots: [Option<usize>; 2],
}

impl CrosswordModel {
    /// Fails if a word is given twice, no word fits a slot, or there are too few words of a length.
    pub fn new(
        pattern: CrosswordPattern,
        vocabulary: Vocabulary,
        allow_repeats: bool,
    ) -> Result<Self, Infeasibility> {
        let mut model = Self {
            pattern,
            shared_classes: vocabulary.shared_classes(),
            vocabulary,
            allow_repeats,
            slots: Vec::new(),
            squares: Vec::new(),
            given: Vec::new(),
            given_entries: Vec::new(),
        };
        model.add_given_entries()?;
        model.build_slots()?;
        if !allow_repeats {
            model.check_word_counts()?;
        }
        Ok(model)
    }

    fn add_given_entries(&mut self) -> Result<(), Infeasibility> {
        let Self { pattern, vocabulary, .. } = self;
        let mut seen = HashMap::<Vec<&str>, &CellRun>::new();
        for (index, run) in pattern.runs.iter().enumerate() {
            if run.cells.iter().any(|&cell| pattern.is_open(cell)) {
                continue;
            }
            let letters: Vec<_> =
                run.cells.iter().flat_map(|&cell| pattern.letters(cell)).collect();
            if run.is_in_region {
                let found = vocabulary.find(letters.iter().copied());
                let entry = match found {
                    Some((table, word)) => entry(run, &vocabulary.tables[table], word),
                    None => FillEntry {
                        start: run.cells[0],
                        down: run.down,
                        word: pattern.spelling(run),
                        score: 0,
                    },
                };
                self.given_entries.push((index, entry));
            }
            if self.allow_repeats {
                continue;
            }
            vocabulary.exclude(letters.iter().copied());
            let duplicate = seen.insert(letters, run);
            if let Some(duplicate) =
                duplicate.filter(|duplicate| duplicate.is_in_region || run.is_in_region)
            {
                let (word, one, other) =
                    (quote(&pattern.spelling(run)), duplicate.name(), run.name());
                let explanation = format!("{word} is given twice: in {one} and in {other}");
                let more = run.cells.iter().filter(|cell| !duplicate.cells.contains(cell));
                return Err(Infeasibility::new(
                    explanation,
                    duplicate.cells.iter().chain(more).copied(),
                ));
            }
        }
        Ok(())
    }

    fn build_slots(&mut self) -> Result<(), Infeasibility> {
        let pattern = &self.pattern;
        let open_cells = |run: &'_ CellRun| {
            let cells = run.cells.iter().copied();
            cells.filter(|&cell| run.is_in_region && pattern.is_open(cell)).collect::<Vec<_>>()
        };
        let mut cells: Vec<_> = pattern.runs.iter().flat_map(open_cells).collect();
        cells.sort_unstable();
        cells.dedup();
        self.squares = cells.iter().map(|&cell| Square { cell, slots: [None; 2] }).collect();
        self.given = vec![None; cells.len()];

        for (index, run) in pattern.runs.iter().enumerate() {
            if open_cells(run).is_empty() {
                continue;
            }
            let (direction, mut squares) = (usize::from(run.down), Vec::new());
            for &cell in &run.cells {
                if let Ok(square) = cells.binary_search(&cell) {
                    self.squares[square].slots[direction] = Some(self.slots.len());
                    squares.push(square);
                }
                for text in pattern.letters(cell) {
                    let letter =
                        self.vocabulary.letter(text).ok_or_else(|| self.explain_no_match(run))?;
                    squares.push(self.given.len());
                    self.given.push(Some(letter));
                }
            }
            let table = self
                .vocabulary
                .table_for_length(squares.len())
                .expect("each run's length has a table");
            let slot = Slot { run: index, table, direction, squares };
            if !self.has_word_for(&slot) {
                return Err(self.explain_no_match(run));
            }
            self.slots.push(slot);
        }
        Ok(())
    }

    fn has_word_for(&self, slot: &Slot) -> bool {
        let (table, given) = (self.table(slot), || slot.known_letters(&self.given));
        let fits = |word: WordId| {
            table.is_allowed[word as usize]
                && given().all(|(position, letter)| table.letters(word)[position] == letter)
        };
        match table.words_with_rarest(given()) {
            Some(mut words) => words.any(fits),
            None => table.is_allowed.contains(&true),
        }
    }

    /// The pigeonhole check. A search would find a shortage of words only by trying every
    /// permutation of them.
    fn check_word_counts(&self) -> Result<(), Infeasibility> {
        for (index, table) in self.vocabulary.tables.iter().enumerate() {
            let slots = || self.slots.iter().filter(|slot| slot.table == index);
            let (needed, length, words) = (slots().count(), table.length, table.allowed_count());
            if words < needed {
                let explanation = format!(
                    "{needed} slots need different words of {length} letters, \
                     but the list has only {words}"
                );
                let runs = slots().map(|slot| &self.pattern.runs[slot.run]);
                let cells: BTreeSet<_> = runs.flat_map(|run| run.cells.iter().copied()).collect();
                return Err(Infeasibility::new(explanation, cells));
            }
        }
        Ok(())
    }

    fn explain_no_match(&self, run: &CellRun) -> Infeasibility {
        let (name, given) = (run.name(), quote(&self.pattern.spelling(run)));
        let explanation = format!("no available word fits {name}, {given}");
        Infeasibility::new(explanation, run.cells.iter().copied())
    }

    /// Explains a slot whose words match its fixed letters, but were all removed by propagation.
    pub(super) fn explain_wipe_out(&self, slot: usize) -> Infeasibility {
        let run = &self.pattern.runs[self.slots[slot].run];
        let (name, given) = (run.name(), quote(&self.pattern.spelling(run)));
        let or_repeats = if self.allow_repeats { "" } else { " or repeats another word" };
        let explanation =
            format!("each word that fits {name}, {given}, blocks a crossing word{or_repeats}");
        Infeasibility::new(explanation, run.cells.iter().copied())
    }

    #[inline]
    pub(super) fn table(&self, slot: &Slot) -> &WordTable {
        &self.vocabulary.tables[slot.table]
    }

    /// The solution with these letters in the squares and these words in the slots.
    pub(super) fn fill(
        &self,
        letters: &[Option<Letter>],
        words: impl Iterator<Item = WordId>,
    ) -> Fill {
        let filled = self.slots.iter().zip(words).map(|(slot, word)| {
            (slot.run, entry(&self.pattern.runs[slot.run], self.table(slot), word))
        });
        let mut entries: Vec<_> = filled.chain(self.given_entries.iter().cloned()).collect();
        entries.sort_by_key(|&(run, _)| run);
        Fill {
            grid: text::rows(&self.tiles(letters), self.pattern.columns()),
            entries: entries.into_iter().map(|(_, entry)| entry).collect(),
        }
    }

    pub(super) fn picture(&self, letters: &[Option<Letter>]) -> Vec<String> {
        let (pattern, tiles) = (&self.pattern, self.tiles(letters));
        Drawing::new(pattern.rows(), pattern.columns(), |cell| tiles[pattern.index(cell)]).lines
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

fn entry(run: &CellRun, table: &WordTable, word: WordId) -> FillEntry {
    FillEntry {
        start: run.cells[0],
        down: run.down,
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
}
