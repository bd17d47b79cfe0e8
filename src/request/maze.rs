//! `maze`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::{BuildContext, Instance, ProblemSpec, fields};
use crate::formats::maze::ParsedMaze;
use crate::input::InputError;
use crate::problems::maze::{DistanceGuidedSearch, Route, Textbook};
use crate::runtime::Capabilities;
use crate::schema::{self, Goal, Maze, MazeSolution, Strategy, solution};

impl ProblemSpec for Maze {
    fn capabilities(&self) -> &'static Capabilities {
        &const {
            Capabilities {
                strategies: Capabilities::BOTH_STRATEGIES,
                tree_version: 2,
                ..Capabilities::resumable("maze")
            }
        }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        let parsed = ParsedMaze::parse(&self.grid, context.reader_version())
            .map_err(|error| error.in_field("grid"))?;
        let (rows, columns) = (parsed.grid.rows(), parsed.grid.columns());
        let endpoint = |field: &str, cell: Option<schema::Cell>| {
            let cell = cell.map(|cell| fields::cell(cell, rows, columns));
            cell.transpose().map_err(|cause| InputError::new(field, cause))
        };
        let (start, goal) = (endpoint("start", self.start)?, endpoint("goal", self.goal)?);
        let maze = Arc::new(parsed.into_board(start, goal)?);
        let board = context.draw(|| maze.draw(|_| false));
        if let Some(infeasibility) = maze.endpoint_on_wall() {
            return Ok(Instance::infeasible(board, infeasibility));
        }

        Ok(match (context.strategy, maze.unreachable_goal()) {
            // The textbook search always runs. The proof only explains its failure.
            (Strategy::Textbook, infeasibility) => {
                let search = Textbook::new(maze, context.goal == Goal::First);
                Instance { infeasibility, ..Instance::search(board, Arc::new(search)) }
            }
            (_, Some(infeasibility)) => Instance::infeasible(board, infeasibility),
            (_, None) => Instance::search(board, Arc::new(DistanceGuidedSearch::new(maze))),
        })
    }
}

impl From<Route> for solution::Kind {
    fn from(Route { moves }: Route) -> Self {
        Self::Maze(MazeSolution { moves })
    }
}
