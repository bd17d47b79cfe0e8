//! The `region-queens` command.

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::describe::format_numbers;
use crate::cli::error::Result;
use crate::cli::flags::{BoardFlags, FileFlags, parse_cell};
use crate::cli::problem_input::ProblemInput;
use crate::formats::board;
use crate::schema::{Cell, RegionQueens, RegionQueensSolution, problem};

#[derive(Debug, clap::Args)]
pub struct ProblemFlags {
    #[command(flatten)]
    file: FileFlags,

    #[command(flatten)]
    layout: BoardFlags,

    /// A cell that already has a queen; may be repeated
    #[arg(long, value_name = "ROW,COLUMN", value_parser = parse_cell)]
    placed: Vec<Cell>,

    /// A cell that must stay empty; may be repeated
    #[arg(long, value_name = "ROW,COLUMN", value_parser = parse_cell)]
    blocked: Vec<Cell>,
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
        let (placed, blocked) = (self.placed.clone(), self.blocked.clone());
        Ok(ProblemInput::from_file(name, boards, None, move |regions| {
            problem::Kind::RegionQueens(RegionQueens {
                regions,
                placed: placed.clone(),
                blocked: blocked.clone(),
            })
        }))
    }

    fn format_solution(
        solution: &RegionQueensSolution,
        _: SolutionContext<'_, RegionQueens>,
    ) -> Vec<String> {
        vec![format_numbers(&solution.rows)]
    }
}
