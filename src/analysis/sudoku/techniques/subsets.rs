//! Subsets of a unit: N cells with only N candidates between them (naked), or N values with only
//! N places between them (hidden).

use crate::analysis::bits::{bits, only_bit};
use crate::analysis::sudoku::{Board, Candidate, Finding, Masks, Pattern};
use crate::analysis::{Rating, Technique};

pub fn naked<const SIZE: u32>(board: &Board, rating: Rating) -> Option<Finding> {
    // In a unit with fewer empty cells, the complement is a smaller hidden subset.
    units_with_room(board, 2 * SIZE).find_map(|unit| {
        find_hall_set(&marks_of(board, unit), SIZE, &mut |positions, values| {
            let rest = bits(values).flat_map(|value| board.candidates_at(unit, !positions, value));
            let pattern = || Pattern::NakedSubset { unit, positions, values };
            Finding::eliminating(Technique::NakedSubset, rating, rest.collect(), pattern)
        })
    })
}

pub fn hidden<const SIZE: u32>(board: &Board, rating: Rating) -> Option<Finding> {
    units_with_room(board, 2 * SIZE + 1).find_map(|unit| {
        find_hall_set(board.positions_by_value(unit), SIZE, &mut |values, positions| {
            hidden_subset(board, rating, unit, positions, values, !values)
        })
    })
}

/// A hidden subset that at once leaves a hidden single in the same unit.
pub fn direct_hidden<const SIZE: u32>(board: &Board, rating: Rating) -> Option<Finding> {
    let units = units_with_room(board, SIZE + 1);
    units.take_while(|&unit| unit < board.layout.columns().end).find_map(|unit| {
        let by_value = board.positions_by_value(unit);
        find_hall_set(by_value, SIZE, &mut |values, positions| {
            by_value.iter().enumerate().find_map(|(value, places)| {
                let cell = board.layout.units[unit].cells[only_bit(places & !positions)?];
                let finding = hidden_subset(board, rating, unit, positions, values, 1 << value)?;
                Some(finding.placing(Candidate { cell, value }))
            })
        })
    })
}

fn hidden_subset(
    board: &Board,
    rating: Rating,
    unit: usize,
    positions: u32,
    values: u32,
    removed: u32,
) -> Option<Finding> {
    let cells = board.layout.cells_at(unit, positions);
    let eliminations = cells.flat_map(|cell| board.candidates_in(cell, removed)).collect();
    let pattern = || Pattern::HiddenSubset { unit, positions, values };
    Finding::eliminating(Technique::HiddenSubset, rating, eliminations, pattern)
}

fn units_with_room(board: &Board, empty_cells: u32) -> impl Iterator<Item = usize> {
    (0..board.layout.units.len())
        .filter(move |&unit| board.empty_positions(unit).count_ones() >= empty_cells)
}

/// The candidates of each cell of a unit.
pub fn marks_of(board: &Board, unit: usize) -> Masks {
    board.layout.units[unit].cells.iter().map(|&cell| board.marks(cell)).collect()
}

/// Visits each Hall set, which is `size` of the `masks` with `size` bits in their union, until
/// `visit` returns a result. It is given the indexes of the masks, and their union.
pub fn find_hall_set<T>(
    masks: &[u32],
    size: u32,
    visit: &mut impl FnMut(u32, u32) -> Option<T>,
) -> Option<T> {
    find_union(masks, size, size, visit)
}

/// The same for `count` masks with `width` bits in their union.
pub fn find_union<T>(
    masks: &[u32],
    count: u32,
    width: u32,
    visit: &mut impl FnMut(u32, u32) -> Option<T>,
) -> Option<T> {
    let is_usable = |mask: u32| u32::from((2..=width).contains(&mask.count_ones()));
    let usable = (0..).zip(masks).fold(0, |all, (index, &mask)| all | is_usable(mask) << index);
    extend(masks, width, (0, 0), usable, count, visit)
}

fn extend<T>(
    masks: &[u32],
    width: u32,
    (chosen, union): (u32, u32),
    mut usable: u32,
    missing: u32,
    visit: &mut impl FnMut(u32, u32) -> Option<T>,
) -> Option<T> {
    if missing == 0 {
        return if union.count_ones() == width { visit(chosen, union) } else { None };
    }
    while usable.count_ones() >= missing {
        let index = usable.trailing_zeros();
        usable &= usable - 1;
        let grown = (chosen | 1 << index, union | masks[index as usize]);
        if grown.1.count_ones() <= width
            && let Some(found) = extend(masks, width, grown, usable, missing - 1, visit)
        {
            return Some(found);
        }
    }
    None
}
