//! The kernel that scores a board of up to 32 cells. This file selects its instruction set, and
//! [`rounds`] describes the algorithm.
#![allow(unsafe_code, reason = "the SIMD kernels")]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod distinct_words;
mod rounds;
mod scalar;
mod scratch;
mod small_board;

use std::cell::RefCell;

pub use rounds::NODE_TICKS;
pub use small_board::SmallBoard;

use self::distinct_words::DistinctWords;
use self::rounds::KernelMemory;
use self::scratch::KernelScratch;
use crate::search::{Simd, Totals};

thread_local! {
    static MEMORY: RefCell<KernelMemory> =
        RefCell::new((KernelScratch::new(), DistinctWords::default()));
}

impl SmallBoard<'_> {
    /// Counts the words on the board and adds up their points. Returns `None` if a tile starts with
    /// a rare letter, or if the search exceeds `ticks` or the stack.
    pub fn count(&self, widest: Simd, ticks: u64) -> Option<Totals> {
        MEMORY.with_borrow_mut(|memory| {
            #[cfg(target_arch = "x86_64")]
            if let Some(avx2) = avx2::Avx2::detect(widest) {
                return match avx512::Avx512::detect(widest) {
                    Some(loops) => avx2.run(&loops, memory, self, ticks),
                    None => avx2.run(&scalar::Scalar, memory, self, ticks),
                };
            }
            let _ = widest;
            rounds::run(&scalar::Scalar, memory, self, ticks)
        })
    }
}
