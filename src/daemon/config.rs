//! Everything that a daemon is built from, as typed values.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

use super::access::AccessConfig;
use crate::jobs::JobLimits;
use crate::memory::MemoryBudget;
use crate::search::Simd;
use crate::store::Storage;

/// With at least this many, a short job on a small machine seldom waits behind long ones.
const MIN_DEFAULT_RUNNING_JOBS: NonZeroUsize = NonZeroUsize::new(4).unwrap();

/// A daemon's settings. `backtrackd` parses its flags into these.
#[derive(Debug, PartialEq)]
pub struct DaemonConfig {
    pub storage: Storage,
    /// The number of worker threads, which all searches share.
    pub threads: NonZeroUsize,
    /// The processor must support this level.
    pub simd: Simd,
    /// The word list files to offer as read-only dictionaries, each with its name.
    pub dictionaries: Vec<(String, PathBuf)>,
    /// The memory that searches, jobs, indexes and uploads may use together. `None` means half of
    /// what the machine or its cgroup has.
    pub max_memory_bytes: Option<usize>,
    /// The memory that dictionary indexes may occupy between searches.
    pub index_cache_bytes: usize,
    /// `None` means one job per thread, and at least four.
    pub max_running_jobs: Option<NonZeroUsize>,
    /// The total size of the solutions that one job may store.
    pub max_job_bytes: u64,
    /// The limit on concurrent `Solve` and `BatchSolve` calls. `None` means no limit.
    pub max_solves: Option<NonZeroUsize>,
    /// How long a solve's client may read nothing, or an upload send nothing. `None` means for ever.
    pub idle_timeout: Option<Duration>,
    /// How long open connections may take to finish at shutdown.
    pub drain_timeout: Duration,
    pub access: AccessConfig,
}

impl DaemonConfig {
    /// The defaults that `docs/operations.md` lists.
    pub fn new(storage: Storage) -> Self {
        Self {
            storage,
            threads: default_threads(),
            simd: Simd::detect(),
            dictionaries: Vec::new(),
            max_memory_bytes: None,
            index_cache_bytes: 512 << 20,
            max_running_jobs: None,
            max_job_bytes: 1 << 30,
            max_solves: NonZeroUsize::new(512),
            idle_timeout: Some(Duration::from_mins(10)),
            drain_timeout: Duration::from_secs(3),
            access: AccessConfig::default(),
        }
    }

    pub(super) fn memory_budget(&self) -> MemoryBudget {
        MemoryBudget::new(self.max_memory_bytes.or_else(default_max_memory).unwrap_or(usize::MAX))
    }

    pub(super) fn job_limits(&self) -> JobLimits {
        let default_running = self.threads.max(MIN_DEFAULT_RUNNING_JOBS);
        JobLimits {
            running: self.max_running_jobs.unwrap_or(default_running),
            solution_bytes: self.max_job_bytes,
        }
    }
}

/// One thread per processor.
pub(super) fn default_threads() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

/// Half of the memory of the machine, or of this process's cgroup if that has less.
fn default_max_memory() -> Option<usize> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let cgroup = sysinfo::get_current_pid().ok().and_then(|pid| {
        let (this_process, nothing) =
            (ProcessesToUpdate::Some(&[pid]), ProcessRefreshKind::nothing());
        system.refresh_processes_specifics(this_process, false, nothing.without_tasks());
        Some(system.process(pid)?.cgroup_limits()?.total_memory)
    });
    // A size of 0 means that it could not be read.
    let total = cgroup.into_iter().chain([system.total_memory()]).filter(|&bytes| bytes > 0).min();
    total.and_then(|bytes| (bytes / 2).try_into().ok())
}
