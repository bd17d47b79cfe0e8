//! Parallel search by splitting on demand: the subproblems of one search, in depth-first order.
//!
//! A count adds each subproblem's results as they arrive. A list must be sent in order, so only the
//! first subproblem's results are released. The others run speculatively, a bounded distance ahead,
//! and buffer their results until they are first. Buffered results are not yet in any total or
//! token, and may be discarded.

use super::recorder::RecordedEvents;
use super::task::Task;
use crate::schema::Step;
use crate::search::{Pause, Slice, Span, Totals};

/// When a list is split, the earlier subproblem keeps about this many slices of work, so that the
/// later one's results are released soon.
const SLICES_KEPT: u64 = 32;

/// How far the later subproblems of a list may run ahead: each in slices, and all together in
/// bytes. The first limits the work lost in a crash, and the second the memory that a stalled
/// reader costs.
const MAX_BUFFERED_SLICES: u32 = 256;
const MAX_BUFFERED_BYTES: u64 = 1 << 20;

const MAX_SUBPROBLEMS_PER_THREAD: usize = 4;

pub struct Subproblems {
    subproblems: Vec<Subproblem>,
    in_order: bool,
    threads: usize,
    running: usize,
    next_id: u64,
}

struct Subproblem {
    id: u64,
    state: SubproblemState,
    /// The span at which the buffered work began. `None` if results are released after each slice.
    origin: Option<Span>,
    buffered: BufferedResults,
}

enum SubproblemState {
    Idle(LazyTask),
    Running,
}

/// A task that is created from its span when it first runs.
pub enum LazyTask {
    Unstarted(Span),
    Started(Box<dyn Task>),
}

/// The results of one or more slices of one subproblem.
#[derive(Default)]
pub struct BufferedResults {
    pub totals: Totals,
    pub record: RecordedEvents,
    /// Why the last of them ended.
    pub pause: Option<Pause>,
    slices: u32,
}

impl Subproblem {
    fn can_run(&self) -> bool {
        matches!(self.state, SubproblemState::Idle(_))
            && self.buffered.pause.is_none_or(|pause| pause == Pause::Yielded)
            && self.buffered.slices < MAX_BUFFERED_SLICES
    }

    fn task(&self) -> Option<&dyn Task> {
        match &self.state {
            SubproblemState::Idle(LazyTask::Started(task)) => Some(&**task),
            _ => None,
        }
    }

    fn span(&self) -> Span {
        match &self.state {
            SubproblemState::Idle(LazyTask::Unstarted(span)) => span.clone(),
            SubproblemState::Idle(LazyTask::Started(task)) => task.span(),
            SubproblemState::Running => unreachable!("spans are read between slices"),
        }
    }
}

impl Subproblems {
    pub fn new(spans: Vec<Span>, in_order: bool, threads: usize) -> Self {
        let mut subproblems =
            Self { subproblems: Vec::new(), in_order, threads, running: 0, next_id: 0 };
        spans.into_iter().for_each(|span| subproblems.insert(subproblems.subproblems.len(), span));
        subproblems
    }

    fn insert(&mut self, index: usize, span: Span) {
        let origin = (self.in_order && index > 0).then(|| span.clone());
        let state = SubproblemState::Idle(LazyTask::Unstarted(span));
        self.subproblems.insert(
            index,
            Subproblem { id: self.next_id, state, origin, buffered: BufferedResults::default() },
        );
        self.next_id += 1;
    }

    pub fn len(&self) -> usize {
        self.subproblems.len()
    }

    pub fn is_empty(&self) -> bool {
        self.subproblems.is_empty()
    }

    /// Whether no slice is running.
    pub fn are_idle(&self) -> bool {
        self.running == 0
    }

    pub fn can_run(&self) -> bool {
        self.next_to_run().is_some()
    }

    fn next_to_run(&self) -> Option<usize> {
        let index = self.subproblems.iter().position(Subproblem::can_run)?;
        (self.running < self.threads && (index == 0 || self.may_run_ahead())).then_some(index)
    }

    fn may_run_ahead(&self) -> bool {
        self.subproblems
            .iter()
            .map(|subproblem| subproblem.buffered.record.solution_bytes)
            .sum::<u64>()
            < MAX_BUFFERED_BYTES
    }

    /// Checks out the first subproblem that can run, and returns its id, task and buffered results.
    /// If there is none left for another worker, this one is split first, provided that `may_split`
    /// accepts the new number of subproblems.
    pub fn check_out(
        &mut self,
        may_split: impl FnOnce(usize) -> bool,
    ) -> Option<(u64, LazyTask, &BufferedResults)> {
        let index = self.next_to_run()?;
        let SubproblemState::Idle(mut task) =
            std::mem::replace(&mut self.subproblems[index].state, SubproblemState::Running)
        else {
            unreachable!("a part that can run is idle")
        };
        self.running += 1;

        if let LazyTask::Started(task) = &mut task
            && self.running < self.threads
            && self.subproblems.len() < MAX_SUBPROBLEMS_PER_THREAD * self.threads
            && self.may_run_ahead()
            && !self.can_run()
            && may_split(self.subproblems.len() + 1)
            && let Some(rest) = task.split(self.in_order.then_some(SLICES_KEPT))
        {
            self.insert(index + 1, rest);
        }
        Some((self.subproblems[index].id, task, &self.subproblems[index].buffered))
    }

    pub fn check_in(&mut self, id: u64, task: Box<dyn Task>, slice: Slice, record: RecordedEvents) {
        self.running -= 1;
        // The subproblem no longer exists if the search was rewound in the meantime.
        let Some(subproblem) = self.subproblems.iter_mut().find(|subproblem| subproblem.id == id)
        else {
            return;
        };
        subproblem.state = SubproblemState::Idle(LazyTask::Started(task));
        subproblem.buffered.totals += slice.totals;
        subproblem.buffered.record.events.extend(record.events);
        subproblem.buffered.record.solution_bytes += record.solution_bytes;
        subproblem.buffered.pause = Some(slice.pause);
        subproblem.buffered.slices += 1;
    }

    /// Releases the next results that are due. A subproblem that ran ahead did not know how much of
    /// the limits the earlier ones would use. If its results do not `fit`, the search is rewound to
    /// where they began, and continues on one thread to stop at exactly the right node.
    pub fn release(
        &mut self,
        fit: impl FnOnce(&BufferedResults) -> bool,
    ) -> Option<BufferedResults> {
        let due = if self.in_order { 1 } else { usize::MAX };
        let index = (self.subproblems.iter().take(due)).position(|subproblem| {
            subproblem.buffered.slices > 0 && matches!(subproblem.state, SubproblemState::Idle(_))
        })?;
        let subproblem = &mut self.subproblems[index];
        let results = std::mem::take(&mut subproblem.buffered);
        if let Some(origin) = subproblem.origin.take().filter(|_| !fit(&results)) {
            self.subproblems.clear();
            self.threads = 1;
            self.insert(0, origin.extended_to_end());
            return None;
        }
        if results.pause == Some(Pause::Exhausted) {
            self.subproblems.remove(index);
        }
        Some(results)
    }

    /// The work whose results have not been released. No slice may be running.
    pub fn spans(&self) -> Vec<Span> {
        if !self.in_order {
            return self.subproblems.iter().map(Subproblem::span).collect();
        }
        let mut starts = (self.subproblems.iter())
            .map(|subproblem| subproblem.origin.clone().unwrap_or_else(|| subproblem.span()));
        let Some(first) = starts.next() else { return Vec::new() };
        // Once the first has closed the level at which it was split, it no longer shows where the
        // next one begins.
        let is_lost = |next: &Span| !first.has_work() && first.levels.len() < next.levels.len();
        vec![starts.next().filter(is_lost).unwrap_or(first).extended_to_end()]
    }

    /// The current path of the first subproblem that has started.
    pub fn path(&self) -> Vec<Step> {
        self.subproblems.iter().find_map(Subproblem::task).map(Task::path).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::Level;

    #[test]
    fn a_list_resumes_at_the_next_subproblem_if_the_first_has_only_levels_to_close() {
        let level = |next, end| Level { next, end, width: 3 };
        let closing = Span { levels: vec![level(1, 1)] };
        let next = Span { levels: vec![level(1, 3), level(2, 3)] };
        assert_eq!(Subproblems::new(vec![closing, next.clone()], true, 2).spans(), [next]);
    }

    #[test]
    fn a_list_resumes_at_its_own_path_while_that_includes_the_split() {
        let level = |next, end| Level { next, end, width: 3 };
        let closing = Span { levels: vec![level(1, 1), level(3, 3)] };
        let next = Span { levels: vec![level(1, 3)] };
        let unsplit = Span { levels: vec![level(1, 3), level(3, 3)] };
        assert_eq!(Subproblems::new(vec![closing, next], true, 2).spans(), [unsplit]);
    }
}
