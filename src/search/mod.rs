//! The search itself: choose, explore, unchoose, as a value that can be paused.
//!
//! A [`Problem`] holds the rules, the [`Engine`] walks its tree, and an [`Observer`] is told
//! what happens. Nothing here knows of threads, clocks or protobuf.

mod attempts;
mod engine;
pub mod game;
mod observer;
mod problem;
mod shard;
mod simd;
mod span;
mod thrift;

pub use attempts::Attempts;
pub use engine::{Budget, Engine, Pause, Slice};
pub use observer::{Action, Observer, Step};
pub use problem::{Cell, Effort, Problem, Reason, Refusal, Settled, Tally, Write};
pub use shard::Shard;
pub use simd::Simd;
pub use span::{Level, Span};
pub use thrift::Thrift;

/// Scrambles `value` into 64 well-spread bits (the SplitMix64 finaliser).
///
/// Shards and seeded searches rest on it, so it must never change.
pub fn scramble(value: u64) -> u64 {
    let mut bits = value.wrapping_add(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}
