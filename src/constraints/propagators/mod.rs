//! The propagators, one to a file.
//!
//! A propagator never removes a value that is part of a solution of its constraint, and fails if
//! all its variables are fixed and violate it. How much it removes in between decides the shape of
//! the search tree, so making one stronger or weaker needs a new tree version.

mod all_different;
mod arithmetic;
mod binary;
pub mod circuit;
mod clause;
mod count;
mod cumulative;
mod distinct_sum;
mod element;
mod equality;
mod extremum;
mod inverse;
mod lex;
pub mod linear;
mod member;
mod parity;
mod permutation;
mod product;
mod regular;
mod table;
mod ternary_sum;
mod unit_sum;

use super::builder::Builder;
use super::store::{Conflict, Pruning, Store, Var};
use super::{Constraint, Task, VarId};

/// A propagator that could take long stops after about this many ticks, and is run again.
const RUN_TICKS: u64 = 100_000;

/// A propagator has no state of its own. What it must remember is in words of the store.
pub trait Propagator: Send + Sync {
    fn propagate(&self, store: &mut Store) -> Result<Progress, Conflict>;

    /// Whether the other propagators imply its constraint, so it need not check a full assignment.
    fn is_implied(&self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// A second run would remove nothing, so the propagator's own changes need not wake it.
    Fixpoint,
    /// It runs again if it has changed a variable that it watches.
    Partial,
    /// It runs again in any case.
    Unfinished,
}

/// Adds the propagators of a constraint. Fails if it is evident that it cannot be satisfied.
pub(super) fn post(builder: &mut Builder, constraint: &Constraint, views: &[Var]) -> Pruning {
    let view = |variable: &VarId| views[*variable as usize];
    let all = |variables: &[VarId]| variables.iter().map(view).collect::<Vec<_>>();
    match constraint {
        Constraint::AllDifferent { terms } => {
            let terms = terms.iter().map(|(variable, offset)| view(variable).plus(*offset));
            all_different::post(builder, terms.collect())
        }
        Constraint::Linear(linear) => linear::post(builder, linear, views, Var::constant(1)),
        Constraint::ReifiedLinear { linear, condition } => {
            linear::post(builder, linear, views, view(condition))
        }
        Constraint::Member { variable, set, condition } => {
            member::post(builder, view(variable), set.clone(), view(condition))
        }
        Constraint::Product { variables, constant } => {
            product::post(builder, all(variables), *constant)
        }
        Constraint::Count { variables, value, relation, bound } => {
            count::post(builder, all(variables), view(value), *relation, view(bound))
        }
        Constraint::Table { variables, tuples, forbidden } => {
            table::post(builder, all(variables), tuples, *forbidden)
        }
        Constraint::Regular { variables, automaton } => {
            regular::post(builder, all(variables), automaton.clone())
        }
        Constraint::Circuit { variables, first } => circuit::post(builder, all(variables), *first),
        Constraint::Element { index, array, result } => {
            element::post(builder, view(index), all(array), view(result))
        }
        Constraint::Arithmetic { operation, left, right, result } => {
            arithmetic::post(builder, *operation, [left, right, result].map(view))
        }
        Constraint::Extremum { is_maximum, variables, result } => {
            extremum::post(builder, *is_maximum, all(variables), view(result))
        }
        Constraint::Clause(literals) => {
            clause::post(builder, literals.iter().map(|(variable, sign)| (view(variable), *sign)))
        }
        Constraint::Parity(variables) => parity::post(builder, all(variables)),
        Constraint::Inverse { forward, backward, firsts } => {
            inverse::post(builder, [all(forward), all(backward)], *firsts)
        }
        Constraint::Lex { left, right, strict } => {
            lex::post(builder, all(left), all(right), *strict)
        }
        Constraint::Cumulative { tasks, capacity } => {
            let task = |Task { start, duration, usage }: &Task<VarId>| Task {
                start: view(start),
                duration: view(duration),
                usage: view(usage),
            };
            cumulative::post(builder, tasks.iter().map(task).collect(), view(capacity))
        }
    }
}
