//! The daemon's flags, each of which is an environment variable too.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use clap::{Parser, ValueEnum};
use humantime::parse_duration;

use super::access::AccessFlags;
use super::machine::MachineFlags;
use crate::jobs::JobLimits;

/// So that on a small machine a short job seldom waits behind long ones.
const MIN_DEFAULT_RUNNING_JOBS: NonZeroUsize = NonZeroUsize::new(4).unwrap();

/// Thirty years, which any clock can still add.
const NEVER: Duration = Duration::from_hours(30 * 365 * 24);

/// Solves problems by backtracking, and streams the search over gRPC.
///
/// Prints "listening on ADDRESS" when it is ready. Logs go to standard error, filtered by RUST_LOG.
#[derive(Debug, Parser)]
#[command(name = "backtrackd", version)]
pub struct Flags {
    /// The address to listen on; port 0 picks a free one
    #[arg(
        long,
        env = "BACKTRACKD_LISTEN",
        value_name = "ADDRESS",
        default_value = "127.0.0.1:50051"
    )]
    pub listen: String,

    #[command(flatten)]
    pub machine: MachineFlags,

    /// Where the daemon keeps what it stores [default: "backtrack" in the platform's data folder]
    #[arg(long, env = "BACKTRACKD_DATA_DIR", value_name = "FOLDER")]
    data_dir: Option<PathBuf>,

    /// The most memory that the indexes of dictionaries may keep between searches
    #[arg(
        long,
        env = "BACKTRACKD_INDEX_CACHE_SIZE",
        value_name = "SIZE",
        default_value = "512MiB"
    )]
    index_cache_size: ByteSize,

    /// How many jobs run at once; the others wait [default: --threads, and at least 4]
    #[arg(long, env = "BACKTRACKD_MAX_RUNNING_JOBS", value_name = "JOBS")]
    max_running_jobs: Option<NonZeroUsize>,

    /// The most solutions that one job may store, such as 50MB or 2GiB
    #[arg(long, env = "BACKTRACKD_MAX_JOB_SIZE", value_name = "SIZE", default_value = "1GiB")]
    max_job_size: ByteSize,

    /// How many Solve and BatchSolve calls may run at once; 0 means any number
    #[arg(long, env = "BACKTRACKD_MAX_SOLVES", value_name = "CALLS", default_value_t = 512)]
    max_solves: usize,

    /// End a solve whose client reads nothing, or an upload that sends nothing, for this long; 0 means never
    #[arg(long, env = "BACKTRACKD_IDLE_TIMEOUT", value_name = "TIME", default_value = "10m", value_parser = parse_duration)]
    idle_timeout: Duration,

    /// How long open connections get to finish at shutdown
    #[arg(long, env = "BACKTRACKD_DRAIN_TIMEOUT", value_name = "TIME", default_value = "3s", value_parser = parse_duration)]
    pub drain_timeout: Duration,

    /// Serve Prometheus metrics at http://ADDRESS/metrics
    #[arg(long, env = "BACKTRACKD_METRICS_LISTEN", value_name = "ADDRESS")]
    pub metrics_listen: Option<String>,

    /// How log lines are written
    #[arg(long, env = "BACKTRACKD_LOG_FORMAT", value_enum, default_value_t = LogFormat::Text)]
    pub log_format: LogFormat,

    #[command(flatten)]
    pub access: AccessFlags,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

impl Flags {
    pub fn job_limits(&self) -> JobLimits {
        let usual = self.machine.threads().max(MIN_DEFAULT_RUNNING_JOBS);
        JobLimits {
            running: self.max_running_jobs.unwrap_or(usual),
            solution_bytes: self.max_job_size.as_u64(),
        }
    }

    pub fn max_solves(&self) -> usize {
        if self.max_solves == 0 { usize::MAX } else { self.max_solves }
    }

    pub fn idle_timeout(&self) -> Duration {
        if self.idle_timeout.is_zero() { NEVER } else { self.idle_timeout.min(NEVER) }
    }

    pub fn index_cache_bytes(&self) -> usize {
        self.index_cache_size.as_u64().try_into().unwrap_or(usize::MAX)
    }

    pub fn data_dir(&self) -> Result<PathBuf, String> {
        let usual = || dirs::data_local_dir().map(|folder| folder.join("backtrack"));
        let folder = self.data_dir.clone().or_else(usual);
        folder.ok_or_else(|| "this user has no data folder: name one with --data-dir".to_owned())
    }
}
