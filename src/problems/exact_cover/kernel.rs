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

/// A node that is still to be visited.
#[derive(Clone, Copy)]
struct KernelNode<const WORDS: usize> {
    active: SubsetBits<WORDS>,
    open: u128,
}

impl<const WORDS: usize> CoverBitsets<WORDS> {
    fn new(CoverSubproblem { matrix, items, subsets }: &CoverSubproblem<'_>) -> Self {
        let mut sets = Self {
            covering: vec![[0; WORDS]; items.len()],
            compatible: vec![[u64::MAX; WORDS]; subsets.len()],
            covered: vec![0; subsets.len()],
            setup_ticks: 0,
        };
        // An active subset has no primary item that is not open.
        let first_item = items.first().map_or(0, |&item| item as usize);
        let mut numbers = vec![0u8; items.last().map_or(0, |&item| item as usize + 1 - first_item)];
        (0..).zip(*items).for_each(|(number, &item)| numbers[item as usize - first_item] = number);
        let mut secondary = Vec::new();
        for (subset, &old) in subsets.iter().enumerate() {
            for entry in matrix.entries(old) {
                match numbers.get((entry.item as usize).wrapping_sub(first_item)) {
                    Some(&item) => {
                        sets.covering[usize::from(item)][subset / 64] |= 1 << (subset % 64);
                        sets.covered[subset] |= 1 << item;
                    }
                    None => secondary.push((entry.item, entry.colour, subset)),
                }
            }
            sets.setup_ticks += (matrix.entries(old).len() * (4 + WORDS)) as u64;
        }
        for (compatible, &covered) in sets.compatible.iter_mut().zip(&sets.covered) {
            let mut rest = covered;
            while rest != 0 {
                let covering = &sets.covering[rest.trailing_zeros() as usize];
                *compatible = intersection(compatible, &covering.map(|word| !word));
                rest &= rest - 1;
            }
        }
        sets.setup_ticks += (numbers.len() / 32 + 11 * secondary.len()) as u64;
        sets.add_secondary_items(secondary);
        sets
    }

    /// Each entry is an item, its colour, and the subset that has it.
    fn add_secondary_items(&mut self, mut entries: Vec<(u32, u32, usize)>) {
        entries
            .sort_unstable_by_key(|&(item, colour, _)| u64::from(item) << 32 | u64::from(colour));
        let set_of = |entries: &[(u32, u32, usize)]| {
            let mut set = [0; WORDS];
            entries.iter().for_each(|&(_, _, subset)| set[subset / 64] |= 1 << (subset % 64));
            set
        };
        for of_item in entries.chunk_by(|one, other| one.0 == other.0) {
            let occurrences = set_of(of_item);
            for of_colour in of_item.chunk_by(|one, other| one.1 == other.1) {
                let same_colour =
                    if of_colour[0].1 == NO_COLOUR { [0; WORDS] } else { set_of(of_colour) };
                let allowed = std::array::from_fn(|word| !occurrences[word] | same_colour[word]);
                for &(_, _, subset) in of_colour {
                    self.compatible[subset] = intersection(&self.compatible[subset], &allowed);
                }
            }
        }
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
        // A node pushes all its children at once, which mispredicts fewer branches than resuming it
        // for each. Siblings exclude each other, so a subset is on the stack at most once.
        let mut stack = Vec::with_capacity(self.covered.len());
        let open = u128::MAX.checked_shr((MAX_ITEMS - self.covering.len()) as u32).unwrap_or(0);
        let mut node = KernelNode { active: [u64::MAX; WORDS], open };
        loop {
            let KernelNode { active, open } = node;
            if open == 0 {
                totals.solutions += 1;
            } else {
                let (item, count) = self.select_item(&active, open);
                let branches = intersection(&active, &self.covering[item]);
                for_each_subset(&branches, count, |subset| {
                    let active = intersection(&active, &self.compatible[subset]);
                    stack.push(KernelNode { active, open: open & !self.covered[subset] });
                });
            }
            ticks += 8 + u64::from(open.count_ones()) * (2 + WORDS as u64) / 4;
            let Some(next) = stack.pop().filter(|_| totals.solutions < budget.solutions) else {
                return (Some(totals), ticks);
            };
            if ticks > budget.ticks {
                return (None, ticks);
            }
            node = next;
            totals.nodes += 1;
        }
    }

    /// The open item with the fewest active subsets, and their number.
    #[inline(always)]
    fn select_item(&self, active: &SubsetBits<WORDS>, open: u128) -> (usize, u32) {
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
        (best as usize & 0xFF, best >> 8)
    }
}

/// Visits the `count` members of a set. The end of the loop is its only branch.
#[inline(always)]
fn for_each_subset<const WORDS: usize>(
    set: &SubsetBits<WORDS>,
    count: u32,
    mut visit: impl FnMut(usize),
) {
    let mut words = set.iter().rfold(0u32, |all, &word| all << 1 | u32::from(word != 0));
    let mut unvisited = u64::MAX;
    for _ in 0..count {
        let word = words.trailing_zeros() as usize % WORDS;
        let bits = set[word] & unvisited;
        visit(64 * word + bits.trailing_zeros() as usize);
        let rest = bits & bits.wrapping_sub(1);
        words &= words.wrapping_sub(u32::from(rest == 0));
        unvisited = std::hint::select_unpredictable(rest == 0, u64::MAX, rest);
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
