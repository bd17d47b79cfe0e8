//! The reader for each kind of file, by the name of its command.

use super::crossword::CrosswordFile;
use super::sudoku::SudokuReader;
use super::{LocatedRows, Notes, Result, Source, board, chess, dlx, flatzinc, maze, proto_json};
use crate::schema::problem::Kind;
use crate::schema::{Maze, Problem, ReadOptions, RegionQueens, WordHunt, WordSearch};

/// Passes each problem of the file to the last argument, which may refuse it.
type Reader =
    fn(Source, &ReadOptions, &mut Notes, &mut dyn FnMut(Kind) -> Result<()>) -> Result<()>;

pub const FILE_KINDS: [(&str, Reader); 11] = [
    ("word-search", |source, options, notes, add| {
        let boards = board::read(source, options, notes)?;
        rows(boards)
            .try_for_each(|board| add(Kind::WordSearch(WordSearch { board, ..Default::default() })))
    }),
    ("word-hunt", |source, options, notes, add| {
        let boards = board::read(source, options, notes)?;
        rows(boards)
            .try_for_each(|board| add(Kind::WordHunt(WordHunt { board, ..Default::default() })))
    }),
    ("boggle", |source, options, notes, add| {
        let boards = board::read_boggle(source, options, notes)?;
        rows(boards)
            .try_for_each(|board| add(Kind::WordHunt(WordHunt { board, ..board::boggle_rules() })))
    }),
    ("region-queens", |source, options, notes, add| {
        let boards = board::read(source, options, notes)?;
        rows(boards).try_for_each(|regions| {
            add(Kind::RegionQueens(RegionQueens { regions, ..Default::default() }))
        })
    }),
    ("crossword", |source, options, notes, add| {
        add(Kind::Crossword(CrosswordFile::read(source, options, notes)?.problem()?.0))
    }),
    ("sudoku", |source, options, notes, add| {
        let mut reader = SudokuReader::new(source, options)?;
        while let Some(puzzle) = reader.next_puzzle(notes) {
            add(Kind::Sudoku(puzzle?.0))?;
        }
        Ok(())
    }),
    ("maze", |source, options, notes, add| {
        let (grid, _) = maze::read(source, options, &[], notes)?;
        add(Kind::Maze(Maze { grid, start: None, goal: None }))
    }),
    ("exact-cover", |source, _, notes, add| add(Kind::ExactCover(dlx::read(source, notes)?.0))),
    ("chess-mate", |source, _, notes, add| {
        chess::read(source, notes)?.into_iter().try_for_each(|(mate, _)| add(Kind::ChessMate(mate)))
    }),
    ("constraints", |source, _, notes, add| {
        add(Kind::Constraints(proto_json::read_constraints(source, notes)?))
    }),
    ("flatzinc", |source, _, notes, add| add(Kind::Flatzinc(flatzinc::read(source, notes)?))),
];

/// Reads all the problems of a file, unless they take more than `max_bytes` as messages.
pub fn read_file(
    reader: Reader,
    source: Source,
    options: &ReadOptions,
    notes: &mut Notes,
    max_bytes: usize,
) -> Result<Vec<Problem>> {
    let (mut problems, mut bytes) = (Vec::new(), 0);
    reader(source, options, notes, &mut |kind| {
        let length = kind.encoded_len();
        bytes += 1 + prost::length_delimiter_len(length) + length;
        problems.push(Problem { kind: Some(kind) });
        match bytes <= max_bytes {
            true => Ok(()),
            false => {
                Err(format!("the file's problems take more than {max_bytes} bytes: split it")
                    .into())
            }
        }
    })?;
    Ok(problems)
}

fn rows(boards: Vec<LocatedRows>) -> impl Iterator<Item = Vec<String>> {
    boards.into_iter().map(|(rows, _)| rows)
}
