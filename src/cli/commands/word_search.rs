//! The `word-search` command.

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::describe::format_cells;
use crate::cli::error::Result;
use crate::cli::flags::{AdjacencyChoice, BoardFlags, FileFlags, MatchingFlags};
use crate::cli::problem_input::ProblemInput;
use crate::formats::board;
use crate::schema::{WordSearch, WordSearchSolution, problem};

#[derive(Debug, clap::Args)]
pub struct ProblemFlags {
    #[command(flatten)]
    file: FileFlags,

    /// The word to find
    word: String,

    /// Which cells count as neighbours
    #[arg(long, value_enum, ignore_case = true, default_value_t = AdjacencyChoice::Four)]
    adjacency: AdjacencyChoice,

    #[command(flatten)]
    layout: BoardFlags,

    #[command(flatten)]
    matching: MatchingFlags,
}

impl CommandSpec for ProblemFlags {
    type Problem = WordSearch;
    type Solution = WordSearchSolution;

    const NAME: &str = "word-search";
    const ABOUT: &str = "Find a word on a board of letters";
    const EXAMPLE: &str = "board.txt SEE --watch";
    const PICTURE: PictureMode = PictureMode::AboveText;

    fn read(&self) -> Result<ProblemInput> {
        let (name, boards) =
            self.file.read(|source, notes| board::read(source, &self.layout.options(), notes))?;
        let rules = WordSearch {
            board: Vec::new(),
            word: self.word.clone(),
            adjacency: self.adjacency.number(),
            matching: Some((&self.matching).into()),
        };
        Ok(ProblemInput::from_file(name, boards, None, move |board| {
            problem::Kind::WordSearch(WordSearch { board, ..rules.clone() })
        }))
    }

    fn format_solution(
        solution: &WordSearchSolution,
        _: SolutionContext<'_, WordSearch>,
    ) -> Vec<String> {
        vec![format_cells(&solution.cells)]
    }
}
