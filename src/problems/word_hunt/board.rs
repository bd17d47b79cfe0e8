//! The model of a word hunt: a board whose tiles are encoded in the alphabet of each trie.

use std::collections::HashMap;

use arrayvec::ArrayVec;

use super::target_words::{FilteredTrie, TargetWords};
use super::trie::{NodeId, Trie};
use crate::grid::{Adjacency, Grid, Layout, Place};
use crate::words::Letter;

/// A letter, or `FIRST_LONG` plus the index of a tile of several letters, or `NO_TILE`.
pub type TileCode = u32;

const FIRST_LONG: TileCode = 1 << 31;

/// The border, an empty cell, or a tile that no word can use.
pub const NO_TILE: TileCode = TileCode::MAX;

pub struct HuntBoard {
    pub grid: Grid,
    pub(super) layout: Layout,
    pub(super) encodings: ArrayVec<EncodedBoard, 2>,
}

/// The board in one trie's alphabet.
pub(super) struct EncodedBoard {
    pub words: FilteredTrie,
    /// The tile at each place.
    pub tiles: Vec<TileCode>,
    /// The letters of each tile that has several.
    pub long_tiles: Vec<Vec<Letter>>,
    /// Whether a word may be on the board both with and without its optional marks.
    pub has_marks: bool,
}

impl HuntBoard {
    pub fn new(grid: Grid, adjacency: Adjacency, targets: TargetWords) -> Self {
        let layout = Layout::new(grid.rows(), grid.columns(), adjacency);
        let encodings = targets
            .tries
            .into_iter()
            .map(|words| EncodedBoard::new(&grid, &layout, words))
            .collect();
        Self { grid, layout, encodings }
    }
}

impl EncodedBoard {
    fn new(grid: &Grid, layout: &Layout, words: FilteredTrie) -> Self {
        let (mut tiles, mut long_tiles) = (vec![NO_TILE; layout.place_count()], Vec::new());
        let mut encode = |text: &str| match words.trie.encode(text).unwrap_or_default() {
            letters if letters.len() > 1 => {
                long_tiles.push(letters);
                FIRST_LONG + long_tiles.len() as TileCode - 1
            }
            letters => letters.first().copied().unwrap_or(NO_TILE),
        };
        let mut cache = HashMap::new();
        for (cell, text) in grid.tiles() {
            tiles[layout.place(cell) as usize] = match text.as_bytes() {
                &[byte] => words.trie.ascii_letter(byte).unwrap_or(NO_TILE),
                _ => *cache.entry(text).or_insert_with(|| encode(text)),
            };
        }
        let has_marks = words.trie.marks().any(|mark| tiles.contains(&mark))
            || cache.keys().any(|tile| words.trie.is_mark(tile));
        Self { words, tiles, long_tiles, has_marks }
    }

    pub fn trie(&self) -> &Trie {
        &self.words.trie
    }

    pub fn letters<'a>(&'a self, tile: &'a TileCode) -> &'a [Letter] {
        letters_of(tile, &self.long_tiles)
    }

    /// The node that the letters of `tile` lead to from `node`.
    #[inline]
    pub fn follow(&self, node: NodeId, tile: TileCode) -> Option<NodeId> {
        match tile {
            NO_TILE => None,
            FIRST_LONG.. => self.trie().follow(node, self.letters(&tile)),
            letter => self.trie().child(node, letter),
        }
    }

    #[inline]
    pub fn tile(&self, place: Place) -> TileCode {
        self.tiles[place as usize]
    }
}

#[inline]
pub fn letters_of<'a>(tile: &'a TileCode, long_tiles: &'a [Vec<Letter>]) -> &'a [Letter] {
    match *tile {
        NO_TILE => &[],
        FIRST_LONG.. => &long_tiles[(tile - FIRST_LONG) as usize],
        _ => std::slice::from_ref(tile),
    }
}
