//! The gRPC statuses that several layers return.

use std::error::Error;

use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

use crate::input::InputError;
use crate::memory::OutOfMemory;

impl From<InputError> for Status {
    fn from(error: InputError) -> Self {
        let details = ErrorDetails::with_bad_request_violation(&error.field, &error.cause);
        Self::with_error_details(Code::InvalidArgument, error.to_string(), details)
    }
}

impl From<OutOfMemory> for Status {
    fn from(error: OutOfMemory) -> Self {
        Self::resource_exhausted(error.to_string())
    }
}

/// The status of a call whose work panicked. The panic itself goes to standard error.
pub fn internal() -> Status {
    Status::internal("a bug in the daemon ended this call; its log has the details")
}

pub fn shutting_down() -> Status {
    Status::unavailable("the daemon is shutting down")
}

/// Runs `work` on a thread that may block on the disk.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Status> + Send + 'static,
) -> Result<T, Status> {
    tokio::task::spawn_blocking(work).await.map_err(|_| internal())?
}

/// The outer layers of a network error say only "transport error".
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
