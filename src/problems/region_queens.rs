//! Region queens: place one queen in each row, column and region, so that no two queens touch.
//!
//! It is solved by reduction to exact cover. Each cell is a subset that covers its row, its column
//! and its region. Two cells touch exactly when they share a 2x2 block, so the blocks are the
//! secondary items.

use std::collections::HashMap;
use std::sync::Arc;

use super::Drawing;
use super::exact_cover::{AlgorithmX, ColouredItem, CoverDecoder, CoverMatrix};
use crate::grid::{Cell, Grid};
use crate::input::TextError;
use crate::search::{Assignment, Simd};
use crate::words::normalise;

const MAX_SIDE: usize = 64;

/// A solution: the queen's row in each column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegionPlacement {
    pub rows: Vec<u32>,
}

#[derive(Debug)]
pub struct RegionMap {
    side: usize,
    regions: Vec<u16>,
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
        Ok(Self { side, regions })
    }

    pub fn into_search(self, simd: Simd) -> AlgorithmX<Self> {
        let side = self.side;
        let mut matrix = CoverMatrix::new(3 * side, (side + 1) * (side + 1));
        for (index, &region) in self.regions.iter().enumerate() {
            let (row, column) = (index / side, index % side);
            // The blocks are numbered after the primary items, by the corner at their centre.
            let top_left = 3 * side + row * (side + 1) + column;
            let bottom_left = top_left + side + 1;
            let items = [
                region.into(),
                side + row,
                2 * side + column,
                top_left,
                top_left + 1,
                bottom_left,
                bottom_left + 1,
            ];
            matrix
                .add_subset(&items.map(ColouredItem::uncoloured))
                .expect("the items of a cell are distinct and in range");
        }
        AlgorithmX::new(Arc::new(matrix), Arc::new(self), simd)
    }

    fn cell(&self, subset: u32) -> Cell {
        let side = self.side as u32;
        Cell { row: subset / side, column: subset % side }
    }
}

impl CoverDecoder for RegionMap {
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
