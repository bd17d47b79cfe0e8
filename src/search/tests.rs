//! Tests the objectives and the blocking search on a knapsack, which knows nothing of either.

use proptest::prelude::*;

use super::blocking::{count, solve};
use super::*;

/// Decides for each item in turn whether to take it. An item is a weight and a value.
#[derive(Clone)]
struct Knapsack {
    items: Vec<(i64, i64)>,
    capacity: i64,
    has_bound: bool,
    taken: Vec<bool>,
}

impl Knapsack {
    fn new(items: &[(i64, i64)], capacity: i64, has_bound: bool) -> Self {
        Self { items: items.to_vec(), capacity, has_bound, taken: Vec::new() }
    }

    fn taken_items(&self) -> impl Iterator<Item = (i64, i64)> {
        self.items.iter().zip(&self.taken).filter(|(_, taken)| **taken).map(|(&item, _)| item)
    }
}

impl Problem for Knapsack {
    type ChoicePoint = ();
    type Solution = i64;

    fn choice_point(&mut self) -> ((), u32) {
        let room = self.capacity - self.taken_items().map(|(weight, _)| weight).sum::<i64>();
        ((), self.items.get(self.taken.len()).map_or(0, |item| 1 + u32::from(item.0 <= room)))
    }

    fn choose(&mut self, (): &(), branch: u32) {
        self.taken.push(branch == 1);
    }

    fn unchoose(&mut self) {
        self.taken.pop();
    }

    fn assignments(&self, _: usize, _: impl FnMut(Assignment<'_>)) {}

    fn is_solved(&self) -> bool {
        self.taken.len() == self.items.len()
    }

    fn solution(&self) -> i64 {
        self.score()
    }

    fn score(&self) -> i64 {
        self.taken_items().map(|(_, value)| value).sum()
    }

    fn upper_bound(&self) -> Option<i64> {
        let undecided = self.items[self.taken.len()..].iter().map(|item| item.1.max(0));
        self.has_bound.then(|| self.score() + undecided.sum::<i64>())
    }
}

/// The value of every set of items that fits.
fn brute_force(items: &[(i64, i64)], capacity: i64) -> Vec<i64> {
    let sums = |set: u32| {
        let taken = items.iter().enumerate().filter(|(index, _)| set >> index & 1 == 1);
        taken.fold((0, 0), |sums, (_, item)| (sums.0 + item.0, sums.1 + item.1))
    };
    (0..1 << items.len()).map(sums).filter(|sums| sums.0 <= capacity).map(|sums| sums.1).collect()
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn each_objective_agrees_with_brute_force(
        items in prop::collection::vec((1..10i64, -5..20i64), 0..9),
        capacity in 0..30i64,
    ) {
        let values = brute_force(&items, capacity);
        let knapsack = |has_bound| Knapsack::new(&items, capacity, has_bound);

        let all = solve(knapsack(true), Objective::Satisfy, Budget::UNLIMITED);
        prop_assert_eq!((all.solutions.len(), all.totals.score), (values.len(), 0));
        let sum = count(knapsack(true), Objective::Sum, Budget::UNLIMITED);
        prop_assert_eq!(sum.totals.score, values.iter().sum::<i64>());

        let [plain, bounded] = [false, true]
            .map(|has_bound| solve(knapsack(has_bound), Objective::Maximize, Budget::UNLIMITED));
        prop_assert_eq!(bounded.pause, Pause::Exhausted);
        prop_assert_eq!(bounded.solutions.last(), values.iter().max());
        prop_assert!(bounded.solutions.is_sorted_by(|earlier, later| earlier < later));
        prop_assert_eq!(bounded.solutions, plain.solutions);
    }
}

#[test]
fn an_upper_bound_prunes_the_tree() {
    // The first solution takes nothing, and no other can be better.
    let nodes = |has_bound| {
        let knapsack = Knapsack::new(&[(1, -1); 10], 10, has_bound);
        solve(knapsack, Objective::Maximize, Budget::UNLIMITED).totals.nodes
    };
    assert_eq!((nodes(false), nodes(true)), (2046, 10));
}

#[test]
fn a_blocking_search_stops_at_each_limit() {
    let run = |budget| solve(Knapsack::new(&[(1, 1); 60], 60, false), Objective::Satisfy, budget);

    let by_solutions = run(Budget { solutions: 2, ..Budget::UNLIMITED });
    assert_eq!((by_solutions.pause, by_solutions.solutions), (Pause::SolutionLimit, vec![0, 1]));
    let by_nodes = run(Budget { nodes: 200_000, ..Budget::UNLIMITED });
    assert_eq!((by_nodes.pause, by_nodes.totals.nodes), (Pause::NodeLimit, 200_000));
    // Each of the 50 steps goes one level deeper, and the first visits the root.
    let by_ticks = run(Budget { ticks: 400, ..Budget::UNLIMITED });
    assert_eq!((by_ticks.pause, by_ticks.totals.nodes), (Pause::Yielded, 49));
}
