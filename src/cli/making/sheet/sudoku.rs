//! Draws a Sudoku with its variant rules. `answers` is empty on a sheet of puzzles.

use super::figure::{ANSWER_INK, Figure, INK, Point, THIN, centre, centre_of_index};
use crate::cli::making::sudoku_text::chess_rules;
use crate::cli::outline::{Groups, cell_texts};
use crate::schema::solution::Kind;
use crate::schema::{Cage, Cell, Dot, Line, Sudoku};

const GREY: &str = "#c8c8c8";
const ARROW_GREY: &str = "#808080";
const RENBAN_PURPLE: &str = "#e3c2f0";
const WHISPER_GREEN: &str = "#a8e6b0";

/// The distance of a cage's outline from the sides of its cells.
const CAGE_INSET: f64 = 0.08;

pub fn draw(sudoku: &Sudoku, answers: &[&Kind]) -> Figure {
    let givens = cell_texts(&sudoku.grid);
    let side = givens.len().isqrt();
    let mut figure = Figure::new(side, side);
    draw_lines(&mut figure, sudoku);
    figure.rule(&Groups::of_sudoku(sudoku, side));
    sudoku.cages.iter().for_each(|cage| draw_cage(&mut figure, cage));
    sudoku.dots.iter().for_each(|dot| draw_dot(&mut figure, dot));
    let values = match answers {
        [Kind::Sudoku(solved)] => cell_texts(&solved.grid),
        _ => givens.clone(),
    };
    for (index, (given, value)) in givens.iter().zip(&values).enumerate() {
        let (x, y) = centre_of_index(index, side);
        if value != "." {
            figure.label((x, y), 0.62, if given == value { INK } else { ANSWER_INK }, value);
        } else if let Some(marks) = sudoku.candidates.get(index).filter(|marks| !marks.is_empty()) {
            figure.label((x, y + 0.28), (1.3 / marks.len() as f64).min(0.22), INK, marks);
        }
    }
    for rule in chess_rules(sudoku) {
        figure.caption((0.0, figure.height + 0.4), side as f64 / 30.0, rule);
        figure.height += 0.55;
    }
    figure
}

fn draw_lines(figure: &mut Figure, sudoku: &Sudoku) {
    let points = |line: &Line| line.cells.iter().map(centre).collect::<Vec<_>>();
    if sudoku.diagonals {
        let side = figure.width;
        figure.polyline([(0.0, 0.0), (side, side)], 0.05, GREY);
        figure.polyline([(side, 0.0), (0.0, side)], 0.05, GREY);
    }
    for (lines, colour) in [(&sudoku.renbans, RENBAN_PURPLE), (&sudoku.whispers, WHISPER_GREEN)] {
        lines.iter().for_each(|line| figure.polyline(points(line), 0.2, colour));
    }
    for thermometer in sudoku.thermometers.iter().map(points) {
        thermometer.iter().take(1).for_each(|&bulb| figure.circle(bulb, 0.36, GREY, GREY));
        figure.polyline(thermometer, 0.24, GREY);
    }
    sudoku.arrows.iter().for_each(|arrow| draw_arrow(figure, &points(arrow)));
}

fn draw_arrow(figure: &mut Figure, points: &[Point]) {
    let [.., (from_x, from_y), (x, y)] = *points else { return };
    let heading = (y - from_y).atan2(x - from_x);
    let barb = |turn: f64| (x - 0.3 * (heading + turn).cos(), y - 0.3 * (heading + turn).sin());
    figure.polyline(points.iter().copied(), 2.0 * THIN, ARROW_GREY);
    figure.polyline([barb(-0.5), (x, y), barb(0.5)], 2.0 * THIN, ARROW_GREY);
    figure.circle(points[0], 0.4, "white", ARROW_GREY);
}

fn draw_dot(figure: &mut Figure, dot: &Dot) {
    let [one, other] = [dot.first, dot.second].map(|cell| centre(&cell.unwrap_or_default()));
    if (one.0 - other.0).abs() + (one.1 - other.1).abs() > 1.0 {
        // The dot's position alone would not show which cells it is between.
        figure.polyline([one, other], THIN, INK);
    }
    let middle = (one.0.midpoint(other.0), one.1.midpoint(other.1));
    figure.circle(middle, 0.11, if dot.black { INK } else { "white" }, INK);
}

fn draw_cage(figure: &mut Figure, cage: &Cage) {
    let sides = cage.cells.iter().flat_map(|cell| {
        [(0, 1), (0, -1), (1, 0), (-1, 0)].map(|outward| cage_side(cage, cell, outward))
    });
    figure.dashed_segments(sides.flatten());
    if let Some(first) = cage.first_cell().filter(|_| cage.sum > 0) {
        let (x, y) = centre(first);
        figure.caption((x - 0.38, y - 0.28), 0.24, &cage.sum.to_string());
    }
}

/// The outline along one side of a cell, unless the cage continues there.
fn cage_side(cage: &Cage, cell: &Cell, (out_x, out_y): (i32, i32)) -> Option<[Point; 2]> {
    let has = |x, y| cage.cells.contains(&Cell { row: cell.row + y, column: cell.column + x });
    let end = |(along_x, along_y): (i32, i32)| {
        // The outline turns before the cell's corner, runs straight through it, or turns after it.
        let reach = match (has(along_x, along_y), has(along_x + out_x, along_y + out_y)) {
            (false, _) => 0.5 - CAGE_INSET,
            (true, false) => 0.5,
            (true, true) => 0.5 + CAGE_INSET,
        };
        let offset = |out, along| f64::from(out) * (0.5 - CAGE_INSET) + f64::from(along) * reach;
        let (x, y) = centre(cell);
        (x + offset(out_x, along_x), y + offset(out_y, along_y))
    };
    (!has(out_x, out_y)).then(|| [(out_y, out_x), (-out_y, -out_x)].map(end))
}
