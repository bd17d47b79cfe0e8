//! Sudoku with other boxes, pencil marks or extra rules, which is solved as a constraint model.
//!
//! A cell is its index in row-major order, and is also its variable in the model. The variables
//! count their values from 1, as sums do.

mod implied_sums;
mod model;

use super::puzzle::symbol;
use super::{SolvedGrid, SudokuPuzzle};
use crate::constraints::{Culprit, Model, ModelDecoder, VarId};
use crate::grid::Cell;
use crate::problems::{Drawing, Infeasibility};

pub const VARIANT_SIDES: std::ops::RangeInclusive<usize> = 4..=25;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct VariantSudoku {
    pub side: usize,
    /// With values from 0.
    pub givens: Vec<Option<u8>>,
    /// The box or jigsaw region of each cell, from 0. Each has `side` cells.
    pub regions: Vec<u8>,
    /// The pencil marks of each cell, with bit 0 for the value 1.
    pub candidates: Vec<u32>,
    pub diagonals: bool,
    pub anti_knight: bool,
    pub anti_king: bool,
    pub cages: Vec<Cage>,
    pub thermometers: Vec<Vec<usize>>,
    /// The first cell of each is the sum of the others.
    pub arrows: Vec<Vec<usize>>,
    pub renbans: Vec<Vec<usize>>,
    pub whispers: Vec<Vec<usize>>,
    pub dots: Vec<Dot>,
}

/// Its cells are all different.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cage {
    pub cells: Vec<usize>,
    pub sum: Option<u32>,
}

/// The two values are consecutive or, if the dot is black, one is twice the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dot {
    pub cells: [usize; 2],
    pub is_black: bool,
}

impl VariantSudoku {
    /// An empty grid with boxes and no other rule. `box_rows` must divide `side`.
    pub fn with_boxes(side: usize, box_rows: usize) -> Self {
        let box_of =
            |cell: usize| cell / side / box_rows * box_rows + cell % side / (side / box_rows);
        Self {
            side,
            givens: vec![None; side * side],
            regions: (0..side * side).map(|cell| box_of(cell) as u8).collect(),
            candidates: vec![(1 << side) - 1; side * side],
            ..Self::default()
        }
    }

    /// The height of the squarest boxes that are at least as wide as they are high. It is 1 for a
    /// prime side.
    pub fn usual_box_rows(side: usize) -> usize {
        (1..=side.isqrt()).rfind(|&rows| side.is_multiple_of(rows)).unwrap_or(1)
    }

    /// Whether it has a rule besides its rows, columns, regions and pencil marks.
    pub fn has_extra_rules(&self) -> bool {
        let lines = [&self.thermometers, &self.arrows, &self.renbans, &self.whispers];
        self.diagonals
            || self.anti_knight
            || self.anti_king
            || !(self.cages.is_empty() && self.dots.is_empty())
            || lines.iter().any(|lines| !lines.is_empty())
    }

    /// The same puzzle as a plain one, if it has a usual side, the usual boxes and only givens.
    pub fn to_classic(&self) -> Option<SudokuPuzzle> {
        let classic = Self {
            givens: self.givens.clone(),
            ..Self::with_boxes(self.side, Self::usual_box_rows(self.side))
        };
        (*self == classic).then(|| SudokuPuzzle::new(self.side, classic.givens).ok())?
    }

    pub fn position(&self, cell: usize) -> Cell {
        Cell::new(cell / self.side, cell % self.side)
    }

    /// The groups that contain every value once, each with the name of its kind.
    pub fn units(&self) -> Vec<(&'static str, Vec<usize>)> {
        let side = self.side;
        let line =
            |first: usize, step: usize| (0..side).map(|index| first + index * step).collect();
        let mut regions = vec![Vec::with_capacity(side); side];
        self.regions
            .iter()
            .enumerate()
            .for_each(|(cell, &region)| regions[usize::from(region)].push(cell));
        let diagonals =
            [(0, side + 1), (side - 1, side - 1)].into_iter().filter(|_| self.diagonals);
        ((0..side).map(|row| ("row", line(row * side, 1))))
            .chain((0..side).map(|column| ("column", line(column, side))))
            .chain(regions.into_iter().map(|cells| ("region", cells)))
            .chain(diagonals.map(|(first, step)| ("diagonal", line(first, step))))
            .collect()
    }

    /// The pairs of cells that must differ because of a knight's or a king's move.
    pub fn chess_pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let knight = [(1, -2), (1, 2), (2, -1), (2, 1)].into_iter().filter(|_| self.anti_knight);
        let king = [(1, -1), (1, 1)].into_iter().filter(|_| self.anti_king);
        let side = self.side;
        knight.chain(king).flat_map(move |(down, across): (usize, isize)| {
            (0..side * (side - down)).filter_map(move |cell| {
                let column =
                    (cell % side).checked_add_signed(across).filter(|&column| column < side)?;
                Some([cell, (cell / side + down) * side + column])
            })
        })
    }

    /// A given that its pencil marks exclude, or two equal givens that must differ.
    pub fn conflict(&self) -> Option<Infeasibility> {
        let given = |cell: usize| self.givens[cell];
        let is_excluded = |&cell: &usize| {
            given(cell).is_some_and(|value| self.candidates[cell] >> value & 1 == 0)
        };
        if let Some(cell) = (0..self.givens.len()).find(is_excluded).map(|cell| self.position(cell))
        {
            return Some(Infeasibility::new(
                format!("The pencil marks of {cell} exclude its given."),
                [cell],
            ));
        }
        self.givens.iter().flatten().next()?;
        let units =
            self.units().into_iter().map(|(kind, cells)| (format!("in the same {kind}"), cells));
        let cages =
            self.cages.iter().map(|cage| ("in the same cage".to_owned(), cage.cells.clone()));
        let moves = self.chess_pairs().map(|pair| ("a chess move apart".to_owned(), pair.to_vec()));
        units.chain(cages).chain(moves).find_map(|(relation, cells)| {
            let mut holders = [None; *VARIANT_SIDES.end()];
            cells.iter().find_map(|&cell| {
                let value = usize::from(given(cell)?);
                let pair = [holders[value].replace(cell)?, cell].map(|cell| self.position(cell));
                let (first, second, value) = (pair[0], pair[1], symbol(value));
                Some(Infeasibility::new(
                    format!("{first} and {second} are both {value}, and are {relation}."),
                    pair,
                ))
            })
        })
    }

    /// Explains a conflict that propagation has found before any choice.
    pub fn explain(&self, culprit: Culprit, model: &Model) -> Infeasibility {
        let position = |variable: VarId| self.position(variable as usize);
        match culprit {
            Culprit::Variable(cell) => Infeasibility::new(
                format!("No value is left for {}.", position(cell)),
                [position(cell)],
            ),
            Culprit::Constraint(index) => {
                let cells = model.scope(index).into_iter().map(position);
                Infeasibility::new("The rules cannot all be met in these cells.", cells)
            }
        }
    }

    pub fn draw(&self) -> Drawing {
        let given = |cell: Cell| self.givens[cell.row as usize * self.side + cell.column as usize];
        Drawing::new(self.side, self.side, |cell| {
            given(cell).map_or("", |value| symbol(value.into()))
        })
    }
}

impl ModelDecoder for VariantSudoku {
    type Solution = SolvedGrid;

    fn solution(&self, values: &[i64]) -> SolvedGrid {
        SolvedGrid { values: values.iter().map(|&value| value as u8 - 1).collect() }
    }

    fn picture(&self, values: &[i64]) -> Vec<String> {
        self.solution(values).picture()
    }

    fn cell(&self, variable: VarId) -> Option<Cell> {
        Some(self.position(variable as usize))
    }

    fn value_text(&self, value: i64) -> String {
        symbol(value as usize - 1).to_owned()
    }
}
