//! The messages and services generated from `proto/`, and conversions from the search's own types.

mod batch_reply;
mod step_batch;

use std::sync::LazyLock;

use prost_reflect::{DescriptorPool, MessageDescriptor};

pub use self::batch_reply::{BatchSolveResponse, EncodedAnswer};
pub use self::generated::*;
pub use self::step_batch::StepBatch;
use crate::{grid, search};

#[allow(clippy::all, clippy::allow_attributes_without_reason, dead_code, reason = "generated code")]
mod generated {
    tonic::include_proto!("backtrack.v1");
}

/// The schema with its comments, for reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/schema.bin"));

/// The same without comments.
pub const BARE_DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/bare_schema.bin"));

/// The descriptor of a message of the schema, for reading and writing proto JSON.
pub fn descriptor(type_name: &str) -> MessageDescriptor {
    static POOL: LazyLock<DescriptorPool> = LazyLock::new(|| {
        DescriptorPool::decode(BARE_DESCRIPTORS).expect("the build script wrote valid descriptors")
    });
    POOL.get_message_by_name(&format!("backtrack.v1.{type_name}"))
        .expect("the type is in the schema")
}

impl From<grid::Cell> for Cell {
    fn from(cell: grid::Cell) -> Self {
        Self { row: cell.row as i32, column: cell.column as i32 }
    }
}

impl From<search::Step<'_>> for Step {
    fn from(step: search::Step<'_>) -> Self {
        let (action, reason) = action_and_reason(step.action);
        Self {
            action: action.into(),
            depth: step.depth as i32,
            cell: step.assignment.cell.map(Cell::from),
            value: step.assignment.value.to_owned(),
            reason: reason.into(),
            label: step.assignment.label.to_owned(),
            causes: cells(step.causes.iter().copied()),
        }
    }
}

#[inline]
fn action_and_reason(action: search::Action) -> (Action, RejectReason) {
    match action {
        search::Action::Choose => (Action::Choose, RejectReason::Unspecified),
        search::Action::Infer => (Action::Infer, RejectReason::Unspecified),
        search::Action::Unchoose => (Action::Unchoose, RejectReason::Unspecified),
        search::Action::Reject(reason) => (Action::Reject, reason.into()),
    }
}

impl From<search::RejectReason> for RejectReason {
    fn from(reason: search::RejectReason) -> Self {
        match reason {
            search::RejectReason::Mismatch => Self::Mismatch,
            search::RejectReason::InUse => Self::InUse,
            search::RejectReason::Conflict => Self::Conflict,
            search::RejectReason::Wall => Self::Wall,
            search::RejectReason::DeadEnd => Self::DeadEnd,
        }
    }
}

impl Summary {
    /// The summary of a count that ran to its end.
    pub fn of_complete_count(totals: search::Totals, elapsed: std::time::Duration) -> Self {
        Self {
            outcome: if totals.solutions > 0 { Outcome::Solved } else { Outcome::Unsolvable }
                .into(),
            stop_reason: StopReason::Exhausted.into(),
            solution_count: count(totals.solutions),
            nodes: count(totals.nodes),
            elapsed: duration(elapsed),
            points: totals.score,
            ..Self::default()
        }
    }
}

impl Puzzle {
    /// A puzzle without a rating.
    pub fn new(
        problem: problem::Kind,
        solutions: impl IntoIterator<Item = solution::Kind>,
    ) -> Self {
        let solution = |(kind, index)| Solution { index, picture: Vec::new(), kind: Some(kind) };
        Self {
            problem: Some(Problem { kind: Some(problem) }),
            solutions: solutions.into_iter().zip(0..).map(solution).collect(),
            ..Self::default()
        }
    }
}

impl Progress {
    pub fn elapsed_time(&self) -> std::time::Duration {
        self.elapsed.unwrap_or_default().try_into().unwrap_or_default()
    }
}

pub fn cells(cells: impl IntoIterator<Item = grid::Cell>) -> Vec<Cell> {
    cells.into_iter().map(Cell::from).collect()
}

pub fn numbers(numbers: Vec<u32>) -> Vec<i32> {
    numbers.into_iter().map(|number| number as i32).collect()
}

pub fn duration(duration: std::time::Duration) -> Option<prost_types::Duration> {
    duration.try_into().ok()
}

/// A count as `int64`, saturating at the maximum.
pub fn count(count: u64) -> i64 {
    count.try_into().unwrap_or(i64::MAX)
}

#[cfg(test)]
mod tests {
    use prost::Message;
    use prost_types::FileDescriptorSet;

    /// grpcurl shows only leading comments, and they are the reference for each field.
    #[test]
    fn everything_in_the_schema_has_a_leading_comment() {
        let files = FileDescriptorSet::decode(super::DESCRIPTORS).unwrap().file;
        for file in files.iter().filter(|file| file.package() == "backtrack.v1") {
            for place in &file.source_code_info.as_ref().unwrap().location {
                // Messages, enums and services, and their fields, values and methods.
                let is_declaration = matches!(place.path[..], [4..=6, _] | [4..=6, _, 2, _]);
                let line = place.span[0] + 1;
                assert!(
                    !is_declaration || place.leading_comments.is_some(),
                    "{}:{line}",
                    file.name()
                );
            }
        }
    }
}
