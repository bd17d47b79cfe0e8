//! The `maze` command.

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::error::Result;
use crate::cli::files::maze;
use crate::cli::flags::{FileFlags, parse_cell};
use crate::cli::problem_input::{ProblemInput, SingleProblem};
use crate::schema::{Cell, Maze, MazeSolution, problem};

#[derive(Debug, clap::Args)]
pub struct ProblemFlags {
    #[command(flatten)]
    file: FileFlags,

    /// Where the route starts [default: the cell marked S]
    #[arg(long, value_name = "ROW,COLUMN", value_parser = parse_cell)]
    start: Option<Cell>,

    /// Where the route ends [default: the cell marked G or E]
    #[arg(long, value_name = "ROW,COLUMN", value_parser = parse_cell)]
    goal: Option<Cell>,
}

impl CommandSpec for ProblemFlags {
    type Problem = Maze;
    type Solution = MazeSolution;

    const NAME: &str = "maze";
    const ABOUT: &str = "Find a route through a maze given as text or as a Moving AI map";
    const EXAMPLE: &str = "arena.map --start 3,1 --goal 3,47";
    const PICTURE: PictureMode = PictureMode::AboveText;

    fn read(&self) -> Result<ProblemInput> {
        let (grid, origin) = maze::read(self.file.open()?)?;
        let kind = problem::Kind::Maze(Maze { grid, start: self.start, goal: self.goal });
        Ok(SingleProblem::from_file(kind, origin).into())
    }

    fn format_solution(solution: &MazeSolution, _: SolutionContext<'_, Maze>) -> Vec<String> {
        vec![solution.moves.clone()]
    }
}
