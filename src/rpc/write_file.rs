//! Validates a `WriteFile` request and writes its file.

use prost::Message;

use crate::formats::crossword::{CrosswordFile, MAX_METADATA_BYTES};
use crate::grid::Grid;
use crate::input::{InputError, quote};
use crate::problems::crossword::{MAX_SIDE, check_size};
use crate::request::fields;
use crate::schema::problem::Kind;
use crate::schema::{Crossword, CrosswordMetadata, WriteFileRequest, WriteFileResponse};

/// An upper estimate of a call's memory: the largest grid as ipuz, written and read back.
pub const WRITING_BYTES: usize = 32 << 20;

pub fn write_file(request: WriteFileRequest) -> Result<WriteFileResponse, InputError> {
    let WriteFileRequest { problem, format, crossword_metadata } = request;
    let Some(Kind::Crossword(crossword)) = problem.and_then(|problem| problem.kind) else {
        return Err(InputError::new("problem", "must be a crossword"));
    };
    if !["puz", "ipuz"].contains(&format.as_str()) {
        let cause = format!("is {}, but must be puz or ipuz", quote(&format));
        return Err(InputError::new("format", cause));
    }
    let grid = read_grid(&crossword).map_err(|error| error.within("problem.crossword"))?;
    let file = CrosswordFile::from_message(&grid, &crossword)
        .map_err(|error| error.in_field("problem.crossword.grid"))?;
    let metadata = crossword_metadata.unwrap_or_default();
    check_metadata(&metadata, &grid, &file)?;
    let content = file.write_with(&metadata, &format).map_err(|error| error.in_field("format"))?;
    Ok(WriteFileResponse { content })
}

fn read_grid(crossword: &Crossword) -> Result<Grid, InputError> {
    let grid = Grid::read(&crossword.grid, MAX_SIDE * MAX_SIDE)
        .and_then(|grid| check_size(grid.rows(), grid.columns()).map(|()| grid))
        .map_err(|error| error.in_field("grid"))?;
    fields::cells("bars_right", &crossword.bars_right, grid.rows(), grid.columns())?;
    fields::cells("bars_below", &crossword.bars_below, grid.rows(), grid.columns())?;
    Ok(grid)
}

fn check_metadata(
    metadata: &CrosswordMetadata,
    grid: &Grid,
    file: &CrosswordFile,
) -> Result<(), InputError> {
    if metadata.encoded_len() > MAX_METADATA_BYTES {
        let cause = format!("has more than {MAX_METADATA_BYTES} bytes");
        return Err(InputError::new("crossword_metadata", cause));
    }
    fields::cells("crossword_metadata.circles", &metadata.circles, grid.rows(), grid.columns())?;
    let mut unclued = file.slot_numbers();
    match metadata.clues.iter().position(|clue| unclued.remove(&clue.slot_key()).is_none()) {
        Some(index) => Err(InputError::new(
            format!("crossword_metadata.clues[{index}].slot"),
            "is not a slot of the grid, or already has a clue",
        )),
        None => Ok(()),
    }
}
