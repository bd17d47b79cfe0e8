//! The `crossword` command.

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::error::Result;
use crate::cli::flags::{BoardFlags, FileFlags, MatchingFlags, WordListFlags, parse_cell};
use crate::cli::problem_input::{ProblemInput, SingleProblem, SolutionFile};
use crate::cli::word_list::read_word_list;
use crate::formats::crossword::CrosswordFile;
use crate::schema::{Cell, Crossword, CrosswordSolution, ReadOptions, problem, solution};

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

    /// The characters that are blocks in a grid of text, besides # [default: detected]
    #[arg(long, value_name = "CHARACTERS", allow_hyphen_values = true)]
    blocks: Option<String>,

    #[command(flatten)]
    layout: BoardFlags,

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
        "Fill a crossword given as text, .puz, .ipuz or .xd; --output saves the filled puzzle";
    const EXAMPLE: &str = "draft.ipuz --words list.txt --output filled.ipuz";
    const PICTURE: PictureMode = PictureMode::ReplacesText;

    fn read(&self) -> Result<ProblemInput> {
        self.word_list.check_standard_input(&self.file)?;
        let options = ReadOptions {
            blocks: self.blocks.clone().unwrap_or_default(),
            ..self.layout.options()
        };
        let (file_name, ((grid, origin), file)) = self.file.read(|source, notes| {
            let file = CrosswordFile::read(source, &options, notes)?;
            Ok((file.rows()?, file))
        })?;
        let (word_list, large_word_list) = read_word_list(&self.word_list)?;
        let kind = problem::Kind::Crossword(Crossword {
            grid,
            word_list: Some(word_list),
            matching: Some((&self.matching).into()),
            allow_repeats: self.allow_repeats,
            region: self.region.clone(),
        });
        Ok(SingleProblem {
            kind,
            file_name,
            origin,
            large_word_list,
            solution_file: Some(Box::new(file)),
            conventions: None,
        }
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
    fn writes(&self, extension: &str) -> bool {
        self.writes(extension)
    }

    fn render(
        self: Box<Self>,
        solution: &solution::Kind,
        extension: Option<&str>,
    ) -> std::result::Result<Vec<u8>, String> {
        match solution {
            solution::Kind::Crossword(fill) => {
                self.filled(&fill.grid, extension).map_err(|error| error.cause)
            }
            _ => Err("the server's solution is not a crossword fill".to_owned()),
        }
    }
}
