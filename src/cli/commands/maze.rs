//! The `maze` command.

use clap::builder::BoolishValueParser;

use super::spec::{CommandSpec, PictureMode, SolutionContext};
use crate::cli::error::Result;
use crate::cli::flags::{FileFlags, parse_cell};
use crate::cli::problem_input::{ProblemInput, SingleProblem};
use crate::formats::maze;
use crate::schema::{Cell, Maze, MazeSolution, ReadOptions, problem};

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

    /// The characters that are walls; all others are open [default: detected]
    #[arg(long, value_name = "CHARACTERS", allow_hyphen_values = true)]
    walls: Option<String>,

    /// Whether a space follows each cell [default: detected]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    spaced: Option<bool>,

    /// Whether the cells that are missing from the end of a short row are open [default: no]
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    open_ends: Option<bool>,
}

impl CommandSpec for ProblemFlags {
    type Problem = Maze;
    type Solution = MazeSolution;

    const NAME: &str = "maze";
    const ABOUT: &str = "Find a route through a maze given as text or as a Moving AI map";
    const EXAMPLE: &str = "arena.map --start 3,1 --goal 3,47";
    const PICTURE: PictureMode = PictureMode::AboveText;

    fn read(&self) -> Result<ProblemInput> {
        let (walls, spaced, open_ends) =
            (self.walls.clone().unwrap_or_default(), self.spaced, self.open_ends);
        let options = ReadOptions { walls, spaced, open_ends, ..ReadOptions::default() };
        let endpoints: Vec<_> = self.start.into_iter().chain(self.goal).collect();
        let (name, (grid, origin)) =
            self.file.read(|source, notes| maze::read(source, &options, &endpoints, notes))?;
        let kind = problem::Kind::Maze(Maze { grid, start: self.start, goal: self.goal });
        Ok(SingleProblem::from_file(kind, name, origin).into())
    }

    fn format_solution(solution: &MazeSolution, _: SolutionContext<'_, Maze>) -> Vec<String> {
        vec![solution.moves.clone()]
    }
}
