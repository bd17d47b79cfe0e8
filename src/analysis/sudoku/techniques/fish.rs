//! Fish: if a value's places in N rows lie in N columns, the rest of those columns cannot hold it,
//! and likewise with rows and columns exchanged. N is 2 for an X-wing, 3 for a swordfish and 4 for
//! a jellyfish.

use super::subsets::find_hall_set;
use crate::analysis::bits::bits;
use crate::analysis::sudoku::{Board, Finding, Masks, Pattern};
use crate::analysis::{Rating, Technique};

pub fn find<const SIZE: u32>(board: &Board, rating: Rating) -> Option<Finding> {
    let (rows, columns) = (board.layout.rows(), board.layout.columns());
    [(rows.clone(), columns.clone()), (columns, rows)].into_iter().find_map(|(bases, covers)| {
        (0..board.layout.side).find_map(|value| {
            let places: Masks = bases.clone().map(|base| board.positions(base, value)).collect();
            find_hall_set(&places, SIZE, &mut |chosen, crossed| {
                let covers = bits(crossed).map(|index| covers.start + index);
                let rest =
                    covers.clone().flat_map(|line| board.candidates_at(line, !chosen, value));
                Finding::eliminating(Technique::Fish, rating, rest.collect(), || Pattern::Fish {
                    value,
                    bases: bits(chosen).map(|index| bases.start + index).collect(),
                    covers: covers.collect(),
                })
            })
        })
    })
}
