//! Writes a generated puzzle or its answer as text.

use unicode_width::UnicodeWidthStr;

use super::sudoku_text;
use crate::cli::describe::{describe_rating, format_cells};
use crate::cli::outline::tiles;
use crate::schema::problem::Kind;
use crate::schema::{Difficulty, Maze, Puzzle, Solution, WordHunt, solution};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Puzzle,
    Answer,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// Headings and box lines are added.
    Terminal,
    /// A puzzle has a format that its solving command reads.
    Program,
}

pub fn format_puzzle(puzzle: &Puzzle, content: Content, audience: Audience) -> Vec<String> {
    let Some(kind) = puzzle.problem.as_ref().and_then(|problem| problem.kind.as_ref()) else {
        return Vec::new();
    };
    let answers = || puzzle.solutions.iter().flat_map(|solution| format_answer(kind, solution));
    let mut lines = match content {
        // The fill is what a setter wants to see.
        Content::Puzzle if audience == Audience::Terminal && matches!(kind, Kind::Crossword(_)) => {
            spaced(&answers().collect::<Vec<_>>())
        }
        Content::Puzzle => format_problem(kind, audience),
        Content::Answer => answers().collect(),
    };
    if audience == Audience::Terminal {
        lines.insert(0, title(puzzle));
    }
    if puzzle.index > 0 && lines.len() > 1 {
        lines.insert(0, String::new());
    }
    lines
}

/// Such as "Puzzle 2: hard, rating 3.4".
pub fn title(puzzle: &Puzzle) -> String {
    let number = puzzle.index + 1;
    match puzzle.difficulty() {
        Difficulty::Unspecified => format!("Puzzle {number}"),
        level => format!("Puzzle {number}: {}", describe_rating(level, puzzle.rating)),
    }
}

fn format_problem(kind: &Kind, audience: Audience) -> Vec<String> {
    match (kind, audience) {
        (Kind::Sudoku(sudoku), Audience::Terminal) => sudoku_text::draw(sudoku),
        (Kind::Sudoku(sudoku), Audience::Program) => vec![sudoku_text::to_line(sudoku)],
        (Kind::RegionQueens(queens), _) => spaced(&queens.regions),
        (Kind::WordHunt(hunt), _) => word_search(hunt),
        (Kind::Maze(maze), Audience::Terminal) => {
            maze.grid.iter().map(|row| row.replace('#', "█").replace('.', " ")).collect()
        }
        (Kind::Maze(maze), Audience::Program) => maze.grid.clone(),
        (Kind::Crossword(crossword), _) => crossword.grid.clone(),
        _ => Vec::new(),
    }
}

fn format_answer(kind: &Kind, solution: &Solution) -> Vec<String> {
    match (kind, &solution.kind) {
        (_, Some(solution::Kind::Sudoku(solved))) => vec![solved.grid.concat()],
        (_, Some(solution::Kind::RegionQueens(queens))) => {
            let mark = |queen_row, row| if queen_row == row { "Q" } else { "." };
            let line = |row| queens.rows.iter().map(|&queen| mark(queen, row)).collect::<Vec<_>>();
            (0..queens.rows.len() as i32).map(|row| line(row).join(" ")).collect()
        }
        (_, Some(solution::Kind::WordHunt(found))) => {
            vec![format!("{}: {}", found.word, format_cells(&found.cells))]
        }
        (Kind::Maze(maze), Some(solution::Kind::Maze(route))) => mark_route(maze, &route.moves),
        (_, Some(solution::Kind::Crossword(fill))) => fill.grid.clone(),
        _ => Vec::new(),
    }
}

/// Separates the tiles with spaces, and aligns tiles of different widths.
fn spaced(rows: &[String]) -> Vec<String> {
    let tiles = tiles(rows);
    let width = tiles.iter().flatten().map(|tile| tile.width()).max().unwrap_or(0);
    let pad = |tile: &&str| format!("{tile}{}", " ".repeat(width + 1 - tile.width()));
    tiles.iter().map(|row| row.iter().map(pad).collect::<String>().trim_end().to_owned()).collect()
}

fn word_search(hunt: &WordHunt) -> Vec<String> {
    let words = hunt.word_list.as_ref().map(|list| list.words.join(", ")).unwrap_or_default();
    let mut lines = spaced(&hunt.board);
    lines.push(format!("Words: {words}"));
    lines
}

/// The row and the column of each cell of a route, including its ends.
pub fn route_cells(maze: &Maze, moves: &str) -> Vec<(i32, i32)> {
    let start = maze.start.unwrap_or_default();
    let mut cells = vec![(start.row, start.column)];
    for step in moves.chars() {
        let (row, column) = cells[cells.len() - 1];
        cells.push(match step {
            'U' => (row - 1, column),
            'D' => (row + 1, column),
            'L' => (row, column - 1),
            _ => (row, column + 1),
        });
    }
    cells
}

fn mark_route(maze: &Maze, moves: &str) -> Vec<String> {
    let mut rows: Vec<Vec<_>> = maze.grid.iter().map(|row| row.chars().collect()).collect();
    for (row, column) in route_cells(maze, moves) {
        let cell = rows.get_mut(row as usize).and_then(|row| row.get_mut(column as usize));
        if let Some(cell @ '.') = cell {
            *cell = '*';
        }
    }
    rows.into_iter().map(String::from_iter).collect()
}
