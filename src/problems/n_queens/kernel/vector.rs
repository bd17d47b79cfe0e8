//! The SIMD version of the kernel, for any vector width. Each lane holds one partial board.
//!
//! A partial board is a mask of free rows for each remaining column. Boards with the same number of
//! remaining columns share a stack, which is stored as a structure of arrays:
//!
//! ```text
//!                  board 0   board 1   board 2  ...     in one vector of boards:
//! first column     0110      1001      0100             the lowest bit becomes the queen
//! second column    1011      0111      1101             the attacked rows are cleared
//! third column     1110      1010      0011             the attacked rows are cleared
//! ```
//!
//! A pass tries one queen on each board at the top of a stack. The children that survive forward
//! checking are packed onto the next stack, and the boards that have untried rows are packed back
//! onto their own. So the lanes stay full, and no branch instruction depends on a board's contents.

use std::cell::RefCell;

use super::{AttackTable, MAX_COLUMNS, QueensSubproblem};
use crate::search::Totals;

/// The largest number of boards in a pass. Smaller stacks fit in the L1 cache, but need more
/// passes.
const PASS_SIZE: usize = 256;

/// A stack has fewer than `PASS_SIZE` boards before a pass adds to it, and a store may write a
/// whole vector beyond the last board.
const CAPACITY: usize = 2 * PASS_SIZE + 32;

/// One column of each board in a stack.
#[derive(Clone)]
#[repr(align(64))]
pub struct MaskArray([u16; CAPACITY]);

thread_local! {
    /// The stack of boards with `n` remaining columns starts at `first_masks(n)`.
    static STACKS: RefCell<Vec<MaskArray>> =
        RefCell::new(vec![MaskArray([0; CAPACITY]); first_masks(MAX_COLUMNS + 1)]);
}

const fn first_masks(columns: usize) -> usize {
    columns * (columns - 1) / 2
}

/// Operations on 16-bit lanes. A value of this type proves that the processor supports them.
pub trait QueensLanes: Copy {
    const COUNT: usize;
    /// The cost of one column of one vector.
    const TICKS: u64;
    type Vector: Copy;
    /// Each lane's [`table_index`](super::table_index), in the form that [`Self::look_up`] needs.
    type TableIndexes: Copy;
    /// A subset of the lanes, in the form that [`Self::pack`] needs.
    type Selection: Copy;

    fn load(self, from: &[u16]) -> Self::Vector;
    fn lowest_bit(self, masks: Self::Vector) -> Self::Vector;
    fn without(self, masks: Self::Vector, bits: Self::Vector) -> Self::Vector;
    fn union(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn min(self, one: Self::Vector, other: Self::Vector) -> Self::Vector;
    fn indexes(self, bits: Self::Vector) -> Self::TableIndexes;
    fn look_up(self, table: &AttackTable, indexes: Self::TableIndexes) -> Self::Vector;
    /// Zeroes the lanes of `values` in which `masks` does not have exactly `bits` bits set.
    fn keep_if_popcount(
        self,
        values: Self::Vector,
        masks: Self::Vector,
        bits: usize,
    ) -> Self::Vector;
    /// Selects the lanes that are not zero, and counts them.
    fn select(self, values: Self::Vector) -> (Self::Selection, usize);
    /// Stores the selected lanes contiguously. It may overwrite a whole vector of `to`.
    fn pack(self, values: Self::Vector, selection: Self::Selection, to: &mut [u16]);
    /// Calls [`pass`] from a function that is compiled for this instruction set.
    fn pass<const COLUMNS: usize>(self, state: PassState<'_>) -> (usize, usize);
}

/// The input of one pass.
pub struct PassState<'a> {
    subproblem: &'a QueensSubproblem,
    masks: &'a mut [MaskArray],
    /// The boards to process, which are at the top of their stack.
    boards: std::ops::Range<usize>,
    /// The height of the next stack.
    children: usize,
}

/// Counts the same solutions as [`super::scalar::count`]. There must be at least two columns.
pub fn count<L: QueensLanes>(
    lanes: L,
    subproblem: &QueensSubproblem,
    ticks: u64,
) -> (Option<Totals>, u64) {
    STACKS.with_borrow_mut(|masks| {
        let mut heights = [0; MAX_COLUMNS + 1];
        // The stacks for more columns than this are empty, and will stay empty.
        let mut max_columns = subproblem.columns;
        let (mut totals, mut used_ticks) = (Totals::default(), 0);
        for (column, &free) in
            masks[first_masks(max_columns)..].iter_mut().zip(&subproblem.free[..max_columns])
        {
            column.0[0] = free;
        }
        heights[max_columns] = usize::from(subproblem.free[0] != 0);

        let mut columns = max_columns;
        while max_columns >= 2 {
            if used_ticks > ticks {
                return (None, used_ticks);
            }
            // A stack waits until it has a full pass, unless no more boards can be added to it.
            if heights[columns] < PASS_SIZE && columns < max_columns {
                columns += 1;
                continue;
            }
            if heights[columns] == 0 {
                max_columns -= 1;
                columns = max_columns;
                continue;
            }
            let boards = heights[columns].saturating_sub(PASS_SIZE)..heights[columns];
            totals.nodes += boards.len() as u64;
            used_ticks += (boards.len().div_ceil(L::COUNT) * columns) as u64 * L::TICKS;
            let state = PassState { subproblem, masks, boards, children: heights[columns - 1] };
            (heights[columns], heights[columns - 1]) = pass_for(lanes, columns, state);

            if columns == 2 {
                // A board with one remaining column has one free square, so it is a solution.
                let finished = std::mem::take(&mut heights[1]) as u64;
                totals += Totals { nodes: finished, ..Totals::of(finished) };
            } else if heights[columns - 1] >= PASS_SIZE {
                columns -= 1;
            }
        }
        (Some(totals), used_ticks)
    })
}

/// Makes the number of columns a constant, so that a board stays in registers.
fn pass_for<L: QueensLanes>(lanes: L, columns: usize, state: PassState<'_>) -> (usize, usize) {
    macro_rules! dispatch {
        ($($count:literal)*) => {
            match columns {
                $($count => lanes.pass::<$count>(state),)*
                _ => unreachable!("a stack has 2 to {MAX_COLUMNS} columns"),
            }
        };
    }
    dispatch!(2 3 4 5 6 7 8 9 10 11 12 13 14 15 16)
}

/// Tries one queen on each board. Returns the new heights of the stack and of the next stack.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "one index is used for several arrays")]
pub fn pass<L: QueensLanes, const COLUMNS: usize>(
    lanes: L,
    state: PassState<'_>,
) -> (usize, usize) {
    let PassState { subproblem, masks, boards, mut children } = state;
    let (next_stack, stack) = masks[first_masks(COLUMNS - 1)..].split_at_mut(COLUMNS - 1);
    let stack = &mut stack[..COLUMNS];
    let column = subproblem.columns - COLUMNS;
    let mut attacks = [&subproblem.attacks[0]; COLUMNS];
    for later in 1..COLUMNS {
        attacks[later] = subproblem.attacks(column, column + later);
    }
    // Zero the lanes beyond the last board, so that they have no queen to try and no child.
    stack[0].0[boards.end..][..L::COUNT].fill(0);
    stack[1].0[boards.end..][..L::COUNT].fill(0);

    let mut retained = boards.start;
    for board in boards.step_by(L::COUNT) {
        assert!(board.max(retained).max(children) <= CAPACITY - L::COUNT);
        let free = lanes.load(&stack[0].0[board..]);
        let queen = lanes.lowest_bit(free);
        let untried = lanes.without(free, queen);
        let indexes = lanes.indexes(queen);
        let (unfinished, unfinished_count) = lanes.select(untried);
        lanes.pack(untried, unfinished, &mut stack[0].0[retained..]);

        let mut child = [free; COLUMNS];
        for later in 1..COLUMNS {
            let free = lanes.load(&stack[later].0[board..]);
            child[later] = lanes.without(free, lanes.look_up(attacks[later], indexes));
            lanes.pack(free, unfinished, &mut stack[later].0[retained..]);
        }
        let (mut min_mask, mut supported_rows) = (child[1], child[1]);
        for later in 2..COLUMNS {
            min_mask = lanes.min(min_mask, child[later]);
            supported_rows = lanes.union(supported_rows, child[later]);
        }
        // Every open column needs a free square, and so does every open row.
        let (feasible, feasible_count) =
            lanes.select(lanes.keep_if_popcount(min_mask, supported_rows, COLUMNS - 1));
        for later in 1..COLUMNS {
            lanes.pack(child[later], feasible, &mut next_stack[later - 1].0[children..]);
        }
        retained += unfinished_count;
        children += feasible_count;
    }
    (retained, children)
}
