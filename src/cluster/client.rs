//! Connects to a Temporal server, and turns the SDK's errors into messages.

use std::error::Error;
use std::time::Duration;

use temporalio_client::errors::{ClientConnectError, WorkflowInteractionError};
use temporalio_client::grpc::WorkflowService;
use temporalio_client::{Client, ClientOptions, Connection, ConnectionOptions};
use temporalio_common::envconfig::{LoadClientConfigProfileOptions, load_client_config_profile};
use temporalio_common::protos::temporal::api::workflowservice::v1::DescribeNamespaceRequest;
use tonic::{Code, IntoRequest, Status};

use crate::error::root_cause;
use crate::input::quote;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

const HOST_VERIFICATION_REQUIRED: &str = "disable_host_verification \
    (TEMPORAL_TLS_DISABLE_HOST_VERIFICATION) is not supported: remove it, and if the server's \
    certificate is for another name or from a private authority, set TEMPORAL_TLS_SERVER_NAME or \
    TEMPORAL_TLS_SERVER_CA_CERT_PATH";

pub struct TemporalClient {
    pub(super) client: Client,
    /// This process's name in Temporal.
    pub(super) identity: String,
    pub address: String,
}

impl TemporalClient {
    /// TLS, the API key and any argument that is `None` are configured as for Temporal's own tools,
    /// by the `TEMPORAL_*` variables and `temporal.toml`.
    pub async fn connect(address: Option<&str>, namespace: Option<&str>) -> Result<Self, String> {
        let mut profile =
            load_client_config_profile(LoadClientConfigProfileOptions::default(), None)
                .map_err(|error| format!("cannot read Temporal's settings: {error}"))?;
        let choose = |flag: Option<&str>, configured: Option<String>, default: &str| {
            flag.map(str::to_owned).or(configured).unwrap_or_else(|| default.to_owned())
        };
        let address = choose(address, profile.address.take(), "localhost:7233");
        let namespace = choose(namespace, profile.namespace.take(), "default");
        let connect_error =
            |cause: String| format!("cannot connect to Temporal at {address}: {cause}");

        if address.starts_with("https://") {
            profile.tls.get_or_insert_default();
        }
        // The SDK reads this setting, but verifies the host regardless.
        if let Some(tls) = &profile.tls
            && tls.disable_host_verification
            && tls.disabled != Some(true)
        {
            return Err(connect_error(HOST_VERIFICATION_REQUIRED.to_owned()));
        }
        profile.address = Some(address.clone());
        let mut options = ConnectionOptions::try_from(profile)
            .map_err(|error| connect_error(error.to_string()))?;
        let host = gethostname::gethostname();
        let identity = format!("{}@{}", std::process::id(), host.to_string_lossy());
        options.identity.clone_from(&identity);
        // Load balancing sends calls to every address of a host name, and the server may not listen
        // on every address of localhost.
        options.dns_load_balancing = None;

        let connecting = async {
            let connection = Connection::connect(options).await.map_err(|error| cause(&error))?;
            let client = Client::new(connection, ClientOptions::new(&namespace).build());
            let mut client = client.map_err(|error| cause(&error))?;
            let request =
                DescribeNamespaceRequest { namespace: namespace.clone(), ..Default::default() };
            match WorkflowService::describe_namespace(&mut client, request.into_request()).await {
                Ok(_) => Ok(client),
                Err(status) => Err(match status.code() {
                    Code::NotFound => format!("it has no namespace {}", quote(&namespace)),
                    _ => cause(&status),
                }),
            }
        };
        let client = tokio::time::timeout(CONNECT_TIMEOUT, connecting).await;
        let client = client.unwrap_or_else(|_| Err(format!("no answer in {CONNECT_TIMEOUT:?}")));
        Ok(Self { client: client.map_err(connect_error)?, identity, address })
    }

    /// The message for a failed call.
    pub(super) fn call_error(&self, cause: impl std::fmt::Display) -> String {
        format!("a call to Temporal at {} failed: {cause}", self.address)
    }
}

/// A readable cause. The SDK's own messages contain the `Debug` form of the errors that they wrap.
pub(super) fn cause(error: &(dyn Error + 'static)) -> String {
    let status: Option<&Status> = match (error.downcast_ref(), error.downcast_ref()) {
        (Some(ClientConnectError::SystemInfoCallError(status)), _)
        | (_, Some(WorkflowInteractionError::Rpc(status))) => Some(status),
        _ => error.downcast_ref(),
    };
    let Some(status) = status else {
        return error.source().map_or_else(|| error.to_string(), cause);
    };
    match (status.code(), status.source(), status.message()) {
        (Code::Unimplemented, ..) => "the server at that address is not Temporal".to_owned(),
        (_, Some(source), _) => root_cause(source),
        (code, None, "") => code.description().to_owned(),
        (_, None, message) => message.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A `backtrackd` answers Temporal's calls with `Unimplemented` and no message.
    #[test]
    fn a_status_without_a_message_still_has_a_cause() {
        let cause_of =
            |code| cause(&ClientConnectError::SystemInfoCallError(Status::new(code, "")));
        assert_eq!(cause_of(Code::Unimplemented), "the server at that address is not Temporal");
        assert_eq!(cause_of(Code::PermissionDenied), Code::PermissionDenied.description());
    }
}
