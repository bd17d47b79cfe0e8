//! The `queens` command.

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::describe::format_numbers;
use crate::cli::error::Result;
use crate::cli::flags::parse_cell;
use crate::cli::problem_input::{ProblemInput, SingleProblem};
use crate::schema::{Cell, NQueens, NQueensSolution, problem};

#[derive(Debug, clap::Args)]
pub struct ProblemFlags {
    /// The number of rows, columns and queens
    n: i32,

    /// A cell that already has a queen; may be repeated
    #[arg(long, value_name = "ROW,COLUMN", value_parser = parse_cell)]
    placed: Vec<Cell>,

    /// A cell that must stay empty; may be repeated
    #[arg(long, value_name = "ROW,COLUMN", value_parser = parse_cell)]
    blocked: Vec<Cell>,
}

impl CommandSpec for ProblemFlags {
    type Problem = NQueens;
    type Solution = NQueensSolution;

    const NAME: &str = "queens";
    const ABOUT: &str = "Place N queens so that no two attack each other";
    const EXAMPLE: &str = "8 --placed 0,0 --blocked 4,1 --all";
    const PICTURE: PictureMode = PictureMode::ReplacesText;

    fn read(&self) -> Result<ProblemInput> {
        let queens =
            NQueens { n: self.n, placed: self.placed.clone(), blocked: self.blocked.clone() };
        Ok(SingleProblem::new(problem::Kind::NQueens(queens)).into())
    }

    fn format_solution(solution: &NQueensSolution, _: SolutionContext<'_, NQueens>) -> Vec<String> {
        vec![format_numbers(&solution.rows)]
    }
}
