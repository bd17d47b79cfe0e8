//! What a search does with the scores of its solutions, and the bounds of branch and bound.
//!
//! Branch and bound is the ordinary search plus a bound. After each solution the lower bound rises
//! above that solution's score, and every node whose upper bound is below it is pruned. So the
//! solutions improve strictly, and the last one is optimal if the tree is exhausted. To minimise,
//! a problem negates its score.

use super::Totals;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Objective {
    /// Report every solution, and ignore scores.
    #[default]
    Satisfy,
    /// Report every solution, and add up the scores.
    Sum,
    /// Branch and bound: report only a solution that scores more than all before it. The bound
    /// belongs to one engine, so such a search cannot be split.
    Maximize,
}

impl Objective {
    /// What a solution with this weight and score adds to the totals.
    pub(super) fn totals(self, weight: u64, score: i64) -> Totals {
        let score = if self == Self::Sum { score.saturating_mul(weight as i64) } else { 0 };
        Totals { solutions: weight, score, nodes: 0 }
    }
}

/// The state of branch and bound. It prunes nothing until it is given a solution.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bounds {
    best_score: Option<i64>,
    /// Whether one more solution with the best score is wanted.
    accepts_tie: bool,
}

impl Bounds {
    /// The lowest score that is still wanted.
    pub fn lower_bound(self) -> i64 {
        self.best_score.map_or(i64::MIN, |best| best.saturating_add((!self.accepts_tie).into()))
    }

    pub fn prunes(self, upper_bound: i64) -> bool {
        upper_bound < self.lower_bound()
    }

    pub fn is_improved_by(self, score: i64) -> bool {
        self.best_score < Some(score)
    }

    pub fn record_solution(&mut self, score: i64) {
        *self = Self { best_score: self.best_score.max(Some(score)), accepts_tie: false };
    }

    pub fn start_run(&mut self, accepts_tie: bool) {
        self.accepts_tie = accepts_tie;
    }
}
