//! The daemon as a process: its arguments, logs, signals and exit code.

use std::io::{self, IsTerminal, Write};
use std::net::SocketAddr;
use std::process::ExitCode;

use clap::Parser;
use tokio::net::{TcpListener, lookup_host};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

use super::flags::LogFormat;
use super::{Daemon, DaemonError, Flags, metrics_page};

/// The whole of `backtrackd`: reads this process's arguments and serves until SIGTERM or Ctrl-C.
pub fn run_daemon() -> ExitCode {
    let flags = Flags::parse();
    start_logging(flags.log_format);
    let runtime = tokio::runtime::Runtime::new().map_err(DaemonError::new);
    let served = runtime.and_then(|runtime| {
        let served = runtime.block_on(serve(flags));
        // An index that is still being built is not worth waiting for.
        runtime.shutdown_background();
        served
    });
    match served {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("backtrackd: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn serve(flags: Flags) -> Result<(), DaemonError> {
    // Before the ready line, since whoever reads that may send a signal at once.
    let signal = shutdown_signal().map_err(DaemonError::new)?;
    let addresses = resolve("--listen", &flags.listen, &flags).await?;
    let metrics_addresses = match &flags.metrics_listen {
        Some(name) => Some(resolve("--metrics-listen", name, &flags).await?),
        None => None,
    };
    let daemon = Daemon::with(flags).map_err(DaemonError::new)?;

    if let Some(addresses) = metrics_addresses {
        let (listener, address) = bind(&addresses).await?;
        tracing::info!(%address, "serving metrics");
        tokio::spawn(metrics_page::serve(listener, daemon.metrics.clone()));
    }
    let (listener, address) = bind(&addresses).await?;
    // A closed standard output is no reason not to serve.
    let _ = writeln!(io::stdout(), "listening on {address}");
    daemon.serve(listener.into_std().map_err(DaemonError::new)?, signal).await
}

/// The addresses that `name` stands for, if it is safe to listen on them. No socket is opened.
async fn resolve(flag: &str, name: &str, flags: &Flags) -> Result<Vec<SocketAddr>, DaemonError> {
    let refusal = |cause: String| DaemonError::new(format!("{flag} {name:?}: {cause}"));
    let addresses: Vec<_> =
        lookup_host(name).await.map_err(|error| refusal(error.to_string()))?.collect();
    addresses
        .iter()
        .try_for_each(|&address| flags.access.check_address(address))
        .map_err(refusal)?;
    Ok(addresses)
}

async fn bind(addresses: &[SocketAddr]) -> Result<(TcpListener, SocketAddr), DaemonError> {
    let refusal = |error| DaemonError::new(format!("cannot listen on {addresses:?}: {error}"));
    let listener = TcpListener::bind(addresses).await.map_err(refusal)?;
    let address = listener.local_addr().map_err(refusal)?;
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
        // Its report of a failed write would panic on the same closed standard error.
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
    // With a handler, a limit on file sizes fails the write like a full disk, not the process.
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
