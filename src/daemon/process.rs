//! The daemon as a process: its arguments, logs, signals and exit code.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::Parser;
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

use super::{Daemon, DaemonError, Flags};

/// The whole of `backtrackd`: reads this process's arguments and serves until SIGTERM or Ctrl-C.
pub fn run_daemon() -> ExitCode {
    let flags = Flags::parse();
    start_logging();
    let runtime = tokio::runtime::Runtime::new().map_err(DaemonError::new);
    let served = runtime.and_then(|runtime| {
        let served = runtime.block_on(serve(&flags));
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

async fn serve(flags: &Flags) -> Result<(), DaemonError> {
    // Before the ready line, since whoever reads that may send a signal at once.
    let signal = shutdown_signal().map_err(DaemonError::new)?;
    let daemon = Daemon::with(flags)?;
    let cannot_listen =
        |error| DaemonError::new(format!("cannot listen on {:?}: {error}", flags.listen));
    let listener = tokio::net::TcpListener::bind(&flags.listen).await.map_err(cannot_listen)?;
    let address = listener.local_addr().map_err(cannot_listen)?;
    // A closed standard output is no reason not to serve.
    let _ = writeln!(io::stdout(), "listening on {address}");
    daemon.serve(listener.into_std().map_err(cannot_listen)?, signal).await
}

fn start_logging() {
    let has_colour = io::stderr().is_terminal()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    tracing_subscriber::fmt()
        .with_env_filter(
            EnvFilter::builder().with_default_directive(LevelFilter::INFO.into()).from_env_lossy(),
        )
        .with_writer(io::stderr)
        .with_ansi(has_colour)
        .with_target(false)
        // Its report of a failed write would panic on the same closed standard error.
        .log_internal_errors(false)
        .init();
}

#[cfg(unix)]
fn shutdown_signal() -> io::Result<impl Future<Output = ()>> {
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
fn shutdown_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
