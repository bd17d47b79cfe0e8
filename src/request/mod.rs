//! Validates a request and turns it into a plan. Each problem has a file here, which declares its
//! capabilities and converts its messages.

mod batch;
pub mod fields;
mod indexes;
mod options;
mod planner;
mod spec;
#[cfg(test)]
mod tests;

mod arrangements;
mod checkers;
mod chess_mate;
mod crossword;
mod exact_cover;
mod maze;
mod n_queens;
mod region_queens;
mod sudoku;
mod word_hunt;
mod word_search;

pub use self::batch::BatchRequest;
pub use self::indexes::{ContentsKey, IndexHandle, IndexKind, IndexRequest, ResolvedIndexes};
pub use self::options::{MAX_SHARDS, check_batch, time_limit};
pub use self::planner::{Planner, Purpose};
use self::spec::{BuildContext, Instance, ProblemSpec, spec};
use crate::runtime::Capabilities;
use crate::schema::Problem;

/// `None` if the problem is empty, or of a kind from a newer schema.
pub fn capabilities(problem: &Problem) -> Option<&'static Capabilities> {
    spec(problem).map(ProblemSpec::capabilities)
}

/// The problem's field name, for metrics.
pub fn name(problem: &Problem) -> &'static str {
    capabilities(problem).map_or("", |capabilities| capabilities.name)
}

/// The dictionary index that must be resolved before `problem` is planned.
pub fn index_request(problem: &Problem) -> Option<IndexRequest<'_>> {
    spec(problem)?.index_request()
}
