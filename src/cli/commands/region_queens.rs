//! The `region-queens` command.

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::describe::format_numbers;
use crate::cli::error::Result;
use crate::cli::flags::{BoardFlags, FileFlags};
use crate::cli::problem_input::ProblemInput;
use crate::formats::board;
use crate::schema::{RegionQueens, RegionQueensSolution, problem};

#[derive(Debug, clap::Args)]
pub struct ProblemFlags {
    #[command(flatten)]
    file: FileFlags,

    #[command(flatten)]
    layout: BoardFlags,
}

impl CommandSpec for ProblemFlags {
    type Problem = RegionQueens;
    type Solution = RegionQueensSolution;

    const NAME: &str = "region-queens";
    const ABOUT: &str = "Place a queen in each row, column and region, with no two touching";
    const EXAMPLE: &str = "regions.txt --count";
    const PICTURE: PictureMode = PictureMode::ReplacesText;

    fn read(&self) -> Result<ProblemInput> {
        let (name, boards) =
            self.file.read(|source, notes| board::read(source, &self.layout.options(), notes))?;
        Ok(ProblemInput::from_file(name, boards, None, |regions| {
            problem::Kind::RegionQueens(RegionQueens { regions })
        }))
    }

    fn format_solution(
        solution: &RegionQueensSolution,
        _: SolutionContext<'_, RegionQueens>,
    ) -> Vec<String> {
        vec![format_numbers(&solution.rows)]
    }
}
