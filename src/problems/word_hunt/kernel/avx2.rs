//! AVX2 has no instruction that packs lanes, and no loops of its own here. But plain code is faster
//! when compiled for it: a bit count is one instruction, and the tables and the points vectorise.

use super::{Loops, Memory, SmallBoard};
use crate::search::{Simd, Totals};

/// Exists only on a processor with AVX2 and POPCNT.
pub struct Avx2(());

impl Avx2 {
    pub fn detect(widest: Simd) -> Option<Self> {
        (widest.min(Simd::detect()) >= Simd::Avx2).then_some(Self(()))
    }

    pub(super) fn run(
        &self,
        loops: &impl Loops,
        memory: &mut Memory,
        board: &SmallBoard<'_>,
        ticks: u64,
    ) -> Option<Totals> {
        // SAFETY: `self` proves the instructions.
        unsafe { run(loops, memory, board, ticks) }
    }
}

#[target_feature(enable = "avx2,popcnt")]
fn run(
    loops: &impl Loops,
    memory: &mut Memory,
    board: &SmallBoard<'_>,
    ticks: u64,
) -> Option<Totals> {
    super::run(loops, memory, board, ticks)
}
