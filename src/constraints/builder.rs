//! Collects the propagators of a model. Each kind of constraint has a `post` function that picks
//! its representation.

use super::exclusions::{Disequalities, Exclusions};
use super::propagators::Propagator;
use super::store::{Event, Pruning, Store, Var};
use crate::rows::Rows;

/// A small variable whose values lie in a known window, so that a rotation aligns its mask.
#[derive(Clone, Copy)]
pub(super) struct AlignedVar {
    pub id: u32,
    pub rotation: u32,
}

impl AlignedVar {
    pub fn new(var: Var, first_value: i64) -> Self {
        Self { id: var.id, rotation: (var.offset - first_value).rem_euclid(64) as u32 }
    }

    #[inline(always)]
    pub fn window(self, store: &Store) -> u64 {
        store.mask(self.id).rotate_left(self.rotation)
    }
}

/// Expensive propagators wait until the cheap ones have reached their fixpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cost {
    Cheap,
    Expensive,
}

pub(super) struct Posted {
    pub propagator: Box<dyn Propagator>,
    pub cost: Cost,
    pub constraint: u32,
}

pub struct Builder {
    pub store: Store,
    /// The view of each stored variable without an added constant, by id.
    pub(super) stored: Vec<Var>,
    /// The index of the constraint that is being posted.
    pub(super) constraint: u32,
    pub(super) posted: Vec<Posted>,
    /// For each propagator, the ids that it watches, and for which event.
    pub(super) subscriptions: Rows<(u32, Event)>,
    disequalities: Disequalities,
    /// Valid once [`finish_exclusions`](Self::finish_exclusions) has run.
    pub(super) exclusions: Option<Exclusions>,
    /// Sets of small variables that must take each of their values once.
    pub(super) permutations: Vec<Vec<AlignedVar>>,
    /// The successors of each circuit, as views whose values count from 0.
    pub(super) circuits: Vec<Vec<Var>>,
    /// The words of memory that faster representations may still use.
    spare_words: usize,
}

impl Builder {
    pub(super) fn new(store: Store, stored: Vec<Var>, spare_words: usize) -> Self {
        Self {
            store,
            stored,
            constraint: 0,
            posted: Vec::new(),
            subscriptions: Rows::default(),
            disequalities: Disequalities::default(),
            exclusions: None,
            permutations: Vec::new(),
            circuits: Vec::new(),
            spare_words,
        }
    }

    /// Adds a propagator that runs at the start, and after each of these events.
    pub fn post(
        &mut self,
        propagator: impl Propagator + 'static,
        cost: Cost,
        events: impl IntoIterator<Item = (Var, Event)>,
    ) {
        let events = events.into_iter().filter(|(var, _)| var.id != 0);
        self.subscriptions.push(events.map(|(var, event)| (var.id, event)));
        self.posted.push(Posted {
            propagator: Box::new(propagator),
            cost,
            constraint: self.constraint,
        });
    }

    /// Returns whether an optional representation may use this much memory. The total is linear
    /// in the size of the model.
    pub fn try_reserve(&mut self, words: usize) -> bool {
        self.spare_words.checked_sub(words).map(|rest| self.spare_words = rest).is_some()
    }

    /// Whether [`exclude`](Self::exclude) may still be called.
    pub fn accepts_exclusions(&self) -> bool {
        self.exclusions.is_none()
    }

    /// Posts that a few small variables are all different.
    pub fn exclude(&mut self, variables: &[Var]) -> Pruning {
        self.disequalities.add(variables)
    }

    pub(super) fn finish_exclusions(&mut self) {
        let disequalities = std::mem::take(&mut self.disequalities);
        self.exclusions = Some(Exclusions::new(self.stored.len(), &disequalities));
    }
}

/// The same event for each variable.
pub fn on(event: Event, variables: &[Var]) -> impl Iterator<Item = (Var, Event)> {
    variables.iter().map(move |&var| (var, event))
}
