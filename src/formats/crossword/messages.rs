//! Converts a crossword file to and from the messages of `ReadFile` and `WriteFile`.

use std::collections::HashMap;

use prost::Message;

use super::metadata::{Clue, ClueDirection, Metadata, slots};
use super::{
    CrosswordFile, OPEN, OriginalFile, TileRows, bars_of, cell_of, grid_without_lines, marks,
};
use crate::formats::{Notes, Result, Source};
use crate::grid::{Cell, Grid};
use crate::input::quote;
use crate::schema::{self, Crossword, CrosswordClue, CrosswordMetadata, ReadOptions, Slot};

/// Even if every byte is escaped, a file with this much stays under the 4 MiB of a reply.
pub const MAX_METADATA_BYTES: usize = 256 << 10;

/// A slot's first cell, and whether it runs down.
pub type SlotKey = (Cell, bool);

impl CrosswordClue {
    pub fn slot_key(&self) -> SlotKey {
        let slot = self.slot.unwrap_or_default();
        (cell_of(slot.start.unwrap_or_default()), slot.down)
    }
}

impl CrosswordFile {
    /// A new file with the tiles of `grid` and the bars of `crossword`, which must be on the grid.
    pub fn from_message(grid: &Grid, crossword: &Crossword) -> Result<Self> {
        let tile = |(_, tile): (_, &str)| if tile.is_empty() { OPEN } else { tile }.to_owned();
        let tiles: Vec<_> = grid.tiles().map(tile).collect();
        let mut grid = grid_without_lines(tiles.chunks(grid.columns()).map(Vec::from).collect());
        marks::standardise(&mut grid, "", &mut Notes::new(0))?;
        let original = OriginalFile::Other(Metadata::default());
        Ok(Self { grid, bars: bars_of(crossword), original })
    }

    /// The clue number of each slot.
    pub fn slot_numbers(&self) -> HashMap<SlotKey, usize> {
        let slots = slots(&self.squares(), &self.bars).into_iter();
        slots.map(|slot| ((slot.cells[0], slot.name.down), slot.name.number)).collect()
    }

    /// A clue that belongs to no slot is added to the notes, as in a `.puz` file. Returns
    /// `None`, with a note, if the message would be too large.
    pub fn metadata_message(&self, reader_notes: &mut Notes) -> Option<CrosswordMetadata> {
        let Metadata { credits: [title, author, copyright, mut notes], clues: all_clues, circles } =
            self.metadata(&self.squares());
        let by_name = |((start, down), number): (SlotKey, usize)| ((number, down), start);
        let mut unclued: HashMap<_, _> = self.slot_numbers().into_iter().map(by_name).collect();
        let mut clues = Vec::new();
        for Clue { direction, label, text } in all_clues.into_iter().filter(|c| !c.text.is_empty())
        {
            let down = direction == ClueDirection::Down;
            match label.parse().ok().and_then(|number| unclued.remove(&(number, down))) {
                Some(start) => {
                    let slot = Some(Slot { start: Some(start.into()), down });
                    clues.push(CrosswordClue { slot, text });
                }
                None => notes += &format!("\n{label} {}: {text}", direction.name()),
            }
        }
        let (notes, circles) = (notes.trim().to_owned(), schema::cells(circles));
        let message = CrosswordMetadata { title, author, copyright, notes, clues, circles };
        if message.encoded_len() > MAX_METADATA_BYTES {
            let note = format!("the clues are left out: they take over {MAX_METADATA_BYTES} bytes");
            reader_notes.assume(0, &note);
            return None;
        }
        Some(message)
    }

    /// Writes the grid in the format that `extension` names. Every slot gets a clue, which is empty
    /// if `message` has none. The message's circles must be on the grid.
    pub fn write_with(mut self, message: &CrosswordMetadata, extension: &str) -> Result<Vec<u8>> {
        let squares = self.squares();
        let texts: HashMap<_, _> =
            message.clues.iter().map(|clue| (clue.slot_key(), &clue.text)).collect();
        let clues = slots(&squares, &self.bars).into_iter().map(|slot| Clue {
            direction: ClueDirection::of(&slot),
            label: slot.name.number.to_string(),
            text: texts.get(&(slot.cells[0], slot.name.down)).map_or("", |text| text).to_owned(),
        });
        let CrosswordMetadata { title, author, copyright, notes, circles, .. } = message;
        self.original = OriginalFile::Other(Metadata {
            credits: [title, author, copyright, notes].map(String::clone),
            clues: clues.collect(),
            circles: circles.iter().copied().map(cell_of).collect(),
        });
        let bytes = self.with_squares(&squares, Some(extension))?;
        check_reads_back(&bytes, &squares, extension)?;
        Ok(bytes)
    }

    fn squares(&self) -> TileRows {
        self.grid.rows.iter().map(|row| row.tiles.clone()).collect()
    }
}

/// Each format reserves some tiles, such as `:` for a block in `.puz`, and has its own limits.
fn check_reads_back(bytes: &[u8], squares: &TileRows, extension: &str) -> Result<()> {
    let source = Source::from_bytes("", bytes.to_vec(), None);
    let read = CrosswordFile::read(source, &ReadOptions::default(), &mut Notes::new(0))?.squares();
    match squares.iter().flatten().zip(read.iter().flatten()).find(|(tile, read)| tile != read) {
        Some((tile, _)) => {
            Err(format!("this grid's {} cannot be saved as .{extension}", quote(tile)).into())
        }
        None => Ok(()),
    }
}
