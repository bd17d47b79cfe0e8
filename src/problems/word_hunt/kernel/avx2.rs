//! The scalar loops, compiled for AVX2. AVX2 has no compress instruction, so it has no vector loops
//! of its own. The scalar code still gains: a popcount becomes one instruction, and the compiler
//! vectorises the construction of the tables and the sum of the points.

use super::rounds::{self, KernelMemory, RoundLoops};
use super::small_board::SmallBoard;
use crate::search::{Simd, Totals};

/// A proof that the processor has AVX2 and POPCNT.
pub struct Avx2(());

impl Avx2 {
    pub fn detect(widest: Simd) -> Option<Self> {
        (widest.min(Simd::detect()) >= Simd::Avx2).then_some(Self(()))
    }

    pub(super) fn run(
        &self,
        loops: &impl RoundLoops,
        memory: &mut KernelMemory,
        board: &SmallBoard<'_>,
        ticks: u64,
    ) -> Option<Totals> {
        // SAFETY: `self` exists only if the processor has the required features.
        unsafe { run(loops, memory, board, ticks) }
    }
}

#[target_feature(enable = "avx2,popcnt")]
fn run(
    loops: &impl RoundLoops,
    memory: &mut KernelMemory,
    board: &SmallBoard<'_>,
    ticks: u64,
) -> Option<Totals> {
    rounds::run(loops, memory, board, ticks)
}
