//! Innies and outies: every unit has the same total, so the cages in some units give the sum of the
//! cells that they leave over (innies), or of those by which they stick out (outies).

use std::ops::Range;

use super::{Rule, RuleKind};
use crate::analysis::sudoku::layout::Layout;

/// A sum of more cells seldom eliminates anything.
const MAX_CELLS: usize = 4;

/// The sums for each unit, and for each run of adjacent rows, columns or boxes.
pub fn derived_sums(layout: &Layout) -> Vec<Rule> {
    let (cages, mut sums) = (disjoint_cages(layout), Vec::<Rule>::new());
    if cages.is_empty() {
        return sums;
    }
    for length in 1..layout.side {
        for kind in [layout.boxes(), layout.rows(), layout.columns()] {
            for first in kind.start..=kind.end - length {
                for sum in sums_of(layout, &cages, first..first + length) {
                    if sums.iter().all(|known| known.cells != sum.cells) {
                        sums.push(sum);
                    }
                }
            }
        }
    }
    sums
}

/// The cells and the sum of each cage that overlaps no earlier one.
fn disjoint_cages(layout: &Layout) -> Vec<(&[usize], u32)> {
    let (mut is_caged, mut cages) = (vec![false; layout.cells.len()], Vec::new());
    for rule in &layout.rules {
        if let RuleKind::Cage { sum: Some(sum) } = rule.kind
            && rule.cells.iter().all(|&cell| !is_caged[cell])
        {
            rule.cells.iter().for_each(|&cell| is_caged[cell] = true);
            cages.push((&rule.cells[..], sum));
        }
    }
    cages
}

fn sums_of(layout: &Layout, cages: &[(&[usize], u32)], units: Range<usize>) -> Vec<Rule> {
    let mut is_inside = vec![false; layout.cells.len()];
    let cells = layout.units[units.clone()].iter().flat_map(|unit| &unit.cells);
    cells.for_each(|&cell| is_inside[cell] = true);
    let total = (units.len() * layout.side * (layout.side + 1) / 2) as u32;
    let (mut is_innie, mut outies) = (is_inside.clone(), Vec::new());
    let (mut contained_sum, mut touching_sum, mut covered) = (0, 0, 0);
    for &(cells, sum) in cages {
        let inside = cells.iter().filter(|&&cell| is_inside[cell]).count();
        if inside == cells.len() {
            cells.iter().for_each(|&cell| is_innie[cell] = false);
            contained_sum += sum;
        }
        if inside > 0 {
            outies.extend(cells.iter().filter(|&&cell| !is_inside[cell]));
            (touching_sum, covered) = (touching_sum + sum, covered + inside);
        }
    }
    let innies = (0..is_innie.len()).filter(|&cell| is_innie[cell]).collect();
    let is_covered = covered == units.len() * layout.side;
    let rule = |mut cells: Vec<usize>, sum: Option<u32>, is_outside| {
        let sum = sum.filter(|_| (1..=MAX_CELLS).contains(&cells.len()))?;
        cells.sort_unstable();
        let are_peers = cells.iter().all(|&a| cells.iter().all(|&b| a == b || layout.sees(a, b)));
        let kind = RuleKind::Derived { sum, units: units.clone(), is_outside, are_peers };
        Some(Rule { kind, cells })
    };
    let inner = rule(innies, total.checked_sub(contained_sum).filter(|_| contained_sum > 0), false);
    let outer = rule(outies, touching_sum.checked_sub(total).filter(|_| is_covered), true);
    inner.into_iter().chain(outer).collect()
}
