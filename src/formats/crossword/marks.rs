//! The characters that stand for blocks and open squares in a grid of text.

use super::{BLOCK, OPEN};
use crate::formats::board::TileGrid;
use crate::formats::{Notes, Result};
use crate::grid::Grid;
use crate::input::{ReaderVersion, quote};
use crate::problems::crossword::{Bars, CrosswordPattern, PatternCell};
use crate::words::Folding;

const BLOCKS: &str = "#■█▪◼⬛";
/// These are letters in a grid that has another kind of block.
const BLOCK_SUBSTITUTES: &str = "*@";
const OPEN_MARKS: &str = ".-_?□·⬜–—…";

struct Marks {
    blocks: String,
    open: String,
}

/// Reads a request's grid. Any tile other than a block or an open square is fixed.
pub fn parse_request(grid: &Grid, bars: Bars, folding: Folding) -> Result<CrosswordPattern> {
    // Folding removes invisible characters, such as the selector after an emoji.
    let folded: Vec<_> = grid.tiles().map(|(_, tile)| folding.fold(tile)).collect();
    let marks = match folding.reader_version() {
        ReaderVersion::V1 => Marks { blocks: BLOCK.into(), open: OPEN.into() },
        ReaderVersion::V2 => {
            Marks::detect(folded.iter().map(String::as_str), "", "write the blocks as #")?
        }
    };
    let cells = grid
        .tiles()
        .zip(&folded)
        .map(|((_, tile), folded)| marks.classify(folded).unwrap_or(PatternCell::Fixed(tile)));
    CrosswordPattern::from_cells(grid.rows(), grid.columns(), cells, bars, folding)
}

/// Rewrites a file's grid with `#` and `.`. `blocks` has the characters that the user named.
pub(super) fn standardise(grid: &mut TileGrid, blocks: &str, notes: &mut Notes) -> Result<()> {
    let first_line = grid.rows[0].line;
    let tiles = grid.tiles().map(without_selector);
    let marks = Marks::detect(tiles, blocks, "name the blocks with --blocks")
        .map_err(|error| error.on_line(first_line))?;
    for row in &mut grid.rows {
        for tile in row.tiles.iter_mut().filter(|tile| !tile.is_empty()) {
            let (standard, name) = match marks.classify(without_selector(tile)) {
                Some(PatternCell::Block) => (BLOCK, "a block"),
                Some(_) => (OPEN, "an open square"),
                None => continue,
            };
            if tile != standard {
                notes.assume(row.line, &format!("{} is read as {name}", quote(tile)));
                standard.clone_into(tile);
            }
        }
    }
    Ok(())
}

fn without_selector(tile: &str) -> &str {
    tile.trim_end_matches(['\u{FE0E}', '\u{FE0F}'])
}

fn is_one_of(marks: &str, tile: &str) -> bool {
    tile.chars().count() == 1 && marks.contains(tile)
}

impl Marks {
    /// `remedy` ends the error for an ambiguous grid.
    fn detect<'a>(
        tiles: impl Iterator<Item = &'a str> + Clone,
        given_blocks: &str,
        remedy: &str,
    ) -> Result<Self> {
        let used = |marks: &str| -> Vec<char> {
            marks
                .chars()
                .filter(|mark| tiles.clone().any(|tile| tile.chars().eq([*mark])))
                .collect()
        };
        let is_binary = tiles.clone().all(|tile| is_one_of("01", tile)) && used("01").len() == 2;
        let mut marks = Self { blocks: [BLOCKS, given_blocks].concat(), open: OPEN_MARKS.into() };
        if is_binary && !given_blocks.is_empty() {
            marks.open += "01";
        }
        if !given_blocks.is_empty() || !used(BLOCKS).is_empty() {
            return Ok(marks);
        }
        match (&used(BLOCK_SUBSTITUTES)[..], &used(OPEN_MARKS)[..]) {
            (&[block], _) => marks.blocks.push(block),
            // Across Lite, for one, writes blocks as dots and open squares as dashes.
            (&[one, other, ..], _) | (_, &[one, other, ..]) => {
                return Err(format!(
                    "it is ambiguous whether {one:?} or {other:?} is a block: {remedy}"
                )
                .into());
            }
            _ => {}
        }
        Ok(marks)
    }

    /// `None` for a fixed tile.
    fn classify(&self, tile: &str) -> Option<PatternCell<'static>> {
        match tile {
            _ if is_one_of(&self.blocks, tile) => Some(PatternCell::Block),
            _ if tile.is_empty() || is_one_of(&self.open, tile) => Some(PatternCell::Open),
            _ => None,
        }
    }
}
