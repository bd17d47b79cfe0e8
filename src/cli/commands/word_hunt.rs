//! The `word-hunt` command.

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::error::Result;
use crate::cli::flags::{AdjacencyChoice, FileFlags, MatchingFlags, WordListFlags};
use crate::cli::problem_input::{ProblemInput, SingleProblem};
use crate::cli::word_list::read_word_list;
use crate::schema::{WordHunt, WordHuntSolution, problem};

#[derive(Debug, clap::Args)]
pub struct ProblemFlags {
    #[command(flatten)]
    file: FileFlags,

    /// Which cells count as neighbours
    #[arg(long, value_enum, ignore_case = true, default_value_t = AdjacencyChoice::Four)]
    adjacency: AdjacencyChoice,

    /// Skip words with fewer letters than this
    #[arg(long, value_name = "LETTERS")]
    min_length: Option<i32>,

    #[command(flatten)]
    word_list: WordListFlags,

    #[command(flatten)]
    matching: MatchingFlags,
}

impl CommandSpec for ProblemFlags {
    type Problem = WordHunt;
    type Solution = WordHuntSolution;

    const NAME: &str = "word-hunt";
    const ABOUT: &str = "Find every word of a list on a board, as in Boggle";
    const EXAMPLE: &str = "board.txt --words list.txt --adjacency eight";
    const PICTURE: PictureMode = PictureMode::OnRequest;

    fn read(&self) -> Result<ProblemInput> {
        self.word_list.check_standard_input(&self.file)?;
        let (board, origin) = self.file.read_grid()?;
        let (word_list, large_word_list) = read_word_list(&self.word_list)?;
        let kind = problem::Kind::WordHunt(WordHunt {
            board,
            word_list: Some(word_list),
            adjacency: self.adjacency.number(),
            matching: Some((&self.matching).into()),
            min_length: self.min_length.unwrap_or_default(),
        });
        Ok(SingleProblem { large_word_list, ..SingleProblem::from_file(kind, origin) }.into())
    }

    fn format_solution(
        solution: &WordHuntSolution,
        _: SolutionContext<'_, WordHunt>,
    ) -> Vec<String> {
        vec![solution.word.clone()]
    }
}
