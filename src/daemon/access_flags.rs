//! The flags for access control, and the reading of the files that they name.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::BoolishValueParser;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::ParsedCertificate;

use super::access::{AccessConfig, GRPC_PROTOCOL, TlsConfig};
use crate::rpc::BearerTokens;
use crate::web::{AllowedSites, parse_host, parse_origin};

#[derive(Debug, Args)]
#[command(next_help_heading = "Access")]
pub struct AccessFlags {
    /// Serve TLS with this PEM certificate chain
    #[arg(long, env = "BACKTRACKD_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    tls_cert: Option<PathBuf>,

    /// The certificate's PEM private key
    #[arg(long, env = "BACKTRACKD_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    tls_key: Option<PathBuf>,

    /// Require a client certificate from one of the authorities in this PEM file
    #[arg(long, env = "BACKTRACKD_TLS_CLIENT_CA", value_name = "FILE", requires = "tls_cert")]
    tls_client_ca: Option<PathBuf>,

    /// Require "authorization: Bearer TOKEN", where TOKEN is a line of this file; "#" starts a comment
    #[arg(long, env = "BACKTRACKD_TOKEN_FILE", value_name = "FILE")]
    token_file: Option<PathBuf>,

    /// Listen beyond loopback even without tokens or client certificates
    #[arg(long, env = "BACKTRACKD_ALLOW_UNAUTHENTICATED", value_parser = BoolishValueParser::new())]
    allow_unauthenticated: bool,

    /// Serve --web-listen under this host name too, besides loopback and its own address; may be repeated
    #[arg(long, env = "BACKTRACKD_WEB_HOST", value_name = "NAME", value_delimiter = ',', value_parser = parse_host)]
    web_host: Vec<String>,

    /// Let pages of this origin, such as https://app.example, call --web-listen; may be repeated
    #[arg(long, env = "BACKTRACKD_WEB_ORIGIN", value_name = "ORIGIN", value_delimiter = ',', value_parser = parse_origin)]
    web_origin: Vec<String>,
}

impl AccessFlags {
    /// Reads and validates the files. An error names the flag and its file.
    pub fn to_config(&self) -> Result<AccessConfig, String> {
        let read_tokens = |path| read("--token-file", path, |bytes| BearerTokens::parse(&bytes));
        Ok(AccessConfig {
            tokens: self.token_file.as_deref().map(read_tokens).transpose()?,
            tls: self.read_tls()?,
            allow_unauthenticated: self.allow_unauthenticated,
            web_sites: AllowedSites {
                hosts: self.web_host.clone(),
                origins: self.web_origin.clone(),
            },
        })
    }

    fn read_tls(&self) -> Result<Option<TlsConfig>, String> {
        let (Some(certificate), Some(key)) = (&self.tls_cert, &self.tls_key) else {
            return Ok(None);
        };
        let read_authorities = |path| read("--tls-client-ca", path, check_certificates);
        let tls = TlsConfig {
            certificate_chain: read("--tls-cert", certificate, check_certificates)?,
            private_key: read("--tls-key", key, check_private_key)?,
            client_authorities: self.tls_client_ca.as_deref().map(read_authorities).transpose()?,
        };
        // The daemon would find a mismatch too, but could not name the files.
        tls.acceptor(GRPC_PROTOCOL).map_err(|cause| {
            let (key, certificate) = (key.display(), certificate.display());
            format!("--tls-key {key} does not match --tls-cert {certificate}: {cause}")
        })?;
        Ok(Some(tls))
    }
}

fn read<T>(
    flag: &str,
    path: &Path,
    parse: impl FnOnce(Vec<u8>) -> Result<T, String>,
) -> Result<T, String> {
    let bytes = std::fs::read(path).map_err(|error| error.to_string());
    bytes.and_then(parse).map_err(|cause| format!("{flag} {}: {cause}", path.display()))
}

/// The TLS setup would miss some invalid certificates, and report others without naming the file.
fn check_certificates(pem: Vec<u8>) -> Result<Vec<u8>, String> {
    let found: Vec<_> =
        CertificateDer::pem_slice_iter(&pem).collect::<Result<_, _>>().unwrap_or_default();
    if found.is_empty() || found.iter().any(|each| ParsedCertificate::try_from(each).is_err()) {
        return Err("expected X.509 v3 certificates in PEM form".to_owned());
    }
    Ok(pem)
}

fn check_private_key(pem: Vec<u8>) -> Result<Vec<u8>, String> {
    // The parser's own error is dropped, because it may quote the key.
    PrivateKeyDer::from_pem_slice(&pem)
        .map_err(|_| "expected an unencrypted private key in PEM form")?;
    Ok(pem)
}
