//! A board as the kernel takes it, and as the bits that its loops look up.

use super::MAX_CELLS;
use crate::grid::{Adjacency, Cell, Grid};
use crate::problems::word_hunt::board::{Board, NO_TILE, Reading, Tile, letters_of};
use crate::problems::word_hunt::list::Part;
use crate::problems::word_hunt::trie::{COMMON_LETTERS, NodeId, Trie};
use crate::words::Letter;

/// It owns nothing, so a batch can score a board without allocating.
pub struct SmallBoard<'a> {
    rows: usize,
    columns: usize,
    adjacency: Adjacency,
    /// Row by row.
    tiles: [Tile; MAX_CELLS],
    pub(super) long_tiles: &'a [Vec<Letter>],
    pub(super) trie: &'a Trie,
    /// The words before this are too short.
    pub(super) first_wanted: NodeId,
    /// Says which of the others are wanted, unless all are.
    pub(super) choice: Option<&'a Part>,
}

pub(super) struct Tables {
    /// By cell: the mask bits below its first letter's, and its neighbours.
    pub letters_below: [u32; MAX_CELLS],
    pub neighbours: [u32; MAX_CELLS],
    /// For each four bits of a node's mask, the cells whose first letter is among them.
    pub cells_with: [[u32; 16]; 8],
}

impl Tables {
    /// The cells whose first letter is in a node's `mask`.
    #[inline(always)]
    pub fn cells_fitting(&self, mask: u32) -> u32 {
        (0..8).fold(0, |cells, part| {
            cells | self.cells_with[part][(mask >> (4 * part) & 15) as usize]
        })
    }
}

impl<'a> SmallBoard<'a> {
    /// With every word of `trie` that is long enough. `None` unless the rows are plain and few.
    pub fn of_plain_rows(
        rows: &[String],
        adjacency: Adjacency,
        (trie, min_length): (&'a Trie, usize),
    ) -> Option<Self> {
        let mut board = Self::empty(Grid::plain_size(rows, MAX_CELLS)?, adjacency, trie)?;
        board.first_wanted = trie.first_of_length(min_length);
        for (row, tiles) in rows.iter().zip(board.tiles.chunks_mut(board.columns)) {
            for (byte, tile) in row.bytes().zip(tiles) {
                *tile = trie.ascii_letter(byte).unwrap_or(NO_TILE);
            }
        }
        Some(board)
    }

    pub(in super::super) fn of(board: &Board, reading: &'a Reading) -> Option<Self> {
        let (rows, columns) = (board.grid.rows(), board.grid.columns());
        let mut small = Self {
            long_tiles: &reading.long_tiles,
            first_wanted: reading.words.first_wanted,
            choice: Some(&reading.words).filter(|part| !part.wants_all()),
            ..Self::empty((rows, columns), board.layout.adjacency(), reading.trie())?
        };
        let cells =
            (0..rows).flat_map(|row| (0..columns).map(move |column| Cell::new(row, column)));
        for (cell, tile) in cells.zip(&mut small.tiles) {
            *tile = reading.tile(board.layout.place(cell));
        }
        Some(small)
    }

    fn empty(
        (rows, columns): (usize, usize),
        adjacency: Adjacency,
        trie: &'a Trie,
    ) -> Option<Self> {
        (rows * columns <= MAX_CELLS && adjacency != Adjacency::Straight).then_some(Self {
            rows,
            columns,
            adjacency,
            tiles: [NO_TILE; _],
            long_tiles: &[],
            trie,
            first_wanted: 0,
            choice: None,
        })
    }

    #[inline(always)]
    pub(super) fn letters(&self, cell: usize) -> &[Letter] {
        letters_of(&self.tiles[cell], self.long_tiles)
    }

    /// `None` if a tile starts with a letter that has no bit in a node's mask.
    #[inline(always)]
    pub(super) fn tables(&self) -> Option<Tables> {
        let Self { rows, columns, adjacency, .. } = *self;
        let mut tables =
            Tables { letters_below: [0; _], neighbours: [0; _], cells_with: [[0; _]; _] };
        for row in 0..rows {
            for column in 0..columns {
                let cell = row * columns + column;
                // In 64 bits, so that the row below the last falls off the end without overflow.
                let beside = ((0b111u64 << column >> 1) & ((1 << columns) - 1)) << (row * columns);
                let across = if adjacency == Adjacency::Eight { beside } else { 1 << cell };
                tables.neighbours[cell] = (beside | across << columns | across >> columns) as u32;

                let Some(&letter) = self.letters(cell).first() else { continue };
                if letter >= COMMON_LETTERS {
                    return None;
                }
                tables.letters_below[cell] = (1 << letter) - 1;
                let part = &mut tables.cells_with[letter as usize / 4];
                for bits in 0..16u32 {
                    part[bits as usize] |= (bits >> (letter % 4) & 1) << cell;
                }
            }
        }
        Some(tables)
    }
}
