//! Locked candidates: if a value's places in one unit (the base) all lie in another (the cover),
//! the rest of the cover cannot hold it. The base is a box for pointing, and a line for claiming.
//!
//! The direct forms at once leave a hidden single in another unit of the base's kind.

use std::ops::Range;

use crate::analysis::bits::only_bit;
use crate::analysis::sudoku::layout::Crossing;
use crate::analysis::sudoku::{Board, Candidate, Finding, Pattern};
use crate::analysis::{Rating, Technique};

pub fn pointing<const DIRECT: bool>(board: &Board, rating: Rating) -> Option<Finding> {
    find::<DIRECT>(board, Technique::Pointing, rating, board.layout.boxes())
}

pub fn claiming<const DIRECT: bool>(board: &Board, rating: Rating) -> Option<Finding> {
    let lines = board.layout.rows().start..board.layout.units.len();
    find::<DIRECT>(board, Technique::Claiming, rating, lines)
}

fn find<const DIRECT: bool>(
    board: &Board,
    technique: Technique,
    rating: Rating,
    bases: Range<usize>,
) -> Option<Finding> {
    for base in bases {
        let values = board.positions_by_value(base).iter().enumerate();
        for (value, &positions) in values.filter(|(_, positions)| **positions != 0) {
            for &Crossing { other: cover, here, there } in &board.layout.units[base].crossings {
                if positions & !here != 0 || board.positions(cover, value) & !there == 0 {
                    continue;
                }
                let (targets, placement) = match DIRECT {
                    false => (!there, None),
                    true => match following_single(board, base, cover, value) {
                        Some((targets, single)) => (targets & !there, Some(single)),
                        None => continue,
                    },
                };
                let eliminations = board.candidates_at(cover, targets, value).collect();
                let pattern = Pattern::Locked { value, base, cover };
                return Some(Finding { technique, rating, pattern, eliminations, placement });
            }
        }
    }
    None
}

/// A hidden single that the eliminations leave, with the positions in `cover` that it depends on.
fn following_single(
    board: &Board,
    base: usize,
    cover: usize,
    value: usize,
) -> Option<(u32, Candidate)> {
    let units = &board.layout.units;
    // A diagonal is left out, because a placement must be a single in a row, column or box.
    let is_parallel = |other: usize| {
        other != base && units[other].kind == units[base].kind && other < board.layout.columns().end
    };
    units[cover].crossings.iter().filter(|crossing| is_parallel(crossing.other)).find_map(
        |crossing| {
            let positions = board.positions(crossing.other, value);
            let position = only_bit(positions & !crossing.there)?;
            let single = Candidate { cell: units[crossing.other].cells[position], value };
            (positions & crossing.there != 0).then_some((crossing.here, single))
        },
    )
}
