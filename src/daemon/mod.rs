//! Assembles the daemon from a [`DaemonConfig`], and runs it.

mod access;
mod access_flags;
mod config;
mod flags;
mod machine;
mod metrics_page;
mod process;

use std::error::Error;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::time::Duration;

use clap::Parser;
pub use config::DaemonConfig;
use futures_util::future::try_join;
pub use machine::MachineFlags;
pub use process::{run_daemon, shutdown_signal};
use tokio_rustls::TlsAcceptor;
#[cfg(feature = "temporal")]
pub use {flags::LogFormat, process::start_logging};

use self::access::{GRPC_PROTOCOL, WEB_PROTOCOL};
use self::flags::DaemonFlags;
use crate::dictionaries::{DictionaryRegistry, LocalFiles};
use crate::jobs::JobManager;
use crate::metrics::Metrics;
use crate::rpc::{self, DictionaryHandler, PuzzleHandler, ServerOptions, Services, SolverHandler};
use crate::runtime::{Admission, Runtime};
use crate::store::Store;
use crate::web::{self, WebOptions};

/// Stands in for no timeout. Thirty years can be added to any clock without overflow.
const NEVER: Duration = Duration::from_hours(30 * 365 * 24);

/// Why the daemon could not start or continue. The message is meant for the operator.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct DaemonError(Box<dyn Error + Send + Sync>);

impl DaemonError {
    fn new(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self(cause.into())
    }
}

/// The ports to serve. At least one must be given.
pub(crate) struct Listeners {
    pub grpc: Option<std::net::TcpListener>,
    pub web: Option<std::net::TcpListener>,
}

/// A daemon that is ready to serve.
pub struct Daemon {
    config: DaemonConfig,
    tls: Option<TlsAcceptor>,
    web_tls: Option<TlsAcceptor>,
    metrics: Arc<Metrics>,
    store: Arc<Store>,
    registry: Arc<DictionaryRegistry>,
    runtime: Arc<Runtime>,
}

impl Daemon {
    /// Opens a daemon with the flags of `backtrackd`, such as `["--threads", "2"]`, and with its
    /// environment variables. `--listen`, `--web-listen`, `--metrics-listen` and `--log-format` are
    /// ignored.
    pub fn open(flags: impl IntoIterator<Item: Into<OsString>>) -> Result<Self, DaemonError> {
        let arguments =
            std::iter::once("backtrackd".into()).chain(flags.into_iter().map(Into::into));
        let flags = DaemonFlags::try_parse_from::<_, OsString>(arguments);
        Self::new(flags.map_err(DaemonError::new)?.to_config().map_err(DaemonError::new)?)
    }

    /// Opens the store, reads the word lists and starts the workers.
    pub(crate) fn new(config: DaemonConfig) -> Result<Self, DaemonError> {
        let tls = config.access.tls_acceptor(GRPC_PROTOCOL).map_err(DaemonError::new)?;
        let web_tls = config.access.tls_acceptor(WEB_PROTOCOL).map_err(DaemonError::new)?;
        let memory = config.memory_budget();
        let metrics = Arc::new(Metrics::new(memory.clone()));
        let store = Arc::new(Store::open(&config.storage).map_err(DaemonError::new)?);
        let registry = LocalFiles::read(&config.dictionaries).and_then(|files| {
            DictionaryRegistry::open(store.clone(), files, memory.clone(), config.index_cache_bytes)
        });
        let registry = Arc::new(registry.map_err(DaemonError::new)?);
        let (threads, max_memory) = (config.threads, memory.limit());
        let runtime = Runtime::new(threads, memory, metrics.clone()).map_err(|error| {
            DaemonError::new(format!("cannot start {threads} workers: {error}"))
        })?;
        let data_dir = config.storage.folder().map(tracing::field::debug);
        tracing::info!(threads, simd = config.simd.name(), data_dir, max_memory, "daemon opened");
        Ok(Self { config, tls, web_tls, metrics, store, registry, runtime: Arc::new(runtime) })
    }

    /// Serves on `listener` until `shutdown` completes. Then running solves send their summaries,
    /// jobs store their checkpoints, and open connections have a few seconds to finish. This must
    /// be called within a Tokio runtime.
    pub async fn serve(
        self,
        listener: std::net::TcpListener,
        shutdown: impl Future<Output = ()>,
    ) -> Result<(), DaemonError> {
        self.serve_on(Listeners { grpc: Some(listener), web: None }, shutdown).await
    }

    pub(crate) async fn serve_on(
        self,
        listeners: Listeners,
        shutdown: impl Future<Output = ()>,
    ) -> Result<(), DaemonError> {
        let Self { config, tls, web_tls, metrics, store, registry, runtime } = self;
        let adopt = |listener: std::net::TcpListener| {
            let address = listener.local_addr().map_err(DaemonError::new)?;
            config.access.check_address(address).map_err(DaemonError::new)?;
            listener.set_nonblocking(true).map_err(DaemonError::new)?;
            tokio::net::TcpListener::from_std(listener).map_err(DaemonError::new)
        };
        let grpc_listener = listeners.grpc.map(adopt).transpose()?;
        let web_listener = listeners.web.map(adopt).transpose()?;

        let (simd, limits) = (config.simd, config.job_limits());
        let jobs =
            JobManager::start(store.clone(), runtime.clone(), registry.clone(), simd, limits);
        let jobs = jobs.await.map_err(|status| DaemonError::new(status.message()))?;

        let max_solves = config.max_solves.map_or(usize::MAX, NonZeroUsize::get);
        let idle_timeout = config.idle_timeout.unwrap_or(NEVER).min(NEVER);
        let admission = Arc::new(Admission::new(max_solves, metrics.active_solves.clone()));
        let services = Services {
            solver: SolverHandler {
                runtime: runtime.clone(),
                registry: registry.clone(),
                simd,
                admission: admission.clone(),
                idle_timeout,
            },
            jobs: jobs.clone(),
            dictionaries: DictionaryHandler::new(registry.clone(), idle_timeout),
            puzzles: PuzzleHandler {
                runtime: runtime.clone(),
                registry,
                simd,
                admission,
                idle_timeout,
            },
            metrics,
        };
        let (stopping, drain_timeout) = (runtime.shutdown_token(), config.drain_timeout);
        let router = rpc::router(services, config.access.tokens, stopping.clone())
            .map_err(DaemonError::new)?;
        let grpc_port = async {
            let Some(listener) = grpc_listener else { return Ok(()) };
            let options = ServerOptions { tls, shutdown: stopping.clone(), drain_timeout };
            rpc::serve(listener, router.clone(), options).await.map_err(DaemonError)
        };
        let web_port = async {
            let Some(listener) = web_listener else { return Ok(()) };
            let (tls, sites, shutdown) = (web_tls, config.access.web_sites, stopping.clone());
            let options = WebOptions { tls, sites, idle_timeout, shutdown, drain_timeout };
            web::serve(listener, router.clone(), options).await;
            Ok(())
        };
        let mut serving = Box::pin(try_join(grpc_port, web_port));
        let early_result = tokio::select! {
            result = &mut serving => Some(result),
            () = shutdown => None,
        };

        tracing::info!("shutting down");
        runtime.shut_down();
        let result = match early_result {
            Some(result) => result,
            None => serving.await,
        };
        jobs.wait_for_checkpoints().await;
        tokio::task::spawn_blocking(move || store.close()).await.map_err(DaemonError::new)?;
        result.map(drop)
    }
}
