//! Decides when a costly check for dead ends is worth running.
//!
//! A check may cost as much as a hundred steps. Most searches need none, and a few cannot do
//! without one at every node. So checks are paid from an account: plain steps pay into it, and a
//! check that prunes earns back many times its cost. Where checks are useless they take at most
//! half the time, and where they prune they run all the time.

/// What each node pays in, in ticks.
const NODE_CREDIT: i64 = 30;

/// A search that ends within about 500 nodes runs no check.
const OPENING_DEBT: i64 = 500 * NODE_CREDIT;

/// Both in multiples of the cost of a check.
const REWARD: i64 = 32;
const MAX_SAVINGS: i64 = 512;

#[derive(Clone, Copy, Debug)]
pub struct Thrift {
    credit: i64,
}

impl Thrift {
    pub fn new() -> Self {
        Self { credit: -OPENING_DEBT }
    }

    /// Pays in for one node, and says whether a check can be afforded there.
    pub fn visit(&mut self) -> bool {
        self.credit += NODE_CREDIT;
        self.credit >= 0
    }

    pub fn note_check(&mut self, ticks: u64, pruned: bool) {
        let cost = ticks as i64;
        if pruned {
            self.credit = (self.credit + REWARD * cost).min(self.credit.max(MAX_SAVINGS * cost));
        } else {
            self.credit -= cost;
        }
    }

    /// Where solutions come easily, pruning the odd dead end is not worth its cost.
    pub fn note_solution(&mut self) {
        self.credit = self.credit.min(-OPENING_DEBT);
    }
}
