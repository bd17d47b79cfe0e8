//! Propagation to a fixpoint, and levels that undo it.
//!
//! The cheapest work goes first: the exclusions of fixed variables, then the cheap propagators, and
//! then the expensive ones. Propagation can pause between any two propagators, since bounds can
//! converge as slowly as `x < y` and `y < x` do.

use std::sync::Arc;

use super::decision::Choice;
use super::network::{Culprit, Network};
use super::propagators::Progress;
use super::queue::PropagatorQueue;
use super::store::{Conflict, Event, MaskChange, Pruning, Store, StoreMark, Var, is_single};

/// The cost of opening a level, and of undoing it.
const NODE_TICKS: u64 = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Propagation {
    Fixpoint,
    Failed,
    Paused,
}

#[derive(Clone)]
pub(super) struct Solver {
    pub network: Arc<Network>,
    pub state: SolverState,
}

/// It is apart from the network so that the two can be borrowed separately.
#[derive(Clone)]
pub(super) struct SolverState {
    pub store: Store,
    queue: PropagatorQueue,
    /// The number of the store's changes whose watchers have been woken.
    notified: usize,
    /// The ids of the fixed variables, in the order in which they were fixed. Only the first
    /// `fixed_count` are valid, and there is always room to write one more.
    fixed: Vec<u32>,
    fixed_count: usize,
    /// The number of those whose exclusions have been applied.
    excluded: usize,
    /// A bit for each variable that is not fixed. It is up to date at a fixpoint.
    pub open: Vec<u64>,
    levels: Vec<(StoreMark, usize)>,
    has_failed: bool,
    /// The propagator that found the last conflict, unless an exclusion or a choice did.
    pub failed_propagator: Option<usize>,
}

impl Solver {
    pub fn new(network: Arc<Network>) -> Self {
        let words = network.propagators.len().div_ceil(64);
        let mut queue = PropagatorQueue::new(network.cheap_words, words);
        let numbers = network.propagators.iter().enumerate();
        numbers.filter(|(_, entry)| entry.is_some()).for_each(|(number, _)| queue.insert(number));
        let mut open = vec![0; network.stored.len().div_ceil(64)];
        (1..network.stored.len()).for_each(|id| open[id / 64] |= 1 << (id % 64));
        let state = SolverState {
            store: network.initial_store.clone(),
            queue,
            notified: 0,
            fixed: vec![0; network.stored.len()],
            fixed_count: 0,
            excluded: 0,
            open,
            levels: Vec::new(),
            has_failed: network.contradiction.is_some(),
            failed_propagator: None,
        };
        Self { network, state }
    }

    #[inline(always)]
    pub fn store(&self) -> &Store {
        &self.state.store
    }

    /// The number of levels above the root.
    pub fn depth(&self) -> usize {
        self.state.levels.len()
    }

    /// The solver must be at a fixpoint.
    #[inline(always)]
    pub fn push_level(&mut self) {
        let state = &mut self.state;
        state.levels.push((state.store.mark(), state.fixed_count));
    }

    /// Returns to the fixpoint at which the last level was pushed.
    #[inline(always)]
    pub fn pop_level(&mut self) {
        let state = &mut self.state;
        let (mark, fixed) = state.levels.pop().expect("there is a level to undo");
        state.store.undo(mark);
        for &id in &state.fixed[fixed..state.fixed_count] {
            state.open[id as usize / 64] |= 1 << (id % 64);
        }
        state.fixed_count = fixed;
        (state.notified, state.excluded) = (state.store.change_count, fixed);
        state.has_failed = false;
        state.queue.clear();
    }

    /// Opens a level with a choice. The solver must be at a fixpoint.
    #[inline(always)]
    pub fn choose(&mut self, Choice { var, min, max }: Choice) {
        self.push_level();
        self.state.store.ticks += NODE_TICKS;
        self.set_bounds(var, min, max);
    }

    /// Restricts a variable. The next propagation reports whether that has failed.
    #[inline(always)]
    pub fn set_bounds(&mut self, var: Var, min: i64, max: i64) {
        let state = &mut self.state;
        if !state.has_failed && state.store.set_bounds(var, min, max).is_err() {
            (state.has_failed, state.failed_propagator) = (true, None);
        }
    }

    /// Pauses once the store's ticks reach `deadline`. A later call continues exactly from there.
    #[inline]
    pub fn propagate(&mut self, deadline: u64) -> Propagation {
        if self.state.has_failed {
            return Propagation::Failed;
        }
        self.state.run(&self.network, deadline).unwrap_or_else(|Conflict| {
            self.state.has_failed = true;
            Propagation::Failed
        })
    }

    /// The ids of the fixed variables, in the order in which they were fixed.
    #[inline(always)]
    pub fn fixed(&self) -> &[u32] {
        &self.state.fixed[..self.state.fixed_count]
    }

    pub fn is_fully_assigned(&self) -> bool {
        self.state.is_fully_assigned()
    }

    /// The value of each of the model's variables. They must all be fixed.
    pub fn values(&self) -> Vec<i64> {
        self.network.views.iter().map(|&view| self.store().min(view)).collect()
    }

    /// By id, the value of each stored variable without its offset. They must all be fixed.
    pub fn stored_values(&self) -> Vec<i64> {
        self.network.stored.iter().map(|&var| self.store().min(var) - var.offset).collect()
    }

    pub fn has_failed_at_root(&self) -> bool {
        self.state.has_failed && self.depth() == 0
    }

    /// Where the last conflict was found.
    pub fn culprit(&self) -> Option<Culprit> {
        let (network, wiped_out) = (&self.network, self.store().wiped_out);
        let entry =
            self.state.failed_propagator.and_then(|index| network.propagators[index].as_ref());
        (network.contradiction)
            .or(entry.map(|entry| Culprit::Constraint(entry.constraint as usize)))
            .or_else(|| {
                (wiped_out != 0).then(|| Culprit::Variable(network.representative(wiped_out)))
            })
    }
}

impl SolverState {
    /// Variable 0 stands for the constants, and is never listed as fixed.
    #[inline(always)]
    fn is_fully_assigned(&self) -> bool {
        self.fixed_count + 1 == self.fixed.len()
    }

    #[inline(always)]
    fn run(&mut self, network: &Network, deadline: u64) -> Result<Propagation, Conflict> {
        self.failed_propagator = None;
        self.notify(network)?;
        loop {
            while self.excluded < self.fixed_count {
                // Several variables share one notification, which saves mispredicted branches.
                for index in self.excluded..self.fixed_count {
                    self.apply_exclusions(network, self.fixed[index]);
                }
                self.excluded = self.fixed_count;
                self.notify(network)?;
                if self.is_fully_assigned() {
                    self.queue.remove_all(0, network.implied);
                }
            }
            if self.store.ticks >= deadline {
                return Ok(Propagation::Paused);
            }
            let Some(index) = self.queue.pop() else { return Ok(Propagation::Fixpoint) };
            let entry = network.propagators[index].as_ref().expect("padding is never queued");
            self.store.ticks += u64::from(entry.ticks);
            self.failed_propagator = Some(index);
            let progress = entry.propagator.propagate(&mut self.store)?;
            self.notify(network)?;
            self.failed_propagator = None;
            match progress {
                Progress::Fixpoint if !entry.repeats_variable => self.queue.remove(index),
                Progress::Unfinished => self.queue.insert(index),
                _ => {}
            }
        }
    }

    #[inline(always)]
    fn apply_exclusions(&mut self, network: &Network, id: u32) {
        self.open[id as usize / 64] &= !(1 << (id % 64));
        network.exclusions.apply(id, &self.open, &mut self.store);
    }

    /// Wakes the watchers of the changes since the last call.
    #[inline(always)]
    fn notify(&mut self, network: &Network) -> Pruning {
        if self.notified < self.store.change_count {
            self.notify_small(network)?;
        }
        if !self.store.wide_events.is_empty() {
            self.notify_wide(network)?;
        }
        Ok(())
    }

    /// Any change counts as one of the bounds: telling them from holes costs more than a needless run.
    #[inline(always)]
    fn notify_small(&mut self, network: &Network) -> Pruning {
        let changes = &self.store.changes[self.notified..self.store.change_count];
        let event = |change: &MaskChange| {
            let event = if is_single(change.new) { Event::Fixed } else { Event::Bounds };
            (change.new != 0).then_some((change.id, event)).ok_or(change.id)
        };
        self.store.ticks += 6 * changes.len() as u64;
        self.notified = self.store.change_count;
        let woken = wake(
            network,
            &mut self.queue,
            (&mut self.fixed, &mut self.fixed_count),
            changes.iter().map(event),
        );
        woken.or_else(|id| self.store.wipe_out(id))
    }

    #[inline(always)]
    fn notify_wide(&mut self, network: &Network) -> Pruning {
        self.store.ticks += 15 * self.store.wide_events.len() as u64;
        let events = self.store.wide_events.iter().copied().map(Ok);
        let woken =
            wake(network, &mut self.queue, (&mut self.fixed, &mut self.fixed_count), events);
        self.store.wide_events.clear();
        woken.or_else(|id| self.store.wipe_out(id))
    }
}

/// Queues the watchers of some events, and lists the variables that they fix. An error is the id of
/// a variable whose domain is empty.
#[inline(always)]
fn wake(
    network: &Network,
    queue: &mut PropagatorQueue,
    (fixed, fixed_count): (&mut [u32], &mut usize),
    events: impl Iterator<Item = Result<(u32, Event), u32>> + Clone,
) -> Result<(), u32> {
    let (mut count, mut woken) = (*fixed_count, 0);
    for event in events.clone() {
        let (id, event) = event.inspect_err(|_| *fixed_count = count)?;
        woken |= network.first_watches[id as usize][event as usize];
        fixed[count] = id;
        count += usize::from(event == Event::Fixed);
    }
    *fixed_count = count;
    queue.insert_all(0, woken as u64);
    if network.propagators.len() > 64 {
        queue.insert_all(1, (woken >> 64) as u64);
    }
    if network.propagators.len() > 128 {
        events.flatten().for_each(|(id, event)| queue.wake(&network.watches[id as usize], event));
    }
    Ok(())
}
