//! The kernel's input: a board of up to 32 cells, and the lookup tables that are built from it.

use crate::grid::{Adjacency, Cell, Grid};
use crate::problems::word_hunt::board::{EncodedBoard, HuntBoard, NO_TILE, TileCode, letters_of};
use crate::problems::word_hunt::target_words::FilteredTrie;
use crate::problems::word_hunt::trie::{COMMON_LETTERS, NodeId, Trie};
use crate::words::Letter;

/// A set of cells must fit in a 32-bit lane.
pub const MAX_CELLS: usize = 32;

/// It owns no heap memory, so a batch can score a board without allocating.
pub struct SmallBoard<'a> {
    rows: usize,
    columns: usize,
    adjacency: Adjacency,
    /// Row by row.
    tiles: [TileCode; MAX_CELLS],
    pub(super) long_tiles: &'a [Vec<Letter>],
    pub(super) trie: &'a Trie,
    /// The nodes with lower numbers are words that are too short.
    pub(super) first_wanted: NodeId,
    /// Selects among the other words. `None` if all of them are wanted.
    pub(super) filter: Option<&'a FilteredTrie>,
}

pub struct BoardTables {
    /// For each cell, the mask bits below the bit of its first letter.
    pub letters_below: [u32; MAX_CELLS],
    /// For each cell, the set of its neighbours. It also contains the cell itself.
    pub neighbours: [u32; MAX_CELLS],
    /// For each nibble of a mask and each of its values, the cells whose first letter is in it.
    pub cells_with: [[u32; 16]; 8],
}

impl BoardTables {
    /// The cells whose first letter is in a node's `mask`.
    #[inline(always)]
    pub fn cells_matching(&self, mask: u32) -> u32 {
        (0..8).fold(0, |cells, nibble| {
            cells | self.cells_with[nibble][(mask >> (4 * nibble) & 15) as usize]
        })
    }
}

impl<'a> SmallBoard<'a> {
    /// A board of one-letter tiles, on which every word of `trie` with at least `min_length`
    /// letters counts. `letter_at` gives a letter of the trie's alphabet, or `None` for a cell that
    /// no word can use. Returns `None` if the kernel does not support the size or the adjacency.
    #[inline]
    pub fn new(
        rows: usize,
        columns: usize,
        adjacency: Adjacency,
        trie: &'a Trie,
        min_length: usize,
        letter_at: impl Fn(Cell) -> Option<Letter>,
    ) -> Option<Self> {
        let mut board = Self::empty(rows, columns, adjacency, trie)?;
        board.first_wanted = trie.first_of_length(min_length);
        for (row, tiles) in (0..rows).zip(board.tiles.chunks_mut(columns)) {
            for (column, tile) in tiles.iter_mut().enumerate() {
                *tile = letter_at(Cell::new(row, column)).unwrap_or(NO_TILE);
            }
        }
        Some(board)
    }

    /// Like [`new`](Self::new), from text. Also returns `None` unless each byte is a tile.
    pub fn from_ascii_rows(
        text: &[String],
        adjacency: Adjacency,
        trie: &'a Trie,
        min_length: usize,
    ) -> Option<Self> {
        let (rows, columns) = Grid::ascii_size(text, MAX_CELLS)?;
        let board = Self::new(rows, columns, adjacency, trie, min_length, |cell| {
            trie.ascii_letter(text[cell.row as usize].as_bytes()[cell.column as usize])
        });
        // The kernel would count a word once for each of its spellings.
        board.filter(|board| !trie.marks().any(|mark| board.tiles.contains(&mark)))
    }

    pub(in super::super) fn from_encoded(
        board: &HuntBoard,
        encoded: &'a EncodedBoard,
    ) -> Option<Self> {
        if encoded.has_marks {
            return None;
        }
        let (rows, columns) = (board.grid.rows(), board.grid.columns());
        let mut small = Self {
            long_tiles: &encoded.long_tiles,
            first_wanted: encoded.words.first_wanted,
            filter: Some(&encoded.words).filter(|words| !words.wants_all()),
            ..Self::empty(rows, columns, board.layout.adjacency(), encoded.trie())?
        };
        let cells =
            (0..rows).flat_map(|row| (0..columns).map(move |column| Cell::new(row, column)));
        for (cell, tile) in cells.zip(&mut small.tiles) {
            *tile = encoded.tile(board.layout.place(cell));
        }
        Some(small)
    }

    fn empty(rows: usize, columns: usize, adjacency: Adjacency, trie: &'a Trie) -> Option<Self> {
        let fits = (1..=MAX_CELLS).contains(&rows.saturating_mul(columns));
        (fits && adjacency != Adjacency::Straight).then_some(Self {
            rows,
            columns,
            adjacency,
            tiles: [NO_TILE; _],
            long_tiles: &[],
            trie,
            first_wanted: 0,
            filter: None,
        })
    }

    #[inline(always)]
    pub(super) fn letters(&self, cell: usize) -> &[Letter] {
        letters_of(&self.tiles[cell], self.long_tiles)
    }

    /// `None` if a tile starts with a letter that has no bit in a node's mask.
    #[inline(always)]
    pub(super) fn tables(&self) -> Option<BoardTables> {
        let Self { rows, columns, adjacency, .. } = *self;
        let mut tables =
            BoardTables { letters_below: [0; _], neighbours: [0; _], cells_with: [[0; _]; _] };
        for row in 0..rows {
            for column in 0..columns {
                let cell = row * columns + column;
                // Use 64 bits, so that shifting to the row below the last cannot overflow.
                let beside = ((0b111u64 << column >> 1) & ((1 << columns) - 1)) << (row * columns);
                let across = if adjacency == Adjacency::Eight { beside } else { 1 << cell };
                tables.neighbours[cell] = (beside | across << columns | across >> columns) as u32;

                let Some(&letter) = self.letters(cell).first() else { continue };
                if letter >= COMMON_LETTERS {
                    return None;
                }
                tables.letters_below[cell] = (1 << letter) - 1;
                let table = &mut tables.cells_with[letter as usize / 4];
                for bits in 0..16u32 {
                    table[bits as usize] |= (bits >> (letter % 4) & 1) << cell;
                }
            }
        }
        Some(tables)
    }
}
