//! A compiled model: its stored variables, its propagators, and which variable wakes which.
//!
//! A network does not change during a search, so all threads share it.

use super::aliases::Aliases;
use super::builder::{AlignedVar, Builder, Cost};
use super::exclusions::Exclusions;
use super::precedences::bound_differences;
use super::propagators::{self, Propagator};
use super::store::{Event, Store, Var};
use super::{Constraint, Linear, Model, Relation, Role, VarId};
use crate::rows::Rows;

/// Bitsets, exclusions and support masks may use this many words, and some more for each variable
/// and constraint. Beyond that, slower representations keep the memory linear.
const SPARE_WORDS: usize = 1 << 18;
const SPARE_WORDS_EACH: usize = 16;

pub struct Network {
    pub model: Model,
    /// The view of each of the model's variables.
    pub(super) views: Vec<Var>,
    /// The following are indexed by the id of a stored variable.
    pub(super) stored: Vec<Var>,
    /// The model's variables that are views of it, outputs first.
    pub(super) members: Rows<VarId>,
    pub(super) watches: Rows<Watch>,
    /// The first two words of the watches of a variable, for each event. Most puzzles have no more
    /// propagators, and waking these needs no loop.
    pub(super) first_watches: Vec<[u128; 3]>,
    pub(super) exclusions: Exclusions,
    /// `None` pads the cheap propagators to whole words of the queue.
    pub(super) propagators: Vec<Option<PropagatorEntry>>,
    /// The ids that each propagator watches.
    pub(super) scopes: Rows<u32>,
    pub(super) cheap_words: usize,
    /// A bit for each implied propagator among the first 64.
    pub(super) implied: u64,
    pub(super) permutations: Vec<Vec<AlignedVar>>,
    pub(super) circuits: Vec<Vec<Var>>,
    pub(super) initial_store: Store,
    /// Set if compiling has proved that there is no solution.
    pub(super) contradiction: Option<Culprit>,
}

/// The part of a model at which a conflict was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Culprit {
    Variable(VarId),
    Constraint(usize),
}

pub(super) struct PropagatorEntry {
    pub propagator: Box<dyn Propagator>,
    pub constraint: u32,
    /// The cost of a run, apart from what the propagator reports itself.
    pub ticks: u32,
    /// Pruning one occurrence of a variable changes the others, so no run is a certain fixpoint.
    pub repeats_variable: bool,
}

/// The propagators in one word of the queue that a variable wakes.
#[derive(Clone, Copy)]
pub(super) struct Watch {
    pub word: u32,
    /// Indexed by [`Event`].
    pub woken: [u64; 3],
}

impl Network {
    /// The most memory that faster representations take, for this many variables and constraints.
    pub fn optional_bytes(items: usize) -> usize {
        8 * (SPARE_WORDS + SPARE_WORDS_EACH * items)
    }

    pub fn compile(model: Model) -> Self {
        let mut aliases = Aliases::find(&model);
        bound_differences(&model, &mut aliases);
        let size = model.domains.len() + model.constraints.len();
        let mut spare_words = Self::optional_bytes(size) / 8;
        let (mut store, mut stored) = (Store::new(), vec![Var::constant(0)]);
        let (mut views, mut contradiction) = (Vec::<Var>::new(), None);
        for variable in 0..model.domains.len() as VarId {
            let (root, offset) = aliases.resolve(variable);
            let domain = &aliases.domains[variable as usize];
            views.push(if root != variable {
                views[root as usize].plus(offset)
            } else if domain.min < domain.max {
                stored.push(store.add_variable(domain, &mut spare_words));
                stored[stored.len() - 1]
            } else if let Some(value) = domain.value() {
                Var::constant(value)
            } else {
                contradiction.get_or_insert(Culprit::Variable(variable));
                Var::constant(0)
            });
        }

        // Disequalities come first, because a sum is stronger if its terms are known to differ.
        let mut builder = Builder::new(store, stored, spare_words);
        for wants_disequalities in [true, false] {
            for (index, constraint) in model.constraints.iter().enumerate() {
                let is_due = is_disequality(constraint) == wants_disequalities;
                if is_due && !aliases.is_absorbed[index] && contradiction.is_none() {
                    builder.constraint = index as u32;
                    let posted = propagators::post(&mut builder, constraint, &views);
                    contradiction = posted.err().map(|_| Culprit::Constraint(index));
                }
            }
            if wants_disequalities {
                builder.finish_exclusions();
            }
        }
        Self::link(model, views, builder, contradiction)
    }

    /// Numbers the propagators, cheap ones first, and indexes them by their variables.
    fn link(
        model: Model,
        views: Vec<Var>,
        builder: Builder,
        contradiction: Option<Culprit>,
    ) -> Self {
        let Builder { store, stored, posted, subscriptions, exclusions, .. } = builder;
        let (cheap, expensive): (Vec<_>, Vec<_>) =
            posted.into_iter().enumerate().partition(|(_, posted)| posted.cost == Cost::Cheap);
        let cheap_words = cheap.len().div_ceil(64);
        let padding = if expensive.is_empty() { 0 } else { 64 * cheap_words - cheap.len() };
        let padding = std::iter::repeat_with(|| None).take(padding);
        let ordered =
            cheap.into_iter().map(Some).chain(padding).chain(expensive.into_iter().map(Some));

        let (mut propagators, mut scopes, mut events) = (Vec::new(), Rows::default(), Vec::new());
        let mut last_watcher = vec![usize::MAX; stored.len()];
        for (number, entry) in ordered.enumerate() {
            let watched = entry.as_ref().map_or(&[][..], |(index, _)| &subscriptions[*index]);
            let mut repeats_variable = false;
            for &(id, event) in watched {
                repeats_variable |=
                    std::mem::replace(&mut last_watcher[id as usize], number) == number;
                events.push((id, (number as u32, event)));
            }
            scopes.push(watched.iter().map(|&(id, _)| id));
            propagators.push(entry.map(|(_, posted)| PropagatorEntry {
                propagator: posted.propagator,
                constraint: posted.constraint,
                ticks: 15 + 4 * watched.len() as u32,
                repeats_variable,
            }));
        }

        let mut members: Vec<_> =
            (0..).zip(&views).map(|(variable, view)| (view.id, variable)).collect();
        members.sort_by_key(|&(_, variable): &(_, VarId)| model.roles[variable as usize]);
        let watches = watches(&Rows::grouped(stored.len(), &events));
        let first_watches = |id: usize| {
            let first = || watches[id].iter().filter(|watch| watch.word < 2);
            [Event::Domain, Event::Bounds, Event::Fixed].map(|event| {
                first()
                    .map(|watch| u128::from(watch.woken[event as usize]) << (64 * watch.word))
                    .sum()
            })
        };
        let is_implied = |entry: &Option<PropagatorEntry>| {
            entry.as_ref().is_some_and(|entry| entry.propagator.is_implied())
        };
        let implied = (0..64).zip(&propagators).filter(|(_, entry)| is_implied(entry));
        Self {
            implied: implied.map(|(number, _)| 1 << number).sum(),
            first_watches: (0..stored.len()).map(first_watches).collect(),
            members: Rows::grouped(stored.len(), &members),
            watches,
            exclusions: exclusions.expect("the exclusions are finished"),
            permutations: builder.permutations,
            circuits: builder.circuits,
            initial_store: store,
            model,
            views,
            stored,
            propagators,
            scopes,
            cheap_words,
            contradiction,
        }
    }

    /// The model's variable that stands for a stored one in steps and messages.
    pub(super) fn representative(&self, id: u32) -> VarId {
        self.members[id as usize][0]
    }

    pub(super) fn role(&self, id: u32) -> Role {
        self.model.roles[self.representative(id) as usize]
    }

    /// The number of propagators that watch a stored variable.
    pub(super) fn degree(&self, id: u32) -> u32 {
        let watches = self.watches[id as usize].iter();
        watches.map(|watch| watch.woken[Event::Fixed as usize].count_ones()).sum()
    }
}

fn is_disequality(constraint: &Constraint) -> bool {
    matches!(
        constraint,
        Constraint::AllDifferent { .. }
            | Constraint::Linear(Linear { relation: Relation::NotEqual, .. })
    )
}

/// `events` has the numbers of each variable's propagators, in ascending order.
fn watches(events: &Rows<(u32, Event)>) -> Rows<Watch> {
    let watch = |in_one_word: &[(u32, Event)]| {
        let mut woken = [0; 3];
        for &(number, event) in in_one_word {
            woken[event as usize..].iter_mut().for_each(|bits| *bits |= 1 << (number % 64));
        }
        Watch { word: in_one_word[0].0 / 64, woken }
    };
    let mut watches = Rows::default();
    for id in 0..events.len() {
        watches.push(events[id].chunk_by(|one, other| one.0 / 64 == other.0 / 64).map(watch));
    }
    watches
}
