//! A crossword draft: read from any of five formats, and written back with its fill.
//!
//! A file that is written in its own format changes only in its squares. A conversion keeps the
//! grid and the [`metadata`].

mod across_lite;
mod ipuz;
mod ipuz_clues;
mod marks;
mod metadata;
mod puz;
#[cfg(test)]
mod tests;
mod text;
mod xd;

use std::collections::HashMap;

use self::ipuz::Ipuz;
pub use self::marks::parse_request;
use self::metadata::Metadata;
use self::puz::Puz;
use self::text::TextCrossword;
use super::board::{LineFormat, TileGrid, TileRow};
use super::source::{SourceLine, check_decoded};
use super::{LocatedRows, Notes, Result, Source};
use crate::grid::MAX_TILE_BYTES;
use crate::problems::crossword::MAX_SIDE;
use crate::schema::ReadOptions;
use crate::text::letters;

const BLOCK: &str = "#";
const OPEN: &str = ".";

/// Rows of tiles. Each is a block, an open square, or the letters of a square.
type TileRows = Vec<Vec<String>>;

pub struct CrosswordFile {
    grid: TileGrid,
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
        Ok(Self { grid, original })
    }

    /// The grid in a request's format.
    pub fn rows(&self) -> Result<LocatedRows> {
        self.grid.to_rows()
    }

    /// Whether `extension`, in lower case, names a format that [`Self::filled`] writes.
    pub fn writes(&self, extension: &str) -> bool {
        matches!(
            (extension, &self.original),
            ("puz" | "ipuz" | "csv" | "tsv", _) | ("json", OriginalFile::Ipuz(_))
        )
    }

    /// The file with the solved `grid` in it, in the format that `extension` names or else as text.
    /// Without an extension, the format is kept.
    pub fn filled(self, grid: &[String], extension: Option<&str>) -> Result<Vec<u8>> {
        let format = grid.iter().map(|row| LineFormat::of(row)).max().unwrap_or(LineFormat::Solid);
        let squares: TileRows = grid.iter().map(|row| format.split(row)).collect();
        if !squares.iter().map(Vec::len).eq(self.grid.rows.iter().map(|row| row.tiles.len())) {
            return Err("the fill has a different shape from the puzzle".into());
        }
        let metadata = match &self.original {
            OriginalFile::Text(text) => text.metadata(),
            OriginalFile::Puz(puz) => puz.metadata(),
            OriginalFile::Ipuz(ipuz) => ipuz.metadata(&squares),
            OriginalFile::Other(metadata) => metadata.clone(),
        };
        match (extension, self.original) {
            (Some("puz") | None, OriginalFile::Puz(puz)) => puz.filled(&squares),
            (Some("puz"), _) => Puz::new(&squares, &metadata).filled(&squares),
            (Some("ipuz" | "json") | None, OriginalFile::Ipuz(ipuz)) => Ok(ipuz.filled(&squares)),
            (Some("ipuz"), _) => Ok(Ipuz::new(&squares, &metadata).filled(&squares)),
            (_, OriginalFile::Text(text)) => Ok(text.filled(&squares, extension)),
            _ => Ok(TextCrossword::new(&metadata).filled(&squares, extension)),
        }
    }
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

/// Checked before the squares are read, since a small file can repeat a long rebus many times.
fn check_size(rows: usize, columns: usize) -> Result<()> {
    match rows.max(columns) <= MAX_SIDE {
        true => Ok(()),
        false => Err(format!(
            "the grid is {rows} by {columns}, but each side must be from 1 to {MAX_SIDE}"
        )
        .into()),
    }
}

fn check_tile(tile: &str) -> Result<String> {
    match tile.len() <= MAX_TILE_BYTES {
        true => Ok(tile.to_owned()),
        false => Err(format!("a square has more than {MAX_TILE_BYTES} bytes").into()),
    }
}
