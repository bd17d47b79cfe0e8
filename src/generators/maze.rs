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

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::generators::finish;

    type Position = (usize, usize);

    fn generate(rows: usize, columns: usize, seed: u64, ticks: u64) -> GeneratedMaze {
        finish(MazeGenerator::new(rows, columns, Rng::new(seed)), ticks).unwrap()
    }

    fn neighbours((row, column): Position) -> [Position; 4] {
        [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
    }

    /// Counts the cells below `cell` in the tree, and would not end if there were a cycle.
    fn tree_size(open: &HashSet<Position>, cell: Position, parent: Position) -> usize {
        let children = neighbours(cell).into_iter().filter(|c| *c != parent && open.contains(c));
        1 + children.map(|child| tree_size(open, child, cell)).sum::<usize>()
    }

    #[test]
    fn the_open_cells_form_a_tree_and_the_route_reaches_the_goal() {
        let mut random = fastrand::Rng::with_seed(1);
        for seed in 0..200 {
            let (rows, columns) = (2 * random.usize(1..12) + 1, 2 * random.usize(1..12) + 1);
            let maze = generate(rows, columns, seed, 1_000_000);
            assert_eq!(maze.grid, generate(rows, columns, seed, 1).grid);
            let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
            let open: HashSet<_> =
                cells.clone().filter(|&(r, c)| maze.grid[r].as_bytes()[c] != WALL).collect();
            assert!(cells.filter(|(r, c)| r % 2 == 1 && c % 2 == 1).all(|c| open.contains(&c)));
            let links = open.iter().flat_map(|&cell| neighbours(cell)).filter(|c| open.contains(c));
            assert_eq!(links.count() / 2, open.len() - 1);
            assert_eq!(tree_size(&open, (1, 1), (0, 0)), open.len());

            let end = maze.moves.chars().fold((1, 1), |cell, step| {
                let next = neighbours(cell)["UDLR".find(step).unwrap()];
                assert!(open.contains(&next));
                next
            });
            assert_eq!(Cell::new(end.0, end.1), maze.goal);
        }
    }
}
