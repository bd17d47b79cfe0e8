//! Geometric restarts: a search for one solution starts again after a growing number of failures.
//!
//! Run times are heavy-tailed: one bad early choice can take for ever, where another order
//! succeeds at once. The usual policy has one growth factor, and ours has two. The limit first
//! grows by a tenth, which gives many short runs. If those all fail there is probably no solution,
//! so the limit then doubles, and the run that completes the proof dominates the total cost.

/// The number of runs before the limit starts to double.
const SHORT_RUNS: u64 = 40;

#[derive(Clone, Copy, Debug)]
pub struct RestartPolicy {
    restarts: u64,
    failure_limit: u64,
}

impl RestartPolicy {
    /// The first run may have `failure_limit` failures, which must be at least 1.
    pub fn new(failure_limit: u64) -> Self {
        Self { restarts: 0, failure_limit }
    }

    /// The number of restarts so far.
    pub fn restarts(&self) -> u64 {
        self.restarts
    }

    /// Whether the current run should end, given its number of failures.
    pub fn should_restart(&self, failures: u64) -> bool {
        failures > self.failure_limit
    }

    pub fn next_run(&mut self) {
        self.restarts += 1;
        self.failure_limit = if self.restarts < SHORT_RUNS {
            self.failure_limit + self.failure_limit.div_ceil(10)
        } else {
            self.failure_limit.saturating_mul(2)
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_grows_slowly_and_then_without_bound() {
        let mut policy = RestartPolicy::new(100);
        assert!(!policy.should_restart(100) && policy.should_restart(101));
        policy.next_run();
        assert!(!policy.should_restart(110) && policy.should_restart(111));
        (0..100).for_each(|_| policy.next_run());
        assert!(!policy.should_restart(u64::MAX));
    }
}
