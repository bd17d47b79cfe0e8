//! The kernel for any vector width: a partial board in each lane.
//!
//! A partial board is the mask of free rows of each column that it has left. Boards with equally
//! many columns left wait together in a pile, stored column by column:
//!
//! ```text
//!                  board 0   board 1   board 2  ...     one vector of boards
//! next column      0110      1001      0100             gives up its lowest bit, the queen
//! the one after    1011      0111      1101             loses what she attacks
//! the last         1110      1010      0011             likewise
//! ```
//!
//! One pass over a pile tries one queen on each board. The children that can still be finished
//! are packed onto the next pile, and the boards with queens left to try are packed back. So the
//! lanes stay full, and no branch depends on a board.

use std::cell::RefCell;

use super::{Attacks, MAX_COLUMNS, Remainder};
use crate::search::Totals;

/// The most boards in one pass. Smaller piles stay in the first-level cache, but need more passes.
const PASS: usize = 256;

/// A pile holds under `PASS` boards before a pass adds to it, and a store writes a whole vector.
const CAPACITY: usize = 2 * PASS + 32;

/// One column of each board in a pile.
#[derive(Clone)]
#[repr(align(64))]
pub struct Masks([u16; CAPACITY]);

thread_local! {
    /// The pile of boards with `n` columns left starts at `first_masks(n)`.
    static PILES: RefCell<Vec<Masks>> =
        RefCell::new(vec![Masks([0; CAPACITY]); first_masks(MAX_COLUMNS + 1)]);
}

const fn first_masks(columns: usize) -> usize {
    columns * (columns - 1) / 2
}

/// Operations on lanes of 16 bits. A value of this type proves that the processor has them.
pub trait Lanes: Copy {
    const COUNT: usize;
    /// The cost of one column of one vector.
    const TICKS: u64;
    type Vector: Copy;
    /// Each lane's [`slot`](super::slot), in the form that [`Lanes::look_up`] wants.
    type Slots: Copy;
    /// Some of the lanes, in the form that [`Lanes::pack`] wants.
    type Selection: Copy;

    fn load(self, from: &[u16]) -> Self::Vector;
    fn lowest_bit(self, masks: Self::Vector) -> Self::Vector;
    fn without(self, masks: Self::Vector, bits: Self::Vector) -> Self::Vector;
    fn union(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn min(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn slots(self, bits: Self::Vector) -> Self::Slots;
    fn look_up(self, table: &Attacks, slots: Self::Slots) -> Self::Vector;
    /// Zeroes the lanes of `values` where `masks` has not exactly `bits` bits.
    fn keep_if_bits(self, values: Self::Vector, masks: Self::Vector, bits: usize) -> Self::Vector;
    /// The lanes that are not zero, and how many they are.
    fn select(self, values: Self::Vector) -> (Self::Selection, usize);
    /// Stores the selected lanes side by side. It may overwrite a whole vector's room.
    fn pack(self, values: Self::Vector, selection: Self::Selection, to: &mut [u16]);
    /// Calls [`pass`] from a function that is compiled for these lanes.
    fn pass<const COLUMNS: usize>(self, piles: Piles<'_>) -> (usize, usize);
}

/// A pile, the next one, and what is needed to move boards between them.
pub struct Piles<'a> {
    remainder: &'a Remainder,
    masks: &'a mut [Masks],
    /// The boards to work on, which are the top of the pile.
    boards: std::ops::Range<usize>,
    children: usize,
}

/// Counts like [`super::plain::count`]. There must be two columns or more.
pub fn count<L: Lanes>(lanes: L, remainder: &Remainder, ticks: u64) -> (Option<Totals>, u64) {
    PILES.with_borrow_mut(|masks| {
        let mut heights = [0; MAX_COLUMNS + 1];
        // Piles of more columns than this are empty for good.
        let mut widest = remainder.columns;
        let (mut totals, mut spent) = (Totals::default(), 0);
        for (column, &free) in
            masks[first_masks(widest)..].iter_mut().zip(&remainder.free[..widest])
        {
            column.0[0] = free;
        }
        heights[widest] = usize::from(remainder.free[0] != 0);

        let mut columns = widest;
        while widest >= 2 {
            if spent > ticks {
                return (None, spent);
            }
            // A pile waits until it can fill a pass, unless nothing is left to add to it.
            if heights[columns] < PASS && columns < widest {
                columns += 1;
                continue;
            }
            if heights[columns] == 0 {
                widest -= 1;
                columns = widest;
                continue;
            }
            let boards = heights[columns].saturating_sub(PASS)..heights[columns];
            totals.nodes += boards.len() as u64;
            spent += (boards.len().div_ceil(L::COUNT) * columns) as u64 * L::TICKS;
            let piles = Piles { remainder, masks, boards, children: heights[columns - 1] };
            (heights[columns], heights[columns - 1]) = pass_for(lanes, columns, piles);

            if columns == 2 {
                // A board with one column left has one free square there, and is as good as done.
                let finished = std::mem::take(&mut heights[1]) as u64;
                totals += Totals { nodes: finished, ..Totals::of(finished) };
            } else if heights[columns - 1] >= PASS {
                columns -= 1;
            }
        }
        (Some(totals), spent)
    })
}

/// With the column count a constant, a board stays in registers.
fn pass_for<L: Lanes>(lanes: L, columns: usize, piles: Piles<'_>) -> (usize, usize) {
    macro_rules! dispatch {
        ($($count:literal)*) => {
            match columns {
                $($count => lanes.pass::<$count>(piles),)*
                _ => unreachable!("a pile has 2 to {MAX_COLUMNS} columns"),
            }
        };
    }
    dispatch!(2 3 4 5 6 7 8 9 10 11 12 13 14 15 16)
}

/// Tries one queen on each board. Returns the new heights of the pile and of the next one.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "the columns index several arrays in step")]
pub fn pass<L: Lanes, const COLUMNS: usize>(lanes: L, piles: Piles<'_>) -> (usize, usize) {
    let Piles { remainder, masks, boards, mut children } = piles;
    let (next_pile, pile) = masks[first_masks(COLUMNS - 1)..].split_at_mut(COLUMNS - 1);
    let pile = &mut pile[..COLUMNS];
    let column = remainder.columns - COLUMNS;
    let mut attacks = [&remainder.attacks[0]; COLUMNS];
    for later in 1..COLUMNS {
        attacks[later] = remainder.attacks(column, column + later);
    }
    // The lanes past the last board get no queen to try and no room for a child.
    pile[0].0[boards.end..][..L::COUNT].fill(0);
    pile[1].0[boards.end..][..L::COUNT].fill(0);

    let mut kept = boards.start;
    for board in boards.step_by(L::COUNT) {
        assert!(board.max(kept).max(children) <= CAPACITY - L::COUNT);
        let free = lanes.load(&pile[0].0[board..]);
        let queen = lanes.lowest_bit(free);
        let untried = lanes.without(free, queen);
        let slots = lanes.slots(queen);
        let (unfinished, unfinished_count) = lanes.select(untried);
        lanes.pack(untried, unfinished, &mut pile[0].0[kept..]);

        let mut child = [free; COLUMNS];
        for later in 1..COLUMNS {
            let free = lanes.load(&pile[later].0[board..]);
            child[later] = lanes.without(free, lanes.look_up(attacks[later], slots));
            lanes.pack(free, unfinished, &mut pile[later].0[kept..]);
        }
        let (mut emptiest, mut reachable) = (child[1], child[1]);
        for later in 2..COLUMNS {
            emptiest = lanes.min(emptiest, child[later]);
            reachable = lanes.union(reachable, child[later]);
        }
        // Every open column needs a free square, and so does every open row.
        let (alive, alive_count) =
            lanes.select(lanes.keep_if_bits(emptiest, reachable, COLUMNS - 1));
        for later in 1..COLUMNS {
            lanes.pack(child[later], alive, &mut next_pile[later - 1].0[children..]);
        }
        kept += unfinished_count;
        children += alive_count;
    }
    (kept, children)
}
