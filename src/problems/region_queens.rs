//! Region queens: place one queen in each row, column and region, so that no two queens touch.
//!
//! It is solved by reduction to exact cover. Each cell is a subset that covers its row, its column
//! and its region. Two cells touch exactly when they share a 2x2 block, so the blocks are the
//! secondary items.

use std::collections::HashMap;
use std::sync::Arc;

use super::exact_cover::{AlgorithmX, ColouredItem, CoverDecoder, CoverMatrix};
use super::{Drawing, Infeasibility};
use crate::grid::{Cell, Grid};
use crate::input::TextError;
use crate::search::{Assignment, Simd};
use crate::words::normalise;

pub const MAX_SIDE: usize = 64;

/// A solution: the queen's row in each column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegionPlacement {
    pub rows: Vec<u32>,
}

#[derive(Clone, Debug)]
pub struct RegionMap {
    side: usize,
    regions: Vec<u16>,
    /// In ascending order, without repeats.
    placed: Vec<Cell>,
    /// The cell of each subset. Blocked cells, and those that a placed queen rules out, have none.
    open_cells: Vec<Cell>,
}

/// Parses rows of region names. Also returns the names as a grid, for drawing.
pub fn parse(rows: &[String]) -> Result<(RegionMap, Grid), TextError> {
    let grid = Grid::read(rows, MAX_SIDE * MAX_SIDE)?;
    let side = grid.rows();
    if grid.columns() != side {
        return Err(format!("is {side} by {}, but must be square", grid.columns()).into());
    }
    let (mut numbers, mut regions) = (HashMap::new(), Vec::new());
    for (cell, name) in grid.tiles() {
        if name.is_empty() {
            return Err(cell.error(format!("cell {cell} is in no region")));
        }
        let next = numbers.len() as u16;
        regions.push(*numbers.entry(normalise(name)).or_insert(next));
    }
    Ok((RegionMap::new(side, regions)?, grid))
}

impl RegionMap {
    /// `regions` has the region of each cell in row-major order. It must use every number in
    /// `0..side`, and no other.
    pub fn new(side: usize, regions: Vec<u16>) -> Result<Self, String> {
        if !(1..=MAX_SIDE).contains(&side) {
            return Err(format!("has side {side}, but needs one from 1 to {MAX_SIDE}"));
        }
        if regions.len() != side * side {
            return Err(format!("has {} cells, but needs {}", regions.len(), side * side));
        }
        let count = regions.iter().max().map_or(0, |&last| usize::from(last) + 1);
        if count != side {
            return Err(format!("has {count} regions, but needs {side}: one for each row"));
        }
        let used = regions.iter().fold(0u64, |used, region| used | 1 << region);
        if used.count_ones() as usize != side {
            return Err(format!("region {} has no cell", used.trailing_ones()));
        }
        let open_cells =
            (0..side * side).map(|index| Cell::new(index / side, index % side)).collect();
        Ok(Self { side, regions, placed: Vec::new(), open_cells })
    }

    /// The region of each cell, in row-major order.
    pub fn regions(&self) -> &[u16] {
        &self.regions
    }

    fn region(&self, cell: Cell) -> u16 {
        self.regions[cell.row as usize * self.side + cell.column as usize]
    }

    /// Why two different cells cannot both have a queen, if they cannot.
    fn conflict(&self, one: Cell, other: Cell) -> Option<&'static str> {
        let (rows, columns) = (one.row.abs_diff(other.row), one.column.abs_diff(other.column));
        match (rows, columns) {
            (0, _) => Some("are in the same row"),
            (_, 0) => Some("are in the same column"),
            (1, 1) => Some("touch"),
            _ => (self.region(one) == self.region(other)).then_some("are in the same region"),
        }
    }

    /// Places queens and blocks cells, which must be on the board. Fails if that breaks the rules.
    pub fn restrict(
        &mut self,
        mut placed: Vec<Cell>,
        mut blocked: Vec<Cell>,
    ) -> Result<(), Infeasibility> {
        placed.sort_unstable();
        placed.dedup();
        blocked.sort_unstable();
        for (index, &queen) in placed.iter().enumerate() {
            if blocked.binary_search(&queen).is_ok() {
                return Err(Infeasibility::new(
                    format!("The queen at {queen} is on a blocked cell."),
                    [queen],
                ));
            }
            let conflict = |&other: &Cell| Some((other, self.conflict(other, queen)?));
            if let Some((other, reason)) = placed[..index].iter().find_map(conflict) {
                return Err(Infeasibility::new(
                    format!("The queens at {other} and {queen} {reason}."),
                    [other, queen],
                ));
            }
        }
        let is_open = |cell: &Cell| {
            blocked.binary_search(cell).is_err()
                && placed.iter().all(|&queen| self.conflict(queen, *cell).is_none())
        };
        self.open_cells = self.open_cells.iter().copied().filter(is_open).collect();
        self.placed = placed;
        Ok(())
    }

    pub fn into_search(self, simd: Simd) -> AlgorithmX<Self> {
        let side = self.side;
        let lines = |cell: Cell| {
            [self.region(cell).into(), side + cell.row as usize, 2 * side + cell.column as usize]
        };
        // The regions, rows and columns that have a placed queen are not items.
        let taken: Vec<usize> = self.placed.iter().flat_map(|&queen| lines(queen)).collect();
        let item = |line: usize| line - taken.iter().filter(|&&other| other < line).count();
        let primary = 3 * side - taken.len();
        let mut matrix = CoverMatrix::new(primary, (side + 1) * (side + 1));
        for &cell in &self.open_cells {
            // The blocks are numbered after the primary items, by the corner at their centre.
            let top_left = primary + cell.row as usize * (side + 1) + cell.column as usize;
            let bottom_left = top_left + side + 1;
            let [region, row, column] = lines(cell).map(item);
            let items = [region, row, column, top_left, top_left + 1, bottom_left, bottom_left + 1];
            matrix
                .add_subset(&items.map(ColouredItem::uncoloured))
                .expect("the items of a cell are distinct and in range");
        }
        AlgorithmX::new(Arc::new(matrix), Arc::new(self), simd)
    }

    fn cell(&self, subset: u32) -> Cell {
        self.open_cells[subset as usize]
    }
}

impl CoverDecoder for RegionMap {
    type Solution = RegionPlacement;

    fn assignment(&self, subset: u32, emit: impl FnOnce(Assignment<'_>)) {
        emit(Assignment::in_cell(self.cell(subset), "Q"));
    }

    fn initial_assignments(&self, mut emit: impl FnMut(Assignment<'_>)) {
        self.placed.iter().for_each(|&queen| emit(Assignment::in_cell(queen, "Q")));
    }

    fn solution(&self, chosen: &[u32]) -> RegionPlacement {
        let mut rows = vec![0; self.side];
        chosen
            .iter()
            .map(|&subset| self.cell(subset))
            .chain(self.placed.iter().copied())
            .for_each(|queen| rows[queen.column as usize] = queen.row);
        RegionPlacement { rows }
    }

    /// Omits the names of the regions, because one of them may be Q.
    fn picture(&self, chosen: &[u32]) -> Vec<String> {
        let rows = self.solution(chosen).rows;
        Drawing::new(rows.len(), rows.len(), |cell| {
            if rows[cell.column as usize] == cell.row { "Q" } else { "" }
        })
        .lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::blocking::{count, solve};
    use crate::search::{Budget, Objective};

    #[test]
    fn a_map_built_from_region_numbers_is_solved() {
        let regions = [[0, 0, 0, 1], [2, 0, 0, 1], [2, 2, 3, 1], [2, 2, 3, 3]].concat();
        let search = RegionMap::new(4, regions).unwrap().into_search(Simd::detect());
        let listed = solve(search.clone(), Objective::Satisfy, Budget::UNLIMITED);
        assert_eq!(listed.solutions, [RegionPlacement { rows: vec![2, 0, 3, 1] }]);
        assert_eq!(count(search, Objective::Satisfy, Budget::UNLIMITED).totals.solutions, 1);
    }

    #[test]
    fn the_constructor_rejects_a_bad_side_length_or_region() {
        let error = |side, regions| RegionMap::new(side, regions).unwrap_err();
        assert_eq!(error(0, vec![]), "has side 0, but needs one from 1 to 64");
        assert_eq!(error(2, vec![0, 1]), "has 2 cells, but needs 4");
        assert_eq!(error(2, vec![0, 1, 2, 2]), "has 3 regions, but needs 2: one for each row");
        assert_eq!(error(2, vec![1; 4]), "region 0 has no cell");
    }
}
