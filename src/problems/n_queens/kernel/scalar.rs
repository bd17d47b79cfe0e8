//! The scalar version of the kernel: a recursive search of one partial board at a time.

use super::{MAX_COLUMNS, QueensSubproblem, table_index};
use crate::search::Totals;

const NODE_TICKS: u64 = 10;

pub fn count(subproblem: &QueensSubproblem, ticks: u64) -> (Option<Totals>, u64) {
    let mut totals = Totals::default();
    let finished = extend(subproblem, 0, &subproblem.free, ticks / NODE_TICKS, &mut totals);
    (finished.map(|()| totals), totals.nodes * NODE_TICKS)
}

/// Tries each free row of `column`. Returns `None` once `node_limit` is exceeded.
fn extend(
    subproblem: &QueensSubproblem,
    column: usize,
    free: &[u16; MAX_COLUMNS],
    node_limit: u64,
    totals: &mut Totals,
) -> Option<()> {
    if column == subproblem.columns {
        totals.solutions += 1;
        return Some(());
    }
    if totals.nodes > node_limit {
        return None;
    }
    let mut untried = free[column];
    while untried != 0 {
        let queen = untried & untried.wrapping_neg();
        untried ^= queen;
        totals.nodes += 1;

        let (mut child, mut min_mask, mut supported_rows) = (*free, u16::MAX, 0);
        for (later, rows) in child[..subproblem.columns].iter_mut().enumerate().skip(column + 1) {
            *rows &= !subproblem.attacks(column, later)[table_index(queen)];
            min_mask = min_mask.min(*rows);
            supported_rows |= *rows;
        }
        // Every open column needs a free square, and so does every open row.
        if min_mask != 0 && supported_rows.count_ones() as usize == subproblem.columns - column - 1
        {
            extend(subproblem, column + 1, &child, node_limit, totals)?;
        }
    }
    Some(())
}
