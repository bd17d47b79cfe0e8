//! A crossword in the making: read as text, `.puz` or `.ipuz`, and written back with its fill.
//!
//! Written in its own format, the file changes only in its squares. Into another format go the
//! grid and the [`wording`].

mod ipuz;
mod puz;
mod text;
mod wording;

use std::path::Path;

use self::ipuz::Ipuz;
use self::puz::Puz;
use self::text::Text;
use super::row::{Form, Row};
use super::{Board, Source};
use crate::cli::ending::{Fault, Result};

const BLOCK: &str = "#";
const OPEN: &str = ".";

/// Rows of tiles, each a block, open, or the letters of a square.
type Squares = Vec<Vec<String>>;

pub struct Draft {
    pub board: Board,
    original: Original,
}

enum Original {
    Text(Text),
    Puz(Puz),
    Ipuz(Ipuz),
}

impl Draft {
    /// The format is told by the contents, so that standard input will do.
    pub fn read(mut source: Source) -> Result<Self> {
        let bytes = source.read_bytes()?;
        if puz::is_puz(&bytes) || source.name.to_lowercase().ends_with(".puz") {
            let puz = Puz::read(&bytes).map_err(|cause| source.fault(cause))?;
            let board = unlined_board(source.name, puz.squares());
            return Ok(Self { board, original: Original::Puz(puz) });
        }
        source.put_back(bytes);
        let (file, lines) = source.into_text()?;
        if ipuz::is_ipuz(&lines) {
            let ipuz = Ipuz::read(&file, &lines)?;
            let squares = ipuz.squares().map_err(|cause| Fault::of(&file, cause))?;
            return Ok(Self {
                board: unlined_board(file, squares),
                original: Original::Ipuz(ipuz),
            });
        }
        let (text, board) = Text::read(file, lines)?;
        Ok(Self { board, original: Original::Text(text) })
    }

    /// The file with the solved `grid` in it, in the format that the ending of `path` names.
    /// Without an ending, the format stays.
    pub fn filled(self, grid: &[String], path: &Path) -> Result<Vec<u8>> {
        let form = grid.iter().map(|row| Form::of(row)).max().unwrap_or(Form::Solid);
        let squares: Squares = grid.iter().map(|row| form.split(row)).collect();
        let fault =
            |cause: String| Fault::of(format_args!("cannot write {}", path.display()), cause);
        let shape = squares.iter().map(Vec::len);
        if !shape.eq(self.board.rows.iter().map(|row| row.tiles.len())) {
            return Err(fault("the fill has another shape than the puzzle".to_owned()));
        }

        let wording = match &self.original {
            Original::Text(text) => text.wording(),
            Original::Puz(puz) => puz.wording(),
            Original::Ipuz(ipuz) => ipuz.wording(),
        };
        let ending = path.extension().map(|ending| ending.to_string_lossy().to_lowercase());
        match (ending.as_deref(), self.original) {
            (Some("puz") | None, Original::Puz(puz)) => puz.filled(&squares).map_err(fault),
            (Some("puz"), _) => Puz::new(&squares, &wording).filled(&squares).map_err(fault),
            (Some("ipuz" | "json") | None, Original::Ipuz(ipuz)) => Ok(ipuz.filled(&squares)),
            (Some("ipuz"), _) => Ok(Ipuz::new(&squares, &wording).filled(&squares)),
            (ending, Original::Text(text)) => Ok(text.filled(&squares, ending)),
            (ending, _) => Ok(Text::new(&wording).filled(&squares, ending)),
        }
    }
}

/// For formats whose rows are not lines.
fn unlined_board(file: String, squares: Squares) -> Board {
    let rows = squares.into_iter().map(|tiles| Row { line: 0, tiles }).collect();
    Board { file, titles: Vec::new(), rows }
}
