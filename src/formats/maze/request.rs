//! Parses the rows of a request, which have only the standard characters.

use super::layout::is_clearly_spaced;
use crate::grid::Cell;
use crate::input::{InputError, ReaderVersion, TextError, quote};
use crate::problems::maze::{MazeBoard, MazeGrid};
use crate::text::lines;

/// A grid, and the start and goal if its text marks them.
pub struct ParsedMaze {
    pub grid: MazeGrid,
    start: Option<Cell>,
    goal: Option<Cell>,
}

impl ParsedMaze {
    pub fn parse(grid: &[String], version: ReaderVersion) -> Result<Self, TextError> {
        // A line break at the end of a string does not start another row.
        let texts = grid
            .iter()
            .map(|text| text.trim_start_matches('\u{FEFF}').trim_end_matches(['\r', '\n']));
        let texts = || texts.clone().flat_map(lines);
        let rows = texts()
            .enumerate()
            .filter(|(_, text)| !text.is_empty())
            .last()
            .map_or(0, |(row, _)| row + 1);
        let step = if version > ReaderVersion::V1 && is_clearly_spaced(texts()) { 2 } else { 1 };
        let columns = texts().map(|text| text.chars().count().div_ceil(step)).max().unwrap_or(0);

        let mut parsed = Self { grid: MazeGrid::solid(rows, columns)?, start: None, goal: None };
        for (row, text) in texts().enumerate() {
            for (column, character) in text.chars().step_by(step).enumerate() {
                parsed
                    .parse_cell(Cell::new(row, column), character)
                    .map_err(|cause| Cell::new(row, column).error(cause))?;
            }
        }
        Ok(parsed)
    }

    fn parse_cell(&mut self, cell: Cell, character: char) -> Result<(), String> {
        match character {
            '#' => return Ok(()),
            '.' | ' ' => {}
            'S' | 'G' | 'E' => {
                let (endpoint, name) = if character == 'S' {
                    (&mut self.start, "start")
                } else {
                    (&mut self.goal, "goal")
                };
                if let Some(first) = endpoint.replace(cell) {
                    return Err(format!("cell {cell} marks a second {name}, after {first}"));
                }
            }
            _ => {
                let character = quote(&character.to_string());
                return Err(format!(
                    "cell {cell} is {character}, but must be #, a dot, a space, S, G or E"
                ));
            }
        }
        self.grid.carve(cell);
        Ok(())
    }

    /// `start` and `goal` override the marks in the text.
    pub fn into_board(
        self,
        start: Option<Cell>,
        goal: Option<Cell>,
    ) -> Result<MazeBoard, InputError> {
        let missing = |field: &str, mark: &str| {
            InputError::new(field, format!("is not set, and the grid has no {mark}"))
        };
        let start = start.or(self.start).ok_or_else(|| missing("start", "S"))?;
        let goal = goal.or(self.goal).ok_or_else(|| missing("goal", "G or E"))?;
        MazeBoard::new(self.grid, start, goal)
    }
}
