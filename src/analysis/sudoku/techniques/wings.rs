//! Wings: N cells with N values between them, in which every value but one can occur at most once.
//! So that value occurs, and a cell that sees all its places in the wing cannot hold it.

use super::subsets::{find_union, marks_of};
use crate::analysis::bits::{bits, only_bit};
use crate::analysis::sudoku::{Board, Finding, Pattern};
use crate::analysis::{Rating, Technique};

/// A pivot with candidates XY sees two pincers with XZ and YZ.
pub fn xy_wing(board: &Board, rating: Rating) -> Option<Finding> {
    with_pivot(board, Technique::XyWing, rating, 2)
}

/// The same with XYZ in the pivot.
pub fn xyz_wing(board: &Board, rating: Rating) -> Option<Finding> {
    with_pivot(board, Technique::XyzWing, rating, 3)
}

fn with_pivot(board: &Board, technique: Technique, rating: Rating, size: u32) -> Option<Finding> {
    let bivalue = cells_with(board, 2);
    let mut pincers = Vec::new();
    for pivot in cells_with(board, size) {
        let marks = board.marks(pivot);
        let fits = |cell| (board.marks(cell) & marks).count_ones() == size - 1;
        pincers.clear();
        pincers
            .extend(bivalue.iter().filter(|&&cell| fits(cell) && board.layout.sees(pivot, cell)));
        for (index, &second) in pincers.iter().enumerate() {
            for &first in &pincers[..index] {
                let (one, other) = (board.marks(first), board.marks(second));
                if let Some(value) = only_bit(one & other)
                    && one | other == marks | 1 << value
                    && let Some(found) =
                        wing(board, technique, rating, &[pivot, first, second], value)
                {
                    return Some(found);
                }
            }
        }
    }
    None
}

/// Three cells of a unit have the candidates WXYZ, and a cell with WZ sees each W among them.
pub fn wxyz_wing(board: &Board, rating: Rating) -> Option<Finding> {
    let (layout, bivalue) = (board.layout, cells_with(board, 2));
    (0..layout.units.len()).find_map(|unit| {
        find_union(&marks_of(board, unit), 3, 4, &mut |positions, values| {
            let group = layout.cells_at(unit, positions);
            bivalue.iter().filter(|&&cell| board.marks(cell) & !values == 0).find_map(|&cell| {
                let unseen = positions & !layout.seen_from(cell, unit);
                let is_link = |&value: &usize| board.positions(unit, value) & unseen == 0;
                let link = bits(board.marks(cell)).find(is_link)?;
                let value = only_bit(board.marks(cell) & !(1 << link))?;
                let cells: Vec<_> = group.clone().chain([cell]).collect();
                wing(board, Technique::WxyzWing, rating, &cells, value)
            })
        })
    })
}

fn wing(
    board: &Board,
    technique: Technique,
    rating: Rating,
    cells: &[usize],
    value: usize,
) -> Option<Finding> {
    let places = cells.iter().copied().filter(|&cell| board.marks(cell) >> value & 1 == 1);
    let pattern = || Pattern::Wing { cells: cells.to_vec(), value };
    Finding::eliminating(technique, rating, board.seeing_all(value, places), pattern)
}

fn cells_with(board: &Board, candidates: u32) -> Vec<usize> {
    board.cells().filter(|&cell| board.marks(cell).count_ones() == candidates).collect()
}
