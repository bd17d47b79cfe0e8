//! Puts the daemon together from its flags.

mod access;
mod flags;
mod machine;
mod metrics_page;
mod process;

use std::error::Error;
use std::ffi::OsString;
use std::sync::Arc;

use clap::Parser;
pub use machine::MachineFlags;
pub use process::run_daemon;
#[cfg(feature = "temporal")]
pub use {flags::LogFormat, process::shutdown_signal, process::start_logging};

use self::flags::Flags;
use crate::dictionaries::{DictionaryRegistry, LocalFiles};
use crate::jobs::Jobs;
use crate::metrics::Metrics;
use crate::rpc::{self, Access, Dictionaries, Services, Solver};
use crate::runtime::{Admission, Runtime};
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
    flags: Flags,
    access: Access,
    simd: Simd,
    metrics: Arc<Metrics>,
    store: Arc<Store>,
    registry: Arc<DictionaryRegistry>,
    runtime: Arc<Runtime>,
}

impl Daemon {
    /// Opens a daemon with the flags of `backtrackd`, such as `["--threads", "2"]`, and with its
    /// environment variables. `--listen`, `--metrics-listen` and `--log-format` are ignored.
    pub fn open(flags: impl IntoIterator<Item: Into<OsString>>) -> Result<Self, DaemonError> {
        let arguments =
            std::iter::once("backtrackd".into()).chain(flags.into_iter().map(Into::into));
        Self::with(Flags::try_parse_from::<_, OsString>(arguments).map_err(DaemonError::new)?)
            .map_err(DaemonError::new)
    }

    fn with(flags: Flags) -> Result<Self, String> {
        let (access, simd, threads, data_dir) = (
            flags.access.load()?,
            flags.machine.simd()?,
            flags.machine.threads(),
            flags.data_dir()?,
        );
        let metrics = Arc::new(Metrics::new());
        let store = Arc::new(Store::open(&data_dir)?);
        let files = LocalFiles::read(&flags.machine.dictionaries)?;
        let registry =
            Arc::new(DictionaryRegistry::open(store.clone(), files, flags.index_cache_bytes())?);
        let runtime = Runtime::new(threads, metrics.clone());
        let runtime =
            Arc::new(runtime.map_err(|error| format!("cannot start {threads} workers: {error}"))?);
        tracing::info!(threads, simd = simd.name(), ?data_dir, "daemon opened");
        Ok(Self { flags, access, simd, metrics, store, registry, runtime })
    }

    /// Serves on `listener` until `shutdown` ends. Running solves then get their summaries,
    /// jobs their checkpoints, and open connections a few seconds to finish. It must be called
    /// within a Tokio runtime.
    pub async fn serve(
        self,
        listener: std::net::TcpListener,
        shutdown: impl Future<Output = ()>,
    ) -> Result<(), DaemonError> {
        let Self { flags, access, simd, metrics, store, registry, runtime } = self;
        flags
            .access
            .check_address(listener.local_addr().map_err(DaemonError::new)?)
            .map_err(DaemonError::new)?;
        listener.set_nonblocking(true).map_err(DaemonError::new)?;
        let listener = tokio::net::TcpListener::from_std(listener).map_err(DaemonError::new)?;
        let jobs =
            Jobs::start(store.clone(), runtime.clone(), registry.clone(), simd, flags.job_limits())
                .await;
        let jobs = jobs.map_err(|status| DaemonError::new(status.message()))?;

        let (admission, idle_timeout) = (
            Admission::new(flags.max_solves(), metrics.active_solves.clone()),
            flags.idle_timeout(),
        );
        let services = Services {
            solver: Solver {
                runtime: runtime.clone(),
                registry: registry.clone(),
                simd,
                admission,
                idle_timeout,
            },
            jobs: jobs.clone(),
            dictionaries: Dictionaries::new(registry, idle_timeout),
            metrics,
        };
        let ending = (runtime.shutdown_token(), flags.drain_timeout);
        let mut serving = std::pin::pin!(rpc::serve(listener, services, access, ending));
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
