//! Helpers for the unit tests.

use proptest::test_runner::{Config, RngSeed};
use prost_reflect::DynamicMessage;
use serde_json::Value;
use tonic::Status;

use crate::request::{Planner, Purpose, ResolvedIndexes};
use crate::runtime::Plan;
use crate::search::Simd;

/// Runs the same cases every time, so that a failure can be repeated.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Small problems of every kind that can be resumed, each with many solutions.
pub fn samples() -> impl Iterator<Item = Value> {
    include_str!("../tests/data/samples.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
}

/// Reads proto JSON as the message `name`.
pub fn message<M: prost::Message + Default>(name: &str, json: Value) -> M {
    DynamicMessage::deserialize(crate::schema::descriptor(name), json)
        .unwrap()
        .transcode_to()
        .unwrap()
}

/// Plans a request that is written as proto JSON.
pub fn plan(problem: &Value, options: &Value) -> Result<Plan, Status> {
    let planner = Planner { simd: Simd::detect(), indexes: ResolvedIndexes::default() };
    planner.plan(
        &message("Problem", problem.clone()),
        &message("Options", options.clone()),
        Purpose::Stream,
    )
}
