//! Counts the covers of a small remainder, as bitsets.
//!
//! The live subsets are renumbered from 0, so that a set of them is a few words. Each subset has
//! the set of those that it gets along with, which takes in colours and secondary items, and each
//! open item has the set of those that cover it. A choice is then one AND, and counting an item's
//! subsets one population count. Nothing needs undoing.
#![allow(unsafe_code, reason = "the SIMD kernels")]

use super::Matrix;
use super::matrix::NO_COLOUR;
use crate::search::{KernelBudget, Simd, Totals};

pub const MAX_ITEMS: usize = u128::BITS as usize;
pub const MAX_SUBSETS: usize = 1_024;

/// The open primary items and the live subsets, both ascending.
pub struct Remainder<'a> {
    pub matrix: &'a Matrix,
    pub items: &'a [u32],
    pub subsets: &'a [u32],
}

/// Counts up to `budget.solutions`, or gives up. Returns the ticks spent too.
pub fn count(
    remainder: &Remainder<'_>,
    widest: Simd,
    budget: KernelBudget,
) -> (Option<Totals>, u64) {
    match remainder.subsets.len().div_ceil(64) {
        ..=1 => Sets::<1>::new(remainder).count(widest, budget),
        2 => Sets::<2>::new(remainder).count(widest, budget),
        3..=4 => Sets::<4>::new(remainder).count(widest, budget),
        5..=8 => Sets::<8>::new(remainder).count(widest, budget),
        _ => Sets::<{ MAX_SUBSETS / 64 }>::new(remainder).count(widest, budget),
    }
}

type Set<const WORDS: usize> = [u64; WORDS];

struct Sets<const WORDS: usize> {
    /// By item.
    covering: Vec<Set<WORDS>>,
    /// By subset.
    compatible: Vec<Set<WORDS>>,
    covered: Vec<u128>,
    set_up_ticks: u64,
}

/// An open node.
#[derive(Clone, Copy)]
struct Frame<const WORDS: usize> {
    live: Set<WORDS>,
    untried: Set<WORDS>,
    open: u128,
}

impl<const WORDS: usize> Sets<WORDS> {
    fn new(Remainder { matrix, items, subsets }: &Remainder<'_>) -> Self {
        let uses_of = |(subset, &old): (usize, _)| {
            matrix.uses(old).iter().map(move |each| (each.item, each.colour, subset))
        };
        let mut uses: Vec<_> = subsets.iter().enumerate().flat_map(uses_of).collect();
        uses.sort_unstable_by_key(|&(item, colour, _)| u64::from(item) << 32 | u64::from(colour));
        let set_of = |uses: &[(u32, u32, usize)]| {
            let mut set = [0; WORDS];
            uses.iter().for_each(|&(_, _, subset)| set[subset / 64] |= 1 << (subset % 64));
            set
        };

        let mut sets = Self {
            covering: vec![[0; WORDS]; items.len()],
            compatible: vec![[u64::MAX; WORDS]; subsets.len()],
            covered: vec![0; subsets.len()],
            set_up_ticks: (uses.len() * (15 + WORDS)) as u64,
        };
        for of_item in uses.chunk_by(|one, other| one.0 == other.0) {
            let users = set_of(of_item);
            if let Ok(item) = items.binary_search(&of_item[0].0) {
                sets.covering[item] = users;
                of_item.iter().for_each(|&(_, _, subset)| sets.covered[subset] |= 1 << item);
            }
            for of_colour in of_item.chunk_by(|one, other| one.1 == other.1) {
                let friends =
                    if of_colour[0].1 == NO_COLOUR { [0; WORDS] } else { set_of(of_colour) };
                let allowed = std::array::from_fn(|word| !users[word] | friends[word]);
                for &(_, _, subset) in of_colour {
                    sets.compatible[subset] = both(&sets.compatible[subset], &allowed);
                }
            }
        }
        sets
    }

    /// The same code, compiled for the population counts and vectors that the processor has.
    fn count(&self, widest: Simd, budget: KernelBudget) -> (Option<Totals>, u64) {
        match widest.min(Simd::detect()) {
            // SAFETY: `Simd::detect` has just found every feature that the function enables.
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => unsafe { self.search_with_avx512(budget) },
            // SAFETY: likewise.
            #[cfg(target_arch = "x86_64")]
            Simd::Avx2 => unsafe { self.search_with_avx2(budget) },
            _ => self.search(budget),
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx512f,avx512vpopcntdq,popcnt")]
    fn search_with_avx512(&self, budget: KernelBudget) -> (Option<Totals>, u64) {
        self.search(budget)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,popcnt")]
    fn search_with_avx2(&self, budget: KernelBudget) -> (Option<Totals>, u64) {
        self.search(budget)
    }

    #[inline(always)]
    fn search(&self, budget: KernelBudget) -> (Option<Totals>, u64) {
        let (mut totals, mut ticks) = (Totals::default(), self.set_up_ticks);
        let mut stack = Vec::with_capacity(self.covering.len());
        let all_items =
            u128::MAX.checked_shr((MAX_ITEMS - self.covering.len()) as u32).unwrap_or(0);
        let (mut live, mut open) = ([u64::MAX; WORDS], all_items);
        loop {
            if open == 0 {
                totals.solutions += 1;
            } else if let Some(item) = self.tightest_item(&live, open) {
                stack.push(Frame { live, untried: both(&live, &self.covering[item]), open });
            }
            ticks += 8 + u64::from(open.count_ones()) * (2 + WORDS as u64) / 4;
            let Some(frame) = stack.last_mut().filter(|_| totals.solutions < budget.solutions)
            else {
                return (Some(totals), ticks);
            };
            if ticks > budget.ticks {
                return (None, ticks);
            }

            let word = frame
                .untried
                .iter()
                .position(|&word| word != 0)
                .expect("a frame has a subset to try");
            let subset = 64 * word + frame.untried[word].trailing_zeros() as usize;
            frame.untried[word] &= frame.untried[word] - 1;
            (live, open) =
                (both(&frame.live, &self.compatible[subset]), frame.open & !self.covered[subset]);
            if frame.untried == [0; WORDS] {
                stack.pop();
            }
            totals.nodes += 1;
        }
    }

    /// The open item with the fewest live subsets, or `None` if it has none.
    #[inline(always)]
    fn tightest_item(&self, live: &Set<WORDS>, open: u128) -> Option<usize> {
        // The count goes above the item's number, so that one minimum finds both.
        let mut tightest = u32::MAX;
        for (first, mut items) in [(0, open as u64), (64, (open >> 64) as u64)] {
            while items != 0 && tightest >= 1 << 8 {
                let item = first + items.trailing_zeros();
                items &= items - 1;
                let count: u32 = both(live, &self.covering[item as usize])
                    .iter()
                    .map(|word| word.count_ones())
                    .sum();
                tightest = tightest.min(count << 8 | item);
            }
        }
        (tightest >= 1 << 8).then_some(tightest as usize & 0xFF)
    }
}

#[inline(always)]
fn both<const WORDS: usize>(one: &Set<WORDS>, other: &Set<WORDS>) -> Set<WORDS> {
    std::array::from_fn(|word| one[word] & other[word])
}
