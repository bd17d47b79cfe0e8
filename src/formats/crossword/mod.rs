//! A crossword draft: read from any of five formats, and written back with its fill.
//!
//! A file that is written in its own format changes only in its squares. A conversion keeps the
//! grid and the [`metadata`].

mod across_lite;
mod ipuz;
mod ipuz_clues;
mod ipuz_styles;
mod marks;
mod messages;
mod metadata;
mod puz;
#[cfg(test)]
mod tests;
mod text;
mod xd;

use std::collections::HashMap;

use self::ipuz::Ipuz;
pub use self::marks::parse_request;
pub use self::messages::MAX_METADATA_BYTES;
use self::metadata::{Metadata, slots};
use self::puz::Puz;
use self::text::TextCrossword;
use super::board::{LineFormat, TileGrid, TileRow};
use super::source::{SourceLine, check_decoded};
use super::{Notes, Origin, Result, Source};
use crate::grid::{Cell, MAX_TILE_BYTES};
use crate::problems::crossword::{Bars, NumberedSlot, check_size};
use crate::schema::{self, Crossword, ReadOptions};
use crate::text::letters;

/// The formats besides plain text that any crossword can be saved in.
pub const CROSSWORD_EXTENSIONS: [&str; 4] = ["puz", "ipuz", "csv", "tsv"];

const BLOCK: &str = "#";
const OPEN: &str = ".";

/// Rows of tiles. Each is a block, an open square, or the letters of a square.
type TileRows = Vec<Vec<String>>;

pub struct CrosswordFile {
    grid: TileGrid,
    bars: Bars,
    original: OriginalFile,
}

enum OriginalFile {
    Text(TextCrossword),
    Puz(Puz),
    Ipuz(Ipuz),
    /// A format that is read but not written.
    Other(Metadata),
}

impl CrosswordFile {
    /// The format is recognised from the contents, so that standard input works too.
    pub fn read(mut source: Source, options: &ReadOptions, notes: &mut Notes) -> Result<Self> {
        let bytes = source.read_bytes()?;
        if puz::is_puz(&bytes) || source.extension == "puz" {
            let puz = Puz::read(&bytes, notes)?;
            return Ok(Self {
                grid: grid_without_lines(puz.squares()),
                bars: Bars::default(),
                original: OriginalFile::Puz(puz),
            });
        }
        source.put_back(bytes);
        let is_named_xd = source.extension == "xd";
        let lines = source.into_lines()?;
        let other = |(grid, metadata)| (grid, OriginalFile::Other(metadata));
        let (grid, original) = if ipuz::is_ipuz(&lines) {
            let ipuz = Ipuz::read(&lines)?;
            (grid_without_lines(ipuz.squares()?), OriginalFile::Ipuz(ipuz))
        } else if across_lite::is_across_lite(&lines) {
            other(across_lite::read(&lines, notes)?)
        } else if is_named_xd || xd::is_xd(&lines) {
            other(xd::read(&lines, notes)?)
        } else {
            let (text, grid) = TextCrossword::read(lines, options, notes)?;
            (grid, OriginalFile::Text(text))
        };
        let bars = match &original {
            OriginalFile::Ipuz(ipuz) => ipuz.bars()?,
            _ => Bars::default(),
        };
        Ok(Self { grid, bars, original })
    }

    /// A new file without credits or clues. `grid` has the rows of a fill.
    pub fn untitled(grid: &[String]) -> Self {
        let original = OriginalFile::Other(Metadata::default());
        Self { grid: grid_without_lines(split_rows(grid)), bars: Bars::default(), original }
    }

    /// The parts of a request that a file holds.
    pub fn problem(&self) -> Result<(Crossword, Origin)> {
        let (grid, origin) = self.grid.to_rows()?;
        let [bars_right, bars_below] =
            [&self.bars.right, &self.bars.below].map(|cells| schema::cells(cells.iter().copied()));
        Ok((Crossword { grid, bars_right, bars_below, ..Crossword::default() }, origin))
    }

    /// Whether `extension`, in lower case, names a format that [`Self::filled`] writes.
    pub fn writes(&self, extension: &str) -> bool {
        CROSSWORD_EXTENSIONS.contains(&extension)
            || extension == "json" && matches!(self.original, OriginalFile::Ipuz(_))
    }

    /// The file with the solved `grid` in it, in the format that `extension` names or else as text.
    /// Without an extension, the format is kept.
    pub fn filled(self, grid: &[String], extension: Option<&str>) -> Result<Vec<u8>> {
        let squares = split_rows(grid);
        if !squares.iter().map(Vec::len).eq(self.grid.rows.iter().map(|row| row.tiles.len())) {
            return Err("the fill has a different shape from the puzzle".into());
        }
        self.with_squares(&squares, extension)
    }

    fn metadata(&self, squares: &TileRows) -> Metadata {
        match &self.original {
            OriginalFile::Text(text) => text.metadata(),
            OriginalFile::Puz(puz) => puz.metadata(),
            OriginalFile::Ipuz(ipuz) => ipuz.metadata(squares, &self.bars),
            OriginalFile::Other(metadata) => metadata.clone(),
        }
    }

    fn with_squares(self, squares: &TileRows, extension: Option<&str>) -> Result<Vec<u8>> {
        let metadata = self.metadata(squares);
        match (extension, self.original) {
            (Some("puz") | None, OriginalFile::Puz(puz)) => puz.filled(squares),
            (Some("ipuz" | "json") | None, OriginalFile::Ipuz(ipuz)) => Ok(ipuz.filled(squares)),
            (Some("ipuz"), _) => Ok(Ipuz::new(squares, &self.bars, &metadata).filled(squares)),
            _ if !self.bars.is_empty() => Err("only an .ipuz file can hold bars".into()),
            (Some("puz"), _) => Puz::new(squares, &metadata).filled(squares),
            (_, OriginalFile::Text(text)) => Ok(text.filled(squares, extension)),
            _ => Ok(TextCrossword::new(&metadata).filled(squares, extension)),
        }
    }
}

/// The numbered slots of a request's or a solution's `grid`, with the bars of `problem`.
pub fn slots_of(grid: &[String], problem: &Crossword) -> Vec<NumberedSlot> {
    slots(&split_rows(grid), &bars_of(problem))
}

fn bars_of(problem: &Crossword) -> Bars {
    let cells = |cells: &[schema::Cell]| cells.iter().copied().map(cell_of).collect();
    Bars { right: cells(&problem.bars_right), below: cells(&problem.bars_below) }
}

fn cell_of(cell: schema::Cell) -> Cell {
    Cell::new(cell.row as usize, cell.column as usize)
}

/// The tiles of a request's or a solution's rows.
pub fn split_rows(grid: &[String]) -> TileRows {
    let format = grid.iter().map(|row| LineFormat::of(row)).max().unwrap_or(LineFormat::Solid);
    grid.iter().map(|row| format.split(row)).collect()
}

fn grid_without_lines(squares: TileRows) -> TileGrid {
    TileGrid {
        titles: Vec::new(),
        rows: squares.into_iter().map(|tiles| TileRow { line: 0, tiles }).collect(),
    }
}

/// Reads one character for each square. `meanings` has the blocks, open squares and rebuses.
fn grid_of_characters(lines: &[&SourceLine], meanings: &HashMap<&str, &str>) -> Result<TileGrid> {
    let row = |line: &&SourceLine| {
        check_decoded(line.number, &line.text)?;
        // This comes first, since a small file can repeat a long rebus many times.
        check_size(lines.len(), letters(line.text.trim()).count())
            .map_err(|error| error.on_line(line.number))?;
        let tile = |square| {
            check_tile(meanings.get(square).copied().unwrap_or(square))
                .map_err(|error| error.on_line(line.number))
        };
        Ok(TileRow {
            line: line.number,
            tiles: letters(line.text.trim()).map(tile).collect::<Result<_>>()?,
        })
    };
    TileGrid { titles: Vec::new(), rows: lines.iter().map(row).collect::<Result<_>>()? }.checked()
}

fn check_tile(tile: &str) -> Result<String> {
    match tile.len() <= MAX_TILE_BYTES {
        true => Ok(tile.to_owned()),
        false => Err(format!("a square has more than {MAX_TILE_BYTES} bytes").into()),
    }
}
