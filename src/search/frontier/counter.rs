//! Decides at which nodes a frontier count is attempted, and runs the attempt in slices.
//!
//! Nothing cheap predicts whether the subproblems of a node repeat. So attempts are paid for from a
//! credit, which is a small share of the ticks of the tree search. A count that saves time adds a
//! multiple of its cost. If the root is too large, the counts therefore start on small subtrees and
//! move up the tree, while a search in which nothing repeats loses only that share.

use std::sync::Arc;
use std::task::Poll;

use super::FrontierModel;
use super::workspace::{Limits, Usage, Workspace};
use crate::memory::MemoryBudget;
use crate::search::coroutine::Coroutine;

/// The tree search earns one tick of credit for this many of its own.
const SEARCH_TICKS_PER_CREDIT: u64 = 48;

/// The credit, beyond the cost of the preparation, that a search starts with.
const INITIAL_CREDIT: u64 = 150_000;

/// The ticks that attempts may overdraw in all, while they prove that subproblems repeat.
const OVERDRAFT: u64 = 100_000_000;

/// A count that saves time earns at most this multiple of its cost. That bounds how long the search
/// can then go without progress.
const MAX_REWARD: u64 = 5;

/// The fewest ticks that a tree search needs for a solution.
const SOLUTION_TICKS: u64 = 16;

#[derive(Default)]
pub struct FrontierCounter {
    pub memory: Option<MemoryBudget>,
    attempt: Option<Box<Attempt>>,
    /// The rewards and the overdrawn ticks so far. `None` before the first node.
    earned: Option<u64>,
    spent: u64,
    overdrawn: u64,
    /// For each depth, the base-2 logarithm of the credit that the next attempt there waits for.
    /// Without this backoff, the many deep nodes would use up the credit before a large one came.
    backoff: Vec<u8>,
}

struct Attempt {
    count: Coroutine<Option<u64>>,
    usage: Arc<Usage>,
    depth: usize,
    credit: u64,
}

/// What an attempt did in one slice.
pub struct Turn {
    pub ticks: u64,
    pub states: u64,
    /// `Ready(None)` if the attempt gave up.
    pub count: Poll<Option<u64>>,
}

impl FrontierCounter {
    pub fn is_running(&self) -> bool {
        self.attempt.is_some()
    }

    /// Starts to count the current node of `model`, if the credit allows that. `now` is the ticks
    /// of the whole search, which stops at `wanted` more solutions.
    #[inline]
    pub fn try_start(
        &mut self,
        model: &dyn FrontierModel,
        depth: usize,
        now: u64,
        wanted: u64,
    ) -> bool {
        // A search for a few solutions may end at any moment, so it must not wait long for a count.
        let (setup_ticks, search_ticks) = (model.setup_ticks(), now - self.spent);
        let max_wait = wanted.saturating_mul(SOLUTION_TICKS).saturating_add(search_ticks);
        let earned = *self.earned.get_or_insert(max_wait.min(setup_ticks + INITIAL_CREDIT));
        let credit = (earned + search_ticks / SEARCH_TICKS_PER_CREDIT).saturating_sub(self.spent);
        if credit < setup_ticks || credit >> self.backoff.get(depth).unwrap_or(&0) == 0 {
            return false;
        }
        let overdraft = OVERDRAFT.saturating_sub(self.overdrawn).min(max_wait);
        self.start(model, depth, Limits::new(credit, overdraft, self.memory.clone()));
        true
    }

    #[cold]
    fn start(&mut self, model: &dyn FrontierModel, depth: usize, limits: Limits) {
        let (usage, credit) = (Arc::new(Usage::default()), limits.ticks);
        let count =
            Coroutine::new(|meter| model.count(Workspace::new(meter, limits, usage.clone())));
        self.attempt = Some(Box::new(Attempt { count, usage, depth, credit }));
    }

    /// Continues the attempt for about `ticks`.
    pub fn resume(&mut self, ticks: u64) -> Turn {
        let mut attempt = self.attempt.take().expect("an attempt is running");
        let before = (attempt.usage.ticks(), attempt.usage.states());
        let count = attempt.count.resume(ticks).map_or(Poll::Pending, Poll::Ready);
        let (ticks, states) = (attempt.usage.ticks() - before.0, attempt.usage.states() - before.1);
        self.spent += ticks;
        match count {
            Poll::Ready(count) => self.record_result(&attempt, count),
            Poll::Pending => self.attempt = Some(attempt),
        }
        Turn { ticks, states, count }
    }

    fn record_result(&mut self, attempt: &Attempt, count: Option<u64>) {
        let cost = attempt.usage.ticks();
        let saved = count.map_or(0, |count| {
            count.saturating_mul(SOLUTION_TICKS).max(attempt.usage.saved_ticks())
        });
        let overdrawn = cost.saturating_sub(attempt.credit);
        self.overdrawn += overdrawn.saturating_sub(saved);
        self.earned =
            self.earned.map(|earned| earned + saved.min(MAX_REWARD * cost).max(overdrawn));

        self.backoff.resize(self.backoff.len().max(attempt.depth + 1), 0);
        let backoff = &mut self.backoff[attempt.depth];
        let log = |ticks: u64| (u64::BITS - ticks.leading_zeros()) as u8;
        *backoff = match count {
            Some(_) if saved > cost => 0,
            Some(_) => log(cost).max(*backoff + 1),
            None => log(attempt.credit) + 1,
        }
        .min(63);
    }
}
