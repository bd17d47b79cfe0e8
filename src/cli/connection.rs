//! Connects to a daemon, with TLS and a bearer token if the flags ask for them.

use std::path::Path;

use tonic::metadata::AsciiMetadataValue;
use tonic::service::Interceptor;
use tonic::service::interceptor::InterceptedService;
use tonic::transport::{Certificate, Channel, ClientTlsConfig, Identity};
use tonic::{Request, Status};

use super::error::{CliError, Result};
use super::flags::ServerFlags;
use super::own_daemon::OwnDaemon;
use super::transport::{self, TlsSettings};
use crate::rpc::token_lines;
use crate::schema::dictionary_service_client::DictionaryServiceClient;
use crate::schema::job_service_client::JobServiceClient;
use crate::schema::puzzle_service_client::PuzzleServiceClient;
use crate::schema::solver_service_client::SolverServiceClient;

pub type AuthorizedChannel = InterceptedService<Channel, TokenInterceptor>;

pub struct Connection {
    channel: AuthorizedChannel,
    _own_daemon: Option<OwnDaemon>,
}

/// Adds the token, if there is one, to every call.
#[derive(Clone)]
pub struct TokenInterceptor(Option<AsciiMetadataValue>);

impl Connection {
    /// Connects to the server that the flags name, or else starts a daemon in this process.
    pub async fn open(flags: &ServerFlags) -> Result<Self> {
        if flags.address.is_some() {
            return Self::remote(flags, "a search").await;
        }
        let daemon = OwnDaemon::start()?;
        let channel = transport::connect_locally(daemon.address).await?;
        let interceptor = TokenInterceptor::new(Some(&daemon.token))?;
        Ok(Self {
            channel: AuthorizedChannel::new(channel, interceptor),
            _own_daemon: Some(daemon),
        })
    }

    /// Connects to the server that the flags name. `subject` says what needs it, if there is none.
    pub async fn remote(flags: &ServerFlags, subject: &str) -> Result<Self> {
        let address = flags.address.as_deref().ok_or_else(|| needs_server(subject))?;
        let interceptor = TokenInterceptor::new(token(flags)?.as_deref())?;
        let channel = transport::connect(address, tls(flags, address)?).await?;
        Ok(Self { channel: AuthorizedChannel::new(channel, interceptor), _own_daemon: None })
    }

    pub fn solver(&self) -> SolverServiceClient<AuthorizedChannel> {
        SolverServiceClient::new(self.channel.clone())
    }

    pub fn puzzles(&self) -> PuzzleServiceClient<AuthorizedChannel> {
        PuzzleServiceClient::new(self.channel.clone())
    }

    pub fn jobs(&self) -> JobServiceClient<AuthorizedChannel> {
        JobServiceClient::new(self.channel.clone())
    }

    pub fn dictionaries(&self) -> DictionaryServiceClient<AuthorizedChannel> {
        DictionaryServiceClient::new(self.channel.clone())
    }
}

pub fn needs_server(subject: &str) -> CliError {
    CliError::new(format!("{subject} needs a running backtrackd: name one with --server ADDRESS"))
}

fn tls(flags: &ServerFlags, address: &str) -> Result<Option<TlsSettings>> {
    let identity = match (&flags.tls_cert, &flags.tls_key) {
        (Some(certificate), Some(key)) => {
            Some(Identity::from_pem(read_pem(certificate)?, read_pem(key)?))
        }
        (None, None) => None,
        _ => return Err(CliError::new("--tls-cert and --tls-key must be given together")),
    };
    let tls = match &flags.tls_ca {
        Some(path) => ClientTlsConfig::new().ca_certificate(Certificate::from_pem(read_pem(path)?)),
        None if identity.is_some() || address.starts_with("https://") => {
            ClientTlsConfig::new().with_native_roots()
        }
        None => return Ok(None),
    };
    let has_identity = identity.is_some();
    let config = identity.into_iter().fold(tls, ClientTlsConfig::identity);
    Ok(Some(TlsSettings { config, has_identity }))
}

fn read_pem(path: &Path) -> Result<String> {
    let text = read_text(path)?;
    // The TLS library skips non-PEM text, and would later report a bad server certificate.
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
    let text = read_text(path)?;
    let missing = || CliError::about(path.display(), "has no token, only comments or blank lines");
    let (_, token) = token_lines(&text).next().ok_or_else(missing)?;
    Ok(Some(token.to_owned()))
}

fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(|error| CliError::about(path.display(), error))?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

impl TokenInterceptor {
    fn new(token: Option<&str>) -> Result<Self> {
        let Some(token) = token else { return Ok(Self(None)) };
        let mut header = AsciiMetadataValue::try_from(format!("Bearer {}", token.trim()))
            .map_err(|_| CliError::new("the token has a character that HTTP does not allow"))?;
        header.set_sensitive(true);
        Ok(Self(Some(header)))
    }
}

impl Interceptor for TokenInterceptor {
    fn call(&mut self, mut request: Request<()>) -> std::result::Result<Request<()>, Status> {
        if let Some(header) = &self.0 {
            request.metadata_mut().insert("authorization", header.clone());
        }
        Ok(request)
    }
}
