//! Conflict-driven clause learning (CDCL), as an oracle for the problems that are exact covers.
//!
//! The solver has the usual parts: watched literals, first-UIP clauses, VSIDS and Luby restarts. It
//! differs from a general SAT solver in three ways, because its variables stand for the subsets of
//! an exact cover, of which few are true. At-most-one constraints are propagated directly, a
//! decision always makes its variable true, and a learned clause names the chosen subsets rather
//! than the many that they exclude.

mod analysis;
mod clauses;
mod formula;
mod groups;
mod oracle;
mod solver;
#[cfg(test)]
mod tests;
mod trail;
mod vsids;

pub use formula::{Formula, Literal};
pub use oracle::{Encodable, Encoding, LearningOracle};
