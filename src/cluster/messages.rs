//! What Temporal stores of a count, as JSON. This is cluster format 1.
//!
//! A count may outlive the release that began it. So these fields, the names of the workflow and
//! its activities, and the order of the workflow's commands never change. A new format takes new
//! names, and workers go on serving the old ones.

use serde::{Deserialize, Serialize};
use tonic::Status;

/// The keys of a workflow's memo, which can be read while no worker runs.
pub const ORDER_MEMO: &str = "order";
pub const TALLY_MEMO: &str = "tally";

/// The type of the failure by which a worker leaves a shard to the others.
pub const DECLINED: &str = "Declined";

/// The workflow's input.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Assignment {
    Count(Order),
    /// The shards from `first` up to `end`, for a child of the count's workflow.
    Group {
        terms: Terms,
        first: u32,
        end: u32,
    },
}

/// What the caller asks for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    /// The id of the workflow whose history has the parcel.
    pub id: String,
    pub shards: u32,
    pub parcel: Label,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Label {
    /// Of the parts, joined.
    pub sha256: String,
    pub parts: usize,
}

/// A piece of a parcel, sent as a signal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub index: usize,
    pub base64: String,
}

/// What a shard's count depends on besides the order. Shards add up only if it is the same.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Basis {
    pub tree_version: i32,
    /// Of the file of the dictionary that the problem names.
    pub dictionary_sha256: Option<String>,
}

/// What the first worker finds, before any shard is counted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Survey {
    pub basis: Basis,
    /// False if it is plain that there is no solution.
    pub needs_search: bool,
    /// Told if there is none, with the rows and columns of the cells at fault.
    pub explanation: String,
    pub conflict: Vec<(i32, i32)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Terms {
    pub order: Order,
    pub basis: Basis,
}

/// The input of the activity that counts a shard.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShardOrder {
    pub terms: Terms,
    pub index: u32,
}

/// That activity's heartbeat.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Checkpoint {
    /// It holds the solutions so far. Empty at the start of the shard.
    pub resume_token: String,
    /// Those before the token, over all attempts.
    pub nodes: i64,
    pub fraction_done: f64,
}

/// The sum of some whole shards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub shards: u32,
    pub solutions: i64,
    pub nodes: i64,
}

/// The workflow's result.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Total {
    pub tally: Tally,
    /// A group has none.
    pub survey: Option<Survey>,
}

impl Tally {
    pub fn plus(self, other: Self) -> Result<Self, Status> {
        Ok(Self {
            shards: self.shards + other.shards,
            solutions: self.solutions.checked_add(other.solutions).ok_or_else(too_many)?,
            nodes: self.nodes.saturating_add(other.nodes),
        })
    }
}

pub fn too_many() -> Status {
    Status::out_of_range(format!("the count passes {}, which is the most that it can be", i64::MAX))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_is_exact_or_refused() {
        let of = |solutions, nodes| Tally { shards: 1, solutions, nodes };
        let most = of(i64::MAX - 1, i64::MAX).plus(of(1, 1)).unwrap();
        assert_eq!(most, Tally { shards: 2, solutions: i64::MAX, nodes: i64::MAX });
        assert!(most.plus(of(1, 0)).is_err());
    }
}
