//! Starts daemons, times them and prints the results.

use std::ops::Deref;
use std::time::Instant;

use tempfile::TempDir;

use crate::harness::Process;
pub use crate::harness::simd_choices;

/// A daemon in a separate process, with its own data folder.
pub struct Daemon {
    process: Process,
    _folder: TempDir,
}

impl Daemon {
    pub async fn start(flags: &[&str]) -> Self {
        // The usual temporary folder may be in memory, where writing costs nothing.
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        Self { process: Process::start(folder.path(), flags).await, _folder: folder }
    }

    /// The daemon's processor seconds for `work`, and its result.
    pub async fn processor_seconds<T>(&self, work: impl Future<Output = T>) -> (f64, T) {
        let before = self.processor_time();
        let result = work.await;
        (self.processor_time().saturating_sub(before).as_secs_f64(), result)
    }
}

impl Deref for Daemon {
    type Target = Process;

    fn deref(&self) -> &Process {
        &self.process
    }
}

pub async fn wall_seconds<T>(work: impl Future<Output = T>) -> (f64, T) {
    let began = Instant::now();
    let result = work.await;
    (began.elapsed().as_secs_f64(), result)
}

/// The minimum of several runs, because other load on the machine can only increase a time.
pub async fn best_of(runs: usize, mut seconds: impl AsyncFnMut() -> f64) -> f64 {
    let mut best = f64::INFINITY;
    for _ in 0..runs {
        best = best.min(seconds().await);
    }
    best
}

/// The contents of an optional input file, whose path is in an environment variable.
pub fn outside_file(variable: &str) -> Option<String> {
    let path = std::env::var_os(variable)?;
    Some(
        std::fs::read_to_string(&path)
            .unwrap_or_else(|error| panic!("{variable}={path:?}: {error}")),
    )
}

pub fn report(what: &str, figure: f64, unit: &str) {
    println!("  {what:<68} {figure:>10.3} {unit}");
}
