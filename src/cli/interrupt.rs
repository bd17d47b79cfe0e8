//! Turns Ctrl-C and other termination signals into a cancellation, so that a command can print
//! its results and clean up.

use std::io;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::error::{CliError, Result};
use super::verdict::Verdict;
use super::watch;

/// How long a command may take to stop. It may be blocked on a full pipe or an unresponsive server.
const GRACE_PERIOD: Duration = Duration::from_secs(10);

/// The token is cancelled by the first signal. A second one ends the process at once.
pub fn listen() -> Result<CancellationToken> {
    let mut next_signal =
        signals().map_err(|error| CliError::about("cannot catch signals", error))?;
    let interrupt = CancellationToken::new();
    let trigger = interrupt.clone();
    tokio::spawn(async move {
        next_signal.wait().await;
        trigger.cancel();
        let _ = tokio::time::timeout(GRACE_PERIOD, next_signal.wait()).await;
        watch::restore_terminal();
        std::process::exit(Verdict::Unknown.exit_code().into());
    });
    Ok(interrupt)
}

#[cfg(unix)]
struct Signals([tokio::signal::unix::Signal; 4]);

#[cfg(windows)]
struct Signals([tokio::signal::windows::CtrlC; 1]);

impl Signals {
    async fn wait(&mut self) {
        let received = self.0.iter_mut().map(|signal| Box::pin(signal.recv()));
        futures_util::future::select_all(received).await;
    }
}

#[cfg(unix)]
fn signals() -> io::Result<Signals> {
    use tokio::signal::unix::{SignalKind, signal};
    Ok(Signals([
        signal(SignalKind::interrupt())?,
        signal(SignalKind::terminate())?,
        signal(SignalKind::hangup())?,
        signal(SignalKind::quit())?,
    ]))
}

#[cfg(windows)]
fn signals() -> io::Result<Signals> {
    Ok(Signals([tokio::signal::windows::ctrl_c()?]))
}
