//! The counting kernel: Algorithm X on bitsets, for a small subproblem.
//!
//! The active subsets are renumbered from 0, so that a set of them is a few words. Each subset has
//! the set of subsets that are compatible with it, which accounts for colours and secondary items.
//! Each open item has the set of subsets that cover it. A choice is then one AND, counting an
//! item's subsets is one population count, and nothing needs to be undone.
#![allow(unsafe_code, reason = "the SIMD kernels")]

use super::CoverMatrix;
use super::matrix::NO_COLOUR;
use crate::search::{KernelBudget, Simd, Totals};

pub const MAX_ITEMS: usize = u128::BITS as usize;
pub const MAX_SUBSETS: usize = 1_024;

/// The open primary items and the active subsets, both in ascending order.
pub struct CoverSubproblem<'a> {
    pub matrix: &'a CoverMatrix,
    pub items: &'a [u32],
    pub subsets: &'a [u32],
}

/// Counts up to `budget.solutions`. Returns the totals, or `None` if they need more than
/// `budget.ticks`, and also the ticks used.
pub fn count(
    subproblem: &CoverSubproblem<'_>,
    widest: Simd,
    budget: KernelBudget,
) -> (Option<Totals>, u64) {
    match subproblem.subsets.len().div_ceil(64) {
        ..=1 => CoverBitsets::<1>::new(subproblem).count(widest, budget),
        2 => CoverBitsets::<2>::new(subproblem).count(widest, budget),
        3..=4 => CoverBitsets::<4>::new(subproblem).count(widest, budget),
        5..=8 => CoverBitsets::<8>::new(subproblem).count(widest, budget),
        _ => CoverBitsets::<{ MAX_SUBSETS / 64 }>::new(subproblem).count(widest, budget),
    }
}

type SubsetBits<const WORDS: usize> = [u64; WORDS];

struct CoverBitsets<const WORDS: usize> {
    /// For each item, the subsets that cover it.
    covering: Vec<SubsetBits<WORDS>>,
    /// For each subset, the subsets that may be chosen together with it.
    compatible: Vec<SubsetBits<WORDS>>,
    /// For each subset, the primary items that it covers.
    covered: Vec<u128>,
    setup_ticks: u64,
}

/// A node that still has subsets to try.
#[derive(Clone, Copy)]
struct KernelFrame<const WORDS: usize> {
    active: SubsetBits<WORDS>,
    untried: SubsetBits<WORDS>,
    open: u128,
}

impl<const WORDS: usize> CoverBitsets<WORDS> {
    fn new(CoverSubproblem { matrix, items, subsets }: &CoverSubproblem<'_>) -> Self {
        let entries_of = |(subset, &old): (usize, _)| {
            matrix.entries(old).iter().map(move |entry| (entry.item, entry.colour, subset))
        };
        let mut entries: Vec<_> = subsets.iter().enumerate().flat_map(entries_of).collect();
        entries
            .sort_unstable_by_key(|&(item, colour, _)| u64::from(item) << 32 | u64::from(colour));
        let set_of = |entries: &[(u32, u32, usize)]| {
            let mut set = [0; WORDS];
            entries.iter().for_each(|&(_, _, subset)| set[subset / 64] |= 1 << (subset % 64));
            set
        };

        let mut sets = Self {
            covering: vec![[0; WORDS]; items.len()],
            compatible: vec![[u64::MAX; WORDS]; subsets.len()],
            covered: vec![0; subsets.len()],
            setup_ticks: (entries.len() * (15 + WORDS)) as u64,
        };
        for of_item in entries.chunk_by(|one, other| one.0 == other.0) {
            let occurrences = set_of(of_item);
            if let Ok(item) = items.binary_search(&of_item[0].0) {
                sets.covering[item] = occurrences;
                of_item.iter().for_each(|&(_, _, subset)| sets.covered[subset] |= 1 << item);
            }
            for of_colour in of_item.chunk_by(|one, other| one.1 == other.1) {
                let same_colour =
                    if of_colour[0].1 == NO_COLOUR { [0; WORDS] } else { set_of(of_colour) };
                let allowed = std::array::from_fn(|word| !occurrences[word] | same_colour[word]);
                for &(_, _, subset) in of_colour {
                    sets.compatible[subset] = intersection(&sets.compatible[subset], &allowed);
                }
            }
        }
        sets
    }

    /// Runs the version of the search that is compiled for the widest allowed instruction set.
    fn count(&self, widest: Simd, budget: KernelBudget) -> (Option<Totals>, u64) {
        match widest.min(Simd::detect()) {
            // SAFETY: `Simd::detect` has just found every feature that the function enables.
            #[cfg(target_arch = "x86_64")]
            Simd::Avx512 => unsafe { self.search_with_avx512(budget) },
            // SAFETY: `Simd::detect` has just found every feature that the function enables.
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
        let (mut totals, mut ticks) = (Totals::default(), self.setup_ticks);
        let mut stack = Vec::with_capacity(self.covering.len());
        let all_items =
            u128::MAX.checked_shr((MAX_ITEMS - self.covering.len()) as u32).unwrap_or(0);
        let (mut active, mut open) = ([u64::MAX; WORDS], all_items);
        loop {
            if open == 0 {
                totals.solutions += 1;
            } else if let Some(item) = self.select_item(&active, open) {
                stack.push(KernelFrame {
                    active,
                    untried: intersection(&active, &self.covering[item]),
                    open,
                });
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
            (active, open) = (
                intersection(&frame.active, &self.compatible[subset]),
                frame.open & !self.covered[subset],
            );
            if frame.untried == [0; WORDS] {
                stack.pop();
            }
            totals.nodes += 1;
        }
    }

    /// The open item with the fewest active subsets, or `None` if an open item has none.
    #[inline(always)]
    fn select_item(&self, active: &SubsetBits<WORDS>, open: u128) -> Option<usize> {
        // The count is packed above the item's number, so that one minimum finds both.
        let mut best = u32::MAX;
        for (first, mut items) in [(0, open as u64), (64, (open >> 64) as u64)] {
            while items != 0 && best >= 1 << 8 {
                let item = first + items.trailing_zeros();
                items &= items - 1;
                let count: u32 = intersection(active, &self.covering[item as usize])
                    .iter()
                    .map(|word| word.count_ones())
                    .sum();
                best = best.min(count << 8 | item);
            }
        }
        (best >= 1 << 8).then_some(best as usize & 0xFF)
    }
}

#[inline(always)]
fn intersection<const WORDS: usize>(
    one: &SubsetBits<WORDS>,
    other: &SubsetBits<WORDS>,
) -> SubsetBits<WORDS> {
    std::array::from_fn(|word| one[word] & other[word])
}

#[cfg(test)]
mod tests {
    use super::super::ColouredItem;
    use super::*;

    /// A random matrix with two secondary items. The first subsets partition the primary items, so
    /// there is at least one solution.
    fn random_matrix(items: usize, subsets: usize, random: &mut fastrand::Rng) -> CoverMatrix {
        let mut matrix = CoverMatrix::new(items, 2);
        let primary: Vec<_> = (0..items).map(ColouredItem::uncoloured).collect();
        primary.chunks(items / 4).for_each(|entries| matrix.add_subset(entries).unwrap());
        while matrix.subset_count() < subsets {
            let size = random.usize(items / 6..items / 3);
            let mut entries = random.choose_multiple(primary.iter().copied(), size);
            if random.bool() {
                let item = items as u32 + random.u32(..2);
                entries.push(ColouredItem { item, colour: random.u32(..3) });
            }
            matrix.add_subset(&entries).unwrap();
        }
        matrix
    }

    #[test]
    fn every_kernel_matches_the_scalar_version() {
        let mut random = fastrand::Rng::with_seed(1);
        // These sizes reach both ends of each bitset width, and both words of the item mask.
        for subset_count in [8, 64, 65, 128, 129, 256, 257, 512, 513, MAX_SUBSETS] {
            for item_count in [24, 64, 65, MAX_ITEMS] {
                let matrix = random_matrix(item_count, subset_count, &mut random);
                let items = Vec::from_iter(0..item_count as u32);
                let subsets = Vec::from_iter(0..subset_count as u32);
                let subproblem =
                    CoverSubproblem { matrix: &matrix, items: &items, subsets: &subsets };
                let compare = |ticks, solutions| {
                    let budget = KernelBudget { ticks, solutions };
                    let expected = count(&subproblem, Simd::Off, budget);
                    for simd in Simd::supported() {
                        let actual = count(&subproblem, simd, budget);
                        assert_eq!(actual, expected, "{simd:?} {item_count} {subset_count}");
                    }
                    expected.0.map(|totals| totals.solutions)
                };
                assert!(compare(u64::MAX, u64::MAX) >= Some(1));
                assert_eq!(compare(u64::MAX, 1), Some(1));
                assert_eq!(compare(0, u64::MAX), None);
            }
        }
    }
}
