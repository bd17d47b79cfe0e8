//! Puts the daemon together from its flags.

mod flags;
mod process;

use std::error::Error;
use std::ffi::OsString;
use std::sync::Arc;

use clap::Parser;
pub use process::run_daemon;

use self::flags::Flags;
use crate::dictionaries::Library;
use crate::jobs::{JobLimits, Jobs};
use crate::rpc;
use crate::runtime::Runtime;
use crate::search::Simd;
use crate::store::Store;

/// Why the daemon could not start or go on. Its text is for the operator.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct DaemonError(Box<dyn Error + Send + Sync>);

impl DaemonError {
    fn new(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self(cause.into())
    }
}

/// A daemon that is ready to serve.
pub struct Daemon {
    runtime: Arc<Runtime>,
    library: Arc<Library>,
    simd: Simd,
    store: Arc<Store>,
    job_limits: JobLimits,
}

impl Daemon {
    /// Opens a daemon with the flags of `backtrackd`, such as `["--threads", "2"]`, and with its
    /// environment variables. `--listen` is ignored.
    pub fn open(flags: impl IntoIterator<Item: Into<OsString>>) -> Result<Self, DaemonError> {
        let arguments =
            std::iter::once("backtrackd".into()).chain(flags.into_iter().map(Into::into));
        Self::with(&Flags::try_parse_from::<_, OsString>(arguments).map_err(DaemonError::new)?)
    }

    fn with(flags: &Flags) -> Result<Self, DaemonError> {
        let (simd, threads) = (flags.simd().map_err(DaemonError::new)?, flags.threads());
        let data_dir = flags.data_dir().map_err(DaemonError::new)?;
        let store = Arc::new(Store::open(&data_dir).map_err(DaemonError::new)?);
        let library = Library::open(store.clone(), &flags.dictionaries, flags.index_cache_bytes());
        let library = Arc::new(library.map_err(DaemonError::new)?);
        let runtime = Runtime::new(threads).map_err(|error| {
            DaemonError::new(format!("cannot start {threads} workers: {error}"))
        })?;
        tracing::info!(threads, simd = simd.name(), ?data_dir, "daemon opened");
        Ok(Self {
            runtime: Arc::new(runtime),
            library,
            simd,
            store,
            job_limits: flags.job_limits(),
        })
    }

    /// Serves on `listener` until `shutdown` ends. Running solves then get their summaries,
    /// jobs their checkpoints, and open connections a few seconds to finish. It must be called within a Tokio runtime.
    pub async fn serve(
        self,
        listener: std::net::TcpListener,
        shutdown: impl Future<Output = ()>,
    ) -> Result<(), DaemonError> {
        listener.set_nonblocking(true).map_err(DaemonError::new)?;
        let listener = tokio::net::TcpListener::from_std(listener).map_err(DaemonError::new)?;
        let Self { runtime, library, simd, store, job_limits } = self;
        let jobs =
            Jobs::start(store.clone(), runtime.clone(), library.clone(), simd, job_limits).await;
        let jobs = jobs.map_err(|status| DaemonError::new(status.message()))?;

        let solver = rpc::Solver { runtime: runtime.clone(), library, simd };
        let mut serving =
            std::pin::pin!(rpc::serve(listener, solver, jobs.clone(), runtime.shutdown_token()));
        let failed = tokio::select! {
            served = &mut serving => Some(served),
            () = shutdown => None,
        };

        tracing::info!("shutting down");
        runtime.shut_down();
        let served = match failed {
            Some(served) => served,
            None => serving.await,
        };
        jobs.wait_for_checkpoints().await;
        tokio::task::spawn_blocking(move || store.close()).await.map_err(DaemonError::new)?;
        served.map_err(DaemonError)
    }
}
