//! Backtrack solves problems by backtracking, and streams the search over gRPC.
//!
//! The product's interface is the schema in `proto/`. This crate exports only ways to run the
//! command-line client ([`run_client`]) and the daemon, as a process ([`run_daemon`]) or inside
//! another program ([`Daemon`]):
//!
//! ```
//! # #[tokio::main]
//! # async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let folder = tempfile::tempdir()?;
//! let daemon = backtrack::Daemon::open(["--data-dir".as_ref(), folder.path()])?;
//! let listener = std::net::TcpListener::bind("127.0.0.1:0")?;
//! daemon.serve(listener, tokio::time::sleep(std::time::Duration::from_millis(10))).await?;
//! # Ok(())
//! # }
//! ```

// Each module uses only those above it.
mod input;
mod memory;
mod rows;
mod text;

mod grid;

mod search;

mod words;

mod constraints;
mod learning;

mod problems;

mod analysis;

mod generators;

mod problem_list;
mod schema;

mod error;

mod formats;

mod samples;

mod metrics;

mod runtime;

mod request;

mod store;

mod dictionaries;

mod jobs;

#[cfg(feature = "temporal")]
mod cluster;

mod rpc;

mod web;

mod daemon;

mod cli;

#[cfg(any(fuzzing, test))]
pub mod fuzzing;
#[cfg(test)]
mod testing;

pub use cli::run_client;
pub use daemon::{Daemon, DaemonError, run_daemon};
