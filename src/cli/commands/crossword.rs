//! The `crossword` command.

use std::path::Path;

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::error::{CliError, Result};
use crate::cli::files::CrosswordFile;
use crate::cli::flags::{FileFlags, MatchingFlags, WordListFlags, parse_cell};
use crate::cli::problem_input::{ProblemInput, SingleProblem, SolutionFile};
use crate::cli::word_list::read_word_list;
use crate::schema::{Cell, Crossword, CrosswordSolution, problem, solution};

#[derive(Debug, clap::Args)]
pub struct ProblemFlags {
    #[command(flatten)]
    file: FileFlags,

    /// Allow a word to appear more than once
    #[arg(long)]
    allow_repeats: bool,

    /// Fill only the slots that contain this cell; may be repeated
    #[arg(long, value_name = "ROW,COLUMN", value_parser = parse_cell)]
    region: Vec<Cell>,

    #[command(flatten)]
    word_list: WordListFlags,

    #[command(flatten)]
    matching: MatchingFlags,
}

impl CommandSpec for ProblemFlags {
    type Problem = Crossword;
    type Solution = CrosswordSolution;

    const NAME: &str = "crossword";
    const ABOUT: &str =
        "Fill a crossword given as text, .puz or .ipuz; --output saves the filled puzzle";
    const EXAMPLE: &str = "draft.ipuz --words list.txt --output filled.ipuz";
    const PICTURE: PictureMode = PictureMode::ReplacesText;

    fn read(&self) -> Result<ProblemInput> {
        self.word_list.check_standard_input(&self.file)?;
        let file = CrosswordFile::read(self.file.open()?)?;
        let (grid, origin) = file.board.clone().into_rows()?;
        let (word_list, large_word_list) = read_word_list(&self.word_list)?;
        let kind = problem::Kind::Crossword(Crossword {
            grid,
            word_list: Some(word_list),
            matching: Some((&self.matching).into()),
            allow_repeats: self.allow_repeats,
            region: self.region.clone(),
        });
        Ok(SingleProblem { kind, origin, large_word_list, solution_file: Some(Box::new(file)) }
            .into())
    }

    fn format_solution(
        solution: &CrosswordSolution,
        _: SolutionContext<'_, Crossword>,
    ) -> Vec<String> {
        solution.grid.clone()
    }
}

impl SolutionFile for CrosswordFile {
    fn render(self: Box<Self>, solution: &solution::Kind, path: &Path) -> Result<Vec<u8>> {
        match solution {
            solution::Kind::Crossword(fill) => self.filled(&fill.grid, path),
            _ => Err(CliError::new("the server's solution is not a crossword fill")),
        }
    }
}
