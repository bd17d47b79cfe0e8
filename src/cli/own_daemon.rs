//! The daemon that the client runs inside itself when no server is named.

use std::env;
use std::ffi::OsString;
use std::fmt::Display;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::process::Command;

use tempfile::TempDir;

use super::error::{CliError, Result};
use crate::Daemon;

/// Serves until the process ends.
pub struct OwnDaemon {
    pub address: SocketAddr,
    /// Other users of the machine can reach a loopback port, but do not know this.
    pub token: String,
    _folder: Option<TempDir>,
}

impl OwnDaemon {
    pub fn start() -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("backtrack-").tempdir().map_err(fault)?;
        let token = uuid::Uuid::new_v4().simple().to_string();
        let token_file = tempfile::NamedTempFile::new().map_err(fault)?;
        std::fs::write(&token_file, &token).map_err(fault)?;
        let flags = [("--data-dir", folder.path()), ("--token-file", token_file.path())];
        let flags = flags.iter().flat_map(|(name, path)| [name.as_ref(), path.as_os_str()]);
        let daemon = Daemon::open(flags).map_err(fault)?;

        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(fault)?;
        let address = listener.local_addr().map_err(fault)?;
        tokio::spawn(daemon.serve(listener, std::future::pending()));
        // On Unix the open store outlives its folder. Removing that now means that not even
        // SIGKILL leaves anything behind.
        Ok(Self { address, token, _folder: cfg!(not(unix)).then_some(folder) })
    }
}

/// Starts this command afresh without the `BACKTRACKD_*` variables, if there are any. They are
/// meant for a real daemon, but ours would obey them too, and a process with threads cannot
/// safely change its own environment. It must be called before standard input is read.
pub fn shed_daemon_variables() -> Result<()> {
    let is_the_daemons = |name: &OsString| name.as_encoded_bytes().starts_with(b"BACKTRACKD_");
    let names: Vec<_> = env::vars_os().map(|(name, _)| name).filter(is_the_daemons).collect();
    if names.is_empty() {
        return Ok(());
    }
    let mut command = Command::new(env::current_exe().map_err(fault)?);
    command.args(env::args_os().skip(1));
    for name in names {
        command.env_remove(name);
    }
    Err(fault(become_process(command)))
}

#[cfg(unix)]
fn become_process(mut command: Command) -> std::io::Error {
    std::os::unix::process::CommandExt::exec(&mut command)
}

#[cfg(not(unix))]
fn become_process(mut command: Command) -> std::io::Error {
    let failed = super::verdict::Verdict::Failed.exit_code().into();
    match command.status() {
        Ok(status) => std::process::exit(status.code().unwrap_or(failed)),
        Err(error) => error,
    }
}

fn fault(cause: impl Display) -> CliError {
    CliError::about("cannot start the solver", cause)
}
