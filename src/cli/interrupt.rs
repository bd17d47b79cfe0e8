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
struct Signals(Vec<tokio::signal::unix::Signal>);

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
    let hangup = (!is_hangup_ignored()).then(SignalKind::hangup);
    let kinds = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::quit()];
    kinds.into_iter().chain(hangup).map(signal).collect::<io::Result<_>>().map(Signals)
}

/// Whether the process was started to ignore SIGHUP, as by `nohup`. A handler would undo that.
#[cfg(target_os = "linux")]
fn is_hangup_ignored() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|digits| u128::from_str_radix(digits.trim(), 16).ok());
    mask.is_none_or(|mask| mask >> (libc::SIGHUP - 1) & 1 == 1)
}

/// Other systems have no safe way to ask, but `nohup` always redirects a terminal's output.
#[cfg(all(unix, not(target_os = "linux")))]
fn is_hangup_ignored() -> bool {
    !io::IsTerminal::is_terminal(&io::stderr())
}

#[cfg(windows)]
fn signals() -> io::Result<Signals> {
    Ok(Signals([tokio::signal::windows::ctrl_c()?]))
}
