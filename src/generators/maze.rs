//! Perfect mazes, by randomised depth-first search (the "recursive backtracker").
//!
//! The cells whose row and column are both odd are rooms. The search opens the wall to each room
//! when it first enters it, so the open cells form a spanning tree, with one route between any two.

use std::task::Poll;

use arrayvec::ArrayVec;

use super::Generator;
use crate::grid::Cell;
use crate::problems::Infeasibility;
use crate::search::Rng;

const WALL: u8 = b'#';
const OPEN: u8 = b'.';

const STEP_TICKS: u64 = 25;

pub struct GeneratedMaze {
    pub grid: Vec<String>,
    pub start: Cell,
    pub goal: Cell,
    /// The route from the start to the goal, as "U", "D", "L" and "R".
    pub moves: String,
}

pub struct MazeGenerator {
    rows: usize,
    columns: usize,
    /// The characters, row by row.
    cells: Vec<u8>,
    /// The rooms from the start to the current one.
    path: Vec<usize>,
    moves: String,
    rng: Rng,
}

impl MazeGenerator {
    /// `rows` and `columns` must be odd, and at least 3.
    pub fn new(rows: usize, columns: usize, rng: Rng) -> Self {
        let cells = vec![WALL; rows * columns];
        let mut maze = Self { rows, columns, cells, path: Vec::new(), moves: String::new(), rng };
        maze.enter(maze.start());
        maze
    }

    fn start(&self) -> usize {
        self.columns + 1
    }

    fn goal(&self) -> usize {
        self.cells.len() - self.columns - 2
    }

    fn enter(&mut self, room: usize) {
        self.cells[room] = OPEN;
        self.path.push(room);
        if room == self.goal() {
            // Each room is entered once, so the path is now the only route to the goal.
            let moves = self.path.windows(2).map(|rooms| self.moves_between(rooms[0], rooms[1]));
            self.moves = moves.collect();
        }
    }

    fn moves_between(&self, from: usize, to: usize) -> &'static str {
        match (to > from, to.abs_diff(from) == 2) {
            (true, true) => "RR",
            (false, true) => "LL",
            (true, false) => "DD",
            (false, false) => "UU",
        }
    }

    fn unvisited_neighbours(&self, room: usize) -> ArrayVec<usize, 4> {
        let (row, column) = (room / self.columns, room % self.columns);
        let neighbours = [
            (row > 1).then(|| room - 2 * self.columns),
            (row + 2 < self.rows).then(|| room + 2 * self.columns),
            (column > 1).then(|| room - 2),
            (column + 2 < self.columns).then(|| room + 2),
        ];
        neighbours.into_iter().flatten().filter(|&next| self.cells[next] == WALL).collect()
    }

    fn finish(&mut self) -> GeneratedMaze {
        let (start, goal) = (self.start(), self.goal());
        self.cells[goal] = b'G';
        self.cells[start] = b'S';
        let cell = |index: usize| Cell::new(index / self.columns, index % self.columns);
        let rows = self.cells.chunks(self.columns);
        GeneratedMaze {
            grid: rows.map(|row| String::from_utf8_lossy(row).into_owned()).collect(),
            start: cell(start),
            goal: cell(goal),
            moves: std::mem::take(&mut self.moves),
        }
    }
}

impl Generator for MazeGenerator {
    type Puzzle = GeneratedMaze;

    fn advance(&mut self, ticks: u64) -> Poll<Result<GeneratedMaze, Infeasibility>> {
        for _ in 0..ticks.div_ceil(STEP_TICKS) {
            let Some(&room) = self.path.last() else { return Poll::Ready(Ok(self.finish())) };
            let neighbours = self.unvisited_neighbours(room);
            if neighbours.is_empty() {
                self.path.pop();
            } else {
                let next = neighbours[self.rng.below(neighbours.len())];
                self.cells[room.midpoint(next)] = OPEN;
                self.enter(next);
            }
        }
        Poll::Pending
    }
}
