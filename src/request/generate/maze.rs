//! The `maze` recipe.

use super::RecipeSpec;
use crate::generators::maze::{GeneratedMaze, MazeGenerator};
use crate::input::InputError;
use crate::problems::maze::MazeGrid;
use crate::request::{BuildContext, fields};
use crate::runtime::{MemoryEstimate, Recipe};
use crate::schema::{Maze, MazeRecipe, MazeSolution, Puzzle, problem, solution};

/// With this limit, a maze and its route fit in the 4 MiB that a client accepts by default.
const MAX_SIDE: usize = 10_001;

/// For each cell: the grid and its text, the search's stack, and the route.
const TASK_BYTES_PER_CELL: usize = 8;
const OUTPUT_BYTES_PER_CELL: usize = 6;

impl RecipeSpec for MazeRecipe {
    fn extra_memory(&self, _: usize) -> MemoryEstimate {
        let cells = size(self).map_or(0, |(rows, columns)| rows * columns);
        let (task, output) = (TASK_BYTES_PER_CELL * cells, OUTPUT_BYTES_PER_CELL * cells);
        MemoryEstimate { problem: 0, task, output }
    }

    fn build(&self, _: &BuildContext<'_>) -> Result<Recipe, InputError> {
        let (rows, columns) = size(self)?;
        Ok(Recipe::new(move |rng| MazeGenerator::new(rows, columns, rng)))
    }
}

fn size(recipe: &MazeRecipe) -> Result<(usize, usize), InputError> {
    let side = |field, value| match fields::in_range(field, value, 3..=MAX_SIDE)? {
        side if side % 2 == 1 => Ok(side),
        side => Err(InputError::new(field, format!("is {side}, but must be odd"))),
    };
    let (rows, columns) = (side("rows", recipe.rows)?, side("columns", recipe.columns)?);
    MazeGrid::check_size(rows, columns).map_err(|cause| InputError::new("rows", cause))?;
    Ok((rows, columns))
}

impl From<GeneratedMaze> for Puzzle {
    fn from(GeneratedMaze { grid, start, goal, moves }: GeneratedMaze) -> Self {
        let maze = Maze { grid, start: Some(start.into()), goal: Some(goal.into()) };
        Self::new(problem::Kind::Maze(maze), [solution::Kind::Maze(MazeSolution { moves })])
    }
}
