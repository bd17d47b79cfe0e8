//! A finite-domain constraint solver on the pausable search.
//!
//! A [`Model`] is compiled into a [`Network`] of propagators. A `Solver` holds the domains and runs
//! the propagators to a fixpoint, and a `Brancher` chooses what to try next. [`ConstraintSearch`]
//! presents the two to the engine, and a [`ModelDecoder`] translates its variables back into the
//! terms of a problem. [`Textbook`] searches the same model with no propagation.

mod aliases;
mod branching;
mod branching_plan;
mod builder;
mod constraint;
mod counting;
mod decision;
mod decoder;
mod domain;
mod exclusions;
mod model;
mod network;
mod oracle;
mod precedences;
mod propagators;
mod queue;
mod root_domains;
mod search;
mod solver;
mod store;
mod subsearch;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod textbook;
mod wide;

pub use constraint::{Automaton, Constraint, Linear, Literal, Operation, Relation, Task};
pub use decoder::ModelDecoder;
pub use domain::{Domain, IntegerSet, MAX_VALUE};
pub use model::{Model, ModelObjective, Phase, Role, ValueOrder, VarId, VariableOrder};
pub use network::{Culprit, Network};
pub use oracle::ConstraintOracle;
pub use root_domains::RootDomains;
pub use search::{ConstraintSearch, SearchMode};
pub use textbook::Textbook;
