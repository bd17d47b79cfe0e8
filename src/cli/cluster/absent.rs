//! Replaces the cluster commands in a build without the `temporal` feature.

use crate::cli::commands::ProblemCommand;
use crate::cli::error::{CliError, Result};
use crate::cli::flags::ClusterFlags;
use crate::cli::verdict::Verdict;

pub async fn run(_: ClusterFlags, _is_json: bool) -> Result<Verdict> {
    Err(unsupported())
}

pub async fn count(_: &ProblemCommand, _is_json: bool) -> Result<Verdict> {
    Err(unsupported())
}

fn unsupported() -> CliError {
    CliError::new(
        "this build cannot use Temporal: to get one that can, run \
         `cargo install --locked --features temporal --path .` in Backtrack's source folder",
    )
}
