//! Validates a request and turns it into a plan. Each problem has a file here, which declares its
//! capabilities and converts its messages.

mod analyze;
mod batch;
mod constraint_search;
mod explain;
pub mod fields;
mod generate;
mod indexes;
mod memory;
mod options;
mod planner;
mod spec;
#[cfg(test)]
mod tests;

mod arrangements;
mod checkers;
mod chess_mate;
mod constraints;
mod crossword;
mod exact_cover;
mod flatzinc;
mod learning;
mod maze;
mod n_queens;
mod region_queens;
mod sudoku;
mod sudoku_variants;
mod word_hunt;
mod word_search;

pub use self::batch::BatchRequest;
pub use self::indexes::{ContentsKey, IndexHandle, IndexKind, IndexRequest, ResolvedIndexes};
pub use self::options::{MAX_SHARDS, check_batch, time_limit};
pub use self::planner::{Planner, Purpose};
use self::spec::{BuildContext, Instance, ProblemSpec, spec};
use crate::input::{InputError, ReaderVersion};
use crate::runtime::{Capabilities, ResumeToken};
use crate::schema::{Goal, Options, Problem};

/// `None` if the problem is empty, or of a kind from a newer schema.
pub fn capabilities(problem: &Problem) -> Option<&'static Capabilities> {
    spec(problem).map(ProblemSpec::capabilities)
}

/// The problem's field name, for metrics.
pub fn name(problem: &Problem) -> &'static str {
    capabilities(problem).map_or("", |capabilities| capabilities.name)
}

/// The goal that `options` ask for, or else the problem's default.
pub fn goal(problem: &Problem, options: &Options) -> Goal {
    match (options.goal(), capabilities(problem)) {
        (Goal::Unspecified, Some(capabilities)) => capabilities.goals[0],
        (goal, _) => goal,
    }
}

/// The tree version of the resume token in `options`, if it has a readable one.
pub fn token_tree_version(options: &Options) -> Option<u32> {
    let token = Some(&options.resume_token).filter(|token| !token.is_empty())?;
    Some(ResumeToken::decode(token).ok()?.tree_version())
}

/// The dictionary index that must be resolved before `problem` is planned at `tree_version`, or by
/// default at its newest.
pub fn index_request(problem: &Problem, tree_version: Option<u32>) -> Option<IndexRequest<'_>> {
    let spec = spec(problem)?;
    let newest = spec.capabilities().tree_version;
    spec.index_request(ReaderVersion::from_stored(tree_version.unwrap_or(newest).min(newest)))
}

/// The error for a problem that is missing, or is not one of the `kinds` that a call takes.
fn wrong_kind(problem: Option<&Problem>, kinds: &str) -> InputError {
    let given = problem.and_then(capabilities).map_or("empty", |capabilities| capabilities.name);
    InputError::new("problem", format!("is {given}, but must be {kinds}"))
}
