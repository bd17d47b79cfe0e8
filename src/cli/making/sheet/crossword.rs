//! Draws a numbered crossword grid. A puzzle shows the theme, and an answer the whole fill.

use super::figure::{ANSWER_INK, Figure, INK, centre_of_index};
use crate::formats::crossword::{slots_of, split_rows};
use crate::schema::Crossword;
use crate::schema::solution::Kind;

const LINE_WIDTH: f64 = 0.03;
const LETTER_SIZE: f64 = 0.55;
const NUMBER_SIZE: f64 = 0.26;

pub fn draw(puzzle: &Crossword, answers: &[&Kind]) -> Figure {
    let given = split_rows(&puzzle.grid);
    let shown = if let [Kind::Crossword(fill)] = answers { &fill.grid } else { &puzzle.grid };
    let (rows, columns) = (given.len(), given.first().map_or(1, Vec::len));
    let mut figure = Figure::new(rows, columns);
    for (index, (given, shown)) in given.concat().iter().zip(split_rows(shown).concat()).enumerate()
    {
        let centre = centre_of_index(index, columns);
        match shown.as_str() {
            "#" => figure.fill_cell(centre, INK),
            "." => {}
            _ => figure.label(
                centre,
                LETTER_SIZE,
                if *given == shown { INK } else { ANSWER_INK },
                &shown,
            ),
        }
    }
    let mut slots = slots_of(&puzzle.grid, puzzle);
    slots.dedup_by_key(|slot| slot.name.number);
    for slot in slots {
        let (x, y) = (f64::from(slot.cells[0].column), f64::from(slot.cells[0].row));
        let corner = (x + 2.0 * LINE_WIDTH, y + NUMBER_SIZE * 0.65);
        figure.caption(corner, NUMBER_SIZE, &slot.name.number.to_string());
    }
    let (width, height) = (figure.width, figure.height);
    let across = (0..=rows).map(|row| [(0.0, row as f64), (width, row as f64)]);
    let down = (0..=columns).map(|column| [(column as f64, 0.0), (column as f64, height)]);
    figure.segments(across.chain(down), LINE_WIDTH);
    figure
}
