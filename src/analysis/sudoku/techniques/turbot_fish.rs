//! Turbot fish: two strong links on one value, whose far ends see each other. The far ends cannot
//! both hold the value, so a near end does, and a cell that sees both near ends does not.
//!
//! The family includes the skyscraper and the two-string kite. In the grouped forms, such as the
//! empty rectangle, an end is several cells where two units cross.

use crate::analysis::sudoku::finding::StrongLink;
use crate::analysis::sudoku::layout::{Layout, UnitKind};
use crate::analysis::sudoku::{Board, Finding, Pattern};
use crate::analysis::{Rating, Technique};

/// Finds the easiest form, and among those the one that eliminates most.
pub fn find<const GROUPED: bool>(board: &Board, lowest: Rating) -> Option<Finding> {
    let layout = board.layout;
    let mut best: Option<Finding> = None;
    let mut links = Vec::new();
    for value in 0..layout.side {
        links.clear();
        (0..layout.units.len()).for_each(|unit| add_links::<GROUPED>(board, unit, value, &mut links));
        for (index, &first) in links.iter().enumerate() {
            for &second in links[..index].iter().filter(|&&second| joins(layout, first, second)) {
                let rating = lowest.plus(if GROUPED { 0 } else { surcharge(layout, [first, second]) });
                if best.as_ref().is_some_and(|best| best.rating < rating) {
                    continue;
                }
                let near = |link: StrongLink| layout.cells_at(link.unit, link.near);
                let eliminations = board.seeing_all(value, near(first).chain(near(second)));
                let is_better =
                    |best: &Finding| rating < best.rating || eliminations.len() > best.eliminations.len();
                if best.as_ref().is_none_or(is_better) {
                    let pattern = || Pattern::TurbotFish { value, links: [second, first] };
                    best = Finding::eliminating(Technique::TurbotFish, rating, eliminations, pattern)
                        .or(best);
                }
            }
        }
    }
    best
}

/// Adds each way to split the value's places in `unit` into two ends, in both directions.
fn add_links<const GROUPED: bool>(board: &Board, unit: usize, value: usize, links: &mut Vec<StrongLink>) {
    let (places, crossings) = (board.positions(unit, value), &board.layout.units[unit].crossings);
    let mut add = |end: u32| {
        let rest = places & !end;
        links.push(StrongLink { unit, near: end, far: rest });
        links.push(StrongLink { unit, near: rest, far: end });
    };
    match places.count_ones() {
        2 => add(1 << places.trailing_zeros()),
        3.. if GROUPED => {
            for (index, crossing) in crossings.iter().enumerate() {
                let (end, rest) = (places & crossing.here, places & !crossing.here);
                // A split into two disjoint groups is added for the later of their crossings.
                let is_group = crossings.iter().enumerate().any(|(other_index, other)| {
                    rest & !other.here == 0 && (other_index < index || other.here & end != 0)
                });
                if end.count_ones() > 1 && rest != 0 && (rest.is_power_of_two() || is_group) {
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
