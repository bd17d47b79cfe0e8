//! Opens the HTTP/2 connection to a daemon, and names the cause if that fails.

use std::error::Error;
use std::net::SocketAddr;
use std::time::Duration;

use tonic::transport::{Channel, ClientTlsConfig, Endpoint};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;

use super::error::{CliError, Result};
use crate::error::root_cause;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// A search may send nothing for hours, so only an unanswered ping shows that the server is gone.
const PING_INTERVAL: Duration = Duration::from_secs(15);
const PING_TIMEOUT: Duration = Duration::from_secs(15);

/// Parts of rustls's messages, and what they mean to the user. The messages are matched as text
/// because the HTTP/2 layer does not keep the original error.
const TLS_CAUSES: [(&[&str], &str); 5] = [
    (
        &["corrupt message", "handshake eof"],
        "the server does not use TLS, but plain text: leave out https:// and the --tls flags",
    ),
    (
        &["UnknownIssuer", "BadSignature"],
        "the server's certificate is from an unknown authority: name its authority with --tls-ca",
    ),
    (
        &["not valid for name", "NotValidForName"],
        "the server's certificate is for another host name: connect by a name that it lists",
    ),
    (&["CertificateRequired"], MISSING_CERTIFICATE),
    (&["UnknownCA", "BadCertificate", "DecryptError"], REJECTED_CERTIFICATE),
];
const MISSING_CERTIFICATE: &str =
    "the server requires a client certificate: give one with --tls-cert and --tls-key";
const REJECTED_CERTIFICATE: &str =
    "the server does not accept the client certificate in --tls-cert";

pub struct TlsSettings {
    pub config: ClientTlsConfig,
    /// Whether `config` has a client certificate.
    pub has_identity: bool,
}

/// Connects to the daemon in this process.
pub async fn connect_locally(address: SocketAddr) -> Result<Channel> {
    let connecting = async { Endpoint::from_shared(format!("http://{address}"))?.connect().await };
    connecting.await.map_err(|error| CliError::about("cannot connect", root_cause(&error)))
}

pub async fn connect(address: &str, tls: Option<TlsSettings>) -> Result<Channel> {
    let failure = |cause: &str| CliError::about(format_args!("cannot connect to {address}"), cause);
    let host = match (address.split_once("://"), &tls) {
        (None, _) => address,
        (Some(("http", host)), None) | (Some(("https", host)), Some(_)) => host,
        (Some(("http", _)), Some(_)) => return Err(failure("the --tls flags need https")),
        (Some(_), _) => return Err(failure("it must be HOST:PORT or https://HOST:PORT")),
    };
    match tokio::time::timeout(CONNECT_TIMEOUT, connect_and_check(host, tls)).await {
        Ok(connected) => connected.map_err(|cause| failure(&cause)),
        Err(_) => Err(failure(&format!("no answer in {CONNECT_TIMEOUT:?}"))),
    }
}

/// A server rejects plain text, or a client certificate, only once the client sends a call. So
/// this makes one, and any gRPC status will do as its reply.
async fn connect_and_check(
    host: &str,
    tls: Option<TlsSettings>,
) -> std::result::Result<Channel, String> {
    let has_identity = tls.as_ref().map(|tls| tls.has_identity);
    let channel = open(host, tls.map(|tls| tls.config)).await;
    let channel = channel.map_err(|error| describe(&error, None))?;
    let reply = HealthClient::new(channel.clone()).check(HealthCheckRequest::default()).await;
    let Some(status) = reply.err().filter(|status| status.source().is_some()) else {
        return Ok(channel);
    };
    // The connection may be reset before the server's TLS alert is read.
    let likely_cause = match has_identity {
        Some(true) => Some(REJECTED_CERTIFICATE),
        Some(false) => Some(MISSING_CERTIFICATE),
        None if answers_in_tls(host).await => {
            Some("the server expects TLS, not plain text: use https://HOST:PORT or --tls-ca")
        }
        None => None,
    };
    Err(describe(&status, likely_cause))
}

async fn open(
    host: &str,
    tls: Option<ClientTlsConfig>,
) -> std::result::Result<Channel, tonic::transport::Error> {
    let endpoint = match tls {
        Some(tls) => Endpoint::from_shared(format!("https://{host}"))?.tls_config(tls)?,
        None => Endpoint::from_shared(format!("http://{host}"))?,
    };
    endpoint
        .http2_keep_alive_interval(PING_INTERVAL)
        .keep_alive_timeout(PING_TIMEOUT)
        .connect()
        .await
}

/// Starts a handshake that trusts no authority, and so ends as soon as a certificate arrives.
async fn answers_in_tls(host: &str) -> bool {
    let attempt = open(host, Some(ClientTlsConfig::new())).await;
    attempt.is_err_and(|error| root_cause(&error).contains("certificate"))
}

fn describe(error: &(dyn Error + 'static), likely_cause: Option<&str>) -> String {
    let message = root_cause(error);
    let known =
        TLS_CAUSES.iter().find(|(signs, _)| signs.iter().any(|sign| message.contains(sign)));
    match known.map(|(_, cause)| *cause).or(likely_cause) {
        Some(cause) => format!("{cause} ({message})"),
        None => message,
    }
}
