//! The outcome of a command, which decides its exit code.

use crate::schema::{Outcome, Summary};

/// Ordered from best to worst, so that the verdict for many puzzles is the maximum of theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Success,
    Unsolvable,
    Unknown,
    Failed,
}

impl Verdict {
    pub fn of(summary: &Summary) -> Self {
        match summary.outcome() {
            Outcome::Solved => Self::Success,
            Outcome::Unsolvable => Self::Unsolvable,
            Outcome::Unknown | Outcome::Unspecified => Self::Unknown,
        }
    }

    pub fn exit_code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::Unsolvable => 1,
            Self::Failed => 2,
            Self::Unknown => 3,
        }
    }
}
