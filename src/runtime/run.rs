//! One call's search: divides it into slices, merges their results, and decides when it is over.
//!
//! A run has no thread, lock or timer of its own. Its owner checks out a [`WorkItem`], runs that on
//! any thread, and checks in the result.

use std::sync::Arc;
use std::time::Instant;

use super::recorder::{RecordedEvents, RecordingOptions};
use super::subproblems::{BufferedResults, LazyTask, Subproblems};
use super::task::{Task, Tree};
use super::{Event, Plan, ResumePoint};
use crate::memory::MemoryBudget;
use crate::schema::{self, Goal, Outcome, Progress, StopReason, Strategy, Summary};
use crate::search::{Budget, Objective, Pause, SLICE_TICKS, Shard, Slice, Totals};

/// The largest count that a summary, a progress event or a token can hold.
const MAX_COUNT: u64 = i64::MAX as u64;

const COUNT_OVERFLOW: &str = "The count is too large for 64 bits, so this is only a lower bound.";

pub struct Run {
    pub plan: Plan,
    pub slice_ticks: u64,
    /// The budget that the tables of a search grow into.
    table_memory: Option<MemoryBudget>,
    began: Instant,
    subproblems: Subproblems,
    /// The solutions of earlier calls.
    solutions_before: u64,
    /// The released results of this call.
    totals: Totals,
    solution_bytes: u64,
    max_solutions: u64,
    fraction_done: f64,
    /// Set in a resumed call, unless its propagation has stalled.
    must_advance: bool,
    stop_reason: Option<StopReason>,
}

/// One slice of work, with everything needed to run it.
pub struct WorkItem {
    id: u64,
    task: LazyTask,
    tree: Arc<dyn Tree>,
    table_memory: Option<MemoryBudget>,
    objective: Objective,
    shard: Shard,
    budget: Budget,
    recording: RecordingOptions,
}

pub struct WorkResult {
    id: u64,
    task: Box<dyn Task>,
    slice: Slice,
    record: RecordedEvents,
}

impl WorkItem {
    pub fn work(self) -> WorkResult {
        let mut task = match self.task {
            LazyTask::Unstarted(span) => self.tree.task(self.objective, span, self.shard),
            LazyTask::Started(task) => task,
        };
        if let Some(memory) = self.table_memory {
            task.set_table_memory(memory);
        }
        let (slice, record) = task.run(self.budget, self.recording);
        assert_ne!(slice.pause, Pause::NoSuchSpan, "a span is checked before it runs");
        WorkResult { id: self.id, task, slice, record }
    }
}

/// What is left of the limits.
#[derive(Clone, Copy)]
struct Allowance {
    solutions: u64,
    nodes: u64,
    solution_bytes: u64,
}

impl Allowance {
    /// Whether a sequential search with this allowance would have produced the same `results`.
    fn covers(self, results: &BufferedResults) -> bool {
        // A sequential search stops at the last solution allowed, and not somewhere after it.
        results.totals.solutions < self.solutions
            && results.totals.nodes <= self.nodes
            && results.record.solution_bytes <= self.solution_bytes
    }
}

impl Run {
    pub fn new(mut plan: Plan, began: Instant, workers: usize) -> Self {
        let is_resumed = plan.resume_from.is_some();
        let ResumePoint { solution_count, spans } =
            plan.resume_from.take().unwrap_or_else(ResumePoint::start);
        let spans = if plan.tree.is_some() || plan.is_late { spans } else { Vec::new() };
        let wanted = if plan.goal == Goal::First { Some(1) } else { plan.limits.solutions };
        let mut threads = plan.useful_threads().min(workers);
        // A resumed count can start with several subproblems, and each thread creates a task.
        if plan.memory.as_mut().is_some_and(|memory| !memory.try_hold(threads.min(spans.len()))) {
            threads = 1;
        }
        let mut run = Self {
            subproblems: Subproblems::new(spans, plan.goal != Goal::Count, threads),
            slice_ticks: SLICE_TICKS,
            table_memory: None,
            began,
            solutions_before: solution_count,
            totals: Totals::default(),
            solution_bytes: 0,
            max_solutions: wanted.unwrap_or(u64::MAX).min(MAX_COUNT - solution_count),
            fraction_done: 0.0,
            must_advance: is_resumed,
            stop_reason: plan.is_late.then_some(StopReason::TimeLimit),
            plan,
        };
        run.update_stop_reason(None);
        run
    }

    /// Lets the search take its tables from the free part of `memory`.
    pub fn with_table_memory(mut self, memory: &MemoryBudget) -> Self {
        self.table_memory = Some(memory.clone());
        self
    }

    /// The instant at which the time limit is reached.
    pub fn deadline(&self) -> Option<Instant> {
        self.began.checked_add(self.plan.limits.time?)
    }

    pub fn can_run(&self) -> bool {
        self.stop_reason.is_none() && self.subproblems.can_run()
    }

    /// Whether no work item is checked out, so that progress or the summary can be computed.
    pub fn is_idle(&self) -> bool {
        self.subproblems.are_idle()
    }

    pub fn is_over(&self) -> bool {
        self.stop_reason.is_some() && self.is_idle()
    }

    /// Checks out no more work. The first reason is kept, unless the remaining work items complete
    /// the search.
    pub fn stop(&mut self, reason: StopReason) {
        self.stop_reason.get_or_insert(reason);
    }

    pub fn check_time_limit(&mut self, now: Instant) {
        // A resumed call always advances, however short its time, or a loop of calls might never
        // end.
        let may_stop = !self.must_advance || self.totals.nodes > 0;
        if may_stop && self.deadline().is_some_and(|deadline| now >= deadline) {
            self.stop(StopReason::TimeLimit);
        }
    }

    pub fn check_out(&mut self, has_idle_worker: impl FnOnce() -> bool) -> Option<WorkItem> {
        let tree = self.plan.tree.clone().filter(|_| self.stop_reason.is_none())?;
        let allowance = self.allowance();
        let (id, task, buffered) = self.subproblems.check_out(|tasks| {
            has_idle_worker()
                && self.plan.memory.as_mut().is_none_or(|memory| memory.try_hold(tasks))
        })?;
        let budget = Budget {
            ticks: self.slice_ticks,
            nodes: allowance.nodes.saturating_sub(buffered.totals.nodes),
            solutions: allowance.solutions.saturating_sub(buffered.totals.solutions),
        };
        let recording = RecordingOptions {
            steps: self.plan.reporting.steps,
            solutions: self.plan.goal != Goal::Count,
            pictures: self.plan.reporting.pictures,
            exact_nodes: self.plan.strategy == Strategy::Textbook
                && self.plan.limits.nodes.is_some(),
            max_solution_bytes: allowance
                .solution_bytes
                .saturating_sub(buffered.record.solution_bytes),
        };
        Some(WorkItem {
            id,
            task,
            tree,
            table_memory: self.table_memory.clone(),
            objective: self.plan.objective(),
            shard: self.plan.shard,
            budget,
            recording,
        })
    }

    /// Merges a work item's result, and sends each event that is now due, with its size.
    pub fn check_in(&mut self, item: WorkResult, mut send: impl FnMut(Event, u64)) {
        self.must_advance &= !item.slice.is_stalled;
        self.subproblems.check_in(item.id, item.task, item.slice, item.record);
        loop {
            let allowance = self.allowance();
            let Some(results) = self.subproblems.release(|results| allowance.covers(results))
            else {
                return;
            };
            let mut indexes = self.solution_count()..;
            for (mut event, bytes) in results.record.events {
                if let Event::Solutions(batch) = &mut event {
                    for (solution, index) in batch.solutions.iter_mut().zip(&mut indexes) {
                        solution.index = schema::count(index);
                    }
                }
                send(event, bytes);
            }
            self.totals += results.totals;
            self.solution_bytes += results.record.solution_bytes;
            self.update_stop_reason(results.pause);
            if let Some(memory) = &mut self.plan.memory {
                memory.release_beyond(self.subproblems.len());
            }
        }
    }

    fn update_stop_reason(&mut self, pause: Option<Pause>) {
        if self.totals.solutions >= self.max_solutions {
            // A kernel, symmetry breaking or another worker may have counted past the limit.
            self.totals.solutions = self.max_solutions;
            self.stop_reason = Some(StopReason::SolutionLimit);
        } else if self.subproblems.is_empty() {
            self.stop_reason = Some(StopReason::Exhausted);
        } else if pause == Some(Pause::NodeLimit) {
            self.stop(StopReason::NodeLimit);
        } else if pause == Some(Pause::SizeLimit) {
            self.stop(StopReason::SizeLimit);
        }
    }

    fn allowance(&self) -> Allowance {
        let left = |limit: Option<u64>, used| limit.unwrap_or(u64::MAX).saturating_sub(used);
        Allowance {
            solutions: self.max_solutions - self.totals.solutions,
            nodes: left(self.plan.limits.nodes, self.totals.nodes),
            solution_bytes: left(self.plan.limits.solution_bytes, self.solution_bytes),
        }
    }

    fn solution_count(&self) -> u64 {
        self.solutions_before + self.totals.solutions
    }

    pub fn solution_bytes(&self) -> u64 {
        self.solution_bytes
    }

    /// The current position of the search, if it can be resumed.
    fn resume_point(&self) -> Option<ResumePoint> {
        let solution_count = self.solution_count();
        self.plan
            .fingerprint
            .map(|_| ResumePoint { solution_count, spans: self.subproblems.spans() })
    }

    /// The run must be idle.
    pub fn progress(&mut self) -> Progress {
        let resume_point = self.resume_point();
        if let Some(resume_point) = &resume_point {
            // Rounding depends on how the spans are split, and the fraction must never decrease.
            self.fraction_done = self.fraction_done.max(resume_point.fraction_done());
        }
        Progress {
            nodes: schema::count(self.totals.nodes),
            solution_count: schema::count(self.solution_count()),
            elapsed: schema::duration(self.began.elapsed()),
            fraction_done: resume_point.is_some().then_some(self.fraction_done),
            path: self.subproblems.path(),
            resume_token: resume_point
                .map(|resume_point| self.plan.token(&resume_point))
                .unwrap_or_default(),
        }
    }

    /// The run must be over.
    pub fn summary(&self) -> Summary {
        let stop_reason = self.stop_reason.expect("the run is over");
        let outcome = match (self.solution_count(), stop_reason) {
            (0, StopReason::Exhausted) => Outcome::Unsolvable,
            (0, _) => Outcome::Unknown,
            _ => Outcome::Solved,
        };
        // A count that was clamped to its limit corresponds to no position in the tree.
        let can_resume = stop_reason != StopReason::Exhausted
            && (self.plan.goal, stop_reason) != (Goal::Count, StopReason::SolutionLimit);
        let resume_point = if can_resume { self.resume_point() } else { None };
        let infeasibility =
            self.plan.infeasibility.as_ref().filter(|_| outcome == Outcome::Unsolvable);
        Summary {
            outcome: outcome.into(),
            stop_reason: stop_reason.into(),
            solution_count: schema::count(self.solution_count()),
            nodes: schema::count(self.totals.nodes),
            elapsed: schema::duration(self.began.elapsed()),
            resume_token: resume_point
                .map(|resume_point| self.plan.token(&resume_point))
                .unwrap_or_default(),
            explanation: match infeasibility {
                Some(infeasibility) => infeasibility.explanation.clone(),
                None if self.solution_count() == MAX_COUNT => COUNT_OVERFLOW.to_owned(),
                None => String::new(),
            },
            conflict: schema::cells(
                infeasibility
                    .into_iter()
                    .flat_map(|infeasibility| infeasibility.cells.iter().copied()),
            ),
            points: self.totals.score,
        }
    }
}
