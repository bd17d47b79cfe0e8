//! The model of a word search: a board and a word, with their text encoded as numbers.

use std::collections::HashMap;
use std::sync::Arc;

use super::lattice::{LetterId, SegmentLattice, TileClass};
use crate::grid::{Adjacency, Cell, CellSet, Grid, Layout, Place};
use crate::input::InputError;
use crate::problems::Drawing;
use crate::search::Assignment;
use crate::text::letters;
use crate::words::{Folding, MAX_WORD_LETTERS};

/// The class of the border.
pub(super) const OFF_BOARD: TileClass = 0;

/// The class of an empty cell, and of any tile with a letter that is not in the word.
const UNUSABLE: TileClass = 1;

/// A solution: the cells from the word's first tile to its last.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WordPath {
    pub cells: Vec<Cell>,
}

#[derive(Debug)]
pub struct WordSearchPuzzle {
    pub(super) grid: Grid,
    pub(super) layout: Layout,
    pub(super) word: Vec<LetterId>,
    /// The folded text of each letter.
    pub(super) letter_texts: Vec<String>,
    /// The tile class at each place.
    pub(super) classes: Vec<TileClass>,
    /// The letters of each class. `OFF_BOARD` and `UNUSABLE` have none.
    pub(super) class_letters: Vec<Vec<LetterId>>,
    pub(super) lattice: Arc<SegmentLattice>,
    /// The cells whose class appears in the lattice.
    pub(super) usable: CellSet,
}

impl WordSearchPuzzle {
    /// Fails if the word is empty or too long.
    pub fn new(
        grid: Grid,
        word: &str,
        adjacency: Adjacency,
        folding: Folding,
    ) -> Result<Self, InputError> {
        let given_letters = word.split_whitespace().flat_map(letters);
        if given_letters.take(MAX_WORD_LETTERS + 1).count() > MAX_WORD_LETTERS {
            return Err(InputError::new(
                "word",
                format!("has more than {MAX_WORD_LETTERS} letters"),
            ));
        }
        let folded = folding.fold(word);
        if folded.is_empty() {
            return Err(InputError::new("word", "has no letter"));
        }

        let mut alphabet = Interner::default();
        let word: Vec<LetterId> = letters(&folded).map(|letter| alphabet.intern(letter)).collect();
        let layout = Layout::new(grid.rows(), grid.columns(), adjacency);
        let (classes, class_letters) = classify_tiles(&grid, &layout, folding, &alphabet.numbers);
        let lattice = Arc::new(SegmentLattice::new(&word, &class_letters));

        let mut is_used = vec![false; class_letters.len()];
        lattice.segments().iter().for_each(|segment| is_used[segment.class as usize] = true);
        let usable =
            CellSet::from_predicate(&layout, |place| is_used[classes[place as usize] as usize]);
        let letter_texts = alphabet.items.into_iter().map(str::to_owned).collect();
        Ok(Self { grid, layout, word, letter_texts, classes, class_letters, lattice, usable })
    }

    pub fn draw(&self) -> Drawing {
        Drawing::of_grid(&self.grid, |_| true)
    }

    /// The board with only the tiles of `path`.
    pub(super) fn picture(&self, path: &[Place]) -> Vec<String> {
        let mut path = path.to_vec();
        path.sort_unstable();
        Drawing::of_grid(&self.grid, |cell| path.binary_search(&self.layout.place(cell)).is_ok())
            .lines
    }

    #[inline]
    pub(super) fn class(&self, place: Place) -> TileClass {
        self.classes[place as usize]
    }

    /// The number of places in each class.
    pub(super) fn class_sizes(&self) -> Vec<usize> {
        let mut cells = vec![0; self.class_letters.len()];
        self.classes.iter().for_each(|&class| cells[class as usize] += 1);
        cells
    }

    pub(super) fn letters_at(&self, place: Place) -> &[LetterId] {
        &self.class_letters[self.class(place) as usize]
    }

    pub(super) fn assignment(&self, place: Place) -> Assignment<'_> {
        let cell = self.layout.cell(place);
        Assignment::in_cell(cell, self.grid.tile(cell))
    }

    pub(super) fn word_path(&self, path: &[Place]) -> WordPath {
        WordPath { cells: path.iter().map(|&place| self.layout.cell(place)).collect() }
    }
}

/// Returns the class at each place, and the letters of each class.
fn classify_tiles(
    grid: &Grid,
    layout: &Layout,
    folding: Folding,
    alphabet: &HashMap<&str, LetterId>,
) -> (Vec<TileClass>, Vec<Vec<LetterId>>) {
    let mut usable = Interner::default();
    let mut class_of = |tile: &str| {
        let folded = folding.fold(tile);
        let known: Option<Vec<_>> =
            letters(&folded).map(|letter| alphabet.get(letter).copied()).collect();
        known
            .filter(|known| !known.is_empty())
            .map_or(UNUSABLE, |known| UNUSABLE + 1 + usable.intern(known))
    };

    // Folding is slow and tiles repeat, so the results are cached. One-byte tiles need no hashing.
    let (mut short, mut long) = ([None; 128], HashMap::new());
    let mut classes = vec![OFF_BOARD; layout.place_count()];
    for (cell, tile) in grid.tiles() {
        classes[layout.place(cell) as usize] = match tile.as_bytes() {
            &[byte] => *short[usize::from(byte)].get_or_insert_with(|| class_of(tile)),
            _ => *long.entry(tile).or_insert_with(|| class_of(tile)),
        };
    }
    (classes, [Vec::new(), Vec::new()].into_iter().chain(usable.items).collect())
}

/// Numbers distinct values from 0, in order of first appearance.
struct Interner<T> {
    numbers: HashMap<T, u32>,
    items: Vec<T>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { numbers: HashMap::new(), items: Vec::new() }
    }
}

impl<T: Clone + Eq + std::hash::Hash> Interner<T> {
    fn intern(&mut self, item: T) -> u32 {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() as u32 - 1
        })
    }
}
