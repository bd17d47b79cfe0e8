//! Turns a command and its files into what there is to solve.

use prost::Message;

use super::dictionaries::{self, WordListFile};
use super::error::{CliError, Result};
use super::files::{CrosswordFile, InputFile, Margins, Origin, SudokuReader, TileGrid, dlx, maze};
use super::flags::{FileFlags, ProblemCommand as Command};
use crate::schema::problem::Kind;
use crate::schema::*;

const MAX_REQUEST_BYTES: usize = 4 << 20;

pub enum ProblemInput {
    Single(Box<SingleProblem>),
    Many(Box<SudokuReader>),
}

pub struct SingleProblem {
    pub kind: Kind,
    pub origin: Origin,
    /// A word list too large to go in the request.
    pub large_word_list: Option<WordListFile>,
    /// The crossword file that a fill goes back into.
    pub draft: Option<CrosswordFile>,
}

impl SingleProblem {
    pub fn problem(&self) -> Result<Problem> {
        let problem = Problem { kind: Some(self.kind.clone()) };
        if problem.encoded_len() > MAX_REQUEST_BYTES {
            let cause = "the problem is larger than the 4 MiB of a request";
            return Err(CliError::about(&self.origin.file, cause));
        }
        Ok(problem)
    }
}

pub fn read(command: &Command) -> Result<ProblemInput> {
    let (mut origin, mut large_word_list, mut draft) = (Origin::default(), None, None);
    let mut rows = |(rows, read_from)| {
        origin = read_from;
        rows
    };
    let board = |file| TileGrid::read(open(file)?, Margins::Dropped)?.into_rows();
    let kind = match command {
        Command::WordSearch { file, word, adjacency, matching, .. } => {
            Kind::WordSearch(WordSearch {
                board: rows(board(file)?),
                word: word.clone(),
                adjacency: adjacency.number(),
                matching: Some(matching.into()),
            })
        }
        Command::WordHunt { file, adjacency, min_length, list, matching, .. } => {
            check_standard_input(file, list.words.as_deref())?;
            Kind::WordHunt(WordHunt {
                board: rows(board(file)?),
                word_list: Some(dictionaries::word_list(list, &mut large_word_list)?),
                adjacency: adjacency.number(),
                matching: Some(matching.into()),
                min_length: min_length.unwrap_or_default(),
            })
        }
        Command::Queens { n, placed, blocked, .. } => {
            Kind::NQueens(NQueens { n: *n, placed: placed.clone(), blocked: blocked.clone() })
        }
        Command::RegionQueens { file, .. } => {
            Kind::RegionQueens(RegionQueens { regions: rows(board(file)?) })
        }
        Command::Crossword { file, allow_repeats, region, list, matching, .. } => {
            check_standard_input(file, list.words.as_deref())?;
            let draft = draft.insert(CrosswordFile::read(open(file)?)?);
            Kind::Crossword(Crossword {
                grid: rows(draft.board.clone().into_rows()?),
                word_list: Some(dictionaries::word_list(list, &mut large_word_list)?),
                matching: Some(matching.into()),
                allow_repeats: *allow_repeats,
                region: region.clone(),
            })
        }
        Command::Sudoku { file, .. } => {
            let mut sudokus = SudokuReader::new(open(file)?)?;
            match sudokus.take_only_one()? {
                Some(only) => Kind::Sudoku(Sudoku { grid: rows(only) }),
                None => return Ok(ProblemInput::Many(Box::new(sudokus))),
            }
        }
        Command::Maze { file, start, goal, .. } => {
            Kind::Maze(Maze { grid: rows(maze::read(open(file)?)?), start: *start, goal: *goal })
        }
        Command::ExactCover { file, .. } => {
            let cover;
            (cover, origin) = dlx::read(open(file)?)?;
            Kind::ExactCover(cover)
        }
        Command::Permutations { items, length, .. } => Kind::Permutations(Permutations {
            items: items.clone(),
            length: length.unwrap_or_default(),
        }),
        Command::Combinations { items, size, .. } => {
            Kind::Combinations(Combinations { items: items.clone(), size: *size })
        }
        Command::ChessMate { fen, mate_in, .. } => {
            Kind::ChessMate(ChessMate { fen: fen.clone(), mate_in: *mate_in })
        }
        Command::Checkers { fen, plies, .. } => {
            Kind::Checkers(Checkers { fen: fen.clone().unwrap_or_default(), plies: *plies })
        }
    };
    Ok(ProblemInput::Single(Box::new(SingleProblem { kind, origin, large_word_list, draft })))
}

fn open(file: &FileFlags) -> Result<InputFile> {
    InputFile::open(&file.path, file.encoding)
}

fn check_standard_input(file: &FileFlags, words: Option<&std::path::Path>) -> Result<()> {
    match file.path == *"-" && words == Some(&file.path) {
        true => Err(CliError::new("FILE and --words cannot both be standard input")),
        false => Ok(()),
    }
}
