//! A grid and a list, as slots that share squares: what every search of them reads.

use std::collections::{BTreeSet, HashMap};

use super::catalogue::{ClassSet, Word};
use super::list::Stock;
use super::pattern::Run;
use super::{Entry, Fill, Pattern, WordList, text};
use crate::grid::Cell;
use crate::input::quote;
use crate::problems::{Drawing, Infeasibility};
use crate::words::Letter;

pub struct Puzzle {
    pattern: Pattern,
    pub(super) list: WordList,
    pub(super) allow_repeats: bool,
    pub(super) shared_classes: ClassSet,
    /// The runs to fill.
    pub(super) slots: Vec<Slot>,
    /// The cells to fill.
    pub(super) squares: Vec<Square>,
    /// `None` for each of those. Then each fixed letter of each slot, as a square of its own, so
    /// that a rebus is only a longer slot.
    pub(super) given: Vec<Option<Letter>>,
    /// The entries that were given whole, each with its run.
    full: Vec<(usize, Entry)>,
}

pub struct Slot {
    run: usize,
    pub stock: usize,
    /// 0 across, 1 down.
    pub direction: usize,
    /// One for each letter of its word.
    pub squares: Vec<usize>,
}

pub struct Square {
    pub cell: Cell,
    /// By direction.
    pub slots: [Option<usize>; 2],
}

impl Puzzle {
    /// Fails if some slot is plainly hopeless.
    pub fn new(
        pattern: Pattern,
        list: WordList,
        allow_repeats: bool,
    ) -> Result<Self, Infeasibility> {
        let mut puzzle = Self {
            pattern,
            shared_classes: list.shared_classes(),
            list,
            allow_repeats,
            slots: Vec::new(),
            squares: Vec::new(),
            given: Vec::new(),
            full: Vec::new(),
        };
        puzzle.accept_full_runs()?;
        puzzle.lay_out_slots()?;
        if !allow_repeats {
            puzzle.check_supply()?;
        }
        Ok(puzzle)
    }

    fn accept_full_runs(&mut self) -> Result<(), Infeasibility> {
        let Self { pattern, list, .. } = self;
        let mut seen = HashMap::<Vec<&str>, &Run>::new();
        for (index, run) in pattern.runs.iter().enumerate() {
            if run.cells.iter().any(|&cell| pattern.is_open(cell)) {
                continue;
            }
            let letters: Vec<_> =
                run.cells.iter().flat_map(|&cell| pattern.letters(cell)).collect();
            if run.is_in_region {
                let listed = list.find(letters.iter().copied());
                let entry = match listed {
                    Some((stock, word)) => entry(run, &list.stocks[stock], word),
                    None => Entry {
                        start: run.cells[0],
                        down: run.down,
                        word: pattern.given(run),
                        score: 0,
                    },
                };
                self.full.push((index, entry));
            }
            if self.allow_repeats {
                continue;
            }
            list.strike(letters.iter().copied());
            let twin = seen.insert(letters, run);
            if let Some(twin) = twin.filter(|twin| twin.is_in_region || run.is_in_region) {
                let (word, one, other) = (quote(&pattern.given(run)), twin.name(), run.name());
                let explanation = format!("{word} is given twice: in {one} and in {other}");
                let more = run.cells.iter().filter(|cell| !twin.cells.contains(cell));
                return Err(Infeasibility::new(
                    explanation,
                    twin.cells.iter().chain(more).copied(),
                ));
            }
        }
        Ok(())
    }

    fn lay_out_slots(&mut self) -> Result<(), Infeasibility> {
        let pattern = &self.pattern;
        let open_cells = |run: &'_ Run| {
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
                    let letter = self.list.letter(text).ok_or_else(|| self.nothing_fits(run))?;
                    squares.push(self.given.len());
                    self.given.push(Some(letter));
                }
            }
            let stock = self.list.stock_of(squares.len()).expect("each run's length has a stock");
            let slot = Slot { run: index, stock, direction, squares };
            if !self.has_word_for(&slot) {
                return Err(self.nothing_fits(run));
            }
            self.slots.push(slot);
        }
        Ok(())
    }

    fn has_word_for(&self, slot: &Slot) -> bool {
        let (stock, given) = (self.stock(slot), || slot.letters_in(&self.given));
        let fits = |word: Word| {
            stock.is_wanted[word as usize]
                && given().all(|(position, letter)| stock.letters(word)[position] == letter)
        };
        match stock.with_rarest(given()) {
            Some(mut words) => words.any(fits),
            None => stock.is_wanted.contains(&true),
        }
    }

    /// A search would find too few words only by trying them in every order.
    fn check_supply(&self) -> Result<(), Infeasibility> {
        for (index, stock) in self.list.stocks.iter().enumerate() {
            let slots = || self.slots.iter().filter(|slot| slot.stock == index);
            let (needed, length, words) = (slots().count(), stock.length, stock.wanted_count());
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

    fn nothing_fits(&self, run: &Run) -> Infeasibility {
        let (name, given) = (run.name(), quote(&self.pattern.given(run)));
        let explanation = format!("no word that is left on the list fits {name}, {given}");
        Infeasibility::new(explanation, run.cells.iter().copied())
    }

    /// Blames a slot that has words, but none that the other slots leave it.
    pub(super) fn nothing_agrees(&self, slot: usize) -> Infeasibility {
        let run = &self.pattern.runs[self.slots[slot].run];
        let (name, given) = (run.name(), quote(&self.pattern.given(run)));
        let or_repeats = if self.allow_repeats { "" } else { " or repeats another" };
        let explanation =
            format!("each word that fits {name}, {given}, blocks a crossing word{or_repeats}");
        Infeasibility::new(explanation, run.cells.iter().copied())
    }

    #[inline]
    pub(super) fn stock(&self, slot: &Slot) -> &Stock {
        &self.list.stocks[slot.stock]
    }

    /// The solution with these letters in the squares and these words in the slots.
    pub(super) fn fill(
        &self,
        letters: &[Option<Letter>],
        words: impl Iterator<Item = Word>,
    ) -> Fill {
        let filled = self.slots.iter().zip(words).map(|(slot, word)| {
            (slot.run, entry(&self.pattern.runs[slot.run], self.stock(slot), word))
        });
        let mut entries: Vec<_> = filled.chain(self.full.iter().cloned()).collect();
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
        let mut tiles: Vec<_> = self.pattern.cells().map(|cell| self.pattern.shown(cell)).collect();
        for (square, letter) in self.squares.iter().zip(letters) {
            tiles[self.pattern.index(square.cell)] =
                letter.map_or(".", |letter| self.list.shown(letter));
        }
        tiles
    }
}

fn entry(run: &Run, stock: &Stock, word: Word) -> Entry {
    Entry {
        start: run.cells[0],
        down: run.down,
        word: stock.spelling(word).to_owned(),
        score: stock.scores[word as usize],
    }
}

impl Slot {
    /// Its letters that are known, each with its position. `letters` is by square.
    pub fn letters_in(&self, letters: &[Option<Letter>]) -> impl Iterator<Item = (usize, Letter)> {
        let squares = self.squares.iter().enumerate();
        squares.filter_map(|(position, &square)| Some((position, letters[square]?)))
    }
}
