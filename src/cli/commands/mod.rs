//! The commands that solve a problem.

use tonic::Status;

use super::error::{CliError, Result};
use super::files::Origin;
pub use super::flags::ProblemCommand;
use super::problem_input::{self, ProblemInput};

impl ProblemCommand {
    pub fn read(&self) -> Result<ProblemInput> {
        problem_input::read(self)
    }

    pub fn locate_error(&self, status: Status, origin: &Origin) -> CliError {
        origin.blame(status)
    }
}
