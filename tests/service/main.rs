//! The daemon, tested through gRPC. One program, since each would be linked on its own.
#![cfg(unix)]

#[allow(dead_code, reason = "the benchmarks use the rest")]
mod harness;

mod contract;
mod crashes;
mod crossword;
mod data_folder;
mod jobs;
mod n_queens;
mod process;
mod requests;
mod streams;
mod word_search;
