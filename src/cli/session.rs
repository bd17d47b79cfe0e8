//! The state that is shared while one command's problems are solved.

use tokio_util::sync::CancellationToken;

use super::commands::ProblemCommand;
use super::connection::Connection;

pub struct Session<'a> {
    pub command: &'a ProblemCommand,
    pub connection: Connection,
    pub is_json: bool,
    /// Cancelled when the user asks to stop.
    pub interrupt: CancellationToken,
}
