//! Region queens: one in each row, column and region, and no two touching.
//!
//! It is an exact cover. A cell is a subset that covers its row, its column and its region, and two
//! cells touch exactly when they share a 2x2 block, so the blocks are the secondary items.

use std::collections::HashMap;
use std::sync::Arc;

use super::Drawing;
use super::exact_cover::{Cover, Matrix, Meaning, Use};
use crate::grid::{Cell, Grid};
use crate::search::{Assignment, Simd};
use crate::words::normalise;

const MAX_SIDE: usize = 64;

/// A solution: the queen's row in each column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegionPlacement {
    pub rows: Vec<u32>,
}

pub struct Regions {
    pub grid: Grid,
    /// Each cell's region, row by row.
    numbers: Vec<usize>,
}

impl Regions {
    pub fn read(rows: &[String]) -> Result<Self, String> {
        let grid = Grid::read(rows, MAX_SIDE * MAX_SIDE)?;
        let side = grid.rows();
        if grid.columns() != side {
            return Err(format!("is {side} by {}, but must be square", grid.columns()));
        }
        let (mut names, mut numbers) = (HashMap::new(), Vec::new());
        for (cell, name) in grid.tiles() {
            if name.is_empty() {
                return Err(format!("cell {cell} is in no region"));
            }
            let next = names.len();
            numbers.push(*names.entry(normalise(name)).or_insert(next));
        }
        if names.len() != side {
            return Err(format!("has {} regions, but needs {side}: one for each row", names.len()));
        }
        Ok(Self { grid, numbers })
    }

    pub fn into_search(self, simd: Simd) -> Cover<Self> {
        let side = self.grid.rows();
        let mut matrix = Matrix::new(3 * side, (side + 1) * (side + 1));
        for (index, region) in self.numbers.iter().enumerate() {
            let (row, column) = (index / side, index % side);
            let blocks = [0, 1, side + 1, side + 2]
                .map(|offset| 3 * side + row * (side + 1) + column + offset);
            matrix.add_subset(
                [*region, side + row, 2 * side + column].into_iter().chain(blocks).map(Use::plain),
            );
        }
        Cover::new(Arc::new(matrix), Arc::new(self), simd)
    }

    fn cell(&self, subset: u32) -> Cell {
        let side = self.grid.rows() as u32;
        Cell { row: subset / side, column: subset % side }
    }
}

impl Meaning for Regions {
    type Solution = RegionPlacement;

    fn assignment(&self, subset: u32, emit: impl FnOnce(Assignment<'_>)) {
        emit(Assignment { cell: Some(self.cell(subset)), value: "Q" });
    }

    fn solution(&self, chosen: &[u32]) -> RegionPlacement {
        let mut rows = vec![0; chosen.len()];
        chosen
            .iter()
            .map(|&subset| self.cell(subset))
            .for_each(|queen| rows[queen.column as usize] = queen.row);
        RegionPlacement { rows }
    }

    /// Without the regions' names, one of which may be Q.
    fn picture(&self, chosen: &[u32]) -> Vec<String> {
        let rows = self.solution(chosen).rows;
        Drawing::new(rows.len(), rows.len(), |cell| {
            if rows[cell.column as usize] == cell.row { "Q" } else { "" }
        })
        .lines
    }
}
