//! Distributes a count over many machines. Temporal queues the shards, retries them and stores
//! their results.
//!
//! A client starts the workflow and sends it a [`ProblemPayload`], so the workflow's history holds
//! the only shared copy of the problem. The workflow schedules the shards and sums their results.
//! Each worker reads the payload from the history once, and counts shards on the same kind of
//! runtime as the daemon's.

mod activities;
mod client;
mod control;
mod history;
mod messages;
mod panics;
mod payload;
mod prepared;
mod retry;
mod shard;
mod status;
mod worker;
mod workflow;

pub use client::TemporalClient;
pub use messages::CountResult;
pub use payload::ProblemPayload;
pub use prepared::validate;
pub use status::{CountOutcome, CountStatus, ShardProgress};
pub use worker::{Worker, WorkerConfig};
