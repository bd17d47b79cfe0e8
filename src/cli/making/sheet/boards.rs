//! Draws region queens, word searches and mazes. `answers` is empty on a sheet of puzzles.

use unicode_width::UnicodeWidthStr;

use super::figure::{ANSWER_INK, Figure, INK, THICK, centre, centre_of_index};
use crate::cli::making::puzzle_text::route_cells;
use crate::cli::outline::{Groups, tiles};
use crate::schema::solution::Kind;
use crate::schema::{Cell, Maze, RegionQueens, WordHunt};

/// Pale colours, which also print as pale greys. The borders alone define the regions.
const REGION_COLOURS: [&str; 12] = [
    "#fde2e2", "#dbeafe", "#dcfce7", "#fef9c3", "#ede9fe", "#ffedd5", "#cffafe", "#fce7f3",
    "#e5e7eb", "#ecfccb", "#e0e7ff", "#f5ebe0",
];
const HIGHLIGHT: &str = "#bcd4f6";

const WORD_SIZE: f64 = 0.45;
const WORD_LINE_HEIGHT: f64 = 0.65;
/// The width of a capital letter, relative to the font's size.
const LETTER_WIDTH: f64 = 0.75;

pub fn region_queens(puzzle: &RegionQueens, answers: &[&Kind]) -> Figure {
    let groups = Groups::of_regions(&puzzle.regions).unwrap_or_default();
    let mut figure = Figure::new(groups.side, groups.side);
    for (index, region) in groups.of_cell.iter().enumerate() {
        let colour = REGION_COLOURS[region % REGION_COLOURS.len()];
        figure.fill_cell(centre_of_index(index, groups.side), colour);
    }
    figure.rule(&groups);
    if let [Kind::RegionQueens(queens)] = answers {
        for (&row, column) in queens.rows.iter().zip(0..) {
            figure.label(centre(&Cell { row, column }), 0.65, ANSWER_INK, "Q");
        }
    }
    figure
}

pub fn word_search(puzzle: &WordHunt, answers: &[&Kind]) -> Figure {
    let tiles = tiles(&puzzle.board);
    let columns = tiles.first().map_or(1, Vec::len);
    let mut figure = Figure::new(tiles.len(), columns);
    for answer in answers {
        if let Kind::WordHunt(found) = answer {
            figure.polyline(found.cells.iter().map(centre), 0.62, HIGHLIGHT);
        }
    }
    for (index, tile) in tiles.concat().into_iter().enumerate() {
        figure.label(centre_of_index(index, columns), 0.6, INK, tile);
    }
    let (right, bottom) = (figure.width, figure.height);
    figure.polyline(
        [(0.0, 0.0), (right, 0.0), (right, bottom), (0.0, bottom), (0.0, 0.0)],
        THICK,
        INK,
    );
    list_words(&mut figure, puzzle.word_list.as_ref().map_or(&[], |list| &list.words));
    figure
}

/// Lists the words in columns below the figure, and enlarges it to hold them.
fn list_words(figure: &mut Figure, words: &[String]) {
    let longest = words.iter().map(|word| word.width()).max().unwrap_or(0);
    let column_width = (longest + 1) as f64 * WORD_SIZE * LETTER_WIDTH;
    figure.width = figure.width.max(column_width);
    let lines = words.len().div_ceil((figure.width / column_width) as usize);
    for (index, word) in words.iter().enumerate() {
        let x = (index / lines) as f64 * column_width;
        let y = figure.height + (index % lines + 1) as f64 * WORD_LINE_HEIGHT;
        figure.caption((x, y), WORD_SIZE, word);
    }
    figure.height += (lines + 1) as f64 * WORD_LINE_HEIGHT;
}

/// Each run of wall characters is drawn as one thin line through their centres.
pub fn maze(puzzle: &Maze, answers: &[&Kind]) -> Figure {
    let (rows, columns) = (puzzle.grid.len(), puzzle.grid.first().map_or(0, String::len));
    let is_wall = |row: usize, column| puzzle.grid[row].as_bytes().get(column) == Some(&b'#');
    let point = |row, column| centre_of_index(row * columns + column, columns);
    let mut walls = Vec::new();
    for row in 0..rows {
        let runs = runs(columns, |column| is_wall(row, column));
        walls.extend(runs.map(|run| run.map(|column| point(row, column))));
    }
    for column in 0..columns {
        let runs = runs(rows, |row| is_wall(row, column));
        walls.extend(runs.map(|run| run.map(|row| point(row, column))));
    }
    let mut figure = Figure::new(rows, columns);
    figure.segments(walls, 0.2);
    if let [Kind::Maze(route)] = answers {
        let cells = route_cells(puzzle, &route.moves).into_iter();
        figure.polyline(cells.map(|(row, column)| centre(&Cell { row, column })), 0.7, HIGHLIGHT);
    }
    for (cell, mark) in [(puzzle.start, "S"), (puzzle.goal, "G")] {
        figure.label(centre(&cell.unwrap_or_default()), 1.3, INK, mark);
    }
    figure
}

/// The first and last position of each run of two or more for which `is_set` holds.
fn runs(length: usize, is_set: impl Fn(usize) -> bool) -> impl Iterator<Item = [usize; 2]> {
    let mut position = 0;
    std::iter::from_fn(move || {
        let first =
            (position..length.saturating_sub(1)).find(|&at| is_set(at) && is_set(at + 1))?;
        position = (first..length).find(|&at| !is_set(at)).unwrap_or(length);
        Some([first, position - 1])
    })
}
