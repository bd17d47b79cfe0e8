//! The kernel's plain twin: one partial board at a time.

use super::{MAX_COLUMNS, Remainder, slot};
use crate::search::Totals;

const NODE_TICKS: u64 = 10;

pub fn count(remainder: &Remainder, ticks: u64) -> (Option<Totals>, u64) {
    let mut totals = Totals::default();
    let finished = extend(remainder, 0, &remainder.free, ticks / NODE_TICKS, &mut totals);
    (finished.map(|()| totals), totals.nodes * NODE_TICKS)
}

/// Tries each free row of `column`. Returns `None` on passing `node_limit`.
fn extend(
    remainder: &Remainder,
    column: usize,
    free: &[u16; MAX_COLUMNS],
    node_limit: u64,
    totals: &mut Totals,
) -> Option<()> {
    if column == remainder.columns {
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

        let (mut child, mut emptiest, mut reachable) = (*free, u16::MAX, 0);
        for (later, rows) in child[..remainder.columns].iter_mut().enumerate().skip(column + 1) {
            *rows &= !remainder.attacks(column, later)[slot(queen)];
            emptiest = emptiest.min(*rows);
            reachable |= *rows;
        }
        // Every open column needs a free square, and so does every open row.
        if emptiest != 0 && reachable.count_ones() as usize == remainder.columns - column - 1 {
            extend(remainder, column + 1, &child, node_limit, totals)?;
        }
    }
    Some(())
}
