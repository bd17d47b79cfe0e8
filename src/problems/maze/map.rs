//! A maze, read from its text.

use super::Route;
use crate::grid::{Adjacency, Cell, CellSet, Layout, Place};
use crate::input::{InputError, quote};
use crate::problems::{Drawing, Infeasibility};
use crate::search::Assignment;
use crate::text::lines;

const MAX_CELLS: usize = 2_000_000;

/// In the order of the layout's steps.
const MOVES: [&str; 4] = ["D", "U", "R", "L"];

const UNREACHABLE: u32 = u32::MAX;

/// The grid alone, whose marks the request may overrule.
pub struct Sketch {
    pub rows: usize,
    pub columns: usize,
    layout: Layout,
    open: CellSet,
    /// The start, then the goal.
    marks: [Option<Cell>; 2],
}

pub struct Map {
    rows: usize,
    columns: usize,
    pub(super) layout: Layout,
    pub(super) open: CellSet,
    pub(super) start: Place,
    pub(super) goal: Place,
    /// The fewest moves from each place to the goal.
    pub(super) distances: Vec<u32>,
}

impl Sketch {
    pub fn read(grid: &[String]) -> Result<Self, String> {
        // A line break that ends a string ends its row, and starts no other.
        let texts = grid
            .iter()
            .map(|text| text.trim_start_matches('\u{FEFF}').trim_end_matches(['\r', '\n']));
        let texts = || texts.clone().flat_map(lines);
        let rows = texts()
            .enumerate()
            .filter(|(_, text)| !text.is_empty())
            .last()
            .map_or(0, |(row, _)| row + 1);
        let columns = texts().map(|text| text.chars().count()).max().unwrap_or(0);
        match rows.saturating_mul(columns) {
            0 => return Err("there is no row".to_owned()),
            1..=MAX_CELLS => {}
            _ => return Err(format!("is {rows} by {columns}, and the limit is {MAX_CELLS} cells")),
        }

        let layout = Layout::new(rows, columns, Adjacency::Four);
        let mut sketch =
            Self { rows, columns, layout, open: CellSet::empty(&layout), marks: [None; 2] };
        for (row, text) in texts().enumerate() {
            for (column, character) in text.chars().enumerate() {
                sketch.read_cell(Cell::new(row, column), character)?;
            }
        }
        Ok(sketch)
    }

    fn read_cell(&mut self, cell: Cell, character: char) -> Result<(), String> {
        match character {
            '#' => return Ok(()),
            '.' | ' ' => {}
            'S' | 'G' | 'E' => {
                let (end, name) = if character == 'S' { (0, "start") } else { (1, "goal") };
                if let Some(first) = self.marks[end].replace(cell) {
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
        self.open.insert(self.layout.place(cell));
        Ok(())
    }
}

impl Map {
    /// `start` and `goal` must lie on the grid.
    pub fn new(
        sketch: Sketch,
        start: Option<Cell>,
        goal: Option<Cell>,
    ) -> Result<Self, InputError> {
        let Sketch { rows, columns, layout, open, marks } = sketch;
        let end = |field: &str, cell: Option<Cell>, mark| {
            let missing =
                || InputError::new(field, format!("is not set, and the grid has no {mark}"));
            cell.map(|cell| layout.place(cell)).ok_or_else(missing)
        };
        let (start, goal) =
            (end("start", start.or(marks[0]), "S")?, end("goal", goal.or(marks[1]), "G or E")?);

        let mut distances = vec![UNREACHABLE; layout.places()];
        distances[goal as usize] = 0;
        let mut frontier = std::collections::VecDeque::from([goal]);
        while let Some(place) = frontier.pop_front() {
            for neighbour in layout.neighbours(place).filter(|&neighbour| open.contains(neighbour))
            {
                if distances[neighbour as usize] == UNREACHABLE {
                    distances[neighbour as usize] = distances[place as usize] + 1;
                    frontier.push_back(neighbour);
                }
            }
        }
        Ok(Self { rows, columns, layout, open, start, goal, distances })
    }

    /// An end on a wall. No search may start from such a maze.
    pub fn walled_end(&self) -> Option<Infeasibility> {
        let (name, place) = [("start", self.start), ("goal", self.goal)]
            .into_iter()
            .find(|&(_, place)| !self.open.contains(place))?;
        let cell = self.layout.cell(place);
        Some(Infeasibility::new(format!("The {name} at {cell} is a wall."), [cell]))
    }

    pub fn sealed(&self) -> Option<Infeasibility> {
        let is_sealed = self.distances[self.start as usize] == UNREACHABLE;
        is_sealed.then(|| Infeasibility::new("Walls part the start from the goal.", []))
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

    /// The step that enters `to`.
    pub(super) fn assignment(&self, from: Place, to: Place) -> Assignment<'static> {
        let direction = self.layout.neighbours(from).position(|neighbour| neighbour == to);
        Assignment {
            cell: Some(self.layout.cell(to)),
            value: MOVES[direction.expect("the cells touch")],
        }
    }

    /// `path` begins with the start.
    pub(super) fn route(&self, path: &[Place]) -> Route {
        Route {
            moves: path.windows(2).map(|pair| self.assignment(pair[0], pair[1]).value).collect(),
        }
    }
}
