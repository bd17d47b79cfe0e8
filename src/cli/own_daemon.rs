//! The daemon that the client runs in its own process when no server is named.

use std::fmt::Display;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};

use super::error::{CliError, Result};
use crate::daemon::{Daemon, DaemonConfig};
use crate::rpc::BearerTokens;
use crate::store::Storage;

/// Serves until the process exits. It writes no files, so even SIGKILL leaves nothing behind, and
/// it ignores the `BACKTRACKD_*` variables, which are meant for a real daemon.
pub struct OwnDaemon {
    pub address: SocketAddr,
    /// Keeps out the machine's other users, who can also reach a loopback port.
    pub token: String,
}

impl OwnDaemon {
    pub fn start() -> Result<Self> {
        let token = uuid::Uuid::new_v4().simple().to_string();
        let mut config = DaemonConfig::new(Storage::Memory);
        config.access.tokens = Some(BearerTokens::new([token.as_str()]));
        let daemon = Daemon::new(config).map_err(start_error)?;

        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(start_error)?;
        let address = listener.local_addr().map_err(start_error)?;
        tokio::spawn(daemon.serve(listener, std::future::pending()));
        Ok(Self { address, token })
    }
}

fn start_error(cause: impl Display) -> CliError {
    CliError::about("cannot start the solver", cause)
}
