//! `backtrack web`: serves the web app on loopback from this process, and opens it in a browser.

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use clap::Args;

use super::error::{CliError, Result};
use super::terminal;
use super::verdict::Verdict;
use crate::daemon::{Daemon, DaemonConfig, Listeners, shutdown_signal};
use crate::store::Storage;

/// A browser keeps drafts for each port, so every run prefers the same one.
const DEFAULT_PORT: u16 = 50052;

#[derive(Debug, Args)]
pub struct WebFlags {
    /// The loopback port to serve on; 0 picks a free one [default: 50052, if it is free]
    #[arg(long)]
    port: Option<u16>,

    /// The folder for jobs and uploaded word lists [default: "backtrack-web" in the platform's data folder]
    #[arg(long, value_name = "FOLDER")]
    data_dir: Option<PathBuf>,

    /// Only print the address, and do not open a browser
    #[arg(long)]
    no_open: bool,
}

/// Serves until Ctrl-C. Running jobs then store a checkpoint, and continue on the next run.
pub async fn run(WebFlags { port, data_dir, no_open }: WebFlags) -> Result<Verdict> {
    let signal =
        shutdown_signal().map_err(|error| CliError::about("cannot catch signals", error))?;
    // This is not the folder of `backtrackd`, which a running daemon would have locked.
    let folder = data_dir.or_else(|| Some(dirs::data_local_dir()?.join("backtrack-web")));
    let folder = folder
        .ok_or_else(|| CliError::new("this user has no default data folder: use --data-dir"))?;
    let daemon_error = |error| CliError::about("cannot serve the app", error);
    let daemon = Daemon::new(DaemonConfig::new(Storage::Folder(folder))).map_err(daemon_error)?;

    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener = port.map_or_else(|| bind(DEFAULT_PORT).or_else(|_| bind(0)), bind);
    let (address, listener) = listener
        .and_then(|listener| Ok((listener.local_addr()?, listener)))
        .map_err(|error| CliError::about("cannot listen on the port", error))?;
    let url = format!("http://{address}");
    // Keep serving even if standard output is closed.
    let _ = writeln!(io::stdout(), "web on {url}");
    if !no_open && let Err(error) = open_browser(&url) {
        terminal::print_error(format!("cannot start a browser ({error}): open {url} yourself"));
    }
    let _ = writeln!(io::stderr(), "Press Ctrl-C to stop.");
    let listeners = Listeners { grpc: None, web: Some(listener) };
    daemon.serve_on(listeners, signal).await.map_err(daemon_error)?;
    Ok(Verdict::Success)
}

fn open_browser(url: &str) -> io::Result<()> {
    match std::env::var("BROWSER") {
        Ok(browser) if !browser.is_empty() => open::with_detached(url, browser),
        _ => open::that_detached(url),
    }
}
