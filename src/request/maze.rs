//! `maze`: its capabilities, and the conversion of its messages.

use std::sync::Arc;

use super::{BuildContext, Instance, ProblemSpec, fields};
use crate::input::InputError;
use crate::problems::maze::{Auto, Map, Route, Sketch, Textbook};
use crate::runtime::{Capabilities, Tree};
use crate::schema::{self, Goal, Maze, MazeSolution, Strategy, solution};

impl ProblemSpec for Maze {
    fn capabilities(&self) -> &'static Capabilities {
        &const {
            Capabilities {
                strategies: Capabilities::BOTH_STRATEGIES,
                ..Capabilities::resumable("maze")
            }
        }
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Instance, InputError> {
        let sketch = Sketch::read(&self.grid).map_err(|cause| InputError::new("grid", cause))?;
        let end = |field: &str, cell: Option<schema::Cell>| {
            let cell = cell.map(|cell| fields::cell(cell, sketch.rows, sketch.columns));
            cell.transpose().map_err(|cause| InputError::new(field, cause))
        };
        let (start, goal) = (end("start", self.start)?, end("goal", self.goal)?);
        let map = Arc::new(Map::new(sketch, start, goal)?);
        let board = context.draw(|| map.draw(|_| false));
        if let Some(walled_end) = map.walled_end() {
            return Ok(Instance::infeasible(board, walled_end));
        }

        let infeasibility = map.sealed();
        let tree: Option<Arc<dyn Tree>> = match (context.strategy, &infeasibility) {
            (Strategy::Textbook, _) => {
                Some(Arc::new(Textbook::new(map, context.goal == Goal::First)))
            }
            (_, None) => Some(Arc::new(Auto::new(map))),
            (_, Some(_)) => None,
        };
        Ok(Instance { board, tree, infeasibility, count: None })
    }
}

impl From<Route> for solution::Kind {
    fn from(Route { moves }: Route) -> Self {
        Self::Maze(MazeSolution { moves })
    }
}
