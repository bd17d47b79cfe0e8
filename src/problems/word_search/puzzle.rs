//! A board and a word, with their text turned into numbers.

use std::collections::HashMap;
use std::sync::Arc;

use super::WordPath;
use super::spelling::Spelling;
use crate::grid::{Adjacency, CellSet, Grid, Layout, MAX_BOARD_CELLS, Place};
use crate::input::InputError;
use crate::problems::Drawing;
use crate::search::Assignment;
use crate::text::letters;
use crate::words::{Folding, MAX_WORD_LETTERS};

/// One of the word's letters, numbered by first appearance.
pub(super) type Letter = u32;

/// Tiles that match each other are of one kind.
pub(super) type Kind = u32;

/// The kind of the border.
pub(super) const OFF_BOARD: Kind = 0;

/// The kind of an empty cell, and of any tile with a letter that the word lacks.
const USELESS: Kind = 1;

#[derive(Debug)]
pub struct Puzzle {
    pub(super) grid: Grid,
    pub(super) layout: Layout,
    pub(super) word: Vec<Letter>,
    /// Each letter, folded.
    pub(super) letter_texts: Vec<String>,
    /// The kind at each place.
    pub(super) kinds: Vec<Kind>,
    /// The letters of each kind. The two special kinds have none.
    pub(super) kind_letters: Vec<Vec<Letter>>,
    pub(super) spelling: Arc<Spelling>,
    /// The cells whose kind is part of some spelling.
    pub(super) useful: CellSet,
}

impl Puzzle {
    pub fn new(
        board: &[String],
        word: &str,
        adjacency: Adjacency,
        folding: Folding,
    ) -> Result<Self, InputError> {
        let grid =
            Grid::read(board, MAX_BOARD_CELLS).map_err(|cause| InputError::new("board", cause))?;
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

        let mut alphabet = Numbering::default();
        let word: Vec<Letter> = letters(&folded).map(|letter| alphabet.number(letter)).collect();
        let layout = Layout::new(grid.rows(), grid.columns(), adjacency);
        let (kinds, kind_letters) = sort_tiles(&grid, &layout, folding, &alphabet.numbers);
        let spelling = Arc::new(Spelling::new(&word, &kind_letters));

        let mut is_used = vec![false; kind_letters.len()];
        spelling.pieces().iter().for_each(|piece| is_used[piece.kind as usize] = true);
        let useful = CellSet::of(&layout, |place| is_used[kinds[place as usize] as usize]);
        let letter_texts = alphabet.items.into_iter().map(str::to_owned).collect();
        Ok(Self { grid, layout, word, letter_texts, kinds, kind_letters, spelling, useful })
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
    pub(super) fn kind(&self, place: Place) -> Kind {
        self.kinds[place as usize]
    }

    pub(super) fn cells_of_each_kind(&self) -> Vec<usize> {
        let mut cells = vec![0; self.kind_letters.len()];
        self.kinds.iter().for_each(|&kind| cells[kind as usize] += 1);
        cells
    }

    pub(super) fn letters_at(&self, place: Place) -> &[Letter] {
        &self.kind_letters[self.kind(place) as usize]
    }

    pub(super) fn assignment(&self, place: Place) -> Assignment<'_> {
        let cell = self.layout.cell(place);
        Assignment { cell: Some(cell), value: self.grid.tile(cell) }
    }

    pub(super) fn word_path(&self, path: &[Place]) -> WordPath {
        WordPath { cells: path.iter().map(|&place| self.layout.cell(place)).collect() }
    }
}

/// Finds the kind at each place, and the letters of each kind.
fn sort_tiles(
    grid: &Grid,
    layout: &Layout,
    folding: Folding,
    alphabet: &HashMap<&str, Letter>,
) -> (Vec<Kind>, Vec<Vec<Letter>>) {
    let mut useful = Numbering::default();
    let mut kind_of = |tile: &str| {
        let folded = folding.fold(tile);
        let known: Option<Vec<_>> =
            letters(&folded).map(|letter| alphabet.get(letter).copied()).collect();
        known
            .filter(|known| !known.is_empty())
            .map_or(USELESS, |known| USELESS + 1 + useful.number(known))
    };

    // Folding is slow and tiles repeat, so each is folded once. Most are one byte, and skip the hash.
    let (mut short, mut long) = ([None; 128], HashMap::new());
    let mut kinds = vec![OFF_BOARD; layout.places()];
    for (cell, tile) in grid.tiles() {
        kinds[layout.place(cell) as usize] = match tile.as_bytes() {
            &[byte] => *short[usize::from(byte)].get_or_insert_with(|| kind_of(tile)),
            _ => *long.entry(tile).or_insert_with(|| kind_of(tile)),
        };
    }
    (kinds, [Vec::new(), Vec::new()].into_iter().chain(useful.items).collect())
}

/// Numbers things from 0, by first appearance.
struct Numbering<T> {
    numbers: HashMap<T, u32>,
    items: Vec<T>,
}

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self { numbers: HashMap::new(), items: Vec::new() }
    }
}

impl<T: Clone + Eq + std::hash::Hash> Numbering<T> {
    fn number(&mut self, item: T) -> u32 {
        *self.numbers.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() as u32 - 1
        })
    }
}
