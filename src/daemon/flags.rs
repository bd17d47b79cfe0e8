//! The daemon's flags, each of which can also be set by an environment variable.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use clap::{Parser, ValueEnum};
use humantime::parse_duration;

use super::access_flags::AccessFlags;
use super::config::DaemonConfig;
use super::machine::MachineFlags;
use crate::store::Storage;

/// Solves problems by backtracking, and streams the search over gRPC.
///
/// Prints "listening on ADDRESS" when it is ready. Logs go to standard error, filtered by RUST_LOG.
#[derive(Debug, Parser)]
#[command(name = "backtrackd", version)]
pub struct DaemonFlags {
    /// The address to listen on; port 0 picks a free one
    #[arg(
        long,
        env = "BACKTRACKD_LISTEN",
        value_name = "ADDRESS",
        default_value = "127.0.0.1:50051"
    )]
    pub listen: String,

    /// Also serve the web app, JSON and gRPC-Web on this address, and print "web on URL"
    #[arg(long, env = "BACKTRACKD_WEB_LISTEN", value_name = "ADDRESS")]
    pub web_listen: Option<String>,

    #[command(flatten)]
    machine: MachineFlags,

    /// The folder for jobs and uploaded dictionaries [default: "backtrack" in the platform's data folder]
    #[arg(long, env = "BACKTRACKD_DATA_DIR", value_name = "FOLDER")]
    data_dir: Option<PathBuf>,

    /// The memory that searches, jobs, indexes and uploads may use together; 0 means no limit [default: half of the machine's or the cgroup's]
    #[arg(long, env = "BACKTRACKD_MAX_MEMORY", value_name = "SIZE")]
    max_memory: Option<ByteSize>,

    /// The memory that dictionary indexes may occupy between searches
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

    /// The total size of the solutions that one job may store, such as 50MB or 2GiB
    #[arg(long, env = "BACKTRACKD_MAX_JOB_SIZE", value_name = "SIZE", default_value = "1GiB")]
    max_job_size: ByteSize,

    /// How many Solve, BatchSolve and PuzzleService calls may run at once; 0 means no limit
    #[arg(long, env = "BACKTRACKD_MAX_SOLVES", value_name = "CALLS", default_value_t = 512)]
    max_solves: usize,

    /// End a solve whose client reads nothing, or an upload that sends nothing, for this long; 0 means never
    #[arg(long, env = "BACKTRACKD_IDLE_TIMEOUT", value_name = "TIME", default_value = "10m", value_parser = parse_duration)]
    idle_timeout: Duration,

    /// How long open connections may take to finish at shutdown
    #[arg(long, env = "BACKTRACKD_DRAIN_TIMEOUT", value_name = "TIME", default_value = "3s", value_parser = parse_duration)]
    drain_timeout: Duration,

    /// Serve Prometheus metrics at http://ADDRESS/metrics
    #[arg(long, env = "BACKTRACKD_METRICS_LISTEN", value_name = "ADDRESS")]
    pub metrics_listen: Option<String>,

    /// The format of log lines
    #[arg(long, env = "BACKTRACKD_LOG_FORMAT", value_enum, default_value_t = LogFormat::Text)]
    pub log_format: LogFormat,

    #[command(flatten)]
    access: AccessFlags,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

impl DaemonFlags {
    /// Validates the flags, and reads the token and TLS files that they name.
    pub fn to_config(&self) -> Result<DaemonConfig, String> {
        Ok(DaemonConfig {
            access: self.access.to_config()?,
            simd: self.machine.simd()?,
            threads: self.machine.threads(),
            storage: Storage::Folder(self.data_dir()?),
            dictionaries: self.machine.dictionaries.clone(),
            max_memory_bytes: self.max_memory.map(|size| match size.as_u64().try_into() {
                Ok(0) | Err(_) => usize::MAX,
                Ok(bytes) => bytes,
            }),
            index_cache_bytes: self.index_cache_size.as_u64().try_into().unwrap_or(usize::MAX),
            max_running_jobs: self.max_running_jobs,
            max_job_bytes: self.max_job_size.as_u64(),
            max_solves: NonZeroUsize::new(self.max_solves),
            idle_timeout: Some(self.idle_timeout).filter(|timeout| !timeout.is_zero()),
            drain_timeout: self.drain_timeout,
        })
    }

    fn data_dir(&self) -> Result<PathBuf, String> {
        let default = || dirs::data_local_dir().map(|folder| folder.join("backtrack"));
        let folder = self.data_dir.clone().or_else(default);
        folder.ok_or_else(|| "this user has no default data folder: use --data-dir".to_owned())
    }
}

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, FromArgMatches};

    use super::*;

    /// Parses `line` without the environment variables.
    fn parse(line: &str) -> DaemonConfig {
        let command = DaemonFlags::command().mut_args(|flag| flag.env(None));
        let line = format!("backtrackd --data-dir data {line}");
        let matches = command.try_get_matches_from(line.split_whitespace()).unwrap();
        DaemonFlags::from_arg_matches(&matches).unwrap().to_config().unwrap()
    }

    fn defaults() -> DaemonConfig {
        DaemonConfig::new(Storage::Folder("data".into()))
    }

    #[test]
    fn the_flags_and_the_config_have_the_same_defaults() {
        assert_eq!(parse(""), defaults());
    }

    #[test]
    fn zero_means_no_limit() {
        assert_eq!(
            parse("--threads 0 --max-solves 0 --max-memory 0 --idle-timeout 0s"),
            DaemonConfig {
                max_solves: None,
                max_memory_bytes: Some(usize::MAX),
                idle_timeout: None,
                ..defaults()
            }
        );
    }
}
