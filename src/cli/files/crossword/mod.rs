//! A crossword in the making: read as text, `.puz` or `.ipuz`, and written back with its fill.
//!
//! Written in its own format, the file changes only in its squares. Into another format go the
//! grid and the [`metadata`].

mod ipuz;
mod metadata;
mod puz;
mod text;

use std::path::Path;

use self::ipuz::Ipuz;
use self::puz::Puz;
use self::text::TextCrossword;
use super::row::{Row, RowFormat};
use super::{InputFile, TileGrid};
use crate::cli::error::{CliError, Result};

const BLOCK: &str = "#";
const OPEN: &str = ".";

/// Rows of tiles, each a block, open, or the letters of a square.
type TileRows = Vec<Vec<String>>;

pub struct CrosswordFile {
    pub board: TileGrid,
    original: OriginalFile,
}

enum OriginalFile {
    Text(TextCrossword),
    Puz(Puz),
    Ipuz(Ipuz),
}

impl CrosswordFile {
    /// The format is told by the contents, so that standard input will do.
    pub fn read(mut source: InputFile) -> Result<Self> {
        let bytes = source.read_bytes()?;
        if puz::is_puz(&bytes) || source.name.to_lowercase().ends_with(".puz") {
            let puz = Puz::read(&bytes).map_err(|cause| source.error(cause))?;
            let board = unlined_board(source.name, puz.squares());
            return Ok(Self { board, original: OriginalFile::Puz(puz) });
        }
        source.put_back(bytes);
        let (file, lines) = source.into_text()?;
        if ipuz::is_ipuz(&lines) {
            let ipuz = Ipuz::read(&file, &lines)?;
            let squares = ipuz.squares().map_err(|cause| CliError::about(&file, cause))?;
            return Ok(Self {
                board: unlined_board(file, squares),
                original: OriginalFile::Ipuz(ipuz),
            });
        }
        let (text, board) = TextCrossword::read(file, lines)?;
        Ok(Self { board, original: OriginalFile::Text(text) })
    }

    /// The file with the solved `grid` in it, in the format that the ending of `path` names.
    /// Without an ending, the format stays.
    pub fn filled(self, grid: &[String], path: &Path) -> Result<Vec<u8>> {
        let form = grid.iter().map(|row| RowFormat::of(row)).max().unwrap_or(RowFormat::Solid);
        let squares: TileRows = grid.iter().map(|row| form.split(row)).collect();
        let to_error =
            |cause: String| CliError::about(format_args!("cannot write {}", path.display()), cause);
        let shape = squares.iter().map(Vec::len);
        if !shape.eq(self.board.rows.iter().map(|row| row.tiles.len())) {
            return Err(to_error("the fill has another shape than the puzzle".to_owned()));
        }

        let metadata = match &self.original {
            OriginalFile::Text(text) => text.metadata(),
            OriginalFile::Puz(puz) => puz.metadata(),
            OriginalFile::Ipuz(ipuz) => ipuz.metadata(),
        };
        let ending = path.extension().map(|ending| ending.to_string_lossy().to_lowercase());
        match (ending.as_deref(), self.original) {
            (Some("puz") | None, OriginalFile::Puz(puz)) => puz.filled(&squares).map_err(to_error),
            (Some("puz"), _) => Puz::new(&squares, &metadata).filled(&squares).map_err(to_error),
            (Some("ipuz" | "json") | None, OriginalFile::Ipuz(ipuz)) => Ok(ipuz.filled(&squares)),
            (Some("ipuz"), _) => Ok(Ipuz::new(&squares, &metadata).filled(&squares)),
            (ending, OriginalFile::Text(text)) => Ok(text.filled(&squares, ending)),
            (ending, _) => Ok(TextCrossword::new(&metadata).filled(&squares, ending)),
        }
    }
}

/// For formats whose rows are not lines.
fn unlined_board(file: String, squares: TileRows) -> TileGrid {
    let rows = squares.into_iter().map(|tiles| Row { line: 0, tiles }).collect();
    TileGrid { file, titles: Vec::new(), rows }
}
