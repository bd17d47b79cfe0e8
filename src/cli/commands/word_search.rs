//! The `word-search` command.

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::describe::format_cells;
use crate::cli::error::Result;
use crate::cli::flags::{AdjacencyChoice, FileFlags, MatchingFlags};
use crate::cli::problem_input::{ProblemInput, SingleProblem};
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
        let (board, origin) = self.file.read_grid()?;
        let kind = problem::Kind::WordSearch(WordSearch {
            board,
            word: self.word.clone(),
            adjacency: self.adjacency.number(),
            matching: Some((&self.matching).into()),
        });
        Ok(SingleProblem::from_file(kind, origin).into())
    }

    fn format_solution(
        solution: &WordSearchSolution,
        _: SolutionContext<'_, WordSearch>,
    ) -> Vec<String> {
        vec![format_cells(&solution.cells)]
    }
}
