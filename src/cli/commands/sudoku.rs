//! The `sudoku` command.

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::error::Result;
use crate::cli::files::{Origin, SudokuReader};
use crate::cli::flags::FileFlags;
use crate::cli::problem_input::{ProblemInput, ProblemReader, SingleProblem};
use crate::schema::{Sudoku, SudokuSolution, problem};

#[derive(Debug, clap::Args)]
pub struct ProblemFlags {
    #[command(flatten)]
    file: FileFlags,
}

impl CommandSpec for ProblemFlags {
    type Problem = Sudoku;
    type Solution = SudokuSolution;

    const NAME: &str = "sudoku";
    const ABOUT: &str = "Solve a Sudoku, or a file of many";
    const EXAMPLE: &str = "puzzles.txt --count --max-solutions 2";
    const PICTURE: PictureMode = PictureMode::ReplacesText;

    fn read(&self) -> Result<ProblemInput> {
        let mut reader = SudokuReader::new(self.file.open()?)?;
        Ok(match reader.take_only_one()? {
            Some((grid, origin)) => SingleProblem::from_file(to_problem(grid), origin).into(),
            None => ProblemInput::Many(Box::new(reader)),
        })
    }

    fn format_solution(solution: &SudokuSolution, _: SolutionContext<'_, Sudoku>) -> Vec<String> {
        vec![solution.grid.concat()]
    }

    fn solution_json(SudokuSolution { grid }: &SudokuSolution) -> Option<String> {
        let needs_no_escapes = |row: &String| row.bytes().all(|byte| byte.is_ascii_alphanumeric());
        (!grid.is_empty() && grid.iter().all(needs_no_escapes))
            .then(|| [r#""sudoku":{"grid":[""#, &grid.join(r#"",""#), r#""]}"#].concat())
    }
}

impl ProblemReader for SudokuReader {
    fn file_name(&self) -> &str {
        self.name()
    }

    fn fraction_read(&self) -> Option<f64> {
        SudokuReader::fraction_read(self)
    }

    fn next_problem(&mut self) -> Option<Result<(problem::Kind, Origin)>> {
        Some(self.next()?.map(|(grid, origin)| (to_problem(grid), origin)))
    }
}

fn to_problem(grid: Vec<String>) -> problem::Kind {
    problem::Kind::Sudoku(Sudoku { grid })
}
