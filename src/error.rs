//! The gRPC statuses that several layers return.

use std::collections::HashMap;
use std::error::Error;

use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

use crate::input::{InputError, InputPosition};
use crate::memory::OutOfMemory;
use crate::schema::Failure;

/// The `reason` and the `domain` of the `ErrorInfo` that gives a position.
const POSITION_REASON: &str = "INVALID_INPUT";
const ERROR_DOMAIN: &str = "backtrack";

impl From<InputError> for Status {
    fn from(error: InputError) -> Self {
        let mut details = ErrorDetails::with_bad_request_violation(&error.field, &error.cause);
        if error.position != InputPosition::default() {
            details.set_error_info(POSITION_REASON, ERROR_DOMAIN, error.position.to_metadata());
        }
        Self::with_error_details(Code::InvalidArgument, error.to_string(), details)
    }
}

impl InputError {
    /// Recovers the error from the details of its status.
    pub fn from_status(status: &Status) -> Option<Self> {
        let details = status.get_error_details();
        let violation = details.bad_request()?.field_violations.first()?;
        let position =
            details.error_info().map(|info| InputPosition::from_metadata(&info.metadata));
        Some(Self {
            position: position.unwrap_or_default(),
            ..Self::new(&violation.field, &violation.description)
        })
    }
}

impl InputPosition {
    fn to_metadata(self) -> HashMap<String, String> {
        let parts = [("line", self.line), ("row", self.row), ("column", self.column)];
        parts
            .into_iter()
            .filter_map(|(key, value)| Some((key.to_owned(), value?.to_string())))
            .collect()
    }

    fn from_metadata(metadata: &HashMap<String, String>) -> Self {
        let [line, row, column] =
            ["line", "row", "column"].map(|key| metadata.get(key)?.parse().ok());
        Self { line, row, column }
    }
}

impl From<&Status> for Failure {
    fn from(status: &Status) -> Self {
        let (field, position) = InputError::from_status(status)
            .map(|error| (error.field, error.position))
            .unwrap_or_default();
        Self {
            code: status.code().into(),
            message: status.message().to_owned(),
            field,
            metadata: position.to_metadata(),
        }
    }
}

impl From<Failure> for Status {
    fn from(Failure { code, message, field, metadata }: Failure) -> Self {
        match message.strip_prefix(&format!("{field}: ")) {
            Some(cause) => InputError {
                position: InputPosition::from_metadata(&metadata),
                ..InputError::new(field, cause)
            }
            .into(),
            None => Self::new(code.into(), message),
        }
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
