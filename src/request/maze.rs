//! `maze`, from and to the wire.

use std::sync::Arc;

use super::{Context, Question, SetUp, Settings, fields};
use crate::input::InputError;
use crate::problems::maze::{Auto, Map, Route, Sketch, Textbook};
use crate::runtime::Tree;
use crate::schema::{self, Goal, Maze, MazeSolution, Strategy, solution};

impl Question for Maze {
    fn name(&self) -> &'static str {
        "maze"
    }

    fn set_up(&self, settings: &Settings, context: &Context<'_>) -> Result<SetUp, InputError> {
        let sketch = Sketch::read(&self.grid).map_err(|cause| InputError::new("grid", cause))?;
        let end = |field: &str, cell: Option<schema::Cell>| {
            let cell = cell.map(|cell| fields::cell(cell, sketch.rows, sketch.columns));
            cell.transpose().map_err(|cause| InputError::new(field, cause))
        };
        let (start, goal) = (end("start", self.start)?, end("goal", self.goal)?);
        let map = Arc::new(Map::new(sketch, start, goal)?);
        let given = context.draw(|| map.draw(|_| false));
        if let Some(walled_end) = map.walled_end() {
            return Ok(SetUp { given, tree: None, obstacle: Some(walled_end) });
        }

        let obstacle = map.sealed();
        let tree: Option<Arc<dyn Tree>> = match (settings.strategy, &obstacle) {
            (Strategy::Textbook, _) => {
                Some(Arc::new(Textbook::new(map, settings.goal == Goal::First)))
            }
            (_, None) => Some(Arc::new(Auto::new(map))),
            (_, Some(_)) => None,
        };
        Ok(SetUp { given, tree, obstacle })
    }
}

impl From<Route> for solution::Kind {
    fn from(Route { moves }: Route) -> Self {
        Self::Maze(MazeSolution { moves })
    }
}
