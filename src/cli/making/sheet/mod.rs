//! A printable SVG sheet of puzzles or of their answers. It is one A4 page wide, and a whole number
//! of pages high, and no puzzle crosses from one page to the next.

mod boards;
mod crossword;
mod figure;
mod sudoku;

use self::figure::Figure;
use super::puzzle_text::{Content, title};
use crate::cli::error::{CliError, Result};
use crate::schema::Puzzle;
use crate::schema::problem::Kind;

pub const MAX_SHEET_PUZZLES: i32 = 1_000;

/// In millimetres.
const PAGE_WIDTH: f64 = 210.0;
const PAGE_HEIGHT: f64 = 297.0;
const MARGIN: f64 = 12.0;
const PADDING: f64 = 4.0;
const TITLE_HEIGHT: f64 = 7.0;
const MAX_CELL_SIZE: f64 = 16.0;

/// Puzzles of at most this many cells each way are printed six to a page, and others one.
const MAX_SMALL_SIDE: f64 = 12.0;

pub struct Sheet {
    content: Content,
    figures: Vec<(String, Figure)>,
}

impl Sheet {
    pub fn new(content: Content) -> Self {
        Self { content, figures: Vec::new() }
    }

    pub fn add(&mut self, puzzle: &Puzzle) -> Result<()> {
        let solutions = puzzle.solutions.iter().filter(|_| self.content == Content::Answer);
        let answers: Vec<_> = solutions.filter_map(|solution| solution.kind.as_ref()).collect();
        let figure = match puzzle.problem.as_ref().and_then(|problem| problem.kind.as_ref()) {
            Some(Kind::Sudoku(puzzle)) => sudoku::draw(puzzle, &answers),
            Some(Kind::RegionQueens(puzzle)) => boards::region_queens(puzzle, &answers),
            Some(Kind::WordHunt(puzzle)) => boards::word_search(puzzle, &answers),
            Some(Kind::Maze(puzzle)) => boards::maze(puzzle, &answers),
            Some(Kind::Crossword(puzzle)) => crossword::draw(puzzle, &answers),
            _ => return Err(CliError::new("this kind of puzzle cannot be drawn as SVG")),
        };
        self.figures.push((title(puzzle), figure));
        Ok(())
    }

    pub fn to_svg(&self) -> String {
        let is_small =
            |(_, figure): &(_, Figure)| figure.width.max(figure.height) <= MAX_SMALL_SIDE;
        let shares_pages = self.figures.len() > 1 && self.figures.iter().all(is_small);
        let (across, down) = if shares_pages { (2, 3) } else { (1, 1) };
        let slot_width = (PAGE_WIDTH - 2.0 * MARGIN) / across as f64;
        let slot_height = (PAGE_HEIGHT - 2.0 * MARGIN) / down as f64;
        let height = PAGE_HEIGHT * self.figures.len().div_ceil(across * down) as f64;

        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{PAGE_WIDTH}mm\" \
             height=\"{height}mm\" viewBox=\"0 0 {PAGE_WIDTH} {height}\" font-family=\"sans-serif\">\n\
             <style>@page {{ size: A4; margin: 0 }}</style>\n\
             <rect width=\"{PAGE_WIDTH}\" height=\"{height}\" fill=\"white\"/>\n"
        );
        for (index, (title, figure)) in self.figures.iter().enumerate() {
            let (page, row, column) =
                (index / (across * down), index / across % down, index % across);
            let scale = ((slot_width - 2.0 * PADDING) / figure.width)
                .min((slot_height - PADDING - TITLE_HEIGHT) / figure.height)
                .min(MAX_CELL_SIZE);
            let left =
                MARGIN + slot_width * column as f64 + (slot_width - scale * figure.width) / 2.0;
            let top = PAGE_HEIGHT * page as f64 + MARGIN + slot_height * row as f64 + TITLE_HEIGHT;
            svg += &format!(
                "<g transform=\"translate({left:.2} {top:.2})\">\n\
                 <text y=\"-2\" font-size=\"3.6\">{title}</text>\n\
                 <g transform=\"scale({scale:.4})\">\n{}</g>\n</g>\n",
                figure.elements
            );
        }
        svg + "</svg>\n"
    }
}
