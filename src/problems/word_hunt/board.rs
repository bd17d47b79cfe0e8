//! A board with its tiles spelt in the alphabet of each part of the word list.

use std::collections::HashMap;

use arrayvec::ArrayVec;

use super::WordList;
use super::list::Part;
use super::trie::{NodeId, Trie};
use crate::grid::{Adjacency, Grid, Layout, Place};
use crate::words::Letter;

/// A letter, or from `FIRST_LONG` on a tile of several, or `NO_TILE`.
pub type Tile = u32;

const FIRST_LONG: Tile = 1 << 31;

/// The border, an empty cell, or a tile that no word can use.
pub const NO_TILE: Tile = Tile::MAX;

pub struct Board {
    pub grid: Grid,
    pub(super) layout: Layout,
    pub(super) readings: ArrayVec<Reading, 2>,
}

/// The board as one part of the list sees it.
pub(super) struct Reading {
    pub words: Part,
    /// By place.
    pub tiles: Vec<Tile>,
    pub long_tiles: Vec<Vec<Letter>>,
}

impl Board {
    pub fn new(grid: Grid, adjacency: Adjacency, list: WordList) -> Self {
        let layout = Layout::new(grid.rows(), grid.columns(), adjacency);
        let readings =
            list.parts.into_iter().map(|words| Reading::new(&grid, &layout, words)).collect();
        Self { grid, layout, readings }
    }
}

impl Reading {
    fn new(grid: &Grid, layout: &Layout, words: Part) -> Self {
        let (mut tiles, mut long_tiles) = (vec![NO_TILE; layout.places()], Vec::new());
        let mut read = |text: &str| match words.trie.spell(text).unwrap_or_default() {
            letters if letters.len() > 1 => {
                long_tiles.push(letters);
                FIRST_LONG + long_tiles.len() as Tile - 1
            }
            letters => letters.first().copied().unwrap_or(NO_TILE),
        };
        let mut known = HashMap::new();
        for (cell, text) in grid.tiles() {
            tiles[layout.place(cell) as usize] = match text.as_bytes() {
                &[byte] => words.trie.ascii_letter(byte).unwrap_or(NO_TILE),
                _ => *known.entry(text).or_insert_with(|| read(text)),
            };
        }
        Self { words, tiles, long_tiles }
    }

    pub fn trie(&self) -> &Trie {
        &self.words.trie
    }

    pub fn letters<'a>(&'a self, tile: &'a Tile) -> &'a [Letter] {
        letters_of(tile, &self.long_tiles)
    }

    /// Where `tile` leads from `node`.
    #[inline]
    pub fn follow(&self, node: NodeId, tile: Tile) -> Option<NodeId> {
        match tile {
            NO_TILE => None,
            FIRST_LONG.. => self.trie().follow(node, self.letters(&tile)),
            letter => self.trie().child(node, letter),
        }
    }

    #[inline]
    pub fn tile(&self, place: Place) -> Tile {
        self.tiles[place as usize]
    }
}

#[inline]
pub fn letters_of<'a>(tile: &'a Tile, long_tiles: &'a [Vec<Letter>]) -> &'a [Letter] {
    match *tile {
        NO_TILE => &[],
        FIRST_LONG.. => &long_tiles[(tile - FIRST_LONG) as usize],
        _ => std::slice::from_ref(tile),
    }
}
