//! The daemon as a process: its arguments, logs, signals and exit code.

use std::io::{self, IsTerminal, Write};
use std::net::SocketAddr;
use std::process::ExitCode;

use clap::Parser;
use tokio::net::{TcpListener, lookup_host};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

use super::access::AccessConfig;
use super::flags::{DaemonFlags, LogFormat};
use super::{Daemon, DaemonError, Listeners, metrics_page};
use crate::web::parse_host;

/// Runs `backtrackd`: parses this process's arguments, and serves until SIGTERM or Ctrl-C.
pub fn run_daemon() -> ExitCode {
    let flags = DaemonFlags::parse();
    start_logging(flags.log_format);
    let runtime = tokio::runtime::Runtime::new().map_err(DaemonError::new);
    let result = runtime.and_then(|runtime| {
        let result = runtime.block_on(serve(flags));
        // Do not wait for an index that is still being built.
        runtime.shutdown_background();
        result
    });
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("backtrackd: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn serve(flags: DaemonFlags) -> Result<(), DaemonError> {
    // Catch signals before printing the ready line, because its reader may send one at once.
    let signal = shutdown_signal().map_err(DaemonError::new)?;
    let mut config = flags.to_config().map_err(DaemonError::new)?;
    let addresses = resolve("--listen", &flags.listen, &config.access).await?;
    let metrics_addresses = match &flags.metrics_listen {
        Some(name) => Some(resolve("--metrics-listen", name, &config.access).await?),
        None => None,
    };
    let mut web_addresses = None;
    if let Some(name) = &flags.web_listen {
        web_addresses = Some(resolve("--web-listen", name, &config.access).await?);
        config.access.web_sites.hosts.extend(parse_host(name));
    }
    let scheme = if config.access.tls.is_some() { "https" } else { "http" };
    let daemon = Daemon::new(config)?;

    if let Some(addresses) = metrics_addresses {
        let (listener, address) = bind(&addresses).await?;
        tracing::info!(%address, "serving metrics");
        tokio::spawn(metrics_page::serve(listener, daemon.metrics.clone()));
    }
    let (listener, address) = bind(&addresses).await?;
    let mut ready_lines = format!("listening on {address}\n");
    let grpc = Some(listener.into_std().map_err(DaemonError::new)?);
    let mut web = None;
    if let Some(addresses) = web_addresses {
        let (listener, address) = bind(&addresses).await?;
        ready_lines += &format!("web on {scheme}://{address}\n");
        web = Some(listener.into_std().map_err(DaemonError::new)?);
    }
    // Keep serving even if standard output is closed.
    let _ = io::stdout().write_all(ready_lines.as_bytes());
    daemon.serve_on(Listeners { grpc, web }, signal).await
}

/// Resolves `name`, and checks that its addresses are safe to listen on, before any is bound.
async fn resolve(
    flag: &str,
    name: &str,
    access: &AccessConfig,
) -> Result<Vec<SocketAddr>, DaemonError> {
    let to_error = |cause: String| DaemonError::new(format!("{flag} {name:?}: {cause}"));
    let addresses: Vec<_> =
        lookup_host(name).await.map_err(|error| to_error(error.to_string()))?.collect();
    addresses.iter().try_for_each(|&address| access.check_address(address)).map_err(to_error)?;
    Ok(addresses)
}

async fn bind(addresses: &[SocketAddr]) -> Result<(TcpListener, SocketAddr), DaemonError> {
    let to_error = |error| DaemonError::new(format!("cannot listen on {addresses:?}: {error}"));
    let listener = TcpListener::bind(addresses).await.map_err(to_error)?;
    let address = listener.local_addr().map_err(to_error)?;
    Ok((listener, address))
}

pub fn start_logging(format: LogFormat) {
    let has_colour = io::stderr().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let logs = tracing_subscriber::fmt()
        .with_env_filter(
            EnvFilter::builder().with_default_directive(LevelFilter::INFO.into()).from_env_lossy(),
        )
        .with_writer(io::stderr)
        .with_ansi(has_colour)
        .with_target(false)
        // If standard error is closed, reporting a failed write to it would panic.
        .log_internal_errors(false);
    match format {
        LogFormat::Text => logs.init(),
        LogFormat::Json => logs.json().flatten_event(true).init(),
    }
}

#[cfg(unix)]
pub fn shutdown_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    // SIGXFSZ would kill the process. With a handler, exceeding the file size limit only fails
    // the write, as a full disk does.
    drop(signal(SignalKind::from_raw(libc::SIGXFSZ))?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
pub fn shutdown_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
