//! Adaptive pruning: decides at which nodes an expensive infeasibility check is run.
//!
//! A check can cost as much as a hundred steps. Most searches need none, and a few need one at
//! every node. So checks are paid for from a credit, like a token bucket: each node adds a little,
//! a check that prunes adds many times its cost, and one that does not prune subtracts its cost.
//! Useless checks therefore take at most half of the time, and useful ones run at every node.

/// The credit that each node adds, in ticks.
const NODE_CREDIT: i64 = 30;

/// The credit starts this far below zero, so a search of under 500 nodes runs no check.
const INITIAL_DEBT: i64 = 500 * NODE_CREDIT;

/// The credit for a check that prunes, as a multiple of its cost.
const REWARD: i64 = 32;

/// The most credit that rewards can accumulate, as a multiple of the cost of a check.
const MAX_CREDIT: i64 = 512;

#[derive(Clone, Copy, Debug)]
pub struct PruningBudget {
    credit: i64,
}

impl PruningBudget {
    pub fn new() -> Self {
        Self { credit: -INITIAL_DEBT }
    }

    /// Adds the credit for one node, and returns whether to run the check there.
    pub fn visit(&mut self) -> bool {
        self.credit += NODE_CREDIT;
        self.credit >= 0
    }

    pub fn record_check(&mut self, ticks: u64, pruned: bool) {
        let cost = ticks as i64;
        if pruned {
            self.credit = (self.credit + REWARD * cost).min(self.credit.max(MAX_CREDIT * cost));
        } else {
            self.credit -= cost;
        }
    }

    /// Suspends the checks: where solutions are frequent, pruning costs more than it saves.
    pub fn record_solution(&mut self) {
        self.credit = self.credit.min(-INITIAL_DEBT);
    }
}
