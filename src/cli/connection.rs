//! The way to a daemon: its address, TLS and the token.

use std::path::Path;
use std::time::Duration;

use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Endpoint, Identity};
use tonic::{Request, Status};

use super::error::{CliError, Result};
use super::flags::ServerFlags;
use super::own_daemon::OwnDaemon;
use crate::error::root_cause;
use crate::schema::dictionary_service_client::DictionaryServiceClient;
use crate::schema::job_service_client::JobServiceClient;
use crate::schema::solver_service_client::SolverServiceClient;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub type Service = InterceptedService<Channel, Bearer>;

pub struct Connection {
    service: Service,
    _own_daemon: Option<OwnDaemon>,
}

/// Adds the token, if there is one, to every call.
#[derive(Clone)]
pub struct Bearer(Option<AsciiMetadataValue>);

impl Connection {
    /// To the server that the flags name, or else to a daemon in this process.
    pub async fn open(flags: &ServerFlags) -> Result<Self> {
        if flags.address.is_some() {
            return Self::remote(flags, "a search").await;
        }
        let daemon = OwnDaemon::start()?;
        let channel = connect(&daemon.address.to_string(), None).await?;
        let bearer = Bearer::new(Some(&daemon.token))?;
        Ok(Self { service: Service::new(channel, bearer), _own_daemon: Some(daemon) })
    }

    /// To the server that the flags name, without which `subject` makes no sense.
    pub async fn remote(flags: &ServerFlags, subject: &str) -> Result<Self> {
        let address = flags.address.as_deref().ok_or_else(|| needs_server(subject))?;
        let bearer = Bearer::new(token(flags)?.as_deref())?;
        let channel = connect(address, tls(flags, address)?).await?;
        Ok(Self { service: Service::new(channel, bearer), _own_daemon: None })
    }

    pub fn solver(&self) -> SolverServiceClient<Service> {
        SolverServiceClient::new(self.service.clone())
    }

    pub fn jobs(&self) -> JobServiceClient<Service> {
        JobServiceClient::new(self.service.clone())
    }

    pub fn dictionaries(&self) -> DictionaryServiceClient<Service> {
        DictionaryServiceClient::new(self.service.clone())
    }
}

pub fn needs_server(subject: &str) -> CliError {
    CliError::new(format!(
        "{subject} is kept by a running backtrackd: name one with --server ADDRESS"
    ))
}

async fn connect(address: &str, tls: Option<ClientTlsConfig>) -> Result<Channel> {
    let fault = |cause: String| CliError::about(format_args!("cannot connect to {address}"), cause);
    let url = match (address.split_once("://"), &tls) {
        (None, None) => format!("http://{address}"),
        (None, Some(_)) => format!("https://{address}"),
        (Some(("http", _)), None) | (Some(("https", _)), _) => address.to_owned(),
        (Some(("http", _)), Some(_)) => return Err(fault("the --tls flags need https".into())),
        (Some(_), _) => return Err(fault("it must be HOST:PORT or https://HOST:PORT".into())),
    };
    let connecting = async {
        let endpoint = Endpoint::from_shared(url)?;
        match tls {
            Some(tls) => endpoint.tls_config(tls)?.connect().await,
            None => endpoint.connect().await,
        }
    };
    match tokio::time::timeout(CONNECT_TIMEOUT, connecting).await {
        Ok(connected) => connected.map_err(|error| fault(root_cause(&error))),
        Err(_) => Err(fault(format!("no answer in {CONNECT_TIMEOUT:?}"))),
    }
}

fn tls(flags: &ServerFlags, address: &str) -> Result<Option<ClientTlsConfig>> {
    let identity = match (&flags.tls_cert, &flags.tls_key) {
        (Some(certificate), Some(key)) => Some(Identity::from_pem(pem(certificate)?, pem(key)?)),
        (None, None) => None,
        _ => return Err(CliError::new("--tls-cert and --tls-key must be given together")),
    };
    let tls = match &flags.tls_ca {
        Some(path) => ClientTlsConfig::new().ca_certificate(Certificate::from_pem(pem(path)?)),
        None if identity.is_some() || address.starts_with("https://") => {
            ClientTlsConfig::new().with_native_roots()
        }
        None => return Ok(None),
    };
    Ok(Some(identity.into_iter().fold(tls, ClientTlsConfig::identity)))
}

fn pem(path: &Path) -> Result<String> {
    let text = read(path)?;
    // The TLS library skips what is not PEM, and would later blame the server's certificate.
    match text.contains("-----BEGIN ") {
        true => Ok(text),
        false => Err(CliError::about(path.display(), "is not a PEM file")),
    }
}

/// No flag takes the token itself, since other users can see a process's arguments.
fn token(flags: &ServerFlags) -> Result<Option<String>> {
    let Some(path) = &flags.token_file else {
        return Ok(std::env::var("BACKTRACK_TOKEN").ok().filter(|token| !token.is_empty()));
    };
    let text = read(path)?;
    let token = text.lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    Ok(Some(token.ok_or_else(|| CliError::about(path.display(), "has no token"))?.to_owned()))
}

fn read(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(|error| CliError::about(path.display(), error))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

impl Bearer {
    fn new(token: Option<&str>) -> Result<Self> {
        let Some(token) = token else { return Ok(Self(None)) };
        let mut header = AsciiMetadataValue::try_from(format!("Bearer {}", token.trim()))
            .map_err(|_| CliError::new("the token has a character that HTTP does not allow"))?;
        header.set_sensitive(true);
        Ok(Self(Some(header)))
    }
}

impl Interceptor for Bearer {
    fn call(&mut self, mut request: Request<()>) -> std::result::Result<Request<()>, Status> {
        if let Some(header) = &self.0 {
            request.metadata_mut().insert("authorization", header.clone());
        }
        Ok(request)
    }
}
