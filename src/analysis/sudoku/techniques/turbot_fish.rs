//! Turbot fish: two strong links on one value, whose far ends see each other. The far ends cannot
//! both hold the value, so a near end does, and a cell that sees both near ends does not.
//!
//! The family includes the skyscraper and the two-string kite. In the grouped forms, such as the
//! empty rectangle, an end is several cells where two units cross.

use std::cmp::Reverse;

use crate::analysis::bits::only_bit;
use crate::analysis::sudoku::finding::StrongLink;
use crate::analysis::sudoku::layout::{Layout, UnitKind};
use crate::analysis::sudoku::{Board, Finding, Masks, Pattern};
use crate::analysis::{Rating, Technique};

/// A strong link whose near end is seen by some candidates, its `targets`.
struct UsableLink {
    link: StrongLink,
    /// The row, and the column's bit, of one cell of the far end.
    far_row: usize,
    far_column: u32,
    targets: Masks,
}

/// Finds the easiest form, and among those the one that eliminates most.
pub fn find<const GROUPED: bool>(board: &Board, lowest: Rating) -> Option<Finding> {
    let layout = board.layout;
    let near = |link: StrongLink| layout.cells_at(link.unit, link.near);
    let mut best: Option<(_, usize, [StrongLink; 2])> = None;
    let (mut links, mut usable) = (Vec::new(), Vec::<UsableLink>::new());
    for value in 0..layout.side {
        (0..layout.units.len())
            .for_each(|unit| add_links::<GROUPED>(board, unit, value, &mut links));
        usable.clear();
        for second in links.drain(..) {
            let targets = board.columns_seeing_all(value, near(second));
            if targets.iter().all(|&columns| columns == 0) {
                continue;
            }
            let far = layout.cells_at(second.unit, second.far);
            let joined = board.columns_seeing_all(value, far.clone());
            // Testing one cell of the far end rejects most pairs quickly.
            let nearby =
                usable.iter().filter(|first| joined[first.far_row] & first.far_column != 0);
            for UsableLink { link: first, targets: others, .. } in
                nearby.filter(|first| joins(layout, first.link, second))
            {
                let common = targets.iter().zip(others).map(|(one, other)| one & other);
                if common.clone().any(|columns| columns != 0) {
                    let rating =
                        lowest.plus(if GROUPED { 0 } else { surcharge(layout, [*first, second]) });
                    let merit = (Reverse(rating), common.map(u32::count_ones).sum::<u32>());
                    if best.is_none_or(|(best, ..)| merit > best) {
                        best = Some((merit, value, [*first, second]));
                    }
                }
            }
            usable.extend(far.take(1).map(|cell| UsableLink {
                link: second,
                far_row: cell / layout.side,
                far_column: 1 << (cell % layout.side),
                targets: targets.clone(),
            }));
        }
    }
    let ((Reverse(rating), _), value, links) = best?;
    let eliminations = board.seeing_all(value, links.into_iter().flat_map(near));
    Finding::eliminating(Technique::TurbotFish, rating, eliminations, || Pattern::TurbotFish {
        value,
        links,
    })
}

/// Adds each way to split the value's places in `unit` into two ends, in both directions.
fn add_links<const GROUPED: bool>(
    board: &Board,
    unit: usize,
    value: usize,
    links: &mut Vec<StrongLink>,
) {
    let (places, crossings) = (board.positions(unit, value), &board.layout.units[unit].crossings);
    let mut add = |end: u32| {
        let rest = places & !end;
        links.extend([(end, rest), (rest, end)].map(|(near, far)| StrongLink { unit, near, far }));
    };
    match places.count_ones() {
        2 => add(1 << places.trailing_zeros()),
        3.. if GROUPED => {
            for (index, crossing) in crossings.iter().enumerate() {
                let (end, rest) = (places & crossing.here, places & !crossing.here);
                // A split into two disjoint groups is added for the later of their crossings.
                let is_group = || {
                    crossings.iter().enumerate().any(|(other_index, other)| {
                        rest & !other.here == 0 && (other_index < index || other.here & end != 0)
                    })
                };
                if end & end.wrapping_sub(1) != 0
                    && rest != 0
                    && (only_bit(rest).is_some() || is_group())
                {
                    add(end);
                }
            }
        }
        _ => {}
    }
}

fn joins(layout: &Layout, first: StrongLink, second: StrongLink) -> bool {
    let sees_far_end = |cell| second.far & !layout.seen_from(cell, second.unit) == 0;
    first.unit != second.unit && layout.cells_at(first.unit, first.far).all(sees_far_end)
}

/// The tenths that Sudoku Explainer adds to the rating of a skyscraper.
fn surcharge(layout: &Layout, links: [StrongLink; 2]) -> u8 {
    use UnitKind::{Column, Row};
    match links.map(|link| layout.units[link.unit].kind) {
        [Row, Row] | [Column, Column] => 0,
        [Row | Column, Row | Column] => 1,
        _ => 2,
    }
}
