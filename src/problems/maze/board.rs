//! The model of a maze: its walls, its start and goal, and each cell's distance from the goal.

use std::collections::VecDeque;

use crate::grid::{Adjacency, Cell, CellSet, Layout, Place};
use crate::input::InputError;
use crate::problems::{Drawing, Infeasibility};

const MAX_CELLS: usize = 2_000_000;

const UNREACHABLE: u32 = u32::MAX;

/// A rectangle of walls and open cells.
pub struct MazeGrid {
    rows: usize,
    columns: usize,
    layout: Layout,
    open: CellSet,
}

impl MazeGrid {
    /// A grid in which every cell is a wall.
    pub fn solid(rows: usize, columns: usize) -> Result<Self, String> {
        Self::check_size(rows, columns)?;
        let layout = Layout::new(rows, columns, Adjacency::Four);
        Ok(Self { rows, columns, layout, open: CellSet::empty(&layout) })
    }

    pub fn check_size(rows: usize, columns: usize) -> Result<(), String> {
        match rows.saturating_mul(columns) {
            0 => Err("there is no row".to_owned()),
            1..=MAX_CELLS => Ok(()),
            _ => {
                Err(format!("the maze is {rows} by {columns}, but the limit is {MAX_CELLS} cells"))
            }
        }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn columns(&self) -> usize {
        self.columns
    }

    /// Opens `cell`, which must be on the grid.
    pub fn carve(&mut self, cell: Cell) {
        assert!(self.contains(cell), "cell {cell} is off the grid");
        self.open.insert(self.layout.place(cell));
    }

    fn contains(&self, cell: Cell) -> bool {
        (cell.row as usize) < self.rows && (cell.column as usize) < self.columns
    }

    /// The fewest moves from each place to `goal`, by breadth-first search.
    fn distances_to(&self, goal: Place) -> Vec<u32> {
        let mut distances = vec![UNREACHABLE; self.layout.place_count()];
        distances[goal as usize] = 0;
        let mut frontier = VecDeque::from([goal]);
        while let Some(place) = frontier.pop_front() {
            for next in self.layout.neighbours(place).filter(|&next| self.open.contains(next)) {
                if distances[next as usize] == UNREACHABLE {
                    distances[next as usize] = distances[place as usize] + 1;
                    frontier.push_back(next);
                }
            }
        }
        distances
    }
}

pub struct MazeBoard {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) layout: Layout,
    pub(super) open: CellSet,
    pub(super) open_count: usize,
    pub(super) start: Place,
    pub(super) goal: Place,
    /// The fewest moves from each place to the goal.
    pub(super) distances: Vec<u32>,
}

impl MazeBoard {
    /// Fails if `start` or `goal` is off the grid. Either may be a wall.
    pub fn new(grid: MazeGrid, start: Cell, goal: Cell) -> Result<Self, InputError> {
        let place = |field: &str, cell: Cell| {
            let off_grid = || InputError::new(field, format!("{cell} is off the grid"));
            grid.contains(cell).then(|| grid.layout.place(cell)).ok_or_else(off_grid)
        };
        let (start, goal) = (place("start", start)?, place("goal", goal)?);
        let distances = grid.distances_to(goal);
        let MazeGrid { rows, columns, layout, open } = grid;
        let open_count = open.words.iter().map(|word| word.count_ones() as usize).sum();
        Ok(Self { rows, columns, layout, open, open_count, start, goal, distances })
    }

    /// Reports a start or goal that is a wall. Such a maze must not be searched.
    pub fn endpoint_on_wall(&self) -> Option<Infeasibility> {
        let (name, place) = [("start", self.start), ("goal", self.goal)]
            .into_iter()
            .find(|&(_, place)| !self.open.contains(place))?;
        let cell = self.layout.cell(place);
        Some(Infeasibility::new(format!("The {name} at {cell} is a wall."), [cell]))
    }

    /// Reports a goal that cannot be reached from the start.
    pub fn unreachable_goal(&self) -> Option<Infeasibility> {
        (self.distances[self.start as usize] == UNREACHABLE).then(|| {
            Infeasibility::new("No route exists: walls separate the start from the goal.", [])
        })
    }

    pub fn draw(&self, is_on_route: impl Fn(Place) -> bool) -> Drawing {
        Drawing::new(self.rows, self.columns, |cell| match self.layout.place(cell) {
            place if !self.open.contains(place) => "#",
            place if place == self.start => "S",
            place if place == self.goal => "G",
            place if is_on_route(place) => "*",
            _ => "",
        })
    }
}
