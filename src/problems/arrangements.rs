//! Permutations and combinations of a multiset, in lexicographic order.
//!
//! Equal items are one element with a multiplicity. A choice picks an element rather than an item,
//! so no arrangement is generated twice. A combination is a permutation whose elements are in
//! non-decreasing order. Every branch leads to a solution.

use std::collections::HashMap;
use std::sync::Arc;

use crate::grid::MAX_TILE_BYTES;
use crate::input::InputError;
use crate::problems::Infeasibility;
use crate::search::{Assignment, KernelBudget, Problem, SubtreeCount, Totals};
use crate::words::normalise;

const MAX_ITEMS: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArrangementKind {
    Permutation,
    Combination,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrangement {
    pub kind: ArrangementKind,
    pub items: Vec<String>,
}

#[derive(Clone)]
pub struct ArrangementSearch {
    kind: ArrangementKind,
    size: usize,
    /// The name of each element, which steps and solutions show.
    names: Arc<[String]>,
    /// The number of unused copies of each element.
    remaining: Vec<usize>,
    chosen: Vec<usize>,
    ticks: u64,
}

/// Groups equal `items` into elements, in order of first appearance. Each element is named by its
/// first spelling.
pub fn parse(
    kind: ArrangementKind,
    items: &[String],
    size: usize,
) -> Result<ArrangementSearch, InputError> {
    // The constructor checks this too, but an oversized list should not be normalised first.
    check_item_count(items.len())?;
    let (mut elements, mut names, mut multiplicities) = (HashMap::new(), Vec::new(), Vec::new());
    for (index, item) in items.iter().enumerate() {
        if item.len() > MAX_TILE_BYTES {
            let cause = format!("has more than {MAX_TILE_BYTES} bytes");
            return Err(InputError::new(format!("items[{index}]"), cause));
        }
        let element = *elements.entry(normalise(item)).or_insert_with(|| {
            names.push(item.clone());
            multiplicities.push(0);
            names.len() - 1
        });
        multiplicities[element] += 1;
    }
    ArrangementSearch::new(kind, names.into(), multiplicities, size)
}

fn check_item_count(count: usize) -> Result<(), InputError> {
    if count > MAX_ITEMS {
        let cause = format!("has {count} items, but the limit is {MAX_ITEMS}");
        return Err(InputError::new("items", cause));
    }
    Ok(())
}

impl ArrangementSearch {
    /// Arranges `size` items from a multiset with `multiplicities[i]` copies of `names[i]`.
    pub fn new(
        kind: ArrangementKind,
        names: Arc<[String]>,
        multiplicities: Vec<usize>,
        size: usize,
    ) -> Result<Self, InputError> {
        if names.len() != multiplicities.len() {
            let cause =
                format!("has {} names, but {} multiplicities", names.len(), multiplicities.len());
            return Err(InputError::new("items", cause));
        }
        check_item_count(multiplicities.iter().copied().fold(0, usize::saturating_add))?;
        Ok(Self { kind, size, names, remaining: multiplicities, chosen: Vec::new(), ticks: 0 })
    }

    /// Present if there are fewer than `size` items. The search assumes that there are enough.
    pub fn infeasibility(&self) -> Option<Infeasibility> {
        let items: usize = self.remaining.iter().sum();
        (items < self.size).then(|| {
            Infeasibility::new(
                format!("It is impossible to choose {} of {items} items.", self.size),
                [],
            )
        })
    }

    /// The number of items that are still to be chosen.
    fn unfilled(&self) -> usize {
        self.size - self.chosen.len()
    }

    fn first_element(&self) -> usize {
        self.chosen
            .last()
            .copied()
            .filter(|_| self.kind == ArrangementKind::Combination)
            .unwrap_or(0)
    }

    /// The elements that may be chosen next.
    fn candidates(&self) -> impl Iterator<Item = usize> {
        // A combination can only be completed if this element and the later ones have enough
        // copies.
        let mut available: usize = self.remaining[self.first_element()..].iter().sum();
        let is_enough = move |&element: &usize| {
            available -= self.remaining[element];
            self.kind == ArrangementKind::Permutation
                || available + self.remaining[element] >= self.unfilled()
        };
        (self.first_element()..self.remaining.len())
            .take_while(is_enough)
            .filter(|&element| self.remaining[element] > 0)
    }
}

impl Problem for ArrangementSearch {
    type ChoicePoint = ();
    type Solution = Arrangement;

    fn choice_point(&mut self) -> ((), u32) {
        self.ticks += 2 * self.remaining.len() as u64;
        ((), if self.is_solved() { 0 } else { self.candidates().count() as u32 })
    }

    fn choose(&mut self, (): &(), branch: u32) {
        let element =
            self.candidates().nth(branch as usize).expect("there is a candidate for each branch");
        self.remaining[element] -= 1;
        self.chosen.push(element);
    }

    fn unchoose(&mut self) {
        self.remaining[self.chosen.pop().expect("there is a choice to undo")] += 1;
    }

    fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        if depth > 0 {
            emit(Assignment::of_value(&self.names[self.chosen[depth - 1]]));
        }
    }

    fn is_solved(&self) -> bool {
        self.unfilled() == 0
    }

    fn solution(&self) -> Arrangement {
        Arrangement {
            kind: self.kind,
            items: self.chosen.iter().map(|&element| self.names[element].clone()).collect(),
        }
    }

    /// Counts by dynamic programming, adding one element at a time. No term is negative, so a
    /// result that saturates really is too large.
    fn count_subtree(&mut self, _: KernelBudget) -> SubtreeCount {
        let size = self.unfilled();
        // `ways[n]` is the number of arrangements of `n` items from the elements so far.
        let mut ways = vec![0u64; size + 1];
        ways[0] = 1;
        for &available in &self.remaining[self.first_element()..] {
            for before in (0..size).rev().filter(|_| available > 0) {
                // The number of ways to insert `added` equal items among `before` others.
                let mut interleavings = 1u64;
                for added in 1..=available.min(size - before) {
                    if self.kind == ArrangementKind::Permutation && interleavings < u64::MAX {
                        let binomial =
                            u128::from(interleavings) * (before + added) as u128 / added as u128;
                        interleavings = binomial.try_into().unwrap_or(u64::MAX);
                    }
                    ways[before + added] = ways[before + added]
                        .saturating_add(ways[before].saturating_mul(interleavings));
                }
            }
            self.ticks += 5 * (size * available) as u64;
        }
        SubtreeCount::Counted(Totals::of(ways[size]))
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::blocking::{count, solve};
    use crate::search::{Budget, Objective};

    fn names() -> Arc<[String]> {
        ["A", "B"].map(String::from).into()
    }

    #[test]
    fn a_multiset_built_from_multiplicities_is_arranged() {
        for (kind, expected) in [
            (ArrangementKind::Permutation, &["AA", "AB", "BA"][..]),
            (ArrangementKind::Combination, &["AA", "AB"]),
        ] {
            let search = ArrangementSearch::new(kind, names(), vec![2, 1], 2).unwrap();
            let listed = solve(search.clone(), Objective::Satisfy, Budget::UNLIMITED).solutions;
            assert_eq!(Vec::from_iter(listed.iter().map(|found| found.items.concat())), expected);
            let totals = count(search, Objective::Satisfy, Budget::UNLIMITED).totals;
            assert_eq!(totals.solutions, expected.len() as u64);
        }
    }

    #[test]
    fn the_constructor_rejects_bad_multiplicities() {
        let error = |multiplicities| {
            let search =
                ArrangementSearch::new(ArrangementKind::Permutation, names(), multiplicities, 1);
            search.err().unwrap().to_string()
        };
        assert_eq!(error(vec![1, 1, 1]), "items: has 2 names, but 3 multiplicities");
        assert_eq!(error(vec![1_000, 1]), "items: has 1001 items, but the limit is 1000");
    }
}
