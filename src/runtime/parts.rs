//! The parts that a search has been split into, in the tree's order.
//!
//! A count takes each part's results as they come. A list of solutions must come out in order, so
//! only the first part's results are released; the others run a bounded way ahead and hold theirs
//! until they are first. What is held is not yet part of any total or token, and may be dropped.

use super::recorder::Record;
use super::task::Task;
use crate::schema::Step;
use crate::search::{Pause, Slice, Span, Totals};

/// In a list, a split keeps about this many slices, so that the next part's turn comes soon.
const SLICES_KEPT: u64 = 32;

/// How far the later parts of a list may run ahead: each in slices, and all together in bytes.
/// The first bounds the work that a crash can cost, the second a stalled reader's memory.
const MAX_HELD_SLICES: u32 = 256;
const MAX_HELD_BYTES: u64 = 1 << 20;

const MAX_PARTS_PER_THREAD: usize = 4;

pub struct Parts {
    parts: Vec<Part>,
    in_order: bool,
    threads: usize,
    running: usize,
    next_id: u64,
}

struct Part {
    id: u64,
    state: State,
    /// Where the held work began. `None` if it is released after each slice.
    origin: Option<Span>,
    held: Results,
}

enum State {
    Idle(Walk),
    Running,
}

/// A span, which gets its engine when it first runs.
pub enum Walk {
    Waiting(Span),
    Begun(Box<dyn Task>),
}

/// What some slices of one part gave.
#[derive(Default)]
pub struct Results {
    pub totals: Totals,
    pub record: Record,
    /// Why the last of them ended.
    pub pause: Option<Pause>,
    slices: u32,
}

impl Part {
    fn can_run(&self) -> bool {
        matches!(self.state, State::Idle(_))
            && self.held.pause.is_none_or(|pause| pause == Pause::Yielded)
            && self.held.slices < MAX_HELD_SLICES
    }

    fn task(&self) -> Option<&dyn Task> {
        match &self.state {
            State::Idle(Walk::Begun(task)) => Some(&**task),
            _ => None,
        }
    }

    fn span(&self) -> Span {
        match &self.state {
            State::Idle(Walk::Waiting(span)) => span.clone(),
            State::Idle(Walk::Begun(task)) => task.span(),
            State::Running => unreachable!("spans are read between slices"),
        }
    }
}

impl Parts {
    pub fn new(spans: Vec<Span>, in_order: bool, threads: usize) -> Self {
        let mut parts = Self { parts: Vec::new(), in_order, threads, running: 0, next_id: 0 };
        spans.into_iter().for_each(|span| parts.insert(parts.parts.len(), span));
        parts
    }

    fn insert(&mut self, index: usize, span: Span) {
        let origin = (self.in_order && index > 0).then(|| span.clone());
        let state = State::Idle(Walk::Waiting(span));
        self.parts
            .insert(index, Part { id: self.next_id, state, origin, held: Results::default() });
        self.next_id += 1;
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// Whether no slice is under way.
    pub fn are_at_rest(&self) -> bool {
        self.running == 0
    }

    pub fn can_run(&self) -> bool {
        self.next_to_run().is_some()
    }

    fn next_to_run(&self) -> Option<usize> {
        let index = self.parts.iter().position(Part::can_run)?;
        (self.running < self.threads && (index == 0 || self.may_run_ahead())).then_some(index)
    }

    fn may_run_ahead(&self) -> bool {
        self.parts.iter().map(|part| part.held.record.solution_bytes).sum::<u64>() < MAX_HELD_BYTES
    }

    /// Takes out the first part that can run: its id, its walk and what it holds. If a worker is
    /// idle and there is no other part for it, it is split first.
    pub fn check_out(
        &mut self,
        has_idle_worker: impl FnOnce() -> bool,
    ) -> Option<(u64, Walk, &Results)> {
        let index = self.next_to_run()?;
        let State::Idle(mut walk) = std::mem::replace(&mut self.parts[index].state, State::Running)
        else {
            unreachable!("a part that can run is idle")
        };
        self.running += 1;

        if let Walk::Begun(task) = &mut walk
            && self.running < self.threads
            && self.parts.len() < MAX_PARTS_PER_THREAD * self.threads
            && self.may_run_ahead()
            && !self.can_run()
            && has_idle_worker()
            && let Some(rest) = task.split(self.in_order.then_some(SLICES_KEPT))
        {
            self.insert(index + 1, rest);
        }
        Some((self.parts[index].id, walk, &self.parts[index].held))
    }

    pub fn check_in(&mut self, id: u64, task: Box<dyn Task>, slice: Slice, record: Record) {
        self.running -= 1;
        // It is gone if the search was rewound meanwhile.
        let Some(part) = self.parts.iter_mut().find(|part| part.id == id) else { return };
        part.state = State::Idle(Walk::Begun(task));
        part.held.totals += slice.totals;
        part.held.record.events.extend(record.events);
        part.held.record.solution_bytes += record.solution_bytes;
        part.held.pause = Some(slice.pause);
        part.held.slices += 1;
    }

    /// Gives up the next results that are due. A part that ran ahead did not know how much of the
    /// limits the earlier ones would use. If its results do not `fit`, the search is rewound to
    /// where they began, and one walk goes on from there to stop at exactly the right place.
    pub fn release(&mut self, fit: impl FnOnce(&Results) -> bool) -> Option<Results> {
        let due = if self.in_order { 1 } else { usize::MAX };
        let index = (self.parts.iter().take(due))
            .position(|part| part.held.slices > 0 && matches!(part.state, State::Idle(_)))?;
        let part = &mut self.parts[index];
        let results = std::mem::take(&mut part.held);
        if let Some(origin) = part.origin.take().filter(|_| !fit(&results)) {
            self.parts.clear();
            self.threads = 1;
            self.insert(0, origin.extended_to_end());
            return None;
        }
        if results.pause == Some(Pause::Exhausted) {
            self.parts.remove(index);
        }
        Some(results)
    }

    /// The work whose results have not been released. The parts must be at rest.
    pub fn spans(&self) -> Vec<Span> {
        if !self.in_order {
            return self.parts.iter().map(Part::span).collect();
        }
        let first =
            self.parts.first().map(|part| part.origin.clone().unwrap_or_else(|| part.span()));
        first.into_iter().map(Span::extended_to_end).collect()
    }

    /// The steps that stand in the first part under way.
    pub fn path(&self) -> Vec<Step> {
        self.parts.iter().find_map(Part::task).map(Task::path).unwrap_or_default()
    }
}
