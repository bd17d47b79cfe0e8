//! Permutations and combinations of items, some of which may be equal.
//!
//! Equal items are one kind with a count, and a choice takes one of a kind, so no arrangement comes
//! twice. A combination is a permutation whose kinds never go back. No branch is a dead end.

use std::sync::Arc;

use crate::grid::MAX_TILE_BYTES;
use crate::input::InputError;
use crate::problems::Infeasibility;
use crate::search::{Assignment, KernelBudget, Problem, SubtreeCount, Totals};
use crate::words::normalise;

const MAX_ITEMS: usize = 1_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Matters,
    IsIgnored,
}

/// A solution.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrangement {
    pub order: Order,
    pub items: Vec<String>,
}

#[derive(Clone)]
pub struct Arranging {
    order: Order,
    size: usize,
    /// Each kind as it was first spelt, and how many of it are left.
    names: Arc<[String]>,
    left: Vec<usize>,
    taken: Vec<usize>,
    ticks: u64,
}

impl Arranging {
    pub fn new(items: &[String], size: usize, order: Order) -> Result<Self, InputError> {
        if items.len() > MAX_ITEMS {
            return Err(InputError::new(
                "items",
                format!("has {}, and the limit is {MAX_ITEMS}", items.len()),
            ));
        }
        let (mut kinds, mut names, mut left) =
            (std::collections::HashMap::new(), Vec::new(), Vec::new());
        for (index, item) in items.iter().enumerate() {
            if item.len() > MAX_TILE_BYTES {
                return Err(InputError::new(
                    format!("items[{index}]"),
                    format!("has more than {MAX_TILE_BYTES} bytes"),
                ));
            }
            let kind = *kinds.entry(normalise(item)).or_insert_with(|| {
                names.push(item.clone());
                left.push(0);
                left.len() - 1
            });
            left[kind] += 1;
        }
        Ok(Self { order, size, names: names.into(), left, taken: Vec::new(), ticks: 0 })
    }

    /// No search may start if there is one.
    pub fn infeasibility(&self) -> Option<Infeasibility> {
        let items: usize = self.left.iter().sum();
        (items < self.size).then(|| {
            Infeasibility::new(format!("{} cannot be taken from {items} items.", self.size), [])
        })
    }

    fn still_to_take(&self) -> usize {
        self.size - self.taken.len()
    }

    fn first_kind(&self) -> usize {
        self.taken.last().copied().filter(|_| self.order == Order::IsIgnored).unwrap_or(0)
    }

    /// The kinds that may come next.
    fn candidates(&self) -> impl Iterator<Item = usize> {
        // A combination must leave enough of this kind and the later ones to be finished with.
        let mut supply: usize = self.left[self.first_kind()..].iter().sum();
        let is_enough = move |&kind: &usize| {
            supply -= self.left[kind];
            self.order == Order::Matters || supply + self.left[kind] >= self.still_to_take()
        };
        (self.first_kind()..self.left.len())
            .take_while(is_enough)
            .filter(|&kind| self.left[kind] > 0)
    }
}

impl Problem for Arranging {
    type ChoicePoint = ();
    type Solution = Arrangement;

    fn choice_point(&mut self) -> ((), u32) {
        self.ticks += 2 * self.left.len() as u64;
        ((), if self.is_solved() { 0 } else { self.candidates().count() as u32 })
    }

    fn choose(&mut self, (): &(), branch: u32) {
        let kind = self.candidates().nth(branch as usize).expect("the branch was counted");
        self.left[kind] -= 1;
        self.taken.push(kind);
    }

    fn unchoose(&mut self) {
        self.left[self.taken.pop().expect("a choice stands")] += 1;
    }

    fn assignments(&self, depth: usize, mut emit: impl FnMut(Assignment<'_>)) {
        if depth > 0 {
            emit(Assignment { cell: None, value: &self.names[self.taken[depth - 1]] });
        }
    }

    fn is_solved(&self) -> bool {
        self.still_to_take() == 0
    }

    fn solution(&self) -> Arrangement {
        Arrangement {
            order: self.order,
            items: self.taken.iter().map(|&kind| self.names[kind].clone()).collect(),
        }
    }

    /// Counts by adding one kind at a time. Every term is positive, so a sum that saturates is
    /// still right to be called too large.
    fn count_subtree(&mut self, _: KernelBudget) -> SubtreeCount {
        let size = self.still_to_take();
        // The ways to take each number of items from the kinds so far.
        let mut ways = vec![0u64; size + 1];
        ways[0] = 1;
        for &supply in &self.left[self.first_kind()..] {
            for before in (0..size).rev().filter(|_| supply > 0) {
                // The ways to fit `added` equal items among `before` others.
                let mut fittings = 1u64;
                for added in 1..=supply.min(size - before) {
                    if self.order == Order::Matters && fittings < u64::MAX {
                        let binomial =
                            u128::from(fittings) * (before + added) as u128 / added as u128;
                        fittings = binomial.try_into().unwrap_or(u64::MAX);
                    }
                    ways[before + added] =
                        ways[before + added].saturating_add(ways[before].saturating_mul(fittings));
                }
            }
            self.ticks += 5 * (size * supply) as u64;
        }
        SubtreeCount::Counted(Totals::of(ways[size]))
    }

    fn take_ticks(&mut self) -> u64 {
        std::mem::take(&mut self.ticks)
    }
}
