//! The JSON messages that Temporal stores for a count. This is cluster format 1.
//!
//! A count may outlive the release that started it. So the stored field names, the names of the
//! workflow and its activities, and the order of the workflow's commands never change. A new format
//! must use new names, and workers must continue to serve the old ones.

use serde::{Deserialize, Serialize};
use tonic::Status;

/// The keys of a workflow's memo, which a client can read while no worker is running.
pub const REQUEST_MEMO: &str = "order";
pub const SUBTOTAL_MEMO: &str = "tally";

/// The failure type with which a worker leaves a shard to other workers.
pub const DECLINED: &str = "Declined";

/// The reason with which `cluster cancel` terminates a count that no worker has cancelled.
pub const CANCELLED_WITHOUT_WORKER: &str = "cancelled, and no worker answered";

/// The most shards that one workflow schedules at a time.
pub const MAX_PENDING_SHARDS: usize = 100;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WorkflowInput {
    Count(CountRequest),
    /// The shards `first..end`, for a child of the count's workflow.
    Group {
        #[serde(rename = "terms")]
        spec: CountSpec,
        first: u32,
        end: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CountRequest {
    /// The id of the workflow whose history holds the payload.
    pub id: String,
    pub shards: u32,
    #[serde(rename = "parcel")]
    pub payload: PayloadRef,
}

/// Identifies a payload without containing it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PayloadRef {
    /// The hash of the chunks' bytes, concatenated.
    pub sha256: String,
    #[serde(rename = "parts")]
    pub chunks: usize,
}

/// A piece of a compressed payload, which is sent as a signal.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct PayloadChunk {
    pub index: usize,
    pub base64: String,
}

/// What the search tree depends on, apart from the request. Shards add up to the right total only
/// if they are all counted on the same tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TreeIdentity {
    pub tree_version: u32,
    /// The hash of the dictionary's file, if the problem names a dictionary.
    pub dictionary_sha256: Option<String>,
}

/// What the first worker learns by building the problem, before any shard is counted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Preflight {
    #[serde(rename = "basis")]
    pub tree: TreeIdentity,
    /// False if the problem was proved infeasible without a search.
    pub needs_search: bool,
    /// Reported if there is no solution.
    pub explanation: String,
    /// The row and column of each cell that the explanation refers to.
    pub conflict: Vec<(i32, i32)>,
}

/// A request, and the tree that its preflight fixed for all shards.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CountSpec {
    #[serde(rename = "order")]
    pub request: CountRequest,
    #[serde(rename = "basis")]
    pub tree: TreeIdentity,
}

/// The input of the activity that counts a shard.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ShardInput {
    #[serde(rename = "terms")]
    pub spec: CountSpec,
    pub index: u32,
}

/// The heartbeat of the activity that counts a shard. Temporal passes it to the next attempt.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ShardCheckpoint {
    /// The token includes the number of solutions so far. It is empty at the start of the shard.
    pub resume_token: String,
    /// The nodes visited before the token, over all attempts.
    pub nodes: i64,
    pub fraction_done: f64,
    /// How many attempts have panicked. The first release ignores this field, and never writes it.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub panics: u32,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

/// The sum of some finished shards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subtotal {
    pub shards: u32,
    pub solutions: i64,
    pub nodes: i64,
}

/// The workflow's result.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CountResult {
    #[serde(rename = "tally")]
    pub total: Subtotal,
    /// `None` for a group.
    #[serde(rename = "survey")]
    pub preflight: Option<Preflight>,
}

impl Subtotal {
    pub fn checked_add(self, other: Self) -> Result<Self, Status> {
        Ok(Self {
            shards: self.shards + other.shards,
            solutions: self.solutions.checked_add(other.solutions).ok_or_else(overflow_error)?,
            nodes: self.nodes.saturating_add(other.nodes),
        })
    }
}

pub fn overflow_error() -> Status {
    Status::out_of_range(format!("the count exceeds {}, the largest supported total", i64::MAX))
}

#[cfg(test)]
mod tests {
    use serde::de::DeserializeOwned;

    use super::*;

    #[test]
    fn a_sum_is_exact_or_an_error() {
        let shard = |solutions, nodes| Subtotal { shards: 1, solutions, nodes };
        let largest = shard(i64::MAX - 1, i64::MAX).checked_add(shard(1, 1)).unwrap();
        assert_eq!(largest, Subtotal { shards: 2, solutions: i64::MAX, nodes: i64::MAX });
        assert!(largest.checked_add(shard(1, 0)).is_err());
    }

    fn assert_round_trip<T: Serialize + DeserializeOwned>(json: &str) {
        let message: T = serde_json::from_str(json).unwrap();
        assert_eq!(serde_json::to_string(&message).unwrap(), json);
    }

    /// A replay only reads messages. Workers of an older release must also read what we write.
    #[test]
    fn messages_are_written_in_format_1() {
        let request = r#"{"id":"a","shards":2,"parcel":{"sha256":"ff","parts":1}}"#;
        let tree = r#"{"tree_version":1,"dictionary_sha256":"ee"}"#;
        let spec = format!(r#"{{"order":{request},"basis":{tree}}}"#);
        let subtotal = r#"{"shards":2,"solutions":3,"nodes":4}"#;
        let preflight = format!(
            r#"{{"basis":{tree},"needs_search":true,"explanation":"","conflict":[[0,1]]}}"#
        );
        assert_round_trip::<WorkflowInput>(&format!(r#"{{"count":{request}}}"#));
        assert_round_trip::<WorkflowInput>(&format!(
            r#"{{"group":{{"terms":{spec},"first":0,"end":2}}}}"#
        ));
        assert_round_trip::<PayloadChunk>(r#"{"index":0,"base64":"AA=="}"#);
        assert_round_trip::<ShardInput>(&format!(r#"{{"terms":{spec},"index":1}}"#));
        assert_round_trip::<ShardCheckpoint>(
            r#"{"resume_token":"t","nodes":5,"fraction_done":0.5}"#,
        );
        assert_round_trip::<CountResult>(&format!(
            r#"{{"tally":{subtotal},"survey":{preflight}}}"#
        ));
    }
}
