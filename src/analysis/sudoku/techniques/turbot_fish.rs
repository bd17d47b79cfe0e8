//! Turbot fish: two strong links on one value, whose far ends see each other. The far ends cannot
//! both hold the value, so a near end does, and a cell that sees both near ends does not.
//!
//! The family includes the skyscraper and the two-string kite. In the grouped forms, such as the
//! empty rectangle, an end is several cells where two units cross.

use std::cmp::Reverse;

use crate::analysis::bits::only_bit;
use crate::analysis::sudoku::finding::StrongLink;
use crate::analysis::sudoku::layout::{Layout, UnitKind};
use crate::analysis::sudoku::{Board, Finding, Pattern};
use crate::analysis::{Rating, Technique};

/// Finds the easiest form, and among those the one that eliminates most.
pub fn find<const GROUPED: bool>(board: &Board, lowest: Rating) -> Option<Finding> {
    let layout = board.layout;
    let near = |link: StrongLink| layout.cells_at(link.unit, link.near);
    let mut best: Option<(_, usize, [StrongLink; 2])> = None;
    let (mut links, mut far_cells) = (Vec::new(), Vec::new());
    for value in 0..layout.side {
        let places = board.columns_seeing_all(value, std::iter::empty());
        if places.iter().all(|&columns| columns == 0) {
            continue;
        }
        links.clear();
        (0..layout.units.len())
            .for_each(|unit| add_links::<GROUPED>(board, unit, value, &mut links));
        far_cells.clear();
        for (index, &second) in links.iter().enumerate() {
            for (&first, &far_cell) in links[..index].iter().zip(&far_cells) {
                // Testing one cell of the far end rejects most pairs quickly.
                if second.far & !layout.seen_from(far_cell, second.unit) != 0 {
                    continue;
                }
                let eliminated = eliminated_by(layout, &places, [first, second]);
                if eliminated > 0 {
                    let rating =
                        lowest.plus(if GROUPED { 0 } else { surcharge(layout, [first, second]) });
                    let merit = (Reverse(rating), eliminated);
                    if best.is_none_or(|(best, ..)| merit > best) {
                        best = Some((merit, value, [first, second]));
                    }
                }
            }
            far_cells.extend(layout.cells_at(second.unit, second.far).next());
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
    let after_first = places & places.wrapping_sub(1);
    match only_bit(after_first) {
        Some(_) => add(places & !after_first),
        None if GROUPED && after_first != 0 => {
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

/// How many of the `places`, which are columns by row, two links eliminate.
fn eliminated_by(layout: &Layout, places: &[u32], links: [StrongLink; 2]) -> u32 {
    let near = links.map(|link| layout.cells_at(link.unit, link.near));
    let [one, other] =
        near.clone().map(|mut cells| layout.peers_by_row(cells.next().expect("an end has a cell")));
    let seen = places.iter().zip(one).zip(other).map(|((places, one), other)| places & one & other);
    if seen.clone().fold(0, |all, columns| all | columns) == 0 || !joins(layout, links[0], links[1])
    {
        return 0;
    }
    let seen_by_all = |(row, columns): (usize, u32)| {
        let cells = near.clone().into_iter().flatten();
        cells.fold(columns, |columns, cell| columns & layout.peers_by_row(cell)[row]).count_ones()
    };
    seen.enumerate().filter(|&(_, columns)| columns != 0).map(seen_by_all).sum()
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
