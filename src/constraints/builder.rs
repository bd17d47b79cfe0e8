//! Collects the propagators of a model. Each kind of constraint has a `post` function that picks
//! its representation.

use super::propagators::Propagator;
use super::store::{Event, Pruning, Store, Var};
use crate::rows::Rows;

/// When a small variable is fixed, these values are removed from another one. All disequalities
/// `x + c != y` between two variables share one exclusion, and need no propagator.
#[derive(Clone, Copy, Debug)]
pub(super) struct Exclusion {
    pub other: u32,
    /// Bit `64 + d` is set if bit `b` of this variable excludes bit `b + d` of the other.
    pub pattern: u128,
}

/// Small variables that must take each of their values once.
pub(super) struct SmallPermutation {
    pub members: Vec<Var>,
    /// All the values lie within 64 of this one.
    pub first_value: i64,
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
    disequalities: Vec<(u32, (u32, i8))>,
    /// Valid once [`finish_exclusions`](Self::finish_exclusions) has run.
    pub(super) exclusions: Option<Rows<Exclusion>>,
    pub(super) permutations: Vec<SmallPermutation>,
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
            disequalities: Vec::new(),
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

    /// Posts `one != other` for two small variables.
    pub fn exclude(&mut self, one: Var, other: Var) -> Pruning {
        if one.id == other.id {
            return super::store::require(one.offset != other.offset);
        }
        if let distance @ -63..=63 = one.offset.saturating_sub(other.offset) {
            self.disequalities.push((one.id, (other.id, distance as i8)));
            self.disequalities.push((other.id, (one.id, -distance as i8)));
        }
        Ok(())
    }

    /// Merges the disequalities between each pair of variables.
    pub(super) fn finish_exclusions(&mut self) {
        let grouped = Rows::grouped(self.stored.len(), &std::mem::take(&mut self.disequalities));
        let (mut exclusions, mut others) = (Rows::default(), Vec::new());
        let mut patterns = vec![0u128; self.stored.len()];
        for id in 0..self.stored.len() {
            for &(other, distance) in &grouped[id] {
                if patterns[other as usize] == 0 {
                    others.push(other);
                }
                patterns[other as usize] |= 1 << (64 + i32::from(distance));
            }
            exclusions.push(others.drain(..).map(|other| Exclusion {
                other,
                pattern: std::mem::take(&mut patterns[other as usize]),
            }));
        }
        self.exclusions = Some(exclusions);
    }

    /// The ids of the variables with the same offset that are known to differ from this one.
    pub fn different_from(&self, var: Var) -> impl Iterator<Item = u32> {
        let offset = self.stored[var.id as usize].offset;
        let exclusions = self.exclusions.iter().flat_map(move |all| &all[var.id as usize]);
        exclusions
            .filter(move |exclusion| {
                exclusion.pattern >> 64 & 1 == 1
                    && self.stored[exclusion.other as usize].offset == offset
            })
            .map(|exclusion| exclusion.other)
    }

    pub fn exclusion_count(&self, var: Var) -> usize {
        self.exclusions.as_ref().map_or(0, |all| all[var.id as usize].len())
    }
}

/// The same event for each variable.
pub fn on(event: Event, variables: &[Var]) -> impl Iterator<Item = (Var, Event)> {
    variables.iter().map(move |&var| (var, event))
}
